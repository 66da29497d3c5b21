//! Joins one channel to the lobby, a table and one face.

mod account;
mod admin;
mod commands;
mod face;
mod goodbye;
mod link;
mod notes;
mod opening;
mod proposing;
mod pump;
mod queries;
mod services;
mod sign_in;
mod tables;

use std::sync::Arc;

use tokio::sync::mpsc;
use tokio::time::Instant;

use face::Face;
use goodbye::{Exit, say_goodbye};
pub(crate) use link::{Closed, Input, Output, SessionRequest, Terminal};
pub(crate) use services::{Services, public_address};

use crate::limits::Rate;
use crate::lobby::Pass;
use crate::pool::EngineJob;
use crate::post::{Inbox, Mailbox};
use crate::protocol::grammar::{self, Format};
use crate::protocol::{AccountId, ErrorCode, Event, Identity, MatchId, PlayerId, Refusal};
use crate::table::{Note, Place};

struct Session {
    services: Services,
    arrival: SessionRequest,
    face: Face,
    /// What `--json` or `--text` asked for.
    format: Option<Format>,
    identity: Arc<Identity>,
    pass: Pass,
    mailbox: Mailbox<Note>,
    inbox: Inbox<Note>,
    place: Option<Arc<Place>>,
    /// The computer is to move at this session's table.
    awaits_computer: bool,
    /// A hint or review that is being worked out while the full screen stays live.
    thought: Option<EngineJob<Option<Event>>>,
    /// Events caused by the command in hand, to be shown after its answer.
    aftermath: Vec<Event>,
    /// Results that were sent. They count as seen only on a sign of life, since the link may be dead.
    shown_results: Vec<MatchId>,
    /// The face holds a list of unseen results, which must be kept true.
    lists_results: bool,
    /// The newest result that waited for this visit, for a plain `resume` to open.
    latest_result: Option<MatchId>,
    /// The last bytes of a face that has been replaced.
    leftovers: Vec<u8>,
    face_changed: bool,
    deleted: bool,
    last_recovery: Option<Instant>,
    _counted: services::Counted,
}

/// Serves a channel until it ends, restores the client's terminal, and gives the exit status.
pub(crate) async fn run(
    services: Services,
    arrival: SessionRequest,
    mut input: mpsc::Receiver<Input>,
    output: impl Output,
) -> u32 {
    let stop = services.stop.clone();
    let mut writing = None;
    // Boxed, so that what only the opening and the ending need is not held in between.
    let ending = match Box::pin(Session::open(services, arrival)).await {
        Ok(mut session) => {
            let write = |bytes: Vec<u8>| Box::pin(output.write(bytes.into()));
            let exit = session.pump(&mut input, write, &mut writing).await;
            Box::pin(session.close(exit)).await
        }
        Err(ending) => ending,
    };
    Box::pin(say_goodbye(ending, writing, input, &output, &stop)).await
}

impl Session {
    /// Signs in and carries out the SSH command.
    async fn open(services: Services, arrival: SessionRequest) -> Result<Box<Self>, (Face, Exit)> {
        let (format, command) = match &arrival.command {
            Some(bytes) => {
                let (format, command) = grammar::parse_ssh(&String::from_utf8_lossy(bytes));
                (format, command.map(Some))
            }
            None => (None, Ok(None)),
        };
        let refuse = |arrival: &SessionRequest, refusal| {
            (Face::lines(arrival, format, &services.config), Exit::Refused(refusal))
        };
        let command = command.map_err(|refusal| refuse(&arrival, refusal))?;
        let signed_in =
            sign_in::sign_in(&services, &arrival).await.map_err(|refusal| refuse(&arrival, refusal))?;
        let (mut session, greeting) =
            Self::new(services.clone(), arrival, format, command.as_ref(), signed_in);
        match session.begin(command, greeting).await {
            Ok(()) => Ok(session),
            Err(exit) => Err(session.close(exit).await),
        }
    }

    /// Leaves the table and the lobby before any last words, which a stalled client could hold up.
    async fn close(mut self: Box<Self>, exit: Exit) -> (Face, Exit) {
        if matches!(exit, Exit::Quit) {
            self.mark_results_seen().await;
        }
        (self.face, exit)
    }

    fn show(&mut self, event: &Event) {
        self.face.show(event);
    }

    fn me(&self) -> PlayerId {
        self.identity.player.id
    }

    /// The account, for something that a guest cannot do: `what` completes "You need a key to".
    fn account(&self, what: &str) -> Result<AccountId, Refusal> {
        self.me().account().ok_or_else(|| {
            let how = "Make one with: ssh-keygen -t ed25519, then connect under a name of your own.";
            ErrorCode::KeyNeeded.because(format!("You need an SSH key to {what}. {how}"))
        })
    }

    fn spend(&self, rate: Rate) -> Result<(), Refusal> {
        Ok(self.services.limits.take(rate, self.arrival.address, Some(self.spender()))?)
    }

    /// Only wrong codes cost, but no code is tried once they run out.
    fn may_guess(&self) -> Result<(), Refusal> {
        Ok(self.services.limits.peek(Rate::CodeGuess, self.arrival.address, Some(self.spender()))?)
    }

    fn count_guess<T>(&self, result: Result<T, Refusal>) -> Result<T, Refusal> {
        if result.as_ref().is_err_and(|it| matches!(it.code, ErrorCode::BadCode | ErrorCode::NoSuchMatch)) {
            self.spend(Rate::CodeGuess)?;
        }
        result
    }

    fn spender(&self) -> u64 {
        match self.me() {
            PlayerId::Account(AccountId(id)) => id.unsigned_abs() << 1,
            PlayerId::Guest(number) => number << 1 | 1,
        }
    }
}
