//! The rows that fill a server with players. They share the connections, which take long to make.

use std::time::Duration;

use anyhow::Result;
use tokio::time::{Instant, sleep};

use super::MOVE_EVERY;
use crate::baseline::Baseline;
use crate::crowd::{self, Bustle};
use crate::matches::{self, Pair};
use crate::player::Player;
use crate::report::{Report, Target};
use crate::server::Server;
use crate::timing::{Schedule, Waits};
use crate::{Options, Row, progress};

const FEW: usize = 300;
const SOME: usize = 1_000;
const HALF: usize = 5_000;
const FULL: usize = 10_000;

/// What one server did. A part that was not asked for stays at zero.
#[derive(Default)]
struct Readings {
    kibibytes_of_few: f64,
    kibibytes_of_half: f64,
    sign_ins_a_second: f64,
    micros_a_sign_in: f64,
    keys: Work,
    idle_percent: f64,
    idle_bytes: usize,
    moves: Work,
}

#[derive(Default)]
struct Work {
    waits: Waits,
    cpu: Duration,
    /// Of one core.
    cpu_percent: f64,
    kibibytes_each: f64,
}

impl Work {
    fn micros_each(&self) -> f64 {
        self.cpu.as_secs_f64() * 1e6 / self.waits.count() as f64
    }
}

struct House {
    server: Server,
    empty_kibibytes: f64,
    players: Vec<Player>,
    /// The time and the server's CPU that signing in has taken.
    signing_in: (Duration, Duration),
}

impl House {
    /// One visitor comes first, so that the code that a visit runs is not counted as a player's memory.
    async fn new(server: Server) -> Result<Self> {
        Player::sign_in(server.route(), "first").await?;
        let empty_kibibytes = server.kibibytes()?;
        Ok(Self { server, empty_kibibytes, players: Vec::new(), signing_in: Default::default() })
    }

    async fn fill_to(&mut self, count: usize) -> Result<()> {
        progress(format!("{}: filling to {count} players", self.server.name));
        let (start, cpu) = (Instant::now(), self.server.cpu()?);
        self.players.extend(crowd::sign_in(self.server.route(), self.players.len()..count).await?);
        self.signing_in.0 += start.elapsed();
        self.signing_in.1 += self.server.cpu()? - cpu;
        crowd::settle(&self.players).await;
        Ok(())
    }

    fn kibibytes_each(&self) -> Result<f64> {
        Ok((self.server.kibibytes()? - self.empty_kibibytes) / self.players.len() as f64)
    }

    async fn work(&self, what: &str, load: impl Future<Output = Result<Waits>>) -> Result<Work> {
        progress(format!("{}: {what}", self.server.name));
        let (start, cpu) = (Instant::now(), self.server.cpu()?);
        let mut waits = load.await?;
        let cpu = self.server.cpu()? - cpu;
        let cpu_percent = 100.0 * cpu.div_duration_f64(start.elapsed());
        waits.lost += crowd::cut_off(&self.players);
        let kibibytes_each = self.kibibytes_each()?;
        let answers = if waits.count() > 0 { format!("{waits}; ") } else { String::new() };
        progress(format!("    {answers}{cpu_percent:.1}% of a core, {kibibytes_each:.1} KiB a player"));
        Ok(Work { waits, cpu, cpu_percent, kibibytes_each })
    }

    /// Four in five play. The rest are in a lobby that is as busy as the house is large.
    async fn play(&self, options: &Options) -> Result<Work> {
        let count = self.players.len();
        let (playing, waiting) = self.players.split_at(in_matches(count));
        progress(format!("Parlor: starting {} matches", playing.len() / 2));
        let mut pairs = Pair::seat_all(playing).await?;
        let bustle = Bustle::start(self.server.route(), waiting.to_vec(), count, count as f64 / FULL as f64);
        let schedule = Schedule::new(MOVE_EVERY, options.seconds(18));
        let moves = async { Ok(matches::play_all(&mut pairs, schedule).await) };
        let mut work = self.work("moves, beside a busy lobby", moves).await?;
        work.waits.lost += bustle.stop() + self.server.panics()?;
        Ok(work)
    }
}

fn in_matches(players: usize) -> usize {
    players * 2 / 5 * 2
}

