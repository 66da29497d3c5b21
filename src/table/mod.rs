//! One task for each match that somebody is at. It alone changes the match, and shows nothing before it is stored.
//!
//! Each duty is a type that owns its fields and knows nothing of [`Table`]:
//!
//! | Part | Duty |
//! |---|---|
//! | [`Attendance`] | The sessions at the table, and delivering events and chat to them |
//! | [`Presence`] | Which players are away, and since when |
//! | [`ClockCredits`] | Time that is given back to a clock |
//! | [`Deadlines`] | Who loses when nobody moves, and who may claim a win |
//! | [`Offers`] | Draws, take-backs and rematches |
//! | [`Computer`] | The computer's turn |
//! | [`PendingCall`], [`Stall`], [`Series`] | The toss; a store that is failing; the tally over rematches |
//!
//! `Table` coordinates them. Its loop is in this file, and its other methods are in `opening`, `seating`, `commands`,
//! `commit` and `states`.

mod attendance;
mod clocks;
mod commands;
mod commit;
mod computer;
mod deadlines;
mod handle;
mod offers;
mod opening;
mod presence;
mod report;
mod scroll_back;
mod seating;
mod series;
mod session;
mod stall;
mod states;
#[cfg(test)]
mod tests;
mod toss;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::Instant;

use attendance::Attendance;
use clocks::ClockCredits;
use computer::Computer;
use deadlines::Deadlines;
pub(crate) use deadlines::expiry;
pub(crate) use handle::{Acted, Actor, Place, TableHandle};
use handle::{PlaceId, Request};
use offers::Offers;
pub(crate) use opening::{open, wake};
pub(crate) use presence::Absence;
use presence::Presence;
pub(crate) use report::{Rematch, Report, TableStatus};
pub(crate) use scroll_back::ScrollBack;
pub(crate) use series::Series;
pub(crate) use session::{Pace, Seating, SessionAtTable, SessionMessage};
use stall::Stall;
use toss::PendingCall;

use crate::config::LiveConfig;
use crate::games::Move;
use crate::mailbox::until;
use crate::metrics::Metrics;
use crate::pool::Pool;
use crate::protocol::{ErrorCode, MatchId, Outcome, Refusal};
use crate::scoresheet::{LogEntry, Scoresheet};
use crate::store::Store;

/// How long an idle table stays up, which gives whoever woke it the time to sit down.
const IDLE_LIFE: Duration = Duration::from_secs(2);

/// What every table shares with the rest of the server.
pub(crate) struct TableServices {
    pub(crate) config: LiveConfig,
    pub(crate) store: Store,
    pub(crate) pool: Pool,
    pub(crate) metrics: Metrics,
    /// Leads to the lobby.
    pub(crate) reports: mpsc::Sender<(MatchId, Report)>,
}

/// The state of one table's task.
struct Table {
    services: Arc<TableServices>,
    handle: TableHandle,
    /// The match as it is stored, plus any clock credits that are not stored yet.
    sheet: Scoresheet,
    /// Set once the match is over.
    outcome: Option<Outcome>,
    attendance: Attendance,
    presence: Presence,
    credits: ClockCredits,
    offers: Offers,
    computer: Computer,
    series: Series,
    pending_call: Option<PendingCall>,
    stall: Option<Stall>,
    /// When a request last came or was answered.
    last_used: Instant,
    /// The status that the lobby was last sent.
    last_status: Option<TableStatus>,
}

impl Table {
    fn new(
        services: Arc<TableServices>,
        handle: TableHandle,
        sheet: Scoresheet,
        absences: Vec<Absence>,
    ) -> Self {
        let refusal_wait = services.config.get().play.refusal_wait();
        Self {
            attendance: Attendance::new(handle.id),
            presence: Presence::new(&sheet.setup, absences, services.store.now(), refusal_wait),
            credits: ClockCredits::default(),
            offers: Offers::new(refusal_wait),
            computer: Computer::default(),
            series: Series::new(&sheet.setup),
            pending_call: None,
            stall: None,
            outcome: None,
            last_used: Instant::now(),
            last_status: None,
            services,
            handle,
            sheet,
        }
    }

    /// Handles deadlines, the computer's moves and requests, one at a time, until the table has been idle for a while.
    async fn run(mut self: Box<Self>, mut requests: mpsc::Receiver<Request>) {
        loop {
            self.report_status().await;
            self.prepare_computer();
            let clock_runs = self.sheet.flag_fall().is_some() && self.stall.is_none();
            let closing_time = self.is_idle().then_some(self.last_used + IDLE_LIFE);
            let deadline = [self.next_deadline(), self.attendance.due()].into_iter().flatten().min();
            // The handlers are boxed so that the future of a waiting table stays small.
            tokio::select! {
                biased;
                () = until(deadline) => Box::pin(self.meet_deadlines()).await,
                choice = self.computer.next_move() => Box::pin(self.play_for_computer(choice)).await,
                Some(request) = requests.recv() => {
                    Box::pin(self.receive(request)).await;
                    if self.attendance.is_reloading {
                        return;
                    }
                }
                () = self.services.store.outage(), if clock_runs => self.stall(self.services.store.now()),
                () = until(closing_time) => {
                    if self.credits.unstored().is_empty() {
                        return;
                    }
                    Box::pin(self.store_credits()).await;
                }
            }
        }
    }

    fn is_over(&self) -> bool {
        self.outcome.is_some()
    }

