//! Matches outlive the connection and the server.

use serde_json::{Value, json};

use crate::support::play::{alternate, column, seat};
use crate::support::{Json, Relay, Server, eventually};

async fn resume(player: &mut Json, what: &str) -> Value {
    player.ok(&format!("resume {what}")).await;
    player.event("state").await
}

/// ann opens a table, a guest joins, and each moves once. Returns the guest, the join code and the pass.
async fn ann_and_a_guest(server: &Server, ann: &mut Json) -> (Json, String, String) {
    let code = ann.ok("open tictactoe --first me").await["code"].as_str().unwrap().to_owned();
    let mut guest = server.guest().json().await;
    guest.ok(&format!("join {code}")).await;
    assert_eq!(ann.event("state").await["seat_code"], Value::Null);
    let pass = guest.event("state").await["seat_code"].as_str().unwrap().to_owned();
    alternate(ann, &mut guest, &["5", "1"]).await;
    (guest, code, pass)
}

#[tokio::test]
async fn signing_in_again_returns_to_the_table_while_the_dead_link_looks_open() {
    let server = Server::start().await;
    let relay = Relay::to(server.address()).await;
    let (mut ann, mut bob) =
        (server.player("ann").via(relay.address).json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "tictactoe").await;
    alternate(&mut ann, &mut bob, &["5", "1"]).await;
    relay.freeze();

    let ann = server.player("ann").screen().await;
    ann.wait_for("Your turn").await;
    ann.press("9").await;
    assert_eq!(bob.event("state").await["moves"], json!(["5", "1", "9"]));
}

#[tokio::test]
async fn hidden_cards_and_clocks_come_back_after_a_kill() {
    let mut server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let id = seat(&mut ann, &mut bob, "three --clock 30+7 --to 3").await;
    let before = alternate(&mut ann, &mut bob, &["2"]).await;
    server.kill().await;
    server.start_again().await;

    for (name, before) in ["ann", "bob"].into_iter().zip(before) {
        let after = resume(&mut server.player(name).json().await, &id).await;
        for field in ["view", "moves", "legal", "turn", "you", "players", "clock", "to"] {
            assert_eq!(after[field], before[field], "{name}'s {field}");
        }
        let clocks = |state: &Value| [0, 1].map(|seat| state["clocks_ms"][seat].as_u64().unwrap());
        assert_eq!(clocks(&after)[1], clocks(&before)[1]);
        assert!(clocks(&after)[0] < 30 * 60_000 && clocks(&after)[0] > 29 * 60_000, "{after}");
    }
}

#[tokio::test]
async fn the_computer_goes_on_after_a_restart() {
    let mut server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    ann.ok("play tictactoe --size 5x5 --level easy").await;
    ann.ok("move 13").await;
    server.kill().await;
    server.start_again().await;

    let mut ann = server.player("ann").json().await;
    ann.ok("resume").await;
    let state = ann.wait_until("ann's turn", |event| event["event"] == "state" && event["turn"] == 0).await;
    assert_eq!((&state["moves"][0], state["moves"].as_array().unwrap().len()), (&json!("13"), 2));
}

#[tokio::test]
async fn left_matches_are_listed_with_your_move_first() {
    let mut server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let mut ids = Vec::new();
    for moves in [&["1"][..], &["1", "2"], &["1"]] {
        ids.push(seat(&mut ann, &mut bob, "tictactoe").await);
        alternate(&mut ann, &mut bob, moves).await;
        ann.ok("leave").await;
        bob.ok("leave").await;
    }
    server.restart().await;

    let mut ann = server.player("ann").json().await;
    let matches = ann.ok("matches").await["matches"].take();
    assert_eq!(
        (column(&matches, "your_move"), &matches[0]["match"]),
        (json!([true, false, false]), &json!(ids[1]))
    );
    assert_eq!(resume(&mut ann, &ids[1]).await["moves"], json!(["1", "2"]));
    let mut cleo = server.player("cleo").json().await;
    assert_eq!(cleo.refused(&format!("resume {}", ids[1])).await, "no_such_match");
}

#[tokio::test]
async fn a_result_that_came_while_away_waits_until_it_is_seen() {
    let mut server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let id = seat(&mut ann, &mut bob, "tictactoe").await;
    alternate(&mut ann, &mut bob, &["5", "1"]).await;
    ann.ok("leave").await;
    bob.ok("resign").await;
    bob.event("over").await;
    bob.drain().await;
    server.restart().await;

    let waiting = async |name| {
        let events = server.player(name).json().await.drain().await;
        events
            .iter()
            .find(|event| event["event"] == "results")
            .map(|results| column(&results["matches"], "match"))
    };
    assert_eq!(waiting("bob").await, None);
    // Neither a query nor a glance at the lobby counts as seeing it; being told in lines does.
    server.player("ann").run("whoami").await;
    let screen = server.player("ann").screen().await;
    screen
        .wait_until("the result", |screen| {
            screen.lines().any(|row| row.contains("bob") && row.contains("won"))
        })
        .await;
    screen.press("q").await;
    screen.wait_for_exit().await;
    assert_eq!(waiting("ann").await, Some(json!([id])));
    assert_eq!(waiting("ann").await, None);
}

