//! Stored, then shown: every change to a match goes through here.

use std::sync::Arc;
use std::time::Duration;

use rand::RngExt;
use rand::seq::IndexedRandom;
use tokio::time::Instant;

use super::{Absence, Pace, Report, Series, SessionAtTable, Table, TableHandle, TableServices};
use crate::games::{Level, Seat};
use crate::protocol::{
    Cause, Coin, ErrorCode, Event, NoticeKind, Outcome, ROUND_PAUSE, Reason, Refusal, SeatKind, Stakes,
    TOSS_PAUSE,
};
use crate::scoresheet::{Draft, LogEntry, Owner, Scoresheet, Setup, Uptime};
use crate::store::Progress;

/// How long a player has to call the toss.
const CALL_TIME: Duration = Duration::from_secs(10);

impl Table {
    pub(super) async fn create(
        services: Arc<TableServices>,
        handle: TableHandle,
        setup: Setup,
        sessions: &[SessionAtTable],
        series: Series,
    ) -> Result<Self, Refusal> {
        let now = services.store.now();
        let mut draft = Draft::new(&Scoresheet::new(Arc::new(setup))?, now);
        draft.add(&LogEntry::Round, &mut rand::rng())?;
        let setup = Arc::clone(&draft.sheet.setup);
        let players: Vec<_> = sessions.iter().filter(|session| session.owner.is_some()).collect();
        for owner in players.iter().filter_map(|session| session.owner) {
            for entry in deal_seen(&draft.sheet, owner) {
                draft.add(&entry, &mut rand::rng())?;
            }
        }
        let followed = players.iter().any(|session| session.pace == Pace::Followable);
        let mut caller = None;
        if draft.sheet.awaits_call() {
            // A player who wants no pauses must not be kept waiting for somebody else's call.
            let brisk = players.iter().find(|session| session.pace == Pace::Brisk);
            let chosen = brisk.or_else(|| players.choose(&mut rand::rng()));
            let seats: Vec<_> =
                chosen.and_then(|it| it.owner).into_iter().flat_map(|it| setup.seats_of(it)).collect();
            let seat = seats.choose(&mut rand::rng()).copied().unwrap_or(Seat::FIRST);
            if followed && brisk.is_none() {
                caller = Some((seat, Instant::now() + CALL_TIME));
            } else {
                draft.add(&LogEntry::Call(seat, any_call()), &mut rand::rng())?;
            }
        }
        if setup.tossed && followed && caller.is_none() {
            draft.add(&LogEntry::Pause(TOSS_PAUSE), &mut rand::rng())?;
        }
        services.store.create_match(&setup, progress(0, &mut draft, false)).await?;
        tracing::debug!(game = setup.terms.game.id(), seats = setup.seats.len(), origin = ?setup.origin, "match started");
        let mut table = Self::new(services, handle, draft.sheet, Vec::new());
        table.caller = caller;
        table.series = series;
        table.excuse_commit(now);
        Ok(table)
    }

    pub(super) async fn load(
        services: Arc<TableServices>,
        handle: TableHandle,
        absences: Vec<Absence>,
    ) -> Result<Self, Refusal> {
        let missing = || ErrorCode::NoSuchMatch.because(format!("There is no match {}.", handle.id));
        let read = services.store.read_match(handle.id, |stored| {
            let sheet = Scoresheet::replay(Arc::new(stored.setup), &stored.log);
            (sheet, stored.summary, stored.log.last().map(|line| line.at))
        });
        let (sheet, summary, last_entry) = read.await?.ok_or_else(missing)?;
        let mut table = Self::new(services, handle, sheet?, absences);
        if let Some(summary) = summary {
            let outcome = Outcome { ratings: Vec::new(), ..summary.outcome.clone() };
            table.conclude(summary.outcome);
            // The lobby may not have heard, if the last table failed just after its commit.
            table.report(Report::Finished { outcome, beaten: None }).await;
        } else if table.sheet.awaits_call() {
            table.caller = table.sheet.active_people().next().map(|seat| (seat, Instant::now()));
        }
        table.wait_after_restart(last_entry.unwrap_or_default());
        Ok(table)
    }

    /// Comes before an owner is shown their cards, so that nobody can look at a deal and then walk away from it.
    pub(super) async fn record_deal_seen(&mut self, owner: Owner) -> Result<(), Refusal> {
        let entries = deal_seen(&self.sheet, owner);
        if entries.is_empty() { Ok(()) } else { self.enter_all(&entries).await }
    }

    pub(super) async fn enter(&mut self, entry: LogEntry) -> Result<(), Refusal> {
        self.enter_all(&[entry]).await
    }

