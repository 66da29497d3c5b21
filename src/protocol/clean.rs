//! Makes what players type safe to show to others.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::Name;

/// How many characters of a player's input an error repeats.
const QUOTED_CHARACTERS: usize = 32;
/// What the marks on one letter may weigh: enough for Vietnamese, Greek or Burmese, too little for a tower.
const MARK_BUDGET: usize = 5;

/// One trimmed line in NFC, with no control, direction or invisible codes and no stacked accents.
pub(crate) fn line(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.trim().to_owned();
    }
    let spaced = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    let mut stack = MarkStack::default();
    let kept: String =
        spaced.filter(|c| !is_invisible(*c)).nfd().filter(|c| stack.admits(*c)).nfc().collect();
    kept.trim().to_owned()
}

/// A player's input as an error may repeat it: cleaned, shortened and in quotes.
pub(crate) fn quote(text: &str) -> String {
    let cleaned = line(text);
    match cleaned.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("\"{}...\"", &cleaned[..end]),
        None => format!("\"{cleaned}\""),
    }
}

/// Whether `name` stands in `text` as a word of its own, in any case.
pub(crate) fn mentions(text: &str, name: &Name) -> bool {
    let (text, name) = (text.to_lowercase(), name.as_str().to_lowercase());
    // Scripts written without spaces have no word edges to look for.
    let unspaced = |c: char| matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}');
    let joins = |c: char| (c.is_alphanumeric() || c == '_' || c == '-') && !unspaced(c);
    text.match_indices(&name).any(|(start, found)| {
        !text[..start].chars().next_back().is_some_and(joins)
            && !text[start + found.len()..].chars().next().is_some_and(joins)
    })
}

/// Controls, format and direction codes, and the characters that Unicode lets a terminal draw as nothing.
pub(super) fn is_invisible(c: char) -> bool {
    let blank = matches!(
        c,
        '\u{34f}'
            | '\u{115f}'..='\u{1160}'
            | '\u{17b4}'..='\u{17b5}'
            | '\u{180b}'..='\u{180f}'
            | '\u{2060}'..='\u{206f}'
            | '\u{2800}'
            | '\u{3164}'
            | '\u{fdd0}'..='\u{fdef}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{ffa0}'
            | '\u{fff0}'..='\u{fffc}'
            | '\u{fffe}'..='\u{ffff}'
            | '\u{1d159}'
            | '\u{e0000}'..='\u{e0fff}'
    );
    blank || matches!(c.general_category(), GeneralCategory::Control | GeneralCategory::Format)
}

/// Follows decomposed text, and admits a mark only on a letter that has room for it.
#[derive(Default)]
struct MarkStack {
    room: usize,
    last: char,
}

impl MarkStack {
    fn admits(&mut self, c: char) -> bool {
        if !is_combining_mark(c) {
            *self = Self { room: if c == ' ' { 0 } else { MARK_BUDGET }, last: c };
            return true;
        }
        // The accents that fit on any letter are the ones that get piled up.
        let weight = match c {
            '\u{345}' => 1,
            '\u{300}'..='\u{36f}'
            | '\u{483}'..='\u{489}'
            | '\u{1ab0}'..='\u{1aff}'
            | '\u{1dc0}'..='\u{1dff}'
            | '\u{20d0}'..='\u{20ff}'
            | '\u{fe20}'..='\u{fe2f}' => 2,
            _ => 1,
        };
        let admitted = c != self.last && weight <= self.room;
        if admitted {
            *self = Self { room: self.room - weight, last: c };
        }
        admitted
    }
}
