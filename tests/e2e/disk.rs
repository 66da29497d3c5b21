//! A disk that fails, stalls or is small, and what is left on it.

#![cfg(target_os = "linux")]

use std::fs;
use std::io::Write;

use tokio::process::Command;

use crate::support::play::beat;
use crate::support::{Exit, Json, Server, Setup, eventually};

async fn server_with_a_faulty_disk() -> Server {
    let setup = Setup::new().args(&["--metrics", "127.0.0.1:0"]);
    let [library, fault, stall] =
        ["faulty_disk.so", "fault", "stall"].map(|name| setup.path(name).display().to_string());
    let mut compile = Command::new("cc");
    let compiled = Exit::of(
        compile.args(["-shared", "-fPIC", "-xc", "-", "-o", &library]),
        include_str!("support/faulty_disk.c"),
    )
    .await;
    assert_eq!(compiled.status, Some(0), "{compiled:?}");
    setup.env("LD_PRELOAD", &library).env("FAULT", &fault).env("STALL", &stall).start().await
}

/// Each commit adds at least two pages to the log.
async fn commit(player: &mut Json, times: usize) {
    for count in 0..times {
        player.ok(["set theme light", "set theme dark"][count % 2]).await;
    }
}

#[tokio::test]
async fn a_failed_flush_fails_the_health_check_until_one_succeeds() {
    let server = server_with_a_faulty_disk().await;
    let mut ann = server.player("ann").json().await;
    server.write("fault", "");
    commit(&mut ann, 1).await;
    eventually("a failed check", async || server.http_get("/health").await.contains("cannot be flushed"))
        .await;
    assert!(!server.http_get("/metrics").await.contains("parlor_store_errors_total 0"));
    fs::remove_file(server.path("fault")).unwrap();
    eventually("a passed check", async || server.http_get("/health").await.starts_with("HTTP/1.1 200")).await;
    eventually("a checkpoint", async || fs::metadata(server.path("data/parlor.db-wal")).unwrap().len() == 0)
        .await;
}

#[tokio::test]
async fn a_stalled_checkpoint_holds_up_neither_commits_nor_flushes() {
    let server = server_with_a_faulty_disk().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    server.write("stall", "");
    // That starts a checkpoint.
    bob.ok("delete-account bob").await;
    eventually("five flushes", async || {
        commit(&mut ann, 1).await;
        fs::metadata(server.path("stall")).unwrap().len() >= 5
    })
    .await;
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
