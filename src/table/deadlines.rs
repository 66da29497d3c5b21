//! The rules for when nobody moves: clocks run out, wins can be claimed, and forgotten matches expire.

use std::sync::Arc;

use super::{ClockCredits, Presence};
use crate::config::Config;
use crate::games::Seat;
use crate::protocol::{DeadlineKind, Reason};
use crate::scoresheet::{Owner, Scoresheet, Setup, Uptime};

/// When a match without a clock ends, if nobody moves.
pub(crate) fn expiry(setup: &Setup, last_move: Uptime, config: &Config) -> Uptime {
    last_move + setup.terms.time_for_move().unwrap_or(config.play.forget_after())
}

/// Works out the deadlines of a match as it stands. It changes nothing, and does not read the time.
pub(super) struct Deadlines<'a> {
    pub(super) sheet: &'a Scoresheet,
    pub(super) credits: &'a ClockCredits,
    pub(super) presence: &'a Presence,
    pub(super) config: Arc<Config>,
}

/// The loss that follows if the seat to move does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Timeout {
    pub(super) seat: Seat,
    pub(super) reason: Reason,
    pub(super) at: Uptime,
}

/// The right to claim a win against a seat that does not move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Claim {
    pub(super) against: Seat,
    pub(super) from: Uptime,
}

