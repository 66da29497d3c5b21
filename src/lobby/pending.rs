//! Matches that wait for their players: invitations and open tables.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

use super::changes::{Changed, PlayerIndex};
use crate::games::Level;
use crate::mailbox::SessionId;
use crate::protocol::{
    AccountId, Challenge, First, Invitation, JoinCode, MatchId, Name, Pending, Player, PlayerId, Proposal,
    QuickTerms, SeatCode, SeatWish, Symbol,
};
use crate::scoresheet::{NewSeat, Origin, Owner, Setup, Uptime, line_up};
use crate::store::StoredInvitation;

#[derive(Clone)]
pub(super) struct PendingMatch {
    /// The id that the match will have.
    pub(super) id: MatchId,
    pub(super) proposal: Proposal,
    /// One for each of the proposal's seats.
    pub(super) seats: Vec<PendingSeat>,
    pub(super) host: Participant,
    pub(super) origin: Origin,
    pub(super) code: Option<JoinCode>,
    /// Made to a player who was away. It is stored, and outlasts sessions and restarts.
    pub(super) lasting: bool,
    expires: Timestamp,
    deadline: Instant,
}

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
    /// The session in which they agreed; `None` after a restart.
    pub(super) session: Option<SessionId>,
}

impl Participant {
    pub(super) fn new(player: Player, session: Option<SessionId>) -> Self {
        Self { owner: owner_for(&player), player, session }
    }
}

fn owner_for(player: &Player) -> Owner {
    player.id.account().map_or_else(|| Owner::Guest(SeatCode::random()), Owner::Account)
}

impl PendingSeat {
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
        let mut pending =
            Self { id, proposal, seats, host, origin, code: None, lasting: false, expires, deadline };
        // So that an invitation can say what is at stake.
        pending.proposal.terms = pending.line_up(|_| None).terms;
        pending
    }

    pub(super) fn quick(QuickTerms { terms, rated }: QuickTerms, [host, other]: [Participant; 2]) -> Self {
        let seats = vec![SeatWish::Me { mark: None }, SeatWish::Open];
        let mut pending = Self::new(Proposal { rated, ..Proposal::new(terms, seats) }, host, Vec::new());
        pending.seats[1] = PendingSeat::Taken(other);
        pending.origin = Origin::QuickMatch;
        pending
    }

    pub(super) fn restored(stored: StoredInvitation, from: Player, to: &Player, now: Uptime) -> Self {
        let fresh = Self::new(stored.proposal, Participant::new(from, None), vec![to.clone()]);
        let mut pending = Self { id: stored.id, lasting: true, ..fresh };
        pending.expire_after(stored.expires - now);
        pending
    }

    pub(super) fn to_store(&self, now: Uptime) -> Option<StoredInvitation> {
        Some(StoredInvitation {
            id: self.id,
            from: self.host.player.id.account().filter(|_| self.lasting)?,
            to: self.awaited().next()?.id.account()?,
            proposal: self.proposal.clone(),
            expires: now + self.deadline.saturating_duration_since(Instant::now()),
        })
    }

    pub(super) fn expire_after(&mut self, life: Duration) {
        self.expires = Timestamp::now().checked_add(life).unwrap_or(Timestamp::MAX);
        self.deadline = Instant::now() + life;
    }

    /// The match as it would start now, with a player who has a key in each open seat.
    pub(super) fn line_up(&self, usual_mark: impl Fn(PlayerId) -> Option<Symbol>) -> Setup {
        let is_host = |seat: &PendingSeat| matches!(seat, PendingSeat::Host { local: None, .. });
        let me = self.seats.iter().position(is_host).unwrap_or_default();
        let Proposal { terms, first, .. } = &self.proposal;
        let setup =
            line_up(*terms, self.new_seats(usual_mark), me, first.as_ref(), self.origin, &mut rand::rng());
        let setup = if self.proposal.rated == Some(false) { setup.casual() } else { setup };
        Setup { id: self.id, join_code: self.code, ..setup }
    }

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
            PendingSeat::Invited(player) => unnamed(owner_for(&player)),
            PendingSeat::Open => unnamed(Owner::Account(AccountId(0))),
            PendingSeat::Computer(level) => unnamed(Owner::Computer(level)),
        };
        self.seats.iter().map(new_seat).collect()
    }

    pub(super) fn is_full(&self) -> bool {
        !self.seats.iter().any(PendingSeat::is_unfilled)
    }

    /// Everybody but the host who is invited or has sat down.
    pub(super) fn others(&self) -> impl Iterator<Item = &Player> {
        self.seats.iter().filter_map(PendingSeat::player)
    }

    fn everybody(&self) -> impl Iterator<Item = PlayerId> {
        self.others().map(|player| player.id).chain([self.host.player.id])
    }

    pub(super) fn seat_of(&self, player: PlayerId) -> Option<usize> {
        self.seats.iter().position(|seat| seat.player().is_some_and(|it| it.id == player))
    }

    pub(super) fn open_seat(&self) -> Option<usize> {
        self.seats.iter().position(|seat| matches!(seat, PendingSeat::Open))
    }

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

    pub(super) fn invitation(&self) -> Invitation {
        let from = self.host.player.name.clone();
        Invitation {
            sender: self.host.player.id,
            from,
            terms: self.proposal.terms,
            seats: self.seats.len(),
            expires: self.expires,
        }
    }

    pub(super) fn unfilled_seats(&self) -> usize {
        self.seats.iter().filter(|seat| seat.is_unfilled()).count()
    }

    fn open_seats(&self) -> usize {
        self.seats.iter().filter(|seat| matches!(seat, PendingSeat::Open)).count()
    }

    fn challenge(&self) -> Option<Challenge> {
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
        })
    }

    fn summary(&self) -> Pending {
        Pending {
            terms: self.proposal.terms,
            awaited: self.awaited().map(|player| player.name.clone()).collect(),
            open_seats: self.open_seats(),
            code: self.code,
            listed: self.proposal.listed,
            lasting: self.lasting,
            expires: self.expires,
        }
    }
}

