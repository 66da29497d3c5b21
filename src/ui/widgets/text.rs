//! Small helpers around ratatui's text.

use crate::protocol::width;
use crate::ui::prelude::*;
use ratatui::buffer::CellWidth;
use ratatui::widgets::Wrap;
use unicode_segmentation::UnicodeSegmentation;

/// The columns that text takes when it is drawn, in the `u16` that a `Rect` takes. Use this and never ratatui's
/// `width`, which is too small for text with ligatures.
pub(crate) trait Measure {
    fn columns(&self) -> u16;
}

impl Measure for str {
    fn columns(&self) -> u16 {
        u16::try_from(width::columns(self)).unwrap_or(u16::MAX)
    }
}

impl Measure for Span<'_> {
    fn columns(&self) -> u16 {
        self.content.columns()
    }
}

impl Measure for Line<'_> {
    fn columns(&self) -> u16 {
        self.iter().map(Span::columns).fold(0, u16::saturating_add)
    }
}

impl Measure for Text<'_> {
    fn columns(&self) -> u16 {
        self.iter().map(Line::columns).max().unwrap_or(0)
    }
}

/// Makes ratatui's `width` of a line agree with what it draws. A line that holds a player's words must go through
/// here, or through [`ellipsize`], unless it is drawn by a `Paragraph`.
///
/// ratatui aligns a `Line` and places its spans by their `width`, so it would cut off the end of a span with a
/// ligature, or draw the next span over it. The difference is made up with NULs, which it counts and does not draw.
pub(crate) fn measured<'a>(line: impl Into<Line<'a>>) -> Line<'a> {
    let mut line = line.into();
    for span in line.iter_mut().filter(|span| !span.content.is_ascii()) {
        let uncounted = usize::from(span.columns()).saturating_sub(span.width());
        if uncounted > 0 {
            span.content.to_mut().push_str(&"\0".repeat(uncounted));
        }
    }
    line
}

/// A paragraph that wraps between words. Make every such paragraph here: ratatui's wrapping writes outside its
/// area, and so can panic, unless each grapheme is one or two cells wide.
pub(crate) fn wrapped<'a>(text: impl Into<Text<'a>>) -> Paragraph<'a> {
    let mut text = text.into();
    for line in &mut text.lines {
        if !line.iter().all(is_wrappable) {
            line.spans = line.iter().flat_map(wrappable_pieces).collect();
        }
    }
    Paragraph::new(text).wrap(Wrap { trim: true })
}

fn is_wrappable(span: &Span) -> bool {
    span.content.is_ascii()
        || span.styled_graphemes(Style::new()).all(|grapheme| matches!(grapheme.symbol.cell_width(), 1 | 2))
}

/// A span for each grapheme. A wider one, such as a Devanagari conjunct, is cut into its letters.
fn wrappable_pieces(span: &Span) -> Vec<Span<'static>> {
    let mut pieces: Vec<String> = Vec::new();
    for grapheme in span.styled_graphemes(Style::new()) {
        let is_wide = grapheme.symbol.cell_width() > 2;
        for (at, character) in grapheme.symbol.char_indices() {
            let starts_piece = at == 0 || (is_wide && character.to_string().cell_width() > 0);
            match pieces.last_mut() {
                Some(piece) if !starts_piece => piece.push(character),
                _ => pieces.push(character.into()),
            }
        }
    }
    pieces.into_iter().map(|piece| Span::styled(piece, span.style)).filter(is_wrappable).collect()
}

/// The rows that a paragraph takes at this width.
pub(crate) fn wrapped_rows(paragraph: &Paragraph, width: u16) -> u16 {
    u16::try_from(paragraph.line_count(width)).unwrap_or(u16::MAX)
}

