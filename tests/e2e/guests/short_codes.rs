//! The three kinds of short code in a database of format 2 each work once, and give way to a pass.

use std::fs;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::{is_pass, string};
use crate::support::play::column;
use crate::support::{Json, Server, Setup};
use crate::tournaments::standings;

/// The guest's seat in an unfinished match against ann, which tests/formats/2.db holds.
const SEAT_CODE: &str = "97axsq7h6f";
const OPEN_MATCH: &str = "27q3c32x";

const ENTRY_CODE: &str = "entrycarxa";
const TOURNAMENT: &str = "carxa77";
const VISIT_CODE: &str = "daysvenabcde";
const VISITS_MATCH: &str = "dnewgame";

/// Serves format 2's database, with carla's entry in an arena and a visit in which dora beat ann.
async fn server() -> Server {
    let setup = Setup::new().file("data/parlor.db", include_bytes!("../../formats/2.db"));
    let database = rusqlite::Connection::open(setup.path("data/parlor.db")).unwrap();
    let plan = json!({
        "name": null, "format": "arena", "rated": null, "length": {"secs": 1800, "nanos": 0}, "starts_in": null, "listed": false,
        "terms": {"game": "dots", "size": "3x3", "to": 1, "clock": {"seconds": 300, "increment": 3},
                  "keep_start": false, "private": false},
    });
    let rows = format!(
        "INSERT INTO tournaments (code, organiser, plan, created, status)
             VALUES ('{TOURNAMENT}', 1, '{plan}', unixepoch() * 1000, 'open');
         INSERT INTO entrants (tournament, number, seat_code, name, entry)
             VALUES ('{TOURNAMENT}', 0, '{ENTRY_CODE}', 'carla', 'active');
         INSERT INTO matches (id, code, game, size, first_to, keep_start, private, tossed, started, stakes, origin)
             VALUES (16, '{VISITS_MATCH}', 'tictactoe', '3x3', 1, 0, 0, 0, 0, 'casual', 'invitation');
         INSERT INTO seats (match_id, seat, owner, account, seat_code, local, name, mark, score) VALUES
             (16, 0, 'guest', NULL, 'seatseat22', 0, 'dora', 'X', 1), (16, 1, 'account', 1, NULL, 0, NULL, 'O', 0);
         INSERT INTO results VALUES (10, 16, 0, 0, 'played', 1, 0);
         INSERT INTO finished_logs SELECT 16, lines FROM finished_logs WHERE match_id = 1;
         INSERT INTO history VALUES (1, 10, 1, 'tictactoe', 0, 1, NULL);"
    );
    database.execute_batch(&rows).unwrap();
    let visit = "INSERT INTO guest_results VALUES (1, ?1, 16, 'seatseat22', (unixepoch() + 86400) * 1000)";
    database.execute(visit, [Sha256::digest(VISIT_CODE).to_vec()]).unwrap();
    drop(database);
    setup.start().await
}

/// The player's unfinished matches, tournaments and finished matches.
async fn holdings(player: &mut Json) -> [serde_json::Value; 3] {
    [
        column(&player.ok("matches").await["matches"], "match"),
        column(&player.ok("tournaments").await["tournaments"], "code"),
        column(&player.ok("history").await["matches"], "match"),
    ]
}

#[tokio::test]
async fn each_code_signs_in_once_as_a_guest_who_holds_just_that() {
    let mut server = server().await;
    for (code, held) in [
        (SEAT_CODE, [json!([OPEN_MATCH]), json!([]), json!([])]),
        (ENTRY_CODE, [json!([]), json!([TOURNAMENT]), json!([])]),
        (VISIT_CODE, [json!([]), json!([]), json!([VISITS_MATCH])]),
    ] {
        let mut guest = server.back(code).json().await;
        assert!(is_pass(&guest.pass()), "{}", guest.welcome);
        assert_eq!(holdings(&mut guest).await, held, "{code}");
        server.crash().await;

        assert_eq!(holdings(&mut server.back(&guest.pass()).json().await).await, held, "{code}");
        assert_eq!(server.guest().json().await.refused(&format!("resume {code}")).await, "bad_code");
    }
}

#[tokio::test]
async fn one_guest_gathers_all_three_by_the_commands_that_format_2_gave() {
    let mut server = server().await;
    let mut guest = server.guest().user("carla").json().await;
    guest.ok(&format!("resume {SEAT_CODE}")).await;
    let state = guest.event("state").await;
    assert_eq!((&state["match"], &state["seat_code"]), (&json!(OPEN_MATCH), &json!(guest.pass())));
    guest.ok("move h").await;
    assert_eq!(string(&guest.ok(&format!("join {ENTRY_CODE}")).await, "seat_code"), guest.pass());
    guest.ok(&format!("resume {VISIT_CODE}")).await;
    server.crash().await;

    let held = holdings(&mut server.back(&guest.pass()).json().await).await;
    assert_eq!(held, [json!([OPEN_MATCH]), json!([TOURNAMENT]), json!([VISITS_MATCH])]);
    assert_eq!(column(&standings(&server, TOURNAMENT).await["players"], "name"), json!(["carla"]));
}

#[tokio::test]
async fn a_key_links_all_three_and_the_opponent_keeps_the_match() {
    let server = server().await;
    let mut ann = server.player("ann").json().await;
    assert_eq!(ann.ok("history").await["matches"][0]["players"], json!(["dora", "ann"]));

    let mut zoe = server.player("zoe").json().await;
    for code in [SEAT_CODE, ENTRY_CODE, VISIT_CODE] {
        zoe.ok(&format!("link {code}")).await;
        assert_eq!(zoe.refused(&format!("link {code}")).await, "bad_code");
    }
    assert_eq!(holdings(&mut zoe).await, [json!([OPEN_MATCH]), json!([TOURNAMENT]), json!([VISITS_MATCH])]);
    assert_eq!(zoe.ok("profile").await["games"][0]["casual"]["wins"], 1);
    assert_eq!(ann.ok("history").await["matches"][0]["players"], json!(["zoe", "ann"]));
    assert_eq!(server.parlor(&["check"]).await.status, Some(0));
}

#[tokio::test]
async fn the_migration_leaves_no_code_readable() {
    let mut server = server().await;
    server.stop().await;
    let copy = server.scratch().join("copy.db");
    assert_eq!(server.parlor(&["backup", copy.to_str().unwrap()]).await.status, Some(0));
    let stored = String::from_utf8_lossy(&fs::read(copy).unwrap()).into_owned();
    for code in [SEAT_CODE, ENTRY_CODE] {
        assert!(!stored.contains(code), "{code}");
    }
}
