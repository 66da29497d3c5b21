//! A puzzle, a step of a lesson or the analysis board: what it shows, and what its keys do.

mod keys;
pub(super) mod layout;
pub(super) mod playback;
mod view;

use std::sync::Arc;
use std::time::{Duration, Instant};

use self::keys::Action;
use self::layout::MOVE_ZONE;
use self::playback::Playback;
use super::boards::{self, BoardInput, BoardResponse};
use super::prelude::*;
use super::widgets::neighbour;
use crate::games::{GameKind, Variant, View};
use crate::learning::{Advice, AdviceKind, AttemptStatus, SavedPosition};
use crate::protocol::{
    Command, Event, ExploreFrom, Problem, Query, Restart, StepTo, Study, StudyCause, StudyCommand,
    TableCommand, WantedPuzzle, match_after,
};

/// The engine is asked about a position once it has stood this long, so that a held key does not ask about each.
const SETTLING: Duration = Duration::from_millis(150);

pub(crate) struct StudyPage {
    study: Study,
    /// The last position of the list of moves.
    end: View,
    /// The position on the screen.
    view: View,
    playback: Option<Playback>,
    moved: Option<Instant>,
    board_input: BoardInput,
    focus: Focus,
    advice: Option<Arc<Advice>>,
    /// On the analysis board: the value of each move is shown in every position.
    is_engine_on: bool,
    /// When to ask the engine about the position.
    ask_at: Option<Instant>,
    shows_overlay: bool,
    complaint: Option<String>,
}

/// What the arrow keys do on the analysis board.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Focus {
    /// They choose a move.
    Board,
    /// They step through the list.
    Moves,
}

/// How many moves the board shows once an answer has been played out.
fn resting_place(problem: &Problem) -> usize {
    let attempt = &problem.attempt;
    match attempt.status {
        AttemptStatus::Failed if let Some(moves) = attempt.moves_up_to_mistake => moves,
        // The words of a lesson speak of where the attempt ended.
        _ if problem.is_lesson() => attempt.round.moves().len(),
        _ => attempt.played_to_the_end().move_count(),
    }
}

impl StudyPage {
    pub(crate) fn new(study: Study) -> Self {
        Self {
            end: study.view(),
            view: study.view(),
            study,
            playback: None,
            moved: None,
            board_input: BoardInput::default(),
            focus: Focus::Board,
            advice: None,
            is_engine_on: false,
            ask_at: None,
            shows_overlay: false,
            complaint: None,
        }
    }

    fn heading(&self) -> String {
        match &self.study {
            Study::Problem(problem) => problem.title(),
            Study::Board(_) => format!("Analysis board: {}", self.view.game().title()),
        }
    }

    /// Only one board is kept, so it asks first if this one has moves.
    fn open_other_game(&self, cx: &mut Context) {
        let games: Vec<_> = GameKind::ALL.iter().copied().filter(|game| game.has_review()).collect();
        let game = neighbour(&games, &self.view.game(), false);
        let empty = SavedPosition::new(Variant { game, size: None, seats: 2 }, &[]);
        let command = StudyCommand::Explore(ExploreFrom::Position(empty)).into();
        if matches!(&self.study, Study::Board(board) if board.exploration.line.is_empty()) {
            return cx.send(command);
        }
        let text =
            format!("Open an empty board of {}? Once you move there, these moves are gone.", game.title());
        cx.open(Destination::Confirm { title: "Other game", text, command });
    }

    fn takes_moves(&self) -> bool {
        match &self.study {
            Study::Problem(problem) => !problem.has_ended(),
            Study::Board(board) => !board.exploration.round.status().is_over(),
        }
    }

    fn show(&mut self, moves: usize) {
        let replayed = || match &self.study {
            Study::Problem(problem) => problem.attempt.view_after(moves),
            Study::Board(_) => None,
        };
        self.view = self.end.rewind(moves).or_else(replayed).unwrap_or_else(|| self.end.clone());
    }

