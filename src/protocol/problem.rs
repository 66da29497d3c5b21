//! A position with a goal: a puzzle, a step of a lesson, or a mistake to try again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{DailyStanding, MatchId, words};
use crate::games::Theme;
use crate::learning::{
    Attempt, AttemptStatus, Day, Exercise, Lesson, PastMistake, Puzzle, PuzzleFilter, Run,
};

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) source: ProblemSource,
    pub(crate) attempt: Attempt,
    /// Once the attempt has ended.
    pub(crate) standing: Option<PuzzleStanding>,
}

#[derive(Clone, Debug)]
pub(crate) enum ProblemSource {
    Puzzle {
        puzzle: &'static Puzzle,
        mode: PuzzleMode,
    },
    /// `step` counts from 0.
    Lesson {
        lesson: &'static Lesson,
        step: usize,
    },
    /// `index` counts from 0.
    Mistake {
        list: Arc<MistakeList>,
        index: usize,
    },
}

/// Why a puzzle was served, which decides what comes after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PuzzleMode {
    Practice(PuzzleFilter),
    Failed(PuzzleFilter),
    Daily(Day),
    /// Once the attempt has ended, the run includes its result.
    Run(Run),
}

/// The mistakes of one review that are worth another try, the deciding one first. It is stored as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MistakeList {
    #[serde(rename = "match")]
    pub(crate) match_id: MatchId,
    pub(crate) mistakes: Vec<PastMistake>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PuzzleStanding {
    /// The player's puzzle rating.
    pub(crate) rating: i32,
    /// By how much this attempt moved it, if it was rated.
    pub(crate) change: Option<i32>,
    pub(crate) daily: Option<DailyStanding>,
}

impl ProblemSource {
    pub(crate) fn exercise(&self) -> Option<Exercise> {
        match self {
            Self::Puzzle { puzzle, .. } => puzzle.exercise(),
            Self::Lesson { lesson, step } => lesson.exercise(*step),
            Self::Mistake { list, index } => list.mistakes.get(*index)?.exercise(),
        }
    }

    pub(crate) fn run(&self) -> Option<Run> {
        if let Self::Puzzle { mode: PuzzleMode::Run(run), .. } = *self { Some(run) } else { None }
    }

    /// The day whose puzzle it is.
    pub(crate) fn day(&self) -> Option<Day> {
        if let Self::Puzzle { mode: PuzzleMode::Daily(day), .. } = *self { Some(day) } else { None }
    }
}

impl Problem {
    pub(crate) fn id(&self) -> String {
        match &self.source {
            ProblemSource::Puzzle { puzzle, .. } => puzzle.id.to_string(),
            ProblemSource::Lesson { lesson, .. } => lesson.id.clone(),
            ProblemSource::Mistake { list, .. } => list.match_id.to_string(),
        }
    }

    pub(crate) fn title(&self) -> String {
        match &self.source {
            ProblemSource::Puzzle { puzzle, mode } => match mode {
                PuzzleMode::Daily(day) => format!("Today's puzzle #{}", day.number()),
                PuzzleMode::Run(_) => "Puzzle run".to_owned(),
                PuzzleMode::Failed(_) => format!("Puzzle {}, once more", puzzle.id),
                PuzzleMode::Practice(PuzzleFilter { theme: Some(_), .. }) => {
                    format!("{}: puzzle {}", puzzle.theme.title, puzzle.id)
                }
                PuzzleMode::Practice(_) => format!("Puzzle {}", puzzle.id),
            },
            ProblemSource::Lesson { lesson, .. } => lesson.title.clone(),
            ProblemSource::Mistake { .. } => "Retry a mistake".to_owned(),
        }
    }

    /// Which of how many, counting from 1, where it is one of a series.
    pub(crate) fn step(&self) -> Option<(usize, usize)> {
        match &self.source {
            ProblemSource::Puzzle { .. } => None,
            ProblemSource::Lesson { lesson, step } => Some((step + 1, lesson.steps.len())),
            ProblemSource::Mistake { list, index } => Some((index + 1, list.mistakes.len())),
        }
    }

    pub(crate) fn is_lesson(&self) -> bool {
        matches!(self.source, ProblemSource::Lesson { .. })
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.attempt.status != AttemptStatus::Solving
    }

