//! A guest's pass: the secret that signs them in, as a key does for other players.

use std::fmt;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::{Address, Code, FaceName, Identity, Name, words};
use crate::games::typing;

/// A full pass is shown in groups of this many characters.
const GROUP: usize = 6;
/// A pass that has lost a character or two still has this many.
const SHORTEST_MISTYPED: usize = 8;
/// In a one-time pass, at least this many digits stand before a letter. One slip of the finger leaves one of them.
const DIGITS_AMONG_LETTERS: usize = 2;
/// What an SSH user name starts with when it carries a pass.
const USER_PREFIX: &str = "back-";

/// It displays as the player should type it. `Debug` hides it, so that it cannot reach a log by accident.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Pass(Letters);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Letters {
    /// 89 random bits.
    Full(Code<18>),
    /// What `tournament readmit` gives, and what a seat code of format 2 has become.
    OneTime(Code<10>),
    /// What a visit code of format 2 has become. It works once too.
    Visit(Code<12>),
}

impl Pass {
    /// A guest who has not come for this long is removed.
    pub(crate) const LIFE: Duration = Duration::from_hours(90 * 24);

    pub(crate) fn random() -> Self {
        Self(Letters::Full(Code::random()))
    }

    /// It is as short as a name, so it is drawn until it [resembles](Self::resembles) a pass even after a slip.
    pub(crate) fn random_one_time() -> Self {
        loop {
            let code = Code::random();
            if digits_before_letters(code.as_str()) >= DIGITS_AMONG_LETTERS {
                return Self(Letters::OneTime(code));
            }
        }
    }

    /// Whether the text was probably meant as a pass, and not as a name. A pass has digits among its letters. A name
    /// mostly has them at its end, or has none.
    pub(crate) fn resembles(text: &str) -> bool {
        let text = text.replace([' ', '-'], "");
        text.len() >= SHORTEST_MISTYPED && digits_before_letters(&text) > 0
    }

    /// Reads a pass in any case, with or without its dashes.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let full = Code::parse(text).map(Letters::Full);
        let one_time = || Code::parse(text).map(Letters::OneTime);
        let visit = || Code::parse(text).map(Letters::Visit);
        full.or_else(one_time).or_else(visit).map(Self)
    }

    /// What was typed for a pass in the SSH user name `back-PASS`, whether or not it is one. A name such as
    /// `back-end` is only a name. A full pass counts without the prefix too, if it is written with its dashes.
    pub(crate) fn typed_in_user_name(user: &str) -> Option<&str> {
        if Self::parse(user)
            .is_some_and(|pass| !pass.is_one_time() && pass.to_string().eq_ignore_ascii_case(user))
        {
            return Some(user);
        }
        let (prefix, typed) = user.split_at_checked(USER_PREFIX.len())?;
        let is_meant_as_pass = Self::parse(typed).is_some() || Name::parse(user).is_err();
        (prefix.eq_ignore_ascii_case(USER_PREFIX) && is_meant_as_pass).then_some(typed)
    }

    /// Whether it is too short to keep, and so works only once.
    pub(crate) fn is_one_time(self) -> bool {
        !matches!(self.0, Letters::Full(_))
    }

    /// What the store keeps. A pass is random and long, so a fast hash is enough.
    pub(crate) fn hash(self) -> [u8; 32] {
        Sha256::digest(self.letters()).into()
    }

    /// Whether the text gives this pass away, in any spelling that [`Self::parse`] reads.
    pub(crate) fn is_in(self, text: &str) -> bool {
        typing::fold(text).replace([' ', '-'], "").contains(self.letters())
    }

    /// The `ssh` line that signs in with this pass.
    pub(crate) fn way_back(self, address: &Address) -> String {
        address.line_as(&format!("{USER_PREFIX}{self}"))
    }

    /// For somebody who has mistyped one.
    pub(crate) const SHAPE: &str = "A pass has three groups of six letters and digits.";

    /// [`Self::LIFE`] in words.
    pub(crate) fn life_in_words() -> String {
        words::count((Self::LIFE.as_secs() / 86_400) as usize, "day")
    }

    fn letters(&self) -> &str {
        match &self.0 {
            Letters::Full(code) => code.as_str(),
            Letters::OneTime(code) => code.as_str(),
            Letters::Visit(code) => code.as_str(),
        }
    }
}

