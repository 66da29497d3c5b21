//! The `admin` commands.

use std::net::IpAddr;
use std::time::Duration;

use ipnet::IpNet;
use jiff::Span;
use jiff::civil::Date;

use super::arguments::Arguments;
use super::{bad, queries, values};
use crate::protocol::{AdminCommand, Command, MemberChange, Name, Refusal, SanctionKind, Target, clean};

/// As in `1 day 2 hours and 30 minutes`.
const LONGEST_DURATION_WORDS: usize = 7;
const TIME_WORDS: [&str; 9] =
    ["second", "minute", "hour", "day", "week", "month", "year", "tonight", "tomorrow"];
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
    let from = values::next_player(arguments)?;
    let to = Name::parse(arguments.required("the new name")?)?;
    arguments.end(Command::Admin(AdminCommand::Rename { from, to }))
}

pub(super) fn link(arguments: &mut Arguments<'_>) -> Read {
    let name = values::next_player(arguments)?;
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
    let name = values::next_player(arguments)?;
    arguments.end(Command::Admin(AdminCommand::Whois(name)))
}

pub(super) fn members(arguments: &mut Arguments<'_>) -> Read {
    let Some(verb) = arguments.word().filter(|verb| !verb.eq_ignore_ascii_case("list")) else {
        return Ok(Command::Admin(AdminCommand::Members(None)));
    };
    let is_adding = values::choice("change", verb, &[("add", true), ("remove", false)])?;
    let key = arguments.required_text("a public key, or its fingerprint")?;
    let key = ['"', '\'']
        .into_iter()
        .find_map(|quote| key.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(&key);
    let change = if is_adding { MemberChange::Add } else { MemberChange::Remove };
    Ok(Command::Admin(AdminCommand::Members(Some(change(clean::line(key))))))
}

fn impose(kind: SanctionKind, arguments: &mut Arguments<'_>) -> Read {
    let (target, text) = (target(arguments)?, reason(arguments));
    let words: Vec<_> = text.split_whitespace().collect();
    let (duration, reason) = split_duration(&words)?;
    Ok(Command::Admin(AdminCommand::Impose { kind, target, duration, reason: reason.join(" ") }))
}

/// A duration stands before the reason, or is its last word; "cheated 3 days ago" has none. One that is mistyped must
/// not pass for a reason, which would make the sanction permanent.
fn split_duration<'a>(words: &'a [&'a str]) -> Result<(Option<Duration>, &'a [&'a str]), Refusal> {
    let unreadable = |words: &[&str]| {
        let typed = clean::quote(&words.join(" "));
        bad(format!("{typed} is not a duration. Write 30s, 10m, 1h30m, 7d, 4w or forever."))
    };
    let is_for = |word: &str| ["for", "until"].contains(&word.to_lowercase().as_str());
    let lead = &words[usize::from(words.first().is_some_and(|word| is_for(word)))..];
    let mut lengths = (1..=LONGEST_DURATION_WORDS.min(lead.len())).rev();
    if let Some(found) = lengths.find_map(|length| Some((duration(&lead[..length])?, &lead[length..]))) {
        return Ok(found);
    }
    let opening = &lead[..lead.len().min(2)];
    let is_number =
        |word: &&str| bare(word).starts_with(|c: char| c.is_ascii_digit()) || word.starts_with('-');
    let is_time = |word: &&str| TIME_WORDS.contains(&bare(word).trim_end_matches('s'));
    if lead.first().is_some_and(is_number) || (lead.len() < words.len() && opening.iter().any(is_time)) {
        return Err(unreadable(opening));
    }
    let has_unit = |word: &&str| {
        let word = bare(word);
        let unit = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        unit.len() < word.len() && unit.starts_with(['s', 'm', 'h', 'd', 'w']) && unit != "st"
    };
    match words {
        [reason @ .., last] if has_unit(last) => {
            let reason =
                &reason[..reason.len() - usize::from(reason.last().is_some_and(|word| is_for(word)))];
            Ok((duration(&[last]).ok_or_else(|| unreadable(&[last]))?, reason))
        }
        _ => Ok((None, words)),
    }
}

/// In lower case, without quotes, brackets or stops around it.
fn bare(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric() && c != '-').to_lowercase()
}

fn lift(kind: SanctionKind, arguments: &mut Arguments<'_>) -> Read {
    let target = target(arguments)?;
    arguments.end(Command::Admin(AdminCommand::Lift { kind, target }))
}

fn target(arguments: &mut Arguments<'_>) -> Result<Target, Refusal> {
    let typed = arguments.required("a player's name or an address")?;
    if let Some((name, address)) = typed.split_once('@')
        && let (Ok(name), Ok(address)) = (Name::parse(name), address.parse::<IpAddr>())
    {
        return Ok(Target::Guest(name, address.to_canonical()));
    }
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
fn duration(words: &[&str]) -> Option<Option<Duration>> {
    let typed = bare(&words.join(" ")).replace(" and ", " ");
    if typed == "forever" {
        return Some(None);
    }
    let is_plain = typed.starts_with(|c: char| c.is_ascii_digit()) && !typed.contains(':');
    let span: Span = typed.parse().ok().filter(|_| is_plain)?;
    let seconds = u64::try_from(span.to_duration(Date::ZERO).ok()?.as_secs()).ok()?;
    (1..=LONGEST_SECONDS).contains(&seconds).then(|| Some(Duration::from_secs(seconds)))
}

fn reason(arguments: &mut Arguments<'_>) -> String {
    clean::line(arguments.text().unwrap_or_default())
}
