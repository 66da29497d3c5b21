//! One match that waits for its players: an invitation or an open table.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

use super::{Roster, SessionInfo};
use crate::games::Level;
use crate::mailbox::SessionId;
use crate::protocol::{
    Challenge, ErrorCode, First, Invitation, JoinCode, MatchId, Name, Pending, Player, PlayerId, Proposal,
    QuickTerms, Refusal, SeatWish, Symbol,
};
use crate::scoresheet::{NewSeat, Origin, Owner, Setup, Uptime, line_up};
use crate::store::StoredInvitation;

/// A proposed match, and who has agreed to it so far.
#[derive(Clone)]
pub(super) struct PendingMatch {
    /// The id that the match will have.
    pub(super) id: MatchId,
    pub(super) proposal: Proposal,
    /// One for each of the proposal's seats.
    pub(super) seats: Vec<PendingSeat>,
    pub(super) host: Participant,
    /// While it waits for its host to connect again: the session that they lost.
    pub(super) lost_session: Option<Arc<LostSession>>,
    pub(super) origin: Origin,
    /// Set if it has an open seat.
    pub(super) code: Option<JoinCode>,
    /// It invites a player who was away. Such an invitation is stored, and outlasts sessions and restarts.
    pub(super) lasting: bool,
    /// The deadline as a date, for players to see.
    expires: Timestamp,
    pub(super) deadline: Instant,
}

/// A host's session whose connection was lost. A kick or a ban that would have ended it also closes its tables.
pub(super) struct LostSession {
    pub(super) id: SessionId,
    pub(super) info: SessionInfo,
}

/// Where an open table goes when it leaves a session.
pub(super) enum Heir {
    Session(SessionId),
    /// It waits for its host to connect again.
    Nobody(Arc<LostSession>),
}

/// Who has a seat, or may take it.
#[derive(Clone)]
pub(super) enum PendingSeat {
    /// The host's own, or that of somebody at their keyboard.
    Host {
        local: Option<Name>,
        mark: Option<Symbol>,
    },
    Computer(Level),
    Invited(Player),
    Open,
    Taken(Participant),
}

/// A player who has agreed to play.
#[derive(Clone)]
pub(super) struct Participant {
    pub(super) player: Player,
    pub(super) owner: Owner,
    /// The session in which they agreed; `None` after a restart, and while a table waits for its host.
    pub(super) session: Option<SessionId>,
}

impl Participant {
    pub(super) fn new(player: Player, session: Option<SessionId>) -> Self {
        Self { owner: Owner::Account(player.id), player, session }
    }

    /// The player of a session that is agreeing to play.
    pub(super) fn of(roster: &Roster, session: SessionId) -> Result<Self, Refusal> {
        let player = roster.identity(session)?.player.clone();
        Ok(Self::new(player, Some(session)))
    }
}

impl PendingSeat {
    /// The host sits here, and not somebody who shares their keyboard.
    fn is_hosts_own(&self) -> bool {
        matches!(self, Self::Host { local: None, .. })
    }

    fn player(&self) -> Option<&Player> {
        match self {
            Self::Invited(player) | Self::Taken(Participant { player, .. }) => Some(player),
            _ => None,
        }
    }

    fn is_unfilled(&self) -> bool {
        matches!(self, Self::Invited(_) | Self::Open)
    }
}

impl PendingMatch {
    /// `invited` has a player for each seat that invites one, in order.
    pub(super) fn new(proposal: Proposal, host: Participant, invited: Vec<Player>) -> Self {
        let origin = if proposal.seats.contains(&SeatWish::Open) {
            Origin::OpenTable
        } else if invited.is_empty() {
            Origin::Solo
        } else {
            Origin::Invitation
        };
        let mut invited = invited.into_iter();
        let seat = |wish: &SeatWish| match wish {
            SeatWish::Me { mark } => PendingSeat::Host { local: None, mark: mark.clone() },
            SeatWish::Local { name, mark } => {
                PendingSeat::Host { local: Some(name.clone()), mark: mark.clone() }
            }
            SeatWish::Computer(level) => PendingSeat::Computer(*level),
            SeatWish::Invited(_) => invited.next().map_or(PendingSeat::Open, PendingSeat::Invited),
            SeatWish::Open => PendingSeat::Open,
        };
        let seats = proposal.seats.iter().map(seat).collect();
        let id = MatchId::random();
        let expires = Timestamp::now();
        let deadline = Instant::now();
        let mut pending = Self {
            id,
            proposal,
            seats,
            host,
            lost_session: None,
            origin,
            code: None,
            lasting: false,
            expires,
            deadline,
        };
        // Lining the seats up settles the stakes, which an invitation must state.
        pending.proposal.terms = pending.line_up(|_| None).terms;
        pending
    }

