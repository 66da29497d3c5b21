//! One task that knows who is here, who has invited whom, and which matches exist.
//!
//! It never waits for a session or a table, and each request is handled whole, so seating is atomic.

mod chat;
mod clerk;
mod finding;
mod gathering;
mod handle;
mod invitations;
mod matches;
mod presence;
mod register;
mod roster;
mod seating;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::Instant;

use chat::Chat;
use clerk::Chore;
use gathering::Gatherings;
use handle::Request;
pub(crate) use handle::{Caller, Change, Found, Kick, Lobby, Pass, Wanted, Whereabouts};
use register::Register;
use roster::Roster;

use crate::config::Config;
use crate::games::GameKind;
use crate::metrics::Metrics;
use crate::pool::Pool;
use crate::post::{Audience, Ticket, until};
use crate::protocol::{LobbySnapshot, MatchId};
use crate::store::{Store, StoreError};
use crate::table::{Hall, Note, Report};

const QUEUE: usize = 1024;
/// The list of who is here is published no more often than this.
const PUBLISH_EVERY: Duration = Duration::from_millis(200);

struct State {
    hall: Arc<Hall>,
    roster: Roster,
    gatherings: Gatherings,
    /// Who waits for a quick match, longest first.
    seeks: Vec<(Ticket, GameKind)>,
    register: Register,
    /// The sessions that are not at a table.
    audience: Audience<Note>,
    chat: Chat,
    crowd: Arc<LobbySnapshot>,
    crowd_is_stale: bool,
    published: Instant,
    last_beat: Instant,
    alarms: BTreeSet<(Instant, Alarm)>,
    /// Writes caused by the request in hand.
    chores: Vec<Chore>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Alarm {
    Expire(MatchId),
    Wake(MatchId),
}

impl Lobby {
    /// Runs until every handle is dropped.
    pub(crate) async fn start(
        config: Arc<Config>,
        store: Store,
        pool: Pool,
        metrics: Metrics,
    ) -> Result<Self, StoreError> {
        let (reports, inbox) = mpsc::channel(QUEUE);
        let (sender, requests) = mpsc::channel(QUEUE);
        let mut state = State::new(Arc::new(Hall { config, store: store.clone(), pool, metrics, reports }));
        state.restore_matches(store.unfinished().await?);
        state.restore_invitations(store.invitations().await?);
        tokio::spawn(state.run(requests, inbox, clerk::start(store)));
        Ok(Self { sender })
    }
}

impl State {
    fn new(hall: Arc<Hall>) -> Self {
        Self {
            hall,
            roster: Roster::default(),
            gatherings: Gatherings::default(),
            seeks: Vec::new(),
            register: Register::default(),
            audience: Audience::unhurried(),
            chat: Chat::default(),
            crowd: Arc::default(),
            crowd_is_stale: false,
            published: Instant::now(),
            last_beat: Instant::now(),
            alarms: BTreeSet::new(),
            chores: Vec::new(),
        }
    }

    async fn run(
        mut self,
        mut requests: mpsc::Receiver<Request>,
        mut reports: mpsc::Receiver<(MatchId, Report)>,
        clerk: mpsc::Sender<Chore>,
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
            for chore in std::mem::take(&mut self.chores) {
                let _ = clerk.send(chore).await;
            }
        }
    }

