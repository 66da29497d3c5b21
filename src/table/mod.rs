//! One task for each match that somebody is at. It alone changes the match, and shows nothing before it is stored.

mod acts;
mod attendance;
mod clocks;
mod computer;
mod deadlines;
mod handle;
mod offers;
mod presence;
mod record;
mod report;
mod scroll_back;
mod session;
mod states;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::Instant;
use tracing::Instrument;

pub(crate) use attendance::Absence;
use attendance::Attendance;
use clocks::Excuses;
use computer::Computer;
pub(crate) use deadlines::expiry;
pub(crate) use handle::{Acted, Actor, Place, TableHandle};
use handle::{PlaceId, Request};
pub(crate) use report::{Rematch, Report, Series, TableStatus};
pub(crate) use scroll_back::ScrollBack;
pub(crate) use session::{Pace, Seating, SessionAtTable, SessionMessage};

use crate::config::LiveConfig;
use crate::games::Seat;
use crate::limits::Backoff;
use crate::mailbox::{Reply, until};
use crate::metrics::Metrics;
use crate::pool::Pool;
use crate::protocol::{Answer, Cause, ErrorCode, MatchId, OfferKind, Outcome, Refusal};
use crate::scoresheet::{Owner, Scoresheet, Setup, Uptime};
use crate::store::Store;

const INBOX: usize = 32;
/// How long an empty table stays up, which gives whoever woke it the time to sit down.
const EMPTY_LIFE: Duration = Duration::from_secs(2);
/// Notices of one player's leaving and returning that are told however close together.
const FREE_PRESENCE_NOTICES: u32 = 5;

/// What every table works with.
pub(crate) struct TableServices {
    pub(crate) config: LiveConfig,
    pub(crate) store: Store,
    pub(crate) pool: Pool,
    pub(crate) metrics: Metrics,
    pub(crate) reports: mpsc::Sender<(MatchId, Report)>,
}

struct Table {
    services: Arc<TableServices>,
    handle: TableHandle,
    sheet: Scoresheet,
    outcome: Option<Outcome>,
    attendance: Attendance,
    computer: Computer,
    series: Series,
    /// Who is to call the toss, and when the server calls for them.
    caller: Option<(Seat, Instant)>,
    /// Since when the store has been refusing this match. No clock runs meanwhile.
    stalled: Option<Uptime>,
    excuses: Excuses,
    /// Offers that came to nothing, by who made them.
    refused: Backoff<(Owner, OfferKind)>,
    /// Notices that somebody has left or come back.
    presence_notices: Backoff<Owner>,
    last_attended: Instant,
    reported: Option<TableStatus>,
}

/// Stores a new match and seats these sessions, and then answers `reply`. A failure goes to the lobby instead.
pub(crate) fn open(
    services: &Arc<TableServices>,
    setup: Setup,
    series: Series,
    sessions: Vec<SessionAtTable>,
    reply: Reply<Answer>,
) -> TableHandle {
    spawn(services, setup.id, move |services, handle| async move {
        match Table::create(services, handle, setup, &sessions, series).await {
            Ok(mut table) => {
                table.report(Report::Stored).await;
                table.seat_all(sessions);
                table.report_status().await;
                let _ = reply.send(Ok(Answer::DONE));
                Ok(table)
            }
            Err(refusal) => Err((Report::NotStored(refusal.clone(), reply), refusal)),
        }
    })
}

/// Brings a stored match back. `absences` is what its last [`TableStatus`] said.
pub(crate) fn wake(services: &Arc<TableServices>, id: MatchId, absences: Vec<Absence>) -> TableHandle {
    spawn(services, id, move |services, handle| async move {
        let loaded = Table::load(services, handle, absences).await;
        loaded.map_err(|refusal| (Report::Asleep, refusal))
    })
}

fn spawn<F>(
    services: &Arc<TableServices>,
    id: MatchId,
    start: impl FnOnce(Arc<TableServices>, TableHandle) -> F,
) -> TableHandle
where
    F: Future<Output = Result<Table, (Report, Refusal)>> + Send + 'static,
{
    let (sender, mut inbox) = mpsc::channel(INBOX);
    let handle = TableHandle { id, sender };
    let starting = Box::pin(start(Arc::clone(services), handle.clone()));
    let life = async move {
        match starting.await {
            Ok(table) => {
                Box::new(table).run(inbox).await;
                Report::Asleep
            }
            Err((report, refusal)) => {
                tracing::warn!(%refusal, "table did not open");
                inbox.close();
                while let Ok(request) = inbox.try_recv() {
                    request.refuse(&refusal);
                }
                report
            }
        }
    };
    let task = tokio::spawn(life.instrument(tracing::info_span!(parent: None, "match", %id)));
    let services = Arc::clone(services);
    // Watched from outside, so that the lobby hears of the end even after a panic.
    tokio::spawn(async move {
        services.metrics.tables.inc();
        let report = task.await.unwrap_or(Report::Asleep);
        services.metrics.tables.dec();
        let _ = services.reports.send((id, report)).await;
    });
    handle
}

