//! Positions are recognised however the board is turned.

use super::position;

#[test]
fn mirror_images_share_a_canonical_diagram() {
    let canonical = |moves| position("dots 3x3", moves).view(None).canonical_diagram();
    assert_eq!(canonical("a1b1"), canonical("d3d4"));
    assert_ne!(canonical("a1b1"), canonical("b1c1"));
}

#[test]
fn a_copy_is_recognised_up_to_one_move_away() {
    let is_copy = |(game, moves), (other_game, other_moves)| {
        position(game, moves).view(None).is_within_a_move_of(&position(other_game, other_moves).view(None))
    };
    let live = ("tictactoe 3x3", "1 2 5");
    assert!(is_copy(("tictactoe 3x3", "9 6 5"), live));
    assert!(is_copy(("tictactoe 3x3", "5 6 9 1"), live));
    assert!(!is_copy(("tictactoe 3x3", "9 6 5 1 2"), live));
    assert!(!is_copy(("tictactoe 3x3", "2 1 5"), live), "the owners of the marks matter");

    let oblong = ("dots 2x3", "a1b1 b1c1 a1a2");
    assert!(is_copy(("dots 3x2", "a1a2 a2a3 a1b1"), oblong));
    assert!(!is_copy(("dots 2x3", "a1a2 a2a3 a1b1"), oblong), "a long side is not a short side");
}
