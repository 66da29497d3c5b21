//! A round, judged move by move. Only a proof may blame a move.

use super::text::count;
use super::{Move, PlayerNames, Seat};

/// A round, with the engine's opinion of each move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// One for each move, in order.
    pub steps: Vec<Step>,
    /// The index in `steps` of the move after which the loser never again stood level. `None` unless
    /// that is proven.
    pub losing_move: Option<usize>,
    /// The index of the first step from which on the loss is proven. `None` if nobody is proven lost.
    pub lost_by: Option<usize>,
    /// The height of a graph: every value lies between `-scale` and `scale`. At least 1.
    pub scale: i32,
    /// Whether the value of the empty board is proven.
    pub(super) start_is_exact: bool,
    /// After a resignation or a timeout, it need not be the seat that the board favours.
    pub(super) winner: Option<Seat>,
    /// Whether the moves reach the end of the round.
    pub(super) is_played_out: bool,
}

/// One move of a [`Review`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Who moved.
    pub seat: Seat,
    /// The move.
    pub played: Move,
    /// The position's worth after the move, for seat 0, in the units of [`Analysis`](super::Analysis).
    pub value: i32,
    /// The same before the move, as far as it is known.
    pub(crate) before: i32,
    /// Whether `value` is proven, not estimated.
    pub exact: bool,
    /// Whether the engine has no estimate worth showing. `value` is then 0.
    pub unclear: bool,
    /// A move that is proven to do better.
    pub better: Option<Move>,
    /// The idea that the move carries out.
    pub idea: Option<Idea>,
    /// A sentence or two on the idea, or on what went wrong.
    pub comment: Option<String>,
}

/// Something worth learning that a move does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Idea {
    /// Gives boxes away while safe edges remain, and is right to.
    Sacrifice,
    /// Leaves the last boxes of a chain or a loop, so that the opponent must open the next.
    DoubleCross,
    /// Leaves the opponent nothing but long chains and loops to open.
    Control,
    /// Makes two threats at once.
    Fork,
}

impl Idea {
    /// Its name for players.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sacrifice => "sacrifice",
            Self::DoubleCross => "double-cross",
            Self::Control => "control",
            Self::Fork => "fork",
        }
    }
}

impl Review {
    /// The seat that is proven lost when the moves end.
    pub fn loser(&self) -> Option<Seat> {
        let value = self.steps.get(self.lost_by?)?.value;
        Some(if value > 0 { Seat::FIRST.other() } else { Seat::FIRST })
    }

    /// Where the round was decided, and then how well the reader played (each player, for a spectator).
    pub fn verdict(&self, players: &PlayerNames) -> Vec<String> {
        let seats = players.you.map_or_else(|| vec![Seat::FIRST, Seat::FIRST.other()], |you| vec![you]);
        let accuracy = seats.into_iter().filter_map(|seat| self.accuracy(seat, players));
        std::iter::once(self.decision(players)).chain(accuracy).collect()
    }

    /// Who stands better after the step at `index`, and how sure that is. No full stop.
    pub fn standing(&self, index: usize, players: &PlayerNames) -> String {
        let Some(step) = self.steps.get(index).filter(|step| !step.unclear) else { return "Unclear".into() };
        let leader = if step.value > 0 { Seat::FIRST } else { Seat::FIRST.other() };
        let leads =
            format!("{} {}", players.object(leader), if players.is_you(leader) { "are" } else { "is" });
        match step.value.abs() {
            0 => "Proven: level".into(),
            _ if !step.exact => format!("Estimate: {leads} ahead"),
            _ if self.scale == 1 => format!("Proven: {leads} winning"),
            margin => format!("Proven: {leads} winning by {margin}"),
        }
    }

    fn decision(&self, players: &PlayerNames) -> String {
        let Some((index, loser)) = self.lost_by.zip(self.loser()) else {
            return match self.steps.last() {
                Some(last) if last.exact && self.is_played_out => "The round ended level.".into(),
                Some(last) if last.exact => "The position was level when the round stopped.".into(),
                _ => "The round stopped before its result could be proven.".into(),
            };
        };
        let who = players.subject(loser);
        let number = index + 1;
        let was = if players.is_you(loser) { "were" } else { "was" };
        match self.losing_move {
            _ if self.winner != Some(loser.other()) => {
                format!("{who} {was} losing from move {number} on, but the round was not played out.")
            }
            Some(_) => {
                format!("{who} lost the round at move {number}, by playing {}.", self.steps[index].played)
            }
            None if index == 0 && self.start_is_exact => {
                format!("{who} {was} lost from the start: this seat cannot hold against perfect play.")
            }
            None => format!("{who} {was} already lost by move {number}. No earlier move is proven to blame."),
        }
    }

    fn accuracy(&self, seat: Seat, players: &PlayerNames) -> Option<String> {
        let own = || self.steps.iter().enumerate().filter(|(_, step)| step.seat == seat);
        let is_judged = |index: usize| {
            self.steps[index].exact
                && index.checked_sub(1).map_or(self.start_is_exact, |last| self.steps[last].exact)
        };
        let who = players.subject(seat);
        let mistakes = own().filter(|(_, step)| step.better.is_some()).count();
        match own().rfind(|&(index, _)| !is_judged(index)) {
            _ if mistakes > 0 => {
                Some(format!("{who} made {}.", count(mistakes, "proven mistake", "proven mistakes")))
            }
            None => own().next().map(|_| format!("{who} made no mistake.")),
            Some((unjudged, _)) => own()
                .find(|&(index, _)| index > unjudged)
                .map(|(index, _)| format!("{who} made no mistake from move {} on.", index + 1)),
        }
    }
}