    /// The lesson whose last step this is, once that is solved.
    pub(crate) fn finished_lesson(&self) -> Option<&'static Lesson> {
        let ProblemSource::Lesson { lesson, step } = self.source else { return None };
        (self.attempt.status == AttemptStatus::Solved && step + 1 == lesson.steps.len()).then_some(lesson)
    }

    /// The idea that it practises. That is told only once the attempt has ended.
    pub(crate) fn theme(&self) -> Option<&'static Theme> {
        let theme = match &self.source {
            ProblemSource::Puzzle { puzzle, .. } => Some(puzzle.theme),
            ProblemSource::Lesson { lesson, .. } => {
                lesson.game.themes().iter().find(|theme| theme.lesson == Some(lesson.id.as_str()))
            }
            ProblemSource::Mistake { list, index } => list.mistakes.get(*index)?.theme(),
        };
        theme.filter(|_| self.has_ended())
    }

    pub(crate) fn daily(&self) -> Option<&DailyStanding> {
        self.standing.as_ref()?.daily.as_ref()
    }

    /// What to learn from it, as it now stands.
    pub(crate) fn text(&self) -> Option<String> {
        Some(self.paragraphs().join(" ")).filter(|text| !text.is_empty())
    }

    /// The same in parts, the most important first.
    pub(crate) fn paragraphs(&self) -> Vec<String> {
        let attempt = &self.attempt;
        let is_shown = attempt.is_revealed || attempt.status == AttemptStatus::Solved;
        let reason = attempt.explanation.as_ref().and_then(|it| it.reason.clone());
        let teaching = match &self.source {
            ProblemSource::Lesson { lesson, step } => {
                lesson.steps.get(*step).and_then(|step| match attempt.status {
                    _ if is_shown => Some(step.then.clone()),
                    AttemptStatus::Solving => Some(step.say.clone()),
                    _ => (attempt.is_at_first_turn() || reason.is_none()).then(|| step.miss.clone()),
                })
            }
            ProblemSource::Mistake { list, index } if !self.has_ended() && attempt.is_at_first_turn() => {
                let number = attempt.exercise.start.moves().len() + 1;
                let played = list.mistakes.get(*index).map(|mistake| &mistake.played);
                played.map(|played| format!("Move {number} was {played}. Find a better one."))
            }
            _ if is_shown => self.theme().map(|theme| format!("{}: {}", theme.title, theme.moral)),
            _ => None,
        };
        let remark = attempt.remark.clone();
        let parts = match attempt.status {
            // A lesson has its own words for a wrong move in the first turn.
            AttemptStatus::Failed if !is_shown => [teaching.or(reason), remark, None],
            _ if self.is_lesson() => [remark, teaching, attempt.ending_in_words()],
            _ => [remark, attempt.ending_in_words(), teaching],
        };
        parts.into_iter().flatten().collect()
    }

    /// How the game is won, since the game or its size of board may be new to the player. A lesson has its own words.
    pub(crate) fn rule(&self) -> Option<String> {
        let goal = self.attempt.round.view(None).goal();
        (!self.is_lesson()).then(|| format!("The rule: {}", goal.to_lowercase()))
    }

    /// Where the player stands after a puzzle, or in a run.
    pub(crate) fn standing_in_words(&self) -> Vec<String> {
        let Some(run) = self.source.run() else {
            let is_puzzle = matches!(self.source, ProblemSource::Puzzle { .. });
            let rating = self.standing.as_ref().filter(|_| is_puzzle).map(PuzzleStanding::rating_in_words);
            return self.daily().map(DailyStanding::in_words).into_iter().chain(rating).collect();
        };
        let solved = words::count(run.solved, "puzzle");
        let best = run.best();
        vec![match run.lives {
            0 if run.solved > run.best_before => format!("The run is over. You solved {solved}: a new best!"),
            0 => format!("The run is over. You solved {solved}. Your best is {best}."),
            1 => format!("Solved: {}. Lives: 1, the last. Your best: {best}.", run.solved),
            lives => format!("Solved: {}. Lives: {lives}. Your best: {best}.", run.solved),
        }]
    }
}

impl PuzzleStanding {
    /// "Your puzzle rating is 1162 (+12)." A repeated or a hinted try does not change it.
    fn rating_in_words(&self) -> String {
        /// Only a new rating moves this far, and it would look like an error.
        const LEAP: i32 = 100;
        let change = self.change.map_or("no change".to_owned(), |change| format!("{change:+}"));
        let is_leap = self.change.is_some_and(|change| change.abs() >= LEAP);
        let why = if is_leap { " A new rating moves in big steps." } else { "" };
        format!("Your puzzle rating is {} ({change}).{why}", self.rating)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leap_of_the_rating_is_explained() {
        let told =
            |change| PuzzleStanding { rating: 1520, change: Some(change), daily: None }.rating_in_words();
        assert_eq!(told(-12), "Your puzzle rating is 1520 (-12).");
        assert_eq!(told(520), "Your puzzle rating is 1520 (+520). A new rating moves in big steps.");
    }
}
