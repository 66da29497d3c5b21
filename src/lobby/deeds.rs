//! Today's puzzle, and the quiet lines that tell the lobby what somebody has achieved.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::LobbyState;
use crate::games::{GameKind, Level};
use crate::learning::{Day, Puzzle};
use crate::protocol::{ChatLine, DailyPuzzle, PlayerId, Room, words};

/// A deed that comes sooner than this after the last one told is not told.
const TOLD_EVERY: Duration = Duration::from_secs(20);

pub(super) struct Deeds {
    /// The latest day on which the puzzle was solved, and by how many.
    solvers: (Day, u32),
    last_told: Option<Instant>,
}

impl Deeds {
    pub(super) fn new(day: Day, solvers: u32) -> Self {
        Self { solvers: (day, solvers), last_told: None }
    }

    /// `last` is used again while it holds.
    pub(super) fn daily_puzzle(&self, last: Option<&Arc<DailyPuzzle>>) -> Option<Arc<DailyPuzzle>> {
        let day = Day::today();
        let solvers = if self.solvers.0 == day { self.solvers.1 } else { 0 };
        last.filter(|last| (last.day, last.solvers) == (day, solvers)).cloned().or_else(|| {
            let exercise = Puzzle::of_day(day)?.exercise()?;
            let view = exercise.start.view(None);
            let cast = exercise.cast();
            let goal = exercise.goal();
            Some(Arc::new(DailyPuzzle { day, view, cast, goal, solvers }))
        })
    }
}

impl LobbyState {
    pub(super) fn daily_solved(&mut self, player: PlayerId, day: Day, solvers: u32) {
        // Counts can arrive out of order, and one for a puzzle of another day is not shown.
        if day == Day::today() && (self.deeds.solvers.0 != day || self.deeds.solvers.1 < solvers) {
            self.deeds.solvers = (day, solvers);
        }
        self.news.snapshot_is_old = true;
        if let Some(how) =
            self.roster.player(player).and_then(|it| it.identity.player.learner.how_solved(day))
        {
            self.tell_deed(player, format!("solved today's puzzle {how}"));
        }
    }

    /// Only a first win is news, and only in the top third of a ladder.
    pub(super) fn level_beaten(&mut self, player: PlayerId, game: GameKind, level: Level, is_private: bool) {
        let is_first =
            self.roster.player(player).is_some_and(|it| !it.identity.player.beaten.contains(game, level));
        self.roster.edit(player, |identity| identity.player.beaten.add(game, level));
        if is_first && !is_private && 3 * game.level_number(level) > 2 * game.ladder().len() {
            self.tell_deed(player, format!("beat {} at {}", words::level(game, level), game.title()));
        }
    }

    fn tell_deed(&mut self, sender: PlayerId, text: String) {
        let is_due = self.deeds.last_told.is_none_or(|told| told.elapsed() >= TOLD_EVERY);
        if let Some(from) = self.name_of(sender).filter(|_| is_due && self.services.config.get().server.chat)
        {
            self.deeds.last_told = Some(Instant::now());
            let text = text.into();
            self.news.tell(ChatLine { sender, from, text, room: Room::Lobby, earlier: false, is_deed: true });
        }
    }
}
