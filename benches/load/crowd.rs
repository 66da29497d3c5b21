//! What many players do at once: sign in, press keys, and come and go in the lobby.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::Result;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use crate::player::{Cue, Player, Route};
use crate::timing::{Schedule, Waits};

pub(crate) const UP: &str = "\x1b[A";
pub(crate) const DOWN: &str = "\x1b[B";
/// Steps between the lobby's first two games, and what each must show.
pub(crate) const LOBBY_STEPS: [(&str, &str); 2] = [(DOWN, "> Dots and Boxes"), (UP, "> Tic-Tac-Toe")];
const AT_ONCE: usize = 20;

pub(crate) fn name(number: usize) -> String {
    format!("p{number:05}")
}

/// Runs the jobs twenty at a time, and gives their results in order.
pub(crate) async fn in_turn<T: Send + 'static>(
    jobs: impl Iterator<Item = impl Future<Output = Result<T>> + Send + 'static>,
) -> Result<Vec<T>> {
    let (mut running, mut done) = (JoinSet::new(), Vec::new());
    for (index, job) in jobs.enumerate() {
        if running.len() >= AT_ONCE {
            done.extend(running.join_next().await.transpose()?.transpose()?);
        }
        running.spawn(async move { anyhow::Ok((index, job.await?)) });
    }
    for last in running.join_all().await {
        done.push(last?);
    }
    done.sort_by_key(|(index, _)| *index);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}

pub(crate) async fn sign_in(route: Route, numbers: Range<usize>) -> Result<Vec<Player>> {
    in_turn(numbers.map(|number| async move { Player::sign_in(route, &name(number)).await })).await
}

pub(crate) fn bytes_received(players: &[Player]) -> usize {
    players.iter().map(|player| player.seen().bytes).sum()
}

pub(crate) fn cut_off(players: &[Player]) -> usize {
    players.iter().filter(|player| player.is_cut_off()).count()
}

/// Waits, for a minute at most, until the news of the last arrival has reached every screen.
pub(crate) async fn settle(players: &[Player]) {
    for _ in 0..60 {
        let before = bytes_received(players);
        sleep(Duration::from_secs(1)).await;
        if bytes_received(players) == before {
            break;
        }
    }
}

/// Each player steps up and down in the lobby, without waiting for the answer to the last step.
/// An echo has no screen to read, so any output answers it.
pub(crate) async fn press_keys(players: &[Player], schedule: Schedule, is_echo: bool) -> Result<Waits> {
    let mut tasks = JoinSet::new();
    for player in players {
        let player = player.clone();
        tasks.spawn(async move {
            let mut answers = Vec::new();
            for (due, (key, shown)) in schedule.staggered().zip(LOBBY_STEPS.into_iter().cycle()) {
                sleep_until(due).await;
                let cue = if is_echo { Cue::Output } else { Cue::text(shown) };
                answers.push((Instant::now(), player.expect_next(cue)));
                player.press(key).await;
            }
            let mut waits = Waits::default();
            for (pressed, answer) in answers {
                waits.record(pressed, answer.await);
            }
            waits
        });
    }
    Waits::gather(tasks).await
}

/// Brings a lobby to life until dropped.
pub(crate) struct Bustle {
    _tasks: JoinSet<()>,
    failures: Arc<AtomicUsize>,
}

impl Bustle {
    /// `pace` 1 is twenty arrivals, twenty departures and one line of chat a second. Visitors are
    /// newcomers, numbered from `first`, and each stays for a second.
    pub(crate) fn start(route: Route, talkers: Vec<Player>, first: usize, pace: f64) -> Self {
        let schedule = |each_second: f64| {
            Schedule::new(Duration::from_secs_f64(1.0 / (each_second * pace)), Duration::from_secs(24 * 3600))
        };
        let (arrivals, lines) = (schedule(20.0), schedule(1.0));
        let (mut tasks, failures) = (JoinSet::new(), Arc::new(AtomicUsize::new(0)));
        let failed = Arc::clone(&failures);
        tasks.spawn(async move {
            let mut visits = JoinSet::new();
            for (due, number) in arrivals.zip(first..) {
                sleep_until(due).await;
                let failed = Arc::clone(&failed);
                visits.spawn(async move {
                    let visitor = Player::sign_in(route, &name(number)).await;
                    failed.fetch_add(visitor.is_err().into(), Ordering::Relaxed);
                    sleep(Duration::from_secs(1)).await;
                });
            }
        });
        tasks.spawn(async move {
            for (number, (due, talker)) in lines.zip(talkers.iter().cycle()).enumerate() {
                sleep_until(due).await;
                talker.command(&format!("say who is up for game number {number}?")).await;
            }
        });
        Self { _tasks: tasks, failures }
    }

    /// How many visitors could not get in.
    pub(crate) fn stop(self) -> usize {
        self.failures.load(Ordering::Relaxed)
    }
}
