//! Proves, without a search, that the player to move cannot win.
//!
//! The opponent may always *follow up*: answer each disc by playing on top of it. That shares out all the empty
//! cells in advance. If the mover's share holds no line of four, the mover cannot win; and if the follower's
//! share holds one as well, the follower wins. These are the "claimeven", "baseinverse" and "aftereven" rules of
//! Victor Allis's thesis of 1988, cut down to what a few dozen bit operations can check.
//!
//! The follower takes the even rows. Where the next free cell of a column is already on such a row, the mover
//! could take it. Those cells are counted as the mover's, and the follower answers one by taking another, so
//! there must be an even number of them. There is whenever the starter is to move. Otherwise the follower needs
//! one column in which to take the odd rows instead, and a threat there, which ends the game before that column
//! runs out of answers.

use super::grid::{BOARD, Cells, Column, Direction, EVEN_ROWS, ODD_ROWS, below};
use super::position::Position;

/// The highest [score](super::solver) that the player to move can get against following up, which is 0 or less.
/// `None` if following up might lose.
#[inline(always)]
pub(super) fn ceiling(position: &Position) -> Option<i32> {
    let out_of_reach = position.empty() & !position.playable();
    let their_rows = if position.is_starters_turn() {
        EVEN_ROWS
    } else {
        let odd_threats = position.their_threats & ODD_ROWS & out_of_reach;
        if odd_threats == 0 {
            return None;
        }
        EVEN_ROWS ^ Column::of(odd_threats).cells()
    };
    let their_share = out_of_reach & their_rows;
    let their_wins = position.their_threats & their_share;
    // The game ends at such a threat, so nobody plays above it.
    let in_play = below(their_wins);
    let mine = position.my_discs | (position.empty() & !their_share & in_play);
    let theirs = position.their_discs() | their_share;

    let lines_of = |cells: Cells| {
        (
            Direction::Across.line_starts(cells),
            Direction::Rising.line_starts(cells),
            Direction::Falling.line_starts(cells),
        )
    };
    let (my_across, my_rising, my_falling) = lines_of(mine);
    let (their_across, their_rising, their_falling) = lines_of(theirs);
    // A line that runs straight above one of the follower's would be completed too late.
    let my_lines = (my_across & below(their_across))
        | (my_rising & below(their_rising))
        | (my_falling & below(their_falling))
        | Direction::Up.line_starts(mine);

    if my_lines != 0 {
        None
    } else if their_wins != 0 {
        // The cells above the threats stay empty, and each two of them bring the win a move closer.
        let threats_and_above = (BOARD & !in_play).count_ones() as i32;
        Some(-((threats_and_above + 1) / 2))
    } else if their_across | their_rising | their_falling != 0 {
        Some(-1)
    } else {
        Some(0)
    }
}
