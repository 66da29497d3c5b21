//! Turns a connection away with a reason that `ssh` prints, at no cost in cryptography.

use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::VERSION_LINE;

/// Closing a socket with unread input resets it, and the client may then lose the reason. So this many refused
/// sockets at a time are read until the client leaves, within the limits below.
const MOST_LINGERING: usize = 64;
const LINGER_TIME: Duration = Duration::from_secs(2);
const LINGER_BYTES: u64 = 65_536;

pub(super) struct TurningAway {
    lingering: Semaphore,
}

impl TurningAway {
    pub(super) fn new() -> Self {
        Self { lingering: Semaphore::new(MOST_LINGERING) }
    }

    /// Sends the reason, and closes the socket.
    pub(super) async fn close(&self, mut socket: impl AsyncRead + AsyncWrite + Unpin, reason: &str) {
        let tell = async {
            socket.write_all(&disconnect_message(reason)).await?;
            if let Ok(_permit) = self.lingering.try_acquire() {
                tokio::io::copy(&mut (&mut socket).take(LINGER_BYTES), &mut tokio::io::sink()).await?;
            }
            std::io::Result::Ok(())
        };
        let _ = timeout(LINGER_TIME, tell).await;
    }
}

/// Our version line, then a disconnect message in the clear (RFC 4253, sections 6 and 11.1).
fn disconnect_message(reason: &str) -> Vec<u8> {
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
    // A packet is padded to a multiple of eight bytes, with at least four bytes of padding.
    let unpadded = 4 + 1 + payload.len();
    let padding = (unpadded + 4).next_multiple_of(8) - unpadded;
    let packet_length = length(1 + payload.len() + padding);
    [VERSION_LINE.as_bytes(), b"\r\n", &packet_length, &[padding as u8], &payload, &vec![0; padding]].concat()
}
