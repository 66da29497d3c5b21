//! What is settled when a match starts, and the shapes in which a match is stored.

use std::ops::{Add, Sub};
use std::time::Duration;

use crate::games::{Level, Seat, Variant};
use crate::protocol::{JoinCode, MatchId, Name, PlayerId, Reason, SeatInfo, SeatKind, Stakes, Terms};

/// Milliseconds for which the server has been up, summed over all its runs.
///
/// Clocks and claims count in it, so time spent down is charged to nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Uptime(pub(crate) u64);

impl Add<Duration> for Uptime {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(u64::try_from(duration.as_millis()).unwrap_or(u64::MAX)))
    }
}

impl Sub for Uptime {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setup {
    pub(crate) id: MatchId,
    pub(crate) terms: Terms,
    /// Seat 0 starts the first round.
    pub(crate) seats: Vec<SeatSetup>,
    /// The order of seats was drawn by lot.
    pub(crate) tossed: bool,
    pub(crate) join_code: Option<JoinCode>,
    pub(crate) origin: Origin,
}

/// How the players came together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// Nobody else had to agree.
    Solo,
    Invitation,
    OpenTable,
    QuickMatch,
    /// A rematch, or a match begun again.
    Rematch,
    Tournament,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SeatSetup {
    pub(crate) owner: Owner,
    /// Somebody else at the owner's keyboard, under a name of their own.
    pub(crate) local: bool,
    /// When loaded, an account's own seat bears the account's present name.
    pub(crate) name: Name,
    pub(crate) mark: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    /// A player with a key, or a guest.
    Account(PlayerId),
    Computer(Level),
    /// An account that has since been deleted.
    Deleted,
}

impl Owner {
    pub(crate) fn is_person(self) -> bool {
        !matches!(self, Self::Computer(_))
    }

    pub(crate) fn player(self) -> Option<PlayerId> {
        if let Self::Account(account) = self { Some(account) } else { None }
    }

    pub(crate) fn is_guest(self) -> bool {
        self.player().is_some_and(PlayerId::is_guest)
    }
}

impl SeatSetup {
    pub(crate) fn info(&self) -> SeatInfo {
        let kind = match self.owner {
            _ if self.local => SeatKind::Local,
            owner if owner.is_guest() => SeatKind::Guest,
            Owner::Account(_) | Owner::Deleted => SeatKind::Member,
            Owner::Computer(level) => SeatKind::Computer(level),
        };
        SeatInfo { name: self.name.clone(), kind, mark: self.mark.clone() }
    }
}

/// What these seats play for, unless they choose not to be rated.
fn usual_stakes(terms: Terms, seats: &[SeatSetup]) -> Stakes {
    let own = || seats.iter().filter(|seat| !seat.local);
    let with_keys = own().filter_map(|seat| seat.owner.player()?.with_key()).count();
    let computers = own().filter(|seat| !seat.owner.is_person()).count();
    match (seats.len(), own().count(), with_keys, computers) {
        (2, 2, 2, _) => Stakes::Rated,
        (2, 2, _, 1) if !terms.game.is_practice(terms.size) => Stakes::Computer,
        _ if share_a_keyboard(seats) => Stakes::Unrecorded,
        _ => Stakes::Casual,
    }
}

fn share_a_keyboard(seats: &[SeatSetup]) -> bool {
    let mut people = seats.iter().map(|seat| seat.owner).filter(|owner| owner.is_person());
    people.next().is_none_or(|first| people.all(|owner| owner == first))
}

impl Setup {
    /// A new match between these seats, in this order.
    pub(crate) fn new(terms: Terms, seats: Vec<SeatSetup>, origin: Origin) -> Self {
        let terms = Terms { stakes: usual_stakes(terms, &seats), ..terms };
        Self { id: MatchId::random(), terms, seats, tossed: false, join_code: None, origin }
    }

    /// The same match with no ratings at stake.
    pub(crate) fn casual(mut self) -> Self {
        if self.terms.is_rated() {
            self.terms.stakes = Stakes::Casual;
        }
        self
    }

    /// Somebody else has arranged it, so it cannot be aborted, taken back or played again.
    pub(crate) fn is_binding(&self) -> bool {
        self.origin == Origin::Tournament
    }

    pub(crate) fn variant(&self) -> Variant {
        Variant { game: self.terms.game, size: self.terms.size, seats: self.seats.len() }
    }

    pub(crate) fn owner(&self, seat: Seat) -> Option<Owner> {
        self.seats.get(seat.index()).map(|seat| seat.owner)
    }

    pub(crate) fn is_person(&self, seat: Seat) -> bool {
        self.owner(seat).is_some_and(Owner::is_person)
    }

    pub(crate) fn all_seats(&self) -> impl Iterator<Item = Seat> + use<> {
        (0..self.seats.len()).map(Seat::new)
    }

    pub(crate) fn seats_of(&self, owner: Owner) -> impl Iterator<Item = Seat> {
        self.all_seats().filter(move |seat| self.owner(*seat) == Some(owner))
    }

    /// Every person in the match sits at one keyboard, and no tournament waits for its result.
    pub(crate) fn is_solo(&self) -> bool {
        share_a_keyboard(&self.seats) && !self.is_binding()
    }

    /// Whoever leaves this table loses time to somebody else.
    pub(crate) fn is_timed_between_people(&self) -> bool {
        self.terms.clock.is_some() && !self.is_solo()
    }

    /// Each player who has a seat, once.
    pub(crate) fn players(&self) -> Vec<PlayerId> {
        let mut players = Vec::new();
        for player in self.seats.iter().filter_map(|seat| seat.owner.player()) {
            if !players.contains(&player) {
                players.push(player);
            }
        }
        players
    }

    /// Gives one player's seats to another, who has this name.
    pub(crate) fn transfer(&mut self, from: PlayerId, to: PlayerId, name: &Name) {
        self.rename(Owner::Account(from), name);
        for seat in self.seats.iter_mut().filter(|seat| seat.owner == Owner::Account(from)) {
            seat.owner = Owner::Account(to);
        }
    }

    /// Renames the owner's own seats. Others at their keyboard keep their names.
    pub(crate) fn rename(&mut self, owner: Owner, name: &Name) {
        for seat in self.seats.iter_mut().filter(|seat| seat.owner == owner && !seat.local) {
            seat.name = name.clone();
        }
    }

    /// The name of the owner's own seat, or else of the first at their keyboard.
    pub(crate) fn name_of(&self, owner: Owner) -> Name {
        let seats = self.seats.iter().filter(|seat| seat.owner == owner);
        seats.min_by_key(|seat| seat.local).map_or_else(Name::deleted, |seat| seat.name.clone())
    }
}

/// One entry of a match's log, as stored.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LogLine {
    pub(crate) at: Uptime,
    pub(crate) text: String,
}

/// How a match ended, before any rating is worked out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ending {
    pub(crate) winner: Option<Seat>,
    pub(crate) reason: Reason,
    /// It was played out, two seats had moved, or a loser had seen their cards. If not,
    /// the match goes on nobody's record.
    pub(crate) counted: bool,
    /// The seats that the result counts against. In a draw, all the others drew.
    pub(crate) losers: Vec<Seat>,
    pub(crate) score: Vec<u8>,
    pub(crate) hinted: bool,
    /// It took less than a minute, or was given up after very few moves.
    pub(crate) quick: bool,
}
