//! The pages behind the lobby.

use super::TOUR;
use super::rig::{DOWN, ESC, RIGHT, Rig, UP};
use super::samples;
use crate::games::GameKind;
use crate::protocol::{Among, Answer, Command, Event, Leaders, Paging, TournamentCommand};

/// Compares each page with a snapshot of its own, such as `new_match_80x24`.
fn check_every_page(columns: u16, rows: u16) {
    for (page, keys) in TOUR {
        let mut rig = if *page == "lobby" || page.ends_with(" tab") {
            Rig::busy(columns, rows)
        } else {
            Rig::new(columns, rows)
        };
        rig.press(keys);
        let name = format!("{}_{columns}x{rows}", page.replace(' ', "_"));
        insta::assert_snapshot!(name, rig.snapshot());
    }
}

#[test]
fn every_page_on_a_terminal() {
    check_every_page(80, 24);
}

#[test]
fn every_page_on_a_phone() {
    check_every_page(40, 16);
}

#[test]
fn the_lobby_on_a_wall() {
    insta::assert_snapshot!(Rig::busy(200, 55).snapshot());
}

#[test]
fn a_command_that_throws_a_named_match_away_asks_first() {
    for command in ["resign", "restart round", "restart match"] {
        let mut rig = Rig::new(80, 24);
        let line = format!("{command} --match k3x9qa22");
        rig.press(&format!("/{line}\r"));
        rig.sees("match k3x9qa22?");
        rig.has_sent(&[]);
        rig.press("y");
        rig.has_sent(&[&line]);
    }
}

#[test]
fn escape_leads_back_to_the_lobby_from_every_page() {
    for (page, keys) in TOUR.iter().filter(|(page, _)| !["feedback", "new tournament"].contains(page)) {
        let mut rig = Rig::new(80, 24);
        rig.press(keys);
        rig.press(ESC);
        rig.press(ESC);
        assert!(rig.text().contains("Q quit"), "{page}");
    }
}

#[test]
fn the_lobbys_help_is_a_menu() {
    let mut rig = Rig::new(80, 24);
    rig.press("?q?h");
    rig.press("q?");
    rig.click_on("Watch any match");
    rig.has_sent(&["history", "live"]);
}

#[test]
fn a_setting_shows_at_once() {
    let mut rig = Rig::new(80, 24);
    let background = |rig: &Rig| rig.emulator.screen().cell(0, 0).unwrap().bgcolor();
    let dark = background(&rig);
    rig.press(&format!("s{RIGHT}"));
    assert_ne!(background(&rig), dark);
    rig.press(&format!("{DOWN}{DOWN}\r"));
    assert!(rig.text().is_ascii());
    rig.has_sent(&["set theme light", "set ascii on"]);
}

#[test]
fn feedback_shows_each_fault_beside_its_field_and_loses_nothing() {
    let mut rig = Rig::new(80, 24);
    rig.press("f\rann.example.org\rMore games\r");
    rig.sees("Your name is required.");
    rig.sees("An email needs an @");
    rig.press(ESC);
    rig.press("nAnn\r\x01a@\r");
    rig.has_sent(&["feedback Ann a@ann.example.org More games"]);
    rig.sees("Thank you.");
}

#[test]
fn lists_are_paged_and_lead_on() {
    let mut rig = Rig::new(80, 24);
    rig.press(&format!("hn\rqw\rql{RIGHT}\t{DOWN}\r"));
    rig.has_sent(&[
        "history",
        "history ann --page 2",
        "replay k3x9qa22",
        "live",
        "watch k3x9qa22",
        "top tictactoe --people",
        "top dots --people",
        "top dots --computer",
        "profile randbot",
    ]);
}

#[test]
fn removing_a_key_asks_first() {
    let mut rig = Rig::new(80, 24);
    rig.press(&format!("a{DOWN}\r\r"));
    rig.has_sent(&["keys", "blocked", "keys", "blocked"]);
    rig.press("\ry");
    rig.has_sent(&["unlink SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s", "keys", "blocked"]);
}

#[test]
fn an_empty_page_offers_something_to_do() {
    let page = Paging::default();
    let leaders =
        Leaders { game: GameKind::Dots, among: Among::People, rows: page.of([].into_iter()), you: None };
    let take_offer = |answer, offer: &str| {
        let mut rig = Rig::new(40, 16);
        rig.show(Event::Answer(answer));
        rig.click_on(&format!("Enter: {offer}"));
        rig
    };
    for answer in [
        Answer::History { name: samples::name("ann"), matches: page.of([].into_iter()) },
        Answer::Live { matches: page.of([].into_iter()), recent: Vec::new() },
        Answer::TopAgainstComputer(leaders.clone()),
    ] {
        take_offer(answer, "Play the computer").has_sent(&["play tictactoe --level 1"]);
    }
    take_offer(Answer::Top(leaders), "Quick match").sees("Find a match");
    take_offer(Answer::Tournaments(Vec::new()), "Make a tournament").sees("Format");
}

#[test]
fn no_title_of_a_setting_is_cut_by_its_arrow() {
    for columns in [40, 80] {
        let mut rig = Rig::new(columns, 24);
        rig.press("/settings\r");
        for setting in crate::protocol::SETTINGS {
            rig.sees(&format!("▸ {} ", setting.title));
            rig.press(DOWN);
        }
    }
}

#[test]
fn the_tournament_dialog_can_keep_guests_out() {
    let mut rig = Rig::new(40, 16);
    rig.press(TOUR.iter().find(|(page, _)| *page == "new tournament").unwrap().1);
    rig.press(&[UP, UP, UP, RIGHT, RIGHT].concat());
    rig.sees("rated, no guests");
    rig.press("\r");
    let Command::Tournament(TournamentCommand::Create(plan)) = &rig.sent[1] else { panic!("{:?}", rig.sent) };
    assert_eq!(plan.rated, Some(true));
    assert!(plan.summary().ends_with("rated, no guests"), "{}", plan.summary());
}

#[test]
fn each_arrow_in_the_footer_presses_its_own_key() {
    let mut rig = Rig::new(80, 24);
    rig.press("l");
    rig.sent.clear();
    for arrow in ["→ game", "←→"] {
        rig.click_on(arrow);
    }
    rig.has_sent(&["top dots --people", "top tictactoe --people"]);
}

#[test]
fn the_history_says_which_matches_do_not_count() {
    let mut result = samples::summary("bob", Some(1));
    result.outcome.counted = false;
    for (columns, rows) in [(80, 24), (40, 16)] {
        let matches = Paging::default().of(std::iter::once(result.clone()));
        let mut rig = Rig::new(columns, rows);
        rig.show(Event::Answer(Answer::History { name: samples::name("ann"), matches }));
        rig.sees("not counted bob");
    }
}
