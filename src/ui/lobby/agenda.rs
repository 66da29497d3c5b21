//! What the player waits for, their unseen results, their matches under way, and tournaments.

use std::sync::Arc;
use std::time::Duration;

use super::border_keys::BorderKeys;
use super::button;
use super::layout::{Panel, Rows};
use crate::protocol::{
    Command, MatchSummary, OwnMatch, Paging, Pending, Query, QuickTerms, Terms, TournamentCard,
    TournamentStatus, words,
};
use crate::ui::pages::summary;
use crate::ui::prelude::*;
use crate::ui::widgets::{Listing, Selection};

/// A row of "Your matches".
#[derive(Clone, Copy)]
pub(super) enum AgendaItem<'a> {
    Pending(&'a Pending),
    Seeking(QuickTerms),
    Result(&'a MatchSummary),
    Match(&'a OwnMatch),
    Tournament(&'a TournamentCard),
}

impl<'a> AgendaItem<'a> {
    pub(super) fn all(world: &'a World) -> impl Iterator<Item = Self> {
        let agenda = &world.agenda;
        let waiting = agenda.pending.iter().map(Self::Pending).chain(agenda.seeking.map(Self::Seeking));
        let is_new = |card: &&Arc<TournamentCard>| agenda.tournaments.iter().all(|own| own.code != card.code);
        let tournaments = agenda.tournaments.iter().chain(world.lobby.tournaments.iter().filter(is_new));
        let matches = world.results.iter().map(Self::Result).chain(agenda.matches.iter().map(Self::Match));
        waiting.chain(matches).chain(tournaments.map(|card| Self::Tournament(card)))
    }

    pub(super) fn open(self, cx: &mut Context) {
        match self {
            Self::Result(MatchSummary { id, .. }) | Self::Match(OwnMatch { id, .. }) => {
                cx.send(Command::Resume(Some(id.to_string())))
            }
            Self::Pending(_) | Self::Seeking(_) => cx.open(Destination::Waiting),
            Self::Tournament(card) => cx.send(Query::Standings(card.code, Paging::default()).into()),
        }
    }

    fn company(self, look: Look) -> String {
        match self {
            Self::Pending(Pending { code: Some(code), awaited, .. }) if awaited.is_empty() => {
                code.to_string()
            }
            Self::Pending(pending) => words::list(&pending.awaited, "and"),
            Self::Seeking(_) => "anyone".to_owned(),
            Self::Result(result) => summary::opponents(result),
            Self::Match(own) => words::list(&own.opponents, "and"),
            Self::Tournament(card) => format!("{} {}", look.glyphs.star, card.plan.title()),
        }
    }

    fn terms(self) -> Terms {
        match self {
            Self::Pending(Pending { terms, .. })
            | Self::Result(MatchSummary { terms, .. })
            | Self::Match(OwnMatch { terms, .. }) => *terms,
            Self::Seeking(wanted) => wanted.terms,
            Self::Tournament(card) => card.plan.terms,
        }
    }

    fn state(self, look: Look) -> Span<'static> {
        match self {
            Self::Pending(pending) if !pending.awaited.is_empty() => Span::styled("invited", look.accent),
            Self::Pending(_) | Self::Seeking(_) => Span::styled("waiting", look.accent),
            Self::Result(result) => summary::verdict(result, look),
            Self::Match(own) if own.solo => Span::styled("paused", look.muted),
            Self::Match(OwnMatch { your_move: true, deadline: Some(at), .. }) => {
                Span::styled(format!("move in {}", words::duration(words::until(*at))), look.notable)
            }
            Self::Match(own) if own.your_move => Span::styled("your move", look.notable),
            Self::Match(_) => Span::styled("their move", look.muted),
            Self::Tournament(card) => Span::styled(rough_progress(card), look.accent),
        }
    }
}

/// In minutes at the least: seconds would send every lobby a frame for each.
fn rough_progress(card: &TournamentCard) -> String {
    let Some(left) = card.due.map(words::until) else { return card.progress() };
    let left = match left.as_secs().div_ceil(60) {
        minutes @ ..120 => format!("{minutes} min"),
        _ => words::duration(left),
    };
    if card.status == TournamentStatus::Open { format!("in {left}") } else { format!("{left} left") }
}

pub(super) struct MatchesPanel<'a> {
    pub(super) selection: &'a mut Selection,
    pub(super) focus: Panel,
}

impl MatchesPanel<'_> {
    pub(super) fn rows(world: &World) -> Rows {
        match AgendaItem::all(world).take(10).count() as u16 {
            0 => Rows::NONE,
            count => Rows { least: 3, wanted: count.min(4) + 2, roomy: count + 2 },
        }
    }
}

impl StatefulWidget for MatchesPanel<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let world = ui.world();
        let focused = self.focus == Panel::Matches;
        let items: Vec<_> = AgendaItem::all(&world).collect();
        let has_matches = !matches!(items.first(), Some(AgendaItem::Tournament(_)));
        let inner = panel(if has_matches { "Your matches" } else { "Tournaments" }, focused, look)
            .surround(area, buf);
        if items.iter().any(|item| matches!(item, AgendaItem::Tournament(card) if card.due.is_some())) {
            ui.wake_at(ui.now + Duration::from_secs(30));
        }
        let state = items.iter().map(|item| item.state(look).columns()).max().unwrap_or(0);
        let roomy = inner.width >= 56;
        let row = |index: usize| {
            let item = items[index];
            let terms = items[index].terms();
            let game = if roomy { words::terms(&terms) } else { terms.game.title().to_owned() };
            [
                item.company(look).into(),
                Line::styled(game, look.muted),
                item.state(look).into_right_aligned_line(),
            ]
        };
        let game = if roomy { 26 } else { 15 * u16::from(has_matches) };
        let widths = [Min(0), Length(game), Length(state + 1)];
        Listing::new(self.selection, items.len(), widths, row).focused(focused).render(inner, buf, ui);

        let keys = [
            world.is_waiting().then_some(("C", "cancel", button('c').into())),
            (!world.results.is_empty()).then_some(("D", "dismiss", button('d').into())),
            (self.focus == Panel::Play).then_some(("Tab", "choose", Key::Tab.into())),
        ];
        if self.focus != Panel::Chat {
            BorderKeys(&Vec::from_iter(keys.into_iter().flatten())).render(area, buf, ui);
        }
    }
}
