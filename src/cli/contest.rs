//! The arguments of `parlor match`.

use std::time::Duration;

use clap::{Args, value_parser};

use crate::games::{GameKind, Size};
use crate::referee::Contest;

pub(super) const EXAMPLES: &str = "\
A PLAYER is computer:LEVEL, or a command line in quotes. A program reads the state and over lines of the
JSON face on standard input, and prints move lines. It runs with your own permissions: this is no sandbox.

Examples:
  parlor match dots 'python3 examples/bot.py' computer:3
  parlor match four --games 20 --seed 7 ./new-bot ./old-bot";

#[derive(Args)]
pub(super) struct MatchArgs {
    /// The game to play, such as dots
    game: GameKind,
    /// The player for whom the results are given
    #[arg(value_name = "PLAYER")]
    first: String,
    /// Its opponent
    #[arg(value_name = "PLAYER")]
    second: String,
    /// The board, such as 4x4
    #[arg(long)]
    size: Option<Size>,
    /// How many games to play. They come in pairs, with the same deal and the seats swapped
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Repeat the deals and the computer's choices of the run that printed this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Milliseconds in which a program must move
    #[arg(long, default_value_t = 2000, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    move_ms: u32,
    /// Positions that the level `hard` may search for each move. The other levels have fixed budgets
    #[arg(long, default_value_t = 1_000_000, value_name = "N")]
    nodes: u64,
    /// Print a line of JSON for each game, and one for the results
    #[arg(long)]
    json: bool,
}

impl From<MatchArgs> for Contest {
    fn from(args: MatchArgs) -> Self {
        Self {
            game: args.game,
            size: args.size,
            games: args.games,
            // A short seed is easy to type again.
            seed: args.seed.unwrap_or_else(|| rand::random::<u32>().into()),
            move_time: Duration::from_millis(args.move_ms.into()),
            nodes: args.nodes,
            players: [args.first, args.second],
            json: args.json,
        }
    }
}
