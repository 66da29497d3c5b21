use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;

use russh::keys::PublicKey;
use tokio::process::Command;

use super::{KEY_TYPES, OPEN, Running, installed, make_key, program, succeed, text, win_a_match};
use crate::support::{Exit, Relay, Server, Setup, eventually};

/// `ssh`, `scp` or `sftp`, before its host. Only an `-i` gives it a key.
fn openssh(name: &str, server: &Server) -> Command {
    let mut command = program(name, server);
    command.args(["-F", "/dev/null", "-o", &format!("Port={}", server.address().port())]);
    for option in ["UserKnownHostsFile=/dev/null", "StrictHostKeyChecking=no", "IdentityFile=absent"] {
        command.args(["-o", option]);
    }
    command
}

fn ssh(server: &Server, args: &[&str]) -> Command {
    let mut command = openssh("ssh", server);
    command.args(args);
    command
}

async fn whoami(server: &Server, options: &[&str], user: &str) -> serde_json::Value {
    succeed(ssh(server, options).args(["-l", user, "127.0.0.1", "whoami --json"])).await.json().remove(0)
}

async fn server() -> Option<Server> {
    if installed(&["ssh", "ssh-keygen", "scp", "sftp"]) { Some(Server::start().await) } else { None }
}

#[tokio::test]
async fn plays_with_each_kind_of_key_and_with_none() {
    let Some(server) = server().await else { return };
    for kind in KEY_TYPES {
        let mut command = match kind {
            Some(kind) => ssh(&server, &["-i", text(&make_key(&server, kind, kind).await), "-l", kind]),
            None => ssh(&server, &["-o", "PubkeyAuthentication=no", "-l", "visitor"]),
        };
        win_a_match(&server, command.args(["127.0.0.1", OPEN]), kind).await;
    }
}

#[tokio::test]
async fn plays_full_screen_and_leaves_the_terminal_as_it_was() {
    let Some(server) = server().await else { return };
    let mut command = ssh(&server, &["-tt", "guest@127.0.0.1", "play tictactoe --first me"]);
    let mut client = Running::start(&mut command);
    let mut seen = Vec::new();
    let mut read_until = async |client: &mut Running, text: &str| {
        while !String::from_utf8_lossy(&seen).contains(text) {
            let read = tokio::io::AsyncReadExt::read_buf(client.lines.get_mut(), &mut seen);
            assert!(crate::support::soon(text, read).await.unwrap() > 0, "ssh ended before {text:?}");
        }
    };
    read_until(&mut client, "\x1b[?1049h").await;
    read_until(&mut client, "turn").await;
    client.send("\x03").await;
    read_until(&mut client, "\x1b[?1049l").await;
    assert!(crate::support::soon("ssh to end", client.child.wait()).await.unwrap().success());
}

#[tokio::test]
async fn plays_when_it_asks_for_compression_or_keeps_changing_keys() {
    let Some(server) = server().await else { return };
    win_a_match(&server, &mut ssh(&server, &["-C", "-o", "BatchMode=yes", "guest@127.0.0.1", OPEN]), None)
        .await;
    let mut rekeying = ssh(&server, &["-v", "-o", "RekeyLimit=256", "guest@127.0.0.1", OPEN]);
    let exchanges =
        win_a_match(&server, &mut rekeying, None).await.matches("SSH2_MSG_NEWKEYS received").count();
    assert!(exchanges > 3, "only {exchanges} key exchanges");
}

#[tokio::test]
async fn two_sessions_on_one_control_master_play_each_other() {
    let Some(server) = server().await else { return };
    let _master = Running::start(&mut ssh(&server, &["-M", "-N", "-S", "master", "guest@127.0.0.1"]));
    eventually("the master", async || server.scratch().join("master").exists()).await;
    let session =
        |command: &str| Running::start(&mut ssh(&server, &["-S", "master", "guest@127.0.0.1", command]));
    let mut first = session(OPEN);
    let mut second = session(&format!("join {} --json", first.event("ok").await["code"].as_str().unwrap()));
    for (cell, reply) in [("1", "4"), ("2", "5")] {
        first.play(cell).await;
        second.play(reply).await;
    }
    first.play("3").await;
    assert_eq!(second.event("over").await["winner"], 0);
    first.quit().await;
    second.quit().await;
    assert!(server.log().contains("id=1") && !server.log().contains("id=2"), "{}", server.log());
}

#[tokio::test]
async fn a_key_that_is_offered_and_not_signed_says_nothing_of_who_you_are() {
    let Some(server) = server().await else { return };
    let (ann, eve) = (make_key(&server, "ed25519", "ann").await, make_key(&server, "ed25519", "eve").await);
    assert_eq!(whoami(&server, &["-i", text(&ann)], "ann").await["name"], "ann");
    assert_eq!(whoami(&server, &["-i", text(&eve)], "eve").await["name"], "eve");
    std::fs::remove_file(&ann).unwrap();

    let exit = succeed(&mut ssh(&server, &["-v", "-i", "ann.pub", "ann@127.0.0.1", "whoami --json"])).await;
    assert!(exit.errors.contains("Server accepts key: ann.pub"), "{}", exit.errors);
    assert_eq!(exit.json()[0]["guest"], true);
    assert_eq!(whoami(&server, &["-i", "ann.pub", "-i", text(&eve)], "ann").await["name"], "eve");
}

