//! The computer's turn: it thinks on the engine pool, and pauses so that a person can follow its moves.

use std::time::Duration;

use tokio::time::Instant;

use super::{Attendance, Pace, TableServices};
use crate::games::{Level, Move, Seat, View};
use crate::mailbox::Reply;
use crate::pool::{Asker, EngineJob, Priority, Request};
use crate::protocol::Reason;
use crate::scoresheet::{LogEntry, Owner, Scoresheet};

/// The pause before each move of one turn. They get shorter, so that a long chain of captures does not drag.
const PAUSES_MS: [u64; 5] = [550, 600, 300, 180, 110];
/// How long the computer lets several people look at a finished round before it starts the next.
const NEXT_ROUND_WAIT: Duration = Duration::from_secs(10);

/// Plays the seats that belong to the computer, one move at a time.
#[derive(Default)]
pub(super) struct Computer {
    plan: Option<Plan>,
    /// When the planned move may be made. `None` while it waits for a player to go on, or for the store.
    move_at: Option<Instant>,
    turn: Option<Seat>,
    moves_this_turn: usize,
    /// When the position last changed, or a player went on to the next round.
    pause_start: Option<Instant>,
    /// A round has ended, and no player has gone on to the next yet.
    is_between_rounds: bool,
    /// Sessions that hold their next command until the computer's turn has ended.
    waiters: Vec<Reply<()>>,
}

/// The computer's next move.
enum Plan {
    Thinking(EngineJob<Move>),
    /// `None` if the engine failed.
    Ready(Option<Move>),
}

/// How the people at the table want the computer's moves timed.
#[derive(Clone, Copy)]
enum Pacing {
    /// Nobody wants pauses.
    Immediate,
    /// Pause before each move, counting from `not_before` at the earliest.
    Pauses { not_before: Instant, between_rounds: BetweenRounds },
}

/// What the computer does when it is to make the first move of the next round.
#[derive(Clone, Copy)]
enum BetweenRounds {
    /// A clock is running, or a player wants no pauses.
    UsualPause,
    /// There are several people, and one of them must not hold up the others.
    LongPause,
    WaitForPlayer,
}

impl Pacing {
    fn new(sheet: &Scoresheet, attendance: &Attendance, clock_start: Instant) -> Self {
        if !attendance.wants(Pace::Followable) {
            return Self::Immediate;
        }
        let between_rounds = if sheet.setup.terms.clock.is_some() || attendance.wants(Pace::Brisk) {
            BetweenRounds::UsualPause
        } else if sheet.setup.is_solo() {
            BetweenRounds::WaitForPlayer
        } else {
            BetweenRounds::LongPause
        };
        Self::Pauses { not_before: clock_start, between_rounds }
    }
}

impl Computer {
    /// Whether it is thinking, or has a move that it has not made yet.
    pub(super) fn is_busy(&self) -> bool {
        self.plan.is_some()
    }

    /// If the computer is to move, starts it thinking and works out when the move may be made.
    pub(super) fn prepare(&mut self, sheet: &Scoresheet, attendance: &Attendance, services: &TableServices) {
        let Some(seat) = sheet.turn() else { return };
        let Some(Owner::Computer(level)) = sheet.setup.owner(seat) else { return };
        if self.plan.is_none() {
            self.pause_start.get_or_insert_with(Instant::now);
            let view = sheet.round.view(Some(seat));
            self.plan = Some(match view.sure_move(level, &mut rand::rng()) {
                Some(play) => Plan::Ready(Some(play)),
                None => {
                    let request = engine_request(sheet, attendance, services);
                    let choose = move |budget| view.choose(level, budget, &mut rand::rng());
                    Plan::Thinking(services.pool.think(request, choose))
                }
            });
        }
        let clock_start = services.store.instant(sheet.clock_start);
        self.move_at = self.move_time(Pacing::new(sheet, attendance, clock_start));
    }

    /// Keeps the planned move back until the next [`Self::prepare`].
    pub(super) fn hold(&mut self) {
        self.move_at = None;
    }

    fn move_time(&self, pacing: Pacing) -> Option<Instant> {
        let pause_start = self.pause_start?;
        let Pacing::Pauses { not_before, between_rounds } = pacing else { return Some(pause_start) };
        let pause = match between_rounds {
            BetweenRounds::WaitForPlayer if self.is_between_rounds => return None,
            BetweenRounds::LongPause if self.is_between_rounds => NEXT_ROUND_WAIT,
            _ => Duration::from_millis(PAUSES_MS[self.moves_this_turn.min(PAUSES_MS.len() - 1)]),
        };
        Some(pause_start.max(not_before) + pause)
    }

    /// Waits until the planned move may be made. Returns `None` if the engine failed. It is cancel-safe.
    pub(super) async fn next_move(&mut self) -> Option<Move> {
        if let Some(Plan::Thinking(job)) = &mut self.plan {
            self.plan = Some(Plan::Ready(job.await));
        }
        let (Some(Plan::Ready(play)), Some(move_at)) = (&self.plan, self.move_at) else {
            return std::future::pending().await;
        };
        // Even a timer that is already due waits for the next tick.
        if move_at > Instant::now() {
            tokio::time::sleep_until(move_at).await;
        }
        *play
    }

