//! Holds a session to its share of a core. The input rate alone cannot: a few bytes may ask for a repaint of the
//! largest window.

use std::future::poll_fn;
use std::net::IpAddr;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::runtime::{self, Handle, Runtime};
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::{CancellationToken, WaitForCancellationFutureOwned};
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

use super::throttle::{BURST, Throttle};
use crate::cpu::{self, Payer};
use crate::limits::{Allowance, Limits};

/// A session that is further ahead of its share than this becomes heavy, and takes turns with the others.
const LIGHT_BURST: Duration = Duration::from_millis(500);

/// Threads of the lowest priority for heavy sessions. A step does not yield, so on the server's own runtime a
/// move would wait behind it.
pub(crate) fn heavy_runtime() -> std::io::Result<Runtime> {
    runtime::Builder::new_multi_thread()
        .worker_threads(cpu::cores().div_ceil(4) as usize)
        .thread_name("heavy")
        .enable_time()
        .on_thread_start(cpu::run_only_when_idle)
        .build()
}

pub(super) struct CpuShare {
    /// In microseconds of work.
    throttle: Throttle,
    payer: Payer,
    limits: Limits,
    address: IpAddr,
    /// The debt up to this time is the address's, and is not passed back to it.
    inherited: Instant,
    /// Later than the end of any rest. Among many heavy sessions a rest can pay off the whole debt, and the step
    /// after it is as costly as the last.
    heavy_until: Instant,
    heavy_runtime: Handle,
    stopping: Pin<Box<WaitForCancellationFutureOwned>>,
}

impl CpuShare {
    /// It has no burst if earlier sessions from the address have left much unpaid. It is not made to wait for
    /// them, since they may be somebody else's.
    pub(super) fn new(
        percent: u32,
        limits: Limits,
        address: IpAddr,
        heavy_runtime: Handle,
        stop: CancellationToken,
    ) -> Self {
        let mut throttle = Throttle::new(Allowance::of_cpu(percent));
        if limits.cpu_debt(address) > BURST {
            throttle.paid_off += BURST;
        }
        Self {
            inherited: throttle.paid_off,
            throttle,
            payer: Payer::new(),
            limits,
            address,
            heavy_until: Instant::now(),
            heavy_runtime,
            stopping: Box::pin(stop.cancelled_owned()),
        }
    }

    /// Does `work` within the share. Gives `None` if the heavy runtime has stopped.
    pub(super) async fn run<F>(mut self: Box<Self>, mut work: F) -> Option<F::Output>
    where
        F: Future<Output: Send> + Send + Unpin + 'static,
    {
        loop {
            if let Some(output) = self.while_light(&mut work).await {
                return Some(output);
            }
            let (home, heavy_runtime) = (Handle::current(), self.heavy_runtime.clone());
            let spell = async move { self.while_heavy(&mut work, home).await.ok_or((self, work)) };
            match AbortOnDropHandle::new(heavy_runtime.spawn(spell.in_current_span())).await.ok()? {
                Ok(output) => return Some(output),
                Err(unfinished) => (self, work) = unfinished,
            }
        }
    }

    async fn while_light<F: Future + Unpin>(&mut self, work: &mut F) -> Option<F::Output> {
        poll_fn(|context| match self.is_heavy() {
            true => Poll::Ready(None),
            false => self.step(work, context).map(Some),
        })
        .await
    }

    /// The work's timers, and the tasks that it starts, still belong to its `home`.
    async fn while_heavy<F: Future + Unpin>(&mut self, work: &mut F, home: Handle) -> Option<F::Output> {
        while self.is_heavy() {
            let until = self.heavy_until;
            let steps = poll_fn(|context| {
                let _home = home.enter();
                self.step(work, context)
            });
            if let Ok(output) = timeout_at(until, steps).await {
                return Some(output);
            }
        }
        None
    }

