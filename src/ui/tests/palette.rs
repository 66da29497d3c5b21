//! Finding an action by its name, and typing a command.

use std::sync::Arc;

use super::rig::{DOWN, ESC, RIGHT, Rig, UP};
use super::samples::lobby;
use crate::protocol::{Agenda, Clock, Event, OwnMatch, REACTION_TIME, TableState};
use crate::ui::table::tests::rig::Match;

#[test]
fn plain_words_find_features_and_show_their_keys() {
    let mut rig = Rig::new(80, 24);
    rig.press("/leaderboard");
    assert!(
        rig.text().lines().any(|row| row.contains("▸ Leaderboard") && row.contains(" L ")),
        "{}",
        rig.text()
    );
    rig.press("\r");
    rig.has_sent(&["top tictactoe --people"]);
    for (words, setting) in [("theme", "set theme light"), ("Sound", "set bell off")] {
        rig.press(&format!("/{words}\r{RIGHT}"));
        rig.has_sent(&[setting]);
    }
    rig.press("/dots\r");
    rig.has_sent(&["play dots --level 5"]);
}

#[test]
fn a_phrase_or_a_typing_mistake_finds_the_feature_but_a_guess_starts_no_match() {
    for (typed, found) in [
        ("change the theme", "▸ Theme"),
        ("start a lesson", "▸ All lessons"),
        ("leaderbord", "▸ Leaderboard"),
        ("invite a friend", "▸ Send a friend a link"),
        ("zzzz", "Nothing found"),
    ] {
        let mut rig = Rig::new(80, 24);
        rig.press(&format!("/{typed}"));
        rig.sees(found);
    }
    let mut rig = Rig::new(80, 24);
    rig.press("/good game\r");
    rig.has_sent(&[]);
}

#[test]
fn whatever_would_leave_an_opponent_on_the_clock_asks_first() {
    let mut table = Match::new("dots", 2);
    table.state.terms.clock = Some(Clock { seconds: 180, increment: 2 });
    let TableState { id, terms, .. } = table.state;
    let own = OwnMatch { id, terms, opponents: Vec::new(), your_move: true, deadline: None, solo: false };
    for (typed, sent) in [
        ("play the", "play tictactoe --level 1"),
        ("watch bob", "watch bob"),
        ("resume 22222222", "resume 22222222"),
    ] {
        let mut rig = Rig::new(80, 24);
        rig.show(Event::Agenda(Arc::new(Agenda { matches: vec![own.clone()], ..Agenda::default() })));
        rig.show(table.event());
        rig.press(&format!("/{typed}\r"));
        rig.sees("Your clock keeps running");
        rig.has_sent(&[]);
        rig.press("y");
        rig.has_sent(&[sent]);
    }
}

#[test]
fn at_a_table_it_finds_what_the_keys_and_the_menu_do() {
    let mut rig = Rig::new(80, 24);
    rig.show(Match::new("dots", 2).against_computer().event());
    rig.wait(REACTION_TIME);
    rig.press("a1/resi");
    assert!(
        rig.text().lines().any(|row| row.contains("▸ Resign") && row.contains("Esc R")),
        "{}",
        rig.text()
    );
    rig.press("\r");
    rig.sees("Resign?");
    rig.has_sent(&[]);
    rig.press("n/get a hint\r");
    rig.has_sent(&["hint"]);
}

#[test]
fn a_whole_command_runs_as_typed_and_a_wrong_one_names_the_nearest() {
    let mut rig = Rig::new(80, 24);
    rig.press("/history\r/top dots\r");
    rig.has_sent(&["history", "top dots"]);
    rig.press("/plya dots\r");
    rig.sees("plya");
    rig.sees("play");
    rig.has_sent(&[]);
}

#[test]
fn tab_completes_and_up_recalls() {
    let mut rig = Rig::new(80, 24);
    rig.press("/inv\tcl\tdo\t\r");
    rig.press(&format!("/{UP}\r"));
    rig.has_sent(&["invite cleo dots"; 2]);
    rig.press(&format!("/say hi\r/{UP}{UP}{DOWN}\r"));
    rig.has_sent(&["say hi"; 2]);
}

#[test]
fn a_chosen_completion_runs_if_it_is_whole_and_otherwise_waits_for_more() {
    let mut rig = Rig::new(80, 24);
    rig.press(&format!("/invite cl{DOWN}\r"));
    rig.sees("/invite cleo");
    rig.click_on("dots");
    rig.has_sent(&["invite cleo dots"]);
}

#[test]
fn every_start_of_a_name_completes_it() {
    for name in ["Arne", "mila", "bo10", "Åsa", "bjørn"] {
        for (end, _) in name.char_indices().skip(1) {
            let mut rig = Rig::new(80, 24);
            rig.show(lobby(&["Arne", "mila", "bo10", "Åsa", "bjørn", "zed"]));
            rig.press(&format!("/watch {}", name[..end].to_lowercase()));
            rig.sees(&format!("│   {name} "));
            rig.press(ESC);
        }
    }
}
