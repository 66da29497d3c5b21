//! How many positions the engine proves.

use std::time::Duration;

use anyhow::{Context, anyhow};
use parlor::games::{Level, Round, Seat, Variant, analyze};
use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

use crate::{Trial, cpu_time, rate};

/// A line for `analyze`: `medium` plays itself until only `open` moves are left.
fn position(variant: Variant, open: usize, seed: u64) -> anyhow::Result<String> {
    let mut round = Round::new(variant, Seat::FIRST).map_err(|why| anyhow!(why))?;
    let rng = &mut ChaCha12Rng::seed_from_u64(seed);
    while let Some(seat) = round.status().turn().filter(|&seat| round.view(Some(seat)).legal().len() > open) {
        round.play(
            seat,
            round.view(Some(seat)).sure_move(Level::Medium, rng).context("medium found no move")?,
        )?;
    }
    let size = variant.size.context("the game has no board")?;
    Ok(format!("{} {size} {}", variant.game, round.view(None).moves().join(" ")))
}

pub(crate) fn run(variant: Variant, open: usize, trial: &Trial) -> anyhow::Result<String> {
    let (mut proven, mut times, mut value) = (0, Vec::new(), None);
    for seed in trial.seeds.clone() {
        let line = position(variant, open, seed)?;
        let started = cpu_time();
        let analysis = analyze(&line, trial.budget.clone()).map_err(|why| anyhow!(why))?;
        times.push(cpu_time() - started);
        proven += u64::from(analysis.exact == Some(true));
        value = analysis.value;
    }
    times.sort_unstable();
    let ms = |time: Option<&Duration>| time.map_or(0, Duration::as_millis);
    let (median, longest) = (ms(times.get(times.len() / 2)), ms(times.last()));
    Ok(match (times.len(), value) {
        (1, Some(value)) => {
            format!("{} value {value}; {longest} ms", if proven == 1 { "proven" } else { "estimated" })
        }
        (all, _) => {
            let share = rate(proven, all as u64);
            format!("proves {share}; {proven} of {all}; median {median} ms, longest {longest} ms")
        }
    })
}
