//! Reads options that were typed without their names or their dashes, as in `play dots 5x5 hard`.

use super::{CommandSpec, values};
use crate::games::{Level, Size, typing};

/// Words that say nothing, as in `invite bob to a game of dots`.
const FILLERS: &[&str] = &[
    "a", "against", "at", "computer", "first", "for", "game", "of", "on", "play", "please", "the", "to",
    "vs", "with",
];

pub(super) fn is_filler(word: &str) -> bool {
    FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(word))
}

/// The option of this command that the word can only be a value of.
pub(super) fn option_for(spec: &CommandSpec, word: &str) -> Option<&'static str> {
    let folded = typing::fold(word);
    let is_number = folded.parse::<f64>().is_ok();
    let name = match () {
        () if is_number => return None,
        () if Size::read(&folded).is_ok() => "--size",
        () if folded.parse::<Level>().is_ok() => "--level",
        () if folded != "none" && values::clock(&folded).is_ok() => "--clock",
        () => return None,
    };
    spec.options().map(|option| option.name).find(|known| *known == name)
}

/// The options that a bare number could be meant for, each written out.
pub(super) fn readings_of_number(spec: &CommandSpec, word: &str) -> Vec<String> {
    let Ok(number) = typing::fold(word).parse::<u8>() else { return Vec::new() };
    let reading = |name| match name {
        "--size" => Some(format!("--size {number}x{number}")),
        "--level" | "--page" | "--round" => Some(format!("{name} {number}")),
        "--clock" => Some(format!("--clock {number}+0")),
        _ => None,
    };
    spec.options().filter_map(|option| reading(option.name)).collect()
}
