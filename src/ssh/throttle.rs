//! Slows whatever has used more than its allowance: a connection's input, or a session's CPU time.

use std::net::IpAddr;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::time::{Instant, Sleep};

use crate::cpu::Metered;
use crate::limits::{Allowance, Limits};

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
        self.pause_for(wait);
    }

    fn pause_for(&mut self, wait: Duration) {
        self.pause = (!wait.is_zero()).then(|| Box::pin(tokio::time::sleep(wait)));
    }
}

/// One session's share of a core. The input rate alone cannot hold it to that: a few bytes may ask for a
/// repaint of the largest window.
pub(super) struct CpuShare {
    /// In microseconds of work.
    throttle: Throttle,
    limits: Limits,
    address: IpAddr,
}

impl CpuShare {
    /// It begins with a wait if earlier sessions from the address have left much unpaid.
    pub(super) fn new(percent: u32, limits: Limits, address: IpAddr) -> Self {
        let mut throttle = Throttle::new(percent, Duration::from_micros(100));
        throttle.pause_for(limits.add_cpu_debt(address, Duration::ZERO).saturating_sub(BURST));
        Self { throttle, limits, address }
    }
}

impl Drop for CpuShare {
    /// Otherwise a command in a session of its own would never be paid for.
    fn drop(&mut self) {
        self.limits
            .add_cpu_debt(self.address, self.throttle.paid_off.saturating_duration_since(Instant::now()));
    }
}

/// Work that is slowed to its share, if it has one.
pub(super) struct CpuThrottle<F> {
    pub(super) work: F,
    pub(super) share: Option<CpuShare>,
}

impl<F: Future + Unpin> Future for CpuThrottle<F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<F::Output> {
        let Self { work, share } = &mut *self;
        let Some(CpuShare { throttle, .. }) = share else { return Pin::new(work).poll(context) };
        ready!(throttle.poll_ready(context));
        let Metered { result: poll, cost } = Metered::run(|| Pin::new(work).poll(context));
        throttle.charge(u32::try_from(cost.as_micros()).unwrap_or(u32::MAX));
        poll
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{Config, LiveConfig};

    fn share(limits: &Limits, host: u8) -> Option<CpuShare> {
        Some(CpuShare::new(1, limits.clone(), [192, 0, 2, host].into()))
    }

    fn limits() -> Limits {
        Limits::new(&LiveConfig::new(Config::default()))
    }

    /// On the paused clock, which moves only while the work is held back.
    async fn held_back(steps: u32, step_millis: u64, share: Option<CpuShare>) -> Duration {
        let work = async {
            for _ in 0..steps {
                tokio::task::yield_now().await;
                Metered { result: (), cost: Duration::from_millis(step_millis) }.charge();
            }
        };
        let start = Instant::now();
        CpuThrottle { work: Box::pin(work), share }.await;
        start.elapsed()
    }

    #[tokio::test(start_paused = true)]
    async fn work_past_the_burst_is_spread_out() {
        assert_eq!(held_back(1, 10, share(&limits(), 1)).await, Duration::ZERO);
        assert!(held_back(13, 10, share(&limits(), 1)).await >= Duration::from_secs(4));
        assert_eq!(held_back(13, 10, None).await, Duration::ZERO);
    }

    #[tokio::test(start_paused = true)]
    async fn what_a_session_leaves_unpaid_delays_the_next_from_its_address_only() {
        let limits = limits();
        assert_eq!(held_back(1, 2000, share(&limits, 1)).await, Duration::ZERO);
        assert_eq!(held_back(1, 1, share(&limits, 2)).await, Duration::ZERO);
        assert!(held_back(1, 1, share(&limits, 1)).await >= Duration::from_secs(2));
    }
}
