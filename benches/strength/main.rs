//! Measures how well the computer plays: `cargo bench --features internals --bench strength -- --help`.

mod dealer;
mod matches;
mod positions;
mod proofs;
mod rows;
mod threads;

use std::time::{Duration, Instant};

use clap::Parser;
use parlor::games::Budget;

/// Plays seeded rounds with the seats alternated, and prints rates with 95% confidence intervals.
#[derive(Parser)]
#[command(name = "strength")]
struct Options {
    /// Run only the rows whose names contain one of these
    filters: Vec<String>,
    /// Print the rows' names and stop
    #[arg(long)]
    list: bool,
    /// Rounds or positions in each row, instead of the row's own number
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    rounds: Option<u64>,
    /// Nodes for each move of hard, instead of the row's own number; such runs repeat exactly
    #[arg(long, conflicts_with = "ms")]
    nodes: Option<u64>,
    /// Milliseconds for each move of hard, instead of nodes
    #[arg(long)]
    ms: Option<u64>,
    /// The first round's seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

/// How one row is run.
struct Trial {
    seeds: std::ops::Range<u64>,
    budget: Budget,
}

/// The time that this thread has spent on a core, where Linux tells; else the time since the first call.
fn cpu_time() -> Duration {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    // The figure is brought up to date only when the scheduler runs.
    std::thread::yield_now();
    let nanos =
        || std::fs::read_to_string("/proc/thread-self/schedstat").ok()?.split(' ').next()?.parse().ok();
    nanos().map_or_else(|| START.elapsed(), Duration::from_nanos)
}

/// A rate, with its 95% Wilson interval.
fn rate(hits: u64, tries: u64) -> String {
    const Z: f64 = 1.96;
    if tries == 0 {
        return "none".to_owned();
    }
    let (tries, share) = (tries as f64, hits as f64 / tries as f64);
    let centre = share + Z * Z / (2.0 * tries);
    let spread = Z * (share * (1.0 - share) / tries + Z * Z / (4.0 * tries * tries)).sqrt();
    let percent = |value: f64| (100.0 * value / (1.0 + Z * Z / tries)).max(0.0);
    format!("{:.1}% ({:.1}-{:.1})", 100.0 * share, percent(centre - spread), percent(centre + spread))
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let mut rows = rows::all()?;
    rows.retain(|row| {
        options.filters.is_empty() || options.filters.iter().any(|part| row.name().contains(part))
    });
    anyhow::ensure!(!rows.is_empty(), "no row has such a name; --list prints them");
    for row in rows {
        if options.list {
            println!("{}", row.name());
            continue;
        }
        let nodes = options.nodes.unwrap_or(row.nodes);
        let (budget, limit) = match options.ms {
            Some(ms) => (Budget::time(Duration::from_millis(ms)), format!("{ms} ms")),
            None => (Budget::nodes(nodes), format!("{nodes} nodes")),
        };
        let seeds = options.seed..options.seed.saturating_add(options.rounds.unwrap_or(row.rounds));
        println!("{:<38} {}; limit {limit}", row.name(), row.run(&Trial { seeds, budget })?);
    }
    Ok(())
}
