//! The store, in terms of plain numbers. Players count from 0, in the order in which they were added.

use std::path::Path;

use anyhow::{Context, Result};
use jiff::Timestamp;

use crate::config::LiveConfig;
use crate::games::{GameKind, Level, Seat};
use crate::learning::{Day, Lesson, Puzzle, PuzzleFilter, PuzzleResult};
use crate::protocol::{
    Among, MatchId, Name, Paging, PlayerId, Points, PuzzleMode, Reason, Terms, TournamentFormat,
    TournamentPlan, TournamentStatus,
};
use crate::scoresheet::{Ending, LogLine, Origin, Owner, SeatSetup, Setup};
use crate::store::{Entrant, ExportCursor, FinalResult, Progress, Stage, Store, TournamentChange};

#[derive(Clone)]
pub struct Storage(Store);

#[derive(Clone, Copy)]
pub enum Opponent {
    Player(u32),
    Computer(Level),
}

/// A match in play.
pub struct Match {
    id: MatchId,
    lines: usize,
}

fn account(player: u32) -> PlayerId {
    PlayerId(i64::from(player) + 1)
}

fn page(number: usize) -> Paging {
    Paging { number, ..Paging::default() }
}

impl Storage {
    pub fn open(data_dir: &Path) -> Result<Self> {
        Ok(Self(Store::open(data_dir, &LiveConfig::default())?))
    }

    pub async fn close(self) {
        self.0.close().await;
    }

    pub async fn add_player(&self, name: &str, key: &str) -> Result<()> {
        self.0.create_account(key, Name::parse(name)?).await?;
        Ok(())
    }

    pub async fn begin(&self, game: GameKind, player: u32, opponent: Opponent) -> Result<Match> {
        let seat = |owner, mark: &str| SeatSetup {
            owner,
            local: false,
            name: Name::computer(None),
            mark: mark.into(),
        };
        let opponent = match opponent {
            Opponent::Player(player) => Owner::Account(account(player)),
            Opponent::Computer(level) => Owner::Computer(level),
        };
        let seats = vec![seat(Owner::Account(account(player)), "X"), seat(opponent, "O")];
        let setup = Setup::new(Terms::standard(game), seats, Origin::Invitation);
        let mut begun = Match { id: setup.id, lines: 0 };
        self.0.create_match(&setup, self.step(&mut begun, &["round"])).await?;
        Ok(begun)
    }

    pub async fn play(&self, at: &mut Match, line: &str) -> Result<()> {
        self.0.record(at.id, self.step(at, &[line])).await?;
        Ok(())
    }

    pub async fn finish(&self, mut at: Match, lines: &[&str], winner: Option<Seat>) -> Result<()> {
        let ending = Ending {
            winner,
            reason: Reason::Played,
            counted: true,
            losers: winner.map(Seat::other).into_iter().collect(),
            score: (0..2).map(|seat| u8::from(winner == Some(Seat::new(seat)))).collect(),
            hinted: false,
            quick: false,
        };
        self.0
            .record(at.id, Progress { turn: None, ending: Some(ending), ..self.step(&mut at, lines) })
            .await?;
        Ok(())
    }

    /// Finishes a lesson and solves a puzzle. Any `number` picks one of each.
    pub async fn study(&self, player: u32, number: usize) -> Result<()> {
        let lesson = &Lesson::all()[number % Lesson::all().len()];
        let puzzle = Puzzle::find((1 + number % Puzzle::count()).try_into()?).context("no such puzzle")?;
        self.0.finish_lesson(account(player), lesson).await?;
        let mode = PuzzleMode::Practice(PuzzleFilter::default());
        self.0.record_puzzle(account(player), puzzle, mode, PuzzleResult::Solved, Day::today()).await?;
        Ok(())
    }

    /// A finished tournament without pairings. `ranked` are its entrants, best first.
    pub async fn add_tournament(&self, game: GameKind, organiser: u32, ranked: &[u32]) -> Result<()> {
        let plan = TournamentPlan::new(TournamentFormat::Arena, Terms::standard(game));
        let created = self.0.create_tournament(account(organiser), &plan).await?;
        let entrant = |(&player, rank): (&u32, usize)| Entrant {
            result: Some(FinalResult {
                rank,
                points: Points::ONE,
                tie_break: Points::ONE,
                is_annulled: false,
                is_placing: true,
            }),
            ..Entrant::new(Owner::Account(account(player)), Name::computer(None))
        };
        let change = TournamentChange {
            stage: Some(Stage {
                status: TournamentStatus::Finished,
                ended: Some(Timestamp::now()),
                ..created.stage
            }),
            entrants: ranked.iter().zip(1..).map(entrant).enumerate().collect(),
            ..TournamentChange::default()
        };
        Ok(self.0.change_tournament(created.code, change).await?)
    }

    fn step(&self, at: &mut Match, lines: &[&str]) -> Progress {
        let first_index = at.lines;
        let now = self.0.now();
        at.lines += lines.len();
        let lines = lines.iter().map(|&text| LogLine { at: now, text: text.to_owned() }).collect();
        Progress { first_index, lines, turn: Some(Seat::FIRST), last_move: now, ..Progress::default() }
    }

    /// Each query returns how many rows it found.
    pub async fn leaders(&self, game: GameKind, asker: u32, number: usize) -> Result<usize> {
        Ok(self.0.leaders(game, Among::Everybody, page(number), Some(account(asker))).await?.rows.items.len())
    }

    pub async fn computer_leaders(&self, game: GameKind, asker: u32) -> Result<usize> {
        Ok(self.0.computer_leaders(game, page(1), Some(account(asker))).await?.rows.items.len())
    }

    pub async fn profile(&self, player: u32, asker: u32) -> Result<usize> {
        Ok(self.0.profile(account(player), Some(account(asker))).await?.rivals.len())
    }

    pub async fn history(&self, player: u32, number: usize) -> Result<usize> {
        Ok(self.0.history(account(player), None, page(number)).await?.items.len())
    }

    pub async fn past_tournaments(&self, player: u32) -> Result<usize> {
        Ok(self.0.past_tournaments(account(player)).await?.len())
    }

    pub async fn puzzle_choices(&self, player: u32) -> Result<usize> {
        let history = self.0.puzzle_history(account(player)).await?;
        Ok(history.tried.len() + history.ratings.len())
    }

    /// The first batch of an export.
    pub async fn export(&self, player: u32, game: Option<GameKind>) -> Result<usize> {
        let mut cursor = ExportCursor { asker: None, player: account(player), game, since: None, after: 0 };
        Ok(self.0.export_batch(&mut cursor, |stored| stored).await?.len())
    }

    pub async fn unfinished(&self) -> Result<usize> {
        Ok(self.0.unfinished().await?.len())
    }
}