    /// The full match of two players whom the queue has paired.
    pub(super) fn quick(QuickTerms { terms, rated }: QuickTerms, [host, other]: [Participant; 2]) -> Self {
        let seats = vec![SeatWish::Me { mark: None }, SeatWish::Open];
        let mut pending = Self::new(Proposal { rated, ..Proposal::new(terms, seats) }, host, Vec::new());
        pending.seats[1] = PendingSeat::Taken(other);
        pending.origin = Origin::QuickMatch;
        pending
    }

    /// A lasting invitation, loaded from the store.
    pub(super) fn restored(stored: StoredInvitation, from: Player, to: &Player, now: Uptime) -> Self {
        let fresh = Self::new(stored.proposal, Participant::new(from, None), vec![to.clone()]);
        let mut pending = Self { id: stored.id, lasting: true, ..fresh };
        pending.expire_after(stored.expires - now);
        pending
    }

    /// `None` unless it is a lasting invitation.
    pub(super) fn to_store(&self, now: Uptime) -> Option<StoredInvitation> {
        Some(StoredInvitation {
            id: self.id,
            from: self.host.player.id.with_key().filter(|_| self.lasting)?,
            to: self.awaited().next()?.id.with_key()?,
            proposal: self.proposal.clone(),
            expires: now + self.deadline.saturating_duration_since(Instant::now()),
        })
    }

    pub(super) fn expire_after(&mut self, life: Duration) {
        self.expires = Timestamp::now().checked_add(life).unwrap_or(Timestamp::MAX);
        self.deadline = Instant::now() + life;
    }

    /// The match as it would start now, supposing a player with a key in each open seat. `usual_mark` gives the
    /// mark in a player's settings.
    pub(super) fn line_up(&self, usual_mark: impl Fn(PlayerId) -> Option<Symbol>) -> Setup {
        let me = self.seats.iter().position(PendingSeat::is_hosts_own).unwrap_or_default();
        let Proposal { terms, first, .. } = &self.proposal;
        let setup =
            line_up(*terms, self.new_seats(usual_mark), me, first.as_ref(), self.origin, &mut rand::rng());
        let setup = if self.proposal.rated == Some(false) { setup.casual() } else { setup };
        Setup { id: self.id, join_code: self.code, ..setup }
    }

    /// The seats in the order of the proposal, before it is settled who starts.
    pub(super) fn new_seats(&self, usual_mark: impl Fn(PlayerId) -> Option<Symbol>) -> Vec<NewSeat> {
        let unnamed = |owner| NewSeat { owner, local: false, name: Name::computer(None), mark: None };
        let person = |Participant { player, owner, .. }: &Participant, mark: Option<Symbol>| NewSeat {
            name: player.name.clone(),
            mark: mark.or_else(|| usual_mark(player.id)),
            ..unnamed(*owner)
        };
        let new_seat = |seat: &PendingSeat| match seat.clone() {
            PendingSeat::Host { local: Some(name), mark } => {
                NewSeat { owner: self.host.owner, local: true, name, mark }
            }
            PendingSeat::Host { local: None, mark } => person(&self.host, mark),
            PendingSeat::Taken(participant) => person(&participant, None),
            PendingSeat::Invited(player) => unnamed(Owner::Account(player.id)),
            PendingSeat::Open => unnamed(Owner::Account(PlayerId(0))),
            PendingSeat::Computer(level) => unnamed(Owner::Computer(level)),
        };
        self.seats.iter().map(new_seat).collect()
    }

    /// Follows a player's change of name, also where the proposal names them as the one to start.
    pub(super) fn rename(&mut self, player: PlayerId, name: &Name) {
        let others = self.seats.iter_mut().filter_map(|seat| match seat {
            PendingSeat::Invited(player) | PendingSeat::Taken(Participant { player, .. }) => Some(player),
            _ => None,
        });
        for renamed in others.chain([&mut self.host.player]).filter(|known| known.id == player) {
            let old_name = std::mem::replace(&mut renamed.name, name.clone());
            if let Some(First::Named(starter)) = &mut self.proposal.first
                && starter.key() == old_name.key()
            {
                *starter = name.clone();
            }
        }
    }

    pub(super) fn host_id(&self) -> PlayerId {
        self.host.player.id
    }

