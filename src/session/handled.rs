//! What a part of the session gives back when it has carried out a command.

use super::jobs::Job;
use crate::protocol::{Answer, BrowserToken, Event, Identity, Player, PlayerId, Refusal, Study, StudyCause};

/// The answer to a command, and what the session must do after it.
pub(crate) struct Handled {
    pub(crate) answer: Event,
    pub(crate) sequel: Option<Sequel>,
}

/// What the session must do once a command has been answered.
pub(crate) enum Sequel {
    /// Show this, after whatever the command has caused in the mailbox.
    Show(Event),
    /// Show that the player has left their table.
    Left,
    /// Open this study, or replace the open one with it.
    Study(Study, StudyCause),
    /// Close the open study.
    LeftStudy,
    /// Wait for a hint or a review that the engines are working out.
    Await(Job),
    /// Switch to the face that the player's settings now ask for.
    ChangeFace,
    /// Go on as this player, after `link CODE`.
    Become {
        identity: Box<Identity>,
        former: Former,
    },
    /// Have the browser save a file.
    Download {
        name: &'static str,
        text: String,
    },
    Quit,
}

/// Who a session was before it was linked to an account.
pub(crate) enum Former {
    /// A player with a key. `absorbed` is the empty account that the key had, which is now deleted.
    Key { absorbed: Option<PlayerId> },
    /// A guest in a browser. `saved` is that guest, if they have anything to keep. `token` is for the new cookie.
    Guest { saved: Option<Box<Player>>, token: BrowserToken },
}

impl Handled {
    pub(crate) fn then(answer: Answer, sequel: impl Into<Option<Sequel>>) -> Self {
        Self { answer: Event::Answer(answer), sequel: sequel.into() }
    }

    /// A plain `ok`, and then the sequel.
    pub(crate) fn done(sequel: impl Into<Option<Sequel>>) -> Self {
        Self::then(Answer::DONE, sequel)
    }
}

impl From<Answer> for Handled {
    fn from(answer: Answer) -> Self {
        Self::then(answer, None)
    }
}

impl From<Refusal> for Handled {
    fn from(refusal: Refusal) -> Self {
        Self { answer: Event::Refused(refusal), sequel: None }
    }
}
