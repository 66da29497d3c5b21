//! Tournaments: what is asked for, and how they stand.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MatchId, Name, Paging, PlayerId, Record, TableState, Terms, TournamentCode, words};

/// In an arena, a draw that is agreed before this move scores nothing. Two players could otherwise collect points
/// faster than anybody can play.
pub(crate) const ARENA_DRAW_MOVES: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TournamentCommand {
    Create(Box<TournamentPlan>),
    Start(TournamentCode),
    /// Pauses in an arena under way; otherwise withdraws.
    Leave(TournamentCode),
    Remove(TournamentCode, Name),
    /// Makes a one-time code that takes over a guest's entry.
    Readmit(TournamentCode, Name),
    Cancel(TournamentCode),
}

/// Stored as JSON, so field names are part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TournamentPlan {
    /// Cleaned. Without one it is called after its game and format.
    pub(crate) name: Option<String>,
    pub(crate) format: TournamentFormat,
    /// They always have a clock or days, so that every match ends.
    pub(crate) terms: Terms,
    /// As in a [`Proposal`](super::Proposal).
    pub(crate) rated: Option<bool>,
    /// Of an arena.
    pub(crate) length: Option<Duration>,
    /// From its creation. Without this it waits for its organiser.
    pub(crate) starts_in: Option<Duration>,
    pub(crate) listed: bool,
}

impl TournamentPlan {
    pub(crate) const NAME_CHARACTERS: usize = 40;
    pub(crate) const USUAL_LENGTH: Duration = Duration::from_secs(30 * 60);
    /// One that has no start time, and that nobody has started by then, is cancelled.
    pub(crate) const LONGEST_OPEN: Duration = Duration::from_hours(8 * 24);

    pub(crate) const ALL_DRAWS: &str =
        "On this small board nearly every match is a draw. A bigger one is better.";

