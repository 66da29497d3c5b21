//! Joins one channel to the lobby, its tables and one face.

mod account;
mod animations;

mod commands;
mod competing;
mod exporting;
mod face;
mod fair_advice;
mod finding;
mod goodbye;
mod known_codes;
mod low_time;
mod messages;
mod moderation;
mod opening;
mod places;
mod playing;
mod proposing;
mod pump;
mod queries;
mod replays;
mod replying;
mod reporting;
mod results;
mod sanctions;
mod services;
mod sightings;
mod sign_in;
mod solving;
mod stale;
mod streaming;
mod studying;
mod suggesting;
#[cfg(test)]
mod tests;
mod thinking;
mod transport;
mod user;
mod writing;

use tokio::sync::mpsc;
use tokio::time::Instant;

use face::Face;
use goodbye::{EndedSession, Exit, say_goodbye};
pub(crate) use moderation::MemberList;
use places::Places;
#[cfg(feature = "internals")]
pub(crate) use queries::REVIEW_MOVES;
use reporting::RecentChat;
use results::UnseenResults;
pub(crate) use services::{Services, public_address};
use studying::Studying;
use suggesting::Suggester;
use thinking::Thinking;
pub(crate) use transport::{Closed, Input, Output, RoundTrip, SessionRequest, Terminal};
use user::User;

use crate::mailbox::Inbox;
use crate::protocol::{AccountId, Answer, Event, Help, Identity, MatchId, Study, StudyCause};
use crate::table::SessionMessage;

struct Session {
    user: User,
    face: Face,
    inbox: Inbox<SessionMessage>,
    places: Places,
    results: UnseenResults,
    suggester: Suggester,
    chat: RecentChat,
    studying: Studying,
    /// The full screen stays live meanwhile; a line face's next command waits.
    thinking: Option<Thinking>,
    /// When an invitation or an offer to the player was last taken away.
    withdrawn_at: Option<Instant>,
    /// The last answer asked whether the player wants this help in this match.
    help_asked: Option<(MatchId, Help)>,
}

/// What came of a command.
struct Handled {
    answer: Event,
    sequel: Option<Sequel>,
}

/// What the session must do once a command has been answered.
enum Sequel {
    /// Shown after whatever the command has caused in the mailbox.
    Show(Event),
    Left,
    Study(Study, StudyCause),
    LeftStudy,
    /// The engine is working out a hint or a review.
    Think(Thinking),
    ChangeFace,
    /// The key now belongs to this account, and the one that it had is gone.
    Become {
        identity: Box<Identity>,
        absorbed: Option<AccountId>,
    },
    Quit,
}

impl Handled {
    fn then(answer: Answer, sequel: impl Into<Option<Sequel>>) -> Self {
        Self { answer: Event::Answer(answer), sequel: sequel.into() }
    }
}

impl From<Answer> for Handled {
    fn from(answer: Answer) -> Self {
        Self::then(answer, None)
    }
}

/// Serves a channel until it ends, restores the client's terminal, and gives the exit status. If the server ended
/// it, a word for the log says why.
pub(crate) async fn run(
    services: Services,
    request: SessionRequest,
    mut input: mpsc::Receiver<Input>,
    output: impl Output,
) -> (u32, Option<&'static str>) {
    let shared = services.clone();
    let mut writing = None;
    // Boxed, so that what only the opening and the ending need is not held in between.
    let ended = match Box::pin(Session::open(services, request)).await {
        Ok(mut session) => {
            let write = |bytes: Vec<u8>| Box::pin(output.write(bytes.into()));
            let exit = session.pump(&mut input, write, &mut writing).await;
            Box::pin(session.close(exit)).await
        }
        Err(ended) => ended,
    };
    let cause = ended.exit.cause();
    (Box::pin(say_goodbye(ended, writing, input, &output, &shared)).await, cause)
}

impl Session {
    /// Leaves the tables and the lobby before any last words, which a stalled client could hold up.
    async fn close(mut self: Box<Self>, exit: Exit) -> EndedSession {
        if matches!(exit, Exit::Quit) {
            self.results.mark_seen(&self.user).await;
        }
        self.user.note_sighting(self.user.name());
        let can_be_told = matches!(exit, Exit::Quit | Exit::Idle | Exit::Stopping);
        let visit_code = if can_be_told { results::visit_code(&self.user).await } else { None };
        EndedSession { face: self.face, exit, visit_code }
    }
}
