//! What the referee prints: results on standard output, and progress and faults on standard error.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use serde_json::json;

use super::Contest;
use super::game::{Ended, Fault};
use super::results::{Elo, Results};
use crate::protocol::{Terms, clean, words};

/// On a terminal, progress is one line that is rewritten. In a log, each report is a line of its own.
const TERMINAL_PROGRESS_EVERY: Duration = Duration::from_millis(100);
const LOG_PROGRESS_EVERY: Duration = Duration::from_secs(2);
const CLEAR_LINE: &str = "\r\x1b[K";

pub(super) struct Report<'a> {
    contest: &'a Contest,
    terms: Terms,
    names: [String; 2],
    is_terminal: bool,
    began: Instant,
    last_progress: Option<Instant>,
}

impl<'a> Report<'a> {
    pub(super) fn new(contest: &'a Contest, terms: Terms) -> Self {
        let mut names = contest.players.each_ref().map(|player| clean::line(player));
        if names[0] == names[1] {
            names[0] += " (1)";
            names[1] += " (2)";
        }
        let is_terminal = io::stderr().is_terminal();
        Self { contest, terms, names, is_terminal, began: Instant::now(), last_progress: None }
    }

    pub(super) fn game_ended(&mut self, ended: &Ended, results: &Results) -> io::Result<()> {
        if let Some(fault) = &ended.fault {
            self.show_fault(fault, ended, results.games())?;
        }
        if self.contest.json {
            let fault = ended.fault.as_ref().map(|fault| {
                let Fault { player, cause, position, last_output } = fault;
                json!({"player": player, "cause": cause, "position": position, "output": last_output})
            });
            let line = json!({
                "game": results.games(),
                "starter": ended.starter,
                "winner": ended.winner,
                "moves": ended.moves,
                "fault": fault,
            });
            self.clear_progress()?;
            writeln!(io::stdout(), "{line}")
        } else {
            self.show_progress(results)
        }
    }

    fn show_progress(&mut self, results: &Results) -> io::Result<()> {
        let gap = if self.is_terminal { TERMINAL_PROGRESS_EVERY } else { LOG_PROGRESS_EVERY };
        if self.last_progress.is_some_and(|last| last.elapsed() < gap) {
            return Ok(());
        }
        self.clear_progress()?;
        self.last_progress = Some(Instant::now());
        let end = if self.is_terminal { "" } else { "\n" };
        write!(io::stderr(), "Game {} of {}: {}{end}", results.games(), self.contest.games, record(results))
    }

    fn clear_progress(&self) -> io::Result<()> {
        if self.is_terminal && self.last_progress.is_some() {
            write!(io::stderr(), "{CLEAR_LINE}")?;
        }
        Ok(())
    }

    fn show_fault(&self, fault: &Fault, ended: &Ended, number: u32) -> io::Result<()> {
        self.clear_progress()?;
        let mut out = io::stderr().lock();
        writeln!(out, "Game {number}: {} {}", self.names[fault.player], fault.cause)?;
        let moves = if ended.moves.is_empty() { "none".to_owned() } else { ended.moves.join(" ") };
        writeln!(out, "  Moves so far: {moves}")?;
        for line in &fault.position {
            writeln!(out, "  {line}")?;
        }
        writeln!(
            out,
            "  {}",
            if fault.last_output.is_empty() { "It printed nothing." } else { "Its last output:" }
        )?;
        fault.last_output.iter().try_for_each(|line| writeln!(out, "  | {line}"))
    }

    pub(super) fn finish(&self, results: &Results) -> io::Result<()> {
        self.clear_progress()?;
        let mut out = io::stdout().lock();
        let elo = results.elo();
        let seed = self.contest.seed;
        if self.contest.json {
            let line = json!({
                "games": results.games(),
                "wins": results.wins,
                "draws": results.draws,
                "faults": results.faults,
                "elo": elo.difference,
                "elo_low": elo.low,
                "elo_high": elo.high,
                "seed": seed,
            });
            return writeln!(out, "{line}");
        }
        let games = words::count(results.games(), "game");
        let size = self.terms.size.map(|size| format!(" {size}")).unwrap_or_default();
        let seconds = self.began.elapsed().as_secs_f64();
        writeln!(out, "{games} of {}{size} in {seconds:.1} s, with --seed {seed}", self.terms.game.title())?;
        writeln!(out, "{} against {}: {}", self.names[0], self.names[1], record(results))?;
        for (name, faults) in self.names.iter().zip(results.faults).filter(|(_, faults)| *faults > 0) {
            writeln!(out, "{name} lost {} by a fault", words::count(faults, "game"))?;
        }
        writeln!(out, "Elo difference: {}", elo_in_words(elo))
    }
}

/// The first player's.
fn record(results: &Results) -> String {
    let losses = results.wins[1];
    let lost = if losses == 1 { "loss" } else { "losses" };
    format!(
        "{}, {}, {losses} {lost}",
        words::count(results.wins[0], "win"),
        words::count(results.draws, "draw")
    )
}

fn elo_in_words(elo: Elo) -> String {
    let estimate = elo.difference.map_or("too large to measure".to_owned(), |elo| format!("{elo:+.0}"));
    let interval = match (elo.low, elo.high) {
        (Some(low), Some(high)) => format!("{low:+.0} to {high:+.0}"),
        (Some(low), None) => format!("{low:+.0} or more"),
        (None, Some(high)) => format!("{high:+.0} or less"),
        (None, None) => return "unknown".to_owned(),
    };
    format!("{estimate} (95% interval: {interval})")
}
