//! Reading a text file as editors really save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const LARGEST_MEBIBYTES: u64 = 64;

/// The file's text with plain line ends. It may be UTF-8 or, as PowerShell writes it, UTF-16.
/// Bytes that are neither become U+FFFD, so that one bad comment spoils nothing else.
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take((LARGEST_MEBIBYTES << 20) + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_MEBIBYTES << 20 {
        return Err(io::Error::other(format!("it is larger than {LARGEST_MEBIBYTES} MiB")));
    }
    Ok(decode(&bytes))
}

pub(crate) fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}
