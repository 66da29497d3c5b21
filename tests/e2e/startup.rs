//! Starting a server: from nothing, and from each kind of broken folder.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Exit, Server, Setup};

const HOST_KEY: &str = "keys/ssh_host_ed25519_key";

fn fingerprint(server: &Server) -> String {
    server.greeting.split_whitespace().find(|word| word.starts_with("SHA256:")).unwrap().to_owned()
}

#[track_caller]
fn assert_says(exit: &Exit, phrases: &[&str]) {
    for phrase in phrases {
        assert!(exit.errors.contains(phrase), "no {phrase:?} in: {}", exit.errors);
    }
}

#[tokio::test]
async fn an_empty_folder_is_enough_and_the_greeting_says_how_to_play() {
    let server = Server::start().await;
    let port = server.address().port();
    assert!(port != 0 && server.greeting.starts_with(&format!("listening on 127.0.0.1:{port}\n")));
    for line in [format!("ssh -p {port} localhost\n"), format!("ssh -p {port} guest@localhost\n")] {
        assert!(server.greeting.contains(&line), "{}", server.greeting);
    }
    assert!(server.greeting.contains("--listen 0.0.0.0:"));
    assert!(!server.greeting.contains("Metrics"));
    assert_eq!(fs::metadata(server.path(HOST_KEY)).unwrap().permissions().mode() & 0o777, 0o600);
    assert!(server.path("data/parlor.db").exists());
    assert_eq!(
        fs::read(server.path("config/parlor.toml")).unwrap(),
        include_bytes!("../../config/parlor.toml")
    );
}

#[tokio::test]
async fn the_greeting_uses_the_public_address() {
    for (public, line) in [
        ("games.example.org:22", "ssh guest@games.example.org\n"),
        ("[2001:db8::1]:2200", "ssh -p 2200 guest@2001:db8::1\n"),
    ] {
        let server = Setup::new().env("PARLOR_PUBLIC_ADDRESS", public).start().await;
        assert!(server.greeting.contains(line), "{}", server.greeting);
    }
}

#[tokio::test]
async fn an_empty_variable_leaves_its_setting_to_the_file() {
    let mut setup = Setup::new().config("[server]\npublic_address = \"games.example.org:22\"\n");
    for name in ["PUBLIC_ADDRESS", "PROXY", "WEB", "METRICS", "LOG_LEVEL", "LOG_FORMAT"] {
        setup = setup.env(&format!("PARLOR_{name}"), "");
    }
    let server = setup.start().await;
    assert!(server.greeting.contains("ssh guest@games.example.org\n"), "{}", server.greeting);
    assert!(!server.greeting.contains("http"), "{}", server.greeting);
}

#[tokio::test]
async fn the_host_key_survives_a_restart_and_a_damaged_one_is_left_untouched() {
    let mut server = Server::start().await;
    let first = fingerprint(&server);
    server.restart().await;
    assert_eq!(fingerprint(&server), first);
    server.stop().await;

    let key = fs::read(server.path(HOST_KEY)).unwrap();
    for damaged in [&key[..200], b"", b"\xff\xfe\x00junk"] {
        server.write(HOST_KEY, damaged);
        assert_says(&server.fail_to_start().await, &[HOST_KEY, "damaged", "Restore it"]);
        assert_eq!(fs::read(server.path(HOST_KEY)).unwrap(), damaged);
    }

    assert!(!server.log().contains("host key"));
    fs::remove_file(server.path(HOST_KEY)).unwrap();
    server.start_again().await;
    server.wait_for_log("the host key is missing").await;
    assert_ne!(fingerprint(&server), first);
}

#[tokio::test]
async fn a_link_to_a_missing_file_is_not_taken_for_a_first_start() {
    for file in [HOST_KEY, "config/parlor.toml"] {
        let setup = Setup::new();
        fs::create_dir(setup.path(file).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink("unmounted", setup.path(file)).unwrap();
        assert_says(&setup.fail_to_start().await, &["cannot read", file]);
    }
}

#[tokio::test]
async fn a_taken_port_is_named_with_the_cure() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    assert_says(
        &Setup::new().args(&["--listen", &address]).fail_to_start().await,
        &[&address, "choose another"],
    );
    assert_says(&Setup::new().args(&["--metrics", &address]).fail_to_start().await, &[&address, "--metrics"]);
}

#[tokio::test]
async fn a_folder_that_cannot_be_written_is_named() {
    // A file in the folder's place stops root too, as a missing permission would not.
    for blocked in ["data", "keys", "config"] {
        let setup = Setup::new().file(blocked, "");
        assert_says(&setup.fail_to_start().await, &[setup.path(blocked).to_str().unwrap()]);
        assert_eq!(setup.parlor(&["check"]).await.status, Some(1));
    }
}

#[tokio::test]
async fn a_mistyped_setting_is_named_with_its_file_line_and_cure() {
    let setup = Setup::new().config("\u{feff}# mine\r\n[access]\r\nmember_only = true\r\n");
    assert_says(&setup.fail_to_start().await, &["parlor.toml, line 3", "did you mean `members_only`?"]);
    assert!(!setup.path("data").exists() && !setup.path("keys").exists());
}

#[tokio::test]
async fn a_second_server_on_one_folder_is_refused() {
    let server = Server::start().await;
    assert_says(&server.fail_to_start().await, &[server.path("data").to_str().unwrap()]);
    assert_eq!(server.player("ann").json().await.name, "ann");
}

#[tokio::test]
async fn several_addresses_serve_one_lobby() {
    let has_ipv6 = std::net::TcpListener::bind("[::1]:0").is_ok();
    let second = if has_ipv6 { "[::1]:0" } else { "127.0.0.1:0" };
    let server = Setup::new().args(&["--listen", "127.0.0.1:0", "--listen", second]).start().await;
    let mut ann = server.player("ann").json().await;
    let _bob = server.player("bob").via(server.addresses()[1]).json().await;
    ann.ok("invite bob tictactoe").await;
}
