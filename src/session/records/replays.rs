//! Finished matches, read from the store. All who are being sent one, or step through it, share its rounds.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::protocol::{ErrorCode, MatchId, Refusal, Replay, RoundRecord};
use crate::scoresheet::{Owner, Scoresheet};
use crate::session::User;
use crate::store::StoredMatch;

/// A shorter log's rounds take too little room to be worth sharing.
const SHARED_FROM: usize = 1000;

/// Loads a match, which must be finished, so that it gives away no card and no advice. `table` is the match at
/// whose table the session sits: whoever is there may see even a private match.
pub(crate) async fn load(user: &User, id: MatchId, table: Option<MatchId>) -> Result<Arc<Replay>, Refusal> {
    let missing =
        || ErrorCode::NoSuchMatch.because(format!("There is no match {id}. See yours with: history"));
    let (setup, summary) = user.services.store.match_outline(id).await?.ok_or_else(missing)?;
    let mut summary = summary.ok_or_else(|| ErrorCode::NotYet.because("That match is not over yet."))?;
    summary.own_seat = setup.seats_of(Owner::Account(user.id())).next();
    if summary.own_seat.is_none() && table != Some(id) {
        if summary.terms.private {
            return Err(ErrorCode::Private.because("That match is private."));
        }
        user.check_may_see(summary.terms).await?;
    }
    let asked = user.services.clone();
    let filled = user.services.clone();
    let known = move || asked.rounds.get(id).map(Ok);
    let digest = move |stored| filled.rounds.of(&stored);
    let rounds = user.services.store.read_match_unless(id, known, digest).await?.ok_or_else(missing)??;
    Ok(Arc::new(Replay { summary, rounds }))
}

/// The rounds of the long matches that some session is using now.
#[derive(Default)]
pub(crate) struct SharedRounds(Mutex<HashMap<MatchId, Weak<[RoundRecord]>>>);

impl SharedRounds {
    fn all(&self) -> MutexGuard<'_, HashMap<MatchId, Weak<[RoundRecord]>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get(&self, id: MatchId) -> Option<Arc<[RoundRecord]>> {
        self.all().get(&id)?.upgrade()
    }

    /// The rounds of a finished match. Working them out can take long, so do not call this on the runtime's threads.
    pub(crate) fn of(&self, stored: &StoredMatch) -> Result<Arc<[RoundRecord]>, Refusal> {
        if let Some(rounds) = self.get(stored.setup.id) {
            return Ok(rounds);
        }
        let rounds = Arc::from(Scoresheet::rounds(Arc::new(stored.setup.clone()), &stored.log)?);
        if stored.log.len() >= SHARED_FROM {
            let mut all = self.all();
            all.retain(|_, rounds| rounds.strong_count() > 0);
            all.insert(stored.setup.id, Arc::downgrade(&rounds));
        }
        Ok(rounds)
    }
}
