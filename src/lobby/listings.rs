//! The unfinished tournaments, as their tasks have described them.

use std::sync::Arc;

use super::changes::Changed;
use crate::protocol::{PlayerId, TournamentCard};

/// Lets the lobby list tournaments, and put them on their members' agendas, without asking their tasks.
#[derive(Default)]
pub(super) struct Listings {
    /// Oldest first. The host's limit on tournaments keeps the list short.
    all: Vec<Listing>,
    changed: Vec<Changed>,
}

struct Listing {
    card: Arc<TournamentCard>,
    /// The organiser and the entrants, sorted.
    members: Vec<PlayerId>,
}

impl Listing {
    fn has_member(&self, player: PlayerId) -> bool {
        self.members.binary_search(&player).is_ok()
    }
}

impl Listings {
    /// Adds or updates a tournament. One that is over is taken off the list.
    pub(super) fn set(&mut self, card: TournamentCard, members: Vec<PlayerId>) {
        let new = Listing { card: Arc::new(card), members };
        if let Some(old) = self.all.iter_mut().find(|old| old.card.code == new.card.code) {
            // When somebody joins or leaves, the other members' agendas need not be sent again.
            let stage = |card: &TournamentCard| {
                (card.status, card.due, card.rounds.map(|rounds| rounds.current), card.next_round)
            };
            let affects_all = stage(&old.card) != stage(&new.card);
            for (one, other) in [(&*old, &new), (&new, &*old)] {
                let affected = one.members.iter().filter(|player| affects_all || !other.has_member(**player));
                self.changed.extend(affected.copied().map(Changed::from));
            }
            *old = new;
        } else {
            self.changed.extend(new.members.iter().copied().map(Changed::from));
            self.all.push(new);
        }
        self.all.retain(|listing| !listing.card.status.is_over());
    }

    /// Those that the player organises or has entered.
    pub(super) fn of(&self, player: PlayerId) -> impl Iterator<Item = &Arc<TournamentCard>> {
        self.all.iter().filter(move |listing| listing.has_member(player)).map(|listing| &listing.card)
    }

    /// Those that are shown to everybody.
    pub(super) fn listed(&self) -> impl Iterator<Item = &Arc<TournamentCard>> {
        self.all.iter().map(|listing| &listing.card).filter(|card| card.plan.listed)
    }

    /// The players whom changes have affected since the last call.
    pub(super) fn take_changed(&mut self) -> Vec<Changed> {
        std::mem::take(&mut self.changed)
    }
}
