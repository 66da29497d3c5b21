//! The sizes that a game names are ones that it can be played on.

use crate::games::about::Boards;
use crate::games::{GameKind, Size};

#[test]
fn every_board_that_a_game_names_is_legal() {
    for &game in GameKind::ALL {
        let sizes = game.sizes();
        assert!(sizes.is_sorted(), "{game}");
        let solved = game.about().solved.iter().map(|solved| solved.size);
        let named = solved.chain(game.default_size()).chain(game.contest_size());
        for size in named.chain(sizes.iter().copied()) {
            assert!(sizes.contains(&size), "{game} {size}");
            assert_eq!(game.check_size(Some(size)), Ok(Some(size)));
        }
    }
}

#[test]
fn a_game_can_have_one_oblong_board_and_no_other() {
    const SIX_BY_SEVEN: Size = Size { rows: 6, cols: 7 };
    let boards = Boards::Only(&[SIX_BY_SEVEN]);
    assert_eq!(boards.all(), [SIX_BY_SEVEN]);
    assert_eq!(boards.check(SIX_BY_SEVEN, "Drop"), Ok(()));
    for size in [Size { rows: 7, cols: 6 }, Size::square(6), Size::square(7)] {
        assert_eq!(boards.check(size, "Drop"), Err(format!("Drop is played on 6x7, not {size}.")));
    }
}
