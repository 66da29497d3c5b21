//! The example bot, through the system's own `ssh`.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;
use tokio::process::Command;

use super::play_out;
use crate::support::{Server, eventually};

#[tokio::test]
async fn the_example_bot_declares_itself_and_plays_every_game() {
    plays_every_game(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot.py")).await;
}

/// A program written against a release keeps working, so this copy is never edited.
#[tokio::test]
async fn the_bot_of_the_first_release_still_plays() {
    plays_every_game(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/bot_45dc7c7.py")).await;
}

async fn plays_every_game(bot: &str) {
    for (program, flag) in [("python3", "--version"), ("ssh", "-V"), ("ssh-keygen", "-?")] {
        if Command::new(program).arg(flag).output().await.is_err() {
            // Straight to standard error, which the test runner does not capture.
            let _ = writeln!(std::io::stderr(), "skipped the example bot: {program} is not installed");
            return;
        }
    }
    let server = Server::start().await;
    let key = server.scratch().join("bot_key");
    let made =
        Command::new("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(&key).status().await;
    assert!(made.unwrap().success());
    let options =
        ["UserKnownHostsFile=/dev/null", "StrictHostKeyChecking=no", "IdentitiesOnly=yes", "LogLevel=ERROR"];
    let _bot = Command::new("python3")
        .args([bot, "-F", "/dev/null", "-p", &server.address().port().to_string(), "-i"])
        .arg(&key)
        .args(options.into_iter().flat_map(|option| ["-o", option]))
        .arg("robo@127.0.0.1")
        .stdout(Stdio::null())
        .stderr(std::fs::File::create(server.scratch().join("bot.log")).unwrap())
        .kill_on_drop(true)
        .spawn()
        .unwrap();

    let mut ann = server.player("ann").json().await;
    eventually("the bot", async || ann.ok("who robo").await["players"][0]["bot"] == true).await;
    for game in ["tictactoe", "dots", "three"] {
        ann.ok(&format!("invite robo {game}")).await;
        let (states, over) = play_out(&mut ann).await;
        assert_eq!((&states[0]["game"], &over["reason"]), (&json!(game), &json!("played")));
    }
    let top = ann.ok("top dots").await;
    let row = top["players"].as_array().unwrap().iter().find(|row| row["name"] == "robo").unwrap();
    assert_eq!(row["bot"], true);
    assert_eq!(std::fs::read_to_string(server.scratch().join("bot.log")).unwrap(), "", "the bot was refused");
}
