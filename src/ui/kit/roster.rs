//! The list of other players. The selection is a player, not a row, and only rows in view cost anything.

use std::sync::Arc;

use super::{Canvas, Input, List, Picked, World, width};
use crate::games::GameKind;
use crate::protocol::{Activity, LobbySnapshot, Name, Person};

#[derive(Debug)]
pub(crate) struct Roster {
    list: List,
    chosen: Option<Name>,
    /// While searching: the crowd that was searched, and the indices that matched, best first.
    found: Option<(Arc<LobbySnapshot>, Vec<u32>)>,
}

/// The rows of a roster at one moment.
enum Rows<'a> {
    Everybody { crowd: &'a LobbySnapshot, except: Option<usize> },
    Found(&'a LobbySnapshot, &'a [u32]),
}

fn place_in(crowd: &LobbySnapshot, name: &Name) -> Option<usize> {
    crowd.people.binary_search_by(|person| person.player.name.spelling().cmp(name.spelling())).ok()
}

impl World {
    pub(crate) fn person(&self, name: &Name) -> Option<&Person> {
        self.crowd.people.get(place_in(&self.crowd, name)?).map(|person| &**person)
    }

    /// Everybody online whose name starts with `start`, and some whose name only looks as if it did.
    pub(crate) fn named_like(&self, start: &str) -> impl Iterator<Item = &Name> {
        // Only in ASCII does a name's key start with the key of its start, and even there `rn` becomes `m`.
        let start = Name::trusted(if start.is_ascii() { start.trim_end_matches(['r', 'R']) } else { "" });
        let first = self.crowd.people.partition_point(|person| person.player.name.key() < start.key());
        let names = self.crowd.people[first..].iter().map(|person| &person.player.name);
        names.take_while(move |name| name.key().starts_with(start.key()))
    }

    /// Everybody online but this player, in the order of the list.
    pub(crate) fn others(&self) -> impl DoubleEndedIterator<Item = &Person> + Clone {
        self.crowd.people.iter().map(|person| &**person).filter(|person| person.player.id != self.player.id)
    }
}

impl<'a> Rows<'a> {
    fn of(found: &'a Option<(Arc<LobbySnapshot>, Vec<u32>)>, world: &'a World) -> Self {
        match found {
            Some((crowd, indices)) => Self::Found(crowd, indices),
            None => {
                Self::Everybody { crowd: &world.crowd, except: place_in(&world.crowd, &world.player.name) }
            }
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Everybody { crowd, except } => crowd.people.len() - usize::from(except.is_some()),
            Self::Found(_, indices) => indices.len(),
        }
    }

    fn get(&self, row: usize) -> Option<&'a Person> {
        let person = match self {
            Self::Everybody { crowd, except } => {
                crowd.people.get(row + usize::from(except.is_some_and(|me| me <= row)))
            }
            Self::Found(crowd, indices) => crowd.people.get(*indices.get(row)? as usize),
        };
        person.map(|person| &**person)
    }

    fn row_of(&self, name: &Name) -> Option<usize> {
        match self {
            Self::Everybody { crowd, except } => {
                place_in(crowd, name).map(|place| place - usize::from(except.is_some_and(|me| me < place)))
            }
            Self::Found(crowd, indices) => {
                let place = place_in(crowd, name)?;
                indices.iter().position(|index| *index as usize == place)
            }
        }
    }
}

/// Where the lower-case `search` first stands in `name`.
fn find(name: &str, search: &str) -> Option<usize> {
    if name.is_ascii() {
        name.as_bytes().windows(search.len()).position(|part| part.eq_ignore_ascii_case(search.as_bytes()))
    } else {
        name.to_lowercase().find(search)
    }
}

impl Roster {
    pub(crate) fn new(zone: u8) -> Self {
        Self { list: List::new(zone), chosen: None, found: None }
    }

    /// They may have left since they were chosen.
    pub(crate) fn chosen(&self) -> Option<&Name> {
        self.chosen.as_ref()
    }

    pub(crate) fn len(&self, world: &World) -> usize {
        Rows::of(&self.found, world).len()
    }

