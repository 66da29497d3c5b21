//! The commands that only ask.

use super::arguments::{Arguments, Sorted};
use super::{EVERY_COMMAND, bad, command_name, family, find, tournament, unknown, values};
use crate::protocol::{Among, Command, Export, MatchExport, Paging, Query, Refusal, clean};

const LAST_PAGE: usize = 1_000_000;
pub(super) const LAST_ROUND: usize = 1000;

pub(super) fn page(sorted: &Sorted<'_>) -> Result<Paging, Refusal> {
    let standard = Paging::default();
    let limit = sorted.number("--limit", 1..=Paging::MAX_LIMIT)?;
    let number = sorted.number("--page", 1..=LAST_PAGE)?;
    Ok(Paging { limit: limit.unwrap_or(standard.limit), number: number.unwrap_or(standard.number) })
}

pub(super) fn who(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    Ok(Query::Who { search: sorted.word(0).map(clean::line), page: page(&sorted)? }.into())
}

pub(super) fn live(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    Ok(Query::Live(page(&arguments.sort(0)?)?).into())
}

pub(super) fn challenges(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    Ok(Query::Challenges(page(&arguments.sort(0)?)?).into())
}

pub(super) fn top(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    let game = values::required_game(arguments, sorted.word(0))?;
    let page = page(&sorted)?;
    let query = match ["--computer", "--people", "--bots"].map(|option| sorted.has(option)) {
        [false, false, false] => Query::Top { game, among: Among::Everybody, page },
        [true, false, false] => Query::TopAgainstComputer { game, page },
        [false, true, false] => Query::Top { game, among: Among::People, page },
        [false, false, true] => Query::Top { game, among: Among::Bots, page },
        _ => return Err(bad("Give one of --computer, --people and --bots.")),
    };
    Ok(query.into())
}

pub(super) fn export(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    let date = |typed: &str| {
        typed.parse().map_err(|_| {
            bad(format!("--since takes a date such as 2026-01-31, not {}.", clean::quote(typed)))
        })
    };
    Ok(Command::Export(Export::Matches(MatchExport {
        name: sorted.word(0).map(values::player).transpose()?,
        game: sorted.read("--game", values::game)?,
        since: sorted.read("--since", date)?,
        tournament: sorted.read("--tournament", tournament::code)?,
        csv: sorted.has("--csv"),
    })))
}

pub(super) fn history(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    Ok(Query::History { name: sorted.word(0).map(values::player).transpose()?, page: page(&sorted)? }.into())
}

pub(super) fn replay(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let id = arguments.sort(1)?.word(0).map(values::match_id).transpose()?;
    Ok(Query::Replay(id).into())
}

pub(super) fn review(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    let id = sorted.word(0).map(values::match_id).transpose()?;
    let round = sorted.number("--round", 1..=LAST_ROUND)?;
    Ok(Query::Review { id, round }.into())
}

pub(super) fn rules(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    Ok(Query::Rules(arguments.text().map(values::game).transpose()?).into())
}

/// The topic is a command's name, or a family's such as `admin`. A game's name asks for its rules.
pub(super) fn help(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let Some(typed) = arguments.text() else { return Ok(Query::Help(None).into()) };
    let (name, _) = command_name(typed);
    if let Some(spec) = find(&name) {
        Ok(super::help(spec.name))
    } else if let Some(family) = family(&name) {
        Ok(super::help(family))
    } else if name.eq_ignore_ascii_case("draw") {
        Ok(super::help("offer-draw"))
    } else if super::is_bare_part(&name.to_ascii_lowercase()) {
        Ok(super::help("tell"))
    } else if name.eq_ignore_ascii_case(EVERY_COMMAND) {
        Ok(super::help(EVERY_COMMAND))
    } else {
        values::game(typed)
            .map(|game| Query::Rules(Some(game)).into())
            .map_err(|_| unknown(arguments.context, &name, ""))
    }
}
