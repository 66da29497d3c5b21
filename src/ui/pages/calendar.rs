//! A month of daily puzzles, with the days that the player solved.

use std::time::{Duration, Instant};

use super::frame::{self, PageFrame};
use crate::learning::Day;
use crate::protocol::{Calendar, Command, StudyCommand, WantedPuzzle, time_to_next_puzzle};
use crate::ui::prelude::*;

/// The zone of the days, whose index is the day of the month from 0.
const ZONE: u8 = 0;
const CELL_COLUMNS: u16 = 5;
/// The heading, the weekdays, six weeks and three lines of words.
const ROWS: u16 = 11;

pub(super) struct CalendarPage {
    calendar: Calendar,
    chosen: Day,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Month,
    Open,
    Back,
}

impl CalendarPage {
    pub(super) fn new(calendar: &Calendar) -> Self {
        Self { calendar: calendar.clone(), chosen: calendar.today }
    }

    /// The command that opens the chosen day's puzzle, if that day had one.
    fn opening(&self) -> Option<Command> {
        let past = || self.calendar.served.iter().find(|(day, _)| *day == self.chosen).map(|(_, id)| *id);
        let wanted =
            if self.chosen == self.calendar.today { WantedPuzzle::Daily } else { WantedPuzzle::Id(past()?) };
        Some(StudyCommand::Puzzle(wanted).into())
    }

    fn choose(&mut self, day: Day) {
        self.chosen = day.clamp(self.calendar.today.plus(-Calendar::DAYS), self.calendar.today);
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        if self.opening().is_some() {
            keys.add(CHOOSE, Action::Open, "Enter", "open").about("Open this day's puzzle").essential();
        }
        keys.add(ARROWS, Action::Step, "arrows", "day").about("Choose a day");
        keys.alias("hjkl", Action::Step);
        keys.add(&[Key::PageUp, Key::PageDown][..], Action::Month, "PgUp PgDn", "month");
        frame::back_keys(&mut keys, Action::Back);
        keys
    }

    fn render_day(&self, day: Day, is_solved: bool, cell: Rect, buf: &mut Buffer, look: Look) {
        let mark = if is_solved { look.glyphs.star } else { " " };
        let [open, close] = if day == self.chosen { ["[", "]"] } else { [" "; 2] };
        let style = match day {
            _ if is_solved => look.good.bold(),
            _ if day == self.calendar.today => look.notable,
            _ if day > self.calendar.today => look.faint,
            _ => look.muted,
        };
        let number = Span::styled(format!("{:>2}{mark}", day.date().day()), style);
        (Span::styled(open, look.key) + number + Span::styled(close, look.key)).render(cell, buf);
    }

    fn words(&self, world: &World) -> Text<'static> {
        let look = world.look;
        let record = &world.player.learner.daily;
        let today = self.calendar.today;
        let state = match record.how_solved(self.chosen) {
            Some(how) => format!("solved {how}"),
            None if record.has_solved(self.chosen) => "solved".to_owned(),
            None if self.chosen == today && !record.has_forfeited(today) => "not solved yet".to_owned(),
            None => "not solved".to_owned(),
        };
        Text::from(vec![
            Line::styled(format!("#{}: {state}", self.chosen.number()), look.strong),
            Line::styled(
                format!("Your streak is {}. Your best is {}.", record.streak(today), record.best_streak),
                look.accent,
            ),
            Line::styled(format!("Next puzzle in {}", time_to_next_puzzle(today)), look.muted),
        ])
    }
}

impl StatefulWidget for &mut CalendarPage {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let inner =
            PageFrame { title: "Daily puzzles", rows: usize::from(ROWS) + 4, look }.surround(area, buf);
        let [heading, grid, words, rule] = Layout::vertical([Length(1), Length(7), Length(3), Length(2)])
            .spacing(u16::from(inner.height >= ROWS + 5))
            .flex(Flex::Center)
            .areas(inner);
        let grid = grid.centered_horizontally(Length(7 * CELL_COLUMNS));
        let cell = |column: usize, row: usize| {
            let offset = Offset::new(column as i32 * i32::from(CELL_COLUMNS), row as i32);
            Rect { width: CELL_COLUMNS, height: 1, ..grid }.offset(offset).intersection(grid)
        };
        Line::styled(self.chosen.date().strftime("%B %Y").to_string(), look.title)
            .centered()
            .render(heading, buf);
        for (column, name) in ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"].into_iter().enumerate() {
            Span::styled(format!(" {name}"), look.faint).render(cell(column, 0), buf);
        }
        for (index, day) in self.chosen.month().enumerate() {
            let cell = cell(day.weekday(), 1 + (index + 6 - day.weekday()) / 7);
            self.render_day(day, world.player.learner.has_solved(day), cell, buf, look);
            ui.button(cell, buf, Target::new(ZONE, index));
        }
        self.words(&world).centered().render(words, buf);
        wrapped("Puzzles get harder from Monday to Sunday. You can miss one day.")
            .style(look.muted)
            .centered()
            .render(rule, buf);
        // The time to the next puzzle counts down.
        ui.wake_at(ui.now + Duration::from_secs(60));
    }
}

impl Page for CalendarPage {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        let clicked = if let Input::Click(target) = &input { target.index_in(ZONE) } else { None };
        let action = match clicked.and_then(|index| self.chosen.month().nth(index)) {
            Some(day) if day == self.chosen => Some((Action::Open, Key::Enter)),
            Some(day) => return self.choose(day),
            None => self.keymap().find(&input),
        };
        match action {
            Some((Action::Step, key)) => {
                let way = key.direction().unwrap_or_default();
                self.choose(self.chosen.plus(way.x + 7 * way.y));
            }
            Some((Action::Month, key)) => {
                let month: Vec<_> = self.chosen.month().collect();
                let (end, step) = if key == Key::PageUp { (month.first(), -1) } else { (month.last(), 1) };
                self.choose(end.map_or(self.chosen, |day| day.plus(step)));
            }
            Some((Action::Open, _)) => self.opening().into_iter().for_each(|command| cx.send(command)),
            Some((Action::Back, _)) => cx.close(),
            None => {}
        }
    }
}