    pub(crate) fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("{} {}", self.terms.game.title(), self.format))
    }

    /// How long before its end an arena stops pairing, since a later match could hardly be finished in time.
    pub(crate) fn closing_time(&self) -> Duration {
        self.length.map_or(Duration::ZERO, |length| (length / 4).min(Duration::from_secs(60)))
    }

    /// Its players are present and are seated at once, as against moving within days.
    pub(crate) fn is_live(&self) -> bool {
        self.terms.clock.is_some()
    }

    /// "Arena of 30 minutes: Dots and Boxes 3x3, 5+3"
    pub(crate) fn summary(&self) -> String {
        let terms = words::quick_terms(&super::QuickTerms { terms: self.terms, rated: self.rated });
        let guests = if self.rated == Some(true) { ", no guests" } else { "" };
        match self.length {
            Some(length) => format!("Arena of {}: {terms}{guests}", words::duration(length)),
            None => format!("Round robin: {terms}{guests}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TournamentFormat {
    Arena,
    RoundRobin,
}

impl TournamentFormat {
    /// The fewest with whom it can start, and the most who can enter.
    pub(crate) fn entrants(self) -> (usize, usize) {
        match self {
            Self::Arena => (2, 1000),
            Self::RoundRobin => (3, 16),
        }
    }
}

impl fmt::Display for TournamentFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Arena { "arena" } else { "round robin" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TournamentStatus {
    Open,
    Running,
    Finished,
    Cancelled,
}

impl TournamentStatus {
    pub(crate) fn is_over(self) -> bool {
        matches!(self, Self::Finished | Self::Cancelled)
    }
}

/// A tournament as a list shows it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TournamentCard {
    pub(crate) code: TournamentCode,
    pub(crate) plan: TournamentPlan,
    pub(crate) organiser: Name,
    pub(crate) status: TournamentStatus,
    pub(crate) entrants: usize,
    /// When it starts by itself; when the arena ends; or when it ended.
    pub(crate) due: Option<Timestamp>,
}

impl TournamentCard {
    /// Whether it is an arena so near its end that it pairs nobody.
    pub(crate) fn is_closing(&self) -> bool {
        self.status == TournamentStatus::Running
            && self.due.is_some_and(|end| words::until(end) <= self.plan.closing_time())
    }

    /// "starts in 12 minutes". No full stop.
    pub(crate) fn progress(&self) -> String {
        match (self.status, self.due.map(|due| words::duration(words::until(due)))) {
            (TournamentStatus::Open, Some(left)) => format!("starts in {left}"),
            (TournamentStatus::Open, None) => "open".to_owned(),
            (TournamentStatus::Running, Some(left)) if self.is_closing() => {
                format!("{left} left, no new matches")
            }
            (TournamentStatus::Running, Some(left)) => format!("{left} left"),
            (TournamentStatus::Running, None) => "under way".to_owned(),
            (TournamentStatus::Finished, _) => "finished".to_owned(),
            (TournamentStatus::Cancelled, _) => "cancelled".to_owned(),
        }
    }
}

/// In quarters: a tie-break counts half of a half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Points(pub(crate) u64);

impl Points {
    pub(crate) const HALF: Self = Self(2);
    pub(crate) const ONE: Self = Self(4);

    pub(crate) fn as_f64(self) -> f64 {
        self.0 as f64 / 4.0
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.as_f64().to_string())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PairingResult {
    FirstWon,
    SecondWon,
    Drawn,
    /// Both had withdrawn, or they agreed to a draw without playing.
    BothLost,
}

impl PairingResult {
    /// Two for the seat's win, and one for a draw.
    pub(crate) fn halves(self, seat: usize) -> u64 {
        if self.winner() == Some(seat) { 2 } else { (self == Self::Drawn).into() }
    }

    /// An index into the pairing's players.
    pub(crate) fn winner(self) -> Option<usize> {
        match self {
            Self::FirstWon => Some(0),
            Self::SecondWon => Some(1),
            Self::Drawn | Self::BothLost => None,
        }
    }
}

/// One match of a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pairing {
    /// `None` for one that was forfeited by a withdrawal, and never begun.
    pub(crate) id: Option<MatchId>,
    /// Indices of entrants, in the order of seats.
    pub(crate) players: [usize; 2],
    pub(crate) result: Option<PairingResult>,
    /// It was decided without being played.
    pub(crate) is_forfeited: bool,
}

impl Pairing {
    /// One that has just been made.
    pub(crate) fn new(id: MatchId, players: [usize; 2]) -> Self {
        Self { id: Some(id), players, result: None, is_forfeited: false }
    }
}

/// A match that counts, or will, as the standings show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StandingsMatch {
    /// `None` for one that was forfeited by a withdrawal, and never begun.
    pub(crate) id: Option<MatchId>,
    /// Rows of the standings, in the order of seats. Somebody who was removed has none.
    pub(crate) players: [Option<usize>; 2],
    pub(crate) result: Option<PairingResult>,
    pub(crate) is_forfeited: bool,
    /// What it gave each seat.
    pub(crate) points: [Points; 2],
}

/// How a tournament's match was decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ResultKind {
    Played,
    Forfeit,
    DoubleForfeit,
}

