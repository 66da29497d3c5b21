//! Lines whose meaning depends on where they are typed.

use serde_json::json;

use super::{TOP_ROW, fields, seated, string, take_turns};
use crate::support::Server;

#[tokio::test]
async fn moves_are_taken_as_people_type_them() {
    let server = Server::start().await;
    for (game, typed, moves) in [
        ("tic tac toe", "5.\ncell 1\nc1\n７", json!(["5", "1", "3", "7"])),
        ("dots and boxes", "a1 a2\nb1-b2\nplay c1c2", json!(["a1a2", "b1b2", "c1c2"])),
    ] {
        let session = server.guest().command(&format!("play {game} --seats me,local:bob --json"));
        assert_eq!(
            session.pipe(typed).await.json().iter().rfind(|it| it["event"] == "state").unwrap()["moves"],
            moves
        );
    }
    // A deal or the first draw may win at once.
    for (typed, moves) in [("discard 1\nhidden", ["1", "h"]), ("2 r", ["2", "r"])] {
        let session = server.guest().command("play three --seats me,local:bob --json");
        let events = session.pipe(typed).await.json();
        assert_eq!(events.iter().rfind(|it| it["event"] == "state").unwrap()["moves"], json!(moves));
    }
}

#[tokio::test]
async fn yes_answers_the_one_thing_that_waits() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    assert_eq!(bob.refused("y").await, "no_invitation");
    for answer in ["yes", "accept draw", "draw"] {
        ann.ok("invite bob tictactoe --first me").await;
        bob.ok("y").await;
        ann.wait_until("the new table", |it| it["moves"] == json!([])).await;
        bob.wait_until("the new table", |it| it["moves"] == json!([])).await;
        assert_eq!(bob.refused("accept draw").await, "no_invitation");
        ann.ok("draw").await;
        bob.event("offer").await;
        bob.ok(answer).await;
        assert_eq!(ann.event("over").await["reason"], "agreed", "{answer}");
    }
}

#[tokio::test]
async fn an_answer_that_fits_several_things_gets_a_question() {
    let server = Server::start().await;
    let (mut ann, mut bob) = seated(&server, "three").await;
    assert!(string(&ann.ask("draw").await, "message").contains("draw a card, or to offer a draw?"));
    ann.ok("offer-draw").await;
    bob.event("offer").await;
    let (mut cleo, mut dev) = (server.player("cleo").json().await, server.player("dev").json().await);
    cleo.ok("invite bob dots").await;
    dev.ok("invite bob dots").await;
    for typed in ["decline", "n"] {
        let message = string(&bob.ask(typed).await, "message").to_owned();
        assert!(message.ends_with("decline cleo, decline dev or decline-offer for a draw."), "{message}");
    }
    bob.ok("decline dev").await;
    cleo.ok("cancel").await;
    bob.wait_until("cleo's withdrawal", |it| it["event"] == "withdrawn" && it["from"] == "cleo").await;
    assert!(string(&bob.ask("y").await, "message").contains("The question has just changed"));
    bob.ok("decline").await;
    assert_eq!(fields(&ann.event("withdrawn").await, "kind reason"), json!(["draw", "declined"]));
}

#[tokio::test]
async fn review_in_the_lobby_is_of_your_last_match() {
    let server = Server::start().await;
    let (mut ann, mut bob) = seated(&server, "tictactoe").await;
    take_turns(&mut ann, &mut bob, &TOP_ROW).await;
    let id = bob.event("over").await["match"].clone();
    bob.ok("leave").await;
    assert_eq!(bob.ok("review").await["match"], id);
    assert_eq!(server.guest().json().await.refused("review").await, "not_at_table");
}

#[tokio::test]
async fn a_part_of_the_match_is_told_on_request() {
    let server = Server::start().await;
    let (mut ann, mut bob) = seated(&server, "dots --clock 5+0").await;
    take_turns(&mut ann, &mut bob, &["a1b1", "a1a2"]).await;
    for (typed, told) in [
        ("score", "Boxes: you 0 and bob 0; 9 left."),
        ("time", "Time left: you "),
        ("moves", "Moves: you a1b1; bob a1a2."),
        ("moves 1", "The last 1 of 2 moves: bob a1a2."),
        ("row 1", "Row 1: a1 needs a2b2 and b1b2; the others have no side."),
        ("safe", "20 safe lines are left: b1c1, "),
        ("hand", "In Dots and Boxes you can ask for row NUMBER, box DOT, safe, chains or edges."),
    ] {
        let answer = ann.ask(typed).await;
        assert!(string(&answer, "message").starts_with(told), "{typed}: {answer}");
    }

    let (mut ann, _bob) = seated(&server, "three").await;
    assert!(string(&ann.ok("hand").await, "message").starts_with("You hold: 1, "));
    let mut cleo = server.player("cleo").command("watch ann").json().await;
    cleo.event("state").await;
    assert_eq!(cleo.ok("hand").await["message"], "You hold no cards.");
}

#[tokio::test]
async fn help_at_a_table_is_short_and_the_toss_puts_no_words_in_anybodys_mouth() {
    let server = Server::start().await;
    let told = server.guest().command("play dots --first toss").pipe("help\nhelp all").await.output;
    let short = told.split_once("A move is a line").unwrap().1.split_once("help all\n").unwrap();
    assert!(short.0.lines().count() <= 10 && short.1.contains("invite NAME"), "{told}");
    assert!(told.contains(" for you. The coin shows") && !told.contains("called"), "{told}");
}

#[tokio::test]
async fn low_time_is_a_line_in_text_and_a_bell_on_the_screen() {
    let server = Server::start().await;
    let command = "play dots --clock 6s --first me";
    let mut text = server.player("ann").command(command).text().await;
    let screen = server.player("bob").command(command).screen().await;
    text.send("a1b1").await;
    screen.wait_for("Your turn").await;
    screen.press("a1b1").await;
    screen.wait_for("Time is low. You have").await;
    assert!(screen.raw().replace("Parlor\x07", "").contains('\x07'));
    text.wait_for("Time is low. You have").await;
    text.wait_for("is over").await;
    assert!((1..=2).contains(&text.raw().matches("Time is low").count()));
}

#[tokio::test]
async fn text_warns_before_a_first_move_is_late_and_says_that_a_tournament_goes_on() {
    let server = Server::with_config("[play]\nfirst_move_seconds = 14").await;
    let mut teacher = server.player("teacher").json().await;
    let code = crate::tournaments::create(&mut teacher, "tictactoe --format arena").await;
    teacher.ok(&format!("tournament add {code} computer:1")).await;
    let mut ann = server.player("ann").command(&format!("join {code}")).text().await;
    ann.wait_for("You are in").await;
    teacher.ok(&format!("tournament start {code}")).await;
    ann.wait_for("Move within 10 seconds, or the match is lost.").await;
    ann.send("resign").await;
    ann.wait_for("Stay connected for your next match, or for the final scores.").await;
}
