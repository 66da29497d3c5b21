//! Stakes, challenges, take-backs, slow matches, guests' results, lag and pestering, over SSH.

use std::time::Duration;

use serde_json::json;

use crate::support::keys::{DOWN, ENTER, ESC, LEFT, RIGHT, TAB};
use crate::support::play::{alternate, beat, column, seat};
use crate::support::{Relay, Server};

#[tokio::test]
async fn the_dialog_the_invitation_and_the_table_say_what_is_at_stake() {
    let server = Server::start().await;
    let (ann, bob) = (server.player("ann").screen().await, server.player("bob").screen().await);
    ann.wait_for("2 online").await;
    ann.press("ibob\r").await;
    ann.click_on("no clock, rated").await;
    ann.click_on("Rating").await;
    ann.press(RIGHT).await;
    ann.wait_for("casual").await;
    ann.press(ENTER).await;
    bob.wait_for("Tic-Tac-Toe 3x3, casual").await;
    bob.press("y").await;
    ann.wait_for("3x3 · casual").await;
}

#[tokio::test]
async fn a_casual_match_moves_no_rating_and_neither_does_its_rematch() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "tictactoe --casual").await;
    assert_eq!(bob.event("invite").await["rated"], false);
    alternate(&mut ann, &mut bob, &["1", "4", "2", "5", "3"]).await;
    assert_eq!(ann.event("over").await["ratings"], json!([]));
    assert_eq!(ann.ok("profile").await["games"][0]["casual"]["wins"], 1);
    ann.ok("rematch").await;
    bob.ok("rematch").await;
    assert_eq!(ann.event("state").await["rated"], false);

    let guest = server.guest().json().await;
    assert_eq!(ann.refused(&format!("invite {} dots --rated", guest.name)).await, "not_allowed");
    assert_eq!(ann.refused("quick dots --rated --casual").await, "bad_arguments");
}

#[tokio::test]
async fn the_lobby_lists_challenges_and_the_cursor_stays_on_the_one_that_was_chosen() {
    let server = Server::start().await;
    let ann = server.player("ann").screen().await;
    let (mut bob, mut ivy) = (server.player("bob").json().await, server.player("ivy").json().await);
    bob.ok("open three").await;
    bob.ok("open tictactoe --listed --casual").await;
    ann.click_on("Compete ¹").await;
    ann.wait_for("bob wants").await;
    let code = ivy.ok("open dots --listed --size 5x5 --clock 3+2").await["code"].clone();
    let listed = server.guest().run("challenges --json").await.json().remove(0)["challenges"].take();
    assert_eq!(
        (column(&listed, "from"), column(&listed, "rated")),
        (json!(["bob", "ivy"]), json!([false, true]))
    );
    assert_eq!(listed[1]["code"], code);
    let told = server.guest().run("challenges").await.output;
    assert!(told.contains("ivy: Dots and Boxes 5x5, 3+2, rated unless a guest joins. Type join"), "{told}");

    ann.wait_for("ivy wants").await;
    ann.press(&DOWN.repeat(5)).await;
    ann.wait_for("▸ ivy wants").await;
    bob.ok("cancel").await;
    ann.wait_until("only ivy", |screen| screen.contains("▸ ivy") && !screen.contains("bob wants")).await;
    ann.wait_for("5x5, 3+2, rated").await;
    ann.press(ENTER).await;
    assert_eq!(ivy.event("state").await["clock"], json!({"seconds": 180, "increment": 2}));
    assert_eq!(bob.ok("challenges").await["challenges"], json!([]));
}

#[tokio::test]
async fn a_quick_match_has_a_clock_counts_down_to_the_first_move_and_can_be_aborted() {
    let server = Server::start().await;
    let (ann, mut bob) = (server.player("ann").screen().await, server.player("bob").json().await);
    ann.wait_for("2 online").await;
    ann.press(&format!("{DOWN}o{RIGHT}{RIGHT}")).await;
    ann.wait_for("5+3").await;
    ann.press(&format!("{LEFT}{RIGHT}{ENTER}")).await;
    ann.wait_for("Waiting for anyone").await;
    bob.ok("quick dots").await;
    assert_eq!(bob.event("state").await["deadline"]["kind"], "first_move");
    ann.wait_for("5+3 · rated").await;
    ann.press(ESC).await;
    ann.wait_for("Abort").await;
    ann.press("ay").await;
    assert_eq!(bob.event("over").await["reason"], "aborted");
}

