//! Corners of the rules, and commands that arrive together.

use serde_json::{Value, json};

use super::{TOP_ROW, fields, kinds, seated, string, take_turns};
use crate::support::Server;

/// The state after each move of a hot-seat script, none of which may be refused.
async fn hot_seat(server: &Server, game: &str, moves: &str) -> Vec<Value> {
    let session =
        server.player("ann").command(&format!("play {game} --seats me,local:bob --first me --json"));
    let events = session.pipe(moves.replace(' ', "\n")).await.json();
    assert!(!kinds(&events).contains(&"error"), "{events:?}");
    events.into_iter().filter(|event| event["event"] == "state").skip(1).collect()
}

fn boxes_and_turn(state: &Value) -> Value {
    json!([state["view"]["boxes"], state["turn"]])
}

#[tokio::test]
async fn whoever_closes_boxes_scores_each_and_moves_once_more() {
    let server = Server::start().await;
    let states = hot_seat(&server, "dots", "a1b1 b1c1 a2b2 b2c2 a1a2 C2C1 b1b2 c4d4").await;
    assert_eq!(boxes_and_turn(&states[6]), json!([[2, 0], 0]));
    assert_eq!(boxes_and_turn(&states[7]), json!([[2, 0], 1]));
    assert_eq!(states[5]["moves"][5], "c1c2");
}

#[tokio::test]
async fn the_end_of_a_chain_may_be_declined() {
    let server = Server::start().await;
    let states = hot_seat(&server, "dots", "a1b1 b1c1 c1d1 a2b2 b2c2 c2d2 a1a2 b1b2 d1d2").await;
    assert_eq!(boxes_and_turn(&states[8]), json!([[0, 1], 0]));
}

#[tokio::test]
async fn the_last_free_cell_can_win_and_a_dead_board_draws_early() {
    let server = Server::start().await;
    let states = hot_seat(&server, "tictactoe", "1 2 3 4 5 7 6 8 9").await;
    assert_eq!(fields(&states[8], "status winner"), json!(["won", 0]));
    let states = hot_seat(&server, "tictactoe", "1 2 5 4 6 9 8").await;
    assert_eq!((&states[5]["status"], &states[6]["status"]), (&json!("playing"), &json!("drawn")));
}

#[tokio::test]
async fn a_move_sent_with_the_winning_one_changes_nothing() {
    let server = Server::start().await;
    let (mut ann, mut bob) = seated(&server, "tictactoe").await;
    take_turns(&mut ann, &mut bob, &TOP_ROW[..4]).await;
    ann.send("3\n6\nresign").await;
    let mut events = Vec::new();
    for _ in 0..5 {
        events.push(ann.next().await);
    }
    assert_eq!(kinds(&events), ["ok", "state", "over", "error", "error"]);
    assert_eq!(ann.ok("history").await["matches"].as_array().unwrap().len(), 1);
    assert_eq!(
        fields(&ann.ok("top tictactoe").await["players"][0], "name wins losses"),
        json!(["ann", 1, 0])
    );
}

#[tokio::test]
async fn a_spectator_of_cards_is_sent_neither_hand() {
    let server = Server::start().await;
    let (mut ann, mut bob) = seated(&server, "three").await;
    let mut json = server.player("cleo").command("watch ann").json().await;
    let mut text = server.player("dev").command("watch ann").text().await;
    json.event("state").await;
    text.wait_for("Waiting for ann").await;
    let (own, other) = take_turns(&mut ann, &mut bob, &["1"]).await;
    json.event("state").await;
    text.send("board").await;
    text.wait_for("is set aside").await;
    for (state, opponent) in [(own, bob.raw()), (other, ann.raw())] {
        for card in state["view"]["hand"].as_array().unwrap() {
            assert!(
                !json.raw().contains(&card.to_string()) && !opponent.contains(&card.to_string()),
                "{card}"
            );
        }
    }
    assert!(!text.raw().contains("hold"), "{}", text.raw());
}

#[tokio::test]
async fn there_is_a_move_or_an_end_when_the_hidden_deck_runs_out() {
    let server = Server::start().await;
    // Throwing away each card just drawn wins only if a pair was dealt, so some deal soon outlasts the deck.
    for _ in 0..200 {
        let mut ann = server.player("ann").json().await;
        ann.ok("play three --seats me,local:bob").await;
        let mut state = ann.event("state").await;
        while let Some(play) = state["legal"][0].as_str() {
            let deck = state["view"]["deck"].as_u64();
            ann.ok(play).await;
            state = ann.event("state").await;
            if state["view"]["deck"].as_u64() > deck && state["status"] == "playing" {
                return assert_eq!(state["legal"], json!(["1", "2", "3", "4"]));
            }
        }
        assert_eq!(state["status"], "won");
    }
    panic!("no deal reached the end of the deck");
}

