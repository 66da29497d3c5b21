//! One player's full screen, as the session sees it.

use std::time::Instant;

use super::decoder::{Decoded, Decoder, Mouse};
use super::kit::{Canvas, Grid, Input, Key, Marks, Spot};
use super::look;
use super::shell::Shell;
use super::terminal::{Terminal, Tracking, Trim, with_scratch};
use crate::protocol::{Command, Event};

const SMALLEST: (u16, u16) = (40, 16);
const USUAL: (u16, u16) = (80, 24);
const INPUTS_AT_A_TIME: usize = 32;

/// What the client said of its terminal, and the limits on its input.
#[derive(Clone, Debug)]
pub(crate) struct Client {
    pub(crate) term: String,
    pub(crate) env: Vec<(String, String)>,
    pub(crate) columns: u16,
    pub(crate) rows: u16,
    pub(crate) paste_bytes: usize,
    pub(crate) line_bytes: usize,
}

pub(crate) struct Screen {
    decoder: Decoder,
    terminal: Terminal,
    abilities: look::Client,
    line_bytes: usize,
    size: (u16, u16),
    /// From the welcome on.
    shell: Option<Shell>,
    marks: Marks,
    /// Motion is tracked only for those who use the mouse: left on by a dropped link, it fills a shell with junk.
    has_clicked: bool,
    stale: bool,
}

fn usable(columns: u16, rows: u16) -> (u16, u16) {
    if columns == 0 || rows == 0 { USUAL } else { (columns, rows) }
}

impl Screen {
    pub(crate) fn new(client: Client, now: Instant) -> Self {
        Self {
            decoder: Decoder::new(client.paste_bytes, now),
            terminal: Terminal::default(),
            abilities: look::Client::detect(&client.term, &client.env),
            line_bytes: client.line_bytes,
            size: usable(client.columns, client.rows),
            shell: None,
            marks: Marks::default(),
            has_clicked: false,
            stale: true,
        }
    }

    /// Only queues the bytes; [`Screen::next_command`] acts on them.
    pub(crate) fn feed(&mut self, bytes: &[u8], now: Instant) {
        self.decoder.feed(bytes, now);
    }

    /// Bytes fed and not yet acted on.
    pub(crate) fn backlog(&self) -> usize {
        self.decoder.backlog()
    }

    /// Works through input and timers until one asks for a command. Show its reply before calling again.
    ///
    /// It also stops after a few dozen keys, leaving a backlog, so that a flood cannot hold the thread.
    pub(crate) fn next_command(&mut self, now: Instant) -> Option<Command> {
        self.catch_up(now);
        self.shell.as_mut()?.tick(now);
        for _ in 0..INPUTS_AT_A_TIME {
            let shell = self.shell.as_mut()?;
            if let Some(command) = shell.next_command() {
                return Some(command);
            }
            match self.decoder.next(now, shell.is_typing())? {
                Decoded::Key(Key::Ctrl('c' | 'd')) => return Some(Command::Quit),
                Decoded::Key(Key::Ctrl('l')) => self.repaint(),
                Decoded::Key(key) => {
                    self.marks.hovered = None;
                    self.input(Input::Key(key), now);
                }
                Decoded::Paste(text) => self.input(Input::Paste(text), now),
                Decoded::Mouse(mouse, x, y) => self.mouse(mouse, self.marks.spot_at(x, y), now),
            }
        }
        self.shell.as_mut()?.next_command()
    }

    /// A frame that has come due waits as `stale`, so that a client too slow to take it does not keep us awake.
    fn catch_up(&mut self, now: Instant) {
        self.stale |= self.marks.wake.take_if(|wake| *wake <= now).is_some();
    }

    fn repaint(&mut self) {
        self.terminal.forget();
        self.stale = true;
    }

    fn is_too_small(&self) -> bool {
        self.size.0 < SMALLEST.0 || self.size.1 < SMALLEST.1
    }

    fn input(&mut self, input: Input, now: Instant) {
        // Nobody should move or resign on a board that they cannot see.
        if !self.is_too_small() {
            self.with_shell(|shell| shell.input(input, now));
        }
    }

    /// A click must not land on a page that the player has yet to see.
    fn with_shell(&mut self, change: impl FnOnce(&mut Shell)) {
        let Some(shell) = &mut self.shell else { return };
        let top = shell.top_id();
        change(shell);
        if shell.top_id() != top {
            self.marks.clear();
            self.marks.hovered = None;
        }
    }

