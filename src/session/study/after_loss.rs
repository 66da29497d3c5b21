//! After a loss, offers the lesson and the drill for the mistake that has most to teach.

use std::sync::Arc;
use std::time::Duration;

use super::fair_advice;
use crate::games::{GameKind, PlayerNames, Review, Reviewer, Seat, Variant};
use crate::learning::{Learner, Lesson, PastMistake};
use crate::pool::{Priority, Request};
use crate::protocol::{Event, LossCause, MatchId, TableState};
use crate::session::User;
use crate::session::jobs::{Job, JobOwner};

/// The most engine time that the search for a mistake gets. Most are found in a small part of it.
const SEARCH_TIME: Duration = Duration::from_millis(400);

/// The advice that follows a match.
pub(crate) enum LossAdvice {
    None,
    Ready(Event),
    /// The engines must first find the mistake. They may come back with nothing to offer.
    Later(Job),
}

/// The advice for a player whose match has just ended as `state` shows. Unless it `may_search`, it uses no engine.
pub(crate) async fn after_loss(user: &User, state: &TableState, may_search: bool) -> LossAdvice {
    let Some(loser) = loser(state) else { return LossAdvice::None };
    let offer = Offer {
        after: state.id,
        game: state.terms.game,
        fallback: level_lesson(state, &user.identity.player.learner),
    };
    let players = PlayerNames { you: Some(loser), ..state.cast() };
    let variant = Variant { game: state.terms.game, size: state.terms.size, seats: 2 };
    // A bot learns nothing from advice, and must not wait for it.
    let may_search = may_search
        && !user.identity.settings.bot
        && fair_advice::check_round(user, variant, &state.view, 0).await.is_ok();

    let Some(reviewer) = Reviewer::new(state.view.clone(), players.clone()).filter(|_| may_search) else {
        let cause = state.view.cause_of_loss(loser, &players);
        let cause = cause.map(|cause| {
            (Some(cause.lesson), LossCause { reason: cause.reason, mistake: None, to_retry: Vec::new() })
        });
        return offer.event(cause).map_or(LossAdvice::None, LossAdvice::Ready);
    };
    let request = Request { wanted: SEARCH_TIME, ..user.engine_request(Priority::Move, 1) };
    let finish = move |reviewer: Reviewer| offer.event(cause_in_review(&reviewer.finish(), variant, loser));
    let reviewer = reviewer.until_deciding_mistake(loser);
    let engine = user.services.pool.work_on(request, reviewer, Reviewer::advance, finish);
    LossAdvice::Later(Job { owner: JobOwner::LossAdvice, engine })
}

/// The player's seat, if they have lost a match for two that counts. In hot seat, they have also won it.
fn loser(state: &TableState) -> Option<Seat> {
    let you = state.you.filter(|_| state.seats.len() == 2 && state.yours.len() == 1)?;
    let outcome = state.outcome.as_ref()?;
    (outcome.counted && outcome.winner == Some(you.other())).then_some(you)
}

/// The lesson on beating the level that has won. Another level's is offered only until it is done.
fn level_lesson(state: &TableState, learner: &Learner) -> Option<&'static Lesson> {
    let (_, level) = state.against_computer()?;
    let lesson = learner.lesson_against(state.terms.game, level)?;
    (lesson.beats == level || !learner.has_done(lesson)).then_some(lesson)
}

/// The id of a lesson, if there is one, and why it is offered.
type Cause = (Option<&'static str>, LossCause);

fn cause_in_review(review: &Review, variant: Variant, loser: Seat) -> Option<Cause> {
    let index = review.move_to_learn_from(Some(loser))?;
    let explanation = review.steps[index].explanation.as_ref()?;
    let theme = explanation.theme?;
    let cause = LossCause {
        reason: explanation.reason.clone()?,
        mistake: Some((theme, index + 1)),
        to_retry: PastMistake::all_in(review, variant, Some(loser)),
    };
    Some((theme.lesson, cause))
}

struct Offer {
    after: MatchId,
    game: GameKind,
    /// For a loss in which no mistake can be named.
    fallback: Option<&'static Lesson>,
}

impl Offer {
    fn event(&self, cause: Option<Cause>) -> Option<Event> {
        let lesson = match &cause {
            Some((id, _)) => {
                id.and_then(Lesson::find).or(self.fallback).or(Lesson::of(Some(self.game)).next())?
            }
            None => self.fallback?,
        };
        Some(Event::LessonOffer { after: self.after, lesson, cause: cause.map(|(_, cause)| Arc::new(cause)) })
    }
}
