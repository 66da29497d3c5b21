//! Measuring CPU time, and the priority of the threads on which engines think.

use std::time::Duration;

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

/// Does the work, and says how much CPU time it took. Time in which the thread was waiting, or the machine busy with
/// other things, does not count.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let used = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let before = used();
    let result = work();
    (result, used().saturating_sub(before))
}

pub(crate) fn micros(cost: Duration) -> u32 {
    u32::try_from(cost.as_micros()).unwrap_or(u32::MAX)
}
