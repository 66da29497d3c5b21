//! What holds for every frame: its cost, the terminal's modes, and any size.

use std::time::Duration;

use proptest::prelude::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use vt100::MouseProtocolMode;

use super::rig::{DOWN, ESC, LEFT, RIGHT, Rig, UP};
use super::{TOUR, samples};
use crate::games::GameKind;
use crate::protocol::{Command, Offer, OfferKind};
use crate::ui::damage::Part;
use crate::ui::table::tests::rig::{ANN, BOB, Match};
use crate::ui::testing::seeded;

#[test]
fn frames_keep_to_their_budgets() {
    // Each change of a true colour costs twice the bytes.
    for (term, first_frame) in [("xterm-256color", 8000), ("xterm-kitty", 10_000)] {
        let mut rig = Rig::welcomed(samples::welcome(), term, 80, 24);
        samples::bustle().iter().for_each(|event| rig.screen.show(event, rig.now));
        rig.press("");
        assert!(rig.last_frame.len() < first_frame, "{term}: {}", rig.last_frame.len());
        // Tall enough for no list to scroll.
        rig.resize(80, 30);
        for tab in 0..5 {
            for step in [DOWN; 14].into_iter().chain([UP; 3]) {
                rig.press(step);
                assert!(
                    rig.last_frame.len() < 400,
                    "{term}, tab {tab}: {} on\n{}",
                    rig.last_frame.len(),
                    rig.text()
                );
            }
            rig.press(RIGHT);
        }
        rig.press("l");
        rig.press(DOWN);
        assert!((1..400).contains(&rig.last_frame.len()), "{term}: {}", rig.last_frame.len());
    }
}

#[test]
fn a_still_screen_sends_nothing_but_its_countdowns() {
    for (page, keys) in TOUR {
        let mut rig = Rig::new(80, 24);
        rig.press(keys);
        // Standings are asked for again, until the tournament is over. The other two show the time that has passed.
        let is_awake = ["round robin", "profile", "history"].contains(page);
        assert_eq!(rig.screen.wake_at().is_some(), is_awake, "{page}");
        let had_three_hours = rig.text().contains("3 hours ago");
        rig.wait(Duration::from_secs(3600));
        assert_eq!(rig.last_frame.is_empty(), !had_three_hours, "{page}");
        assert_eq!(rig.text().contains("4 hours ago"), had_three_hours, "{page}");
    }
}

#[test]
fn motion_is_tracked_only_after_a_click_and_everything_is_undone_at_the_end() {
    let mut rig = Rig::new(80, 24);
    assert_eq!(rig.emulator.screen().mouse_protocol_mode(), MouseProtocolMode::PressRelease);
    rig.click_on("online");
    assert_eq!(rig.emulator.screen().mouse_protocol_mode(), MouseProtocolMode::AnyMotion);
    rig.press("/bring\r");
    assert_eq!(rig.emulator.screen().mouse_protocol_mode(), MouseProtocolMode::None);
    rig.press(ESC);

    rig.emulator.process(&rig.screen.farewell("Good\x1bbye.\nCome again."));
    let screen = rig.emulator.screen();
    assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
    assert_eq!(screen.mouse_protocol_mode(), MouseProtocolMode::None);
    assert_eq!(screen.contents(), "Goodbye.\nCome again.");
    assert_eq!(rig.screen.frame(rig.now), b"");
}

#[test]
fn a_window_that_is_too_small_says_so_and_takes_no_keys_but_quit() {
    let mut rig = Rig::new(106, 14);
    rig.sees("Needs 40x16");
    rig.press("p\r\x03");
    assert_eq!(rig.sent, [Command::Quit]);
    rig.resize(40, 16);
    rig.sees("Tic-Tac-Toe");
}

#[test]
fn a_flood_of_keys_is_taken_a_little_at_a_time_and_none_is_lost() {
    let mut rig = Rig::new(80, 24);
    rig.screen.feed(format!("{}q", "k".repeat(5000)).as_bytes(), rig.now);
    assert_eq!(rig.screen.next_command(rig.now), None);
    assert!(rig.screen.backlog() > 4000);
    rig.press("");
    rig.has_sent(&["quit"]);
}

#[test]
fn control_l_repaints_everything() {
    let mut rig = Rig::busy(80, 24);
    let before = rig.text();
    rig.emulator.process(b"\x1b[5;5Hline noise");
    rig.press("\x0c");
    assert_eq!(rig.text(), before);
}

#[test]
fn every_page_draws_at_every_awkward_size() {
    for (_, keys) in TOUR {
        let mut rig = Rig::busy(80, 24);
        rig.press(keys);
        for (columns, rows) in
            [(0, 0), (1, 1), (400, 1), (1, 150), (39, 16), (40, 16), (41, 60), (76, 23), (300, 16)]
        {
            rig.screen.resize(columns, rows);
            assert!(!rig.screen.frame(rig.now).is_empty());
        }
    }
}

/// The screen keeps windows under 40x16 from the pages, but a page must not depend on that.
#[test]
fn no_page_panics_in_any_small_area() {
    for (_, keys) in TOUR {
        let mut rig = Rig::busy(80, 24);
        rig.press(keys);
        for (width, height) in
            (0..42).step_by(3).flat_map(|width| [0, 1, 2, 3, 5, 9].map(|rows| (width, rows)))
        {
            rig.screen.render(&mut Buffer::empty(Rect::new(0, 0, width, height)), rig.now);
        }
    }
}

