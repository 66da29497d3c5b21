//! Whole matches through the SSH clients that people have.
//!
//! A test whose program is not installed says so and passes, unless `PARLOR_TEST_ALL_CLIENTS` is set.

mod openssh;
mod others;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};

use crate::support::{Exit, Server, soon};

/// The SSH command with which a client under test starts its match.
const OPEN: &str = "open tictactoe --first me --json";
const KEY_TYPES: [Option<&str>; 4] = [Some("ed25519"), Some("ecdsa"), Some("rsa"), None];

fn skip(what: &str) {
    assert!(std::env::var_os("PARLOR_TEST_ALL_CLIENTS").is_none(), "{what} is not installed");
    // Not `eprintln!`, which the test runner hides when a test passes.
    let _ = writeln!(std::io::stderr(), "skipping a test: {what} is not installed");
}

pub(crate) fn installed(programs: &[&str]) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let missing =
        programs.iter().find(|name| !std::env::split_paths(&path).any(|folder| folder.join(name).exists()));
    missing.inspect(|name| skip(name)).is_none()
}

/// A client that sees none of the developer's own keys, agent or settings.
pub(crate) fn program(name: &str, server: &Server) -> Command {
    let mut command = Command::new(name);
    command
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap_or_default())
        .env("HOME", server.scratch());
    command.env("TERM", "xterm-256color").current_dir(server.scratch());
    command
}

async fn succeed(command: &mut Command) -> Exit {
    let exit = Exit::of(command, "").await;
    assert_eq!(exit.status, Some(0), "{exit:?}");
    exit
}

pub(crate) async fn make_key(server: &Server, kind: &str, name: &str) -> PathBuf {
    let path = server.scratch().join(name);
    succeed(program("ssh-keygen", server).args(["-q", "-N", "", "-t", kind, "-f"]).arg(&path)).await;
    path
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// A running client whose session speaks JSON.
struct Running {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Running {
    fn start(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    async fn send(&mut self, line: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }

    async fn wait_until(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        while let Some(line) = soon("a line from the client", self.lines.next_line()).await.unwrap() {
            let event = serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON: {line:?}"));
            if fits(&event) {
                return event;
            }
        }
        let mut errors = String::new();
        tokio::io::AsyncReadExt::read_to_string(self.child.stderr.as_mut().unwrap(), &mut errors)
            .await
            .unwrap();
        panic!("the client ended: {errors}");
    }

    async fn event(&mut self, kind: &str) -> Value {
        self.wait_until(|event| event["event"] == kind).await
    }

    async fn play(&mut self, cell: &str) {
        self.wait_until(|event| event["legal"].as_array().is_some_and(|legal| !legal.is_empty())).await;
        self.send(cell).await;
    }

    /// Quits, and returns what the client wrote to standard error.
    async fn quit(mut self) -> String {
        self.send("quit").await;
        let ended = soon("the client to end", self.child.wait_with_output()).await.unwrap();
        let errors = String::from_utf8_lossy(&ended.stderr).into_owned();
        assert!(ended.status.success(), "{errors}");
        errors
    }
}

/// Has a client that was given `OPEN` win a match, signed in under `name` or else as a guest.
async fn win_a_match(server: &Server, command: &mut Command, name: Option<&str>) -> String {
    let mut client = Running::start(command);
    let welcome = client.event("welcome").await;
    assert_eq!(welcome["guest"], name.is_none(), "{command:?}");
    assert!(name.is_none_or(|name| welcome["name"] == name), "{welcome}");
    let code = client.event("ok").await["code"].as_str().unwrap().to_owned();

    let mut opponent = server.guest().json().await;
    opponent.ok(&format!("join {code}")).await;
    for (cell, reply) in [("1", "4"), ("2", "5")] {
        client.play(cell).await;
        opponent
            .wait_until("its turn", |event| event["legal"].as_array().is_some_and(|legal| !legal.is_empty()))
            .await;
        opponent.ok(reply).await;
    }
    client.play("3").await;
    assert_eq!(client.event("over").await["winner"], 0);
    assert_eq!(opponent.event("over").await["reason"], "played");
    client.quit().await
}