    fn play_out(&mut self, from: usize, until: usize, now: Instant) {
        self.show(from);
        self.playback = Playback::start(self.view.move_count(), until, now);
    }

    fn follow(&mut self, study: &Study, cause: StudyCause, cx: &mut Context) {
        self.study = study.clone();
        self.advice = None;
        self.complaint = None;
        self.playback = None;
        self.ask_at = None;
        self.moved = (cause == StudyCause::Moved).then_some(cx.now);
        match study {
            Study::Problem(problem) => {
                let attempt = &problem.attempt;
                let until = resting_place(problem);
                // The solution starts from the problem's own position, and any other answer with the player's move.
                let first = attempt.answered_from + usize::from(!attempt.is_revealed);
                let is_animated = cause == StudyCause::Moved && cx.world.look.animate;
                self.end = attempt.played_to_the_end();
                self.play_out(if is_animated { first } else { until }, until, cx.now);
            }
            Study::Board(board) => {
                self.view = study.view();
                self.end =
                    board.exploration.after(usize::MAX).map_or_else(|| study.view(), |end| end.view(None));
                self.is_engine_on &= board.own_match.is_none();
                self.plan_to_ask(cx.now + SETTLING);
            }
        }
        if cause == StudyCause::Opened {
            self.board_input = BoardInput::default();
            let has_line = matches!(study, Study::Board(board) if !board.exploration.line.is_empty());
            self.focus = if has_line { Focus::Moves } else { Focus::Board };
        }
    }

    fn plan_to_ask(&mut self, when: Instant) {
        let is_wanted = self.is_engine_on
            && matches!(&self.study, Study::Board(board) if !board.exploration.legal().is_empty());
        self.ask_at = is_wanted.then_some(when);
    }

    /// Goes to the position after so many moves. The analysis board's position is the server's to change.
    fn step_to(&mut self, moves: usize, cx: &mut Context) {
        let moves = moves.min(self.end.move_count());
        match &self.study {
            Study::Problem(problem) if problem.has_ended() => {
                self.show(moves.max(problem.attempt.exercise.start.moves().len()));
            }
            Study::Board(_) if moves != self.view.move_count() => {
                cx.send(StudyCommand::Step(StepTo::After(moves)).into());
            }
            _ => {}
        }
    }

    fn step(&mut self, is_backwards: bool, cx: &mut Context) {
        self.step_to(self.view.move_count().saturating_add_signed(if is_backwards { -1 } else { 1 }), cx);
    }

    fn act(&mut self, action: Action, key: Key, cx: &mut Context) {
        match action {
            Action::Board => {
                let response = self.board_input.press(boards::of(&self.view), key, cx.now);
                self.respond(response, cx);
            }
            Action::Step => self.step(key.is_backwards(), cx),
            Action::Jump => self.step_to(if key == Key::Home { 0 } else { usize::MAX }, cx),
            Action::Focus(focus) => self.focus = focus,
            Action::Overlay => self.shows_overlay ^= true,
            Action::Engine => {
                self.is_engine_on ^= true;
                self.advice = None;
                self.plan_to_ask(cx.now);
            }
            Action::Punishment => {
                if let Study::Problem(problem) = &self.study
                    && let Some(from) = problem.attempt.moves_up_to_mistake
                {
                    self.play_out(from, self.end.move_count(), cx.now);
                }
            }
            Action::Share => self.share(cx),
            Action::Leave if self.board_input.is_typing() => self.board_input.cancel_typing(),
            Action::Leave => cx.send(TableCommand::Leave.into()),
            Action::Hint => cx.send(TableCommand::Hint.into()),
            Action::Restart => cx.send(TableCommand::Restart(Restart::Round).into()),
            Action::Undo => cx.send(TableCommand::Undo.into()),
            Action::Next => cx.send(TableCommand::Next.into()),
            Action::Solution => cx.send(StudyCommand::Solution.into()),
            Action::Explore => cx.send(StudyCommand::Explore(ExploreFrom::Here).into()),
            Action::OtherGame => self.open_other_game(cx),
            Action::Versus => {
                cx.send(StudyCommand::Versus(self.opponent_level().map(|_| "off".to_owned())).into())
            }
            Action::ChangeLevel => {
                let step = if key == Key::Char('-') { -1 } else { 1 };
                let number = self.opponent_level().unwrap_or(0).saturating_add_signed(step);
                let number = number.clamp(1, self.view.game().ladder().len());
                cx.send(StudyCommand::Versus(Some(number.to_string())).into());
            }
            Action::Calendar => cx.send(Query::Calendar.into()),
            Action::Drill(theme) => cx.send(StudyCommand::drill(theme).into()),
            Action::NewRun(ended) => cx.send(StudyCommand::Puzzle(WantedPuzzle::Run(ended.game)).into()),
            Action::Lesson(lesson) => cx.send(StudyCommand::Lesson(Some(lesson)).into()),
            Action::PlayLevel(lesson) => cx.send(Command::Propose(match_after(lesson))),
        }
    }

