//! How each game is drawn and played on the full screen. Nothing outside this module names a game.

mod dots;
mod four;
mod input;
mod scene;
mod three;
mod tictactoe;

use std::ops::Range;

pub(crate) use input::{BoardInput, BoardResponse};
use ratatui::layout::Size;
pub(crate) use scene::{Cursor, ListedMove, MoveKeys, MoveValue, Pressed, Scene};

use super::prelude::*;
use super::widgets::{Scrolled, scrollbar};
use crate::games::{self, GameKind, MAX_SEATS, Move, PlayerNames, Round, Seat, Variant, View};
use crate::learning::Lesson;
use crate::protocol::Terms;

/// The zone of the targets that [`Board::target`] reads.
pub(crate) const ZONE: u8 = Target::BOARD_ZONE;
/// The heading, the line of seats, two rows of status and the footer.
const ROWS_AROUND: u16 = 5;

/// A game's screen, implemented by its view.
pub(crate) trait Board {
    /// The largest drawing that fits in `room`, or else the smallest there is.
    fn size(&self, room: Size) -> Size;

    /// `area` has exactly one of the board's [sizes](Self::size).
    fn render(&self, area: Rect, buf: &mut Buffer, scene: &Scene, ui: &mut Ui);

    /// The row to keep in view when a board of this size has to scroll. Its top row always stays.
    fn row_to_follow(&self, _size: Size, _scene: &Scene) -> u16 {
        0
    }

    /// A typical position, as large as fits. `area` is no smaller than [`Illustration::SMALLEST`].
    fn illustrate(&self, area: Rect, buf: &mut Buffer, look: Look);

    /// The keys for [`press`](Self::press). Enter and Space go to [`confirm`](Self::confirm) instead.
    fn keys(&self) -> MoveKeys;

    /// `key` is one of its own, in lower case.
    fn press(&self, key: Key, cursor: &mut Cursor) -> Pressed;

    /// The move that the cursor stands for.
    fn aim(&self, cursor: &Cursor) -> Move;

    fn confirm(&self, cursor: &Cursor) -> Pressed {
        Pressed::Play(self.aim(cursor))
    }

    /// The move that a click on a target in [`ZONE`] stands for.
    fn target(&self, index: usize) -> Option<Move>;

    /// These of the round's moves, for the list beside the board.
    fn listed_moves(&self, moves: Range<usize>, look: Look) -> Vec<ListedMove>;

    /// What follows "Your turn".
    fn prompt(&self, _cursor: &Cursor) -> Option<String> {
        None
    }

    /// What just happened, where the board does not show it.
    fn narrate(&self, _cast: &PlayerNames, _look: Look, _briefly: bool) -> Option<String> {
        None
    }

    /// Colours go by name rather than by seat, so that a rematch, which moves the seats, does not swap them.
    fn hues(&self, cast: &PlayerNames, look: Look) -> [Hue; MAX_SEATS] {
        std::array::from_fn(|seat| look.players[place_by_name(seat, cast) % MAX_SEATS])
    }

    /// What stands for a seat beside its name, in a game whose pieces do not carry the player's own mark.
    fn token(&self, _seat: Seat, _cast: &PlayerNames, _look: Look) -> Option<&'static str> {
        None
    }

    /// Whether anything on the board carries a seat's mark or token. If not, a mark beside a name would mean nothing.
    fn shows_marks(&self) -> bool {
        true
    }

    /// What a seat has taken in this round, in a game that counts.
    fn points(&self, _seat: Seat) -> Option<usize> {
        None
    }

    /// A line for the foot of the list of moves.
    fn remark(&self) -> Option<String> {
        None
    }

    /// What [`Scene::overlay`] shows, in a few words. It costs too much to work out for a frame that hides it.
    fn overlay_summary(&self, _cast: &PlayerNames) -> String {
        String::new()
    }

    /// A letter that opens the menu as Esc does, and how the footer shows the two.
    fn menu_key(&self) -> Option<KeyHelp> {
        None
    }
}

pub(crate) fn of(view: &View) -> &dyn Board {
    match view {
        View::TicTacToe(view) => view,
        View::Dots(view) => view,
        View::Three(view) => view,
        View::Four(view) => view,
    }
}

/// A seat's place, from 0, when the players are sorted by name with the computer last.
fn place_by_name(seat: usize, cast: &PlayerNames) -> usize {
    let order = |seat: usize| cast.names.get(seat).map(|name| (name.starts_with("computer"), name, seat));
    (0..cast.names.len()).filter(|other| order(*other) < order(seat)).count()
}

fn opening(game: GameKind, size: Option<games::Size>) -> Option<Round> {
    Round::new(Variant { game, size, seats: *game.seats().start() }, Seat::FIRST).ok()
}

/// How a game is won, in a sentence.
pub(crate) fn goal(game: GameKind) -> &'static str {
    opening(game, None).map_or("", |round| round.view(None).goal())
}

pub(crate) fn fits_in(size: Size, room: Size) -> bool {
    size.width <= room.width && size.height <= room.height
}

/// Whether the whole board shows at once in a window of this size.
pub(crate) fn fits(terms: &Terms, window: Size) -> bool {
    let room = Size::new(window.width, window.height.saturating_sub(ROWS_AROUND));
    opening(terms.game, terms.size).is_none_or(|round| fits_in(of(&round.view(None)).size(room), room))
}

/// A position, as large as fits and in the middle. One that is too tall scrolls.
#[derive(Clone, Copy)]
pub(crate) struct BoardView<'a> {
    pub(crate) board: &'a dyn Board,
    pub(crate) scene: &'a Scene<'a>,
}

impl StatefulWidget for BoardView<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let size = self.board.size(area.as_size());
        let area = area.centered(Length(size.width), Length(size.height));
        if area.as_size() == size {
            return self.board.render(area, buf, self.scene, ui);
        }
        let [heading, rest] = Layout::vertical([Length(1), Min(0)]).areas(area);
        let followed = self.board.row_to_follow(size, self.scene);
        let top = followed.saturating_sub(rest.height / 2).min(size.height - area.height);
        Scrolled { widget: self, size, top: 0 }.render(heading, buf, ui);
        Scrolled { widget: self, size, top: top + 1 }.render(rest, buf, ui);
        let beside = Rect { width: rest.width.saturating_sub(1), ..rest };
        scrollbar(beside, buf, usize::from(size.height - 1), top.into(), ui.look);
    }
}

/// The position with which a lesson starts. Where that does not fit, it is a typical one of the lesson's game.
pub(crate) struct LessonPicture(pub(crate) &'static Lesson);

impl StatefulWidget for LessonPicture {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let Some(exercise) = self.0.exercise(0) else { return };
        let cast = exercise.cast();
        let view = exercise.start.view(cast.you);
        let board = of(&view);
        if fits_in(board.size(area.as_size()), area.as_size()) {
            BoardView { board, scene: &Scene::still(board, &cast, &[], ui.look) }.render(area, buf, ui);
        } else {
            Illustration(self.0.game).render(area, buf, ui);
        }
    }
}

/// A typical position of a game.
pub(crate) struct Illustration(pub(crate) GameKind);

impl Illustration {
    pub(crate) const SMALLEST: Size = Size::new(17, 5);
}

impl StatefulWidget for Illustration {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        if let Some(round) = opening(self.0, None).filter(|_| fits_in(Self::SMALLEST, area.as_size())) {
            of(&round.view(None)).illustrate(area, buf, ui.look);
        }
    }
}
