//! Exact scores of positions whose answers are known.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use parlor::games::{Budget, View};

use crate::{advance, empty_board, timed};

/// A solver gives the score after the moves, and the time that the search took.
type Solver = Box<dyn FnMut(&str) -> Result<(i32, Duration)>>;

fn ours(moves: &str) -> Result<(i32, Duration)> {
    let mut round = empty_board()?;
    for digit in moves.chars() {
        let play = round.parse_move(&digit.to_string())?;
        advance(&mut round, play)?;
    }
    let View::Four(board) = round.view(None) else { bail!("the round is of another game") };
    let (score, time) = timed(|| board.score(Budget::nodes(u64::MAX)));
    Ok((score.context("the round is over")?, time))
}

/// It has no book either. Emptying its table is not timed.
#[cfg(feature = "peer")]
fn peer() -> Solver {
    let mut solver = peer::Solver::empty();
    Box::new(move |moves| {
        let position = peer::Position::from_moves(moves).map_err(|why| anyhow::anyhow!("{why:?}"))?;
        solver.reset();
        Ok(timed(|| solver.solve(&position).into()))
    })
}

pub(crate) fn run(file: &Path, every: usize) -> Result<()> {
    let text = std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let mut solvers: Vec<(Solver, Duration)> = vec![
        (Box::new(ours), Duration::ZERO),
        #[cfg(feature = "peer")]
        (peer(), Duration::ZERO),
    ];
    let mut count = 0;
    for line in text.lines().step_by(every) {
        let (moves, known) = line.split_once(' ').with_context(|| format!("no score in: {line}"))?;
        for (solve, total) in &mut solvers {
            let (score, time) = solve(moves)?;
            ensure!(score == known.parse::<i32>()?, "a solver gave {score} for: {line}");
            *total += time;
        }
        count += 1;
    }
    ensure!(count > 0, "{} is empty", file.display());

    let name = file.file_name().unwrap_or_default().display();
    let own = solvers[0].1 / count;
    print!("{name:<14} {count} positions, none wrong; {own:.2?} each");
    if let Some((_, total)) = solvers.get(1) {
        let theirs = *total / count;
        print!("; the peer {theirs:.2?}, which is {:.1} times as long", theirs.div_duration_f64(own));
    }
    println!();
    Ok(())
}
