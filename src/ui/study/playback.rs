//! Plays a line of moves out on the screen, one at a time.

use std::time::{Duration, Instant};

/// Before each move: a long line gathers speed.
const PAUSES_MS: [u64; 4] = [650, 550, 400, 280];

#[derive(Clone, Copy)]
pub(in crate::ui) struct Playback {
    /// When the next move shows.
    pub(in crate::ui) due: Instant,
    /// It ends once the board shows this many moves.
    pub(in crate::ui) until: usize,
    played: usize,
}

impl Playback {
    /// `None` if the board, which shows `shown` moves, is there already.
    pub(in crate::ui) fn start(shown: usize, until: usize, now: Instant) -> Option<Self> {
        (shown < until).then(|| Self { due: now + Duration::from_millis(PAUSES_MS[0]), until, played: 0 })
    }

    /// What is left of it, now that another move has brought the board to `shown`.
    pub(in crate::ui) fn after_move(self, shown: usize, now: Instant) -> Option<Self> {
        let played = self.played + 1;
        let pause = Duration::from_millis(PAUSES_MS[played.min(PAUSES_MS.len() - 1)]);
        (shown < self.until).then_some(Self { due: now + pause, played, ..self })
    }
}
