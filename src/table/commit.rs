//! Every change to a match goes through here: it is tried on a draft, stored, and only then shown.

use super::{Pace, Report, Stall, Table};
use crate::games::{Level, Seat};
use crate::protocol::{
    Cause, Offer, Outcome, ROUND_PAUSE, RatingChange, Reason, Refusal, SeatKind, Stakes, WithdrawnReason,
};
use crate::scoresheet::{Draft, Ending, LogEntry, LogLine, Owner, Scoresheet, Uptime};
use crate::store::Progress;

impl Table {
    /// Checks the entries on a copy of the scoresheet, stores them, and then tells everybody. With no entries, it
    /// stores only the clock credits that are outstanding.
    ///
    /// If the store fails, nothing changes and the table stalls.
    pub(super) async fn commit(&mut self, entries: &[LogEntry]) -> Result<(), Refusal> {
        let began = self.services.store.now();
        self.credits.credit_restart_wait(&mut self.sheet, began);
        let mut draft = self.draft(entries, began)?;
        let ratings = self.store_draft(&mut draft, entries).await.inspect_err(|_| self.stall(began))?;
        self.stall = None;

        let offer_before = self.sheet.offer.take();
        self.sheet = draft.sheet;
        self.credits.credit_commit(&mut self.sheet, began, self.services.store.now());
        let first_entry = entries.first();
        if let Some(owner) = first_entry.and_then(|entry| self.who_walked_out(entry)) {
            self.report(Report::WalkedOut(owner)).await;
        }
        self.finish_if_ended(ratings).await;
        self.show_change(cause_of(first_entry, &self.sheet), draft.round_end.as_ref()).await;
        if let (Some(offer), Some(entry)) = (offer_before, first_entry) {
            self.note_lapsed_offer(&offer, entry);
        }
        Ok(())
    }

    /// Applies the entries to a copy of the scoresheet, with the pauses that belong before and after them.
    fn draft(&self, entries: &[LogEntry], now: Uptime) -> Result<Draft, Refusal> {
        let mut draft = Draft::new(&self.sheet, now);
        let rng = &mut rand::rng();
        if let Some(stall) = self.stall {
            draft.add(&stall.pause(now), rng)?;
        }
        if let [LogEntry::Move(seat, _)] = entries
            && let Some(pause) = self.credits.lag_pause(&draft.sheet, *seat, now)
        {
            draft.add(&pause, rng)?;
        }
        for entry in entries {
            if draft.sheet.ending.is_none() {
                draft.add(entry, rng)?;
            }
        }
        // No clock runs while people look at the toss, or at the end of a round.
        if draft.sheet.ending.is_none() && self.attendance.wants(Pace::Followable) {
            if matches!(entries, [LogEntry::Call(..)]) {
                draft.add(&LogEntry::Pause(self.sheet.setup.terms.toss_pause()), rng)?;
            } else if draft.round_end.is_some() && self.sheet.setup.terms.clock.is_some() {
                draft.add(&LogEntry::Pause(ROUND_PAUSE), rng)?;
            }
        }
        Ok(draft)
    }

    /// Stores the outstanding clock credits and the draft's lines. Returns any changes of rating.
    async fn store_draft(
        &mut self,
        draft: &mut Draft,
        entries: &[LogEntry],
    ) -> Result<Vec<RatingChange>, Refusal> {
        let mut lines = self.credits.unstored().to_vec();
        let first_index = self.sheet.length - lines.len();
        lines.append(&mut draft.lines);
        let forfeit = matches!(entries, [LogEntry::Restart]) && self.sheet.round_counts();
        let step = Progress { forfeit, ..progress(&draft.sheet, first_index, lines) };
        let ratings = self.services.store.record(self.handle.id, step).await?;
        self.credits.mark_stored();
        Ok(ratings)
    }

    /// If the last commit ended the match, sets its outcome and tells the lobby.
    async fn finish_if_ended(&mut self, ratings: Vec<RatingChange>) {
        let Some(ending) = &self.sheet.ending else { return };
        self.services.metrics.matches_finished.inc();
        tracing::debug!(reason = ending.reason.id(), "match ended");
        let Ending { winner, reason, counted, .. } = *ending;
        let as_played = Outcome { counted, ratings, ..Outcome::new(winner, reason) };
        let outcome = self.outcome_in_tournament(reason).await.unwrap_or(as_played);
        self.set_outcome(outcome.clone());
        self.report(Report::Finished { outcome, beaten: level_beaten(&self.sheet) }).await;
    }

    /// An organiser's ruling comes to a table as an abort, and a removal as a resignation. Only the store knows
    /// whether the organiser was behind either. If it cannot be read, the standings and the history still say so.
    async fn outcome_in_tournament(&mut self, reason: Reason) -> Option<Outcome> {
        if self.sheet.setup.terms.tournament.is_none()
            || !matches!(reason, Reason::Aborted | Reason::Resigned)
        {
            return None;
        }
        let (_, summary) = self.services.store.match_outline(self.handle.id).await.ok()??;
        Some(summary?.outcome)
    }

    pub(super) fn set_outcome(&mut self, outcome: Outcome) {
        self.series.record(&outcome);
        self.outcome = Some(outcome);
    }

