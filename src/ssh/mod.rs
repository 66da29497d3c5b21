//! SSH: listening, admitting, signing in, and joining each channel to a session.
//!
//! This is the only module that names russh. Each connection is one task, which runs russh's loop
//! and our callbacks inside it, so no callback may wait: while it does, nothing is sent.

mod admission;
mod channel;
mod connection;
mod handler;
pub(crate) mod keys;
mod listener;
mod ping;
mod proxy;
mod rejection;
mod sign_in;
mod socket;
mod throttle;

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use russh::keys::{Algorithm, EcdsaCurve, HashAlg};
use russh::{Preferred, SshId, mac};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::admission::Admission;
use self::keys::{HostKey, Keyring};
pub(crate) use self::listener::bind;
use self::rejection::Rejections;
use crate::config::Config;
use crate::limits::Limits;
use crate::metrics::Metrics;
use crate::session::Services;

/// The most input that a client may put in one packet, and so in one place of a session's queue.
const PACKET_BYTES: u32 = 8192;
/// Small, because a client's window adjustments wait behind the input in flight.
const WINDOW_BYTES: u32 = 4 * PACKET_BYTES;
const MISSED_KEEPALIVES: u32 = 3;

/// What the SSH server is made from.
pub(crate) struct Parts {
    pub(crate) config: Arc<Config>,
    pub(crate) host_key: HostKey,
    pub(crate) keyring: Keyring,
    pub(crate) services: Services,
    pub(crate) limits: Limits,
    pub(crate) metrics: Metrics,
    pub(crate) stop: CancellationToken,
    /// `limits.connections`, or fewer if there are not that many file descriptors.
    pub(crate) capacity: usize,
}

/// What all connections share.
struct Shared {
    config: Arc<Config>,
    transport: Arc<russh::server::Config>,
    keyring: Keyring,
    services: Services,
    limits: Limits,
    metrics: Metrics,
    admission: Arc<Admission>,
    rejections: Rejections,
    stop: CancellationToken,
    tasks: TaskTracker,
}

/// Starts accepting. After `stop`, the tracker empties as the last goodbyes are delivered.
pub(crate) fn start(listeners: Vec<TcpListener>, parts: Parts) -> TaskTracker {
    let Parts { config, host_key, keyring, services, limits, metrics, stop, capacity } = parts;
    let tasks = TaskTracker::new();
    let shared = Arc::new(Shared {
        transport: Arc::new(transport(&config, host_key)),
        admission: Arc::new(Admission::new(&config, capacity, limits.clone(), metrics.clone())),
        rejections: Rejections::new(metrics.clone()),
        tasks: tasks.clone(),
        config,
        keyring,
        services,
        limits,
        metrics,
        stop,
    });
    for listener in listeners {
        tasks.spawn(listener::accept(listener, shared.clone()));
    }
    tasks.close();
    tasks
}

const VERSION_LINE: &str = concat!("SSH-2.0-Parlor_", env!("CARGO_PKG_VERSION"));

/// What a player's key may sign with. With our Ed25519 host key, only the first is used by us.
const SIGNATURES: &[Algorithm] = &[
    Algorithm::Ed25519,
    Algorithm::Ecdsa { curve: EcdsaCurve::NistP256 },
    Algorithm::Ecdsa { curve: EcdsaCurve::NistP384 },
    Algorithm::Ecdsa { curve: EcdsaCurve::NistP521 },
    Algorithm::SkEd25519,
    Algorithm::SkEcdsaSha2NistP256,
    Algorithm::Rsa { hash: Some(HashAlg::Sha512) },
    Algorithm::Rsa { hash: Some(HashAlg::Sha256) },
];

pub(crate) fn transport(config: &Config, host_key: HostKey) -> russh::server::Config {
    let keepalive = config.server.keepalive();
    russh::server::Config {
        server_id: SshId::Standard(Cow::Borrowed(VERSION_LINE)),
        keys: vec![host_key.into_private_key()],
        // Key exchanges, ciphers and the lack of compression follow from russh's features.
        preferred: Preferred {
            key: Cow::Borrowed(SIGNATURES),
            mac: Cow::Borrowed(&[mac::HMAC_SHA256_ETM, mac::HMAC_SHA512_ETM]),
            ..Preferred::DEFAULT
        },
        methods: sign_in::methods(&config.access),
        // There is no secret to guess, so a delay would only slow down a member with many keys.
        auth_rejection_time: Duration::ZERO,
        max_auth_attempts: 32,
        window_size: WINDOW_BYTES,
        maximum_packet_size: PACKET_BYTES,
        // Whatever waits here is a frame that a slow client must see before the latest one.
        event_buffer_size: 2,
        keepalive_interval: Some(keepalive),
        keepalive_max: MISSED_KEEPALIVES as usize,
        // The only timer that runs while a write to the socket is blocked.
        inactivity_timeout: Some(keepalive * (MISSED_KEEPALIVES + 2)),
        ..russh::server::Config::default()
    }
}
