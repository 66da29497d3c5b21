//! The lessons, which `lessons.toml` holds. The tests prove what it claims.

use std::sync::LazyLock;

use serde::Deserialize;

use super::attempt::{Exercise, Goal};
use crate::games::{GameKind, Level, Round, Seat, Size, Variant};

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lesson {
    /// It is stored with a player's progress, so it can never change.
    pub(crate) id: String,
    pub(crate) game: GameKind,
    pub(crate) title: String,
    /// The level that it teaches a player to beat, and on which board.
    pub(crate) beats: Level,
    pub(crate) size: Option<Size>,
    #[serde(rename = "step")]
    pub(crate) steps: Vec<LessonStep>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LessonStep {
    size: Option<Size>,
    /// In a game with a shuffle, that.
    deal: Option<String>,
    moves: String,
    /// The least value that will do. Without one, `right` lists the right moves of the whole turn.
    target: Option<i32>,
    /// Every right first move.
    pub(super) right: Vec<String>,
    turns: Option<usize>,
    /// What `chains` says of the position, where the words rest on that.
    pub(super) chains: Option<String>,
    /// Before the move, after a right one, and after a wrong one.
    pub(crate) say: String,
    pub(crate) then: String,
    pub(crate) miss: String,
}

impl Lesson {
    /// In the order in which to take them.
    pub(crate) fn all() -> &'static [Self] {
        #[derive(Default, Deserialize)]
        struct File {
            lesson: Vec<Lesson>,
        }
        static FILE: LazyLock<File> =
            LazyLock::new(|| toml::from_str(include_str!("lessons.toml")).unwrap_or_default());
        &FILE.lesson
    }

    /// Those of one game, or all.
    pub(crate) fn of(game: Option<GameKind>) -> impl Iterator<Item = &'static Self> {
        Self::all().iter().filter(move |lesson| game.is_none_or(|game| lesson.game == game))
    }

    /// By its id, or its number in [`Lesson::all`].
    pub(crate) fn find(name: &str) -> Option<&'static Self> {
        let numbered = || Self::all().get(name.parse::<usize>().ok()?.checked_sub(1)?);
        Self::all().iter().find(|lesson| lesson.id.eq_ignore_ascii_case(name)).or_else(numbered)
    }

    pub(crate) fn following(&self) -> Option<&'static Self> {
        Self::all().iter().skip_while(|lesson| lesson.id != self.id).nth(1)
    }

    pub(crate) fn exercise(&self, step: usize) -> Option<Exercise> {
        let step = self.steps.get(step)?;
        let mut start =
            Round::new(Variant { game: self.game, size: step.size, seats: 2 }, Seat::FIRST).ok()?;
        if let Some(deal) = &step.deal {
            start.apply_chance(&start.parse_chance(deal).ok()?).ok()?;
        }
        for play in step.moves.split_whitespace() {
            start.advance(start.parse_move(play).ok()?).ok()?;
        }
        let moves = |text: &String| text.split_whitespace().map(|play| start.parse_move(play).ok()).collect();
        let goal = match step.target {
            Some(target) => Goal::Value(target),
            None => Goal::Moves(step.right.iter().map(moves).collect::<Option<_>>()?),
        };
        Some(Exercise { start, goal, turns: step.turns.or(Some(1)) })
    }
}
