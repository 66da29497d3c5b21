//! The `admin` commands.

use std::net::IpAddr;
use std::time::Duration;

use ipnet::IpNet;

use super::arguments::Arguments;
use super::{bad, queries, values};
use crate::protocol::{AdminCommand, Command, Name, Refusal, SanctionKind, Target, clean};

const UNITS: [(&str, u64); 5] = [("s", 1), ("m", 60), ("h", 3600), ("d", 86_400), ("w", 604_800)];
const LONGEST_SECONDS: u64 = 36_500 * 86_400;
/// The length of a SHA-256 digest in unpadded Base64.
const FINGERPRINT_LENGTH: usize = 43;

type Read = Result<Command, Refusal>;

pub(super) fn stats(arguments: &mut Arguments<'_>) -> Read {
    arguments.end(Command::Admin(AdminCommand::Stats))
}

pub(super) fn sanctions(arguments: &mut Arguments<'_>) -> Read {
    arguments.end(Command::Admin(AdminCommand::Sanctions))
}

pub(super) fn announce(arguments: &mut Arguments<'_>) -> Read {
    let text = clean::line(arguments.text().unwrap_or_default());
    if text.is_empty() {
        return Err(arguments.missing("something to say"));
    }
    Ok(Command::Admin(AdminCommand::Announce(text)))
}

pub(super) fn kick(arguments: &mut Arguments<'_>) -> Read {
    Ok(Command::Admin(AdminCommand::Kick { target: target(arguments)?, reason: reason(arguments) }))
}

pub(super) fn mute(arguments: &mut Arguments<'_>) -> Read {
    impose(SanctionKind::Mute, arguments)
}

pub(super) fn ban(arguments: &mut Arguments<'_>) -> Read {
    impose(SanctionKind::Ban, arguments)
}

pub(super) fn unmute(arguments: &mut Arguments<'_>) -> Read {
    lift(SanctionKind::Mute, arguments)
}

pub(super) fn unban(arguments: &mut Arguments<'_>) -> Read {
    lift(SanctionKind::Ban, arguments)
}

pub(super) fn rename(arguments: &mut Arguments<'_>) -> Read {
    let from = values::player(arguments.required("a player's name")?)?;
    let to = Name::parse(arguments.required("the new name")?)?;
    arguments.end(Command::Admin(AdminCommand::Rename { from, to }))
}

pub(super) fn link(arguments: &mut Arguments<'_>) -> Read {
    let name = values::player(arguments.required("a player's name")?)?;
    let fingerprint = arguments.required("the new key's fingerprint")?;
    let base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/".contains(&byte);
    let digest = fingerprint.strip_prefix("SHA256:").unwrap_or_default();
    if digest.len() != FINGERPRINT_LENGTH || !digest.bytes().all(base64) {
        return Err(bad(format!(
            "A fingerprint is SHA256: and {FINGERPRINT_LENGTH} more characters, as whoami or ssh-keygen -l shows it."
        )));
    }
    arguments.end(Command::Admin(AdminCommand::Link { name, fingerprint: fingerprint.to_owned() }))
}

pub(super) fn feedback(arguments: &mut Arguments<'_>) -> Read {
    Ok(Command::Admin(AdminCommand::Feedback(queries::page(&arguments.sort(0)?)?)))
}

fn impose(kind: SanctionKind, arguments: &mut Arguments<'_>) -> Read {
    let target = target(arguments)?;
    // A mistyped duration must not pass for a reason, which would make the sanction permanent.
    let timed =
        |word: &&str| word.starts_with(|c: char| c.is_ascii_digit() || c == '-') || *word == "forever";
    let duration = match arguments.upcoming().next().filter(timed) {
        Some(_) => duration(arguments.required("a duration")?)?,
        None => None,
    };
    Ok(Command::Admin(AdminCommand::Impose { kind, target, duration, reason: reason(arguments) }))
}

fn lift(kind: SanctionKind, arguments: &mut Arguments<'_>) -> Read {
    let target = target(arguments)?;
    arguments.end(Command::Admin(AdminCommand::Lift { kind, target }))
}

fn target(arguments: &mut Arguments<'_>) -> Result<Target, Refusal> {
    let typed = arguments.required("a player's name or an address")?;
    let single = |_| typed.parse::<IpAddr>().map(|address| address.to_canonical().into());
    match typed.parse::<IpNet>().or_else(single) {
        Ok(range) => Ok(Target::Address(range.trunc())),
        Err(_) => Name::parse(typed).map(Target::Player).map_err(|_| {
            let typed = clean::quote(typed);
            bad(format!("{typed} is neither a name nor an address such as 203.0.113.7 or 2001:db8::/64."))
        }),
    }
}

fn duration(typed: &str) -> Result<Option<Duration>, Refusal> {
    if typed == "forever" {
        return Ok(None);
    }
    let in_unit =
        |(unit, seconds): (&str, u64)| typed.strip_suffix(unit)?.parse::<u64>().ok()?.checked_mul(seconds);
    match UNITS.into_iter().find_map(in_unit) {
        Some(seconds @ 1..=LONGEST_SECONDS) => Ok(Some(Duration::from_secs(seconds))),
        _ => Err(bad(format!(
            "{} is not a duration. Write 30s, 10m, 2h, 7d, 4w or forever.",
            clean::quote(typed)
        ))),
    }
}

fn reason(arguments: &mut Arguments<'_>) -> String {
    clean::line(arguments.text().unwrap_or_default())
}
