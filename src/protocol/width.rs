//! How wide text is on a terminal.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// The sound marks of halfwidth katakana. The full screen adds a cell for each to the width of its grapheme.
const HALFWIDTH_SOUND_MARKS: [char; 2] = ['\u{ff9e}', '\u{ff9f}'];

/// The columns that `text` takes when it is drawn one grapheme after another, as the full screen draws it.
///
/// Use this and never the `width` of a whole string, which counts a ligature such as Arabic lam and alef as one
/// column although each letter is drawn in a cell of its own.
pub(crate) fn columns(text: &str) -> usize {
    if text.is_ascii() {
        return text.bytes().filter(|byte| !byte.is_ascii_control()).count();
    }
    text.graphemes(true).map(grapheme_columns).sum()
}

fn grapheme_columns(grapheme: &str) -> usize {
    if grapheme.contains(char::is_control) {
        return 0;
    }
    grapheme.width() + grapheme.matches(HALFWIDTH_SOUND_MARKS).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_letter_of_a_ligature_takes_a_column() {
        let arabic = "صلاح";
        let hebrew = "א\u{200d}ל";
        let lisu = "ꓹꓼ";
        let tifinagh = "ⵏ\u{2d7f}ⴾ";
        assert_eq!([arabic, hebrew, lisu, tifinagh].map(columns), [4, 2, 2, 3]);
    }

    #[test]
    fn wide_letters_take_two_columns_and_accents_and_controls_none() {
        assert_eq!(
            ["ann", "日本", "👩\u{200d}💻", "e\u{301}", "a\0", "é\0"].map(columns),
            [3, 4, 2, 1, 1, 1]
        );
    }
}
