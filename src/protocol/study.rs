//! What a player studies away from a match: a puzzle, a step of a lesson, or the analysis board.

use std::sync::Arc;

use super::{MatchId, Proposal, Reviewed, SeatWish, Terms, words};
use crate::games::{GameKind, PlayerNames, Size, View};
use crate::learning::{Attempt, AttemptStatus, Day, Exploration, Learner, Lesson, Puzzle, PuzzleId};

/// `move`, `hint`, `board`, `undo`, `restart`, `next` and `leave` work in a study too.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StudyCommand {
    Puzzle(WantedPuzzle),
    /// Without one, the first that is not done.
    Lesson(Option<&'static Lesson>),
    Solution,
    /// The proven mistakes of the latest review.
    Retry,
    Explore(ExploreFrom),
    /// A level as typed, or `off`; without one, the next to beat.
    Versus(Option<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WantedPuzzle {
    /// One near the player's rating.
    Next(Option<GameKind>),
    Daily,
    Id(PuzzleId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExploreFrom {
    /// The problem in hand, or else an empty board.
    Here,
    Empty(GameKind, Option<Size>),
    /// `round` counts from 1. Without them, the end of the last round.
    Match {
        id: MatchId,
        round: Option<usize>,
        ply: Option<usize>,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Study {
    Problem(Arc<Problem>),
    Board(Arc<Exploration>),
}

/// Why a study was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StudyCause {
    Opened,
    /// Moves were added.
    Moved,
    /// `board`, `undo`, `restart` or `versus`.
    Asked,
}

/// A position with a goal.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) source: ProblemSource,
    pub(crate) attempt: Attempt,
    /// Once the attempt has ended.
    pub(crate) standing: Option<PuzzleStanding>,
}

#[derive(Clone, Debug)]
pub(crate) enum ProblemSource {
    /// `day` is set for a daily puzzle.
    Puzzle { puzzle: &'static Puzzle, day: Option<Day> },
    /// `step` counts from 0.
    Lesson { lesson: &'static Lesson, step: usize },
    /// `index` is among [`Reviewed::mistakes`].
    Mistake { reviewed: Arc<Reviewed>, index: usize },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PuzzleStanding {
    /// The player's puzzle rating.
    pub(crate) rating: i32,
    /// By how much this attempt moved it, if it was rated.
    pub(crate) change: Option<i32>,
    /// For the daily puzzle: the streak, and a line to paste that gives nothing away.
    pub(crate) daily: Option<(u32, String)>,
    pub(crate) is_daily_forfeited: bool,
}

/// Today's puzzle, as the lobby shows it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DailyPuzzle {
    pub(crate) day: Day,
    pub(crate) view: View,
    pub(crate) cast: PlayerNames,
    pub(crate) goal: String,
    pub(crate) solvers: u32,
}

impl Study {
    pub(crate) fn cast(&self) -> PlayerNames {
        match self {
            Self::Problem(problem) => problem.attempt.exercise.cast(),
            Self::Board(board) => board.cast(),
        }
    }

    pub(crate) fn view(&self) -> View {
        match self {
            Self::Problem(problem) => problem.attempt.view(),
            Self::Board(board) => board.view(),
        }
    }
}

impl Problem {
    pub(crate) fn id(&self) -> String {
        match &self.source {
            ProblemSource::Puzzle { puzzle, .. } => puzzle.id.to_string(),
            ProblemSource::Lesson { lesson, .. } => lesson.id.clone(),
            ProblemSource::Mistake { reviewed, .. } => reviewed.replay.summary.id.to_string(),
        }
    }

    pub(crate) fn title(&self) -> String {
        match &self.source {
            ProblemSource::Puzzle { day: Some(_), .. } => "Today's puzzle".to_owned(),
            ProblemSource::Puzzle { puzzle, .. } => format!("Puzzle {}", puzzle.id),
            ProblemSource::Lesson { lesson, .. } => lesson.title.clone(),
            ProblemSource::Mistake { .. } => "Retry a mistake".to_owned(),
        }
    }

    /// Which of how many, counting from 1, where it is one of a series.
    pub(crate) fn step(&self) -> Option<(usize, usize)> {
        match &self.source {
            ProblemSource::Puzzle { .. } => None,
            ProblemSource::Lesson { lesson, step } => Some((step + 1, lesson.steps.len())),
            ProblemSource::Mistake { reviewed, index } => Some((index + 1, reviewed.mistakes().len())),
        }
    }

    pub(crate) fn is_lesson(&self) -> bool {
        matches!(self.source, ProblemSource::Lesson { .. })
    }

    /// The lesson whose last step this is, once that is solved.
    pub(crate) fn finished_lesson(&self) -> Option<&'static Lesson> {
        let ProblemSource::Lesson { lesson, step } = self.source else { return None };
        (self.attempt.status == AttemptStatus::Solved && step + 1 == lesson.steps.len()).then_some(lesson)
    }

    /// What to learn from it, as it now stands.
    pub(crate) fn text(&self) -> Option<String> {
        let Attempt { status, remark, is_revealed, .. } = &self.attempt;
        let is_shown = *is_revealed || *status == AttemptStatus::Solved;
        let own = match &self.source {
            ProblemSource::Puzzle { puzzle, .. } => is_shown.then(|| puzzle.theme.moral.to_owned()),
            ProblemSource::Lesson { lesson, step } => lesson.steps.get(*step).map(|step| match status {
                _ if is_shown => step.then.clone(),
                AttemptStatus::Solving => step.say.clone(),
                _ => step.miss.clone(),
            }),
            ProblemSource::Mistake { reviewed, index } if *status == AttemptStatus::Solving => {
                let at = *reviewed.mistakes().get(*index)?;
                Some(format!("Move {} was {}. Find a better one.", at + 1, reviewed.review.steps[at].played))
            }
            ProblemSource::Mistake { .. } => None,
        };
        [remark.clone(), own].into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
    }
}

impl PuzzleStanding {
    pub(crate) fn streak_in_words(&self) -> Option<String> {
        let why =
            if self.is_daily_forfeited { "You saw the solution, so today does not count. " } else { "" };
        self.daily.as_ref().map(|(streak, _)| format!("{why}Your streak is {streak}."))
    }

    /// "Puzzle rating 1162 (+162)." A repeated or a hinted try has none.
    pub(crate) fn rating_in_words(&self) -> String {
        let change = self.change.map_or("this try was unrated".to_owned(), |change| format!("{change:+}"));
        format!("Puzzle rating {} ({change}).", self.rating)
    }
}

/// The match that a lesson ends by offering.
pub(crate) fn match_after(lesson: &Lesson) -> Proposal {
    let size = lesson.game.size_against(lesson.beats, lesson.size.or(lesson.game.default_size()));
    let terms = Terms { size, ..Terms::standard(lesson.game) };
    Proposal::new(terms, vec![SeatWish::Me { mark: None }, SeatWish::Computer(lesson.beats)])
}

/// The line that starts that match.
pub(crate) fn command_after(lesson: &Lesson) -> String {
    let size = match_after(lesson).terms.size.filter(|size| Some(*size) != lesson.game.default_size());
    let size = size.map(|size| format!(" --size {size}")).unwrap_or_default();
    format!("play {} --level {}{size}", lesson.game, lesson.game.level_number(lesson.beats))
}

/// "level 5 (miser)"
pub(crate) fn level_after(lesson: &Lesson) -> String {
    words::level(lesson.game, lesson.beats)
}

/// A player's way through lessons and puzzles, as terms and their values.
pub(crate) fn learning_in_words(learner: &Learner, today: Day) -> [(&'static str, String); 3] {
    let puzzles = match learner.is_rated() {
        true => format!("rated {}, {} solved", learner.strength().points(), learner.solved),
        false => "not rated yet".to_owned(),
    };
    [
        ("Lessons", format!("{} of {}", learner.lessons_done(), Lesson::all().len())),
        ("Puzzles", puzzles),
        ("Daily streak", format!("{} now, {} at best", learner.streak(today), learner.best_streak)),
    ]
}