impl Table {
    fn new(
        services: Arc<TableServices>,
        handle: TableHandle,
        sheet: Scoresheet,
        absences: Vec<Absence>,
    ) -> Self {
        Self {
            attendance: Attendance::new(&sheet.setup, absences, services.store.now()),
            series: Series::new(&sheet.setup),
            excuses: Excuses::default(),
            refused: Backoff::new(0, services.config.get().play.refusal_wait()),
            presence_notices: Backoff::new(FREE_PRESENCE_NOTICES, services.config.get().play.refusal_wait()),
            services,
            handle,
            sheet,
            outcome: None,
            computer: Computer::default(),
            caller: None,
            stalled: None,
            last_attended: Instant::now(),
            reported: None,
        }
    }

    async fn run(mut self: Box<Self>, mut inbox: mpsc::Receiver<Request>) {
        loop {
            self.report_status().await;
            self.prompt_computer();
            if self.computer.release_waiting() {
                self.last_attended = Instant::now();
            }
            let unused = self.attendance.is_empty()
                && !self.computer.is_busy()
                && self.stalled.is_none()
                && self.excuses.due().is_none();
            let clock_runs = self.sheet.flag_fall().is_some() && self.stalled.is_none();
            let closing = unused.then_some(self.last_attended + EMPTY_LIFE);
            let deadline = [self.next_deadline(), self.attendance.due()].into_iter().flatten().min();
            // The handlers are boxed so that a table at rest stays small.
            tokio::select! {
                biased;
                () = until(deadline) => Box::pin(self.meet_deadlines()).await,
                play = self.computer.next_move() => Box::pin(self.play_for_computer(play)).await,
                Some(request) = inbox.recv() => Box::pin(self.receive(request)).await,
                () = self.services.store.outage(), if clock_runs => self.stall(self.services.store.now()),
                () = until(closing) => match self.excuses.unstored[..] {
                    [] => return,
                    _ => Box::pin(self.store_excuses()).await,
                },
            }
        }
    }

    async fn receive(&mut self, request: Request) {
        self.last_attended = Instant::now();
        match request {
            Request::Attach { session, reply } => drop(reply.send(self.admit(*session).await)),
            Request::Detach { session, place, on_purpose } => self.detach(session, place, on_purpose),
            Request::Resend { session, reply } => drop(reply.send(self.resend(session))),
            Request::AwaitComputer { reply } => self.computer.waiting.push(reply),
            Request::Act { actor, command, reply } => drop(reply.send(self.act(&actor, command).await)),
            Request::Say { session, text, reply } => drop(reply.send(self.say(session, text))),
            Request::Update { session, identity } => self.update_player(session, identity),
            Request::AbortIfUnplayed { reply } => drop(reply.send(self.abort_if_unplayed().await)),
            Request::Rename { owner, player, name, reply } => {
                self.rename(owner, player, name);
                let _ = reply.send(Ok(()));
            }
            Request::Forfeit { owner, reply } => drop(reply.send(self.forfeit(owner).await)),
            Request::Position { reply } => drop(reply.send(Ok(self.spectators_state()))),
            Request::ReportPosition => self.report(Report::Position(self.spectators_state())).await,
        }
    }

    async fn report(&self, report: Report) {
        let _ = self.services.reports.send((self.handle.id, report)).await;
    }

    async fn report_status(&mut self) {
        if self.outcome.is_some() {
            return;
        }
        let status = TableStatus {
            turn: self.sheet.turn(),
            last_move: self.sheet.last_move,
            wake_at: self.ending_deadline().map(|(_, _, at)| at),
            absences: self.attendance.absences().to_vec(),
            attended: self.attendance.players().next().is_some(),
            spectators: self.attendance.spectator_count(),
        };
        if self.reported.as_ref() != Some(&status) {
            self.reported = Some(status.clone());
            self.report(Report::Status(status)).await;
        }
    }

    fn refresh(&mut self) {
        self.announce(Cause::Update, None, self.trouble().as_slice());
    }
}

fn not_at_table() -> Refusal {
    ErrorCode::NotAtTable.because("You are no longer at that table.")
}
