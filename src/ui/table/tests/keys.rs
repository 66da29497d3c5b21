//! Playing by keys and by mouse.

use std::collections::BTreeSet;

use super::rig::{BOB, Match, moves};
use crate::games::GameKind;
use crate::games::Hint;
use crate::protocol::{Answer, Clock, Command, ErrorCode, Event, Offer, OfferKind, TableCommand};
use crate::ui::boards::ZONE;
use crate::ui::input::{Control, Input, Target};
use crate::ui::page::{Context, Effect, Page};
use crate::ui::table::{COMPLAINT_TIME, stray_typing};

#[test]
fn keys_become_moves() {
    let check = |game, before, keys, played: &[&str]| {
        let effects = Match::new(game, 2).hot_seat().play(before).sit().press(keys);
        assert_eq!(moves(effects), played, "{game}: {keys}");
    };
    check("tictactoe", "", "7", &["7"]);
    check("tictactoe", "", "7⏎", &["7"]);
    check("tictactoe", "", "⏎", &["5"]);
    check("tictactoe", "", "↑↑← ", &["1"]);
    check("tictactoe", "", "JL⏎", &["9"]);
    check("tictactoe", "", "0q", &[]);
    check("tictactoe 4x4", "", "12", &[]);
    check("tictactoe 4x4", "", "12⏎1⏎10⏎", &["12", "1", "10"]);
    check("tictactoe 4x4", "", "17⏎", &["7"]);
    check("tictactoe 4x4", "", "1⌫2⏎", &["2"]);
    check("dots", "", "B1a1⏎", &["a1b1"]);
    check("dots", "", "a1b⌫a2", &["a1a2"]);
    check("dots", "", "a1⎋c2c3", &["c2c3"]);
    check("dots", "", "a1c3a1⏎", &[]);
    check("dots", "", "⏎↓⏎→⏎", &["b2c2", "b2b3", "c2c3"]);
    check("dots 8x8", "", "h9i9", &["h9i9"]);
    check("three", "", "⏎2H", &["2", "h"]);
    check("three", "", "⏎→→⏎", &["3"]);
    check("three", "1", "⏎→⏎", &["r"]);
}

#[test]
fn arrows_reach_every_edge() {
    let table = Match::new("dots 2x3", 2);
    let mut reached = BTreeSet::new();
    for (down, right) in (0..5).flat_map(|down| (0..4).map(move |right| (down, right))) {
        reached.extend(moves(table.sit().press(&format!("↑↑←{}{}⏎", "↓".repeat(down), "→".repeat(right)))));
    }
    assert_eq!(reached, table.shared().view.legal().iter().map(ToString::to_string).collect());
}

#[test]
fn every_legal_move_can_be_clicked_and_hovered() {
    for (game, before) in [("tictactoe 5x5", ""), ("dots 4x8", ""), ("three", ""), ("three", "1")] {
        for (columns, rows) in [(80, 24), (40, 16)] {
            let mut table = Match::new(game, 2);
            let mut rig = table.play(before).sit();
            rig.resize(columns, rows).buffer();
            let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y)));
            let controls: Vec<_> = cells.filter_map(|cell| rig.rendered.control_at(cell.into())).collect();
            let mut clicked = BTreeSet::new();
            for control in controls {
                let Control::Target(target @ Target { zone: ZONE, .. }) = control else { continue };
                rig.input(Input::Hover(target));
                let by_enter = moves(rig.press("⏎"));
                assert_eq!(by_enter, moves(rig.input(Input::Click(target))));
                clicked.extend(by_enter);
            }
            assert_eq!(
                clicked,
                table.shared().view.legal().iter().map(ToString::to_string).collect(),
                "{game}"
            );
        }
    }
}

#[test]
fn a_slip_gets_a_short_message_and_costs_nothing() {
    let mut table = Match::new("tictactoe", 2);
    let mut rig = table.sit();
    assert_eq!(rig.press("z"), []);
    rig.shows("Z does nothing here").press("←");
    rig.hides("does nothing").press("n");
    rig.shows("N does nothing here").wait(COMPLAINT_TIME);
    assert_eq!(rig.hides("does nothing").page.deadline(), None);

    let command = TableCommand::Move("5".into()).into();
    let refusal = ErrorCode::IllegalMove.because("Cell 5 is taken.");
    assert!(rig.page.reply(&command, Err(&refusal), &mut Context::new(&rig.world, rig.now)));
    rig.shows("Cell 5 is taken.").event(table.play("5").event());
    assert_eq!(rig.hides("taken").press("1"), []);
    rig.shows("It is not your turn.");
}

