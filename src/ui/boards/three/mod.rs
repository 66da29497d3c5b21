//! Three of a Kind at the table.

mod card;
mod geometry;
mod spread;

use std::ops::Range;

use ratatui::layout;

use card::CardFace;
use geometry::Geometry;
use spread::Spread;

use super::scene::{essential, key, unlisted};
use super::{Board, Cursor, ListedMove, MoveKeys, Pressed, Scene};
use crate::games::three::{self, Action, Source};
use crate::games::{Move, PlayerNames, Seat};
use crate::ui::prelude::*;

/// In the order of their keys and of their targets.
const MOVES: [three::Move; 6] = {
    use three::Move::{Discard, Draw};
    [Discard(0), Discard(1), Discard(2), Discard(3), Draw(Source::Hidden), Draw(Source::Revealed)]
};
const MOVE_KEYS: &str = "1234hr";

/// Both halves of a turn are always bound, so that `2h` typed in one breath is played as written.
const DISCARD_KEYS: &[KeyHelp] = &[
    essential(key(Keys::Letters("1234"), "1-4", "discard", "discard that card; then H or R draws")),
    unlisted(Keys::Letters("hr")),
    STEP,
];
const DRAW_KEYS: &[KeyHelp] = &[
    essential(key(Keys::One(Key::Char('h')), "H", "hidden", "draw from the hidden deck")),
    essential(key(Keys::One(Key::Char('r')), "R", "revealed", "take the revealed card")),
    unlisted(Keys::Letters("1234")),
    STEP,
];
const STEP: KeyHelp =
    KeyHelp { in_footer: false, ..key(Keys::Many(ARROWS), "arrows", "move", "move from card to card") };

/// The moves of the half of a turn that the viewer plays next.
fn choices(view: &three::View) -> &'static [three::Move] {
    if view.viewer().and_then(|seat| view.gap(seat)).is_some() { &MOVES[4..] } else { &MOVES[..4] }
}

fn chosen(view: &three::View, cursor: &Cursor) -> usize {
    choices(view).iter().position(|play| cursor.at == Some(Move::Three(*play))).unwrap_or(0)
}

/// A hidden draw is never named: in hot seat the next player reads the same screen.
fn describe(action: Action, look: Look, hidden: &str) -> Option<(Seat, String)> {
    match action {
        Action::Discarded { seat, card, .. } => Some((seat, format!("discarded {}", card::name(card, look)))),
        Action::Drew { seat, source: Source::Revealed, card: Some(card) } => {
            Some((seat, format!("took {}", card::name(card, look))))
        }
        Action::Drew { seat, .. } => Some((seat, hidden.to_owned())),
        Action::Reshuffled => None,
    }
}

impl Board for three::View {
    fn size(&self, room: layout::Size) -> layout::Size {
        Geometry::fitting(room).size()
    }

    fn render(&self, area: Rect, buf: &mut Buffer, scene: &Scene, ui: &mut Ui) {
        Spread { view: self, scene }.render(area, buf, ui);
    }

    fn illustrate(&self, area: Rect, buf: &mut Buffer, look: Look) {
        let fits = |(width, height): &(u16, u16)| 3 * width + 2 <= area.width && *height <= area.height;
        let (width, height) = [(13, 9), (9, 7), (7, 5)].into_iter().find(fits).unwrap_or((5, 5));
        let row = Layout::horizontal([width; 3]).spacing(1).flex(Flex::Center);
        for (area, card) in row.split(area.centered_vertically(Length(height))).iter().zip(["9c", "9d", "9s"])
        {
            if let Ok(card) = card.parse() {
                CardFace::new(card, look).with_large_rank().render(*area, buf);
            }
        }
    }

    fn keys(&self) -> MoveKeys {
        MoveKeys { keys: if choices(self).len() == 4 { DISCARD_KEYS } else { DRAW_KEYS }, need_enter: false }
    }

    fn press(&self, key: Key, cursor: &mut Cursor) -> Pressed {
        if let Key::Char(letter) = key {
            return MOVE_KEYS
                .find(letter)
                .and_then(|index| self.target(index))
                .map_or(Pressed::Stay, Pressed::Play);
        }
        let choices = choices(self);
        let step = key.direction().unwrap_or_default();
        let next = chosen(self, cursor).saturating_add_signed((step.x + step.y) as isize);
        cursor.go(choices[next.min(choices.len() - 1)]);
        Pressed::Stay
    }

    fn aim(&self, cursor: &Cursor) -> Move {
        choices(self)[chosen(self, cursor)].into()
    }

    fn target(&self, index: usize) -> Option<Move> {
        MOVES.get(index).copied().map(Move::from)
    }

    fn listed_moves(&self, moves: Range<usize>, look: Look) -> Vec<ListedMove> {
        let actions = self.log().iter().filter(|action| **action != Action::Reshuffled);
        let phrases = actions.take(moves.end).skip(moves.start).filter_map(|it| describe(*it, look, "drew"));
        phrases.map(|(seat, text)| ListedMove { seat, text }).collect()
    }

    fn prompt(&self, _cursor: &Cursor) -> Option<String> {
        Some(if self.pending().is_some() { "draw a card" } else { "discard a card" }.into())
    }

    fn narrate(&self, cast: &PlayerNames, look: Look, briefly: bool) -> Option<String> {
        let (log, after) = match self.log() {
            [log @ .., Action::Reshuffled] => (log, " The discards were shuffled."),
            log => (log, ""),
        };
        let turn = &log[log.len().saturating_sub(if self.pending().is_some() { 1 } else { 2 })..];
        let hidden = if briefly { "drew" } else { "drew a hidden card" };
        let phrases = turn.iter().filter_map(|it| describe(*it, look, hidden));
        let (seats, phrases): (Vec<_>, Vec<_>) = phrases.unzip();
        let seat = *seats.first()?;
        let subject = match cast.names.get(seat.index())?.as_str() {
            _ if cast.you == Some(seat) => "You",
            "computer" if !briefly => "The computer",
            name => name,
        };
        Some(format!("{subject} {}.{after}", phrases.join(" and ")))
    }

    fn shows_marks(&self) -> bool {
        false
    }

    fn remark(&self) -> Option<String> {
        Some("3 of a kind wins".to_owned())
    }

    fn menu_key(&self) -> Option<KeyHelp> {
        Some(KeyHelp::new('b'.into(), "Esc/B", "menu"))
    }
}
