//! Seeded positions, from `medium` playing itself.

use anyhow::{Context, anyhow};
use parlor::games::{Analysis, Budget, Level, Round, Seat, Variant, analyze};
use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

/// The round once only `open` moves are left.
pub(crate) fn position(variant: Variant, open: usize, seed: u64) -> anyhow::Result<Round> {
    let mut round = Round::new(variant, Seat::FIRST).map_err(|why| anyhow!(why))?;
    let rng = &mut ChaCha12Rng::seed_from_u64(seed);
    while let Some(seat) = round.status().turn().filter(|&seat| round.view(Some(seat)).legal().len() > open) {
        round.play(
            seat,
            round.view(Some(seat)).sure_move(Level::Medium, rng).context("medium found no move")?,
        )?;
    }
    Ok(round)
}

pub(crate) fn analysis(round: &Round, budget: Budget) -> anyhow::Result<Analysis> {
    let Variant { game, size, .. } = round.variant();
    let line =
        format!("{game} {} {}", size.context("the game has no board")?, round.view(None).moves().join(" "));
    analyze(&line, budget).map_err(|why| anyhow!(why))
}

/// The proven value for `seat`, however long that takes.
pub(crate) fn value_for(seat: Seat, round: &Round) -> anyhow::Result<i32> {
    let found = analysis(round, Budget::nodes(u64::MAX))?;
    anyhow::ensure!(found.exact == Some(true), "a position is over, or out of reach");
    Ok(found.value.unwrap_or(0) * if found.turn == Some(seat) { 1 } else { -1 })
}
