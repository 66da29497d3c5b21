//! Everything that a player is told.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Address, Agenda, Answer, Invitation, JoinCode, LobbySnapshot, LossCause, MatchId, MatchSummary, Name,
    OfferKind, Outcome, Pass, Player, PlayerId, Refusal, Reviewed, SeatInfo, Settings, Standings, Study,
    StudyCause, Suggestion, TableState, Terms, TournamentCode,
};
use crate::games::Hint;
use crate::learning::{Advice, Lesson};

#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// The first event of every session that is not a single query.
    Welcome(Arc<Welcome>),
    Answer(Answer),
    Refused(Refusal),

    /// Your name, ratings or settings changed, perhaps in another session.
    You {
        player: Player,
        settings: Settings,
    },
    /// Who is here and what can be watched. Only the full screen gets it, and only away from a table.
    LobbySnapshot(Arc<LobbySnapshot>),
    /// Your invitations and matches as they now stand. Only the full screen gets it.
    Agenda(Arc<Agenda>),
    /// Every result that you have not seen yet, newest first. `Resume` opens one; `Dismiss` clears them.
    Results(Vec<MatchSummary>),
    Invite(Invitation),
    Withdrawn(Withdrawn),
    Chat(ChatLine),
    Notice(Notice),
    /// A code that you were given has been used, as `news` says.
    CodeUsed {
        kind: super::SecretKind,
        news: String,
    },
    /// A tournament of yours has started or ended.
    Tournament(Arc<Standings>),

    /// The table, whole. The first one with a new id means that you have sat down there.
    State(Arc<TableState>),
    /// Somebody else makes an offer.
    Offer {
        id: MatchId,
        from: Name,
        kind: OfferKind,
    },
    /// The match has ended. It follows the last `State`, which holds the same outcome.
    Over {
        id: MatchId,
        terms: Terms,
        seats: Vec<SeatInfo>,
        /// Rounds won by each seat.
        score: Vec<u8>,
        outcome: Outcome,
    },
    /// It may follow the `Over` of a match against the computer.
    Suggestion(Box<Suggestion>),
    /// It may follow the `Over` of a loss. Without a `cause`, it is the lesson on beating the level that won.
    LessonOffer {
        after: MatchId,
        lesson: &'static Lesson,
        cause: Option<Arc<LossCause>>,
    },
    /// What you study, whole. Table commands go to it until `LeftStudy`, `Left` or a new table's `State`.
    Study(Study, StudyCause),
    /// Follows the `Ok` to `Hint` in a study.
    Advice(Arc<Advice>),
    /// You are back in the lobby, or at the finished match from which you came.
    LeftStudy {
        at_table: bool,
    },
    /// You are back in the lobby.
    Left {
        /// You only pass through it, on your way to a lesson or a puzzle.
        for_study: bool,
    },
    /// You have followed a join line that you may have used before, as a guest. `Resume` with the pass comes back.
    PassWanted(PassWanted),
    /// You have a new pass, or have become the guest who has this one.
    Pass {
        name: Name,
        pass: Pass,
    },
    /// Follows the `Ok` to `Hint`. It holds for the position after `move_count` moves of the round.
    Hint {
        id: MatchId,
        move_count: usize,
        hint: Hint,
    },
    /// How far the review of this match has come.
    Reviewing {
        id: MatchId,
        percent: u8,
    },
    /// On a line face, the answer to `Query::Review`. The full screen gets an `Ok` at once and this when ready.
    Review(Arc<Reviewed>),
}

impl Event {
    /// The player's pass once this event has been shown, if it was `before` until then.
    pub(crate) fn pass_after(&self, before: Option<Pass>) -> Option<Pass> {
        match self {
            Self::Welcome(welcome) => welcome.lasting_pass(),
            // After `resume PASS`, this answer comes before the event that has the pass.
            Self::Answer(Answer::Enrolment(enrolment)) => enrolment.pass.or(before),
            Self::Pass { pass, .. } => Some(*pass),
            Self::You { player, .. } => before.filter(|_| player.id.is_guest()),
            _ => before,
        }
    }

    /// Whether a line face takes it for the answer to a command.
    pub(crate) fn is_answer(&self) -> bool {
        matches!(self, Self::Answer(_) | Self::Refused(_) | Self::Review(_))
    }
}

