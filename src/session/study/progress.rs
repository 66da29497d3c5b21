//! A player's progress at puzzles and lessons: reading it, and storing what they achieve.

use std::sync::Arc;

use crate::games::GameKind;
use crate::learning::{Day, Learner, Lesson, Puzzle, PuzzleResult};
use crate::lobby::IdentityChange;
use crate::protocol::{ProblemSource, PuzzleStanding, Refusal};
use crate::session::User;

pub(super) struct Progress<'a> {
    pub(super) user: &'a User,
}

impl Progress<'_> {
    pub(super) fn learner(&self) -> &Learner {
        &self.user.identity.player.learner
    }

    /// A puzzle near the player's rating that they have not tried, and that is not today's `daily` one.
    pub(super) async fn choose_puzzle(
        &self,
        game: Option<GameKind>,
        daily: Option<&'static Puzzle>,
    ) -> Result<Option<&'static Puzzle>, Refusal> {
        let (mut tried, ratings) = self.user.services.store.puzzle_choices(self.user.id()).await?;
        tried.extend(daily.map(|daily| daily.id));
        let rating = self.learner().strength().points();
        Ok(Puzzle::near(rating, game, (&tried, &ratings), &mut rand::rng()))
    }

    pub(super) async fn finish_lesson(&self, lesson: &'static Lesson) -> Result<(), Refusal> {
        self.user.save().await?;
        let learner = self.user.services.store.finish_lesson(self.user.id(), lesson).await?;
        self.publish(learner).await
    }

    /// Stores the result of a try, and says where the player now stands. Only puzzles are rated.
    pub(super) async fn record(
        &self,
        source: &ProblemSource,
        result: PuzzleResult,
    ) -> Result<PuzzleStanding, Refusal> {
        let ProblemSource::Puzzle { puzzle, day } = *source else {
            let rating = self.learner().strength().points();
            return Ok(PuzzleStanding { rating, change: None, daily: None, is_daily_forfeited: false });
        };
        self.user.save().await?;
        let [before, after] =
            self.user.services.store.record_puzzle(self.user.id(), puzzle, day, result).await?;
        let rating = after.strength().points();
        let standing = PuzzleStanding {
            rating,
            change: (before.strength() != after.strength()).then(|| rating - before.strength().points()),
            daily: day.map(|day| (after.streak(day), self.share_line(&after, day))),
            is_daily_forfeited: day.is_some_and(|day| after.has_forfeited(day)),
        };
        let newly_solved = day.filter(|day| after.has_solved(*day) && !before.has_solved(*day));
        self.publish(after).await?;
        if let Some(day) = newly_solved {
            self.count_solver(day).await;
        }
        Ok(standing)
    }

    /// Counts the player among the day's solvers. Their try is stored already, so a failure here is ignored.
    async fn count_solver(&self, day: Day) {
        let services = &self.user.services;
        if let Ok(solvers) = services.store.add_solver(day).await {
            services.lobby.daily_solved(self.user.id(), day, solvers).await;
        }
    }

    /// Gives the new progress to all of the player's sessions.
    async fn publish(&self, learner: Learner) -> Result<(), Refusal> {
        self.user.services.lobby.change(self.user.id(), IdentityChange::Learner(Arc::new(learner))).await
    }

    /// A line about the daily puzzle for the player to pass on to friends.
    fn share_line(&self, learner: &Learner, day: Day) -> String {
        let how = match learner.how_solved(day) {
            Some(how) => format!("solved {how}, streak {}", learner.streak(day)),
            None => "it stumped me".to_owned(),
        };
        let line = self.user.server_address().line_running("puzzle daily");
        format!("Parlor puzzle {day}: {how}. Try it: {line}")
    }
}
