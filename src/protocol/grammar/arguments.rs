//! Reads what follows a command's name: words, options and free text.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::options::CommandOption;
use super::{Argument, CommandSpec, Context, bad, guessing, nearest, values};
use crate::games::{GameKind, typing};
use crate::protocol::{Refusal, clean, words};

/// The text up to the first space, and the rest without its leading spaces.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

pub(super) struct Arguments<'a> {
    spec: &'static CommandSpec,
    rest: &'a str,
    pub(super) context: Context,
}

type FoundOption<'a> = (&'static CommandOption, Option<&'a str>);

/// A command's arguments, sorted.
pub(super) struct Sorted<'a> {
    pub(super) words: Vec<&'a str>,
    options: Vec<(&'static str, &'a str)>,
}

impl<'a> Arguments<'a> {
    pub(super) fn new(spec: &'static CommandSpec, rest: &'a str, context: Context) -> Self {
        Self { spec, rest: rest.trim(), context }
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

    /// A game's name, however many words it has, if one comes next.
    pub(super) fn game(&mut self) -> Option<&'static str> {
        let (game, length) = GameKind::named_by(&self.upcoming().take(4).collect::<Vec<_>>())?;
        (0..length).for_each(|_| self.rest = first_word(self.rest).1);
        Some(game.id())
    }

    /// A size or a time that is written with spaces, such as `5 x 5` or `5 min`, if one comes next.
    fn quantity(&mut self) -> Option<&'a str> {
        let is_number = |word: &str| word.chars().all(char::is_numeric);
        let length = match self.upcoming().take(3).collect::<Vec<_>>()[..] {
            _ if !self.spec.arguments.contains(&Argument::Game) => return None,
            [one, "x" | "by" | "*" | "+", other] if is_number(one) && is_number(other) => 3,
            [number, unit, ..] if is_number(number) && values::time_unit(unit).is_some() => 2,
            _ => return None,
        };
        let text = self.rest;
        (0..length).for_each(|_| self.rest = first_word(self.rest).1);
        Some(text[..text.len() - self.rest.len()].trim_end())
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

    /// Takes an option whose value is the rest of the line, such as `--moves`, off the end. Gives that value.
    pub(super) fn take_last_option(&mut self, name: &str) -> Option<&'a str> {
        let line = self.rest;
        let starts =
            line.char_indices().filter(|(at, _)| *at == 0 || line[..*at].ends_with(char::is_whitespace));
        starts.into_iter().find_map(|(at, _)| {
            // Phones turn two hyphens into a dash.
            let bare = line[at..].trim_start_matches(['-', '–', '—']);
            let (word, value) =
                bare.split_once(|c: char| c.is_whitespace() || c == '=').unwrap_or((bare, ""));
            word.eq_ignore_ascii_case(&name[2..]).then(|| {
                self.rest = line[..at].trim_end();
                value
            })
        })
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
        let game_place = self.spec.arguments.iter().position(|argument| *argument == Argument::Game);
        loop {
            let place = sorted.words.len();
            if game_place == Some(place)
                && let Some(game) = self.game()
            {
                sorted.words.push(game);
                continue;
            }
            let Some(word) = self.quantity().or_else(|| self.word()) else { break };
            // Where the word could be a name, it is one.
            let may_guess = place == most_words || game_place.is_some_and(|game| place >= game);
            let Some((option, joined)) = self.option_in(word, may_guess)? else {
                match (may_guess && game_place.is_some() && guessing::is_filler(word), place < most_words) {
                    (true, _) => {}
                    (_, true) => sorted.words.push(word),
                    _ => return Err(self.unexpected(word)),
                }
                continue;
            };
            let value = match (option.value, joined) {
                ("", None) => "",
                ("", Some(_)) => return Err(bad(format!("{} takes no value.", option.name))),
                (_, Some(value)) => value,
                (value, None) => self
                    .quantity()
                    .or_else(|| self.word())
                    .filter(|word| !word.starts_with("--"))
                    .ok_or_else(|| {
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

    /// The option that `word` names or is a value of, and its value if the word holds that.
    fn option_in(&self, word: &'a str, may_guess: bool) -> Result<Option<FoundOption<'a>>, Refusal> {
        let has_dashes = word.starts_with("--");
        if !has_dashes && !may_guess {
            return Ok(None);
        }
        // Phones turn two hyphens into a dash.
        let bare = word.trim_start_matches(['-', '–', '—']);
        let (name, joined) = bare.split_once('=').map_or((bare, None), |(name, value)| (name, Some(value)));
        let called = |name: &str| self.spec.options().find(|option| option.name[2..] == typing::fold(name));
        let is_filler = match &*word.to_ascii_lowercase() {
            "to" => !self.rest.starts_with(char::is_numeric),
            "first" => self.upcoming().next() == Some("to"),
            "best" if called("to").is_some() => {
                return Err(bad("A match can be played to 1, 3, 5 or 7 wins, as in: --to 3"));
            }
            _ => false,
        };
        let named = called(name).filter(|_| !is_filler).map(|option| (option, joined));
        let guessed = || Some((called(&guessing::option_for(self.spec, bare)?[2..])?, Some(bare)));
        match named.or_else(guessed) {
            None if has_dashes => Err(self.unknown_option(word.split('=').next().unwrap_or(word))),
            found => Ok(found),
        }
    }

    pub(super) fn missing(&self, what: &str) -> Refusal {
        bad(format!("{} needs {what}. Usage: {}", self.spec.name, self.spec.usage))
    }

    pub(super) fn unexpected(&self, word: &str) -> Refusal {
        let name = self.spec.name;
        let quoted = clean::quote(word);
        let readings = guessing::readings_of_number(self.spec, word);
        let word = word.to_lowercase();
        let advice = match self.spec.options().find(|option| (option.choices)().contains(&word)) {
            _ if !readings.is_empty() => format!("Did you mean {}?", words::list(readings, "or")),
            Some(option) => format!("Did you mean {} {word}?", option.name),
            None => format!("Usage: {}", self.spec.usage),
        };
        bad(format!("{name} did not expect {quoted}. {advice}"))
    }

    fn unknown_option(&self, name: &str) -> Refusal {
        let advice = match nearest(name, self.spec.options().map(|option| option.name)) {
            Some(option) => format!("Did you mean {option}?"),
            None => format!("Type {}help {} to see its options.", self.context.prefix, self.spec.name),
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

    pub(super) fn number<N>(&self, name: &str, range: RangeInclusive<N>) -> Result<Option<N>, Refusal>
    where
        N: FromStr + PartialOrd + Display,
    {
        self.read(name, |typed| values::number(name, typed, range))
    }
}