    /// A fault in one request must not close the lobby on everybody. The panic hook logs it.
    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        let _ = catch_unwind(AssertUnwindSafe(|| work(self)));
    }

    fn receive(&mut self, request: Request) {
        match request {
            Request::HoldName { session, name, guest, reply } => {
                drop(reply.send(Ok(self.roster.hold_name(session, &name, guest))));
            }
            Request::ReleaseName { session } => self.roster.release_name(session),
            Request::Enter { session, caller, reply } => drop(reply.send(Ok(self.enter(session, *caller)))),
            Request::Leave { session } => self.leave(session),
            Request::Moved { session, to } => self.moved(session, to),
            Request::CatchUp { session } => self.catch_up(session),
            Request::Change { player, change, reply } => {
                self.change(player, change);
                drop(reply.send(Ok(())));
            }
            Request::Propose { session, proposal, absent, reply } => {
                self.propose(session, *proposal, absent, reply)
            }
            Request::Accept { session, from, reply } => self.accept(session, from.as_ref(), reply),
            Request::Decline { session, from, reply } => {
                drop(reply.send(self.decline(session, from.as_ref())))
            }
            Request::Cancel { session, reply } => drop(reply.send(self.cancel(session))),
            Request::Join { session, code, reply } => self.join(session, code, reply),
            Request::Quick { session, game, reply } => self.quick(session, game, reply),
            Request::Again { session, fixture, reply } => self.again(session, *fixture, reply),
            Request::Find { session, wanted, reply } => drop(reply.send(self.find(session, wanted))),
            Request::Say { session, text, reply } => drop(reply.send(self.say(session, text))),
            Request::Who { search, page, reply } => {
                drop(reply.send(Ok(self.roster.who(search.as_deref(), page))))
            }
            Request::Lookup { name, reply } => {
                drop(reply.send(Ok(self.roster.named(&name).map(|member| member.identity.player.clone()))));
            }
            Request::Names { players, reply } => {
                let here = players.into_iter().filter_map(|player| self.roster.member(player));
                drop(reply.send(Ok(here.map(|member| member.identity.player.name.clone()).collect())));
            }
            Request::Address { player, reply } => {
                drop(reply.send(Ok(self.roster.visits_of(player).next().map(|(_, visit)| visit.address))));
            }
            Request::Matches { player, reply } => drop(reply.send(Ok(self.register.matches_of(player)))),
            Request::Live { page, reply } => drop(reply.send(Ok(page.of(self.live_matches())))),
            Request::Kick { whom, reason, reply } => drop(reply.send(Ok(self.kick(&whom, &reason)))),
            Request::Forget { player } => self.withdraw_all(player, true),
            Request::Announce { text } => self.announce(text),
            Request::Census { reply } => drop(reply.send(Ok(self.census()))),
        }
    }

    fn next_deadline(&self) -> Option<Instant> {
        let alarm = self.alarms.first().map(|(at, _)| *at);
        [alarm, self.audience.due(), self.publish_due(), self.beat_due()].into_iter().flatten().min()
    }

    fn publish_due(&self) -> Option<Instant> {
        self.crowd_is_stale.then_some(self.published + PUBLISH_EVERY)
    }

    /// The uptime that a crash forgets is given back to whoever was to move, so it is stored often while clocks run.
    fn beat_due(&self) -> Option<Instant> {
        let every = if self.register.has_timed_match() { 1 } else { 60 };
        (self.register.unfinished() > 0).then_some(self.last_beat + Duration::from_secs(every))
    }

    fn meet_deadlines(&mut self) {
        let now = Instant::now();
        let is_due = |deadline: Option<Instant>| deadline.is_some_and(|at| at <= now);
        if is_due(self.alarms.first().map(|(at, _)| *at)) {
            match self.alarms.pop_first() {
                Some((_, Alarm::Expire(id))) => self.expire(id),
                Some((_, Alarm::Wake(id))) => drop(self.wake(id)),
                None => {}
            }
        }
        if is_due(self.beat_due()) {
            self.last_beat = now;
            self.hall.store.beat();
        }
        if is_due(self.publish_due()) {
            self.publish();
        }
        if is_due(self.audience.due()) {
            self.audience.serve_batch();
        }
    }

    /// The size of everything that the lobby keeps, under its name in `admin stats`.
    fn census(&self) -> Vec<(&'static str, u64)> {
        let (players, sessions) = self.roster.size();
        let sizes = [
            ("players_online", players),
            ("sessions", sessions),
            ("invitations", self.gatherings.len()),
            ("seeks", self.seeks.len()),
            ("open_matches", self.register.unfinished()),
            ("tables", self.register.awake()),
        ];
        sizes.into_iter().map(|(name, size)| (name, size as u64)).collect()
    }
}
