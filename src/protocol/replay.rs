//! A finished match, to step through and to review.

use std::sync::Arc;

use super::{ErrorCode, MatchSummary, MistakeList, Refusal, SeatKind, cast, words};
use crate::games::{Chance, Illegal, Move, PlayerNames, Review, Round, Seat, View};
use crate::learning::PastMistake;

/// Made only for a match that is over, when its cards are no longer secret.
#[derive(Debug)]
pub(crate) struct Replay {
    pub(crate) summary: MatchSummary,
    /// Never empty. Rounds that were restarted are left out.
    pub(crate) rounds: Arc<[RoundRecord]>,
}

impl Replay {
    /// The index of a round that is counted from 1, or else of the last.
    pub(crate) fn round_index(&self, number: Option<usize>) -> Result<usize, Refusal> {
        let rounds = self.rounds.len();
        let no_round =
            || ErrorCode::BadArguments.because(format!("That match had {}.", words::count(rounds, "round")));
        number.unwrap_or(rounds).checked_sub(1).filter(|index| *index < rounds).ok_or_else(no_round)
    }

    /// Several people played at one keyboard, so "you" could mean any of them.
    pub(crate) fn is_hot_seat(&self) -> bool {
        self.summary.seats.iter().any(|seat| seat.kind == SeatKind::Local)
    }

    pub(crate) fn cast(&self) -> PlayerNames {
        cast(&self.summary.seats, None)
    }
}

/// Positions are worked out on demand: keeping each would cost the square of the round's length.
#[derive(Clone, Debug)]
pub(crate) struct RoundRecord {
    pub(crate) start: Round,
    pub(crate) steps: Vec<RoundStep>,
}

#[derive(Clone, Debug)]
pub(crate) enum RoundStep {
    Chance(Chance),
    Play(Seat, Move),
    Retire(Seat),
}

impl RoundStep {
    pub(crate) fn apply(&self, round: &mut Round) -> Result<(), Illegal> {
        match self {
            Self::Chance(chance) => round.apply_chance(chance),
            Self::Play(seat, play) => round.play(*seat, *play),
            Self::Retire(seat) => {
                round.retire(*seat);
                Ok(())
            }
        }
    }
}

impl RoundRecord {
    pub(crate) fn moves(&self) -> impl Iterator<Item = (Seat, Move)> {
        self.steps.iter().filter_map(|step| match step {
            RoundStep::Play(seat, play) => Some((*seat, *play)),
            _ => None,
        })
    }

    /// Drops every step from the move after these on.
    pub(crate) fn keep_moves(&mut self, moves: usize) {
        let plays = self.steps.iter().enumerate().filter(|(_, step)| matches!(step, RoundStep::Play(..)));
        if let Some(first_dropped) = plays.map(|(index, _)| index).nth(moves) {
            self.steps.truncate(first_dropped);
        }
    }

    pub(crate) fn view_after(&self, moves: usize, viewer: Option<Seat>) -> View {
        self.after(moves).view(viewer)
    }

    /// The position after `moves` moves, or the last one.
    pub(crate) fn after(&self, moves: usize) -> Round {
        let mut round = self.start.clone();
        let mut played = 0;
        for step in &self.steps {
            played += usize::from(matches!(step, RoundStep::Play(..)));
            if played > moves || step.apply(&mut round).is_err() {
                break;
            }
        }
        round
    }
}

#[derive(Debug)]
pub(crate) struct Reviewed {
    pub(crate) replay: Arc<Replay>,
    /// Indexes `replay.rounds`.
    pub(crate) round: usize,
    pub(crate) review: Review,
    /// The asker's seat, if they played.
    pub(crate) you: Option<Seat>,
}

impl Reviewed {
    /// The asker's mistakes that are worth another try, or both players' for a spectator.
    pub(crate) fn mistake_list(&self) -> MistakeList {
        let variant = self.replay.rounds[self.round].start.variant();
        let mistakes = PastMistake::all_in(&self.review, variant, self.you);
        MistakeList { match_id: self.replay.summary.id, mistakes }
    }

    pub(crate) fn players(&self) -> PlayerNames {
        PlayerNames { you: self.you, ..self.replay.cast() }
    }

    pub(crate) fn verdict(&self) -> Vec<String> {
        self.review.verdict(&self.players())
    }
}
