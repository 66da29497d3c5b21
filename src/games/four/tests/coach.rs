//! What reviews and hints say.

use super::round;
use crate::games::tests::{ample, finish, hint, level, mover, players};
use crate::games::{Explanation, Prover};

/// Why the last of these moves is a mistake.
fn explanation(digits: &str) -> Explanation {
    let (before, played) = digits.split_at(digits.len() - 1);
    let before = round(before);
    let you = before.status().turn().map(|seat| seat.index());
    Prover::new(ample()).explain_mistake(&before, before.parse_move(played).unwrap(), &players(you)).unwrap()
}

#[test]
fn each_kind_of_mistake_gets_its_theme_and_its_reason() {
    for (digits, theme, reason) in [
        (
            "4362455344531",
            "line",
            "could have won at once, with four in the diagonal that falls from column 3.",
        ),
        ("152531", "block", "You did not block the bottom row, so ann can make four there."),
        ("21626673255574", "under-threat", "Now ann can play on top and make four, in row 2."),
        ("4313575563324", "under-threat", "You had a threat at column 4, row 3, but played under it."),
        ("4451", "open-three", "Now ann can make an open three, with both ends free"),
        ("376232233122665432114", "double-threat", "two threats in column 4, one straight above the other"),
        ("47211344512311414", "defence", "Now bob can make two threats at once, in columns 2 and 3."),
        ("5454556151", "forcing-line", "You could have won by making one threat after another."),
        ("1", "centre", "You played too far from the centre, in column 1."),
        (
            "32717145611351464416653334",
            "odd-even",
            "make a threat at column 2, row 4, and wait until ann must",
        ),
        ("5373643414416773166", "waiting", "keep a threat at column 2, row 2"),
    ] {
        let found = explanation(digits);
        let said = found.reason.unwrap();
        assert!(
            found.theme.unwrap().id == theme && said.contains(reason),
            "{digits}: {:?}, {said}",
            found.theme
        );
        assert!(!found.highlights.is_empty(), "{digits}");
    }
}

#[test]
fn every_mistake_in_the_second_half_of_a_round_has_a_theme() {
    let mut mistakes = 0;
    for seed in 0..24 {
        let moves = finish(round(""), &[level("keeper"); 2], seed).view(None).moves().concat();
        for made in 20..moves.len() {
            let before = round(&moves[..made]);
            let played = before.parse_move(&moves[made..=made]).unwrap();
            let prover = &mut Prover::new(ample());
            if prover.value_of(&before, played) < prover.value(&before, before.status().turn().unwrap()) {
                assert!(explanation(&moves[..=made]).theme.is_some(), "{}", &moves[..=made]);
                mistakes += 1;
            }
        }
    }
    assert!(mistakes > 10);
}

#[test]
fn a_hint_says_what_its_move_does() {
    assert_eq!(hint(&round("")), "4 takes the centre, where the most lines cross, and wins with best play");
    assert_eq!(hint(&round("112233")), "4 makes four in the bottom row");
    assert_eq!(hint(&round("15253")), "4 blocks the bottom row");
    assert_eq!(
        hint(&round("3355")),
        "4 makes an open three, with both ends free, threatening columns 2 and 6"
    );
    assert_eq!(
        hint(&round("166343625335542775476643131152564417")),
        "1 makes a threat at column 2, row 5, and wins in 3 moves, whatever your opponent does"
    );
}

#[test]
fn a_first_hint_names_the_idea_and_not_the_move() {
    let clue = |digits, right| mover(&round(digits)).clue(round("").parse_move(right).unwrap()).unwrap().text;
    assert_eq!(clue("15253", "4"), "Your opponent needs just one more disc. Find that line.");
    assert_eq!(clue("445", "3"), "Your opponent is about to make two threats at once. Find out where.");
}