/// `None` is Parlor itself.
async fn read(options: &Options, baseline: Option<Baseline>) -> Result<Readings> {
    let server = match baseline {
        Some(baseline) => Server::baseline(baseline).await?,
        None => options.parlor().await?,
    };
    let is_floor = baseline == Some(Baseline::Floor);
    let (mut house, mut readings) = (House::new(server).await?, Readings::default());
    house.fill_to(options.players(FEW)).await?;
    readings.kibibytes_of_few = house.kibibytes_each()?;
    house.fill_to(options.players(HALF)).await?;
    readings.kibibytes_of_half = house.kibibytes_each()?;
    let count = house.players.len() as f64;
    readings.sign_ins_a_second = count / house.signing_in.0.as_secs_f64();
    readings.micros_a_sign_in = house.signing_in.1.as_secs_f64() * 1e6 / count;
    if options.wants(Row::Keys) && !is_floor {
        let schedule = Schedule::new(Duration::from_secs(1), options.seconds(12));
        readings.keys =
            house.work("a key a second each", crowd::press_keys(&house.players, schedule, false)).await?;
    }

    let wants_moves = options.wants(Row::Moves) || options.wants(Row::Growth);
    if baseline != Some(Baseline::Plain) && (wants_moves || options.wants(Row::Idle)) {
        house.fill_to(options.players(FULL)).await?;
        if options.wants(Row::Idle) {
            let before = crowd::bytes_received(&house.players);
            // One period of the keepalives, so that each connection has one.
            let rest = async {
                sleep(options.seconds(30)).await;
                Ok(Waits::default())
            };
            readings.idle_percent = house.work("idle", rest).await?.cpu_percent;
            readings.idle_bytes = crowd::bytes_received(&house.players) - before;
        }
        if is_floor && options.wants(Row::Moves) {
            let pressing = &house.players[..in_matches(house.players.len())];
            let schedule = Schedule::new(2 * MOVE_EVERY, options.seconds(12));
            readings.moves =
                house.work("a key for each move", crowd::press_keys(pressing, schedule, true)).await?;
        } else if !is_floor && wants_moves {
            readings.moves = house.play(options).await?;
        }
    }
    house.server.stop().await?;
    Ok(readings)
}

pub(super) async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let [few, some, half, full] = [FEW, SOME, HALF, FULL].map(|count| options.players(count));
    let needs_floor =
        [Row::Memory, Row::SignIns, Row::Idle, Row::Moves].into_iter().any(|row| options.wants(row));
    let floor = if needs_floor { read(options, Some(Baseline::Floor)).await? } else { Readings::default() };
    let parlor = read(options, None).await?;
    let mut beside_floor = |work: String, unit, pick: fn(&Readings) -> f64, target| {
        report.compare(work, (pick(&parlor), unit), (pick(&floor), "floor"), target);
    };
    if options.wants(Row::Memory) {
        let work = |count| format!("Memory for each idle player, at {count}");
        beside_floor(work(few), "KiB", |it| it.kibibytes_of_few, Target::None);
        beside_floor(work(half), "KiB", |it| it.kibibytes_of_half, Target::RatioAtMost(1.6));
    }
    if options.wants(Row::SignIns) {
        let work = format!("Sign-ins to the first frame, {half} newcomers");
        beside_floor(work, "a second", |it| it.sign_ins_a_second, Target::RatioAtLeast(0.85));
        beside_floor("Server CPU for each sign-in".to_owned(), "µs", |it| it.micros_a_sign_in, Target::None);
    }
    if options.wants(Row::Idle) {
        beside_floor(format!("CPU with {full} idle"), "%", |it| it.idle_percent, Target::None);
    }
    if options.wants(Row::Moves) {
        let work = |percentile| format!("Move to the opponent's screen, {full} online, {percentile}");
        beside_floor(work("p50"), "ms", |it| it.moves.waits.percentile(50), Target::None);
        beside_floor(work("p99"), "ms", |it| it.moves.waits.percentile(99), Target::None);
        beside_floor("Server CPU meanwhile".to_owned(), "%", |it| it.moves.cpu_percent, Target::None);
        report.faults("Moves and connections lost", parlor.moves.waits.lost);
    }
    if options.wants(Row::Idle) {
        report.figure("Bytes to idle screens", parlor.idle_bytes as f64, "B", Target::Under(1.0));
    }
    if options.wants(Row::Growth) {
        let mut house = House::new(options.parlor().await?).await?;
        house.fill_to(some).await?;
        let (large, small, target) = (&parlor.moves, house.play(options).await?, Target::RatioAtMost(1.3));
        house.server.stop().await?;
        let work = |what| format!("{what}, from {some} to {full} players");
        let cpu = ((large.micros_each(), "µs"), (small.micros_each(), "before"));
        report.compare(work("Server CPU for each move"), cpu.0, cpu.1, target);
        let memory = ((large.kibibytes_each, "KiB"), (small.kibibytes_each, "before"));
        report.compare(work("Memory for each player"), memory.0, memory.1, target);
        report.faults(work("Moves lost"), large.waits.lost + small.waits.lost);
    }
    if options.wants(Row::Keys) {
        let (ours, plain) = (&parlor.keys, read(options, Some(Baseline::Plain)).await?.keys);
        let mut beside_plain = |work: String, unit, pick: fn(&Work) -> f64, target| {
            report.compare(work, (pick(ours), unit), (pick(&plain), "plain"), target);
        };
        let work = format!("Key to frame, {half} keys a second, p99");
        beside_plain(work, "ms", |it| it.waits.percentile(99), Target::None);
        beside_plain("Server CPU for each key".to_owned(), "µs", Work::micros_each, Target::RatioAtMost(0.8));
        report.faults("Keys unanswered", ours.waits.lost);
        if options.wants(Row::Moves) {
            let (work, cpu) =
                (format!("Server CPU for each move, {full} online"), parlor.moves.micros_each());
            report.compare(work, (cpu, "µs"), (plain.micros_each(), "plain's key"), Target::RatioAtMost(3.0));
        }
    }
    Ok(())
}
