//! Where the cursor is. It only ever rests on an edge that can still be drawn.

use crate::games::Move;
use crate::games::dots::{self, Direction, Edge};
use crate::ui::boards::Cursor;
use crate::ui::prelude::*;

/// The middle of an edge, in half boxes from the top left dot. Rows of edges run across and down by turns.
fn middle(edge: Edge) -> Offset {
    let down = i32::from(edge.direction() == Direction::Down);
    Offset::new(2 * edge.col() as i32 + 1 - down, 2 * edge.row() as i32 + down)
}

fn way_between(from: Edge, to: Edge) -> Offset {
    Offset::new(middle(to).x - middle(from).x, middle(to).y - middle(from).y)
}

fn free_edges(board: &dots::View) -> impl Iterator<Item = Edge> {
    Edge::all(board.size()).filter(|edge| board.edge_owner(*edge).is_none())
}

/// The free edge that is nearest to where the cursor was put. It starts in the middle of the board.
pub(super) fn edge_under(board: &dots::View, cursor: &Cursor) -> Edge {
    let size = board.size();
    let put = match cursor.at {
        Some(Move::Dots(edge)) if edge.fits(size) => edge,
        _ => Edge::new(size.rows / 2, (size.cols - 1) / 2, Direction::Across),
    };
    let distance = |edge: &Edge| {
        let way = way_between(put, *edge);
        way.x * way.x + way.y * way.y
    };
    free_edges(board).min_by_key(distance).unwrap_or(put)
}

/// The free edge that an arrow key leads to.
///
/// Up and Down go to the next row that has one, and Left and Right keep to their row for as long as they can. So
/// every free edge can be reached.
pub(super) fn neighbour(board: &dots::View, from: Edge, step: Offset) -> Edge {
    let lies_that_way = |edge: &Edge| {
        let way = way_between(from, *edge);
        way.x * step.x + way.y * step.y > 0
    };
    let remoteness = |edge: &Edge| {
        let way = way_between(from, *edge);
        (way.y.abs(), way.x.abs(), edge.col().abs_diff(from.col()))
    };
    // At the end of a row, the edge half a box further on is in another row, and is not what the player meant.
    let is_half_step = |edge: &Edge| step.y == 0 && way_between(from, *edge).x.abs() == 1;
    let choices = free_edges(board).filter(lies_that_way).filter(|edge| !is_half_step(edge));
    choices.min_by_key(remoteness).unwrap_or(from)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::ChaCha12Rng;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::games::{GameKind, Size, View};
    use crate::ui::boards;

    #[test]
    fn the_cursor_rests_only_on_free_edges_and_the_arrows_reach_them_all() {
        let mut rng = ChaCha12Rng::seed_from_u64(1);
        let mut round = boards::opening(GameKind::Dots, Some(Size { rows: 3, cols: 5 })).unwrap();
        let mut cursor = Cursor::default();
        while let (View::Dots(board), false) = (round.view(None), round.status().is_over()) {
            let mut reached = vec![edge_under(&board, &cursor)];
            let mut index = 0;
            while let Some(&from) = reached.get(index) {
                for key in ARROWS {
                    let to = neighbour(&board, from, key.direction().unwrap());
                    if !reached.contains(&to) {
                        reached.push(to);
                    }
                }
                index += 1;
            }
            assert!(reached.iter().all(|edge| board.edge_owner(*edge).is_none()));
            assert_eq!(reached.len(), free_edges(&board).count());
            let played = *reached.choose(&mut rng).unwrap();
            cursor.go(played);
            round.play(round.status().turn().unwrap(), played.into()).unwrap();
        }
    }
}