    fn step<F: Future + Unpin>(&mut self, work: &mut F, context: &mut Context) -> Poll<F::Output> {
        // A pause may be longer than a stopping server waits for goodbyes.
        if self.throttle.poll_ready(context).is_pending() {
            ready!(self.stopping.as_mut().poll(context));
        }
        let poll = self.payer.run(|| Pin::new(work).poll(context));
        let cost = self.payer.take_owed();
        self.throttle.charge(cpu::micros(cost));
        if self.debt() > LIGHT_BURST {
            let rest = self.limits.rest_after_heavy_work(cost);
            self.throttle.pause_at_least(rest);
            self.heavy_until = self.throttle.paid_off + rest;
        }
        poll
    }

    /// How long the session would need to pay for its own work.
    fn debt(&self) -> Duration {
        self.throttle.paid_off.saturating_duration_since(self.inherited.max(Instant::now()))
    }

    fn is_heavy(&self) -> bool {
        Instant::now() < self.heavy_until
    }
}

impl Drop for CpuShare {
    /// Otherwise connecting again would bring a new burst.
    fn drop(&mut self) {
        self.limits.add_cpu_debt(self.address, self.debt());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{Config, LiveConfig};

    fn share(limits: &Limits, host: u8) -> Box<CpuShare> {
        Box::new(CpuShare::new(
            1,
            limits.clone(),
            [192, 0, 2, host].into(),
            Handle::current(),
            CancellationToken::new(),
        ))
    }

    fn limits() -> Limits {
        Limits::new(&LiveConfig::new(Config::default()))
    }

    /// On the paused clock, which moves only while the work is held back.
    async fn held_back(steps: u32, step_millis: u64, share: Box<CpuShare>) -> Duration {
        let work = async move {
            for _ in 0..steps {
                tokio::task::yield_now().await;
                Payer::current().charge(Duration::from_millis(step_millis));
            }
        };
        let start = Instant::now();
        share.run(Box::pin(work)).await.unwrap();
        start.elapsed()
    }

    #[tokio::test(start_paused = true)]
    async fn work_past_the_burst_is_spread_out() {
        assert_eq!(held_back(1, 10, share(&limits(), 1)).await, Duration::ZERO);
        assert!(held_back(13, 10, share(&limits(), 1)).await >= Duration::from_secs(4));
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
        assert!(slowest * cpu::cores() >= Duration::from_secs(20), "{slowest:?}");
    }

    #[tokio::test(start_paused = true)]
    async fn a_stop_ends_a_pause() {
        let (stop, address) = (CancellationToken::new(), [192, 0, 2, 1].into());
        let share = Box::new(CpuShare::new(1, limits(), address, Handle::current(), stop.clone()));
        let work = tokio::spawn(held_back(2, 2000, share));
        tokio::time::sleep(Duration::from_secs(1)).await;
        stop.cancel();
        assert_eq!(work.await.unwrap(), Duration::from_secs(1));
    }

    /// With a whole core for its share, its rest among the heavy is longer than its debt.
    #[tokio::test]
    async fn a_session_leaves_the_runtime_while_it_is_heavy_and_its_tasks_do_not() {
        let is_away = || std::thread::current().name() == Some("heavy");
        let work = async move {
            assert!(!is_away());
            Payer::current().charge(LIGHT_BURST * 2);
            tokio::task::yield_now().await;
            assert!(is_away());
            #[cfg(target_os = "linux")]
            assert_eq!(format!("{:?}", thread_priority::thread_schedule_policy()), "Ok(Normal(Idle))");
            assert!(!tokio::spawn(async move { is_away() }).await.unwrap());
            // Nothing here asks to be woken.
            poll_fn(|_| if is_away() { Poll::Pending } else { Poll::Ready(()) }).await;
        };
        let (heavy, address) = (heavy_runtime().unwrap(), [192, 0, 2, 1].into());
        let share = CpuShare::new(100, limits(), address, heavy.handle().clone(), CancellationToken::new());
        let done = tokio::time::timeout(Duration::from_secs(60), Box::new(share).run(Box::pin(work))).await;
        heavy.shutdown_background();
        assert_eq!(done, Ok(Some(())));
    }
}
