//! A mistake is explained, and the advice after a loss follows from it.

use serde_json::{Value, json};

use crate::learning::{step, words};
use crate::support::play::{alternate, seat};
use crate::support::{Json, Server};

/// Two chains of four. Ann opens one, and bob should leave its last two boxes.
const GREEDY: &str = "a1b1 b1c1 c1d1 d1e1 a2b2 b2c2 c2d2 d2e2 a3b3 b3c3 c3d3 d3e3 a1a2";

/// The loser overlooks the top row at move 4. Gives the offer that follows.
pub(crate) async fn lose_by_not_blocking(winner: &mut Json, loser: &mut Json) -> Value {
    seat(winner, loser, "tictactoe").await;
    alternate(winner, loser, &["1", "5", "2", "9", "3"]).await;
    loser.event("lesson_offer").await
}

#[tokio::test]
async fn a_missed_block_is_the_lesson_where_the_losing_move_was_too_hard_to_see() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "four").await;
    alternate(&mut ann, &mut bob, &["1", "4", "7", "4", "1", "4", "7", "4"]).await;
    let offer = ann.event("lesson_offer").await;
    assert_eq!([&offer["id"], &offer["theme"]], ["making-four", "block"]);
    assert_eq!(
        offer["reason"],
        "Move 7 was a mistake. You did not block column 4, so bob can make four there."
    );

    let retry = step(&mut ann, "retry").await;
    assert_eq!(retry["moves"], json!(["1", "4", "7", "4", "1", "4"]));
    assert_eq!(retry["goal"], "Do not let the computer win at once.");
    let wrong = step(&mut ann, "move 2").await;
    assert_eq!(wrong["status"], "failed");
    assert_eq!(
        wrong["text"],
        "You did not block column 4, so the computer can make four there. After 2, the computer wins."
    );
    step(&mut ann, "restart").await;
    assert_eq!(step(&mut ann, "move 4").await["status"], "solved");
    ann.ok("leave").await;

    let id = &offer["match"];
    let review = format!("review {}", id.as_str().unwrap());
    let told = server.player("ann").run(&review).await.output;
    assert!(told.starts_with("You lost by overlooking a threat at move 7."), "{told}");
    assert!(told.contains("The theme to work on is Blocking four."), "{told}");
    assert!(told.contains("in place of move 7, type: explore ") && told.ends_with(" --ply 6\n"), "{told}");
    let screen = server.player("ann").screen().await;
    screen.command(&review).await;
    let shows_oversight =
        |shown: &str| shown.contains("Move 7 of 8") && shown.contains("Theme: Blocking four.");
    screen.wait_until("the review of move 7", shows_oversight).await;
    screen.press("r").await;
    screen.wait_for("Move 7 was 7.").await;
}

#[tokio::test]
async fn an_open_three_is_the_lesson_where_the_round_was_lost_before_it() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "four").await;
    alternate(&mut ann, &mut bob, &["1", "4", "1", "5", "7", "3", "2", "6"]).await;
    let reason = ann.event("lesson_offer").await["reason"].take();
    assert!(
        reason.as_str().unwrap().starts_with("Move 5 was a mistake. Now bob can make an open three"),
        "{reason}"
    );

    let retry = step(&mut ann, "retry").await;
    assert_eq!(retry["moves"], json!(["1", "4", "1", "5"]));
    assert_eq!(retry["goal"], "Do not let the computer win in two moves.");
    assert_eq!(step(&mut ann, "move 7").await["status"], "failed");
    assert_eq!(step(&mut ann, "solution").await["moves"][4], "3");
    step(&mut ann, "restart").await;
    let put_off = step(&mut ann, "move 1").await;
    assert_eq!((&put_off["status"], &put_off["moves"][5]), (&json!("solving"), &json!("1")));
    ann.ok("leave").await;
    let resumed = step(&mut ann, "retry").await;
    assert_eq!((&resumed["moves"], &resumed["text"]), (&put_off["moves"], &Value::Null));
    let screen = server.player("ann").command("retry").screen().await;
    screen.wait_for("The computer has blocked you").await;
    assert_eq!(step(&mut ann, "move 6").await["status"], "solved");
}

#[tokio::test]
async fn the_hint_after_playing_under_a_threat_is_about_that() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "four").await;
    alternate(&mut ann, &mut bob, &["1", "6", "3", "1", "6", "5", "5", "6", "3", "4", "4"]).await;
    bob.event("lesson_offer").await;
    let told = server.player("bob").pipe("retry\nhint").await.output;
    assert!(told.contains("Some moves give the computer a winning move."), "{told}");
}

