//! A finished match, stepped through on the real board, with the engine's review if there is one.

mod graph;
mod punishment;
mod review;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;
use std::time::{Duration, Instant};

use self::punishment::Punishment;
use super::prelude::*;
use super::study::layout::MOVE_ZONE;
use crate::games::{Explanation, GameKind, Review, Seat, Status, Step, Theme, View};
use crate::learning::Lesson;
use crate::protocol::{Command, Event, ExploreFrom, Query, Replay, Reviewed, StudyCommand};

const PLAYBACK_STEP: Duration = Duration::from_millis(700);

pub(super) fn reviewing(percent: u8) -> String {
    format!("Going through the moves: {percent}%")
}

pub(crate) struct ReplayPage {
    replay: Arc<Replay>,
    round: usize,
    /// Whose cards show, in a game with secrets.
    viewer: Seat,
    /// `None` only for a replay without rounds.
    views: Option<Views>,
    /// How the rounds before the furthest one shown ended. It is kept because finding out replays them.
    results: Vec<Status>,
    shown: usize,
    moved: Option<Instant>,
    /// When playback takes its next step.
    playing: Option<Instant>,
    reviewed: Option<Arc<Reviewed>>,
    /// While it is shown, it takes the place of the moves after the shown one.
    punishment: Option<Punishment>,
    /// How far the review that this page asked for has come, in percent.
    reviewing: Option<u8>,
    /// A review opens with its verdict, which stays until another move is shown.
    shows_verdict: bool,
    shows_overlay: bool,
}

