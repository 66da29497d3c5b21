//! Prints the lines of `src/learning/puzzles.txt`:
//! `cargo run --release --features internals --example puzzles -- --count 3200`.

use std::io::Write;

use clap::Parser;

/// Finds proven puzzles in seeded games. The same options always print the same lines.
#[derive(Parser)]
struct Options {
    /// How many. Each theme has a quota, and the search slows as they fill
    #[arg(long, default_value_t = 3200, value_parser = clap::value_parser!(u16).range(..=3300))]
    count: u16,
    /// The first game's seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> std::io::Result<()> {
    let Options { count, seed } = Options::parse();
    parlor::internals::puzzles(seed)
        .take(count.into())
        .try_for_each(|line| writeln!(std::io::stdout(), "{line}"))
}
