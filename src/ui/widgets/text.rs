//! Small helpers around ratatui's text.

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

/// A paragraph that wraps between words.
pub(crate) fn wrapped<'a>(text: impl Into<Text<'a>>) -> Paragraph<'a> {
    Paragraph::new(text).wrap(Wrap { trim: true })
}

/// The rows that a paragraph takes at this width.
pub(crate) fn rows(paragraph: &Paragraph, width: u16) -> u16 {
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
        let area = area.centered_vertically(Length(rows(&paragraph, area.width)));
        paragraph.render(area, buf);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ui::testing::{look, seeded};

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
