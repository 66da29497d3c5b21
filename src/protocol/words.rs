//! Phrases that the full screen and text mode share.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;

use super::{Activity, Clock, Name, OfferKind, Outcome, Reason, SeatInfo, Terms, Withdrawn, WithdrawnReason};

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// "Tic-Tac-Toe 4x4, first to 3, 5+3"
pub(crate) fn terms(terms: &Terms) -> String {
    let game = terms.game.title();
    let parts = [
        Some(terms.size.map_or(game.to_owned(), |size| format!("{game} {size}"))),
        (terms.to > 1).then(|| format!("first to {}", terms.to)),
        terms.clock.map(|clock| clock.to_string()),
        terms.private.then(|| "private".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// "ann wins", "ann wins: bob resigned", "Drawn by agreement". No full stop.
pub(crate) fn outcome(seats: &[SeatInfo], outcome: &Outcome) -> String {
    let Some(winner) = outcome.winner.and_then(|seat| seats.get(seat.index())) else {
        return match outcome.reason {
            Reason::Aborted => "Called off: the match counts for nobody",
            Reason::Agreed => "Drawn by agreement",
            Reason::Played => "A draw",
            Reason::Resigned => "Given up, with no winner",
            Reason::Timeout => "Out of time, with no winner",
            Reason::Abandoned => "Abandoned, with no winner",
        }
        .to_owned();
    };
    let mut others = seats.iter().filter(|seat| !std::ptr::eq(*seat, winner));
    let loser = match (others.next(), others.next()) {
        (Some(only), None) => only.name.as_str(),
        _ => "the last opponent",
    };
    let winner = &winner.name;
    match outcome.reason {
        Reason::Resigned => format!("{winner} wins: {loser} resigned"),
        Reason::Timeout => format!("{winner} wins: {loser} ran out of time"),
        Reason::Abandoned => format!("{winner} wins: {loser} abandoned the match"),
        Reason::Played | Reason::Agreed | Reason::Aborted => format!("{winner} wins"),
    }
}

/// A whole sentence, as `you` should hear it.
pub(crate) fn withdrawn(withdrawn: &Withdrawn, you: &Name) -> String {
    let Withdrawn { from, to, kind, reason } = withdrawn;
    let offer = match kind {
        OfferKind::Invite => "invitation",
        OfferKind::Draw => "offer of a draw",
        OfferKind::Rematch => "offer of a rematch",
    };
    let (yours, to_you) = (from.key() == you.key(), to.key() == you.key());
    match reason {
        WithdrawnReason::Declined if yours => format!("{to} declined your {offer}."),
        WithdrawnReason::Declined if to_you => format!("You declined {from}'s {offer}."),
        WithdrawnReason::Declined => format!("{to} declined {from}'s {offer}."),
        WithdrawnReason::Cancelled if yours => format!("Your {offer} to {to} was cancelled."),
        WithdrawnReason::Cancelled => format!("{from}'s {offer} was cancelled."),
        WithdrawnReason::Expired if yours => format!("Your {offer} to {to} expired."),
        WithdrawnReason::Expired => format!("{from}'s {offer} expired."),
    }
}

/// "13 days", "9 minutes", "1 second": the nearest whole number of one unit.
pub(crate) fn duration(duration: Duration) -> String {
    let seconds = whole_seconds(duration);
    // Each unit starts at two, so that rounding never hides a third of the time.
    let units = [(DAY, "day"), (HOUR, "hour"), (MINUTE, "minute")];
    let fits = |(length, _): &(u64, &str)| seconds >= 2 * length || seconds == *length;
    let (length, unit) = units.into_iter().find(fits).unwrap_or((1, "second"));
    count(seconds.saturating_add(length / 2) / length, unit)
}

/// "2:41", or "1:02:41". It reads 0:00 only when no time at all is left.
pub(crate) fn clock(left: Duration) -> String {
    let seconds = whole_seconds(left);
    match seconds / HOUR {
        0 => format!("{}:{:02}", seconds / MINUTE, seconds % MINUTE),
        hours => format!("{hours}:{:02}:{:02}", seconds % HOUR / MINUTE, seconds % MINUTE),
    }
}

/// "just now", "3 hours ago", or the date if it was months ago.
pub(crate) fn ago(then: Timestamp, now: Timestamp) -> String {
    let seconds = u64::try_from(now.as_second().saturating_sub(then.as_second())).unwrap_or(0);
    match seconds {
        ..MINUTE => "just now".to_owned(),
        MINUTE..HOUR => format!("{} ago", count(seconds / MINUTE, "minute")),
        HOUR..DAY => format!("{} ago", count(seconds / HOUR, "hour")),
        _ if seconds < 60 * DAY => format!("{} ago", count(seconds / DAY, "day")),
        _ => then.strftime("%Y-%m-%d").to_string(),
    }
}

/// "1 win", "2 wins", "3 losses", "4 matches"
pub(crate) fn count(number: impl fmt::Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = match noun {
        _ if number == "1" => "",
        _ if noun.ends_with(['s', 'x', 'h']) => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// "ann", "ann and bob", "ann, bob and cleo"
pub(crate) fn list(items: impl IntoIterator<Item = impl fmt::Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

fn whole_seconds(duration: Duration) -> u64 {
    duration.as_secs().saturating_add(u64::from(duration.subsec_nanos() > 0))
}

/// `5+3`, as `--clock` reads it.
impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minutes = format!("{:.2}", f64::from(self.seconds) / 60.0);
        f.pad(&format!("{}+{}", minutes.trim_end_matches('0').trim_end_matches('.'), self.increment))
    }
}

impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lobby => f.pad("in the lobby"),
            Self::Waiting(game) => f.pad(&format!("waiting for {}", game.id())),
            Self::Playing(game) => f.pad(&format!("playing {}", game.id())),
            Self::Watching(game) => f.pad(&format!("watching {}", game.id())),
        }
    }
}