fn gesture() -> impl Strategy<Value = String> {
    let keys =
        [UP, DOWN, DOWN, LEFT, RIGHT, RIGHT, ESC, "\r", "\t", "\x1b[6~", "\x7f", "\x1b[200~日本 x\x1b[201~"];
    let mouse = (prop::sample::select(vec![0, 0, 35, 64, 65]), 1..80, 1..24);
    prop_oneof![
        prop::sample::select(keys.to_vec()).prop_map(str::to_owned),
        "[a-z13?/ ]",
        "\x1b\\[200~a{0,40}\u{1100}{2,30}xx\x1b\\[201~",
        mouse.prop_map(|(button, x, y)| format!("\x1b[<{button};{x};{y}M")),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Binding one key twice panics, so this also checks the key table of every state that it reaches.
    #[test]
    fn no_run_of_keys_and_clicks_panics_or_leaves_stale_cells(
        start in prop::sample::select(TOUR),
        (columns, rows) in (40..130_u16, 16..40_u16),
        gestures in prop::collection::vec(gesture(), 0..30),
        checks_frames: bool,
    ) {
        let mut rig = Rig::busy(columns, rows);
        rig.checks_frames = checks_frames;
        rig.press(start.1);
        gestures.iter().for_each(|gesture| rig.press(gesture));
        rig.check_nothing_was_left_out();
        rig.press("~");
        let patched = rig.text();
        rig.screen.resize(columns, rows);
        rig.emulator.process(&rig.screen.frame(rig.now));
        prop_assert_eq!(patched, rig.text());
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_table_with_a_running_clock_leaves_no_stale_cells(
        game in prop::sample::select(GameKind::ALL),
        (columns, rows) in (40..130_u16, 16..40_u16),
        steps in prop::collection::vec((gesture(), 0..1500_u64, prop::bool::weighted(0.2)), 0..20),
        checks_frames: bool,
    ) {
        let mut rig = Rig::new(columns, rows);
        rig.checks_frames = checks_frames;
        let mut table = Match::new(game.id(), 2).watched();
        table.state.seats.iter_mut().for_each(|seat| seat.time_left = Some(Duration::from_secs(40)));
        table.state.running = Some((ANN, rig.now));
        rig.show(table.event());
        for (gesture, pause, moves) in steps {
            rig.press(&gesture);
            if moves {
                rig.show(table.play_at_random(1).event());
            }
            rig.wait(Duration::from_millis(pause));
        }
        rig.check_nothing_was_left_out();
    }
}

#[test]
fn the_lobby_follows_arrivals_and_departures_in_every_tab() {
    let names = ["ann", "bob", "cleo", "dan"];
    for (columns, rows) in [(80, 24), (40, 16), (160, 50)] {
        for tab in 0..5 {
            let mut rig = Rig::new(columns, rows);
            rig.press(&RIGHT.repeat(tab));
            for count in [1, 2, 4, 3, 1] {
                rig.show(samples::lobby(&names[..count]));
                rig.sees(&format!("{count} online"));
            }
        }
    }
}

#[test]
fn the_footer_gains_the_claim_on_time_while_an_offer_hides_its_countdown() {
    let mut rig = Rig::new(100, 30);
    let mut table = Match::new("tictactoe", 2);
    table.play("5");
    table.state.offer = Some(Offer { kind: OfferKind::Draw, seats: vec![ANN] });
    table.state.claim = Some((BOB, rig.now + Duration::from_secs(600)));
    rig.show(table.event());
    rig.wait(Duration::from_secs(599));
    assert!(!rig.text().contains("claim"));
    rig.wait(Duration::from_secs(1));
    rig.sees("W claim the win");
}

#[test]
fn a_part_that_a_frame_has_left_out_still_takes_clicks() {
    let mut rig = Rig::busy(80, 24);
    rig.checks_frames = false;
    rig.press(&DOWN.repeat(2));
    rig.press(DOWN);
    rig.click_on("Compete");
    rig.sees("Leaderboard");
}

#[test]
fn the_linux_console_is_sent_only_what_its_fonts_have() {
    let check = |rig: &Rig| {
        let odd: String = rig
            .text()
            .chars()
            .filter(|c| !c.is_ascii() && !"·░■▲▼─│┌┐└┘┼═║╔╗╚╝╬山田太郎ë".contains(*c))
            .collect();
        assert_eq!(odd, "", "on\n{}", rig.text());
    };
    for (columns, rows) in [(80, 25), (200, 56)] {
        let console = || Rig::welcomed(samples::welcome(), "linux", columns, rows);
        for (_, keys) in TOUR {
            let mut rig = console();
            rig.press(keys);
            check(&rig);
        }
        for game in GameKind::ALL.iter().map(|game| game.id()) {
            let mut rig = console();
            rig.show(Match::new(game, 2).play_at_random(22).event());
            check(&rig);
        }
    }
}

#[test]
fn only_a_terminal_with_a_window_is_sent_a_title() {
    for (term, has_title) in [("vt100", false), ("linux", false), ("ansi", false), ("xterm", true)] {
        let mut rig = Rig::welcomed(samples::welcome(), term, 80, 24);
        let sent = String::from_utf8([rig.screen.frame(rig.now), rig.screen.farewell("")].concat()).unwrap();
        for code in ["\x1b]", "\x1b[22;0t", "\x1b[23;0t"] {
            assert_eq!(sent.contains(code), has_title, "{term}: {code:?}");
        }
    }
}

#[test]
fn an_arrival_redraws_only_the_parts_of_the_lobby_that_show_it() {
    let mut rig = Rig::new(80, 24);
    rig.screen.show(&samples::lobby(&["ann", "bob", "cleo", "dev", "eve"]), rig.now);
    let damage = rig.screen.damage().unwrap();
    assert!(damage.includes(Part::Header));
    for part in [Part::Welcome, Part::Section { number: 0, cursor: None }, Part::Chat, Part::Footer] {
        assert!(!damage.includes(part), "{part:?}");
    }
}