    /// Its host has asked for a rated match, which a guest cannot play.
    fn is_keys_only(&self) -> bool {
        self.proposal.rated == Some(true)
    }

    pub(super) fn is_full(&self) -> bool {
        !self.seats.iter().any(PendingSeat::is_unfilled)
    }

    /// Everybody but the host who is invited or has sat down.
    pub(super) fn others(&self) -> impl Iterator<Item = &Player> {
        self.seats.iter().filter_map(PendingSeat::player)
    }

    pub(super) fn everybody(&self) -> impl Iterator<Item = PlayerId> {
        self.others().map(|player| player.id).chain([self.host.player.id])
    }

    /// The index of the player's seat. `None` for the host.
    pub(super) fn seat_of(&self, player: PlayerId) -> Option<usize> {
        self.seats.iter().position(|seat| seat.player().is_some_and(|seated| seated.id == player))
    }

    pub(super) fn open_seat(&self) -> Option<usize> {
        self.seats.iter().position(|seat| matches!(seat, PendingSeat::Open))
    }

    /// The invited players who have not accepted yet.
    pub(super) fn awaited(&self) -> impl Iterator<Item = &Player> {
        self.seats.iter().filter(|seat| seat.is_unfilled()).filter_map(PendingSeat::player)
    }

    pub(super) fn awaits(&self, player: PlayerId) -> bool {
        self.awaited().any(|invited| invited.id == player)
    }

    /// The host, and those who have sat down.
    pub(super) fn participants(&self) -> impl Iterator<Item = &Participant> {
        let taken = self.seats.iter().filter_map(|seat| match seat {
            PendingSeat::Taken(participant) => Some(participant),
            _ => None,
        });
        std::iter::once(&self.host).chain(taken)
    }

    /// Refuses somebody whom its host has blocked, and a guest if it is only for a rated match.
    pub(super) fn check_admits(&self, roster: &Roster, joiner: PlayerId) -> Result<(), Refusal> {
        if roster.blocked_by(self.host_id()).contains(&joiner) {
            return Err(ErrorCode::Unavailable.because("You cannot join that table."));
        }
        if self.is_keys_only() && joiner.is_guest() {
            let host = &self.host.player.name;
            let why = format!(
                "That table is for a rated match, so you need an SSH key. Or ask {host} for a casual one."
            );
            return Err(ErrorCode::KeyNeeded.because(why));
        }
        Ok(())
    }

    /// As an invited player sees it.
    pub(super) fn invitation(&self) -> Invitation {
        let from = self.host.player.name.clone();
        Invitation {
            sender: self.host.player.id,
            from,
            terms: self.proposal.terms,
            seats: self.seats.len(),
            starter: self.chosen_starter(),
            expires: self.expires,
        }
    }

    pub(super) fn chosen_starter(&self) -> Option<Name> {
        match self.proposal.first.as_ref()? {
            First::Me => Some(self.host.player.name.clone()),
            First::Named(name) => Some(name.clone()),
            First::Toss => None,
            First::Them => match self.seats.iter().find(|seat| !seat.is_hosts_own())? {
                PendingSeat::Invited(player) | PendingSeat::Taken(Participant { player, .. }) => {
                    Some(player.name.clone())
                }
                PendingSeat::Host { local, .. } => local.clone(),
                PendingSeat::Computer(_) | PendingSeat::Open => None,
            },
        }
    }

    pub(super) fn unfilled_seats(&self) -> usize {
        self.seats.iter().filter(|seat| seat.is_unfilled()).count()
    }

    fn open_seats(&self) -> usize {
        self.seats.iter().filter(|seat| matches!(seat, PendingSeat::Open)).count()
    }

    /// As the list of open tables shows it. `None` without a join code.
    pub(super) fn challenge(&self) -> Option<Challenge> {
        let terms = self.proposal.terms;
        let host = &self.host.player;
        let from = host.name.clone();
        let rating = host.rating(terms.game);
        Some(Challenge {
            code: self.code?,
            from,
            rating,
            terms,
            seats: self.seats.len(),
            open_seats: self.open_seats(),
            keys_only: self.is_keys_only(),
        })
    }

    /// As a player who has agreed to it sees it.
    pub(super) fn summary(&self) -> Pending {
        Pending {
            terms: self.proposal.terms,
            awaited: self.awaited().map(|player| player.name.clone()).collect(),
            open_seats: self.open_seats(),
            code: self.code,
            listed: self.proposal.listed,
            keys_only: self.is_keys_only(),
            lasting: self.lasting,
            expires: self.expires,
        }
    }
}
