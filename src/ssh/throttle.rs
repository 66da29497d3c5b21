//! Slows whatever has used more than its allowance: a connection's input, or a session's CPU time.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::time::{Instant, Sleep};

use crate::limits::Allowance;

/// How many seconds' worth of uses may come at once.
pub(super) const BURST: Duration = Duration::from_secs(8);

pub(super) struct Throttle {
    allowance: Allowance,
    pub(super) paid_off: Instant,
    pause: Option<Pin<Box<Sleep>>>,
}

impl Throttle {
    pub(super) fn new(allowance: Allowance) -> Self {
        Self { allowance: allowance.with_burst(BURST), paid_off: Instant::now(), pause: None }
    }

    /// Ready once the uses so far are within the allowance.
    pub(super) fn poll_ready(&mut self, context: &mut Context) -> Poll<()> {
        self.pause.as_mut().map_or(Poll::Ready(()), |pause| pause.as_mut().poll(context))
    }

    pub(super) fn charge(&mut self, uses: u32) {
        let (paid_off, wait) = self.allowance.borrow(self.paid_off, Instant::now(), uses);
        self.paid_off = paid_off;
        self.pause = (!wait.is_zero()).then(|| Box::pin(tokio::time::sleep(wait)));
    }
}