#[tokio::test]
async fn a_take_back_is_asked_for_and_granted_in_every_face() {
    let server = Server::start().await;
    let (ann, mut bob) = (server.player("ann").screen().await, server.player("bob").json().await);
    ann.command("invite bob tictactoe --first me").await;
    bob.event("invite").await;
    bob.ok("accept").await;
    ann.wait_for("Your turn").await;
    ann.press("5u").await;
    assert_eq!(bob.event("offer").await["kind"], "undo");
    ann.wait_for("You have asked to take back a turn").await;
    bob.drain().await;
    bob.ok("undo").await;
    assert_eq!(bob.event("state").await["moves"], json!([]));
    ann.wait_for("The turn is taken back").await;

    ann.press("1").await;
    bob.event("state").await;
    bob.ok("move 2").await;
    bob.ok("undo").await;
    ann.wait_for("bob asks to take back their last turn").await;
    ann.press("n").await;
    assert_eq!(bob.event("withdrawn").await["kind"], "undo");

    let told = server.guest().command("play tictactoe").pipe("5\nundo\n1\n").await.output;
    assert!(told.contains("The turn is taken back."), "{told}");
}

#[tokio::test]
async fn slow_matches_show_their_deadline_and_one_key_goes_to_the_next() {
    let server = Server::start().await;
    let ann = server.player("ann").screen().await;
    ann.wait_for("Compete").await;
    let mut others = Vec::new();
    for (name, game) in [("bob", "tictactoe"), ("cleo", "dots")] {
        let mut other = server.player(name).json().await;
        other.ok(&format!("invite ann {game} --days 3 --first me")).await;
        ann.wait_for("3 days a move, rated").await;
        ann.command("accept").await;
        assert_eq!(other.event("state").await["days"], 3);
        ann.wait_for(&format!("Waiting for {name}")).await;
        others.push(other);
    }
    others[1].ok("a1b1").await;
    ann.wait_for("Your turn").await;
    others[0].ok("5").await;
    ann.wait_for("against bob. Ctrl-G goes there").await;
    ann.press("\x07").await;
    ann.wait_until("bob's table", |screen| {
        screen.contains("Tic-Tac-Toe ·") && screen.contains("1 waiting for you")
    })
    .await;
    ann.press("1").await;
    ann.wait_for("bob has 3 days for this move").await;
    ann.press("m").await;
    ann.wait_for("Dots and Boxes ·").await;
    assert!(others[0].ok("matches").await["matches"][0]["deadline"].is_string());
}

#[tokio::test]
async fn a_guest_keeps_their_name_and_can_give_their_results_to_a_key() {
    let server = Server::start().await;
    let (mut carla, mut bob) = (server.guest().user("carla").json().await, server.player("bob").json().await);
    let teacher = server.player("teacher").screen().await;
    teacher
        .wait_until("a guest", |screen| {
            screen.lines().any(|row| row.contains("carla") && row.contains("guest"))
        })
        .await;
    carla.ok("say hello").await;
    teacher.wait_for("carla (guest)  hello").await;
    for taken in ["Carla", "bob"] {
        assert!(server.guest().user(taken).json().await.name.starts_with("guest-"));
    }
    let id = beat(&mut carla, &mut bob).await["match"].clone();
    assert_eq!(column(&carla.ok("history").await["matches"], "match"), json!([id]));
    carla.ok("quit").await;
    let link = format!("link {}", carla.event("goodbye").await["code"].as_str().unwrap());
    carla.wait_for_exit().await;

    assert_eq!(server.guest().json().await.refused(&link).await, "key_needed");
    let mut keyed = server.player("carlotta").json().await;
    keyed.ok(&link).await;
    assert_eq!(keyed.ok("history").await["matches"][0]["players"], json!(["carlotta", "bob"]));
    let (own, bobs) = (keyed.ok("profile").await, bob.ok("profile").await);
    assert_eq!([&own["games"][0]["casual"]["wins"], &bobs["games"][0]["casual"]["losses"]], [1, 1]);
    assert_eq!(keyed.refused(&link).await, "bad_code");
}

