//! Positions and mistakes in a form that outlasts a session. They are stored as JSON, so field names are part of
//! the format.

use serde::{Deserialize, Serialize};

use super::Exercise;
use super::attempt::Goal;
use crate::games::{GameKind, Move, Review, Round, Seat, Size, Step, Theme, Threat, Variant};

/// Moves in the game's notation, with a space between them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct SavedMoves(String);

impl SavedMoves {
    pub(crate) fn new(moves: &[Move]) -> Self {
        Self(moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" "))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The round after these moves. `None` if one cannot be played.
    pub(crate) fn played_from(&self, start: &Round) -> Option<Round> {
        let mut round = start.clone();
        for text in self.0.split_whitespace() {
            round.advance(round.parse_move(text).ok()?).ok()?;
        }
        Some(round)
    }
}

/// A position of a board game for two.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SavedPosition {
    game: GameKind,
    size: Option<Size>,
    moves: SavedMoves,
}

impl SavedPosition {
    pub(crate) fn new(variant: Variant, moves: &[Move]) -> Self {
        Self { game: variant.game, size: variant.size, moves: SavedMoves::new(moves) }
    }

    pub(crate) fn round(&self) -> Option<Round> {
        self.moves.played_from(&Round::of(Variant { game: self.game, size: self.size, seats: 2 }, [])?)
    }
}

/// A mistake that a review has found, to be tried again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PastMistake {
    /// The position before it.
    position: SavedPosition,
    pub(crate) played: String,
    target: Target,
    theme: Option<String>,
}

/// What a move must do to improve on a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
enum Target {
    /// Reach this value or more.
    Value(i32),
    Stop(Threat),
}

impl PastMistake {
    /// The mistakes of a review that are worth another try, the deciding one first.
    pub(crate) fn all_in(review: &Review, variant: Variant, you: Option<Seat>) -> Vec<Self> {
        let moves: Vec<_> = review.steps.iter().map(|step| step.played).collect();
        let indices = review.mistakes_to_practise(you).into_iter();
        indices.map(|index| Self::new(variant, &moves[..index], &review.steps[index])).collect()
    }

    /// `before` holds the moves that came before `step`.
    fn new(variant: Variant, before: &[Move], step: &Step) -> Self {
        let target = match (step.overlooked, step.values_for_mover()) {
            (Some(threat), _) => Target::Stop(threat),
            // If the mistake threw away a win, any win will do.
            (None, (1.., ..=0)) => Target::Value(1),
            (None, (was, _)) => Target::Value(was),
        };
        let theme = step.theme().map(|theme| theme.id.to_owned());
        Self { position: SavedPosition::new(variant, before), played: step.played.to_string(), target, theme }
    }

    pub(crate) fn theme(&self) -> Option<&'static Theme> {
        self.position.game.themes().iter().find(|theme| Some(theme.id) == self.theme.as_deref())
    }

    /// One turn in which to do better.
    pub(crate) fn exercise(&self) -> Option<Exercise> {
        let goal = match self.target {
            Target::Value(value) => Goal::Value(value),
            Target::Stop(threat) => Goal::Stop(threat),
        };
        Some(Exercise::of_one_turn(self.position.round()?, goal))
    }
}
