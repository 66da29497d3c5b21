//! `link PASS` moves everything that a guest has to an account with a key.

use serde_json::{Value, json};

use super::{finish_lesson, learning, named_guest, quit, rows_in, string};
use crate::ladder;
use crate::learning::solve;
use crate::support::play::{alternate, beat, column, seat};
use crate::support::{Json, Server, Setup};
use crate::tournaments::{create, standings};

#[tokio::test]
async fn the_line_that_a_guest_is_told_moves_them_to_a_new_key() {
    let mut server = Server::start().await;
    let mut carla = named_guest(&server, "carla").await;
    let mut ann = server.player("ann").json().await;
    let finished = beat(&mut carla, &mut ann).await["match"].take();
    let unfinished = seat(&mut carla, &mut ann, "tictactoe").await;
    alternate(&mut carla, &mut ann, &["5", "1"]).await;
    let code = create(&mut ann, "dots --format arena").await;
    carla.ok(&format!("join {code}")).await;

    let link = format!("link {}", carla.pass());
    assert!(string(&carla.ok("pass").await, "link_line").ends_with(&link));
    let steps = server.back(&carla.pass()).run("pass").await.output;
    for step in ["quit", "ssh-keygen", &link, "90 days"] {
        assert!(steps.to_lowercase().contains(step), "{step:?} is not in {steps:?}");
    }
    assert_eq!(carla.refused(&link).await, "key_needed");
    let linked = server.player("carlotta").run(&link).await;
    assert_eq!(linked.status, Some(0), "{linked:?}");
    carla.wait_for_exit().await;

    let mut keyed = server.player("carlotta").json().await;
    keyed.ok(&format!("resume {unfinished}")).await;
    keyed.ok("move 9").await;
    let state = ann.wait_until("her move", |event| event["moves"] == json!(["5", "1", "9"])).await;
    assert_eq!((&state["players"][0], &state["rated"]), (&json!(keyed.name), &json!(false)));
    server.crash().await;

    let mut keyed = server.player("carlotta").json().await;
    assert_eq!(column(&keyed.ok("history").await["matches"], "match"), json!([finished]));
    assert_eq!(column(&keyed.ok("matches").await["matches"], "match"), json!([unfinished]));
    assert_eq!(column(&standings(&server, &code).await["players"], "name"), json!([keyed.name]));
    assert_eq!(keyed.refused(&link).await, "bad_code");
    assert_ne!(server.back(&carla.pass()).json().await.pass(), carla.pass());
    assert_eq!(rows_in(&server, "guests"), 0);
}

#[tokio::test]
async fn merging_keeps_the_better_of_each_and_counts_nothing_twice() {
    let server = Server::start().await;
    let mut guest = named_guest(&server, "carla").await;
    let mut ann = server.player("ann").json().await;
    let between_them = beat(&mut guest, &mut ann).await["match"].take();
    for (player, lesson, theme) in [(&mut guest, "forks", "neon"), (&mut ann, "third-side", "light")] {
        for id in ["blocking", lesson] {
            finish_lesson(player, id).await;
        }
        solve(player, "puzzle daily").await;
        solve(player, "puzzle 1").await;
        player.ok(&format!("set theme {theme}")).await;
    }
    solve(&mut guest, "puzzle 2").await;
    guest.ok("set bell off").await;
    let guests = learning(&mut guest).await;
    let anns = learning(&mut ann).await;
    assert!(guests["puzzle_rating"].as_i64() > anns["puzzle_rating"].as_i64(), "{guests} {anns}");

    ann.ok(&format!("link {}", quit(guest).await)).await;
    for mut session in [ann, server.player("ann").json().await] {
        let mut merged = learning(&mut session).await;
        merged["lessons"].as_array_mut().unwrap().sort_by_key(ToString::to_string);
        assert_eq!(merged["lessons"], json!(["blocking", "forks", "third-side"]));
        for field in ["puzzle_rating", "puzzles_solved", "streak", "best_streak"] {
            assert_eq!(merged[field], guests[field], "{field}");
        }
        assert_eq!(solve(&mut session, "puzzle 2").await.0["change"], Value::Null);
        let settings = session.ok("settings").await["settings"].take();
        assert_eq!([&settings["theme"], &settings["bell"]], ["light", "off"]);
        assert_eq!(column(&session.ok("history").await["matches"], "match"), json!([between_them]));
        let record = session.ok("profile").await["games"][0]["casual"].take();
        assert_eq!(record["wins"].as_u64().unwrap() + record["losses"].as_u64().unwrap(), 1, "{record}");
    }
}

