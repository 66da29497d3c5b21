//! The events that bots rely on, field by field.

use serde_json::{Value, json};

use super::{TOP_ROW, column, fields, kinds, play_out, seated, string, take_turns};
use crate::support::Server;

#[tokio::test]
async fn an_answer_comes_ahead_of_the_events_that_it_causes() {
    let server = Server::start().await;
    let script = format!("{}\nleave\n", TOP_ROW.join("\n"));
    let exit = server.player("ann").command("play tictactoe --seats me,local:bob --json").pipe(script).await;
    let events = exit.json();
    let expected = [&["welcome"][..], &["ok", "state"].repeat(6), &["over", "ok", "left"]].concat();
    assert_eq!(kinds(&events), expected);
    assert_eq!(fields(&events[0], "name guest"), json!(["ann", false]));
    assert_eq!(fields(&events[4], "you turn"), json!([1, 1]), "in hot seat, you are whoever is to move");
}

#[tokio::test]
async fn two_people_play_to_a_win_and_it_is_on_record() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    ann.ok("invite BOB tictactoe --first me").await;
    assert_eq!(fields(&bob.event("invite").await, "from game size"), json!(["ann", "tictactoe", "3x3"]));
    bob.ok("accept ann").await;
    assert_eq!(ann.event("state").await["legal"].as_array().unwrap().len(), 9);
    assert_eq!(bob.event("state").await["legal"], json!([]));
    assert_eq!(bob.refused("5").await, "not_your_turn");

    let (_, state) = take_turns(&mut ann, &mut bob, &["move 1"]).await;
    assert_eq!(
        fields(&state, "game size players you round score status turn winner moves legal view"),
        json!(["tictactoe", "3x3", ["ann", "bob"], 1, 1, [0, 0], "playing", 1, null, ["1"],
            ["2", "3", "4", "5", "6", "7", "8", "9"], {"cells": [0, null, null, null, null, null, null, null, null]}])
    );
    for wrong in ["1", "10", "0", "a1b1", "move five"] {
        assert_eq!(bob.refused(wrong).await, "illegal_move", "{wrong}");
    }
    let (last, _) = take_turns(&mut bob, &mut ann, &TOP_ROW[1..]).await;
    assert_eq!(fields(&last, "status turn winner score legal"), json!(["won", null, 0, [1, 0], []]));
    let over = bob.event("over").await;
    assert_eq!(fields(&over, "match winner reason"), json!([state["match"], 0, "played"]));
    assert!(over["ratings"][0]["after"].as_i64() > Some(1500));

    let history = bob.ok("history ann").await;
    assert_eq!(
        fields(&history["matches"][0], "match game players winner reason"),
        json!([state["match"], "tictactoe", ["ann", "bob"], 0, "played"])
    );
    let top = bob.ok("top tictactoe --limit 1").await;
    assert_eq!(column(&top["players"], "name"), json!(["ann", "bob"]), "your own row is always there");
    assert_eq!(
        fields(&top["players"][0], "rating wins losses draws"),
        json!([over["ratings"][0]["after"], 1, 0, 0])
    );
    assert_eq!(
        bob.ok("profile ann").await["rivals"],
        json!([{"name": "bob", "wins": 1, "losses": 0, "draws": 0}])
    );

    let id = string(&state, "match");
    assert_eq!(bob.ok(&format!("replay {id}")).await["rounds"][0]["moves"], json!(TOP_ROW));
    let review = bob.ok(&format!("review {id}")).await;
    assert_eq!(column(&review["steps"], "value"), json!([0, 1, 1, 1, 1]));
    assert_eq!((&review["losing_move"], &review["steps"][1]["better"]), (&json!(1), &json!("5")));
}

#[tokio::test]
async fn rounds_follow_each_other_with_no_prompt() {
    let server = Server::start().await;
    let (mut ann, mut bob) = seated(&server, "tictactoe --to 3").await;
    let (end, _) = take_turns(&mut ann, &mut bob, &TOP_ROW).await;
    assert_eq!(fields(&end, "round status score"), json!([1, "won", [1, 0]]));
    assert_eq!(
        fields(&bob.next().await, "event round status turn moves"),
        json!(["state", 2, "playing", 1, []])
    );
}

