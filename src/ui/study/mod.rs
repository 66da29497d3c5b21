//! A puzzle, a step of a lesson or the analysis board: what its keys do.

mod view;

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::boards::{self, BoardInput, BoardResponse};
use super::prelude::*;
use crate::games::{GameKind, View};
use crate::learning::{Advice, AttemptStatus, Exploration, Lesson};
use crate::protocol::{
    Command, Event, ExploreFrom, Problem, ProblemSource, Restart, Study, StudyCause, StudyCommand,
    TableCommand, match_after,
};

/// Before each move of an answer: a long one gathers speed.
const PAUSES_MS: [u64; 4] = [650, 550, 400, 280];

pub(crate) struct StudyPage {
    study: Study,
    /// The position on the screen, which is behind the study's while an answer is played out or stepped through.
    view: View,
    /// When the next move of an answer shows, and how many have.
    playing: Option<(Instant, usize)>,
    moved: Option<Instant>,
    board_input: BoardInput,
    advice: Option<Arc<Advice>>,
    /// On the analysis board: every position is judged.
    wants_advice: bool,
    shows_overlay: bool,
    complaint: Option<String>,
}

#[derive(Clone, Copy)]
enum Action {
    /// Any key with which moves are made.
    Board,
    Step,
    Overlay,
    Hint,
    Advice,
    Solution,
    Restart,
    Undo,
    Next,
    Explore,
    Versus,
    ChangeLevel,
    Share,
    Lesson(&'static Lesson),
    PlayLevel(&'static Lesson),
    Leave,
}

impl StudyPage {
    pub(crate) fn new(study: Study) -> Self {
        Self {
            view: study.view(),
            study,
            playing: None,
            moved: None,
            board_input: BoardInput::default(),
            advice: None,
            wants_advice: false,
            shows_overlay: false,
            complaint: None,
        }
    }

    fn heading(&self) -> String {
        match &self.study {
            Study::Problem(problem) => problem.title(),
            Study::Board(_) => "Analysis board".to_owned(),
        }
    }

    fn takes_moves(&self) -> bool {
        match &self.study {
            Study::Problem(problem) => problem.attempt.status == AttemptStatus::Solving,
            Study::Board(board) => !board.round.status().is_over(),
        }
    }

    /// Where positions cannot be rewound, the last one shows.
    fn show(&mut self, moves: usize) {
        let last = self.study.view();
        self.view = last.rewind(moves).unwrap_or(last);
    }

    fn follow(&mut self, study: &Study, cause: StudyCause, cx: &mut Context) {
        self.study = study.clone();
        self.advice = None;
        self.complaint = None;
        self.playing = None;
        self.moved = (cause == StudyCause::Moved).then_some(cx.now);
        self.show(usize::MAX);
        match study {
            Study::Problem(problem) if cause == StudyCause::Moved && cx.world.look.animate => {
                // The solution starts from the problem's own position, and any other answer with the player's move.
                self.show(problem.attempt.answered_from + usize::from(!problem.attempt.is_revealed));
                self.plan_next_move(0, cx.now);
            }
            Study::Board(_) => self.ask_for_advice(cx),
            Study::Problem(_) => {}
        }
        if cause == StudyCause::Opened {
            self.board_input = BoardInput::default();
        }
    }

    fn plan_next_move(&mut self, shown: usize, now: Instant) {
        let pause = Duration::from_millis(PAUSES_MS[shown.min(PAUSES_MS.len() - 1)]);
        self.playing =
            (self.view.move_count() < self.study.view().move_count()).then_some((now + pause, shown));
    }

    fn ask_for_advice(&self, cx: &mut Context) {
        if matches!(&self.study, Study::Board(board) if self.wants_advice && !board.legal().is_empty()) {
            cx.send(TableCommand::Hint.into());
        }
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        if self.takes_moves() {
            let board = boards::of(&self.view);
            let need_enter = board.keys().need_enter;
            // The footer keeps only the keys that a move needs, to make room for the study's own.
            let only_needed = |key: KeyHelp| KeyHelp {
                in_footer: key.essential,
                essential: key.essential && !need_enter,
                ..key
            };
            BoardInput::bind(board, &mut keys, Action::Board, only_needed);
        }
        if let Some(overlay) = self.view.game().overlay() {
            keys.add('s', Action::Overlay, "S", overlay.name).about(overlay.key_help).in_footer =
                self.takes_moves();
        }
        match &self.study {
            Study::Problem(problem) => bind_problem(problem, &mut keys),
            Study::Board(board) => self.bind_board(board, &mut keys),
        }
        keys.add_back(Action::Leave);
        keys
    }

    fn bind_board(&self, board: &Exploration, keys: &mut Keymap<Action>) {
        keys.add('u', Action::Undo, "U", "undo").about("take back a move");
        keys.add('t', Action::Advice, "T", "engine").about("show or hide the moves that keep the result");
        if board.opponent.is_some() {
            keys.add('p', Action::Versus, "P", "stop").about("move for both sides again");
            keys.add("-+=", Action::ChangeLevel, "- +", "level").about("play a weaker or a stronger level");
        } else if self.takes_moves() {
            keys.add('p', Action::Versus, "P", "play on")
                .about("the computer takes the side that is not to move");
        }
        keys.add('x', Action::Restart, "X", "restart").about("go back to where you began").not_in_footer();
    }

    fn act(&mut self, action: Action, key: Key, cx: &mut Context) {
        let board = boards::of(&self.view);
        let opponent = if let Study::Board(board) = &self.study { board.opponent } else { None };
        let command: Command = match action {
            Action::Board => {
                let response = self.board_input.press(board, key, cx.now);
                return self.respond(response, cx);
            }
            Action::Step => {
                let first = if let Study::Problem(it) = &self.study {
                    it.attempt.exercise.start.moves().len()
                } else {
                    0
                };
                let step = if key.is_backwards() { -1 } else { 1 };
                return self.show(self.view.move_count().saturating_add_signed(step).max(first));
            }
            Action::Overlay => {
                self.shows_overlay ^= true;
                return;
            }
            Action::Advice => {
                self.wants_advice = !self.wants_advice;
                self.advice = None;
                return self.ask_for_advice(cx);
            }
            Action::Share => return self.share(cx),
            Action::Leave if self.board_input.is_typing() => return self.board_input.cancel_typing(),
            Action::Leave => TableCommand::Leave.into(),
            Action::Hint => TableCommand::Hint.into(),
            Action::Restart => TableCommand::Restart(Restart::Round).into(),
            Action::Undo => TableCommand::Undo.into(),
            Action::Next => TableCommand::Next.into(),
            Action::Solution if self.counts_for_streak(cx.world) => {
                let text = "Once you have seen it, today's puzzle cannot add to your streak.".to_owned();
                let command = StudyCommand::Solution.into();
                return cx.open(Destination::Confirm { title: "Show the solution", text, command });
            }
            Action::Solution => StudyCommand::Solution.into(),
            Action::Explore => StudyCommand::Explore(ExploreFrom::Here).into(),
            Action::Versus => StudyCommand::Versus(opponent.map(|_| "off".to_owned())).into(),
            Action::ChangeLevel => {
                let game = self.view.game();
                let step = if key == Key::Char('-') { -1 } else { 1 };
                let number =
                    opponent.map_or(0, |(_, level)| game.level_number(level)).saturating_add_signed(step);
                StudyCommand::Versus(Some(number.clamp(1, game.ladder().len()).to_string())).into()
            }
            Action::Lesson(lesson) => StudyCommand::Lesson(Some(lesson)).into(),
            Action::PlayLevel(lesson) => Command::Propose(match_after(lesson)),
        };
        cx.send(command);
    }

    fn counts_for_streak(&self, world: &World) -> bool {
        let (Study::Problem(problem), learner) = (&self.study, &world.player.learner) else { return false };
        matches!(problem.source, ProblemSource::Puzzle { day: Some(day), .. }
            if !learner.has_solved(day) && !learner.has_forfeited(day))
    }

    fn share(&self, cx: &mut Context) {
        if let Study::Problem(problem) = &self.study
            && let Some((_, line)) = problem.standing.as_ref().and_then(|standing| standing.daily.clone())
        {
            cx.open(Destination::Share(line));
        }
    }

    fn respond(&mut self, response: BoardResponse, cx: &mut Context) {
        match response {
            BoardResponse::Nothing => {}
            BoardResponse::Refuse(why) => self.complaint = Some(why),
            BoardResponse::Play(play) => cx.send(TableCommand::Move(play.to_string()).into()),
        }
    }
}

fn bind_problem(problem: &Problem, keys: &mut Keymap<Action>) {
    let attempt = &problem.attempt;
    let game = problem.attempt.round.variant().game;
    match (attempt.status, problem.finished_lesson()) {
        (AttemptStatus::Solving, _) => keys
            .add('t', Action::Hint, "T", "hint")
            .about("show a right move; a puzzle is then unrated")
            .essential(),
        (_, Some(lesson)) => {
            keys.add('p', Action::PlayLevel(lesson), "P", "play")
                .about("play the level that this lesson beats")
                .essential();
            let next = lesson.following();
            keys.add(
                CHOOSE,
                next.map_or(Action::Leave, Action::Lesson),
                "Enter",
                next.map_or("done", |_| "next lesson"),
            )
            .essential()
        }
        (AttemptStatus::Failed, _) if problem.is_lesson() || !attempt.is_revealed => {
            keys.add(CHOOSE, Action::Restart, "Enter", "retry").essential()
        }
        _ => keys.add(CHOOSE, Action::Next, "Enter", "next").essential(),
    };
    if problem.standing.as_ref().is_some_and(|standing| standing.daily.is_some()) {
        keys.add('y', Action::Share, "Y", "share").about("get a line to paste, which gives nothing away");
    }
    if attempt.status != AttemptStatus::Solved && !attempt.is_revealed {
        keys.add('v', Action::Solution, "V", "solution").about("give up, and see the solution").essential =
            attempt.status == AttemptStatus::Failed;
    }
    if !problem.is_lesson() {
        keys.add('n', Action::Next, "N", "next").about("go on to another").in_footer =
            attempt.status == AttemptStatus::Failed && !attempt.is_revealed;
    }
    if attempt.status != AttemptStatus::Solving && game.has_review() {
        keys.add(LEFT_RIGHT, Action::Step, "Left Right", "step").about("step through the moves");
        keys.add('o', Action::Explore, "O", "explore").about("open it on the analysis board").in_footer =
            !problem.is_lesson();
    }
    keys.add('x', Action::Restart, "X", "restart").about("start this position again").not_in_footer();
}

impl Page for StudyPage {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if input.key().is_some_and(|key| self.board_input.is_habit(key, cx.now)) {
            return;
        }
        let found = self.keymap().find(&input);
        if matches!(input, Input::Key(_) | Input::Click(_)) {
            self.complaint = None;
            // A key cuts the playing out short, so that it acts on the position that the server has.
            if self.playing.take().is_some() && !matches!(found, Some((Action::Step, _))) {
                self.show(usize::MAX);
            }
        }
        if let Some((action, key)) = found {
            self.act(action, key, cx);
        } else if self.takes_moves() {
            let response = self.board_input.mouse(boards::of(&self.view), &input);
            self.respond(response, cx);
        }
    }

    fn event(&mut self, event: &Event, cx: &mut Context) -> bool {
        match event {
            Event::Study(study, cause) => self.follow(study, *cause, cx),
            Event::Advice(advice) if advice.move_count == self.study.view().move_count() => {
                if advice.opinion.is_none() {
                    self.board_input.point_at(advice.play);
                }
                self.advice = Some(Arc::clone(advice));
            }
            _ => return false,
        }
        true
    }

    fn reply(&mut self, command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        let (Command::Table(_), Err(refusal)) = (command, reply) else { return false };
        self.wants_advice &= *command != TableCommand::Hint.into();
        self.complaint = Some(refusal.message.clone());
        true
    }

    fn deadline(&self) -> Option<Instant> {
        self.playing.map(|(at, _)| at)
    }

    fn tick(&mut self, cx: &mut Context) {
        if let Some((_, shown)) = self.playing {
            self.show(self.view.move_count() + 1);
            self.moved = Some(cx.now);
            self.plan_next_move(shown + 1, cx.now);
        }
    }

    fn role(&self) -> Role {
        Role::Study
    }

    fn game(&self) -> Option<GameKind> {
        Some(self.view.game())
    }

    fn title(&self, _world: &World) -> Option<String> {
        Some(self.heading())
    }
}
