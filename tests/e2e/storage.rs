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

/// A limit on file size fails every write, the log's too, as a full disk does. `None` lifts it.
#[cfg(target_os = "linux")]
fn limit_files(server: &Server, bytes: Option<u64>) {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    let usual = getrlimit(Resource::Fsize);
    let limit = Rlimit { current: bytes.or(usual.current), ..usual };
    prlimit(Pid::from_raw(server.pid() as i32), Resource::Fsize, limit).unwrap();
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_move_that_cannot_be_stored_is_refused_and_play_goes_on_once_it_can() {
    let server = Setup::new().args(&["--metrics", "127.0.0.1:0"]).start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "tictactoe --clock 5+0").await;
    alternate(&mut ann, &mut bob, &["1", "4", "2", "5"]).await;

    limit_files(&server, Some(0));
    let refused = ann.ask("move 3").await;
    assert!(
        refused["code"] == "storage" && refused["message"].as_str().unwrap().contains("nothing was changed")
    );
    assert_eq!(ann.refused("name anna").await, "storage");
    assert!(server.http_get("/health").await.starts_with("HTTP/1.1 503"));
    assert!(bob.drain().await.iter().all(|event| event["event"] != "state" && event["event"] != "over"));
    assert_eq!(server.player("bob").json().await.ok("history").await["matches"], json!([]));

    limit_files(&server, None);
    ann.ok("move 3").await;
    assert_eq!(bob.event("over").await["ratings"][0]["after"], 1662);
    assert!(server.http_get("/health").await.starts_with("HTTP/1.1 200"));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_outage_stops_the_clocks_of_a_match_that_was_not_writing() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "tictactoe --clock 5+0").await;
    alternate(&mut ann, &mut bob, &["1", "4"]).await;

    limit_files(&server, Some(0));
    assert_eq!(bob.refused("name robert").await, "storage");
    ann.wait_until("the trouble", |event| event["kind"] == "trouble").await;
    ann.drain().await;
    let mut clocks = Vec::new();
    for _ in 0..20 {
        ann.ok("board").await;
        clocks.push(ann.event("state").await["clocks_ms"].clone());
    }
    clocks.dedup();
    assert_eq!(clocks.len(), 1, "{clocks:?}");
    limit_files(&server, None);
    ann.ok("move 2").await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_match_that_cannot_be_stored_uses_nothing_up() {
    let server = Server::start().await;
    let join = async |name| server.player(name).json().await;
    let (mut ann, mut bob, mut cleo) = (join("ann").await, join("bob").await, join("cleo").await);
    seat(&mut ann, &mut bob, "tictactoe").await;
    ann.ok("resign").await;
    ann.ok("rematch").await;
    server.player("dev").pipe("").await;
    ann.ok("invite dev three").await;
    let mut dev = join("dev").await;
    ann.ok("invite cleo dots").await;
    ann.ok("quick dots").await;
    let code = ann.ok("open dots").await["code"].as_str().unwrap().to_owned();
    ann.drain().await;

    limit_files(&server, Some(0));
    assert_eq!(bob.refused("rematch").await, "storage");
    assert_eq!(dev.refused("accept").await, "storage");
    for line in ["accept", &format!("join {code}"), "quick dots"].repeat(2) {
        let refused = cleo.ask(line).await;
        assert_eq!((&refused["code"], &refused["retry_ms"]), (&json!("storage"), &json!(1000)), "{line}");
    }
    assert_eq!(ann.drain().await, [] as [serde_json::Value; 0]);

    limit_files(&server, None);
    cleo.ok(&format!("join {code}")).await;
    assert_eq!(ann.event("state").await["players"].as_array().unwrap().len(), 2);
    dev.ok("accept").await;
    assert_eq!(ann.ok("matches").await["matches"].as_array().unwrap().len(), 2);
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
    assert_eq!(server.parlor(&["feedback", "--clear"]).await.output, table);
    ann.ok("feedback Ann ann@example.org later").await;
    let left = server.parlor(&["feedback"]).await.output;
    assert!(left.lines().count() == 2 && left.ends_with("later\n"), "{left}");
}
