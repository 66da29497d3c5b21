//! Matches that are being stored, and players for whom no match may start.

use std::collections::HashMap;

use super::NewMatch;
use super::changes::PlayerIndex;
use super::pending_match::PendingMatch;
use crate::protocol::{MatchId, PlayerId};
use crate::scoresheet::Origin;
use crate::table::{Seating, SessionAtTable};

/// Keeps a player from being taken into two matches at once, or into one while their account is being removed.
#[derive(Default)]
pub(super) struct Starts {
    storing: HashMap<MatchId, Start>,
    /// Only matches between people.
    by_player: PlayerIndex,
    /// A player is listed once for each live [`Frozen`](super::handle::Frozen).
    frozen: Vec<PlayerId>,
}

/// What the lobby needs in order to complete a start, or to undo it, once the table has reported.
pub(super) struct Start {
    /// Empty for a match at one keyboard, which leaves its player's other plans alone.
    pub(super) players: Vec<PlayerId>,
    /// Those of `players` who are brought to the table.
    pub(super) brought: Vec<PlayerId>,
    pub(super) origin: Origin,
    /// The invitation or open table that the match uses up.
    pub(super) used: Option<PendingMatch>,
}

impl Starts {
    pub(super) fn begin(&mut self, new: &NewMatch, sessions: &[SessionAtTable], used: Option<PendingMatch>) {
        let players = if new.setup.is_solo() { Vec::new() } else { new.setup.players() };
        let is_brought = |player: &PlayerId| {
            let mut own = sessions.iter().filter(|session| session.identity.player.id == *player);
            own.any(|session| session.seating != Seating::Following)
        };
        let brought = players.iter().copied().filter(is_brought).collect();
        for player in &players {
            self.by_player.add(*player, new.setup.id);
        }
        self.storing.insert(new.setup.id, Start { players, brought, origin: new.setup.origin, used });
    }

    /// `None` if the match was not being stored.
    pub(super) fn end(&mut self, id: MatchId) -> Option<Start> {
        let start = self.storing.remove(&id)?;
        for player in &start.players {
            self.by_player.remove(*player, id);
        }
        Some(start)
    }

    /// Whether a match between this player and other people is being stored.
    pub(super) fn is_starting(&self, player: PlayerId) -> bool {
        !self.by_player.of(player).is_empty()
    }

    /// Stops matches from starting for the player, until a matching [`Self::unfreeze`].
    pub(super) fn freeze(&mut self, player: PlayerId) {
        self.frozen.push(player);
    }

    pub(super) fn unfreeze(&mut self, player: PlayerId) {
        if let Some(index) = self.frozen.iter().position(|frozen| *frozen == player) {
            self.frozen.swap_remove(index);
        }
    }

    pub(super) fn is_frozen(&self, player: PlayerId) -> bool {
        self.frozen.contains(&player)
    }
}