    /// The number of the level that plays on the analysis board, if one does.
    fn opponent_level(&self) -> Option<usize> {
        let Study::Board(board) = &self.study else { return None };
        board.exploration.opponent.map(|(_, level)| self.view.game().level_number(level))
    }

    fn share(&self, cx: &mut Context) {
        let line = match &self.study {
            Study::Problem(problem) => problem.daily().map(|daily| daily.share(cx.world.look.ascii)),
            Study::Board(board) => {
                board.share().map(|line| board.url().map_or(line.clone(), |url| format!("{url} or {line}")))
            }
        };
        if let Some(line) = line {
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

impl Page for StudyPage {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if input.key().is_some_and(|key| self.board_input.is_habit(key, cx.now)) {
            return;
        }
        let found = self.keymap().find(&input);
        if !matches!(input, Input::Hover(_)) {
            self.complaint = None;
            // A key cuts the playing out short, so that it acts on the position that the server has.
            if let Some(playback) = self.playback.take().filter(|_| !matches!(found, Some((Action::Step, _))))
            {
                self.show(playback.until);
            }
        }
        match (found, &input) {
            (Some((action, key)), _) => self.act(action, key, cx),
            (_, Input::Click(target)) if let Some(moves) = target.index_in(MOVE_ZONE) => {
                self.step_to(moves, cx)
            }
            (_, Input::Scroll { rows, .. }) => self.step(*rows < 0, cx),
            (_, Input::Paste(record)) if matches!(self.study, Study::Board(_)) => {
                cx.send(TableCommand::Move(record.clone()).into());
            }
            _ if self.takes_moves() => {
                let response = self.board_input.mouse(boards::of(&self.view), &input);
                self.respond(response, cx);
            }
            _ => {}
        }
    }

    fn event(&mut self, event: &Event, cx: &mut Context) -> bool {
        match event {
            Event::Study(study, cause) => self.follow(study, *cause, cx),
            Event::Advice(advice) if advice.move_count == self.study.view().move_count() => {
                match advice.kind {
                    AdviceKind::Move => self.board_input.point_at(advice.play),
                    // It may have been asked for on the command line.
                    AdviceKind::Opinion(_) => self.is_engine_on = true,
                    AdviceKind::Clue(_) => {}
                }
                self.advice = Some(Arc::clone(advice));
            }
            _ => return false,
        }
        true
    }

    fn reply(&mut self, command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        let (Command::Table(_), Err(refusal)) = (command, reply) else { return false };
        self.is_engine_on &= *command != TableCommand::Hint.into();
        self.complaint = Some(refusal.message.clone());
        true
    }

    fn deadline(&self) -> Option<Instant> {
        self.playback.map(|playback| playback.due).or(self.ask_at)
    }

    fn tick(&mut self, cx: &mut Context) {
        if let Some(playback) = self.playback {
            self.show(self.view.move_count() + 1);
            self.moved = Some(cx.now);
            self.playback = playback.after_move(self.view.move_count(), cx.now);
        } else if self.ask_at.take().is_some() {
            cx.send(TableCommand::Hint.into());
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
