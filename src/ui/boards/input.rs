//! Turns keys and clicks into moves, for the table and the study board alike.

use std::time::{Duration, Instant};

use super::{Board, Cursor, Pressed, ZONE};
use crate::games::Move;
use crate::ui::prelude::*;

/// An Enter this soon after a typed move comes from habit, and means nothing.
const HABIT: Duration = Duration::from_secs(1);

/// What the player is doing on a board: where the cursor is, and what they have typed.
#[derive(Debug, Default)]
pub(crate) struct BoardInput {
    cursor: Cursor,
    /// When the last key completed a typed move, if it did.
    typed_move_at: Option<Instant>,
}

/// What the page must do about a key or a click.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum BoardResponse {
    /// At most the cursor has moved.
    Nothing,
    /// Whether the move is legal is for the server to say.
    Play(Move),
    /// Tell the player why this is no move.
    Refuse(String),
}

impl BoardInput {
    /// Binds to `action` every key that [`press`](Self::press) takes. `adjust` fits the help of the board's own keys
    /// to the page's footer. Returns the help for Enter.
    pub(crate) fn bind<'a, A: Copy>(
        board: &dyn Board,
        keys: &'a mut Keymap<A>,
        action: A,
        adjust: impl Fn(KeyHelp) -> KeyHelp,
    ) -> &'a mut KeyHelp {
        let moves = board.keys();
        for key in moves.keys {
            keys.bind(adjust(*key), action);
        }
        let enter = keys.add(CHOOSE, action, "Enter", "play");
        enter.essential = moves.need_enter;
        enter.about("play where the cursor is; a click does too")
    }

    pub(crate) fn cursor(&self) -> &Cursor {
        &self.cursor
    }

    /// Puts the cursor on a hinted move.
    pub(crate) fn point_at(&mut self, play: Move) {
        self.cursor.go(play);
    }

    pub(crate) fn is_typing(&self) -> bool {
        !self.cursor.typed.is_empty()
    }

    /// Forgets a move that is half typed.
    pub(crate) fn cancel_typing(&mut self) {
        self.cursor.typed.clear();
    }

    /// Whether this is the Enter or Space that follows a typed move out of habit, which the page must ignore.
    /// The page asks this of every key, because any other key shows that the player has moved on.
    pub(crate) fn is_habit(&mut self, key: Key, now: Instant) -> bool {
        let follows_typed_move = self.typed_move_at.take().is_some_and(|at| now < at + HABIT);
        follows_typed_move && CHOOSE.contains(&key)
    }

    /// `key` is one of those that [`bind`](Self::bind) binds, in lower case.
    pub(crate) fn press(&mut self, board: &dyn Board, key: Key, now: Instant) -> BoardResponse {
        let pressed = if CHOOSE.contains(&key) {
            board.confirm(&self.cursor)
        } else {
            board.press(key, &mut self.cursor)
        };
        self.typed_move_at = matches!(pressed, Pressed::Typed(_)).then_some(now);
        match pressed {
            Pressed::Stay => BoardResponse::Nothing,
            Pressed::Refuse(why) => BoardResponse::Refuse(why),
            Pressed::Play(play) | Pressed::Typed(play) => {
                self.cancel_typing();
                self.cursor.at.get_or_insert(play);
                BoardResponse::Play(play)
            }
        }
    }

    /// The cursor follows the mouse over the board, and a click plays there.
    pub(crate) fn mouse(&mut self, board: &dyn Board, input: &Input) -> BoardResponse {
        let (Input::Hover(target) | Input::Click(target)) = input else { return BoardResponse::Nothing };
        let Some(play) = target.index_in(ZONE).and_then(|index| board.target(index)) else {
            return BoardResponse::Nothing;
        };
        self.cursor.go(play);
        if matches!(input, Input::Hover(_)) {
            return BoardResponse::Nothing;
        }
        self.typed_move_at = None;
        BoardResponse::Play(play)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::GameKind;
    use crate::ui::boards;

    #[test]
    fn only_a_prompt_enter_straight_after_a_typed_move_is_habit() {
        let view = boards::opening(GameKind::TicTacToe, None).unwrap().view(None);
        let start = Instant::now();
        let habits = |keys: &[Key], later: Duration| {
            let mut input = BoardInput::default();
            assert!(matches!(input.press(boards::of(&view), Key::Char('7'), start), BoardResponse::Play(_)));
            keys.iter().map(|key| input.is_habit(*key, start + later)).collect::<Vec<_>>()
        };
        assert_eq!(habits(&[Key::Enter, Key::Enter], Duration::ZERO), [true, false]);
        assert_eq!(habits(&[Key::Char(' ')], HABIT / 2), [true]);
        assert_eq!(habits(&[Key::Left, Key::Enter], Duration::ZERO), [false, false]);
        assert_eq!(habits(&[Key::Enter], HABIT), [false]);
    }
}