impl StandingsMatch {
    /// `None` while it is in play.
    pub(crate) fn kind(&self) -> Option<ResultKind> {
        Some(match self.result? {
            PairingResult::BothLost => ResultKind::DoubleForfeit,
            _ if self.is_forfeited => ResultKind::Forfeit,
            _ => ResultKind::Played,
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Standings {
    pub(crate) card: TournamentCard,
    /// Best first.
    pub(crate) players: Vec<Standing>,
    /// Oldest first.
    pub(crate) matches: Vec<StandingsMatch>,
    /// The match of the best player who is in one, as a spectator sees it.
    pub(crate) top_board: Option<Arc<TableState>>,
}

impl Standings {
    /// The first three places, each with all who share it.
    pub(crate) fn podium(&self) -> impl Iterator<Item = &[Standing]> {
        let places = self.players.chunk_by(|one, other| one.rank == other.rank);
        places.take_while(|place| place[0].rank <= 3 && place[0].points > Points(0))
    }

    /// How the first of these two rows did against the second, in a round robin.
    pub(crate) fn halves(&self, row: usize, other: usize) -> Option<u64> {
        let [row, other] = [Some(row), Some(other)];
        let pairing =
            self.matches.iter().find(|it| it.players == [row, other] || it.players == [other, row])?;
        Some(pairing.result?.halves(usize::from(pairing.players[0] != row)))
    }

    /// The names of a match's players.
    pub(crate) fn names(&self, pairing: &StandingsMatch) -> [&str; 2] {
        pairing.players.map(|row| row.map_or("(removed)", |row| self.players[row].name.as_str()))
    }

    /// What an entrant is told as it starts or ends.
    pub(crate) fn news(&self) -> String {
        let winners = self.podium().next().map(|place| Standing::names(place, 5)).unwrap_or_default();
        let title = self.card.plan.title();
        match self.card.status {
            TournamentStatus::Open | TournamentStatus::Running => format!("{title} has started."),
            TournamentStatus::Finished if winners.is_empty() => format!("{title} is over."),
            TournamentStatus::Finished => format!("{title} is over, and was won by {winners}."),
            TournamentStatus::Cancelled => format!("{title} has been cancelled."),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Standing {
    /// Those who are level in everything share one.
    pub(crate) rank: usize,
    pub(crate) name: Name,
    /// `None` for an account that has been deleted.
    pub(crate) player: Option<PlayerId>,
    pub(crate) points: Points,
    pub(crate) record: Record,
    pub(crate) tie_break: Points,
    /// What each of the latest matches scored, oldest first.
    pub(crate) latest: Vec<Points>,
    /// The next match of an arena scores double.
    pub(crate) on_streak: bool,
    pub(crate) activity: EntrantActivity,
    pub(crate) in_match: Option<MatchId>,
}

impl Standing {
    /// "amy, bob and 2 more", with at most `most` names.
    pub(crate) fn names(all: &[Self], most: usize) -> String {
        let more = all.len().checked_sub(most).filter(|more| *more > 0).map(|more| format!("{more} more"));
        words::list(all.iter().take(most).map(|it| it.name.to_string()).chain(more), "and")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EntrantActivity {
    Ready,
    Playing,
    /// Not connected.
    Away,
    Paused,
    Withdrawn,
    /// With no match left to play.
    Done,
}

impl EntrantActivity {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Playing => "playing",
            Self::Away => "away",
            Self::Paused => "paused",
            Self::Withdrawn => "withdrawn",
            Self::Done => "done",
        }
    }
}

/// The standings as one player is shown them.
#[derive(Clone, Debug)]
pub(crate) struct StandingsView {
    pub(crate) standings: Arc<Standings>,
    /// An index into its players.
    pub(crate) you: Option<usize>,
    /// They may start it, cancel it and remove entrants.
    pub(crate) may_run: bool,
    /// Of its matches, newest first.
    pub(crate) page: Paging,
}

/// The answer to creating a tournament, or to entering one.
#[derive(Clone, Debug)]
pub(crate) struct Enrolment {
    /// The pass of a guest who has entered.
    pub(crate) pass: Option<super::Pass>,
    pub(crate) view: StandingsView,
    pub(crate) text: String,
    /// The link that enters it, if the browser page is on.
    pub(crate) url: Option<String>,
    /// The `ssh` line that enters it.
    pub(crate) line: String,
}

/// How a player did in a finished tournament.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placing {
    pub(crate) card: TournamentCard,
    pub(crate) rank: usize,
    pub(crate) points: Points,
}

impl fmt::Display for Placing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "place {} of {}, {}", self.rank, self.card.entrants, words::count(self.points, "point"))
    }
}
