//! The column of sections in which the cursor moves.

use std::ops::Range;

use super::item::Item;
use super::row::Row;
use super::tabs::Section;
use crate::ui::prelude::*;

/// A click on a row arrives as its number, counted through all the sections.
pub(super) const ZONE: u8 = 0;
/// A click on a section's "2 more" arrives as the number of the row to move the cursor to.
pub(super) const MORE_ZONE: u8 = 4;
const POINTER_COLUMNS: u16 = 2;

/// How a section is set off from its neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Framing {
    /// A heading alone, for a narrow window.
    Heading,
    Panel,
}

impl Framing {
    fn rows(self) -> u16 {
        if self == Self::Panel { 2 } else { 1 }
    }

    /// The width of a row in a column this wide.
    fn row_width(self, width: u16) -> u16 {
        width.saturating_sub(if self == Self::Panel { 4 } else { 1 })
    }

    fn surround(self, title: &str, area: Rect, buf: &mut Buffer, look: Look) -> Rect {
        if self == Self::Panel {
            return panel(title, false, look).surround(area, buf);
        }
        let area = Rect { width: self.row_width(area.width), ..area };
        let [heading, rest] = Layout::vertical([Length(1), Min(0)]).areas(area);
        Fill::new(look.glyphs.line.horizontal).style(look.border).render(heading, buf);
        Span::styled(format!(" {title} "), look.muted).render(heading.inner(Margin::new(1, 0)), buf);
        rest
    }
}

/// A section with its words, and the height of each row.
struct MeasuredSection {
    title: &'static str,
    rows: Vec<(Row, u16)>,
    /// Its rows come and go, as matches do.
    is_list: bool,
}

impl MeasuredSection {
    fn whole_height(&self) -> u16 {
        self.rows.iter().map(|(_, height)| height).sum()
    }

    /// Enough to show any one of its rows whole.
    fn least_height(&self) -> u16 {
        self.rows.iter().map(|(_, height)| *height).max().unwrap_or(0)
    }

    /// "▾ 2 more", and the row that a click on that brings into view. `shown` are the rows in view.
    fn more(&self, shown: Range<usize>, look: Look) -> Option<(String, usize)> {
        let last = self.rows.len().checked_sub(1)?;
        if shown.end <= last {
            let target = (shown.end + shown.len()).saturating_sub(1).clamp(shown.end, last);
            Some((format!(" {} {} more ", look.glyphs.down, self.rows.len() - shown.end), target))
        } else {
            (shown.start > 0).then(|| (format!(" {} {} more ", look.glyphs.up, shown.start), 0))
        }
    }

    /// The first row in view. It is `before`, unless `chosen` would then be out of view.
    fn first_in_view(&self, before: usize, chosen: usize, height: u16) -> usize {
        let fits_from =
            |first: &usize| self.rows[*first..=chosen].iter().map(|(_, it)| it).sum::<u16>() <= height;
        let earliest = if self.whole_height() <= height { 0 } else { before.min(chosen) };
        (earliest..chosen).find(fits_from).unwrap_or(chosen)
    }
}

pub(super) struct Menu {
    sections: Vec<MeasuredSection>,
    framing: Framing,
}

impl Menu {
    /// With `explains`, each fixed row has its sentence under it.
    pub(super) fn new(
        sections: &[Section],
        framing: Framing,
        width: u16,
        explains: bool,
        ui: &mut Ui,
    ) -> Self {
        let world = ui.world();
        let text_width = framing.row_width(width).saturating_sub(POINTER_COLUMNS);
        let mut measure = |item: &Item| {
            let mut row = item.row(&world, ui);
            if explains && item.is_fixed() {
                row.below = Some(Span::styled(item.about(&world), world.look.faint));
            }
            let below = row.below.clone().map_or(0, |text| wrapped_rows(&wrapped(text), text_width));
            (row, 1 + below)
        };
        let sections = sections.iter().map(|section| MeasuredSection {
            title: section.title,
            is_list: section.items.iter().any(|item| !item.is_fixed()),
            rows: section.items.iter().map(&mut measure).collect(),
        });
        Self { sections: sections.collect(), framing }
    }

