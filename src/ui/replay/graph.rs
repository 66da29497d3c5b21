//! Who was ahead, move by move: the player's own seat above the line and the other below it.

use std::cmp::Ordering;

use ratatui::symbols::Marker;
use ratatui::widgets::{Axis, Chart, Dataset, GraphType, Sparkline, SparklineBar};

use super::MOVE_ZONE;
use crate::games::{Review, Seat, Step};
use crate::ui::boards::{Board, Scene};
use crate::ui::prelude::*;

fn leader(step: &Step) -> Option<Seat> {
    match step.value.cmp(&0) {
        Ordering::Greater => Some(Seat::FIRST),
        Ordering::Less => Some(Seat::FIRST.other()),
        Ordering::Equal => None,
    }
}

/// In a panel as a chart, or in one row as a sparkline.
pub(super) struct Graph<'a> {
    pub(super) review: &'a Review,
    /// The seat whose lead goes up.
    pub(super) upper: Seat,
    /// How many moves the board shows.
    pub(super) shown: usize,
    pub(super) board: &'a dyn Board,
    pub(super) scene: &'a Scene<'a>,
}

impl Graph<'_> {
    /// The index of the first move of which anything is known. The graph starts there.
    fn first_known(&self) -> usize {
        self.review.steps.iter().take_while(|step| step.unclear).count()
    }

    /// For each column, the index of the move that it shows. Where moves share one, the most telling has it.
    fn columns(&self, width: u16) -> Vec<usize> {
        let start = self.first_known();
        let count = self.review.steps.len() - start;
        let width = usize::from(width);
        let column = |column: usize| {
            let first = start + column * count / width;
            let shared = first..(start + (column + 1) * count / width).max(first + 1);
            let mut telling = [self.shown.checked_sub(1), self.review.losing_move].into_iter().flatten();
            telling.find(|index| shared.contains(index)).unwrap_or(shared.end - 1)
        };
        (0..width).map(column).filter(|index| *index < start + count).collect()
    }

    /// The upper seat's lead after this move.
    fn lead(&self, index: usize) -> i32 {
        let value = self.review.steps[index].value;
        if self.upper == Seat::FIRST { value } else { -value }
    }

    fn ink(&self, index: usize, look: Look) -> Style {
        match leader(&self.review.steps[index]).map(|seat| self.scene.hue(seat)) {
            Some(hue) if index + 1 == self.shown => hue.ink,
            Some(hue) => hue.soft,
            None => look.faint,
        }
    }

    fn render_chart(&self, area: Rect, buf: &mut Buffer, columns: &[usize], look: Look) {
        // A lead is rounded up to whole rows, so that the smallest still shows beside the axis.
        let steps = &self.review.steps;
        let half = f64::from(area.height / 2);
        let rows = |value: i32| {
            (half * f64::from(value.abs()) / f64::from(self.review.scale)).ceil().copysign(value.into())
        };
        let bars: Vec<_> =
            (0_u16..).zip(columns).map(|(x, index)| [(x.into(), rows(self.lead(*index)))]).collect();
        let datasets = bars.iter().zip(columns).map(|(bar, index)| {
            // An estimate is hatched, so that it is not taken for a proof.
            let symbol = if steps[*index].exact { look.pick('█', '#') } else { look.pick('░', ':') };
            Dataset::default()
                .data(bar)
                .graph_type(GraphType::Bar)
                .marker(Marker::Custom(symbol))
                .style(self.ink(*index, look))
        });
        Chart::new(datasets.collect())
            .x_axis(Axis::default().bounds([0.0, area.width.saturating_sub(1).into()]))
            .y_axis(Axis::default().bounds([-half, half]))
            .style(look.panel)
            .render(area, buf);
        for (cell, index) in area.centered_vertically(Length(1)).columns().zip(columns) {
            let (line, style) = if index + 1 == self.shown {
                (look.glyphs.heavy_line, look.key)
            } else {
                (look.glyphs.line, look.faint)
            };
            Span::styled(line.horizontal, style).render(cell, buf);
        }
    }

    /// Rubs out the columns of which nothing is known, so that they are not taken for level, and says so in
    /// the longest run of them.
    fn render_unclear(&self, row: Rect, buf: &mut Buffer, columns: &[usize], look: Look) {
        let is_unclear = |index: &usize| self.review.steps[*index].unclear;
        let mut rest = row;
        let mut longest = Rect::ZERO;
        for run in columns.chunk_by(|one, other| is_unclear(one) == is_unclear(other)) {
            let cells;
            [cells, rest] = Layout::horizontal([Length(run.len() as u16), Min(0)]).areas(rest);
            if run.iter().any(is_unclear) {
                Span::styled(look.pick("·", ".").repeat(run.len()), look.faint).render(cells, buf);
                longest = std::cmp::max_by_key(longest, cells, |cells| cells.width);
            }
        }
        let label = Span::styled(" unclear ", look.muted);
        if label.columns() <= longest.width {
            label.into_centered_line().render(longest, buf);
        }
        let shown =
            row.columns().zip(columns).filter(|(_, index)| *index + 1 == self.shown && is_unclear(index));
        shown.for_each(|(cell, _)| buf.set_style(cell, look.key.reversed()));
    }

    /// The higher the bar, the better for the upper seat.
    fn render_sparkline(&self, area: Rect, buf: &mut Buffer, columns: &[usize], look: Look) {
        let scale = self.review.scale.max(1);
        let bar = |index: &usize| {
            let eighths = 1 + (7 * (self.lead(*index) + scale) / (2 * scale)).clamp(0, 7) as u64;
            SparklineBar::from(eighths).style(if index + 1 == self.shown {
                look.strong
            } else {
                self.ink(*index, look)
            })
        };
        Sparkline::default()
            .data(columns.iter().map(bar))
            .max(8)
            .bar_set(look.glyphs.bars.clone())
            .render(area, buf);
    }

    /// Renders the panel and the two names, and returns the room for the chart: an odd number of rows.
    fn render_frame(&self, area: Rect, buf: &mut Buffer, look: Look) -> Rect {
        let title = match self.first_known() {
            0 => "Who was ahead".to_owned(),
            first => format!("Who was ahead from move {}", first + 1),
        };
        let block = panel(title, false, look);
        let inner = block.surround(area, buf);
        let rows = inner.height.saturating_sub(3) | 1;
        let [above, chart, below] = Layout::vertical([1, rows, 1]).areas(inner);
        for (row, seat) in [(above, self.upper), (below, self.upper.other())] {
            let ink = self.scene.hue(seat).ink;
            let points = self.board.points(seat);
            let name = Span::styled(format!("{} {}", self.scene.mark(seat), self.scene.name(seat)), ink);
            ellipsize(name, row.width.saturating_sub(3), look).render(row, buf);
            let points = points.map_or(String::new(), |points| points.to_string());
            Span::styled(points, ink.bold()).into_right_aligned_line().render(row, buf);
        }
        chart
    }
}

impl StatefulWidget for Graph<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let is_framed = area.height > 1;
        let area = if is_framed { self.render_frame(area, buf, look) } else { area };
        let columns = self.columns(area.width);
        if is_framed {
            self.render_chart(area, buf, &columns, look);
        } else {
            self.render_sparkline(area, buf, &columns, look);
        }
        self.render_unclear(area.centered_vertically(Length(1)), buf, &columns, look);
        let mut unmarked = self.review.losing_move;
        for (column, index) in area.columns().zip(columns) {
            if unmarked.take_if(|losing| *losing == index).is_some() {
                Span::styled("?", look.bad.bold()).render(column.centered_vertically(Length(1)), buf);
            }
            ui.clickable(column, Target::new(MOVE_ZONE, index + 1));
        }
    }
}
