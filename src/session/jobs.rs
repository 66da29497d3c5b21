//! The work that the engines are doing for a session. Each job has an owner, and is cancelled only when its
//! owner goes away.

use std::future::poll_fn;
use std::task::Poll;

use crate::pool::{EngineJob, JobNews};
use crate::protocol::{ErrorCode, Event, MatchId, Refusal, SeatingNumber};

/// How many hints and reviews a session may wait for at once.
const MOST_JOBS: usize = 8;

/// What asked for a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JobOwner {
    /// The table at which the player asked for a hint.
    Table,
    /// The position in the open study: a hint there, or the computer's reply.
    StudyPosition,
    /// The search for the mistake that lost the match at the table. Nobody asked for it, so it may fail in silence.
    LossAdvice,
    /// The review of this match.
    Review(MatchId),
}

/// Engine work whose result is an event for the player. Dropping it stops the work.
pub(crate) struct Job {
    pub(crate) owner: JobOwner,
    pub(crate) engine: EngineJob<Event>,
}

impl Job {
    pub(crate) fn is_review(&self) -> bool {
        matches!(self.owner, JobOwner::Review(_))
    }
}

/// What a session hears of its jobs.
pub(super) enum JobUpdate {
    ReviewProgress {
        id: MatchId,
        percent: u8,
    },
    /// `result` is `None` if the engines were too busy.
    Done {
        owner: JobOwner,
        result: Option<Event>,
    },
}

struct Running {
    job: Job,
    /// The seating at which it was asked for.
    seating: SeatingNumber,
    percent_reported: u8,
}

#[derive(Default)]
pub(super) struct Jobs(Vec<Running>);

impl Jobs {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Refuses a further hint or review when the list is full.
    pub(super) fn check_room(&self) -> Result<(), Refusal> {
        if self.0.len() < MOST_JOBS {
            return Ok(());
        }
        Err(ErrorCode::Busy.because("The computer is still working on your earlier requests."))
    }

    pub(super) fn add(&mut self, job: Job, seating: SeatingNumber) {
        self.0.push(Running { job, seating, percent_reported: 0 });
    }

    /// Cancels the jobs of an owner that has gone.
    pub(super) fn cancel(&mut self, owner: JobOwner) {
        self.0.retain(|running| running.job.owner != owner);
    }

    /// Cancels the jobs whose results could no longer be shown.
    pub(super) fn cancel_stale(&mut self, is_stale: impl Fn(SeatingNumber) -> bool) {
        self.0.retain(|running| !is_stale(running.seating));
    }

    /// Waits until a job ends, or a review has advanced by `step` percent. Cancel-safe.
    pub(super) async fn next_update(&mut self, step: u8) -> JobUpdate {
        loop {
            match self.next_news().await {
                (index, JobNews::Done(result)) => {
                    return JobUpdate::Done { owner: self.0.remove(index).job.owner, result };
                }
                (index, JobNews::Progress(percent)) => {
                    let running = &mut self.0[index];
                    let percent = percent - percent % step;
                    if let JobOwner::Review(id) = running.job.owner
                        && percent > running.percent_reported
                    {
                        running.percent_reported = percent;
                        return JobUpdate::ReviewProgress { id, percent };
                    }
                }
            }
        }
    }

    /// The first news from any job, with that job's index. It never comes if there is no job.
    async fn next_news(&mut self) -> (usize, JobNews<Event>) {
        let mut waits: Vec<_> =
            self.0.iter_mut().map(|running| Box::pin(running.job.engine.news())).collect();
        poll_fn(|context| {
            for (index, wait) in waits.iter_mut().enumerate() {
                if let Poll::Ready(news) = wait.as_mut().poll(context) {
                    return Poll::Ready((index, news));
                }
            }
            Poll::Pending
        })
        .await
    }
}

pub(crate) fn engine_busy() -> Refusal {
    ErrorCode::Busy.because("The computer is too busy right now. Try again in a moment.")
}
