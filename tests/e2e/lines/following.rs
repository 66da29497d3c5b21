//! `follow`: one session at many tables.

use serde_json::{Value, json};

use super::{column, fields, kinds, seated, string};
use crate::support::{Json, Server};

async fn event_of(session: &mut Json, kind: &str, id: &Value) -> Value {
    session.wait_until(kind, |event| event["event"] == kind && event["match"] == *id).await
}

#[tokio::test]
async fn a_follower_plays_old_and_new_matches_at_once() {
    let server = Server::start().await;
    let (mut ann, mut robo) = seated(&server, "tictactoe").await;
    robo.ok("quit").await;
    ann.event("notice").await;
    let mut robo = server.player("bob").json().await;
    robo.ok("follow").await;
    let first = robo.event("state").await["match"].clone();
    assert_eq!(fields(&ann.event("notice").await, "kind match"), json!(["presence", first]));

    let (mut cleo, mut dev) = (server.player("cleo").json().await, server.player("dev").json().await);
    for other in [&mut cleo, &mut dev] {
        other.ok("invite bob dots --first them").await;
    }
    robo.ok("accept cleo").await;
    robo.ok("accept dev").await;
    let second = cleo.event("state").await["match"].clone();
    dev.event("state").await;
    robo.ok(&format!("move a1b1 --match {} --ply 0", second.as_str().unwrap())).await;
    assert_eq!(column(&cleo.event("state").await["seats"], "present"), json!([true, true]));

    ann.ok("5").await;
    assert_eq!(event_of(&mut robo, "state", &first).await["moves"], json!(["5"]));
    ann.ok("offer-draw").await;
    assert_eq!(event_of(&mut robo, "offer", &first).await["kind"], "draw");
    robo.ok(&format!("offer-draw --match {}", first.as_str().unwrap())).await;
    assert_eq!(event_of(&mut robo, "over", &first).await["reason"], "agreed");

    ann.ok("rematch").await;
    assert_eq!(event_of(&mut robo, "offer", &first).await["kind"], "rematch");
    robo.drain().await;
    robo.ok(&format!("rematch --match {}", first.as_str().unwrap())).await;
    assert_eq!(fields(&robo.event("state").await, "players moves"), json!([["bob", "ann"], []]));
    robo.ok("a1b1").await;
    assert_eq!(
        dev.event("state").await["moves"],
        json!(["a1b1"]),
        "its own table is still the last it went to"
    );
    assert!(!kinds(&robo.drain().await).contains(&"results"));
}

#[tokio::test]
async fn a_match_that_another_session_starts_is_followed_too() {
    let server = Server::start().await;
    let (mut follower, mut other) = (server.player("ann").json().await, server.player("ann").json().await);
    follower.ok("follow").await;
    other.ok("play tictactoe").await;
    assert_eq!(follower.event("state").await["match"], other.event("state").await["match"]);
    assert_eq!(follower.refused("5").await, "not_at_table");
}

#[tokio::test]
async fn following_more_matches_than_a_mailbox_holds_sends_each_state() {
    const MATCHES: usize = 150;
    let server = Server::with_config("[limits]\nopen_matches_per_player = 200").await;
    server.player("ann").pipe("play tictactoe\n".repeat(MATCHES)).await;
    let events = server.player("ann").run("follow --json").await.json();
    assert_eq!(kinds(&events).iter().filter(|kind| **kind == "state").count(), MATCHES);
}

#[tokio::test]
async fn text_and_the_full_screen_name_the_match_that_needs_you() {
    let server = Server::start().await;
    let (mut ann, mut bob) = seated(&server, "tictactoe").await;
    let id = string(&bob.ok("matches").await["matches"][0], "match").to_owned();
    let mut text = server.player("bob").command("follow").text().await;
    text.wait_for(&format!("Match {id}. Tic-Tac-Toe 3x3, rated")).await;
    let screen = server.player("bob").command("follow").screen().await;
    screen.wait_for("following all your matches").await;
    screen.command("whoami").await;
    screen.wait_for("SHA256").await;

    ann.ok("5").await;
    text.wait_for(&format!("Type your move and --match {id}")).await;
    screen.wait_for("It is your move in Tic-Tac-Toe").await;
    text.send(&format!("1 --match {id}")).await;
    ann.wait_until("bob's move", |event| event["moves"] == json!(["5", "1"])).await;
    ann.ok("resign").await;
    text.wait_for("is over. bob wins").await;
}

#[tokio::test]
async fn a_follower_can_still_be_asked_for_a_rematch_after_going_to_another_table() {
    let server = Server::start().await;
    let (mut ann, mut robo) = seated(&server, "tictactoe").await;
    robo.ok("follow").await;
    ann.ok("resign").await;
    let id = robo.event("over").await["match"].clone();
    robo.ok("play dots --first me").await;
    ann.ok("rematch").await;
    assert_eq!(event_of(&mut robo, "offer", &id).await["kind"], "rematch");
}

#[tokio::test]
async fn following_goes_on_after_the_key_is_linked_to_another_account() {
    let server = Server::start().await;
    let (mut ann, mut laptop) = (server.player("ann").json().await, server.player("laptop").json().await);
    ann.ok("play dots --first me").await;
    laptop.ok("follow").await;
    laptop.ok(&format!("link {}", string(&ann.ok("link").await, "code"))).await;
    assert_eq!(laptop.event("state").await["match"], ann.event("state").await["match"]);
}

/// Plays the first legal move wherever it is the bot's turn, until so many matches are over.
async fn play_all(bot: &mut Json, matches: usize) {
    let mut over = std::collections::HashSet::new();
    bot.send("follow").await;
    while over.len() < matches {
        let event = bot.next().await;
        assert_ne!(event["code"], "too_slow");
        let id = event["match"].as_str().unwrap_or_default();
        if event["event"] == "over" {
            assert!(over.insert(id.to_owned()), "{id} ended twice");
        } else if event["event"] == "state"
            && let Some(play) = event["legal"][0].as_str()
        {
            let ply = event["moves"].as_array().unwrap().len();
            bot.send(&format!("move {play} --match {id} --ply {ply}")).await;
        }
    }
}

#[tokio::test]
async fn two_bots_that_follow_many_matches_and_read_promptly_finish_them_all() {
    const MATCHES: usize = 150;
    let server = Server::with_config("[limits]\nopen_matches_per_player = 200").await;
    let mut ann = server.player("ann").json().await;
    let mut bob = server.player("bob").json().await;
    for _ in 0..MATCHES {
        crate::support::play::seat(&mut ann, &mut bob, "tictactoe --clock none").await;
        ann.ok("lobby").await;
        bob.ok("lobby").await;
    }
    tokio::join!(play_all(&mut ann, MATCHES), play_all(&mut bob, MATCHES));
}
