//! The five tabs, and the rows that each lists.

use std::sync::Arc;

use super::challenges::OpenChallenge;
use super::item::{Item, ItemId};
use crate::games::GameKind;
use crate::protocol::{Person, TournamentCard};
use crate::ui::features::{self, Feature};
use crate::ui::prelude::*;

/// The People tab lists this many. "Invite a player by name" searches them all.
pub(super) const PEOPLE_LISTED: usize = 40;
/// The Compete tab lists this many challenges, and this many matches to watch. Each list has a page for the rest.
pub(super) const MATCHES_LISTED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tab {
    Play,
    Learn,
    Compete,
    People,
    You,
}

/// Rows under a heading.
pub(super) struct Section<'a> {
    pub(super) title: &'static str,
    pub(super) items: Vec<Item<'a>>,
}

impl<'a> Section<'a> {
    fn new(title: &'static str, items: impl IntoIterator<Item = Item<'a>>) -> Self {
        Self { title, items: items.into_iter().collect() }
    }

    fn empty(title: &'static str) -> Self {
        Self::new(title, [])
    }

    /// Adds those of `features` that are on offer.
    fn and(mut self, features: &[&'static Feature], world: &World) -> Self {
        let offered = features.iter().filter(|feature| feature.is_offered(world));
        self.items.extend(offered.map(|feature| Item::Feature(feature)));
        self
    }
}

impl Tab {
    /// The tabs that this player has, in order.
    pub(super) fn all(world: &World) -> &'static [Self] {
        if world.has_server() {
            &[Self::Play, Self::Learn, Self::Compete, Self::People, Self::You]
        } else {
            &[Self::Play, Self::Learn, Self::You]
        }
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Play => "Play",
            Self::Learn => "Learn",
            Self::Compete => "Compete",
            Self::People => "People",
            Self::You => "You",
        }
    }

    /// None of them is empty.
    pub(super) fn sections(self, world: &World) -> Vec<Section<'_>> {
        let mut sections = match self {
            Self::Play => play(world),
            Self::Learn => learn(world),
            Self::Compete => compete(world),
            Self::People => people(world),
            Self::You => you(world),
        };
        sections.retain(|section| !section.items.is_empty());
        sections
    }

    /// How many things wait there: for the player to act, or for anybody to join.
    pub(super) fn waiting(self, world: &World) -> usize {
        match self {
            Self::Play => world.agenda.invitations.len() + world.awaiting_move(None).len(),
            Self::Compete => OpenChallenge::all(world).count() + others_tournaments(world).count(),
            Self::Learn | Self::People | Self::You => 0,
        }
    }

    /// The row that the player most likely came for. Without one, that is the first.
    pub(super) fn likely_item(self, world: &World) -> Option<ItemId> {
        let item = match self {
            Self::Play => {
                // Enter on the game's own row would start a second match beside one that was kept for later.
                let kept =
                    || world.agenda.matches.iter().find(|own| own.solo && own.terms.game == world.game());
                let own = world.awaiting_move(None).first().copied().or_else(kept);
                own.map_or(Item::Computer(world.game()), Item::Match)
            }
            Self::Learn => Item::Course(world.game()),
            Self::Compete | Self::People | Self::You => return None,
        };
        Some(item.id())
    }
}

/// The listed tournaments that the player has no part in.
fn others_tournaments(world: &World) -> impl Iterator<Item = &Arc<TournamentCard>> {
    world.lobby.tournaments.iter().filter(|card| world.tournament(Some(card.code)).is_none())
}

/// Everybody but the player, those who are free first.
pub(super) fn others_free_first(world: &World) -> impl Iterator<Item = &Person> {
    let people = world.lobby.free_first().iter().filter_map(|index| world.lobby.people.get(*index as usize));
    people.map(Arc::as_ref).filter(|person| person.player.id != world.player.id)
}

/// What waits for the player comes first, and then what the player waits for.
fn agenda(world: &World) -> Section<'_> {
    let agenda = &world.agenda;
    let (due, other): (Vec<_>, Vec<_>) = agenda.matches.iter().partition(|own| own.your_move && !own.solo);
    let title = if due.is_empty() { "Your open matches" } else { "Waiting for you" };
    let mut section = Section::new(title, due.into_iter().map(Item::Match));
    section.items.extend(world.results.iter().map(Item::Result));
    section = section.and(&[&features::DISMISS], world);
    section.items.extend(agenda.pending.iter().map(Item::Pending).chain(agenda.seeking.map(Item::Seeking)));
    section = section.and(&[&features::CANCEL], world);
    section.items.extend(agenda.tournaments.iter().map(|card| Item::Tournament(card)));
    section.items.extend(other.into_iter().map(Item::Match));
    section
}

