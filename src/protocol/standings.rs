//! How a tournament stands: its matches, and its table.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use rpds::VectorSync;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    MatchId, Name, Paging, PlayerId, Record, TableState, TournamentCard, TournamentFormat, TournamentStatus,
    words,
};
use crate::games::Level;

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
    /// The result if the seats that are `true` forfeit. `None` if neither does.
    pub(crate) fn of_forfeit(forfeits: [bool; 2]) -> Option<Self> {
        match forfeits {
            [false, false] => None,
            [false, true] => Some(Self::FirstWon),
            [true, false] => Some(Self::SecondWon),
            [true, true] => Some(Self::BothLost),
        }
    }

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
    /// In a Swiss.
    pub(crate) round: Option<usize>,
    /// Indices of entrants, in the order of seats.
    pub(crate) players: [usize; 2],
    pub(crate) result: Option<PairingResult>,
    /// It was decided without being played.
    pub(crate) is_forfeited: bool,
}

impl Pairing {
    /// One that has just been made.
    pub(crate) fn new(id: MatchId, players: [usize; 2]) -> Self {
        Self { id: Some(id), round: None, players, result: None, is_forfeited: false }
    }
}

/// A match that counts, or will, as the standings show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StandingsMatch {
    /// `None` for a bye, and for a match that was decided before it began.
    pub(crate) id: Option<MatchId>,
    /// In a Swiss.
    pub(crate) round: Option<usize>,
    /// The entrant in the first seat. [`Standings::rows`] finds an entrant's row.
    pub(crate) first: usize,
    /// `None` for a bye.
    pub(crate) second: Option<usize>,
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
    Bye,
}

