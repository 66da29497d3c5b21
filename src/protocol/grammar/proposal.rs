//! `play`, `invite`, `open` and `quick`.

use super::arguments::{Arguments, Sorted};
use super::{bad, nearest, values};
use crate::games::{GameKind, Level, Size, typing};
use crate::protocol::{
    Command, First, Name, Proposal, QuickTerms, Refusal, SeatWish, Symbol, Terms, clean, words,
};

const ME: SeatWish = SeatWish::Me { mark: None };

pub(super) fn play(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(2)?;
    let person = sorted.words.iter().find(|word| values::game(word).is_err());
    if let Some(advice) = person.and_then(|person| how_to_invite(person, &sorted.words)) {
        return Err(advice);
    }
    let game = values::required_game(arguments, sorted.word(0))?;
    if let Some(extra) = sorted.word(1) {
        return Err(arguments.unexpected(extra));
    }
    let level = sorted.read("--level", |typed| values::level(game, typed))?.unwrap_or_default();
    let seats = sorted.read("--seats", |list| seats(game, list, level))?;
    propose(game, seats.unwrap_or_else(|| vec![ME, SeatWish::Computer(level)]), &sorted)
}

/// For `play bob` and `play dots with bob`, unless the word is more like a mistyped game.
fn how_to_invite(word: &str, words: &[&str]) -> Option<Refusal> {
    let is_like_game = nearest(word, GameKind::ALL.iter().copied().map(GameKind::id)).is_some();
    let name = values::player(word).ok().filter(|name| !is_like_game && name.check_unreserved().is_ok())?;
    let games = words::list(GameKind::ALL.iter().copied().map(GameKind::id), "or");
    Some(bad(match words.iter().find_map(|word| values::game(word).ok()) {
        Some(game) => format!(
            "To play a person called {name}, type: invite {name} {game}. For a friend who is not here: open {game}. \
             For options: help play"
        ),
        None => format!(
            "There is no game \"{name}\". To play a person, type invite {name} and a game: {games}. For a friend who is \
             not here, type open and a game."
        ),
    }))
}

pub(super) fn invite(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(2)?;
    let names = sorted.word(0).ok_or_else(|| arguments.missing("a player's name and a game"))?;
    let game =
        values::required_game(arguments, sorted.word(1)).map_err(|fault| match values::game(names) {
            Ok(_) => arguments.missing("a player's name first, and then the game"),
            Err(_) if sorted.word(1).is_none() => {
                let name = values::player(names).map_or("NAME".to_owned(), |name| name.to_string());
                let lines = GameKind::ALL.iter().copied().map(|game| format!("invite {name} {game}"));
                bad(format!("Which game? Type {}.", words::list(lines, "or")))
            }
            Err(_) => fault,
        })?;
    let mut table = vec![ME];
    table.extend(seats(game, names, Level::default())?);
    propose(game, table, &sorted)
}

pub(super) fn open(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    let game = values::required_game(arguments, sorted.word(0))?;
    let players = sorted.read("--players", |typed| {
        let players = typing::fold(typed)
            .parse()
            .map_err(|_| bad(format!("{} is not a number.", clean::quote(typed))))?;
        check_seat_count(game, players).map(|()| players)
    })?;
    let mut table = vec![ME];
    table.resize(players.unwrap_or(*game.seats().start()), SeatWish::Open);
    propose(game, table, &sorted)
}

fn propose(game: GameKind, mut seats: Vec<SeatWish>, sorted: &Sorted<'_>) -> Result<Command, Refusal> {
    check_seat_count(game, seats.len())?;
    check_seat_wishes(&seats)?;
    if let Some(symbol) = sorted.read("--mark", Symbol::parse)? {
        let own = seats.iter_mut().find_map(|seat| match seat {
            SeatWish::Me { mark } => Some(mark),
            _ => None,
        });
        *own.ok_or_else(|| bad("--mark is for the seat called me. For another, write local:NAME:MARK."))? =
            Some(symbol);
    }
    let marked = |seat: &SeatWish| {
        matches!(seat, SeatWish::Me { mark: Some(_) } | SeatWish::Local { mark: Some(_), .. })
    };
    if !game.has_marks() && seats.iter().any(marked) {
        return Err(bad(format!("{} is played without marks, so leave them out.", game.title())));
    }
    let shared = read_terms(Terms::standard(game), sorted)?;
    let terms = Terms {
        to: sorted.read("--to", length)?.unwrap_or(shared.terms.to),
        keep_start: sorted.has("--keep-start"),
        private: sorted.has("--private"),
        ..shared.terms
    };
    let first = sorted.read("--first", first)?;
    let listed = sorted.has("--listed");
    Ok(Command::Propose(Proposal { terms, seats, first, rated: shared.rated, listed }))
}

pub(super) fn quick(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    let game = values::required_game(arguments, sorted.word(0))?;
    read_terms(QuickTerms::standard(game).terms, &sorted).map(Command::Quick)
}

