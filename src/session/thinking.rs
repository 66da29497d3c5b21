//! A hint or a review that the engines are working out for this session.

use super::Session;

use crate::pool::{EngineJob, JobNews};
use crate::protocol::{ErrorCode, Event, MatchId, NoticeKind, Refusal};

/// The steps, in percent, in which a review's progress is drawn, and in which it is told in lines.
const DRAWN_STEP: u8 = 4;
const TOLD_STEP: u8 = 25;

pub(super) struct Thinking {
    pub(super) job: EngineJob<Event>,
    /// The match under review; `None` for a hint or a move.
    reviews: Option<MatchId>,
    percent_shown: u8,
}

impl Thinking {
    pub(super) fn hint(job: EngineJob<Event>) -> Self {
        Self { job, reviews: None, percent_shown: 0 }
    }

    pub(super) fn review(job: EngineJob<Event>, id: MatchId) -> Self {
        Self { job, reviews: Some(id), percent_shown: 0 }
    }

    pub(super) fn is_review(&self) -> bool {
        self.reviews.is_some()
    }
}

impl Session {
    pub(super) fn hear_engine(&mut self, news: JobNews<Event>) {
        let lockstep = self.face.wants().lockstep;
        match (news, &mut self.thinking) {
            (JobNews::Progress(percent), Some(Thinking { reviews: Some(id), percent_shown, .. })) => {
                let percent = percent - percent % if lockstep { TOLD_STEP } else { DRAWN_STEP };
                if std::mem::replace(percent_shown, percent) < percent {
                    self.face.show(&Event::Reviewing { id: *id, percent });
                }
            }
            (JobNews::Progress(_), _) => {}
            (JobNews::Done(event), _) => {
                let was_review = self.thinking.take().is_some_and(|thinking| thinking.is_review());
                if let Some(Event::Review(reviewed)) = &event {
                    self.studying.review = Some(reviewed.clone());
                }
                match event {
                    Some(Event::Study(study, cause)) => self.adopt_study(study, cause),
                    Some(event) => self.face.show(&event),
                    None if lockstep && was_review => self.face.show(&Event::Refused(engine_busy())),
                    None => self.face.show(&NoticeKind::Trouble.saying(engine_busy().message)),
                }
            }
        }
    }

    pub(super) async fn await_engine<T>(&self, job: EngineJob<T>) -> Result<T, Refusal> {
        self.user.services.stop.run_until_cancelled(job).await.flatten().ok_or_else(engine_busy)
    }

    /// At another table the full screen has no use for the answer. A line face is owed it.
    pub(super) fn stop_thinking(&mut self) {
        self.thinking.take_if(|_| !self.face.wants().lockstep);
    }
}

fn engine_busy() -> Refusal {
    ErrorCode::Busy.because("The computer is too busy just now. Try again in a moment.")
}
