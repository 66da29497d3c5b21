//! Parlor under load, beside two baselines: `cargo bench --features internals --bench load`.
//!
//! All of it runs on loopback, against servers that it starts. docs/performance.md explains the rows.

mod baseline;
mod crowd;
mod matches;
mod player;
mod relay;
mod report;
mod rows;
mod screen;
mod script;
mod server;
mod soak;
mod timing;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use clap::{Parser, ValueEnum};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::signal::ctrl_c;
use tokio::signal::unix::{SignalKind, signal};

use self::baseline::Baseline;
use self::report::Report;
use self::server::Server;

/// The baselines are served by this program, and get Parlor's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Row {
    Memory,
    Keys,
    SignIns,
    Idle,
    Moves,
    Growth,
    Engines,
    Spectators,
    Replays,
    Arena,
    Puzzles,
    Browsers,
    Bytes,
    Far,
    Soak,
}

/// Measures Parlor under load, on loopback. It fails if anything is lost, not if a target is missed.
#[derive(Parser)]
struct Options {
    /// What to measure [default: everything but the soak]
    rows: Vec<Row>,
    /// Each figure is the median of this many runs
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Multiplies every number of players
    #[arg(long, default_value_t = 1.0, value_parser = positive)]
    size: f64,
    /// Multiplies every duration
    #[arg(long, default_value_t = 1.0, value_parser = positive)]
    time: f64,
    /// Another build of Parlor to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_parlor"), hide_default_value = true)]
    program: PathBuf,
    #[arg(long, hide = true, requires = "dir")]
    serve: Option<Baseline>,
    #[arg(long, hide = true)]
    dir: Option<PathBuf>,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|factor| (0.001..=100.0).contains(factor))
        .ok_or("give a number from 0.001 to 100")
}

impl Options {
    fn wants(&self, row: Row) -> bool {
        if self.rows.is_empty() { row != Row::Soak } else { self.rows.contains(&row) }
    }

    fn players(&self, at_full_size: usize) -> usize {
        ((at_full_size as f64 * self.size).round() as usize).max(4)
    }

    /// No shorter than the time between two moves of a match, so that every window sees some.
    fn seconds(&self, at_full_length: u64) -> Duration {
        Duration::from_secs(at_full_length).mul_f64(self.time).max(rows::MOVE_EVERY)
    }

    async fn parlor(&self) -> Result<Server> {
        Server::parlor(&self.program, "").await
    }
}

fn progress(news: impl std::fmt::Display) {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let seconds = START.elapsed().as_secs();
    eprintln!("{:3}:{:02}  {news}", seconds / 60, seconds % 60);
}

/// Shows the first few failures. The rest are only counted, in the table.
fn complain(error: &anyhow::Error) {
    static SHOWN: AtomicUsize = AtomicUsize::new(0);
    if SHOWN.fetch_add(1, Ordering::Relaxed) < 3 {
        progress(format!("{error:#}"));
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let most = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most })?;
    if let (Some(baseline), Some(folder)) = (options.serve, &options.dir) {
        return baseline.serve(folder);
    }
    // One thread, to leave the server as much of the machine as can be.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut report = Report::default();
    let outcome = (1..=options.runs).try_for_each(|run| {
        progress(format!("run {run} of {}", options.runs));
        runtime.block_on(async {
            // Leaving by this way stops the servers and removes their folders.
            let mut terminate = signal(SignalKind::terminate())?;
            tokio::select! {
                outcome = rows::measure(&options, &mut report) => outcome,
                _ = ctrl_c() => bail!("interrupted"),
                _ = terminate.recv() => bail!("terminated"),
            }
        })
    });
    print!("\n{}", report.table());
    outcome?;
    ensure!(!report.has_faults(), "something was lost or broke: see the rows whose target is 0");
    Ok(())
}
