//! One task that knows who is here, who has invited whom, and which matches exist.
//!
//! It handles each request whole, and never waits for a session or a table. Each duty is a type that knows nothing
//! of [`LobbyState`]:
//!
//! | Part | Duty |
//! |---|---|
//! | [`Roster`] | The players who are online, and their sessions |
//! | [`Invitations`] | Invitations and open tables |
//! | [`Seeks`], [`QuickPairing`](quick::QuickPairing) | The queue for quick matches, and who is paired with whom |
//! | [`Starts`], [`OpenMatches`] | Matches that are being stored, and those that are under way |
//! | [`Whereabouts`] | Who is free to be taken to a new match |
//! | [`Walkouts`] | Cooldowns for leaving matches with strangers |
//! | [`Listings`] | The unfinished tournaments |
//! | [`News`], [`Showcase`], [`Achievements`] | What everybody in the lobby is shown |
//!
//! A part notes whom its changes affect, and [`LobbyState::flush`] tells them after each request. `LobbyState`
//! coordinates the parts. Its loop is in this file, and its other methods are in `presence`, `matchmaking`, `finding`,
//! `returning`, `reports` and `queries`.

mod achievements;
mod changes;
mod conduct;
mod daily;
mod directory;
mod finding;
mod handle;
mod invitations;
mod listings;
mod matchmaking;
mod moderation;
mod new_match;
mod news;
mod open_match;
mod open_matches;
mod paired;
mod pending;
mod pending_match;
mod presence;
mod queries;
mod quick;
mod reports;
mod returning;
mod roster;
mod seeks;
mod showcase;
mod starts;
#[cfg(test)]
mod tests;
mod waiters;
mod whereabouts;
mod writes;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{broadcast, mpsc};
use tokio::time::Instant;

use achievements::Achievements;
use conduct::Walkouts;
use daily::Daily;
pub(crate) use finding::{FoundTable, WantedTable};
use handle::Request;
pub(crate) use handle::{IdentityChange, Lobby, LobbyMembership, Matchmaking};
use invitations::Invitations;
use listings::Listings;
pub(crate) use moderation::{Kick, Kicked};
use new_match::NewMatch;
use news::News;
use open_matches::OpenMatches;
pub(crate) use paired::{PairedMatch, PairedPlayer};
use pending_match::PendingMatch;
pub(crate) use queries::PlayersSeat;
use roster::Roster;
pub(crate) use roster::{FaceWants, Location, SessionInfo};
use seeks::Seeks;
use showcase::Showcase;
use starts::Starts;
use waiters::Waiters;
pub(crate) use whereabouts::Availability;
use whereabouts::Whereabouts;
use writes::DeferredWrite;

use crate::config::LiveConfig;
use crate::mailbox::{Reply, until};
use crate::metrics::Metrics;
use crate::pool::Pool;
use crate::protocol::{MatchId, Refusal, TournamentCode};
use crate::store::{Store, StoreError};
use crate::table::{Report, TableServices};

/// The length of each of the lobby's queues.
const QUEUE: usize = 1024;
/// A crash forgets the uptime since it was last stored, which gives that time back to whoever was to move. So it is
/// stored often while any clock runs, and seldom otherwise.
const STORE_UPTIME_WITH_CLOCKS: Duration = Duration::from_secs(1);
const STORE_UPTIME_WITHOUT_CLOCKS: Duration = Duration::from_secs(60);

/// The state of the lobby's task. Other tasks see it only inside [`Lobby::read`].
pub(crate) struct LobbyState {
    services: Arc<TableServices>,
    roster: Roster,
    invitations: Invitations,
    seeks: Seeks,
    starts: Starts,
    matches: OpenMatches,
    walkouts: Walkouts,
    listings: Listings,
    news: News,
    showcase: Showcase,
    achievements: Achievements,
    daily: Daily,
    waiters: Waiters,
    /// Is sent the tournament of each match that ends.
    tournament_endings: broadcast::Sender<TournamentCode>,
    uptime_stored: Instant,
}

