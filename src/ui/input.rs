//! What a page is told about the keyboard and the mouse.

use ratatui::layout::Offset;

pub(crate) use crate::keyboard::Key;

impl Key {
    /// Letters work in either case.
    pub(crate) fn folded(self) -> Self {
        match self {
            Self::Char(letter) => Self::Char(letter.to_ascii_lowercase()),
            other => other,
        }
    }

    /// The step that an arrow or one of `hjkl` stands for.
    pub(crate) fn direction(self) -> Option<Offset> {
        match self.folded() {
            Self::Left | Self::Char('h') => Some(Offset::new(-1, 0)),
            Self::Down | Self::Char('j') => Some(Offset::new(0, 1)),
            Self::Up | Self::Char('k') => Some(Offset::new(0, -1)),
            Self::Right | Self::Char('l') => Some(Offset::new(1, 0)),
            _ => None,
        }
    }

    /// Whether it goes to the thing before, among keys that step through a ring.
    pub(crate) fn is_backwards(self) -> bool {
        self == Self::BackTab || self.direction().is_some_and(|step| step.x + step.y < 0)
    }
}

/// A thing on the screen that no single key stands for: a cell, an edge, a row of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    /// Which board or list. Pages number their own from 0; those of shared widgets are at the top of the range.
    pub(crate) zone: u8,
    pub(crate) index: u16,
}

impl Target {
    pub(crate) const DIALOG_ZONE: u8 = 255;
    pub(crate) const CHAT_ZONE: u8 = 254;
    pub(crate) const PALETTE_ZONE: u8 = 253;
    pub(crate) const INVITATION_ZONE: u8 = 252;
    pub(crate) const BOARD_ZONE: u8 = 251;

    pub(crate) fn new(zone: u8, index: usize) -> Self {
        Self { zone, index: u16::try_from(index).unwrap_or(u16::MAX) }
    }

    pub(crate) fn index_in(self, zone: u8) -> Option<usize> {
        (self.zone == zone).then_some(self.index.into())
    }
}

/// What a click on a region stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    /// Arrives as [`Input::Key`].
    Key(Key),
    /// Arrives as [`Input::Click`].
    Target(Target),
}

impl From<Key> for Control {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<char> for Control {
    fn from(letter: char) -> Self {
        Self::Key(Key::Char(letter))
    }
}

impl From<Target> for Control {
    fn from(target: Target) -> Self {
        Self::Target(target)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Key(Key),
    /// One bounded line, free of control characters.
    Paste(String),
    Click(Target),
    /// The pointer has come onto a target.
    Hover(Target),
    /// The wheel: -1 is up.
    Scroll {
        rows: i16,
        over: Option<Target>,
    },
}

impl Input {
    pub(crate) fn key(&self) -> Option<Key> {
        match self {
            Self::Key(key) => Some(*key),
            _ => None,
        }
    }
}
