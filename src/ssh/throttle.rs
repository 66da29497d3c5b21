//! Slows whatever has used more than its allowance: a connection's input, or a session's CPU time.

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::time::{Instant, Sleep};

use crate::cpu::Metered;
use crate::limits::Allowance;

/// How many seconds' worth of uses may come at once.
const BURST: Duration = Duration::from_secs(8);

pub(super) struct Throttle {
    allowance: Allowance,
    paid_off: Instant,
    pause: Option<Pin<Box<Sleep>>>,
}

impl Throttle {
    /// `count` uses in each `period`.
    pub(super) fn new(count: u32, period: Duration) -> Self {
        Self {
            allowance: Allowance::new(count, period).saving_for(BURST),
            paid_off: Instant::now(),
            pause: None,
        }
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

/// Holds a session to its share of a core. The input rate alone cannot: a few bytes may ask for a
/// repaint of the largest window.
pub(super) struct CpuThrottle<F> {
    work: F,
    /// In microseconds of work.
    throttle: Option<Throttle>,
}

impl<F> CpuThrottle<F> {
    pub(super) fn new(work: F, percent: Option<u32>) -> Self {
        Self { work, throttle: percent.map(|percent| Throttle::new(percent, Duration::from_micros(100))) }
    }
}

impl<F: Future + Unpin> Future for CpuThrottle<F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<F::Output> {
        let Self { work, throttle } = &mut *self;
        let Some(throttle) = throttle else { return Pin::new(work).poll(context) };
        ready!(throttle.poll_ready(context));
        let Metered { result: poll, cost } = Metered::run(|| Pin::new(work).poll(context));
        throttle.charge(u32::try_from(cost.as_micros()).unwrap_or(u32::MAX));
        poll
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On the paused clock, which moves only while the work is held back.
    async fn held_back(steps: u32, percent: Option<u32>) -> Duration {
        let work = async {
            for _ in 0..steps {
                Metered { result: (), cost: Duration::from_millis(10) }.charge();
                tokio::task::yield_now().await;
            }
        };
        let start = Instant::now();
        CpuThrottle::new(Box::pin(work), percent).await;
        start.elapsed()
    }

    #[tokio::test(start_paused = true)]
    async fn work_past_the_burst_is_spread_out() {
        assert_eq!(held_back(1, Some(1)).await, Duration::ZERO);
        assert!(held_back(12, Some(1)).await >= Duration::from_secs(4));
        assert_eq!(held_back(12, None).await, Duration::ZERO);
    }
}