/// A pending match is changed by taking it out and inserting it again, which keeps the indexes true.
#[derive(Default)]
pub(super) struct PendingMatches {
    all: HashMap<MatchId, PendingMatch>,
    by_player: PlayerIndex,
    by_code: HashMap<JoinCode, MatchId>,
    by_deadline: BTreeSet<(Instant, MatchId)>,
    /// The listed ones, by deadline, which is oldest first.
    listed: BTreeSet<(Instant, MatchId)>,
    pub(super) listed_changed: bool,
    pub(super) changed: Vec<Changed>,
}

impl PendingMatches {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn insert(&mut self, pending: PendingMatch) {
        for player in pending.everybody() {
            self.by_player.add(player, pending.id);
            self.changed.push(player.into());
        }
        self.by_code.extend(pending.code.map(|code| (code, pending.id)));
        self.by_deadline.insert((pending.deadline, pending.id));
        self.listed_changed |= pending.proposal.listed && self.listed.insert((pending.deadline, pending.id));
        self.all.insert(pending.id, pending);
    }

    pub(super) fn take(&mut self, id: MatchId) -> Option<PendingMatch> {
        let pending = self.all.remove(&id)?;
        for player in pending.everybody() {
            self.by_player.remove(player, id);
            self.changed.push(player.into());
        }
        if let Some(code) = pending.code {
            self.by_code.remove(&code);
        }
        self.by_deadline.remove(&(pending.deadline, id));
        self.listed_changed |= self.listed.remove(&(pending.deadline, id));
        Some(pending)
    }

    pub(super) fn due(&self) -> Option<Instant> {
        self.by_deadline.first().map(|(at, _)| *at)
    }

    pub(super) fn take_expired(&mut self, now: Instant) -> Option<PendingMatch> {
        self.take(self.by_deadline.first().filter(|(at, _)| *at <= now)?.1)
    }

    pub(super) fn with_code(&self, code: JoinCode) -> Option<&PendingMatch> {
        self.all.get(self.by_code.get(&code)?)
    }

