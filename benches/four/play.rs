//! Measurements that come from seeded rounds.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use parlor::games::{Budget, GameKind, Level, Round, Seat, analyze};
use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

use crate::{advance, empty_board, timed};

/// The server's default for `think_ms`.
const THINK: Duration = Duration::from_secs(1);
const FEWEST_DISCS: usize = 12;

/// Each position of a round, the last included, with the time that the move to it took.
fn play_round(levels: [Level; 2], seed: u64) -> Result<Vec<(Round, Duration)>> {
    let rng = &mut ChaCha12Rng::seed_from_u64(seed);
    let mut round = empty_board()?;
    let mut positions = vec![(round.clone(), Duration::ZERO)];
    while let Some(seat) = round.status().turn() {
        let view = round.view(Some(seat));
        let (play, time) = timed(|| view.choose(levels[seat.index()], Budget::time(THINK), rng));
        advance(&mut round, play.context("a level found no move")?)?;
        positions.push((round.clone(), time));
    }
    Ok(positions)
}

/// Goes round and round the ladder.
fn nth_level(index: u64) -> Level {
    let ladder = GameKind::Four.ladder();
    ladder[index as usize % ladder.len()].level
}

/// The proven value for `seat`, as `parlor analyze` finds it.
fn value(round: &Round, seat: Seat) -> Result<i32> {
    let Some(turn) = round.status().turn() else {
        return Ok(round.status().winner().map_or(0, |winner| if winner == seat { 1 } else { -1 }));
    };
    let line = format!("four 6x7 {}", round.view(None).moves().join(" "));
    let analysis = analyze(&line, Budget::nodes(u64::MAX)).map_err(|why| anyhow!(why))?;
    let value = analysis.value.filter(|_| analysis.exact == Some(true)).context("no proof")?;
    Ok(if turn == seat { value } else { -value })
}

pub(crate) fn proofs(rounds: u64) -> Result<()> {
    let levels = GameKind::Four.ladder().len() as u64;
    let mut times = Vec::new();
    for seed in 0..rounds {
        for (round, _) in
            play_round([nth_level(seed), nth_level(seed / levels)], seed)?.iter().skip(FEWEST_DISCS)
        {
            if !round.status().is_over() {
                let (value, time) = timed(|| value(round, Seat::FIRST));
                value?;
                times.push(time);
            }
        }
    }
    let slowest = times.iter().max().context("no round was long enough")?;
    let in_time = times.iter().filter(|time| **time <= THINK).count();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    println!("{in_time} of {} proven within a second; mean {mean:.2?}, slowest {slowest:.2?}", times.len());
    Ok(())
}

pub(crate) fn hard(rounds: u64, seat: Seat) -> Result<()> {
    let mut won = 0;
    let mut drawn = 0;
    let mut times = Vec::new();
    for seed in 0..rounds {
        let mut levels = [nth_level(seed); 2];
        levels[seat.index()] = Level::Hard;
        let positions = play_round(levels, seed)?;
        for pair in positions.windows(2).skip(seat.index()).step_by(2) {
            let [(before, _), (after, time)] = pair else { continue };
            times.push(*time);
            // The starter shows that it lets nothing slip by winning.
            let has_slipped = seat != Seat::FIRST && value(after, seat)? < value(before, seat)?;
            ensure!(!has_slipped, "hard slipped at the end of {}", after.view(None).moves().concat());
        }
        let winner = positions.last().and_then(|(end, _)| end.status().winner());
        won += u64::from(winner == Some(seat));
        drawn += u64::from(winner.is_none());
    }
    let slowest = times.iter().max().context("no round was played")?;
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    let lost = rounds - won - drawn;
    println!(
        "hard won {won}, drew {drawn}, lost {lost}; {} moves, mean {mean:.2?}, slowest {slowest:.2?}",
        times.len()
    );
    Ok(())
}
