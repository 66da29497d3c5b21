//! Starts the review of a finished round.

use std::sync::Arc;

use super::replays;
use crate::games::{PlayerNames, Reviewer, Seat};
use crate::limits::Rate;
use crate::pool::Priority;
use crate::protocol::{ErrorCode, Event, MatchId, Refusal, Replay, Reviewed};
use crate::session::User;
use crate::session::jobs::{Job, JobOwner};
use crate::session::study::fair_advice;
use crate::table::Place;

/// A review of a round may take the engine time of this many moves.
pub(crate) const REVIEW_MOVES: u32 = 3;

/// Sets the engines to work on a round of match `id`: by default, its last. `place` is where the player sits.
pub(super) async fn start(
    user: &User,
    place: Option<&Place>,
    id: MatchId,
    round: Option<usize>,
) -> Result<Job, Refusal> {
    let replay = replays::load(user, id, place.map(Place::match_id)).await?;
    let round = replay.round_index(round)?;
    let mut final_position = replay.rounds[round].after(usize::MAX);
    // A resignation or a timeout ends the match and leaves its last round as it stood.
    if let Some(winner) = replay.summary.outcome.winner {
        final_position.retire(winner.other());
    }
    let view = final_position.view(None);
    let you = own_seat(place, &replay);
    let Some(reviewer) = Reviewer::new(view.clone(), PlayerNames { you, ..replay.cast() }) else {
        return Err(ErrorCode::NotAllowed.because(format!(
            "Reviews are for board games between two players. For this match's moves, type: replay {id}"
        )));
    };
    if view.move_count() == 0 {
        return Err(
            ErrorCode::NotAllowed.because("Nobody moved in that round, so there is nothing to review.")
        );
    }
    user.spend(Rate::EngineWork)?;
    fair_advice::check_round(user, final_position.variant(), &view, 0).await?;

    let finish = move |reviewer: Reviewer| {
        Some(Event::Review(Arc::new(Reviewed { review: reviewer.finish(), replay, round, you })))
    };
    let request = user.engine_request(Priority::Review, REVIEW_MOVES);
    let engine = user.services.pool.work_on(request, reviewer, Reviewer::advance, finish);
    Ok(Job { owner: JobOwner::Review(id), engine })
}

/// The seat that the review addresses as "you". There is none in hot seat, where that could mean either player.
fn own_seat(place: Option<&Place>, replay: &Replay) -> Option<Seat> {
    if replay.is_hot_seat() {
        return None;
    }
    let place = place.filter(|place| place.match_id() == replay.summary.id);
    let seat_at_table = place.and_then(|place| place.setup.seats_of(place.owner?).next());
    seat_at_table.or(replay.summary.own_seat)
}
