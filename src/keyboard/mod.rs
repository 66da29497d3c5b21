//! What a terminal sends, as keys; and the editing of a line by them. The full screen and plain text share both.

mod decoder;
mod history;
mod line;
mod sequence;
#[cfg(test)]
mod tests;

pub(crate) use decoder::Decoder;
pub(crate) use history::History;
pub(crate) use line::EditedLine;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    /// As typed; never a control character.
    Char(char),
    /// With a lower-case letter.
    Ctrl(char),
    Enter,
    Esc,
    Tab,
    BackTab,
    Backspace,
    Delete,
    DeleteWord,
    Up,
    Down,
    Left,
    Right,
    WordLeft,
    WordRight,
    Home,
    End,
    PageUp,
    PageDown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Decoded {
    Key(Key),
    Paste(String),
    /// Counted from 0.
    Mouse(Mouse, u16, u16),
    /// The window has gained the focus, or lost it.
    Focus(bool),
    /// Bytes of some other encoding.
    NotUtf8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mouse {
    Click,
    /// A finger on the browser page, which is less exact than a click.
    Tap,
    Move,
    WheelUp,
    WheelDown,
}
