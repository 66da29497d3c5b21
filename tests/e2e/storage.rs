//! What the host does with the database, and what happens when it fails.

use std::fs;

use serde_json::json;

use crate::support::play::{alternate, beat, seat};
use crate::support::{Server, Setup};

#[tokio::test]
async fn a_backup_of_a_running_server_is_restored_as_documented() {
    let mut server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    beat(&mut ann, &mut bob).await;
    let id = seat(&mut ann, &mut bob, "tictactoe").await;
    alternate(&mut ann, &mut bob, &["5", "1"]).await;
    let copy = server.scratch().join("copy.db");
    let backup = ["backup", copy.to_str().unwrap()];
    assert_eq!(server.parlor(&backup).await.status, Some(0));
    let again = server.parlor(&backup).await;
    assert!(again.status == Some(1) && again.errors.contains("already exists"), "{again:?}");
    ann.ok("move 9").await;
    server.kill().await;

    fs::copy(&copy, server.path("data/parlor.db")).unwrap();
    assert!(server.fail_to_start().await.errors.contains("parlor.db-wal"), "the old log is still there");
    fs::rename(server.path("data"), server.path("data.old")).unwrap();
    server.write("data/parlor.db", fs::read(copy).unwrap());
    assert_eq!(server.parlor(&["check"]).await.status, Some(0));
    server.start_again().await;

    let mut ann = server.player("ann").json().await;
    assert_eq!(ann.ok("whoami").await["ratings"]["tictactoe"], 1662);
    ann.ok(&format!("resume {id}")).await;
    assert_eq!(ann.event("state").await["moves"], json!(["5", "1"]));
}

#[tokio::test]
async fn a_second_server_and_a_damaged_database_are_refused() {
    let mut server = Server::start().await;
    assert!(server.fail_to_start().await.errors.contains("another Parlor server"));
    server.player("ann").json().await;
    server.stop().await;

    let mut bytes = fs::read(server.path("data/parlor.db")).unwrap();
    bytes[8192..16384].fill(0xee);
    server.write("data/parlor.db", &bytes);
    let errors = server.fail_to_start().await.errors;
    assert!(errors.contains("parlor.db is damaged") && errors.contains("backup"), "{errors}");
    assert_eq!(server.parlor(&["check"]).await.status, Some(1));
    assert!(fs::read(server.path("data/parlor.db")).unwrap() == bytes);
}

/// A limit on file size fails every write, the log's too, as a full disk does.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_move_that_cannot_be_stored_is_refused_and_play_goes_on_once_it_can() {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    let server = Setup::new().args(&["--metrics", "127.0.0.1:0"]).start().await;
    let limit_files = |current| {
        let limit = Rlimit { current, ..getrlimit(Resource::Fsize) };
        prlimit(Pid::from_raw(server.pid() as i32), Resource::Fsize, limit).unwrap();
    };
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "tictactoe --clock 5+0").await;
    alternate(&mut ann, &mut bob, &["1", "4", "2", "5"]).await;

    limit_files(Some(0));
    let refused = ann.ask("move 3").await;
    assert!(
        refused["code"] == "storage" && refused["message"].as_str().unwrap().contains("nothing was changed")
    );
    assert_eq!(ann.refused("name anna").await, "storage");
    assert!(server.http_get("/health").await.starts_with("HTTP/1.1 503"));
    assert!(bob.drain().await.iter().all(|event| event["event"] != "state" && event["event"] != "over"));
    assert_eq!(server.player("bob").json().await.ok("history").await["matches"], json!([]));

    limit_files(getrlimit(Resource::Fsize).current);
    ann.ok("move 3").await;
    assert_eq!(bob.event("over").await["ratings"][0]["after"], 1662);
    assert!(server.http_get("/health").await.starts_with("HTTP/1.1 200"));
}

#[tokio::test]
async fn feedback_reaches_the_host_as_a_table_and_as_harmless_csv() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let refused = ann.ask("feedback Ann nowhere hello").await;
    assert!(refused["event"] == "error" && refused["message"].as_str().unwrap().contains('@'), "{refused}");
    ann.refused("feedback Ann ann@example.org").await;
    ann.ok("feedback \"Ann Lee\" ann@example.org =SUM(1,2) is my favourite").await;

    let table = server.parlor(&["feedback"]).await.output;
    assert_eq!(table.lines().count(), 2, "{table}");
    assert!(table.ends_with("ann     Ann Lee  ann@example.org  =SUM(1,2) is my favourite\n"), "{table}");
    let csv = server.parlor(&["feedback", "--csv"]).await.output;
    assert!(
        csv.ends_with("\"ann\",\"Ann Lee\",\"ann@example.org\",\"'=SUM(1,2) is my favourite\"\n"),
        "{csv}"
    );
}
