//! A list of public keys in the format of OpenSSH's `authorized_keys`.

use std::collections::HashMap;
use std::net::IpAddr;

use jiff::Timestamp;
use russh::keys::ssh_key::Fingerprint;
use russh::keys::{HashAlg, PublicKey};

use super::options::{Conditions, split_outside_quotes};

/// A line that was skipped. It is never quoted, since it may be a private key pasted by mistake.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct BadLine {
    pub(crate) number: usize,
    pub(crate) fault: &'static str,
}

#[derive(Debug, Default)]
pub(crate) struct KeyList {
    /// By fingerprint. A key may be on several lines, of which any may let it in.
    keys: HashMap<String, Vec<Conditions>>,
    pub(crate) bad_lines: Vec<BadLine>,
}

impl KeyList {
    pub(crate) fn parse(text: &str) -> Self {
        let mut list = Self::default();
        let mut in_block = false;
        for (line, number) in text.lines().zip(1..) {
            // Joining files with `cat` leaves their byte order marks at the starts of lines.
            let line = line.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
            let parsed = parse_line(line);
            let is_rest_of_block = in_block && parsed.is_err();
            in_block = (is_rest_of_block || line.starts_with("----")) && !line.contains("END ");
            match parsed {
                _ if line.is_empty() || line.starts_with('#') || is_rest_of_block => {}
                Ok((key, conditions)) => list.keys.entry(key).or_default().push(conditions),
                Err(fault) => list.bad_lines.push(BadLine { number, fault }),
            }
        }
        list
    }

    pub(crate) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(super) fn allows(&self, key: &str, address: IpAddr, now: Timestamp) -> bool {
        self.keys.get(key).is_some_and(|lines| lines.iter().any(|conditions| conditions.hold(address, now)))
    }
}

fn parse_line(line: &str) -> Result<(String, Conditions), &'static str> {
    if line.contains("PRIVATE KEY--") || line.starts_with("PuTTY-User-Key-File") {
        return Err("this is a private key; remove it, and use the line in its .pub file");
    }
    if line.starts_with("---- BEGIN") {
        return Err("this key is in PuTTY's format; convert it with `ssh-keygen -i -f FILE`");
    }
    let words: Vec<_> = split_outside_quotes(line, char::is_whitespace).collect();
    let (conditions, key) = match words[..] {
        [first, ..] if first.starts_with("SHA256:") => {
            let key: Fingerprint = first.parse().map_err(|_| "this fingerprint is cut short or mistyped")?;
            return Ok((key.to_string(), Conditions::default()));
        }
        [kind, ref rest @ ..] if is_key_type(kind) => (Conditions::default(), (kind, rest.first())),
        [options, kind, ref rest @ ..] if is_key_type(kind) => {
            (Conditions::parse(options)?, (kind, rest.first()))
        }
        _ => return Err("expected a public key, as in a .pub file: `ssh-ed25519 AAAA… comment`"),
    };
    let (kind, Some(data)) = key else {
        return Err("the key is missing after its type; keep each key on one line");
    };
    if kind.contains("-cert-") {
        return Err("this is a certificate; use the line in the key's own .pub file");
    }
    let key = PublicKey::from_openssh(&format!("{kind} {data}"))
        .map_err(|_| "this key is cut short or mistyped; copy it again, on one line")?;
    Ok((key.fingerprint(HashAlg::Sha256).to_string(), conditions))
}

fn is_key_type(word: &str) -> bool {
    ["ssh-", "ecdsa-", "sk-"].iter().any(|prefix| word.starts_with(prefix))
}

#[cfg(test)]
#[path = "list_tests.rs"]
mod tests;
