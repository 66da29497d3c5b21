//! `tournament` and `standings`.

use std::time::Duration;

use super::arguments::{Arguments, Sorted};
use super::{bad, proposal, queries, values};
use crate::protocol::{
    Command, Export, Name, Paging, Query, QuickTerms, Refusal, Ruling, StandingsPaging, Terms,
    TournamentCode, TournamentCommand, TournamentFormat, TournamentPlan, clean,
};

/// Each format has its own way to say how long it lasts.
const LENGTH_OPTIONS: [(&str, TournamentFormat); 3] = [
    ("--minutes", TournamentFormat::Arena),
    ("--rounds", TournamentFormat::Swiss),
    ("--cycles", TournamentFormat::RoundRobin),
];
const LONGEST_ARENA_MINUTES: f64 = 12.0 * 60.0;
const LATEST_START_MINUTES: f64 = 7.0 * 24.0 * 60.0;

pub(super) fn create(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    let game = values::required_game(arguments, sorted.word(0))?;
    let format = sorted.read("--format", format)?;
    let format =
        format.ok_or_else(|| arguments.missing("--format swiss, --format round-robin or --format arena"))?;
    let QuickTerms { terms, rated } = proposal::read_terms(QuickTerms::standard(game).terms, &sorted)?;
    let to = sorted.read("--to", proposal::length)?.unwrap_or(terms.to);
    let terms = Terms { to, private: sorted.has("--private"), ..terms };
    if terms.clock.is_none() && terms.days.is_none() {
        return Err(bad("A tournament needs a --clock or --days, so that every match ends."));
    }
    if format == TournamentFormat::Arena && terms.days.is_some() {
        return Err(bad(
            "An arena is played on the clock. For --days, choose --format swiss or round-robin.",
        ));
    }
    for (option, owner) in LENGTH_OPTIONS {
        if owner != format && sorted.has(option) {
            return Err(bad(format!("Only the {owner} format takes {option}, so leave it out.")));
        }
    }
    let usual = TournamentPlan::new(format, terms);
    let plan = TournamentPlan {
        name: sorted.read("--name", name)?,
        rated,
        length: minutes(&sorted, "--minutes", LONGEST_ARENA_MINUTES)?.or(usual.length),
        rounds: sorted.number("--rounds", 1..=TournamentPlan::MOST_ROUNDS)?,
        cycles: sorted.number("--cycles", 1..=TournamentPlan::MOST_CYCLES)?.unwrap_or(usual.cycles),
        starts_in: minutes(&sorted, "--in", LATEST_START_MINUTES)?,
        listed: sorted.has("--listed"),
        ..usual
    };
    Ok(Command::Tournament(TournamentCommand::Create(Box::new(plan))))
}

fn format(typed: &str) -> Result<TournamentFormat, Refusal> {
    let choices = [
        ("swiss", TournamentFormat::Swiss),
        ("arena", TournamentFormat::Arena),
        ("round-robin", TournamentFormat::RoundRobin),
    ];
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
    let name = next_entrant(arguments)?;
    arguments.end(Command::Tournament(command(code, name)))
}

/// The level that was added as `computer:3` is called `computer-3`.
fn next_entrant(arguments: &mut Arguments<'_>) -> Result<Name, Refusal> {
    values::player(&arguments.required("the name of a player in it")?.replace("computer:", "computer-"))
}

pub(super) fn add(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let code = next_code(arguments)?;
    let typed = arguments.required("a level, such as computer:3")?;
    let Some((_, level)) = typed.split_once(':').filter(|(word, _)| word.eq_ignore_ascii_case("computer"))
    else {
        return Err(bad("You can add only a level, such as computer:3. People and bots enter with join."));
    };
    arguments.end(Command::Tournament(TournamentCommand::Add(code, level.to_owned())))
}

pub(super) fn rename(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let code = next_code(arguments)?;
    let name = next_entrant(arguments)?;
    let new_name = Name::parse(arguments.required("the guest's new name")?)?;
    arguments.end(Command::Tournament(TournamentCommand::Rename { code, name, new_name }))
}

pub(super) fn end_match(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let code = next_code(arguments)?;
    let name = next_entrant(arguments)?;
    let typed = arguments.required("that player's result: win, draw or loss")?;
    let ruling = values::choice(
        "result",
        typed,
        &[("win", Ruling::Win), ("draw", Ruling::Draw), ("loss", Ruling::Loss)],
    )?;
    arguments.end(Command::Tournament(TournamentCommand::EndMatch(code, name, ruling)))
}

pub(super) fn standings(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    let code = sorted.word(0).map(code).transpose()?;
    let asked = queries::page(&sorted)?;
    let page = StandingsPaging {
        number: sorted.has("--page").then_some(asked.number),
        limit: sorted.has("--limit").then_some(asked.limit),
        players: sorted.number("--players", 1..=Paging::MAX_LIMIT)?,
    };
    match sorted.has("--csv") {
        true if page == StandingsPaging::default() => Ok(Command::Export(Export::Standings(code))),
        true => Err(bad("--csv gives the whole table, so leave out --limit, --page and --players.")),
        false => Ok(Query::Standings(code, page).into()),
    }
}
