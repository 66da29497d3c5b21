//! The dialog that creates a tournament.

use std::time::{Duration, Instant};

use crate::games::GameKind;
use crate::protocol::{
    Command, QuickTerms, Terms, TournamentCommand, TournamentFormat, TournamentPlan, clean, words,
};
use crate::ui::pages::forms::{self, BACK_ZONE, FORWARD_ZONE, ROW_KEYS, ROWS_ZONE};
use crate::ui::pages::terms::{next_square, open_to, time_controls};
use crate::ui::prelude::*;
use crate::ui::widgets::{Centered, Field, Popup, Stepper, neighbour};

const COLUMNS: u16 = 76;
const ROWS: u16 = 21;
/// The formats and the clock, with a blank line above each.
const GUIDE_ROWS: u16 = 6;
const FORMATS: [TournamentFormat; 3] =
    [TournamentFormat::Swiss, TournamentFormat::RoundRobin, TournamentFormat::Arena];
const SWISS_ROUNDS: [usize; 8] = [3, 4, 5, 6, 7, 8, 9, 11];
const ARENA_MINUTES: [u64; 8] = [5, 10, 15, 20, 30, 45, 60, 120];
const START_MINUTES: [u64; 6] = [2, 5, 15, 30, 60, 24 * 60];

#[derive(Clone, Copy, PartialEq)]
enum Row {
    Name,
    Format,
    Length,
    Game,
    Size,
    Clock,
    Stakes,
    Start,
    Listed,
}

#[derive(Clone, Copy)]
enum Action {
    Create,
    Move,
    Change,
    Back,
}

pub(in crate::ui::pages) struct NewTournament {
    plan: TournamentPlan,
    name: Field,
    focus: Row,
    fault: String,
}

/// Those of a quick match, on a board where matches get decided.
fn usual_terms(game: GameKind) -> Terms {
    let terms = QuickTerms::standard(game).terms;
    if terms.is_all_draws() { Terms { size: next_square(&terms, true), ..terms } } else { terms }
}

/// What the format suits, in a line.
fn purpose(format: TournamentFormat) -> &'static str {
    match format {
        TournamentFormat::Swiss => "Finds the best of a class, in a few rounds. For 4 to 256.",
        TournamentFormat::RoundRobin => "Fairest for a small group: all play all. For 3 to 32.",
        TournamentFormat::Arena => "For a party: come and go. Fast players score more.",
    }
}

fn minutes(minutes: u64) -> Option<Duration> {
    Some(Duration::from_mins(minutes))
}

impl NewTournament {
    /// It opens on the player's last game, unless that is nearly always drawn.
    pub(in crate::ui::pages) fn new(last_played: GameKind) -> Self {
        let mut games = [last_played].into_iter().chain(GameKind::ALL.iter().copied());
        let decisive = games.find(|game| !Terms::standard(*game).is_all_draws());
        let plan = TournamentPlan::new(FORMATS[0], usual_terms(decisive.unwrap_or(GameKind::ALL[0])));
        Self {
            plan,
            name: Field::new(TournamentPlan::NAME_CHARACTERS),
            focus: Row::Name,
            fault: String::new(),
        }
    }

    fn rows(&self) -> Vec<Row> {
        let mut rows = vec![Row::Name, Row::Format, Row::Length, Row::Game];
        rows.extend((self.plan.terms.game.sizes().len() > 1).then_some(Row::Size));
        rows.extend([Row::Clock, Row::Stakes, Row::Start, Row::Listed]);
        rows
    }

    fn label_and_value(&self, row: Row) -> (&'static str, String) {
        let TournamentPlan { format, terms, rated, starts_in, listed, .. } = &self.plan;
        let clock = terms.clock.map(|clock| clock.to_string()).or(terms.days.map(words::days_a_move));
        let start = starts_in.map(|wait| format!("in {}", words::duration(wait)));
        match row {
            Row::Name => ("Name", String::new()),
            Row::Format => ("Format", format.to_string()),
            Row::Length => ("Lasts", self.length()),
            Row::Game => ("Game", terms.game.title().to_owned()),
            Row::Size => ("Size", terms.size.map(|size| size.to_string()).unwrap_or_default()),
            Row::Clock => ("Clock", clock.unwrap_or_default()),
            Row::Stakes => {
                let stakes = match rated {
                    None => "rated",
                    Some(true) => "rated, no guests",
                    Some(false) => "casual",
                };
                ("Rating", stakes.to_owned())
            }
            Row::Start => ("Starts", start.unwrap_or("when you say".to_owned())),
            Row::Listed => ("Open to", open_to(*listed).to_owned()),
        }
    }

