//! How a full database answers, beside one a tenth of its size:
//! `cargo bench --features internals --bench storage`.

mod fill;
mod queries;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Parser;
use parlor::games::Seat;
use parlor::internals::storage::{Opponent, Storage};
use rand::rngs::ChaCha12Rng;
use rand::{RngExt, SeedableRng};
use tokio::task::JoinSet;

use self::fill::{MAIN_GAME, Population};
use self::queries::Query;

const TABLES: u32 = 100;
/// With `TABLES`, a thousand moves a second.
const MOVE_EVERY: Duration = Duration::from_millis(100);
const MOVES_A_MATCH: u32 = 20;

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 100_000)]
    players: u32,
    #[arg(long, default_value_t = 1_000_000)]
    matches: u32,
    /// How long each run of moves lasts.
    #[arg(long, default_value_t = 20)]
    seconds: u64,
    /// 400 players, 4,000 matches and one second: enough to see that it runs.
    #[arg(long, conflicts_with_all = ["players", "matches", "seconds"])]
    tiny: bool,
    /// Measures just this, for the process that started this one.
    #[arg(long, hide = true)]
    query: Option<Query>,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

#[tokio::main]
async fn main() -> Result<()> {
    let options = Options::parse();
    let (full, seconds) = if options.tiny {
        (Population { players: 400, matches: 4000 }, 1)
    } else {
        (Population { players: options.players, matches: options.matches }, options.seconds)
    };
    if let Some(query) = options.query {
        return queries::measure(query, full).await;
    }
    ensure!(full.players >= 2 * TABLES, "--players must be {} or more", 2 * TABLES);
    let tenth = Population { players: full.players / 10, matches: full.matches / 10 };
    for population in [tenth, full] {
        fill::fill_once(population).await?;
        let megabytes = fs::metadata(population.data_dir().join("parlor.db"))?.len() / 1_000_000;
        println!("{} players, {} finished matches, {megabytes} MB", population.players, population.matches);
    }
    queries::compare(tenth, full)?;

    println!("\n| Work, at full size | Median, ms | p99, ms | Worst, ms |\n|---|---:|---:|---:|");
    let (dir, data_dir, length) = (full.dir(), full.data_dir(), Duration::from_secs(seconds));
    let storage = Storage::open(&data_dir)?;
    report("Commit of a move, at 1,000 a second", moves(&storage, length).await?);
    let mut readers = JoinSet::new();
    readers.spawn(read_without_pause(storage.clone(), full.players));
    report("The same, beside queries without pause", moves(&storage, length).await?);
    ensure!(readers.try_join_next().is_none(), "a query failed");
    readers.shutdown().await;
    let log = fs::metadata(data_dir.join("parlor.db-wal"))?.len() / 1_000_000;
    storage.close().await;

    report("Start of the server, to `listening on`", (0..10).map(|_| start(&dir)).collect::<Result<_>>()?);
    println!("\nThe write-ahead log ended at {log} MB.");
    Ok(())
}

async fn read_without_pause(storage: Storage, players: u32) -> Result<()> {
    let mut rng = ChaCha12Rng::seed_from_u64(9);
    loop {
        let player = fill::keen_player(&mut rng, players);
        storage.leaders(MAIN_GAME, rng.random_range(0..players), 1).await?;
        storage.profile(player, player).await?;
        storage.history(player, 1).await?;
    }
}

/// Plays rated matches at every table, and times each commit, those of results included.
async fn moves(storage: &Storage, length: Duration) -> Result<Vec<Duration>> {
    let (mut tables, start) = (JoinSet::new(), tokio::time::Instant::now());
    for table in 0..TABLES {
        let storage = storage.clone();
        tables.spawn(async move {
            let mut turns = tokio::time::interval_at(start + MOVE_EVERY * table / TABLES, MOVE_EVERY);
            let begin = || storage.begin(MAIN_GAME, table * 2, Opponent::Player(table * 2 + 1));
            let (mut times, mut at) = (Vec::new(), begin().await?);
            for number in table.. {
                turns.tick().await;
                let (started, over) = (Instant::now(), start.elapsed() >= length);
                if over || number % MOVES_A_MATCH == 0 {
                    storage.finish(at, &["move 0 5"], Some(Seat::FIRST)).await?;
                    times.push(started.elapsed());
                    if over {
                        break;
                    }
                    at = begin().await?;
                } else {
                    storage.play(&mut at, "move 0 5").await?;
                    times.push(started.elapsed());
                }
            }
            Ok(times)
        });
    }
    Ok(tables.join_all().await.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

/// Each start but the first follows a `kill -9`.
fn start(dir: &Path) -> Result<Duration> {
    let started = Instant::now();
    let mut server = Command::new(env!("CARGO_BIN_EXE_parlor"))
        .args(["serve", "--listen", "127.0.0.1:0", "--dir"])
        .arg(dir)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let mut lines = server.stdout.take().into_iter().flat_map(|out| BufReader::new(out).lines());
    let listening = lines.any(|line| line.is_ok_and(|line| line.starts_with("listening on")));
    let took = started.elapsed();
    server.kill()?;
    server.wait()?;
    ensure!(listening, "the server did not start");
    Ok(took)
}

fn report(title: &str, times: Vec<Duration>) {
    let [median, p99, worst] = percentiles(times);
    println!("| {title} | {median:.2} | {p99:.2} | {worst:.2} |");
}

/// The median, the 99th percentile and the worst, in milliseconds.
fn percentiles(mut times: Vec<Duration>) -> [f64; 3] {
    times.sort();
    [0.5, 0.99, 1.0]
        .map(|share| times[((times.len() - 1) as f64 * share).round() as usize].as_secs_f64() * 1000.0)
}
