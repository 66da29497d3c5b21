//! The rows about one player's link: how many bytes it carries, and how it feels from far away.

use std::time::Duration;

use anyhow::Result;
use tokio::time::{Instant, sleep, sleep_until};

use crate::crowd::{self, DOWN, LOBBY_STEPS, UP};
use crate::player::{Cue, Player};
use crate::relay::{ROUND_TRIP, Relay};
use crate::report::{Report, Target};
use crate::timing::{Schedule, Waits};
use crate::{Options, progress};

/// The most that any one of these keys makes the server send.
async fn dearest(player: &Player, keys: &[&'static str]) -> Result<f64> {
    let mut most = 0;
    for key in keys {
        let before = player.seen().bytes;
        let frame = player.expect_next(Cue::Output);
        player.press(*key).await;
        frame.await.ok_or_else(|| player.missed(&Cue::Output))?;
        sleep(Duration::from_millis(50)).await;
        most = most.max(player.seen().bytes - before);
    }
    Ok(most as f64)
}

pub(super) async fn bytes(options: &Options, report: &mut Report) -> Result<()> {
    const LEFT: &str = "\x1b[D";
    const RIGHT: &str = "\x1b[C";

    progress("Parlor: counting bytes");
    let server = options.parlor().await?;
    let _company = crowd::sign_in(server.route(), 0..20).await?;
    let player = Player::sign_in(server.route(), "ann").await?;
    let alone = std::slice::from_ref(&player);
    report.figure("A first frame", player.seen().bytes as f64, "B", Target::Under(8000.0));
    crowd::settle(alone).await;
    let step = dearest(&player, &[DOWN, DOWN, UP, UP]).await?;
    report.figure("A cursor step in the lobby", step, "B", Target::Under(400.0));
    for game in ["tictactoe", "dots"] {
        let table = Cue::text("Your turn");
        player.command(&format!("play {game} --first me")).await;
        player.wait_for(table).await?;
        crowd::settle(alone).await;
        let step = dearest(&player, &[UP, LEFT, DOWN, RIGHT]).await?;
        report.figure(format!("A cursor step in {game}"), step, "B", Target::Under(400.0));
    }
    let before = player.seen().bytes;
    sleep(options.seconds(3)).await;
    report.figure("A still table", (player.seen().bytes - before) as f64, "B", Target::Under(1.0));
    server.stop().await
}

async fn time_key(player: &Player, key: &'static str, cue: Cue, waits: &mut Waits) {
    let (pressed, shown) = (Instant::now(), player.expect_next(cue));
    player.press(key).await;
    waits.record(pressed, shown.await);
}

pub(super) async fn far_away(options: &Options, report: &mut Report) -> Result<()> {
    const REPAINT: &str = "\x0c";
    const REPAINTS_A_SECOND: u32 = 30;

    progress("Parlor: 150 ms away, at 256 kbit/s");
    let server = options.parlor().await?;
    let relay = Relay::start(server.route()).await?;
    let player = Player::sign_in(relay.route, "ann").await?;
    let alone = std::slice::from_ref(&player);
    crowd::settle(alone).await;
    let round_trip = (ROUND_TRIP.as_secs_f64() * 1e3, "round trip");

    let schedule = Schedule::new(Duration::from_millis(250), options.seconds(5));
    let keys = crowd::press_keys(alone, schedule, false).await?;
    report.compare(
        "Far away: key to frame, p99",
        (keys.percentile(99), "ms"),
        round_trip,
        Target::RatioAtMost(1.5),
    );

    // Parlor's own animations fit this link, so whole repaints stand in for one that does not.
    player.press(UP).await;
    crowd::settle(alone).await;
    let (mut behind, length) = (Waits::default(), options.seconds(5));
    for due in Schedule::new(Duration::from_secs(1) / REPAINTS_A_SECOND, length) {
        sleep_until(due).await;
        player.press(REPAINT).await;
    }
    let (key, shown) = LOBBY_STEPS[0];
    time_key(&player, key, Cue::text(shown), &mut behind).await;
    let work = format!("Far away: a key behind {REPAINTS_A_SECOND} repaints a second");
    report.figure(work, behind.percentile(100), "ms", Target::Under(2000.0));

    let mut animated = Waits::default();
    player.command("play dots --first toss").await;
    player.wait_for(Cue::text("Heads or tails")).await?;
    player.press("h").await;
    player.wait_for(Cue::text("has heads")).await?;
    sleep(Duration::from_millis(600)).await;
    time_key(&player, "/", Cue::text("What do you want"), &mut animated).await;
    let wait = (animated.percentile(100), "ms");
    report.compare("Far away: a key while the coin spins", wait, round_trip, Target::RatioAtMost(2.0));
    report.faults("Far away: keys unanswered", keys.lost + behind.lost + animated.lost);
    server.stop().await
}
