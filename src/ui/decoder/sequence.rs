//! What a whole escape sequence means. Those that mean nothing here are dropped.

use super::{Decoded, Mouse};
use crate::ui::input::Key;

pub(super) fn ss3(last: u8) -> Option<Key> {
    match last {
        b'M' => Some(Key::Enter),
        b'p'..=b'y' => Some(Key::Char(char::from(last - b'p' + b'0'))),
        _ => cursor_key(last),
    }
}

fn cursor_key(last: u8) -> Option<Key> {
    Some(match last {
        b'A' => Key::Up,
        b'B' => Key::Down,
        b'C' => Key::Right,
        b'D' => Key::Left,
        b'H' => Key::Home,
        b'F' => Key::End,
        b'Z' => Key::BackTab,
        _ => return None,
    })
}

pub(super) fn csi(parameters: &[u8], last: u8) -> Option<Decoded> {
    let parameters = str::from_utf8(parameters).ok()?;
    if let Some(report) = parameters.strip_prefix('<') {
        let mut numbers = report.split(';').map(|number| number.parse().ok());
        let (button, column, row) = (numbers.next()??, numbers.next()??, numbers.next()??);
        return mouse(button, column, row).filter(|_| last == b'M');
    }
    let (first, modifiers) = parameters.split_once(';').unwrap_or((parameters, ""));
    let by_word = matches!(modifiers, "3" | "5");
    let key = match (first, last) {
        ("1" | "7", b'~') => Key::Home,
        ("4" | "8", b'~') => Key::End,
        ("3", b'~') => Key::Delete,
        ("5", b'~') => Key::PageUp,
        ("6", b'~') => Key::PageDown,
        ("1", b'C') if by_word => Key::WordRight,
        ("1", b'D') if by_word => Key::WordLeft,
        ("" | "1", _) => cursor_key(last)?,
        _ => return None,
    };
    Some(Decoded::Key(key))
}

/// From a terminal that knows no SGR reports: each number is a byte, offset by 32.
pub(super) fn old_mouse(report: [u8; 3]) -> Option<Decoded> {
    let [button, column, row] = report.map(|byte| u16::from(byte.saturating_sub(32)));
    mouse(button, column, row)
}

fn mouse(button: u16, column: u16, row: u16) -> Option<Decoded> {
    const MODIFIERS: u16 = 4 | 8 | 16;
    let kind = match button & !MODIFIERS {
        0 => Mouse::Click,
        32..=35 => Mouse::Move,
        64 => Mouse::WheelUp,
        65 => Mouse::WheelDown,
        _ => return None,
    };
    Some(Decoded::Mouse(kind, column.checked_sub(1)?, row.checked_sub(1)?))
}
