//! Events as JSON objects. Every name here is a promise to bots.
//!
//! The schema is derived from these types, and their doc comments become its descriptions.

mod answers;
mod daily;
mod moderation;
mod records;
mod study;
mod table;
mod tournaments;

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use self::answers::Answer;
pub(super) use self::table::ReplayRound;
use self::table::{Outcome, Review, State, Summary};
use self::tournaments::Tournament;
use super::Farewell;
use crate::learning::AdviceKind;
use crate::protocol::{
    self, Cause, Clock, ErrorCode, NoticeKind, OfferKind, Pass, PassWanted, Refusal, Room, Study,
    SuggestionKind, WithdrawnKind, WithdrawnReason,
};

/// It changes only if a program written for the last number could stop working.
const PROTOCOL: u32 = 1;

/// One line of a session in JSON. Later releases add events and fields.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(title = "Parlor event")]
pub(super) enum Line<'a> {
    Event(Box<Event<'a>>),
    Answer(Box<Answer<'a>>),
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(super) enum Event<'a> {
    Welcome {
        #[serde(flatten)]
        player: Player<'a>,
        /// A guest's pass. Null for a player with a key.
        pass: Option<String>,
        first_visit: bool,
        online: usize,
        /// Why you did not get the name that you came with.
        note: Option<String>,
        /// The host's own words.
        message: Option<&'a str>,
        protocol: u32,
    },
    Error {
        code: ErrorCode,
        message: &'a str,
        /// When to try again, if waiting helps.
        #[serde(skip_serializing_if = "Option::is_none")]
        retry_ms: Option<u64>,
    },
    /// Matches that ended while you were away.
    Results {
        matches: Vec<Summary<'a>>,
    },
    Invite(answers::Invitation<'a>),
    Withdrawn {
        from: &'a str,
        to: &'a str,
        kind: WithdrawnKind,
        reason: WithdrawnReason,
        #[serde(skip_serializing_if = "Option::is_none")]
        r#match: Option<&'a str>,
        /// What the player who declined said.
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<&'a str>,
    },
    Chat {
        from: &'a str,
        text: &'a str,
        room: Room,
        /// The sender has no key.
        guest: bool,
    },
    Notice {
        kind: NoticeKind,
        message: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        r#match: Option<&'a str>,
        /// The code of a tournament that has stopped pairing you. `join` with it plays on.
        #[serde(skip_serializing_if = "Option::is_none")]
        paused: Option<&'a str>,
    },
    /// A tournament of yours has started or ended.
    Tournament(Tournament<'a>),
    State(State<'a>),
    Offer {
        from: &'a str,
        kind: OfferKind,
        r#match: &'a str,
    },
    Over {
        r#match: &'a str,
        #[serde(flatten)]
        terms: Terms,
        #[serde(flatten)]
        outcome: Outcome,
        players: Vec<&'a str>,
        /// Rounds won by each seat.
        score: &'a [u8],
        /// Why a rated match has changed no rating.
        why_unrated: Option<&'static str>,
    },
    /// The match to try after one against the computer.
    Suggestion {
        /// The one that has ended.
        r#match: &'a str,
        kind: SuggestionKind,
        level: &'static str,
        /// The line that starts it.
        command: String,
        message: &'a str,
    },
    /// After a loss: the lesson on a mistake that the loser made, or else on beating the level that won.
    LessonOffer {
        r#match: &'a str,
        id: &'static str,
        title: &'static str,
        /// What went wrong, if that is known.
        reason: Option<String>,
        /// The id of the mistake's theme, and the line that starts puzzles of that theme.
        theme: Option<&'static str>,
        drill: Option<String>,
    },
    /// A puzzle, a step of a lesson, or a mistake to better.
    Puzzle(study::Problem),
    /// The analysis board.
    Position(study::Board),
    /// Somebody has solved the daily puzzle, or beaten a high level.
    News {
        name: &'a str,
        message: String,
    },
    /// You are back in the lobby.
    Left,
    /// You have a new pass, or have become the guest who has this one.
    Pass {
        name: &'a str,
        pass: String,
    },
    /// A guest's seat stands empty in the match that you have joined.
    SeatEmpty {
        code: &'a str,
        name: &'a str,
    },
    Hint {
        /// Absent at a puzzle and on the analysis board.
        #[serde(skip_serializing_if = "Option::is_none")]
        r#match: Option<&'a str>,
        r#move: String,
        why: &'a str,
        /// In a first hint at a puzzle: the idea or the region. A person is shown only this.
        #[serde(skip_serializing_if = "Option::is_none")]
        clue: Option<&'a str>,
        #[serde(flatten)]
        opinion: Option<study::Opinion>,
    },
    /// How far the review that you asked for has come.
    Reviewing {
        r#match: &'a str,
        percent: u8,
    },
    Review(Review<'a>),
    /// The server is ending the session, or a guest is leaving of whom something is kept.
    Goodbye {
        message: &'a str,
        /// A guest's pass.
        #[serde(skip_serializing_if = "Option::is_none")]
        code: Option<String>,
    },
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Player<'a> {
    name: &'a str,
    guest: bool,
    bot: bool,
    /// By game.
    ratings: BTreeMap<&'static str, i32>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Terms {
    game: &'static str,
    size: Option<String>,
    /// Round wins that take the match.
    to: u8,
    clock: Option<Clock>,
    private: bool,
    rated: bool,
    /// For each move.
    days: Option<u8>,
    /// Its code, for a player in a match of a tournament.
    #[serde(skip_serializing_if = "Option::is_none")]
    tournament: Option<String>,
}

/// RFC 3339, in UTC and whole seconds.
#[derive(Serialize, JsonSchema)]
pub(super) struct Time(String);

pub(crate) fn schema() -> Schema {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Line<'_>>()
}

/// `None` for an event that a program has no use for. `cause` stands in for a state's own, and `pass` is the
/// player's, if they are a guest.
pub(super) fn event(event: &protocol::Event, cause: Cause, pass: Option<Pass>) -> Option<Line<'_>> {
    use protocol::Event as Source;
    let event = match event {
        Source::Answer(answer) => return Some(Line::Answer(Box::new(answer.into()))),
        Source::You { .. } | Source::LobbySnapshot(_) | Source::Agenda(_) => return None,
        Source::Results(results) if results.is_empty() => return None,
        Source::Chat(line) if line.earlier => return None,
        Source::State(_) if cause == Cause::Update => return None,
        Source::Welcome(welcome) => Event::Welcome {
            player: (&welcome.player).into(),
            pass: welcome.pass.map(|pass| pass.to_string()),
            first_visit: welcome.first_visit,
            online: welcome.online,
            note: welcome.note.as_ref().map(ToString::to_string),
            message: welcome.message.as_deref(),
            protocol: PROTOCOL,
        },
        Source::Refused(refusal) => error(refusal),
        Source::Results(results) => Event::Results { matches: each(results) },
        Source::Invite(it) => Event::Invite(it.into()),
        Source::Withdrawn(it) => Event::Withdrawn {
            from: it.from.as_str(),
            to: it.to.as_str(),
            kind: it.kind,
            reason: it.reason,
            message: it.message.as_deref(),
            r#match: it.match_id.as_ref().map(|id| id.as_str()),
        },
        Source::Chat(line) if line.is_achievement => {
            Event::News { name: line.from.as_str(), message: format!("{} {}.", line.from, line.text) }
        }
        Source::Chat(line) => Event::Chat {
            from: line.from.as_str(),
            text: &line.text,
            room: line.room,
            guest: line.sender.is_guest(),
        },
        Source::Notice(it) => Event::Notice {
            kind: it.kind,
            message: &it.text,
            paused: it.paused.as_ref().map(|code| code.as_str()),
            r#match: it.match_id.as_ref().map(|id| id.as_str()),
        },
        Source::CodeUsed { news, .. } => {
            Event::Notice { kind: NoticeKind::Info, message: news, paused: None, r#match: None }
        }
        Source::Tournament(standings) => Event::Tournament((&standings.card).into()),
        Source::State(state) => {
            Event::State(State::from(state.as_ref()).with_pass(pass.filter(|_| state.is_seated())))
        }
        Source::Offer { id, from, kind } => {
            Event::Offer { from: from.as_str(), kind: *kind, r#match: id.as_str() }
        }
        Source::Over { id, terms, seats, score, outcome } => Event::Over {
            r#match: id.as_str(),
            terms: (*terms).into(),
            outcome: outcome.into(),
            players: seats.iter().map(|seat| seat.name.as_str()).collect(),
            score,
            why_unrated: crate::protocol::words::why_unrated(terms, outcome),
        },
        Source::Suggestion(it) => Event::Suggestion {
            r#match: it.after.as_str(),
            kind: it.kind,
            level: it.level.id(),
            command: it.command(),
            message: &it.reason,
        },
        Source::Reviewing { id, percent } => Event::Reviewing { r#match: id.as_str(), percent: *percent },
        Source::LeftStudy { at_table: true } => return None,
        Source::Left { .. } | Source::LeftStudy { .. } => Event::Left,
        Source::Pass { name, pass } => Event::Pass { name: name.as_str(), pass: pass.to_string() },
        // A program is never asked.
        Source::PassWanted(PassWanted::Tournament(_) | PassWanted::ClosedTournament(_)) => return None,
        Source::PassWanted(PassWanted::Seat { code, name }) => {
            Event::SeatEmpty { code: code.as_str(), name: name.as_str() }
        }
        Source::Hint { id, hint, .. } => Event::Hint {
            r#match: Some(id.as_str()),
            r#move: hint.play.to_string(),
            why: &hint.why,
            clue: None,
            opinion: None,
        },
        Source::Advice(it) => {
            let (clue, opinion) = match &it.kind {
                AdviceKind::Clue(clue) => (Some(clue.text.as_str()), None),
                AdviceKind::Move => (None, None),
                AdviceKind::Opinion(opinion) => (None, Some(opinion.into())),
            };
            Event::Hint { r#match: None, r#move: it.play.to_string(), why: &it.why, clue, opinion }
        }
        Source::LessonOffer { after, lesson, cause } => {
            let theme = cause.as_ref().and_then(|cause| cause.theme());
            Event::LessonOffer {
                r#match: after.as_str(),
                id: &lesson.id,
                title: &lesson.title,
                reason: cause.as_ref().map(|cause| cause.sentence()),
                theme: theme.map(|theme| theme.id),
                drill: theme.map(protocol::drill_line),
            }
        }
        Source::Study(Study::Problem(problem), _) => Event::Puzzle(problem.as_ref().into()),
        Source::Study(Study::Board(board), _) => Event::Position(board.as_ref().into()),
        Source::Review(reviewed) => Event::Review(reviewed.as_ref().into()),
    };
    Some(Line::Event(Box::new(event)))
}

pub(super) fn farewell<'a>(farewell: &'a Farewell<'_>) -> Option<Line<'a>> {
    let message = farewell.text;
    let code = farewell.pass.map(|pass| pass.to_string());
    let goodbye = || (!message.is_empty()).then_some(Event::Goodbye { message, code });
    Some(Line::Event(Box::new(farewell.refusal.map(error).or_else(goodbye)?)))
}

fn error(refusal: &Refusal) -> Event<'_> {
    // Rounded up, so that whoever waits that long is not refused again.
    let retry_ms =
        refusal.retry_after.map(|wait| milliseconds(wait.saturating_add(Duration::from_nanos(999_999))));
    Event::Error { code: refusal.code, message: &refusal.message, retry_ms }
}

impl<'a> From<&'a protocol::Player> for Player<'a> {
    fn from(player: &'a protocol::Player) -> Self {
        let ratings = player.ratings.iter().map(|(game, rating)| (game.id(), rating.points)).collect();
        Self { name: player.name.as_str(), guest: player.id.is_guest(), bot: player.bot, ratings }
    }
}

impl From<protocol::Terms> for Terms {
    fn from(terms: protocol::Terms) -> Self {
        let protocol::Terms { game, size, to, clock, days, private, .. } = terms;
        let game = game.id();
        let size = size.map(|size| size.to_string());
        Self { game, size, to, clock, private, rated: terms.is_rated(), days, tournament: None }
    }
}

impl Terms {
    /// For a player of the match. The code of a tournament lets anybody enter it, so others are not told.
    fn own(terms: protocol::Terms) -> Self {
        Self { tournament: terms.tournament.map(|code| code.to_string()), ..terms.into() }
    }
}

impl From<jiff::Timestamp> for Time {
    fn from(when: jiff::Timestamp) -> Self {
        Self(format!("{when:.0}"))
    }
}

fn milliseconds(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}

fn each<T, U: From<T>>(items: impl IntoIterator<Item = T>) -> Vec<U> {
    items.into_iter().map(U::from).collect()
}
