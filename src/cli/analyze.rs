//! `parlor analyze`: a position on each line in, its value on a line of JSON out.

use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;
use std::time::Duration;

use serde_json::json;

use crate::games::{self, Budget};

/// Many times the longest game.
const LINE_BYTES: usize = 65_536;

pub(super) fn run(mut input: impl BufRead, mut out: impl Write, time: Duration) -> io::Result<ExitCode> {
    let (mut status, mut line) = (ExitCode::SUCCESS, Vec::new());
    loop {
        line.clear();
        if input.by_ref().take(LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(status);
        }
        let analysis = if line.len() > LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            Err(format!("this line is longer than {LINE_BYTES} bytes"))
        } else {
            match str::from_utf8(&line).map(|line| line.trim_start_matches('\u{feff}').trim()) {
                Ok("") => continue,
                Ok(position) => games::analyze(position, Budget::time(time)),
                Err(_) => Err("this line is not UTF-8; save the file as UTF-8".to_owned()),
            }
        };
        let answer = match analysis {
            Ok(analysis) => serde_json::to_string(&analysis)?,
            Err(error) => {
                status = ExitCode::FAILURE;
                json!({ "error": error }).to_string()
            }
        };
        writeln!(out, "{answer}")?;
        out.flush()?;
    }
}
