//! Answers in JSON: an `ok`, or an event named after the query.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::moderation::{Member, Report, Whois};
use super::records::{Leaderboard, Levels, Profile};
use super::table::{Replay, Summary};
use super::tournaments::{Standings, Tournament};
use super::{Player, Terms, Time, each};
use crate::games::GameKind;
use crate::protocol::grammar::{self, CommandSpec};
use crate::protocol::{self, KeyInfo, Name, Paged, SETTINGS, SanctionKind, StoredFeedback};

#[derive(Serialize, JsonSchema)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(in crate::text) enum Answer<'a> {
    Ok(Done<'a>),
    Who {
        players: Vec<Person<'a>>,
        #[serde(flatten)]
        paging: Paging,
        online: usize,
    },
    Whoami {
        #[serde(flatten)]
        player: Player<'a>,
        /// The fingerprint that this session signed in with.
        key: Option<&'a str>,
        admin: bool,
    },
    Top(Leaderboard<'a>),
    Levels(Levels),
    Themes(super::study::Themes),
    Calendar(super::daily::Calendar),
    /// The answer to `status` and to `wait`.
    Status(super::daily::Status),
    Lessons {
        lessons: Vec<super::study::Lesson>,
    },
    History {
        name: &'a str,
        matches: Vec<Summary<'a>>,
        #[serde(flatten)]
        paging: Paging,
    },
    Profile(Profile<'a>),
    Replay(Replay<'a>),
    Matches {
        matches: Vec<OwnMatch<'a>>,
        /// Those that wait for your answer.
        invitations: Vec<Invitation<'a>>,
        /// Your own invitations and tables, and those that you have agreed to, which still wait for somebody.
        waiting: Vec<Pending<'a>>,
        /// The quick match that you wait for.
        quick: Option<QuickTerms>,
    },
    Live {
        matches: Vec<LiveMatch<'a>>,
        recent: Vec<RecentResult<'a>>,
        #[serde(flatten)]
        paging: Paging,
    },
    Challenges {
        challenges: Vec<Challenge<'a>>,
        #[serde(flatten)]
        paging: Paging,
    },
    Tournaments {
        tournaments: Vec<Tournament<'a>>,
    },
    Standings(Standings<'a>),
    Rules(Rules),
    Help {
        commands: Vec<Command>,
    },
    Settings {
        settings: BTreeMap<&'static str, String>,
    },
    Keys {
        keys: Vec<Key<'a>>,
    },
    Blocked {
        names: Vec<&'a str>,
    },
    /// A field for each figure.
    Stats(BTreeMap<&'static str, u64>),
    Reports {
        reports: Vec<Report<'a>>,
        #[serde(flatten)]
        paging: Paging,
    },
    Whois(Whois<'a>),
    Members {
        members: Vec<Member<'a>>,
    },
    Sanctions {
        sanctions: Vec<Sanction<'a>>,
    },
    Feedback {
        messages: Vec<Feedback<'a>>,
        #[serde(flatten)]
        paging: Paging,
    },
}

#[derive(Default, Serialize, JsonSchema)]
pub(in crate::text) struct Done<'a> {
    /// A join, tournament, link, recovery or readmission code, or a pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    /// For people.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    /// The `ssh` line to share.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<&'a str>,
    /// The link that does the same as `line`, if the browser page is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<&'a str>,
    /// Only this machine can use the line.
    #[serde(skip_serializing_if = "Option::is_none")]
    loopback: Option<bool>,
    /// For a guest: the `ssh` line that moves all that they have to a key.
    #[serde(skip_serializing_if = "Option::is_none")]
    link_line: Option<&'a str>,
    /// For a guest who has entered a tournament: their pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    seat_code: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Paging {
    pub(super) page: usize,
    pub(super) more: bool,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Person<'a> {
    #[serde(flatten)]
    player: Player<'a>,
    activity: Activity,
    game: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Activity {
    Lobby,
    Waiting,
    Playing,
    Watching,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct OwnMatch<'a> {
    r#match: &'a str,
    #[serde(flatten)]
    terms: Terms,
    opponents: Vec<&'a str>,
    your_move: bool,
    /// For the next move, in a match of days.
    deadline: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Invitation<'a> {
    from: &'a str,
    #[serde(flatten)]
    terms: Terms,
    seats: usize,
    /// Who moves first, if the sender has chosen.
    starter: Option<&'a str>,
    expires: Time,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Pending<'a> {
    #[serde(flatten)]
    terms: Terms,
    /// Those who have not answered yet.
    invited: Vec<&'a str>,
    open_seats: usize,
    /// The code that takes an open seat.
    code: Option<&'a str>,
    expires: Time,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct QuickTerms {
    game: &'static str,
    size: Option<String>,
    clock: Option<protocol::Clock>,
    days: Option<u8>,
    /// Null if you have not chosen, and so it depends on who comes.
    rated: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct LiveMatch<'a> {
    r#match: &'a str,
    #[serde(flatten)]
    terms: Terms,
    players: Vec<&'a str>,
    watchers: usize,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct RecentResult<'a> {
    r#match: &'a str,
    #[serde(flatten)]
    terms: Terms,
    players: Vec<&'a str>,
    /// An index into `players`; null if nobody won.
    winner: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Challenge<'a> {
    code: &'a str,
    from: &'a str,
    rating: Option<i32>,
    #[serde(flatten)]
    terms: Terms,
    seats: usize,
    open_seats: usize,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Rules {
    game: &'static str,
    title: &'static str,
    text: String,
    notation: &'static str,
    history: &'static str,
    sizes: Vec<String>,
    seats: Vec<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Command {
    name: &'static str,
    usage: &'static str,
    summary: &'static str,
    options: Vec<&'static str>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Key<'a> {
    fingerprint: &'a str,
    added: Time,
    current: bool,
    /// It is a linked browser, and `fingerprint` is the name that `unlink` takes.
    browser: bool,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Sanction<'a> {
    kind: SanctionKind,
    target: &'a str,
    /// For a guest: it covers the guests who first come from this network after it was imposed.
    #[serde(skip_serializing_if = "Option::is_none")]
    guests_at: Option<String>,
    until: Option<Time>,
    reason: &'a str,
    by: &'a str,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Feedback<'a> {
    sent: Time,
    player: &'a str,
    name: &'a str,
    email: &'a str,
    message: &'a str,
}

impl<'a> From<&'a protocol::Answer> for Answer<'a> {
    fn from(answer: &'a protocol::Answer) -> Self {
        use protocol::Answer as Source;
        match answer {
            Source::Ok(message) => Self::Ok(Done { message: message.as_deref(), ..Done::default() }),
            Source::Opened { code, line, url, loopback } => Self::Ok(Done {
                url: url.as_deref(),
                code: Some(code.to_string()),
                line: Some(line),
                loopback: Some(*loopback),
                ..Done::default()
            }),
            Source::Enrolment(it) => Self::Ok(Done {
                code: Some(it.view.standings.card.code.to_string()),
                message: Some(&it.text),
                line: Some(&it.line),
                url: it.url.as_deref(),
                seat_code: it.pass.map(|pass| pass.to_string()),
                ..Done::default()
            }),
            Source::Pass(instructions) => Self::Ok(Done {
                code: Some(instructions.pass.to_string()),
                message: Some("This pass signs you in as this guest. Keep it to yourself."),
                line: Some(&instructions.way_back),
                link_line: Some(&instructions.link_line),
                ..Done::default()
            }),
            // A program is never asked.
            Source::Confirm(_) => Self::Ok(Done::default()),
            Source::ExportLine(line) => Self::Ok(Done { line: Some(line), ..Done::default() }),
            Source::Tournaments(cards) => {
                Self::Tournaments { tournaments: each(cards.iter().map(AsRef::as_ref)) }
            }
            Source::Standings(view) => Self::Standings(view.into()),
            Source::Secret(protocol::Secret { code, instructions, .. }) => {
                Self::Ok(Done { code: Some(code.clone()), message: Some(instructions), ..Done::default() })
            }
            Source::Who { players, online } => Self::Who {
                players: each(players.items.iter().map(|it| &**it)),
                paging: players.into(),
                online: *online,
            },
            Source::WhoAmI { player, key, admin } => {
                Self::Whoami { player: player.into(), key: key.as_deref(), admin: *admin }
            }
            Source::Top(leaders) | Source::TopAgainstComputer(leaders) => Self::Top(leaders.into()),
            Source::Lessons { game, learner } => {
                Self::Lessons { lessons: super::study::lessons(*game, learner) }
            }
            Source::Themes(results) => Self::Themes(results.into()),
            Source::Calendar(calendar) => Self::Calendar(calendar.into()),
            Source::Status(status) => Self::Status(status.into()),
            Source::Levels(ladder) => Self::Levels(ladder.into()),
            Source::History { name, matches } => {
                Self::History { name: name.as_str(), matches: each(&matches.items), paging: matches.into() }
            }
            Source::Profile(profile) => Self::Profile(profile.as_ref().into()),
            Source::Replay(replay) => Self::Replay(replay.as_ref().into()),
            Source::Matches(agenda) => Self::Matches {
                matches: each(&agenda.matches),
                invitations: each(&agenda.invitations),
                waiting: each(&agenda.pending),
                quick: agenda.seeking.map(QuickTerms::from),
            },
            Source::Live { matches, recent } => Self::Live {
                matches: each(&matches.items),
                recent: each(recent.iter().map(AsRef::as_ref)),
                paging: matches.into(),
            },
            Source::Challenges(list) => {
                Self::Challenges { challenges: each(&list.items), paging: list.into() }
            }
            Source::Rules(game) => Self::Rules((*game).into()),
            Source::Help { topic, offered } => {
                Self::Help { commands: each(grammar::about(topic.as_deref(), *offered)) }
            }
            Source::Settings(settings) => {
                Self::Settings { settings: SETTINGS.iter().map(|it| (it.name, (it.get)(settings))).collect() }
            }
            Source::Keys(keys) => Self::Keys { keys: each(keys) },
            Source::Blocked(names) => Self::Blocked { names: names.iter().map(Name::as_str).collect() },
            Source::Stats(figures) => Self::Stats(figures.iter().copied().collect()),
            Source::Reports(reports) => {
                Self::Reports { reports: each(&reports.items), paging: reports.into() }
            }
            Source::Whois(whois) => Self::Whois(whois.as_ref().into()),
            Source::Members(members) => Self::Members { members: each(members) },
            Source::Sanctions(sanctions) => Self::Sanctions { sanctions: each(sanctions) },
            Source::Feedback(messages) => {
                Self::Feedback { messages: each(&messages.items), paging: messages.into() }
            }
        }
    }
}

impl<T> From<&Paged<T>> for Paging {
    fn from(list: &Paged<T>) -> Self {
        Self { page: list.page.number, more: list.more }
    }
}

impl<'a> From<&'a protocol::Person> for Person<'a> {
    fn from(person: &'a protocol::Person) -> Self {
        let (activity, game) = match person.activity {
            protocol::Activity::Lobby => (Activity::Lobby, None),
            protocol::Activity::Waiting(game) => (Activity::Waiting, Some(game.id())),
            protocol::Activity::Playing(game) => (Activity::Playing, Some(game.id())),
            protocol::Activity::Watching(game) => (Activity::Watching, Some(game.id())),
        };
        Self { player: (&person.player).into(), activity, game }
    }
}

impl<'a> From<&'a protocol::OwnMatch> for OwnMatch<'a> {
    fn from(own: &'a protocol::OwnMatch) -> Self {
        let opponents = own.opponents.iter().map(Name::as_str).collect();
        Self {
            r#match: own.id.as_str(),
            terms: Terms::own(own.terms),
            opponents,
            your_move: own.your_move,
            deadline: own.deadline.map(Time::from),
        }
    }
}

impl<'a> From<&'a protocol::Invitation> for Invitation<'a> {
    fn from(invitation: &'a protocol::Invitation) -> Self {
        Self {
            from: invitation.from.as_str(),
            terms: invitation.terms.into(),
            seats: invitation.seats,
            starter: invitation.starter.as_ref().map(Name::as_str),
            expires: invitation.expires.into(),
        }
    }
}

impl<'a> From<&'a protocol::Pending> for Pending<'a> {
    fn from(pending: &'a protocol::Pending) -> Self {
        Self {
            terms: pending.terms.into(),
            invited: pending.awaited.iter().map(Name::as_str).collect(),
            open_seats: pending.open_seats,
            code: pending.code.as_ref().map(|code| code.as_str()),
            expires: pending.expires.into(),
        }
    }
}

impl From<protocol::QuickTerms> for QuickTerms {
    fn from(wanted: protocol::QuickTerms) -> Self {
        let Terms { game, size, clock, days, .. } = wanted.terms.into();
        Self { game, size, clock, days, rated: wanted.rated }
    }
}

impl<'a> From<&'a protocol::LiveMatch> for LiveMatch<'a> {
    fn from(live: &'a protocol::LiveMatch) -> Self {
        let players = live.players.iter().map(|(name, _)| name.as_str()).collect();
        Self { r#match: live.id.as_str(), terms: live.terms.into(), players, watchers: live.spectators }
    }
}

impl<'a> From<&'a protocol::RecentResult> for RecentResult<'a> {
    fn from(result: &'a protocol::RecentResult) -> Self {
        let players = result.seats.iter().map(|seat| seat.name.as_str()).collect();
        let winner = result.outcome.winner.map(|seat| seat.index());
        Self { r#match: result.id.as_str(), terms: result.terms.into(), players, winner }
    }
}

impl<'a> From<&'a protocol::Challenge> for Challenge<'a> {
    fn from(challenge: &'a protocol::Challenge) -> Self {
        let protocol::Challenge { rating, terms, seats, open_seats, .. } = *challenge;
        let code = challenge.code.as_str();
        let from = challenge.from.as_str();
        Self { code, from, rating: rating.map(|it| it.points), terms: terms.into(), seats, open_seats }
    }
}

impl From<GameKind> for Rules {
    fn from(game: GameKind) -> Self {
        let rules = game.rules();
        Self {
            game: game.id(),
            title: game.title(),
            text: rules.paragraphs.join("\n"),
            notation: game.move_help(),
            history: rules.history,
            sizes: game.sizes().iter().map(ToString::to_string).collect(),
            seats: game.seats().collect(),
        }
    }
}

impl From<&CommandSpec> for Command {
    fn from(spec: &CommandSpec) -> Self {
        let options = spec.options().map(|option| option.name).collect();
        Self { name: spec.name, usage: spec.usage, summary: spec.summary, options }
    }
}

impl<'a> From<&'a KeyInfo> for Key<'a> {
    fn from(key: &'a KeyInfo) -> Self {
        Self {
            fingerprint: &key.fingerprint,
            added: key.added.into(),
            current: key.current,
            browser: key.is_browser,
        }
    }
}

impl<'a> From<&'a protocol::Sanction> for Sanction<'a> {
    fn from(
        protocol::Sanction { kind, target, guests_at, until, reason, by }: &'a protocol::Sanction,
    ) -> Self {
        let guests_at = guests_at.map(|network| network.to_string());
        Self { kind: *kind, target, guests_at, until: until.map(Time::from), reason, by: by.as_str() }
    }
}

impl<'a> From<&'a StoredFeedback> for Feedback<'a> {
    fn from(StoredFeedback { sent, player, feedback }: &'a StoredFeedback) -> Self {
        let protocol::Feedback { name, email, message } = feedback;
        Self { sent: (*sent).into(), player: player.as_str(), name, email, message }
    }
}
