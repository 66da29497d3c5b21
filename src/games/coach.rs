//! Explains a proven mistake: the idea that it missed, the reason, and the moves that punish it.
//!
//! The shared code here proves the lines of best play. A game's [`Coach`] only reads them, so whatever it says has
//! been checked.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::budget::Meter;
use super::game::{Certainty, Depth, Engine};
use super::{GameKind, Level, Move, PlayerNames, Seat, Theme, View};

/// A box or a cell of a board. Rows and columns count from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Square {
    pub(crate) row: usize,
    pub(crate) col: usize,
}

/// What a game says to somebody who is learning it. `self` is the position before the move in question.
pub(super) trait Coach: Engine {
    /// The idea that a proven mistake missed. `None` where no idea clearly fits.
    fn diagnose(&self, mistake: &Mistake<'_, Self::Move>) -> Option<Diagnosis>;

    /// A first hint towards the move `right`. It names the idea or the region, and never the move.
    fn clue(&self, right: Self::Move) -> Clue;

    /// Words for this move of the seat to move, in a game whose notation means nothing once the move is made.
    fn name_move(&self, _play: Self::Move) -> Option<String> {
        None
    }

    /// Whether a person could have seen that `played` is wrong. Only such a mistake is offered for practice.
    fn is_within_reach(&self, _played: Self::Move) -> bool {
        true
    }

    /// In a game with secrets, which no solver can judge: what `loser` visibly did to lose this finished round.
    fn cause_of_loss(&self, _loser: Seat, _players: &PlayerNames) -> Option<CauseOfLoss> {
        None
    }
}

/// A move that is proven worse than another, with best play after each.
pub(super) struct Mistake<'a, M> {
    pub(super) played: M,
    pub(super) better: M,
    /// The position's value for the mover before the move.
    pub(super) was: i32,
    /// The same after it.
    pub(super) is: i32,
    /// Best play by both sides after `played`. It reaches the end of the round, unless the budget ran out.
    pub(super) line: &'a [M],
    /// The same after `better`.
    pub(super) better_line: &'a [M],
    pub(super) names: Names,
}

/// The two players of a [`Mistake`], for its sentences. Either may be "you", so use verbs that do not change with
/// the person, such as "took", "can" and "must".
pub(super) struct Names {
    /// The mover at the start of a sentence: "You" or "ann".
    pub(super) subject: String,
    /// The mover inside a sentence: "you" or "ann".
    pub(super) mover: String,
    /// The other player inside a sentence: "bob", "the computer" or "you".
    pub(super) opponent: String,
}

impl Names {
    pub(super) fn of(mover: Seat, players: &PlayerNames) -> Self {
        Self {
            subject: players.subject_in_prose(mover),
            mover: players.object_in_prose(mover),
            opponent: players.object_in_prose(mover.other()),
        }
    }
}

/// The idea behind a [`Mistake`].
pub(super) struct Diagnosis {
    pub(super) theme: &'static Theme,
    /// One or two sentences. They do not name the better move, since a player may want to try again.
    pub(super) reason: String,
    /// What the reason speaks of.
    pub(super) highlights: Vec<Square>,
}

/// A first hint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Clue {
    /// A sentence or two.
    pub(crate) text: String,
    /// What it speaks of, if that does not give the move away.
    pub(crate) highlights: Vec<Square>,
}

/// Why a round of a game with secrets was lost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CauseOfLoss {
    /// The id of the lesson that teaches how to avoid it.
    pub(crate) lesson: &'static str,
    pub(crate) reason: String,
}

/// All that can be said of a proven mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Explanation {
    /// `None` where no idea fits. There is then no reason either, and only the line.
    pub(crate) theme: Option<&'static Theme>,
    pub(crate) reason: Option<String>,
    pub(crate) highlights: Vec<Square>,
    /// The moves that punish it: best play by both sides.
    pub(crate) line: Vec<Move>,
    /// Best play after the better move. Where several lines are equally good, the reason speaks of this one.
    pub(crate) better_line: Vec<Move>,
    /// Whether the budget was enough to follow best play to the end, both after the mistake and without it.
    pub(super) is_complete: bool,
    /// See [`Coach::is_within_reach`].
    pub(crate) is_within_reach: bool,
}

/// The proof that a move is a mistake. The values are for the mover.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub(super) played: Move,
    pub(super) better: Move,
    pub(super) was: i32,
    pub(super) is: i32,
}