#[test]
fn chat_takes_every_letter_and_a_paste_never_plays() {
    let mut rig = Match::new("tictactoe", 2).sit();
    assert_eq!(rig.input(Input::Paste("5 x y".into())), []);
    assert_eq!(rig.press("⇥5 x⏎"), [Effect::Send(Command::Say("5 x".into()))]);
    assert!(rig.page.takes_every_key());
    assert_eq!(moves(rig.press("⎋5")), ["5"]);
    rig.shows("> 5 x  ").hides("hello");
}

#[test]
fn the_chat_keeps_the_keyboard_until_it_is_given_back_even_in_a_timed_match() {
    let mut table = Match::new("dots", 2);
    table.state.terms.clock = Some(Clock { seconds: 300, increment: 0 });
    let mut rig = table.sit();
    let said = Command::Say("gl".into());
    assert_eq!(rig.press("⇥gl⏎"), [Effect::Send(said.clone())]);
    rig.with(|page, cx| assert!(!page.reply(&said, Ok(&Answer::DONE), cx)));
    rig.shows("Your turn, ann: Esc goes to the board");
    assert_eq!(rig.press("a1b1⏎"), []);
    rig.shows("This is the chat.");
    assert_eq!(moves(rig.press("⎋a1b1")), ["a1b1"]);
}

/// A narrow footer has no room for Tab.
#[test]
fn the_menu_opens_the_chat() {
    let mut rig = Match::new("dots", 2).sit();
    rig.resize(40, 16).press("⎋");
    assert_eq!(rig.shows("Chat").press("cgl⏎"), [Effect::Send(Command::Say("gl".into()))]);
}

#[test]
fn a_sentence_typed_at_the_board_does_nothing() {
    let sentences = [
        "good luck, have fun",
        "oh, you there? 5 min",
        "sorry 1 sec",
        "gg wp",
        "be ready",
        "I resign y",
        "a draw? y",
    ];
    for game in GameKind::ALL.iter().map(|game| game.id()).chain(["tictactoe 4x4", "dots 8x8"]) {
        for sentence in sentences {
            let mut table = Match::new(game, 2);
            table.state.offer = Some(Offer { kind: OfferKind::Draw, seats: vec![BOB] });
            table.state.may_undo = true;
            let mut rig = table.sit();
            for key in sentence.chars().chain(['⏎']) {
                assert_eq!(rig.press(&key.to_string()), [], "{game}: {key} of {sentence}");
                rig.wait(stray_typing::PAUSE / 3);
            }
        }
    }
}

#[test]
fn a_sentence_after_the_match_neither_leaves_nor_asks_for_a_rematch() {
    let mut table = Match::new("tictactoe", 2);
    let mut rig = table.sit();
    rig.event(table.play("1 4 2 5 3").event());
    assert_eq!(rig.press("gg, very nice play⏎"), []);
    assert_eq!(rig.press("y"), [Effect::Send(TableCommand::Rematch.into())]);
}

#[test]
fn keys_work_again_after_a_sentence_ends() {
    for ending in ["⏎", "←", "⇥⎋"] {
        let mut rig = Match::new("tictactoe", 2).sit();
        assert_eq!(rig.press("go 5"), []);
        rig.shows("That looks like a message, so it was ignored. Tab opens the chat.").press(ending);
        assert_eq!(moves(rig.press("5")), ["5"]);
    }
    let mut rig = Match::new("tictactoe", 2).sit();
    rig.press("go");
    rig.wait(stray_typing::PAUSE);
    assert_eq!(moves(rig.press("5")), ["5"]);
    assert_eq!(moves(rig.press("z7")), ["7"], "one letter before a digit is only a slip");
}

#[test]
fn a_hint_is_shown_for_its_own_position_only_and_enter_plays_it() {
    let mut table = Match::new("tictactoe", 2).against_computer();
    let mut rig = table.play("4 1 9 2").sit();
    assert_eq!(rig.press("t"), [Effect::Send(TableCommand::Hint.into())]);
    let hint = Hint { play: table.round.parse_move("3").unwrap(), why: "blocks the top row".into() };
    rig.event(Event::Hint { id: table.state.id, move_count: 2, hint: hint.clone() });
    rig.hides("Hint").event(Event::Hint { id: table.state.id, move_count: 4, hint });
    assert_eq!(moves(rig.shows("Hint: 3 blocks the top row.").shows("★").press("⏎")), ["3"]);
    rig.event(table.play("3").event());
    rig.hides("Hint").hides("★");

    assert_eq!(Match::new("tictactoe", 2).sit().press("t"), [], "no hints between people");
}
