//! Getting two JSON sessions through a match.

use serde_json::Value;

use super::Json;

/// `first` invites `second` to a match with these terms, and starts it. Returns the match's id.
pub(crate) async fn seat(first: &mut Json, second: &mut Json, terms: &str) -> String {
    first.ok(&format!("invite {} {terms} --first me", second.name)).await;
    second.ok(&format!("accept {}", first.name)).await;
    let id = first.event("state").await["match"].clone();
    second.wait_until("the first state", |event| event["event"] == "state" && event["match"] == id).await;
    id.as_str().unwrap().to_owned()
}

/// Plays moves in turns, `first` beginning, and returns the last state as each side saw it.
pub(crate) async fn alternate(first: &mut Json, second: &mut Json, moves: &[&str]) -> [Value; 2] {
    let mut states = [Value::Null, Value::Null];
    for (number, play) in moves.iter().enumerate() {
        (if number % 2 == 0 { &mut *first } else { &mut *second }).ok(&format!("move {play}")).await;
        states = [first.event("state").await, second.event("state").await];
    }
    states
}

/// A whole match of Tic-Tac-Toe. Returns its `over` event.
pub(crate) async fn beat(winner: &mut Json, loser: &mut Json) -> Value {
    seat(winner, loser, "tictactoe").await;
    alternate(winner, loser, &["1", "4", "2", "5", "3"]).await;
    loser.event("over").await;
    winner.event("over").await
}

/// The values of one field in a list of objects.
pub(crate) fn column(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap_or_else(|| panic!("not a list: {list}"))
        .iter()
        .map(|row| row[field].clone())
        .collect()
}
