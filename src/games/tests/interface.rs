//! Names, errors, budgets and `analyze`.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rand::seq::IndexedRandom;

use super::{ample, finish, mover, rng, start};
use crate::games::{Budget, GameKind, Level, Round, Seat, Size, Variant, analyze};

#[test]
fn names_are_read_in_any_case_and_stored_as_text() {
    assert_eq!("TicTacToe".parse(), Ok(GameKind::TicTacToe));
    assert_eq!("HARD".parse(), Ok(Level::Hard));
    assert_eq!("2X8".parse(), Ok(Size { rows: 2, cols: 8 }));
    let choices = (GameKind::Dots, Level::Easy, Size { rows: 3, cols: 5 }, Seat::new(2));
    let stored = serde_json::to_string(&choices).unwrap();
    assert_eq!(stored, r#"["dots","easy","3x5",2]"#);
    assert_eq!(serde_json::from_str(&stored).ok(), Some(choices));
}

#[test]
fn a_wrong_variant_is_explained() {
    let refusal = |game, size: &str, seats| {
        Round::new(Variant { game, size: size.parse().ok(), seats }, Seat::FIRST).unwrap_err()
    };
    assert_eq!(refusal(GameKind::TicTacToe, "3x4", 2), "Tic-Tac-Toe is played on 3x3, 4x4 or 5x5, not 3x4.");
    assert_eq!(
        refusal(GameKind::Dots, "9x2", 2),
        "Dots and Boxes takes 2 to 8 rows and 2 to 8 columns, not 9x2."
    );
    assert_eq!(refusal(GameKind::Dots, "", 5), "Dots and Boxes is for 2, 3 or 4 players, not 5.");
    assert_eq!(refusal(GameKind::Three, "3x3", 2), "Three of a Kind has no board, so it takes no size.");
    assert!(Round::new(start("three", 2).variant(), Seat::new(2)).is_err());
}

#[test]
fn wrong_moves_still_look_like_moves() {
    let looks =
        |game: GameKind, texts: &[&str]| texts.iter().filter(|text| game.looks_like_move(text)).count();
    assert_eq!(looks(GameKind::TicTacToe, &["0", "99", "-1"]), 3);
    assert_eq!(looks(GameKind::Dots, &["z9z8", "A1", "a1c3"]), 3);
    assert_eq!(looks(GameKind::Three, &["0", "H", "r"]), 3);
    for &game in GameKind::ALL {
        assert_eq!(looks(game, &["", "help", "resing", "é1"]), 0);
    }
}

#[test]
fn no_text_panics_or_comes_back_as_control_codes() {
    let pieces =
        ["a", "Z", "0", "1", "99999999999999999999", "x", " ", "é", "\u{1b}", "\u{202e}", "h", "As", "-"];
    let rng = &mut rng(0);
    let rounds = GameKind::ALL.iter().copied().map(|game| start(game.id(), 2)).collect::<Vec<_>>();
    for length in (0..2_000).map(|case| case % 6) {
        let text: String = (0..length).map(|_| *pieces.choose(rng).unwrap()).collect();
        let mut errors = vec![text.parse::<Size>().err(), text.parse::<Level>().err()];
        errors.push(analyze(&text, Budget::nodes(0)).err());
        errors.push(analyze(&format!("dots 2x2 ?{text}"), Budget::nodes(0)).err());
        for round in &rounds {
            let refusals = [round.parse_move(&text).err(), round.parse_chance(&text).err()];
            errors.extend(refusals.map(|why| Some(why?.to_string())));
        }
        assert!(errors.iter().flatten().all(|why| !why.contains(['\u{1b}', '\u{202e}'])), "{errors:?}");
    }
}

#[test]
fn pictures_are_ascii_and_fit_a_phone() {
    for &game in GameKind::ALL {
        assert!(game.rules().picture.iter().all(|line| line.is_ascii() && line.len() <= 34));
    }
}

#[test]
fn analyze_answers_in_the_promised_form() {
    let answer = |line| serde_json::to_string(&analyze(line, ample()).unwrap()).unwrap();
    assert_eq!(
        answer("tictactoe 3x3 1 4 2 5"),
        r#"{"status":"playing","turn":0,"value":1,"exact":true,"best":["3"]}"#
    );
    assert_eq!(
        answer("tictactoe 3x3 1 4 2 5 3"),
        r#"{"status":"won","turn":null,"value":null,"exact":null,"best":[]}"#
    );
    assert_eq!(answer("\u{feff} dots  2x2\tB1A1 \r"), answer("dots 2x2 a1b1"));
}

#[test]
fn analyze_names_the_fault_in_a_line() {
    let fault = |line| analyze(line, ample()).unwrap_err();
    assert_eq!(fault("tictactoe 3x3 5 5"), "Move 2, '5': Cell 5 is taken.");
    assert_eq!(fault("tictactoe 3x3 1 4 2 5 3 6"), "Move 6, '6': The round is over.");
    assert!(fault("chess 8x8").starts_with("There is no game 'chess'. Choose tictactoe, dots"));
    assert_eq!(fault("three"), "Three of a Kind has hidden cards, so it cannot be analysed.");
    assert!(fault("dots").starts_with("The size is missing."));
}

#[test]
fn a_value_out_of_reach_is_not_called_exact() {
    for line in ["dots 5x5", "dots 8x8"] {
        let analysis = analyze(line, Budget::nodes(10_000)).unwrap();
        assert_eq!((analysis.exact, analysis.best.len()), (Some(false), 1));
    }
}

#[test]
fn a_stopped_engine_still_answers_with_a_legal_move() {
    for (game, seats) in [("tictactoe 5x5", 2), ("dots 5x5", 2), ("dots 5x5", 3)] {
        let view = mover(&start(game, seats));
        let budget = Budget::time(Duration::MAX).stop_when(Arc::new(AtomicBool::new(true)));
        assert!(view.legal().contains(&view.choose(Level::Hard, budget, &mut rng(0)).unwrap()));
    }
}

#[test]
fn a_budget_of_nodes_repeats_exactly() {
    let round = || finish(start("dots 4x4", 2), &[Level::Hard, Level::Medium], 7);
    assert_eq!(round(), round());
}
