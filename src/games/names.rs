//! The players as a sentence names them.

use super::Seat;

/// The name of the computer's seat, which no player may take.
const COMPUTER: &str = "computer";

/// Who sits where, for putting a position into words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlayerNames {
    /// Each seat's name.
    pub names: Vec<String>,
    /// Each seat's symbol, in games that have them.
    pub marks: Vec<String>,
    /// The seat to address as "you".
    pub you: Option<Seat>,
}

impl PlayerNames {
    pub(super) fn is_you(&self, seat: Seat) -> bool {
        self.you == Some(seat)
    }

    pub(super) fn name(&self, seat: Seat) -> String {
        self.names.get(seat.index()).cloned().unwrap_or_else(|| format!("player {}", seat.index() + 1))
    }

    /// The seat at the start of a sentence.
    pub(crate) fn subject(&self, seat: Seat) -> String {
        if self.is_you(seat) { "You".into() } else { self.name(seat) }
    }

    /// The seat in the middle of a sentence.
    pub(super) fn object(&self, seat: Seat) -> String {
        if self.is_you(seat) { "you".into() } else { self.name(seat) }
    }

    /// Like [`subject`](Self::subject), in running text, where the computer needs its article.
    pub(super) fn subject_in_prose(&self, seat: Seat) -> String {
        let name = self.subject(seat);
        if name == COMPUTER { format!("The {name}") } else { name }
    }

    /// Like [`object`](Self::object), in running text.
    pub(crate) fn object_in_prose(&self, seat: Seat) -> String {
        let name = self.object(seat);
        if name == COMPUTER { format!("the {name}") } else { name }
    }

    /// "You win" or "ann wins".
    pub(super) fn does(&self, seat: Seat, verb: &str) -> String {
        if self.is_you(seat) { format!("You {verb}") } else { format!("{} {verb}s", self.name(seat)) }
    }

    pub(super) fn mark(&self, seat: Seat) -> &str {
        self.marks.get(seat.index()).map_or(if seat == Seat::FIRST { "X" } else { "O" }, String::as_str)
    }
}
