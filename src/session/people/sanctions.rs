//! Who a ban or a mute is checked against, and what they are told.

use std::time::Duration;

use jiff::Timestamp;

use crate::protocol::{ErrorCode, PlayerId, Refusal, Sanction, SanctionKind, words};
use crate::scoresheet::Uptime;

/// What decides, beside their address, which sanctions cover a visitor. The default is a key that has no account.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visitor {
    pub(crate) player: Option<PlayerId>,
    /// When a guest got their first pass.
    pub(crate) guest_since: Option<Uptime>,
}

impl Visitor {
    pub(crate) fn with_key(player: PlayerId) -> Self {
        Self { player: Some(player), guest_since: None }
    }

    pub(crate) fn guest(player: PlayerId, first_seen: Uptime) -> Self {
        Self { player: Some(player), guest_since: Some(first_seen) }
    }

    pub(crate) fn new_guest(now: Uptime) -> Self {
        Self { player: None, guest_since: Some(now) }
    }
}

/// The refusal for somebody who falls under a stored sanction.
pub(crate) fn refusal_under(kind: SanctionKind, sanction: &Sanction) -> Refusal {
    let time_left = sanction.until.map(|until| until.duration_since(Timestamp::now()).unsigned_abs());
    sanction_refusal(kind, time_left, &sanction.reason)
}

/// `time_left` is `None` for a sanction that never ends.
pub(super) fn sanction_refusal(kind: SanctionKind, time_left: Option<Duration>, reason: &str) -> Refusal {
    let (code, state) = match kind {
        SanctionKind::Ban => (ErrorCode::Banned, "banned from"),
        SanctionKind::Mute => (ErrorCode::Muted, "muted on"),
    };
    let term = time_left.map(|time| format!(" for {}", words::duration(time))).unwrap_or_default();
    code.because(format!("You are {state} this server{term}.{}", reason_words(reason))).retry_after(time_left)
}

/// The admin's reason as a sentence to follow another, or nothing if they gave none.
pub(super) fn reason_words(reason: &str) -> String {
    if reason.is_empty() { String::new() } else { format!(" Reason: {reason}") }
}
