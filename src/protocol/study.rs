//! What a player studies away from a match: a puzzle, a step of a lesson, or the analysis board.

use std::sync::Arc;

use super::{Address, MatchId, Problem, Proposal, SeatWish, Terms, words};
use crate::games::{GameKind, Move, PlayerNames, Theme, View};
use crate::learning::{
    Day, Exploration, Learner, Lesson, PastMistake, PuzzleFilter, PuzzleId, SavedPosition,
};

/// `move`, `hint`, `board`, `undo`, `restart`, `next` and `leave` work in a study too.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StudyCommand {
    Puzzle(WantedPuzzle),
    /// Without one, the first that is not done.
    Lesson(Option<&'static Lesson>),
    /// A person is asked first, if seeing it would cost them something.
    Solution,
    /// The answer yes to that question.
    SolutionAtAnyCost,
    /// The mistakes of the latest review.
    Retry,
    Explore(ExploreFrom),
    /// A level as typed, or `off`; without one, the next to beat.
    Versus(Option<String>),
    /// Goes to another move of the analysis board's line.
    Step(StepTo),
}

impl StudyCommand {
    /// A puzzle of this theme.
    pub(crate) fn drill(theme: &Theme) -> Self {
        Self::Puzzle(WantedPuzzle::Next(PuzzleFilter::of_theme(theme)))
    }
}

/// The line that [`StudyCommand::drill`] is typed as.
pub(crate) fn drill_line(theme: &Theme) -> String {
    format!("puzzle {} --theme {}", theme.game, theme.id)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WantedPuzzle {
    /// One near the player's rating.
    Next(PuzzleFilter),
    /// One that the player has failed, and not solved since.
    Failed(PuzzleFilter),
    /// Starts a run, or goes on with the one that was left.
    Run(Option<GameKind>),
    Daily,
    Id(PuzzleId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ExploreFrom {
    /// The problem or the match of days in hand, or else the board as the player last left it.
    Here,
    /// An empty board, or one after some moves.
    Position(SavedPosition),
    /// `round` counts from 1. Without them, the end of the last round.
    Match { id: MatchId, round: Option<usize>, ply: Option<usize> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepTo {
    Next,
    Previous,
    /// The position after so many moves, or the last one.
    After(usize),
}

#[derive(Clone, Debug)]
pub(crate) enum Study {
    Problem(Arc<Problem>),
    Board(Arc<AnalysisBoard>),
}

/// Why a study was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StudyCause {
    Opened,
    /// Moves were added.
    Moved,
    /// `board`, `undo`, `step`, `restart` or `versus`.
    Asked,
}

impl Study {
    pub(crate) fn cast(&self) -> PlayerNames {
        match self {
            Self::Problem(problem) => problem.attempt.exercise.cast(),
            Self::Board(board) => board.exploration.cast(),
        }
    }

    pub(crate) fn view(&self) -> View {
        match self {
            Self::Problem(problem) => problem.attempt.view(),
            Self::Board(board) => board.exploration.view(),
        }
    }
}

/// The analysis board, as one player has it open.
#[derive(Clone, Debug)]
pub(crate) struct AnalysisBoard {
    pub(crate) exploration: Exploration,
    /// The player's unfinished match from which it was opened. The engine is then off, and nothing is shared.
    pub(crate) own_match: Option<MatchId>,
    /// The server's address, for the line to share.
    pub(crate) address: Address,
}

impl AnalysisBoard {
    pub(crate) const ENGINE_OFF: &str =
        "This match is still being played, so the computer gives no help here.";

    /// The `ssh` line that opens the position for a friend.
    pub(crate) fn share(&self) -> Option<String> {
        let round = &self.exploration.round;
        let mut command = format!("explore {}", round.variant().game);
        if let Some(size) = round.variant().size {
            command += &format!(" --size {size}");
        }
        let moves: Vec<_> = round.moves().iter().map(Move::to_string).collect();
        if !moves.is_empty() {
            command += &format!(" --moves {}", moves.join(","));
        }
        self.own_match.is_none().then(|| self.address.line_running(&command))
    }

    /// The link that opens the same position, if the browser page is on.
    pub(crate) fn url(&self) -> Option<String> {
        let round = &self.exploration.round;
        let moves: Vec<_> = round.moves().iter().map(Move::to_string).collect();
        let path = format!("explore/{}/{}/{}", round.variant().game, round.variant().size?, moves.join(","));
        self.address.url(&path).filter(|_| self.own_match.is_none())
    }
}

/// What decided a loss, as the reason for offering a lesson.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LossCause {
    /// A sentence or two.
    pub(crate) reason: String,
    /// The theme to practise, and the number of the move, counting from 1. A game with secrets has neither.
    pub(crate) mistake: Option<(&'static Theme, usize)>,
    /// The mistakes that the search came across and that are worth another try.
    pub(crate) to_retry: Vec<PastMistake>,
}

impl LossCause {
    pub(crate) fn theme(&self) -> Option<&'static Theme> {
        self.mistake.map(|(theme, _)| theme)
    }

    /// The reason, after the number of its move.
    pub(crate) fn sentence(&self) -> String {
        match self.mistake {
            Some((_, number)) => format!("Move {number} was a mistake. {}", self.reason),
            None => self.reason.clone(),
        }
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
        ("Daily streak", format!("{} (best: {})", learner.streak(today), learner.daily.best_streak)),
    ]
}