    /// Whether nobody is here and nothing is in progress.
    fn is_idle(&self) -> bool {
        self.attendance.is_empty()
            && !self.computer.is_busy()
            && self.stall.is_none()
            && self.credits.due().is_none()
    }

    async fn receive(&mut self, request: Request) {
        self.last_used = Instant::now();
        match request {
            Request::Attach { session, reply } => drop(reply.send(self.attach(*session).await)),
            Request::Detach { session, place, on_purpose } => self.detach(session, place, on_purpose),
            Request::Resend { session, reply } => drop(reply.send(self.resend(session))),
            Request::AwaitComputer { reply } => self.computer.add_waiter(reply),
            Request::Act { actor, command, reply } => drop(reply.send(self.act(&actor, command).await)),
            Request::Say { session, text, reply } => drop(reply.send(self.say(session, text))),
            Request::Update { session, identity } => self.update_identity(session, identity),
            Request::Abort { only_if_unplayed, reply } => {
                drop(reply.send(self.call_off(only_if_unplayed).await))
            }
            Request::Rename { owner, player, name, reply } => {
                self.rename(owner, player, name);
                let _ = reply.send(Ok(()));
            }
            Request::Forfeit { owner, reply } => drop(reply.send(self.forfeit(owner).await)),
            Request::Reload { reply } => {
                if !self.credits.unstored().is_empty() {
                    self.store_credits().await;
                }
                self.attendance.is_reloading = true;
                let _ = reply.send(Ok(()));
            }
            Request::Position { reply } => drop(reply.send(Ok(self.spectators_state()))),
            Request::ReportPosition => self.report(Report::Position(self.spectators_state())).await,
        }
    }

    /// Starts the computer thinking if it is to move. If no move is coming, answers the sessions that wait for one.
    fn prepare_computer(&mut self) {
        self.computer.prepare(&self.sheet, &self.attendance, &self.services);
        if self.stall.is_some() {
            self.computer.hold();
        }
        if self.computer.release_waiters() {
            self.last_used = Instant::now();
        }
    }

    async fn play_for_computer(&mut self, choice: Option<Move>) {
        if let Some(entry) = computer::log_entry(&self.sheet, choice) {
            // A failure stalls the table, and the move is tried again once the store works.
            let _ = self.commit(&[entry]).await;
        }
    }

    fn deadlines(&self) -> Deadlines<'_> {
        let config = self.services.config.get();
        Deadlines { sheet: &self.sheet, credits: &self.credits, presence: &self.presence, config }
    }

    /// When the match next needs attention if nobody does anything. During a stall, only the retry matters.
    fn next_deadline(&self) -> Option<Instant> {
        if let Some(stall) = self.stall {
            return Some(stall.retry_at);
        }
        let store = &self.services.store;
        let timeout = self.deadlines().timeout().map(|timeout| store.instant(timeout.at));
        let restart_wait = self.credits.due().map(|at| store.instant(at));
        let toss = self.pending_call.map(|call| call.deadline);
        [timeout, restart_wait, toss].into_iter().flatten().min()
    }

    /// Serves the spectators, and deals with the most urgent deadline that has passed, if any has.
    async fn meet_deadlines(&mut self) {
        self.attendance.serve_spectators(Instant::now());
        if self.attendance.take_spectator_update(Instant::now()) {
            self.send_update_to_players();
        }
        if self.next_deadline().is_none_or(|due| Instant::now() < due) {
            return;
        }
        let now = self.services.store.now();
        // A commit that fails stalls the table, which brings it back here for a retry.
        if self.stall.is_some() {
            let _ = self.commit(&[]).await;
        } else if self.credits.due().is_some_and(|due| due <= now) {
            self.advance_restart_wait().await;
        } else if let Some(call) = self.pending_call {
            let _ = self.commit(&[call.at_random()]).await;
        } else if let Some(timeout) = self.deadlines().timeout().filter(|timeout| timeout.at <= now) {
            let _ = self.commit(&[LogEntry::Retire(timeout.seat, timeout.reason)]).await;
        }
    }

    /// Stores the wait after a restart so far. Those who have not come back by its end count as absent from then.
    async fn advance_restart_wait(&mut self) {
        let now = self.services.store.now();
        if let Some(ended) = self.credits.advance_restart_wait(&mut self.sheet, now) {
            for owner in ended.absent {
                self.presence.restart_absence(owner, ended.until);
            }
        }
        self.store_credits().await;
    }

    async fn report(&self, report: Report) {
        let _ = self.services.reports.send((self.handle.id, report)).await;
    }

    /// Sends the lobby the status of an unfinished match, if it has changed.
    async fn report_status(&mut self) {
        if self.is_over() {
            return;
        }
        let status = TableStatus {
            turn: self.sheet.turn(),
            last_move: self.sheet.last_move,
            wake_at: self.deadlines().timeout().map(|timeout| timeout.at),
            absences: self.presence.absences().to_vec(),
            attended: self.attendance.players().next().is_some(),
            spectators: self.attendance.spectator_count(),
        };
        if self.last_status.as_ref() != Some(&status) {
            self.last_status = Some(status.clone());
            self.report(Report::Status(status)).await;
        }
    }
}

/// The refusal for a player whose seats have all retired.
fn out_of_match() -> Refusal {
    ErrorCode::NotAllowed.because("You are out of this match.")
}