    fn length(&self) -> String {
        let plan = &self.plan;
        match (plan.format, plan.rounds) {
            (TournamentFormat::Arena, _) => plan.length.map(words::duration).unwrap_or_default(),
            (TournamentFormat::Swiss, Some(rounds)) => words::count(rounds, "round"),
            (TournamentFormat::Swiss, None) => "enough rounds".to_owned(),
            (TournamentFormat::RoundRobin, _) if plan.cycles == 1 => "all meet once".to_owned(),
            (TournamentFormat::RoundRobin, _) => format!("all meet {} times", plan.cycles),
        }
    }

    /// "5+3: Each player has 5 minutes, and gets 3 seconds more for each turn."
    fn clock_in_words(&self) -> String {
        match self.plan.terms.clock {
            Some(clock) => format!("{clock}: {}", words::clock_in_full(clock)),
            None => "The players need not be here at the same time.".to_owned(),
        }
    }

    /// Every format, with the chosen one marked, and what the clock means.
    fn guide(&self, look: Look) -> Text<'static> {
        let line = |format: TournamentFormat| {
            let [name, text] =
                if format == self.plan.format { [look.key, look.text] } else { [look.muted; 2] };
            Span::styled(format!("{format:<14}"), name) + Span::styled(purpose(format), text)
        };
        let clock = Line::styled(self.clock_in_words(), look.text);
        std::iter::once(Line::default()).chain(FORMATS.map(line)).chain([Line::default(), clock]).collect()
    }

    /// On a screen that is too small for the guide, this explains the format or the clock.
    fn remark(&self, world: &World, has_guide: bool) -> Line<'_> {
        let about = match self.focus {
            _ if !self.fault.is_empty() => return Line::styled(&self.fault, world.look.bad),
            _ if world.player.id.is_guest() => {
                return Line::styled(
                    "You need an SSH key to make one. Guests can still play in it.",
                    world.look.notable,
                );
            }
            _ if self.plan.terms.is_all_draws() => {
                return Line::styled(TournamentPlan::ALL_DRAWS, world.look.notable);
            }
            Row::Name | Row::Format if !has_guide => purpose(self.plan.format),
            Row::Clock if !has_guide => return Line::styled(self.clock_in_words(), world.look.muted),
            Row::Length if self.plan.format == TournamentFormat::Swiss => {
                "Enough rounds are 4 for 8 players, 6 for 30, and 9 for 256."
            }
            Row::Length if self.plan.format == TournamentFormat::RoundRobin => {
                "If all meet 2 times, each starts once against every other."
            }
            Row::Stakes if self.plan.rated == Some(true) => "Only players with a key can enter.",
            Row::Stakes => "A match with a guest is never rated.",
            _ => "You get a line to send to the players. You do not have to play yourself.",
        };
        Line::styled(about, world.look.muted)
    }

    fn step(&mut self, row: Row, backwards: bool) {
        let plan = &mut self.plan;
        match row {
            Row::Name => {}
            Row::Format => {
                let usual = TournamentPlan::new(neighbour(&FORMATS, &plan.format, backwards), plan.terms);
                *plan = TournamentPlan {
                    rated: plan.rated,
                    starts_in: plan.starts_in,
                    listed: plan.listed,
                    ..usual
                };
                if plan.format == TournamentFormat::Arena && plan.terms.days.take().is_some() {
                    plan.terms.clock = usual_terms(plan.terms.game).clock;
                }
            }
            Row::Length => match plan.format {
                TournamentFormat::Arena => {
                    plan.length = neighbour(&ARENA_MINUTES.map(minutes), &plan.length, backwards)
                }
                TournamentFormat::Swiss => {
                    let all: Vec<_> = [None].into_iter().chain(SWISS_ROUNDS.map(Some)).collect();
                    plan.rounds = neighbour(&all, &plan.rounds, backwards);
                }
                TournamentFormat::RoundRobin => {
                    plan.cycles =
                        neighbour(&Vec::from_iter(1..=TournamentPlan::MOST_CYCLES), &plan.cycles, backwards);
                }
            },
            Row::Game => plan.terms = usual_terms(neighbour(GameKind::ALL, &plan.terms.game, backwards)),
            Row::Size => plan.terms.size = next_square(&plan.terms, backwards),
            Row::Clock => {
                let all: Vec<_> = time_controls(plan.format != TournamentFormat::Arena).collect();
                (plan.terms.clock, plan.terms.days) =
                    neighbour(&all, &(plan.terms.clock, plan.terms.days), backwards);
            }
            Row::Stakes => plan.rated = neighbour(&[None, Some(false), Some(true)], &plan.rated, backwards),
            Row::Start => {
                let all: Vec<_> = [None].into_iter().chain(START_MINUTES.map(minutes)).collect();
                plan.starts_in = neighbour(&all, &plan.starts_in, backwards);
            }
            Row::Listed => plan.listed ^= true,
        }
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(Key::Enter, Action::Create, "Enter", "create").essential();
        if self.focus != Row::Name {
            keys.add(LEFT_RIGHT, Action::Change, "Left Right", "change");
            keys.alias(' ', Action::Change);
        }
        keys.add(ROW_KEYS, Action::Move, "Up Down", "move");
        keys.add_back(Action::Back);
        keys
    }
}

