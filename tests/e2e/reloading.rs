//! Changing the settings and the members without a restart.

use rustix::process::Signal;
use serde_json::json;

use crate::support::play::column;
use crate::support::{Key, Server, Setup};

#[tokio::test]
async fn sighup_applies_the_welcome_chat_access_and_limits_and_names_what_needs_a_restart() {
    let server = Server::with_config("[access]\nguests = false").await;
    let mut ann = server.player("ann").json().await;
    assert!(server.guest().try_connect().await.is_err());
    let settings = "[server]\nwelcome = \"Hello, class\"\nchat = false\n[limits]\ninvitations_per_player = 1\nconnections = 3\n\
                    [play]\nthink_ms = 5";
    server.write("config/parlor.toml", settings);
    server.signal(Signal::HUP);
    server.wait_for_log("read the settings again").await;
    assert!(server.log().contains("need a restart settings=\"play.think_ms\""));
    assert_eq!(ann.refused("say hi").await, "not_allowed");
    ann.ok("open dots").await;
    assert_eq!(ann.refused("open three").await, "limit_reached");
    let mut guests = [server.guest().text().await, server.guest().text().await];
    guests[0].wait_for("Hello, class").await;
    assert!(server.guest().refusal().await.contains("full"));

    server.write("config/parlor.toml", "[server]\nchat = maybe");
    server.signal(Signal::HUP);
    server.wait_for_log("keeping the settings").await;
    std::fs::remove_file(server.path("config/parlor.toml")).unwrap();
    server.signal(Signal::HUP);
    server.wait_for_log("is missing or empty").await;
    assert_eq!(ann.refused("say hi").await, "not_allowed");
}

#[tokio::test]
async fn members_are_added_and_removed_over_ssh_and_the_files_comments_stay() {
    let (ann, bob) = (Key::of("ann"), Key::of("bob"));
    let file =
        [b"# caf\xe9 club\r\n", format!("{} ann@laptop\r\n# the end", ann.line().trim()).as_bytes()].concat();
    let setup = Setup::new().admins(&["boss"]).config("[access]\nmembers_only = true");
    let server = setup.file("keys/authorized_keys", file).start().await;
    let mut boss = server.player("boss").json().await;
    assert!(server.player("bob").try_connect().await.is_err());
    server.wait_for_log(&format!("refused: not a member keys=\"{}\"", bob.fingerprint())).await;

    let line = format!("{} Bob B", bob.line().trim());
    boss.ok(&format!("admin members add {line}")).await;
    server.player("bob").json().await;
    for wrong in [format!("add {line}"), "add ssh-ed25519 AAAA".to_owned(), "remove cleo".to_owned()] {
        boss.refused(&format!("admin members {wrong}")).await;
    }
    assert_eq!(column(&boss.ok("admin members").await["members"], "comment"), json!(["ann@laptop", "Bob B"]));
    boss.ok("admin members remove ann@laptop").await;
    assert!(server.player("ann").try_connect().await.is_err());
    let expected = [b"# caf\xe9 club\r\n# the end\r\n", line.as_bytes(), b"\r\n"].concat();
    assert_eq!(std::fs::read(server.path("keys/authorized_keys")).unwrap(), expected);
}
