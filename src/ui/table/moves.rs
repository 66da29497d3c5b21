//! The list of a round's moves.

use ratatui::widgets::{Row, Table, TableState};

use crate::games::{Review, Step};
use crate::ui::boards::{Board, Scene};
use crate::ui::prelude::*;

pub(in crate::ui) struct MoveList<'a> {
    /// The round, with all its moves.
    pub(in crate::ui) board: &'a dyn Board,
    pub(in crate::ui) scene: &'a Scene<'a>,
    pub(in crate::ui) length: usize,
    /// How many of them were really played. Any later ones show how it could go on, and stand in parentheses.
    pub(in crate::ui) played: usize,
    /// How many of them the board shows.
    pub(in crate::ui) shown: usize,
    pub(in crate::ui) review: Option<&'a Review>,
    /// In a replay, a click on a move is a target in this zone, whose index is the number of moves to show.
    pub(in crate::ui) zone: Option<u8>,
}

impl MoveList<'_> {
    fn verdict(&self, index: usize, look: Look) -> Span<'static> {
        match self.review {
            Some(review) if review.losing_move == Some(index) => Span::styled("??", look.bad.bold()),
            Some(review) if review.steps.get(index).is_some_and(Step::is_mistake) => {
                Span::styled("?", look.gold.ink)
            }
            Some(review) if review.steps.get(index).is_some_and(|step| step.idea.is_some()) => {
                Span::styled("!", look.good)
            }
            _ => Span::default(),
        }
    }
}

impl StatefulWidget for MoveList<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        if area.height < 3 {
            return;
        }
        let look = ui.look;
        let scene = self.scene;
        let mut block = panel("Moves", false, look);
        let legend = (self.played < self.length).then(|| "( ) how it could go on".to_owned());
        if let Some(remark) = legend.or_else(|| self.board.remark().filter(|_| self.zone.is_none())) {
            let rule = Span::raw(look.glyphs.border.horizontal_bottom);
            block =
                block.title_bottom((Span::styled(format!(" {remark} "), look.muted) + rule).right_aligned());
        }
        let inner = block.surround(area, buf);
        let height = usize::from(inner.height);
        let first = self.shown.saturating_sub(height / 2 + 1).min(self.length.saturating_sub(height));
        let in_view = first..self.length.min(first + height);
        let mut moves = self.board.listed_moves(in_view.clone(), look);
        for imagined in moves.iter_mut().skip(self.played.saturating_sub(first)) {
            imagined.text = format!("({})", imagined.text);
        }

        let digits = in_view.end.to_string().columns();
        let verdicts = if self.review.is_some() { 2 } else { 0 };
        let longest = moves.iter().map(|listed| listed.text.columns()).max().unwrap_or(0);
        let names = scene.cast.names.iter().map(|name| name.columns()).max().unwrap_or(0);
        let names = names.min(inner.width.saturating_sub(digits + longest + verdicts + 3));
        let rows = in_view.clone().zip(moves).map(|(index, listed)| {
            let name = scene.name(listed.seat);
            let is_current = index + 1 == self.shown;
            // A name cut to a few letters says less than a mark that is on the board.
            let is_cut_short = names < 8 && name.columns() > names;
            let name = if is_cut_short && self.board.shows_marks() { scene.mark(listed.seat) } else { name };
            let text = Span::styled(listed.text, if is_current { look.strong } else { look.muted });
            Row::new([
                Span::styled((index + 1).to_string(), look.faint).into_right_aligned_line(),
                ellipsize(Span::styled(name, scene.hue(listed.seat).ink), names, look),
                text + Span::raw(" ") + self.verdict(index, look),
            ])
        });
        let table =
            Table::new(rows, [Length(digits), Length(names + 1), Min(0)]).row_highlight_style(look.hover);
        let selected = self.shown.checked_sub(first + 1).filter(|_| self.zone.is_some());
        StatefulWidget::render(table, inner, buf, &mut TableState::new().with_selected(selected));
        if let Some(zone) = self.zone {
            in_view
                .zip(inner.rows())
                .for_each(|(index, row)| ui.button(row, buf, Target::new(zone, index + 1)));
        }
    }
}
