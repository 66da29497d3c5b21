//! The analysis board: both sides are the player's, unless a level has been given one.

use super::result_in_words;
use crate::games::{Level, Move, PlayerNames, Prover, Round, Seat, View, list};

#[derive(Clone, Debug)]
pub(crate) struct Exploration {
    pub(crate) round: Round,
    /// The seat that the computer plays, and at which level.
    pub(crate) opponent: Option<(Seat, Level)>,
    /// The position that it opened at.
    start: Round,
}

/// What the engine says of a position under study.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Advice {
    pub(crate) move_count: usize,
    pub(crate) play: Move,
    /// A phrase that follows the move's name.
    pub(crate) why: String,
    /// Only on the analysis board.
    pub(crate) opinion: Option<Opinion>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Opinion {
    /// For the seat to move, if it is proven.
    pub(crate) value: Option<i32>,
    /// The moves that are proven to keep a win or a draw, or in a lost position to lose by least.
    pub(crate) keeping: Vec<Move>,
    pub(crate) sentence: String,
}

impl Advice {
    pub(super) fn hint(round: &Round, play: Move, why: String) -> Self {
        Self { move_count: round.moves().len(), play, why, opinion: None }
    }

    pub(crate) fn sentence(&self) -> String {
        match &self.opinion {
            Some(opinion) => opinion.sentence.clone(),
            None => format!("Hint: {} {}.", self.play, self.why),
        }
    }
}

impl Exploration {
    pub(crate) fn new(round: Round) -> Self {
        Self { start: round.clone(), round, opponent: None }
    }

    pub(crate) fn view(&self) -> View {
        self.round.view(self.round.status().turn())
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

    /// Takes back a move, and against a level goes on to the player's last. Says whether there was one.
    pub(crate) fn undo(&mut self) -> bool {
        let history = self.view().history();
        let level_seat = self.opponent.map(|(seat, _)| seat);
        let kept = history.iter().rposition(|(seat, _)| Some(*seat) != level_seat);
        let earlier =
            kept.and_then(|kept| Round::of(self.round.variant(), history[..kept].iter().map(|made| made.1)));
        earlier.map(|earlier| self.round = earlier).is_some()
    }

    pub(crate) fn restart(&mut self) {
        self.round = self.start.clone();
    }

    /// Which moves keep the result, as far as that can be proven. `None` once the round is over.
    pub(crate) fn advice(&self, prover: &mut Prover) -> Option<Advice> {
        let round = &self.round;
        let seat = self.round.status().turn()?;
        let value = prover.value(round, seat);
        let play = prover.guess(round)?;
        let Some(value) = value else {
            let why = "is not proven best".to_owned();
            let sentence = format!("Too early for a proof. The computer would try {play}.");
            let opinion = Some(Opinion { value: None, keeping: Vec::new(), sentence });
            return Some(Advice { opinion, ..Advice::hint(round, play, why) });
        };
        let why = prover.explain(round, play);
        let mut keeping = Vec::new();
        let mut is_whole = true;
        for other in round.legal() {
            let found = if other == play { Some(value) } else { prover.value_of(round, other) };
            is_whole &= found.is_some();
            keeping.extend(found.filter(|found| *found >= value.min(1)).map(|_| other));
        }
        let kept = if value > 0 { "win" } else { "draw" };
        let moves = match (keeping.len(), round.legal().len()) {
            (some, all) if some == all && value < 0 => "No move does better than another".to_owned(),
            (some, all) if some == all => format!("Every move keeps the {kept}"),
            _ if value < 0 => format!("Least is lost by {}", list(&keeping, "or")),
            _ => {
                format!("The {kept} is kept by {}", list(&keeping, "or"))
            }
        };
        let who = &self.cast().names[seat.index()];
        let result = result_in_words(value, round.variant().game);
        let rest = if is_whole { "" } else { "; other moves are not proven" };
        let sentence = format!("With best play, {who} will {result}. {moves}{rest}.");
        let opinion = Some(Opinion { value: Some(value), keeping, sentence });
        Some(Advice { opinion, ..Advice::hint(round, play, why) })
    }
}
