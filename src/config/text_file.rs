//! Reading a text file as editors really save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const LARGEST_MEBIBYTES: u64 = 64;

/// For a line with NULs in it.
pub(crate) const STRAY_UTF_16: &str =
    "this is UTF-16, as PowerShell's >> writes it; save the whole file as UTF-8";

/// The file's text with plain line ends. It may be UTF-8 or, as PowerShell writes it, UTF-16 with its
/// byte order mark.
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
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}
