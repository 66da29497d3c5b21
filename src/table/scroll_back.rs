//! The latest chat of a table or of the lobby, for those who come later.

use std::collections::VecDeque;

use crate::protocol::{ChatLine, Name, PlayerId};

const LINES: usize = 20;

/// The last few lines of a chat, each marked as `earlier`.
#[derive(Default)]
pub(crate) struct ScrollBack(VecDeque<ChatLine>);

impl ScrollBack {
    pub(crate) fn add(&mut self, line: ChatLine) {
        if self.0.len() == LINES {
            self.0.pop_front();
        }
        self.0.push_back(ChatLine { earlier: true, ..line });
    }

    /// Without a name, the player's lines are deleted.
    pub(crate) fn rename(&mut self, player: PlayerId, name: Option<&Name>) {
        let Some(name) = name else { return self.0.retain(|line| line.sender != player) };
        for line in self.0.iter_mut().filter(|line| line.sender == player) {
            line.from = name.clone();
        }
    }

    /// Oldest first.
    pub(crate) fn lines(&self) -> impl ExactSizeIterator<Item = &ChatLine> {
        self.0.iter()
    }
}
