//! Cards and their notation.

use std::fmt;
use std::str::FromStr;

use crate::games::Illegal;
use crate::games::text::quoted;

const RANK_LETTERS: &[u8; 13] = b"A23456789TJQK";
const SUIT_LETTERS: &[u8; 4] = b"shdc";

/// A rank, from ace to king.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank(u8);

impl Rank {
    pub(super) const COUNT: usize = 13;

    /// 0 for an ace, up to 12 for a king.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// As printed on a card: `A`, `7`, `10`, `Q`.
    pub fn label(self) -> &'static str {
        ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"][self.index()]
    }

    /// As spoken: "ace", "ten".
    pub fn name(self) -> &'static str {
        [
            "ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen",
            "king",
        ][self.index()]
    }

    /// "aces", "sixes".
    pub fn plural(self) -> String {
        format!("{}{}", self.name(), if self.name().ends_with('x') { "es" } else { "s" })
    }
}

/// A suit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suit {
    /// ♠
    Spades,
    /// ♥
    Hearts,
    /// ♦
    Diamonds,
    /// ♣
    Clubs,
}

impl Suit {
    /// As spoken: "spades".
    pub fn name(self) -> &'static str {
        ["spades", "hearts", "diamonds", "clubs"][self as usize]
    }

    /// As written: `s`, `h`, `d` or `c`.
    pub fn letter(self) -> char {
        SUIT_LETTERS[self as usize].into()
    }

    /// Hearts and diamonds are.
    pub fn is_red(self) -> bool {
        matches!(self, Self::Hearts | Self::Diamonds)
    }
}

/// A card. It displays as rank then suit: `As`, `Td`, `7h`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    pub(super) fn deck() -> impl Iterator<Item = Self> {
        (0..52).map(Self)
    }

    /// Its rank.
    pub fn rank(self) -> Rank {
        Rank(self.0 / 4)
    }

    /// Its suit.
    pub fn suit(self) -> Suit {
        [Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs][usize::from(self.0 % 4)]
    }

    /// As spoken: "ten of diamonds".
    pub fn name(self) -> String {
        format!("{} of {}", self.rank().name(), self.suit().name())
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(RANK_LETTERS[self.rank().index()]), self.suit().letter())
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Card {
    type Err = Illegal;

    fn from_str(text: &str) -> Result<Self, Illegal> {
        let read = || {
            let [rank, suit] = text.as_bytes() else { return None };
            let rank = RANK_LETTERS.iter().position(|letter| letter == rank)?;
            let suit = SUIT_LETTERS.iter().position(|letter| letter == suit)?;
            Some(Self((4 * rank + suit) as u8))
        };
        read().ok_or_else(|| Illegal::because(format!("{} is not a card.", quoted(text))))
    }
}

impl serde::Serialize for Card {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
