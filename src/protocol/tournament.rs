//! Tournaments: what is asked for, and how far one has come.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ErrorCode, Name, PlayerId, Refusal, Terms, TournamentCode, words};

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
    /// Takes no more entrants.
    Close(TournamentCode),
    /// Enters a level of the computer, as typed. Only the tournament's game can tell whether it is one.
    Add(TournamentCode, String),
    /// Gives a guest another name in this tournament.
    Rename {
        code: TournamentCode,
        name: Name,
        new_name: Name,
    },
    /// Ends the match that this entrant is in.
    EndMatch(TournamentCode, Name, Ruling),
    Cancel(TournamentCode),
}

/// What a match that the organiser ends is to count as, for the entrant whom they name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    Win,
    Draw,
    Loss,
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
    /// Of a Swiss. Without this, the number depends on how many have entered at the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rounds: Option<usize>,
    /// How often each pair meets in a round robin. It is 1 in the other formats.
    #[serde(default = "one_cycle")]
    pub(crate) cycles: usize,
    /// From its creation. Without this it waits for its organiser.
    pub(crate) starts_in: Option<Duration>,
    pub(crate) listed: bool,
}

fn one_cycle() -> usize {
    1
}

impl TournamentPlan {
    pub(crate) const MOST_ROUNDS: usize = 20;
    pub(crate) const MOST_CYCLES: usize = 4;
    pub(crate) const NAME_CHARACTERS: usize = 40;
    pub(crate) const USUAL_LENGTH: Duration = Duration::from_secs(30 * 60);
    /// One that has no start time, and that nobody has started by then, is cancelled.
    pub(crate) const LONGEST_OPEN: Duration = Duration::from_hours(8 * 24);

    pub(crate) const ALL_DRAWS: &str =
        "On this small board nearly every match is a draw. A bigger one is better.";

    /// With the usual choice for everything else.
    pub(crate) fn new(format: TournamentFormat, terms: Terms) -> Self {
        Self {
            name: None,
            format,
            terms,
            rated: None,
            length: (format == TournamentFormat::Arena).then_some(Self::USUAL_LENGTH),
            rounds: None,
            cycles: one_cycle(),
            starts_in: None,
            listed: false,
        }
    }

    /// The rounds of a Swiss that starts with so many. By default there is one more than a knockout would need.
    pub(crate) fn rounds_for(&self, entrants: usize) -> Option<Rounds> {
        let (fewest, _) = self.format.entrants();
        let knockout = entrants.max(fewest).next_power_of_two().ilog2() as usize;
        let total = self.rounds.unwrap_or(knockout + 1);
        (self.format == TournamentFormat::Swiss).then_some(Rounds { current: 0, total, early_end: None })
    }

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
        let format = match (self.length, self.format, self.rounds, self.cycles) {
            (Some(length), ..) => format!("Arena of {}", words::duration(length)),
            (_, TournamentFormat::Swiss, Some(rounds), _) => {
                format!("Swiss of {}", words::count(rounds, "round"))
            }
            (_, TournamentFormat::Swiss, None, _) => "Swiss".to_owned(),
            (.., 1) => "Round robin".to_owned(),
            (.., cycles) => format!("Round robin, played {cycles} times"),
        };
        format!("{format}: {terms}{guests}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TournamentFormat {
    Arena,
    RoundRobin,
    Swiss,
}

impl TournamentFormat {
    /// The fewest with whom it can start, and the most who can enter.
    pub(crate) fn entrants(self) -> (usize, usize) {
        match self {
            Self::Arena => (2, 1000),
            Self::RoundRobin => (3, 32),
            Self::Swiss => (4, 256),
        }
    }
}

impl fmt::Display for TournamentFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Arena => "arena",
            Self::RoundRobin => "round robin",
            Self::Swiss => "Swiss",
        })
    }
}

