//! Honest players beside clients that misbehave, with every limit in force and memory capped.

mod nuisance;

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use tokio::sync::oneshot;

use crate::matches::{self, Pair};
use crate::player::{Player, Route};
use crate::report::{Report, Target};
use crate::server::Server;
use crate::timing::{Schedule, Waits};
use crate::{Options, crowd, progress, script};

const CAP_MEBIBYTES: u64 = 512;
const MOVE_EVERY: Duration = Duration::from_secs(1);
/// Memory and descriptors are read after each of this many parts.
const PARTS: u32 = 20;

/// From an address of its own in 127.`network`.0.0/16.
fn route(server: Route, network: u8, number: usize) -> Route {
    let address = Ipv4Addr::new(127, network, (number / 250) as u8, (number % 250) as u8 + 1);
    Route { from: Some(address.into()), ..server }
}

pub(crate) async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let server = Server::capped(
        &options.program,
        "[limits]\nexempt = []\nunlimited = [\"127.0.0.1/32\"]\n",
        CAP_MEBIBYTES,
    )
    .await?;
    let (direct, count) = (server.local_route(), options.players(200));
    let long_match =
        script::long_match(direct, options.players(script::LONGEST_MATCH).min(script::LONGEST_MATCH)).await?;
    progress(format!("Soak: {count} honest players by themselves"));
    let arrive =
        |number| async move { Player::sign_in(route(direct, 1, number), &crowd::name(number)).await };
    let players = crowd::in_turn((0..count).map(arrive)).await?;
    let mut pairs = Pair::seat_all(&players).await?;
    let quiet = matches::play_all(&mut pairs, Schedule::new(MOVE_EVERY, options.seconds(30))).await;
    progress(format!("    {quiet}"));
    let quiet_descriptors = server.descriptors()?;

    // On a thread of their own, so that their work is not counted in the honest players' waits.
    let (stop, stopped) = oneshot::channel::<()>();
    let names: Arc<[_]> = players.iter().map(|player| player.name.clone()).collect();
    let each = options.players(200).div_ceil(50);
    let nuisances = std::thread::spawn(move || nuisance::run(direct, names, &long_match, each, stopped));
    let (mut loaded, mut memory, mut descriptors) = (Waits::default(), Vec::new(), Vec::new());
    let (length, cpu) = (options.seconds(600), server.cpu()?);
    let parts = PARTS.min(length.div_duration_f64(MOVE_EVERY) as u32);
    for part in 1..=parts {
        let waits = matches::play_all(&mut pairs, Schedule::new(MOVE_EVERY, length / parts)).await;
        let (mebibytes, open) = (server.kibibytes()? / 1024.0, server.descriptors()?);
        progress(format!("Soak {part}/{parts}: {mebibytes:.1} MiB, {open} descriptors; {waits}"));
        loaded.add(waits);
        memory.push(mebibytes);
        descriptors.push(open as f64);
    }
    let cpu_percent = 100.0 * (server.cpu()? - cpu).div_duration_f64(length);
    drop(stop);
    for (manner, visits) in nuisances.join().map_err(|_| anyhow!("a misbehaving client panicked"))?? {
        report.figure(format!("Soak: visits that {manner}"), visits as f64, "", Target::None);
    }
    tokio::time::sleep(Duration::from_secs(3)).await;

    let p99 = ((loaded.percentile(99), "ms"), (quiet.percentile(99), "quiet"));
    report.compare(
        format!("Soak: moves of {count} honest players, p99"),
        p99.0,
        p99.1,
        Target::RatioAtMost(4.0),
    );
    report.figure("Soak: server CPU", cpu_percent, "%", Target::None);
    let peak = server.peak_kibibytes()? / 1024.0;
    report.figure("Soak: peak memory", peak, "MiB", Target::Under(CAP_MEBIBYTES as f64));
    for (what, unit, readings) in [("memory", "MiB", memory), ("descriptors", "", descriptors)] {
        let (first, second) = readings.split_at(readings.len() / 2);
        let [first, second] = [first, second].map(|half| half.iter().copied().fold(0.0, f64::max));
        let work = format!("Soak: most {what} in the second half");
        report.compare(work, (second, unit), (first, "first half"), Target::RatioAtMost(1.1));
    }
    let left = (server.descriptors()? as f64, "");
    report.compare(
        "Soak: descriptors afterwards",
        left,
        (quiet_descriptors as f64, "before"),
        Target::RatioAtMost(1.1),
    );
    report.faults("Soak: moves and players lost", quiet.lost + loaded.lost + crowd::cut_off(&players));
    report.faults("Soak: panics", server.panics()?);
    server.stop().await
}
