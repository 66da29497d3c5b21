//! The `parlor` command.

mod analyze;
mod args;
mod backup;
mod check;
mod contest;
mod manual;
#[cfg(test)]
mod reference;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::{Arg, CommandFactory, FromArgMatches};

use self::args::{Cli, Command, Overrides};
use crate::config::Config;
use crate::games::GameKind;
use crate::local;
use crate::referee;
use crate::server::{self, Folder};
use crate::store;
use crate::text;

/// Runs the `parlor` command with this process's arguments, and returns its exit status.
pub fn run() -> ExitCode {
    match execute(parse(std::env::args_os().collect())) {
        Ok(status) => status,
        // As in `parlor feedback | head`.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// With no command named, the arguments are `serve`'s.
fn parse(mut arguments: Vec<OsString>) -> Cli {
    let command = Cli::command().mut_subcommand("serve", |serve| serve.mut_args(without_empty_variable));
    let try_parse =
        |arguments: &[OsString]| Cli::from_arg_matches(&command.clone().try_get_matches_from(arguments)?);
    let names_command = |word: &OsString| command.find_subcommand(word).is_some();
    match try_parse(&arguments) {
        Ok(cli) if cli.command.is_some() => return cli,
        Err(error)
            if error.kind() != clap::error::ErrorKind::UnknownArgument
                || arguments.iter().any(names_command) =>
        {
            error.exit()
        }
        _ => arguments.insert(arguments.len().min(1), "serve".into()),
    }
    try_parse(&arguments).unwrap_or_else(|error| error.exit())
}

/// A variable that is empty, as in a Compose file's `PARLOR_WEB=${WEB}`, counts as not set. That is not so for
/// `PARLOR_DIR`: another folder's settings could open a private server.
fn without_empty_variable(option: Arg) -> Arg {
    let is_empty = option.get_env().and_then(std::env::var_os).is_some_and(|value| value.is_empty());
    if is_empty { option.env(None) } else { option }
}

fn execute(Cli { dir, command }: Cli) -> anyhow::Result<ExitCode> {
    let folder = || Folder::find(dir.clone());
    let mut out = io::stdout();
    match command {
        Some(Command::Serve(overrides)) => serve(&folder()?, overrides)?,
        Some(Command::Play { words }) => {
            return local::play(&Folder::for_local_play(dir)?, play_command(&words));
        }
        Some(Command::Check) => return Ok(check::run(&folder()?, &mut out)?),
        Some(Command::Backup { file }) => backup::run(&folder()?, &file)?,
        Some(Command::Feedback { csv, clear }) => {
            let data = folder()?.data();
            let (report, newest) = store::feedback_report(&data, csv)?;
            out.write_all(report.as_bytes())?;
            out.flush()?;
            if clear {
                store::clear_feedback(&data, newest)?;
            }
        }
        Some(Command::Analyze { ms, level }) => {
            return Ok(analyze::run(
                io::stdin().lock(),
                out,
                Duration::from_millis(ms.into()),
                level.as_deref(),
            )?);
        }
        Some(Command::Match(args)) => return referee::run(&args.into()),
        Some(Command::Schema) => writeln!(out, "{}", serde_json::to_string_pretty(&text::schema())?)?,
        Some(Command::Completions { shell }) => {
            // Through a buffer, because the generator panics if its writer fails.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "parlor", &mut script);
            out.write_all(&script)?;
        }
        Some(Command::Man) => manual::write(&mut out)?,
        None => Cli::command().print_help()?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The words after `parlor play` as one of the game's commands. A game's name stands for `play` and that name.
fn play_command(words: &[String]) -> Option<String> {
    let line = words.join(" ");
    Some(if words.first()?.parse::<GameKind>().is_ok() { format!("play {line}") } else { line })
}

fn serve(folder: &Folder, overrides: Overrides) -> anyhow::Result<()> {
    let file = folder.config_file();
    let had_settings = AtomicBool::new(false);
    server::serve(folder, move || {
        // Going back to the defaults because of an editor's slip could open a private server.
        let has_settings = file.metadata().is_ok_and(|it| it.len() > 0);
        let is_lost = had_settings.fetch_or(has_settings, Ordering::Relaxed) && !has_settings;
        anyhow::ensure!(!is_lost, "{} is missing or empty", file.display());
        let mut config = Config::load(&file)?;
        overrides.apply(&mut config);
        Ok(config)
    })
}
