//! One task that knows who is here, who has invited whom, and which matches exist.
//!
//! It handles each request whole, and never waits for a session or a table. Each of its parts keeps one kind of
//! thing and notes whom a change concerns; [`LobbyState::flush`] then tells them.

mod changes;
mod conduct;
mod deeds;
mod finding;
mod handle;
mod invitations;
mod listings;
mod moderation;
mod news;
mod open_matches;
mod paired;
mod pending;
mod presence;
mod queries;
mod quick;
mod reports;
mod roster;
mod seeks;
mod showcase;
mod starting;
#[cfg(test)]
mod tests;
mod writes;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{broadcast, mpsc};
use tokio::time::Instant;

use conduct::Conduct;
use deeds::Deeds;
pub(crate) use finding::{FoundTable, WantedTable};
use handle::Request;
pub(crate) use handle::{IdentityChange, Lobby, LobbyMembership, Matchmaking};
use listings::Listings;
pub(crate) use moderation::Kick;
use news::News;
use open_matches::OpenMatches;
pub(crate) use paired::{Availability, PairedMatch, PairedPlayer};
use pending::{PendingMatch, PendingMatches};
pub(crate) use queries::PlayersSeat;
use roster::Roster;
pub(crate) use roster::{FaceWants, Location, SessionInfo};
use seeks::Seeks;
use showcase::Showcase;
use starting::{NewMatch, Starts};
use writes::DeferredWrite;

use crate::config::LiveConfig;
use crate::learning::Day;
use crate::mailbox::{Reply, SessionId, until};
use crate::metrics::Metrics;
use crate::pool::Pool;
use crate::protocol::{Answer, MatchId, Refusal, TournamentCode};
use crate::store::{Store, StoreError, StoredInvitation};
use crate::table::{Report, TableServices};

const QUEUE: usize = 1024;

pub(crate) struct LobbyState {
    services: Arc<TableServices>,
    roster: Roster,
    pending: PendingMatches,
    seeks: Seeks,
    starts: Starts,
    matches: OpenMatches,
    conduct: Conduct,
    listings: Listings,
    /// The tournament of each match that ends.
    endings: broadcast::Sender<TournamentCode>,
    deeds: Deeds,
    news: News,
    showcase: Showcase,
    /// Caused by the request in hand.
    writes: Vec<DeferredWrite>,
    uptime_stored: Instant,
}

