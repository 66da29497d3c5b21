//! The new-match dialog as a widget: a `List` of labels, with a control laid beside each.

use ratatui::widgets::{HighlightSpacing, List};

use super::form::Row;
use super::{FIRST_OPPONENT_ZONE, NewMatch};
use crate::ui::pages::forms::{self, BACK_ZONE, FORWARD_ZONE, ROWS_ZONE};
use crate::ui::prelude::*;
use crate::ui::widgets::{Button, Buttons, Popup, Stepper, TabBar, scrollbar};

const COLUMNS: u16 = 72;
/// Of the short form.
const SHORT_COLUMNS: u16 = 54;
/// The pointer and the labels.
const LABEL_COLUMNS: u16 = 13;

impl NewMatch {
    fn opponent_tabs(&self, opponent: usize) -> TabBar {
        let kinds = self.form.kinds_of_opponent();
        let who = self.form.opponents[opponent].who;
        let chosen = kinds.iter().position(|kind| *kind == who).unwrap_or(0);
        TabBar::new(kinds.iter().map(|kind| kind.label()), chosen, FIRST_OPPONENT_ZONE + opponent as u8)
    }

    fn render_control(&self, index: usize, row: Row, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let focused = row == self.focus;
        let indented = |columns| Layout::horizontal([Length(columns), Min(0)]).split(area)[1];
        match row {
            Row::Who(opponent) => self.opponent_tabs(opponent).render(indented(1), buf, ui),
            Row::Name(opponent) => {
                let opponent = &self.form.opponents[opponent];
                opponent.name.view(opponent.placeholder(), focused).render(indented(2), buf, ui)
            }
            _ => {
                let [back, forward] = [BACK_ZONE, FORWARD_ZONE].map(|zone| Target::new(zone, index));
                Stepper {
                    value: &self.form.value(row, &ui.world()),
                    focused: focused && row != Row::Options,
                    back,
                    forward,
                }
                .render(area, buf, ui);
            }
        }
        if row == Row::Size && focused && self.form.has_oblong_boards() {
            let [narrower, wider] = if area.width >= 30 { ["narrower", "wider"] } else { ["", "columns"] };
            let buttons = [("-", narrower, '-'), ("+", wider, '+')]
                .map(|(cap, label, key)| Button::plain(cap, label, Some(key.into()), look));
            Buttons::new(buttons).render(indented(10), buf, ui);
        }
    }

    fn render_rows(&mut self, rows: &[(Row, u16)], area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let label = |(row, height): &(Row, u16)| {
            let blank = (1..*height).map(|_| Line::default());
            Text::from_iter([Line::styled(self.form.label(*row), look.muted)].into_iter().chain(blank))
        };
        let list = List::new(rows.iter().map(label))
            .highlight_symbol(Span::styled(look.glyphs.pointer, look.key) + Span::raw(" "))
            .highlight_spacing(HighlightSpacing::Always)
            .highlight_style(if look.tints { look.hover } else { Style::new() });
        let height = |rows: &[(Row, u16)]| rows.iter().map(|(_, height)| usize::from(*height)).sum::<usize>();
        if height(rows) <= area.height.into() {
            *self.list.offset_mut() = 0;
        }
        self.list.select(rows.iter().position(|(row, _)| *row == self.focus));
        StatefulWidget::render(list, area, buf, &mut self.list);
        let first = self.list.offset().min(rows.len());
        scrollbar(area, buf, height(rows), height(&rows[..first]), look);

        let mut rest = area;
        for (index, (row, height)) in rows.iter().enumerate().skip(first) {
            if *height > rest.height {
                break;
            }
            let place;
            [place, rest] = Layout::vertical([Length(*height), Min(0)]).areas(rest);
            ui.clickable(place, Target::new(ROWS_ZONE, index));
            let [_, control] = Layout::horizontal([Length(LABEL_COLUMNS), Min(0)]).areas(place);
            self.render_control(index, *row, control, buf, ui);
        }
    }
}

impl StatefulWidget for &mut NewMatch {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let width = if self.shows_options { COLUMNS } else { SHORT_COLUMNS }.min(area.width);
        let height_of = |row| match row {
            Row::Who(opponent) => {
                self.opponent_tabs(opponent).height(width.saturating_sub(LABEL_COLUMNS + 5))
            }
            _ => 1,
        };
        let form: Vec<_> = self.rows().into_iter().map(|row| (row, height_of(row))).collect();
        let remark = match self.fault.as_str() {
            "" => match (self.form.caveat(), Span::styled(self.about(&ui.world()), look.muted)) {
                (Some(why), _) => Line::styled(why, look.notable),
                (None, habit) if matches!(self.focus, Row::Level(_) | Row::Clock) => habit.into(),
                (None, about) => ellipsize(about, width.saturating_sub(4), look),
            },
            fault => Line::styled(fault.to_owned(), look.bad),
        };
        let remark = wrapped(remark).centered();
        let remark_rows = wrapped_rows(&remark, width.saturating_sub(4));
        let gap = u16::from(area.height > 17);

        // The top stays put while rows come and go, so that nothing moves under the pointer.
        let height =
            (form.iter().map(|(_, height)| height).sum::<u16>() + gap + remark_rows + 3).min(area.height);
        let top = (area.height.saturating_sub(14) / 2).min(area.height - height);
        let [_, popup] = Layout::vertical([top, height]).areas(area.centered_horizontally(Length(width)));
        let inner = Popup::new(self.title(), ui).surround(popup, buf);
        let [list, _, below, last] =
            Layout::vertical([Min(0), Length(gap), Length(remark_rows), Length(1)]).areas(inner);
        self.render_rows(&form, list, buf, ui);
        remark.render(below, buf);
        forms::render_submit(self.verb(), last, buf, ui);
    }
}
