//! `parlor backup`: to a file, or to standard output.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{anyhow, ensure};

use crate::server::Folder;
use crate::store;

pub(super) fn run(folder: &Folder, file: &Path) -> anyhow::Result<()> {
    let reminder = format!("Keep a copy of {} too: it holds the host key.", folder.keys().display());
    let mut out = io::stdout().lock();
    if file != Path::new("-") {
        store::backup(&folder.data(), file)?;
        return Ok(writeln!(out, "Copied the database to {}.\n{reminder}", file.display())?);
    }
    ensure!(
        !out.is_terminal(),
        "a backup is not text. Send it to a file or a program, as in: parlor backup - > copy.db"
    );
    let mut copy = store::backup_to_stream(&folder.data())?;
    // Other commands take a closed pipe for success, but half a backup is a failure.
    io::copy(&mut copy, &mut out)
        .and_then(|_| out.flush())
        .map_err(|error| anyhow!("the backup was cut short: {error}"))?;
    Ok(writeln!(io::stderr(), "{reminder}")?)
}
