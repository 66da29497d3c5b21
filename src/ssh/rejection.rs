//! Turning a connection away with a reason, at no cost in cryptography.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

use super::VERSION_LINE;
use crate::limits::Exceeded;
use crate::metrics::Metrics;

/// Closing a socket with unread input resets it, and the client may then lose the reason. So a
/// few refused sockets are read until the client leaves.
const LINGERING: usize = 64;
const LINGER: Duration = Duration::from_secs(2);
const LOG_EVERY: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Rejection {
    #[error("This server is full: it holds {0} connections. Please try again later.")]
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
    #[error("This connection has had all the sessions that one may have. Please connect again.")]
    ChannelsUsedUp,
    #[error("This server is private, and your key is no longer on its list.")]
    NoLongerMember,
    #[error("The server is stopping. Please try again in a moment.")]
    Stopping,
}

impl Rejection {
    /// For logs and metrics: the name of the setting, where there is one.
    pub(super) fn label(self) -> &'static str {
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
            Self::Stopping => "stopping",
        }
    }
}

pub(super) struct Rejections {
    lingering: Semaphore,
    last_logged: Mutex<Option<Instant>>,
    metrics: Metrics,
}

impl Rejections {
    pub(super) fn new(metrics: Metrics) -> Self {
        Self { lingering: Semaphore::new(LINGERING), last_logged: Mutex::default(), metrics }
    }

    /// Counts every refusal, and logs few enough that a flood cannot fill the disk.
    pub(super) fn record(&self, reason: &'static str) {
        self.metrics.count_refusal(reason);
        let mut last = self.last_logged.lock().unwrap_or_else(PoisonError::into_inner);
        if last.is_none_or(|last| last.elapsed() >= LOG_EVERY) {
            *last = Some(Instant::now());
            tracing::warn!(reason, "refused");
        } else {
            tracing::debug!(reason, "refused");
        }
    }

    pub(super) async fn turn_away(
        &self,
        mut socket: impl AsyncRead + AsyncWrite + Unpin,
        rejection: Rejection,
    ) {
        self.record(rejection.label());
        let farewell = async {
            socket.write_all(&farewell(&rejection.to_string())).await?;
            if let Ok(_place) = self.lingering.try_acquire() {
                let mut unread = tokio::io::AsyncReadExt::take(&mut socket, 65_536);
                tokio::io::copy(&mut unread, &mut tokio::io::sink()).await?;
            }
            std::io::Result::Ok(())
        };
        let _ = timeout(LINGER, farewell).await;
    }
}

/// Our version line, then a disconnect message in the clear (RFC 4253, sections 6 and 11.1).
fn farewell(reason: &str) -> Vec<u8> {
    const DISCONNECT: u8 = 1;
    const TOO_MANY_CONNECTIONS: u32 = 12;
    let length = |bytes: usize| (bytes as u32).to_be_bytes();
    let no_language = length(0);
    let payload = [
        &[DISCONNECT][..],
        &TOO_MANY_CONNECTIONS.to_be_bytes(),
        &length(reason.len()),
        reason.as_bytes(),
        &no_language,
    ]
    .concat();
    let unpadded = 4 + 1 + payload.len();
    let padding = (unpadded + 4).next_multiple_of(8) - unpadded;
    let packet_length = length(1 + payload.len() + padding);
    [VERSION_LINE.as_bytes(), b"\r\n", &packet_length, &[padding as u8], &payload, &vec![0; padding]].concat()
}
