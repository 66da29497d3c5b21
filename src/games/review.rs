//! A round, judged move by move. Only a proof may blame a move.

use super::text::count;
use super::{Explanation, GameKind, Move, PlayerNames, Seat, Theme, Threat};

/// A mistake that leaves the result as it was is worth practising only if it changes the margin by this much.
const COSTLY: i32 = 4;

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
    /// For a move that has a `better` one, or that overlooks a threat.
    pub(crate) explanation: Option<Explanation>,
    /// The threat that it needlessly allows, if it has no `better` move.
    pub(crate) overlooked: Option<Threat>,
}

impl Step {
    /// The position's worth for the mover, before and after the move.
    pub(crate) fn values_for_mover(&self) -> (i32, i32) {
        let sign = if self.seat == Seat::FIRST { 1 } else { -1 };
        (sign * self.before, sign * self.value)
    }

    /// Whether another move is proven to do better, or would have stopped a threat.
    pub(crate) fn is_mistake(&self) -> bool {
        self.better.is_some() || self.overlooked.is_some()
    }

    /// A sentence on the better move, if there is one.
    pub(crate) fn remedy(&self, game: GameKind) -> Option<String> {
        let (was, _) = self.values_for_mover();
        let result = match was {
            0 => "holds the draw".to_owned(),
            1.. if game.has_margins() => format!("wins by {was}"),
            1.. => "wins".to_owned(),
            _ => format!("loses by only {}", -was),
        };
        Some(format!("Better was {}{}, which {result}.", game.move_label(), self.better?))
    }

    /// The idea that it missed.
    pub(crate) fn theme(&self) -> Option<&'static Theme> {
        self.explanation.as_ref()?.theme
    }

    /// Whether it is a mistake that a person could have seen.
    fn is_within_reach(&self) -> bool {
        self.better.is_some() && self.explanation.as_ref().is_some_and(|it| it.is_within_reach)
    }

    /// Whether it is proven to have turned a win into less, or a draw into a loss.
    fn changed_the_result(&self) -> bool {
        self.better.is_some() && self.before.signum() != self.value.signum()
    }

    /// Whether it is a mistake that has a theme, and that mattered.
    fn is_instructive(&self) -> bool {
        self.theme().is_some() && (self.changed_the_result() || self.cost() >= COSTLY)
    }

    fn cost(&self) -> i32 {
        (self.before - self.value).abs()
    }
}

/// Something worth learning that a move does, such as a `fork`. Each game names its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Idea(&'static str);

impl Idea {
    pub(super) const fn named(name: &'static str) -> Self {
        Self(name)
    }

    /// Its name, for players and in JSON.
    pub fn name(self) -> &'static str {
        self.0
    }
}

impl Review {
    /// The mistakes of `seat`, or of both players, that a person could have seen, with their indices.
    fn mistakes_within_reach(&self, seat: Option<Seat>) -> impl DoubleEndedIterator<Item = (usize, &Step)> {
        let steps = self.steps.iter().enumerate();
        steps.filter(move |(_, step)| seat.is_none_or(|seat| seat == step.seat) && step.is_within_reach())
    }

    /// The index of the last mistake by which `seat`, or either player, threw away a win or a draw. In a round that
    /// was lost all along, the costliest mistake stands in for that.
    pub(crate) fn deciding_mistake(&self, seat: Option<Seat>) -> Option<usize> {
        let costliest = || {
            let instructive = self.mistakes_within_reach(seat).filter(|(_, step)| step.is_instructive());
            instructive.max_by_key(|(_, step)| step.cost())
        };
        let last_to_matter = self.mistakes_within_reach(seat).rfind(|(_, step)| step.changed_the_result());
        last_to_matter.or_else(costliest).map(|(index, _)| index)
    }

    /// The indices of the mistakes that a person can learn from. Those that decided the round come first.
    pub(crate) fn mistakes_to_practise(&self, seat: Option<Seat>) -> Vec<usize> {
        let is_own = |index: &usize| seat.is_none_or(|seat| seat == self.steps[*index].seat);
        let oversight = self.deciding_oversight().filter(is_own);
        let deciding = self.deciding_mistake(seat);
        let others = self.mistakes_within_reach(seat).filter(|&(index, step)| {
            let (was, _) = step.values_for_mover();
            Some(index) != deciding && was >= 0 && step.is_instructive()
        });
        oversight.into_iter().chain(deciding).chain(others.map(|(index, _)| index)).collect()
    }

    /// The index of the last move by which `seat` overlooked a threat.
    fn overlooked_threat(&self, seat: Seat) -> Option<usize> {
        self.steps.iter().rposition(|step| step.seat == seat && step.overlooked.is_some())
    }

    /// The index of the move by which the loser overlooked the threat that then ended the round. To a player, this is
    /// what decided the round, whatever a solver says of the moves before it.
    pub(crate) fn deciding_oversight(&self) -> Option<usize> {
        let index = self.overlooked_threat(self.loser()?)?;
        (self.last_chance_against(self.steps[index].overlooked?) == Some(index)).then_some(index)
    }

    /// The index of the loser's last move that could have stopped this threat from ending the round.
    pub(super) fn last_chance_against(&self, threat: Threat) -> Option<usize> {
        self.steps.len().checked_sub(2 * threat.moves()).filter(|_| self.is_played_out)
    }

    /// The index of the move that the verdict blames for the loss.
    pub(crate) fn blamed_move(&self) -> Option<usize> {
        self.deciding_oversight().or(self.losing_move)
    }

