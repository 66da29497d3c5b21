//! Three of a Kind at the table.

mod card;
mod felt;

use std::ops::Range;

use felt::Felt;

use super::{Binding, Board, Cursor, Entry, Extent, Need, Scene, Step};
use crate::games::three::{self, Action, Source};
use crate::games::{Cast, Move, Seat};
use crate::ui::kit::{ARROWS, Area, Canvas, Key, Keys};
use crate::ui::look::Look;

/// In the order of their keys and of their targets.
const MOVES: [three::Move; 6] = {
    use three::Move::{Discard, Draw};
    [Discard(0), Discard(1), Discard(2), Discard(3), Draw(Source::Hidden), Draw(Source::Revealed)]
};
const MOVE_KEYS: &str = "1234hr";

/// Both halves of a turn are always bound, so that `2h` typed in one breath is played as written.
const DISCARD_KEYS: &[Binding] = &[
    Binding::new(Keys::Letters("1234"), "1-4", "discard", "discard that card; then H or R draws")
        .needing(Need::Itself),
    Binding::unlisted(Keys::Letters("hr")),
    CHOOSE,
];
const DRAW_KEYS: &[Binding] = &[
    Binding::new(Keys::One(Key::Char('h')), "H", "hidden", "draw from the hidden deck").needing(Need::Itself),
    Binding::new(Keys::One(Key::Char('r')), "R", "revealed", "take the revealed card").needing(Need::Itself),
    Binding::unlisted(Keys::Letters("1234")),
    CHOOSE,
];
const CHOOSE: Binding = Binding {
    in_footer: false,
    ..Binding::new(Keys::Many(ARROWS), "arrows", "move", "move from card to card")
};

/// The moves of the half of a turn that the viewer plays next.
fn choices(view: &three::View) -> &'static [three::Move] {
    if view.viewer().and_then(|seat| view.gap(seat)).is_some() { &MOVES[4..] } else { &MOVES[..4] }
}

fn chosen(view: &three::View, cursor: &Cursor) -> usize {
    choices(view).iter().position(|play| cursor.at == Some(Move::Three(*play))).unwrap_or(0)
}

/// A hidden draw is never named: in hot seat the next player reads the same screen.
fn deed(action: Action, look: &Look, [discarded, hidden]: [&str; 2]) -> Option<(Seat, String)> {
    match action {
        Action::Discarded { seat, card, .. } => {
            Some((seat, format!("{discarded} {}", card::name(card, look))))
        }
        Action::Drew { seat, source: Source::Revealed, card: Some(card) } => {
            Some((seat, format!("took {}", card::name(card, look))))
        }
        Action::Drew { seat, .. } => Some((seat, hidden.to_owned())),
        Action::Reshuffled => None,
    }
}

impl Board for three::View {
    fn extent(&self, room: Extent) -> Extent {
        Felt::fitting(room).extent()
    }

    fn draw(&self, canvas: &mut Canvas, scene: &Scene) {
        Felt::fitting(Extent::of(canvas)).draw(canvas, self, scene);
    }

    fn picture(&self, canvas: &mut Canvas) {
        for (x, card) in [(0, "9c"), (6, "9d"), (12, "9s")] {
            if let Ok(card) = card.parse() {
                card::bold_face(canvas, Area::new(x, 0, 5, 5), card);
            }
        }
    }

    fn keys(&self) -> &'static [Binding] {
        if choices(self).len() == 4 { DISCARD_KEYS } else { DRAW_KEYS }
    }

    fn press(&self, key: Key, cursor: &mut Cursor) -> Step {
        if let Key::Char(letter) = key {
            return MOVE_KEYS
                .find(letter)
                .and_then(|index| self.target(index))
                .map_or(Step::Stay, Step::Play);
        }
        let (choices, (right, down)) = (choices(self), key.direction().unwrap_or_default());
        let next = chosen(self, cursor).saturating_add_signed((right + down) as isize);
        cursor.go(choices[next.min(choices.len() - 1)]);
        Step::Stay
    }

    fn aim(&self, cursor: &Cursor) -> Move {
        choices(self)[chosen(self, cursor)].into()
    }

    fn target(&self, index: usize) -> Option<Move> {
        MOVES.get(index).copied().map(Move::from)
    }

    fn journal(&self, moves: Range<usize>, look: &Look) -> Vec<Entry> {
        let actions = self.log().iter().filter(|action| **action != Action::Reshuffled);
        let deeds =
            actions.take(moves.end).skip(moves.start).filter_map(|it| deed(*it, look, ["shed", "drew"]));
        deeds.map(|(seat, text)| Entry { seat, text }).collect()
    }

    fn prompt(&self, _cursor: &Cursor) -> Option<String> {
        Some(if self.pending().is_some() { "draw a card" } else { "discard a card" }.into())
    }

    fn narrate(&self, cast: &Cast, look: &Look, briefly: bool) -> Option<String> {
        let (log, after) = match self.log() {
            [log @ .., Action::Reshuffled] => (log, " The discards were shuffled."),
            log => (log, ""),
        };
        let turn = &log[log.len().saturating_sub(if self.pending().is_some() { 1 } else { 2 })..];
        let verbs = if briefly { ["shed", "drew"] } else { ["discarded", "drew a hidden card"] };
        let deeds = turn.iter().filter_map(|it| deed(*it, look, verbs));
        let (seats, deeds): (Vec<_>, Vec<_>) = deeds.unzip();
        let seat = *seats.first()?;
        let subject = match cast.names.get(seat.index())?.as_str() {
            _ if cast.you == Some(seat) => "You",
            "computer" if !briefly => "The computer",
            name => name,
        };
        Some(format!("{subject} {}.{after}", deeds.join(" and ")))
    }

    fn menu_letter(&self) -> Option<(char, &'static str)> {
        Some(('b', "B"))
    }
}
