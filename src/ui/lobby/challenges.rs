//! Who is looking for an opponent.

use crate::protocol::{Challenge, Command, Name, Person, Rating, Seek, Stakes, Terms};
use crate::ui::prelude::*;

/// A wish for a quick match, or a listed table, that this player could take.
#[derive(Clone, Copy)]
pub(super) struct OpenChallenge<'a> {
    pub(super) from: &'a Person,
    pub(super) rating: Option<Rating>,
    /// With the stakes that there would be for this player.
    pub(super) terms: Terms,
    pub(super) seats: usize,
    source: Source<'a>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Seek(&'a Seek),
    Table(&'a Challenge),
}

impl<'a> OpenChallenge<'a> {
    pub(super) fn all(world: &'a World) -> impl Iterator<Item = Self> {
        let tables = world.lobby.challenges.iter().filter_map(|table| Self::of_table(table, world));
        Self::seeks(world).chain(tables)
    }

    /// Only those who wait for a quick match.
    pub(super) fn seeks(world: &'a World) -> impl Iterator<Item = Self> {
        world.lobby.seeks.iter().filter_map(|seek| Self::of_seek(seek, world))
    }

    fn of_seek(seek: &'a Seek, world: &'a World) -> Option<Self> {
        let from = possible_opponent(&seek.name, world)?;
        let has_guest = world.player.id.is_guest() || from.player.id.is_guest();
        let stakes = match seek.wanted.rated {
            Some(true) if has_guest => return None,
            Some(true) | None if !has_guest => Stakes::Rated,
            _ => Stakes::Casual,
        };
        let terms = Terms { stakes, ..seek.wanted.terms };
        Some(Self { from, rating: seek.rating, terms, seats: 2, source: Source::Seek(seek) })
    }

    fn of_table(table: &'a Challenge, world: &'a World) -> Option<Self> {
        let from = possible_opponent(&table.from, world)?;
        let stakes = match world.player.id.is_guest() {
            true if table.keys_only => return None,
            true => Stakes::Casual,
            false => table.terms.stakes,
        };
        let terms = Terms { stakes, ..table.terms };
        Some(Self { from, rating: table.rating, terms, seats: table.seats, source: Source::Table(table) })
    }

    /// The command that takes it.
    pub(super) fn command(self) -> Command {
        match self.source {
            Source::Seek(seek) => Command::Quick(seek.wanted),
            Source::Table(table) => Command::Join(table.code.to_string()),
        }
    }
}

/// Somebody else who is here, and whom the player has not blocked.
fn possible_opponent<'a>(name: &Name, world: &'a World) -> Option<&'a Person> {
    let person = world.person(name)?;
    let id = person.player.id;
    (id != world.player.id && !world.agenda.blocked.contains(&id)).then_some(person)
}
