//! `parlor analyze`: a position on each line in, its value on a line of JSON out.

use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;
use std::time::Duration;

use serde_json::json;

use crate::games::{self, Analysis, Budget};

/// Many times the longest game.
const LINE_BYTES: usize = 65_536;

pub(super) fn run(
    mut input: impl BufRead,
    mut out: impl Write,
    time: Duration,
    level: Option<&str>,
) -> io::Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    let mut answer = |analysis: Result<Analysis, String>| {
        let line = match analysis {
            Ok(analysis) => serde_json::to_string(&analysis)?,
            Err(error) => {
                status = ExitCode::FAILURE;
                json!({ "error": error }).to_string()
            }
        };
        writeln!(out, "{line}").and_then(|()| out.flush())
    };
    let mut line = Vec::new();
    while input.by_ref().take(LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? > 0 {
        if line.len() > LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            answer(Err(format!("This line is longer than {LINE_BYTES} bytes.")))?;
        } else if let Ok(text) = str::from_utf8(&line) {
            let positions = text.trim_start_matches('\u{feff}').split('\r').map(str::trim);
            for position in positions.filter(|position| !position.is_empty() && !position.starts_with('#')) {
                answer(match level {
                    Some(level) => {
                        games::analyze_at_level(position, level, Budget::time(time), &mut rand::rng())
                    }
                    None => games::analyze(position, Budget::time(time)),
                })?;
            }
        } else {
            answer(Err("This line is not UTF-8. Save the file as UTF-8.".to_owned()))?;
        }
        line.clear();
    }
    Ok(status)
}
