//! What a game must provide: its rules, a view, words for the view, and an engine.

use std::fmt::{Debug, Display};

use rand::Rng;

use super::about::About;
use super::budget::Meter;
use super::coach::Coach;
use super::symmetry::Diagram;
use super::{Idea, Level, PlayerNames, Seat, Size, Status};

/// Why a move or a deal was refused. Its text is a sentence for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Illegal {
    /// Another seat is to move.
    #[error("It is not your turn.")]
    NotYourTurn,
    /// The round has ended.
    #[error("The round is over.")]
    RoundOver,
    /// The notation or the rules forbid it.
    #[error("{0}")]
    Because(String),
}

impl Illegal {
    /// Whether only the timing was wrong.
    pub fn is_not_your_turn(&self) -> bool {
        *self == Self::NotYourTurn
    }

    pub(super) fn because(reason: impl Into<String>) -> Self {
        Self::Because(reason.into())
    }
}

/// A good move, and the reason for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The move.
    pub play: super::Move,
    /// A phrase that follows the move's name, such as "blocks the top row".
    pub why: String,
}

/// The rules of a game, as the full state of one round.
///
/// [`Round`](super::Round) checks the size, the seats and the turn, so a game need not.
pub(super) trait Game: Clone + Debug + PartialEq + Send {
    type Move: Copy + Eq + Debug + Display;
    /// An outcome of shuffling; `Infallible` in a game without luck.
    type Chance: Clone + Debug + Display;
    type View: GameView<Move = Self::Move> + Describe + Engine + Coach;

    const ABOUT: &'static About;

    fn new(size: Option<Size>, seats: usize, first: Seat) -> Self;
    fn status(&self) -> Status;
    fn parse_move(&self, text: &str) -> Result<Self::Move, Illegal>;
    /// Reads a move as people say it, or the two of one turn. `words` are in lower case.
    fn read_moves(&self, words: &[&str]) -> Result<Vec<Self::Move>, Illegal>;
    /// Moves for `seat`, whose turn it is. A refusal changes nothing.
    fn play(&mut self, seat: Seat, play: Self::Move) -> Result<(), Illegal>;
    /// Takes a seat out of a round that is still in play.
    fn retire(&mut self, seat: Seat);
    fn view(&self, viewer: Option<Seat>) -> Self::View;

    /// Rewrites a whole list of moves that is in another notation, such as another site's. `words` are in lower
    /// case. `None` if [`read_moves`](Self::read_moves) should read them as they are.
    fn respell_record(&self, _words: &[&str]) -> Option<Vec<String>> {
        None
    }

    /// Whether a shuffle is due. A game without luck leaves out this method and the three after it.
    fn wants_chance(&self) -> bool {
        false
    }

    fn roll(&self, _rng: &mut impl Rng) -> Option<Self::Chance> {
        None
    }

    fn parse_chance(&self, _text: &str) -> Result<Self::Chance, Illegal> {
        Err(Illegal::because("Nothing is shuffled in this game."))
    }

    fn apply_chance(&mut self, _chance: &Self::Chance) -> Result<(), Illegal> {
        Err(Illegal::because("Nothing is shuffled in this game."))
    }
}

/// What one seat, or a spectator, knows of a round.
pub(super) trait GameView: Clone + Debug + PartialEq + Send + Sync {
    type Move: Copy + Eq;

    fn status(&self) -> Status;
    fn viewer(&self) -> Option<Seat>;
    fn history(&self) -> impl Iterator<Item = (Seat, Self::Move)>;
    /// The moves open to the seat whose turn it is, which the caller has checked is the viewer's.
    fn options(&self) -> Vec<Self::Move>;
    /// The `view` field of a `state` event.
    fn json(&self) -> serde_json::Value;

    /// The view after the first `moves` moves. `None` only in a game with secrets.
    fn rewind(&self, moves: usize) -> Option<Self>;
    /// The view once the seat to move has made this legal move. `None` in a game with secrets.
    fn after(&self, play: Self::Move) -> Option<Self>;
    /// The position as pieces on a grid, to which [`About::symmetries`] apply. `None` only in a game with
    /// secrets.
    fn diagram(&self) -> Option<Diagram>;

    fn is_to_move(&self) -> bool {
        self.viewer().is_some_and(|seat| self.status() == Status::Playing(seat))
    }
}

/// A view in sentences that read well aloud.
pub(super) trait Describe {
    /// The whole position.
    fn describe(&self, players: &PlayerNames) -> Vec<String>;
    fn last_move(&self, players: &PlayerNames) -> Option<String>;
    /// What the player to move should type.
    fn prompt(&self) -> String;
    /// How the game is won, in a sentence that fits a phone.
    fn goal(&self) -> &'static str;
    /// How the round ended, with no full stop. `None` while it lasts.
    fn ending(&self, players: &PlayerNames) -> Option<String>;
    /// One of the game's [`About::parts`], or `score` if a round has one.
    fn tell(&self, part: &[&str], players: &PlayerNames) -> Option<String>;

    /// The position and the prompt for a puzzle. Neither may name a move, which could give the answer away.
    fn pose(&self, players: &PlayerNames) -> (Vec<String>, String) {
        (self.describe(players), self.prompt())
    }

    /// What to tell a player before their turn, given that they have heard every move.
    fn before_turn(&self, players: &PlayerNames) -> Vec<String> {
        self.describe(players)
    }
}

/// The computer. It acts for the seat to move, and is never asked about a finished round.
pub(super) trait Engine: GameView {
    /// A move that needs no search. `level` is on the game's ladder. One of [`Level::Hard`] must keep the
    /// position's value, since the lines that explain a mistake rely on that.
    fn sure_move(&self, level: Level, rng: &mut impl Rng) -> Option<Self::Move>;
    /// The move where there is no sure one. Only [`Level::Hard`] may depend on the budget.
    fn think(&self, level: Level, meter: &mut Meter, rng: &mut impl Rng) -> Option<Self::Move>;
    /// What a good move achieves, as a phrase that follows its name.
    fn explain(&self, play: Self::Move, meter: &mut Meter) -> String;
    /// The position's value, on which reviews, lessons and puzzles rest. `None` only in a game with secrets, or
    /// among more than two players.
    fn evaluate(&self, depth: Depth, meter: &mut Meter) -> Option<Evaluation<Self::Move>>;
    /// The value of the finished round for seat 0. `None` wherever `evaluate` gives `None`.
    fn outcome(&self) -> Option<i32>;

    /// The idea that a review points out in a move, with a sentence on it. `is_sound` says that the move is
    /// proven to keep a good result.
    fn idea(&self, _play: Self::Move, _is_sound: bool) -> Option<(Idea, String)> {
        None
    }
}

/// How much is wanted of an evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Depth {
    /// What can be had without a long proof.
    Estimate,
    /// The proven value, and a move that keeps it.
    Value,
    /// That, and the best of the moves that keep it.
    Choice,
}

/// How far a value can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Certainty {
    /// It is a guess, not fit to be shown.
    Unclear,
    /// It is of a kind that is measured to name the winner well.
    Estimated,
    Proven,
}

/// An engine's opinion of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Evaluation<M> {
    /// For the seat to move.
    pub(super) value: i32,
    pub(super) certainty: Certainty,
    /// The engine's choice first. When proven, each keeps `value`.
    pub(super) best: Vec<M>,
}
