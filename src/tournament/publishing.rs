//! What a tournament shows: its standings, its place in the lobby, and news for its entrants.

use std::sync::Arc;

use jiff::Timestamp;

use super::Published;
use super::rows::{self, Seen};
use super::tally::Tally;
use super::task::Task;
use crate::lobby::Availability;
use crate::protocol::{
    Event, Notice, NoticeKind, PlayerId, Refusal, Standings, TableState, TournamentCard, TournamentStatus,
};
use crate::store::{Entry, Letter, StoredTournament};

/// For a tournament that has no task.
pub(super) fn of_stored(stored: &StoredTournament, tally: &Tally) -> Published {
    let card = stored.card(tally.ranking.len());
    published(stored, tally, |_| Seen { is_away: true, ..Seen::default() }, card, None)
}

fn published(
    stored: &StoredTournament,
    tally: &Tally,
    seen: impl Fn(usize) -> Seen,
    card: TournamentCard,
    top_board: Option<Arc<TableState>>,
) -> Published {
    let (players, row_of) = rows::of(stored, tally, seen);
    let standings = Standings { card, players, row_of, matches: tally.matches.clone(), top_board };
    let removed = stored.entrants.iter().filter(|it| matches!(it.entry, Entry::Removed | Entry::Barred));
    let removed = removed.filter_map(|entrant| entrant.owner.player()).collect();
    Published { standings: Arc::new(standings), organiser: stored.organiser, removed }
}

impl Task {
    pub(super) async fn publish(&mut self) {
        // Once a tournament of days has started, nobody needs to be here, and it no longer keeps looking.
        let follows_presence = self.stored.plan.is_live() || self.status() == TournamentStatus::Open;
        let seen = |index: usize| {
            let in_match = self.tally.scores[index].in_match;
            let is_waiting = in_match.is_some_and(|id| self.roll_call.waiting.contains(&id));
            Seen {
                is_away: follows_presence && self.presences[index].availability == Availability::Away,
                is_waiting,
                awaited_for: is_waiting.then(|| self.time_left_to_tell(index)).flatten(),
            }
        };
        let next_round =
            self.round_break.filter(|it| !it.is_over() && !self.status().is_over()).map(|it| it.shown_end);
        let card = TournamentCard { due: self.due(), next_round, ..self.card() };
        let published = published(&self.stored, &self.tally, seen, card, self.top_board().await);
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
        let mut in_play =
            self.tally.ranking.iter().filter_map(|(_, index)| self.tally.scores[*index].in_match);
        let best = in_play.find(|id| !self.roll_call.waiting.contains(id));
        let best = best.filter(|_| self.stored.plan.is_live() && !self.stored.plan.terms.private)?;
        let mut board =
            self.lobby.read(move |lobby| lobby.awake_table(best)).await.ok()??.position().await.ok()?;
        // The page must not show a name that the organiser has replaced.
        for (seat, entrant) in
            Arc::make_mut(&mut board).seats.iter_mut().zip(self.tally.in_play(best)?.players)
        {
            seat.info.name = self.stored.entrants[entrant].name.clone();
        }
        Some(board)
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

    /// Leaves word of how it ended for the entrants who are not connected, and so will miss the announcement.
    pub(super) async fn write_to_absent(&self) -> Result<(), Refusal> {
        let standings = Arc::clone(&self.published.borrow().standings);
        let places: Vec<_> =
            standings.players.iter().filter_map(|row| Some((row.player?, row.rank))).collect();
        let absent = self.lobby.read(move |lobby| {
            Vec::from_iter(places.into_iter().filter(|(player, _)| lobby.name_of(*player).is_none()))
        });
        let letter = |(player, rank)| {
            let text = standings.news_for_absent(rank);
            (player, Letter::Notice(Notice { kind: NoticeKind::Info, text, match_id: None, paused: None }))
        };
        Ok(self.store.post(absent.await?.into_iter().map(letter).collect()).await?)
    }

    pub(super) async fn tell(&self, entrants: &[usize], news: String) {
        self.notify(entrants, NoticeKind::Info.saying(news)).await;
    }

    /// Tells these entrants why they are no longer paired. Each face adds how to play on, while that is possible.
    pub(super) async fn tell_paused(&self, entrants: &[usize], why: &str) {
        let paused = (!self.card().is_in_last_round()).then_some(self.stored.code);
        let notice = Notice { kind: NoticeKind::Info, text: why.to_owned(), match_id: None, paused };
        self.notify(entrants, Event::Notice(notice)).await;
    }

    async fn notify(&self, entrants: &[usize], notice: Event) {
        if entrants.is_empty() {
            return;
        }
        let players = entrants.iter().filter_map(|index| self.player(*index)).collect();
        self.lobby.tell_players(players, notice).await;
    }
}
