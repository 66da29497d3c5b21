//! Short ways to run a statement, each prepared once for a connection.

use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Params, Row};

use crate::protocol::{Paged, Paging};

type Result<T> = rusqlite::Result<T>;

/// How long a read may take. Those that a player can make long run one at a time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Length {
    Short,
    Long,
}

pub(super) trait Sql {
    /// Returns how many rows it changed.
    fn run(&self, sql: &str, params: impl Params) -> Result<usize>;

    fn one<T>(&self, sql: &str, params: impl Params, map: impl FnOnce(&Row<'_>) -> Result<T>) -> Result<T>;

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        map: impl FnMut(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>>;

    fn maybe<T>(
        &self,
        sql: &str,
        params: impl Params,
        map: impl FnOnce(&Row<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.one(sql, params, map).optional()
    }

    fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<T> {
        self.one(sql, params, |row| row.get(0))
    }

    fn values<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.all(sql, params, |row| row.get(0))
    }

    fn exists(&self, sql: &str, params: impl Params) -> Result<bool> {
        Ok(self.maybe(sql, params, |_| Ok(()))?.is_some())
    }

    fn count(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.value::<i64>(sql, params).map(|count| usize::try_from(count).unwrap_or_default())
    }
}

impl Sql for Connection {
    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.prepare_cached(sql)?.execute(params)
    }

    fn one<T>(&self, sql: &str, params: impl Params, map: impl FnOnce(&Row<'_>) -> Result<T>) -> Result<T> {
        self.prepare_cached(sql)?.query_row(params, map)
    }

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        map: impl FnMut(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.prepare_cached(sql)?.query_map(params, map)?.collect()
    }
}

pub(super) fn integer(number: usize) -> i64 {
    i64::try_from(number).unwrap_or(i64::MAX)
}

/// The `LIMIT` and `OFFSET` of a page. One row more than it holds tells whether another page follows.
pub(super) fn window(page: Paging) -> (i64, i64) {
    (integer(page.limit.min(Paging::MAX_LIMIT) + 1), integer(page.offset()))
}

/// Makes a page of the rows that [`window`] selected.
pub(super) fn paged<T>(page: Paging, mut items: Vec<T>) -> Paged<T> {
    let limit = page.limit.min(Paging::MAX_LIMIT);
    let more = items.len() > limit;
    items.truncate(limit);
    Paged { items, page, more }
}

/// The rows before a page are read too.
pub(super) fn length_of(page: Paging) -> Length {
    if page.offset().saturating_add(page.limit) > 200 { Length::Long } else { Length::Short }
}