#[tokio::test]
async fn accepting_two_invitations_at_once_starts_one_match() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let (mut bob, mut cleo) = (server.player("bob").json().await, server.player("cleo").json().await);
    bob.ok("invite ann dots").await;
    cleo.ok("invite ann three").await;
    ann.send("accept bob\naccept cleo").await;
    assert_eq!(ann.event("error").await["code"], "no_invitation");
    assert_eq!(ann.event("state").await["match"], bob.event("state").await["match"]);
    assert_eq!(fields(&cleo.event("withdrawn").await, "from to"), json!(["cleo", "ann"]));
    assert_eq!(ann.ok("matches").await["matches"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn crossed_invitations_toss_only_if_they_name_different_starters() {
    for (bobs_choice, is_tossed) in [("me", false), ("them", true)] {
        let server = Server::start().await;
        let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
        ann.ok("invite bob dots --first them").await;
        assert_eq!(bob.event("invite").await["starter"], "bob");
        bob.ok(&format!("invite ann dots --first {bobs_choice}")).await;
        let state = bob.event("state").await;
        assert_eq!(state["toss"].is_object(), is_tossed, "{state}");
        assert!(is_tossed || state["players"][0] == "bob", "{state}");
    }
}

#[tokio::test]
async fn crossed_invitations_make_one_match() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    tokio::join!(ann.ok("invite bob dots"), bob.ok("invite ann dots"));
    assert_eq!(ann.event("state").await["match"], bob.event("state").await["match"]);
    assert_eq!(bob.ok("matches").await["matches"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn accepting_an_invitation_ends_the_wait_for_a_quick_match() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    ann.ok("quick tictactoe").await;
    bob.ok("invite ann tictactoe --first them").await;
    ann.ok("accept bob").await;
    let state = ann.event("state").await;
    let mut cleo = server.player("cleo").json().await;
    cleo.ok("quick tictactoe").await;
    ann.ok("5").await;
    assert_eq!(ann.event("state").await["match"], state["match"]);
    assert!(!kinds(&cleo.drain().await).contains(&"state"));
}

#[tokio::test]
async fn two_sessions_change_two_settings_at_once_and_both_hold() {
    let server = Server::start().await;
    let (mut one, mut two) = (server.player("ann").json().await, server.player("ann").json().await);
    for (bot, mouse) in [("on", "off"), ("off", "on")].repeat(10) {
        let lines = (format!("set bot {bot}"), format!("set mouse {mouse}"));
        tokio::join!(one.ok(&lines.0), two.ok(&lines.1));
        assert_eq!(fields(&one.ok("settings").await["settings"], "bot mouse"), json!([bot, mouse]));
    }
    // Proposing a match writes the settings too.
    tokio::join!(one.ok("play dots --size 4x4"), two.ok("set theme neon"));
    for mut session in [one, two] {
        session.ok("quit").await;
        session.wait_for_exit().await;
    }
    let stored = server.player("ann").json().await.ok("settings").await;
    assert_eq!(fields(&stored["settings"], "bot mouse theme"), json!(["off", "on", "neon"]));
}

#[tokio::test]
async fn nobody_is_left_facing_an_account_that_was_being_deleted() {
    let server = Server::start().await;
    let mut bob = server.player("bob").json().await;
    for queries_first in 0..12 {
        let mut ann = server.player("ann").json().await;
        let opened = ann.ok("open dots").await;
        ann.send(&format!("delete-account {}", ann.name)).await;
        // Each moves the join a little further into the deletion.
        bob.send(&"history\n".repeat(queries_first / 3)).await;
        bob.ask(&format!("join {}", string(&opened, "code"))).await;
        ann.wait_for_exit().await;
        assert_eq!(bob.ok("matches").await["matches"], json!([]));
    }
}

#[tokio::test]
async fn a_match_against_a_shared_keyboard_goes_on_the_casual_record() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    ann.ok("play dots --size 2x2 --seats me,local:xy,bob --first me").await;
    bob.ok("accept").await;
    ann.event("state").await;
    ann.ok("a1b1").await;
    ann.ok("a3b3").await;
    bob.ok("c1c2").await;
    ann.ok("resign").await;
    ann.ok("resign").await;
    assert_eq!(fields(&bob.event("over").await, "winner counted rated"), json!([2, true, false]));
    for (name, record) in [("bob", [1, 0]), ("ann", [0, 1])] {
        let profile = bob.ok(&format!("profile {name}")).await;
        assert_eq!(fields(&profile["games"][1]["casual"], "wins losses"), json!(record));
    }
}
