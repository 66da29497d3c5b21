//! Everything that outlives the process, in one SQLite file. docs/development/database-format.md describes the format.
//!
//! One thread writes, and commits whatever has queued up as one transaction. Reads use connections of their
//! own, so they never delay a commit. Each topic's file adds its methods to [`Store`].
//!
//! The files depend on each other in one direction only, which `tests/store_layers.rs` checks.

mod accounts;
mod bookmarks;
mod browsers;
mod checkpoints;
mod clock;
mod columns;
mod daily;
mod database;
mod error;
mod export;
mod faults;
mod feedback;
mod feedback_report;
mod guests;
mod handle;
mod history;
mod housekeeping;
mod keys;
mod ladder;
mod leaders;
mod learning;
mod mail;
mod maintenance;
mod match_rows;
mod matches;
mod merging;
mod migrations;
mod names;
mod past_tournaments;
mod players;
mod profile;
mod rating;
mod readers;
mod registration;
mod reports;
mod results;
mod sanction_cache;
mod sanctions;
mod settlement;
mod shared_connection;
mod sql;
#[cfg(test)]
mod tests;
mod tournament_rows;
mod tournaments;
mod writer;

use self::error::Result;
pub(crate) use self::error::{OpenError, StoreError};
pub(crate) use self::export::{BATCH_MATCHES, ExportCursor};
pub(crate) use self::feedback_report::{clear_feedback, feedback_report};
pub(crate) use self::guests::{NewGuest, StoredGuest};
pub(crate) use self::handle::Store;
pub(crate) use self::keys::Linked;
pub(crate) use self::mail::{Letter, StoredInvitation};
pub(crate) use self::maintenance::{Checked, backup, backup_to_stream, check};
pub(crate) use self::match_rows::StoredMatch;
pub(crate) use self::matches::{Progress, Unfinished};
pub(crate) use self::names::RENAMING_HOLDS;
pub(crate) use self::players::Account;
pub(crate) use self::sanction_cache::Subject;
use self::sql::Length;
pub(crate) use self::tournaments::{
    Bye, EndedPairing, Entrant, Entry, FinalResult, Stage, StoredTournament, TournamentChange,
};
use self::writer::Tx;
