//! Waits for those who waste others' time, or who keep asking somebody who does not want to play.

use std::time::Duration;

use crate::config::Play;
use crate::limits::Backoff;
use crate::protocol::{ErrorCode, Player, PlayerId, Refusal, words};

/// Anybody can be called away, or lose the connection, now and then.
const FREE_WALKOUTS: u32 = 2;
/// An invitation is a strike, and its refusal another. So one that was refused can be followed by one more.
const FREE_APPROACHES: u32 = 2;

pub(super) struct Conduct {
    walkouts: Backoff<PlayerId>,
    /// What the first has put on the second's screen since they last played each other.
    approaches: Backoff<[PlayerId; 2]>,
}

impl Conduct {
    pub(super) fn new(settings: &Play) -> Self {
        Self {
            walkouts: Backoff::new(FREE_WALKOUTS, settings.walkout_wait()),
            approaches: Backoff::new(FREE_APPROACHES, settings.refusal_wait()),
        }
    }

    pub(super) fn walked_out(&mut self, player: PlayerId) {
        self.walkouts.strike(player);
    }

    /// How long until the player may be paired with a stranger.
    pub(super) fn pairing_wait(&self, player: PlayerId) -> Option<Duration> {
        self.walkouts.wait(&player)
    }

    pub(super) fn check_may_be_paired(&self, player: PlayerId) -> Result<(), Refusal> {
        self.pairing_wait(player)
            .map_or(Ok(()), |wait| Err(ErrorCode::NotYet.because(walkout_words(wait)).retry_after(wait)))
    }

    pub(super) fn approached(&mut self, from: PlayerId, to: PlayerId) {
        self.approaches.strike([from, to]);
    }

    pub(super) fn check_may_approach(&self, from: PlayerId, to: &Player) -> Result<(), Refusal> {
        self.approaches.wait(&[from, to.id]).map_or(Ok(()), |wait| {
            let why =
                format!("You have asked {} several times. Try again in {}.", to.name, words::duration(wait));
            Err(ErrorCode::NotYet.because(why).retry_after(wait))
        })
    }

    pub(super) fn played_together(&mut self, players: &[PlayerId]) {
        for from in players {
            players.iter().for_each(|to| self.approaches.forgive(&[*from, *to]));
        }
    }
}

pub(super) fn walkout_words(wait: Duration) -> String {
    format!(
        "You have aborted or left several matches, so you can be paired again in {}.",
        words::duration(wait)
    )
}
