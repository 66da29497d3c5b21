//! The two line faces: plain text for screen readers and pipes, and JSON for programs.

mod editor;
mod export;
mod input;
mod json;
mod plain;
mod replay;
mod stepping;

use std::collections::VecDeque;
use std::iter::Peekable;
use std::sync::Arc;
use std::time::Instant;

use self::editor::LineEditor;
pub(crate) use self::export::{ExportFormat, standings_csv};
use self::input::{PipeReader, Typed};
pub(crate) use self::json::schema;
use self::plain::Narrator;
pub(crate) use self::replay::Pieces;
use crate::protocol::grammar::{self, Format};
use crate::protocol::{Answer, Cause, Command, Event, Leader, Leaders, Pass, Refusal, TableState, Toss};

const PROMPT: &str = "> ";
/// So that a flood cannot hold the thread.
const READS_AT_A_TIME: usize = 256;
/// What a replay that is still to be written counts as, in bytes.
const UNWRITTEN_REPLAY: usize = 64 * 1024;

/// One line session: bytes in, commands out; events in, bytes out.
pub(crate) struct Lines {
    /// `None` in JSON, which remembers nothing.
    narrator: Option<Narrator>,
    reader: Reader,
    /// Replays that are still to be written, each after the bytes that came before it. Then comes `output`.
    replays: VecDeque<(Vec<u8>, Peekable<Pieces>)>,
    output: Vec<u8>,
    prompt: Prompt,
    /// A state was kept back because the toss was still to be called.
    state_owed: bool,
    /// A guest's pass, which JSON repeats in their states.
    pass: Option<Pass>,
    /// As the welcome said.
    has_chat: bool,
}

enum Reader {
    Pipe(PipeReader),
    Terminal(Box<LineEditor>),
}

/// A session's last words.
#[derive(Default)]
pub(crate) struct Farewell<'a> {
    pub(crate) text: &'a str,
    /// In JSON it makes them an `error`.
    pub(crate) refusal: Option<&'a Refusal>,
    /// The pass that the text tells a guest of.
    pub(crate) pass: Option<Pass>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Prompt {
    /// There is no echo, or the session is a single query, or it is over.
    Off,
    /// A command waits for its answer.
    Held,
    Due,
    /// The prompt, and whatever has been typed after it, is the terminal's last line.
    Shown,
}

impl Lines {
    /// With a `terminal`, lines end in CRLF, and text has echo, a prompt and line editing.
    pub(crate) fn new(format: Format, terminal: bool, line_bytes: usize) -> Self {
        Self {
            narrator: (format == Format::Text).then(Narrator::default),
            reader: match terminal {
                true => Reader::Terminal(Box::new(LineEditor::new(line_bytes))),
                false => Reader::Pipe(PipeReader::new(line_bytes)),
            },
            replays: VecDeque::new(),
            output: Vec::new(),
            prompt: Prompt::Off,
            state_owed: false,
            pass: None,
            has_chat: false,
        }
    }

    /// Call before the welcome, so that somebody who came to join a table is not told how to use the lobby.
    pub(crate) fn opens_with(&mut self, command: &Command) {
        if let Some(narrator) = &mut self.narrator {
            narrator.opens_with(command);
        }
    }

    /// Only buffers: [`next_command`](Self::next_command) does the reading and the echo.
    pub(crate) fn feed(&mut self, bytes: &[u8], now: Instant) {
        match &mut self.reader {
            Reader::Pipe(pipe) => pipe.feed(bytes),
            Reader::Terminal(editor) => editor.feed(bytes, now),
        }
    }

    /// Makes a last line without a line end count.
    pub(crate) fn end_input(&mut self) {
        self.feed(b"\n", Instant::now());
    }

    /// Input bytes not yet read.
    pub(crate) fn backlog(&self) -> usize {
        match &self.reader {
            Reader::Pipe(pipe) => pipe.backlog(),
            Reader::Terminal(editor) => editor.backlog(),
        }
    }

    /// It is plain text on a terminal, so presumably somebody is reading it.
    pub(crate) fn is_read_live(&self) -> bool {
        self.narrator.is_some() && self.is_terminal()
    }

    fn is_terminal(&self) -> bool {
        matches!(self.reader, Reader::Terminal(_))
    }

    /// Part of a line has been read, and its end has not come.
    pub(crate) fn has_partial_line(&self) -> bool {
        match &self.reader {
            Reader::Pipe(pipe) => pipe.has_partial_line(),
            Reader::Terminal(editor) => editor.has_partial_line(),
        }
    }

    /// The next command, or why its line was not one. It may stop early, leaving a backlog.
    pub(crate) fn next_command(&mut self) -> Option<Result<Command, Refusal>> {
        for _ in 0..READS_AT_A_TIME {
            if self.backlog() == 0 {
                break;
            }
            let echoes = self.prompt != Prompt::Off;
            if echoes {
                self.write_prompt();
            }
            let typed = match &mut self.reader {
                Reader::Pipe(pipe) => pipe.read(),
                Reader::Terminal(editor) => editor.read(echoes.then_some(&mut self.output)),
            };
            let Some(typed) = typed else { continue };
            let command = match typed {
                Typed::Line(line) => {
                    grammar::parse_in(grammar::Context { prefix: "", has_chat: self.has_chat }, &line)
                        .transpose()
                }
                Typed::Unreadable(refusal) => Some(Err(refusal)),
                Typed::Quit => Some(Ok(Command::Quit)),
            };
            if echoes {
                self.output.extend(b"\r\n");
                self.prompt = if command.is_some() { Prompt::Held } else { Prompt::Due };
            }
            if let (Some(narrator), Some(Ok(command))) = (&mut self.narrator, &command) {
                narrator.hear(command);
            }
            if command.is_some() {
                return command;
            }
        }
        None
    }

