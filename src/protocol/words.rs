//! Phrases that the full screen and text mode share.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;

use super::{
    Activity, Cause, Clock, Decision, Event, Invitation, JoinCode, Name, Notice, NoticeKind, OfferKind,
    Outcome, PlayerId, QuickTerms, Rating, Reason, RecentResult, SeatInfo, SeatKind, Stakes, TableState,
    Terms, Withdrawn, WithdrawnKind, WithdrawnReason,
};
pub(crate) use crate::games::list;
use crate::games::{GameKind, Level, Seat};

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// "Tic-Tac-Toe 4x4, first to 3, 5+3, rated"
pub(crate) fn terms(terms: &Terms) -> String {
    terms_with_stakes(terms, stakes(terms))
}

/// The terms of a match that has yet to start, which a guest who joins would make casual.
pub(crate) fn pending_terms(terms: &Terms, may_guest_join: bool) -> String {
    let is_in_doubt = terms.is_rated() && may_guest_join;
    terms_with_stakes(terms, if is_in_doubt { Some("rated unless a guest joins") } else { stakes(terms) })
}

fn terms_with_stakes(terms: &Terms, stakes: Option<&str>) -> String {
    let game = terms.game.title();
    let parts = [
        Some(terms.size.map_or(game.to_owned(), |size| format!("{game} {size}"))),
        (terms.to > 1).then(|| format!("first to {}", terms.to)),
        terms.clock.map(|clock| clock.to_string()),
        terms.days.map(days_a_move),
        stakes.map(str::to_owned),
        terms.private.then(|| "private".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub(crate) fn days_a_move(days: u8) -> String {
    format!("{} a move", count(days, "day"))
}

/// What `5+3` means, as a sentence.
pub(crate) fn clock_in_full(clock: Clock) -> String {
    let time = duration(clock.initial());
    match clock.increment {
        0 => format!("Each player has {time}."),
        more => format!("Each player has {time}, and gets {} more for each turn.", count(more, "second")),
    }
}

/// The terms, and how many would play if that is more than two.
pub(crate) fn terms_for(agreed: &Terms, seats: usize) -> String {
    with_seats(terms(agreed), seats)
}

pub(super) fn with_seats(terms: String, seats: usize) -> String {
    if seats > 2 { format!("{terms}, {seats} players") } else { terms }
}

/// What an invited player is asked to agree to.
pub(crate) fn invitation_terms(invitation: &Invitation) -> String {
    let starter = invitation.starter.as_ref().map(|name| format!(", {name} starts"));
    terms_for(&invitation.terms, invitation.seats) + &starter.unwrap_or_default()
}

/// Ends a note that tells a player of a name which they did not choose. With the slash, it works on the full screen too.
pub(crate) const HOW_TO_RENAME: &str = "To change your name, type: /name NEW";

pub(crate) const NO_MORE_MATCHES: &str = "You have no more matches to play.";

/// For a player who has the bye in a round of a Swiss.
pub(crate) const BYE: &str = "You have no opponent in this round, so you get 1 point.";

/// What a claim does.
pub(crate) fn claim_effect(state: &TableState) -> &'static str {
    if state.would_claim_win() { "claim the win" } else { "play on without them" }
}

/// For a player who has waited long enough for `seat`. `how` says what to press or type.
pub(crate) fn claim_due(state: &TableState, seat: Seat, how: &str) -> String {
    let opponent = super::details::called(state, seat);
    format!("{opponent} has stayed away too long, so you can {}. {how}.", claim_effect(state))
}

/// What follows a guest's name, unless the name says so itself.
pub(crate) fn guest_mark(player: PlayerId, name: &Name) -> &'static str {
    if player.is_guest() && !name.is_guest() { " (guest)" } else { "" }
}

/// A seat's name, with the computer's level: "ann", "computer level 3".
pub(crate) fn opponent(game: GameKind, seat: &SeatInfo) -> String {
    match seat.kind {
        SeatKind::Computer(level) => format!("{} level {}", seat.name, game.level_number(level)),
        _ => seat.name.to_string(),
    }
}

/// "ann beat computer level 3", "ann and bob drew". No full stop.
pub(crate) fn result(result: &RecentResult) -> String {
    let name = |seat| opponent(result.terms.game, seat);
    let winner = result.outcome.winner.map(|seat| seat.index());
    let others = result.seats.iter().enumerate().filter(|(index, _)| Some(*index) != winner);
    let others = list(others.map(|(_, seat)| name(seat)), "and");
    match winner.and_then(|index| result.seats.get(index)) {
        Some(winner) => format!("{} beat {others}", name(winner)),
        None => format!("{others} drew"),
    }
}

/// "rated 1540", "rated 1540 (provisional)"
pub(crate) fn rating(rating: Rating) -> String {
    format!("rated {}{}", rating.points, if rating.provisional { " (provisional)" } else { "" })
}

/// "level 5 (miser)"
pub(crate) fn level(game: GameKind, level: Level) -> String {
    format!("level {} ({level})", game.level_number(level))
}

/// What somebody asks of a quick match, with its stakes if they named them.
pub(crate) fn quick_terms(wanted: &QuickTerms) -> String {
    let stakes = wanted.rated.map(|rated| if rated { Stakes::Rated } else { Stakes::Casual });
    terms(&Terms { stakes: stakes.unwrap_or_default(), ..wanted.terms })
}

/// "rated" or "casual", for a match between people.
pub(crate) fn stakes(terms: &Terms) -> Option<&'static str> {
    match terms.stakes {
        Stakes::Rated => Some("rated"),
        Stakes::Casual => Some("casual"),
        Stakes::Computer | Stakes::Unrecorded => None,
    }
}

