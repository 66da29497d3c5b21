//! The keys of a problem and of the analysis board.

use super::{Focus, StudyPage};
use crate::games::Theme;
use crate::learning::{AttemptStatus, Lesson, Run};
use crate::protocol::{AnalysisBoard, Problem, ProblemSource, PuzzleMode, Study};
use crate::ui::boards::{self, BoardInput};
use crate::ui::prelude::*;

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// Any key with which moves are made.
    Board,
    Step,
    Jump,
    Focus(Focus),
    Overlay,
    Hint,
    Engine,
    Solution,
    Punishment,
    Restart,
    Undo,
    Next,
    Explore,
    OtherGame,
    Versus,
    ChangeLevel,
    Share,
    Calendar,
    Drill(&'static Theme),
    NewRun(Run),
    Lesson(&'static Lesson),
    PlayLevel(&'static Lesson),
    Leave,
}

impl StudyPage {
    pub(super) fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        if self.takes_moves() {
            let board = boards::of(&self.view);
            let need_enter = board.keys().need_enter;
            let adjust = |key: KeyHelp| match self.focus {
                Focus::Moves if key.keys.contains(Key::Left) => KeyHelp::new(Keys::NONE, "", ""),
                // The footer keeps only the keys that a move needs, to make room for the study's own.
                _ => KeyHelp { in_footer: key.essential, essential: key.essential && !need_enter, ..key },
            };
            BoardInput::bind(board, &mut keys, Action::Board, adjust);
        }
        match &self.study {
            Study::Problem(problem) if problem.has_ended() => bind_ended_problem(problem, &mut keys),
            Study::Problem(problem) => bind_open_problem(problem, &mut keys),
            Study::Board(board) => self.bind_board(board, &mut keys),
        }
        if let Some(overlay) = self.view.game().overlay() {
            keys.add('s', Action::Overlay, "S", overlay.name).about(overlay.key_help).in_footer =
                self.takes_moves();
        }
        keys.add_back(Action::Leave);
        keys
    }

    fn bind_board(&self, board: &AnalysisBoard, keys: &mut Keymap<Action>) {
        if self.focus == Focus::Moves || !self.takes_moves() {
            bind_steps(keys);
        }
        match self.focus {
            _ if !self.takes_moves() => {}
            Focus::Board => {
                keys.add(TABS, Action::Focus(Focus::Moves), "Tab", "moves")
                    .about("let Left and Right step through the moves")
                    .in_footer = !board.exploration.line.is_empty();
            }
            Focus::Moves => {
                keys.add(TABS, Action::Focus(Focus::Board), "Tab", "board")
                    .about("let the arrows choose a move");
                if keys.action_for(Key::Up).is_none() {
                    keys.alias(UP_DOWN, Action::Focus(Focus::Board));
                }
            }
        }
        keys.add(&[Key::Home, Key::End][..], Action::Jump, "Home End", "first or last move").not_in_footer();
        keys.add('u', Action::Undo, "U", "undo").about("go back one move").in_footer =
            self.focus == Focus::Board && !board.exploration.line.is_empty();
        if board.own_match.is_none() {
            keys.add('t', Action::Engine, "T", "values")
                .about("show or hide what each move is worth")
                .essential();
            keys.add('n', Action::OtherGame, "N", "other game")
                .about("open an empty board of the next game")
                .in_footer = board.exploration.line.is_empty();
            keys.add('y', Action::Share, "Y", "share")
                .about("get a line that opens this position for a friend");
            if board.exploration.opponent.is_some() {
                keys.add('p', Action::Versus, "P", "stop").about("move for both sides again");
                keys.add("-+=", Action::ChangeLevel, "- +", "level")
                    .about("play a weaker or a stronger level");
            } else if self.takes_moves() {
                keys.add('p', Action::Versus, "P", "play on").about("play the computer from here");
            }
        }
        keys.add('x', Action::Restart, "X", "restart").about("go back to where you began").not_in_footer();
    }
}

fn bind_steps(keys: &mut Keymap<Action>) {
    keys.add(LEFT_RIGHT, Action::Step, "Left Right", "step").about("step through the moves");
}

fn bind_solution(keys: &mut Keymap<Action>) -> &mut KeyHelp {
    keys.add('v', Action::Solution, "V", "solution").about("give up, and see the solution")
}

/// The keys that a run does not allow.
fn bind_leaving_keys(problem: &Problem, keys: &mut Keymap<Action>) {
    if problem.source.run().is_some() {
        return;
    }
    if !problem.is_lesson() {
        keys.add('n', Action::Next, "N", "next").about("go on to another").in_footer =
            problem.attempt.status == AttemptStatus::Failed && !problem.attempt.is_revealed;
    }
    keys.add('x', Action::Restart, "X", "restart").about("start this position again").not_in_footer();
}

fn bind_open_problem(problem: &Problem, keys: &mut Keymap<Action>) {
    if problem.source.run().is_none() {
        keys.add('t', Action::Hint, "T", "hint")
            .about("get a hint, and then the move; a puzzle is then not rated")
            .essential();
    }
    bind_solution(keys);
    bind_leaving_keys(problem, keys);
}

fn bind_ended_problem(problem: &Problem, keys: &mut Keymap<Action>) {
    let attempt = &problem.attempt;
    let is_wrong = attempt.status == AttemptStatus::Failed && !attempt.is_revealed;
    let (action, label) = match (problem.source.run(), problem.finished_lesson()) {
        (Some(run), _) if run.is_over() => (Action::NewRun(run), "new run"),
        (Some(_), _) => (Action::Next, "next"),
        (_, Some(lesson)) => {
            lesson.following().map_or((Action::Leave, "done"), |next| (Action::Lesson(next), "next lesson"))
        }
        _ if is_wrong || (problem.is_lesson() && attempt.is_revealed) => (Action::Restart, "retry"),
        _ => (Action::Next, "next"),
    };
    keys.add(CHOOSE, action, "Enter", label).essential();
    if let Some(lesson) = problem.finished_lesson() {
        keys.add('p', Action::PlayLevel(lesson), "P", "play")
            .about("play the level that this lesson helps you to beat")
            .essential();
    }
    if attempt.round.moves().len() > attempt.moves_played() {
        keys.add('p', Action::Punishment, "P", "see why")
            .about("play out what follows your move")
            .essential();
    }
    if problem.daily().is_some() {
        keys.add('y', Action::Share, "Y", "share")
            .about("get a line to paste, which gives nothing away")
            .essential = !is_wrong;
        keys.add('c', Action::Calendar, "C", "calendar").about("see the days that you solved").in_footer =
            !is_wrong;
    }
    if is_wrong {
        bind_solution(keys);
    }
    bind_leaving_keys(problem, keys);
    let is_drill = matches!(problem.source,
        ProblemSource::Puzzle { mode: PuzzleMode::Practice(filter), .. } if filter.theme.is_some());
    if let Some(theme) = problem.theme().filter(|_| !is_drill) {
        keys.add('d', Action::Drill(theme), "D", "more like it").about("practise this theme").in_footer =
            !is_wrong
                && problem.daily().is_none()
                && (!problem.is_lesson() || problem.finished_lesson().is_some());
    }
    if attempt.round.variant().game.has_review() {
        bind_steps(keys);
        keys.add('o', Action::Explore, "O", "explore").about("open it on the analysis board").in_footer =
            !problem.is_lesson();
    }
}
