//! Leaderboards, ladders and profiles in JSON.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::answers::Paging;
use super::tournaments::Placing;
use super::{Time, each};
use crate::protocol::{self, Ladder, LadderRow, Leaders, LevelRecord, Record};
use crate::text::leader_rows;

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Leaderboard<'a> {
    game: &'static str,
    /// Your own row follows the page if it is not on it.
    players: Vec<Leader<'a>>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
struct Leader<'a> {
    rank: Option<usize>,
    name: &'a str,
    bot: bool,
    #[serde(flatten)]
    rating: Rating,
    #[serde(flatten)]
    record: Record,
    /// Only against the computer: the highest level beaten unaided, which the record is against.
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Levels {
    game: &'static str,
    /// Weakest first.
    levels: Vec<Level>,
}

#[derive(Serialize, JsonSchema)]
struct Level {
    number: usize,
    name: &'static str,
    habit: &'static str,
    rating: u32,
    /// You have beaten it unaided.
    beaten: bool,
    #[serde(flatten)]
    record: LevelRecord,
}

#[derive(Serialize, JsonSchema)]
struct Rating {
    rating: Option<i32>,
    provisional: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Profile<'a> {
    name: &'a str,
    bot: bool,
    joined: Time,
    games: Vec<GameProfile<'a>>,
    rivals: Vec<Rival<'a>>,
    /// The latest, newest first.
    tournaments: Vec<Placing>,
    learning: super::study::Learning,
}

#[derive(Serialize, JsonSchema)]
struct GameProfile<'a> {
    game: &'static str,
    #[serde(flatten)]
    rating: Rating,
    #[serde(flatten)]
    rated: Record,
    streak: u32,
    best_streak: u32,
    /// The rating after each of the latest rated matches, oldest first.
    graph: &'a [i32],
    casual: Record,
    /// The highest level beaten unaided.
    beaten: Option<&'static str>,
    /// By level.
    computer: BTreeMap<&'static str, LevelRecord>,
}

#[derive(Serialize, JsonSchema)]
struct Rival<'a> {
    name: &'a str,
    #[serde(flatten)]
    record: Record,
}

impl<'a> From<&'a Leaders> for Leaderboard<'a> {
    fn from(leaders: &'a Leaders) -> Self {
        Self { game: leaders.game.id(), players: each(leader_rows(leaders)), paging: (&leaders.rows).into() }
    }
}

impl From<&Ladder> for Levels {
    fn from(ladder: &Ladder) -> Self {
        let level = |LadderRow { number, rung, beaten, record }| Level {
            number,
            name: rung.level.id(),
            habit: rung.habit,
            rating: rung.rating,
            beaten,
            record,
        };
        Self { game: ladder.game.id(), levels: ladder.rows().map(level).collect() }
    }
}

impl<'a> From<&'a protocol::Leader> for Leader<'a> {
    fn from(leader: &'a protocol::Leader) -> Self {
        let protocol::Leader { rank, bot, rating, level, record, .. } = *leader;
        Self {
            rank,
            name: leader.name.as_str(),
            bot,
            rating: rating.into(),
            record,
            level: level.map(|it| it.id()),
        }
    }
}

impl From<Option<protocol::Rating>> for Rating {
    fn from(rating: Option<protocol::Rating>) -> Self {
        Self { rating: rating.map(|it| it.points), provisional: rating.map(|it| it.provisional) }
    }
}

impl<'a> From<&'a protocol::Profile> for Profile<'a> {
    fn from(profile: &'a protocol::Profile) -> Self {
        Self {
            name: profile.name.as_str(),
            bot: profile.bot,
            joined: profile.joined.into(),
            games: each(&profile.games),
            tournaments: each(&profile.tournaments),
            learning: profile.learner.as_ref().into(),
            rivals: profile
                .rivals
                .iter()
                .map(|(name, record)| Rival { name: name.as_str(), record: *record })
                .collect(),
        }
    }
}

impl<'a> From<&'a protocol::GameProfile> for GameProfile<'a> {
    fn from(game: &'a protocol::GameProfile) -> Self {
        Self {
            game: game.game.id(),
            rating: game.rating.into(),
            rated: game.record,
            streak: game.streak,
            best_streak: game.best_streak,
            graph: &game.graph,
            casual: game.casual,
            beaten: game.beaten.map(|level| level.id()),
            computer: game.against_computer.iter().map(|(level, record)| (level.id(), *record)).collect(),
        }
    }
}
