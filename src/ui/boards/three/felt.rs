//! Where the cards lie.

use super::{MOVES, card};
use crate::games::three::{self, Action, Card, Source};
use crate::games::{Move, Seat};
use crate::ui::boards::{Board, Extent, Scene, ZONE};
use crate::ui::kit::{Area, Canvas, Target, width};

const CARDS: [Extent; 8] = [
    Extent::new(23, 15),
    Extent::new(19, 13),
    Extent::new(13, 9),
    Extent::new(11, 7),
    Extent::new(9, 7),
    Extent::new(7, 5),
    Extent::new(5, 5),
    Extent::new(5, 3),
];
/// The discards shown before the top one, and how much of each.
const FAN: i32 = 4;
const SLIVER: i32 = 3;
const SCORE_WIDTH: i32 = 12;
const SLIDE_FRAMES: i32 = 4;

pub(super) struct Felt {
    card: Extent,
}

/// The hand that lies at the bottom, or the one across the table.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Far,
    Near,
}

/// The last move, while its card is still on the way.
struct Flight {
    /// The place in a hand that stays empty meanwhile; a discard has none.
    lands_in: Option<(Seat, usize)>,
    area: Area,
    card: Option<Card>,
}

impl Felt {
    pub(super) fn fitting(room: Extent) -> Self {
        let mut felts = CARDS.into_iter().map(|card| Self { card });
        felts.find(|felt| felt.extent().fits(room)).unwrap_or(Self { card: CARDS[CARDS.len() - 1] })
    }

    pub(super) fn extent(&self) -> Extent {
        let apart = self.apart(Side::Near);
        Extent::new(apart.right(), apart.bottom() + 1)
    }

    fn is_small(&self) -> bool {
        self.card.width <= 5
    }

    fn at(&self, x: i32, row: i32) -> Area {
        let gap = (self.card.height + 1) / 5;
        Area::new(x, row * (self.card.height + gap) + row / 2, self.card.width, self.card.height)
    }

    fn place(&self, side: Side, place: usize) -> Area {
        let margin = if self.is_small() { 9 } else { (self.card.width + 2).max(11) };
        let gap = (self.card.width / 5).max(1);
        self.at(margin + place as i32 * (self.card.width + gap), if side == Side::Far { 0 } else { 2 })
    }

    /// Where a discard waits for the draw.
    fn apart(&self, side: Side) -> Area {
        self.place(side, 4).moved(if self.is_small() { 1 } else { 2 }, 0)
    }

    fn pile(&self) -> Area {
        let leaves_the_fan_room = self.extent().width - FAN * SLIVER - self.card.width;
        self.at(self.place(Side::Far, 3).x.min(leaves_the_fan_room), 1)
    }

    fn deck(&self) -> Area {
        let leaves_the_score_room = self.pile().x - SCORE_WIDTH - 2 - self.card.width;
        self.at(self.place(Side::Far, 0).x.min(leaves_the_score_room), 1)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, view: &three::View, scene: &Scene) {
        let near = view.viewer().unwrap_or(Seat::FIRST);
        let side = |seat| if seat == near { Side::Near } else { Side::Far };
        let flight = self.flight(canvas, view, scene, side);
        self.draw_middle(canvas, view, scene, near);
        for seat in [near.other(), near] {
            let awaited = flight.as_ref().and_then(|it| it.lands_in).filter(|(owner, _)| *owner == seat);
            let gap = awaited.map(|(_, place)| place).or(view.gap(seat));
            self.draw_hand(canvas, view, scene, (seat, side(seat)), gap);
        }
        let lying =
            view.pending().zip(view.status().turn()).map(|(card, seat)| (self.apart(side(seat)), Some(card)));
        match flight.map(|flight| (flight.area, flight.card)).or(lying) {
            Some((area, Some(card))) => card::face(canvas, area, card),
            Some((area, None)) => card::back(canvas, area),
            None => {}
        }
        self.draw_labels(canvas, view, scene);
    }

    fn flight(
        &self,
        canvas: &mut Canvas,
        view: &three::View,
        scene: &Scene,
        side: impl Fn(Seat) -> Side,
    ) -> Option<Flight> {
        let (from, to, lands_in, card) =
            match *view.log().strip_suffix(&[Action::Reshuffled]).unwrap_or(view.log()) {
                _ if view.status().is_over() => return None,
                [.., Action::Discarded { seat, place, card }] => {
                    (self.place(side(seat), place.into()), self.apart(side(seat)), None, Some(card))
                }
                [.., Action::Discarded { place, .. }, Action::Drew { seat, source, card }] => {
                    let (from, card) =
                        if source == Source::Hidden { (self.deck(), None) } else { (self.pile(), card) };
                    (from, self.place(side(seat), place.into()), Some((seat, place.into())), card)
                }
                _ => return None,
            };
        let left = SLIDE_FRAMES - scene.frame(canvas, 45, SLIDE_FRAMES as u32)?;
        // It slows as it lands.
        let behind = |distance: i32| distance * left * left / ((SLIDE_FRAMES + 1) * (SLIDE_FRAMES + 1));
        Some(Flight { lands_in, area: to.moved(behind(from.x - to.x), behind(from.y - to.y)), card })
    }

