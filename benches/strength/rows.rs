//! What is measured.

use parlor::games::{GameKind, Level, Size, Variant};

use crate::matches::{self, Player};
use crate::{Trial, proofs, threads};

const HARD: Player = Player::Computer(Level::Hard);
const MEDIUM: Player = Player::Computer(Level::Medium);

/// About a second of one core, which is what a quiet server gives `hard`.
const FULL: u64 = 15_000_000;
/// What the server gives it when it is busiest.
const LEAST: u64 = 160_000;
/// The rounds between two levels, where a game sets no other number.
const USUAL_ROUNDS: u64 = 400;
/// The side of a board, the rounds, and the nodes with which `hard` takes no more time over a round there
/// than `veteran` does. The row prints both times.
const AS_VETERAN: [(usize, u64, u64); 2] = [(5, 200, 1_000_000), (8, 60, 750_000)];

enum Task {
    /// The first player against the second in every other seat.
    Match(Player, Player),
    /// Proving, within a second, positions of `medium` self-play that have so many moves open.
    Proof(usize),
    /// Checking what reviews estimate of such positions, against proofs of them.
    Estimate(usize),
    /// Keeping such positions won.
    Keep(usize),
    /// Replying beside ten reviews.
    Reply,
    Memory,
}

pub(crate) struct Row {
    variant: Variant,
    task: Task,
    /// Sets apart rows that differ only in their budgets.
    label: &'static str,
    pub(crate) rounds: u64,
    pub(crate) nodes: u64,
}

impl Row {
    pub(crate) fn name(&self) -> String {
        let Variant { game, size, seats } = self.variant;
        let board = size.map_or(game.to_string(), |size| format!("{game}/{size}"));
        match self.task {
            Task::Match(one, other) => {
                format!("{board}/{}{one}{}", self.label, format!("-{other}").repeat(seats - 1))
            }
            Task::Proof(open) => format!("{board}/proof-{open}"),
            Task::Estimate(open) => format!("{board}/estimate-{open}"),
            Task::Keep(open) => format!("{board}/keep-{open}"),
            Task::Reply => format!("{board}/reply"),
            Task::Memory => "memory".to_owned(),
        }
    }

    pub(crate) fn run(&self, trial: &Trial) -> anyhow::Result<String> {
        match self.task {
            Task::Match(one, other) => matches::run(self.variant, one, other, trial),
            Task::Proof(open) => proofs::run(self.variant, open, trial),
            Task::Estimate(open) => proofs::estimates(self.variant, open, trial),
            Task::Keep(open) => proofs::wins_kept(self.variant, open, trial),
            Task::Reply => threads::replies(self.variant, trial),
            Task::Memory => threads::memory(trial),
        }
    }
}

fn row(variant: Variant, task: Task, rounds: u64, nodes: u64) -> Row {
    Row { variant, task, label: "", rounds, nodes }
}

/// Each level against the one below. `rounds` goes by the upper level.
fn ladder(variant: Variant, rounds: impl Fn(Level) -> u64) -> impl Iterator<Item = Row> {
    variant.game.ladder().windows(2).map(move |pair| {
        let task = Task::Match(Player::Computer(pair[1].level), Player::Computer(pair[0].level));
        Row { label: "ladder/", ..row(variant, task, rounds(pair[1].level), FULL) }
    })
}

/// Every row, in the order in which they run.
pub(crate) fn all() -> anyhow::Result<Vec<Row>> {
    let board = |game, side| Variant { game, size: Some(Size::square(side)), seats: 2 };
    let noughts = |side| board(GameKind::TicTacToe, side);
    let dots = |side| board(GameKind::Dots, side);
    let three = Variant { game: GameKind::Three, size: None, seats: 2 };

    // Levels that search for long get fewer rounds.
    let mut rows = Vec::new();
    for (side, top) in [(3, 1_000), (4, 200), (5, 20)] {
        rows.extend(ladder(noughts(side), |level| if level == Level::Hard { top } else { 2_000 }));
    }
    rows.extend(ladder(three, |_| 10_000));
    for (side, [low, thinker, veteran, hard]) in
        [(3, [600, 400, 200, 100]), (5, [600, 300, 100, 20]), (8, [200, 100, 60, 4])]
    {
        rows.extend(ladder(dots(side), |level| match level.id() {
            "hard" => hard,
            "veteran" => veteran,
            "thinker" => thinker,
            _ => low,
        }));
    }
    // Any other game is measured on its usual board, without being named here.
    for &game in GameKind::ALL {
        if rows.iter().all(|row| row.variant.game != game) {
            rows.extend(ladder(Variant { game, size: game.default_size(), seats: 2 }, |_| USUAL_ROUNDS));
        }
    }
    let veteran = Player::in_dots("veteran")?;
    for (side, rounds, nodes) in AS_VETERAN {
        rows.push(Row { label: "equal-time/", ..row(dots(side), Task::Match(HARD, veteran), rounds, nodes) });
        rows.push(row(dots(side), Task::Match(HARD, Player::Dealer), 100, LEAST));
    }
    for side in [3, 5] {
        for level in ["medium", "guesser", "miser", "dabbler", "keeper", "closer"] {
            rows.push(row(dots(side), Task::Match(Player::Pupil, Player::in_dots(level)?), 400, LEAST));
        }
    }
    for seats in [3, 4] {
        let against_mediums = |one| row(Variant { seats, ..dots(5) }, Task::Match(one, MEDIUM), 300, LEAST);
        rows.extend([HARD, veteran].map(against_mediums));
    }
    rows.extend([row(noughts(5), Task::Proof(25), 1, FULL), row(dots(3), Task::Proof(24), 1, FULL)]);
    rows.extend(
        [(5, 42, 60), (8, 76, 20)]
            .map(|(side, open, rounds)| row(dots(side), Task::Proof(open), rounds, 2 * FULL)),
    );
    rows.push(row(dots(5), Task::Estimate(42), 50, 3 * FULL));
    rows.push(row(dots(4), Task::Keep(24), 600, LEAST));
    rows.extend([noughts(3), dots(3)].map(|variant| row(variant, Task::Reply, 44, FULL)));
    rows.push(row(dots(5), Task::Memory, 1, FULL));
    Ok(rows)
}
