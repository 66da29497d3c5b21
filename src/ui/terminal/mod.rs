//! The virtual terminal: a compact record of what one client shows, and the bytes that change it.

mod cells;
mod pen;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use crossterm::Command;
use crossterm::cursor::{Hide, Show};
use crossterm::terminal::{
    Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};

use super::kit::Grid;
use cells::Shown;

// crossterm has commands for these only with its `events` feature, which reads the server's own terminal.
const PASTE_ON: &str = "\x1b[?2004h";
const PASTE_OFF: &str = "\x1b[?2004l";
const CLICKS_ON: &str = "\x1b[?1000h\x1b[?1006h";
const CLICKS_OFF: &str = "\x1b[?1006l\x1b[?1000l";
const MOTION_ON: &str = "\x1b[?1003h";
const MOTION_OFF: &str = "\x1b[?1003l";
const PUSH_TITLE: &str = "\x1b[22;0t";
const POP_TITLE: &str = "\x1b[23;0t";
const PLAIN: &str = "\x1b[0m";

/// With more to paint than this, a visible cursor would be seen darting about.
const SMALL_CHANGE: usize = 256;

/// Lends out this thread's one grid, still holding somebody else's frame: the borrower clears all of it.
pub(super) fn with_scratch<T>(columns: u16, rows: u16, draw: impl FnOnce(&mut Grid) -> T) -> T {
    thread_local!(static SCRATCH: RefCell<Grid> = RefCell::default());
    SCRATCH.with_borrow_mut(|grid| {
        grid.reuse(columns, rows);
        draw(grid)
    })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tracking {
    #[default]
    Off,
    Clicks,
    Motion,
}

/// Everything about a frame but its cells.
#[derive(Debug, Default)]
pub(super) struct Trim<'a> {
    pub(super) title: &'a str,
    pub(super) cursor: Option<(u16, u16)>,
    pub(super) tracking: Tracking,
    pub(super) bell: bool,
    pub(super) ascii: bool,
}

#[derive(Debug, Default)]
pub(super) struct Terminal {
    shown: Shown,
    set_up: bool,
    title: String,
    cursor_visible: bool,
    tracking: Tracking,
}

fn queue(out: &mut String, command: impl Command) {
    // Writing to a String cannot fail.
    let _ = command.write_ansi(out);
}

impl Terminal {
    /// The next frame is sent whole.
    pub(super) fn forget(&mut self) {
        self.shown = Shown::default();
    }

    pub(super) fn update(&mut self, grid: &Grid, trim: &Trim) -> Vec<u8> {
        let mut out = String::new();
        if !std::mem::replace(&mut self.set_up, true) {
            out.push_str(PUSH_TITLE);
            queue(&mut out, EnterAlternateScreen);
            queue(&mut out, Hide);
            queue(&mut out, DisableLineWrap);
            out.push_str(PASTE_ON);
        }
        if !self.shown.can_follow(grid) {
            self.shown = Shown::blank(grid);
            out.reserve(3 * grid.rows().map(<[_]>::len).sum::<usize>());
            out.push_str(PLAIN);
            queue(&mut out, Clear(ClearType::All));
        }
        self.shown.paint(grid, trim.ascii, &mut out);
        self.place_cursor(trim.cursor, &mut out);
        self.track(trim.tracking, &mut out);
        self.entitle(trim.title, trim.ascii, &mut out);
        if trim.bell {
            out.push('\x07');
        }
        out.into_bytes()
    }

    fn place_cursor(&mut self, cursor: Option<(u16, u16)>, out: &mut String) {
        if self.cursor_visible && (cursor.is_none() || out.len() > SMALL_CHANGE) {
            let mut hide = String::new();
            queue(&mut hide, Hide);
            out.insert_str(0, &hide);
            self.cursor_visible = false;
        }
        if let Some((x, y)) = cursor {
            self.shown.move_to(x, y, out);
            if !std::mem::replace(&mut self.cursor_visible, true) {
                queue(out, Show);
            }
        }
    }

    fn track(&mut self, wanted: Tracking, out: &mut String) {
        let codes: &[&str] = match (std::mem::replace(&mut self.tracking, wanted), wanted) {
            (Tracking::Off, Tracking::Clicks) => &[CLICKS_ON],
            (Tracking::Off, Tracking::Motion) => &[CLICKS_ON, MOTION_ON],
            (Tracking::Clicks, Tracking::Motion) => &[MOTION_ON],
            (Tracking::Clicks, Tracking::Off) => &[CLICKS_OFF],
            (Tracking::Motion, Tracking::Off) => &[MOTION_OFF, CLICKS_OFF],
            (Tracking::Motion, Tracking::Clicks) => &[MOTION_OFF, CLICKS_ON],
            _ => &[],
        };
        out.extend(codes.iter().copied());
    }

    fn entitle(&mut self, title: &str, ascii: bool, out: &mut String) {
        if self.title != title {
            title.clone_into(&mut self.title);
            out.push_str("\x1b]2;");
            let printable = title.chars().filter(|character| !character.is_control());
            out.extend(printable.map(|character| if ascii { cells::to_ascii(character) } else { character }));
            out.push('\x07');
        }
    }

    /// Undoes every mode that was set.
    pub(super) fn restore(&mut self) -> String {
        let mut out = String::new();
        if self.set_up {
            self.track(Tracking::Off, &mut out);
            out.push_str(PASTE_OFF);
            out.push_str(PLAIN);
            queue(&mut out, EnableLineWrap);
            // For terminals that have only one screen.
            queue(&mut out, Clear(ClearType::All));
            self.shown.move_to(0, 0, &mut out);
            queue(&mut out, LeaveAlternateScreen);
            queue(&mut out, Show);
            // An empty title is the default one, on terminals that keep no stack of them.
            self.entitle("", true, &mut out);
            out.push_str(POP_TITLE);
        }
        *self = Self::default();
        out
    }
}
