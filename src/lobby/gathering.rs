//! Matches that wait for their players: invitations and open tables.

use std::collections::HashMap;

use jiff::Timestamp;
use tokio::time::Instant;

use crate::games::Level;
use crate::post::Ticket;
use crate::protocol::{
    First, Invitation, JoinCode, MatchId, Name, Pending, Player, PlayerId, Proposal, SeatWish, Symbol,
};

pub(super) struct Gathering {
    pub(super) id: MatchId,
    pub(super) proposal: Proposal,
    /// One for each of the proposal's seats.
    pub(super) chairs: Vec<Chair>,
    pub(super) host: Sitter,
    pub(super) code: Option<JoinCode>,
    /// Made to a player who was away. It is stored, and outlasts visits and restarts.
    pub(super) lasting: bool,
    pub(super) expires: Timestamp,
    pub(super) deadline: Instant,
}

#[derive(Clone)]
pub(super) enum Chair {
    /// The host's own, or that of somebody at their keyboard.
    Host {
        local: Option<Name>,
        mark: Option<Symbol>,
    },
    Computer(Level),
    Invited(Player),
    Open,
    Taken(Sitter),
}

/// A player who has agreed to play.
#[derive(Clone)]
pub(super) struct Sitter {
    pub(super) player: Player,
    /// The session in which they agreed; `None` after a restart.
    pub(super) session: Option<Ticket>,
}

impl Chair {
    /// The chair for a wish; an invitation needs the player that it names.
    pub(super) fn for_wish<E>(
        wish: &SeatWish,
        find: impl FnOnce(&Name) -> Result<Player, E>,
    ) -> Result<Self, E> {
        Ok(match wish {
            SeatWish::Me { mark } => Self::Host { local: None, mark: mark.clone() },
            SeatWish::Local { name, mark } => Self::Host { local: Some(name.clone()), mark: mark.clone() },
            SeatWish::Computer(level) => Self::Computer(*level),
            SeatWish::Invited(name) => Self::Invited(find(name)?),
            SeatWish::Open => Self::Open,
        })
    }

    fn player(&self) -> Option<&Player> {
        match self {
            Self::Invited(player) | Self::Taken(Sitter { player, .. }) => Some(player),
            _ => None,
        }
    }
}

impl Gathering {
    pub(super) fn is_full(&self) -> bool {
        !self.chairs.iter().any(|chair| matches!(chair, Chair::Invited(_) | Chair::Open))
    }

    /// Everybody but the host who is invited or has sat down.
    pub(super) fn others(&self) -> impl Iterator<Item = &Player> {
        self.chairs.iter().filter_map(Chair::player)
    }

    pub(super) fn everybody(&self) -> impl Iterator<Item = PlayerId> {
        self.others().map(|player| player.id).chain([self.host.player.id])
    }

    pub(super) fn chair_of(&self, player: PlayerId) -> Option<usize> {
        self.chairs.iter().position(|chair| chair.player().is_some_and(|it| it.id == player))
    }

    pub(super) fn awaited(&self) -> impl Iterator<Item = &Player> {
        self.chairs.iter().filter(|chair| matches!(chair, Chair::Invited(_))).filter_map(Chair::player)
    }

    pub(super) fn awaits(&self, player: PlayerId) -> bool {
        self.awaited().any(|invited| invited.id == player)
    }

    /// The host, and those who have sat down.
    pub(super) fn sitters(&self) -> impl Iterator<Item = &Sitter> {
        let taken =
            self.chairs.iter().filter_map(|chair| if let Chair::Taken(it) = chair { Some(it) } else { None });
        std::iter::once(&self.host).chain(taken)
    }

    pub(super) fn invitation(&self) -> Invitation {
        let from = self.host.player.name.clone();
        Invitation { from, terms: self.proposal.terms, seats: self.chairs.len(), expires: self.expires }
    }

    fn pending(&self) -> Pending {
        Pending {
            terms: self.proposal.terms,
            awaited: self.awaited().map(|player| player.name.clone()).collect(),
            open_seats: self.chairs.iter().filter(|chair| matches!(chair, Chair::Open)).count(),
            code: self.code,
            lasting: self.lasting,
            expires: self.expires,
        }
    }
}

/// A gathering is changed by taking it out and putting it back, which keeps the indexes true.
#[derive(Default)]
pub(super) struct Gatherings {
    all: HashMap<MatchId, Gathering>,
    by_player: HashMap<PlayerId, Vec<MatchId>>,
    by_code: HashMap<JoinCode, MatchId>,
}

impl Gatherings {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn insert(&mut self, gathering: Gathering) {
        gathering.everybody().for_each(|player| self.by_player.entry(player).or_default().push(gathering.id));
        self.by_code.extend(gathering.code.map(|code| (code, gathering.id)));
        self.all.insert(gathering.id, gathering);
    }

    pub(super) fn take(&mut self, id: MatchId) -> Option<Gathering> {
        let gathering = self.all.remove(&id)?;
        gathering.everybody().for_each(|player| super::register::unindex(&mut self.by_player, player, id));
        gathering.code.map(|code| self.by_code.remove(&code));
        Some(gathering)
    }

    pub(super) fn with_code(&self, code: JoinCode) -> Option<&Gathering> {
        self.all.get(self.by_code.get(&code)?)
    }

    /// Those that the player hosts, sits in or is invited to.
    pub(super) fn of(&self, player: PlayerId) -> impl Iterator<Item = &Gathering> {
        self.by_player.get(&player).into_iter().flatten().filter_map(|id| self.all.get(id))
    }

    pub(super) fn ids_of(&self, player: PlayerId, wanted: impl Fn(&Gathering) -> bool) -> Vec<MatchId> {
        self.of(player).filter(|gathering| wanted(gathering)).map(|gathering| gathering.id).collect()
    }

    pub(super) fn invitations_to(&self, player: PlayerId) -> impl Iterator<Item = Invitation> {
        self.of(player).filter(move |gathering| gathering.awaits(player)).map(Gathering::invitation)
    }

    pub(super) fn pending_for(&self, player: PlayerId) -> impl Iterator<Item = Pending> {
        self.of(player).filter(move |gathering| !gathering.awaits(player)).map(Gathering::pending)
    }

    pub(super) fn rename(&mut self, player: PlayerId, name: &Name) {
        for id in self.by_player.get(&player).into_iter().flatten() {
            let Some(gathering) = self.all.get_mut(id) else { continue };
            let seated = gathering.chairs.iter_mut().filter_map(|chair| match chair {
                Chair::Invited(player) | Chair::Taken(Sitter { player, .. }) => Some(player),
                _ => None,
            });
            for known in seated.chain([&mut gathering.host.player]).filter(|known| known.id == player) {
                let old = std::mem::replace(&mut known.name, name.clone());
                if let Some(First::Named(first)) = &mut gathering.proposal.first
                    && first.key() == old.key()
                {
                    *first = name.clone();
                }
            }
        }
    }
}
