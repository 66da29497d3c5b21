//! Logs go to standard error from a thread of their own, so a stuck reader stops no game.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::{Layer, fmt};

use crate::config::{self, LogFormat, LogLevel};
use crate::metrics::Metrics;

const QUEUED_LINES: usize = 4096;
const FLUSH_TIME: Duration = Duration::from_millis(250);

enum Request {
    Line(Vec<u8>),
    Flush(SyncSender<()>),
}

#[derive(Clone)]
struct Queue {
    requests: SyncSender<Request>,
    lost: Arc<AtomicU64>,
}

/// Gives the last lines a moment to be written, when dropped.
pub(super) struct Logging(Queue);

pub(super) fn start(settings: &config::Log, metrics: Metrics) -> anyhow::Result<Logging> {
    let (requests, waiting) = mpsc::sync_channel(QUEUED_LINES);
    let queue = Queue { requests, lost: Arc::default() };
    let lost = queue.lost.clone();
    std::thread::Builder::new().name("log".into()).spawn(move || {
        for entry in waiting {
            match entry {
                Request::Line(line) => drop(io::stderr().write_all(&line)),
                Request::Flush(done) => drop(done.send(())),
            }
            if let lines @ 1.. = lost.swap(0, Ordering::Relaxed) {
                tracing::warn!(lines, "standard error was not read fast enough; lines were lost");
            }
        }
    })?;

    let level = match settings.level {
        LogLevel::Error => Level::ERROR,
        LogLevel::Warn => Level::WARN,
        LogLevel::Info => Level::INFO,
        LogLevel::Debug => Level::DEBUG,
    };
    let writer = queue.clone();
    let layer = fmt::layer().with_target(false).with_writer(move || writer.clone());
    let colour =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let layer = match settings.format {
        LogFormat::Text => layer.with_ansi(colour).boxed(),
        LogFormat::Json => layer.json().flatten_event(true).with_current_span(false).boxed(),
    };
    // Only our own: the SSH library logs clients' bytes as they come.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(ours).with(layer))?;

    std::panic::set_hook(Box::new(move |panic| {
        metrics.panics.inc();
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        tracing::error!(place, cause = ?panic.payload_as_str().unwrap_or_default(), "panic");
    }));
    Ok(Logging(queue))
}

/// The formatter hands over each event in one write.
impl Write for Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.requests.try_send(Request::Line(line.to_vec())).is_err() {
            self.lost.fetch_add(1, Ordering::Relaxed);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Logging {
    fn drop(&mut self) {
        let (done, flushed) = mpsc::sync_channel(1);
        if self.0.requests.try_send(Request::Flush(done)).is_ok() {
            let _ = flushed.recv_timeout(FLUSH_TIME);
        }
    }
}
