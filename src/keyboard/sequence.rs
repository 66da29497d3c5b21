//! What a whole key or escape sequence means. Those that mean nothing here are dropped.

use super::{Decoded, Key, Mouse};

/// A key without Alt.
pub(super) fn plain(character: char) -> Option<Key> {
    Some(match character {
        '\r' | '\n' => Key::Enter,
        '\t' => Key::Tab,
        '\x1b' => Key::Esc,
        '\x08' | '\x7f' => Key::Backspace,
        '\x01'..='\x1a' => Key::Ctrl(char::from(b'a' + character as u8 - 1)),
        _ if character.is_control() => return None,
        _ => Key::Char(character),
    })
}

/// Alt makes a shell's editing keys and nothing else: it is never Esc and then the key.
pub(super) fn with_alt(key: Key) -> Option<Key> {
    match key {
        Key::Char('b' | 'B') | Key::Left | Key::WordLeft => Some(Key::WordLeft),
        Key::Char('f' | 'F') | Key::Right | Key::WordRight => Some(Key::WordRight),
        Key::Char('d' | 'D') | Key::Delete => Some(Key::DeleteWord),
        Key::Backspace => Some(Key::Ctrl('w')),
        // Shift-Tab on the Linux console.
        Key::Tab => Some(Key::BackTab),
        Key::Ctrl('c') | Key::Up | Key::Down => Some(key),
        _ => None,
    }
}

pub(super) fn ss3(last: u8) -> Option<Key> {
    match last {
        b'M' => Some(Key::Enter),
        // The keypad in application mode, from `*` to `9`.
        b'j'..=b'y' => Some(Key::Char(char::from(last - b'j' + b'*'))),
        // rxvt, with Ctrl.
        b'c' => Some(Key::WordRight),
        b'd' => Some(Key::WordLeft),
        _ => cursor_key(last),
    }
}

/// The small letters are rxvt's, with Shift.
fn cursor_key(last: u8) -> Option<Key> {
    Some(match last {
        b'A' | b'a' => Key::Up,
        b'B' | b'b' => Key::Down,
        b'C' | b'c' => Key::Right,
        b'D' | b'd' => Key::Left,
        b'H' => Key::Home,
        b'F' => Key::End,
        b'Z' => Key::BackTab,
        _ => return None,
    })
}

const SHIFT: u32 = 1;
const ALT: u32 = 2;
const CTRL: u32 = 4;
/// Super, Hyper and Meta.
const OTHER_MODIFIERS: u32 = 8 | 16 | 32;

pub(super) fn csi(parameters: &[u8], last: u8) -> Option<Decoded> {
    let parameters = str::from_utf8(parameters).ok()?;
    if let Some(report) = parameters.strip_prefix('<') {
        let mut numbers = report.split(';').map(|number| number.parse().ok());
        let button = numbers.next()??;
        let column = numbers.next()??;
        let row = numbers.next()??;
        return mouse(button, column, row).filter(|_| last == b'M');
    }
    let mut fields = parameters.split(';');
    let first = fields.next()?;
    let second = fields.next().unwrap_or("1");
    // kitty's protocol can also report that a key was let go.
    let (modifiers, "1" | "2") = second.split_once(':').unwrap_or((second, "1")) else { return None };
    let modifiers = modifiers.parse::<u32>().unwrap_or(1).saturating_sub(1);
    let by_word = modifiers & (ALT | CTRL) != 0;
    // rxvt ends with `$` for Shift, `^` for Ctrl and `@` for both.
    let key = match (first, if b"$^@".contains(&last) { b'~' } else { last }) {
        ("", b'I' | b'O') => return Some(Decoded::Focus(last == b'I')),
        ("27", b'~') => reported(fields.next()?, modifiers)?,
        (code, b'u') => reported(code, modifiers)?,
        ("1" | "7", b'~') => Key::Home,
        ("4" | "8", b'~') => Key::End,
        ("3", b'~') if by_word || last == b'^' => Key::DeleteWord,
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

/// A key sent by its number, as xterm's `modifyOtherKeys` and kitty's protocol do if a program left them on.
fn reported(code: &str, modifiers: u32) -> Option<Key> {
    const KEYPAD_ZERO: u32 = 57399;
    let character = match code.split(':').next()?.parse().ok()? {
        _ if modifiers & OTHER_MODIFIERS != 0 => return None,
        digit @ KEYPAD_ZERO..=57408 => char::from_digit(digit - KEYPAD_ZERO, 10)?,
        57414 => '\r',
        0xe000..=0xf8ff => return None,
        code => char::from_u32(code)?,
    };
    let key = match (character, modifiers & (SHIFT | CTRL)) {
        ('\t', SHIFT) => Key::BackTab,
        ('\x7f', CTRL) => Key::Ctrl('w'),
        (_, 0) => plain(character)?,
        (_, SHIFT) => plain(character.to_ascii_uppercase())?,
        _ if character.is_ascii_alphabetic() => plain(char::from(character as u8 & 0x1f))?,
        _ => return None,
    };
    if modifiers & ALT == 0 { Some(key) } else { with_alt(key) }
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
        // No terminal has this button. The browser page sends it.
        256 => Mouse::Tap,
        _ => return None,
    };
    Some(Decoded::Mouse(kind, column.checked_sub(1)?, row.checked_sub(1)?))
}
