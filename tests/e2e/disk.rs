//! A disk that fails, stalls or is small, and what is left on it.

#![cfg(target_os = "linux")]

use std::fs;
use std::io::Write;

use tokio::process::Command;

use crate::support::play::{alternate, beat, seat};
use crate::support::{Json, Server, Setup, eventually};

async fn server_with_a_faulty_disk() -> Server {
    Setup::new().args(&["--metrics", "127.0.0.1:0"]).on_a_faulty_machine().await.start().await
}

async fn wait_until_stalled(server: &Server) {
    eventually("a stalled flush", async || server.scratch().join("stalled").exists()).await;
}

/// Each commit adds at least two pages to the log.
async fn commit(player: &mut Json, times: usize) {
    for count in 0..times {
        player.ok(["set theme light", "set theme dark"][count % 2]).await;
    }
}

#[tokio::test]
async fn a_result_is_shown_only_after_it_is_flushed() {
    let server = server_with_a_faulty_disk().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "tictactoe").await;
    alternate(&mut ann, &mut bob, &["1", "4", "2", "5"]).await;
    bob.drain().await;

    server.set_fault("stall-wal", "");
    ann.send("move 3").await;
    wait_until_stalled(&server).await;
    assert_eq!(bob.drain().await, [] as [serde_json::Value; 0]);
    assert!(!ann.raw().contains("\"over\""));
    server.clear_fault("stall-wal");
    assert_eq!(bob.event("over").await["winner"], 0);
}

#[tokio::test]
async fn a_change_that_cannot_be_flushed_is_refused_and_fails_the_health_check() {
    let server = server_with_a_faulty_disk().await;
    let mut ann = server.player("ann").json().await;
    server.set_fault("fail-flush", "");
    assert_eq!(ann.refused("set theme light").await, "storage");
    assert!(server.http_get("/health").await.starts_with("HTTP/1.1 503"));
    assert!(!server.http_get("/metrics").await.contains("parlor_store_errors_total 0"));
    server.clear_fault("fail-flush");
    eventually("a passed check", async || server.http_get("/health").await.starts_with("HTTP/1.1 200")).await;
    assert_eq!(server.player("ann").json().await.ok("settings").await["settings"]["theme"], "dark");
    ann.ok("set theme light").await;
}

#[tokio::test]
async fn a_stalled_checkpoint_holds_up_no_commit() {
    let server = server_with_a_faulty_disk().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    server.set_fault("stall-database", "");
    // That starts a checkpoint.
    bob.ok("delete-account bob").await;
    wait_until_stalled(&server).await;
    commit(&mut ann, 5).await;
}

#[tokio::test]
async fn a_disk_of_four_megabytes_does_not_fill_with_the_log() {
    let setup = Setup::new();
    fs::create_dir(setup.path("data")).unwrap();
    let mount = format!("mount -t tmpfs -o size=4m none {}", setup.path("data").display());
    if !Command::new("unshare")
        .args(["-rm", "sh", "-c", &mount])
        .output()
        .await
        .is_ok_and(|it| it.status.success())
    {
        let _ = writeln!(std::io::stderr(), "skipping a test: no file system can be mounted here");
        return;
    }
    let server = setup
        .after_shell(&format!("exec unshare -rm sh -c '{mount} && exec \"$0\" \"$@\"' \"$0\" \"$@\""))
        .start()
        .await;
    commit(&mut server.player("ann").json().await, 1500).await;
}

#[tokio::test]
async fn a_deleted_accounts_name_is_gone_from_the_files() {
    let server = Server::start().await;
    let (mut ann, mut leaver) = (server.player("ann").json().await, server.player("zebulon").json().await);
    beat(&mut ann, &mut leaver).await;
    leaver.ok("feedback Zeb zebulon@example.org The boards are lovely").await;
    leaver.ok("quit").await;
    leaver.wait_for_exit().await;
    ann.ok("invite zebulon dots").await;
    ann.ok("quit").await;
    ann.wait_for_exit().await;
    let holds_name = || {
        let files = ["data/parlor.db", "data/parlor.db-wal"].map(|file| fs::read(server.path(file)).unwrap());
        files.concat().windows(4).any(|bytes| bytes == b"zebu")
    };
    assert!(holds_name());
    server.player("zebulon").json().await.ok("delete-account zebulon").await;
    eventually("the name to go", async || !holds_name()).await;
}

#[tokio::test]
async fn check_finds_an_index_that_disagrees_with_its_table() {
    let mut server = Server::start().await;
    server.player("zebra").json().await;
    server.stop().await;
    let path = server.path("data/parlor.db");
    let sql = "SELECT rootpage FROM sqlite_schema WHERE name = 'sqlite_autoindex_accounts_1'";
    let page: u32 = rusqlite::Connection::open(&path).unwrap().query_row(sql, [], |row| row.get(0)).unwrap();
    let (mut bytes, start) = (fs::read(&path).unwrap(), (page as usize - 1) * 4096);
    let at = bytes[start..].windows(5).position(|bytes| bytes == b"zebra").unwrap();
    bytes[start + at] = b'y';
    fs::write(&path, bytes).unwrap();
    let checked = server.parlor(&["check"]).await;
    assert!(checked.status == Some(1) && checked.output.contains("damaged"), "{checked:?}");
}