impl Deadlines<'_> {
    /// What the seat to move must do and by when, apart from its clock.
    pub(super) fn for_turn(&self) -> Option<(DeadlineKind, Uptime)> {
        let sheet = self.sheet;
        let is_first_move = !sheet.seat(sheet.turn()?).moved_in_match;
        if let Some(until) = self.credits.clock_held_until(sheet) {
            Some((DeadlineKind::Return, until))
        } else if sheet.setup.terms.days.is_some() {
            Some((DeadlineKind::Move, self.expiry()))
        } else if is_first_move && sheet.setup.is_timed_between_people() && sheet.flag_fall().is_some() {
            Some((DeadlineKind::FirstMove, sheet.clock_start + self.config.play.first_move_time()))
        } else {
            None
        }
    }

    /// `None` if nobody is to move, or while the wait after a restart holds their clock.
    pub(super) fn timeout(&self) -> Option<Timeout> {
        let seat = self.sheet.turn()?;
        let deadline = match self.for_turn() {
            Some((DeadlineKind::Return, _)) => return None,
            deadline => deadline.map(|(_, at)| at),
        };
        // Allow for lag: a move that was made in time may still be on its way.
        let flag_fall = self.sheet.flag_fall().map(|(_, at)| at + self.credits.lag(seat));
        Some(match [deadline, flag_fall].into_iter().flatten().min() {
            Some(at) => Timeout { seat, reason: Reason::Timeout, at },
            None => Timeout { seat, reason: Reason::Abandoned, at: self.expiry() },
        })
    }

    /// The claim that is open to `claimant` or, with `None`, to anybody. It is always against the seat to move,
    /// since nobody is waiting for the others.
    pub(super) fn claim(&self, claimant: Option<Owner>) -> Option<Claim> {
        let setup = &self.sheet.setup;
        if setup.is_solo() || setup.terms.days.is_some() {
            return None;
        }
        let against = self.sheet.turn()?;
        let opponent = setup.owner(against)?;
        if !opponent.is_person() || Some(opponent) == claimant {
            return None;
        }
        let from = match setup.terms.clock {
            Some(_) => self.timed_claim_from(opponent)?,
            None => self.untimed_claim_from(opponent),
        };
        Some(Claim { against, from })
    }

    /// That claim, unless a timeout will end the turn before it can be made.
    pub(super) fn claim_in_time(&self, claimant: Option<Owner>) -> Option<Claim> {
        self.claim(claimant).filter(|claim| self.timeout().is_none_or(|timeout| claim.from < timeout.at))
    }

    /// With a clock, a win can be claimed only against somebody who has left the table.
    fn timed_claim_from(&self, opponent: Owner) -> Option<Uptime> {
        let absent_since = self.presence.absent_since(opponent)?;
        let restart_wait_end = self.credits.awaited_until(opponent).unwrap_or_default();
        Some(absent_since.max(restart_wait_end) + self.config.play.timed_claim_after())
    }

    /// Without a clock, a win can be claimed after a long silence, and sooner against a guest who has left.
    fn untimed_claim_from(&self, opponent: Owner) -> Uptime {
        let play = &self.config.play;
        let after_silence = self.sheet.last_move + play.claim_after();
        match self.presence.absent_since(opponent) {
            Some(since) if opponent.is_guest() => after_silence.min(since + play.guest_claim_after()),
            _ => after_silence,
        }
    }

    fn expiry(&self) -> Uptime {
        expiry(&self.sheet.setup, self.sheet.last_move, &self.config)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::super::tests::{ANN, BOB, at, play, timed_match, untimed_match};
    use super::*;

    /// The parts that deadlines depend on. Both players have been absent since uptime 0.
    struct Parts {
        sheet: Scoresheet,
        credits: ClockCredits,
        presence: Presence,
    }

    impl Parts {
        fn new(sheet: Scoresheet) -> Self {
            let presence = Presence::new(&sheet.setup, Vec::new(), at(0), Duration::ZERO);
            Self { sheet, credits: ClockCredits::default(), presence }
        }

        fn deadlines(&self) -> Deadlines<'_> {
            let config = Arc::new(Config::default());
            Deadlines { sheet: &self.sheet, credits: &self.credits, presence: &self.presence, config }
        }
    }

    #[test]
    fn a_first_move_has_a_deadline_and_later_moves_have_only_the_clock() {
        let mut parts = Parts::new(timed_match());
        assert_eq!(parts.deadlines().timeout().unwrap().at, at(30));
        play(&mut parts.sheet, 0, "5", at(10));
        play(&mut parts.sheet, 1, "1", at(20));
        parts.credits.set_lag(&parts.sheet.setup, ANN, Duration::from_secs(1));
        let flag_fall = Timeout { seat: Seat::FIRST, reason: Reason::Timeout, at: at(20 + 290 + 1) };
        assert_eq!(parts.deadlines().timeout(), Some(flag_fall));
    }

    #[test]
    fn a_timed_win_is_claimed_only_against_an_absent_player_and_after_any_restart_wait() {
        let mut parts = Parts::new(timed_match());
        assert_eq!(parts.deadlines().claim(Some(ANN)), None);
        assert_eq!(parts.deadlines().claim(Some(BOB)), Some(Claim { against: Seat::FIRST, from: at(40) }));

        parts.credits.begin_restart_wait(&parts.sheet, at(0), at(60));
        assert_eq!(parts.deadlines().timeout(), None);
        assert_eq!(parts.deadlines().claim(Some(BOB)).unwrap().from, at(100));

        parts.presence.mark_present(ANN);
        assert_eq!(parts.deadlines().claim(Some(BOB)), None);
    }

    #[test]
    fn no_claim_is_shown_that_the_time_for_a_first_move_forestalls() {
        let mut parts = Parts::new(timed_match());
        assert_eq!(parts.deadlines().claim_in_time(Some(BOB)), None);
        play(&mut parts.sheet, 0, "5", at(1));
        play(&mut parts.sheet, 1, "1", at(2));
        assert_eq!(parts.deadlines().claim_in_time(Some(BOB)).unwrap().from, at(40));
    }

    #[test]
    fn an_untimed_match_is_abandoned_in_the_end() {
        let timeout = Parts::new(untimed_match()).deadlines().timeout().unwrap();
        assert_eq!(timeout.reason, Reason::Abandoned);
        assert_eq!(timeout.at, at(0) + Config::default().play.forget_after());
    }
}
