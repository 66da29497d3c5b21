//! Finds how long a ban or a mute lasts, among the words of its reason.
//!
//! Without a duration a sanction is for good. So words that may be a time are either read as one or asked about, and
//! never pass for part of the reason.

use std::time::Duration;

use jiff::Span;
use jiff::civil::Date;

use super::bad;
use crate::protocol::{Refusal, clean};

/// As in `for 1 day 2 hours and 30 minutes`.
const LONGEST_PHRASE: usize = 8;
const LONGEST_SECONDS: u64 = 36_500 * 86_400;
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const FOR_EVER: [&str; 6] = ["forever", "for ever", "for good", "permanent", "permanently", "indefinitely"];
/// Each also stands for its plural.
const TIME_WORDS: &[&str] = &[
    "sec",
    "second",
    "min",
    "minute",
    "hr",
    "hour",
    "day",
    "night",
    "wk",
    "week",
    "weekend",
    "fortnight",
    "month",
    "yr",
    "year",
    "today",
    "tonight",
    "tomorrow",
    "noon",
    "midnight",
    "overnight",
    "morning",
    "afternoon",
    "evening",
    "awhile",
    "temp",
    "temporary",
    "temporarily",
    "until",
    "till",
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];

#[derive(Clone, Copy)]
enum Term {
    ForEver,
    Limited(Duration),
}

/// The duration, which is `None` for good, and the reason. A duration stands before the reason or ends it.
pub(super) fn split(text: &str) -> Result<(Option<Duration>, String), Refusal> {
    let words: Vec<_> = text.split_whitespace().collect();
    let lengths = || (1..=LONGEST_PHRASE.min(words.len())).rev();
    let leading = lengths().find_map(|length| Some((read_term(&words[..length])?, &words[length..])));
    let trailing = || {
        lengths().find_map(|length| {
            let (reason, phrase) = words.split_at(words.len() - length);
            Some((read_term(phrase)?, reason))
        })
    };
    let (term, reason) = match leading {
        // As in "1 day and a half", of which only the start was read.
        Some((_, [next, ..])) if bare(next) == "and" => return Err(unreadable(&words)),
        Some(found) => found,
        None => {
            let (term, reason) = trailing().unwrap_or((Term::ForEver, &words));
            let is_cut_from_longer =
                reason.len() < words.len() && reason.last().is_some_and(|word| is_quantity(word));
            if is_cut_from_longer || may_name_a_time(reason) {
                return Err(unreadable(&words));
            }
            (term, reason)
        }
    };
    let duration = if let Term::Limited(duration) = term { Some(duration) } else { None };
    Ok((duration, reason.join(" ").trim_end_matches([',', ';', ':']).to_owned()))
}

fn unreadable(words: &[&str]) -> Refusal {
    bad(format!(
        "For how long? {} is not a duration that can be read for certain. Put one first, such as 10m, 1h30m, 7d, 4w \
         or forever, and then the reason.",
        clean::quote(&words.join(" "))
    ))
}

fn read_term(words: &[&str]) -> Option<Term> {
    let words: Vec<_> = words.iter().map(|word| bare(word)).collect();
    let phrase = words.join(" ");
    if FOR_EVER.contains(&phrase.as_str()) {
        return Some(Term::ForEver);
    }
    let words = words.strip_prefix(&["for".to_owned()]).unwrap_or(&words);
    if words.first()? == "and" || words.last()? == "and" {
        return None;
    }
    let in_digits = |word: &String| match NUMBERS.iter().position(|number| number == word) {
        Some(index) => (index + 1).to_string(),
        None if word == "a" || word == "an" => "1".to_owned(),
        None => word.clone(),
    };
    let typed = words.iter().filter(|word| *word != "and").map(in_digits).collect::<Vec<_>>().join(" ");
    // jiff would also read clock times and "3 days ago". In "a second offence" there is no time at all.
    let is_plain =
        typed.starts_with(|c: char| c.is_ascii_digit()) && !typed.contains(':') && phrase != "a second";
    let span: Span = typed.parse().ok().filter(|_| is_plain)?;
    let seconds = u64::try_from(span.to_duration(Date::ZERO).ok()?.as_secs()).ok()?;
    (1..=LONGEST_SECONDS).contains(&seconds).then(|| Term::Limited(Duration::from_secs(seconds)))
}

/// Whether the word, before a duration, would change it: "half an hour", "twenty five minutes".
fn is_quantity(word: &str) -> bool {
    const QUANTITIES: [&str; 13] = [
        "half", "quarter", "of", "and", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty",
        "ninety", "hundred",
    ];
    QUANTITIES.contains(&bare(word).as_str())
}

fn may_name_a_time(words: &[&str]) -> bool {
    let words: Vec<_> = words.iter().map(|word| bare(word)).collect();
    let is_number = |word: &String| word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    // "Broke rule 7" names none, but "spam 7" and "spam for 7" may.
    let ends_in_bare_number = match &words[..] {
        [.., before, last] => last.parse::<f64>().is_ok() && is_number(last) && before != "rule",
        _ => false,
    };
    // As in "10 minuten" or "2 dayz".
    let has_misspelt_unit = words
        .windows(2)
        .any(|pair| is_number(&pair[0]) && TIME_WORDS.iter().any(|unit| pair[1].starts_with(unit)));
    words.first().is_some_and(is_number)
        || ends_in_bare_number
        || has_misspelt_unit
        || words.iter().any(|word| is_time_word(word))
}

/// A unit or a day, a number with a unit, a time of day or a date.
fn is_time_word(word: &str) -> bool {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');
    if rest.len() == word.len() {
        return word.split('-').any(|part| TIME_WORDS.contains(&part.trim_end_matches('s')));
    }
    rest != "st"
        && (rest.starts_with(['s', 'm', 'h', 'd', 'w', 'y', ':', '-', '/']) || rest == "am" || rest == "pm")
}

/// In lower case, without quotes, brackets or stops around it.
fn bare(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric() && c != '-').to_lowercase()
}
