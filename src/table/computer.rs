//! The computer's turns: thinking off the runtime, and pausing so that a person can follow.

use std::time::Duration;

use tokio::time::Instant;

use super::{Pace, Table};
use crate::games::{Level, Move, Seat, View};
use crate::mailbox::Reply;
use crate::pool::{Asker, EngineJob, Priority, Request};
use crate::protocol::Reason;
use crate::scoresheet::{LogEntry, Owner};

/// Before each move of one turn: a long chain of captures gathers speed.
const PAUSES_MS: [u64; 5] = [550, 600, 300, 180, 110];
/// The longest that others are kept waiting for a player who lingers over the last round.
const NEXT_ROUND_WAIT: Duration = Duration::from_secs(10);
/// How long to wait before trying a store that has failed.
const RETRY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Computer {
    plan: Option<Plan>,
    /// When the planned move may be shown; `None` while it waits for a player to go on.
    release: Option<Instant>,
    turn: Option<Seat>,
    moves_this_turn: usize,
    changed: Option<Instant>,
    /// A round has ended, and no player has said that they have seen it.
    awaits_next: bool,
    held_until: Option<Instant>,
    /// Sessions, each with one command, that wait for the computer's turn to end.
    pub(super) waiting: Vec<Reply<()>>,
}

enum Plan {
    Thinking(EngineJob<Move>),
    Ready(Option<Move>),
}

impl Computer {
    pub(super) fn is_busy(&self) -> bool {
        self.plan.is_some()
    }

    /// Answers those who wait, unless a move is on its way. Says whether there were any.
    pub(super) fn release_waiting(&mut self) -> bool {
        let releases = !self.waiting.is_empty() && (self.plan.is_none() || self.release.is_none());
        if releases {
            self.waiting.drain(..).for_each(|reply| drop(reply.send(Ok(()))));
        }
        releases
    }

    pub(super) fn position_changed(&mut self, turn: Option<Seat>, round_ended: bool) {
        let same_turn = turn == self.turn && !round_ended;
        let moves_this_turn = if same_turn { self.moves_this_turn + 1 } else { 0 };
        let changed = Some(Instant::now());
        let waiting = std::mem::take(&mut self.waiting);
        *self = Self { turn, moves_this_turn, changed, awaits_next: round_ended, waiting, ..Self::default() };
    }

    pub(super) fn go_on(&mut self) {
        if std::mem::take(&mut self.awaits_next) {
            self.changed = Some(Instant::now());
        }
    }

    pub(super) fn hold_off(&mut self) {
        self.held_until = Some(Instant::now() + RETRY);
    }

    pub(super) fn held_until(&self) -> Option<Instant> {
        self.held_until
    }

    /// Cancel-safe. Gives `None` if the engine failed.
    pub(super) async fn next_move(&mut self) -> Option<Move> {
        if let Some(Plan::Thinking(job)) = &mut self.plan {
            self.plan = Some(Plan::Ready(job.await));
        }
        let (Some(Plan::Ready(play)), Some(release)) = (&self.plan, self.release) else {
            return std::future::pending().await;
        };
        // Even a timer that is already due waits for the next tick.
        if release > Instant::now() {
            tokio::time::sleep_until(release).await;
        }
        *play
    }
}

impl Table {
    /// Sets the computer thinking if it is to move, and works out when its move may be shown.
    pub(super) fn prompt_computer(&mut self) {
        let Some(seat) = self.sheet.turn() else { return };
        let Some(Owner::Computer(level)) = self.sheet.setup.owner(seat) else { return };
        if self.computer.plan.is_none() {
            let view = self.sheet.round.view(Some(seat));
            self.computer.changed.get_or_insert_with(Instant::now);
            self.computer.plan = Some(match view.sure_move(level, &mut rand::rng()) {
                Some(play) => Plan::Ready(Some(play)),
                None => {
                    let question = move |budget| view.choose(level, budget, &mut rand::rng());
                    Plan::Thinking(self.services.pool.think(self.engine_request(), question))
                }
            });
        }
        self.computer.release = self.release_time().filter(|_| self.stalled.is_none());
    }

    /// The time comes out of an opponent's share. With no person left in the match, the least will do.
    fn engine_request(&self) -> Request {
        let opponent = self.sheet.active_people().next().and_then(|seat| self.sheet.setup.owner(seat));
        let present = self.attendance.players().find(|session| session.owner == opponent);
        let asker = match (present, opponent.and_then(Owner::player)) {
            (Some(session), _) => session.asker,
            (None, Some(player)) => Asker::player(player, None),
            // All guests who are away have one share between them.
            (None, None) => Asker::of(()),
        };
        let wanted = Duration::from_millis(opponent.map_or(0, |_| self.services.config.get().play.think_ms));
        Request { asker, priority: Priority::Move, wanted }
    }

    fn release_time(&self) -> Option<Instant> {
        let changed = self.computer.changed?;
        if !self.attendance.wants(Pace::Followable) {
            return Some(changed);
        }
        let pause = PAUSES_MS[self.computer.moves_this_turn.min(PAUSES_MS.len() - 1)];
        let start = changed.max(self.services.store.instant(self.sheet.clock_start));
        let setup = &self.sheet.setup;
        if self.computer.awaits_next && setup.terms.clock.is_none() && !self.attendance.wants(Pace::Brisk) {
            return (!setup.is_solo()).then_some(start + NEXT_ROUND_WAIT);
        }
        Some(start + Duration::from_millis(pause))
    }

    pub(super) async fn play_for_computer(&mut self, play: Option<Move>) {
        let Some(seat) = self.sheet.turn() else { return };
        match checked(play, &self.sheet.round.view(Some(seat))) {
            // A failure stalls the table, and the move is offered again once the store works.
            Some(play) => drop(self.enter(LogEntry::Move(seat, play)).await),
            None => drop(self.enter(LogEntry::Retire(seat, Reason::Resigned)).await),
        }
    }
}

/// An engine that failed, or found the queue full, must not hand over an easy win.
fn checked(play: Option<Move>, view: &View) -> Option<Move> {
    play.filter(|play| view.legal().contains(play)).or_else(|| {
        tracing::error!("the engine gave no move, so one of the medium level is played");
        view.sure_move(Level::Medium, &mut rand::rng())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{GameKind, Round, Variant};

    #[test]
    fn without_its_engine_the_computer_still_takes_a_box() {
        let mut round =
            Round::new(Variant { game: GameKind::Dots, size: None, seats: 2 }, Seat::FIRST).unwrap();
        for (seat, edge) in [(0, "c3d3"), (1, "c3c4"), (0, "d3d4")] {
            round.play(Seat::new(seat), round.parse_move(edge).unwrap()).unwrap();
        }
        assert_eq!(checked(None, &round.view(Some(Seat::new(1)))).unwrap().to_string(), "c4d4");
    }
}
