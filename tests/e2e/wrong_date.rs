//! A date that is wrong for a while does no lasting harm.

#![cfg(target_os = "linux")]

use serde_json::json;

use crate::learning::solve;
use crate::support::play::{beat, column};
use crate::support::{Json, Server, Setup, eventually};
use crate::tournaments::{create, standings};

const DAY: i64 = 86_400;

async fn server() -> Server {
    Setup::new().admins(&["ann"]).on_a_faulty_machine().await.start().await
}

async fn solve_daily(player: &mut Json) -> serde_json::Value {
    solve(player, "puzzle daily").await.0["streak"].take()
}

#[tokio::test]
async fn nothing_is_cancelled_started_or_deleted() {
    let mut server = server().await;
    let mut ann = server.player("ann").json().await;
    for name in ["bob", "troll", "pest"] {
        server.player(name).run("whoami").await;
    }
    let waiting = create(&mut ann, "dots --format arena").await;
    let scheduled = create(&mut ann, "dots --format round-robin --in 60").await;
    for command in ["invite bob dots", "admin ban troll 1h", "report pest rude", "admin rename pest angel"] {
        ann.ok(command).await;
    }

    for days in [-9, 400] {
        server.set_fault("date-offset", days * DAY);
        // A start looks at every deadline, and these commands drop what has expired.
        server.restart().await;
        let mut ann = server.player("ann").json().await;
        for command in [
            "admin mute 192.0.2.1 1h",
            "admin unmute 192.0.2.1",
            "admin rename bob rob",
            "admin rename rob bob",
        ] {
            ann.ok(command).await;
        }
        for code in [&waiting, &scheduled] {
            ann.ok(&format!("join {code}")).await;
        }
        server.clear_fault("date-offset");

        for code in [&waiting, &scheduled] {
            assert_eq!(standings(&server, code).await["status"], "open", "{days} days");
        }
        assert_eq!(column(&ann.ok("admin sanctions").await["sanctions"], "target"), json!(["troll"]));
        assert_eq!(ann.ok("admin reports").await["reports"].as_array().unwrap().len(), 1);
        assert_eq!(server.player("pest").json().await.refused("name pest").await, "not_allowed");
        assert_eq!(server.player("bob").json().await.event("invite").await["from"], "ann");
    }
}

#[tokio::test]
async fn what_is_stored_under_a_wrong_date_lasts_as_long_as_was_meant() {
    let mut server = server().await;
    let mut ann = server.player("ann").json().await;
    for name in ["troll", "pest"] {
        server.player(name).run("whoami").await;
    }
    server.set_fault("date-offset", -9 * DAY);
    ann.ok("admin ban troll 1h").await;
    server.set_fault("date-offset", 400 * DAY);
    ann.ok("admin ban pest 1s").await;
    let code = create(&mut ann, "dots --format arena --in 0.02").await;
    server.clear_fault("date-offset");
    server.restart().await;

    eventually("the short ban to end", async || server.player("pest").run("whoami").await.status == Some(0))
        .await;
    eventually("the start", async || standings(&server, &code).await["status"] == "running").await;
    assert_eq!(server.player("troll").run("whoami").await.status, Some(1));
}

#[tokio::test]
async fn a_streak_and_a_rating_outlast_a_wrong_date() {
    let server = server().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let (mut cleo, mut dev) = (server.player("cleo").json().await, server.player("dev").json().await);
    beat(&mut ann, &mut bob).await;
    beat(&mut cleo, &mut dev).await;
    let under_the_right_date = beat(&mut cleo, &mut dev).await["ratings"].take();

    server.set_fault("date-offset", -DAY);
    assert_eq!(solve_daily(&mut ann).await, 1);
    server.set_fault("date-offset", 4000 * DAY);
    assert_eq!(solve_daily(&mut ann).await, 1);
    assert_eq!(beat(&mut ann, &mut bob).await["ratings"], under_the_right_date);
    server.clear_fault("date-offset");
    assert_eq!(solve_daily(&mut ann).await, 2);
}
