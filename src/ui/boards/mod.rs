//! How each game is drawn and played on the full screen. Nothing outside this module names a game.

mod dots;
mod pixels;
mod scene;
mod three;
mod tictactoe;

use std::ops::Range;

pub(crate) use pixels::paint;
pub(crate) use scene::{Binding, Cursor, Entry, Extent, Need, Scene, Step};

use super::kit::{Area, Canvas, Key};
use super::look::{Hue, Look};
use crate::games::{Cast, GameKind, MAX_SEATS, Move, Round, Seat, Size, Variant, View};
use crate::protocol::Terms;

/// The zone of the targets that [`Board::target`] reads.
pub(crate) const ZONE: u8 = 0;
/// The columns and rows of a [`picture`].
pub(crate) const PICTURE: (i32, i32) = (17, 5);

/// A game's screen, implemented by its view.
pub(crate) trait Board {
    /// The largest drawing that fits in `room`, or else the smallest there is.
    fn extent(&self, room: Extent) -> Extent;

    /// `canvas` is as large as the [extent](Self::extent), or smaller if the board must scroll.
    fn draw(&self, canvas: &mut Canvas, scene: &Scene);

    /// A typical position, [`PICTURE`] large.
    fn picture(&self, canvas: &mut Canvas);

    /// The keys for [`press`](Self::press). Enter and Space go to [`confirm`](Self::confirm) instead.
    fn keys(&self) -> &'static [Binding];

    /// `key` is one of its own, in lower case.
    fn press(&self, key: Key, cursor: &mut Cursor) -> Step;

    /// The move that the cursor stands for.
    fn aim(&self, cursor: &Cursor) -> Move;

    fn confirm(&self, cursor: &Cursor) -> Step {
        Step::Play(self.aim(cursor))
    }

    /// The move that a click on a target in [`ZONE`] stands for.
    fn target(&self, index: usize) -> Option<Move>;

    /// These of the round's moves, for the list beside the board.
    fn journal(&self, moves: Range<usize>, look: &Look) -> Vec<Entry>;

    /// What follows "Your turn".
    fn prompt(&self, _cursor: &Cursor) -> Option<String> {
        None
    }

    /// What just happened, where the board does not show it.
    fn narrate(&self, _cast: &Cast, _look: &Look, _briefly: bool) -> Option<String> {
        None
    }

    /// Colours go by name rather than by seat, so that a rematch, which moves the seats, does not swap them.
    fn hues(&self, cast: &Cast, look: &Look) -> [Hue; MAX_SEATS] {
        let order = |seat: usize| cast.names.get(seat).map(|name| (name.starts_with("computer"), name, seat));
        let before = |seat| (0..cast.names.len()).filter(|other| order(*other) < order(seat)).count();
        std::array::from_fn(|seat| look.players[before(seat) % MAX_SEATS])
    }

    /// What a seat has taken in this round, in a game that counts.
    fn points(&self, _seat: Seat) -> Option<usize> {
        None
    }

    /// A line for the foot of the score card.
    fn remark(&self) -> Option<String> {
        None
    }

    /// A letter that opens the menu as Esc does, and how it is shown.
    fn menu_letter(&self) -> Option<(char, &'static str)> {
        None
    }
}

pub(crate) fn of(view: &View) -> &dyn Board {
    match view {
        View::TicTacToe(view) => view,
        View::Dots(view) => view,
        View::Three(view) => view,
    }
}

fn opening(game: GameKind, size: Option<Size>) -> Option<Round> {
    Round::new(Variant { game, size, seats: *game.seats().start() }, Seat::FIRST).ok()
}

/// A small picture of a game, in the middle of `area`.
pub(crate) fn picture(game: GameKind, canvas: &mut Canvas, area: Area) {
    if let Some(round) = opening(game, None) {
        of(&round.view(None)).picture(&mut canvas.within(area.centered(PICTURE.0, PICTURE.1)));
    }
}

/// Whether the whole board shows at once in a window of this size.
pub(crate) fn fits(terms: &Terms, columns: i32, rows: i32) -> bool {
    let room = Extent::room_in(columns, rows);
    opening(terms.game, terms.size).is_none_or(|round| of(&round.view(None)).extent(room).fits(room))
}
