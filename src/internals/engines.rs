//! The engine pool, for the strength benchmark.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::config::Config;
use crate::games::{Level, Reviewer, View};
use crate::metrics::Metrics;
use crate::pool::{Asker, Pool, Priority, Request};
use crate::session::REVIEW_MOVES;

/// How long `hard` takes to answer each of `positions`, asked one after another of a single engine thread on
/// which each of `reviewed` is under review for a player of its own.
pub fn replies_beside_reviews(positions: &[View], reviewed: &[View]) -> Result<Vec<Duration>> {
    let pool = Pool::start(1, Metrics::default())?;
    let think = Duration::from_millis(Config::default().play.think_ms);
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let reply = |view: &View| {
        let review = |(player, view): (usize, &View)| {
            let request = Request {
                asker: Asker::of(player),
                priority: Priority::Review,
                wanted: think * REVIEW_MOVES,
            };
            Some(pool.work_on(
                request,
                Reviewer::new(view.clone(), Default::default())?,
                Reviewer::advance,
                |it| Some(it.finish()),
            ))
        };
        // Fresh ones each time, so that none has ended.
        let _reviews: Vec<_> =
            reviewed.iter().enumerate().map(review).collect::<Option<_>>().context("no review")?;
        std::thread::sleep(think.mul_f64(rand::random_range(0.05..0.2)));

        let view = view.clone();
        let asked = Instant::now();
        let request = Request { asker: Asker::of("mover"), priority: Priority::Move, wanted: think };
        let job = pool.think(request, move |budget| view.choose(Level::Hard, budget, &mut rand::rng()));
        runtime.block_on(job).context("the engine gave no move")?;
        Ok(asked.elapsed())
    };
    positions.iter().map(reply).collect()
}
