//! The virtual terminal: a compact record of what one client shows, and the bytes that change it.

mod canvas;
mod cells;
mod modes;
mod packed;
mod pen;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::num::NonZeroUsize;

use crossterm::Command;
use crossterm::terminal::{BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Layout, Position, Rect, Size};
use ratatui::style::Style;

pub(super) use canvas::{Canvas, PageStatus};
use cells::Shown;
use modes::{Mode, Modes};

/// Resets colours and attributes.
const PLAIN: &str = "\x1b[0m";

/// With more to paint than this, a visible cursor would be seen darting about.
const SMALL_CHANGE: usize = 256;

/// A longer frame may reach the client in pieces, so the terminal is asked to show it only once it is whole.
pub(crate) const FRAME_PIECE_BYTES: usize = 1024;

/// ratatui's cache is for a thread, and its default suits one window. A thread here serves many sizes.
const LAYOUTS_CACHED: NonZeroUsize = NonZeroUsize::new(8192).unwrap();

/// Lends out this thread's one buffer, blank. A `Buffer` for each session would be most of its memory.
pub(super) fn with_scratch<T>(size: Size, background: Style, render: impl FnOnce(&mut Buffer) -> T) -> T {
    thread_local!(static SCRATCH: RefCell<Buffer> = {
        Layout::init_cache(LAYOUTS_CACHED);
        RefCell::default()
    });
    SCRATCH.with_borrow_mut(|buf| {
        buf.resize(Rect::from(size));
        let mut blank = Cell::EMPTY;
        blank.set_style(background);
        buf.content.fill(blank);
        render(buf)
    })
}

/// The bytes that undo every mode that any screen may have set, for when the screen itself has been lost.
/// They erase nothing, so they are also safe for a session that was in text mode.
pub(crate) fn reset_terminal() -> Vec<u8> {
    let mut out = PLAIN.to_owned();
    // The screen may have been lost with a frame half sent.
    queue(&mut out, EndSynchronizedUpdate);
    Modes::all_set().reset_all(&mut out);
    out.into_bytes()
}

/// What the terminal reports of the mouse.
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
    /// The areas that were not rendered, because the client shows them already.
    pub(super) kept: &'a [Rect],
    /// `None` for a terminal that has no window.
    pub(super) title: Option<&'a str>,
    pub(super) cursor: Option<Position>,
    pub(super) tracking: Tracking,
    pub(super) bell: bool,
    pub(super) ascii: bool,
}

/// What one client's terminal shows, and the modes that it is in.
#[derive(Debug, Default)]
pub(super) struct Terminal {
    shown: Shown,
    modes: Modes,
    /// The title that was last sent.
    title: Option<String>,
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

    /// Whether a frame of this size can build on what the client shows.
    pub(super) fn can_follow(&self, size: Size) -> bool {
        self.shown.can_follow(size)
    }

    /// Whether the last frame may have spoilt a cell of an area that it kept.
    pub(super) fn has_unknown_cells(&self) -> bool {
        self.shown.has_unknown_cells
    }

    /// Returns the bytes that change what the client shows into this frame.
    pub(super) fn update(&mut self, buf: &Buffer, extras: &FrameExtras) -> Vec<u8> {
        let mut out = String::new();
        if !self.modes.is_set(Mode::AlternateScreen) {
            for mode in [Mode::AlternateScreen, Mode::HiddenCursor, Mode::NoLineWrap, Mode::BracketedPaste] {
                self.modes.set(mode, &mut out);
            }
        }
        if !self.can_follow(buf.area.as_size()) {
            self.shown = Shown::blank(buf.area.as_size());
            out.reserve(3 * buf.content.len());
            out.push_str(PLAIN);
            queue(&mut out, Clear(ClearType::All));
        }
        self.shown.paint(buf, extras.kept, extras.ascii, &mut out);
        self.place_cursor(extras.cursor, &mut out);
        self.track(extras.tracking, &mut out);
        if let Some(title) = extras.title {
            self.set_title(title, extras.ascii, &mut out);
        }
        if extras.bell {
            out.push('\x07');
        }
        if out.len() > FRAME_PIECE_BYTES {
            let mut begin = String::new();
            queue(&mut begin, BeginSynchronizedUpdate);
            out.insert_str(0, &begin);
            queue(&mut out, EndSynchronizedUpdate);
        }
        out.into_bytes()
    }

    fn place_cursor(&mut self, cursor: Option<Position>, out: &mut String) {
        if cursor.is_none() || out.len() > SMALL_CHANGE {
            // The cursor is hidden ahead of the painting that is already in `out`.
            let mut hide = String::new();
            self.modes.set(Mode::HiddenCursor, &mut hide);
            out.insert_str(0, &hide);
        }
        if let Some(position) = cursor {
            self.shown.move_to(position, out);
            self.modes.reset(Mode::HiddenCursor, out);
        }
    }

    fn track(&mut self, wanted: Tracking, out: &mut String) {
        if self.modes.is_set(Mode::MouseMotion) && wanted != Tracking::Motion {
            // Most terminals stop reporting clicks along with motion, so clicks are asked for afresh.
            self.modes.reset(Mode::MouseMotion, out);
            self.modes.reset(Mode::MouseClicks, out);
        }
        for mode in [Mode::MouseClicks, Mode::SgrMouse, Mode::FocusReports] {
            self.modes.switch(mode, wanted != Tracking::Off, out);
        }
        self.modes.switch(Mode::MouseMotion, wanted == Tracking::Motion, out);
    }

    fn set_title(&mut self, title: &str, ascii: bool, out: &mut String) {
        self.modes.set(Mode::SavedTitle, out);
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
        if self.modes.is_set(Mode::AlternateScreen) {
            out.push_str(PLAIN);
            // For terminals that have only one screen.
            queue(&mut out, Clear(ClearType::All));
            self.shown.move_to(Position::ORIGIN, &mut out);
        }
        self.modes.reset_all(&mut out);
        *self = Self::default();
        out
    }
}
