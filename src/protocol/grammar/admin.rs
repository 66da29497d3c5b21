//! The `admin` commands.

use std::net::IpAddr;
use std::time::Duration;

use ipnet::IpNet;
use jiff::Span;
use jiff::civil::Date;

use super::arguments::Arguments;
use super::{bad, queries, values};
use crate::protocol::{AdminCommand, Command, MemberChange, Name, Refusal, SanctionKind, Target, clean};

/// As in `1 hour 30 minutes`.
const LONGEST_DURATION_WORDS: usize = 4;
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

pub(super) fn reports(arguments: &mut Arguments<'_>) -> Read {
    Ok(Command::Admin(AdminCommand::Reports(queries::page(&arguments.sort(0)?)?)))
}

pub(super) fn whois(arguments: &mut Arguments<'_>) -> Read {
    let name = values::player(arguments.required("a player's name")?)?;
    arguments.end(Command::Admin(AdminCommand::Whois(name)))
}

pub(super) fn members(arguments: &mut Arguments<'_>) -> Read {
    let Some(verb) = arguments.word() else { return Ok(Command::Admin(AdminCommand::Members(None))) };
    let is_adding = values::choice("change", verb, &[("add", true), ("remove", false)])?;
    let key = arguments.required_text("a public key, or its fingerprint")?;
    let key = ['"', '\'']
        .into_iter()
        .find_map(|quote| key.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(&key);
    let change = if is_adding { MemberChange::Add } else { MemberChange::Remove };
    Ok(Command::Admin(AdminCommand::Members(Some(change(clean::line(key))))))
}

/// A duration that passed for part of the reason would make the sanction permanent, so it may stand anywhere.
fn impose(kind: SanctionKind, arguments: &mut Arguments<'_>) -> Read {
    let (target, text) = (target(arguments)?, reason(arguments));
    let mut words: Vec<_> = text.split_whitespace().collect();
    let first = usize::from(words.first().is_some_and(|word| word.eq_ignore_ascii_case("for")));
    let places = (0..words.len())
        .flat_map(|start| (1..=LONGEST_DURATION_WORDS).rev().map(move |count| start..start + count));
    let found =
        places.into_iter().find_map(|place| Some((duration(&words.get(place.clone())?.join(" "))?, place)));
    if let Some(word) =
        words.get(first).filter(|word| word.starts_with(|c: char| c.is_ascii_digit() || c == '-'))
        && found.as_ref().is_none_or(|(_, place)| place.start != first)
    {
        return Err(bad(format!(
            "{} is not a duration. Write 30s, 10m, 1h30m, 7d, 4w or forever.",
            clean::quote(word)
        )));
    }
    let duration = found.and_then(|(duration, place)| {
        let has_for = words[..place.start].last().is_some_and(|word| word.eq_ignore_ascii_case("for"));
        words.drain(place.start - usize::from(has_for)..place.end);
        duration
    });
    Ok(Command::Admin(AdminCommand::Impose { kind, target, duration, reason: words.join(" ") }))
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

/// `Some(None)` for ever.
fn duration(typed: &str) -> Option<Option<Duration>> {
    let typed = typed.to_lowercase();
    if typed == "forever" {
        return Some(None);
    }
    let is_plain = typed.starts_with(|c: char| c.is_ascii_digit()) && !typed.contains(':');
    let span: Span = typed.trim_end_matches([',', '.']).parse().ok().filter(|_| is_plain)?;
    let seconds = u64::try_from(span.to_duration(Date::ZERO).ok()?.as_secs()).ok()?;
    (1..=LONGEST_SECONDS).contains(&seconds).then(|| Some(Duration::from_secs(seconds)))
}

fn reason(arguments: &mut Arguments<'_>) -> String {
    clean::line(arguments.text().unwrap_or_default())
}
