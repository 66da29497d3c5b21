//! The players who are online, by name, and the names that sessions are about to take.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::mailbox::SessionId;
use crate::protocol::{Name, Person, Player, PlayerId};

/// Looks online players up by name, and lists them in alphabetical order.
#[derive(Default)]
pub(super) struct Directory {
    /// By [`Name::key`], so that look-alike names meet.
    by_key: HashMap<String, PlayerId>,
    /// By [`Name::spelling`].
    rows: BTreeMap<String, Arc<Person>>,
    holds: HashMap<SessionId, NameHold>,
}

/// A session's reservation of a name, while it asks the store whether the name is free.
pub(super) struct NameHold {
    pub(super) key: String,
    pub(super) for_guest: bool,
}

impl Directory {
    /// The player with exactly this name, or else with one that looks like it.
    pub(super) fn find(&self, name: &Name) -> Option<PlayerId> {
        self.by_key.get(name.set_apart().key()).or(self.by_key.get(name.key())).copied()
    }

    pub(super) fn people(&self) -> impl Iterator<Item = &Arc<Person>> {
        self.rows.values()
    }

    /// Adds or updates a player's row. Returns whether that changed anything.
    pub(super) fn update(&mut self, person: Person) -> bool {
        let spelling: String = person.player.name.spelling().collect();
        let has_changed = self.rows.get(&spelling).is_none_or(|row| **row != person);
        if has_changed {
            self.by_key.insert(person.player.name.key().to_owned(), person.player.id);
            self.rows.insert(spelling, Arc::new(person));
        }
        has_changed
    }

    pub(super) fn remove(&mut self, player: &Player) {
        // The name may be somebody else's by now: two players can swap names before the lobby has heard of both changes.
        if self.by_key.get(player.name.key()) == Some(&player.id) {
            self.by_key.remove(player.name.key());
        }
        let spelling: String = player.name.spelling().collect();
        if self.rows.get(&spelling).is_some_and(|row| row.player.id == player.id) {
            self.rows.remove(&spelling);
        }
    }

    /// Reserves a name for a session of `asker`, and returns whether that succeeded. Only clashes that involve a
    /// guest are refused here. Between two accounts, the store decides.
    pub(super) fn hold(&mut self, session: SessionId, asker: Option<PlayerId>, hold: NameHold) -> bool {
        let present_owner = self.by_key.get(&hold.key).filter(|owner| Some(**owner) != asker);
        let clashes_with_owner = present_owner.is_some_and(|owner| hold.for_guest || owner.is_guest());
        let clashes_with_hold = self.holds.iter().any(|(holder, other)| {
            *holder != session && other.key == hold.key && (hold.for_guest || other.for_guest)
        });
        if clashes_with_owner || clashes_with_hold {
            return false;
        }
        self.holds.insert(session, hold);
        true
    }

    pub(super) fn release(&mut self, session: SessionId) {
        self.holds.remove(&session);
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::samples::member;
    use super::*;
    use crate::protocol::Activity;

    #[test]
    fn two_players_who_swap_names_are_both_found() {
        let mut directory = Directory::default();
        let row = |id, name| Person { player: member(id, name), activity: Activity::Lobby };
        assert!(directory.update(row(1, "ann")) && directory.update(row(2, "bob")));
        assert!(!directory.update(row(1, "ann")));
        for (id, old, new) in [(1, "ann", "bob"), (2, "bob", "ann")] {
            directory.remove(&member(id, old));
            directory.update(row(id, new));
        }
        assert_eq!(directory.find(&Name::trusted("bob")), Some(member(1, "bob").id));
        assert_eq!(directory.find(&Name::trusted("ann")), Some(member(2, "ann").id));
        assert_eq!(directory.people().count(), 2);
    }
}
