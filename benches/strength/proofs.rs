//! How many positions the engine proves, and how well it does where it has no proof.

use std::time::Duration;

use anyhow::Context;
use parlor::games::{Level, Seat, Variant};
use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

use crate::positions::{analysis, position, value_for};
use crate::{Trial, cpu_time, rate};

pub(crate) fn run(variant: Variant, open: usize, trial: &Trial) -> anyhow::Result<String> {
    let (mut proven, mut times, mut value) = (0, Vec::new(), None);
    for seed in trial.seeds.clone() {
        let round = position(variant, open, seed)?;
        let started = cpu_time();
        let analysis = analysis(&round, trial.budget.clone())?;
        let took = cpu_time() - started;
        times.push(took);
        proven += u64::from(analysis.exact == Some(true) && took <= Duration::from_secs(1));
        value = analysis.value;
    }
    times.sort_unstable();
    let ms = |time: Option<&Duration>| time.map_or(0, Duration::as_millis);
    let (median, longest) = (ms(times.get(times.len() / 2)), ms(times.last()));
    Ok(match (times.len(), value) {
        (1, Some(value)) if proven == 1 => format!("proven value {value}; {longest} ms"),
        (all, _) => {
            let share = rate(proven, all as u64);
            format!("proves {share} within 1 s; {proven} of {all}; median {median} ms, longest {longest} ms")
        }
    })
}

/// Reviews whole rounds, as the server does, and checks what each says of the position against its proof.
pub(crate) fn estimates(variant: Variant, open: usize, trial: &Trial) -> anyhow::Result<String> {
    let (mut proven, mut unclear, mut shown, mut right) = (0, 0, 0, 0);
    for seed in trial.seeds.clone() {
        let round = position(variant, open, seed)?;
        let review =
            position(variant, 0, seed)?.view(None).review(trial.budget.clone()).context("no review")?;
        match review.steps.iter().nth_back(open).context("no move was made")? {
            step if step.exact => proven += 1,
            step if step.unclear => unclear += 1,
            step => {
                shown += 1;
                right += u64::from(value_for(Seat::FIRST, &round)?.signum() == step.value.signum());
            }
        }
    }
    Ok(format!(
        "names the winner {}; {right} of {shown} estimates; {proven} proven, {unclear} unclear",
        rate(right, shown)
    ))
}

/// How often the move of `hard` keeps a won position won.
pub(crate) fn wins_kept(variant: Variant, open: usize, trial: &Trial) -> anyhow::Result<String> {
    let (mut won, mut kept) = (0, 0);
    for seed in trial.seeds.clone() {
        let mut round = position(variant, open, seed)?;
        let seat = round.status().turn().context("the round is over")?;
        if value_for(seat, &round)? > 0 {
            let rng = &mut ChaCha12Rng::seed_from_u64(seed);
            let play = round.view(Some(seat)).choose(Level::Hard, trial.budget.clone(), rng);
            round.play(seat, play.context("hard found no move")?)?;
            won += 1;
            kept += u64::from(value_for(seat, &round)? > 0);
        }
    }
    Ok(format!("keeps {}; {kept} of {won} wins", rate(kept, won)))
}
