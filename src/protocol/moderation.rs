//! What admins are shown: reports, who somebody is, the members, and bans and mutes.

use std::net::IpAddr;

use ipnet::IpNet;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Name, words};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Report {
    pub(crate) sent: Timestamp,
    pub(crate) from: Name,
    pub(crate) about: Name,
    /// The address of a guest, whose name anybody may have next.
    pub(crate) guest_at: Option<String>,
    pub(crate) reason: String,
    /// The last lines that the reporter was sent, oldest first.
    pub(crate) chat: Vec<ReportedLine>,
}

/// Stored as JSON, so field names are part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReportedLine {
    pub(crate) from: Name,
    pub(crate) text: String,
}

impl Report {
    pub(crate) fn heading(&self) -> String {
        format!(
            "{} reported {}{}, {}: {}",
            self.from,
            self.about,
            self.guest_at.as_ref().map(|address| format!("@{address}")).unwrap_or_default(),
            words::ago(self.sent, Timestamp::now()),
            self.reason
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Whois {
    pub(crate) name: Name,
    pub(crate) guest: bool,
    pub(crate) online: bool,
    /// Newest first, as are the earlier names.
    pub(crate) addresses: Vec<IpAddr>,
    pub(crate) earlier_names: Vec<Name>,
    pub(crate) keys: Vec<String>,
}

impl Whois {
    /// Each a term and its text.
    pub(crate) fn facts(&self) -> [(&'static str, String); 4] {
        let kind = if self.guest { "a guest" } else { "an account" };
        let listed = |list: String| if list.is_empty() { "none known".to_owned() } else { list };
        [
            ("Player", format!("{}, {kind}, {}", self.name, if self.online { "here now" } else { "away" })),
            ("Addresses", listed(words::list(&self.addresses, "and"))),
            ("Keys", listed(words::list(&self.keys, "and"))),
            ("Earlier names", listed(words::list(&self.earlier_names, "and"))),
        ]
    }
}

/// A line of `keys/authorized_keys`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub(crate) fingerprint: String,
    /// Cleaned.
    pub(crate) comment: String,
    /// Such as `expiry-time=`, as written. Cleaned.
    pub(crate) options: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum MemberChange {
    /// A whole line.
    Add(String),
    /// A key, a fingerprint, or a comment that only one key has.
    Remove(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SanctionKind {
    Ban,
    Mute,
}

impl SanctionKind {
    pub(crate) fn participle(self) -> &'static str {
        if self == Self::Ban { "banned" } else { "muted" }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sanction {
    pub(crate) kind: SanctionKind,
    /// A player's name or an address range.
    pub(crate) target: String,
    /// For a guest: it covers the guests who first come from here after it was imposed.
    pub(crate) guests_at: Option<IpNet>,
    pub(crate) until: Option<Timestamp>,
    pub(crate) reason: String,
    pub(crate) by: Name,
}

impl Sanction {
    /// "bob", or "carla, with every visitor without a key at 192.0.2.7/32,"
    pub(crate) fn whom(&self) -> String {
        let others = self.guests_at.map(|network| format!(", as any new guest at {network},"));
        self.target.clone() + &others.unwrap_or_default()
    }
}
