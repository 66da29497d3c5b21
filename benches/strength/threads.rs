//! What a thinking thread costs: the wait for its reply, and its memory.

use std::time::Duration;

use anyhow::{Context, anyhow};
use parlor::games::{GameKind, Level, Size, Variant};
use parlor::internals::engines::replies_beside_reviews;

use crate::Trial;
use crate::matches::{self, Player};
use crate::positions::position;

const REVIEWS: u64 = 10;

fn dots(side: usize, seats: usize) -> Variant {
    Variant { game: GameKind::Dots, size: Some(Size::square(side)), seats }
}

/// Times replies at every stage of a round but the last move.
pub(crate) fn replies(variant: Variant, trial: &Trial) -> anyhow::Result<String> {
    let moves = position(variant, usize::MAX, 0)?.view(Some(parlor::games::Seat::FIRST)).legal().len();
    let rounds =
        trial.seeds.clone().map(|seed| position(variant, moves - 1 - seed as usize % (moves - 2), seed));
    let mut views =
        rounds.map(|round| round.map(|it| it.view(it.status().turn()))).collect::<Result<Vec<_>, _>>()?;
    views.retain(|view| !view.legal().is_empty());
    let reviewed = (0..REVIEWS)
        .map(|seed| Ok(position(dots(5, 2), 0, seed)?.view(None)))
        .collect::<anyhow::Result<Vec<_>>>()?;
    let mut waits = replies_beside_reviews(&views, &reviewed)?;
    waits.sort_unstable();
    let ms = |wait: Option<&Duration>| wait.map_or(0, Duration::as_millis);
    Ok(format!(
        "{} replies; median {} ms, longest {} ms",
        waits.len(),
        ms(waits.get(waits.len() / 2)),
        ms(waits.last())
    ))
}

fn status_kib(field: &str) -> anyhow::Result<u64> {
    let status = std::fs::read_to_string("/proc/self/status").context("this row needs Linux")?;
    let kib =
        status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok());
    kib.with_context(|| format!("the kernel does not tell {field}"))
}

/// How far the process's peak rises while a new thread does every kind of search.
pub(crate) fn memory(trial: &Trial) -> anyhow::Result<String> {
    std::fs::write("/proc/self/clear_refs", "5").context("this row needs Linux")?;
    let before = status_kib("VmRSS:")?;
    let think = || {
        let hard = Player::Computer(Level::Hard);
        let veteran = Player::in_dots("veteran")?;
        for variant in [dots(5, 2), dots(8, 2), dots(4, 4)] {
            matches::run(variant, hard, veteran, trial)?;
        }
        position(dots(8, 2), 0, 0)?.view(None).review(trial.budget.clone());
        status_kib("VmHWM:")
    };
    let peak = std::thread::scope(|scope| scope.spawn(think).join())
        .map_err(|_| anyhow!("the engine panicked"))??;
    Ok(format!("{:.1} MiB at the peak", peak.saturating_sub(before) as f64 / 1024.0))
}
