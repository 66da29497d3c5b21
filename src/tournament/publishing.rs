//! What a tournament shows: its standings, its place in the lobby, and news for its entrants.

use std::sync::Arc;

use jiff::Timestamp;

use super::Published;
use super::tally::Tally;
use super::task::Task;
use crate::lobby::Availability;
use crate::protocol::{Event, NoticeKind, PlayerId, Standings, TableState, TournamentCard, TournamentStatus};
use crate::store::StoredTournament;

/// For a tournament that has no task.
pub(super) fn of_stored(stored: &StoredTournament) -> Published {
    let seen = |index: usize| (stored.entrants[index].owner.player(), true);
    published(stored, &Tally::of(stored), seen, stored.stage.ended, None)
}

fn published(
    stored: &StoredTournament,
    tally: &Tally,
    seen: impl Fn(usize) -> (Option<PlayerId>, bool),
    due: Option<Timestamp>,
    top_board: Option<Arc<TableState>>,
) -> Published {
    let (players, matches) = tally.rows(stored, seen);
    let card = TournamentCard {
        code: stored.code,
        plan: stored.plan.clone(),
        organiser: stored.organiser_name.clone(),
        status: stored.stage.status,
        entrants: players.len(),
        due,
    };
    Published {
        standings: Arc::new(Standings { card, players, matches, top_board }),
        organiser: stored.organiser,
    }
}

impl Task {
    pub(super) async fn publish(&mut self) {
        let seen =
            |index: usize| (self.player(index), self.presences[index].availability == Availability::Away);
        let published = published(&self.stored, &self.tally, seen, self.due(), self.top_board().await);
        let listing = (published.standings.card.clone(), self.members());
        self.published.send_replace(published);
        if self.listed.as_ref() != Some(&listing) {
            self.listed = Some(listing.clone());
            self.lobby.list_tournament(listing.0, listing.1).await;
        }
    }

    fn due(&self) -> Option<Timestamp> {
        let uptime = match self.status() {
            TournamentStatus::Finished | TournamentStatus::Cancelled => return self.stored.stage.ended,
            TournamentStatus::Open => self.stored.plan.starts_in.and(Some(self.stored.open_until))?,
            TournamentStatus::Running => self.stored.stage.ends?,
        };
        let date = Timestamp::now().checked_add(uptime - self.store.now()).ok()?;
        // It moves only if the uptime has stood still, or the machine's date has been changed.
        let shown = self.listed.as_ref().and_then(|(card, _)| card.due);
        Some(shown.filter(|shown| shown.duration_since(date).as_secs() == 0).unwrap_or(date))
    }

    async fn top_board(&self) -> Option<Arc<TableState>> {
        let best = self.tally.ranking.iter().find_map(|(_, index)| self.tally.scores[*index].in_match);
        let best = best.filter(|_| self.stored.plan.is_live() && !self.stored.plan.terms.private)?;
        self.lobby.read(move |lobby| lobby.awake_table(best)).await.ok()??.position().await.ok()
    }

    /// The organiser and the entrants.
    fn members(&self) -> Vec<PlayerId> {
        let listed = self.stored.entrants.iter().filter(|entrant| entrant.entry.is_listed());
        let entrants = listed.filter_map(|entrant| entrant.owner.player());
        let mut members: Vec<_> = entrants.chain(self.stored.organiser).collect();
        members.sort_unstable();
        members.dedup();
        members
    }

    /// Tells the members that it has started or ended.
    pub(super) async fn announce(&mut self) {
        self.publish().await;
        let event = Event::Tournament(Arc::clone(&self.published.borrow().standings));
        self.lobby.tell_players(self.members(), event).await;
    }

    pub(super) async fn tell(&self, entrants: &[usize], news: String) {
        if entrants.is_empty() {
            return;
        }
        let players = entrants.iter().filter_map(|index| self.player(*index)).collect();
        self.lobby.tell_players(players, NoticeKind::Info.saying(news)).await;
    }
}
