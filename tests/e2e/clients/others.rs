use serde_json::Value;

use super::{KEY_TYPES, OPEN, installed, make_key, program, skip, succeed, text, win_a_match};
use crate::support::{Exit, Server};

#[tokio::test]
async fn dropbear_plays_with_each_kind_of_key_and_with_none() {
    if !installed(&["dbclient", "dropbearconvert", "ssh-keygen"]) {
        return;
    }
    let server = Server::start().await;
    for kind in KEY_TYPES {
        let mut command = program("dbclient", &server);
        command.args([
            "-y",
            "-y",
            "-p",
            &server.address().port().to_string(),
            "-l",
            kind.unwrap_or("visitor"),
        ]);
        if let Some(kind) = kind {
            let (key, converted) = (make_key(&server, kind, kind).await, format!("{kind}.dropbear"));
            succeed(program("dropbearconvert", &server).args([
                "openssh",
                "dropbear",
                text(&key),
                &converted,
            ]))
            .await;
            command.args(["-i", &converted]);
        }
        win_a_match(&server, command.args(["127.0.0.1", OPEN]), kind).await;
    }
}

#[tokio::test]
async fn putty_plays_with_each_kind_of_key_and_with_none() {
    if !installed(&["plink", "puttygen", "ssh-keygen"]) {
        return;
    }
    let server = Server::start().await;
    let host_key = server.greeting.split_whitespace().find(|word| word.starts_with("SHA256:")).unwrap();
    let plink = |user: &str| {
        let mut command = program("plink", &server);
        command.args([
            "-batch",
            "-C",
            "-hostkey",
            host_key,
            "-P",
            &server.address().port().to_string(),
            "-l",
            user,
        ]);
        command
    };
    for kind in KEY_TYPES {
        let mut command = plink(kind.unwrap_or("visitor"));
        if let Some(kind) = kind {
            let (key, converted) = (make_key(&server, kind, kind).await, format!("{kind}.ppk"));
            succeed(program("puttygen", &server).args([text(&key), "-o", &converted])).await;
            command.args(["-i", &converted]);
        }
        win_a_match(&server, command.args(["127.0.0.1", OPEN]), kind).await;
    }
    // PuTTY waits for the replies to its pty and shell requests.
    let full_screen = succeed(plink("visitor").args(["-t", "127.0.0.1"])).await;
    assert!(full_screen.output.contains("\x1b[?1049l"), "{full_screen:?}");
}

#[tokio::test]
async fn paramiko_plays_with_each_kind_of_key_and_with_none() {
    if !installed(&["ssh-keygen"]) {
        return;
    }
    let server = Server::start().await;
    let has_paramiko = |python: &&str| {
        let tried = program(python, &server).args(["-c", "import paramiko"]).as_std_mut().output();
        tried.is_ok_and(|output| output.status.success())
    };
    let Some(python) = ["python3", "/usr/bin/python3"].into_iter().find(has_paramiko) else {
        return skip("paramiko");
    };
    for kind in KEY_TYPES {
        let mut command = program(python, &server);
        command.args(["-c", include_str!("paramiko_pipe.py"), &server.address().port().to_string()]);
        command.args([kind.unwrap_or("visitor"), OPEN]);
        if let Some(kind) = kind {
            command.arg(make_key(&server, kind, kind).await);
        }
        win_a_match(&server, &mut command, kind).await;
    }
}

#[tokio::test]
async fn libssh2_signs_in_with_a_key() {
    if !installed(&["ssh-keygen", "python3"]) {
        return;
    }
    let server = Server::start().await;
    let load = "import ctypes; ctypes.CDLL('libssh2.so.1')";
    if Exit::of(program("python3", &server).args(["-c", load]), "").await.status != Some(0) {
        return skip("libssh2");
    }
    let (mut command, key) = (program("python3", &server), make_key(&server, "ed25519", "ann").await);
    command.args(["-c", include_str!("libssh2_command.py"), &server.address().port().to_string()]);
    let whoami = succeed(command.args(["ann", "whoami --json", text(&key)])).await.json().remove(0);
    assert!(whoami["name"] == "ann" && whoami["guest"] == false, "{whoami}");
}

#[tokio::test]
async fn ssh_audit_reports_no_failure() {
    if !installed(&["ssh-audit"]) {
        return;
    }
    let server = Server::start().await;
    let mut command = program("ssh-audit", &server);
    let exit =
        Exit::of(command.args(["--json", "--skip-rate-test", &server.address().to_string()]), "").await;
    let report: Value = serde_json::from_str(&exit.output).unwrap_or_else(|_| panic!("{exit:?}"));
    for kind in ["kex", "key", "enc", "mac"] {
        for algorithm in report[kind].as_array().unwrap() {
            assert!(
                algorithm["notes"].is_object() && algorithm["notes"].get("fail").is_none(),
                "{algorithm}"
            );
        }
    }
    assert_eq!(report["kex"][0]["algorithm"], "mlkem768x25519-sha256");
    assert_eq!(report["compression"], Value::from(["none"]));
}
