//! What is measured.

use parlor::games::{GameKind, Level, Size, Variant};

use crate::matches::{self, Player};
use crate::{Trial, proofs};

const HARD: Player = Player::Computer(Level::Hard);
const MEDIUM: Player = Player::Computer(Level::Medium);
const EASY: Player = Player::Computer(Level::Easy);

/// A little under a second of one core.
const FULL: u64 = 20_000_000;
/// About what the server gives when it is busiest.
const BRIEF: u64 = 250_000;

enum Task {
    /// The first player against the second in every other seat.
    Match(Player, Player),
    /// Proving positions of `medium` self-play that have so many moves open.
    Proof(usize),
}

pub(crate) struct Row {
    variant: Variant,
    task: Task,
    pub(crate) rounds: u64,
    pub(crate) nodes: u64,
}

impl Row {
    pub(crate) fn name(&self) -> String {
        let Variant { game, size, seats } = self.variant;
        let board = size.map_or(game.to_string(), |size| format!("{game}/{size}"));
        match self.task {
            Task::Match(one, other) => format!("{board}/{one}{}", format!("-{other}").repeat(seats - 1)),
            Task::Proof(open) => format!("{board}/proof-{open}"),
        }
    }

    pub(crate) fn run(&self, trial: &Trial) -> anyhow::Result<String> {
        match self.task {
            Task::Match(one, other) => matches::run(self.variant, one, other, trial),
            Task::Proof(open) => proofs::run(self.variant, open, trial),
        }
    }
}

pub(crate) fn all() -> Vec<Row> {
    let board = |game, side| Variant { game, size: Some(Size::square(side)), seats: 2 };
    let (noughts, dots) = (|side| board(GameKind::TicTacToe, side), |side| board(GameKind::Dots, side));
    let three = Variant { game: GameKind::Three, size: None, seats: 2 };
    let play =
        |variant, one, other, rounds| Row { variant, task: Task::Match(one, other), rounds, nodes: BRIEF };
    let prove = |variant, open, rounds| Row { variant, task: Task::Proof(open), rounds, nodes: FULL };

    let mut rows = Vec::new();
    for side in 3..=5 {
        rows.extend([EASY, MEDIUM, HARD].map(|other| play(noughts(side), HARD, other, 100)));
        rows.push(play(noughts(side), MEDIUM, EASY, 2_000));
    }
    rows.extend([prove(noughts(5), 25, 1), prove(dots(3), 24, 1)]);
    rows.extend([prove(dots(5), 34, 100), prove(dots(5), 40, 20), prove(dots(8), 76, 20)]);
    for (side, rounds) in [(3, 100), (4, 200), (5, 200), (8, 100)] {
        rows.extend([MEDIUM, Player::Dealer].map(|other| play(dots(side), HARD, other, rounds)));
        rows.push(play(dots(side), MEDIUM, EASY, 200));
    }
    rows.push(play(dots(5), Player::Dealer, MEDIUM, 200));
    rows.extend([3, 4].map(|seats| play(Variant { seats, ..dots(5) }, HARD, MEDIUM, 120)));
    rows.extend([MEDIUM, Player::Random].map(|other| play(three, HARD, other, 20_000)));
    rows.extend([play(three, MEDIUM, EASY, 20_000), play(three, EASY, Player::Random, 2_000)]);
    rows
}