/// How far a Swiss has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rounds {
    /// The latest that has been paired, from 1. It is 0 before the first.
    pub(crate) current: usize,
    pub(crate) total: usize,
    pub(crate) early_end: Option<EarlyEnd>,
}

impl Rounds {
    pub(crate) fn is_last(self) -> bool {
        self.current == self.total
    }
}

/// Why a Swiss ended before its last round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EarlyEnd {
    NoPairing,
    TooFew,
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
    /// The organiser has closed the entry.
    pub(crate) is_closed: bool,
    /// Of a Swiss. Before its start, they are what it would have if it started now.
    pub(crate) rounds: Option<Rounds>,
    /// When it starts by itself; when the arena ends; or when it ended.
    pub(crate) due: Option<Timestamp>,
    /// In the break between two rounds of a Swiss: when the next starts.
    pub(crate) next_round: Option<Timestamp>,
}

impl TournamentCard {
    /// Why it has come too far for anybody new, if it has.
    pub(crate) fn why_too_late(&self) -> Option<&'static str> {
        match (self.status, self.plan.format) {
            (status, _) if status.is_over() => Some("That tournament is over."),
            (TournamentStatus::Running, TournamentFormat::RoundRobin) => {
                Some("That round robin has started.")
            }
            _ => self
                .rounds
                .filter(|rounds| 2 * rounds.current > rounds.total)
                .map(|_| "That Swiss is past its first half, so nobody new can enter."),
        }
    }

    /// Why a newcomer cannot enter, if they cannot.
    pub(crate) fn why_no_entry(&self) -> Option<&'static str> {
        self.why_too_late()
            .or(self.is_closed.then_some("The organiser has closed that tournament to new players."))
    }

    /// Refuses a newcomer who is too late, and a guest if it is only for players with a key.
    pub(crate) fn check_open_to(&self, player: PlayerId) -> Result<(), Refusal> {
        if let Some(why) = self.why_no_entry() {
            let advice = if player.is_guest() {
                " If you are in it, type resume and your pass, or ask the organiser to let you back in."
            } else {
                ""
            };
            let text = format!("{why}{advice} To see the scores, type: standings {}", self.code);
            return Err(ErrorCode::NotAllowed.because(text));
        }
        if self.plan.rated == Some(true) && player.is_guest() {
            return Err(ErrorCode::KeyNeeded.because("That tournament is rated, so you need an SSH key."));
        }
        Ok(())
    }

    /// Why it ended before its last round, if it did, as a sentence.
    pub(crate) fn why_ended_early(&self) -> Option<String> {
        let Rounds { current, total, early_end } = self.rounds?;
        let why = match early_end? {
            EarlyEnd::NoPairing => {
                "those who were still in could not be paired without a second meeting or a second bye"
            }
            EarlyEnd::TooFew => "fewer than two players were left",
        };
        Some(format!("It ended after {current} of its {total} rounds, because {why}."))
    }

    /// Whether it is a Swiss whose last round has been paired.
    pub(crate) fn is_in_last_round(&self) -> bool {
        self.rounds.is_some_and(Rounds::is_last)
    }

    /// Whether it is an arena so near its end that it pairs nobody.
    pub(crate) fn is_closing(&self) -> bool {
        self.status == TournamentStatus::Running
            && self.due.is_some_and(|end| words::until(end) <= self.plan.closing_time())
    }

    /// "starts in 12 minutes". No full stop.
    pub(crate) fn progress(&self) -> String {
        match (self.status, self.due.map(|due| words::duration(words::until(due)))) {
            (TournamentStatus::Open, Some(left)) => format!("starts in {left}"),
            (TournamentStatus::Open, None) if self.is_closed => "entry closed".to_owned(),
            (TournamentStatus::Open, None) => "open".to_owned(),
            (TournamentStatus::Running, _) if let Some(rounds) = self.rounds => {
                let over = if self.next_round.is_some() { " is over" } else { "" };
                format!("round {} of {}{over}", rounds.current.max(1), rounds.total)
            }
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
