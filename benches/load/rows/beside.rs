//! The rows that ask whether people's moves slow down beside some other load.

use std::time::Duration;

use anyhow::{Context, Result};
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::MOVE_EVERY;
use crate::matches::{self, LARGEST, Pair};
use crate::player::{Cue, Route};
use crate::report::{Report, Target};
use crate::server::Server;
use crate::timing::{Schedule, Waits};
use crate::{Options, crowd, progress, script};

pub(super) const AT_MOST_DOUBLES: Target = Target::RatioAtMost(2.0);

pub(super) fn compare(report: &mut Report, work: String, loaded: &Waits, quiet: &Waits, target: Target) {
    progress(format!("    quiet: {quiet}"));
    progress(format!("    loaded: {loaded}"));
    report.compare(work, (loaded.percentile(99), "ms"), (quiet.percentile(99), "quiet"), target);
}

pub(super) async fn engines(options: &Options, report: &mut Report) -> Result<()> {
    let (people, challengers) = (options.players(1000), options.players(200));
    progress(format!("Parlor: {people} people playing, then beside {challengers} matches against hard"));
    let server = options.parlor().await?;
    let players = crowd::sign_in(server.route(), 0..people + challengers).await?;
    let mut pairs = Pair::seat_all(&players[..people]).await?;
    let quiet = matches::play_all(&mut pairs, Schedule::new(MOVE_EVERY, options.seconds(12))).await;

    // Long enough to reach the endgame, where the computer thinks hardest.
    let length = options.seconds(60);
    let end = Instant::now() + length;
    let against =
        players[people..].iter().map(|player| matches::play_computer(player.clone(), end)).collect();
    let loaded = matches::play_all(&mut pairs, Schedule::new(MOVE_EVERY, length)).await;
    let computer = Waits::gather(against).await?;

    compare(
        report,
        format!("{people} people beside {challengers} matches against hard, p99"),
        &loaded,
        &quiet,
        Target::None,
    );
    progress(format!("    the computer: {computer}"));
    report.figure("The computer's slowest move", computer.percentile(100), "ms", Target::Under(2000.0));
    report.faults(
        "Moves lost beside the computer",
        quiet.lost + loaded.lost + computer.lost + server.panics()?,
    );
    server.stop().await
}

pub(super) async fn spectators(options: &Options, report: &mut Report) -> Result<()> {
    /// Far faster than people play, to have enough moves for a p99.
    const EVERY: Duration = Duration::from_millis(100);
    /// Spectators stay only for one match, which has 144 moves.
    const LONGEST: Duration = Duration::from_secs(14);
    const SAMPLED: usize = 20;

    let (count, length) = (options.players(2000), options.seconds(14).min(LONGEST));
    progress(format!("Parlor: one match, then one with {count} spectators"));
    let server = options.parlor().await?;
    let players = crowd::sign_in(server.route(), 0..count + 4).await?;
    let (seated, watchers) = players.split_first_chunk::<4>().context("too few players")?;
    let [ann, bob, cleo, dev] = seated.clone();
    let mut unwatched = Pair::sit_down([ann, bob], LARGEST).await?;
    let mut watched = Pair::sit_down([cleo, dev], LARGEST).await?;
    crowd::settle(&players).await;
    let quiet = unwatched.follow(Schedule::new(EVERY, length), |_| {}).await;

    let star = &watched.players[0].name;
    crowd::in_turn(watchers.iter().map(|watcher| {
        let (watcher, star) = (watcher.clone(), star.clone());
        async move {
            watcher.command(&format!("watch {star}")).await;
            watcher.wait_for(Cue::text("to move")).await
        }
    }))
    .await?;
    let (mut views, mut sample) = (JoinSet::new(), watchers.iter().cycle().step_by(97));
    let watch = |cue: &Cue| {
        for watcher in sample.by_ref().take(SAMPLED) {
            let (made, shown) = (Instant::now(), watcher.expect_next(cue.clone()));
            views.spawn(async move {
                let mut waits = Waits::default();
                waits.record(made, shown.await);
                waits
            });
        }
    };
    let loaded = watched.follow(Schedule::new(EVERY, length), watch).await;
    let views = Waits::gather(views).await?;

    compare(report, format!("Two players with {count} spectators, p99"), &loaded, &quiet, AT_MOST_DOUBLES);
    report.figure("Move to a spectator's screen, p99", views.percentile(99), "ms", Target::Under(500.0));
    let lost = quiet.lost + loaded.lost + views.lost + crowd::cut_off(&players) + server.panics()?;
    report.faults("Moves and spectators lost", lost);
    server.stop().await
}

pub(super) async fn replays(options: &Options, report: &mut Report) -> Result<()> {
    const EACH: usize = 6;
    const EVERY: Duration = Duration::from_millis(50);

    let (askers, turns) =
        (options.players(16), options.players(script::LONGEST_MATCH).min(script::LONGEST_MATCH));
    progress(format!("Parlor: {askers} at one address, under the limits, ask for a long replay"));
    let server =
        Server::parlor(&options.program, "[limits]\nexempt = []\nunlimited = [\"127.0.0.1/32\"]\n").await?;
    let id = script::long_match(server.local_route(), turns).await?;
    let bystanders = crowd::sign_in(server.local_route(), 0..4).await?;
    let mut pairs = Pair::seat_all(&bystanders).await?;
    let before = (server.kibibytes()?, server.cpu()?);

    let route = Route { from: Some([127, 2, 0, 1].into()), ..server.route() };
    let ask = |number| {
        let lines = format!("replay {id}\n").repeat(EACH);
        async move { script::pipe(route, &format!("asker{number}"), lines).await }
    };
    let asking = tokio::spawn((0..askers).map(ask).collect::<JoinSet<_>>().join_all());
    let (mut waits, mut peak) = (Waits::default(), 0.0_f64);
    while !asking.is_finished() {
        waits.add(matches::play_all(&mut pairs, Schedule::new(EVERY, 4 * EVERY)).await);
        peak = peak.max(server.kibibytes()?);
    }
    let lines = asking.await?.into_iter().collect::<Result<Vec<_>>>()?.concat();
    let answered = lines.iter().filter(|line| line.starts_with(r#"{"event":"replay""#)).count();

    progress(format!("    bystanders: {waits}"));
    report.figure(
        "A bystander's slowest move beside long replays",
        waits.percentile(100),
        "ms",
        Target::Under(50.0),
    );
    report.figure("Memory that the replays took", (peak - before.0) / 1024.0, "MiB", Target::Under(30.0));
    report.figure("CPU that the replays took", (server.cpu()? - before.1).as_secs_f64(), "s", Target::None);
    report.faults("Replays and moves lost", askers * EACH - answered + waits.lost + server.panics()?);
    server.stop().await
}