/// Cuts a line to `width`, with an ellipsis if it had to be. ratatui would cut it without a sign.
pub(crate) fn ellipsize<'a>(line: impl Into<Line<'a>>, width: u16, look: Look) -> Line<'a> {
    let mut line = line.into();
    if line.columns() <= width {
        return measured(line);
    }
    let mut room = width.saturating_sub(1);
    for (index, span) in line.spans.iter_mut().enumerate() {
        let mut fitting_bytes = 0;
        for grapheme in span.content.graphemes(true) {
            let Some(left) = room.checked_sub(grapheme.columns()) else { break };
            room = left;
            fitting_bytes += grapheme.len();
        }
        if fitting_bytes < span.content.len() {
            let kept = span.content[..fitting_bytes].trim_end();
            span.content = format!("{kept}{}", look.glyphs.ellipsis).into();
            line.spans.truncate(index + 1);
            break;
        }
    }
    measured(line)
}

pub(crate) fn capitalized(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Text, wrapped and centred both ways.
pub(crate) struct Centered<'a>(pub(crate) Text<'a>);

impl Widget for Centered<'_> {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let paragraph = wrapped(self.0).centered();
        let area = area.centered_vertically(Length(wrapped_rows(&paragraph, area.width)));
        paragraph.render(area, buf);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ui::testing::{look, seeded, text_of};

    #[test]
    fn wrapping_keeps_every_letter_of_a_wide_grapheme() {
        let mut buf = Buffer::empty(Rect::new(0, 0, 20, 1));
        wrapped("स्त्री 👩\u{200d}💻").render(buf.area, &mut buf);
        assert_eq!(text_of(&buf), "स्त्री 👩\u{200d}💻");
    }

    proptest! {
        #![proptest_config(seeded(500))]
        /// With every ligature that unicode-width knows: Arabic, Buginese, Hebrew, Khmer, Lisu, Old Turkic, Tifinagh.
        #[test]
        fn a_line_is_drawn_whole_in_the_columns_that_it_measures(
            name in "(a|日|لا|لآ|لَأ|ل|ا|ᨕᨗ\u{200d}ᨐ|א\u{200d}ל|ក្ក|ꓹꓼ|𐰲\u{200d}𐰃|ⵏ\u{2d7f}ⴾ|ⵏ\u{200d}ⴾ|ｶﾞ|👩\u{200d}💻){1,6}",
        ) {
            let line = Line::from_iter(["<", &name, ">"]);
            for line in [line.clone(), line.clone().centered(), line.right_aligned()] {
                let mut buf = Buffer::empty(Rect::new(0, 0, line.columns(), 1));
                measured(line).render(buf.area, &mut buf);
                prop_assert_eq!(text_of(&buf), format!("<{name}>"));
                prop_assert_eq!(buf.content.last().unwrap().symbol(), ">");
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]
        /// The buffer is no larger than the area, so a cell outside it is a panic.
        #[test]
        fn wrapped_text_stays_in_its_area(
            text in "(a{1,12}|\u{1100}{1,9}|ｶﾞ{1,5}|स्त्री|日{1,6}| {1,4}|[\t\u{200b}\u{3000}\u{301}\u{17d8}\u{600}]){0,12}",
            width in 6..30_u16,
            trim: bool,
        ) {
            let paragraph = wrapped(text).wrap(Wrap { trim });
            let mut buf = Buffer::empty(Rect::new(0, 0, width, wrapped_rows(&paragraph, width)));
            paragraph.render(buf.area, &mut buf);
        }
    }

    proptest! {
        #![proptest_config(seeded(200))]
        #[test]
        fn a_line_that_is_cut_fits_and_says_so(parts in ["[a-c 日é😀]{0,9}", "[a-c 日é😀]{0,9}"], width in 1..30_u16) {
            let line = Line::from_iter(parts.clone());
            let cut = ellipsize(line.clone(), width, look());
            prop_assert!(cut.columns() <= width);
            prop_assert_eq!(cut.to_string().ends_with('…'), line.columns() > width);
            prop_assert!(parts.concat().starts_with(cut.to_string().trim_end_matches('…')));
        }
    }
}