impl StandingsMatch {
    /// In the order of seats.
    fn entrants(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.first).chain(self.second)
    }

    /// `None` while it is in play.
    pub(crate) fn kind(&self) -> Option<ResultKind> {
        Some(match self.result? {
            _ if self.second.is_none() => ResultKind::Bye,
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
    pub(crate) matches: VectorSync<StandingsMatch>,
    /// By entrant: their index in `players`. Somebody who was removed has none.
    pub(crate) row_of: Vec<Option<usize>>,
    /// The match of the best player who is in one, as a spectator sees it.
    pub(crate) top_board: Option<Arc<TableState>>,
}

impl Standings {
    /// The first three places, each with all who share it.
    pub(crate) fn podium(&self) -> impl Iterator<Item = &[Standing]> {
        let places = self.players.chunk_by(|one, other| one.rank == other.rank);
        places.take_while(|place| place[0].is_placed())
    }

    /// Whether the player in this row sits out the round of a Swiss that is being played.
    pub(crate) fn has_bye(&self, row: usize) -> bool {
        let is_in_round = !self.card.status.is_over() && self.card.next_round.is_none();
        let Some(rounds) = self.card.rounds.filter(|_| is_in_round) else { return false };
        let mut this_round = self.matches.iter().rev().take_while(|it| it.round == Some(rounds.current));
        this_round.any(|it| it.second.is_none() && self.row_of[it.first] == Some(row))
    }

    /// For the player in this row, if they forfeited their latest match of a Swiss. They may have been away at the time.
    pub(crate) fn missed_round_note(&self, row: usize) -> Option<String> {
        if self.card.rounds.is_none() || self.card.status.is_over() {
            return None;
        }
        let seat_in =
            |pairing: &StandingsMatch| pairing.entrants().position(|it| self.row_of[it] == Some(row));
        let (latest, seat) = self.matches.iter().rev().find_map(|it| Some((it, seat_in(it)?)))?;
        let has_missed = latest.is_forfeited && latest.result?.winner() != Some(seat);
        has_missed.then_some(format!("You lost round {} without playing it.", latest.round?))
    }

    /// "6", or "6 then 2.5" where it takes the second tie-break to part this player from another.
    pub(crate) fn tie_break_of(&self, own: &Standing) -> String {
        let is_parted_by_second = |other: &Standing| {
            other.points == own.points && TieBreak::between(own, other) == TieBreak::Second
        };
        match own.second_tie_break.filter(|_| self.players.iter().any(is_parted_by_second)) {
            Some(second) => format!("{} then {second}", own.tie_break),
            None => own.tie_break.to_string(),
        }
    }

    /// Explains the last of the tie-breaks in which one of `rows` differs from a player with as many points. During a
    /// round of a Swiss the two still share a place, but the figures are shown, and so need explaining.
    pub(crate) fn tie_break_note<'a>(&self, rows: impl Iterator<Item = &'a Standing>) -> Option<String> {
        let are_places_told =
            self.card.status == TournamentStatus::Finished || self.card.next_round.is_some();
        let parting = |own: &Standing| {
            let rivals = self.players.iter().filter(|other| other.points == own.points);
            let parts = |other: &Standing| match TieBreak::between(own, other) {
                TieBreak::Unshown if !are_places_told || other.rank == own.rank => None,
                tie_break => Some(tie_break),
            };
            rivals.filter_map(parts).max()
        };
        let last = rows.filter_map(parting).max()?;
        let is_swiss = self.card.plan.format == TournamentFormat::Swiss;
        let mut note = match last {
            TieBreak::Unshown => "Where both points and tie-breaks are equal, the matches between those players decide. After that, whoever has played is ahead.",
            _ if is_swiss => "The tie-break adds up the points of your opponents.",
            _ => "The tie-break adds up the points of those you beat, and half the points of those you drew with.",
        }
        .to_owned();
        if last == TieBreak::Second {
            note += " After \"then\" are the points of those you beat, and half the points of those you drew with.";
        }
        if is_swiss && last != TieBreak::Unshown && self.has_match_of_removed_player() {
            note += " An opponent who was removed counts as having your points.";
        }
        Some(note)
    }

    fn has_match_of_removed_player(&self) -> bool {
        // This is asked for each frame, and usually everybody has a row.
        self.row_of.contains(&None) && self.matches.iter().any(|it| self.rows(it).contains(&None))
    }

    /// Whom the player in this row is playing now.
    pub(crate) fn opponent_of(&self, row: usize) -> Option<&Standing> {
        let own = self.players.get(row).filter(|own| own.activity == EntrantActivity::Playing)?;
        let id = own.in_match?;
        self.players.iter().find(|other| other.in_match == Some(id) && !std::ptr::eq(*other, own))
    }

    /// The rows of a match's players, in the order of seats.
    pub(crate) fn rows(&self, pairing: &StandingsMatch) -> Vec<Option<usize>> {
        pairing.entrants().map(|entrant| self.row_of[entrant]).collect()
    }

    /// The names of a match's players, in the order of seats.
    pub(crate) fn names(&self, pairing: &StandingsMatch) -> Vec<&str> {
        let name = |row: Option<usize>| row.map_or("(removed)", |row| self.players[row].name.as_str());
        self.rows(pairing).into_iter().map(name).collect()
    }

    /// What an entrant is told as it starts or ends.
    pub(crate) fn news(&self) -> String {
        let winners = self.podium().next().map(|place| Standing::names(place, 5)).unwrap_or_default();
        let title = self.card.plan.title();
        let news = match self.card.status {
            TournamentStatus::Open | TournamentStatus::Running => format!("{title} has started."),
            TournamentStatus::Finished if winners.is_empty() => format!("{title} is over."),
            TournamentStatus::Finished => format!("{title} is over, and was won by {winners}."),
            TournamentStatus::Cancelled => format!("{title} has been cancelled."),
        };
        self.card.why_ended_early().map_or(news.clone(), |why| format!("{news} {why}"))
    }

    /// How it ended, for an entrant with this rank who was away. It is stored, so it names no player.
    pub(crate) fn news_for_absent(&self, rank: usize) -> String {
        let TournamentCard { code, plan, status, entrants, .. } = &self.card;
        let title = plan.title();
        if *status == TournamentStatus::Cancelled {
            return format!("{title} was cancelled while you were away.");
        }
        format!(
            "{title} ended while you were away. You are in place {rank} of {entrants}. See: /standings {code}"
        )
    }
}

/// What parts two players who have the same points, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TieBreak {
    First,
    Second,
    /// Their own matches, or whether they have played at all. The table has no column for these.
    Unshown,
}

