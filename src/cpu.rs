//! Measuring CPU time, and the priority of the threads on which engines think.

use std::cell::Cell;
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

pub(crate) fn cores() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32)
}

/// Has this thread give way to the others, but not starve. Only on Linux is niceness a thread's own, so elsewhere
/// it does nothing.
pub(crate) fn lower_priority() {
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::process::nice(10) {
        tracing::warn!(%error, "engines run at normal priority");
    }
}

/// Reading a thread's CPU clock is a system call. Work that is shorter than this is timed by the ordinary clock.
const PRECISION: Duration = Duration::from_micros(500);

/// Does the work, and says how much CPU time it took. The answer is never too low, and at most [`PRECISION`] too
/// high, however long the thread was waiting or the machine was busy with other things.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    thread_local!(static LAST_READING: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) });
    let used = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let start = Instant::now();
    let recent = LAST_READING.get().filter(|(read_at, _)| start < *read_at + PRECISION);
    let (read_at, used_before) = recent.unwrap_or_else(|| (start, used()));
    LAST_READING.set(Some((read_at, used_before)));

    let result = work();
    let elapsed = start.elapsed();
    (result, if elapsed < PRECISION { elapsed } else { elapsed.min(used().saturating_sub(used_before)) })
}

pub(crate) fn micros(cost: Duration) -> u32 {
    u32::try_from(cost.as_micros()).unwrap_or(u32::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHILE: Duration = Duration::from_millis(20);

    fn compute() {
        let used = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap();
        let start = used();
        while used() < start + WHILE {}
    }

    #[test]
    fn computing_is_counted_but_not_waiting_or_earlier_work() {
        assert!(timed(|| ()).1 <= PRECISION);
        assert!(timed(compute).1 >= WHILE - PRECISION);
        compute();
        assert!(timed(|| std::thread::sleep(WHILE)).1 < WHILE / 2);
    }
}
