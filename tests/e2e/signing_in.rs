//! Who comes in, and as whom: on an open server, one without guests, and a private one.

use std::sync::Arc;

use rustix::process::Signal;

use crate::support::{Client, Key, Server, Setup, eventually};

const PRIVATE: &str = "[access]\nmembers_only = true\n";

async fn whoami(client: Client) -> (String, bool) {
    let answer = client.run("whoami --json").await.json().remove(0);
    (answer["name"].as_str().unwrap().to_owned(), answer["guest"].as_bool().unwrap())
}

async fn gets_in(client: Client) -> bool {
    client.try_connect().await.is_ok()
}

#[tokio::test]
async fn a_key_is_known_whatever_the_user_name_and_across_restarts() {
    let mut server = Server::start().await;
    assert_eq!(whoami(server.player("ann")).await, ("ann".into(), false));
    server.restart().await;
    assert_eq!(whoami(server.player("ann").user("someone")).await, ("ann".into(), false));
}

#[tokio::test]
async fn no_key_or_the_user_name_guest_makes_a_guest() {
    let server = Server::start().await;
    whoami(server.player("ann")).await;
    for client in [server.guest(), server.guest().user("ann"), server.player("ann").user("guest")] {
        let (name, guest) = whoami(client).await;
        assert!(guest && name != "ann", "{name}");
    }
}

#[tokio::test]
async fn an_absent_players_name_stays_with_its_owner() {
    let server = Server::start().await;
    whoami(server.player("paco")).await;
    for (stranger, user) in [("one", "paco"), ("two", "PACO"), ("three", "р\u{430}со")] {
        assert_ne!(whoami(server.player(stranger).user(user)).await.0, user);
    }
    assert_eq!(whoami(server.player("paco")).await.0, "paco");
}

#[tokio::test]
async fn only_the_empty_password_is_taken_and_only_where_guests_are() {
    for (config, password, expected) in [
        ("", "", true),
        ("", "hunter2", false),
        ("[access]\nguests = false", "", false),
        (PRIVATE, "", false),
    ] {
        let server = Setup::new().config(config).args(&["--log-level", "debug"]).start().await;
        let mut connection = server.guest().handshake().await.unwrap();
        assert_eq!(
            connection.handle.authenticate_password("root", password).await.unwrap().success(),
            expected
        );
        assert!(!server.log().contains("hunter2"));
    }
}

#[tokio::test]
async fn a_connection_that_starts_nothing_valid_leaves_no_trace() {
    let server = Server::start().await;
    let silent = server.player("scanner").user("bob").connect().await;
    let _channel = silent.handle.channel_open_session().await.unwrap();
    assert_ne!(server.player("prober").user("bob").run("uname -a").await.status, Some(0));

    let mut bob = server.player("bob").json().await;
    assert_eq!(bob.name, "bob");
    eventually("bob to be alone", async || bob.ok("who").await["players"].as_array().unwrap().len() == 1)
        .await;
}

#[tokio::test]
async fn without_guests_a_keyless_client_is_told_how_to_make_a_key() {
    let server = Server::with_config("[access]\nguests = false").await;
    for client in [server.guest(), server.guest().user("guest")] {
        let told = client.refusal().await;
        assert!(told.contains("no guests") && told.contains("ssh-keygen"), "{told}");
    }
    assert!(!whoami(server.player("ann").user("guest")).await.1);
}

#[tokio::test]
async fn a_private_server_takes_members_and_admins_and_tells_the_rest_why_not() {
    let members = format!(
        "\u{feff}# friends\r\nnot a key\r\n\r\n  {}",
        Key::of("ann").line().replace('\n', " ann\r\n")
    );
    let server =
        Setup::new().config(PRIVATE).file("keys/authorized_keys", members).admins(&["boss"]).start().await;
    server.wait_for_log("authorized_keys, line 2").await;
    assert_eq!(whoami(server.player("ann")).await, ("ann".into(), false));
    assert_eq!(whoami(server.player("boss")).await, ("boss".into(), false));
    for client in
        [server.player("eve"), server.player("eve").user("ann"), server.guest(), server.guest().user("guest")]
    {
        assert!(client.refusal().await.contains("private"));
    }
}

#[tokio::test]
async fn the_list_of_members_is_followed_as_it_changes() {
    let server = Server::with_config(PRIVATE).await;
    server.wait_for_log("nobody can come in").await;
    server.write("keys/authorized_keys", Key::of("ann").line());
    eventually("ann to be let in", async || gets_in(server.player("ann")).await).await;
    let kept_open = Arc::new(server.player("ann").connect().await);

    server.write("keys/authorized_keys", format!("ssh-ed25519 AAAA\n{}", Key::of("bob").line()));
    eventually("bob to be let in", async || gets_in(server.player("bob")).await).await;
    server.wait_for_log("authorized_keys, line 1").await;
    assert!(!gets_in(server.player("ann")).await);
    let exit = server.player("ann").open_on(&kept_open, false).await.wait_for_exit().await;
    assert!(exit.status == Some(1) && exit.errors.contains("no longer"), "{exit:?}");
}

#[tokio::test]
async fn sighup_reads_the_lists_again_and_ends_nothing() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    server.signal(Signal::HUP);
    server.wait_for_log("read again").await;
    ann.ok("whoami").await;
}

#[tokio::test]
async fn an_admin_is_made_and_unmade_during_a_visit() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    ann.refused("admin stats").await;
    server.write("keys/admins", Key::of("ann").fingerprint());
    eventually("ann to be an admin", async || ann.ask("admin stats").await["event"] != "error").await;
    std::fs::remove_file(server.path("keys/admins")).unwrap();
    eventually("ann to be a player again", async || ann.ask("admin stats").await["event"] == "error").await;
}
