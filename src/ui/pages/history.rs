//! A player's finished matches, each of which can be replayed.

use std::time::Instant;

use super::frame::{self, EmptyPage, PageFrame};
use super::summary;
use crate::protocol::document::empty;
use crate::protocol::{Answer, Command, MatchSummary, Name, Paged, Paging, Query, words};
use crate::ui::features;
use crate::ui::prelude::*;
use crate::ui::widgets::{Listing, Selection};

const EMPTY: EmptyPage = EmptyPage { offer: &features::PLAY };

pub(super) struct History {
    name: Name,
    matches: Paged<MatchSummary>,
    selection: Selection,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Replay,
    Review,
    Turn(Paging),
    Back,
}

impl History {
    pub(super) fn new(name: &Name, matches: &Paged<MatchSummary>) -> Self {
        Self { name: name.clone(), matches: matches.clone(), selection: Selection::new(0) }
    }

    fn chosen(&self) -> Option<&MatchSummary> {
        self.matches.items.get(self.selection.index)
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        if let Some(chosen) = self.chosen() {
            keys.add(CHOOSE, Action::Replay, "Enter", "replay").about("Step through the match");
            if chosen.terms.game.has_review_for(chosen.seats.len()) {
                keys.add('v', Action::Review, "V", "review").about("See where it was won and lost");
            }
        } else {
            keys.add(CHOOSE, Action::Replay, "Enter", "play");
        }
        frame::paging_keys(&mut keys, &self.matches, Action::Turn);
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }
}

/// The result, the opponents, the game and when.
fn cells(result: &MatchSummary, when: &str, roomy: bool, look: Look) -> [Line<'static>; 4] {
    let mut verdict = summary::verdict(result, look);
    if let Some(change) = result.outcome.ratings.iter().find(|it| roomy && Some(it.seat) == result.own_seat) {
        verdict.content = format!("{verdict} {:+}", change.after.points - change.before.points).into();
    }
    let size = result.terms.size.filter(|_| roomy).map_or(String::new(), |size| format!(" {size}"));
    let game = Line::styled(format!("{}{size}", result.terms.game.title()), look.muted);
    let when = Line::styled(when.to_owned(), look.faint).right_aligned();
    [verdict.into(), summary::opponents(result).into(), game, when]
}

fn details(result: &MatchSummary, look: Look) -> [Line<'static>; 2] {
    let score: Vec<_> = result.score.iter().map(u8::to_string).collect();
    let score = if result.terms.to > 1 { format!(", {}", score.join("-")) } else { String::new() };
    let hinted = if result.hinted { ", with hints" } else { "" };
    [
        format!("  {}{score}{hinted}", words::outcome(&result.terms, &result.seats, &result.outcome)).into(),
        Line::styled(format!("  {}, match {}", words::terms(&result.terms), result.id), look.muted),
    ]
}

impl StatefulWidget for &mut History {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let items = &self.matches.items;
        let title = match self.matches.page.number {
            1 => format!("History of {}", self.name),
            page => format!("History of {}, page {page}", self.name),
        };
        let inner = PageFrame { title: &title, rows: items.len() + 3, look }.surround(area, buf);
        let Some(chosen) = self.chosen() else {
            let empty = empty::history(&self.name).on_page(self.matches.page);
            return EMPTY.render(&empty.reason, inner, buf, ui);
        };
        let [list, below] = Layout::vertical([Min(0), Length(2)]).spacing(1).areas(inner);
        Text::from_iter(details(chosen, look).map(|line| ellipsize(line, below.width, look)))
            .render(below, buf);
        let roomy = inner.width >= frame::ROOMY;
        let verdict = items.iter().map(|result| summary::verdict(result, look).columns()).max().unwrap_or(0);
        let widths = if roomy {
            [Length(verdict.max(10)), Min(0), Length(19), Length(14)]
        } else {
            [Length(verdict), Min(0), Length(15), Length(0)]
        };
        let times: Vec<_> = items.iter().map(|result| ui.time_since(result.ended)).collect();
        let row = |index: usize| cells(&items[index], &times[index], roomy, look);
        Listing::new(&mut self.selection, items.len(), widths, row).render(list, buf, ui);
    }
}

impl Page for History {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        let found = frame::list_input(&self.keymap(), &mut self.selection, self.matches.items.len(), &input);
        match (found.map(|(action, _)| action), self.chosen().map(|chosen| chosen.id)) {
            (Some(Action::Replay), Some(id)) => cx.send(Query::Replay(Some(id)).into()),
            (Some(Action::Replay), None) => EMPTY.take_offer(cx),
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
