//! Makes what players type safe to show to others.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, is_combining_mark};
use unicode_properties::{GeneralCategory, UnicodeEmoji, UnicodeGeneralCategory};

use super::Name;

/// How many characters of a player's input an error repeats.
const QUOTED_CHARACTERS: usize = 32;
/// What the marks on one letter may weigh: enough for Vietnamese, Greek or Burmese, too little for a tower.
const MARK_BUDGET: usize = 5;
const NON_JOINER: char = '\u{200c}';
const JOINER: char = '\u{200d}';
/// Kept only in a joined emoji, which without it falls into its parts.
const AS_EMOJI: char = '\u{fe0f}';
/// The longest emoji, a family of four, has this many joiners.
const MOST_EMOJI_JOINERS: usize = 3;
const VIRAMA_CLASS: u8 = 9;

/// One trimmed line in NFC, with no control, direction or invisible codes and no stacked accents.
/// Joiners stay where a script or an emoji is spelt with them.
pub(crate) fn line(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.trim().to_owned();
    }
    let spaced = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    let mut stack = MarkStack::default();
    let kept: String = spaced
        .filter(|c| is_joiner(*c) || *c == AS_EMOJI || !is_invisible(*c))
        .nfd()
        .filter(|c| stack.admits(*c))
        .nfc()
        .collect();
    let spelt = without_stray_joiners(&kept);
    // What a joiner kept apart may now compose.
    if spelt.len() < kept.len() { line(&spelt) } else { spelt.trim().to_owned() }
}

fn is_joiner(c: char) -> bool {
    matches!(c, NON_JOINER | JOINER)
}