impl Lobby {
    /// Loads the unfinished matches and the stored invitations, and starts the task. It runs until every handle
    /// is dropped.
    pub(crate) async fn start(
        config: LiveConfig,
        store: Store,
        pool: Pool,
        metrics: Metrics,
    ) -> Result<Self, StoreError> {
        let (reports, report_queue) = mpsc::channel(QUEUE);
        let (sender, requests) = mpsc::channel(QUEUE);
        let endings = broadcast::Sender::new(QUEUE);
        let settings = config.get();
        let mut state = LobbyState {
            services: Arc::new(TableServices { config, store: store.clone(), pool, metrics, reports }),
            roster: Roster::default(),
            invitations: Invitations::new(settings.play.refusal_wait()),
            seeks: Seeks::default(),
            starts: Starts::default(),
            matches: OpenMatches::default(),
            walkouts: Walkouts::new(settings.play.walkout_wait()),
            listings: Listings::default(),
            news: News::new(),
            showcase: Showcase::default(),
            achievements: Achievements::default(),
            daily: Daily::load(&store).await?,
            waiters: Waiters::default(),
            tournament_endings: endings.clone(),
            uptime_stored: Instant::now(),
        };
        for stored in store.unfinished().await? {
            state.matches.restore(stored, &state.services);
        }
        for (invitation, from, to) in store.invitations().await? {
            state.invitations.restore(PendingMatch::restored(invitation, from, &to, store.now()));
        }
        tokio::spawn(state.run(requests, report_queue, writes::start(store)));
        Ok(Self { sender, endings })
    }
}

impl LobbyState {
    async fn run(
        mut self,
        mut requests: mpsc::Receiver<Request>,
        mut reports: mpsc::Receiver<(MatchId, Report)>,
        writer: mpsc::Sender<DeferredWrite>,
    ) {
        loop {
            tokio::select! {
                biased;
                // Reports come first, so that a request never finds a match in an older state than its sender has seen.
                Some((id, report)) = reports.recv() => self.guarded(|lobby| lobby.handle_report(id, report)),
                () = until(self.next_deadline()) => self.guarded(Self::meet_deadlines),
                request = requests.recv() => match request {
                    Some(request) => self.guarded(|lobby| lobby.handle_request(request)),
                    None => return,
                },
            }
            // This is the lobby's only wait for the disk, and it waits only if the queue of writes is full.
            for write in self.invitations.take_writes() {
                let _ = writer.send(write).await;
            }
        }
    }

