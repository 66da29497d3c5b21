//! Ways to pick one of a few values.

use ratatui::widgets::Tabs;

use crate::ui::prelude::*;

/// The neighbour of `current` in a ring of choices; from outside the ring, its first or last.
pub(crate) fn neighbour<T: PartialEq + Clone>(ring: &[T], current: &T, backwards: bool) -> T {
    let index = match (ring.iter().position(|choice| choice == current), backwards) {
        (Some(index), false) => (index + 1) % ring.len(),
        (Some(index @ 1..), true) => index - 1,
        (None, false) => 0,
        (_, true) => ring.len().saturating_sub(1),
    };
    ring.get(index).unwrap_or(current).clone()
}

/// `Tabs` that can be clicked, and that run on to further rows where one is too narrow.
pub(crate) struct TabBar {
    titles: Vec<String>,
    selected: usize,
    /// A click on a tab arrives as its index in this zone.
    zone: u8,
}

impl TabBar {
    pub(crate) fn new(titles: impl IntoIterator<Item: Into<String>>, selected: usize, zone: u8) -> Self {
        Self { titles: titles.into_iter().map(Into::into).collect(), selected, zone }
    }

    pub(crate) fn width(&self) -> u16 {
        self.titles.iter().map(|title| title.columns() + 2).sum()
    }

    pub(crate) fn height(&self, width: u16) -> u16 {
        self.rows(width).count() as u16
    }

    fn rows(&self, width: u16) -> impl Iterator<Item = &[String]> {
        let mut used = self.titles.first().map_or(0, |title| title.columns() + 2);
        self.titles.chunk_by(move |_, next| {
            let fits = used + next.columns() + 2 <= width;
            used = next.columns() + 2 + if fits { used } else { 0 };
            fits
        })
    }
}

impl StatefulWidget for TabBar {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let mut start = 0;
        for (titles, row) in self.rows(area.width).zip(area.rows()) {
            let areas = Layout::horizontal(titles.iter().map(|title| title.columns() + 2)).split(row);
            for (index, area) in (start..).zip(areas.iter()) {
                ui.button(*area, buf, Target::new(self.zone, index));
            }
            Tabs::new(titles.iter().map(|title| Span::styled(format!(" {title} "), ui.look.muted)))
                .select(self.selected.checked_sub(start))
                .highlight_style(ui.look.selection)
                .padding("", "")
                .divider("")
                .render(row, buf);
            start += titles.len();
        }
    }
}

/// `◂ value ▸`. Its arrows show only with the focus, but can be clicked without it.
pub(crate) struct Stepper<'a> {
    pub(crate) value: &'a str,
    pub(crate) focused: bool,
    pub(crate) back: Target,
    pub(crate) forward: Target,
}

impl StatefulWidget for Stepper<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let [back, forward] = Layout::horizontal([Length(2), Min(0)]).areas(area);
        let style = if self.focused { look.strong } else { look.text };
        let mut value = ellipsize(Span::styled(self.value, style), forward.width.saturating_sub(2), look);
        if self.focused {
            Span::styled(look.glyphs.left, look.key).render(back, buf);
            value.extend([Span::raw(" "), Span::styled(look.glyphs.right, look.key)]);
        }
        value.render(forward, buf);
        ui.clickable(back, self.back);
        ui.clickable(forward, self.forward);
    }
}
