//! The analysis board: a line of moves to step through and to change. Both sides are the player's, unless a level
//! has been given one.

use super::{Advice, Opinion};
use crate::games::{Level, Move, PlayerNames, Prover, Round, Seat, View, list};

/// A sentence names no more moves than this.
const MOST_MOVES_NAMED: usize = 8;
/// How many replaced lines are kept.
const MOST_LINES_KEPT: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Exploration {
    /// The position that is shown, which is somewhere along `line`.
    pub(crate) round: Round,
    /// Every move that has been entered, from the empty board on. Stepping back keeps them.
    pub(crate) line: Vec<Move>,
    /// The lines that a different move has replaced, oldest first. Taking that move back restores its line.
    pub(crate) replaced: Vec<Vec<Move>>,
    /// The seat that the computer plays, and at which level.
    pub(crate) opponent: Option<(Seat, Level)>,
    /// The position that it opened at.
    pub(crate) start: Round,
}

impl Exploration {
    pub(crate) fn new(round: Round) -> Self {
        Self { start: round.clone(), line: round.moves(), replaced: Vec::new(), round, opponent: None }
    }

    pub(crate) fn view(&self) -> View {
        self.round.view(self.round.status().turn())
    }

    /// The position after so many moves of the line.
    pub(crate) fn after(&self, moves: usize) -> Option<Round> {
        Round::of(self.round.variant(), self.line.iter().copied().take(moves))
    }

    pub(crate) fn cast(&self) -> PlayerNames {
        let marks = if self.round.variant().game.has_marks() { ["X", "O"] } else { ["A", "B"] };
        let marks = Vec::from(marks.map(str::to_owned));
        PlayerNames { names: marks.clone(), marks, you: None }
    }

    /// The level that is to move, if one is.
    pub(crate) fn awaited_level(&self) -> Option<Level> {
        self.opponent.filter(|(seat, _)| self.round.status().turn() == Some(*seat)).map(|(_, level)| level)
    }

    pub(crate) fn legal(&self) -> Vec<Move> {
        if self.awaited_level().is_some() { Vec::new() } else { self.round.legal() }
    }

    /// Shows another position. The line changes only if that position is not on it.
    pub(crate) fn go_to(&mut self, round: Round) {
        let moves = round.moves();
        if !self.line.starts_with(&moves) {
            let old = std::mem::replace(&mut self.line, moves);
            if !self.line.starts_with(&old) {
                // The first line stays, since it is often a whole game that was pasted.
                self.replaced.truncate(MOST_LINES_KEPT - 1);
                self.replaced.push(old);
            }
        }
        self.round = round;
    }

    /// Steps back a move, and against a level goes on to the player's last. Says whether there was one.
    pub(crate) fn undo(&mut self) -> bool {
        let level_seat = self.opponent.map(|(seat, _)| seat);
        let kept = self.view().history().iter().rposition(|(seat, _)| Some(*seat) != level_seat);
        let Some(earlier) = kept.and_then(|kept| self.after(kept)) else { return false };
        let moves = earlier.moves();
        if let Some(line) = self.replaced.pop_if(|line| line.starts_with(&moves)) {
            self.line = line;
        }
        self.round = earlier;
        true
    }

    /// What each move is worth, as far as that can be proven. `None` once the round is over.
    pub(crate) fn advice(&self, prover: &mut Prover) -> Option<Advice> {
        let round = &self.round;
        let seat = round.status().turn()?;
        let value = prover.value(round, seat);
        let play = prover.guess(round)?;
        let value_of =
            |other| (other, value.filter(|_| other == play).or_else(|| prover.value_of(round, other)));
        let values: Vec<_> = round.legal().into_iter().map(value_of).collect();
        let Some(value) = value else {
            let sentence = format!("It is too early to be sure who wins. The computer would try {play}.");
            let opinion = Opinion { value: None, values, keeping: Vec::new(), sentence };
            return Some(Advice::opinion(round, play, "is not proven best".to_owned(), opinion));
        };

        let keeps = |(_, found): &&(Move, Option<i32>)| found.is_some_and(|found| found >= value.min(1));
        let keeping: Vec<_> = values.iter().filter(keeps).map(|(play, _)| *play).collect();
        let who = &self.cast().names[seat.index()];
        let result = round.variant().game.result_in_words(value);
        let moves = keeping_in_words(&keeping, values.len(), value);
        let is_whole = values.iter().all(|(_, found)| found.is_some());
        let rest = if is_whole { "" } else { " Some moves are too hard to judge." };
        let sentence = format!("With best play, {who} will {result}. {moves}.{rest}");
        let opinion = Opinion { value: Some(value), values, keeping, sentence };
        Some(Advice::opinion(round, play, prover.explain(round, play), opinion))
    }
}

/// Which of the `legal` moves keep a position's `value`.
fn keeping_in_words(keeping: &[Move], legal: usize, value: i32) -> String {
    let (one_does, several_do) = match value {
        1.. => ("wins", "win"),
        0 => ("holds the draw", "hold the draw"),
        _ => ("loses by the least", "lose by the least"),
    };
    match keeping.len() {
        count if count == legal && value < 0 => "No move is better than another".to_owned(),
        count if count == legal => format!("Every move {one_does}"),
        count if count > MOST_MOVES_NAMED => format!("Of the {legal} moves, {count} {several_do}"),
        _ => format!("Playing {} {one_does}", list(keeping, "or")),
    }
}