#[tokio::test]
async fn a_certificate_stands_for_the_key_inside_it() {
    let Some(server) = server().await else { return };
    make_key(&server, "ed25519", "ann").await;
    make_key(&server, "ed25519", "authority").await;
    whoami(&server, &["-i", "ann"], "ann").await;
    succeed(program("ssh-keygen", &server).args(["-s", "authority", "-I", "boss", "-n", "boss", "ann.pub"]))
        .await;
    let only_the_certificate =
        ["-i", "ann", "-o", "PubkeyAcceptedAlgorithms=ssh-ed25519-cert-v01@openssh.com"];
    assert_eq!(whoami(&server, &only_the_certificate, "boss").await["name"], "ann");
}

#[tokio::test]
async fn files_forwards_and_shell_commands_are_refused_with_a_status() {
    let Some(server) = server().await else { return };
    let own_port = server.address().to_string();
    std::fs::write(server.scratch().join("file"), "x").unwrap();
    for (name, args) in [
        ("sftp", &["guest@127.0.0.1"][..]),
        ("scp", &["file", "guest@127.0.0.1:copy"]),
        ("ssh", &["guest@127.0.0.1", "scp -t copy"]),
        ("ssh", &["guest@127.0.0.1", "touch copy"]),
        ("ssh", &["-W", &own_port, "guest@127.0.0.1"]),
        ("ssh", &["-N", "-o", "ExitOnForwardFailure=yes", "-R", &format!("0:{own_port}"), "guest@127.0.0.1"]),
    ] {
        let exit = Exit::of(openssh(name, &server).args(args), "").await;
        assert!(exit.status.is_some_and(|status| status != 0), "{name} {args:?}: {exit:?}");
    }
}

#[tokio::test]
async fn a_byte_that_is_not_utf8_closes_at_most_its_own_connection() {
    let Some(server) = server().await else { return };
    let mut ann = server.player("ann").json().await;
    let odd = OsStr::from_bytes(b"a\xffb");
    Exit::of(ssh(&server, &["-l"]).arg(odd).args(["127.0.0.1", "who"]), "").await;
    Exit::of(ssh(&server, &["-tt", "guest@127.0.0.1"]).env("TERM", odd), "").await;
    Exit::of(ssh(&server, &["-o", "SendEnv=LANG", "guest@127.0.0.1"]).env("LANG", odd), "").await;
    Exit::of(ssh(&server, &["guest@127.0.0.1"]).arg(odd), "").await;
    ann.ok("whoami").await;
}

#[tokio::test]
async fn shows_the_reason_for_each_refusal() {
    let Some(_) = server().await else { return };
    for (config, batch, reason) in [
        ("[limits]\nconnections = 1", "yes", "This server is full"),
        ("[access]\nmembers_only = true", "yes", "This server is private"),
        ("[access]\nguests = false", "no", "This server takes no guests"),
    ] {
        let server = Setup::new().config(config).admins(&["ann"]).start().await;
        let _ann = server.player("ann").connect().await;
        let exit =
            Exit::of(&mut ssh(&server, &["-o", &format!("BatchMode={batch}"), "eve@127.0.0.1"]), "").await;
        assert!(exit.status == Some(255) && exit.errors.contains(reason), "{exit:?}");
    }
}

#[tokio::test]
async fn a_long_wait_at_the_passphrase_does_no_harm_and_keepalives_are_answered_afterwards() {
    if !installed(&["ssh", "ssh-keygen"]) {
        return;
    }
    let server = Server::with_config("[server]\nkeepalive_seconds = 0.5").await;
    succeed(program("ssh-keygen", &server).args(["-q", "-t", "ed25519", "-N", "secret", "-f", "locked"]))
        .await;
    let (ask, scratch) = (server.scratch().join("ask"), server.scratch());
    std::fs::write(&ask, "#!/bin/sh\ntouch asked\nuntil [ -e typed ]; do sleep 0.05; done\necho secret\n")
        .unwrap();
    std::fs::set_permissions(&ask, PermissionsExt::from_mode(0o700)).unwrap();
    let mut command = ssh(&server, &["-i", "locked", "ann@127.0.0.1", "lobby --json"]);
    let mut ann = Running::start(command.env("SSH_ASKPASS", &ask).env("SSH_ASKPASS_REQUIRE", "force"));
    eventually("the prompt", async || scratch.join("asked").exists()).await;

    // A dead client is dropped after four intervals.
    let outlast_a_dead_client = async |count| {
        let relay = Relay::to(server.address()).await;
        let _dead = server.guest().via(relay.address).json().await;
        relay.freeze();
        eventually("its end", async || server.log().matches("stopped answering").count() >= count).await;
    };
    outlast_a_dead_client(1).await;
    std::fs::write(scratch.join("typed"), "").unwrap();
    assert_eq!(ann.event("welcome").await["guest"], false);
    outlast_a_dead_client(2).await;
    ann.quit().await;
}

#[tokio::test]
async fn an_rsa_key_that_is_too_large_is_named_to_its_owner_and_by_check() {
    let Some(server) = server().await else { return };
    let field = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let key = PublicKey::from_bytes(&[field(b"ssh-rsa"), field(&[1, 0, 1]), field(&[0x7f; 1100])].concat())
        .unwrap();
    server.write("keys/admins", key.to_openssh().unwrap());
    assert!(server.parlor(&["check"]).await.output.contains("line 1: an RSA key of more than 8192 bits"));
    std::fs::write(server.scratch().join("large.pub"), key.to_openssh().unwrap()).unwrap();
    let told = succeed(&mut ssh(&server, &["-i", "large.pub", "ann@127.0.0.1", "lobby"])).await.output;
    assert!(told.contains("more than 8192 bits"), "{told}");
}
