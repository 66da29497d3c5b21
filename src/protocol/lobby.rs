//! What the lobby shows.

use std::sync::{Arc, OnceLock};

use jiff::Timestamp;

use super::{
    DailyPuzzle, JoinCode, MatchId, Name, Outcome, Player, PlayerId, QuickTerms, Rating, SeatInfo,
    TableState, Terms, TournamentCard, words,
};
use crate::games::GameKind;

/// One snapshot, shared by everybody who looks at it.
#[derive(Debug, Default)]
pub(crate) struct LobbySnapshot {
    /// Everybody online, once each, sorted by [`Name::spelling`].
    pub(crate) people: Vec<Arc<Person>>,
    /// Who waits for a quick match: the few who have waited longest.
    pub(crate) seeks: Vec<Seek>,
    /// The oldest of the listed open tables.
    pub(crate) challenges: Vec<Challenge>,
    /// The oldest of the listed tournaments.
    pub(crate) tournaments: Vec<Arc<TournamentCard>>,
    /// The best of the matches that can be watched, best first.
    pub(crate) live: Vec<LiveMatch>,
    /// The first of `live`, as a spectator sees it.
    pub(crate) featured: Option<Arc<TableState>>,
    /// The latest matches to end that anybody could have watched, newest first.
    pub(crate) recent: Vec<Arc<RecentResult>>,
    pub(crate) daily: Option<Arc<DailyPuzzle>>,
    /// Starts empty: see [`LobbySnapshot::free_first`].
    pub(crate) order: OnceLock<Vec<u32>>,
}

impl LobbySnapshot {
    /// Where somebody stands in `people`.
    pub(crate) fn index_of(&self, name: &Name) -> Option<usize> {
        self.people.binary_search_by(|person| person.player.name.spelling().cmp(name.spelling())).ok()
    }

    /// Indices into `people`: those who are free, and then the rest. The first reader works it out for all.
    pub(crate) fn free_first(&self) -> &[u32] {
        self.order.get_or_init(|| {
            let is_free = |index: &u32| self.people[*index as usize].activity.is_free();
            let (free, busy): (Vec<_>, Vec<_>) = (0..self.people.len() as u32).partition(is_free);
            [free, busy].concat()
        })
    }

    /// Where somebody stands in [`LobbySnapshot::free_first`].
    pub(crate) fn place_among_free_first(&self, name: &Name) -> Option<usize> {
        let rank = |index: usize| (!self.people[index].activity.is_free(), index);
        self.free_first()
            .binary_search_by_key(&rank(self.index_of(name)?), |index| rank(*index as usize))
            .ok()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RecentResult {
    pub(crate) id: MatchId,
    pub(crate) terms: Terms,
    pub(crate) seats: Vec<SeatInfo>,
    pub(crate) outcome: Outcome,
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

impl Activity {
    /// Not at a table, and so able to start a match at once.
    pub(crate) fn is_free(self) -> bool {
        matches!(self, Self::Lobby | Self::Waiting(_))
    }
}

/// An open table that the lobby lists. `Join` with its code takes a seat.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Challenge {
    pub(crate) code: JoinCode,
    pub(crate) from: Name,
    pub(crate) rating: Option<Rating>,
    /// Its stakes are those for a player with a key.
    pub(crate) terms: Terms,
    pub(crate) seats: usize,
    pub(crate) open_seats: usize,
    /// It is only for a rated match, so no guest can join.
    pub(crate) keys_only: bool,
}

impl Challenge {
    pub(crate) fn terms_in_words(&self) -> String {
        let terms = words::with_seats(words::pending_terms(&self.terms, !self.keys_only), self.seats);
        if self.keys_only { format!("{terms}, for players with a key") } else { terms }
    }
}

/// `Quick` with the same terms joins them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seek {
    pub(crate) name: Name,
    pub(crate) wanted: QuickTerms,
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
    /// The quick match that you wait for.
    pub(crate) seeking: Option<QuickTerms>,
    pub(crate) blocked: Vec<PlayerId>,
    /// Those that you organise or have entered. Their counts of entrants may be behind.
    pub(crate) tournaments: Vec<Arc<TournamentCard>>,
    /// Your move first, and among those the most urgent.
    pub(crate) matches: Vec<OwnMatch>,
}

impl Agenda {
    /// The player has invited somebody, opened a table or asked for a quick match.
    pub(crate) fn is_waiting(&self) -> bool {
        self.seeking.is_some() || !self.pending.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Invitation {
    pub(crate) sender: PlayerId,
    pub(crate) from: Name,
    pub(crate) terms: Terms,
    pub(crate) seats: usize,
    /// Who moves first, if the sender has chosen somebody who has a name already.
    pub(crate) starter: Option<Name>,
    pub(crate) expires: Timestamp,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pending {
    pub(crate) terms: Terms,
    /// Invited players who have not answered.
    pub(crate) awaited: Vec<Name>,
    pub(crate) open_seats: usize,
    pub(crate) code: Option<JoinCode>,
    pub(crate) listed: bool,
    /// It is only for a rated match, so no guest can join.
    pub(crate) keys_only: bool,
    /// The invited player was away, so the invitation outlasts this visit.
    pub(crate) lasting: bool,
    pub(crate) expires: Timestamp,
}

impl Pending {
    pub(crate) fn terms_in_words(&self) -> String {
        words::pending_terms(&self.terms, self.open_seats > 0 && !self.keys_only)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OwnMatch {
    pub(crate) id: MatchId,
    pub(crate) terms: Terms,
    pub(crate) opponents: Vec<Name>,
    pub(crate) your_move: bool,
    /// When whoever is to move loses, in a match of days.
    pub(crate) deadline: Option<Timestamp>,
    /// Nobody else plays in it but computers and people at your keyboard.
    pub(crate) solo: bool,
}