#[tokio::test]
async fn levels_beaten_as_a_guest_reach_the_leaderboard_with_the_key() {
    let server = Server::start().await;
    let mut guest = server.guest().json().await;
    let mut ann = server.player("ann").json().await;
    for level in ["1", "2"] {
        ladder::beat(&mut guest, "tictactoe 3x3", level, false).await;
    }
    ladder::beat(&mut ann, "tictactoe 3x3", "1", false).await;

    ann.ok(&format!("link {}", quit(guest).await)).await;
    let levels = ann.ok("levels tictactoe").await["levels"].take();
    assert_eq!([&levels[0]["wins"], &levels[1]["wins"]], [2, 1]);
    let board = ann.ok("top tictactoe --computer").await["players"].take();
    assert_eq!(
        (column(&board, "name"), column(&board, "level")),
        (json!(["ann"]), json!([levels[1]["name"]]))
    );
}

/// Plays Three of a Kind against the lowest level, always discarding a rarest rank, until a match is won.
async fn win_at_cards(player: &mut Json) {
    player.ok("play three --level 1 --first me").await;
    loop {
        let event = player.next().await;
        if event["event"] == "over" {
            if event["score"][0] == 1 {
                return;
            }
            player.ok("play three --level 1 --first me").await;
        } else if event["legal"][0] == "h" {
            player.ok("move h").await;
        } else if event["legal"][0].is_string() {
            let hand = event["view"]["hand"].as_array().unwrap();
            let ranks: Vec<_> = hand.iter().map(|card| card.as_str().unwrap().chars().next()).collect();
            let copies = |place: &usize| ranks.iter().filter(|rank| **rank == ranks[*place]).count();
            let rarest = (0..ranks.len()).min_by_key(copies).unwrap();
            player.ok(&format!("move {}", rarest + 1)).await;
        }
    }
}

#[tokio::test]
async fn wins_at_cards_count_in_full_only_from_the_first_guest_that_is_linked() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    for helped in [0, 2] {
        let mut guest = server.guest().json().await;
        for _ in 0..2 {
            win_at_cards(&mut guest).await;
        }
        ann.ok(&format!("link {}", quit(guest).await)).await;
        let level = ann.ok("levels three").await["levels"][0].take();
        assert_eq!([&level["wins"], &level["helped"]], [2, helped]);
    }
}

#[tokio::test]
async fn nobody_ends_up_on_both_sides_of_a_match_or_twice_in_a_tournament() {
    let server = Server::start().await;
    let mut carla = named_guest(&server, "carla").await;
    let mut ann = server.player("ann").json().await;
    let link = format!("link {}", carla.pass());
    seat(&mut carla, &mut ann, "tictactoe").await;
    assert_eq!(ann.refused(&link).await, "not_allowed");
    carla.ok("resign").await;
    ann.event("over").await;

    let code = create(&mut ann, "dots --format arena").await;
    for player in [&mut carla, &mut ann] {
        player.ok(&format!("join {code}")).await;
    }
    assert_eq!(ann.refused(&link).await, "not_allowed");
    ann.ok(&format!("tournament cancel {code}")).await;
    ann.ok(&link).await;
}

#[tokio::test]
async fn a_mute_and_blocks_in_both_directions_follow_to_the_key() {
    let server = Setup::new().admins(&["boss"]).start().await;
    let mut carla = named_guest(&server, "carla").await;
    let mut boss = server.player("boss").json().await;
    let _pest = server.player("pest").json().await;
    carla.ok("block pest").await;
    for line in ["block carla", "admin mute carla 7d"] {
        boss.ok(line).await;
    }

    let mut ann = server.player("ann").json().await;
    ann.ok(&format!("link {}", quit(carla).await)).await;
    assert_eq!(ann.refused("say hello").await, "muted");
    assert_eq!(ann.ok("blocked").await["names"], json!(["pest"]));
    assert_eq!(boss.ok("blocked").await["names"], json!(["ann"]));
}
