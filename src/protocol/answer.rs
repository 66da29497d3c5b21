//! What a command that was carried out says back.

use std::sync::Arc;

use super::{
    Address, Agenda, Challenge, Confirmation, Enrolment, JoinCode, KeyInfo, Ladder, Leaders, LiveMatch,
    MatchSummary, Member, Name, Paged, Person, Player, Profile, RecentResult, Replay, Report, Sanction,
    Settings, StandingsView, StoredFeedback, TournamentCard, Whois,
};
use crate::games::GameKind;
use crate::learning::{Learner, ThemeResults};

/// In JSON, `Ok`, `Opened`, `Secret`, `Pass`, `Enrolment` and `ExportLine` are an `ok`; the others are an event named after their query.
#[derive(Clone, Debug)]
pub(crate) enum Answer {
    /// With a sentence where nothing else would show what happened.
    Ok(Option<String>),
    /// `line` is the `ssh` line to share.
    Opened {
        code: JoinCode,
        line: String,
        /// The link that does the same, if the browser page is on.
        url: Option<String>,
        loopback: bool,
    },
    Secret(Secret),
    /// A guest's own pass.
    Pass(Box<super::PassInstructions>),
    /// The command was not carried out: the player must say yes first.
    Confirm(Box<Confirmation>),
    Enrolment(Box<Enrolment>),
    /// The `ssh` line that saves an export.
    ExportLine(String),
    Who {
        players: Paged<Arc<Person>>,
        online: usize,
    },
    /// `key` is the fingerprint that this session signed in with.
    WhoAmI {
        player: Player,
        key: Option<String>,
        admin: bool,
    },
    Top(Leaders),
    TopAgainstComputer(Leaders),
    Levels(Ladder),
    Lessons {
        game: Option<GameKind>,
        learner: Arc<Learner>,
    },
    Themes(ThemeResults),
    Calendar(super::Calendar),
    /// The answer to `status` and to `wait`.
    Status(super::PlayerStatus),
    History {
        name: Name,
        matches: Paged<MatchSummary>,
    },
    Profile(Box<Profile>),
    Replay(Arc<Replay>),
    Matches(Arc<Agenda>),
    Live {
        matches: Paged<LiveMatch>,
        /// Newest first.
        recent: Vec<Arc<RecentResult>>,
    },
    Challenges(Paged<Challenge>),
    Tournaments(Vec<Arc<TournamentCard>>),
    Standings(StandingsView),
    Rules(GameKind),
    /// The faces take the words from the grammar. `topic` is a command's name.
    Help {
        topic: Option<String>,
        offered: super::grammar::CommandSet,
    },
    Settings(Settings),
    Keys(Vec<KeyInfo>),
    Blocked(Vec<Name>),
    /// Each figure under its JSON field name.
    Stats(Vec<(&'static str, u64)>),
    Reports(Paged<Report>),
    Whois(Box<Whois>),
    Members(Vec<Member>),
    Sanctions(Vec<Sanction>),
    Feedback(Paged<StoredFeedback>),
}

impl Answer {
    pub(crate) const DONE: Self = Self::Ok(None);

    pub(crate) fn saying(text: impl Into<String>) -> Self {
        Self::Ok(Some(text.into()))
    }

    /// For the host of the open table with this code.
    pub(crate) fn opened(code: JoinCode, server: &Address) -> Self {
        Self::Opened {
            code,
            line: server.join_line(code),
            url: server.join_url(code),
            loopback: server.loopback,
        }
    }
}

/// A code that is shown only once.
#[derive(Clone, Debug)]
pub(crate) struct Secret {
    pub(crate) kind: SecretKind,
    pub(crate) code: String,
    /// Sentences that say how to use the code, and that include it.
    pub(crate) instructions: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SecretKind {
    Link,
    Recovery,
    /// Takes over the entry of the guest with this name in a tournament.
    Readmission(Name),
}