/// What becomes of a match whose first move is not made in time. A deal that has been seen counts.
pub(crate) fn if_no_first_move(terms: &Terms) -> &'static str {
    if terms.tournament.is_some() || terms.game.has_secrets() { "lost" } else { "cancelled" }
}

/// For the player whose first move is awaited, with this much time `left`.
pub(crate) fn first_move_due(left: &str, terms: &Terms) -> String {
    format!("Move within {left}, or the match is {}.", if_no_first_move(terms))
}

pub(crate) fn table_closed(code: JoinCode) -> String {
    format!("Your open table {code} has closed, so its link no longer works.")
}

pub(crate) const REMOVED: &str = "The organiser has removed you from this tournament.";

/// Why a rated match has changed no rating.
pub(crate) fn why_unrated(terms: &Terms, outcome: &Outcome) -> Option<&'static str> {
    if !terms.is_rated() || !outcome.ratings.is_empty() {
        None
    } else if outcome.is_removal {
        Some("The ratings stay the same: a player was removed.")
    } else if outcome.counted {
        Some("The ratings stay the same: these two have had too many very short matches today.")
    } else if terms.tournament.is_some() && outcome.reason == super::Reason::Aborted {
        Some("The ratings stay the same: the match was stopped.")
    } else {
        Some("The ratings stay the same: the match ended before both players had moved.")
    }
}

/// What the winner of the toss gets, such as "ann starts". `name_of` may give "you".
pub(crate) fn toss_result(state: &TableState, name_of: impl Fn(Seat) -> String) -> String {
    let winner = state.terms.better_seat(state.seats.len());
    match (name_of(winner).as_str(), winner == Seat::FIRST) {
        ("you", true) => "you start".to_owned(),
        ("you", false) => "you go second, which is better on this board".to_owned(),
        (name, true) => format!("{name} starts"),
        (name, false) => format!("{name} goes second, which is better on this board"),
    }
}

/// "ann wins", "ann wins: bob resigned", "The players agreed to a draw". No full stop.
pub(crate) fn outcome(terms: &Terms, seats: &[SeatInfo], outcome: &Outcome) -> String {
    outcome_for(None, terms, seats, outcome)
}

/// Like [`outcome`], as the player in the seat `you` should hear it: "You win: bob resigned".
pub(crate) fn outcome_for(you: Option<Seat>, terms: &Terms, seats: &[SeatInfo], outcome: &Outcome) -> String {
    let you = you.map(Seat::index);
    let winner = outcome.result().and_then(Decision::winner);
    let Some(winner) = winner.map(Seat::index).filter(|winner| *winner < seats.len()) else {
        return match outcome.reason {
            Reason::Aborted if outcome.ruling.is_some() => "A draw: the organiser decided it",
            Reason::Aborted if terms.tournament.is_some() => "Stopped: nobody wins",
            Reason::Aborted => "Cancelled: the match does not count",
            Reason::Agreed => "The players agreed to a draw",
            Reason::Played => "A draw",
            Reason::Resigned => "Everybody gave up, so nobody wins",
            Reason::Timeout => "Time ran out, and nobody wins",
            Reason::Abandoned => "The players left, so nobody wins",
        }
        .to_owned();
    };
    let wins =
        if you == Some(winner) { "You win".to_owned() } else { format!("{} wins", seats[winner].name) };
    let what_loser_did = match outcome.reason {
        Reason::Resigned if outcome.is_removal && you.is_some_and(|you| you != winner) => "were removed",
        Reason::Resigned if outcome.is_removal => "was removed",
        Reason::Resigned => "resigned",
        Reason::Timeout if !outcome.counted => "made no first move",
        Reason::Timeout => "ran out of time",
        Reason::Abandoned => "did not come back",
        Reason::Aborted => return format!("{wins}: the organiser decided it"),
        Reason::Played | Reason::Agreed => return wins,
    };
    let mut losers = (0..seats.len()).filter(|seat| *seat != winner);
    match (losers.next(), losers.next()) {
        (Some(only), None) if you == Some(only) => format!("{wins}: you {what_loser_did}"),
        (Some(only), None) => format!("{wins}: {} {what_loser_did}", seats[only].name),
        // Each may have left for another reason, and the outcome has only the last one's.
        _ => format!("{wins}: everybody else dropped out"),
    }
}

