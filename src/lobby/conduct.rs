//! Cooldowns for players who waste others' time, or who keep asking somebody who does not want to play.

use std::time::Duration;

use crate::limits::Backoff;
use crate::protocol::{ErrorCode, Player, PlayerId, Refusal, words};

/// Anybody can be called away, or lose the connection, now and then.
const FREE_WALKOUTS: u32 = 2;
/// An invitation is one strike, and declining it adds another. So a declined invitation can be repeated once.
const FREE_APPROACHES: u32 = 2;

/// Counts the matches with strangers that each player has aborted or left.
pub(super) struct Walkouts(Backoff<PlayerId>);

impl Walkouts {
    pub(super) fn new(first_wait: Duration) -> Self {
        Self(Backoff::new(FREE_WALKOUTS, first_wait))
    }

    pub(super) fn record(&mut self, player: PlayerId) {
        self.0.strike(player);
    }

    pub(super) fn must_wait(&self, player: PlayerId) -> bool {
        self.0.wait(&player).is_some()
    }

    /// Refuses a player who must wait before being paired with a stranger.
    pub(super) fn check(&self, player: PlayerId) -> Result<(), Refusal> {
        let Some(wait) = self.0.wait(&player) else { return Ok(()) };
        let why = format!(
            "You have cancelled or left several matches. You can get a new opponent in {}.",
            words::duration(wait)
        );
        Err(ErrorCode::NotYet.because(why).retry_after(wait))
    }
}

/// Counts how often one player has invited another, or sat down at their table, since they last played each other.
pub(super) struct Approaches(Backoff<[PlayerId; 2]>);

impl Approaches {
    pub(super) fn new(first_wait: Duration) -> Self {
        Self(Backoff::new(FREE_APPROACHES, first_wait))
    }

    pub(super) fn record(&mut self, from: PlayerId, to: PlayerId) {
        self.0.strike([from, to]);
    }

    /// Refuses a player who must wait before approaching this one again.
    pub(super) fn check(&self, from: PlayerId, to: &Player) -> Result<(), Refusal> {
        let Some(wait) = self.0.wait(&[from, to.id]) else { return Ok(()) };
        let why =
            format!("You have asked {} several times. Try again in {}.", to.name, words::duration(wait));
        Err(ErrorCode::NotYet.because(why).retry_after(wait))
    }

    /// Clears the counts between players who have started a match together.
    pub(super) fn forgive(&mut self, players: &[PlayerId]) {
        for from in players {
            for to in players {
                self.0.forgive(&[*from, *to]);
            }
        }
    }
}
