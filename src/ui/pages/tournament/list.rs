//! The player's own tournaments, and the listed ones.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::protocol::document::empty;
use crate::protocol::{Answer, Command, Query, TournamentCard, words};
use crate::ui::features;
use crate::ui::pages::frame::{self, EmptyPage, PageFrame};
use crate::ui::prelude::*;
use crate::ui::widgets::{Listing, Selection};

const EMPTY: EmptyPage = EmptyPage { offer: &features::NEW_TOURNAMENT };
/// How often the times in the list are looked at again.
const REFRESH: Duration = Duration::from_secs(1);

pub(in crate::ui::pages) struct TournamentList {
    cards: Vec<Arc<TournamentCard>>,
    selection: Selection,
}

#[derive(Clone, Copy)]
enum Action {
    Step,
    Open,
    Create,
    Join,
    Back,
}

impl TournamentList {
    pub(in crate::ui::pages) fn new(cards: &[Arc<TournamentCard>]) -> Self {
        Self { cards: cards.to_vec(), selection: Selection::new(0) }
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(CHOOSE, Action::Open, "Enter", "open").in_footer = !self.cards.is_empty();
        keys.add('n', Action::Create, "N", "new").about(features::NEW_TOURNAMENT.name).essential();
        keys.add('e', Action::Join, "E", "enter a code").about("Enter a tournament by its code");
        frame::list_keys(&mut keys, Action::Step);
        frame::back_keys(&mut keys, Action::Back);
        keys
    }
}

impl StatefulWidget for &mut TournamentList {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let cards = &self.cards;
        let inner = PageFrame { title: "Tournaments", rows: cards.len(), look }.surround(area, buf);
        if cards.is_empty() {
            return EMPTY.render(&empty::tournaments().reason, inner, buf, ui);
        }
        if cards.iter().any(|card| card.due.is_some() && !card.status.is_over()) {
            ui.wake_at(ui.now + REFRESH);
        }
        let roomy = |columns| Length(if inner.width >= frame::ROOMY { columns } else { 0 });
        let row = |index: usize| {
            let card = &cards[index];
            let style = if card.status.is_over() { look.muted } else { look.accent };
            [
                card.plan.title().into(),
                Line::styled(card.plan.terms.game.title(), look.muted),
                Line::styled(words::count(card.entrants, "player"), look.muted).right_aligned(),
                Line::styled(card.progress(), style).right_aligned(),
            ]
        };
        let progress = cards.iter().map(|card| card.progress().columns()).max().unwrap_or(0);
        Listing::new(
            &mut self.selection,
            cards.len(),
            [Min(0), roomy(15), roomy(13), Length(progress + 1)],
            row,
        )
        .render(inner, buf, ui);
    }
}

impl Page for TournamentList {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        let found = frame::list_input(&self.keymap(), &mut self.selection, self.cards.len(), &input);
        match (found.map(|(action, _)| action), self.cards.get(self.selection.index)) {
            (Some(Action::Open), Some(card)) => {
                cx.send(Query::Standings(Some(card.code), Default::default()).into())
            }
            (Some(Action::Create), _) | (Some(Action::Open), None) => EMPTY.take_offer(cx),
            (Some(Action::Join), _) => cx.open(Destination::Prompt(Question::JoinCode)),
            (Some(Action::Back), _) => cx.close(),
            _ => {}
        }
    }

    fn reply(&mut self, _command: &Command, reply: Reply, _cx: &mut Context) -> bool {
        let Ok(Answer::Tournaments(cards)) = reply else { return false };
        self.cards.clone_from(cards);
        true
    }

    fn uncovered(&mut self, cx: &mut Context) {
        cx.send(Query::Tournaments.into());
    }
}
