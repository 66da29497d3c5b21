//! The hands, the deck and the pile.

use super::card::{self, CardBack, CardEdge, CardFace};
use super::geometry::{EARLIER_DISCARDS, Geometry, Side};
use super::{MOVES, choices};
use crate::games::three::{self, Action, Card, Source};
use crate::games::{Move, Seat};
use crate::ui::boards::{Board, Scene, ZONE};
use crate::ui::prelude::*;

const SLIDE_FRAMES: u16 = 4;

pub(super) struct Spread<'a> {
    pub(super) view: &'a three::View,
    pub(super) scene: &'a Scene<'a>,
}

/// The card of the last move, while it is still on its way.
struct Sliding {
    area: Rect,
    /// `None` is face down.
    card: Option<Card>,
    /// The place in a hand that stays empty meanwhile; a discard has none.
    lands_in: Option<(Seat, usize)>,
}

impl Spread<'_> {
    fn near(&self) -> Seat {
        self.view.viewer().unwrap_or(Seat::FIRST)
    }

    fn side(&self, seat: Seat) -> Side {
        if seat == self.near() { Side::Near } else { Side::Far }
    }

    fn sliding(&self, at: Geometry, ui: &mut Ui) -> Option<Sliding> {
        let log = self.view.log();
        let (from, to, lands_in, card) = match *log.strip_suffix(&[Action::Reshuffled]).unwrap_or(log) {
            _ if self.view.status().is_over() => return None,
            [.., Action::Discarded { seat, place, card }] => {
                (at.place(self.side(seat), place.into()), at.discard(self.side(seat)), None, Some(card))
            }
            [.., Action::Discarded { place, .. }, Action::Drew { seat, source, card }] => {
                let (from, card) =
                    if source == Source::Hidden { (at.deck(), None) } else { (at.pile(), card) };
                (from, at.place(self.side(seat), place.into()), Some((seat, place.into())), card)
            }
            _ => return None,
        };
        let left = i32::from(SLIDE_FRAMES - self.scene.frame(ui, 45, SLIDE_FRAMES)?);
        // It slows as it lands.
        let behind = |from: u16, to: u16| {
            (i32::from(from) - i32::from(to)) * left.pow(2) / i32::from(SLIDE_FRAMES + 1).pow(2)
        };
        Some(Sliding {
            area: to.offset(Offset::new(behind(from.x, to.x), behind(from.y, to.y))),
            card,
            lands_in,
        })
    }

    fn render_hand(&self, at: Geometry, buf: &mut Buffer, seat: Seat, gap: Option<usize>, ui: &mut Ui) {
        let Self { view, scene } = self;
        let look = ui.look;
        let side = self.side(seat);
        let name = Span::styled(scene.name(seat), scene.hue(seat).ink.bold());
        ellipsize(name, at.name(side).width, look).right_aligned().render(at.name(side), buf);

        let turning = view.status().is_over() && view.viewer() != Some(seat);
        let turned = if turning { scene.frame(ui, 160, 4).unwrap_or(4) } else { 4 };
        let hand = view.hand(seat).filter(|_| !scene.covered).unwrap_or_default();
        let winning = view.winning_rank().filter(|_| view.status().winner() == Some(seat) && turned == 4);
        for (place, card) in (0..).zip(hand) {
            let area = at.place(side, place);
            match card.filter(|_| place < turned) {
                _ if gap == Some(place.into()) => card::empty_place(look).render(area, buf),
                Some(card) => {
                    let advised =
                        side == Side::Near && scene.advice == Some(MOVES[usize::from(place)].into());
                    CardFace::new(card, look)
                        .gilded(advised || winning == Some(card.rank()))
                        .render(area, buf);
                }
                None => CardBack(look).render(area, buf),
            }
        }
    }

    fn render_middle(&self, at: Geometry, buf: &mut Buffer, look: Look) {
        CardBack(look).render(at.deck(), buf);
        for (depth, card) in (0..EARLIER_DISCARDS).zip(self.view.discards().iter().rev().skip(1)) {
            CardEdge(*card, look).render(at.earlier_discard(depth), buf);
        }
        match self.view.revealed() {
            Some(card) => CardFace::new(card, look).render(at.pile(), buf),
            None => card::empty_place(look).render(at.pile(), buf),
        }
        let [far, rule, near] = Layout::vertical([1; 3]).areas(at.score());
        Fill::new(look.glyphs.line.horizontal).style(look.border).render(rule, buf);
        for (row, seat) in [(far, self.near().other()), (near, self.near())] {
            ellipsize(Span::styled(self.scene.name(seat), look.muted), row.width.saturating_sub(2), look)
                .render(row, buf);
            let score =
                Span::styled(self.scene.score[seat.index() % 2].to_string(), self.scene.hue(seat).ink.bold());
            score.into_right_aligned_line().render(row, buf);
        }
    }

    fn render_labels(&self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let Self { view, scene } = self;
        let look = ui.look;
        let at = Geometry::filling(area);
        let mut label_under = |card: Rect, label: Line| {
            let x = (card.x + card.width / 2).saturating_sub(label.columns() / 2);
            let row = Rect::new(x, card.bottom(), label.columns(), 1).clamp(area);
            label.render(row, buf);
            row
        };
        let aim = scene.cursor.filter(|_| scene.active).map(|cursor| view.aim(cursor));
        for (index, play) in MOVES.into_iter().enumerate() {
            let count = |word, count| match at.is_small() {
                true => format!(" {count}"),
                false => format!(" {word} {} {count}", look.glyphs.separator),
            };
            let (card, about) = match play {
                three::Move::Discard(_) if view.viewer().is_none() => continue,
                three::Move::Discard(place) => (at.place(Side::Near, place.into()), String::new()),
                three::Move::Draw(Source::Hidden) => (at.deck(), count("hidden", view.deck())),
                three::Move::Draw(Source::Revealed) => (at.pile(), count("revealed", view.discards().len())),
            };
            let is_open = scene.active && choices(view).contains(&play);
            let play = Move::from(play);
            let style = match () {
                () if scene.advice == Some(play) => look.gold.solid,
                () if aim == Some(play) => look.selection,
                () if is_open => look.key,
                () => look.faint,
            };
            let cap = Span::styled(format!("[{play}]").to_uppercase(), style);
            let label = label_under(card, cap + Span::styled(about, look.muted));
            for part in [card, label].into_iter().filter(|_| is_open) {
                ui.clickable(part, Target::new(ZONE, index));
            }
        }
        // Under small cards the word would run on from "[4]", and seem to be that key's meaning.
        if view.pending().is_some() && view.status().turn() == Some(self.near()) && !at.is_small() {
            label_under(at.discard(Side::Near), Line::styled("discard", look.faint));
        }
    }
}

impl StatefulWidget for Spread<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let view = self.view;
        let look = ui.look;
        let at = Geometry::filling(area);
        let sliding = self.sliding(at, ui);
        self.render_middle(at, buf, look);
        for seat in [self.near().other(), self.near()] {
            let awaited = sliding.as_ref().and_then(|it| it.lands_in).filter(|(owner, _)| *owner == seat);
            self.render_hand(at, buf, seat, awaited.map(|(_, place)| place).or(view.gap(seat)), ui);
        }
        let discard = view.pending().zip(view.status().turn());
        let discard = discard.map(|(card, seat)| (at.discard(self.side(seat)), Some(card)));
        match sliding.map(|sliding| (sliding.area, sliding.card)).or(discard) {
            Some((area, Some(card))) => CardFace::new(card, look).render(area, buf),
            Some((area, None)) => CardBack(look).render(area, buf),
            None => {}
        }
        self.render_labels(area, buf, ui);
    }
}
