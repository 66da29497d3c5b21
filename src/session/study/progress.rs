//! A player's progress at puzzles and lessons: reading it, and storing what they achieve.

use std::sync::Arc;

use super::bookmarks::Bookmarks;
use crate::learning::{Day, Learner, Lesson, PastMistake, PuzzleResult};
use crate::lobby::IdentityChange;
use crate::protocol::{
    DailyStanding, LossCause, MatchId, MistakeList, ProblemSource, PuzzleStanding, Refusal, Reviewed,
};
use crate::session::User;

#[derive(Clone, Copy)]
pub(crate) struct Progress<'a>(pub(crate) &'a User);

impl<'a> Progress<'a> {
    pub(super) fn learner(self) -> &'a Learner {
        &self.0.identity.player.learner
    }

    pub(super) async fn finish_lesson(self, lesson: &'static Lesson) -> Result<(), Refusal> {
        self.0.save().await?;
        let learner = self.0.services.store.finish_lesson(self.0.id(), lesson).await?;
        self.publish(learner).await
    }

    /// Stores the result of a try, and says where the player now stands. Only puzzles are rated.
    pub(super) async fn record(
        self,
        source: &ProblemSource,
        result: PuzzleResult,
    ) -> Result<PuzzleStanding, Refusal> {
        let ProblemSource::Puzzle { puzzle, mode } = *source else {
            return Ok(self.standing(self.learner(), None));
        };
        self.0.save().await?;
        let store = &self.0.services.store;
        let [before, after] = store.record_puzzle(self.0.id(), puzzle, mode, result, Day::today()).await?;
        let is_rated = before.strength() != after.strength();
        let change = is_rated.then(|| after.strength().points() - before.strength().points());
        let standing = PuzzleStanding { change, ..self.standing(&after, source.day()) };
        let newly_solved = source.day().filter(|day| after.has_solved(*day) && !before.has_solved(*day));
        self.publish(after).await?;
        if let Some(day) = newly_solved {
            self.count_solver(day).await;
        }
        Ok(standing)
    }

    /// Where `learner` stands, at the daily puzzle of `day` if there is that.
    pub(super) fn standing(self, learner: &Learner, day: Option<Day>) -> PuzzleStanding {
        let daily = day.map(|day| DailyStanding::new(&learner.daily, day, &self.0.server_address()));
        PuzzleStanding { rating: learner.strength().points(), change: None, daily }
    }

    /// Keeps a review's mistakes for `retry`, and counts the player's own under their themes. The review is worth
    /// showing even if that fails.
    pub(crate) async fn keep_review(self, reviewed: &Reviewed) {
        let list = reviewed.mistake_list();
        let themes = list.mistakes.iter().filter_map(PastMistake::theme).collect();
        let id = list.match_id;
        Bookmarks(self.0).mark_mistakes(list).await;
        if reviewed.you.is_some() {
            let _ =
                self.0.services.store.record_mistakes(self.0.id(), id, reviewed.round as u32, themes).await;
        }
    }

    /// Keeps the mistakes that decided a loss for `retry`, if there are any, unless a review has found all of that
    /// match's already.
    pub(crate) async fn keep_loss(self, match_id: MatchId, cause: &LossCause) {
        let bookmarks = Bookmarks(self.0);
        let kept = bookmarks.mistakes().await.ok().flatten();
        if !cause.to_retry.is_empty() && kept.is_none_or(|bookmark| bookmark.at.list.match_id != match_id) {
            bookmarks.mark_mistakes(MistakeList { match_id, mistakes: cause.to_retry.clone() }).await;
        }
    }

    /// Counts the player among the day's solvers. Their try is stored already, so a failure here is ignored.
    async fn count_solver(self, day: Day) {
        let services = &self.0.services;
        if let Ok(solvers) = services.store.add_solver(day).await {
            services.lobby.daily_solved(self.0.id(), day, solvers).await;
        }
    }

    /// Gives the new progress to all of the player's sessions.
    async fn publish(self, learner: Learner) -> Result<(), Refusal> {
        self.0.services.lobby.change(self.0.id(), IdentityChange::Learner(Arc::new(learner))).await
    }
}