    /// Tells the computer, the lobby and the sessions of a change that has been stored.
    async fn show_change(&mut self, cause: Cause, round_end: Option<&Scoresheet>) {
        if cause != Cause::Update || self.is_over() {
            self.pending_call = self.pending_call.filter(|_| self.sheet.awaits_call());
            self.computer.position_changed(self.sheet.turn(), round_end.is_some());
        }
        if cause == Cause::Move {
            self.services.metrics.moves.inc();
        }
        // The lobby hears first, so that somebody who sees the move and then asks the lobby finds it there too.
        self.report_status().await;
        self.send_state(cause, round_end, self.over_event().as_slice());
    }

    /// A move or a resignation ends a standing offer by itself, which counts as declining it.
    fn note_lapsed_offer(&mut self, offer: &Offer, entry: &LogEntry) {
        let (LogEntry::Move(seat, _) | LogEntry::Retire(seat, _)) = entry else { return };
        let has_lapsed = self.sheet.offer.is_none() && self.sheet.ending.is_none();
        if has_lapsed && let Some(owner) = self.sheet.setup.owner(*seat) {
            self.offer_failed(offer, owner, WithdrawnReason::Declined);
        }
    }

    /// Tells the players that an offer has come to nothing.
    pub(super) fn offer_failed(&mut self, offer: &Offer, ended_by: Owner, reason: WithdrawnReason) {
        if let Some(event) = self.offers.record_failure(&self.sheet.setup, offer, ended_by, reason) {
            self.attendance.tell_players(None, event);
        }
    }

    /// The owner whom this entry shows to have wasted the others' time: by giving up before the match began, or by
    /// staying away from a timed match until it ended.
    fn who_walked_out(&self, entry: &LogEntry) -> Option<Owner> {
        let LogEntry::Retire(seat, reason) = *entry else { return None };
        let owner = self.sheet.setup.owner(seat)?;
        let had_begun = self.sheet.counts_for(seat);
        let walked_out = if reason == Reason::Resigned {
            !had_begun
        } else {
            self.sheet.setup.is_timed_between_people() && (!had_begun || !self.attendance.has(owner))
        };
        walked_out.then_some(owner)
    }

    /// Call this before showing an owner their cards, so that nobody can look at a deal and then abort the match.
    pub(super) async fn record_deal_seen(&mut self, owner: Owner) -> Result<(), Refusal> {
        let entries = deal_seen(&self.sheet, owner);
        if entries.is_empty() { Ok(()) } else { self.commit(&entries).await }
    }

    /// Commits the clock credits that are outstanding, if there are any.
    pub(super) async fn store_credits(&mut self) {
        if !self.credits.unstored().is_empty() {
            // A failure stalls the table, which tries again.
            let _ = self.commit(&[]).await;
        }
    }

    /// Stops the clocks until a commit succeeds, and tells everybody why.
    pub(super) fn stall(&mut self, now: Uptime) {
        let was_stalled = self.stall.is_some();
        self.stall = Some(Stall::after_failure(self.stall, now));
        if !was_stalled {
            self.send_update();
        }
    }
}

/// What the store needs for a step that leads to `sheet`. `first_index` is the place of `lines[0]` in the log.
pub(super) fn progress(sheet: &Scoresheet, first_index: usize, lines: Vec<LogLine>) -> Progress {
    Progress {
        first_index,
        lines,
        turn: sheet.turn(),
        last_move: sheet.last_move,
        forfeit: false,
        ending: sheet.ending.clone(),
    }
}

/// The entries that record this owner's first sight of their cards. A game without secrets needs none.
pub(super) fn deal_seen(sheet: &Scoresheet, owner: Owner) -> Vec<LogEntry> {
    if !sheet.setup.terms.game.has_secrets() || sheet.ending.is_some() {
        return Vec::new();
    }
    let unseen = sheet.setup.seats_of(owner).filter(|seat| !sheet.seat(*seat).seen_deal);
    unseen.map(LogEntry::Seen).collect()
}

/// The reason that sessions are given for the new state, once a commit that began with `entry` has led to `sheet`.
fn cause_of(entry: Option<&LogEntry>, sheet: &Scoresheet) -> Cause {
    match entry {
        Some(LogEntry::Move(..)) => Cause::Move,
        Some(LogEntry::Call(..)) => Cause::Arrived,
        Some(LogEntry::TakeBack(_)) => Cause::TakenBack,
        Some(LogEntry::Restart) => Cause::NewRound,
        Some(LogEntry::Retire(..)) if sheet.ending.is_none() || sheet.round.status().is_over() => {
            Cause::Retired
        }
        _ => Cause::Update,
    }
}

/// The level of the computer that a person has beaten without help, if that is how the match ended.
fn level_beaten(sheet: &Scoresheet) -> Option<Level> {
    let ending = sheet.ending.as_ref()?;
    if !ending.counted || ending.hinted || sheet.setup.terms.stakes != Stakes::Computer {
        return None;
    }
    let winner = ending.winner?;
    let kind_of = |seat: Seat| sheet.setup.seats[seat.index()].info().kind;
    match (kind_of(winner), kind_of(winner.other())) {
        (SeatKind::Member | SeatKind::Guest, SeatKind::Computer(level)) => Some(level),
        _ => None,
    }
}