fn without_stray_joiners(text: &str) -> String {
    // From Arabic to Sinhala, and Myanmar, Khmer and Mongolian.
    let joins = |c: char| {
        matches!(c, '\u{600}'..='\u{dff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{18af}')
            && (c.is_alphabetic() || is_combining_mark(c))
    };
    let is_emoji = |c: char| !c.is_ascii() && c.is_emoji_char();
    let mut kept = String::new();
    let mut chained = 0;
    let mut rest = text.chars().peekable();
    while let Some(c) = rest.next() {
        let before = kept.chars().next_back().unwrap_or(' ');
        let after = rest.peek().copied().unwrap_or(' ');
        if c == AS_EMOJI {
            if !(is_emoji(before) && (after == JOINER || chained > 0)) {
                continue;
            }
        } else if !is_joiner(c) {
            chained = if before == JOINER || c.is_emoji_component() { chained } else { 0 };
        } else if c == JOINER
            && (is_emoji(before) || before == AS_EMOJI)
            && is_emoji(after)
            && chained < MOST_EMOJI_JOINERS
        {
            chained += 1;
        } else if !(joins(before) && (joins(after) || canonical_combining_class(before) == VIRAMA_CLASS)) {
            continue;
        }
        kept.push(c);
    }
    kept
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
    let text = text.to_lowercase();
    let name = name.as_str().to_lowercase();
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
        if is_joiner(c) || c == AS_EMOJI {
            return true;
        }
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

/// The first line of a CSV file. Without the byte order mark, Excel would not read the file as UTF-8.
pub(crate) fn csv_headings(headings: impl IntoIterator<Item: AsRef<str>>) -> Vec<u8> {
    ["\u{feff}".as_bytes(), &csv_row(headings)].concat()
}

/// One line of CSV, in which no cell can pass for a formula.
pub(crate) fn csv_row(cells: impl IntoIterator<Item: AsRef<str>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    // Writing to memory cannot fail.
    let _ = writer.write_record(cells.into_iter().map(|cell| defuse(cell.as_ref())));
    writer.into_inner().unwrap_or_default()
}

/// Puts an apostrophe before a sign that could start a formula: at the start of the cell, and after a
/// semicolon, where the spreadsheets of much of Europe split cells whatever the quotes say.
fn defuse(cell: &str) -> String {
    let mut defused = String::with_capacity(cell.len());
    let mut at_start = true;
    for c in cell.chars() {
        if at_start && "=+-@＝＋－＠".contains(c) {
            defused.push('\'');
        }
        at_start = c == ';' || (at_start && (c.is_whitespace() || c == '"'));
        defused.push(c);
    }
    defused
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn ordinary_writing_is_kept_as_typed() {
        for text in ["say  \"hi\" --json", "Tiếng Việt", "ᾅδης", "你好 🎲", "नमस्ते", "น้ำ", "မြို့", "שָׁלוֹם"]
        {
            assert_eq!(line(text), text.nfc().collect::<String>());
        }
    }

    #[test]
    fn joiners_stay_only_where_they_spell_something() {
        let family = "👨\u{200d}👩\u{200d}👧\u{200d}👦";
        for text in ["می\u{200c}خواهم", "ශ්\u{200d}රී", "അവന്\u{200d}", "👨🏽\u{200d}🌾", &family.repeat(2)]
        {
            assert_eq!(line(text), text);
        }
        assert_eq!(line("\u{200d}a\u{200c}nn 1\u{200d}2 \u{200c} 🎲\u{200c}🎲\u{200d}"), "ann 12  🎲🎲");
        assert_eq!(line("می\u{200c}\u{200d}\u{200c}خواهم\u{200c}"), "می\u{200c}خواهم");
        assert_eq!(line(&format!("{family}\u{200d}👦")), format!("{family}👦"));
        for text in ["❤\u{fe0f}\u{200d}🔥", "👩\u{200d}⚕\u{fe0f}"] {
            assert_eq!(line(&format!("{text}❤\u{fe0f}a\u{fe0f}\u{200d}")), format!("{text}❤a"));
        }
        assert!(Name::parse("می\u{200c}خواهم").is_err());
    }

    #[test]
    fn codes_and_towers_are_removed() {
        assert_eq!(line(" a\x1b[2J\0\x07\x7f\u{9b}\u{202e}\u{2066}\u{200b}\u{feff}b "), "a[2Jb");
        assert_eq!(line("one\ntwo\tthree\u{2028}four"), "one two three four");
        assert_eq!(line(&format!("e{}", "\u{301}".repeat(2000))), "é");
        assert_eq!(line(&format!("x{}", "\u{300}\u{200b}\u{301}".repeat(500))), "x\u{300}\u{301}");
        assert_eq!(line("\u{301} \u{301}\u{3164}"), "");
    }

    #[test]
    fn a_quotation_is_short() {
        assert_eq!(quote("pl\x1bay"), "\"play\"");
        assert_eq!(quote(&"é".repeat(100)), format!("\"{}...\"", "é".repeat(32)));
    }

    #[test]
    fn a_mention_is_a_whole_word() {
        let ann = Name::trusted("Ann");
        assert!(
            ["ann", "hi ANN!", "@ann, your go", "ann's turn", "annual ann"].iter().all(|t| mentions(t, &ann))
        );
        assert!(!["anna", "joann", "ann-marie", ""].iter().any(|text| mentions(text, &ann)));
        assert!(!mentions("guest-41", &Name::guest(4)));
        assert!(mentions("你好小明啊", &Name::trusted("小明")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn cleaning_leaves_nothing_to_clean(text in "(?s)(.|\\p{Cc}|\\p{Cf}|\\pM{1,9}|\\pZ|[a-z]|[\u{200c}\u{200d}خක්👨🏽❤\u{fe0f}]{1,6}){0,30}") {
            let cleaned = line(&text);
            prop_assert!(!cleaned.chars().any(|c| (is_invisible(c) && !is_joiner(c) && c != AS_EMOJI) || (c.is_whitespace() && c != ' ')));
            let marks = cleaned.split(|c| !is_combining_mark(c) || c == AS_EMOJI).map(|run| run.chars().count()).max();
            prop_assert!(marks <= Some(MARK_BUDGET));
            prop_assert_eq!(line(&cleaned), cleaned);
        }
    }
}
