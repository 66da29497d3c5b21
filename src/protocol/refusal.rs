//! Why a command was not carried out.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Refusal {
    pub(crate) code: ErrorCode,
    /// Whole sentences that name the cause and what to do. Free of control codes; `\n` may part lines.
    pub(crate) message: String,
    /// When the same command may succeed, if waiting helps.
    pub(crate) retry_after: Option<Duration>,
}

/// The stable `code` of a JSON `error`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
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
    Stale,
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
        // Nobody knows how long the server's own trouble will last, so this is only a polite pace.
        let retry_after = matches!(self, Self::Storage | Self::Busy).then_some(Duration::from_secs(1));
        Refusal { code: self, message: message.into(), retry_after }
    }
}

impl Refusal {
    pub(crate) fn retry_after(self, wait: impl Into<Option<Duration>>) -> Self {
        Self { retry_after: wait.into(), ..self }
    }

    /// The exit status when the SSH command itself is refused: 2 if it was not understood.
    pub(crate) fn exit_status(&self) -> u32 {
        match self.code {
            ErrorCode::UnknownCommand | ErrorCode::BadArguments | ErrorCode::TooLong => 2,
            _ => 1,
        }
    }
}
