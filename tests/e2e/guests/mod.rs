//! Guests: players without a key, who come back with a pass.

mod interruptions;
mod keeping;
mod linking;
mod passes;
mod readmitting;
mod sanctions;
mod short_codes;
mod storage;
mod way_back;

use rusqlite::Connection;
use serde_json::Value;

use crate::learning::solve;
use crate::support::{Json, Server, eventually};

/// Well formed, and nobody's.
const UNKNOWN_PASS: &str = "222222-333333-444444";

fn string(event: &Value, field: &str) -> String {
    event[field].as_str().unwrap_or_else(|| panic!("no {field} in {event}")).to_owned()
}

/// Whether this is three groups of six letters, none of which can be mistaken for another.
fn is_pass(text: &str) -> bool {
    let is_letter = |letter| "23456789abcdefghjkmnpqrstuvwxyz".contains(letter);
    let is_group = |group: &str| group.len() == 6 && group.chars().all(is_letter);
    text.len() == 20 && text.split('-').all(is_group)
}

/// The first pass in the text, as a person would copy it from their screen.
fn pass_in(text: &str) -> Option<String> {
    (0..text.len()).filter_map(|at| text.get(at..at + 20)).find(|part| is_pass(part)).map(str::to_owned)
}

/// The part of the `ssh` line that signs in with this pass.
fn way_back(pass: &str) -> String {
    format!("back-{pass}@")
}

/// A guest who asks for this name.
async fn named_guest(server: &Server, name: &str) -> Json {
    server.guest().user(name).json().await
}

/// A guest who has changed a setting, and so is stored, and has left. Returns their pass.
async fn absent_guest(server: &Server, name: &str) -> String {
    let mut guest = named_guest(server, name).await;
    guest.ok("set theme neon").await;
    quit(guest).await
}

/// Ends a guest's session, and returns the pass with which it began.
async fn quit(mut guest: Json) -> String {
    guest.ok("quit").await;
    guest.wait_for_exit().await;
    guest.pass()
}

/// Waits until the server has noticed that this player has gone.
async fn wait_until_away(server: &Server, name: &str) {
    let mut observer = server.player("observer").json().await;
    eventually(&format!("{name} to go"), async || {
        observer.ok("who").await["players"].as_array().unwrap().iter().all(|row| row["name"] != name)
    })
    .await;
}

async fn finish_lesson(player: &mut Json, id: &str) {
    let mut step = solve(player, &format!("lesson {id}")).await.0;
    while step["step"] != step["steps"] {
        step = solve(player, "next").await.0;
    }
}

async fn learning(player: &mut Json) -> Value {
    player.ok("profile").await["learning"].take()
}

fn database(server: &Server) -> Connection {
    Connection::open(server.path("data/parlor.db")).unwrap()
}

fn rows_in(server: &Server, table: &str) -> i64 {
    database(server).query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
}
