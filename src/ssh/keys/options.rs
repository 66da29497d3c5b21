//! The options that may stand before a key in `authorized_keys`.

use std::net::IpAddr;

use ipnet::IpNet;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::config::parse_network;

/// These govern shells and forwarding, which nobody gets here anyway.
const WITHOUT_EFFECT: [&str; 18] = [
    "agent-forwarding",
    "command",
    "environment",
    "no-agent-forwarding",
    "no-port-forwarding",
    "no-pty",
    "no-touch-required",
    "no-user-rc",
    "no-x11-forwarding",
    "permitlisten",
    "permitopen",
    "port-forwarding",
    "pty",
    "restrict",
    "touch-required",
    "tunnel",
    "user-rc",
    "x11-forwarding",
];

pub(super) const BAD_START: &str = "a line must begin with the key's type, such as ssh-ed25519, or with its options; a name goes after the key";

/// From where and until when a line lets its key in.
#[derive(Debug, Default)]
pub(super) struct Conditions {
    /// Every one of these lists must let the address in.
    from: Vec<Vec<Source>>,
    until: Option<Timestamp>,
}

#[derive(Debug)]
struct Source {
    network: Option<IpNet>,
    barred: bool,
}

impl Conditions {
    /// A restriction that cannot be honoured spoils the line, rather than being dropped quietly.
    pub(super) fn parse(options: &str) -> Result<Self, &'static str> {
        let mut conditions = Self::default();
        for option in split_outside_quotes(options, |letter| letter == ',') {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            let value = value.trim_matches('"');
            match name.to_ascii_lowercase().as_str() {
                "from" => {
                    conditions.from.push(value.split(',').map(Source::parse).collect::<Result<_, _>>()?)
                }
                "expiry-time" => {
                    let until =
                        parse_time(value).ok_or("expiry-time must be YYYYMMDD or YYYYMMDDHHMM[SS]")?;
                    conditions.until = Some(conditions.until.map_or(until, |earlier| earlier.min(until)));
                }
                "cert-authority" | "principals" => return Err("certificate authorities are not supported"),
                "verify-required" => return Err("the option verify-required is not supported"),
                name if WITHOUT_EFFECT.contains(&name) => {}
                _ => return Err(BAD_START),
            }
        }
        Ok(conditions)
    }

    pub(super) fn hold(&self, address: IpAddr, now: Timestamp) -> bool {
        let from_here = self.from.iter().all(|sources| {
            let matching =
                || sources.iter().filter(|source| source.network.is_none_or(|net| net.contains(&address)));
            matching().next().is_some() && matching().all(|source| !source.barred)
        });
        from_here && self.until.is_none_or(|until| now < until)
    }
}

impl Source {
    fn parse(pattern: &str) -> Result<Self, &'static str> {
        let (barred, pattern) = pattern.strip_prefix('!').map_or((false, pattern), |rest| (true, rest));
        if pattern == "*" {
            return Ok(Self { network: None, barred });
        }
        let network = parse_network(pattern)
            .map_err(|_| "from= takes addresses and networks such as 192.0.2.0/24, not names or wildcards")?;
        Ok(Self { network: Some(network), barred })
    }
}

/// Read as UTC, with or without the closing `Z`.
fn parse_time(value: &str) -> Option<Timestamp> {
    let digits = value.trim_end_matches(['Z', 'z']);
    if ![8, 12, 14].contains(&digits.len()) {
        return None;
    }
    let time = DateTime::strptime("%Y%m%d%H%M%S", format!("{digits:0<14}")).ok()?;
    Offset::UTC.to_timestamp(time).ok()
}

/// The non-empty pieces between separators, where quotes protect and `\"` is not a quote.
pub(super) fn split_outside_quotes(
    text: &str,
    separates: impl Fn(char) -> bool,
) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    let mut previous = ' ';
    text.split(move |letter| {
        quoted ^= letter == '"' && previous != '\\';
        previous = letter;
        !quoted && separates(letter)
    })
    .filter(|piece| !piece.is_empty())
}
