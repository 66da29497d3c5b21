//! Who somebody is.

use std::sync::Arc;

use super::{Beaten, Name, Settings};
use crate::games::GameKind;
use crate::learning::Learner;

/// A player's account. The database numbers the accounts that have keys, from 1. A guest's id is negative, and is
/// drawn at random, so that they have one before anything of theirs is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PlayerId(pub(crate) i64);

impl PlayerId {
    pub(crate) fn new_guest() -> Self {
        // The ids nearer to zero belong to guests who were migrated from format 2.
        Self(rand::random_range(i64::MIN..-(1 << 32)))
    }

    /// Whether the account's credential is a pass, and not a key.
    pub(crate) fn is_guest(self) -> bool {
        self.0 < 0
    }

    /// This id, unless it is a guest's.
    pub(crate) fn with_key(self) -> Option<Self> {
        (!self.is_guest()).then_some(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rating {
    pub(crate) points: i32,
    /// Too few recent matches for the figure to be trusted; shown with a `?`.
    pub(crate) provisional: bool,
}

impl Rating {
    pub(crate) const UNRATED: Self = Self { points: 1500, provisional: true };
    /// For pages that show a provisional rating.
    pub(crate) const QUESTION_MARK_NOTE: &str = "A rating with a ? is still a guess, from few matches.";
}

impl std::fmt::Display for Rating {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{}{}", self.points, if self.provisional { "?" } else { "" }))
    }
}

/// A player as others see them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Player {
    pub(crate) id: PlayerId,
    pub(crate) name: Name,
    pub(crate) bot: bool,
    /// Only the games in which they have played a rated match.
    pub(crate) ratings: Vec<(GameKind, Rating)>,
    pub(crate) beaten: Beaten,
    pub(crate) learner: Arc<Learner>,
}

impl Player {
    pub(crate) fn rating(&self, game: GameKind) -> Option<Rating> {
        self.ratings.iter().find(|(rated, _)| *rated == game).map(|(_, rating)| *rating)
    }
}

/// A player as they know themselves, shared by all their sessions.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Identity {
    pub(crate) player: Player,
    pub(crate) settings: Settings,
    pub(crate) blocked: Vec<PlayerId>,
}
