//! What a list says when it has no rows. The lists here also have an interactive page on the full screen.

use super::Tip;
use crate::protocol::{Among, Name, Paging};

#[derive(Debug)]
pub(crate) struct EmptyState {
    /// Why there are no rows.
    pub(crate) reason: String,
    /// The command that changes that. A page with a key for it names the key instead.
    tip: Option<Tip>,
}

impl EmptyState {
    pub(super) fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), tip: None }
    }

    pub(super) fn with_tip(self, tip: Tip) -> Self {
        Self { tip: Some(tip), ..self }
    }

    /// Only an empty first page shows that the whole list is empty. Any later one is past its end.
    pub(crate) fn on_page(self, page: Paging) -> Self {
        match page.number {
            1 => self,
            number => Self::new(format!("The list ends before page {number}.")),
        }
    }

    /// The reason and the tip. `prefix` is what the reader must type before a command.
    pub(crate) fn sentences(&self, prefix: &str) -> String {
        match &self.tip {
            Some(tip) => format!("{} {}", self.reason, tip.sentence(prefix)),
            None => self.reason.clone(),
        }
    }
}

pub(crate) fn player_search() -> EmptyState {
    EmptyState::new("Nobody here has such a name.")
}

pub(crate) fn live_matches() -> EmptyState {
    EmptyState::new("Nobody is playing a match that you can watch right now.")
}

pub(crate) fn history(name: &Name) -> EmptyState {
    EmptyState::new(format!("{name} has no finished match that you can see."))
}

pub(crate) fn leaders_by_rating(among: Among) -> EmptyState {
    EmptyState::new(match among {
        Among::Everybody | Among::People => {
            "Nobody has a rating in this game yet. To get one, play another person. Guests are not rated."
        }
        Among::Bots => "No bot has played a rated match yet.",
    })
}

pub(crate) fn leaders_by_level() -> EmptyState {
    EmptyState::new(
        "Nobody has beaten the computer yet. To get on this list, win without help, and not as a guest.",
    )
}

pub(crate) fn tournaments() -> EmptyState {
    EmptyState::new("There is no tournament right now.")
        .with_tip(Tip::new("To make one, type:", "help tournament"))
}
