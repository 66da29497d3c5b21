//! Fills a database through the store itself, so that it is laid out as a real one would be.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use parlor::games::{GameKind, Level, Seat};
use parlor::internals::storage::{Opponent, Storage};
use rand::rngs::ChaCha12Rng;
use rand::{RngExt, SeedableRng};
use tokio::task::JoinSet;

/// Four matches in five are of this game, and every player is rated in it.
pub(crate) const MAIN_GAME: GameKind = GameKind::ALL[0];
/// The store never reads a log, so every game gets one of a typical Tic-Tac-Toe match.
const LOG: [&str; 8] =
    ["move 0 5", "move 1 1", "move 0 9", "move 1 3", "move 0 2", "move 1 8", "move 0 4", "move 1 6"];
const AT_ONCE: usize = 512;
/// Part of a kept database's name. Raise it when the filling or an unreleased migration changes.
const VERSION: u32 = 3;

#[derive(Clone, Copy)]
pub(crate) struct Population {
    pub(crate) players: u32,
    pub(crate) matches: u32,
}

impl Population {
    /// The server's folder.
    pub(crate) fn dir(self) -> PathBuf {
        Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join(format!("storage-v{VERSION}-{}-{}", self.players, self.matches))
    }

    pub(crate) fn data_dir(self) -> PathBuf {
        self.dir().join("data")
    }
}

/// Favours low numbers: of 100,000 players, player 0 takes one seat in fifty.
pub(crate) fn keen_player(rng: &mut ChaCha12Rng, players: u32) -> u32 {
    (rng.random::<f64>().powi(3) * f64::from(players)) as u32
}

/// Filling takes minutes, so the folder is kept for the next run.
pub(crate) async fn fill_once(population: Population) -> Result<()> {
    let dir = population.dir();
    if !dir.exists() {
        let draft = dir.with_extension("draft");
        let _ = fs::remove_dir_all(&draft);
        fill(&draft.join("data"), population).await?;
        fs::rename(draft, dir)?;
    }
    Ok(())
}

async fn fill(data_dir: &Path, Population { players, matches }: Population) -> Result<()> {
    let storage = Storage::open(data_dir)?;
    let mut rng = ChaCha12Rng::seed_from_u64(4);
    for player in 0..players {
        let key = format!("SHA256:{:032x}{:011x}", rng.random::<u128>(), rng.random::<u32>());
        storage.add_player(&format!("player{player}"), &key).await?;
    }
    let mut running = JoinSet::new();
    // One match in a hundred is added on top, and left unfinished.
    for number in 0..matches + matches / 100 {
        let (game, player, opponent) = pairing(&mut rng, number, players);
        let winner = [None, Some(0), Some(0), Some(1), Some(1)][rng.random_range(0..5)].map(Seat::new);
        let storage = storage.clone();
        running.spawn(async move {
            // Among a million random ids, two may well be the same. A player too would just try again.
            let begun = match storage.begin(game, player, opponent).await {
                Ok(begun) => begun,
                Err(_) => storage.begin(game, player, opponent).await?,
            };
            if number < matches { storage.finish(begun, &LOG, winner).await } else { Ok(()) }
        });
        if running.len() >= AT_ONCE {
            running.join_next().await.transpose()?.transpose()?;
        }
        if number % 50_000 == 0 {
            eprintln!("filling: {number} of {matches} matches");
        }
    }
    running.join_all().await.into_iter().collect::<Result<()>>()?;
    for number in 0..matches as usize / 20 {
        storage.study(keen_player(&mut rng, players), number).await?;
    }
    for _ in 0..matches / 200 {
        add_tournament(&storage, &mut rng, players).await?;
    }
    storage.close().await;
    Ok(())
}

/// Player 0 is in every one.
async fn add_tournament(storage: &Storage, rng: &mut ChaCha12Rng, players: u32) -> Result<()> {
    let mut entrants: Vec<_> = (0..15).map(|_| keen_player(rng, players)).chain([0]).collect();
    entrants.sort_unstable();
    entrants.dedup();
    storage.add_tournament(MAIN_GAME, keen_player(rng, players), &entrants).await
}

fn pairing(rng: &mut ChaCha12Rng, number: u32, players: u32) -> (GameKind, u32, Opponent) {
    if number < players / 2 {
        return (MAIN_GAME, number * 2, Opponent::Player(number * 2 + 1));
    }
    let other_game = GameKind::ALL[rng.random_range(1..GameKind::ALL.len())];
    let game = if rng.random_bool(0.8) { MAIN_GAME } else { other_game };
    let (player, other) = (keen_player(rng, players), keen_player(rng, players));
    if player == other || rng.random_bool(0.3) {
        (game, player, Opponent::Computer([Level::Easy, Level::Medium, Level::Hard][rng.random_range(0..3)]))
    } else {
        (game, player, Opponent::Player(other))
    }
}