#[tokio::test]
async fn the_round_trip_that_the_server_measures_is_not_charged() {
    let server = Server::start().await;
    let relay = Relay::slow(server.address(), Duration::from_millis(150)).await;
    let (mut far, mut bob) =
        (server.player("far").via(relay.address).json().await, server.player("bob").json().await);
    far.ok("whoami").await;
    seat(&mut bob, &mut far, "dots --clock 5+0").await;
    let moves = ["a1b1", "b1c1", "c1d1", "a2b2", "b2c2", "c2d2", "a3b3", "b3c3", "c3d3", "a4b4"];
    let [state, _] = alternate(&mut bob, &mut far, &moves).await;
    // Each of the five moves took a round trip of 300 ms at least.
    let charged = 300_000 - state["clocks_ms"][1].as_u64().unwrap();
    assert!(charged < 1500, "{charged} ms");
}

#[tokio::test]
async fn a_block_stops_offers_notices_and_seats() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let id = seat(&mut ann, &mut bob, "tictactoe").await;
    alternate(&mut ann, &mut bob, &["1", "4"]).await;
    ann.ok("block bob").await;
    let code = ann.ok("open dots --listed").await["code"].as_str().unwrap().to_owned();
    ann.drain().await;
    for line in ["offer-draw", "undo", &format!("join {code}")] {
        assert_eq!(bob.refused(line).await, "unavailable", "{line}");
    }
    for line in ["leave", &format!("resume {id}"), "resign"] {
        bob.ok(line).await;
    }
    assert_eq!(bob.refused("rematch").await, "unavailable");
    assert_eq!(column(&json!(ann.drain().await), "event"), json!(["over"]));
}

#[tokio::test]
async fn the_screen_ranks_people_and_has_a_tab_for_bots() {
    let server = Server::start().await;
    let (mut robo, mut bob) = (server.player("robo").json().await, server.player("bob").json().await);
    beat(&mut robo, &mut bob).await;
    robo.ok("set bot on").await;
    for (option, names) in
        [("", json!(["robo", "bob"])), ("--people", json!(["bob"])), ("--bots", json!(["robo"]))]
    {
        let top = server.guest().run(&format!("top tictactoe --json {option}")).await.json().remove(0);
        assert_eq!(column(&top["players"], "name"), names);
    }
    let guest = server.guest().screen().await;
    guest.press("l").await;
    guest
        .wait_until("bob alone", |screen| {
            screen.contains("1338") && screen.contains("Leaderboard") && !screen.contains("robo")
        })
        .await;
    guest.press(&TAB.repeat(2)).await;
    guest.wait_for("robo (bot)").await;
}

#[tokio::test]
async fn a_block_holds_at_a_table_that_you_have_left_and_in_the_lobby() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let screen = server.player("ann").screen().await;
    let id = seat(&mut ann, &mut bob, "tictactoe").await;
    bob.ok("open dots --listed").await;
    screen.click_on("Compete ¹").await;
    screen.wait_for("bob wants").await;
    ann.ok("leave").await;
    bob.event("notice").await;
    ann.ok("block bob").await;
    screen.wait_until_gone("bob wants").await;

    bob.ok("offer-draw").await;
    ann.ok(&format!("resume {id}")).await;
    assert_eq!(bob.event("withdrawn").await["reason"], "declined");
    assert!(ann.drain().await.iter().all(|event| event["event"] != "offer"));
}

#[tokio::test]
async fn matches_that_are_thrown_at_speed_stop_paying_however_many_moves_they_have() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    for pays in [true, true, true, false] {
        seat(&mut ann, &mut bob, "tictactoe --to 3 --keep-start").await;
        for (number, play) in ["1", "4", "2", "5", "3"].repeat(3).into_iter().enumerate() {
            if number % 5 % 2 == 0 { &mut ann } else { &mut bob }.ok(play).await;
        }
        assert_eq!(ann.event("over").await["ratings"] != json!([]), pays);
        ann.drain().await;
    }
}

#[tokio::test]
async fn a_rematch_is_declined_by_leaving_but_not_by_a_lost_connection() {
    for (last_command, reason) in [(Some("lobby"), "declined"), (Some("quit"), "declined"), (None, "expired")]
    {
        let server = Server::start().await;
        let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
        seat(&mut ann, &mut bob, "tictactoe").await;
        bob.ok("resign").await;
        ann.ok("rematch").await;
        if let Some(command) = last_command {
            bob.ok(command).await;
        }
        drop(bob);
        assert_eq!(ann.event("withdrawn").await["reason"], reason);
    }
}
