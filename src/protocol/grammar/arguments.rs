//! Reads what follows a command's name: words, options and free text.

use super::{CommandSpec, bad, nearest};
use crate::protocol::{Refusal, clean};

/// The text up to the first space, and the rest without its leading spaces.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

pub(super) struct Arguments<'a> {
    spec: &'static CommandSpec,
    rest: &'a str,
}

/// A command's arguments, sorted.
pub(super) struct Sorted<'a> {
    pub(super) words: Vec<&'a str>,
    options: Vec<(&'static str, &'a str)>,
}

impl<'a> Arguments<'a> {
    pub(super) fn new(spec: &'static CommandSpec, rest: &'a str) -> Self {
        Self { spec, rest: rest.trim() }
    }

    /// The next word. Quotes hold a word together, and so does a comma before a space, as in `ann, bob`.
    pub(super) fn word(&mut self) -> Option<&'a str> {
        let text = self.rest;
        let quoted = |quote: char| {
            let (inside, after) = text.strip_prefix(quote)?.split_once(quote)?;
            (after.is_empty() || after.starts_with(char::is_whitespace)).then_some((inside, after))
        };
        let (word, rest) = quoted('"').or_else(|| quoted('\'')).unwrap_or_else(|| {
            let mut in_list = false;
            let end = text.char_indices().find(|(at, c)| {
                in_list = (*c == ',' && *at > 0) || (in_list && c.is_whitespace());
                c.is_whitespace() && !in_list
            });
            text.split_at(end.map_or(text.len(), |(at, _)| at))
        });
        self.rest = rest.trim_start();
        (!text.is_empty()).then_some(word)
    }

    /// The words not yet read.
    pub(super) fn upcoming(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.rest.split_whitespace()
    }

    pub(super) fn required(&mut self, what: &str) -> Result<&'a str, Refusal> {
        self.word().ok_or_else(|| self.missing(what))
    }

    /// The rest of the line, as typed.
    pub(super) fn text(&mut self) -> Option<&'a str> {
        Some(std::mem::take(&mut self.rest)).filter(|text| !text.is_empty())
    }

    pub(super) fn required_text(&mut self, what: &str) -> Result<String, Refusal> {
        self.text().map(str::to_owned).ok_or_else(|| self.missing(what))
    }

    /// Passes `value` through if nothing is left to read.
    pub(super) fn end<T>(&mut self, value: T) -> Result<T, Refusal> {
        self.word().map_or(Ok(value), |extra| Err(self.unexpected(extra)))
    }

    /// Sorts all that is left into at most `most_words` words and the options that the command takes.
    pub(super) fn sort(&mut self, most_words: usize) -> Result<Sorted<'a>, Refusal> {
        let mut sorted = Sorted { words: Vec::new(), options: Vec::new() };
        while let Some(word) = self.word() {
            if !word.starts_with("--") {
                if sorted.words.len() == most_words {
                    return Err(self.unexpected(word));
                }
                sorted.words.push(word);
                continue;
            }
            let (name, joined) =
                word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            let option = self.spec.options().find(|option| option.name.eq_ignore_ascii_case(name));
            let option = option.ok_or_else(|| self.unknown_option(name))?;
            let value = match (option.value, joined) {
                ("", None) => "",
                ("", Some(_)) => return Err(bad(format!("{} takes no value.", option.name))),
                (_, Some(value)) => value,
                (value, None) => self.word().filter(|word| !word.starts_with("--")).ok_or_else(|| {
                    bad(format!("{0} needs a value: {0} {value}. {1}.", option.name, option.about))
                })?,
            };
            if sorted.option(option.name).is_some() {
                return Err(bad(format!("{} is given twice.", option.name)));
            }
            sorted.options.push((option.name, value));
        }
        Ok(sorted)
    }

    pub(super) fn missing(&self, what: &str) -> Refusal {
        bad(format!("{} needs {what}. Usage: {}", self.spec.name, self.spec.usage))
    }

    fn unexpected(&self, word: &str) -> Refusal {
        let (name, quoted) = (self.spec.name, clean::quote(word));
        let word = word.to_lowercase();
        let advice = match self.spec.options().find(|option| (option.choices)().contains(&word)) {
            Some(option) => format!("Did you mean {} {word}?", option.name),
            None => format!("Usage: {}", self.spec.usage),
        };
        bad(format!("{name} did not expect {quoted}. {advice}"))
    }

    fn unknown_option(&self, name: &str) -> Refusal {
        let advice = match nearest(name, self.spec.options().map(|option| option.name)) {
            Some((option, true)) => format!("Did you mean {option}?"),
            _ => format!("Type help {} for those it has.", self.spec.name),
        };
        bad(format!("{} has no option {}. {advice}", self.spec.name, clean::quote(name)))
    }
}

impl<'a> Sorted<'a> {
    pub(super) fn word(&self, index: usize) -> Option<&'a str> {
        self.words.get(index).copied()
    }

    pub(super) fn option(&self, name: &str) -> Option<&'a str> {
        self.options.iter().find(|(given, _)| *given == name).map(|(_, value)| *value)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.option(name).is_some()
    }

    pub(super) fn read<T>(
        &self,
        name: &str,
        read: impl FnOnce(&str) -> Result<T, Refusal>,
    ) -> Result<Option<T>, Refusal> {
        self.option(name).map(read).transpose()
    }
}