#[tokio::test]
async fn a_guest_takes_the_seat_back_with_the_pass_alone() {
    let mut server = Server::start().await;
    let (_, code, pass) = ann_and_a_guest(&server, &mut server.player("ann").json().await).await;
    server.restart().await;

    let mut guest = server.guest().json().await;
    guest.ok(&format!("join {code}")).await;
    assert_eq!(guest.event("seat_empty").await["code"], code);
    let watched = guest.event("state").await;
    assert_eq!((&watched["you"], &watched["seat_code"]), (&Value::Null, &Value::Null));
    assert_eq!(guest.refused("resume 2222222222").await, "bad_code");

    let state = resume(&mut guest, &pass.to_uppercase()).await;
    assert_eq!((&state["you"], &state["moves"]), (&json!(1), &json!(["5", "1"])));
    let mut ann = server.player("ann").json().await;
    resume(&mut ann, "").await;
    assert_eq!(alternate(&mut ann, &mut guest, &["2", "8"]).await[0]["moves"], json!(["5", "1", "2", "8"]));
}

#[tokio::test]
async fn the_join_line_asks_a_returning_guest_for_the_pass() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let (guest, code, pass) = ann_and_a_guest(&server, &mut ann).await;
    guest.hang_up().await;
    ann.ok("move 2").await;

    let guest = server.guest().command(&format!("join {code}")).screen().await;
    guest.wait_until("the question", |screen| screen.to_lowercase().contains("your pass")).await;
    guest.press(&format!("{pass}\r")).await;
    guest.wait_for("Your turn").await;
}

#[tokio::test]
async fn the_win_can_be_claimed_from_a_guest_who_has_gone() {
    let server = Server::with_config("[play]\nguest_claim_minutes = 0.005").await;
    let mut ann = server.player("ann").json().await;
    let (guest, _, _) = ann_and_a_guest(&server, &mut ann).await;
    ann.ok("move 2").await;
    assert_eq!(ann.refused("claim").await, "not_yet");
    guest.hang_up().await;

    eventually("the claim", async || ann.ask("claim").await["event"] == "ok").await;
    let over = ann.event("over").await;
    assert_eq!(
        (&over["winner"], &over["reason"], &over["ratings"]),
        (&json!(0), &json!("abandoned"), &json!([]))
    );
}

#[tokio::test]
async fn the_waiting_player_claims_and_a_match_not_begun_counts_for_nobody() {
    let server = Server::with_config("[play]\nclaim_days = 0").await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    for (moves, winner, reason) in
        [(&["5"][..], Value::Null, "aborted"), (&["5", "1", "2"], json!(0), "abandoned")]
    {
        seat(&mut ann, &mut bob, "tictactoe").await;
        assert_eq!(alternate(&mut ann, &mut bob, moves).await[0]["claim"]["against"], 1);
        assert_eq!(bob.refused("claim").await, "not_allowed");
        ann.ok("claim").await;
        let over = bob.event("over").await;
        assert_eq!((&over["winner"], &over["reason"]), (&winner, &json!(reason)));
    }
    let record = bob.ok("profile").await["games"][0].take();
    assert_eq!([&record["wins"], &record["losses"], &record["draws"]], [0, 1, 0]);
}

#[tokio::test]
async fn a_forgotten_match_expires_with_nobody_there() {
    let mut server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "tictactoe").await;
    alternate(&mut ann, &mut bob, &["5", "1"]).await;
    server.write("config/parlor.toml", "[play]\nforget_days = 0.000005");
    server.restart().await;

    let mut cleo = server.player("cleo").json().await;
    eventually("the ending", async || cleo.ok("history ann").await["matches"][0]["reason"] == "abandoned")
        .await;
    assert_eq!(server.player("ann").json().await.ok("matches").await["matches"], json!([]));
}

#[tokio::test]
async fn a_reader_of_text_goes_back_to_a_match_with_a_clock_and_a_script_to_none() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let by_ear = server.player("ann").user("text");
    seat(&mut ann, &mut bob, "dots").await;
    bob.ok("leave").await;
    by_ear.screen().await.wait_for("You have 1 unfinished match, and it is your move.").await;

    seat(&mut ann, &mut bob, "tictactoe --clock 5+0").await;
    drop(ann);
    by_ear.text().await.wait_for("You have 2 unfinished matches, and it is your move in 2 of them.").await;
    let reader = by_ear.screen().await;
    reader.wait_for("going back to your match").await;
    reader.command("5").await;
    bob.wait_until("her move", |it| it["event"] == "state" && it["moves"] == json!(["5"])).await;
}