impl Lobby {
    /// Runs until every handle is dropped.
    pub(crate) async fn start(
        config: LiveConfig,
        store: Store,
        pool: Pool,
        metrics: Metrics,
    ) -> Result<Self, StoreError> {
        let (reports, inbox) = mpsc::channel(QUEUE);
        let (sender, requests) = mpsc::channel(QUEUE);
        let endings = broadcast::Sender::new(QUEUE);
        let today = Day::today();
        let mut state = LobbyState {
            listings: Listings::default(),
            endings: endings.clone(),
            conduct: Conduct::new(&config.get().play),
            services: Arc::new(TableServices { config, store: store.clone(), pool, metrics, reports }),
            roster: Roster::default(),
            pending: PendingMatches::default(),
            seeks: Seeks::default(),
            starts: Starts::default(),
            matches: OpenMatches::default(),
            deeds: Deeds::new(today, store.solvers(today).await?),
            news: News::new(),
            showcase: Showcase::default(),
            writes: Vec::new(),
            uptime_stored: Instant::now(),
        };
        for stored in store.unfinished().await? {
            state.matches.restore(stored, &state.services);
        }
        for (invitation, from, to) in store.invitations().await? {
            state.pending.insert(PendingMatch::restored(invitation, from, &to, store.now()));
        }
        tokio::spawn(state.run(requests, inbox, writes::start(store)));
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
                // First, so that a request never sees a match older than its sender has.
                Some((id, report)) = reports.recv() => self.guarded(|lobby| lobby.hear(id, report)),
                () = until(self.next_deadline()) => self.guarded(Self::meet_deadlines),
                request = requests.recv() => match request {
                    Some(request) => self.guarded(|lobby| lobby.receive(request)),
                    None => return,
                },
            }
            // The only wait for the disk, and only when `QUEUE` writes are behind already.
            for write in std::mem::take(&mut self.writes) {
                let _ = writer.send(write).await;
            }
        }
    }

    /// A fault in one request must not close the lobby on everybody. The panic hook logs it.
    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        let _ = catch_unwind(AssertUnwindSafe(|| {
            work(self);
            self.flush();
        }));
    }

    /// Does the work, posts what it causes, and only then replies.
    fn answer<T>(&mut self, reply: Reply<T>, work: impl FnOnce(&mut Self) -> Result<T, Refusal>) {
        let answer = work(self);
        self.flush();
        let _ = reply.send(answer);
    }

    fn receive(&mut self, request: Request) {
        match request {
            Request::Read(read) => read(self),
            Request::HoldName { session, hold, reply } => {
                self.answer(reply, |lobby| Ok(lobby.roster.hold_name(session, hold)));
            }
            Request::ReleaseName(session) => self.roster.release_name(session),
            Request::Enter { session, info, identity, reply } => {
                self.answer(reply, |lobby| Ok(lobby.enter(session, *info, *identity)));
            }
            Request::Leave(session) => self.leave(session),
            Request::Moved(session, to) => self.moved(session, to),
            Request::ChangeFace { session, wants, reply } => {
                self.answer(reply, |it| it.change_face(session, wants))
            }
            Request::Follow { session, reply } => self.answer(reply, |lobby| lobby.follow(session)),
            Request::CatchUp(session) => self.catch_up(session),
            Request::ChangeIdentity { player, change, reply } => {
                self.change_identity(player, change);
                self.answer(reply, |_| Ok(()));
            }
            Request::Matchmaking { session, request, reply } => self.make_match(session, request, reply),
            Request::Find { session, wanted, reply } => {
                self.answer(reply, |lobby| lobby.find(session, wanted))
            }
            Request::Say { session, text, reply } => self.answer(reply, |lobby| lobby.say(session, text)),
            Request::Freeze { player, reply } => self.answer(reply, |lobby| Ok(lobby.freeze(player))),
            Request::Wake { id, reply } => {
                self.answer(reply, |lobby| Ok(lobby.matches.wake(id, &lobby.services)))
            }
            Request::StartPaired { paired, reply } => self.start_paired(*paired, reply),
            Request::ListTournament { card, members, reply } => self.answer(reply, |lobby| {
                lobby.news.snapshot_is_old |= card.plan.listed;
                lobby.listings.set(*card, members);
                Ok(())
            }),
            Request::DailySolved { player, day, solvers } => self.daily_solved(player, day, solvers),
            Request::Unfreeze(player) => self.starts.unfreeze(player),
            Request::WithdrawAll(player) => self.withdraw(player, |_| true),
        }
    }

    fn make_match(&mut self, session: SessionId, request: Matchmaking, reply: Reply<Answer>) {
        let step = match request {
            Matchmaking::Propose { proposal, absent } => self.propose(session, *proposal, &absent),
            Matchmaking::Accept(from) => self.accept(session, from.as_ref()),
            Matchmaking::Decline { from, message } => {
                self.decline(session, from.as_ref(), message).map(Step::Answer)
            }
            Matchmaking::Cancel => self.cancel(session).map(Step::Answer),
            Matchmaking::Join(code) => self.join(session, code),
            Matchmaking::Quick(wanted) => self.quick(session, wanted),
        };
        match step {
            Ok(Step::Start(new)) => self.start_match(*new, reply),
            Ok(Step::Save(invitation, answer)) => {
                self.writes.push(DeferredWrite::Save(invitation, answer, reply))
            }
            Ok(Step::Answer(answer)) => self.answer(reply, |_| Ok(answer)),
            Err(refusal) => self.answer(reply, |_| Err(refusal)),
        }
    }

    fn next_deadline(&self) -> Option<Instant> {
        let deadlines =
            [self.pending.due(), self.seeks.due(), self.matches.due(), self.news.due(), self.uptime_due()];
        deadlines.into_iter().flatten().min()
    }

    /// The uptime that a crash forgets is given back to whoever was to move, so it is stored often while clocks run.
    fn uptime_due(&self) -> Option<Instant> {
        let every = if self.matches.has_timed_match() { 1 } else { 60 };
        (self.matches.unfinished() > 0).then_some(self.uptime_stored + Duration::from_secs(every))
    }

    fn meet_deadlines(&mut self) {
        let now = Instant::now();
        if let Some(expired) = self.pending.take_expired(now) {
            self.expire(&expired);
        }
        if self.seeks.take_retry(now) {
            self.pair_seekers();
        }
        self.matches.wake_due(now, &self.services);
        if self.uptime_due().is_some_and(|at| at <= now) {
            self.uptime_stored = now;
            self.services.store.store_uptime();
        }
        if self.news.take_snapshot_due(now) {
            self.news.publish(self.snapshot());
        }
        self.news.serve(now);
    }
}

/// What a matchmaking request comes to, which decides who answers it.
enum Step {
    Answer(Answer),
    /// The answer waits until the invitation is stored.
    Save(Box<StoredInvitation>, Answer),
    /// The new table answers.
    Start(Box<NewMatch>),
}
