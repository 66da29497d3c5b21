//! Seats, clocks, claims, help and ratings, as they are with the default settings.

use serde_json::json;

use crate::support::play::{alternate, beat, column, seat};
use crate::support::{Json, Server, eventually};

#[tokio::test]
async fn the_winner_of_a_league_tops_the_leaderboard_and_a_farmer_does_not() {
    let server = Server::start().await;
    let mut league: Vec<Json> = Vec::new();
    for number in 0..16 {
        league.push(server.player(&format!("player{number}")).json().await);
    }
    for gap in 1..16 {
        for one in 0..16 - gap {
            let [one_player, other_player] = league.get_disjoint_mut([one, one + gap]).unwrap();
            // player0 wins every match, and the rest about half.
            if one == 0 || gap % 2 == 1 {
                beat(one_player, other_player).await
            } else {
                beat(other_player, one_player).await
            };
        }
    }
    let (mut farmer, mut stooge) =
        (server.player("farmer").json().await, server.player("stooge").json().await);
    for bot in [&mut farmer, &mut stooge] {
        bot.ok("set bot on").await;
    }
    for game in 0..20 {
        assert_eq!(
            beat(&mut farmer, &mut stooge).await["ratings"].as_array().unwrap().len(),
            2,
            "game {game}"
        );
    }
    let names = column(&farmer.ok("top tictactoe").await["players"], "name");
    assert_eq!(names[0], "player0");
    assert!(names.as_array().unwrap().iter().position(|name| name == "farmer") > Some(8), "{names}");

    assert_eq!(farmer.refused("set bot off").await, "not_allowed");
    assert_eq!(farmer.ok("whoami").await["bot"], true);
}

#[tokio::test]
async fn over_says_why_no_rating_moved() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    for _ in 0..3 {
        assert_eq!(beat(&mut ann, &mut bob).await["why_unrated"], json!(null));
    }
    assert!(beat(&mut ann, &mut bob).await["why_unrated"].to_string().contains("very short matches"));
    seat(&mut ann, &mut bob, "tictactoe").await;
    ann.ok("resign").await;
    assert!(bob.event("over").await["why_unrated"].to_string().contains("before both players had moved"));
}

#[tokio::test]
async fn a_person_gets_the_better_seat_against_the_computer() {
    let server = Server::start().await;
    for (terms, seat) in [
        ("dots", 1),
        ("dots --size 2x2", 0),
        ("dots --size 5x5", 0),
        ("tictactoe", 0),
        ("dots --first me", 0),
    ] {
        let mut ann = server.player("ann").command(&format!("play {terms} --level 1")).json().await;
        assert_eq!(ann.event("state").await["you"], seat, "{terms}");
    }
    let mut ann = server.player("ann").command("play dots --level 1").json().await;
    let first = ann.event("state").await["match"].take();
    ann.ok("resign").await;
    ann.ok("rematch").await;
    assert_eq!(
        ann.wait_until("the rematch", |it| it["event"] == "state" && it["match"] != first).await["you"],
        1
    );
}

#[tokio::test]
async fn the_winner_of_a_toss_goes_second_where_the_starter_loses() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    for (size, winners_seat) in [("3x3", 1), ("5x5", 0)].into_iter().cycle().take(8) {
        ann.ok(&format!("invite bob dots --size {size}")).await;
        bob.ok("accept").await;
        let toss = bob.event("state").await["toss"].take();
        assert_eq!(toss["call"] == toss["coin"], toss["caller"] == winners_seat, "{size}: {toss}");
        bob.ok("abort").await;
    }
    ann.ok("quick dots").await;
    bob.ok("quick dots").await;
    assert_eq!(bob.event("state").await["size"], "5x5");
}

#[tokio::test]
async fn a_person_is_asked_once_before_a_win_becomes_helped() {
    let server = Server::start().await;
    let screen = server.player("ann").command("play dots --size 5x5 --level 1").screen().await;
    screen.wait_for("chains").await;
    for answer in ["n", "y"] {
        screen.press("s").await;
        screen.wait_for("Show the chains?").await;
        screen.press(answer).await;
        screen.wait_until_gone("Show the chains?").await;
    }
    screen.press("t").await;
    assert!(!screen.wait_for("Hint").await.contains("Get a hint?"));

    let text = server.player("text").key(None).command("play tictactoe").screen().await;
    text.wait_for("Your turn").await;
    text.press("hint\r").await;
    text.wait_for("Type yes or no").await;
    text.press("yes\r").await;
    text.wait_for("Hint").await;

    let mut program = server.player("robo").command("play tictactoe").json().await;
    program.event("state").await;
    program.ok("hint").await;
    program.event("hint").await;
    assert!(program.event("notice").await["message"].to_string().contains("had help"));
}

#[tokio::test]
async fn only_a_player_who_waits_for_the_absent_one_can_claim() {
    let server = Server::with_config("[play]\ntimed_claim_seconds = 0.1").await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "tictactoe --clock 5+0").await;
    alternate(&mut ann, &mut bob, &["1", "2"]).await;
    drop(bob);
    ann.wait_until("bob's absence", |it| it["kind"] == "presence").await;
    assert_eq!(ann.refused("claim").await, "not_allowed");
    ann.ok("move 3").await;
    eventually("the claim", async || ann.ask("claim").await["event"] == "ok").await;
    assert_eq!(ann.event("over").await["reason"], "abandoned");
}
