//! A command acts on the match that it was meant for, or on none.

use serde_json::json;

use super::{column, fields, kinds, seated, string, take_turns};
use crate::support::{Json, Server};

/// Gus accepts Ann's `invitation` while her `lines` wait for the computer. Checks that each is refused as stale.
async fn accept_while_lines_wait(invitation: &str, lines: &[&str]) -> (Server, Json, Json) {
    let server = Server::with_config("[play]\nthink_ms = 60000").await;
    let (mut ann, mut gus) = (server.player("ann").json().await, server.player("gus").json().await);
    ann.ok(invitation).await;
    ann.ok("play dots --level hard --size 5x5 --first them").await;
    // The computer answers an opening at once, so the lines wait behind a whole round. Its middle takes minutes.
    for row in 1..=6 {
        for [left, right] in ['a', 'b', 'c', 'd', 'e', 'f'].array_windows() {
            ann.send(&format!("{left}{row}{right}{row}")).await;
        }
    }
    ann.send(&lines.join("\n")).await;
    ann.send("matches").await;
    // Sent over the same connection, so answered only after the lines above have arrived.
    server.player("ann").command("whoami").open_on(&ann.connection, false).await.wait_for_exit().await;
    gus.ok("accept").await;

    assert_eq!(ann.event("matches").await["matches"].as_array().unwrap().len(), 2);
    ann.wait_until("the new table", |event| event["players"] == json!(["ann", "gus"])).await;
    let answers = ann.drain().await;
    let answers = answers.iter().filter(|event| event["event"] == "ok" || event["event"] == "error");
    let last_codes: Vec<_> = answers.rev().take(lines.len()).map(|answer| answer["code"].as_str()).collect();
    assert_eq!(last_codes, vec![Some("stale"); lines.len()]);
    assert_eq!(kinds(&gus.drain().await), ["invite", "state"]);
    (server, ann, gus)
}

#[tokio::test]
async fn lines_that_wait_for_the_computer_are_not_played_against_whoever_accepts() {
    let lines = ["a1a2", "say gg", "resign", "leave"];
    let (_server, mut ann, mut gus) = accept_while_lines_wait("invite gus dots --first me", &lines).await;
    ann.ok("b2c2").await;
    assert_eq!(gus.event("state").await["moves"], json!(["b2c2"]));
}

#[tokio::test]
async fn a_waiting_line_does_not_take_you_from_the_timed_match_that_you_were_brought_to() {
    accept_while_lines_wait("invite gus dots --first me --clock 5+0", &["play tictactoe", "watch gus"]).await;
}

#[tokio::test]
async fn a_script_follows_its_own_commands_from_table_to_table() {
    let server = Server::start().await;
    let script = "play tictactoe\n5\nresign\nplay dots --first me\na1b1\nrestart\nb1c1\n";
    let events = server.player("ann").command("lobby --json").pipe(script).await.json();
    assert!(!kinds(&events).contains(&"error"), "{events:?}");
    assert_eq!(events.last().unwrap()["moves"][0], "b1c1");
}

#[tokio::test]
async fn a_move_goes_to_any_match_of_yours_at_the_position_that_you_saw() {
    let server = Server::start().await;
    let (mut ann, mut bob) = seated(&server, "tictactoe").await;
    let id = string(&take_turns(&mut ann, &mut bob, &["1", "5"]).await.0, "match").to_owned();
    ann.ok("play dots --first me").await;
    let here = ann.event("state").await["match"].clone();

    assert_eq!(ann.refused(&format!("move 2 --match {id} --ply 0")).await, "stale");
    assert_eq!(ann.refused("move a1b1 --ply 3").await, "stale");
    ann.ok(&format!("move 2 --match {id} --ply 2")).await;
    assert_eq!(bob.event("state").await["moves"], json!(["1", "5", "2"]));
    ann.ok(&format!("board --match {id}")).await;
    assert_eq!(fields(&ann.event("state").await, "match you turn"), json!([id, 0, 1]));
    ann.ok("board").await;
    assert_eq!(ann.event("state").await["match"], here);

    let mut cleo = server.player("cleo").json().await;
    assert_eq!(cleo.refused(&format!("resign --match {id}")).await, "no_such_match");
    cleo.ok("watch bob").await;
    assert_eq!(cleo.refused(&format!("resign --match {id}")).await, "not_allowed");
    ann.ok(&format!("resign --match {id}")).await;
    assert_eq!(
        fields(&bob.event("over").await, "winner game rated score"),
        json!([1, "tictactoe", true, [0, 0]])
    );
    assert_eq!(ann.refused(&format!("move 3 --match {id}")).await, "match_over");
}

