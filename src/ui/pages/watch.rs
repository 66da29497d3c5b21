//! The matches that can be watched, best first.

use std::time::Instant;

use super::frame::{self, EmptyPage, PageFrame};
use crate::protocol::document::empty;
use crate::protocol::{Answer, Command, Event, LiveMatch, Paged, Paging, Query, words};
use crate::ui::features;
use crate::ui::prelude::*;
use crate::ui::widgets::{Listing, Selection};

const EMPTY: EmptyPage = EmptyPage { offer: &features::PLAY };

pub(super) struct Watch {
    matches: Paged<LiveMatch>,
    selection: Selection,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Watch,
    Turn(Paging),
    Back,
}

impl Watch {
    pub(super) fn new(matches: &Paged<LiveMatch>) -> Self {
        Self { matches: matches.clone(), selection: Selection::new(0) }
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(
            CHOOSE,
            Action::Watch,
            "Enter",
            if self.matches.items.is_empty() { "play" } else { "watch" },
        );
        frame::paging_keys(&mut keys, &self.matches, Action::Turn);
        keys.add('r', Action::Turn(self.matches.page), "R", "refresh");
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }

    /// The selection stays with its match.
    fn replace(&mut self, matches: Paged<LiveMatch>) {
        let chosen = self.matches.items.get(self.selection.index).map(|live| live.id);
        self.selection.index = matches.items.iter().position(|live| Some(live.id) == chosen).unwrap_or(0);
        self.matches = matches;
    }
}

fn cells(live: &LiveMatch, roomy: bool, look: Look) -> [Line<'static>; 3] {
    let players = live.players.iter().map(|(name, rating)| match rating {
        Some(rating) if roomy => format!("{name} {rating}"),
        _ => name.to_string(),
    });
    let game = if roomy { words::terms(&live.terms) } else { live.terms.game.title().to_owned() };
    let spectators =
        if live.spectators > 0 { format!("{} watching", live.spectators) } else { String::new() };
    [
        players.collect::<Vec<_>>().join(" vs ").into(),
        Line::styled(game, look.muted),
        Line::styled(spectators, look.accent).right_aligned(),
    ]
}

impl StatefulWidget for &mut Watch {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let items = &self.matches.items;
        let inner = PageFrame { title: "Watch", rows: items.len(), look }.surround(area, buf);
        if items.is_empty() {
            let empty = empty::live_matches().on_page(self.matches.page);
            return EMPTY.render(&empty.reason, inner, buf, ui);
        }
        let roomy = inner.width >= frame::ROOMY;
        let widths = if roomy {
            let terms = items.iter().map(|live| words::terms(&live.terms).columns()).max().unwrap_or(0);
            [Min(0), Length(terms.min(inner.width / 2 - 6)), Length(12)]
        } else {
            [Min(0), Length(15), Length(0)]
        };
        Listing::new(&mut self.selection, items.len(), widths, |index| cells(&items[index], roomy, look))
            .render(inner, buf, ui);
    }
}

impl Page for Watch {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        let found = frame::list_input(&self.keymap(), &mut self.selection, self.matches.items.len(), &input);
        match (found.map(|(action, _)| action), self.matches.items.get(self.selection.index)) {
            (Some(Action::Watch), Some(live)) => cx.send(Command::Watch(live.id.to_string())),
            (Some(Action::Watch), None) => EMPTY.take_offer(cx),
            (Some(Action::Turn(page)), _) => cx.send(Query::Live(page).into()),
            (Some(Action::Back), _) => cx.close(),
            _ => {}
        }
    }

    fn event(&mut self, event: &Event, _cx: &mut Context) -> bool {
        let Event::LobbySnapshot(lobby) = event else { return false };
        // The snapshot carries the first page.
        let follows = self.matches.page == Paging::default();
        let changed = follows && self.matches.items != lobby.live;
        if changed {
            self.replace(Paged { items: lobby.live.clone(), ..self.matches });
        }
        changed
    }

    fn reply(&mut self, _command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        let Ok(Answer::Live { matches, .. }) = reply else { return false };
        self.replace(matches.clone());
        true
    }
}
