//! The moves that punish a mistake, shown in place of those that were played.

use std::time::Instant;

use crate::games::{Move, View};
use crate::ui::study::playback::Playback;

pub(super) struct Punishment {
    /// The position at the end of the line.
    pub(super) end: View,
    /// The position on the screen.
    pub(super) view: View,
    /// How many moves there are up to the mistake, and including it.
    pub(super) first: usize,
    pub(super) playback: Option<Playback>,
}

impl Punishment {
    /// Starts to play `line` out from the position after the mistake.
    pub(super) fn start(after_mistake: View, line: &[Move], now: Instant) -> Option<Self> {
        let end = line.iter().try_fold(after_mistake.clone(), |view, play| view.after(*play))?;
        let first = after_mistake.move_count();
        let playback = Playback::start(first, end.move_count(), now);
        Some(Self { end, view: after_mistake, first, playback })
    }

    /// Stops playing, and shows the position after so many moves. Says whether that is on the line.
    pub(super) fn show(&mut self, moves: usize) -> bool {
        self.playback = None;
        self.end.rewind(moves).filter(|_| moves >= self.first).map(|view| self.view = view).is_some()
    }

    pub(super) fn tick(&mut self, now: Instant) {
        let playback = self.playback;
        self.show(self.view.move_count() + 1);
        self.playback = playback.and_then(|playback| playback.after_move(self.view.move_count(), now));
    }
}
