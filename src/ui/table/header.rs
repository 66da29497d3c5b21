//! The row above a board: the game, its terms, and whatever else there is room for.

use crate::protocol::{Terms, words};
use crate::ui::prelude::*;

pub(in crate::ui) struct Header<'a> {
    pub(in crate::ui) terms: &'a Terms,
    pub(in crate::ui) round: usize,
    /// On the right, the most wanted first. Each is in several forms, and the first that fits is shown.
    pub(in crate::ui) asides: Vec<Vec<String>>,
    /// The forms of one more aside, longest first. Everything else gives way to its shortest.
    pub(in crate::ui) essential: Vec<String>,
}

impl StatefulWidget for Header<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let terms = self.terms;
        let area = area.inner(Margin::new(1, 0));
        let is_long = terms.to > 1;
        let parts = [
            terms.size.map(|size| size.to_string()),
            terms.clock.map(|clock| clock.to_string()),
            terms.days.map(words::days_a_move),
            is_long.then(|| format!("first to {}", terms.to)),
            is_long.then(|| format!("round {}", self.round)),
            terms.tournament.map(|_| "tournament".to_owned()),
            words::stakes(terms).map(str::to_owned),
        ];
        let separated = |part| Span::styled(format!(" {} {part}", look.glyphs.separator), look.muted);
        let mut title = Line::from(Span::styled(terms.game.title(), look.title));
        title.extend(parts.into_iter().flatten().map(separated));
        // The size, the clock and the length show on the table itself, so they are the first to go.
        let reserved = self.essential.last().map_or(0, |shortest| shortest.columns() + 2);
        while title.columns() + reserved > area.width && title.spans.len() > 1 {
            title.spans.remove(1);
        }
        let title = ellipsize(title, area.width.saturating_sub(reserved), look);

        let mut asides = Line::default().right_aligned();
        let others = self.asides.into_iter().map(|forms| (forms, reserved));
        for (forms, reserved) in others.chain([(self.essential, 0)]) {
            let room = area.width.saturating_sub(title.columns() + asides.columns() + reserved);
            if let Some(form) = forms.into_iter().find(|form| form.columns() + 2 <= room) {
                asides.spans.insert(0, Span::styled(format!("  {form}"), look.faint));
            }
        }
        measured(asides).render(area, buf);
        title.render(area, buf);
    }
}
