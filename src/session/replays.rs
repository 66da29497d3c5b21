//! The rounds of finished matches, shared by all who are being sent them or step through them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::protocol::{MatchId, Refusal, RoundRecord};
use crate::scoresheet::Scoresheet;
use crate::store::StoredMatch;

/// A shorter log's rounds take too little room to be worth sharing.
const SHARED_FROM: usize = 1000;

#[derive(Default)]
pub(super) struct SharedRounds(Mutex<HashMap<MatchId, Weak<[RoundRecord]>>>);

impl SharedRounds {
    /// The match must be over. This can take long, so it is not for the runtime's threads.
    pub(super) fn of(&self, stored: &StoredMatch) -> Result<Arc<[RoundRecord]>, Refusal> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(rounds) = all().get(&stored.setup.id).and_then(Weak::upgrade) {
            return Ok(rounds);
        }
        let rounds = Arc::from(Scoresheet::replay(Arc::new(stored.setup.clone()), &stored.log)?.1);
        if stored.log.len() >= SHARED_FROM {
            let mut all = all();
            all.retain(|_, rounds| rounds.strong_count() > 0);
            all.insert(stored.setup.id, Arc::downgrade(&rounds));
        }
        Ok(rounds)
    }
}