fn play(world: &World) -> Vec<Section<'_>> {
    use features::{INVITE, JOIN, LEVELS, QUICK_MATCH, SEND_LINK, SHARE_KEYBOARD};
    let games = GameKind::ALL.iter().copied().map(Item::Computer);
    vec![
        // A section of their own keeps the first in view, however far the list of matches is scrolled.
        Section::new("Invitations", world.agenda.invitations.iter().map(Item::Invitation)),
        agenda(world),
        Section::new("Play the computer", games).and(&[&LEVELS], world),
        Section::empty("Play a person")
            .and(&[&INVITE, &SEND_LINK, &QUICK_MATCH, &SHARE_KEYBOARD, &JOIN], world),
    ]
}

fn learn(world: &World) -> Vec<Section<'_>> {
    use features::{
        CALENDAR, DAILY_PUZZLE, EXPLORE, FAILED_PUZZLES, LESSONS, PUZZLE, PUZZLE_RUN, REVIEW, THEMES,
    };
    let courses = GameKind::ALL.iter().copied().map(Item::Course);
    vec![
        Section::new("Lessons", courses).and(&[&LESSONS], world),
        Section::empty("Puzzles")
            .and(&[&DAILY_PUZZLE, &PUZZLE, &THEMES, &FAILED_PUZZLES, &PUZZLE_RUN, &CALENDAR], world),
        Section::empty("Study").and(&[&REVIEW, &EXPLORE], world),
    ]
}

fn compete(world: &World) -> Vec<Section<'_>> {
    use features::{
        CHALLENGES, COMPUTER_LEADERBOARD, LEADERBOARD, NEW_TOURNAMENT, POST_CHALLENGE, TOURNAMENTS, WATCH,
    };
    let lobby = &world.lobby;
    let tournaments =
        world.agenda.tournaments.iter().chain(others_tournaments(world)).map(|card| Item::Tournament(card));

    let mut challenges = Section::new("Open challenges", OpenChallenge::all(world).map(Item::Challenge));
    if challenges.items.len() > MATCHES_LISTED {
        challenges.items.truncate(MATCHES_LISTED);
        challenges.items.push(Item::Feature(&CHALLENGES));
    }
    let live = lobby.live.iter().take(MATCHES_LISTED).map(Item::Live);
    let title = if lobby.recent.is_empty() { "Watch" } else { "Watch, or see a recent result" };
    let mut watch = Section::new(title, live).and(&[&WATCH], world);
    watch.items.extend(lobby.recent.iter().map(|result| Item::Recent(result)));
    vec![
        Section::empty("Leaderboards").and(&[&LEADERBOARD, &COMPUTER_LEADERBOARD], world),
        Section::new("Tournaments", tournaments).and(&[&NEW_TOURNAMENT, &TOURNAMENTS], world),
        challenges.and(&[&POST_CHALLENGE], world),
        watch,
    ]
}

fn people(world: &World) -> Vec<Section<'_>> {
    use features::{BLOCK, BRING_FRIEND, INVITE, REPORT, RIVALS};
    let talk = world.welcome.chat.then_some(Item::Talk);
    vec![
        Section::new("Meet people", talk).and(&[&INVITE, &BRING_FRIEND, &RIVALS, &BLOCK, &REPORT], world),
        Section::new("Here now", others_free_first(world).take(PEOPLE_LISTED).map(Item::Person)),
    ]
}

fn you(world: &World) -> Vec<Section<'_>> {
    use features::{
        ACCOUNT, COMMANDS, EXPORT, FEEDBACK, HISTORY, PASS, PROFILE, QUIT, RENAME, RULES, SETTINGS,
    };
    vec![
        Section::empty("Your games").and(&[&PROFILE, &HISTORY, &EXPORT], world),
        Section::empty("Your set-up").and(&[&SETTINGS, &RENAME, &PASS, &ACCOUNT], world),
        Section::empty("Help").and(&[&RULES, &COMMANDS, &FEEDBACK, &QUIT], world),
    ]
}
