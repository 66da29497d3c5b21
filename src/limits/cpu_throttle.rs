//! Holds a session to its share of a core. A limit on input alone cannot: a few bytes may ask for a long answer.

use std::future::poll_fn;
use std::net::IpAddr;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::{Allowance, Limits, TokenBucket};
use crate::cpu;

/// How far a session may run ahead of its share by itself. It is short, because connecting again renews it.
const OWN_BURST: Duration = Duration::from_millis(250);
/// How many seconds' worth of one session's share an address's bucket holds.
const ADDRESS_BURST: Duration = Duration::from_secs(8);
/// An address's bucket fills this many times more slowly than a session's. At the same rate, it would double the
/// share of a session that never rests.
const ADDRESS_SLOWDOWN: u32 = 10;

/// Times one session's polls, and pauses it when it has used more than its share.
pub(crate) struct CpuThrottle {
    limits: Limits,
    /// Whose bucket pays for bursts. At an exempt address there is none, and the session has a burst of its own.
    address: Option<IpAddr>,
    /// The tokens of both buckets are microseconds of work.
    own_bucket: TokenBucket,
    address_allowance: Allowance,
}

impl CpuThrottle {
    /// `None` for an address that is unlimited.
    pub(crate) fn new(limits: &Limits, address: IpAddr) -> Option<Self> {
        let percent = limits.cpu_percent(address)?;
        let address = (!limits.is_exempt(address)).then_some(address);
        let burst = if address.is_some() { OWN_BURST } else { ADDRESS_BURST };
        let share = Allowance::of_cpu(percent);
        Some(Self {
            limits: limits.clone(),
            address,
            own_bucket: TokenBucket::new(share.with_burst(burst)),
            address_allowance: share.with_burst(ADDRESS_BURST).slowed(ADDRESS_SLOWDOWN),
        })
    }

    /// Runs `work`, timing each poll, and pauses it while it is over its share. Nothing is paused once `stop` is
    /// cancelled, since a pause may be longer than a stopping server waits for goodbyes.
    pub(crate) async fn run<T>(mut self, work: impl Future<Output = T>, stop: &CancellationToken) -> T {
        let mut work = pin!(work);
        loop {
            let until_over_share = poll_fn(|context| match cpu::timed(|| work.as_mut().poll(context)) {
                (Poll::Ready(output), cost) => {
                    self.charge(cost);
                    Poll::Ready(Ok(output))
                }
                (Poll::Pending, cost) => match self.charge(cost) {
                    pause if pause.is_zero() || stop.is_cancelled() => Poll::Pending,
                    pause => Poll::Ready(Err(pause)),
                },
            });
            match until_over_share.await {
                Ok(output) => return output,
                Err(pause) => drop(Box::pin(tokio::time::timeout(pause, stop.cancelled())).await),
            }
        }
    }

    /// Says how long the session must pause after work that took this long.
    fn charge(&mut self, cost: Duration) -> Duration {
        let tokens = cpu::micros(cost);
        let take_burst = |address| self.limits.take_cpu_burst(address, self.address_allowance, tokens);
        if self.own_bucket.take(tokens) || self.address.is_some_and(take_burst) {
            return Duration::ZERO;
        }
        self.own_bucket.borrow(tokens)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::LiveConfig;

    /// With the default share of 3%, a bucket holds 240 ms of work.
    const STEP: Duration = Duration::from_millis(30);

    fn throttle(limits: &Limits, address: [u8; 4]) -> CpuThrottle {
        CpuThrottle::new(limits, address.into()).unwrap()
    }

    fn steps_before_a_pause(mut throttle: CpuThrottle) -> usize {
        (0..100).take_while(|_| throttle.charge(STEP).is_zero()).count()
    }

    #[tokio::test(start_paused = true)]
    async fn connecting_again_brings_no_new_burst() {
        let limits = Limits::new(&LiveConfig::default());
        let bursts = [1, 1, 2].map(|host| steps_before_a_pause(throttle(&limits, [192, 0, 2, host])));
        assert_eq!(bursts, [8, 0, 8]);
        tokio::time::advance(ADDRESS_BURST * ADDRESS_SLOWDOWN / 2).await;
        assert_eq!(steps_before_a_pause(throttle(&limits, [192, 0, 2, 1])), 4);
    }

    #[tokio::test(start_paused = true)]
    async fn a_neighbour_of_a_greedy_session_keeps_its_own_share() {
        let limits = Limits::new(&LiveConfig::default());
        steps_before_a_pause(throttle(&limits, [192, 0, 2, 1]));
        let mut neighbour = throttle(&limits, [192, 0, 2, 1]);
        for _ in 0..100 {
            assert_eq!(neighbour.charge(Duration::from_millis(3)), Duration::ZERO);
            tokio::time::advance(Duration::from_millis(100)).await;
        }
    }

    #[tokio::test(start_paused = true)]
    async fn each_session_at_an_exempt_address_has_a_burst_of_its_own() {
        let limits = Limits::new(&LiveConfig::default());
        assert_eq!([(); 2].map(|()| steps_before_a_pause(throttle(&limits, [127, 0, 0, 1]))), [8, 8]);
    }

    #[tokio::test(start_paused = true)]
    async fn work_over_the_share_is_paused_until_the_server_stops() {
        let limits = Limits::new(&LiveConfig::default());
        let mut throttle = throttle(&limits, [127, 0, 0, 1]);
        throttle.charge(Duration::from_secs(60));
        let stop = CancellationToken::new();
        let mut run = pin!(throttle.run(tokio::task::yield_now(), &stop));
        assert!(tokio::time::timeout(Duration::from_secs(60), &mut run).await.is_err());
        stop.cancel();
        tokio::time::timeout(Duration::from_secs(1), run).await.unwrap();
    }
}