    /// The height at which nothing scrolls.
    pub(super) fn height(&self) -> u16 {
        self.sections.iter().map(|section| section.whole_height() + self.framing.rows()).sum()
    }

    /// The rows inside each section. Where they are short, the tallest sections give way and scroll, lists sooner than
    /// the others. The cursor has no say in this, so nothing moves when it does.
    fn share_out(&self, height: u16) -> Vec<u16> {
        let mut heights: Vec<_> = self.sections.iter().map(MeasuredSection::whole_height).collect();
        for _ in height..self.height() {
            let can_shrink =
                heights.iter_mut().zip(&self.sections).filter(|(it, section)| **it > section.least_height());
            let Some((tallest, _)) =
                can_shrink.max_by_key(|(it, section)| **it + 2 * u16::from(section.is_list))
            else {
                break;
            };
            *tallest -= 1;
        }
        if let Some(last) = heights.last_mut() {
            *last += height.saturating_sub(self.height());
        }
        heights
    }

    /// `chosen` is the number of the row that has the cursor. `scrolled` is the first row in view in that row's section.
    pub(super) fn render(
        &self,
        chosen: Option<usize>,
        scrolled: &mut usize,
        area: Rect,
        buf: &mut Buffer,
        ui: &mut Ui,
    ) {
        let heights = self.share_out(area.height).into_iter().map(|rows| rows + self.framing.rows());
        let mut first_number = 0;
        let areas = Layout::vertical(heights).split(area);
        for (number, (section, &area)) in (0..).zip(self.sections.iter().zip(areas.iter())) {
            let chosen = chosen
                .and_then(|number| number.checked_sub(first_number))
                .filter(|it| *it < section.rows.len());
            let view = SectionView { section, framing: self.framing, first_number, chosen, scrolled };
            let part = Part::Section { number, cursor: chosen.map(|row| row as u16) };
            ui.part(part, area, |ui| view.render(area, buf, ui));
            first_number += section.rows.len();
        }
    }
}

struct SectionView<'a> {
    section: &'a MeasuredSection,
    framing: Framing,
    /// Of its first row, counted through all the sections.
    first_number: usize,
    /// Its row that has the cursor.
    chosen: Option<usize>,
    /// Its first row in view, while it has the cursor.
    scrolled: &'a mut usize,
}

impl StatefulWidget for SectionView<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let Self { section, framing, first_number, chosen, scrolled } = self;
        let inner = framing.surround(section.title, area, buf, ui.look);
        let mut first = 0;
        if let Some(chosen) = chosen {
            first = section.first_in_view(*scrolled, chosen, inner.height);
            *scrolled = first;
        }
        let mut rest = inner;
        let mut shown = first..first;
        for (index, (row, height)) in section.rows.iter().enumerate().skip(first) {
            if *height > rest.height {
                break;
            }
            let place = Rect { height: *height, ..rest };
            rest = Rect { y: place.bottom(), height: rest.height - height, ..rest };
            shown.end += 1;
            render_row(row, chosen == Some(index), place, buf, ui.look);
            ui.button(place, buf, Target::new(ZONE, first_number + index));
        }
        if let Some((label, row)) = section.more(shown, ui.look) {
            let heading = Rect { height: 1, ..area.inner(Margin::new(1, 0)) }.intersection(area);
            let [_, place] = Layout::horizontal([Min(0), Length(label.columns())]).areas(heading);
            Span::styled(label, ui.look.accent).render(place, buf);
            ui.button(place, buf, Target::new(MORE_ZONE, first_number + row));
        }
    }
}

fn render_row(row: &Row, is_chosen: bool, area: Rect, buf: &mut Buffer, look: Look) {
    let [pointer, text] = Layout::horizontal([Length(POINTER_COLUMNS), Min(0)]).areas(area);
    let [line, below] = Layout::vertical([Length(1), Min(0)]).areas(text);
    let label = row.render_line(line, buf, look);
    if let Some(text) = &row.below {
        wrapped(text.clone()).render(below, buf);
    }
    if is_chosen {
        Span::styled(look.glyphs.pointer, look.key).render(pointer, buf);
        // Lighting up the detail too would double the bytes of a step.
        buf.set_style(
            label.union(Rect { height: 1, ..pointer }),
            if look.tints { look.hover } else { Style::new() },
        );
    }
}
