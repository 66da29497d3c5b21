//! Measures the solver of Four in a Row, and `hard`: `cargo bench --bench four -- --help`.

mod play;
mod scores;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::{Parser, Subcommand};
use parlor::games::{GameKind, Move, Round, Seat, Variant};

/// Times are of this thread's CPU, so other work on the machine changes them little.
#[derive(Parser)]
#[command(name = "four")]
struct Options {
    #[command(subcommand)]
    task: Option<Task>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true, global = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Task {
    /// Checks and times exact scores, with no book and an empty table. With `--features peer`, another solver
    /// gets each position too
    Scores {
        /// Files of lines `MOVES SCORE`, such as `4455 18`
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Take one line in so many, starting with the first
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
        every: u16,
    },
    /// Counts the positions of 12 discs or more whose result is proven within a second
    Proofs {
        /// The seeded rounds, between all kinds of level, from which the positions are taken
        #[arg(long, default_value_t = 200)]
        rounds: u64,
    },
    /// Plays hard against every level, and checks its results and the time of its slowest move
    Hard {
        /// The rounds in all
        #[arg(long, default_value_t = 1000)]
        rounds: u64,
        /// Let the other level start, and check each of hard's moves against the position's value
        #[arg(long)]
        second: bool,
    },
}

/// Runs `work`, and says how long this thread spent on a core.
fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let now = || {
        let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    };
    let started = now();
    let result = work();
    (result, now() - started)
}

fn empty_board() -> Result<Round> {
    Round::new(Variant { game: GameKind::Four, size: None, seats: 2 }, Seat::FIRST)
        .map_err(|why| anyhow!(why))
}

/// Moves for whoever has the turn.
fn advance(round: &mut Round, play: Move) -> Result<()> {
    let seat = round.status().turn().ok_or_else(|| anyhow!("the round is over"))?;
    Ok(round.play(seat, play)?)
}

fn main() -> Result<()> {
    match Options::parse().task {
        Some(Task::Scores { files, every }) => {
            files.iter().try_for_each(|file| scores::run(file, every.into()))
        }
        Some(Task::Proofs { rounds }) => play::proofs(rounds),
        Some(Task::Hard { rounds, second }) => {
            play::hard(rounds, if second { Seat::FIRST.other() } else { Seat::FIRST })
        }
        None => play::hard(1000, Seat::FIRST),
    }
}
