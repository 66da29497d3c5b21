//! Reads single arguments, and says what is wrong with one that cannot be read.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::arguments::Arguments;
use super::{bad, nearest, not_one_of};
use crate::games::{GameKind, Level, typing};
use crate::protocol::{Clock, Coin, ErrorCode, MatchId, Name, Refusal, clean, words};

const MOST_CLOCK_MINUTES: u32 = 1440;
const MOST_INCREMENT_SECONDS: u32 = 3600;

pub(super) fn choice<T: Copy>(what: &str, typed: &str, choices: &[(&str, T)]) -> Result<T, Refusal> {
    let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(typed));
    found
        .map(|(_, value)| *value)
        .ok_or_else(|| not_one_of(what, typed, &choices.iter().map(|(word, _)| *word).collect::<Vec<_>>()))
}

pub(super) fn game(typed: &str) -> Result<GameKind, Refusal> {
    typed.parse().map_err(|_| {
        not_one_of("game", typed, &GameKind::ALL.iter().map(|game| game.id()).collect::<Vec<_>>())
    })
}

pub(super) fn required_game(arguments: &Arguments<'_>, typed: Option<&str>) -> Result<GameKind, Refusal> {
    let games = || words::list(GameKind::ALL.iter().copied().map(GameKind::id), "or");
    game(typed.ok_or_else(|| arguments.missing(&format!("a game: {}", games())))?)
}

pub(super) fn next_game(arguments: &mut Arguments<'_>) -> Result<GameKind, Refusal> {
    let typed = arguments.game().or_else(|| arguments.word());
    required_game(arguments, typed)
}

pub(super) fn level(game: GameKind, typed: &str) -> Result<Level, Refusal> {
    game.parse_level(&typing::fold(typed)).map_err(|fault| {
        let names = game.levels().map(Level::id);
        match nearest(typed, names) {
            Some(name) => bad(format!("{} Did you mean {name}?", clean::line(&fault))),
            None => bad(clean::line(&fault)),
        }
    })
}

pub(super) fn coin(typed: &str) -> Result<Coin, Refusal> {
    match typed {
        "h" | "H" => Ok(Coin::Heads),
        "t" | "T" => Ok(Coin::Tails),
        _ => choice("side", typed, &[("heads", Coin::Heads), ("tails", Coin::Tails)]),
    }
}

/// The name of somebody who is meant to exist.
pub(super) fn player(typed: &str) -> Result<Name, Refusal> {
    Name::parse(typed.strip_prefix('@').unwrap_or(typed)).map_err(|fault| {
        ErrorCode::NoSuchPlayer.because(format!("Nobody is called {}. {fault}", clean::quote(typed)))
    })
}

pub(super) fn next_player(arguments: &mut Arguments<'_>) -> Result<Name, Refusal> {
    player(arguments.required("a player's name")?)
}

pub(super) fn match_id(typed: &str) -> Result<MatchId, Refusal> {
    MatchId::parse(typed).ok_or_else(|| {
        let typed = clean::quote(typed);
        ErrorCode::NoSuchMatch.because(format!("There is no match {typed}. Type history to list yours."))
    })
}

pub(super) fn number<N>(option: &str, typed: &str, range: RangeInclusive<N>) -> Result<N, Refusal>
where
    N: FromStr + PartialOrd + Display,
{
    typing::fold(typed).parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let least = range.start();
        let most = range.end();
        let typed = clean::quote(typed);
        bad(format!("{option} takes a whole number from {least} to {most}, not {typed}."))
    })
}

/// `5+3`, `0.5+0`, `10`, `5m`, `30s`, `2:30+2s`, or `none`.
pub(super) fn clock(typed: &str) -> Result<Option<Clock>, Refusal> {
    if typed.eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    let folded = typing::fold(typed).replace(' ', "");
    let (start, increment) = folded.split_once(['+', '|']).unwrap_or((&folded, "0"));
    let increment = in_seconds(increment, 1.0).filter(|seconds| seconds.fract() == 0.0);
    let (Some(start), Some(increment)) = (in_seconds(start, 60.0), increment) else {
        let typed = clean::quote(typed);
        return Err(bad(format!(
            "--clock takes minutes, a plus sign and whole seconds, such as 5+3, not {typed}."
        )));
    };
    let seconds = start.round() as u32;
    let increment = increment as u32;
    if !(1..=MOST_CLOCK_MINUTES * 60).contains(&seconds) || increment > MOST_INCREMENT_SECONDS {
        return Err(bad(format!(
            "A clock starts with 1 second to {MOST_CLOCK_MINUTES} minutes, \
             and a turn adds {MOST_INCREMENT_SECONDS} seconds at most."
        )));
    }
    Ok(Some(Clock { seconds, increment }))
}

/// A number, of `unit` seconds unless it names a unit of its own.
fn in_seconds(text: &str, unit: f64) -> Option<f64> {
    if let Some((minutes, seconds)) = text.split_once(':') {
        let whole =
            |digits: &str| digits.parse::<u16>().ok().filter(|_| !digits.starts_with('+')).map(f64::from);
        return Some(60.0 * whole(minutes)? + whole(seconds).filter(|it| *it < 60.0 && seconds.len() == 2)?);
    }
    let name = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let unit = if name.is_empty() { unit } else { time_unit(name)? };
    Some(text[..text.len() - name.len()].parse::<f64>().ok()? * unit)
}

/// In seconds.
pub(super) fn time_unit(name: &str) -> Option<f64> {
    match name {
        "s" | "sec" | "secs" | "seconds" => Some(1.0),
        "m" | "min" | "mins" | "minute" | "minutes" => Some(60.0),
        "h" | "hour" | "hours" => Some(3600.0),
        _ => None,
    }
}
