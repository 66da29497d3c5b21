//! Whether a visitor is banned or muted, and what they are told of it.

use std::time::Duration;

use jiff::Timestamp;

use super::{Services, SessionRequest};
use crate::protocol::{AccountId, ErrorCode, Refusal, Sanction, SanctionKind, words};

/// Admins are spared, so that a ban on their own network cannot lock them out.
pub(super) fn check_sanction(
    services: &Services,
    request: &SessionRequest,
    kind: SanctionKind,
    account: Option<AccountId>,
) -> Result<(), Refusal> {
    match services.store.sanction_on(kind, account, request.address, request.key.is_some()) {
        Some(Sanction { until, reason, .. }) if !(request.admin)() => {
            let left = until.map(|until| until.duration_since(Timestamp::now()).unsigned_abs());
            Err(sanction_refusal(kind, left, &reason))
        }
        _ => Ok(()),
    }
}

pub(super) fn sanction_refusal(kind: SanctionKind, left: Option<Duration>, reason: &str) -> Refusal {
    let (code, state) = match kind {
        SanctionKind::Ban => (ErrorCode::Banned, "banned from"),
        SanctionKind::Mute => (ErrorCode::Muted, "muted on"),
    };
    let term = left.map(|left| format!(" for {}", words::duration(left))).unwrap_or_default();
    code.because(format!("You are {state} this server{term}.{}", reason_words(reason))).retry_after(left)
}

/// A sentence to follow another, or nothing.
pub(super) fn reason_words(reason: &str) -> String {
    if reason.is_empty() { String::new() } else { format!(" Reason: {reason}") }
}
