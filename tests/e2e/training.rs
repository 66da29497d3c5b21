//! Training by theme, runs, and keeping one's place.

use serde_json::{Value, json};

use crate::coaching::lose_by_not_blocking;
use crate::learning::{best, solve, step};
use crate::support::{Json, Server};

async fn theme(player: &mut Json, id: &str) -> Value {
    let themes = player.ok("themes tictactoe").await["themes"].take();
    themes.as_array().unwrap().iter().find(|theme| theme["id"] == id).unwrap().clone()
}

/// Opens a puzzle that takes more than one move, and makes the first.
async fn begin_a_fork(player: &mut Json) -> Value {
    let puzzle = step(player, "puzzle tictactoe --theme fork").await;
    let begun = step(player, &best(&puzzle)).await;
    assert_eq!(begun["status"], "solving");
    begun
}

#[tokio::test]
async fn results_are_kept_by_theme_and_a_failed_puzzle_waits_until_it_is_solved() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    assert_eq!(ann.refused("puzzle failed").await, "not_yet");
    assert_eq!(solve(&mut ann, "puzzle --theme line").await.0["theme"], "line");
    step(&mut ann, "puzzle tictactoe --theme Forks").await;
    let failed = step(&mut ann, "solution").await;

    let line = theme(&mut ann, "line").await;
    assert_eq!([&line["tried"], &line["solved"], &line["strongest"]], [&json!(1), &json!(1), &json!(true)]);
    let fork = theme(&mut ann, "fork").await;
    assert_eq!([&fork["tried"], &fork["solved"], &fork["weakest"]], [&json!(1), &json!(0), &json!(true)]);
    assert!(fork["lesson"] == "forks" && fork["puzzles"].as_u64() > Some(100));

    assert_eq!(solve(&mut ann, "puzzle failed").await.0["id"], failed["id"]);
    assert_eq!(ann.refused("puzzle failed").await, "not_yet");

    step(&mut ann, "puzzle tictactoe --theme block").await;
    let id = step(&mut ann, "solution").await["id"].take();
    assert_eq!(ann.ok("themes").await["failed"], 1);
    solve(&mut ann, &format!("puzzle {id}")).await;
    assert_eq!(ann.ok("themes").await["failed"], 0);
    assert_eq!(ann.refused("puzzle failed").await, "not_yet", "it was solved on the same day");
    for line in
        ["puzzle dots --theme fork", "puzzle daily --theme fork", "puzzle run --theme fork", "themes three"]
    {
        assert_eq!(ann.refused(line).await, "bad_arguments");
    }
}

#[tokio::test]
async fn the_themes_page_opens_on_the_weakest_and_a_second_review_counts_nothing_twice() {
    let server = Server::start().await;
    let mut bob = server.player("bob").json().await;
    lose_by_not_blocking(&mut server.player("ann").json().await, &mut bob).await;
    bob.ok("review").await;
    bob.ok("review").await;
    assert_eq!(theme(&mut bob, "block").await["mistakes"], 1);

    let screen = server.player("bob").screen().await;
    screen.command("themes").await;
    screen.wait_for("weakest").await;
    screen.press("\r").await;
    screen.wait_for("Blocking: puzzle").await;
    screen.press("v").await;
    screen.wait_for("The solution:").await;
    screen.press("\x1b").await;
    screen.wait_for("0/1").await;
    screen.click_on("Winning at once").await;
    screen.wait_for("Winning at once: puzzle").await;
}

#[tokio::test]
async fn a_run_ends_at_the_third_mistake_outlives_the_link_and_keeps_its_best() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let (first, _) = solve(&mut ann, "puzzle run tictactoe").await;
    assert_eq!(
        (&first["run"], &first["change"]),
        (&json!({"solved": 1, "lives": 3, "best": 1}), &Value::Null)
    );
    let second = step(&mut ann, "next").await;
    for (line, code) in
        [("next", "not_yet"), ("hint", "not_allowed"), ("restart", "not_allowed"), ("explore", "not_allowed")]
    {
        assert_eq!(ann.refused(line).await, code);
    }
    ann.hang_up().await;

    let mut ann = server.player("ann").json().await;
    assert_eq!(step(&mut ann, "puzzle tictactoe run").await["id"], second["id"]);
    for lives in [2, 1, 0] {
        for _ in 0..2 {
            assert_eq!(
                step(&mut ann, "solution").await["run"],
                json!({"solved": 1, "lives": lives, "best": 1})
            );
        }
        ann.ok("next").await;
        ann.event(if lives > 0 { "puzzle" } else { "left" }).await;
    }
    assert_eq!(
        step(&mut ann, "puzzle run tictactoe").await["run"],
        json!({"solved": 0, "lives": 3, "best": 1})
    );
}

#[tokio::test]
async fn a_crash_costs_nothing_in_a_lesson_a_puzzle_or_a_retry() {
    let mut server = Server::start().await;
    let mut guest = server.guest().json().await;
    lose_by_not_blocking(&mut server.player("ann").json().await, &mut guest).await;
    guest.ok("review").await;
    solve(&mut guest, "lesson forks").await;
    let lesson = step(&mut guest, "next").await;
    let lesson = step(&mut guest, &best(&lesson)).await;
    let puzzle = begin_a_fork(&mut guest).await;
    server.crash().await;

    let mut guest = server.back(&guest.pass()).json().await;
    let resumed = step(&mut guest, "lesson forks").await;
    assert_eq!([&resumed["step"], &resumed["moves"]], [&json!(2), &lesson["moves"]]);
    assert_eq!(step(&mut guest, "retry").await["moves"], json!(["1", "5", "2"]));
    assert_eq!(step(&mut guest, "puzzle").await["moves"], puzzle["moves"]);
    assert_eq!(step(&mut guest, &best(&puzzle)).await["status"], "solved");
}

#[tokio::test]
async fn linking_a_guest_moves_their_training_and_deleting_the_account_removes_it() {
    let server = Server::start().await;
    let mut guest = server.guest().json().await;
    lose_by_not_blocking(&mut server.player("ann").json().await, &mut guest).await;
    guest.ok("review").await;
    solve(&mut guest, "puzzle run tictactoe").await;
    step(&mut guest, "puzzle --theme quiet-move").await;
    step(&mut guest, "solution").await;
    let begun = begin_a_fork(&mut guest).await;

    let mut bob = server.player("bob").json().await;
    bob.ok(&format!("link {}", guest.pass())).await;
    assert_eq!(theme(&mut bob, "block").await["mistakes"], 1);
    assert_eq!(bob.ok("themes").await["failed"], 1);
    assert_eq!(step(&mut bob, "puzzle").await["moves"], begun["moves"]);
    assert_eq!(step(&mut bob, "puzzle run tictactoe").await["run"]["best"], 1);

    bob.ok("delete-account bob").await;
    let db = rusqlite::Connection::open(server.path("data/parlor.db")).unwrap();
    for table in ["bookmarks", "reviewed_mistakes", "puzzles_tried"] {
        let rows: i64 = db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap();
        assert_eq!(rows, 0, "{table}");
    }
}
