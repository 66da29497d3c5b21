//! SSH: listening, proving keys, and handing each channel to `admission` as a session.
//!
//! This is the only module that names russh. Each connection is one task, which runs russh's loop
//! and our callbacks inside it, so no callback may wait: while it does, nothing is sent.

mod authentication;
mod channel;
mod connection;
mod handler;
mod keepalive;
pub(crate) mod keys;
mod ping;
mod proxy;
mod turning_away;

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use russh::keys::{Algorithm, EcdsaCurve, HashAlg};
use russh::{Preferred, SshId, mac};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::keys::HostKey;
use self::turning_away::TurningAway;
use crate::admission::Admission;
use crate::config::{Config, LiveConfig};

/// The most input that a client may put in one packet, and so in one place of a session's queue.
const PACKET_BYTES: u32 = 8192;
/// Small, because a client's window adjustments wait behind the input in flight.
const WINDOW_BYTES: u32 = 4 * PACKET_BYTES;

/// The window while a session is behind. russh always reopens a window, so it can be made small but never shut.
const NARROW_WINDOW_BYTES: u32 = 16;

/// What the SSH server is made from.
pub(crate) struct Parts {
    pub(crate) config: LiveConfig,
    pub(crate) host_key: HostKey,
    pub(crate) admission: Arc<Admission>,
    pub(crate) stop: CancellationToken,
}

/// What all connections share.
struct Shared {
    config: LiveConfig,
    transport: Arc<russh::server::Config>,
    admission: Arc<Admission>,
    turning_away: TurningAway,
    stop: CancellationToken,
    tasks: TaskTracker,
}

/// Starts accepting. After `stop`, the tracker empties as the last goodbyes are delivered.
pub(crate) fn start(listeners: Vec<TcpListener>, parts: Parts) -> TaskTracker {
    let Parts { config, host_key, admission, stop } = parts;
    let tasks = TaskTracker::new();
    let shared = Arc::new(Shared {
        transport: Arc::new(transport(&config.get(), host_key)),
        turning_away: TurningAway::new(),
        tasks: tasks.clone(),
        config,
        admission,
        stop,
    });
    for listener in listeners {
        let shared = Arc::clone(&shared);
        tasks.spawn(async move {
            let serve =
                |socket, peer| drop(shared.tasks.spawn(connection::run(socket, peer, Arc::clone(&shared))));
            shared.admission.accept(listener, serve).await;
        });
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

/// russh's settings.
pub(crate) fn transport(config: &Config, host_key: HostKey) -> russh::server::Config {
    russh::server::Config {
        server_id: SshId::Standard(Cow::Borrowed(VERSION_LINE)),
        keys: vec![host_key.into_private_key()],
        // Key exchanges, ciphers and the lack of compression follow from russh's features.
        preferred: Preferred {
            key: Cow::Borrowed(SIGNATURES),
            // The last is for libssh2 1.10, which has no encrypt-then-MAC.
            mac: Cow::Borrowed(&[mac::HMAC_SHA256_ETM, mac::HMAC_SHA512_ETM, mac::HMAC_SHA256]),
            ..Preferred::DEFAULT
        },
        methods: authentication::methods(&config.access),
        // There is no secret to guess, so a delay would only slow down a member with many keys.
        auth_rejection_time: Duration::ZERO,
        max_auth_attempts: 32,
        window_size: WINDOW_BYTES,
        maximum_packet_size: PACKET_BYTES,
        // Whatever waits here is a frame that a slow client must see before the latest one.
        event_buffer_size: 2,
        // russh's timers run before sign-in too. `connection` and `keepalive` have ours.
        keepalive_interval: None,
        inactivity_timeout: None,
        ..russh::server::Config::default()
    }
}
