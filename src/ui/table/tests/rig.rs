//! A match without a server, and a page without the shell.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use crate::games::{Chance, GameKind, Level, Move, Round, Seat, Variant};
use crate::protocol::*;
use crate::ui::input::{Control, Input, Key};
use crate::ui::look::Look;
use crate::ui::page::{Context, Effect, Page};
use crate::ui::render::{Rendered, Ui};
use crate::ui::table::TablePage;
use crate::ui::terminal::{FrameExtras, Terminal};
use crate::ui::testing::{abilities, text_of};
use crate::ui::tests::samples;
use crate::ui::world::World;

pub(in crate::ui) const ANN: Seat = Seat::new(0);
pub(in crate::ui) const BOB: Seat = Seat::new(1);

/// Seen from ann's seat until `state` is changed.
pub(in crate::ui) struct Match {
    pub(in crate::ui) state: TableState,
    pub(in crate::ui) round: Round,
    pub(in crate::ui) record: RoundRecord,
    rng: ChaCha12Rng,
}

impl Match {
    /// `game` is such as `dots 4x4`.
    pub(in crate::ui) fn new(game: &str, seats: usize) -> Self {
        let mut table = Self::undealt(game, seats);
        table.shuffle();
        table
    }

    pub(in crate::ui) fn undealt(game: &str, seats: usize) -> Self {
        let (game, size) =
            game.split_once(' ').map_or((game, None), |(game, size)| (game, size.parse().ok()));
        let game: GameKind = game.parse().unwrap();
        let round = Round::new(Variant { game, size, seats }, ANN).unwrap();
        let marks = if game.has_marks() { ["X", "O", "", ""] } else { ["A", "B", "C", "D"] };
        let seat = |(name, mark): (&str, &str)| SeatState {
            rating: Some(Rating { points: 1540, provisional: name != "ann" }),
            ..SeatState::new(SeatInfo {
                name: Name::trusted(name),
                kind: SeatKind::Member,
                mark: mark.to_owned(),
            })
        };
        let seats = ["ann", "bob", "cleo", "dev"].into_iter().zip(marks).take(seats).map(seat).collect();
        let terms = Terms { size: round.variant().size, ..Terms::standard(game) };
        let state = TableState::new(MatchId::parse("k3x9qa2b").unwrap(), terms, seats, &round, ANN);
        let record = RoundRecord { start: round.clone(), steps: Vec::new() };
        Self { state, round, record, rng: ChaCha12Rng::seed_from_u64(7) }
    }

    pub(in crate::ui) fn against_computer(mut self) -> Self {
        let info = &mut self.state.seats[1].info;
        info.name = Name::computer(None);
        info.kind = SeatKind::Computer(Level::Hard);
        if !self.state.terms.game.has_marks() {
            info.mark = "C".to_owned();
        }
        self.state.solo = true;
        self
    }

    pub(in crate::ui) fn hot_seat(mut self) -> Self {
        self.state.yours = (0..self.state.seats.len()).map(Seat::new).collect();
        self.state.solo = true;
        self
    }

    pub(in crate::ui) fn watched(mut self) -> Self {
        self.state.you = None;
        self.state.yours = Vec::new();
        self
    }

    pub(in crate::ui) fn deal(&mut self, chance: Chance) {
        self.round.apply_chance(&chance).unwrap();
        self.record.steps.push(RoundStep::Chance(chance));
    }

    fn shuffle(&mut self) {
        if let Some(chance) = self.round.roll(&mut self.rng) {
            self.deal(chance);
        }
    }

    fn make(&mut self, play: Move) {
        let seat = self.round.status().turn().unwrap();
        self.round.play(seat, play).unwrap();
        self.record.steps.push(RoundStep::Play(seat, play));
        self.shuffle();
        self.state.cause = Cause::Move;
        let status = self.round.status();
        if let Some(winner) = status.winner() {
            self.state.seats[winner.index()].score += 1;
        }
        if status.is_over() && self.state.terms.to == 1 {
            self.end(status.winner(), Reason::Played);
        }
    }

