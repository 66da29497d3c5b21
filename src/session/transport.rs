//! What a session needs from the transport that carries it.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use bytes::Bytes;

/// All that is known of a client when it starts a shell or a command.
pub(crate) struct SessionRequest {
    /// The `SHA256:` fingerprint of a key whose signature was verified.
    pub(crate) key: Option<String>,
    /// Why a key that the client offered could not be used, as a sentence.
    pub(crate) unusable_key: Option<&'static str>,
    pub(crate) user: String,
    pub(crate) address: IpAddr,
    /// The address that the client connected to.
    pub(crate) reached: SocketAddr,
    /// Asked at each use, since the list of admins can change during a visit.
    pub(crate) admin: Arc<dyn Fn() -> bool + Send + Sync>,
    pub(crate) round_trip: RoundTrip,
    pub(crate) terminal: Option<Terminal>,
    pub(crate) env: Vec<(String, String)>,
    pub(crate) command: Option<Vec<u8>>,
}

/// How long the client takes to answer the server, as the transport last measured it. Zero until it has.
#[derive(Clone, Default)]
pub(crate) struct RoundTrip(Arc<AtomicU32>);

impl RoundTrip {
    pub(crate) fn set(&self, time: Duration) {
        self.0.store(time.as_millis().try_into().unwrap_or(u32::MAX), Ordering::Relaxed);
    }

    pub(super) fn get(&self) -> Duration {
        Duration::from_millis(self.0.load(Ordering::Relaxed).into())
    }
}

/// A pty, its size already clamped.
#[derive(Clone, Debug)]
pub(crate) struct Terminal {
    pub(crate) term: String,
    pub(crate) columns: u16,
    pub(crate) rows: u16,
}

#[derive(Debug)]
pub(crate) enum Input {
    Bytes(Bytes),
    Resize { columns: u16, rows: u16 },
    Eof,
}

/// The channel is gone.
#[derive(Debug)]
pub(crate) struct Closed;

pub(crate) trait Output: Send + Sync + 'static {
    /// Completes once the client has room for all the bytes. It is cancelled only to end the session.
    fn write(&self, bytes: Bytes) -> impl Future<Output = Result<(), Closed>> + Send;
}