#[tokio::test]
async fn aimed_lines_wait_for_the_computer_at_a_table_that_has_to_be_woken() {
    let mut server = Server::start().await;
    let events = server.player("ann").run("play dots --size 5x5 --json").await.json();
    let id = string(events.last().unwrap(), "match");
    server.restart().await;
    let script = format!("hint --match {id}\nc3d3 --match {id}\nboard --match {id}\n");
    let events = server.player("ann").command("lobby --json").pipe(script).await.json();
    assert!(!kinds(&events).contains(&"error"), "{events:?}");
    assert_eq!(events.last().unwrap()["moves"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn nobody_is_taken_from_a_timed_match_without_saying_yes() {
    let server = Server::start().await;
    let (mut ann, mut bob) = seated(&server, "tictactoe --clock 1+0").await;
    let mut cleo = server.player("cleo").json().await;
    ann.ok("quick dots").await;
    cleo.ok("quick dots").await;
    assert!(!kinds(&cleo.drain().await).contains(&"state"));

    ann.ok("invite cleo three").await;
    cleo.ok("accept").await;
    let other = cleo.event("state").await["match"].clone();
    assert_eq!(ann.event("notice").await["match"], other);
    let (state, _) = take_turns(&mut ann, &mut bob, &["5"]).await;
    assert_eq!(fields(&state, "game moves"), json!(["tictactoe", ["5"]]));
    assert!(column(&ann.ok("matches").await["matches"], "match").as_array().unwrap().contains(&other));
}

#[tokio::test]
async fn changing_faces_keeps_invitations_and_the_seat() {
    let server = Server::start().await;
    let (ann, mut bob) = (server.player("ann").screen().await, server.player("bob").json().await);
    ann.command("invite bob tictactoe --first me").await;
    bob.event("invite").await;
    ann.command("set face text").await;
    ann.wait_for("Welcome back to Parlor").await;
    bob.ok("accept").await;
    ann.wait_for("Your turn").await;
    ann.press("set face full\r").await;
    ann.wait_for_emulator("the full screen", |screen| {
        screen.alternate_screen() && screen.contents().contains("Your turn")
    })
    .await;
    ann.press("5").await;
    bob.wait_until("ann's move", |event| event["moves"] == json!(["5"])).await;
    assert!(!kinds(&bob.drain().await).iter().any(|kind| ["withdrawn", "notice"].contains(kind)));
}

#[tokio::test]
async fn an_error_says_when_to_try_again_where_waiting_helps() {
    let server = Server::with_limits("chat_lines_per_minute = 1").await;
    let (mut ann, mut bob) = seated(&server, "tictactoe").await;
    ann.ok("say one").await;
    assert!((1..=60_000).contains(&ann.ask("say two").await["retry_ms"].as_u64().unwrap()));
    assert!(bob.ask("claim").await["retry_ms"].as_u64().unwrap() > 13 * 86_400_000);
    assert_eq!(bob.ask("5").await.get("retry_ms"), None);
}

#[tokio::test]
async fn a_half_typed_command_on_the_full_screen_is_not_played_at_the_new_table() {
    let server = Server::start().await;
    let (ann, mut bob) = (server.player("ann").screen().await, server.player("bob").json().await);
    ann.command("invite bob tictactoe --first me").await;
    ann.press("/play tictactoe\r/move 5").await;
    ann.wait_for("move 5").await;
    bob.ok("accept").await;
    ann.wait_for("O bob").await;
    ann.press("\r").await;
    ann.wait_for("A new match started just before").await;
    // She came from another table, so her keys are stale for a moment longer.
    let pressing = async {
        while bob.ok("moves").await["message"] == "Nobody has moved yet." {
            ann.press("1").await;
        }
    };
    tokio::time::timeout(std::time::Duration::from_secs(20), pressing).await.unwrap();
    bob.wait_until("ann's move", |event| event["moves"] == json!(["1"])).await;
}

#[tokio::test]
async fn a_new_match_is_not_started_at_a_table_where_you_are_not() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    ann.ok("play tictactoe").await;
    let id = string(&ann.event("state").await, "match").to_owned();
    ann.ok("leave").await;
    for command in ["restart match", "rematch"] {
        assert_eq!(ann.refused(&format!("{command} --match {id}")).await, "not_at_table");
    }
}
