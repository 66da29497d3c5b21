//! Measuring and wrapping text in terminal columns.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// 0, 1 or 2. A control character takes no room, and so is never drawn.
pub(super) fn grapheme_width(grapheme: &str) -> i32 {
    if grapheme.chars().any(is_unsafe) { 0 } else { grapheme.width().min(2) as i32 }
}

/// Control codes, and the marks that reorder or break a line.
fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Latin letters, punctuation, arrows, box drawing and blocks: one column each, and never part of a cluster.
pub(crate) fn is_simple(character: char) -> bool {
    matches!(character, ' '..='~' | '\u{ae}'..='\u{2ff}' | '\u{2010}'..='\u{2027}' | '\u{2190}'..='\u{21ff}' | '\u{2500}'..='\u{25fc}')
}

/// Calls `each` with every cluster, its byte offset and its width, until it returns false.
pub(super) fn for_each_cluster(text: &str, mut each: impl FnMut(usize, &str, i32) -> bool) {
    if text.chars().all(is_simple) {
        text.char_indices().all(|(at, character)| each(at, &text[at..at + character.len_utf8()], 1));
    } else {
        text.grapheme_indices(true).all(|(at, grapheme)| each(at, grapheme, grapheme_width(grapheme)));
    }
}

/// The commonest text of all: a column for each byte.
fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

pub(crate) fn width(text: &str) -> i32 {
    if is_plain(text) {
        return text.len() as i32;
    }
    let mut columns = 0;
    for_each_cluster(text, |_, _, width| {
        columns += width;
        true
    });
    columns
}

/// The longest start of `text` that fits.
pub(super) fn prefix(text: &str, columns: i32) -> &str {
    if is_plain(text) {
        return &text[..text.len().min(columns.max(0) as usize)];
    }
    let (mut left, mut end) = (columns, 0);
    for_each_cluster(text, |at, cluster, width| {
        left -= width;
        if left >= 0 {
            end = at + cluster.len();
        }
        left >= 0
    });
    &text[..end]
}

/// Breaks at `\n` and between words, and inside a word only if it is longer than a line.
pub(crate) fn wrap(text: &str, columns: i32) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(move |paragraph| {
        let mut rest = Some(paragraph);
        std::iter::from_fn(move || {
            let (line, after) = first_line(rest?, columns);
            rest = Some(after).filter(|after| !after.is_empty());
            Some(line)
        })
    })
}

/// The first line, which is never empty unless the text is, and what is left.
pub(super) fn first_line(text: &str, columns: i32) -> (&str, &str) {
    let fits = prefix(text, columns).len();
    let end = if fits == text.len() || (fits > 0 && text[fits..].starts_with(' ')) {
        fits
    } else {
        let one_cluster = || text.graphemes(true).next().map_or(0, str::len);
        text[..fits].rfind(' ').filter(|space| *space > 0).unwrap_or_else(|| fits.max(one_cluster()))
    };
    (text[..end].trim_end_matches(' '), text[end..].trim_start_matches(' '))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn lines(text: &str, columns: i32) -> Vec<&str> {
        wrap(text, columns).collect()
    }

    #[test]
    fn text_wraps_between_words_and_counts_wide_characters() {
        assert_eq!(lines("one two three", 7), ["one two", "three"]);
        assert_eq!(lines("a\n\nb", 7), ["a", "", "b"]);
        assert_eq!(lines("日本語のテキスト", 7), ["日本語", "のテキ", "スト"]);
        assert_eq!(lines("日本", 0), ["日", "本"]);
    }

    #[test]
    fn the_fast_path_agrees_with_unicode() {
        for character in ('\0'..'\u{3000}').filter(|character| is_simple(*character)) {
            assert_eq!(grapheme_width(&character.to_string()), 1, "{character:?}");
            assert_eq!(format!("a{character}").graphemes(true).count(), 2, "{character:?}");
        }
    }

    proptest! {
        #![proptest_config(crate::ui::testing::seeded(200))]
        #[test]
        fn wrapping_fits_and_loses_only_spaces(text in "[a-c 日é😀]{0,40}", columns in 2..20) {
            let lines = lines(&text, columns);
            prop_assert!(lines.iter().all(|line| width(line) <= columns));
            prop_assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
        }
    }
}
