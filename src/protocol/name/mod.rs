//! Players' names.

mod symbol;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::skeleton;
use unicode_segmentation::UnicodeSegmentation;

pub(crate) use self::symbol::Symbol;
use super::{ErrorCode, Refusal, clean, width};

const FEWEST_CHARACTERS: usize = 2;
const MOST_CHARACTERS: usize = 15;
/// No name is this long even with every accent that it may carry.
const MOST_BYTES: usize = 256;
const PUNCTUATION: &str = "-_.'·・";

/// Words that mean something where a name could stand.
static SPECIAL_WORDS: Keys =
    Keys::new(|| keys_of(&["deleted", "me", "you", "them", "toss", "local", "open", "text", "join"]));
/// Reserved alone and with a number.
static NUMBERED_WORDS: Keys = Keys::new(|| keys_of(&["computer", "guest"]));
/// Refused to new bearers, alone and with a number.
static STAFF_WORDS: Keys =
    Keys::new(|| keys_of(&["admin", "administrator", "moderator", "server", "parlor"]));
/// Accounts that machines come with: they say nothing about who is at the keyboard.
const DEFAULT_USERS: &[&str] = &[
    "admin",
    "administrator",
    "anonymous",
    "azureuser",
    "centos",
    "codespace",
    "core",
    "debian",
    "default",
    "ec2-user",
    "fedora",
    "git",
    "kali",
    "localhost",
    "mobile",
    "nobody",
    "opc",
    "owner",
    "parlor",
    "pi",
    "root",
    "runner",
    "ubuntu",
    "user",
    "vagrant",
    "vscode",
];

const ADJECTIVES: &[&str] = &[
    "bold", "brave", "brisk", "calm", "cosy", "deft", "fair", "fond", "glad", "jolly", "keen", "kind",
    "lucky", "merry", "neat", "quick", "sly", "spry", "sunny", "swift", "tidy", "warm", "wise", "witty",
];
const ANIMALS: &[&str] = &[
    "bear", "crane", "deer", "dove", "finch", "fox", "gecko", "hare", "heron", "koala", "lark", "lynx",
    "moose", "newt", "otter", "owl", "panda", "raven", "robin", "seal", "swan", "tiger", "wren", "yak",
];

/// A name that is safe to show. Two names are equal only as written; compare [`Name::key`]s to learn
/// whether they stand for the same player.
#[derive(Clone)]
pub(crate) struct Name {
    /// The name as written, then its key, in one allocation.
    both: Arc<str>,
    length: usize,
}

