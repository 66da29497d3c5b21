//! A guest keeps what an account keeps, but has no rating and no reserved name.

use serde_json::{Value, json};

use super::{absent_guest, learning, named_guest, quit, rows_in, string, wait_until_away};
use crate::ladder;
use crate::learning::solve;
use crate::support::Server;
use crate::support::play::{alternate, beat, column, seat};

#[tokio::test]
async fn levels_puzzles_settings_and_a_name_are_kept_and_move_no_board_or_rating() {
    let mut server = Server::start().await;
    let mut guest = server.guest().json().await;
    ladder::beat(&mut guest, "tictactoe 3x3", "2", false).await;
    let solved = solve(&mut guest, "puzzle tictactoe").await.0;
    for line in ["set theme neon", "name carla"] {
        guest.ok(line).await;
    }
    let mut ann = server.player("ann").json().await;
    guest.name = "carla".to_owned();
    guest.drain().await;
    assert_eq!(beat(&mut guest, &mut ann).await["ratings"], json!([]));
    server.crash().await;

    let mut back = server.back(&guest.pass()).json().await;
    assert_eq!((back.name.as_str(), &back.welcome["ratings"]), ("carla", &json!({})));
    assert_eq!(back.ok("levels tictactoe").await["levels"][1]["beaten"], true);
    assert_eq!(back.ok("settings").await["settings"]["theme"], "neon");
    assert_eq!(learning(&mut back).await["puzzle_rating"], solved["rating"]);
    let again = solve(&mut back, &format!("puzzle {}", string(&solved, "id"))).await.0;
    assert_eq!(again["change"], Value::Null, "only a first try is rated");

    for board in ["top tictactoe", "top tictactoe --computer"] {
        assert_eq!(back.ok(board).await["players"], json!([]), "{board}");
    }
    assert_eq!(rows_in(&server, "puzzle_ratings"), 0);
    assert_eq!(back.refused("quick dots --rated").await, "key_needed");
    assert_eq!(back.refused("tournament create dots --format arena").await, "key_needed");
}

#[tokio::test]
async fn a_result_that_came_while_away_is_told_and_exported() {
    let server = Server::start().await;
    let mut carla = named_guest(&server, "carla").await;
    let mut ann = server.player("ann").json().await;
    let id = seat(&mut carla, &mut ann, "tictactoe --private").await;
    alternate(&mut carla, &mut ann, &["5", "1"]).await;
    let pass = quit(carla).await;
    ann.ok("resign").await;
    ann.event("over").await;

    let mut back = server.back(&pass).json().await;
    assert_eq!(column(&back.event("results").await["matches"], "match"), json!([id]));
    assert_eq!(column(&json!(server.back(&pass).run("export").await.json()), "match"), json!([id]));
}

#[tokio::test]
async fn a_guest_who_quits_a_match_of_days_has_those_days() {
    let server = Server::with_config("[play]\nguest_claim_minutes = 0").await;
    let mut carla = named_guest(&server, "carla").await;
    let mut dora = named_guest(&server, "dora").await;
    let id = seat(&mut carla, &mut dora, "tictactoe --days 3").await;
    alternate(&mut carla, &mut dora, &["5", "1"]).await;
    let pass = quit(carla).await;
    wait_until_away(&server, "carla").await;
    dora.refused("claim").await;

    let mut back = server.back(&pass).json().await;
    back.ok(&format!("resume {id}")).await;
    let state = back.event("state").await;
    assert!(state["deadline"]["in_ms"].as_u64() > Some(2 * 86_400_000), "{state}");
}

#[tokio::test]
async fn a_name_is_reserved_only_while_its_guest_is_here() {
    let server = Server::start().await;
    let mut carla = named_guest(&server, "carla").await;
    carla.ok("set theme neon").await;
    let mut ann = server.player("ann").json().await;
    assert_eq!(ann.refused("name carla").await, "name_taken");
    assert_ne!(server.player("early").user("carla").json().await.name, "carla");
    let pass = quit(carla).await;
    wait_until_away(&server, "carla").await;

    assert_eq!(server.player("carla").json().await.name, "carla");
    let mut back = server.back(&pass).json().await;
    assert_ne!(back.name, "carla");
    assert!(string(&back.welcome, "note").contains("carla"), "{}", back.welcome);
    assert_eq!(back.ok("settings").await["settings"]["theme"], "neon");
}

#[tokio::test]
async fn two_guests_who_had_one_name_stay_apart() {
    let server = Server::start().await;
    let first = absent_guest(&server, "carla").await;
    wait_until_away(&server, "carla").await;
    let mut second = named_guest(&server, "carla").await;
    assert_eq!(second.name, "carla");
    second.ok("set theme light").await;

    let mut first = server.back(&first).json().await;
    assert_ne!(first.name, "carla");
    assert_eq!(first.ok("settings").await["settings"]["theme"], "neon");
    assert_eq!(second.ok("settings").await["settings"]["theme"], "light");

    let name = first.name.clone();
    let pass = quit(first).await;
    quit(second).await;
    for name in [&name, "carla"] {
        wait_until_away(&server, name).await;
    }
    assert_eq!(server.back(&pass).json().await.name, "carla", "the name was lost for one visit only");
}

#[tokio::test]
async fn a_guest_can_delete_everything() {
    let server = Server::start().await;
    let mut carla = named_guest(&server, "carla").await;
    let mut ann = server.player("ann").json().await;
    let id = beat(&mut carla, &mut ann).await["match"].take();
    carla.ok("delete-account carla").await;
    let last_words = carla.wait_for_exit().await.json();
    assert!(last_words.iter().all(|event| event["event"] != "goodbye" || event["code"].is_null()));

    assert_eq!(rows_in(&server, "guests"), 0);
    assert_ne!(server.back(&carla.pass()).json().await.pass(), carla.pass());
    let history = ann.ok("history").await["matches"].take();
    assert_eq!(column(&history, "match"), json!([id]));
    assert!(!history.to_string().contains("carla"), "{history}");
}
