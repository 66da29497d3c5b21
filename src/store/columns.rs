//! How Parlor's own types are written in columns.

use jiff::Timestamp;
use rusqlite::Row;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};

use super::clock::Expiry;
use super::sql::integer;
use super::tournaments::Entry;
use crate::games::{GameKind, Level, Seat, Size};
use crate::protocol::{
    Code, EarlyEnd, Name, PairingResult, PlayerId, Points, Reason, Record, SanctionKind, Stakes,
    TournamentStatus,
};
use crate::scoresheet::{Origin, Uptime};

/// A date, stored as Unix milliseconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Date(pub(super) Timestamp);

impl Date {
    pub(super) fn now() -> Self {
        Self(Timestamp::now())
    }
}

impl Expiry {
    /// Its two columns. Both are null for something that never expires.
    pub(super) fn columns(expiry: Option<Self>) -> (Option<Date>, Option<Uptime>) {
        expiry.map(|expiry| (Date(expiry.date), expiry.uptime)).unzip()
    }
}

/// Gives a type its column: what it is stored as, how it is written, and how it is read back.
macro_rules! column {
    ($kind:ty as $stored:ty, |$value:ident| $write:expr, |$raw:ident| $read:expr) => {
        impl ToSql for $kind {
            fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
                let $value = self;
                Ok($write.into())
            }
        }

        impl FromSql for $kind {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                let $raw = <$stored>::column_result(value)?;
                $read.ok_or(FromSqlError::InvalidType)
            }
        }
    };
}

column!(PlayerId as i64, |id| id.0, |id| Some(Self(id)));
column!(Date as i64, |date| date.0.as_millisecond(), |ms| Timestamp::from_millisecond(ms).ok().map(Self));
column!(Uptime as i64, |at| i64::try_from(at.0).unwrap_or(i64::MAX), |ms| u64::try_from(ms).ok().map(Self));
column!(Points as i64, |points| points.0.cast_signed(), |quarters| u64::try_from(quarters).ok().map(Self));
column!(Seat as u8, |seat| integer(seat.index()), |index| Some(Self::new(index.into())));
column!(Name as String, |name| name.as_str(), |name| Some(Self::trusted(&name)));
column!(GameKind as String, |game| game.id(), |id| id.parse().ok());
column!(Level as String, |level| level.id(), |id| id.parse().ok());
column!(Size as String, |size| size.to_string(), |size| size.parse().ok());
column!(Reason as String, |reason| reason.id(), |id| Self::from_id(&id));

/// Stores each variant of an enum as a word.
macro_rules! word_column {
    ($kind:ty { $($variant:ident = $word:literal),+ }) => {
        column!(
            $kind as String,
            |value| match value { $(Self::$variant => $word),+ },
            |word| match word.as_str() { $($word => Some(Self::$variant),)+ _ => None }
        );
    };
}

word_column!(SanctionKind { Ban = "ban", Mute = "mute" });
word_column!(Stakes { Rated = "rated", Casual = "casual", Computer = "computer", Unrecorded = "unrecorded" });
word_column!(Origin {
    Solo = "solo",
    Invitation = "invitation",
    OpenTable = "open_table",
    QuickMatch = "quick_match",
    Rematch = "rematch",
    Tournament = "tournament"
});
word_column!(TournamentStatus { Open = "open", Running = "running", Finished = "finished", Cancelled = "cancelled" });
word_column!(EarlyEnd { NoPairing = "no_pairing", TooFew = "too_few" });
word_column!(Entry { Active = "active", Paused = "paused", Withdrawn = "withdrawn", Removed = "removed", Left = "left", Barred = "barred" });
word_column!(PairingResult { FirstWon = "first", SecondWon = "second", Drawn = "drawn", BothLost = "neither" });

impl<const N: usize> ToSql for Code<N> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(self.as_str().into())
    }
}

impl<const N: usize> FromSql for Code<N> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::parse(value.as_str()?).ok_or(FromSqlError::InvalidType)
    }
}

/// Reads the columns `wins, losses, draws`, starting at `first`.
pub(super) fn record_at(row: &Row<'_>, first: usize) -> rusqlite::Result<Record> {
    Ok(Record { wins: row.get(first)?, losses: row.get(first + 1)?, draws: row.get(first + 2)? })
}
