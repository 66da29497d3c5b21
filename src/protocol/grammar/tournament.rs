//! `tournament` and `standings`.

use std::time::Duration;

use super::arguments::{Arguments, Sorted};
use super::{bad, proposal, queries, values};
use crate::protocol::{
    Command, Name, Paging, Query, QuickTerms, Refusal, Terms, TournamentCode, TournamentCommand,
    TournamentFormat, TournamentPlan, clean,
};

const LONGEST_ARENA_MINUTES: f64 = 12.0 * 60.0;
const LATEST_START_MINUTES: f64 = 7.0 * 24.0 * 60.0;

pub(super) fn create(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    let game = values::required_game(arguments, sorted.word(0))?;
    let format = sorted.read("--format", format)?;
    let format = format.ok_or_else(|| arguments.missing("--format arena or --format round-robin"))?;
    let QuickTerms { terms, rated } = proposal::read_terms(QuickTerms::standard(game).terms, &sorted)?;
    let to = sorted.read("--to", proposal::length)?.unwrap_or(terms.to);
    let terms = Terms { to, private: sorted.has("--private"), ..terms };
    let length = minutes(&sorted, "--minutes", LONGEST_ARENA_MINUTES)?;
    let length = match format {
        _ if terms.clock.is_none() && terms.days.is_none() => {
            return Err(bad("A tournament needs a --clock or --days, so that every match ends."));
        }
        TournamentFormat::Arena if terms.days.is_some() => {
            return Err(bad("An arena is played on the clock. For --days, choose --format round-robin."));
        }
        TournamentFormat::RoundRobin if length.is_some() => {
            return Err(bad(
                "A round robin lasts until everybody has played everybody, so leave out --minutes.",
            ));
        }
        TournamentFormat::Arena => length.or(Some(TournamentPlan::USUAL_LENGTH)),
        TournamentFormat::RoundRobin => None,
    };
    let name = sorted.read("--name", name)?;
    let starts_in = minutes(&sorted, "--in", LATEST_START_MINUTES)?;
    let plan =
        TournamentPlan { name, format, terms, rated, length, starts_in, listed: sorted.has("--listed") };
    Ok(Command::Tournament(TournamentCommand::Create(Box::new(plan))))
}

fn format(typed: &str) -> Result<TournamentFormat, Refusal> {
    let choices = [("arena", TournamentFormat::Arena), ("round-robin", TournamentFormat::RoundRobin)];
    values::choice(
        "format",
        &typed.to_lowercase().replace("roundrobin", "round robin").replace([' ', '_'], "-"),
        &choices,
    )
}

fn name(typed: &str) -> Result<String, Refusal> {
    let name = clean::line(typed);
    let most = TournamentPlan::NAME_CHARACTERS;
    match name.chars().count() {
        length if (1..=most).contains(&length) => Ok(name),
        length => Err(bad(format!("A tournament's name has 1 to {most} characters; that one has {length}."))),
    }
}

fn minutes(sorted: &Sorted<'_>, option: &str, most: f64) -> Result<Option<Duration>, Refusal> {
    sorted.read(option, |typed| {
        let minutes = typed.parse().ok().filter(|minutes| *minutes >= 0.01 && *minutes <= most);
        minutes.map(|minutes: f64| Duration::from_secs_f64(minutes * 60.0)).ok_or_else(|| {
            bad(format!(
                "{option} takes a number of minutes, from 0.01 to {most}, not {}.",
                clean::quote(typed)
            ))
        })
    })
}

pub(super) fn code(typed: &str) -> Result<TournamentCode, Refusal> {
    TournamentCode::parse(typed).ok_or_else(|| {
        let typed = clean::quote(typed);
        bad(format!(
            "{typed} is not a tournament's code, which has seven letters and digits. See: tournaments"
        ))
    })
}

fn next_code(arguments: &mut Arguments<'_>) -> Result<TournamentCode, Refusal> {
    code(arguments.required("the tournament's code")?)
}

/// A command that takes just a code.
pub(super) fn with_code(
    arguments: &mut Arguments<'_>,
    command: fn(TournamentCode) -> TournamentCommand,
) -> Result<Command, Refusal> {
    let code = next_code(arguments)?;
    arguments.end(Command::Tournament(command(code)))
}

pub(super) fn with_entrant(
    arguments: &mut Arguments<'_>,
    command: fn(TournamentCode, Name) -> TournamentCommand,
) -> Result<Command, Refusal> {
    let code = next_code(arguments)?;
    let name = values::player(arguments.required("the name of a player in it")?)?;
    arguments.end(Command::Tournament(command(code, name)))
}

pub(super) fn standings(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    let code = code(sorted.word(0).ok_or_else(|| arguments.missing("the tournament's code"))?)?;
    let asked = queries::page(&sorted)?;
    let page = if sorted.has("--limit") { asked } else { Paging { limit: Paging::MAX_LIMIT, ..asked } };
    Ok(Query::Standings(code, page).into())
}
