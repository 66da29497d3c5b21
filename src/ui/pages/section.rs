//! The parts of a page to read.

use ratatui::symbols::Marker;
use ratatui::widgets::{Axis, Chart, Dataset, GraphType};

use crate::games::GameKind;
use crate::protocol::Record;
use crate::ui::boards::Illustration;
use crate::ui::prelude::*;
use crate::ui::widgets::text::capitalized;
use crate::ui::widgets::{QrCode, pips};

const CHART_ROWS: u16 = 7;

pub(super) enum Section {
    Gap,
    Heading(String),
    Text(String),
    Muted(String),
    /// Something to type or copy.
    Code(String),
    /// A sentence that is meant to be pasted whole.
    ToShare(String),
    /// A link, for a phone's camera. It is left out where it cannot be drawn.
    QrCode(String),
    /// A term and its text, in two columns.
    Pair(String, String),
    /// A key of the page below. A click closes this page and presses it.
    Key(KeyHelp),
    Illustration(GameKind),
    /// Which steps of a ladder or a course are done, and that in words.
    Progress(Vec<bool>, String),
    /// Ratings, oldest first.
    Ratings(Vec<i32>),
    /// A bar of wins, draws and losses in proportion.
    Shares(Record),
}

impl Section {
    /// The column at which the texts of pairs start. A term too long for it gets a row of its own.
    pub(super) fn indent(sections: &[Self], width: u16) -> u16 {
        let terms = sections.iter().map(|section| match section {
            Self::Pair(term, _) => term.columns(),
            Self::Key(key) => key.cap.columns(),
            _ => 0,
        });
        terms.filter(|columns| *columns <= width * 2 / 5).max().unwrap_or(0) + 2
    }
}

pub(super) struct SectionView<'a> {
    pub(super) section: &'a Section,
    pub(super) indent: u16,
    /// What a click on a key stands for.
    pub(super) target: Target,
    pub(super) look: Look,
}

impl<'a> SectionView<'a> {
    /// Its paragraphs, each with its place in an area of this width that starts at the origin.
    fn paragraphs(&self, width: u16) -> Vec<(Paragraph<'a>, Rect)> {
        let look = self.look;
        let placed = |text: Text<'a>, x: u16, y: u16| {
            let paragraph = wrapped(text);
            let width = width.saturating_sub(x);
            let area = Rect::new(x, y, width, wrapped_rows(&paragraph, width));
            (paragraph, area)
        };
        let pair = |term: Text<'a>, text: Text<'a>| {
            let is_beside = term.columns() + 2 <= self.indent;
            let term = placed(term, 0, 0);
            let text = placed(text, self.indent, if is_beside { 0 } else { term.1.bottom() });
            vec![term, text]
        };
        let whole = |text: &'a str, style| vec![placed(Text::styled(text, style), 0, 0)];
        match self.section {
            Section::Heading(text) => whole(text, look.title),
            Section::QrCode(_) => Vec::new(),
            Section::Text(text) | Section::ToShare(text) => whole(text, look.text),
            Section::Muted(text) => whole(text, look.muted),
            Section::Code(text) => {
                vec![placed(Text::styled(text, look.key), if text.columns() + 2 <= width { 2 } else { 0 }, 0)]
            }
            Section::Pair(term, text) => pair(Text::styled(term, look.accent), Text::raw(text)),
            Section::Progress(done, words) => {
                let mut line = pips(done, look);
                line.push_span(Span::styled(format!("  {words}"), look.text));
                vec![placed(line.into(), 0, 0)]
            }
            Section::Key(key) => pair(Text::styled(key.cap, look.key), capitalized(key.about).into()),
            Section::Gap | Section::Illustration(_) | Section::Ratings(_) | Section::Shares(_) => Vec::new(),
        }
    }

    pub(super) fn height(&self, width: u16) -> u16 {
        match self.section {
            Section::Illustration(_) => Illustration::SMALLEST.height,
            Section::Ratings(_) => CHART_ROWS,
            Section::QrCode(url) => {
                let size = QrCode::new(url, self.look).map(|code| code.size());
                size.filter(|size| size.width <= width).map_or(0, |size| size.height)
            }
            _ => self.paragraphs(width).iter().map(|(_, area)| area.bottom()).max().unwrap_or(1),
        }
    }
}

impl StatefulWidget for SectionView<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        for (paragraph, place) in self.paragraphs(area.width) {
            paragraph.render(place.offset(area.as_position().into()), buf);
        }
        match self.section {
            Section::Key(key) if key.keys.clicked().is_some() => ui.button(area, buf, self.target),
            Section::Code(text) | Section::ToShare(text) => ui.offer_to_copy(text),
            Section::QrCode(url) => {
                QrCode::new(url, ui.look).filter(|code| code.fits_in(area)).as_ref().render(area, buf)
            }
            Section::Illustration(game) => Illustration(*game).render(area, buf, ui),
            Section::Ratings(ratings) => render_ratings(ratings, area, buf, ui.look),
            Section::Shares(record) => render_shares(*record, area, buf, ui.look),
            _ => {}
        }
    }
}

fn render_ratings(ratings: &[i32], area: Rect, buf: &mut Buffer, look: Look) {
    let (Some(&low), Some(&high), Some(corner)) =
        (ratings.iter().min(), ratings.iter().max(), buf.cell(area.as_position()))
    else {
        return;
    };
    let points: Vec<_> =
        (0_u32..).zip(ratings).map(|(x, rating)| (f64::from(x), f64::from(*rating))).collect();
    let line = Dataset::default().data(&points).graph_type(GraphType::Line).style(look.accent);
    let labels = [low, high].map(|rating| Span::styled(rating.to_string(), look.muted));
    Chart::new(vec![line.marker(if look.colored && !look.ascii {
        Marker::HalfBlock
    } else {
        Marker::Custom('*')
    })])
    .x_axis(Axis::default().bounds([0.0, (points.len() - 1) as f64]))
    .y_axis(Axis::default().bounds([low.into(), high.max(low + 1).into()]).labels(labels).style(look.border))
    .style(Style::new().bg(corner.bg))
    .render(area, buf);
}

fn render_shares(record: Record, area: Rect, buf: &mut Buffer, look: Look) {
    let heavy = look.glyphs.heavy_line.horizontal;
    let light = look.glyphs.line.horizontal;
    let parts = [
        (record.wins, heavy, look.good),
        (record.draws, look.glyphs.separator, look.muted),
        (record.losses, light, look.bad),
    ];
    let all = parts.iter().map(|(count, ..)| count).sum::<u32>().max(1);
    let areas = Layout::horizontal(parts.map(|(count, ..)| Constraint::Ratio(count, all))).split(area);
    for ((_, glyph, style), area) in parts.into_iter().zip(areas.iter()) {
        Fill::new(glyph).style(style).render(*area, buf);
    }
}
