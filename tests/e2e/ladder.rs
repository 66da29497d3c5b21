//! Climbing the computer's levels.

use parlor::games::{Budget, analyze};
use serde_json::{Value, json};

use crate::support::play::column;
use crate::support::{Json, Server, parlor};

/// Plays perfectly until a match is won, and gives the suggestion that follows.
pub(crate) async fn beat(player: &mut Json, board: &str, level: &str, with_hint: bool) -> Value {
    loop {
        player.ok(&format!("play {} --level {level}", board.replace(' ', " --size "))).await;
        if with_hint {
            player.ok("hint").await;
        }
        let over = loop {
            let event = player.next().await;
            if event["event"] == "over" {
                break event;
            } else if event["legal"][0].is_string() {
                let moves: Vec<_> =
                    event["moves"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
                let found = analyze(&format!("{board} {}", moves.join(" ")), Budget::nodes(1_000_000));
                player.ok(&found.unwrap().best[0]).await;
            }
        };
        if over["score"][0] == 1 {
            return player.event("suggestion").await;
        }
    }
}

async fn give_up(player: &mut Json, play: &str) -> Vec<Value> {
    player.ok(play).await;
    let state = player.wait_until("its turn", |event| event["legal"][0].is_string()).await;
    player.ok(state["legal"][0].as_str().unwrap()).await;
    player.ok("resign").await;
    player.drain().await.into_iter().filter(|event| event["event"] == "suggestion").collect()
}

#[tokio::test]
async fn levels_are_listed_and_chosen_by_number_or_name() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let levels = ann.ok("levels three").await["levels"].take();
    assert_eq!(column(&levels, "name"), json!(["easy", "medium", "counter", "hard"]));
    assert_eq!((column(&levels, "number"), &levels[1]["rating"]), (json!([1, 2, 3, 4]), &json!(1000)));

    for (line, names) in [
        ("play dots --level 5 --first me", json!([null, "miser"])),
        ("play tictactoe --level 5", json!([null, "hard"])),
        ("play dots --seats me,computer:2,computer:Keeper", json!([null, "grabber", "keeper"])),
    ] {
        ann.ok(line).await;
        assert_eq!(column(&ann.event("state").await["seats"], "level"), names);
    }
    let refusal = ann.ask("play three --level miser").await;
    assert_eq!(refusal["code"], "bad_arguments");
    assert!(
        refusal["message"].as_str().unwrap().contains("Choose 1 to 4, or easy, medium, counter or hard.")
    );
    assert!(
        ann.ask("play dots --level misre").await["message"]
            .as_str()
            .unwrap()
            .ends_with("Did you mean miser?")
    );

    let told = server.guest().run("levels dots").await.output;
    assert!(
        told.contains("Level 5, miser, rated ") && told.ends_with("type: play dots --level 1\n"),
        "{told}"
    );
}

#[tokio::test]
async fn a_win_is_kept_and_offers_the_next_level_and_a_helped_one_is_marked() {
    let mut server = Server::start().await;
    let (mut ann, mut guest) = (server.player("ann").json().await, server.guest().json().await);
    for player in [&mut ann, &mut guest] {
        let next = beat(player, "tictactoe 3x3", "2", false).await;
        assert_eq!(
            [&next["kind"], &next["level"], &next["command"]],
            ["next_level", "medium", "play tictactoe --level 3"]
        );
        assert!(
            beat(player, "tictactoe 3x3", "3", true).await["message"].as_str().unwrap().contains("with help")
        );
        let beaten = column(&player.ok("levels tictactoe").await["levels"], "beaten");
        assert_eq!(beaten.as_array().unwrap()[..3], [false, true, false]);
    }

    server.restart().await;
    let mut ann = server.player("ann").json().await;
    let records = ann.ok("profile").await["games"][0]["computer"].take();
    assert_eq!(records["medium"], json!({"wins": 0, "losses": 0, "draws": 0, "helped": 1}));
    let rows = ann.ok("top tictactoe --computer").await["players"].take();
    assert_eq!((column(&rows, "level"), column(&rows, "rank")), (json!(["grabber"]), json!([1])));
    server.player("ann").screen().await.wait_for("●●○○○         level 3").await;
}

#[tokio::test]
async fn a_forced_win_on_a_tiny_board_beats_no_level() {
    let server = Server::start().await;
    for mut player in [server.player("ann").json().await, server.guest().json().await] {
        let next = beat(&mut player, "dots 2x2", "hard", false).await;
        assert_eq!([&next["kind"], &next["command"]], ["usual_board", "play dots --level 13 --size 5x5"]);
        assert_eq!(player.ok("levels dots").await["levels"][12]["beaten"], false);
        assert_eq!(player.ok("top dots --computer").await["players"], json!([]));
    }
}

#[tokio::test]
async fn three_losses_offer_the_level_below_and_a_lost_seat_the_other_one() {
    let server = Server::with_config("[play]\nthink_ms = 20\n").await;
    let mut ann = server.guest().json().await;
    for losses in 1..=3 {
        let offers = give_up(&mut ann, "play dots --level miser --size 4x4 --first them --clock 0.5+2").await;
        let wanted = (losses == 3).then_some("play dots --level 4 --size 4x4 --first them --clock 0.5+2");
        assert_eq!(offers.first().and_then(|offer| offer["command"].as_str()), wanted);
    }
    let offer = give_up(&mut ann, "play dots --level hard --size 2x3 --first me").await.remove(0);
    assert_eq!(
        [&offer["kind"], &offer["command"]],
        ["other_seat", "play dots --level 13 --size 2x3 --first them"]
    );

    let mut text = server.guest().text().await;
    text.send("play dots --level hard --first me").await;
    text.wait_for("On 3x3, the second player can always win. To swap who starts, add --first them").await;
}

#[tokio::test]
async fn on_the_screen_a_level_is_picked_from_the_list_and_one_key_takes_the_other_seat() {
    let server = Server::with_config("[play]\nthink_ms = 20\n").await;
    let ann = server.player("ann").screen().await;
    ann.command("levels dots").await;
    ann.wait_for("Its rating is 100.").await;
    ann.click_on("hard").await;
    ann.wait_for("Dots and Boxes · 5x5").await;
    ann.command("play dots --level hard --first me").await;
    ann.wait_for("Your turn").await;
    ann.press("a1b1").await;
    ann.wait_for("2 computer").await;
    ann.command("resign").await;
    ann.press("y").await;
    ann.wait_for("P Swap who starts").await;
    ann.press("p").await;
    ann.wait_for("1 computer").await;
}

#[tokio::test]
async fn analyze_plays_a_level() {
    let line = "dots 2x4 a1b1 b1c1 c1d1 d1e1 a2b2 b2c2 c2d2 d2e2 a3b3 b3c3 c3d3 d3e3 a1a2 b1b2 c1c2\n";
    for (level, play) in [("miser", "d1d2"), ("7", "e1e2")] {
        assert_eq!(parlor(&["analyze", "--level", level], line).await.values()[0]["best"], json!([play]));
    }
    let other_game = parlor(&["analyze", "--level", "miser"], "tictactoe 3x3\n").await;
    assert!(
        other_game.values()[0]["error"].as_str().unwrap().starts_with("Tic-Tac-Toe has no level 'miser'.")
    );
    assert_eq!(parlor(&["analyze", "--level", "99"], "").await.status, Some(2));
}
