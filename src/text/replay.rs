//! A replay in pieces, which are made as the client takes them. Whole, one can be megabytes long.

use std::sync::Arc;

use super::{json, plain, push_line};
use crate::protocol::grammar::Format;
use crate::protocol::{Answer, Cause, Event, Replay};

/// A piece ends with the round that brings it to this size.
const PIECE_BYTES: usize = 16 * 1024;
/// Closes the list of rounds, which is the last field, and the event.
const JSON_END: &str = "]}";

pub(crate) type Pieces = Box<dyn Iterator<Item = Vec<u8>> + Send + Sync>;

pub(super) fn pieces(replay: Arc<Replay>, format: Format, line_end: &'static str) -> Pieces {
    let push_speech = move |out: &mut Vec<u8>, speech: plain::Speech| {
        speech.as_str().lines().for_each(|line| push_line(out, line, line_end));
    };
    let mut out = Vec::new();
    let mut rounds = 0..replay.rounds.len();
    match format {
        Format::Text => push_speech(&mut out, plain::replay::heading(&replay)),
        Format::Json => {
            let event = Event::Answer(Answer::Replay(Arc::clone(&replay)));
            let _ = serde_json::to_writer(&mut out, &json::event(&event, Cause::Update, None));
            out.truncate(out.len().saturating_sub(JSON_END.len()));
        }
    }
    Box::new(std::iter::from_fn(move || {
        while out.len() < PIECE_BYTES
            && let Some(index) = rounds.next()
        {
            match format {
                Format::Text => push_speech(&mut out, plain::replay::round(&replay, index)),
                Format::Json => {
                    let _ = serde_json::to_writer(&mut out, &json::ReplayRound::of(&replay, index));
                    out.extend(
                        if rounds.is_empty() { [JSON_END, line_end] } else { [",", ""] }.concat().bytes(),
                    );
                }
            }
        }
        Some(std::mem::take(&mut out)).filter(|piece| !piece.is_empty())
    }))
}
