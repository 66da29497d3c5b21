//! The `admin` commands.

use std::net::IpAddr;

use ipnet::IpNet;

use super::arguments::Arguments;
use super::{bad, duration, queries, values};
use crate::protocol::{AdminCommand, Command, MemberChange, Name, Refusal, SanctionKind, Target, clean};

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
    let target = target(arguments)?;
    let reason = reason(arguments);
    if matches!(duration::split(&reason), Ok((Some(_), _))) {
        return Err(bad(
            "A kick has no duration: they can come straight back. To keep them out for a while, use: admin ban",
        ));
    }
    Ok(Command::Admin(AdminCommand::Kick { target, reason }))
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
    let target = target(arguments)?;
    let (duration, reason) = duration::split(&reason(arguments))?;
    Ok(Command::Admin(AdminCommand::Impose { kind, target, duration, reason }))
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

fn reason(arguments: &mut Arguments<'_>) -> String {
    clean::line(arguments.text().unwrap_or_default())
}
