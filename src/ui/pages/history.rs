//! A player's finished matches, each of which can be replayed.

use std::time::Instant;

use jiff::Timestamp;

use super::{frame, summary};
use crate::protocol::{self, Answer, Command, MatchSummary, Name, Paged, Query, words};
use crate::ui::kit::{CHOOSE, Canvas, Context, Hint, Input, Keymap, List, Page, Picked, Reply, World};

pub(in crate::ui) struct History {
    name: Name,
    matches: Paged<MatchSummary>,
    list: List,
    fetched: Timestamp,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Replay,
    Review,
    Turn(protocol::Paging),
    Back,
}

impl History {
    pub(in crate::ui) fn new(name: &Name, matches: &Paged<MatchSummary>) -> Self {
        Self { name: name.clone(), matches: matches.clone(), list: List::new(0), fetched: Timestamp::now() }
    }

    fn chosen(&self) -> Option<&MatchSummary> {
        self.matches.items.get(self.list.selected)
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        if let Some(chosen) = self.chosen() {
            keys.add(CHOOSE, Action::Replay, "Enter", "replay").help("Step through the match");
            if chosen.terms.game.has_review() && chosen.seats.len() == 2 {
                keys.add('v', Action::Review, "V", "review").help("See where it was won and lost");
            }
        }
        frame::paging_keys(&mut keys, &self.matches, Action::Turn);
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }
}

fn draw_row(row: &mut Canvas, result: &MatchSummary, now: Timestamp) {
    let look = row.look;
    let (verdict, style) = summary::verdict(result, look);
    let roomy = row.width() >= 68;
    let end = row.text(0, 0, if roomy || verdict.len() < 6 { verdict } else { "-" }, style);
    let game = result.terms.game;
    if !roomy {
        let x = row.right(row.width(), 0, game.id(), look.muted);
        row.fitted(6, 0, x - 7, &summary::opponents(result), look.text);
        return;
    }
    if let Some(change) = result.outcome.ratings.iter().find(|change| Some(change.seat) == result.own_seat) {
        row.text(end + 1, 0, &format!("{:+}", change.after.points - change.before.points), style);
    }
    let game_x = row.width() - 35;
    row.fitted(11, 0, game_x - 12, &summary::opponents(result), look.text);
    let end = row.text(game_x, 0, game.title(), look.muted);
    row.text(end + 1, 0, &result.terms.size.map_or(String::new(), |size| size.to_string()), look.muted);
    row.right(row.width(), 0, &words::ago(result.ended, now), look.faint);
}

impl Page for History {
    fn draw(&mut self, canvas: &mut Canvas, _world: &World) {
        let title = match self.matches.page.number {
            1 => format!("History of {}", self.name),
            page => format!("History of {}, page {page}", self.name),
        };
        let mut inside = frame::page(canvas, &title);
        let look = inside.look;
        let Some(chosen) = self.chosen() else {
            let text = match self.name.is_guest() {
                true => "A guest has no history. A key keeps one: ssh-keygen -t ed25519",
                false => "No finished matches yet.",
            };
            return frame::empty(&mut inside, text);
        };
        let (rows, detail) = inside.area().split_top(inside.height() - 3);
        let score: Vec<_> = chosen.score.iter().map(u8::to_string).collect();
        let score = if chosen.terms.to > 1 { format!(", {}", score.join("-")) } else { String::new() };
        let hinted = if chosen.hinted { ", with hints" } else { "" };
        inside.line(
            2,
            detail.y + 1,
            &format!("{}{score}{hinted}", words::outcome(&chosen.seats, &chosen.outcome)),
            look.text,
        );
        inside.line(
            2,
            detail.y + 2,
            &format!("{}, match {}", words::terms(&chosen.terms), chosen.id),
            look.muted,
        );
        let items = &self.matches.items;
        self.list.draw(&mut inside.within(rows), items.len(), true, |row, index| {
            draw_row(row, &items[index], self.fetched)
        });
    }

    fn hints(&self, _world: &World, _now: Instant) -> Vec<Hint> {
        self.keymap().into_hints()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        let clicked = self.list.input(&input, self.matches.items.len()) == Some(Picked::Clicked);
        let action =
            if clicked { Some(Action::Replay) } else { self.keymap().find(&input).map(|(action, _)| action) };
        match (action, self.chosen().map(|chosen| chosen.id)) {
            (Some(Action::Replay), Some(id)) => cx.send(Query::Replay(id).into()),
            (Some(Action::Review), id) => cx.send(Query::Review { id, round: None }.into()),
            (Some(Action::Turn(page)), _) => {
                cx.send(Query::History { name: Some(self.name.clone()), page }.into())
            }
            (Some(Action::Back), _) => cx.close(),
            _ => {}
        }
    }

    fn reply(&mut self, _command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        let Ok(Answer::History { name, matches }) = reply else { return false };
        *self = Self::new(name, matches);
        true
    }
}
