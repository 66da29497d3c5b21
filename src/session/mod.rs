//! A session joins one client to the lobby, to its tables and to a face: the full screen, text or JSON.
//!
//! [`Session`] coordinates its parts in five files: `opening`, `pump` (the loop), `commands` (from the client),
//! `messages` (from other tasks) and `coming_back` (as another player). The folders hold the parts, by subject.

mod coming_back;
mod commands;
mod face;
mod goodbye;
mod handled;
mod jobs;
mod link;
mod messages;
mod opening;
mod people;
mod pump;
mod records;
mod shared;
mod study;
mod tables;
#[cfg(test)]
mod tests;
mod tournaments;
mod transport;
mod unfinished;
mod user;
mod waiting;

use tokio::sync::mpsc;

use self::face::Face;
use self::goodbye::{EndedSession, Exit, WayBack, say_goodbye};
use self::handled::{Former, Handled, Sequel};
use self::jobs::Jobs;
use self::link::Link;
pub(crate) use self::opening::{Greeting, Opening, SignedIn, join_code};
use self::people::RecentChat;
pub(crate) use self::people::browsers::remove_browser;
pub(crate) use self::people::passes::{find_guest, welcome_back};
pub(crate) use self::people::{MemberList, Visitor};
#[cfg(feature = "internals")]
pub(crate) use self::records::REVIEW_MOVES;
pub(crate) use self::shared::{Services, public_address, public_url};
use self::study::Studies;
use self::tables::{Places, Questions, Suggester, UnseenResults};
pub(crate) use self::transport::{
    Browser, BrowserVisitor, Closed, Ending, Input, Output, RoundTrip, SessionRequest, TERMINAL_VARIABLES,
    Terminal, clamp_size,
};
use self::user::User;
use crate::mailbox::Inbox;
use crate::protocol::{Refusal, words};
use crate::table::SessionMessage;

/// One client, from its sign-in until it leaves.
struct Session {
    user: User,
    face: Face,
    inbox: Inbox<SessionMessage>,
    places: Places,
    studies: Studies,
    jobs: Jobs,
    questions: Questions,
    results: UnseenResults,
    suggester: Suggester,
    chat: RecentChat,
}

/// Serves a client until the session ends, and then restores the client's terminal.
///
/// If the sign-in was refused, the client is only told why, in the format that it asked for.
pub(crate) async fn run(
    opening: Box<Opening>,
    signed_in: Result<Box<SignedIn>, Refusal>,
    input: mpsc::Receiver<Input>,
    output: impl Output,
) -> Ending {
    let services = opening.services.clone();
    let mut link = Link::new(input, output);
    // These futures are boxed, so that a long session does not keep the memory that only its start and end need.
    let ended = match Box::pin(Session::open(opening, signed_in)).await {
        Ok(mut session) => {
            let exit = session.pump(&mut link).await;
            // A terminal's input ends when its window is closed.
            let has_hung_up = link.has_input_ended() && session.face.is_read_live();
            let on_purpose = !has_hung_up && !matches!(exit, Exit::Gone);
            Box::pin(session.close(exit, on_purpose)).await
        }
        Err(ended) => ended,
    };
    let cause = ended.exit.cause();
    let status = Box::pin(say_goodbye(ended, link, &services)).await;
    Ending { status, cause }
}

impl Session {
    /// Leaves the tables and the lobby. This comes before the goodbye, which a stalled client could hold up.
    /// Unless it is `on_purpose`, a person's open table and their seat at a result wait for them to come back.
    async fn close(mut self: Box<Self>, exit: Exit, on_purpose: bool) -> EndedSession {
        if matches!(exit, Exit::Quit) {
            self.results.mark_seen(&self.user).await;
        }
        if on_purpose {
            self.places.leave_result();
            self.user.lobby.ends_on_purpose = true;
        }
        self.user.record_visit(self.user.name());
        if let Some(browser) = self.user.request.linked_browser() {
            // A failure only makes the link expire sooner.
            let _ = self.user.services.store.mark_browser_seen(&browser.name).await;
        }
        let way_back = self.way_back(&exit);
        let reminders = self.reminders(&exit).await;
        EndedSession { face: self.face, exit, reminders, way_back }
    }

    /// What a person is reminded of as they leave. Somebody who is thrown out is not asked back.
    async fn reminders(&self, exit: &Exit) -> Vec<String> {
        let is_person = self.face.is_read_live() && self.face.has_welcomed();
        if !is_person || !matches!(exit, Exit::Quit | Exit::Idle) {
            return Vec::new();
        }
        let User { services, lobby, request, .. } = &self.user;
        let mut lines = Vec::new();
        if lobby.ends_on_purpose {
            let session = lobby.session;
            let tables = services.lobby.read(move |lobby| lobby.tables_closing_with(session)).await;
            lines.extend(tables.into_iter().flatten().map(words::table_closed));
        }
        if let Ok(status) = waiting::status(&self.user).await {
            lines.extend(status.reminders(request.entrance));
        }
        lines
    }

    /// What a guest is told as they leave. A line face's output may be piped somewhere, so it is told only if it
    /// has been welcomed and there is something to come back to. Nor is an empty pass shown after a refusal, where it
    /// could be taken for the correction of a mistyped one.
    fn way_back(&self, exit: &Exit) -> Option<WayBack> {
        let pass = self.user.pass_to_show()?;
        let is_stored = !self.user.is_unsaved();
        let is_told = if self.face.is_full_screen() {
            is_stored || !matches!(exit, Exit::Refused(_))
        } else {
            is_stored && self.face.has_welcomed()
        };
        is_told.then(|| WayBack::new(pass, &self.user.identity, &self.user.server_address(), is_stored))
    }
}