    pub(in crate::ui) fn play(&mut self, moves: &str) -> &mut Self {
        for text in moves.split_whitespace() {
            self.make(self.round.parse_move(text).unwrap());
        }
        self
    }

    /// Stops early if the round ends.
    pub(in crate::ui) fn play_at_random(&mut self, moves: usize) -> &mut Self {
        for _ in 0..moves {
            let legal = self.round.view(self.round.status().turn()).legal();
            let Some(play) = legal.choose(&mut self.rng) else { break };
            self.make(*play);
        }
        self
    }

    pub(in crate::ui) fn end(&mut self, winner: Option<Seat>, reason: Reason) {
        self.state.outcome = Some(Outcome::new(winner, reason));
    }

    pub(in crate::ui) fn next_round(&mut self) -> &mut Self {
        self.round = self.record.start.clone();
        self.shuffle();
        self.state.round += 1;
        self.state.cause = Cause::NewRound;
        self
    }

    pub(in crate::ui) fn shared(&self) -> Arc<TableState> {
        let turn = self.round.status().turn().filter(|seat| self.state.yours.contains(seat));
        let you = turn.or(self.state.you);
        Arc::new(TableState { you, view: self.round.view(you), ..self.state.clone() })
    }

    pub(in crate::ui) fn event(&self) -> Event {
        Event::State(self.shared())
    }

    pub(in crate::ui) fn replay(&self) -> Arc<Replay> {
        let state = &self.state;
        let resigned = Outcome::new(Some(ANN), Reason::Resigned);
        let summary = MatchSummary {
            id: state.id,
            terms: state.terms,
            seats: state.seats.iter().map(|seat| seat.info.clone()).collect(),
            score: state.seats.iter().map(|seat| seat.score).collect(),
            outcome: state.outcome.clone().unwrap_or(resigned),
            hinted: false,
            ended: jiff::Timestamp::UNIX_EPOCH,
            own_seat: state.you,
        };
        Arc::new(Replay { summary, rounds: [self.record.clone()].into() })
    }

    pub(in crate::ui) fn sit(&self) -> Rig<TablePage> {
        Rig::new(|cx| TablePage::new(self.shared(), cx))
    }
}

pub(in crate::ui) struct Rig<P> {
    pub(in crate::ui) page: P,
    pub(in crate::ui) world: World,
    pub(in crate::ui) now: Instant,
    pub(in crate::ui) rendered: Rendered,
    terminal: Terminal,
}

fn world() -> World {
    let address = Address::ssh("games.example.org", 22, false);
    let world =
        World::new(Arc::new(Welcome { address, ..samples::welcome() }), abilities(), 1024, Size::new(80, 24));
    World { played: GameKind::ALL.into(), ..world }
}

impl<P: Page> Rig<P> {
    pub(in crate::ui) fn new(open: impl FnOnce(&mut Context) -> P) -> Self {
        let world = world();
        let now = Instant::now();
        let page = open(&mut Context::new(&world, now));
        Self { page, world, now, rendered: Rendered::default(), terminal: Terminal::default() }
    }

