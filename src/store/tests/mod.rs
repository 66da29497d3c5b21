//! The store on real SQLite files.

mod accounts;
mod files;
mod lobby;
mod matches;
mod records;
mod sanctions;
mod tournaments;
mod writes;

use std::ops::Deref;
use std::path::Path;

use rusqlite::Connection;
use tempfile::TempDir;

use super::sql::Sql;
use super::*;
use crate::config::{Config, LiveConfig};
use crate::games::{GameKind, Level, Seat};
use crate::metrics::Metrics;
use crate::protocol::{
    Among, ErrorCode, MatchId, Name, Paging, PlayerId, RatingChange, Reason, Record, Refusal, Terms,
};
use crate::scoresheet::{Ending, LogLine, Origin, Owner, SeatSetup, Setup, Uptime};

const GAME: GameKind = GameKind::ALL[0];

impl Store {
    pub(crate) async fn load_match(&self, id: MatchId) -> Result<Option<StoredMatch>> {
        self.read_match(id, |stored| stored).await
    }
}

/// A store in a folder of its own.
struct Scratch {
    store: Store,
    dir: TempDir,
}

impl Deref for Scratch {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

impl Scratch {
    fn new() -> Self {
        Self::with(&Config::default())
    }

    fn with(config: &Config) -> Self {
        let dir = TempDir::new().unwrap();
        Self { store: Store::open(dir.path(), &LiveConfig::new(config.clone())).unwrap(), dir }
    }

    async fn closed(self) -> TempDir {
        self.store.close().await;
        self.dir
    }

    async fn reopened(self) -> Self {
        let dir = self.closed().await;
        Self { store: Store::open(dir.path(), &LiveConfig::default()).unwrap(), dir }
    }

    /// The account's key is its name.
    async fn member(&self, text: &str) -> PlayerId {
        id_of(&self.create_account(text, name(text)).await.unwrap())
    }

    async fn begin(&self, owners: &[Owner]) -> Setup {
        let setup = setup(owners);
        self.create_match(&setup, Progress::default()).await.unwrap();
        setup
    }

    async fn finish(&self, setup: &Setup, ending: Ending) -> Vec<RatingChange> {
        self.create_match(setup, Progress::default()).await.unwrap();
        self.record(setup.id, last_step(0, ending)).await.unwrap()
    }

    async fn play(&self, owners: &[Owner], winner: Option<usize>) -> MatchId {
        let setup = setup(owners);
        self.finish(&setup, ending(owners.len(), winner)).await;
        setup.id
    }

    async fn beats(&self, winner: PlayerId, loser: PlayerId) -> MatchId {
        self.play(&[Owner::Account(winner), Owner::Account(loser)], Some(0)).await
    }

    /// Runs SQL on the writer's own connection.
    async fn sql(&self, sql: &str) {
        let sql = sql.to_owned();
        self.write(move |tx| Ok(tx.execute_batch(&sql)?)).await.unwrap();
    }

    async fn rows(&self, table: &str) -> usize {
        let sql = format!("SELECT count(*) FROM {table}");
        self.read(move |db| Ok(db.count(&sql, [])?)).await.unwrap()
    }
}

fn name(text: &str) -> Name {
    Name::trusted(text)
}

fn id_of(account: &Account) -> PlayerId {
    account.player.id
}

impl Scratch {
    async fn guest(&self) -> Owner {
        let id = PlayerId::new_guest();
        let guest = NewGuest {
            settings: Default::default(),
            id,
            name: name("seat1"),
            pass: crate::protocol::Pass::random(),
            first_seen: self.now(),
        };
        assert!(self.add_guest(guest).await.unwrap());
        Owner::Account(id)
    }
}

fn setup(owners: &[Owner]) -> Setup {
    let seat = |(index, owner): (usize, &Owner)| SeatSetup {
        owner: *owner,
        local: false,
        name: name(&format!("seat{index}")),
        mark: index.to_string(),
    };
    let seats = owners.iter().enumerate().map(seat).collect();
    Setup::new(Terms::standard(GAME), seats, Origin::Invitation)
}

fn with_first_seat_local(owners: &[Owner]) -> Setup {
    let Setup { terms, mut seats, origin, .. } = setup(owners);
    seats[0].local = true;
    Setup::new(terms, seats, origin)
}

fn ending(seats: usize, winner: Option<usize>) -> Ending {
    Ending {
        winner: winner.map(Seat::new),
        reason: Reason::Played,
        counted: true,
        losers: (0..seats)
            .filter(|seat| winner.is_some_and(|winner| winner != *seat))
            .map(Seat::new)
            .collect(),
        score: (0..seats).map(|seat| u8::from(winner == Some(seat))).collect(),
        hinted: false,
        quick: false,
    }
}

fn step(first_index: usize, texts: &[&str]) -> Progress {
    let line = |(at, text): (u64, &&str)| LogLine { at: Uptime(at), text: (*text).to_owned() };
    Progress {
        first_index,
        lines: (first_index as u64..).zip(texts).map(line).collect(),
        ..Progress::default()
    }
}

fn last_step(first_index: usize, ending: Ending) -> Progress {
    Progress { ending: Some(ending), ..step(first_index, &["last"]) }
}

fn record(wins: u32, losses: u32, draws: u32) -> Record {
    Record { wins, losses, draws }
}

#[track_caller]
fn refusal<T: std::fmt::Debug>(result: Result<T>) -> Refusal {
    result.unwrap_err().into()
}
