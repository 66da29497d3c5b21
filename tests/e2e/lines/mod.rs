//! The plain text and JSON faces, and the commands that all faces share.

mod aiming;
mod bot;
mod commands;
mod following;
mod json;
mod meeting;
mod races;
mod schema;
mod ssh_command;
mod text;
mod typed;

use serde_json::Value;

use crate::support::{Json, Server};

/// Moves with which the first player takes the top row of 3x3 Tic-Tac-Toe.
const TOP_ROW: [&str; 5] = ["1", "4", "2", "5", "3"];

/// Ann and Bob at a new table, with Ann to move and their first states read.
async fn seated(server: &Server, game: &str) -> (Json, Json) {
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    ann.ok(&format!("invite bob {game} --first me")).await;
    bob.event("invite").await;
    bob.ok("accept ann").await;
    ann.event("state").await;
    bob.event("state").await;
    (ann, bob)
}

/// Makes the moves in turn, and returns the last state that each side got.
async fn take_turns(first: &mut Json, second: &mut Json, moves: &[&str]) -> (Value, Value) {
    let mut states = (Value::Null, Value::Null);
    for (index, play) in moves.iter().enumerate() {
        if index % 2 == 0 { &mut *first } else { &mut *second }.ok(play).await;
        states = (first.event("state").await, second.event("state").await);
    }
    states
}

/// Plays the first legal move until the match is over. Returns every state, and the `over`.
async fn play_out(player: &mut Json) -> (Vec<Value>, Value) {
    let mut states = Vec::new();
    loop {
        let event =
            player.wait_until("a state", |event| event["event"] == "state" || event["event"] == "over").await;
        if event["event"] == "over" {
            return (states, event);
        }
        if let Some(play) = event["legal"][0].as_str() {
            player.ok(play).await;
        }
        states.push(event);
    }
}

fn kinds(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| event["event"].as_str().unwrap()).collect()
}

/// The named fields of an event, to compare with a `json!` array.
fn fields(event: &Value, names: &str) -> Value {
    names
        .split(' ')
        .map(|name| event.get(name).unwrap_or_else(|| panic!("no {name} in {event}")).clone())
        .collect()
}

/// One field of each object in a list.
fn column(list: &Value, name: &str) -> Value {
    list.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

fn string<'a>(event: &'a Value, name: &str) -> &'a str {
    event[name].as_str().unwrap_or_else(|| panic!("no {name} in {event}"))
}