impl View {
    /// Explains a mistake that the seat to move makes in this position.
    pub(super) fn explain_mistake(
        &self,
        verdict: Verdict,
        players: &PlayerNames,
        meter: &mut Meter,
    ) -> Option<Explanation> {
        typed!(self, view => explain(view, verdict, players, meter))
    }

    /// A first hint towards this move of the seat to move.
    pub(crate) fn clue(&self, right: Move) -> Option<Clue> {
        typed!(self, view => Some(view.clue(typed_move(view, right)?)))
    }

    /// How a solution names this move of the seat to move.
    pub(crate) fn name_move(&self, play: Move) -> String {
        let words = typed!(self, view => typed_move(view, play).and_then(|play| view.name_move(play)));
        words.unwrap_or_else(|| play.to_string())
    }

    /// What `loser` visibly did to lose this finished round of a game with secrets.
    pub(crate) fn cause_of_loss(&self, loser: Seat, players: &PlayerNames) -> Option<CauseOfLoss> {
        typed!(self, view => view.cause_of_loss(loser, players))
    }
}

/// A move as its own game's type.
pub(super) fn typed_move<V: Engine>(view: &V, play: Move) -> Option<V::Move>
where
    Move: From<V::Move>,
{
    view.options().into_iter().find(|&option| Move::from(option) == play)
}

fn explain<V: Coach>(
    view: &V,
    verdict: Verdict,
    players: &PlayerNames,
    meter: &mut Meter,
) -> Option<Explanation>
where
    Move: From<V::Move>,
{
    let played = typed_move(view, verdict.played)?;
    let better = typed_move(view, verdict.better)?;
    let line = BestLine::from(view.after(played)?, meter);
    let better_line = BestLine::from(view.after(better)?, meter);
    let mistake = Mistake {
        played,
        better,
        was: verdict.was,
        is: verdict.is,
        line: &line.moves,
        better_line: &better_line.moves,
        names: Names::of(view.status().turn()?, players),
    };
    Some(Explanation {
        is_complete: line.is_complete && better_line.is_complete,
        is_within_reach: view.is_within_reach(played),
        ..mistake.explained_by(view)
    })
}

impl<M: Copy> Mistake<'_, M>
where
    Move: From<M>,
{
    /// Builds the explanation, marked as complete and within reach.
    pub(super) fn explained_by(&self, coach: &impl Coach<Move = M>) -> Explanation {
        let diagnosis = coach.diagnose(self);
        let theme = diagnosis.as_ref().map(|diagnosis| diagnosis.theme);
        let (reason, highlights) =
            diagnosis.map(|diagnosis| (diagnosis.reason, diagnosis.highlights)).unzip();
        let untyped = |line: &[M]| line.iter().copied().map(Move::from).collect();
        Explanation {
            theme,
            reason,
            highlights: highlights.unwrap_or_default(),
            line: untyped(self.line),
            better_line: untyped(self.better_line),
            is_complete: true,
            is_within_reach: true,
        }
    }
}

/// Best play by both sides, as far as it could be proven.
pub(super) struct BestLine<M> {
    pub(super) moves: Vec<M>,
    /// It reaches the end of the round.
    pub(super) is_complete: bool,
}

impl<M: Copy> BestLine<M> {
    pub(super) fn from<V: Engine<Move = M>>(mut view: V, meter: &mut Meter) -> Self {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
        let mut moves = Vec::new();
        while !view.status().is_over() {
            // Most moves of an ending are forced, and those need no proof.
            let best = view.sure_move(Level::Hard, rng).or_else(|| {
                let found = view.evaluate(Depth::Value, meter)?;
                found.best.first().copied().filter(|_| found.certainty == Certainty::Proven)
            });
            let Some((play, next)) = best.and_then(|play| Some((play, view.after(play)?))) else {
                return Self { moves, is_complete: false };
            };
            moves.push(play);
            view = next;
        }
        Self { moves, is_complete: true }
    }
}

impl GameKind {
    /// A value for a player, as the verb that follows "you": "win by 3", "draw" or "lose".
    pub(crate) fn result_in_words(self, value: i32) -> String {
        let margin = if self.has_margins() { format!(" by {}", value.abs()) } else { String::new() };
        match value {
            0 => "draw".to_owned(),
            1.. => format!("win{margin}"),
            _ => format!("lose{margin}"),
        }
    }
}
