//! A list of public keys in the format of OpenSSH's `authorized_keys`.

use std::collections::HashMap;
use std::net::IpAddr;

use jiff::Timestamp;
use russh::keys::ssh_key::Fingerprint;
use russh::keys::{HashAlg, PublicKey};

use super::options::{BAD_START, Conditions, split_outside_quotes};
use crate::config::STRAY_UTF_16;
use crate::protocol::{Member, clean};
use crate::ssh::authentication::MOST_RSA_BITS;

const TWO_KEYS: &str = "two keys have run together, and the second is lost; put each on a line of its own";
const KEY_IN_COMMENT: &str = "a key has run on to this comment, and is lost; put it on a line of its own";

/// A line with a fault. It is never quoted, since it may be a private key pasted by mistake.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct BadLine {
    pub(crate) number: usize,
    pub(crate) fault: &'static str,
}

#[derive(Debug, Default)]
pub(crate) struct KeyList {
    /// By fingerprint. A key may be on several lines, of which any may let it in.
    keys: HashMap<String, Vec<Conditions>>,
    /// One for each line that has a key.
    pub(super) members: Vec<Member>,
    pub(crate) bad_lines: Vec<BadLine>,
}

impl KeyList {
    pub(crate) fn parse(text: &str) -> Self {
        let mut list = Self::default();
        let mut in_block = false;
        for (line, number) in text.lines().map(trimmed).zip(1..) {
            let parsed = parse_line(line);
            let is_rest_of_block = in_block && parsed.is_err();
            in_block = (is_rest_of_block || line.starts_with("----")) && !line.contains("END ");
            if line.starts_with('#') && has_key_after_comment(line) {
                list.bad_lines.push(BadLine { number, fault: KEY_IN_COMMENT });
            }
            if line.is_empty() || line.starts_with('#') || is_rest_of_block {
                continue;
            }
            let fault = if has_two_keys(line) { Some(TWO_KEYS) } else { parsed.as_ref().err().copied() };
            list.bad_lines.extend(fault.map(|fault| BadLine { number, fault }));
            if let Ok((member, conditions)) = parsed {
                list.keys.entry(member.fingerprint.clone()).or_default().push(conditions);
                list.members.push(member);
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

/// Joining files with `cat` leaves their byte order marks at the starts of lines, and UTF-16 leaves a NUL.
pub(super) fn trimmed(line: &str) -> &str {
    line.trim_matches(|letter: char| letter.is_whitespace() || ['\u{feff}', '\0'].contains(&letter))
}

fn has_two_keys(line: &str) -> bool {
    line.split_whitespace().filter(|word| is_key_data(word)).count()
        + usize::from(line.starts_with("SHA256:"))
        > 1
}

/// In Base64 every key begins with the length of its type's name.
fn is_key_data(word: &str) -> bool {
    word.starts_with("AAAA") && word.len() > 60
}

/// Unlike a key that was commented out, its type is stuck to the end of a word.
fn has_key_after_comment(line: &str) -> bool {
    let words: Vec<_> = line.split(|letter: char| letter.is_whitespace() || letter == '#').collect();
    words.windows(2).any(|pair| is_key_data(pair[1]) && !is_key_type(pair[0]))
}

pub(super) fn parse_line(line: &str) -> Result<(Member, Conditions), &'static str> {
    if line.contains('\0') {
        return Err(STRAY_UTF_16);
    }
    if line.chars().count() > 20 && !line.chars().any(|letter| letter.is_ascii_alphanumeric()) {
        return Err("this looks like UTF-8 added to a file of UTF-16; save the whole file as UTF-8");
    }
    if line.contains("PRIVATE KEY--") || line.starts_with("PuTTY-User-Key-File") {
        return Err("this is a private key; remove it, and use the line in its .pub file");
    }
    if line.starts_with("---- BEGIN") {
        return Err("this key is in PuTTY's format; convert it with `ssh-keygen -i -f FILE`");
    }
    let words: Vec<_> = split_outside_quotes(line, char::is_whitespace).collect();
    let (options, key) = match words[..] {
        [first, ref comment @ ..] if first.starts_with("SHA256:") => {
            let key: Fingerprint = first.parse().map_err(|_| "this fingerprint is cut short or mistyped")?;
            return Ok((member(key, comment, None), Conditions::default()));
        }
        [kind, ref rest @ ..] if is_key_type(kind) => (None, (kind, rest)),
        [options, kind, ref rest @ ..] if is_key_type(kind) => (Some(options), (kind, rest)),
        _ => return Err(BAD_START),
    };
    let conditions = options.map(Conditions::parse).transpose()?.unwrap_or_default();
    let (kind, [data, comment @ ..]) = key else {
        return Err("the key is missing after its type; keep each key on one line");
    };
    if kind.contains("-cert-") {
        return Err("this is a certificate; use the line in the key's own .pub file");
    }
    let key = PublicKey::from_openssh(&format!("{kind} {data}"))
        .map_err(|_| "this key is cut short or mistyped; copy it again, on one line")?;
    if key.key_data().rsa().is_some_and(|rsa| rsa.key_size() > MOST_RSA_BITS) {
        return Err("an RSA key of more than 8192 bits cannot sign in here; use another key");
    }
    Ok((member(key.fingerprint(HashAlg::Sha256), comment, options), conditions))
}

fn member(fingerprint: Fingerprint, comment: &[&str], options: Option<&str>) -> Member {
    let options = options.map(clean::line).unwrap_or_default();
    Member { fingerprint: fingerprint.to_string(), comment: clean::line(&comment.join(" ")), options }
}

fn is_key_type(word: &str) -> bool {
    ["ssh-", "ecdsa-", "sk-"].iter().any(|prefix| word.starts_with(prefix))
}

#[cfg(test)]
mod tests;
