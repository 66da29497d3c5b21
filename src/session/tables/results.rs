//! Results that the player has not seen.

use crate::protocol::{Event, MatchId, Refusal};
use crate::session::User;

/// How many shown results are remembered between two commands. Any further one is shown again at the next visit.
const MOST_SHOWN: usize = 1000;

#[derive(Default)]
pub(crate) struct UnseenResults {
    /// The results that were sent to the client. They count as seen only at its next command, since the link may
    /// be dead.
    shown: Vec<MatchId>,
    /// The face is showing a list of unseen results, which must be kept up to date.
    is_listed: bool,
    /// The newest that was listed, for a plain `resume` to open.
    latest: Option<MatchId>,
}

impl UnseenResults {
    pub(crate) fn latest(&self) -> Option<MatchId> {
        self.latest
    }

    pub(crate) fn note_shown(&mut self, id: MatchId) {
        if self.shown.len() < MOST_SHOWN {
            self.shown.push(id);
        }
    }

    /// The list to show, if there is anything to say. A face that does not keep it is told each result once.
    pub(crate) async fn list(&mut self, user: &User, face_keeps_list: bool) -> Option<Event> {
        let mut results = user.services.store.unseen(user.id()).await.ok()?;
        results.retain(|result| !self.shown.contains(&result.id));
        self.latest = results.first().map(|result| result.id).or(self.latest);
        if !face_keeps_list {
            results.iter().for_each(|result| self.note_shown(result.id));
        }
        let was_listed = std::mem::replace(&mut self.is_listed, face_keeps_list && !results.is_empty());
        (was_listed || !results.is_empty()).then_some(Event::Results(results))
    }

    /// Marks the shown results as seen. Gives the shorter list, if the face keeps one.
    pub(crate) async fn mark_seen(&mut self, user: &User) -> Option<Event> {
        let shown = std::mem::take(&mut self.shown);
        if shown.is_empty() {
            return None;
        }
        for id in shown {
            // If this fails, the result is merely shown once more.
            let _ = user.services.store.mark_seen(user.id(), Some(id)).await;
        }
        if self.is_listed { self.list(user, true).await } else { None }
    }

    /// Marks them all as seen. Gives the empty list, if the face keeps one.
    pub(crate) async fn dismiss(&mut self, user: &User) -> Result<Option<Event>, Refusal> {
        user.services.store.mark_seen(user.id(), None).await?;
        Ok(std::mem::take(&mut self.is_listed).then_some(Event::Results(Vec::new())))
    }
}
