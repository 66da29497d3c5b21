//! A thousand people who solve puzzles on the full screen, and what they do to those in matches.

use anyhow::Result;
use tokio::time::{Instant, sleep_until};

use super::MOVE_EVERY;
use super::beside::{AT_MOST_DOUBLES, compare};
use crate::matches::{self, Pair};
use crate::player::{Cue, Player};
use crate::report::{Report, Target};
use crate::timing::{Schedule, Waits};
use crate::{Options, complain, crowd, progress};

const HINT: &str = "Hint:";
/// A second hint, which names the move and puts the cursor on it.
const MOVE_HINT: &str = "The move:";
/// In the footer, while a puzzle is unsolved.
const SOLVING: &str = "V solution";

pub(super) async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let count = options.players(1000) / 2 * 2;
    progress(format!("Parlor: {count} people playing, then beside {count} who solve puzzles"));
    let server = options.parlor().await?;
    let players = crowd::sign_in(server.route(), 0..2 * count).await?;
    let mut pairs = Pair::seat_all(&players[..count]).await?;
    let quiet = matches::play_all(&mut pairs, Schedule::new(MOVE_EVERY, options.seconds(20))).await;

    let schedule = Schedule::new(MOVE_EVERY, options.seconds(40));
    let solving = players[count..].iter().map(|player| solve(player.clone(), schedule.staggered())).collect();
    let loaded = matches::play_all(&mut pairs, schedule).await;
    let solvers = Waits::gather(solving).await?;

    compare(
        report,
        format!("{count} people beside {count} who solve puzzles, p99"),
        &loaded,
        &quiet,
        AT_MOST_DOUBLES,
    );
    progress(format!("    the solvers: {solvers}"));
    report.figure("A puzzle's answer, p99", solvers.percentile(99), "ms", Target::None);
    report.faults("Moves lost beside puzzles", quiet.lost + loaded.lost + solvers.lost + server.panics()?);
    server.stop().await
}

/// Opens a puzzle, asks for a first or a second hint, or plays the hinted move, whichever is next.
async fn solve(player: Player, schedule: Schedule) -> Waits {
    let mut waits = Waits::default();
    for due in schedule {
        sleep_until(due).await;
        let (keys, answer) = match [SOLVING, HINT, MOVE_HINT].map(|text| player.seen().screen.shows(text)) {
            [false, ..] => ("/puzzle\r", Cue::text(SOLVING)),
            [_, _, true] => ("\r", Cue::Gone(MOVE_HINT)),
            [_, true, _] => ("t", Cue::text(MOVE_HINT)),
            _ => ("t", Cue::text(HINT)),
        };
        let pressed = Instant::now();
        player.press(keys).await;
        waits.record(pressed, player.wait_for(answer).await.inspect_err(complain).ok());
    }
    waits
}