impl TieBreak {
    fn between(one: &Standing, other: &Standing) -> Self {
        if one.tie_break != other.tie_break {
            Self::First
        } else if one.second_tie_break != other.second_tie_break {
            Self::Second
        } else {
            Self::Unshown
        }
    }
}

/// The finished matches between two entrants, from the side of one of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Meetings {
    pub(crate) matches: u64,
    /// Two for each win, and one for each draw.
    pub(crate) own_halves: u64,
    pub(crate) their_halves: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Standing {
    /// Those who are level in everything share one.
    pub(crate) rank: usize,
    pub(crate) name: Name,
    /// Only the organiser can change this guest's name here.
    pub(crate) is_name_fixed: bool,
    /// `None` for the computer, and for an account that has been deleted.
    pub(crate) player: Option<PlayerId>,
    /// The player has the label of a bot.
    pub(crate) is_bot: bool,
    /// Set if this is the computer.
    pub(crate) level: Option<Level>,
    pub(crate) points: Points,
    pub(crate) record: Record,
    /// Buchholz in a Swiss, and Sonneborn-Berger in the other formats.
    pub(crate) tie_break: Points,
    /// Sonneborn-Berger, in a Swiss.
    pub(crate) second_tie_break: Option<Points>,
    /// In a round robin, by the opponent's row. It is empty in the other formats.
    pub(crate) crosstable: Vec<Option<Meetings>>,
    /// What each of the latest matches scored, oldest first. It is `None` for a round of a Swiss that they missed.
    pub(crate) latest: Vec<Option<Points>>,
    /// The next match of an arena scores double.
    pub(crate) on_streak: bool,
    pub(crate) activity: EntrantActivity,
    pub(crate) in_match: Option<MatchId>,
    /// How much longer that match waits for them to come, in a live Swiss.
    pub(crate) awaited_for: Option<Duration>,
}

impl Standing {
    /// What follows the name. The computer's name says what it is already.
    pub(crate) fn bot_mark(&self) -> &'static str {
        if self.is_bot { " (bot)" } else { "" }
    }

    /// They are among the first three, and have scored.
    pub(crate) fn is_placed(&self) -> bool {
        self.rank <= 3 && self.points > Points(0)
    }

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
    /// The organiser has taken them out, so they have no row and cannot enter again.
    pub(crate) is_removed: bool,
    /// They are its organiser, or an admin.
    pub(crate) may_run: bool,
    pub(crate) page: StandingsPaging,
}

/// Which part of the standings a line face is to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct StandingsPaging {
    /// `--page`
    pub(crate) number: Option<usize>,
    /// `--limit`
    pub(crate) limit: Option<usize>,
    /// `--players`
    pub(crate) players: Option<usize>,
}

impl StandingsPaging {
    fn of_length(self, limit: usize) -> Paging {
        Paging { limit, number: self.number.unwrap_or(1) }
    }

    /// Newest first.
    pub(crate) fn matches_in_json(self) -> Paging {
        self.of_length(self.limit.unwrap_or(Paging::MAX_LIMIT))
    }

    /// Unless it asks for fewer, a program gets every player with each page of matches.
    pub(crate) fn players_in_json(self) -> Paging {
        self.players.map_or(Paging { limit: Paging::MAX_LIMIT, number: 1 }, |limit| self.of_length(limit))
    }

    /// Text lists no matches, so either option sets the number of players.
    pub(crate) fn players_in_text(self) -> Paging {
        self.of_length(self.players.or(self.limit).unwrap_or(Paging::default().limit))
    }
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