    fn draw_hand(
        &self,
        canvas: &mut Canvas,
        view: &three::View,
        scene: &Scene,
        (seat, side): (Seat, Side),
        gap: Option<usize>,
    ) {
        let first = self.place(side, 0);
        let name = scene.name(seat);
        let columns = width(name).min(first.x - 1);
        let x = (first.x - 2 - columns).max(0);
        canvas.fitted(x, first.y + first.height / 2, columns, name, scene.hue(seat).ink.bold());

        let turning = view.status().is_over() && view.viewer() != Some(seat);
        let turned = if turning { scene.frame(canvas, 160, 4).unwrap_or(4) } else { 4 };
        let hand = view.hand(seat).filter(|_| !scene.covered).unwrap_or_default();
        let winning = view.winning_rank().filter(|_| view.status().winner() == Some(seat) && turned == 4);
        for (place, card) in hand.into_iter().enumerate() {
            let area = self.place(side, place);
            match card.filter(|_| (place as i32) < turned) {
                _ if gap == Some(place) => card::space(canvas, area),
                Some(card) => {
                    card::face(canvas, area, card);
                    let advised = side == Side::Near && scene.advice == Some(MOVES[place].into());
                    if advised || winning == Some(card.rank()) {
                        card::gild(canvas, area);
                    }
                }
                None => card::back(canvas, area),
            }
        }
    }

    fn draw_middle(&self, canvas: &mut Canvas, view: &three::View, scene: &Scene, near: Seat) {
        let (look, deck, pile) = (canvas.look, self.deck(), self.pile());
        card::back(canvas, deck);
        let earlier = view.discards().iter().rev().skip(1).take(FAN as usize);
        for (depth, card) in (0..).zip(earlier) {
            let sliver = Area::new(pile.right() + depth * SLIVER, pile.y, SLIVER, pile.height);
            card::sliver(canvas, sliver, *card);
        }
        match view.revealed() {
            Some(card) => card::face(canvas, pile, card),
            None => card::space(canvas, pile),
        }

        let between = Area::new(deck.right(), deck.y, pile.x - deck.right(), deck.height).inset(1, 0);
        let mut score = canvas.within(between.centered(SCORE_WIDTH, 3));
        for (y, seat) in [(0, near.other()), (2, near)] {
            score.fitted(0, y, score.width() - 2, scene.name(seat), look.muted);
            score.right(
                score.width(),
                y,
                &scene.score[seat.index() % 2].to_string(),
                scene.hue(seat).ink.bold(),
            );
        }
        score.fill(score.area().row(1), look.glyphs.border.horizontal, look.border);
    }

    fn draw_labels(&self, canvas: &mut Canvas, view: &three::View, scene: &Scene) {
        let look = canvas.look;
        let aim = scene.cursor.filter(|_| scene.active).map(|cursor| view.aim(cursor));
        for (index, play) in MOVES.into_iter().enumerate() {
            let (area, cap, word, count) = match play {
                three::Move::Discard(_) if view.viewer().is_none() => continue,
                three::Move::Discard(place) => {
                    (self.place(Side::Near, place.into()), ["[1]", "[2]", "[3]", "[4]"][index], "", None)
                }
                three::Move::Draw(Source::Hidden) => (self.deck(), "[H]", "hidden", Some(view.deck())),
                three::Move::Draw(Source::Revealed) => {
                    (self.pile(), "[R]", "revealed", Some(view.discards().len()))
                }
            };
            let (play, open) = (Move::from(play), scene.active && super::choices(view).contains(&play));

            let style = match () {
                () if scene.advice == Some(play) => look.gold.solid,
                () if aim == Some(play) => look.selection,
                () if open => look.key,
                () => look.faint,
            };
            let about = count.map_or(String::new(), |count| match self.is_small() {
                true => format!(" {count}"),
                false => format!(" {word} {} {count}", look.glyphs.separator),
            });
            let x = area.x + (area.width - width(cap) - width(&about)) / 2;
            let end = canvas.spans(x, area.bottom(), &[(cap, style), (&about, look.muted)]);
            if open {
                for part in [area, Area::new(x, area.bottom(), end - x, 1)] {
                    canvas.clickable(part, Target::new(ZONE, index));
                }
            }
        }
        if view.pending().is_some() && view.status().turn() == Some(view.viewer().unwrap_or(Seat::FIRST)) {
            let apart = self.apart(Side::Near);
            canvas.within(apart.row(apart.height)).centered(0, "apart", look.faint);
        }
    }
}
