//! The list of other players, free ones first. The selection is a player, not a row.

use std::sync::Arc;

use super::{Listing, Picked, Selection};
use crate::games::GameKind;
use crate::protocol::{Activity, LobbySnapshot, Name, Person};
use crate::ui::prelude::*;

#[derive(Debug)]
pub(crate) struct Roster {
    selection: Selection,
    chosen: Option<Name>,
    search: Option<Search>,
}

#[derive(Debug)]
struct Search {
    lobby: Arc<LobbySnapshot>,
    /// Indices into its people, best match first.
    found: Vec<u32>,
}

/// The rows of a roster at one moment.
struct RosterRows<'a> {
    lobby: &'a LobbySnapshot,
    order: &'a [u32],
    /// Where the player stands in `order`.
    own: Option<usize>,
    is_search: bool,
}

impl<'a> RosterRows<'a> {
    fn everybody(lobby: &'a LobbySnapshot, own: Option<usize>) -> Self {
        Self { lobby, order: lobby.free_first(), own, is_search: false }
    }

    fn of(search: &'a Option<Search>, world: &'a World) -> Self {
        match search {
            Some(Search { lobby, found }) => Self { lobby, order: found, own: None, is_search: true },
            None => Self::everybody(&world.lobby, world.own_place),
        }
    }

    fn len(&self) -> usize {
        self.order.len() - usize::from(self.own.is_some())
    }

    fn get(&self, row: usize) -> Option<&'a Person> {
        let index = self.order.get(row + usize::from(self.own.is_some_and(|own| own <= row)))?;
        self.lobby.people.get(*index as usize).map(|person| &**person)
    }

    fn row_of(&self, name: &Name) -> Option<usize> {
        if self.is_search {
            let wanted = self.lobby.index_of(name)?;
            return self.order.iter().position(|index| *index as usize == wanted);
        }
        let place = self.lobby.place_among_free_first(name)?;
        Some(place - usize::from(self.own.is_some_and(|own| own < place)))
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
        Self { selection: Selection::new(zone), chosen: None, search: None }
    }

    /// They may have left since they were chosen.
    pub(crate) fn chosen(&self) -> Option<&Name> {
        self.chosen.as_ref()
    }

    pub(crate) fn len(&self, world: &World) -> usize {
        RosterRows::of(&self.search, world).len()
    }

    /// Keeps only the names that hold `text`: first those that start with it, shortest first.
    pub(crate) fn search(&mut self, text: &str, world: &World) {
        let text = text.trim().to_lowercase();
        self.search = (!text.is_empty()).then(|| {
            let others =
                (0..).zip(&world.lobby.people).filter(|(_, person)| person.player.id != world.player.id);
            let rank = |name: &str| find(name, &text).map(|at| (at > 0, name.len()));
            let mut found: Vec<_> = others
                .filter_map(|(index, person)| {
                    let name = person.player.name.as_str();
                    Some(((rank(name)?, name), index))
                })
                .collect();
            found.sort_unstable();
            Search { lobby: world.lobby.clone(), found: found.iter().map(|(_, index)| *index).collect() }
        });
    }

    pub(crate) fn choose_first(&mut self, world: &World) {
        self.selection.index = 0;
        self.chosen = RosterRows::of(&self.search, world).get(0).map(|person| person.player.name.clone());
    }

    /// Moves the selection to wherever the chosen player now is. Returns whether they are still here.
    fn follow(&mut self, world: &World) -> bool {
        let row = self.chosen.as_ref().and_then(|name| RosterRows::of(&self.search, world).row_of(name));
        self.selection.index = row.unwrap_or(self.selection.index);
        row.is_some()
    }

    pub(crate) fn input(&mut self, input: &Input, world: &World) -> Option<Picked> {
        self.follow(world);
        let rows = RosterRows::of(&self.search, world);
        let picked = self.selection.input(input, rows.len())?;
        self.chosen = rows.get(self.selection.index).map(|person| person.player.name.clone());
        Some(picked)
    }
}

pub(crate) struct RosterView<'a> {
    pub(crate) roster: &'a mut Roster,
    /// The game whose ratings are shown.
    pub(crate) game: GameKind,
    pub(crate) focused: bool,
}

impl StatefulWidget for RosterView<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let focused = self.roster.follow(&world) && self.focused;
        let rows = RosterRows::of(&self.roster.search, &world);
        let title = GameKind::ALL.iter().map(|game| game.title().columns()).max().unwrap_or(0);
        let (widths, verbose) = match area.width {
            60.. => ([Length(22), Length(6), Min(0)], true),
            36.. => ([Min(0), Length(5), Length(title)], false),
            _ => ([Min(0), Length(0), Length(title)], false),
        };
        let row = |row| {
            let Some(Person { player, activity }) = rows.get(row) else { return Default::default() };
            let style = if player.id.is_guest() { look.muted } else { look.text };
            let bot = Span::styled(if player.bot { " (bot)" } else { "" }, look.accent);
            let unrated =
                || if player.id.is_guest() && !player.name.is_guest() { "guest" } else { "" }.to_owned();
            let rating = player.rating(self.game).map_or_else(unrated, |rating| rating.to_string());
            let rating = Span::styled(rating, look.muted);
            let mut doing = activity_line(*activity, verbose, look);
            // Without a column of its own, a rating is shown for those who can be asked to play.
            if widths[1] == Length(0) && activity.is_free() {
                doing.extend([
                    Span::raw(" ".repeat(title.saturating_sub(doing.columns() + 5).into())),
                    rating.clone(),
                ]);
            }
            [Span::styled(player.name.as_str(), style) + bot, rating.into(), doing]
        };
        Listing::new(&mut self.roster.selection, rows.len(), widths, row)
            .focused(focused)
            .render(area, buf, ui);
    }
}

pub(crate) fn activity_line(activity: Activity, verbose: bool, look: Look) -> Line<'static> {
    let (brief, style) = match activity {
        Activity::Lobby => return Span::styled("free", look.good).into(),
        Activity::Waiting(_) => ("waiting", look.accent),
        Activity::Playing(game) => (game.title(), look.muted),
        Activity::Watching(_) => ("watching", look.muted),
    };
    if verbose { Span::styled(activity.to_string(), style) } else { Span::styled(brief, style) }.into()
}
