//! The tournaments whose codes a session has given. That is what lets it see the matches of an unlisted one.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::protocol::TournamentCode;

const KEPT: usize = 32;

/// Oldest first.
#[derive(Default)]
pub(crate) struct KnownCodes(Mutex<VecDeque<TournamentCode>>);

impl KnownCodes {
    pub(crate) fn add(&self, code: TournamentCode) {
        let mut codes = self.codes();
        codes.retain(|known| *known != code);
        if codes.len() == KEPT {
            codes.pop_front();
        }
        codes.push_back(code);
    }

    pub(crate) fn contains(&self, code: TournamentCode) -> bool {
        self.codes().contains(&code)
    }

    fn codes(&self) -> MutexGuard<'_, VecDeque<TournamentCode>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