/// Applies the options that `quick` shares with the others.
pub(super) fn read_terms(standard: Terms, sorted: &Sorted<'_>) -> Result<QuickTerms, Refusal> {
    let days = sorted.number("--days", 1..=Terms::MOST_DAYS)?;
    let clock = match (sorted.read("--clock", values::clock)?, days) {
        (Some(Some(_)), Some(_)) => {
            return Err(bad("A match has a --clock or --days for each move, not both."));
        }
        (None, None) => standard.clock,
        (clock, _) => clock.flatten(),
    };
    let rated = match (sorted.has("--rated"), sorted.has("--casual")) {
        (true, true) => return Err(bad("A match is --rated or --casual, not both.")),
        (false, false) => None,
        (rated, _) => Some(rated),
    };
    let size = sorted.read("--size", |typed| size(standard.game, typed))?.unwrap_or(standard.size);
    Ok(QuickTerms { terms: Terms { size, clock, days, ..standard }, rated })
}

fn check_seat_count(game: GameKind, count: usize) -> Result<(), Refusal> {
    let (least, most) = game.seats().into_inner();
    if (least..=most).contains(&count) {
        return Ok(());
    }
    let allowed = if least == most { least.to_string() } else { format!("{least} to {most}") };
    Err(bad(format!("{} is for {allowed} players, not {count}.", game.title())))
}

fn check_seat_wishes(seats: &[SeatWish]) -> Result<(), Refusal> {
    if seats.iter().filter(|seat| matches!(seat, SeatWish::Me { .. })).count() > 1 {
        return Err(bad("You can have one seat. For somebody else at your keyboard, write local:NAME."));
    }
    if !seats.iter().any(|seat| matches!(seat, SeatWish::Me { .. } | SeatWish::Local { .. })) {
        return Err(bad("One of the seats must be yours: add me to --seats."));
    }
    let mut names: Vec<&Name> = Vec::new();
    for seat in seats {
        if let SeatWish::Local { name, .. } | SeatWish::Invited(name) = seat {
            if names.iter().any(|earlier| earlier.key() == name.key()) {
                return Err(bad(format!("{name} has two seats. Each player needs a different name.")));
            }
            names.push(name);
        }
    }
    Ok(())
}

fn seats(game: GameKind, list: &str, level: Level) -> Result<Vec<SeatWish>, Refusal> {
    list.split(',').map(|typed| seat(game, typed.trim(), level)).collect()
}

/// `me[:MARK]`, `local:NAME[:MARK]`, `computer[:LEVEL]`, `open` or a name.
fn seat(game: GameKind, typed: &str, level: Level) -> Result<SeatWish, Refusal> {
    fn split(text: &str) -> (&str, Option<&str>) {
        text.split_once(':').map_or((text, None), |(head, tail)| (head, Some(tail)))
    }
    let (kind, detail) = split(typed);
    match (kind.to_ascii_lowercase().as_str(), detail) {
        ("me", mark) => Ok(SeatWish::Me { mark: mark.map(Symbol::parse).transpose()? }),
        ("computer", named) => {
            named.map_or(Ok(level), |named| values::level(game, named)).map(SeatWish::Computer)
        }
        ("open", None) => Ok(SeatWish::Open),
        ("local", None | Some("")) => Err(bad("A seat at this keyboard needs a name, as in local:bob.")),
        ("local", Some(detail)) => {
            let (name, mark) = split(detail);
            let name = Name::parse(name)?;
            name.check_unreserved()?;
            Ok(SeatWish::Local { name, mark: mark.map(Symbol::parse).transpose()? })
        }
        (name, None) if !name.is_empty() => values::player(typed).map(SeatWish::Invited),
        _ => Err(bad(format!(
            "{} is not a seat. Write me, local:NAME, computer:LEVEL, open or a player's name.",
            clean::quote(typed)
        ))),
    }
}

fn size(game: GameKind, typed: &str) -> Result<Option<Size>, Refusal> {
    Size::read(typed).and_then(|size| game.check_size(Some(size))).map_err(|fault| bad(clean::line(&fault)))
}

pub(super) fn length(typed: &str) -> Result<u8, Refusal> {
    typing::fold(typed).parse().ok().filter(|wins| Terms::LENGTHS.contains(wins)).ok_or_else(|| {
        bad(format!("--to takes {}, not {}.", words::list(Terms::LENGTHS, "or"), clean::quote(typed)))
    })
}

fn first(typed: &str) -> Result<First, Refusal> {
    match typed.to_ascii_lowercase().as_str() {
        "me" => Ok(First::Me),
        "them" => Ok(First::Them),
        "toss" => Ok(First::Toss),
        _ => Name::parse(typed).map(First::Named).map_err(|_| {
            bad(format!("--first takes me, them, toss or a player's name, not {}.", clean::quote(typed)))
        }),
    }
}
