//! The entries of a match's log, and the text in which they are stored.

use std::fmt;
use std::time::Duration;

use crate::games::{Chance, Move, Round, Seat};
use crate::protocol::{Coin, OfferKind, Reason};

#[derive(Clone, Debug)]
pub(crate) enum LogEntry {
    /// Begins the first round, or the next.
    Round,
    /// Begins this round again.
    Restart,
    Call(Seat, Coin),
    Chance(Chance),
    Move(Seat, Move),
    /// This much time is given back to the running clock.
    Pause(Duration),
    /// A seat gives up, runs out of time or is claimed against.
    Retire(Seat, Reason),
    /// A seat makes an offer, or agrees to the one that stands.
    Offer(Seat, OfferKind),
    /// The offer that stands is refused or withdrawn.
    Decline,
    /// This seat's last turn is taken back, with all that followed it.
    TakeBack(Seat),
    /// This seat has been shown its first cards.
    Seen(Seat),
    Hint,
    /// Ends the match with no result.
    Abort,
}

impl fmt::Display for LogEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Round => f.write_str("round"),
            Self::Restart => f.write_str("restart"),
            Self::Call(seat, Coin::Heads) => write!(f, "call {} heads", seat.index()),
            Self::Call(seat, Coin::Tails) => write!(f, "call {} tails", seat.index()),
            Self::Chance(chance) => write!(f, "chance {chance}"),
            Self::Move(seat, play) => write!(f, "move {} {play}", seat.index()),
            Self::Pause(pause) => write!(f, "pause {}", pause.as_millis()),
            Self::Retire(seat, reason) => write!(f, "retire {} {}", seat.index(), reason.id()),
            Self::Offer(seat, OfferKind::Draw) => write!(f, "offer {}", seat.index()),
            Self::Offer(seat, OfferKind::Rematch) => write!(f, "offer {} rematch", seat.index()),
            Self::Offer(seat, OfferKind::Undo) => write!(f, "offer {} undo", seat.index()),
            Self::TakeBack(seat) => write!(f, "undo {}", seat.index()),
            Self::Seen(seat) => write!(f, "seen {}", seat.index()),
            Self::Decline => f.write_str("decline"),
            Self::Hint => f.write_str("hint"),
            Self::Abort => f.write_str("abort"),
        }
    }
}

impl LogEntry {
    /// Reads an entry of a match with `seats` seats, whose current round is `round`.
    pub(super) fn parse(text: &str, round: &Round, seats: usize) -> Option<Self> {
        let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
        let (number, detail) = rest.split_once(' ').unwrap_or((rest, ""));
        let seat = || number.parse().ok().filter(|index| *index < seats).map(Seat::new);
        Some(match (word, detail) {
            ("round", _) => Self::Round,
            ("restart", _) => Self::Restart,
            ("call", "heads") => Self::Call(seat()?, Coin::Heads),
            ("call", "tails") => Self::Call(seat()?, Coin::Tails),
            ("chance", _) => Self::Chance(round.parse_chance(rest).ok()?),
            ("move", _) => Self::Move(seat()?, round.parse_move(detail).ok()?),
            ("pause", _) => Self::Pause(Duration::from_millis(number.parse().ok()?)),
            ("retire", _) => Self::Retire(seat()?, Reason::from_id(detail)?),
            ("offer", "") => Self::Offer(seat()?, OfferKind::Draw),
            ("offer", "undo") => Self::Offer(seat()?, OfferKind::Undo),
            ("undo", _) => Self::TakeBack(seat()?),
            ("seen", _) => Self::Seen(seat()?),
            ("decline", _) => Self::Decline,
            ("hint", _) => Self::Hint,
            ("abort", _) => Self::Abort,
            _ => return None,
        })
    }
}
