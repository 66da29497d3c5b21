//! Holds a session to its share of a core. The input rate alone cannot: a few bytes may ask for a
//! repaint of the largest window.

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::time::{Instant, Sleep};

use crate::cpu::Metered;
use crate::limits::Allowance;

/// How many seconds' worth of work may come at once.
const BURST: Duration = Duration::from_secs(8);

pub(super) struct CpuThrottle<F> {
    work: F,
    /// In microseconds of work.
    allowance: Option<Allowance>,
    paid_off: Instant,
    pause: Option<Pin<Box<Sleep>>>,
}

impl<F> CpuThrottle<F> {
    pub(super) fn new(work: F, percent: Option<u32>) -> Self {
        let allowance = percent.map(|it| Allowance::new(it, Duration::from_micros(100)).saving_for(BURST));
        Self { work, allowance, paid_off: Instant::now(), pause: None }
    }
}

impl<F: Future + Unpin> Future for CpuThrottle<F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<F::Output> {
        let Some(allowance) = self.allowance else { return Pin::new(&mut self.work).poll(context) };
        if let Some(pause) = &mut self.pause {
            ready!(pause.as_mut().poll(context));
        }
        let Metered { result: poll, cost } = Metered::run(|| Pin::new(&mut self.work).poll(context));
        let micros = u32::try_from(cost.as_micros()).unwrap_or(u32::MAX);
        let (paid_off, wait) = allowance.borrow(self.paid_off, Instant::now(), micros);
        self.paid_off = paid_off;
        self.pause = (!wait.is_zero()).then(|| Box::pin(tokio::time::sleep(wait)));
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
