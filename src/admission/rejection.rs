//! Why a client is not let in, and the record of such refusals.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::limits::Exceeded;
use crate::metrics::Metrics;

/// The least time between two warnings in the log.
const LOG_EVERY: Duration = Duration::from_secs(10);

/// Why a connection or a session is refused before it starts. It displays as a sentence for the client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Rejection {
    #[error("This server is full: it has room for {0} connections. Please try again later.")]
    Full(usize),
    #[error("Too many connections from your address: the limit is {0}. Close one and try again.")]
    AddressFull(usize),
    #[error("Too many people are signing in at once: the limit is {0}. Try again in a moment.")]
    SigningIn(usize),
    #[error("Too many connections from your address are still signing in: the limit is {0}.")]
    AddressSigningIn(usize),
    #[error("{0}")]
    TooFast(Exceeded),
    #[error("Too many sessions on one connection: the limit is {0}.")]
    Channels(usize),
    #[error("That command is too long: the limit is {0} bytes.")]
    LongCommand(usize),
    #[error("This server has only games: no file transfer or other subsystem.")]
    Subsystem,
    #[error("This connection has opened too many sessions. Please connect again.")]
    ChannelsUsedUp,
    #[error("This server is private, and your key is no longer on its list.")]
    NoLongerMember,
    #[error(
        "This server takes no guests. If you play here with an SSH key, type link there, and give the code here."
    )]
    NoGuests,
    #[error("This browser is no longer linked to an account. Give a new link code, or sign out.")]
    Unlinked,
    #[error("The server is stopping. Please try again in a moment.")]
    Stopping,
}

impl Rejection {
    /// For logs and metrics: the name of the setting, where there is one.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Full(_) => "connections",
            Self::AddressFull(_) => "connections_per_address",
            Self::SigningIn(_) => "signing_in",
            Self::AddressSigningIn(_) => "signing_in_per_address",
            Self::TooFast(_) => "connections_per_second",
            Self::Channels(_) => "channels_per_connection",
            Self::LongCommand(_) => "command_bytes",
            Self::Subsystem => "subsystem",
            Self::ChannelsUsedUp => "worn_out",
            Self::NoLongerMember => "members_only",
            Self::NoGuests => "guests",
            Self::Unlinked => "unlinked",
            Self::Stopping => "stopping",
        }
    }

    /// Whether a browser could get in with a link code. Waiting would not help.
    pub(crate) fn wants_link_code(self) -> bool {
        matches!(self, Self::NoGuests | Self::Unlinked | Self::NoLongerMember)
    }
}

/// Counts every refusal, and logs few enough of them that a flood cannot fill the disk.
pub(super) struct RejectionLog {
    last_logged: Mutex<Option<Instant>>,
    metrics: Metrics,
}

impl RejectionLog {
    pub(super) fn new(metrics: Metrics) -> Self {
        Self { last_logged: Mutex::default(), metrics }
    }
    pub(crate) fn record(&self, reason: &'static str) {
        self.metrics.count_refusal(reason);
        let mut last = self.last_logged.lock().unwrap_or_else(PoisonError::into_inner);
        if last.is_none_or(|last| last.elapsed() >= LOG_EVERY) {
            *last = Some(Instant::now());
            tracing::warn!(reason, "refused");
        } else {
            tracing::debug!(reason, "refused");
        }
    }
}
