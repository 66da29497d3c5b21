//! Who somebody is.

use std::sync::Arc;

use super::{Beaten, Name, Settings};
use crate::games::GameKind;
use crate::learning::Learner;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct AccountId(pub(crate) i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum PlayerId {
    Account(AccountId),
    /// Lasts for one visit.
    Guest(u64),
}

impl PlayerId {
    pub(crate) fn account(self) -> Option<AccountId> {
        match self {
            Self::Account(id) => Some(id),
            Self::Guest(_) => None,
        }
    }

    pub(crate) fn is_guest(self) -> bool {
        self.account().is_none()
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
    /// A guest's last for the visit.
    pub(crate) beaten: Beaten,
    /// So does this.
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
