//! `parlor match`: plays two programs or levels against each other on this machine, with no server.

mod game;
mod player;
mod process;
mod process_tree;
mod program;
mod report;
mod results;

use std::io;
use std::process::ExitCode;
use std::time::Duration;

use rand::rngs::ChaCha12Rng;
use rand::{Rng, SeedableRng};
use tokio::signal::unix::{SignalKind, signal};

use self::game::Game;
use self::player::Player;
use self::report::Report;
use self::results::Results;
use crate::games::{GameKind, Size};
use crate::protocol::{MatchId, Terms};

/// What shells use for a command that was interrupted.
const INTERRUPTED: u8 = 130;

/// What is to be played, and by whom.
pub(crate) struct Contest {
    pub(crate) game: GameKind,
    pub(crate) size: Option<Size>,
    pub(crate) games: u32,
    pub(crate) seed: u64,
    /// How long a program may take over one move.
    pub(crate) move_time: Duration,
    /// How many positions a game's top level may search for one move.
    pub(crate) nodes: u64,
    /// Each is `computer:LEVEL` or a command line.
    pub(crate) players: [String; 2],
    pub(crate) json: bool,
}

/// Plays the games and prints the results. If it is interrupted, it prints the results so far.
pub(crate) fn run(contest: &Contest) -> anyhow::Result<ExitCode> {
    let size = contest.game.check_size(contest.size).map_err(anyhow::Error::msg)?;
    let terms = Terms { size, ..Terms::standard(contest.game) };
    let [first, second] = &contest.players;
    let mut players = [Player::parse(first, contest)?, Player::parse(second, contest)?];
    let mut report = Report::new(contest, terms);
    let mut results = Results::default();

    // Games are played on this thread. The runtime's one thread only watches pipes, timers and signals.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let status = runtime.block_on(async {
        let interrupted = interruption()?;
        let status = tokio::select! {
            played = play_all(contest, terms, &mut players, &mut results, &mut report) => {
                played.map(|()| ExitCode::SUCCESS)
            }
            () = interrupted => Ok(ExitCode::from(INTERRUPTED)),
        };
        for player in &mut players {
            player.stop().await;
        }
        status
    })?;
    report.finish(&results)?;
    Ok(status)
}

async fn play_all(
    contest: &Contest,
    terms: Terms,
    players: &mut [Player; 2],
    results: &mut Results,
    report: &mut Report<'_>,
) -> anyhow::Result<()> {
    let mut seeds = ChaCha12Rng::seed_from_u64(contest.seed);
    let mut deal_seed = 0;
    for number in 0..contest.games {
        // The second game of a pair has the deal of the first, with the seats swapped.
        let starter = usize::from(number % 2 == 1);
        if starter == 0 {
            deal_seed = seeds.next_u64();
        }
        let id = MatchId::drawn_from(&mut seeds);
        let game = Game::new(id, terms, players, starter, [deal_seed, seeds.next_u64()])?;
        let ended = game.play().await?;
        results.add(ended.winner, ended.fault.as_ref().map(|fault| fault.player));
        report.game_ended(&ended, results)?;
    }
    Ok(())
}

/// Programs run in process groups of their own, so the terminal's signals reach only the referee, which must end them.
fn interruption() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hang_up = signal(SignalKind::hangup())?;
    let mut quit = signal(SignalKind::quit())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hang_up.recv() => {}
            _ = quit.recv() => {}
        }
    })
}
