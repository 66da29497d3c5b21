//! Events as JSON objects. Every name here is a promise to bots; docs/bots.md lists them.

mod answers;
mod table;

use serde_json::{Value, json};

use crate::protocol::{Cause, ErrorCode, Event, Player, Terms};

/// `None` for an event that a program has no use for. `cause` stands in for a state's own.
pub(super) fn event(event: &Event, cause: Cause) -> Option<Value> {
    Some(match event {
        Event::Welcome(welcome) => joined([
            json!({ "event": "welcome" }),
            player(&welcome.player),
            json!({
                "first_visit": welcome.first_visit,
                "online": welcome.online,
                "note": welcome.name_note,
                "message": welcome.message,
            }),
        ]),
        Event::Answer(answer) => answers::answer(answer),
        Event::Refused(refusal) => error(refusal.code, &refusal.message),
        Event::You { .. } | Event::LobbySnapshot(_) | Event::Agenda(_) => return None,
        Event::Results(results) if results.is_empty() => return None,
        Event::Results(results) => json!({ "event": "results", "matches": each(results, table::summary) }),
        Event::Invite(invitation) => joined([
            json!({ "event": "invite", "from": invitation.from }),
            terms(&invitation.terms),
            json!({ "seats": invitation.seats, "expires": time(invitation.expires) }),
        ]),
        Event::Withdrawn(withdrawn) => joined([json!({ "event": "withdrawn" }), json!(withdrawn)]),
        Event::Chat(line) if line.earlier => return None,
        Event::Chat(line) => {
            json!({ "event": "chat", "from": line.from, "text": line.text, "room": line.room })
        }
        Event::Notice(notice) => json!({ "event": "notice", "kind": notice.kind, "message": notice.text }),
        Event::State(_) if cause == Cause::Update => return None,
        Event::State(state) => table::state(state),
        Event::Offer { from, kind } => json!({ "event": "offer", "from": from, "kind": kind }),
        Event::Over { id, seats, outcome, .. } => joined([
            json!({ "event": "over", "match": id }),
            table::outcome(outcome),
            json!({ "players": each(seats, |seat| json!(seat.name)) }),
        ]),
        Event::Left => json!({ "event": "left" }),
        Event::SeatCodeWanted { code, name } => json!({ "event": "seat_empty", "code": code, "name": name }),
        Event::Hint { id, hint, .. } => {
            json!({ "event": "hint", "match": id, "move": hint.play.to_string(), "why": hint.why })
        }
        Event::Review(reviewed) => table::review(reviewed),
    })
}

pub(super) fn farewell(text: &str, code: Option<ErrorCode>) -> Option<Value> {
    match code {
        Some(code) => Some(error(code, text)),
        None => (!text.is_empty()).then(|| json!({ "event": "goodbye", "message": text })),
    }
}

fn error(code: ErrorCode, message: &str) -> Value {
    json!({ "event": "error", "code": code, "message": message })
}

fn player(player: &Player) -> Value {
    let ratings = player.ratings.iter().map(|(game, rating)| (game.id(), rating.points));
    json!({
        "name": player.name,
        "guest": player.id.is_guest(),
        "bot": player.bot,
        "ratings": Value::from_iter(ratings),
    })
}

fn terms(terms: &Terms) -> Value {
    json!({
        "game": terms.game,
        "size": terms.size,
        "to": terms.to,
        "clock": terms.clock,
        "private": terms.private,
    })
}

/// RFC 3339, in whole seconds.
fn time(when: jiff::Timestamp) -> String {
    format!("{when:.0}")
}

fn each<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> Value) -> Value {
    items.into_iter().map(write).collect()
}

/// One object with the fields of all the parts, in order.
fn joined<const N: usize>(parts: [Value; N]) -> Value {
    let fields = parts.into_iter().filter_map(|part| match part {
        Value::Object(fields) => Some(fields),
        _ => None,
    });
    Value::Object(fields.flatten().collect())
}
