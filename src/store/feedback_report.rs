//! `parlor feedback`: prints and clears the messages, whether or not a server is running.

use std::path::Path;
use std::time::Duration;

use rusqlite::OpenFlags;

use super::feedback::newest;
use super::sql::Sql;
use super::{OpenError, Result, database, maintenance};
use crate::protocol::width::columns;
use crate::protocol::{Feedback, StoredFeedback, clean};

const HEADINGS: [&str; 5] = ["sent", "player", "name", "email", "message"];
/// Truncating the WAL waits this long for a running server's reads and commits. It holds up the server's next
/// commit meanwhile, so it is far shorter than the time that a commit waits.
const TRUNCATION_WAIT: Duration = Duration::from_millis(100);
const TRUNCATION_TRIES: usize = 20;

/// All feedback, oldest first, as a table or as CSV. It ends with a newline. With it comes the newest message's id.
pub(crate) fn feedback_report(data_dir: &Path, csv: bool) -> Result<(String, i64), OpenError> {
    let db = maintenance::open_to_read(data_dir)?;
    let path = database::path_in(data_dir)?;
    let read = || {
        let snapshot = db.unchecked_transaction()?;
        Ok::<_, rusqlite::Error>((
            newest(&snapshot, (i64::MAX, 0))?,
            snapshot.value("SELECT coalesce(max(id), 0) FROM feedback", [])?,
        ))
    };
    let (entries, last) = read().map_err(|error| OpenError::of(&path, error))?;
    let rows: Vec<_> = entries.iter().rev().map(cells).collect();
    Ok((if csv { as_csv(&rows) } else { as_table(&rows) }, last))
}

/// Deletes the messages up to the one with this id.
pub(crate) fn clear_feedback(data_dir: &Path, last: i64) -> Result<(), OpenError> {
    let path = database::path_in(data_dir)?;
    let clear = || {
        let db = database::connect(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        db.execute_batch("PRAGMA secure_delete = ON")?;
        db.run("DELETE FROM feedback WHERE id <= ?1", [last])?;
        // The WAL may still hold the email addresses.
        db.busy_timeout(TRUNCATION_WAIT)?;
        for _ in 0..TRUNCATION_TRIES {
            let was_busy: bool = db.value("PRAGMA wal_checkpoint(TRUNCATE)", [])?;
            if !was_busy {
                break;
            }
            std::thread::sleep(TRUNCATION_WAIT);
        }
        Ok::<_, rusqlite::Error>(())
    };
    clear().map_err(|error| OpenError::of(&path, error))
}

fn cells(entry: &StoredFeedback) -> [String; 5] {
    let sent = format!("{:.0}", entry.sent);
    let Feedback { name, email, message } = &entry.feedback;
    [&sent, entry.player.as_str(), name, email, message].map(clean::line)
}

fn as_table(rows: &[[String; 5]]) -> String {
    if rows.is_empty() {
        return "No feedback yet.\n".to_owned();
    }
    let headings = HEADINGS.map(str::to_uppercase);
    let rows = || std::iter::once(&headings).chain(rows);
    let widths: [usize; 4] =
        std::array::from_fn(|column| rows().map(|row| columns(&row[column])).max().unwrap_or(0));
    let line = |[padded @ .., message]: &[String; 5]| {
        let padded = padded
            .iter()
            .zip(widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width - columns(cell) + 2));
        format!("{}{message}\n", padded.collect::<String>())
    };
    rows().map(line).collect()
}

fn as_csv(rows: &[[String; 5]]) -> String {
    let rows = std::iter::once(clean::csv_headings(HEADINGS)).chain(rows.iter().map(clean::csv_row));
    String::from_utf8_lossy(&rows.flatten().collect::<Vec<_>>()).into_owned()
}
