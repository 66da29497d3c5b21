//! The virtual terminal: a compact record of what one client shows, and the bytes that change it.

mod cells;
mod pen;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::num::NonZeroUsize;

use crossterm::Command;
use crossterm::cursor::{Hide, Show};
use crossterm::terminal::{
    Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use ratatui::buffer::Buffer;
use ratatui::layout::{Layout, Position, Rect, Size};

use cells::Shown;

// crossterm has commands for these only with its `events` feature, which reads the server's own terminal.
const PASTE_ON: &str = "\x1b[?2004h";
const PASTE_OFF: &str = "\x1b[?2004l";
// With reports of the focus, which tell a click on the window from a click on the board.
const CLICKS_ON: &str = "\x1b[?1000h\x1b[?1006h\x1b[?1004h";
const CLICKS_OFF: &str = "\x1b[?1004l\x1b[?1006l\x1b[?1000l";
const MOTION_ON: &str = "\x1b[?1003h";
const MOTION_OFF: &str = "\x1b[?1003l";
const PUSH_TITLE: &str = "\x1b[22;0t";
const POP_TITLE: &str = "\x1b[23;0t";
const PLAIN: &str = "\x1b[0m";

/// With more to paint than this, a visible cursor would be seen darting about.
const SMALL_CHANGE: usize = 256;

/// ratatui's cache is for a thread, and its default suits one window. A thread here serves many sizes.
const LAYOUTS_CACHED: NonZeroUsize = NonZeroUsize::new(8192).unwrap();

/// Lends out this thread's one buffer, blank. A `Buffer` for each session would be most of its memory.
pub(super) fn with_scratch<T>(size: Size, render: impl FnOnce(&mut Buffer) -> T) -> T {
    thread_local!(static SCRATCH: RefCell<Buffer> = {
        Layout::init_cache(LAYOUTS_CACHED);
        RefCell::default()
    });
    SCRATCH.with_borrow_mut(|buf| {
        buf.resize(Rect::from(size));
        buf.reset();
        render(buf)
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
pub(super) struct FrameExtras<'a> {
    /// `None` for a terminal that has no window.
    pub(super) title: Option<&'a str>,
    pub(super) cursor: Option<Position>,
    pub(super) tracking: Tracking,
    pub(super) bell: bool,
    pub(super) ascii: bool,
}

#[derive(Debug, Default)]
pub(super) struct Terminal {
    shown: Shown,
    set_up: bool,
    /// `Some` once the terminal's own has been saved.
    title: Option<String>,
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

    pub(super) fn update(&mut self, buf: &Buffer, extras: &FrameExtras) -> Vec<u8> {
        let mut out = String::new();
        if !std::mem::replace(&mut self.set_up, true) {
            queue(&mut out, EnterAlternateScreen);
            queue(&mut out, Hide);
            queue(&mut out, DisableLineWrap);
            out.push_str(PASTE_ON);
        }
        if !self.shown.can_follow(buf) {
            self.shown = Shown::blank(buf);
            out.reserve(3 * buf.content.len());
            out.push_str(PLAIN);
            queue(&mut out, Clear(ClearType::All));
        }
        self.shown.paint(buf, extras.ascii, &mut out);
        self.place_cursor(extras.cursor, &mut out);
        self.track(extras.tracking, &mut out);
        if let Some(title) = extras.title {
            self.set_title(title, extras.ascii, &mut out);
        }
        if extras.bell {
            out.push('\x07');
        }
        out.into_bytes()
    }

    fn place_cursor(&mut self, cursor: Option<Position>, out: &mut String) {
        if self.cursor_visible && (cursor.is_none() || out.len() > SMALL_CHANGE) {
            let mut hide = String::new();
            queue(&mut hide, Hide);
            out.insert_str(0, &hide);
            self.cursor_visible = false;
        }
        if let Some(position) = cursor {
            self.shown.move_to(position, out);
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

    fn set_title(&mut self, title: &str, ascii: bool, out: &mut String) {
        if self.title.is_none() {
            out.push_str(PUSH_TITLE);
        }
        if self.title.as_deref() != Some(title) {
            self.title = Some(title.to_owned());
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
            self.shown.move_to(Position::ORIGIN, &mut out);
            queue(&mut out, LeaveAlternateScreen);
            queue(&mut out, Show);
        }
        if self.title.is_some() {
            // An empty title is the default one, on terminals that keep no stack of them.
            self.set_title("", true, &mut out);
            out.push_str(POP_TITLE);
        }
        *self = Self::default();
        out
    }
}