#[tokio::test]
async fn a_missed_block_leads_to_the_lesson_and_the_drill_on_blocking() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    for mut loser in [server.player("bob").json().await, server.guest().json().await] {
        ann.drain().await;
        let offer = lose_by_not_blocking(&mut ann, &mut loser).await;
        assert_eq!([&offer["id"], &offer["theme"]], ["blocking", "block"]);
        assert_eq!(
            offer["reason"],
            "Move 4 was a mistake. You did not block the top row, so ann can complete it."
        );

        assert_eq!(step(&mut loser, "retry").await["moves"], json!(["1", "5", "2"]), "without a review");
        loser.ok("leave").await;
        let mistake = loser.ok("review").await["steps"][3].take();
        assert_eq!((&mistake["theme"], &mistake["line"]), (&json!("block"), &json!(["3"])));
        assert_eq!(mistake["highlights"], json!([[0, 0], [0, 1], [0, 2]]));
        assert_eq!(step(&mut loser, "retry").await["moves"], json!(["1", "5", "2"]));
        step(&mut loser, offer["drill"].as_str().unwrap()).await;
        assert_eq!(step(&mut loser, "solution").await["theme"], "block");
        assert!(ann.drain().await.iter().all(|event| event["event"] != "lesson_offer"));
    }
}

#[tokio::test]
async fn feeding_the_winning_card_leads_to_the_lesson_on_safe_discards() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    // The cards are shuffled at random, and always throwing the first card soon feeds the computer.
    for _ in 0..200 {
        ann.ok("play three --level medium").await;
        let over = loop {
            let event =
                ann.wait_until("a turn", |it| it["event"] == "over" || it["legal"][0].is_string()).await;
            let Some(play) = event["legal"][0].as_str() else { break event };
            ann.ok(&format!("move {play}")).await;
        };
        let offer = ann.drain().await.into_iter().find(|event| event["event"] == "lesson_offer");
        if let Some(offer) = offer.filter(|offer| offer["reason"].is_string()) {
            assert_eq!(offer["id"], "feeding");
            let replay = ann.ok(&format!("replay {}", over["match"].as_str().unwrap())).await;
            return assert_eq!(words(&replay["rounds"][0]["moves"]).last(), Some(&"r"));
        }
    }
    panic!("the computer never won with a discard");
}

#[tokio::test]
async fn a_review_lights_up_the_chain_and_plays_the_punishment_out() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let mut bob = server.player("bob").json().await;
    let id = seat(&mut ann, &mut bob, "dots --size 2x4").await;
    alternate(&mut ann, &mut bob, &GREEDY.split(' ').collect::<Vec<_>>()).await;
    for play in ["b1b2", "c1c2", "d1d2", "resign"] {
        bob.ok(play).await;
    }
    let told = server.player("bob").run(&format!("review {id}")).await.output;
    let reason = "Taking the last two boxes means that you must open the chain of 4. Leaving them would have made ann open it.";
    assert!(
        told.contains(reason) && told.contains("From there, best play by both sides is e1e2, "),
        "{told}"
    );

    let screen = server.player("bob").env("NO_COLOR", "1").screen().await;
    screen.command(&format!("review {id}")).await;
    let shown = screen.wait_for("Theme: The double-cross.").await;
    let lit_before = shown.matches('░').count();
    screen.press("\x1b[D").await;
    let unlit = screen.wait_until_gone("Theme:").await.matches('░').count();
    assert!(lit_before > unlit + 100, "the chain of 4 is shaded:\n{shown}");
    screen.press("mp").await;
    screen.wait_for("The board shows how it could").await;
    screen.wait_for("Score: bob 4, ann 4").await;
    screen.press("d").await;
    screen.wait_for("The double-cross: puzzle").await;
}

#[tokio::test]
async fn a_failed_puzzle_gives_its_reason_and_a_hint_comes_in_two_steps() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let offer = lose_by_not_blocking(&mut server.player("bob").json().await, &mut ann).await;
    ann.ok("review").await;
    let screen = server.player("ann").screen().await;
    screen.command("retry").await;
    assert!(screen.wait_for("Move 4 was 9.").await.contains("The rule: get three in a row"));
    screen.press("t").await;
    assert!(!screen.wait_for("Hint: Your opponent needs").await.contains('★'));
    screen.press("t").await;
    screen.wait_for("The move: 3 blocks").await;
    screen.press("4").await;
    assert!(screen.wait_for("You did not block the top").await.contains("Move 4 of 5"));
    screen.press("p").await;
    screen.wait_for("move 5 of 5").await;

    step(&mut ann, "retry").await;
    for has_clue in [true, false] {
        ann.ok("hint").await;
        let hint = ann.event("hint").await;
        assert_eq!((&hint["move"], hint["clue"].is_string()), (&json!("3"), has_clue));
    }
    let failed = step(&mut ann, "4").await;
    assert_eq!((&failed["theme"], &failed["line"]), (&offer["theme"], &json!(["3"])));
}
