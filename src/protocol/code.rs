//! Random codes that people read aloud and type.

use std::fmt;

use rand::RngExt;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// No `0`, `o`, `1`, `i` or `l`: they are mistaken for each other.
const ALPHABET: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";

/// `N` characters of a 31-letter alphabet. Each kind of code has its own length, so one cannot pass for another.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Code<const N: usize>([u8; N]);

pub(crate) type JoinCode = Code<6>;
pub(crate) type TournamentCode = Code<7>;
pub(crate) type MatchId = Code<8>;
pub(crate) type LinkCode = Code<9>;
// The lengths 10, 12 and 18 belong to `Pass`.
pub(crate) type RecoveryCode = Code<20>;

impl<const N: usize> Code<N> {
    pub(crate) fn random() -> Self {
        Self::drawn_from(&mut rand::rng())
    }

    pub(crate) fn drawn_from(rng: &mut impl rand::Rng) -> Self {
        Self(std::array::from_fn(|_| ALPHABET[rng.random_range(0..ALPHABET.len())]))
    }

    /// Reads a code in either case, ignoring the spaces and dashes that people add.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let letters: Vec<u8> =
            crate::games::typing::fold(text).bytes().filter(|byte| !b" -".contains(byte)).collect();
        let letters: [u8; N] = letters.try_into().ok()?;
        letters.iter().all(|letter| ALPHABET.contains(letter)).then_some(Self(letters))
    }

    pub(crate) fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default()
    }
}

impl<const N: usize> fmt::Display for Code<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl<const N: usize> fmt::Debug for Code<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl<const N: usize> Serialize for Code<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de, const N: usize> Deserialize<'de> for Code<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("not a code"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_read_in_any_case_and_spacing() {
        assert_eq!(JoinCode::parse("K7F-q2 X").unwrap().as_str(), "k7fq2x");
        assert_eq!(JoinCode::parse("k7fq2"), None);
        assert_eq!(JoinCode::parse("k7fq20"), None);
        assert_eq!(JoinCode::parse("k7fqé"), None);
    }
}
