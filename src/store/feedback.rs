//! Players' messages to the host.

use rusqlite::{Connection, params};

use super::columns::Date;
use super::sql::{Sql, paged, window};
use super::{Result, Store, StoreError};
use crate::protocol::{Feedback, Name, Paged, Paging, PlayerId, StoredFeedback, clean};

impl Store {
    /// It is deleted with `account`.
    pub(crate) async fn add_feedback(
        &self,
        account: Option<PlayerId>,
        player: Name,
        feedback: Feedback,
    ) -> Result<()> {
        let most = self.config().limits.feedback_messages;
        let [name, email, message] =
            [feedback.name, feedback.email, feedback.message].map(|text| clean::line(&text));
        self.write(move |tx| {
            if tx.count("SELECT count(*) FROM feedback", [])? >= most {
                return Err(StoreError::LimitReached(format!(
                    "The host's feedback box is full ({most} messages, limits.feedback_messages). Try again later."
                )));
            }
            tx.run(
                "INSERT INTO feedback (sent, player, name, email, message, account) VALUES (?, ?, ?, ?, ?, ?)",
                params![Date::now(), player, name, email, message, account],
            )?;
            Ok(())
        })
        .await
    }

    /// Newest first.
    pub(crate) async fn feedback(&self, page: Paging) -> Result<Paged<StoredFeedback>> {
        self.read(move |db| Ok(paged(page, newest(db, window(page))?))).await
    }
}

pub(super) fn newest(db: &Connection, (limit, offset): (i64, i64)) -> rusqlite::Result<Vec<StoredFeedback>> {
    let sql = "SELECT sent, player, name, email, message FROM feedback ORDER BY id DESC LIMIT ?1 OFFSET ?2";
    db.all(sql, [limit, offset], |row| {
        let (Date(sent), player, name, email, message) = row.try_into()?;
        Ok(StoredFeedback { sent, player, feedback: Feedback { name, email, message } })
    })
}