impl Name {
    /// Checks the form alone, so it also reads reserved names such as `guest-41`.
    pub(crate) fn parse(text: &str) -> Result<Self, Refusal> {
        let refuse = |fault: &str| Err(ErrorCode::BadName.because(format!("A name {fault}.")));
        let wrong_length = || refuse(&format!("has {FEWEST_CHARACTERS} to {MOST_CHARACTERS} characters"));
        let text = text.trim_matches([' ', '\t', '\r', '\n']);
        if text.len() > MOST_BYTES {
            return wrong_length();
        }
        let name: String = text.nfc().collect();
        if name.chars().any(char::is_whitespace) {
            return refuse("cannot have spaces. Try - or _ instead");
        }
        if name.chars().any(clean::is_invisible) {
            return refuse("cannot have invisible characters");
        }
        if clean::line(&name) != name {
            return refuse("cannot have extra accents");
        }
        let allowed = |c: char| c.is_alphanumeric() || is_combining_mark(c) || PUNCTUATION.contains(c);
        if let Some(odd) = name.chars().find(|c| !allowed(*c)) {
            return refuse(&format!("cannot have \"{odd}\". It can have letters, digits and - _ . '"));
        }
        let characters = name.chars().filter(|c| !is_combining_mark(*c)).count();
        let is_too_wide = width::columns(&name) > 2 * MOST_CHARACTERS;
        if !(FEWEST_CHARACTERS..=MOST_CHARACTERS).contains(&characters) || is_too_wide {
            return wrong_length();
        }
        if name.starts_with(char::is_numeric) {
            return refuse("cannot start with a digit");
        }
        if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return refuse("starts with a letter");
        }
        Ok(Self::trusted(&name))
    }

    /// For names from the database or the code.
    pub(crate) fn trusted(name: &str) -> Self {
        Self { both: format!("{name}{}", key_of(name)).into(), length: name.len() }
    }

    /// The same name, with a key of its own: for an account that had it before it counted as a look-alike.
    pub(crate) fn set_apart(&self) -> Self {
        Self { both: format!("{self}{}\u{1}{self}", key_of(self.as_str())).into(), length: self.length }
    }

    pub(crate) fn guest(number: u64) -> Self {
        Self::trusted(&format!("guest-{number}"))
    }

    pub(crate) fn is_guest(&self) -> bool {
        self.as_str().strip_prefix("guest-").is_some_and(|number| number.parse::<u64>().is_ok())
    }

    /// `computer`, or `computer-2` at a table that has several.
    pub(crate) fn computer(number: Option<usize>) -> Self {
        Self::trusted(&number.map_or("computer".to_owned(), |number| format!("computer-{number}")))
    }

    /// Stands in histories for a player whose account is gone.
    pub(crate) fn deleted() -> Self {
        Self::trusted("deleted")
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.both[..self.length]
    }

    /// The same for names that differ only in case or in look-alike letters. It is not for showing or
    /// searching: `i`, `l` and `1` are one letter in it, and so are `m` and `rn`.
    pub(crate) fn key(&self) -> &str {
        &self.both[self.length..]
    }

    /// What lists are sorted by. The key would not do: it files `m` under `rn`.
    pub(crate) fn spelling(&self) -> impl Iterator<Item = char> {
        self.as_str().chars().flat_map(char::to_lowercase)
    }

    fn is_numbered(&self, words: &Keys) -> bool {
        // In a key, `l` and `o` stand for the digits 1 and 0.
        let numbered = |rest: &str| rest.starts_with('-') || rest.chars().all(|c| "23456789lo_.".contains(c));
        words.iter().any(|word| self.key().strip_prefix(word).is_some_and(numbered))
    }

    fn refuse_if(&self, is_reserved: bool) -> Result<(), Refusal> {
        if is_reserved {
            return Err(ErrorCode::BadName.because(format!("The name {self} is reserved. Choose another.")));
        }
        Ok(())
    }

    pub(crate) fn check_unreserved(&self) -> Result<(), Refusal> {
        let is_special = SPECIAL_WORDS.iter().any(|word| self.key() == word);
        self.refuse_if(
            is_special || self.is_numbered(&NUMBERED_WORDS) || self.key().starts_with(&key_of("join-")),
        )
    }

    /// Refuses a name that could pass for the staff's, or that fits one of the host's patterns.
    pub(crate) fn check_allowed(&self, refused: &[String]) -> Result<(), Refusal> {
        let fits = |pattern: &String| {
            let stem = key_of(pattern.trim_matches('*'));
            match (pattern.starts_with('*'), pattern.ends_with('*')) {
                (true, true) => self.key().contains(&stem),
                (true, false) => self.key().ends_with(&stem),
                (false, true) => self.key().starts_with(&stem),
                (false, false) => self.key() == stem,
            }
        };
        let bare = Self::trusted(self.as_str().trim_start_matches('_'));
        self.refuse_if(bare.is_numbered(&STAFF_WORDS) || refused.iter().any(fits))
    }

    pub(crate) fn is_default_user(&self) -> bool {
        // Android gives each app a user such as `u0_a214`.
        let android = self.as_str().strip_prefix("u0_a").is_some_and(|rest| rest.parse::<u32>().is_ok());
        android || DEFAULT_USERS.iter().any(|user| user.eq_ignore_ascii_case(self.as_str()))
    }

    /// Names to try in turn for somebody who cannot have `wanted`. The last few are all but sure to be free.
    pub(crate) fn candidates(wanted: &str) -> Vec<Self> {
        let usable = |text: &str| Self::parse(text).ok().filter(|name| name.check_unreserved().is_ok());
        let mut rng = rand::rng();
        let mut texts = Vec::new();
        if let Some(wish) = usable(wanted).filter(|name| !name.is_default_user()) {
            let stem: String = wish.as_str().graphemes(true).take(MOST_CHARACTERS - 3).collect();
            texts.extend((2..=5).map(|number| format!("{stem}{number}")));
            texts.extend((0..4).map(|_| format!("{stem}{}", rng.random_range(10..1000))));
        }
        for round in 0..16 {
            let adjective = ADJECTIVES.choose(&mut rng).unwrap_or(&"");
            let animal = ANIMALS.choose(&mut rng).unwrap_or(&"");
            texts.push(match round {
                0..6 => format!("{adjective}-{animal}"),
                6..12 => format!("{adjective}-{animal}{}", rng.random_range(2..1000)),
                _ => format!("{animal}-{}", rng.random_range(100_000_000..1_000_000_000)),
            });
        }
        texts.iter().filter_map(|text| usable(text)).collect()
    }
}

/// The keys of some fixed words. Each sign-in compares a name with them, and a key is slow to work out.
type Keys = LazyLock<Vec<String>>;

fn keys_of(words: &[&str]) -> Vec<String> {
    words.iter().copied().map(key_of).collect()
}

/// Folds case and look-alikes together.
///
/// The two pull apart in a few letters: Greek nu passes for `v` when small and for `N` as a capital.
/// Among Latin letters such a letter counts as what it looks like; elsewhere as its capital, so that
/// case never matters within one script.
fn key_of(text: &str) -> String {
    let among_latin = text.chars().any(|c| c.is_ascii_alphabetic());
    let shape = |letters: &str| skeleton(letters).collect::<String>().to_lowercase();
    let mut shapes = String::new();
    // Decomposing turns some letters into others that look different: `ϲ` into `ς`, and `ſ` into `s`.
    let as_it_looks = |c: char| {
        let is_changed = !c.is_ascii() && !c.nfkd().eq([c]);
        is_changed.then(|| shape(&c.to_string())).filter(|shape| shape.is_ascii()).unwrap_or_else(|| c.into())
    };
    for c in text.nfd().map(as_it_looks).collect::<String>().nfkd() {
        if c.is_ascii() {
            shapes.push(c.to_ascii_lowercase());
            continue;
        }
        let small: String = c.to_lowercase().collect();
        let capital = small.to_uppercase();
        let written = among_latin.then(|| shape(&c.to_string()));
        let readings = [written, Some(shape(&capital)), Some(shape(&capital.to_lowercase()))];
        let latin = readings.into_iter().flatten().find(|reading| reading.is_ascii());
        shapes.push_str(&latin.unwrap_or_else(|| shape(&capital)));
    }
    shape(&shapes).replace('i', "l").replace("l\u{307}", "l").replace("rn", "m")
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// Stored names are not checked again, so that a stricter rule never makes old data unreadable.
impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|name| Self::trusted(&name))
    }
}

#[cfg(test)]
mod tests;
