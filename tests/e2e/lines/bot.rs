//! The example bot, through the system's own `ssh`.

use serde_json::json;

use super::play_out;
use parlor::games::GameKind;

use crate::support::bot::{Bot, EXAMPLE};
use crate::support::{Server, eventually};

#[tokio::test]
async fn the_example_bot_declares_itself_and_plays_every_game() {
    plays_every_game(EXAMPLE).await;
}

/// A program written against a release keeps working, so this copy is never edited.
#[tokio::test]
async fn the_bot_of_the_first_release_still_plays() {
    plays_every_game(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/bot_45dc7c7.py")).await;
}

#[tokio::test]
async fn the_example_bot_plays_two_matches_at_once_and_resumes_after_a_crash() {
    if !Bot::can_run().await {
        return;
    }
    let mut server = Server::start().await;
    server.player("robo").run("whoami").await;
    let mut hosts = [server.player("ann").json().await, server.player("bob").json().await];
    for host in &mut hosts {
        host.ok("invite robo dots --first them").await;
    }
    let bot = Bot::start(EXAMPLE, "robo", &[], &server, server.address());
    for host in &mut hosts {
        host.send("follow").await;
        host.wait_until("the bot's move", |event| event["legal"][0].is_string()).await;
    }
    server.crash().await;
    for name in ["ann", "bob"] {
        let mut host = server.player(name).json().await;
        host.ok("resume").await;
        assert_eq!(play_out(&mut host).await.1["reason"], "played");
    }
    assert_eq!(bot.complaints(), "");
}

#[tokio::test]
async fn the_example_bot_claims_the_win_when_its_opponent_has_gone() {
    if !Bot::can_run().await {
        return;
    }
    let server = Server::with_config("[play]\ntimed_claim_seconds = 1").await;
    server.player("robo").run("whoami").await;
    let mut ann = server.player("ann").json().await;
    let _bot = Bot::start(EXAMPLE, "robo", &[], &server, server.address());
    eventually("the bot", async || ann.ok("who robo").await["players"][0]["bot"] == true).await;
    ann.ok("invite robo tictactoe --clock 60+0 --first me").await;
    ann.event("state").await;
    ann.ok("5").await;
    ann.wait_until("the bot's move", |state| state["moves"][1].is_string()).await;
    ann.ok("quit").await;
    let mut asker = server.guest().json().await;
    eventually("the claim", async || asker.ok("history robo").await["matches"][0]["reason"] == "abandoned")
        .await;
}

async fn plays_every_game(program: &str) {
    if !Bot::can_run().await {
        return;
    }
    let server = Server::start().await;
    let bot = Bot::start(program, "robo", &[], &server, server.address());
    let mut ann = server.player("ann").json().await;
    eventually("the bot", async || ann.ok("who robo").await["players"][0]["bot"] == true).await;
    for game in GameKind::ALL.iter().map(|game| game.id()) {
        ann.ok(&format!("invite robo {game}")).await;
        let (states, over) = play_out(&mut ann).await;
        assert_eq!((&states[0]["game"], &over["reason"]), (&json!(game), &json!("played")));
    }
    let top = ann.ok("top dots").await;
    let row = top["players"].as_array().unwrap().iter().find(|row| row["name"] == "robo").unwrap();
    assert_eq!(row["bot"], true);
    assert_eq!(bot.complaints(), "", "the bot was refused");
}
