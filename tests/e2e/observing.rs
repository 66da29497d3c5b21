//! What a host sees of a running server: logs, metrics and health.

use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::{Key, Setup, soon};

#[tokio::test]
async fn metrics_follow_a_match_and_are_all_in_the_manual() {
    let server = Setup::new().config("[metrics]\nenabled = true\nlisten = \"127.0.0.1:0\"").start().await;
    assert!(server.http_get("/health").await.starts_with("HTTP/1.1 200"));
    assert!(server.http_get("/").await.starts_with("HTTP/1.1 404"));

    let mut ann = server.player("ann").json().await;
    for line in ["play tictactoe --seats me,local:bob", "1", "4", "2", "5"] {
        ann.ok(line).await;
    }
    server.wait_for_metric("parlor_tables", 1).await;
    ann.ok("3").await;
    for (name, value) in [
        ("parlor_connections", 1),
        ("parlor_signing_in", 0),
        ("parlor_sessions", 1),
        ("parlor_sign_ins_total", 1),
        ("parlor_moves_total", 5),
        ("parlor_matches_finished_total", 1),
        ("parlor_panics_total", 0),
    ] {
        server.wait_for_metric(name, value).await;
    }
    let figures = server.http_get("/metrics").await;
    assert!(figures.ends_with("# EOF\n"));
    for name in figures.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next()) {
        assert!(include_str!("../../docs/hosts/monitoring.md").contains(&format!("| `{name}")), "{name}");
    }
}

#[tokio::test]
async fn logs_are_structured_and_hold_nothing_that_a_client_sent() {
    let mut server =
        Setup::new().env("PARLOR_LOG_FORMAT", "json").env("PARLOR_LOG_LEVEL", "debug").start().await;
    let mut socket = TcpStream::connect(server.address()).await.unwrap();
    socket.write_all(b"GET /MARKER\x1b[2J HTTP/1.1\r\n\r\n").await.unwrap();
    let _ = soon("the server to hang up", socket.read_to_end(&mut Vec::new())).await;
    let ann = server.player("ann").user("MARKER\x1b[2J\n").term("MARKER").env("LANG", "MARKER");
    ann.run("MARKER").await;
    ann.pipe("MARKER\nsay MARKER\n").await;
    server.stop().await;

    let log = server.log();
    assert!(!log.contains("MARKER") && !log.contains("PRIVATE KEY"), "{log}");
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let signed_in = lines.iter().find(|line| line["message"] == "signed in").unwrap();
    assert_eq!(signed_in["key"], Key::of("ann").fingerprint());
    assert_eq!(signed_in["spans"][0]["name"], "connection");
    assert_eq!(signed_in["spans"][0]["address"], "127.0.0.1");
}
