//! The first three of a finished tournament, on steps.

use crate::protocol::{Standing, Standings, TournamentStatus, words};
use crate::ui::prelude::*;
use crate::ui::widgets::BlockText;

pub(super) struct Podium<'a> {
    pub(super) standings: &'a Standings,
    pub(super) is_large: bool,
    pub(super) look: Look,
}

impl Podium<'_> {
    /// The rows that it takes of `area`: none until there is a winner.
    pub(super) fn height(&self, area: Rect) -> u16 {
        let has_winner = self.standings.card.status == TournamentStatus::Finished
            && self.standings.podium().next().is_some();
        let height = if self.is_large { 16 } else { 5 };
        if has_winner && area.height >= 2 * height { height } else { 0 }
    }
}

impl Widget for Podium<'_> {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let look = self.look;
        let (width, lowest, rise) = if self.is_large { (48, 7, 2) } else { (16, 1, 1) };
        let width = width.min(area.width.saturating_sub(2) / 3);
        let [second, first, third] = Layout::horizontal([width; 3]).spacing(1).flex(Flex::Center).areas(area);
        for (sharers, place) in self.standings.podium().zip([first, second, third]) {
            let standing = &sharers[0];
            let mut names = (2..=4).rev().map(|most| Standing::names(sharers, most));
            let names = names.find(|names| names.columns() <= width).unwrap_or_else(|| match sharers.len() {
                1 => standing.name.to_string(),
                count => format!("{count} players"),
            });
            let height = lowest + rise * 3_u16.saturating_sub(standing.rank as u16);
            let large_rows = if self.is_large { 3 } else { 0 };
            let [large_name, name, points, step] =
                Layout::vertical([large_rows, 1, 1, height]).flex(Flex::End).areas(place);
            let (ink, surface) = if standing.rank == 1 {
                (look.notable, look.gold.solid)
            } else {
                (look.strong, look.selection)
            };
            let letters = BlockText::letters_of(standing.name.as_str());
            if sharers.len() == 1 && BlockText::width(&letters) <= width && !look.ascii {
                BlockText { text: &letters, scale: 1, style: ink, look }.render(large_name, buf);
            }
            ellipsize(Span::styled(names, ink), width, look).centered().render(name, buf);
            Line::styled(words::count(standing.points, "point"), look.muted).centered().render(points, buf);
            buf.set_style(step, surface);
            let rank = standing.rank.to_string();
            if self.is_large {
                BlockText { text: &rank, scale: 2, style: surface, look }.render(step, buf);
            } else {
                Line::from(rank).centered().render(step.centered_vertically(Length(1)), buf);
            }
        }
    }
}