/// Where a visitor is asked whether they have a pass.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PassWanted {
    /// At a match in which this guest's seat stands empty. The visitor watches meanwhile, if they may.
    Seat { code: JoinCode, name: Name },
    /// At a tournament, which the visitor has not entered yet. `Join` once more enters them as somebody new.
    Tournament(TournamentCode),
    /// At a tournament that takes nobody new.
    ClosedTournament(TournamentCode),
}

/// Why a visitor is not who they meant to be. It displays with the advice that goes with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SignInNote {
    /// They did not get the name that they came with.
    OtherName(String),
    /// Their pass did not work, which they must be told whatever they came for.
    UnknownPass(String),
    /// Their key or their browser's cookie is of no use here.
    NewGuest(String),
}

impl fmt::Display for SignInNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherName(why) => write!(f, "{why} {}", super::words::HOW_TO_RENAME),
            Self::UnknownPass(why) | Self::NewGuest(why) => f.write_str(why),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Welcome {
    pub(crate) player: Player,
    /// `None` for a player with a key.
    pub(crate) pass: Option<Pass>,
    pub(crate) given_pass: Option<GivenPass>,
    pub(crate) settings: Settings,
    pub(crate) first_visit: bool,
    pub(crate) note: Option<SignInNote>,
    /// The host's own words, cleaned; may have several lines.
    pub(crate) message: Option<String>,
    pub(crate) address: Address,
    pub(crate) chat: bool,
    pub(crate) chat_characters: usize,
    pub(crate) guests_allowed: bool,
    pub(crate) entrance: super::Entrance,
    pub(crate) admin: bool,
    /// Players here, this one included.
    pub(crate) online: usize,
}

impl Welcome {
    /// The pass to tell a person of. That of a guest who is about to be replaced would lead nowhere.
    pub(crate) fn lasting_pass(&self) -> Option<Pass> {
        self.pass.filter(|_| self.given_pass != Some(GivenPass::InCommand))
    }
}

/// Where a guest who is coming back has put their pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GivenPass {
    /// It has signed them in.
    InUserName,
    /// The session begins as a new guest, and is about to become the one with that pass.
    InCommand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WithdrawnKind {
    Invite,
    #[serde(untagged)]
    Offer(OfferKind),
}

/// An invitation or an offer came to nothing. Both sides are told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Withdrawn {
    pub(crate) from: Name,
    pub(crate) to: Name,
    pub(crate) kind: WithdrawnKind,
    pub(crate) reason: WithdrawnReason,
    /// `None` for an invitation.
    #[serde(default, rename = "match", skip_serializing_if = "Option::is_none")]
    pub(crate) match_id: Option<MatchId>,
    /// What the player who declined said, cleaned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) message: Option<String>,
    /// It was cancelled because a new invitation to the same player takes its place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_replaced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WithdrawnReason {
    Declined,
    Cancelled,
    Expired,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ChatLine {
    pub(crate) sender: PlayerId,
    pub(crate) from: Name,
    pub(crate) text: Arc<str>,
    pub(crate) room: Room,
    /// Said before this session came: shown as scroll-back, and never rings.
    pub(crate) earlier: bool,
    /// The server tells what `from` has achieved, in words that follow their name.
    pub(crate) is_achievement: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Room {
    Lobby,
    Table,
    Spectators,
}

/// A sentence from the server, free of control codes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Notice {
    pub(crate) kind: NoticeKind,
    pub(crate) text: String,
    /// The match that it is about, if any.
    #[serde(default, rename = "match", skip_serializing_if = "Option::is_none")]
    pub(crate) match_id: Option<MatchId>,
    /// The tournament that has stopped pairing the player, until they join it again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) paused: Option<TournamentCode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NoticeKind {
    Info,
    /// Somebody left, came back to or dropped out of your table.
    Presence,
    /// It is your move in a match that you are not looking at. Rings.
    YourMove,
    /// From the host to everybody. Rings.
    Announcement,
    Trouble,
}

impl NoticeKind {
    pub(crate) fn saying(self, text: impl Into<String>) -> Event {
        Event::Notice(Notice { kind: self, text: text.into(), match_id: None, paused: None })
    }

    pub(crate) fn about(self, id: MatchId, text: impl Into<String>) -> Event {
        Event::Notice(Notice { kind: self, text: text.into(), match_id: Some(id), paused: None })
    }
}