/// A whole sentence, as `you` should hear it.
pub(crate) fn withdrawn(withdrawn: &Withdrawn, you: &Name) -> String {
    let Withdrawn { from, to, kind, reason, message, is_replaced, .. } = withdrawn;
    let said = message.as_ref().map_or(".".to_owned(), |message| format!(": {message}"));
    let offer = match kind {
        WithdrawnKind::Invite => "invitation".to_owned(),
        WithdrawnKind::Offer(OfferKind::Undo) => "request to take back a turn".to_owned(),
        WithdrawnKind::Offer(kind) => format!("offer of {}", kind.noun()),
    };
    let yours = from.key() == you.key();
    let to_you = to.key() == you.key();
    match reason {
        WithdrawnReason::Declined if yours => format!("{to} declined your {offer}{said}"),
        WithdrawnReason::Declined if to_you => format!("You declined {from}'s {offer}."),
        WithdrawnReason::Declined => format!("{to} declined {from}'s {offer}."),
        WithdrawnReason::Cancelled if *is_replaced && yours => {
            format!("You have changed your {offer} to {to}.")
        }
        WithdrawnReason::Cancelled if *is_replaced => format!("{from} has changed their {offer}."),
        WithdrawnReason::Cancelled if yours => format!("Your {offer} to {to} was cancelled."),
        WithdrawnReason::Cancelled => format!("{from}'s {offer} was cancelled."),
        WithdrawnReason::Expired if yours => format!("Your {offer} to {to} expired."),
        WithdrawnReason::Expired => format!("{from}'s {offer} expired."),
    }
}

/// An event of a followed match as a notice that names the match, if it needs the player's attention.
pub(crate) fn elsewhere(event: &Event) -> Option<Event> {
    Some(match event {
        Event::State(state)
            if state.cause == Cause::Asked || (state.cause != Cause::Update && state.is_your_turn()) =>
        {
            let others = state.each_seat().filter(|(seat, _)| !state.yours.contains(seat));
            let others = list(others.map(|(_, seat)| &seat.info.name), "and");
            let against = if others.is_empty() { others } else { format!(" against {others}") };
            let (kind, standing) = match state.turn() {
                _ if state.is_your_turn() => (NoticeKind::YourMove, "It is your move"),
                Some(_) => (NoticeKind::Info, "It is not your move"),
                None => (NoticeKind::Info, "Nobody is to move"),
            };
            kind.about(state.id, format!("{standing} in {}{against}.", state.terms.game.title()))
        }
        Event::Offer { id, from, kind } => {
            let offer = kind.sentence(from);
            let command = kind.command();
            NoticeKind::Info.about(*id, format!("{offer}. To accept: {command} --match {id}"))
        }
        Event::Over { id, terms, seats, outcome: ended, .. } => {
            let game = terms.game.title();
            let result = outcome(terms, seats, ended);
            NoticeKind::Info.about(*id, format!("Your match {id} of {game} is over. {result}."))
        }
        Event::Notice(Notice { kind, text, match_id: Some(id), .. }) => {
            kind.about(*id, format!("Match {id}: {text}"))
        }
        Event::Withdrawn(_) => event.clone(),
        _ => return None,
    })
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

/// The time that is left, rounded down to whole days, hours or minutes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Countdown {
    count: u64,
    unit: &'static str,
    short_unit: &'static str,
    /// For how long it reads the same. `None` in its last minute.
    pub(crate) lasts: Option<Duration>,
}

impl Countdown {
    pub(crate) fn new(left: Duration) -> Self {
        let seconds = left.as_secs();
        let (length, unit, short_unit) = match seconds {
            _ if seconds >= 2 * DAY => (DAY, "day", "days"),
            _ if seconds >= 2 * HOUR => (HOUR, "hour", "h"),
            _ => (MINUTE, "minute", "min"),
        };
        let count = seconds / length;
        Self {
            count,
            unit,
            short_unit,
            lasts: (count > 0).then(|| Duration::from_secs(seconds % length + 1)),
        }
    }

