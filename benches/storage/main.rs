//! How a full database answers: `cargo bench --features internals --bench storage`.

mod fill;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Parser;
use parlor::games::Seat;
use parlor::internals::storage::{Opponent, Storage};
use rand::rngs::ChaCha12Rng;
use rand::{RngExt, SeedableRng};
use tokio::task::JoinSet;

use self::fill::MAIN_GAME;

const SAMPLES: usize = 300;
const TABLES: u32 = 100;
/// With `TABLES`, a thousand moves a second.
const MOVE_EVERY: Duration = Duration::from_millis(100);
const MOVES_A_MATCH: u32 = 20;

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(2 * i64::from(TABLES)..))]
    players: u32,
    #[arg(long, default_value_t = 1_000_000)]
    matches: u32,
    /// How long each run of moves lasts.
    #[arg(long, default_value_t = 20)]
    seconds: u64,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

#[tokio::main]
async fn main() -> Result<()> {
    let options = Options::parse();
    let dir = filled(&options).await?;
    let data_dir = dir.join("data");
    let megabytes = fs::metadata(data_dir.join("parlor.db"))?.len() / 1_000_000;
    println!("{} players, {} finished matches, {megabytes} MB\n", options.players, options.matches);
    println!("| Work | Median, ms | p99, ms | Worst, ms |\n|---|---:|---:|---:|");

    let storage = Storage::open(&data_dir)?;
    queries(&storage, options.players).await?;
    let length = Duration::from_secs(options.seconds);
    report("Commit of a move, at 1,000 a second", moves(&storage, length).await?);
    let mut readers = JoinSet::new();
    readers.spawn(read_without_pause(storage.clone(), options.players));
    report("The same, beside queries without pause", moves(&storage, length).await?);
    ensure!(readers.try_join_next().is_none(), "a query failed");
    readers.shutdown().await;
    let log = fs::metadata(data_dir.join("parlor.db-wal"))?.len() / 1_000_000;
    storage.close().await;

    report("Start of the server, to `listening on`", (0..10).map(|_| start(&dir)).collect::<Result<_>>()?);
    println!("\nThe write-ahead log ended at {log} MB.");
    Ok(())
}

/// The server's folder. Filling takes minutes, so it is kept for the next run.
async fn filled(options: &Options) -> Result<PathBuf> {
    let name = format!("storage-{}-{}", options.players, options.matches);
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if !dir.exists() {
        let draft = dir.with_extension("draft");
        let _ = fs::remove_dir_all(&draft);
        fill::fill(&draft.join("data"), options.players, options.matches).await?;
        fs::rename(draft, &dir)?;
    }
    Ok(dir)
}

async fn queries(storage: &Storage, players: u32) -> Result<()> {
    let middle = (players as usize / 100).max(1);
    time("Leaderboard, with your own rank", players, |you| storage.leaders(MAIN_GAME, you, 1)).await?;
    time("Leaderboard, its middle page", players, |you| storage.leaders(MAIN_GAME, you, middle)).await?;
    time("Leaders against the computer", players, |you| storage.computer_leaders(MAIN_GAME, you)).await?;
    time("Profile", players, |you| storage.profile(you, you)).await?;
    time("Profile of the busiest player", players, |you| storage.profile(0, you)).await?;
    time("Page of history", players, |you| storage.history(you, 1)).await?;
    let pages = |you| 1 + you as usize % (players as usize / 200);
    time("Any page of the busiest player's history", players, |you| storage.history(0, pages(you))).await
}

/// Times `query` for players drawn evenly.
async fn time<F: Future<Output = Result<usize>>>(
    title: &str,
    players: u32,
    query: impl Fn(u32) -> F,
) -> Result<()> {
    let mut rng = ChaCha12Rng::seed_from_u64(7);
    let (mut times, mut rows) = (Vec::new(), 0);
    for _ in 0..SAMPLES {
        let started = Instant::now();
        rows += query(rng.random_range(0..players)).await?;
        times.push(started.elapsed());
    }
    ensure!(rows > 0, "{title} found nothing");
    report(title, times);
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

fn report(title: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |share: f64| times[((times.len() - 1) as f64 * share).round() as usize].as_secs_f64() * 1000.0;
    println!("| {title} | {:.2} | {:.2} | {:.2} |", at(0.5), at(0.99), at(1.0));
}