    /// Each with its host.
    pub(super) fn challenges(&self) -> impl Iterator<Item = (PlayerId, Challenge)> {
        let listed = self.listed.iter().filter_map(|(_, id)| self.all.get(id));
        listed.filter_map(|pending| Some((pending.host.player.id, pending.challenge()?)))
    }

    /// Those that the player hosts, sits in or is invited to.
    pub(super) fn of(&self, player: PlayerId) -> impl Iterator<Item = &PendingMatch> {
        self.by_player.of(player).iter().filter_map(|id| self.all.get(id))
    }

    pub(super) fn ids_of(&self, player: PlayerId, wanted: impl Fn(&PendingMatch) -> bool) -> Vec<MatchId> {
        self.of(player).filter(|pending| wanted(pending)).map(|pending| pending.id).collect()
    }

    pub(super) fn invitations_to(&self, player: PlayerId) -> impl Iterator<Item = Invitation> {
        self.of(player).filter(move |pending| pending.awaits(player)).map(PendingMatch::invitation)
    }

    pub(super) fn agreed_by(&self, player: PlayerId) -> impl Iterator<Item = Pending> {
        self.of(player).filter(move |pending| !pending.awaits(player)).map(PendingMatch::summary)
    }

    /// The invitation, on the same terms, that the one player whom `mine` invites has sent to its host.
    pub(super) fn crossing(&self, mine: &PendingMatch) -> Option<&PendingMatch> {
        let host = mine.host.player.id;
        let other = mine.awaited().next()?.id;
        self.of(host).find(|theirs| {
            (theirs.host.player.id, theirs.proposal.terms) == (other, mine.proposal.terms)
                && theirs.awaits(host)
                && (theirs.seats.len(), mine.seats.len()) == (2, 2)
        })
    }

    pub(super) fn rename(&mut self, player: PlayerId, name: &Name) {
        for id in self.by_player.of(player) {
            let Some(pending) = self.all.get_mut(id) else { continue };
            self.changed.extend(pending.everybody().map(Changed::from));
            self.listed_changed |= pending.proposal.listed;
            let seated = pending.seats.iter_mut().filter_map(|seat| match seat {
                PendingSeat::Invited(player) | PendingSeat::Taken(Participant { player, .. }) => Some(player),
                _ => None,
            });
            for known in seated.chain([&mut pending.host.player]).filter(|known| known.id == player) {
                let old = std::mem::replace(&mut known.name, name.clone());
                if let Some(First::Named(first)) = &mut pending.proposal.first
                    && first.key() == old.key()
                {
                    *first = name.clone();
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::GameKind;
    use crate::protocol::Terms;

    fn player(id: PlayerId, name: &str) -> Player {
        Player {
            id,
            name: Name::trusted(name),
            bot: false,
            ratings: Vec::new(),
            beaten: Default::default(),
            learner: Default::default(),
        }
    }

    fn ann_invites(other: Player) -> PendingMatch {
        let seats = vec![SeatWish::Me { mark: None }, SeatWish::Invited(other.name.clone())];
        let proposal = Proposal::new(Terms::standard(GameKind::ALL[0]), seats);
        let host = Participant::new(player(PlayerId::Account(AccountId(1)), "ann"), None);
        PendingMatch::new(proposal, host, vec![other])
    }

    #[test]
    fn an_invitation_is_rated_only_between_accounts() {
        assert!(ann_invites(player(PlayerId::Account(AccountId(2)), "bob")).invitation().terms.is_rated());
        assert!(!ann_invites(player(PlayerId::Guest(2), "gus")).invitation().terms.is_rated());
    }

    #[test]
    fn an_expired_invitation_leaves_every_index_and_both_sides_are_noted() {
        let gus = PlayerId::Guest(2);
        let mut all = PendingMatches::default();
        let mut pending = ann_invites(player(gus, "gus"));
        pending.expire_after(Duration::from_secs(60));
        all.insert(pending);
        let due = all.due().unwrap();
        assert!(all.take_expired(due - Duration::from_secs(1)).is_none());
        all.changed.clear();
        assert!(all.take_expired(due).is_some());
        assert_eq!((all.len(), all.of(gus).count(), all.due(), all.changed.len()), (0, 0, None, 2));
    }
}