    /// Does some work and then flushes. A panic is contained, so that it cannot close the lobby for everybody. The
    /// panic hook logs it.
    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        let _ = catch_unwind(AssertUnwindSafe(|| {
            work(self);
            self.flush();
        }));
    }

    /// Posts the events that a request has caused, and only then answers it.
    fn reply<T>(&mut self, reply: Reply<T>, answer: Result<T, Refusal>) {
        self.flush();
        let _ = reply.send(answer);
    }

    /// Replies with the result of `work`.
    fn answer<T>(&mut self, reply: Reply<T>, work: impl FnOnce(&mut Self) -> Result<T, Refusal>) {
        let answer = work(self);
        self.reply(reply, answer);
    }

    fn handle_request(&mut self, request: Request) {
        match request {
            Request::Read(read) => read(self),
            Request::HoldName { session, hold, reply } => {
                self.answer(reply, |lobby| Ok(lobby.roster.hold_name(session, hold)));
            }
            Request::ReleaseName(session) => self.roster.release_name(session),
            Request::Enter { session, info, identity, reply } => {
                self.answer(reply, |lobby| Ok(lobby.enter(session, *info, *identity)));
            }
            Request::Leave { session, on_purpose } => self.leave(session, on_purpose),
            Request::Moved(session, to) => self.moved(session, to),
            Request::ChangeFace { session, wants, reply } => {
                self.answer(reply, |lobby| lobby.change_face(session, wants));
            }
            Request::Follow { session, reply } => self.answer(reply, |lobby| lobby.follow(session)),
            Request::TakeOverTables { session, reply } => {
                self.answer(reply, |lobby| Ok(lobby.take_over_tables(session)));
            }
            Request::Wait { player, wanted, reply } => self.add_waiter(player, wanted, reply),
            Request::CatchUp(session) => self.catch_up(session),
            Request::ChangeIdentity { player, change, reply } => {
                self.change_identity(player, change);
                self.reply(reply, Ok(()));
            }
            Request::Matchmaking { session, request, reply } => {
                self.handle_matchmaking(session, request, reply)
            }
            Request::Find { session, wanted, reply } => {
                self.answer(reply, |lobby| lobby.find(session, wanted));
            }
            Request::Say { session, text, reply } => self.answer(reply, |lobby| lobby.say(session, text)),
            Request::Freeze { player, reply } => self.answer(reply, |lobby| Ok(lobby.freeze(player))),
            Request::Wake { id, reply } => {
                self.answer(reply, |lobby| Ok(lobby.matches.wake(id, &lobby.services)));
            }
            Request::StartPaired { paired, reply } => self.start_paired(*paired, reply),
            Request::ListTournament { card, members, reply } => {
                if card.plan.listed {
                    self.news.mark_stale();
                }
                self.listings.set(*card, members);
                self.reply(reply, Ok(()));
            }
            Request::DailySolved { player, day, solvers } => self.daily_solved(player, day, solvers),
            Request::Transfer { matches, from, to, name, reply } => {
                let awake =
                    matches.into_iter().filter_map(|id| self.matches.transfer(id, from, to, &name)).collect();
                self.reply(reply, Ok(awake));
            }
            Request::Unfreeze(player) => self.starts.unfreeze(player),
            Request::WithdrawAll(player) => self.withdraw(player, |_| true),
            Request::Kick { whom, reason, reply } => {
                let waiting_tables = self.invitations.close_waiting_tables(&self.roster, &whom);
                self.reply(reply, Ok(Kicked { names: whom.apply(&self.roster, &reason), waiting_tables }));
            }
            Request::ConfirmWrites(reply) => self.invitations.confirm_writes(reply),
        }
    }

    fn whereabouts(&self) -> Whereabouts<'_> {
        Whereabouts { roster: &self.roster, matches: &self.matches, starts: &self.starts }
    }

    fn has_chat(&self) -> bool {
        self.services.config.get().server.chat
    }

    fn next_deadline(&self) -> Option<Instant> {
        let deadlines = [
            self.invitations.pending().due(),
            self.seeks.due(),
            self.matches.due(),
            self.news.due(),
            Some(self.daily.due()),
            self.uptime_due(),
        ];
        deadlines.into_iter().flatten().min()
    }

    /// When the uptime is next to be stored. With no unfinished match, it need not be.
    fn uptime_due(&self) -> Option<Instant> {
        let interval = if self.matches.has_timed_match() {
            STORE_UPTIME_WITH_CLOCKS
        } else {
            STORE_UPTIME_WITHOUT_CLOCKS
        };
        (self.matches.unfinished() > 0).then_some(self.uptime_stored + interval)
    }

    /// Gives each part one step of whatever work is due. The loop comes back here while there is more.
    fn meet_deadlines(&mut self) {
        let now = Instant::now();
        self.invitations.expire_due(&self.roster, now);
        if self.seeks.take_retry(now) {
            self.pair_seekers();
        }
        self.matches.wake_due(now, &self.services);
        if self.uptime_due().is_some_and(|at| at <= now) {
            self.uptime_stored = now;
            self.services.store.store_uptime();
        }
        if self.daily.take_new_day(now) {
            self.news.mark_stale();
        }
        if self.news.take_snapshot_due(now) {
            self.news.publish(self.snapshot());
        }
        self.news.serve(now);
    }
}
