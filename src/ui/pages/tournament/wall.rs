//! The standings on a projector. Few players get large letters, and many get several columns, so that any field fills
//! the window.

use std::ops::Range;

use ratatui::layout::Size;

use super::rows::{activity_word, bar_length};
use crate::protocol::{EntrantActivity, Standing, Standings, StandingsView, TournamentStatus};
use crate::ui::prelude::*;
use crate::ui::widgets::BlockText;

/// The rows of the terminal that large letters take, at scale 1.
const LARGE_HEIGHT: u16 = 3;
const LARGEST_SCALE: u16 = 2;
/// The columns of a large row's parts, at scale 1.
const LARGE_RANK: u16 = 9;
const LARGE_POINTS: u16 = 13;
/// A longer name may be cut short. It also stands beside that in plain letters.
const LARGE_NAME: u16 = 44;
const DETAILS: u16 = 21;
/// In a plain row, for "vs" and an opponent's name.
const ACTIVITY: u16 = 13;
const GAP: u16 = 2;
/// Between columns of large rows, at scale 1. With less, one row's points and the next one's rank read as a pair.
const LARGE_GUTTER: u16 = 8;
const NARROWEST_ROW: u16 = 34;

/// How the players are laid out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Grid {
    columns: u16,
    rows: u16,
    /// `None` for plain letters.
    scale: Option<u16>,
}

impl Grid {
    /// With large letters, if everybody fits in that way.
    pub(super) fn large(standings: &Standings, room: Size) -> Option<Self> {
        Self::large_for(standings.players.len() as u16, widest_name(standings).min(LARGE_NAME), room)
    }

    /// `name` is the width of the longest, at scale 1.
    fn large_for(count: u16, name: u16, room: Size) -> Option<Self> {
        let grids = (1..=LARGEST_SCALE).rev().flat_map(|scale| [1, 2].map(|columns| (scale, columns)));
        let fits = |&(scale, columns): &(u16, u16)| {
            let width = scale * (LARGE_RANK + name + LARGE_POINTS) + DETAILS + 4 * GAP;
            let gutters = (columns - 1) * scale * LARGE_GUTTER;
            columns * width + gutters <= room.width
                && count.div_ceil(columns) * LARGE_HEIGHT * scale <= room.height
        };
        let (scale, columns) = grids.into_iter().find(fits)?;
        Some(Self { columns, rows: count.div_ceil(columns).max(1), scale: Some(scale) })
    }

    /// With plain letters, in the number of columns that leaves the fewest rows empty, if everybody fits.
    pub(super) fn plain(standings: &Standings, room: Size) -> Option<Self> {
        let count = standings.players.len() as u16;
        let grid = |columns| Self { columns, rows: count.div_ceil(columns).max(1), scale: None };
        let fitting = (1..=room.width / NARROWEST_ROW).map(grid).filter(|grid| grid.rows <= room.height);
        // Each further column must fill a few more rows to be worth its narrowness.
        fitting.min_by_key(|grid| room.height % grid.rows + 3 * grid.columns)
    }

    /// For a field that is too large for one page: equal pages, as few as can be.
    pub(super) fn paged(standings: &Standings, room: Size) -> Self {
        let count = standings.players.len() as u16;
        let columns = (room.width / NARROWEST_ROW).max(1);
        let pages = count.div_ceil(columns * room.height.max(1)).max(1);
        let rows = count.div_ceil(columns * pages).max(1);
        // A short page would leave the bottom of the window empty.
        Self { columns, rows: if 4 * rows < 3 * room.height { room.height } else { rows }, scale: None }
    }

    /// The players to show after the page has been turned so many times.
    pub(super) fn page(self, count: usize, turns: usize) -> Range<usize> {
        let length = usize::from(self.columns * self.rows);
        let first = turns % count.div_ceil(length).max(1) * length;
        first..count.min(first + length)
    }
}

fn large_name(standing: &Standing) -> String {
    BlockText::letters_of(standing.name.as_str())
}

fn widest_name(standings: &Standings) -> u16 {
    let names = standings.players.iter().take(usize::from(u8::MAX)).map(large_name);
    names.map(|name| BlockText::width(&name)).max().unwrap_or(0)
}

pub(super) struct Wall<'a> {
    pub(super) view: &'a StandingsView,
    pub(super) grid: Grid,
    pub(super) shown: Range<usize>,
}

impl StatefulWidget for Wall<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let Grid { columns, rows, scale } = self.grid;
        let height = (area.height / rows).max(1);
        // What is left over goes above and below, because uneven gaps would look like groups.
        let area = area.centered_vertically(Length(height * rows));
        let gutter = scale.map_or(GAP, |scale| scale * LARGE_GUTTER);
        let columns =
            Layout::horizontal((0..columns).map(|_| Constraint::Fill(1))).spacing(gutter).split(area);
        let places = columns.iter().flat_map(|column| {
            (0..rows).map(move |row| Rect { y: column.y + row * height, height, ..*column })
        });
        let name_width = scale.map_or(0, |scale| scale * widest_name(&self.view.standings));
        for (index, place) in self.shown.zip(places) {
            let place = place.intersection(area);
            let row = Row { view: self.view, index, look: ui.look };
            match scale {
                Some(scale) => row.render_large(place, scale, name_width, buf),
                None => row.render_plain(place.centered_vertically(Length(1)), buf),
            }
            ui.clickable(place, Target::new(0, index));
        }
    }
}

struct Row<'a> {
    view: &'a StandingsView,
    index: usize,
    look: Look,
}