    pub(in crate::ui) fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.world.window = Size::new(columns, rows);
        self
    }

    /// Such as `theme=light colors=16`.
    pub(in crate::ui) fn set(&mut self, settings: &str) -> &mut Self {
        for (name, value) in settings.split_whitespace().filter_map(|pair| pair.split_once('=')) {
            self.world.settings.set(name, value).unwrap();
        }
        self.world.look = Look::new(&self.world.settings, abilities());
        self
    }

    pub(in crate::ui) fn with(&mut self, act: impl FnOnce(&mut P, &mut Context)) -> Vec<Effect> {
        let mut cx = Context::new(&self.world, self.now);
        act(&mut self.page, &mut cx);
        cx.effects
    }

    pub(in crate::ui) fn event(&mut self, event: Event) -> Vec<Effect> {
        self.with(|page, cx| {
            page.event(&event, cx);
        })
    }

    pub(in crate::ui) fn input(&mut self, input: Input) -> Vec<Effect> {
        self.with(|page, cx| page.input(input, cx))
    }

    /// Letters stand for themselves, and `⏎⎋⇥⌫←→↑↓` for their keys.
    pub(in crate::ui) fn press(&mut self, keys: &str) -> Vec<Effect> {
        let key = |letter| match letter {
            '⏎' => Key::Enter,
            '⎋' => Key::Esc,
            '⇥' => Key::Tab,
            '⌫' => Key::Backspace,
            '←' => Key::Left,
            '→' => Key::Right,
            '↑' => Key::Up,
            '↓' => Key::Down,
            letter => Key::Char(letter),
        };
        keys.chars().flat_map(|letter| self.input(Input::Key(key(letter)))).collect()
    }

    pub(in crate::ui) fn click(&mut self, x: u16, y: u16) -> Vec<Effect> {
        self.buffer();
        match self.rendered.control_at(Position::new(x, y)) {
            Some(Control::Key(key)) => self.input(Input::Key(key)),
            Some(Control::Target(target)) => self.input(Input::Click(target)),
            None => Vec::new(),
        }
    }

    pub(in crate::ui) fn wait(&mut self, time: Duration) -> Vec<Effect> {
        self.now += time;
        let is_due = self.page.deadline().is_some_and(|deadline| deadline <= self.now);
        if is_due { self.with(P::tick) } else { Vec::new() }
    }

    /// All of the window but its footer.
    pub(in crate::ui) fn buffer(&mut self) -> Buffer {
        let Size { width, height } = self.world.window;
        let area = Rect::new(0, 0, width, height.saturating_sub(1));
        let mut buf = Buffer::empty(area);
        let mut ui = Ui::new(Arc::new(self.world.clone()), self.now, None);
        buf.set_style(area, ui.look.background);
        self.page.render_dyn(area, &mut buf, &mut ui);
        self.page.keys(&self.world, self.now);
        self.rendered = ui.rendered;
        buf
    }

    pub(in crate::ui) fn text(&mut self) -> String {
        text_of(&self.buffer())
    }

    /// The names of the keys that the footer is given.
    pub(in crate::ui) fn footer(&self) -> Vec<&'static str> {
        self.page.keys(&self.world, self.now).iter().filter(|key| key.in_footer).map(|key| key.cap).collect()
    }

    #[track_caller]
    pub(in crate::ui) fn shows(&mut self, wanted: &str) -> &mut Self {
        let text = self.text();
        assert!(text.contains(wanted), "no {wanted:?} in\n{text}");
        self
    }

    #[track_caller]
    pub(in crate::ui) fn hides(&mut self, unwanted: &str) -> &mut Self {
        let text = self.text();
        assert!(!text.contains(unwanted), "{unwanted:?} in\n{text}");
        self
    }

    /// What the client is sent for one frame.
    pub(in crate::ui) fn frame(&mut self) -> Vec<u8> {
        let buf = self.buffer();
        self.terminal.update(&buf, &FrameExtras::default())
    }

    /// Every frame until the screen is still.
    pub(in crate::ui) fn frames(&mut self) -> Vec<u8> {
        let mut bytes = self.frame();
        for _ in 0..40 {
            let Some(wake) = self.rendered.wake() else { return bytes };
            self.wait(wake - self.now);
            bytes.extend(self.frame());
        }
        panic!("the screen never came to rest");
    }
}

/// The moves among a page's effects.
pub(in crate::ui) fn moves(effects: Vec<Effect>) -> Vec<String> {
    let played = |effect| match effect {
        Effect::Send(Command::Table(TableCommand::Move(text))) => Some(text),
        _ => None,
    };
    effects.into_iter().filter_map(played).collect()
}