    /// Drops the plan for the old position. `turn` is the seat to move in the new one.
    pub(super) fn position_changed(&mut self, turn: Option<Seat>, round_ended: bool) {
        let is_same_turn = turn == self.turn && !round_ended;
        self.moves_this_turn = if is_same_turn { self.moves_this_turn + 1 } else { 0 };
        self.turn = turn;
        self.is_between_rounds = round_ended;
        self.pause_start = Some(Instant::now());
        self.plan = None;
        self.move_at = None;
    }

    /// A player has seen the finished round, and wants the next to begin.
    pub(super) fn start_next_round(&mut self) {
        if self.is_between_rounds {
            self.is_between_rounds = false;
            self.pause_start = Some(Instant::now());
        }
    }

    pub(super) fn add_waiter(&mut self, reply: Reply<()>) {
        self.waiters.push(reply);
    }

    /// Answers the waiting sessions, unless a move is on its way. Returns whether it answered any.
    pub(super) fn release_waiters(&mut self) -> bool {
        let move_is_coming = self.plan.is_some() && self.move_at.is_some();
        if move_is_coming || self.waiters.is_empty() {
            return false;
        }
        for reply in self.waiters.drain(..) {
            let _ = reply.send(Ok(()));
        }
        true
    }
}

/// The log entry for the engine's choice. The computer resigns only if no move can be found at all.
pub(super) fn log_entry(sheet: &Scoresheet, choice: Option<Move>) -> Option<LogEntry> {
    let seat = sheet.turn()?;
    Some(match legal_or_fallback(choice, &sheet.round.view(Some(seat))) {
        Some(play) => LogEntry::Move(seat, play),
        None => LogEntry::Retire(seat, Reason::Resigned),
    })
}

/// An engine that failed, or found its queue full, must not hand the opponent an easy win.
fn legal_or_fallback(choice: Option<Move>, view: &View) -> Option<Move> {
    choice.filter(|play| view.legal().contains(play)).or_else(|| {
        tracing::error!("the engine gave no move, so one of the medium level is played");
        view.sure_move(Level::Medium, &mut rand::rng())
    })
}

/// The thinking time is charged to a human opponent's share of the pool. With no person left in the match, the
/// computer asks for the minimum, unless it is playing in a tournament.
fn engine_request(sheet: &Scoresheet, attendance: &Attendance, services: &TableServices) -> Request {
    let opponent = sheet.active_people().next().and_then(|seat| sheet.setup.owner(seat));
    let opponents_session = attendance.players().find(|session| session.owner == opponent);
    let asker = match (opponents_session, opponent.and_then(|owner| owner.player()?.with_key())) {
        (Some(session), _) => session.asker,
        (None, Some(player)) => Asker::player(player, None),
        // All guests who are away have one share between them.
        (None, None) => Asker::of(()),
    };
    let result_matters = opponent.is_some() || sheet.setup.is_binding();
    let think_ms = if result_matters { services.config.get().play.think_ms } else { 0 };
    Request { asker, priority: Priority::Move, wanted: Duration::from_millis(think_ms) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{GameKind, Round, Variant};

    /// In milliseconds from now.
    fn pause(computer: &Computer, between_rounds: BetweenRounds) -> Option<u128> {
        let now = Instant::now();
        let move_at = computer.move_time(Pacing::Pauses { not_before: now, between_rounds })?;
        Some((move_at - now).as_millis())
    }

    #[tokio::test(start_paused = true)]
    async fn the_pauses_within_one_turn_get_shorter() {
        let mut computer = Computer::default();
        let pauses = [1, 1, 1, 1, 1, 1, 0].map(|seat| {
            computer.position_changed(Some(Seat::new(seat)), false);
            pause(&computer, BetweenRounds::WaitForPlayer).unwrap()
        });
        assert_eq!(pauses, [550, 600, 300, 180, 110, 110, 550]);
        assert_eq!(computer.move_time(Pacing::Immediate), Some(Instant::now()));
    }

    #[tokio::test(start_paused = true)]
    async fn between_rounds_it_waits_until_a_player_goes_on() {
        let mut computer = Computer::default();
        computer.position_changed(Some(Seat::FIRST), true);
        assert_eq!(pause(&computer, BetweenRounds::WaitForPlayer), None);
        assert_eq!(pause(&computer, BetweenRounds::LongPause), Some(10_000));
        assert_eq!(pause(&computer, BetweenRounds::UsualPause), Some(550));
        computer.start_next_round();
        assert_eq!(pause(&computer, BetweenRounds::WaitForPlayer), Some(550));
    }

    #[test]
    fn without_its_engine_the_computer_still_takes_a_box() {
        let mut round =
            Round::new(Variant { game: GameKind::Dots, size: None, seats: 2 }, Seat::FIRST).unwrap();
        for (seat, edge) in [(0, "c3d3"), (1, "c3c4"), (0, "d3d4")] {
            round.play(Seat::new(seat), round.parse_move(edge).unwrap()).unwrap();
        }
        assert_eq!(legal_or_fallback(None, &round.view(Some(Seat::new(1)))).unwrap().to_string(), "c4d4");
    }
}
