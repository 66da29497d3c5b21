//! The things that may be done only so often, and what a player is told who does one too often.

use std::fmt;
use std::net::IpAddr;
use std::time::Duration;

use super::Allowance;
use crate::config;
use crate::protocol::PlayerId;

/// Opening the browser page takes about this many requests: its files, its cookie and its WebSocket.
const REQUESTS_PER_VISIT: u32 = 12;

/// Something that may be done only so often.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rate {
    Connection,
    WebRequest,
    NewAccount,
    NewGuest,
    Invitation,
    NewMatch,
    EngineWork,
    Chat,
    CodeGuess,
    Feedback,
    Report,
    Rename,
    Query,
}

/// Whose bucket a use is taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Spender {
    Player(PlayerId),
    Address(IpAddr),
    /// The guests at an address have a bucket apart, so that they cannot use up that of its players with keys.
    GuestsAt(IpAddr),
}

/// A rate limit was reached. It displays as a sentence for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exceeded {
    pub(super) rate: Rate,
    pub(super) spender: Spender,
    /// The limit, in uses for each period.
    pub(super) count: u32,
    pub(crate) retry_after: Duration,
}

impl Rate {
    /// Whether each player has a bucket for it, as well as each address.
    pub(super) fn is_per_player(self) -> bool {
        !matches!(self, Self::Connection | Self::WebRequest | Self::NewAccount | Self::NewGuest)
    }

    /// How many uses the spender has in each period.
    pub(super) fn count(self, settings: &config::Limits, spender: Spender) -> u32 {
        let count = match self {
            Self::Connection => settings.connections_per_second,
            Self::WebRequest => settings.connections_per_second.saturating_mul(REQUESTS_PER_VISIT),
            Self::NewAccount => settings.new_accounts_per_hour,
            Self::NewGuest => settings.new_guests_per_hour,
            Self::Invitation => settings.invitations_per_minute,
            Self::NewMatch => settings.new_matches_per_minute,
            Self::EngineWork => settings.engine_requests_per_minute,
            Self::Chat => settings.chat_lines_per_minute,
            Self::CodeGuess => settings.wrong_codes_per_minute,
            Self::Feedback | Self::Report => settings.feedback_per_hour,
            Self::Rename => settings.renames_per_hour,
            Self::Query => settings.queries_per_minute,
        };
        match spender {
            Spender::Address(_) | Spender::GuestsAt(_) if self.is_per_player() => {
                count.saturating_mul(settings.address_share)
            }
            _ => count,
        }
    }

    pub(super) fn allowance(self, count: u32) -> Allowance {
        let (period, _) = self.period();
        let allowance = Allowance::new(count, period);
        match self {
            // A class arrives all at once.
            Self::Connection | Self::WebRequest => allowance.with_burst(Duration::from_secs(10)),
            _ => allowance,
        }
    }

    /// The period in which uses are counted, and its name.
    fn period(self) -> (Duration, &'static str) {
        match self {
            Self::Connection | Self::WebRequest => (Duration::from_secs(1), "a second"),
            Self::NewAccount | Self::NewGuest | Self::Feedback | Self::Report | Self::Rename => {
                (Duration::from_secs(3600), "an hour")
            }
            _ => (Duration::from_secs(60), "a minute"),
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Connection => "new connections",
            Self::WebRequest => "requests",
            Self::NewAccount => "new accounts",
            Self::NewGuest => "new guests",
            Self::Invitation => "invitations",
            Self::NewMatch => "new matches",
            Self::EngineWork => "requests to the computer",
            Self::Chat => "chat lines",
            Self::CodeGuess => "wrong codes",
            Self::Feedback => "feedback messages",
            Self::Report => "reports",
            Self::Rename => "name changes",
            Self::Query => "queries",
        }
    }
}

impl fmt::Display for Exceeded {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let noun = self.rate.noun();
        let (_, period) = self.rate.period();
        let count = self.count;
        let whose = match self.spender {
            Spender::Player(_) => "",
            Spender::Address(_) | Spender::GuestsAt(_) => " from your address",
        };
        write!(out, "Too many {noun}{whose}: the limit is {count} {period}. Try again in ")?;
        match self.retry_after.as_millis().div_ceil(1000) {
            0 | 1 => write!(out, "a second."),
            seconds @ ..=90 => write!(out, "{seconds} seconds."),
            seconds => write!(out, "{} minutes.", seconds.div_ceil(60)),
        }
    }
}

impl std::error::Error for Exceeded {}
