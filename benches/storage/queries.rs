//! The time and memory of each query, at two sizes.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use parlor::games::GameKind;
use parlor::internals::storage::Storage;
use rand::rngs::ChaCha12Rng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::fill::{MAIN_GAME, Population};

const SAMPLES: usize = 300;
/// A slow query gets fewer samples.
const MOST_TIME: Duration = Duration::from_secs(3);
/// The player with most of everything.
const BUSIEST: u32 = 0;

/// Each one's comment is its title in the report.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Query {
    /// Leaderboard, with your own rank
    Leaders,
    /// Leaderboard, its middle page
    MiddleLeaders,
    /// Ladder board, with your own rank
    LadderBoard,
    /// Profile
    Profile,
    /// Profile of the busiest player, with lessons, puzzles and placings
    BusiestProfile,
    /// First page of history
    History,
    /// First page of the busiest player's history
    BusiestHistory,
    /// Any page of the busiest player's history
    DeepHistory,
    /// The busiest player's past tournaments
    Tournaments,
    /// What the busiest player's next puzzle is chosen from
    PuzzleChoices,
    /// A batch of the busiest player's export
    Export,
    /// The same, of one game that they play little
    ExportOfGame,
    /// All unfinished matches, as read at the start
    Unfinished,
}

impl Query {
    /// Gives the number of rows in the answer.
    async fn ask(self, storage: &Storage, players: u32, you: u32) -> Result<usize> {
        match self {
            Self::Leaders => storage.leaders(MAIN_GAME, you, 1).await,
            Self::MiddleLeaders => storage.leaders(MAIN_GAME, you, (players as usize / 100).max(1)).await,
            Self::LadderBoard => storage.computer_leaders(MAIN_GAME, you).await,
            Self::Profile => storage.profile(you, you).await,
            Self::BusiestProfile => storage.profile(BUSIEST, you).await,
            Self::History => storage.history(you, 1).await,
            Self::BusiestHistory => storage.history(BUSIEST, 1).await,
            Self::DeepHistory => storage.history(BUSIEST, 1 + (you % (players / 200).max(1)) as usize).await,
            Self::Tournaments => storage.past_tournaments(BUSIEST).await,
            Self::PuzzleChoices => storage.puzzle_choices(BUSIEST).await,
            Self::Export => storage.export(BUSIEST, None).await,
            Self::ExportOfGame => storage.export(BUSIEST, Some(GameKind::ALL[1])).await,
            Self::Unfinished => storage.unfinished().await,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Figures {
    mean_rows: f64,
    median_ms: f64,
    p99_ms: f64,
    /// The rise in peak resident memory, SQLite's page cache included. Only Linux tells it.
    kilobytes: Option<u64>,
}

pub(crate) fn compare(tenth: Population, full: Population) -> Result<()> {
    println!("\nEach pair is a tenth of the size, then the full size.\n");
    println!("| Query | Rows | Median, ms | Ratio | p99, ms | Peak memory added, KB |");
    println!("|---|---:|---:|---:|---:|---:|");
    for query in Query::value_variants().iter().filter_map(Query::to_possible_value) {
        let (small, large) = (in_child(query.get_name(), tenth)?, in_child(query.get_name(), full)?);
        let memory = small.kilobytes.zip(large.kilobytes).map(|(small, large)| format!("{small} / {large}"));
        println!(
            "| {} | {:.1} / {:.1} | {:.3} / {:.3} | {:.1} | {:.2} / {:.2} | {} |",
            query.get_help().context("a query has no title")?,
            small.mean_rows,
            large.mean_rows,
            small.median_ms,
            large.median_ms,
            large.median_ms / small.median_ms,
            small.p99_ms,
            large.p99_ms,
            memory.unwrap_or_default(),
        );
    }
    Ok(())
}

/// In one process, a query would reuse the memory that an earlier one had freed, and seem to need none.
fn in_child(query: &str, Population { players, matches }: Population) -> Result<Figures> {
    let child = Command::new(std::env::current_exe()?)
        .args(["--query", query, "--players", &players.to_string(), "--matches", &matches.to_string()])
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(child.status.success(), "{query} failed with {players} players");
    Ok(serde_json::from_slice(&child.stdout)?)
}

/// Asks `query` for players drawn evenly, and prints its figures as JSON.
pub(crate) async fn measure(query: Query, population: Population) -> Result<()> {
    let (storage, players) = (Storage::open(&population.data_dir())?, population.players);
    let mut rng = ChaCha12Rng::seed_from_u64(7);
    let (mut times, mut rows) = (Vec::with_capacity(SAMPLES), 0);
    let (before, began) = (reset_peak_memory(), Instant::now());
    while times.len() < SAMPLES && began.elapsed() < MOST_TIME {
        let (you, started) = (rng.random_range(0..players), Instant::now());
        rows += query.ask(&storage, players, you).await?;
        times.push(started.elapsed());
    }
    let kilobytes = before.zip(peak_kilobytes()).map(|(before, after)| after.saturating_sub(before));
    storage.close().await;
    ensure!(rows > 0, "the query found nothing");
    let mean_rows = rows as f64 / times.len() as f64;
    let [median_ms, p99_ms, _] = crate::percentiles(times);
    println!("{}", serde_json::to_string(&Figures { mean_rows, median_ms, p99_ms, kilobytes })?);
    Ok(())
}

/// Lowers the peak to what is resident now, and gives that.
fn reset_peak_memory() -> Option<u64> {
    fs::write("/proc/self/clear_refs", "5").ok()?;
    peak_kilobytes()
}

fn peak_kilobytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()
}