    /// Checks the entries on a copy, commits them, and only then shows them.
    pub(super) async fn enter_all(&mut self, entries: &[LogEntry]) -> Result<(), Refusal> {
        self.settle_wait();
        let now = self.services.store.now();
        let mut draft = self.draft(entries, now)?;
        draft.lines.splice(..0, self.excuses.unstored.iter().cloned());
        let first_index = self.sheet.length - self.excuses.unstored.len();
        let forfeit = matches!(entries, [LogEntry::Restart]) && self.sheet.round_counts();
        let stored =
            self.services.store.record(self.handle.id, progress(first_index, &mut draft, forfeit)).await;
        let ratings = stored.inspect_err(|_| self.stall(now))?;
        self.stalled = None;
        self.excuses.unstored.clear();

        let lapsed = self.sheet.offer.clone().filter(|_| draft.sheet.ending.is_none());
        self.sheet = draft.sheet;
        self.excuse_commit(now);
        if let Some(owner) = entries.first().and_then(|entry| self.walkout(entry)) {
            self.report(Report::WalkedOut(owner)).await;
        }
        let mut more = Vec::new();
        if let Some(ending) = &self.sheet.ending {
            self.services.metrics.matches_finished.inc();
            tracing::debug!(reason = ending.reason.id(), "match ended");
            let winner = ending.winner;
            let reason = ending.reason;
            let counted = ending.counted;
            let outcome = Outcome { winner, reason, counted, ratings };
            self.conclude(outcome.clone());
            self.report(Report::Finished { outcome, beaten: self.level_beaten() }).await;
            more.extend(self.over_event());
        }
        let cause = match entries.first() {
            Some(LogEntry::Move(..)) => Cause::Move,
            Some(LogEntry::Call(..)) => Cause::Arrived,
            Some(LogEntry::TakeBack(_)) => Cause::TakenBack,
            Some(LogEntry::Restart) => Cause::NewRound,
            Some(LogEntry::Retire(..)) if self.outcome.is_none() || self.sheet.round.status().is_over() => {
                Cause::Retired
            }
            _ => Cause::Update,
        };
        if cause != Cause::Update || self.outcome.is_some() {
            self.caller = self.caller.filter(|_| self.sheet.awaits_call());
            self.computer.position_changed(self.sheet.turn(), draft.round_end.is_some());
        }
        self.services.metrics.moves.inc_by(u64::from(cause == Cause::Move));
        // Before the move is shown, so that whoever sees it and asks the lobby finds it there too.
        self.report_status().await;
        self.announce(cause, draft.round_end.as_ref(), &more);
        if let (Some(offer), None, Some(LogEntry::Move(seat, _) | LogEntry::Retire(seat, _))) =
            (lapsed, &self.sheet.offer, entries.first())
            && let Some(owner) = self.sheet.setup.owner(*seat)
        {
            self.tell_withdrawn(&offer, owner);
        }
        Ok(())
    }

    fn draft(&self, entries: &[LogEntry], now: Uptime) -> Result<Draft, Refusal> {
        let mut draft = Draft::new(&self.sheet, now);
        let rng = &mut rand::rng();
        if let Some(since) = self.stalled {
            draft.add(&LogEntry::Pause(now - since), rng)?;
        }
        if let [LogEntry::Move(seat, _)] = entries
            && let Some(pause) = self.lag_pause(&draft, *seat, now)
        {
            draft.add(&pause, rng)?;
        }
        for entry in entries {
            if draft.sheet.ending.is_none() {
                draft.add(entry, rng)?;
            }
        }
        if draft.sheet.ending.is_none() && self.attendance.wants(Pace::Followable) {
            if matches!(entries, [LogEntry::Call(..)]) {
                draft.add(&LogEntry::Pause(TOSS_PAUSE), rng)?;
            } else if draft.round_end.is_some() && self.sheet.setup.terms.clock.is_some() {
                draft.add(&LogEntry::Pause(ROUND_PAUSE), rng)?;
            }
        }
        Ok(draft)
    }

    /// The owner who, by this entry, has left before the match began or has let it end in their absence.
    fn walkout(&self, entry: &LogEntry) -> Option<Owner> {
        let LogEntry::Retire(seat, reason) = *entry else { return None };
        let owner = self.sheet.setup.owner(seat)?;
        let stayed_away = reason != Reason::Resigned && !self.attendance.has(owner);
        let too_soon = !self.sheet.counts_for(seat) && (reason == Reason::Resigned || self.must_attend());
        (too_soon || (stayed_away && self.must_attend())).then_some(owner)
    }

    pub(super) fn stall(&mut self, now: Uptime) {
        self.computer.hold_off();
        if self.stalled.is_none() {
            self.stalled = Some(now);
            self.refresh();
        }
    }

    /// Follows every state while the table is stalled, or a line session would wait for the computer's move.
    pub(super) fn trouble(&self) -> Option<Event> {
        let news =
            "The server cannot save this match just now. Nothing is lost, and no clock runs meanwhile.";
        self.stalled.map(|_| NoticeKind::Trouble.about(self.handle.id, news))
    }

    fn level_beaten(&self) -> Option<Level> {
        let ending = self.sheet.ending.as_ref().filter(|ending| ending.counted && !ending.hinted)?;
        let winner = ending.winner.filter(|_| self.sheet.setup.terms.stakes == Stakes::Computer)?;
        match [winner, winner.other()].map(|seat| self.sheet.setup.seats[seat.index()].info().kind) {
            [SeatKind::Member | SeatKind::Guest, SeatKind::Computer(level)] => Some(level),
            _ => None,
        }
    }

    fn conclude(&mut self, outcome: Outcome) {
        match outcome.winner {
            _ if !outcome.counted => {}
            Some(winner) => self.series.wins[winner.index()] += 1,
            None => self.series.draws += 1,
        }
        self.outcome = Some(outcome);
    }
}

/// The entries that note that this owner sees their first cards, where that is news and matters.
fn deal_seen(sheet: &Scoresheet, owner: Owner) -> Vec<LogEntry> {
    let matters =
        sheet.setup.terms.game.has_secrets() && !sheet.setup.has_first_rules() && sheet.ending.is_none();
    sheet
        .setup
        .seats_of(owner)
        .filter(|seat| matters && !sheet.seat(*seat).seen_deal)
        .map(LogEntry::Seen)
        .collect()
}

pub(super) fn any_call() -> Coin {
    if rand::rng().random() { Coin::Heads } else { Coin::Tails }
}

fn progress(first_index: usize, draft: &mut Draft, forfeit: bool) -> Progress {
    Progress {
        first_index,
        lines: std::mem::take(&mut draft.lines),
        turn: draft.sheet.turn(),
        last_move: draft.sheet.last_move,
        forfeit,
        ending: draft.sheet.ending.clone(),
    }
}