    /// The index of the move from which `seat` has most to learn, or the loser if there is no seat. It has a theme.
    /// Somebody who overlooks a plain threat must learn to block before any subtler lesson can help.
    pub(crate) fn move_to_learn_from(&self, seat: Option<Seat>) -> Option<usize> {
        let seat = seat.or(self.loser());
        let oversight = self.deciding_oversight().filter(|_| seat == self.loser());
        let has_theme = |index: &usize| self.steps[*index].theme().is_some();
        oversight.into_iter().chain(self.deciding_mistake(seat)).find(has_theme)
    }

    /// The index of the move that a review opens on, for a reader who played as `you`.
    pub(crate) fn turning_point(&self, you: Option<Seat>) -> Option<usize> {
        let has_won = you.is_some() && self.loser() == you.map(Seat::other);
        let own_mistake = self.deciding_mistake(you).filter(|_| !has_won);
        let oversight = self.loser().and_then(|loser| self.overlooked_threat(loser));
        self.blamed_move().or(own_mistake).or(oversight).or(self.lost_by)
    }

    /// The seat that is proven lost when the moves end.
    pub fn loser(&self) -> Option<Seat> {
        let value = self.steps.get(self.lost_by?)?.value;
        Some(if value > 0 { Seat::FIRST.other() } else { Seat::FIRST })
    }

    /// Where the round was decided, and then how well the reader played (each player, for a spectator).
    pub fn verdict(&self, players: &PlayerNames) -> Vec<String> {
        let seats = players.you.map_or_else(|| vec![Seat::FIRST, Seat::FIRST.other()], |you| vec![you]);
        let remarks = |seat| [self.accuracy(seat, players), self.oversight(seat, players)];
        let by_oversight = self.deciding_oversight().map(|index| {
            let who = players.subject_in_prose(self.steps[index].seat);
            format!("{who} lost by overlooking a threat at move {}.", index + 1)
        });
        let remarks = seats.into_iter().flat_map(remarks).flatten();
        by_oversight.into_iter().chain([self.decision(players)]).chain(remarks).collect()
    }

    /// Who stands better after the step at `index`, and how sure that is. No full stop.
    pub fn standing(&self, index: usize, players: &PlayerNames) -> String {
        let Some(step) = self.steps.get(index).filter(|step| !step.unclear) else {
            return "It is too early to tell who is ahead".into();
        };
        let leader = if step.value > 0 { Seat::FIRST } else { Seat::FIRST.other() };
        let who = players.subject_in_prose(leader);
        let ending = if players.is_you(leader) { "" } else { "s" };
        match step.value.abs() {
            0 => "It is a draw with best play".into(),
            _ if !step.exact => format!("{who} seem{ending} to be ahead"),
            _ if self.scale == 1 => format!("{who} win{ending} with best play"),
            margin => format!("{who} win{ending} by {margin} with best play"),
        }
    }

    fn decision(&self, players: &PlayerNames) -> String {
        let Some((index, loser)) = self.lost_by.zip(self.loser()) else {
            return match self.steps.last() {
                Some(last) if last.exact && self.is_played_out => "The round ended in a draw.".into(),
                Some(last) if last.exact => "Nobody was ahead when the round stopped.".into(),
                _ => "The round stopped too early to tell who would win.".into(),
            };
        };
        let who = players.subject_in_prose(loser);
        let number = index + 1;
        let was = if players.is_you(loser) { "were" } else { "was" };
        match self.losing_move {
            _ if self.winner != Some(loser.other()) => {
                format!("{who} {was} losing from move {number} on, but the round stopped early.")
            }
            Some(_)
                if self.deciding_oversight().is_some() && self.deciding_mistake(Some(loser)).is_some() =>
            {
                format!("{who} {was} already losing after a mistake at move {number}.")
            }
            Some(_) if self.deciding_oversight().is_some() => {
                let who = players.object_in_prose(loser);
                format!("With best play {who} {was} losing from move {number} on, but that was hard to see.")
            }
            Some(_) => {
                let step = &self.steps[index];
                let is_hidden = step.explanation.as_ref().is_some_and(|it| !it.is_within_reach);
                let excuse = if is_hidden { " That was hard to see." } else { "" };
                format!("{who} lost the round at move {number}, by playing {}.{excuse}", step.played)
            }
            None if index == 0 && self.start_is_exact => {
                let other = if self.steps[0].seat == loser { "second" } else { "first" };
                format!("On this board, the {other} player can always win.")
            }
            None if index == 0 => format!("{who} {was} already losing after the first move."),
            None => {
                format!("{who} {was} already losing at move {number}. Earlier moves are too hard to judge.")
            }
        }
    }

    fn oversight(&self, seat: Seat, players: &PlayerNames) -> Option<String> {
        let index = self.overlooked_threat(seat).filter(|&index| Some(index) != self.deciding_oversight())?;
        let who = players.subject_in_prose(seat);
        Some(format!("{who} overlooked a threat at move {}.", index + 1))
    }

    fn accuracy(&self, seat: Seat, players: &PlayerNames) -> Option<String> {
        let own = || self.steps.iter().enumerate().filter(|(_, step)| step.seat == seat);
        let is_judged = |index: usize| {
            self.steps[index].exact
                && index.checked_sub(1).map_or(self.start_is_exact, |last| self.steps[last].exact)
        };
        let who = players.subject_in_prose(seat);
        let mistakes = own().filter(|(_, step)| step.is_mistake()).count();
        match own().rfind(|&(index, _)| !is_judged(index)) {
            _ if mistakes > 0 => Some(format!("{who} made {}.", count(mistakes, "mistake", "mistakes"))),
            None => own().next().map(|_| format!("{who} made no mistake.")),
            Some((unjudged, _)) => own()
                .find(|&(index, _)| index > unjudged)
                .map(|(index, _)| format!("{who} made no mistake from move {} on.", index + 1)),
        }
    }
}
