//! Holds back a key that was pressed for what the screen showed a moment ago.
//!
//! Only a key that had a meaning, and has lost it, is held back: one that has just gained a meaning was pressed
//! for that.

use std::time::Instant;

use crate::protocol::{Command, Invitation, TableCommand};
use crate::ui::page::Effect;
use crate::ui::prelude::*;

/// What the keys do at one moment.
pub(super) struct Meanings {
    pub(super) page: (u32, Role),
    pub(super) keys: Vec<KeyHelp>,
    pub(super) invitation: Option<Invitation>,
    pub(super) enter: Option<Effect>,
}

/// The inputs whose meaning has lately changed by no act of the player's.
#[derive(Default)]
pub(super) struct Surprise {
    /// With the time until which each is held back. `None` stands for clicks.
    changed: Vec<(Option<Key>, Instant)>,
}

impl Surprise {
    pub(super) fn note(&mut self, before: &Meanings, after: &Meanings, until: Instant) {
        let remains = |old: &&KeyHelp| {
            let is_same = |new: &KeyHelp| {
                (new.cap, new.about) == (old.cap, old.about) && new.keys.iter().eq(old.keys.iter())
            };
            before.page == after.page && after.keys.iter().any(is_same)
        };
        let mut keys: Vec<_> =
            before.keys.iter().filter(|old| !remains(old)).flat_map(|old| old.keys.iter()).collect();
        let in_lobby = before.page.1 == Role::Lobby;
        if before.invitation.is_some() && before.invitation != after.invitation {
            keys.extend([Key::Ctrl('y'), Key::Ctrl('n')]);
            keys.extend([Key::Char('y'), Key::Char('n')].iter().chain(CHOOSE).filter(|_| in_lobby));
        }
        if before.enter != after.enter {
            keys.extend(CHOOSE);
        }
        // At a table, keys come and go with every move, while a click on the board means what Enter means.
        let clicks =
            before.page != after.page || keys.contains(&Key::Enter) || (in_lobby && !keys.is_empty());
        for input in keys.into_iter().map(Some).chain(clicks.then_some(None)) {
            self.changed.retain(|(known, _)| *known != input);
            self.changed.push((input, until));
        }
    }

    pub(super) fn holds_back(&self, input: &Input, now: Instant) -> bool {
        let key = input.key().map(Key::folded);
        self.changed.iter().any(|(changed, until)| *changed == key && now < *until)
    }

    /// The player has shown that they know what is on the screen.
    pub(super) fn clear(&mut self) {
        self.changed = Vec::new();
    }
}

/// Whether it could cost anything if it was not meant.
pub(super) fn has_consequences(command: &Command) -> bool {
    !matches!(
        command,
        Command::Query(_) | Command::Say(_) | Command::Table(TableCommand::Call(_) | TableCommand::Next)
    )
}