fn digits_before_letters(text: &str) -> usize {
    text.as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic())
        .count()
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_one_time() {
            return f.pad(self.letters());
        }
        let (first, rest) = self.letters().split_at(GROUP);
        let (second, third) = rest.split_at(GROUP);
        f.pad(&format!("{first}-{second}-{third}"))
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Pass(..)")
    }
}

/// A guest's pass, with the lines that use it. This is the answer to `pass`.
#[derive(Clone, Debug)]
pub(crate) struct PassInstructions {
    pub(crate) pass: Pass,
    /// The `ssh` line that signs in as this guest.
    pub(crate) way_back: String,
    /// The `ssh` line that moves all that they have to a key.
    pub(crate) link_line: String,
    /// The browser page, for a guest who came that way.
    pub(crate) page: Option<String>,
    /// It has just replaced another.
    pub(crate) is_new: bool,
}

impl PassInstructions {
    pub(crate) fn new(pass: Pass, guest: &Identity, address: &Address) -> Self {
        let name = &guest.player.name;
        // A new key takes the SSH user name as its name, so the line carries the guest's unless that is a number.
        let host = if name.is_guest() {
            address.host.clone()
        } else {
            format!("{}@{}", shell_word(name), address.host)
        };
        // The key gets the guest's settings only once its session has begun.
        let face = if guest.settings.face == FaceName::Text { " --text" } else { "" };
        let link_line = Address { host, ..address.clone() }.line_running(&format!("link {pass}{face}"));
        Self { pass, way_back: pass.way_back(address), link_line, page: None, is_new: false }
    }
}

/// Of the characters that a name may have, only the apostrophe means something to a shell.
fn shell_word(name: &Name) -> String {
    if name.as_str().contains('\'') { format!("\"{name}\"") } else { name.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PASS: &str = "k7fq2x-9mw3ta-bc4d8e";

    #[test]
    fn a_pass_is_read_as_people_type_it_and_never_debugged() {
        let pass = Pass::parse(" K7FQ2X 9mw3ta-BC4 d8e").unwrap();
        assert_eq!((pass.to_string().as_str(), pass.is_one_time()), (PASS, false));
        assert_eq!(format!("{pass:?}"), "Pass(..)");
        assert!(pass.is_in("try K7FQ2X 9MW3TA BC4D8E!") && !pass.is_in("k7fq2x"));
        assert!(Pass::parse("k7fq2x9mw3").unwrap().is_one_time() && Pass::parse(&PASS[1..]).is_none());
    }

    #[test]
    fn a_mistyped_pass_is_told_from_a_name() {
        assert!(["k7fq2x9mw", "K7FQ2 X9MW3T", &PASS[1..]].into_iter().all(Pass::resembles));
        assert!(!["margarethe", "hannah2014", "r2d2", "anna-marie"].into_iter().any(Pass::resembles));
    }

    #[test]
    fn no_single_slip_makes_an_organisers_code_look_like_a_name() {
        for code in (0..50).map(|_| Pass::random_one_time().to_string()) {
            for (at, slip) in (0..code.len()).flat_map(|at| ["", "z", "2"].map(|slip| (at, slip))) {
                let typed = format!("{}{slip}{}", &code[..at], &code[at + 1..]);
                assert!(Pass::resembles(&typed), "{code} as {typed}");
            }
        }
    }

    #[test]
    fn a_user_name_carries_a_pass_only_if_it_could_not_be_meant_as_a_name() {
        assert_eq!(Pass::typed_in_user_name(&format!("Back-{PASS}")), Some(PASS));
        assert_eq!(Pass::typed_in_user_name("back-k7fq2x-9mw3ta-bc4d8"), Some("k7fq2x-9mw3ta-bc4d8"));
        assert_eq!(Pass::typed_in_user_name(PASS), Some(PASS));
        assert_eq!(["back-end", "backgammon", "b", "bäcké-x"].map(Pass::typed_in_user_name), [None; 4]);
    }
}