    /// "9 h"
    pub(crate) fn short(self) -> String {
        format!(
            "{} {}",
            if self.count == 0 { "<1".to_owned() } else { self.count.to_string() },
            self.short_unit
        )
    }
}

/// "9 hours"
impl fmt::Display for Countdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count == 0 { f.pad("under a minute") } else { f.pad(&count(self.count, self.unit)) }
    }
}

/// How long [`ago`] goes on saying the same.
pub(crate) fn until_ago_changes(then: Timestamp, now: Timestamp) -> Duration {
    let seconds = u64::try_from(now.as_second().saturating_sub(then.as_second())).unwrap_or(0);
    let unit = [DAY, HOUR].into_iter().find(|unit| seconds >= *unit).unwrap_or(MINUTE);
    Duration::from_secs(unit - seconds % unit)
}

/// Zero if it has passed.
pub(crate) fn until(then: Timestamp) -> Duration {
    then.duration_since(Timestamp::now()).try_into().unwrap_or_default()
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
            Self::Waiting(game) => f.pad(&format!("waiting for {}", game.title())),
            Self::Playing(game) => f.pad(&format!("playing {}", game.title())),
            Self::Watching(game) => f.pad(&format!("watching {}", game.title())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{GameKind, Seat};

    #[test]
    fn terms_name_only_what_is_not_standard() {
        assert_eq!(terms(&Terms::standard(GameKind::Three)), "Three of a Kind");
        let clock = Some(Clock { seconds: 90, increment: 3 });
        let long = Terms { to: 3, clock, ..Terms::standard(GameKind::TicTacToe) };
        assert_eq!(terms(&long), "Tic-Tac-Toe 3x3, first to 3, 1.5+3");
        assert_eq!(Clock { seconds: 600, increment: 0 }.to_string(), "10+0");
    }

    #[test]
    fn an_outcome_names_the_winner_and_the_cause() {
        let seat = |name| SeatInfo { name: Name::trusted(name), kind: SeatKind::Member, mark: String::new() };
        let told = |winner: Option<usize>, reason| {
            let ended = Outcome::new(winner.map(Seat::new), reason);
            outcome(&Terms::standard(GameKind::Dots), &[seat("ann"), seat("bob")], &ended)
        };
        assert_eq!(told(Some(0), Reason::Played), "ann wins");
        assert_eq!(told(Some(1), Reason::Resigned), "bob wins: ann resigned");
        assert_eq!(told(None, Reason::Agreed), "The players agreed to a draw");
        let resigned = Outcome::new(Some(Seat::FIRST), Reason::Resigned);
        let heard_by_each = |outcome| {
            let seats = [seat("ann"), seat("bob")];
            [0, 1].map(|you| {
                outcome_for(Some(Seat::new(you)), &Terms::standard(GameKind::Dots), &seats, outcome)
            })
        };
        assert_eq!(heard_by_each(&resigned), ["You win: bob resigned", "ann wins: you resigned"]);
        let removed = Outcome { is_removal: true, ..resigned.clone() };
        assert_eq!(heard_by_each(&removed), ["You win: bob was removed", "ann wins: you were removed"]);
        let three = ["ann", "bob", "cy"].map(seat);
        assert_eq!(
            outcome_for(Some(Seat::new(2)), &Terms::standard(GameKind::Dots), &three, &resigned),
            "ann wins: everybody else dropped out"
        );
    }

    #[test]
    fn times_are_rounded_as_people_say_them() {
        let said = [0, 1, 60, 90, 599, 3600, 5400, 14 * DAY - 1]
            .map(|seconds| duration(Duration::from_secs(seconds)));
        let expected = [
            "0 seconds",
            "1 second",
            "1 minute",
            "90 seconds",
            "10 minutes",
            "1 hour",
            "90 minutes",
            "14 days",
        ];
        assert_eq!(said, expected);
        assert_eq!(
            [0, 1, 161_000, 3_761_000].map(|ms| clock(Duration::from_millis(ms))),
            ["0:00", "0:01", "2:41", "1:02:41"]
        );
        let at = |second| Timestamp::from_second(second).unwrap();
        assert_eq!(
            [-5, 59, 7300, 9_000_000].map(|now| ago(at(0), at(now))),
            ["just now", "just now", "2 hours ago", "1970-01-01"]
        );
    }
}
