//! An arena of a thousand on the full screen, and what it does to the players outside it.

use std::time::Duration;

use anyhow::{Context, Result};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout_at};

use super::MOVE_EVERY;
use super::beside::{AT_MOST_DOUBLES, compare};
use crate::matches::{self, Pair};
use crate::player::{Cue, Player};
use crate::report::{Report, Target};
use crate::timing::{Schedule, Waits};
use crate::{Options, complain, crowd, progress};

/// Only a match that has just begun shows a clock with all its time.
const FULL_CLOCK: &str = "9:00";

pub(super) async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let count = options.players(1000) / 2 * 2;
    progress(format!("Parlor: {count} people playing, then beside an arena of {count}"));
    let server = options.parlor().await?;
    let players = crowd::sign_in(server.route(), 0..2 * count + 1).await?;
    let (organiser, outside, entrants) = (&players[0], &players[1..=count], &players[count + 1..]);
    organiser.command("tournament create tictactoe --format arena --clock 9+0").await;
    organiser.wait_for(Cue::text("press S")).await?;
    let code = organiser.seen().screen.word_after(" join ").context("no code is shown")?;
    crowd::in_turn(entrants.iter().cloned().map(|entrant| {
        let join = format!("join {code}");
        async move {
            entrant.command(&join).await;
            entrant.wait_for(Cue::text("You are in")).await
        }
    }))
    .await?;
    let mut pairs = Pair::seat_all(outside).await?;
    let quiet = matches::play_all(&mut pairs, Schedule::new(MOVE_EVERY, options.seconds(30))).await;

    let (start, length) = (Instant::now(), options.seconds(60));
    let playing: JoinSet<_> =
        entrants.iter().map(|entrant| compete(entrant.clone(), start, start + length)).collect();
    organiser.press("s").await;
    let loaded = matches::play_all(&mut pairs, Schedule::new(MOVE_EVERY, length)).await;
    let seated = Waits::gather(playing).await?;

    compare(
        report,
        format!("{count} people beside an arena of {count}, p99"),
        &loaded,
        &quiet,
        AT_MOST_DOUBLES,
    );
    progress(format!("    first pairings: {seated}"));
    report.figure(
        format!("An arena of {count} is all seated"),
        seated.percentile(100),
        "ms",
        Target::Under(2000.0),
    );
    report.faults(
        "Moves lost in and beside the arena",
        quiet.lost + loaded.lost + seated.lost + server.panics()?,
    );
    server.stop().await
}

/// Gives the wait for the first table.
async fn compete(entrant: Player, start: Instant, end: Instant) -> Waits {
    let mut waits = Waits::default();
    waits.record(start, entrant.wait_for(Cue::text(FULL_CLOCK)).await.ok());
    if let Ok(Err(error)) = timeout_at(end, play_on(&entrant)).await {
        complain(&error);
        waits.lost += 1;
    }
    waits
}

/// The cells are taken in order, which the starter wins with the seventh.
async fn play_on(entrant: &Player) -> Result<()> {
    loop {
        entrant.wait_for(Cue::text(FULL_CLOCK)).await?;
        let starts = entrant.seen().screen.shows("Your turn");
        for cell in (if starts { 1 } else { 2 }..=7).step_by(2) {
            entrant.wait_for(Cue::text("Your turn")).await?;
            sleep(Duration::from_secs(2) + (MOVE_EVERY / 3 * 2).mul_f64(rand::random())).await;
            entrant.press(cell.to_string()).await;
            entrant.wait_for(Cue::text(if cell == 7 { "Match over" } else { "Waiting for" })).await?;
        }
        entrant.wait_for(Cue::text("Match over")).await?;
    }
}
