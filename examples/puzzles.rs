//! Prints new lines for a game's `puzzles.txt`:
//! `cargo run --release --features internals --example puzzles -- dots --count 100`.

use std::io::Write;

use clap::Parser;
use parlor::games::GameKind;

/// Finds proven puzzles in seeded rounds. The same options always print the same lines.
#[derive(Parser)]
struct Options {
    /// The games in which to look
    #[arg(required = true)]
    games: Vec<GameKind>,
    /// The most to print. Each theme has a quota, and the search slows down as the quotas fill
    #[arg(long, default_value_t = 3200)]
    count: usize,
    /// The first round's seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The first puzzle's id; puzzles from this id on are ignored [default: the first free id]
    #[arg(long)]
    first_id: Option<u32>,
    /// The most puzzles of one theme that have about the same number of legal moves
    #[arg(long, default_value_t = 1000)]
    class_quota: usize,
    /// Prints the existing puzzles instead, with their ratings and lengths worked out again
    #[arg(long)]
    rate: bool,
}

fn main() -> std::io::Result<()> {
    let Options { games, count, seed, first_id, class_quota, rate } = Options::parse();
    let lines: Box<dyn Iterator<Item = String>> = if rate {
        Box::new(games.into_iter().flat_map(parlor::internals::rated_again))
    } else {
        Box::new(parlor::internals::puzzles(&games, seed, first_id, class_quota).take(count))
    };
    for line in lines {
        writeln!(std::io::stdout(), "{line}")?;
    }
    Ok(())
}
