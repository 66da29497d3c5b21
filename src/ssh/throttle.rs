//! Slows whatever has used more than its allowance: a connection's input, or a session's CPU time.

use std::net::IpAddr;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::time::{Instant, Sleep};

use crate::cpu::Metered;
use crate::limits::{Allowance, Limits, micros};

/// How many seconds' worth of uses may come at once.
const BURST: Duration = Duration::from_secs(8);
/// A session that is further ahead of its share takes turns with the others that are, so that their bursts
/// together cannot fill the runtime's threads.
const LIGHT_BURST: Duration = Duration::from_millis(500);

pub(super) struct Throttle {
    allowance: Allowance,
    paid_off: Instant,
    pause: Option<Pin<Box<Sleep>>>,
}

impl Throttle {
    pub(super) fn new(allowance: Allowance) -> Self {
        Self { allowance: allowance.saving_for(BURST), paid_off: Instant::now(), pause: None }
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

    fn pause_at_least(&mut self, wait: Duration) {
        let until = Instant::now() + wait;
        if !wait.is_zero() && self.pause.as_ref().is_none_or(|pause| pause.deadline() < until) {
            self.pause = Some(Box::pin(tokio::time::sleep_until(until)));
        }
    }
}

/// One session's share of a core. The input rate alone cannot hold it to that: a few bytes may ask for a
/// repaint of the largest window.
pub(super) struct CpuShare {
    /// In microseconds of work.
    throttle: Throttle,
    limits: Limits,
    address: IpAddr,
    /// The debt up to this time is the address's, and is not passed back to it.
    inherited: Instant,
}

impl CpuShare {
    /// It has no burst if earlier sessions from the address have left much unpaid. It is not made to wait for
    /// them, since they may be somebody else's.
    pub(super) fn new(percent: u32, limits: Limits, address: IpAddr) -> Self {
        let mut throttle = Throttle::new(Allowance::of_cpu(percent));
        if limits.add_cpu_debt(address, Duration::ZERO) > BURST {
            throttle.paid_off += BURST;
        }
        Self { inherited: throttle.paid_off, throttle, limits, address }
    }

    fn charge(&mut self, cost: Duration) {
        self.throttle.charge(micros(cost));
        if self.throttle.paid_off > self.inherited.max(Instant::now()) + LIGHT_BURST {
            self.throttle.pause_at_least(self.limits.rest_after_heavy_work(cost));
        }
    }
}

impl Drop for CpuShare {
    /// Otherwise connecting again would bring a new burst.
    fn drop(&mut self) {
        let owed = self.throttle.paid_off.saturating_duration_since(self.inherited.max(Instant::now()));
        self.limits.add_cpu_debt(self.address, owed);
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
        let Some(share) = share else { return Pin::new(work).poll(context) };
        ready!(share.throttle.poll_ready(context));
        let Metered { result: poll, cost } = Metered::run(|| Pin::new(work).poll(context));
        share.charge(cost);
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
    async fn what_a_session_leaves_unpaid_costs_the_next_from_its_address_its_burst() {
        let limits = limits();
        assert_eq!(held_back(1, 2000, share(&limits, 1)).await, Duration::ZERO);
        assert_eq!(held_back(3, 1, share(&limits, 2)).await, Duration::ZERO);
        assert!(held_back(3, 1, share(&limits, 1)).await >= Duration::from_millis(200));
    }

    #[tokio::test(start_paused = true)]
    async fn bursts_from_many_addresses_take_turns_and_light_work_does_not() {
        let limits = limits();
        let heavy = (0..100).map(|host| held_back(5, 10, share(&limits, host)));
        let heavy: tokio::task::JoinSet<_> = heavy.collect();
        tokio::time::sleep(Duration::from_millis(1)).await;
        assert_eq!(held_back(3, 1, share(&limits, 200)).await, Duration::ZERO);
        let slowest = heavy.join_all().await.into_iter().max().unwrap();
        assert!(slowest * crate::cpu::cores() >= Duration::from_secs(20), "{slowest:?}");
    }
}