    /// Keeps only the names that hold `text`: first those that start with it, shortest first.
    pub(crate) fn search(&mut self, text: &str, world: &World) {
        let text = text.trim().to_lowercase();
        self.found = (!text.is_empty()).then(|| {
            let others =
                (0..).zip(&world.crowd.people).filter(|(_, person)| person.player.id != world.player.id);
            let rank = |name: &str| find(name, &text).map(|at| (at > 0, name.len()));
            let mut found: Vec<_> = others
                .filter_map(|(index, person)| {
                    let name = person.player.name.as_str();
                    Some(((rank(name)?, name), index))
                })
                .collect();
            found.sort_unstable();
            (world.crowd.clone(), found.iter().map(|(_, index)| *index).collect())
        });
    }

    /// Whether the rows in view differ between two crowds. In a large one they seldom do.
    pub(crate) fn differs(&self, before: &LobbySnapshot, world: &World) -> bool {
        let [before, now] = [before, &world.crowd]
            .map(|crowd| Rows::Everybody { crowd, except: place_in(crowd, &world.player.name) });
        let moved = self.chosen.as_ref().is_some_and(|name| before.row_of(name) != now.row_of(name));
        moved || self.list.view().any(|row| before.get(row) != now.get(row))
    }

    pub(crate) fn choose_first(&mut self, world: &World) {
        self.list.selected = 0;
        self.chosen = Rows::of(&self.found, world).get(0).map(|person| person.player.name.clone());
    }

    pub(crate) fn input(&mut self, input: &Input, world: &World) -> Option<Picked> {
        let rows = Rows::of(&self.found, world);
        self.list.selected =
            self.chosen.as_ref().and_then(|name| rows.row_of(name)).unwrap_or(self.list.selected);
        let picked = self.list.input(input, rows.len())?;
        self.chosen = rows.get(self.list.selected).map(|person| person.player.name.clone());
        Some(picked)
    }

    /// The ratings shown are those for `game`.
    pub(crate) fn draw(&mut self, canvas: &mut Canvas, world: &World, game: GameKind, focused: bool) {
        let rows = Rows::of(&self.found, world);
        let chosen = self.chosen.as_ref().and_then(|name| rows.row_of(name));
        self.list.selected = chosen.unwrap_or(self.list.selected);
        self.list.draw(canvas, rows.len(), focused && chosen.is_some(), |row, index| {
            if let Some(person) = rows.get(index) {
                draw_person(row, person, game);
            }
        });
    }
}

fn draw_person(row: &mut Canvas, person: &Person, game: GameKind) {
    let (look, player) = (row.look, &person.player);
    let roomy = row.width() >= 42;
    let (doing, style) = match person.activity {
        Activity::Lobby => (if roomy { "in the lobby" } else { "lobby" }, look.good),
        Activity::Waiting(_) => ("waiting", look.accent),
        Activity::Playing(_) => ("playing", look.muted),
        Activity::Watching(_) => ("watching", look.muted),
    };
    let activity_x = if roomy { (row.width() - 21).clamp(23, 28) } else { row.width() - 8 };
    let end = row.text(activity_x, 0, doing, style);
    if let (true, Activity::Waiting(game) | Activity::Playing(game) | Activity::Watching(game)) =
        (roomy, person.activity)
    {
        let link = if matches!(person.activity, Activity::Waiting(_)) { " for " } else { " " };
        let end = row.text(end, 0, link, style);
        // Titles for all or for none, so that the column reads alike.
        let titled = GameKind::ALL
            .iter()
            .all(|game| activity_x + width("waiting for ") + width(game.title()) <= row.width());
        row.line(end, 0, if titled { game.title() } else { game.id() }, style);
    }
    let tag = if player.bot { " (bot)" } else { "" };
    let name = player.name.as_str();
    // A whole name matters more than a rating.
    if let Some(rating) = player.rating(game).filter(|_| width(name) + width(tag) < activity_x - 6) {
        row.text(activity_x - 6, 0, &rating.to_string(), look.muted);
    }
    let style = if player.id.is_guest() { look.muted } else { look.text };
    let end = row.fitted(0, 0, activity_x - 1 - width(tag), name, style);
    row.text(end, 0, tag, look.accent);
}
