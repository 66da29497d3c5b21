//! Seeded positions, from `medium` playing itself.

use anyhow::{Context, anyhow};
use parlor::games::{Analysis, Budget, Level, Round, Seat, Variant, analyze};
use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

pub(crate) const UNLIMITED: u64 = u64::MAX;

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

/// The value for `seat` of the first position that `nodes` prove, as `hard` plays on for both sides. With
/// [`UNLIMITED`] nodes, that is the position itself.
pub(crate) fn value_for(seat: Seat, round: &Round, nodes: u64) -> anyhow::Result<i32> {
    let mut round = round.clone();
    loop {
        let found = analysis(&round, Budget::nodes(nodes))?;
        let (turn, value) = found.turn.zip(found.value).context("the round is over")?;
        if found.exact == Some(true) {
            return Ok(if turn == seat { value } else { -value });
        }
        anyhow::ensure!(nodes < UNLIMITED, "a position is out of reach");
        round.play(turn, round.parse_move(found.best.first().context("hard found no move")?)?)?;
    }
}