    pub(crate) fn show(&mut self, event: &Event) {
        self.pass = event.pass_after(self.pass);
        if let Event::Welcome(welcome) = event {
            self.has_chat = welcome.chat;
        }
        let cause = match event {
            Event::State(state) => self.cause_to_show(state),
            _ => Cause::Update,
        };
        let replay = if let Event::Answer(Answer::Replay(replay)) = event { Some(replay) } else { None };
        if let Some(replay) = replay {
            self.step_off_prompt();
            let format = if self.narrator.is_some() { Format::Text } else { Format::Json };
            let pieces = replay::pieces(Arc::clone(replay), format, self.line_end());
            self.replays.push_back((std::mem::take(&mut self.output), pieces.peekable()));
        }
        match &mut self.narrator {
            Some(narrator) => {
                let said = narrator.tell(event, cause);
                self.write_lines(said.as_str());
            }
            None if replay.is_some() => {}
            None => self.write_json(json::event(event, cause, self.pass)),
        }
        self.prompt = match (event, self.prompt) {
            (Event::Welcome(_), _) if self.is_read_live() => Prompt::Due,
            (event, Prompt::Held) if event.is_answer() => Prompt::Due,
            (_, unchanged) => unchanged,
        };
    }

    /// Shows an event of a match at whose table the session does not sit. Its chat is left out.
    pub(crate) fn show_elsewhere(&mut self, event: &Event) {
        let cause = match event {
            Event::Chat(_) => return,
            Event::State(state) if !awaits_toss(state) => state.cause,
            _ => Cause::Update,
        };
        match &mut self.narrator {
            Some(narrator) => {
                let said = narrator.tell_elsewhere(event, cause);
                self.write_lines(said.as_str());
            }
            None => self.write_json(json::event(event, cause, self.pass)),
        }
    }

    /// Output bytes waiting.
    pub(crate) fn pending(&self) -> usize {
        let replays: usize = self.replays.iter().map(|(before, _)| before.len() + UNWRITTEN_REPLAY).sum();
        replays + self.output.len() + if self.prompt == Prompt::Due { PROMPT.len() } else { 0 }
    }

    /// [`take_output`](Self::take_output) has more than it gives at once.
    pub(crate) fn is_streaming(&self) -> bool {
        !self.replays.is_empty()
    }

    pub(crate) fn take_output(&mut self) -> Vec<u8> {
        let mut taken = Vec::new();
        if let Some((before, pieces)) = self.replays.front_mut() {
            taken = [std::mem::take(before), pieces.next().unwrap_or_default()].concat();
            if pieces.peek().is_none() {
                self.replays.pop_front();
            }
        }
        if self.is_streaming() {
            return taken;
        }
        if self.prompt == Prompt::Due {
            self.write_prompt();
        }
        self.output.splice(..0, taken);
        std::mem::take(&mut self.output)
    }

    pub(crate) fn farewell(&mut self, farewell: &Farewell<'_>) {
        if self.narrator.is_some() {
            self.step_off_prompt();
            self.write_lines(farewell.text);
        } else {
            self.write_json(json::farewell(farewell));
        }
        self.prompt = Prompt::Off;
    }

    fn cause_to_show(&mut self, state: &TableState) -> Cause {
        if awaits_toss(state) {
            self.state_owed = true;
            Cause::Update
        } else if std::mem::take(&mut self.state_owed) && state.outcome.is_none() {
            Cause::Arrived
        } else {
            state.cause
        }
    }

    fn write_prompt(&mut self) {
        if std::mem::replace(&mut self.prompt, Prompt::Shown) != Prompt::Shown {
            self.output.extend(PROMPT.as_bytes());
            if let Reader::Terminal(editor) = &self.reader {
                editor.rewrite(&mut self.output);
            }
        }
    }

    /// Makes room for output. What was half typed comes back with the next prompt.
    fn step_off_prompt(&mut self) {
        if self.prompt == Prompt::Shown {
            self.output.extend(if self.has_partial_line() { &b"\r\n"[..] } else { b"\r  \r" });
            self.prompt = Prompt::Due;
        }
    }

    fn write_lines(&mut self, text: &str) {
        for line in text.lines() {
            self.step_off_prompt();
            let end = self.line_end();
            push_line(&mut self.output, line, end);
        }
    }

    fn write_json(&mut self, event: Option<json::Line<'_>>) {
        if event.is_some_and(|event| serde_json::to_writer(&mut self.output, &event).is_ok()) {
            self.output.extend(self.line_end().bytes());
        }
    }

    pub(crate) fn line_end(&self) -> &'static str {
        if self.is_terminal() { "\r\n" } else { "\n" }
    }
}

fn push_line(out: &mut Vec<u8>, line: &str, end: &str) {
    // Text is cleaned on its way in; this holds even if some path forgets.
    out.extend(line.split(char::is_control).chain([end]).flat_map(str::bytes));
}

/// The order of seats gives the toss away, so no state is shown until the coin has landed.
fn awaits_toss(state: &TableState) -> bool {
    matches!(state.toss, Some(Toss::Calling { .. })) && state.outcome.is_none()
}

/// A page of a leaderboard, and after it the asker's own row if that is not on the page.
fn leader_rows(leaders: &Leaders) -> impl Iterator<Item = &Leader> {
    let listed = |you: &&Leader| leaders.rows.items.iter().any(|row| row.name == you.name);
    leaders.rows.items.iter().chain(leaders.you.as_ref().filter(|you| !listed(you)))
}

#[cfg(test)]
mod tests;
