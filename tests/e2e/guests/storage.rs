//! What guests can make the database hold is bounded.

use serde_json::json;

use super::{absent_guest, database, named_guest, quit, rows_in, string, wait_until_away};
use crate::support::play::{beat, column};
use crate::support::{Server, eventually};

/// The number of rows in every table.
fn row_counts(server: &Server) -> Vec<(String, i64)> {
    let database = database(server);
    let mut tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").unwrap();
    let names = tables.query_map([], |row| row.get::<_, String>(0)).unwrap().map(Result::unwrap);
    names.map(|name| (name.clone(), rows_in(server, &name))).collect()
}

/// Restarts the server as if it had been running for this many more days.
async fn let_days_pass(server: &mut Server, days: i64) {
    server.stop().await;
    database(server).execute("UPDATE server SET uptime = uptime + ?1 * 86400000", [days]).unwrap();
    server.start_again().await;
}

async fn is_known(server: &Server, pass: &str) -> bool {
    server.back(pass).json().await.pass() == pass
}

#[tokio::test]
async fn visitors_who_only_look_add_no_rows() {
    let mut server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    ann.ok("play tictactoe --first me").await;
    let watch = format!("watch {}", string(&ann.event("state").await, "match"));
    // The day's puzzle is stored once, for everybody.
    server.guest().pipe("puzzle daily\n").await;
    let before = row_counts(&server);

    let looks = [
        "who\ntop dots\nlive\nchallenges\ntournaments\n",
        "history\nprofile\nmatches\nsettings\nblocked\nlevels dots\nlessons\n",
        "pass\nhelp\nrules dots\nsay hello\n",
        "explore dots\npuzzle daily\npuzzle\nthemes\ncalendar\nstatus\n",
        &watch,
    ];
    for number in 0..300 {
        let visit = server.guest().user(&format!("visitor{number}")).pipe(looks[number % looks.len()]).await;
        assert_eq!(visit.status, Some(0), "{visit:?}");
    }
    server.back(super::UNKNOWN_PASS).pipe("who\n").await;
    let screen = server.guest().screen().await;
    screen.wait_for("Compete").await;
    server.stop().await;
    assert_eq!(row_counts(&server), before);
}

#[tokio::test]
async fn each_thing_worth_keeping_stores_the_guest() {
    let mut server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let tournament = crate::tournaments::create(&mut ann, "dots --format arena").await;
    let table = string(&ann.ok("open dots").await, "code");
    let mut passes = Vec::new();
    for commands in [
        "play dots",
        "open dots",
        "quick three",
        "invite ann dots",
        &format!("join {table}"),
        &format!("join {tournament}"),
        "puzzle 1\nsolution",
        "explore dots\na1b1",
        "set bell off",
        "name carla",
        "block ann",
    ] {
        let mut guest = server.guest().json().await;
        for line in commands.lines() {
            guest.ok(line).await;
        }
        passes.push((commands.to_owned(), quit(guest).await));
    }
    server.crash().await;
    for (commands, pass) in passes {
        assert!(is_known(&server, &pass).await, "{commands}");
    }
}

#[tokio::test]
async fn a_guest_who_stays_away_for_90_days_is_removed_and_stays_in_the_opponents_history() {
    let mut server = Server::start().await;
    let mut carla = named_guest(&server, "carla").await;
    beat(&mut carla, &mut server.player("ann").json().await).await;
    let stays_away = quit(carla).await;
    let comes_back = absent_guest(&server, "dora").await;

    let_days_pass(&mut server, 89).await;
    assert!(is_known(&server, &comes_back).await);
    assert_eq!(rows_in(&server, "guests"), 2);
    let_days_pass(&mut server, 2).await;
    eventually("the removal", async || rows_in(&server, "guests") == 1).await;

    assert!(is_known(&server, &comes_back).await);
    let too_late = server.back(&stays_away).json().await;
    assert!(string(&too_late.welcome, "note").contains("90 days"), "{}", too_late.welcome);
    let history = server.player("ann").json().await.ok("history").await["matches"].take();
    assert_eq!(column(&history, "players"), json!([["carla", "ann"]]));
    assert_eq!(server.parlor(&["check"]).await.status, Some(0));
}

#[tokio::test]
async fn at_the_cap_the_longest_absent_guest_with_nothing_unfinished_makes_room() {
    let mut server = Server::with_config("[limits]\nguest_accounts = 3").await;
    let mut playing = named_guest(&server, "carla").await;
    playing.ok("play dots --first me").await;
    let playing = quit(playing).await;
    let longest_absent = absent_guest(&server, "dora").await;
    let_days_pass(&mut server, 1).await;
    let recent = absent_guest(&server, "emil").await;
    wait_until_away(&server, "emil").await;

    let newest = absent_guest(&server, "fritz").await;
    assert_eq!(rows_in(&server, "guests"), 3);
    assert!(!is_known(&server, &longest_absent).await);
    for pass in [playing, recent, newest] {
        assert!(is_known(&server, &pass).await);
    }
}

#[tokio::test]
async fn a_cap_full_of_busy_guests_refuses_another_guest_and_no_key() {
    let server = Server::with_config("[limits]\nguest_accounts = 2\naccounts = 1").await;
    let mut here = named_guest(&server, "carla").await;
    here.ok("set theme neon").await;
    server.guest().pipe("play dots --first me\n").await;

    let mut third = server.guest().json().await;
    assert_eq!(third.refused("play dots").await, "limit_reached");
    third.ok("who").await;
    assert!(is_known(&server, &here.pass()).await);
    let mut ann = server.player("ann").json().await;
    assert_eq!(ann.welcome["guest"], false);
    ann.ok("play dots").await;
}

#[tokio::test]
async fn new_guests_have_a_rate_of_their_own() {
    let server = Server::with_limits("exempt = []\nnew_guests_per_hour = 2\nnew_accounts_per_hour = 1").await;
    let first = absent_guest(&server, "carla").await;
    absent_guest(&server, "dora").await;
    assert_eq!(server.guest().json().await.refused("play dots").await, "rate_limited");
    server.back(&first).json().await.ok("play dots").await;
    assert_eq!(server.player("ann").json().await.welcome["guest"], false);
}
