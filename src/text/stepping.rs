//! Walks through a finished round for `replay`.

use crate::games::{Move, PlayerNames, Seat};
use crate::protocol::{RoundRecord, RoundStep};

pub(super) struct Told {
    pub(super) seat: Seat,
    /// `None` where the seat dropped out instead.
    pub(super) play: Option<Move>,
    pub(super) sentence: String,
}

/// Each move as its own player saw it, so that a card drawn unseen is named now that it is no secret.
pub(super) fn steps(record: &RoundRecord, cast: &PlayerNames) -> Vec<Told> {
    let mut round = record.start.clone();
    let mut told = Vec::new();
    for step in &record.steps {
        if step.apply(&mut round).is_err() {
            break;
        }
        match *step {
            RoundStep::Chance(_) => {}
            RoundStep::Play(seat, play) => {
                let sentence = round.view(Some(seat)).last_move(cast).unwrap_or_default();
                told.push(Told { seat, play: Some(play), sentence });
            }
            RoundStep::Retire(seat) => {
                let name = cast.subject(seat);
                told.push(Told { seat, play: None, sentence: format!("{name} dropped out.") });
            }
        }
    }
    told
}
