//! Starting a table's task, for a new match or for one that is loaded from the store.

use std::sync::Arc;

use tokio::sync::mpsc;
use tracing::Instrument;

use super::commit::{deal_seen, progress};
use super::{Absence, PendingCall, Report, Series, SessionAtTable, Table, TableHandle, TableServices};
use crate::mailbox::Reply;
use crate::protocol::{Answer, ErrorCode, MatchId, Outcome, Refusal};
use crate::scoresheet::{Draft, LogEntry, Scoresheet, Setup, Uptime};

/// How many requests can wait for a table.
const QUEUE: usize = 32;

/// Why a table did not open: the report for the lobby, and the refusal for those who have asked the table something.
struct OpenFailure {
    report: Report,
    refusal: Refusal,
}

/// Stores a new match, seats these sessions, and then answers `reply`. A failure is reported to the lobby instead.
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
                table.seat_first_sessions(sessions);
                table.report_status().await;
                let _ = reply.send(Ok(Answer::DONE));
                Ok(table)
            }
            Err(refusal) => Err(OpenFailure { report: Report::NotStored(refusal.clone(), reply), refusal }),
        }
    })
}

/// Loads a stored match. `absences` is what its last [`TableStatus`](super::TableStatus) said.
pub(crate) fn wake(services: &Arc<TableServices>, id: MatchId, absences: Vec<Absence>) -> TableHandle {
    spawn(services, id, move |services, handle| async move {
        let loaded = Table::load(services, handle, absences).await;
        loaded.map_err(|refusal| OpenFailure { report: Report::Asleep, refusal })
    })
}

/// Runs the table that `start` makes, and sends the lobby one last report when it ends.
fn spawn<F>(
    services: &Arc<TableServices>,
    id: MatchId,
    start: impl FnOnce(Arc<TableServices>, TableHandle) -> F,
) -> TableHandle
where
    F: Future<Output = Result<Table, OpenFailure>> + Send + 'static,
{
    let (sender, mut requests) = mpsc::channel(QUEUE);
    let handle = TableHandle { id, sender };
    let starting = Box::pin(start(Arc::clone(services), handle.clone()));
    let run = async move {
        match starting.await {
            Ok(table) => {
                Box::new(table).run(requests).await;
                Report::Asleep
            }
            Err(OpenFailure { report, refusal }) => {
                tracing::warn!(%refusal, "table did not open");
                requests.close();
                while let Ok(request) = requests.try_recv() {
                    request.refuse(&refusal);
                }
                report
            }
        }
    };
    let task = tokio::spawn(run.instrument(tracing::info_span!(parent: None, "match", %id)));
    let services = Arc::clone(services);
    // A second task sends the last report, so that the lobby gets it even after a panic.
    tokio::spawn(async move {
        services.metrics.tables.inc();
        let report = task.await.unwrap_or(Report::Asleep);
        services.metrics.tables.dec();
        let _ = services.reports.send((id, report)).await;
    });
    handle
}

impl Table {
    /// Deals the first round, arranges the toss and stores the match. It seats nobody.
    async fn create(
        services: Arc<TableServices>,
        handle: TableHandle,
        setup: Setup,
        sessions: &[SessionAtTable],
        series: Series,
    ) -> Result<Self, Refusal> {
        let began = services.store.now();
        let mut draft = Draft::new(&Scoresheet::new(Arc::new(setup))?, began);
        draft.add(&LogEntry::Round, &mut rand::rng())?;
        let players: Vec<_> = sessions.iter().filter(|session| session.owner.is_some()).collect();
        for owner in players.iter().filter_map(|session| session.owner) {
            for entry in deal_seen(&draft.sheet, owner) {
                draft.add(&entry, &mut rand::rng())?;
            }
        }
        let pending_call = PendingCall::arrange(&mut draft, &players)?;

        let setup = &draft.sheet.setup;
        services.store.create_match(setup, progress(&draft.sheet, 0, draft.lines)).await?;
        tracing::debug!(game = setup.terms.game.id(), seats = setup.seats.len(), origin = ?setup.origin, "match started");

        let mut table = Self::new(services, handle, draft.sheet, Vec::new());
        table.pending_call = pending_call;
        table.series = series;
        table.credits.credit_commit(&mut table.sheet, began, table.services.store.now());
        Ok(table)
    }

    /// Rebuilds a match by replaying its log.
    async fn load(
        services: Arc<TableServices>,
        handle: TableHandle,
        absences: Vec<Absence>,
    ) -> Result<Self, Refusal> {
        let read = services.store.read_match(handle.id, |stored| {
            let sheet = Scoresheet::replay(Arc::new(stored.setup), &stored.log);
            let last_entry = stored.log.last().map(|line| line.at).unwrap_or_default();
            (sheet, stored.summary, last_entry)
        });
        let missing = || ErrorCode::NoSuchMatch.because(format!("There is no match {}.", handle.id));
        let (sheet, summary, last_entry) = read.await?.ok_or_else(missing)?;
        let mut table = Self::new(services, handle, sheet?, absences);
        if let Some(summary) = summary {
            let outcome = Outcome { ratings: Vec::new(), ..summary.outcome.clone() };
            table.set_outcome(summary.outcome);
            // The lobby may not know of the result, if the previous table failed just after its commit.
            table.report(Report::Finished { outcome, beaten: None }).await;
        } else {
            table.pending_call = PendingCall::overdue(&table.sheet);
            table.wait_for_players_after_restart(last_entry);
        }
        Ok(table)
    }

    /// Holds the clocks if the server has only just started, and nothing has been logged in this match since.
    fn wait_for_players_after_restart(&mut self, last_entry: Uptime) {
        let store = &self.services.store;
        let start = store.run_start();
        let until = start + self.services.config.get().play.restart_wait();
        let is_timed = self.sheet.setup.terms.clock.is_some();
        if is_timed && last_entry <= start && store.now() < until {
            self.credits.begin_restart_wait(&self.sheet, start, until);
        }
    }
}