struct Views {
    at_the_end: View,
    shown: View,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Jump,
    Round,
    Play,
    Punishment,
    Drill(&'static Theme),
    Lesson(&'static Lesson),
    Mistake,
    Idea,
    Review,
    Verdict,
    Overlay,
    Explore,
    Retry,
    Flip,
    Back,
}

impl ReplayPage {
    pub(crate) fn new(replay: Arc<Replay>) -> Self {
        let viewer = replay.summary.own_seat.unwrap_or(Seat::FIRST);
        let mut page = Self {
            replay,
            round: 0,
            viewer,
            views: None,
            results: Vec::new(),
            shown: 0,
            moved: None,
            playing: None,
            reviewed: None,
            punishment: None,
            reviewing: None,
            shows_verdict: false,
            shows_overlay: false,
        };
        page.show(0, 0);
        page
    }

    fn show(&mut self, round: usize, moves: usize) {
        let Some(record) = self.replay.rounds.get(round) else { return };
        self.round = round;
        self.shown = moves.min(record.moves().count());
        self.moved = None;
        self.shows_verdict = false;
        self.punishment = None;
        let view_after = |moves| record.view_after(moves, Some(self.viewer));
        self.views = Some(Views { at_the_end: view_after(usize::MAX), shown: view_after(self.shown) });
        let passed = self.replay.rounds[..round].iter().skip(self.results.len());
        self.results.extend(passed.map(|record| record.view_after(usize::MAX, None).status()));
    }

    fn length(&self) -> usize {
        self.views.as_ref().map_or(0, |views| views.at_the_end.move_count())
    }

    /// The review of the round on show.
    fn reviewed(&self) -> Option<&Reviewed> {
        self.reviewed.as_deref().filter(|reviewed| reviewed.round == self.round)
    }

    fn review(&self) -> Option<&Review> {
        self.reviewed().map(|reviewed| &reviewed.review)
    }

    /// The review's opinion of the last move on the board.
    fn step_shown(&self) -> Option<&Step> {
        self.review()?.steps.get(self.shown.checked_sub(1)?)
    }

    fn explanation_shown(&self) -> Option<&Explanation> {
        self.step_shown()?.explanation.as_ref()
    }

    /// Shows the position after so many moves, of the punishment if that is shown and has one.
    fn go_to(&mut self, moves: usize) {
        if !self.punishment.as_mut().is_some_and(|punishment| punishment.show(moves)) {
            self.show(self.round, moves);
        }
    }

    fn start_punishment(&mut self, now: Instant) {
        // Rewinding leaves out a resignation that followed the mistake.
        let after_mistake = self.views.as_ref().and_then(|views| views.at_the_end.rewind(self.shown));
        let start = after_mistake.zip(self.explanation_shown());
        self.punishment =
            start.and_then(|(view, explanation)| Punishment::start(view, &explanation.line, now));
    }

    /// Steps on into the next round, or back into the one before. Returns whether there was anywhere to go.
    fn step(&mut self, forward: bool, now: Instant) -> bool {
        if let Some(punishment) = &self.punishment {
            self.go_to(punishment.view.move_count().saturating_add_signed(if forward { 1 } else { -1 }));
            return true;
        }
        match forward {
            true if self.shown < self.length() => {
                self.show(self.round, self.shown + 1);
                self.moved = Some(now);
            }
            true if self.round + 1 < self.replay.rounds.len() => self.show(self.round + 1, 0),
            false if self.shown > 0 => self.show(self.round, self.shown - 1),
            false if self.round > 0 => self.show(self.round - 1, usize::MAX),
            _ => return false,
        }
        true
    }

    /// How many moves show the next step of this kind, going round to the first.
    fn next(&self, is_wanted: impl Fn(&Step) -> bool + Copy) -> Option<usize> {
        let steps = (1..).zip(&self.review()?.steps);
        let mut wanted = steps.filter(move |(_, step)| is_wanted(step)).map(|(moves, _)| moves);
        wanted.clone().find(|moves| *moves > self.shown).or(wanted.next())
    }

    /// A player's own mistakes only. Somebody who did not play gets those of both sides.
    fn next_mistake(&self) -> Option<usize> {
        let you = self.reviewed()?.you;
        self.next(|step| step.is_mistake() && you.is_none_or(|you| you == step.seat))
    }

    fn next_idea(&self) -> Option<usize> {
        self.next(|step| step.idea.is_some())
    }

    /// Goes to where the round was decided.
    fn show_verdict(&mut self) {
        let Some(reviewed) = &self.reviewed else { return };
        let decided = reviewed.review.turning_point(reviewed.you);
        self.show(reviewed.round, decided.map_or(usize::MAX, |index| index + 1));
        self.shows_verdict = true;
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        let summary = &self.replay.summary;
        keys.add(LEFT_RIGHT, Action::Step, "Left Right", "step").essential();
        if self.review().is_none() {
            keys.alias("hl", Action::Step);
        }
        if self.explanation_shown().is_some_and(|it| !it.line.is_empty()) {
            keys.add('p', Action::Punishment, "P", "see why")
                .about("play out what this mistake allowed")
                .essential();
        }
        if self.replay.rounds.len() > 1 {
            keys.add(UP_DOWN, Action::Round, "Up Down", "round");
            keys.alias("jk", Action::Round);
        }
        keys.add(CHOOSE, Action::Play, "Enter", if self.playing.is_some() { "pause" } else { "play" })
            .in_footer = self.review().is_none();
        if self.next_mistake().is_some() {
            keys.add('m', Action::Mistake, "M", "mistake").about("go to the next mistake");
        }
        let reviewable = summary.terms.game.has_review_for(summary.seats.len()) && self.length() > 0;
        if reviewable && self.review().is_none() {
            keys.add('v', Action::Review, "V", "review")
                .about("see who was ahead, and which move lost the round");
        }
        if self.reviewed().is_some_and(|it| !it.review.mistakes_to_practise(it.you).is_empty()) {
            keys.add('r', Action::Retry, "R", "retry").about("try your mistakes again, as puzzles");
        }
        if let Some(theme) = self.step_shown().and_then(Step::theme) {
            keys.add('d', Action::Drill(theme), "D", "practise")
                .about("solve puzzles of this mistake's theme");
            if let Some(lesson) = theme.lesson.and_then(Lesson::find) {
                keys.add('l', Action::Lesson(lesson), "L", "lesson").about("take the lesson on this mistake");
            }
        }
        if reviewable {
            keys.add('o', Action::Explore, "O", "explore")
                .about("try other moves from here, on the analysis board");
        }
        if let Some(overlay) = self.views.as_ref().and_then(|views| views.shown.game().overlay()) {
            keys.add('s', Action::Overlay, "S", overlay.name).about(overlay.key_help);
        }
        if self.next_idea().is_some() {
            keys.add('i', Action::Idea, "I", "idea").about("go to the next clever move");
        }
        if self.review().is_some() && !self.shows_verdict {
            keys.add('v', Action::Verdict, "V", "key move").about("go to where the round was decided");
        }
        if summary.terms.game.has_secrets() {
            keys.add('f', Action::Flip, "F", "other hand").about("see it from the other side of the table");
        }
        keys.add(&[Key::Home, Key::End][..], Action::Jump, "Home End", "first or last move").not_in_footer();
        keys.add_back(Action::Back);
        keys
    }

    fn act(&mut self, action: Action, key: Key, cx: &mut Context) {
        let was_playing = self.playing.take().is_some();
        let forward = !key.is_backwards();
        match action {
            Action::Step => {
                self.step(forward, cx.now);
            }
            Action::Jump => self.show(self.round, if key == Key::Home { 0 } else { usize::MAX }),
            Action::Round => self.show(self.round.saturating_add_signed(if forward { 1 } else { -1 }), 0),
            Action::Play if was_playing => {}
            Action::Play => {
                self.punishment = None;
                if !self.step(true, cx.now) {
                    self.show(0, 0);
                }
                self.playing = Some(cx.now + PLAYBACK_STEP);
            }
            Action::Punishment => self.start_punishment(cx.now),
            Action::Drill(theme) => cx.send(StudyCommand::drill(theme).into()),
            Action::Lesson(lesson) => cx.send(StudyCommand::Lesson(Some(lesson)).into()),
            Action::Mistake => self.show(self.round, self.next_mistake().unwrap_or(self.shown)),
            Action::Idea => self.show(self.round, self.next_idea().unwrap_or(self.shown)),
            Action::Verdict => self.show_verdict(),
            Action::Review => {
                let id = Some(self.replay.summary.id);
                let round = Some(self.round + 1);
                cx.send(Command::Query(Query::Review { id, round }));
            }
            Action::Overlay => self.shows_overlay ^= true,
            Action::Retry => cx.send(StudyCommand::Retry.into()),
            Action::Explore => {
                let id = self.replay.summary.id;
                let round = Some(self.round + 1);
                let ply = Some(self.shown);
                cx.send(StudyCommand::Explore(ExploreFrom::Match { id, round, ply }).into());
            }
            Action::Flip => {
                self.viewer = self.viewer.other();
                self.show(self.round, self.shown);
            }
            Action::Back if self.punishment.is_some() => self.punishment = None,
            Action::Back => cx.close(),
        }
    }
}

impl Page for ReplayPage {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        match (&input, self.keymap().find(&input)) {
            (_, Some((action, key))) => self.act(action, key, cx),
            (Input::Scroll { rows, .. }, _) => {
                self.act(Action::Step, if *rows > 0 { Key::Right } else { Key::Left }, cx)
            }
            (Input::Click(target), _) => {
                if let Some(moves) = target.index_in(MOVE_ZONE) {
                    self.playing = None;
                    self.go_to(moves);
                }
            }
            _ => {}
        }
    }

    fn event(&mut self, event: &Event, _cx: &mut Context) -> bool {
        match event {
            Event::Reviewing { percent, .. } if self.reviewing.is_some() => self.reviewing = Some(*percent),
            Event::Review(reviewed) if reviewed.replay.summary.id == self.replay.summary.id => {
                self.reviewed = Some(Arc::clone(reviewed));
                self.reviewing = None;
                self.playing = None;
                self.show_verdict();
            }
            _ => return false,
        }
        true
    }

    fn reply(&mut self, command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        self.reviewing =
            (matches!(command, Command::Query(Query::Review { .. })) && reply.is_ok()).then_some(0);
        self.reviewing.is_some()
    }

    fn deadline(&self) -> Option<Instant> {
        self.playing.or_else(|| Some(self.punishment.as_ref()?.playback?.due))
    }

    fn tick(&mut self, cx: &mut Context) {
        if let Some(punishment) = &mut self.punishment {
            self.moved = Some(cx.now);
            return punishment.tick(cx.now);
        }
        self.playing = self.step(true, cx.now).then(|| cx.now + PLAYBACK_STEP);
    }

    fn role(&self) -> Role {
        Role::Replay
    }

    fn game(&self) -> Option<GameKind> {
        Some(self.replay.summary.terms.game)
    }

    fn title(&self, _world: &World) -> Option<String> {
        Some(if self.review().is_some() { "Review" } else { "Replay" }.to_owned())
    }
}