#[tokio::test]
async fn dots_is_played_out_by_any_mix_of_seats() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    ann.ok("play dots --size 2x3 --seats me,local:bob,computer:hard,computer:easy").await;
    let (states, over) = play_out(&mut ann).await;
    assert_eq!(states.len(), 1 + 17, "a state on sitting down, and one after every move");
    let last = states.last().unwrap();
    assert_eq!(last["players"], json!(["ann", "bob", "computer-1", "computer-2"]));
    assert_eq!(last["view"]["boxes"].as_array().unwrap().iter().flat_map(Value::as_u64).sum::<u64>(), 6);
    assert_eq!(fields(&over, "winner reason"), json!([last["winner"], "played"]));
}

#[tokio::test]
async fn cards_are_shown_only_when_the_round_is_over() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    ann.ok("play three").await;
    let (states, over) = play_out(&mut ann).await;
    let (first, last) = (&states[0], states.last().unwrap());
    assert_eq!(fields(first, "size turn"), json!([null, 0]));
    assert_eq!(first["view"]["hand"].as_array().unwrap().len(), 4);
    assert_eq!(fields(&first["view"], "deck discards"), json!([43, [first["view"]["revealed"]]]));
    assert_eq!(states.iter().filter(|state| state["view"].get("hands").is_some()).count(), 1);

    let round = &ann.ok(&format!("replay {}", string(&over, "match"))).await["rounds"][0];
    assert_eq!(round["view"]["hands"], last["view"]["hands"]);
    assert_eq!(round["deal"][first["you"].as_u64().unwrap() as usize]["hand"], first["view"]["hand"]);
}

#[tokio::test]
async fn offers_are_made_withdrawn_and_accepted() {
    let server = Server::start().await;
    let (mut ann, mut bob) = seated(&server, "tictactoe").await;
    take_turns(&mut ann, &mut bob, &["1", "5"]).await;
    ann.ok("offer-draw").await;
    assert_eq!(fields(&bob.event("offer").await, "from kind"), json!(["ann", "draw"]));
    bob.ok("decline-offer").await;
    let withdrawn = ann.event("withdrawn").await;
    assert_eq!(fields(&withdrawn, "from to kind reason"), json!(["ann", "bob", "draw", "declined"]));

    bob.ok("offer-draw").await;
    ann.ok("offer-draw").await;
    assert_eq!(fields(&bob.event("over").await, "winner reason"), json!([null, "agreed"]));
    assert!(!kinds(&bob.drain().await).contains(&"state"), "an ending that is not a move sends no state");

    ann.ok("rematch").await;
    assert_eq!(fields(&bob.event("offer").await, "from kind"), json!(["ann", "rematch"]));
    bob.ok("rematch").await;
    assert_eq!(fields(&bob.event("state").await, "players moves"), json!([["bob", "ann"], []]));
}

#[tokio::test]
async fn every_ending_has_its_reason() {
    let server = Server::with_config("[play]\nclaim_days = 0").await;
    let (mut ann, mut bob) = seated(&server, "tictactoe").await;
    ann.ok("resign").await;
    assert_eq!(fields(&bob.event("over").await, "reason counted ratings"), json!(["resigned", false, []]));
    ann.ok("play dots --first me").await;
    ann.drain().await;
    ann.ok("restart").await;
    assert_eq!(fields(&ann.event("over").await, "winner reason"), json!([null, "aborted"]));

    for (ending, winner, reason) in [("resign", 0, "resigned"), ("claim", 1, "abandoned")] {
        let (mut ann, mut bob) = seated(&server, "tictactoe").await;
        take_turns(&mut ann, &mut bob, &["1", "5"]).await;
        bob.ok(ending).await;
        assert_eq!(fields(&ann.event("over").await, "winner reason"), json!([winner, reason]));
        assert_eq!(ann.refused("2").await, "match_over");
    }

    let hot_seat = server.player("cleo").command("play tictactoe --seats me,local:dev --clock 0.05+0");
    let mut cleo = hot_seat.json().await;
    cleo.send("1\n5").await;
    assert!(cleo.event("state").await["clocks_ms"][1] == 3000);
    assert_eq!(fields(&cleo.event("over").await, "winner reason"), json!([1, "timeout"]));
}