    fn mouse(&mut self, mouse: Mouse, spot: Option<Spot>, now: Instant) {
        if !self.shell.as_ref().is_some_and(Shell::wants_mouse) {
            return;
        }
        let over = match spot {
            Some(Spot::Target(target)) => Some(target),
            _ => None,
        };
        let moved = std::mem::replace(&mut self.marks.hovered, spot) != spot;
        self.stale |= moved || (mouse == Mouse::Click && !self.has_clicked);
        self.has_clicked |= mouse == Mouse::Click;
        let input = match (mouse, spot) {
            (Mouse::Click, Some(Spot::Key(key))) => Input::Key(key),
            (Mouse::Click, Some(Spot::Target(target))) => Input::Click(target),
            (Mouse::Move, Some(Spot::Target(target))) if moved => Input::Hover(target),
            (Mouse::WheelUp, _) => Input::Scroll { rows: -1, over },
            (Mouse::WheelDown, _) => Input::Scroll { rows: 1, over },
            (Mouse::Click | Mouse::Move, _) => return,
        };
        self.input(input, now);
    }

    pub(crate) fn show(&mut self, event: &Event, now: Instant) {
        if let (None, Event::Welcome(welcome)) = (&self.shell, event) {
            self.shell = Some(Shell::new(welcome.clone(), self.abilities, self.line_bytes, self.size, now));
        } else {
            self.with_shell(|shell| shell.show(event, now));
        }
    }

    pub(crate) fn resize(&mut self, columns: u16, rows: u16) {
        let size = usable(columns, rows);
        self.size = size;
        self.with_shell(|shell| shell.resize(size));
        self.marks.clear();
        self.repaint();
    }

    /// When to call [`Screen::next_command`] and [`Screen::frame`] although nothing has happened.
    pub(crate) fn wake_at(&self) -> Option<Instant> {
        let shell = self.shell.as_ref()?;
        [shell.deadline(), self.decoder.deadline(), self.marks.wake].into_iter().flatten().min()
    }

    /// The bytes that bring the client up to date: none if nothing has changed.
    pub(crate) fn frame(&mut self, now: Instant) -> Vec<u8> {
        self.catch_up(now);
        let Some(shell) = &mut self.shell else { return Vec::new() };
        if !(shell.take_changed() | std::mem::take(&mut self.stale)) {
            return Vec::new();
        }
        let (title, bell, ascii) = (shell.title(), shell.take_bell(), shell.look().ascii);
        let tracking = match (shell.wants_mouse(), self.has_clicked) {
            (false, _) => Tracking::Off,
            (true, false) => Tracking::Clicks,
            (true, true) => Tracking::Motion,
        };
        with_scratch(self.size.0, self.size.1, |grid| {
            self.draw(grid, now);
            self.terminal
                .update(grid, &Trim { title: &title, cursor: self.marks.cursor, tracking, bell, ascii })
        })
    }

    /// Draws the present picture onto a blank ratatui buffer of the screen's size.
    #[cfg(feature = "internals")]
    pub(crate) fn draw_to(&mut self, buffer: &mut ratatui::buffer::Buffer, now: Instant) {
        with_scratch(self.size.0, self.size.1, |grid| {
            self.draw(grid, now);
            grid.copy_to(buffer);
        });
    }

    fn draw(&mut self, grid: &mut Grid, now: Instant) {
        let too_small = self.is_too_small();
        let Some(shell) = &mut self.shell else { return };
        let look = shell.look();
        self.marks.clear();
        let mut canvas = Canvas::new(grid, &mut self.marks, &look, now);
        canvas.clear(canvas.area(), look.background);
        if too_small { draw_too_small(&mut canvas) } else { shell.draw(&mut canvas) }
    }

    /// Gives the terminal back as it was found, and leaves `text` on it.
    pub(crate) fn farewell(&mut self, text: &str) -> Vec<u8> {
        let mut out = self.terminal.restore();
        self.shell = None;
        for line in text.lines() {
            out.extend(line.chars().filter(|character| !character.is_control()));
            out.push_str("\r\n");
        }
        out.into_bytes()
    }
}

fn draw_too_small(canvas: &mut Canvas) {
    let (look, (columns, rows)) = (canvas.look, SMALLEST);
    canvas.in_the_middle(&[
        (format!("Needs {columns}x{rows}"), look.title),
        (format!("This window is {}x{}.", canvas.width(), canvas.height()), look.muted),
        ("Enlarge it to go on, or Ctrl-C to quit.".to_owned(), look.muted),
    ]);
}
