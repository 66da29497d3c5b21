//! Reads the lessons, which each game keeps in its `lessons.toml`. The conformance suite proves what they claim.

use std::sync::LazyLock;

use serde::Deserialize;

use super::attempt::{Exercise, Goal};
use crate::games::{GameKind, Level, Move, Round, Seat, Size, Variant};

/// A few exercises that teach one idea.
#[derive(Debug, PartialEq)]
pub(crate) struct Lesson {
    /// It is stored with a player's progress, so it can never change, and no two games may share one.
    pub(crate) id: String,
    pub(crate) game: GameKind,
    pub(crate) title: String,
    /// The level that it teaches a player to beat.
    pub(crate) beats: Level,
    /// The board on which to play that level, if not the usual one.
    pub(crate) size: Option<Size>,
    pub(crate) steps: Vec<LessonStep>,
}

/// One position of a lesson, and what is said about it.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LessonStep {
    size: Option<Size>,
    /// The cards as shuffled, in a game that has cards.
    deal: Option<String>,
    /// The moves that lead to the position.
    moves: String,
    /// The least value that solves the step. A game with secrets has no values, so it leaves this out.
    target: Option<i32>,
    /// With a `target`, every right first move. Without one, an entry for each move of the turn, which lists
    /// the right choices for that move.
    pub(super) right: Vec<String>,
    /// How many turns the player must find: 1 unless given.
    turns: Option<usize>,
    /// The chains that the position has, where the text relies on them. Only the tests read it.
    pub(super) chains: Option<String>,
    /// Shown before the move.
    pub(crate) say: String,
    /// Shown after a right move.
    pub(crate) then: String,
    /// Shown after a wrong move, before the opponent has replied to it.
    pub(crate) miss: String,
}

/// A game's `lessons.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LessonFile {
    /// The place of this game's lessons among those of all games, lowest first.
    order: u32,
    lesson: Vec<LessonEntry>,
}

/// A [`Lesson`] as its file has it, without the game.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LessonEntry {
    id: String,
    title: String,
    beats: Level,
    size: Option<Size>,
    step: Vec<LessonStep>,
}

/// The lessons of one game.
pub(super) struct GameLessons {
    order: u32,
    pub(super) lessons: Vec<Lesson>,
}

impl GameLessons {
    /// Reads the text of a `lessons.toml`.
    pub(super) fn read(game: GameKind, text: &str) -> Result<Self, String> {
        let file: LessonFile = toml::from_str(text).map_err(|fault| fault.to_string())?;
        let lessons = file.lesson.into_iter().map(|LessonEntry { id, title, beats, size, step }| Lesson {
            id,
            game,
            title,
            beats,
            size,
            steps: step,
        });
        Ok(Self { order: file.order, lessons: lessons.collect() })
    }
}

impl Lesson {
    /// The lessons of every game, in the order in which to take them.
    pub(crate) fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Lesson>> = LazyLock::new(|| {
            // The files are compiled in, and the conformance suite fails for one that cannot be read.
            let read = |&game: &GameKind| GameLessons::read(game, game.course().lessons).ok();
            let mut games: Vec<_> = GameKind::ALL.iter().filter_map(read).collect();
            games.sort_by_key(|game| game.order);
            games.into_iter().flat_map(|game| game.lessons).collect()
        });
        &ALL
    }

    /// Those of one game, or all.
    pub(crate) fn of(game: Option<GameKind>) -> impl Iterator<Item = &'static Self> {
        Self::all().iter().filter(move |lesson| game.is_none_or(|game| lesson.game == game))
    }

    /// Finds one by its id, or by its number in [`Lesson::all`], counting from 1.
    pub(crate) fn find(name: &str) -> Option<&'static Self> {
        let numbered = || Self::all().get(name.parse::<usize>().ok()?.checked_sub(1)?);
        Self::all().iter().find(|lesson| lesson.id.eq_ignore_ascii_case(name)).or_else(numbered)
    }

    /// The lesson after this one.
    pub(crate) fn following(&self) -> Option<&'static Self> {
        Self::all().iter().skip_while(|lesson| lesson.id != self.id).nth(1)
    }

    /// The position and the goal of a step, counting from 0.
    pub(crate) fn exercise(&self, step: usize) -> Option<Exercise> {
        let step = self.steps.get(step)?;
        let start = step.position(self.game)?;
        let goal = match step.target {
            Some(target) => Goal::Value(target),
            None => Goal::Moves(step.right_choices(&start)?),
        };
        Some(Exercise { start, goal, turns: Some(step.turns.unwrap_or(1)) })
    }
}

impl LessonStep {
    fn position(&self, game: GameKind) -> Option<Round> {
        let mut round = Round::new(Variant { game, size: self.size, seats: 2 }, Seat::FIRST).ok()?;
        if let Some(deal) = &self.deal {
            let chance = round.parse_chance(deal).ok()?;
            round.apply_chance(&chance).ok()?;
        }
        for text in self.moves.split_whitespace() {
            let play = round.parse_move(text).ok()?;
            round.advance(play).ok()?;
        }
        Some(round)
    }

    /// For each move of the turn, the choices that are right.
    fn right_choices(&self, start: &Round) -> Option<Vec<Vec<Move>>> {
        let read =
            |choices: &String| choices.split_whitespace().map(|text| start.parse_move(text).ok()).collect();
        self.right.iter().map(read).collect()
    }
}
