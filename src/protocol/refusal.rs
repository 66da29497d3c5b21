//! Why a command was not carried out.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Refusal {
    pub(crate) code: ErrorCode,
    /// Whole sentences that name the cause and what to do. Free of control codes; `\n` may part lines.
    pub(crate) message: String,
}

/// The stable `code` of a JSON `error`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ErrorCode {
    UnknownCommand,
    BadArguments,
    TooLong,
    TooSlow,
    IllegalMove,
    NotYourTurn,
    NotAtTable,
    MatchOver,
    NotAllowed,
    NotYet,
    NoSuchPlayer,
    NoSuchMatch,
    NoInvitation,
    NoOffer,
    Unavailable,
    BadCode,
    BadName,
    NameTaken,
    KeyNeeded,
    Private,
    Muted,
    Banned,
    Kicked,
    RateLimited,
    LimitReached,
    Storage,
    Busy,
}

impl ErrorCode {
    pub(crate) fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { code: self, message: message.into() }
    }
}

impl Refusal {
    /// The exit status when the SSH command itself is refused: 2 if it was not understood.
    pub(crate) fn exit_status(&self) -> u32 {
        match self.code {
            ErrorCode::UnknownCommand | ErrorCode::BadArguments | ErrorCode::TooLong => 2,
            _ => 1,
        }
    }
}