impl<'a> Row<'a> {
    fn standing(&self) -> &'a Standing {
        &self.view.standings.players[self.index]
    }

    fn status(&self) -> TournamentStatus {
        self.view.standings.card.status
    }

    fn rank(&self) -> (String, Style) {
        let standing = self.standing();
        let number = if self.status() == TournamentStatus::Open { self.index + 1 } else { standing.rank };
        (number.to_string(), if standing.is_placed() { self.look.notable } else { self.look.muted })
    }

    fn points(&self) -> String {
        if self.status() == TournamentStatus::Open {
            String::new()
        } else {
            self.standing().points.to_string()
        }
    }

    fn name_style(&self) -> Style {
        if self.view.you == Some(self.index) { self.look.key } else { self.look.text }
    }

    fn name(&self, width: u16) -> Line<'a> {
        let standing = self.standing();
        let mark = Span::styled(standing.bot_mark(), self.look.accent);
        let name = Span::styled(standing.name.as_str(), self.name_style());
        let mut line = ellipsize(name, width.saturating_sub(mark.columns()), self.look);
        line.push_span(mark);
        line
    }

    /// Their opponent, while they have one.
    fn pairing(&self, width: u16) -> Option<Line<'static>> {
        let opponent = self.view.standings.opponent_of(self.index).filter(|_| !self.status().is_over())?;
        Some(ellipsize(Span::styled(format!("vs {}", opponent.name), self.look.accent), width, self.look))
    }

    fn activity(&self) -> Line<'static> {
        if self.status().is_over() {
            Line::default()
        } else {
            activity_word(&self.view.standings, self.index, self.look)
        }
    }

    /// The tie-break, unless there is something more pressing to say of them.
    fn tie_break_or_activity(&self) -> Line<'static> {
        let standings = &self.view.standings;
        let is_as_usual = matches!(self.standing().activity, EntrantActivity::Ready | EntrantActivity::Done)
            && !standings.has_bye(self.index);
        if self.status().is_over() || (self.status() == TournamentStatus::Running && is_as_usual) {
            Line::styled(format!("tie-break {}", standings.tie_break_of(self.standing())), self.look.muted)
        } else {
            self.activity()
        }
    }

    fn bar_style(&self) -> Style {
        let standing = self.standing();
        if standing.is_placed() && standing.rank == 1 { self.look.gold.ink } else { self.look.accent }
    }

    fn render_large(&self, area: Rect, scale: u16, name_width: u16, buf: &mut Buffer) {
        let look = self.look;
        let standing = self.standing();
        let area = area.centered_vertically(Length(LARGE_HEIGHT * scale));
        let name_room = area.width.saturating_sub(scale * (LARGE_RANK + LARGE_POINTS) + DETAILS + 4 * GAP);
        let widths =
            [scale * LARGE_RANK, name_width.min(name_room), DETAILS, scale * LARGE_POINTS].map(Length);
        let [rank, name, details, points, bar] =
            Layout::horizontal(widths.into_iter().chain([Min(0)])).spacing(GAP).areas(area);
        let mut write = |text: &str, style, area: Rect, flex| {
            let text = BlockText { text, scale, style, look };
            let [area] = Layout::horizontal([text.size().width]).flex(flex).areas(area);
            text.render(area, buf);
        };
        let (number, style) = self.rank();
        // Without the full stop, the number would read as the name's first letter.
        write(&format!("{number}."), style, rank, Flex::End);
        let mut letters = large_name(standing);
        while scale * BlockText::width(&letters) > name.width {
            letters.pop();
        }
        write(&letters, self.name_style(), name, Flex::Start);
        let fits_large = scale * BlockText::width(&self.points()) <= points.width;
        write(&if fits_large { self.points() } else { String::new() }, look.strong, points, Flex::End);
        if !fits_large {
            Line::styled(self.points(), look.strong)
                .right_aligned()
                .render(points.centered_vertically(Length(1)), buf);
        }

        let state = self.pairing(details.width).unwrap_or_else(|| self.tie_break_or_activity());
        let lower_rows = Rect { y: details.y + 1, height: details.height.saturating_sub(1), ..details };
        Text::from(vec![self.name(details.width), state])
            .render(lower_rows.centered_vertically(Length(2)), buf);
        let length = bar_length(&self.view.standings, standing, bar.width);
        let bar = Rect { y: bar.y + 1, height: bar.height.saturating_sub(1), ..bar };
        for row in bar.rows() {
            Line::styled("█".repeat(length), self.bar_style()).render(row, buf);
        }
    }

    fn render_plain(&self, area: Rect, buf: &mut Buffer) {
        let look = self.look;
        let standing = self.standing();
        let is_roomy = area.width >= 50;
        let widths =
            [Length(4), Length(DETAILS), Length(4), Length(if is_roomy { ACTIVITY } else { 1 }), Min(0)];
        let [rank, name, points, activity, bar] = Layout::horizontal(widths).spacing(1).areas(area);
        let (number, style) = self.rank();
        Line::styled(number, style).right_aligned().render(rank, buf);
        self.name(name.width).render(name, buf);
        Line::styled(self.points(), look.strong).right_aligned().render(points, buf);
        if is_roomy {
            self.pairing(activity.width).unwrap_or_else(|| self.activity()).render(activity, buf);
        } else if standing.activity == EntrantActivity::Playing {
            Line::styled(look.glyphs.dot, look.accent).render(activity, buf);
        }
        let length = bar_length(&self.view.standings, standing, bar.width);
        Line::styled(look.glyphs.heavy_line.horizontal.repeat(length), self.bar_style()).render(bar, buf);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_columns_need_room_for_the_gutter_between_them() {
        let columns = |width| Some(Grid::large_for(20, LARGE_NAME, Size::new(width, 30))?.columns);
        assert_eq!([197, 198].map(columns), [None, Some(2)]);
    }
}
