//! Talks to a program in the lines of the JSON face, and restarts it when that is needed.

use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use tokio::time::timeout;

use super::process::Process;
use crate::protocol::grammar::Format;
use crate::protocol::{Command, Event, MatchId, TableCommand, clean};
use crate::text::Lines;

/// Added to the time for a process's first move, so that it can load.
const START_TIME: Duration = Duration::from_secs(1);
const LINE_BYTES: usize = 1024;
/// The shell's exit statuses for a command that it cannot run or cannot find.
const NOT_RUN: [i32; 2] = [126, 127];
const NOT_A_MOVE: &str = "wrote a line that is not a move. Other text belongs on standard error.";

pub(super) struct Program {
    command_line: String,
    move_time: Duration,
    /// `None` until it is first asked for a move, and after it has been stopped.
    process: Option<Process>,
    /// Events wait here until its turn, so that a program which reads slowly uses up only its own time.
    lines: Lines,
    has_ever_answered: bool,
}

/// What a program did with its turn.
pub(super) enum Reply {
    Move(String),
    Resign,
    /// What went wrong, in words that follow the program's name.
    Fault(String),
}

fn json_lines() -> Lines {
    Lines::new(Format::Json, false, LINE_BYTES)
}

impl Program {
    pub(super) fn new(command_line: &str, move_time: Duration) -> Self {
        let command_line = command_line.to_owned();
        Self { command_line, move_time, process: None, lines: json_lines(), has_ever_answered: false }
    }

    pub(super) fn tell(&mut self, event: &Event) {
        self.lines.show(event);
    }

    /// Sends what it has been told, and waits for its move in this match after `ply` moves.
    pub(super) async fn reply(&mut self, id: MatchId, ply: usize) -> anyhow::Result<Reply> {
        let time = self.move_time + if self.process.is_none() { START_TIME } else { Duration::ZERO };
        let process = match &mut self.process {
            Some(process) => process,
            none => none.insert(Process::start(&self.command_line).context("cannot start /bin/sh")?),
        };
        let reply = timeout(time, exchange(process, &mut self.lines, id, ply)).await;
        let reply = reply.unwrap_or_else(|_| {
            let limit = self.move_time.as_millis();
            Reply::Fault(format!("made no move within {limit} ms. Does it flush its output after each line?"))
        });
        self.has_ever_answered |= !matches!(reply, Reply::Fault(_));
        Ok(reply)
    }

    /// Kills it after a fault. Returns the cause, which is its exit if it has exited, and its last output.
    pub(super) async fn kill(&mut self, fault: String) -> anyhow::Result<(String, Vec<String>)> {
        self.lines = json_lines();
        let Some(process) = self.process.take() else { return Ok((fault, Vec::new())) };
        let remains = process.kill().await;
        let code = remains.exit.and_then(|exit| exit.code());
        if !self.has_ever_answered && code.is_some_and(|code| NOT_RUN.contains(&code)) {
            bail!("cannot run {}: {}", clean::line(&self.command_line), remains.last_output.join(" "));
        }
        let cause = match remains.exit {
            Some(exit) if !exit.success() => format!("{fault} It ended with {exit}."),
            _ => fault,
        };
        Ok((cause, remains.last_output))
    }

    /// Sends what it has been told since its last turn.
    pub(super) async fn flush(&mut self) {
        let bytes = self.lines.take_output();
        if let Some(process) = &mut self.process
            && timeout(self.move_time, process.write(&bytes)).await.is_err()
        {
            // Half a line may have been sent, so the next game needs a new process.
            self.stop().await;
        }
    }

    pub(super) async fn stop(&mut self) {
        self.lines = json_lines();
        if let Some(process) = self.process.take() {
            process.close().await;
        }
    }
}

async fn exchange(process: &mut Process, lines: &mut Lines, id: MatchId, ply: usize) -> Reply {
    process.write(&lines.take_output()).await;
    loop {
        while lines.backlog() > 0 {
            let reply = match lines.next_command() {
                Some(Ok(command)) => read_reply(command, id, ply),
                Some(Err(refusal)) => Some(Reply::Fault(format!("{NOT_A_MOVE} {}", refusal.message))),
                None => None,
            };
            if let Some(reply) = reply {
                return reply;
            }
        }
        let Some(bytes) = process.read().await else {
            return Reply::Fault("stopped before the game was over.".to_owned());
        };
        lines.feed(&bytes, Instant::now());
    }
}

/// `None` for a move that names another match or position. A server would refuse that as stale, and wait on.
fn read_reply(command: Command, id: MatchId, ply: usize) -> Option<Reply> {
    let command = match command {
        Command::Table(command) => command,
        Command::Aimed(aim, _)
            if aim.match_id.is_some_and(|it| it != id) || aim.ply.is_some_and(|it| it != ply) =>
        {
            return None;
        }
        Command::Aimed(_, command) => command,
        _ => return Some(Reply::Fault(NOT_A_MOVE.to_owned())),
    };
    Some(match command {
        TableCommand::Move(text) => Reply::Move(text),
        TableCommand::Resign => Reply::Resign,
        _ => Reply::Fault(NOT_A_MOVE.to_owned()),
    })
}
