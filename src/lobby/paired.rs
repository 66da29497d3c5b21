//! A match that a tournament has paired, and the sessions that it takes to its table.

use super::{NewMatch, Whereabouts};
use crate::mailbox::SessionId;
use crate::protocol::{ErrorCode, First, MatchId, Name, Refusal, Stakes, Terms};
use crate::scoresheet::{NewSeat, Origin, Owner, Setup, line_up};
use crate::table::Series;

/// A tournament's request to start a match.
pub(crate) struct PairedMatch {
    pub(crate) id: MatchId,
    pub(crate) terms: Terms,
    pub(crate) casual: bool,
    /// The first of them starts.
    pub(crate) players: [PairedPlayer; 2],
}

/// One side of a [`PairedMatch`].
pub(crate) struct PairedPlayer {
    pub(crate) owner: Owner,
    pub(crate) name: Name,
    /// The session that entered the tournament. It is preferred, since another may be showing the standings to a room.
    pub(crate) session: Option<SessionId>,
}

impl PairedMatch {
    /// A timed match is refused unless both players can be seated. A match of days starts without them.
    pub(super) fn into_new_match(self, whereabouts: Whereabouts<'_>) -> Result<NewMatch, Refusal> {
        let is_timed = self.terms.clock.is_some();
        let sessions: Vec<_> =
            self.players.iter().filter_map(|paired| paired.session_to_seat(whereabouts, is_timed)).collect();
        if is_timed && sessions.len() < self.people() {
            return Err(ErrorCode::Unavailable.because("A player is no longer free."));
        }
        let setup = self.setup();
        Ok(NewMatch { series: Series::new(&setup), setup, sessions, asker: None, uses: None })
    }

    fn people(&self) -> usize {
        self.players.iter().filter(|paired| paired.owner.is_person()).count()
    }

    fn setup(&self) -> Setup {
        let new_seat = |paired: &PairedPlayer| NewSeat {
            owner: paired.owner,
            local: false,
            name: paired.name.clone(),
            mark: None,
        };
        let seats = self.players.iter().map(new_seat).collect();
        let lined_up = line_up(self.terms, seats, 0, Some(&First::Me), Origin::Tournament, &mut rand::rng());
        let mut setup = Setup { id: self.id, ..lined_up };
        // The computer keeps the name that it has in the standings.
        for (seat, paired) in setup.seats.iter_mut().zip(&self.players) {
            seat.name = paired.name.clone();
        }
        // Its clock and its seats are the organiser's choice, so it does not count on the computer's ladder.
        if setup.terms.stakes == Stakes::Computer {
            setup.terms.stakes = Stakes::Casual;
        }
        if self.casual { setup.casual() } else { setup }
    }
}

impl PairedPlayer {
    fn session_to_seat(&self, whereabouts: Whereabouts<'_>, is_timed: bool) -> Option<SessionId> {
        let player = self.owner.player()?;
        let entered =
            whereabouts.seatable_sessions(player).find(|(session, _)| Some(*session) == self.session);
        // A session that follows the player's matches comes before the one that entered.
        let preferred = entered.filter(|_| !whereabouts.roster.follows(player));
        if is_timed {
            let free = whereabouts.free_session(player)?;
            return Some(preferred.map_or(free, |(session, _)| session));
        }
        let (session, _) = match preferred {
            Some((_, online)) => preferred.filter(|_| whereabouts.is_idle(online)),
            None => whereabouts.seatable_sessions(player).find(|(_, online)| whereabouts.is_idle(online)),
        }?;
        Some(session)
    }
}
