//! What the lobby shows.

use std::sync::Arc;

use jiff::Timestamp;

use super::{JoinCode, MatchId, Name, Player, Rating, Terms};
use crate::games::GameKind;

/// One snapshot, shared by everybody who looks at it.
#[derive(Debug, Default)]
pub(crate) struct LobbySnapshot {
    /// Everybody online, once each, sorted by [`Name::spelling`].
    pub(crate) people: Vec<Arc<Person>>,
    /// Who waits for a quick match: at most a few, since two who want the same game are paired.
    pub(crate) seeks: Vec<Seek>,
    /// The best of the matches that can be watched, best first.
    pub(crate) live: Vec<LiveMatch>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Person {
    pub(crate) player: Player,
    pub(crate) activity: Activity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    Lobby,
    Waiting(GameKind),
    Playing(GameKind),
    Watching(GameKind),
}

/// `Quick` with the same game joins them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seek {
    pub(crate) name: Name,
    pub(crate) game: GameKind,
    pub(crate) rating: Option<Rating>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LiveMatch {
    pub(crate) id: MatchId,
    pub(crate) terms: Terms,
    pub(crate) players: Vec<(Name, Option<Rating>)>,
    pub(crate) spectators: usize,
}

/// The invitations and matches of one player.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Agenda {
    /// Oldest first.
    pub(crate) invitations: Vec<Invitation>,
    /// Matches that you have proposed or agreed to, and that still wait for somebody.
    pub(crate) pending: Vec<Pending>,
    /// The game for which you wait for a quick match.
    pub(crate) seeking: Option<GameKind>,
    /// Your move first.
    pub(crate) matches: Vec<OwnMatch>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Invitation {
    pub(crate) from: Name,
    pub(crate) terms: Terms,
    pub(crate) seats: usize,
    pub(crate) expires: Timestamp,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pending {
    pub(crate) terms: Terms,
    /// Invited players who have not answered.
    pub(crate) awaited: Vec<Name>,
    pub(crate) open_seats: usize,
    pub(crate) code: Option<JoinCode>,
    /// The invited player was away, so the invitation outlasts this visit.
    pub(crate) lasting: bool,
    pub(crate) expires: Timestamp,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OwnMatch {
    pub(crate) id: MatchId,
    pub(crate) terms: Terms,
    pub(crate) opponents: Vec<Name>,
    pub(crate) your_move: bool,
    /// Nobody else plays in it but computers and people at your keyboard.
    pub(crate) solo: bool,
}
