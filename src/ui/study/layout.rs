//! The layout that a review, a problem and the analysis board share: the board, a comment and the list of moves.

use ratatui::layout::Size;

use crate::ui::boards::BoardView;
use crate::ui::prelude::*;
use crate::ui::table::layout::{Emphasis, Panels, TableLayout};
use crate::ui::table::moves::MoveList;
use crate::ui::table::status::StatusLines;
use crate::ui::widgets::panel_rows;

/// The zone of targets whose index is a number of moves to show.
pub(in crate::ui) const MOVE_ZONE: u8 = 1;
/// A list of moves needs its border and a few rows to be of any use.
const LIST_ROWS: u16 = 5;
/// A framed graph needs this many rows. With fewer, it gets a single one.
const GRAPH_ROWS: u16 = 7;

pub(in crate::ui) struct StudyLayout<'a> {
    pub(in crate::ui) board: BoardView<'a>,
    pub(in crate::ui) moves: MoveList<'a>,
    /// Its paragraphs, the most important first. Those after the second are dropped where room is short.
    pub(in crate::ui) comment: Vec<Span<'a>>,
    /// Under the board, in a wide window.
    pub(in crate::ui) status: Span<'a>,
    /// Under the status, or in a narrow window straight after the comment's first paragraph.
    pub(in crate::ui) notice: Option<Span<'a>>,
    pub(in crate::ui) has_graph: bool,
}

/// What the layout leaves for its page to fill.
pub(in crate::ui) struct OwnAreas {
    pub(in crate::ui) header: Rect,
    /// Empty if there is no graph, or no room for one.
    pub(in crate::ui) graph: Rect,
}

impl StudyLayout<'_> {
    pub(in crate::ui) fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) -> OwnAreas {
        let layout = TableLayout::new(area, self.board.board, Emphasis::Panels);
        let graph = match layout.panels {
            Panels::Beside(side) => self.render_wide(&layout, side, buf, ui),
            Panels::Folded { .. } => self.render_narrow(area, buf, ui),
        };
        OwnAreas { header: layout.header, graph }
    }

    fn render_wide(self, layout: &TableLayout, side: Rect, buf: &mut Buffer, ui: &mut Ui) -> Rect {
        let Self { board, moves, mut comment, status, notice, has_graph } = self;
        board.render(layout.board, buf, ui);
        StatusLines { headline: status, detail: notice, stage: layout.stage }.render(layout.status, buf);

        let panel_text = |paragraphs: &[Span<'_>], is_spaced: bool| {
            let gap = is_spaced.then(Line::default);
            let lines = paragraphs.iter().flat_map(|text| gap.clone().into_iter().chain([owned_line(text)]));
            wrapped(Text::from_iter(lines.skip(usize::from(is_spaced))))
        };
        while comment.len() > 2 && panel_rows(&panel_text(&comment, false), side.width) > side.height {
            comment.pop();
        }
        let others = LIST_ROWS + u16::from(has_graph);
        let is_spaced = panel_rows(&panel_text(&comment, true), side.width) + others <= side.height;
        let text = panel_text(&comment, is_spaced);
        let text_rows = panel_rows(&text, side.width).min(side.height);
        let graph_rows = match (side.height - text_rows).checked_sub(LIST_ROWS) {
            _ if !has_graph => 0,
            Some(spare) if spare >= GRAPH_ROWS => ((spare * 2 / 3) | 1).clamp(GRAPH_ROWS, 13),
            _ => 1,
        };
        let [top, list, graph] =
            Layout::vertical([Length(text_rows), Min(0), Length(graph_rows)]).areas(side);
        text.render(panel("", false, ui.look).surround(top, buf), buf);
        moves.render(list, buf, ui);
        graph
    }

    /// Words give way, last first, to the smallest board. The list and the graph get only rows that are to spare.
    fn render_narrow(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) -> Rect {
        const USUAL_TEXT_ROWS: u16 = 6;
        let Self { board, moves, mut comment, notice, has_graph, .. } = self;
        let [_, body] = Layout::vertical([Length(1), Min(0)]).areas(area);
        let width = body.width.saturating_sub(2);
        let board_rows = board.board.size(Size::new(body.width, 0)).height;
        if let Some(notice) = notice {
            comment.insert(comment.len().min(1), notice);
        }
        let running_text = |spans: &[Span<'_>]| {
            wrapped(Line::from_iter(
                spans.iter().flat_map(|span| owned_line(span).spans.into_iter().chain([" ".into()])),
            ))
        };
        while comment.len() > 2 && wrapped_rows(&running_text(&comment), width) + board_rows > body.height {
            comment.pop();
        }
        let text = running_text(&comment);
        let room = body.height.saturating_sub(board_rows);
        // A short comment keeps the rows of a usual one, so that the board does not jump from move to move.
        let needed = wrapped_rows(&text, width);
        let graph_rows = u16::from(has_graph && room > needed);
        let text_rows = needed.max((room - graph_rows).min(USUAL_TEXT_ROWS));
        let list_rows = if room >= USUAL_TEXT_ROWS + 3 * LIST_ROWS { LIST_ROWS + 1 } else { 0 };
        let [top, graph, words, list] =
            Layout::vertical([Min(0), Length(graph_rows), Length(text_rows), Length(list_rows)]).areas(body);
        board.render(top, buf, ui);
        text.render(words.inner(Margin::new(1, 0)), buf);
        moves.render(list, buf, ui);
        graph.inner(Margin::new(1, 0))
    }
}

fn owned_line(span: &Span<'_>) -> Line<'static> {
    Span::styled(span.content.to_string(), span.style).into()
}
