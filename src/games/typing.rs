//! Reads what people type on any keyboard.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// The ASCII character that is meant by a full-width one, or by a digit of any script.
pub(crate) fn to_ascii(character: char) -> Option<char> {
    let is_digit = |c: &char| c.general_category() == GeneralCategory::DecimalNumber;
    match character {
        '\0'..='\x7f' => Some(character),
        '\u{3000}' => Some(' '),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0),
        // Unicode keeps digits in runs of ten, from zero up.
        _ => {
            let place = ('\0'..=character).rev().take_while(is_digit).count().checked_sub(1)?;
            char::from_digit(place as u32 % 10, 10)
        }
    }
}

/// In lower case, and in ASCII as far as [`to_ascii`] goes.
pub(crate) fn fold(text: &str) -> String {
    text.chars().map(|c| to_ascii(c).unwrap_or(c).to_ascii_lowercase()).collect()
}

/// Calls `read` with the folded words of `text`, less the punctuation between and after them.
pub(super) fn with_words<T>(text: &str, read: impl FnOnce(&[&str]) -> T) -> T {
    let folded = fold(text);
    let words = folded.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
    let words = words.map(|word| word.trim_end_matches(['.', '!', '。'])).filter(|word| !word.is_empty());
    read(&words.collect::<Vec<_>>())
}

/// Steps past the first word, if it is one of these.
pub(super) fn skip(words: &mut &[&str], any_of: &[&str]) -> bool {
    let is_there = words.first().is_some_and(|first| any_of.contains(first));
    *words = &words[usize::from(is_there)..];
    is_there
}

/// A number written with ASCII digits alone.
pub(super) fn number(text: &str) -> Option<usize> {
    is_digits(text).then(|| text.parse().ok()).flatten()
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
