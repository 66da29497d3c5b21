//! The analysis board: its list of moves, its values, sharing it, and keeping it.

use serde_json::{Value, json};

use crate::support::play::{alternate, seat};
use crate::support::{Json, Server};

async fn position(player: &mut Json, command: &str) -> Value {
    player.ok(command).await;
    player.event("position").await
}

#[tokio::test]
async fn a_pasted_list_opens_with_values_and_a_line_that_opens_it_for_a_friend() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let opened = position(&mut ann, "explore tic tac toe --moves 1. a1 b2, 2. 9").await;
    assert_eq!(opened["moves"], json!(["1", "5", "9"]));
    ann.ok("hint").await;
    assert_eq!(ann.event("hint").await["values"], json!({"2": 0, "3": -1, "4": 0, "6": 0, "7": -1, "8": 0}));

    let (_, command) = opened["share"].as_str().unwrap().split_once("localhost ").unwrap();
    assert_eq!(
        server.guest().command(command).json().await.event("position").await["moves"],
        opened["moves"]
    );

    let refusal = ann.ask("explore dots --size 3x3 --moves a1b1 a1b1").await;
    assert!(refusal["message"].as_str().unwrap().starts_with("Move 2, 'a1b1'"), "{refusal}");
    for (command, moves) in [("step back", 2), ("step 0", 0), ("step", 1), ("undo", 0), ("step 99", 3)] {
        let stepped = position(&mut ann, command).await;
        assert_eq!((stepped["moves"].as_array().unwrap().len(), &stepped["line"]), (moves, &opened["moves"]));
    }
}

#[tokio::test]
async fn the_screen_takes_a_paste_steps_through_it_draws_values_and_loses_nothing() {
    let mut server = Server::start().await;
    let ann = server.player("ann").screen().await;
    ann.command("explore dots --size 2x2").await;
    ann.wait_for("paste a list").await;
    ann.paste("1. a1-b1 2. b1-c1\n3. a3-b3 4. b3-c3\n").await;
    ann.wait_for("Move 5: A is to play").await;
    ann.press("t").await;
    ann.wait_until("a value on each line", |screen| {
        screen.contains("With best play") && screen.matches("+2").count() == 4
    })
    .await;
    ann.press("\t\x1b[D").await;
    ann.wait_for("Move 3 of 4").await;
    ann.click_on("a1b1").await;
    ann.wait_for("Move 1 of 4").await;
    ann.press("\x1b").await;
    ann.wait_until_gone("Move 1 of 4").await;

    server.crash().await;
    let mut ann = server.player("ann").json().await;
    position(&mut ann, "explore tictactoe").await;
    ann.ok("leave").await;
    assert_eq!(position(&mut ann, "explore").await["moves"], json!(["a1b1", "b1c1", "a3b3", "b3c3"]));
}

#[tokio::test]
async fn an_own_match_of_days_opens_with_the_engine_off_and_nothing_to_share() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let mut bob = server.player("bob").json().await;
    let id = seat(&mut ann, &mut bob, "tictactoe --days 1").await;
    alternate(&mut ann, &mut bob, &["1", "2"]).await;
    let explore = format!("explore {id}");
    assert_eq!(server.player("eve").json().await.refused(&explore).await, "not_yet");

    let opened = position(&mut ann, &explore).await;
    assert_eq!((&opened["moves"], &opened["share"]), (&json!(["1", "2"]), &Value::Null));
    position(&mut ann, "5").await;
    for command in [explore.as_str(), "explore"] {
        ann.ok("leave").await;
        let again = position(&mut ann, command).await;
        assert_eq!((&again["moves"], &again["share"]), (&json!(["1", "2", "5"]), &Value::Null));
        assert_eq!([ann.refused("hint").await, ann.refused("versus").await], ["not_allowed"; 2]);
    }
    assert_eq!(ann.ok("matches").await["matches"][0]["your_move"], true, "no move was made in the match");
    position(&mut ann, "explore tictactoe --moves 1 2").await;
    assert_eq!(ann.refused("hint").await, "not_allowed");
    position(&mut ann, "9").await;
    assert_eq!(position(&mut ann, &explore).await["moves"], json!(["1", "2", "5"]), "each board is kept");
}

#[tokio::test]
async fn a_key_goes_through_the_board_games_and_asks_before_it_leaves_moves() {
    let server = Server::start().await;
    let ann = server.player("ann").command("explore tictactoe").screen().await;
    for game in ["Dots and Boxes", "Four in a Row", "Tic-Tac-Toe"] {
        ann.wait_for("N other game").await;
        ann.press("n").await;
        ann.wait_for(game).await;
    }
    ann.press("5n").await;
    ann.wait_for("Open an empty board of Dots and Boxes?").await;
    ann.press("y").await;
    ann.wait_for("Analysis board: Dots and Boxes").await;
}
