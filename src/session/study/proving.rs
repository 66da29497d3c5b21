//! Puts a study's questions to the prover, on the engine pool.

use std::time::Duration;

use crate::games::{Budget, Prover};
use crate::pool::{EngineJob, Priority, Request};
use crate::protocol::Refusal;
use crate::session::User;

/// How long a proof may take when a problem cannot go on without it. The puzzles need a small part of this.
const PROOF_TIME: Duration = Duration::from_secs(10);

/// Starts a job that asks `question` in each slice of engine time, until it has an answer or the time is up.
pub(super) fn start<T: Send + 'static>(
    user: &User,
    request: Request,
    question: impl Fn(&mut Prover) -> Option<T> + Send + 'static,
) -> EngineJob<T> {
    let state = (Prover::new(Budget::nodes(0)), None);
    let slice = move |(prover, answer): &mut (Prover, Option<T>), budget| {
        prover.renew(budget);
        *answer = question(prover);
    };
    user.services.pool.work_on(request, state, slice, |(_, answer)| answer)
}

/// Waits for the answer to `question`.
pub(super) async fn prove<T: Send + 'static>(
    user: &User,
    question: impl Fn(&mut Prover) -> Option<T> + Send + 'static,
) -> Result<T, Refusal> {
    let request = Request { wanted: PROOF_TIME, ..user.engine_request(Priority::Move, 1) };
    user.await_engine(start(user, request, question)).await
}