impl StatefulWidget for &mut NewTournament {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let rows = self.rows();
        let inner =
            Popup::new("New tournament", ui).surround(area.centered(Length(COLUMNS), Length(ROWS)), buf);
        let has_guide = inner.width >= COLUMNS - 4 && inner.height >= ROWS - 2;
        let guide_rows = if has_guide { GUIDE_ROWS } else { 0 };
        let [list, guide, remark, last] =
            Layout::vertical([Min(0), Length(guide_rows), Length(3), Length(1)]).areas(inner);
        self.guide(look).render(guide, buf);
        for ((index, row), place) in rows.into_iter().enumerate().zip(list.rows()) {
            let (label, value) = self.label_and_value(row);
            let focused = row == self.focus;
            let [pointer, name, control] = Layout::horizontal([Length(2), Length(9), Min(0)]).areas(place);
            Span::styled(if focused { look.glyphs.pointer } else { "" }, look.key).render(pointer, buf);
            Span::styled(label, look.muted).render(name, buf);
            ui.clickable(place, Target::new(ROWS_ZONE, index));
            if row == Row::Name {
                self.name.view("optional", focused).render(control.inner(Margin::new(2, 0)), buf, ui);
            } else {
                let [back, forward] = [BACK_ZONE, FORWARD_ZONE].map(|zone| Target::new(zone, index));
                Stepper { value: &value, focused, back, forward }.render(control, buf, ui);
            }
            if focused && look.tints {
                buf.set_style(place, look.hover);
            }
        }
        Centered(self.remark(&world, has_guide).into()).render(remark, buf);
        forms::render_submit("Create", last, buf, ui);
    }
}

impl Page for NewTournament {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        if input.key().is_some() {
            self.fault.clear();
        }
        match (self.keymap().find(&input), &input) {
            (Some((Action::Back, _)), _) => cx.close(),
            (Some((Action::Create, _)), _) => {
                let name = Some(clean::line(self.name.text())).filter(|name| !name.is_empty());
                let plan = Box::new(TournamentPlan { name, ..self.plan.clone() });
                cx.send(Command::Tournament(TournamentCommand::Create(plan)));
            }
            (Some((Action::Move, key)), _) => {
                self.focus = neighbour(&self.rows(), &self.focus, key.is_backwards())
            }
            (Some((Action::Change, key)), _) => self.step(self.focus, key.is_backwards()),
            (None, Input::Click(target)) => {
                self.focus = self.rows().get(usize::from(target.index)).copied().unwrap_or(self.focus);
                if target.zone != ROWS_ZONE {
                    self.step(self.focus, target.zone == BACK_ZONE);
                }
            }
            (None, _) if self.focus == Row::Name => {
                self.name.input(&input);
            }
            (None, _) => {}
        }
    }

    fn reply(&mut self, _command: &Command, reply: Reply, cx: &mut Context) -> bool {
        forms::close_unless_refused(reply, &mut self.fault, cx)
    }

    fn floats(&self) -> bool {
        true
    }

    fn takes_every_key(&self) -> bool {
        self.focus == Row::Name
    }
}
