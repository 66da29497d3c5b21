//! The unfinished tournaments, as their tasks have described them.

use std::sync::Arc;

use super::changes::Changed;
use crate::protocol::{PlayerId, TournamentCard};

#[derive(Default)]
pub(super) struct Listings {
    /// Oldest first, each with its organiser and entrants, sorted. The host's limit keeps the list short.
    all: Vec<(Arc<TournamentCard>, Vec<PlayerId>)>,
    pub(super) changed: Vec<Changed>,
}

impl Listings {
    /// One that is over is taken off the list.
    pub(super) fn set(&mut self, card: TournamentCard, members: Vec<PlayerId>) {
        let card = Arc::new(card);
        let index = self.all.iter().position(|(old, _)| old.code == card.code).unwrap_or_else(|| {
            self.all.push((Arc::clone(&card), Vec::new()));
            self.all.len() - 1
        });
        let (old, before) = &self.all[index];
        // One more entrant is no news to the other thousand.
        let concerns_all = (old.status, old.due) != (card.status, card.due);
        for (these, those) in [(before, &members), (&members, before)] {
            let concerned =
                these.iter().filter(|player| concerns_all || those.binary_search(player).is_err());
            self.changed.extend(concerned.map(|player| Changed::from(*player)));
        }
        self.all[index] = (card, members);
        self.all.retain(|(card, _)| !card.status.is_over());
    }

    pub(super) fn of(&self, player: PlayerId) -> impl Iterator<Item = &Arc<TournamentCard>> {
        self.all
            .iter()
            .filter(move |(_, members)| members.binary_search(&player).is_ok())
            .map(|(card, _)| card)
    }

    pub(super) fn listed(&self) -> impl Iterator<Item = &Arc<TournamentCard>> {
        self.all.iter().map(|(card, _)| card).filter(|card| card.plan.listed)
    }
}
