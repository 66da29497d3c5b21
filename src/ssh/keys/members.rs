//! Adds and removes members, leaving every other line of their file as it is.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::PoisonError;

use super::list::{parse_line, trimmed};
use super::{KeyList, Keyring};
use crate::config::decode;
use crate::protocol::{ErrorCode, Member, MemberChange, Refusal, clean};
use crate::session::MemberList;

impl MemberList for Keyring {
    fn members(&self) -> Vec<Member> {
        self.members.list().members.clone()
    }

    fn admits(&self, key: &str, address: std::net::IpAddr) -> bool {
        self.is_member(key, address)
    }

    fn is_admin(&self, key: &str, address: std::net::IpAddr) -> bool {
        Keyring::is_admin(self, key, address)
    }

    fn change(&self, change: &MemberChange) -> Result<Member, Refusal> {
        let _editing = self.editing.lock().unwrap_or_else(PoisonError::into_inner);
        let failed =
            |error| ErrorCode::Storage.because(format!("keys/authorized_keys cannot be changed: {error}"));
        // A link stays a link.
        let path = fs::canonicalize(&self.members.path).unwrap_or_else(|_| self.members.path.clone());
        let mut bytes = read_as_lines(&path).map_err(failed)?;
        let listed = KeyList::parse(&decode(&bytes)).members;
        let member = match change {
            MemberChange::Add(line) => {
                let member = new_member(line, &listed)?;
                let end = if bytes.contains(&b'\r') { "\r\n" } else { "\n" };
                let start = if bytes.is_empty() || bytes.ends_with(b"\n") { "" } else { end };
                bytes.extend(format!("{start}{line}{end}").bytes());
                member
            }
            MemberChange::Remove(which) => {
                let member = listed_member(which, &listed)?;
                let is_theirs = |line: &[u8]| {
                    parse_line(trimmed(&decode(line)))
                        .is_ok_and(|(it, _)| it.fingerprint == member.fingerprint)
                };
                bytes = bytes
                    .split_inclusive(|byte| *byte == b'\n')
                    .filter(|line| !is_theirs(line))
                    .flatten()
                    .copied()
                    .collect();
                member
            }
        };
        replace(&path, &bytes).map_err(failed)?;
        self.members.reload(true);
        Ok(member)
    }
}

fn new_member(line: &str, listed: &[Member]) -> Result<Member, Refusal> {
    let KeyList { mut members, bad_lines, .. } = KeyList::parse(line);
    let fault = match (members.pop(), bad_lines.first()) {
        (Some(member), None) if listed.iter().all(|it| it.fingerprint != member.fingerprint) => {
            return Ok(member);
        }
        (Some(_), None) => "it is listed already; to change its options, remove it first",
        (_, bad) => bad.map_or("it is only a comment", |bad| bad.fault),
    };
    Err(ErrorCode::BadArguments.because(format!("That key was not added: {fault}.")))
}

fn listed_member(which: &str, listed: &[Member]) -> Result<Member, Refusal> {
    let key = parse_line(which).ok().map(|(member, _)| member.fingerprint);
    let mut meant = listed.iter().filter(|it| {
        key.as_ref().map_or(it.comment.to_lowercase() == which.to_lowercase(), |key| *key == it.fingerprint)
    });
    match meant.next() {
        Some(member) if meant.all(|other| other.fingerprint == member.fingerprint) => Ok(member.clone()),
        Some(_) => {
            Err(ErrorCode::BadArguments.because("Several keys have that comment. Give the fingerprint."))
        }
        None => Err(ErrorCode::NoSuchPlayer.because(format!(
            "No member is {}. Admins are in keys/admins; for the rest, see: admin members",
            clean::quote(which)
        ))),
    }
}

/// Only a file whose lines do not end in a plain `\n` is decoded, so that comments keep even their stray bytes.
fn read_as_lines(path: &Path) -> io::Result<Vec<u8>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        Ok(bytes) if matches!(bytes[..], [0xfe | 0xff, ..]) || !bytes.contains(&b'\n') => {
            Ok(decode(&bytes).into_bytes())
        }
        read => read,
    }
}

/// A crash leaves the old list or the new one.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_added_extension("new");
    let mut file = File::create(&draft)?;
    if let Ok(old) = fs::metadata(path) {
        file.set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    fs::rename(draft, path)
}
