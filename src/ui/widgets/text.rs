//! Small helpers around ratatui's text.

use ratatui::buffer::CellWidth;
use ratatui::widgets::Wrap;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::ui::prelude::*;

/// Widths in the `u16` that a `Rect` takes.
pub(crate) trait Measure {
    fn columns(&self) -> u16;
}

impl<T: UnicodeWidthStr + ?Sized> Measure for T {
    fn columns(&self) -> u16 {
        u16::try_from(self.width()).unwrap_or(u16::MAX)
    }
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
        return line;
    }
    let mut room = width.saturating_sub(1);
    for (index, span) in line.spans.iter_mut().enumerate() {
        let mut graphemes = span.content.grapheme_indices(true);
        let cut = graphemes.find(|(_, it)| room.checked_sub(it.columns()).map(|left| room = left).is_none());
        if let Some((end, _)) = cut {
            span.content = format!("{}{}", span.content[..end].trim_end(), look.glyphs.ellipsis).into();
            line.spans.truncate(index + 1);
            break;
        }
    }
    line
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
