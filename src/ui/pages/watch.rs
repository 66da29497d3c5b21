//! The matches that can be watched, best first.

use std::time::Instant;

use super::frame;
use crate::protocol::{self, Answer, Command, Event, LiveMatch, Paged, Query, words};
use crate::ui::kit::{CHOOSE, Canvas, Context, Hint, Input, Keymap, List, Page, Picked, Reply, World};

pub(in crate::ui) struct Watch {
    matches: Paged<LiveMatch>,
    list: List,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Watch,
    Turn(protocol::Paging),
    Back,
}

impl Watch {
    pub(in crate::ui) fn new(matches: &Paged<LiveMatch>) -> Self {
        Self { matches: matches.clone(), list: List::new(0) }
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        if !self.matches.items.is_empty() {
            keys.add(CHOOSE, Action::Watch, "Enter", "watch");
        }
        frame::paging_keys(&mut keys, &self.matches, Action::Turn);
        keys.add('r', Action::Turn(self.matches.page), "R", "refresh");
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }

    /// The selection stays with its match.
    fn replace(&mut self, matches: Paged<LiveMatch>) {
        let chosen = self.matches.items.get(self.list.selected).map(|live| live.id);
        self.list.selected = matches.items.iter().position(|live| Some(live.id) == chosen).unwrap_or(0);
        self.matches = matches;
    }
}

fn draw_row(row: &mut Canvas, live: &LiveMatch) {
    let (look, roomy) = (row.look, row.width() >= 68);
    let players = live.players.iter().map(|(name, rating)| match rating {
        Some(rating) if roomy => format!("{name} {rating}"),
        _ => name.to_string(),
    });
    let game_x = if roomy { row.width() - 36 } else { row.width() - 9 };
    row.fitted(0, 0, game_x - 1, &players.collect::<Vec<_>>().join(" vs "), look.text);
    if !roomy {
        row.right(row.width(), 0, live.terms.game.id(), look.muted);
        return;
    }
    let spectators =
        if live.spectators > 0 { format!(" {} watching", live.spectators) } else { String::new() };
    let end = row.right(row.width(), 0, &spectators, look.accent);
    row.fitted(game_x, 0, end - game_x, &words::terms(&live.terms), look.muted);
}

impl Page for Watch {
    fn draw(&mut self, canvas: &mut Canvas, _world: &World) {
        let (items, mut inside) = (&self.matches.items, frame::page(canvas, "Watch"));
        if items.is_empty() {
            frame::empty(&mut inside, "Nobody is playing just now. Matches appear here as they start.");
        }
        self.list.draw(&mut inside, items.len(), true, |row, index| draw_row(row, &items[index]));
    }

    fn hints(&self, _world: &World, _now: Instant) -> Vec<Hint> {
        self.keymap().into_hints()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        let clicked = self.list.input(&input, self.matches.items.len()) == Some(Picked::Clicked);
        let action =
            if clicked { Some(Action::Watch) } else { self.keymap().find(&input).map(|(action, _)| action) };
        match (action, self.matches.items.get(self.list.selected)) {
            (Some(Action::Watch), Some(live)) => cx.send(Command::Watch(live.id.to_string())),
            (Some(Action::Turn(page)), _) => cx.send(Query::Live(page).into()),
            (Some(Action::Back), _) => cx.close(),
            _ => {}
        }
    }

    fn event(&mut self, event: &Event, _cx: &mut Context) -> bool {
        let Event::LobbySnapshot(crowd) = event else { return false };
        // The crowd carries the first page.
        let follows = self.matches.page == protocol::Paging::default();
        let changed = follows && self.matches.items != crowd.live;
        if changed {
            self.replace(Paged { items: crowd.live.clone(), ..self.matches });
        }
        changed
    }

    fn reply(&mut self, _command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        let Ok(Answer::Live(matches)) = reply else { return false };
        self.replace(matches.clone());
        true
    }
}
