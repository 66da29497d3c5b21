//! The lobby, and the ways from it to a match.

use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::rig::{DOWN, ESC, LEFT, RIGHT, Rig, UP};
use super::samples;
use crate::games::GameKind;
use crate::learning::Lesson;
use crate::protocol::{Agenda, Answer, Command, ErrorCode, Event, NoticeKind, Settings, Welcome};
use crate::protocol::{Clock, Entrance, Invitation, Terms};
use crate::protocol::{LobbySnapshot, MatchId, OwnMatch, REACTION_TIME};

fn invite(rig: &mut Rig, from: &str) {
    rig.show(Event::Invite(samples::invitation(from)));
    rig.show(Event::Agenda(Arc::new(Agenda {
        invitations: vec![samples::invitation(from)],
        ..Agenda::default()
    })));
}

#[test]
fn one_key_starts_the_first_level_for_a_newcomer() {
    for key in ["\r", "P"] {
        let mut rig = Rig::new(80, 24);
        rig.press(key);
        rig.has_sent(&["play tictactoe --level 1"]);
    }
}

#[test]
fn a_returning_player_finds_everything_on_their_last_game() {
    let settings = Settings { last_game: Some(GameKind::Dots), ..Settings::default() };
    let mut rig = Rig::welcomed(Welcome { settings, ..samples::welcome() }, "xterm", 80, 24);
    rig.press("\rlq\t\r/another level\rq/send a friend\r\r");
    let lesson = format!("lesson {}", Lesson::of(Some(GameKind::Dots)).next().unwrap().id);
    rig.has_sent(&[
        "play dots --level 5",
        "top dots --people",
        &lesson,
        "levels dots",
        "open dots --first toss",
    ]);
    for keys in ["r", "/rules\r"] {
        rig.press(&format!("\t\t{keys}"));
        rig.sees("Rules of Dots and Boxes");
        rig.press("q");
    }
}

#[test]
fn the_cursor_starts_on_the_move_that_is_due_and_its_countdown_runs() {
    let own = OwnMatch {
        id: MatchId::parse("b2b2b2b2").unwrap(),
        terms: Terms { days: Some(1), ..Terms::standard(GameKind::Dots) },
        opponents: vec![samples::name("bob")],
        your_move: true,
        deadline: Some(Timestamp::now() + SignedDuration::from_mins(9 * 60 + 30)),
        solo: false,
    };
    let mut rig = Rig::welcomed(samples::welcome(), "xterm", 80, 24);
    rig.show(Event::Agenda(Arc::new(Agenda { matches: vec![own], ..Agenda::default() })));
    rig.sees("Play ¹");
    rig.sees("▸ Your move against bob     Dots · 9 hours");
    rig.press("\r");
    rig.has_sent(&["resume b2b2b2b2"]);
    rig.wait(Duration::from_mins(29));
    assert_eq!(rig.last_frame, b"");
    rig.wait(Duration::from_mins(2));
    rig.sees("Dots · 8 hours");
    rig.wait(Duration::from_mins(8 * 60 + 50));
    rig.sees("Dots · 8 minutes");
}

#[test]
fn each_way_to_play_a_person_takes_two_enters() {
    for (row, sent) in [
        ("Send a friend a link", "open tictactoe --first toss"),
        ("Quick match", "quick tictactoe"),
        ("Share this keyboard", "play tictactoe --seats me,local:friend --first toss"),
    ] {
        let mut rig = Rig::new(80, 24);
        rig.click_on(row);
        assert!(!rig.text().contains("Who starts"));
        rig.press("\r");
        rig.has_sent(&[sent]);
    }
}

#[test]
fn an_invitation_that_was_waiting_has_the_cursor_and_y_answers_the_one_on_show() {
    let invitations = ["bob", "cleo"].map(samples::invitation).into();
    let mut rig = Rig::new(40, 16);
    rig.show(Event::Agenda(Arc::new(Agenda { invitations, ..Agenda::default() })));
    rig.sees("▸ bob invites you");
    rig.wait(REACTION_TIME);
    rig.click_on("1 more");
    rig.sees("▸ cleo invites you");
    rig.press("y");
    rig.has_sent(&["accept cleo"]);
}

#[test]
fn an_invitation_that_comes_later_does_not_take_enter() {
    let mut rig = Rig::new(80, 24);
    rig.show(Event::Agenda(Arc::default()));
    invite(&mut rig, "bob");
    rig.press("\r");
    rig.has_sent(&["play tictactoe --level 1"]);
}

#[test]
fn quick_match_leads_to_whoever_waits() {
    let mut rig = Rig::busy(80, 24);
    rig.wait(REACTION_TIME);
    rig.click_on("1 waiting");
    rig.press("\r");
    rig.has_sent(&["quick three"]);
}

#[test]
fn the_dialog_opens_on_the_last_choices() {
    let line =
        "play dots --seats me,computer:hard,local:bob --size 4x6 --to 3 --clock 5+3 --first bob --private";
    let Ok(Some(Command::Propose(last))) = crate::protocol::grammar::parse(line) else { panic!() };
    let settings = Settings { last: [(GameKind::Dots, last)].into(), ..Settings::default() };
    let mut rig = Rig::welcomed(Welcome { settings, ..samples::welcome() }, "xterm", 40, 16);
    rig.press("o\r");
    rig.has_sent(&[line]);
}

#[test]
fn every_kind_of_opponent_can_be_chosen() {
    let mut rig = Rig::new(80, 24);
    rig.press(&format!("o{RIGHT}{DOWN}cl{RIGHT}\r"));
    rig.press(&format!("o{RIGHT}{RIGHT}\r"));
    rig.press(&format!("o{LEFT}{LEFT}\r"));
    rig.press(&format!("o{LEFT}{DOWN}Quill{DOWN}@{DOWN}{RIGHT}{DOWN}{DOWN}{LEFT}\r"));
    rig.has_sent(&[
        "invite cleo tictactoe --first toss",
        "quick tictactoe",
        "open tictactoe --first toss",
        "play tictactoe --seats me,local:Quill:@ --size 4x4 --first them",
    ]);
}

#[test]
fn a_bad_name_or_a_refusal_keeps_the_dialog_as_it_was() {
    let mut rig = Rig::new(80, 24);
    rig.press(&format!("o{RIGHT}\r"));
    rig.sees("Type their name.");
    rig.press(&format!("{UP}{LEFT}{LEFT}{DOWN}"));
    rig.press("ANN\r");
    rig.sees("already has a seat");
    rig.has_sent(&[]);
    rig.refusal = Some(ErrorCode::LimitReached.because("You have too many matches."));
    rig.press("A\r");
    rig.sees("You have too many matches.");
    rig.sees("ANNA");
}

#[test]
fn clicks_do_what_keys_do() {
    let mut rig = Rig::busy(80, 30);
    for text in
        ["Y accept", "Compete", "kai wants", "Play ²", "Choose another", "Level 2", "Esc back", "Q quit"]
    {
        rig.click_on(text);
    }
    rig.has_sent(&["accept dev", "quick three", "levels tictactoe", "play tictactoe --level 2", "quit"]);
}

#[test]
fn an_invitation_rings_and_stays_in_view_without_taking_keys() {
    let mut rig = Rig::new(80, 24);
    rig.press("f");
    invite(&mut rig, "bob");
    assert_eq!(rig.emulator.callbacks().bells, 1);
    assert_eq!(rig.emulator.callbacks().title, "bob invites you · Parlor");
    rig.press("yn");
    rig.wait(Duration::from_secs(60));
    rig.sees("bob invites you");
    rig.has_sent(&[]);
    rig.sees("Esc ^Y Accept");
    rig.press("\x1b");
    rig.press("\x19");
    rig.has_sent(&["accept bob"]);
    rig.press("n");
    rig.click_on("Accept");
    rig.has_sent(&["accept bob"]);
}

#[test]
fn the_selection_follows_the_player_among_ten_thousand() {
    let mut names: Vec<_> = (0..10_000).map(|number| format!("p{number}")).collect();
    names.push("ann".to_owned());
    let mut rig = Rig::new(80, 24);
    rig.show(samples::lobby(&names));
    rig.sees("10000+ online");
    rig.press(&format!("iP777{DOWN}{DOWN}{UP}"));
    rig.sees("▸ p7770");
    names.retain(|name| name != "p777");
    names.push("p777-".to_owned());
    names.push("p777.".to_owned());
    rig.show(samples::lobby(&names));
    rig.sees("▸ p7770");
    names.retain(|name| name != "p7770");
    rig.show(samples::lobby(&names));
    rig.sees("p7770 has left");
    rig.press("\r\r");
    rig.has_sent(&["invite p7770 tictactoe --first toss"]);
}

#[test]
fn a_large_crowd_redraws_the_lobby_only_when_it_shows() {
    let mut names: Vec<_> = (0..1500).map(|number| format!("p{number}")).chain(["ann".to_owned()]).collect();
    let mut rig = Rig::new(80, 24);
    rig.show(samples::lobby(&names));
    names.push("zed".to_owned());
    rig.show(samples::lobby(&names));
    assert_eq!(rig.last_frame, b"");
    names.push("bob".to_owned());
    rig.show(samples::lobby(&names));
    rig.sees("bob");
}

#[test]
fn an_open_table_shows_the_line_to_copy_until_it_is_gone() {
    let mut rig = Rig::new(80, 24);
    let pending = samples::open_table();
    rig.show(Event::Answer(Answer::Opened {
        url: None,
        code: pending.code.unwrap(),
        line: String::new(),
        loopback: false,
    }));
    // After an SSH command, the agenda that the session began with comes first.
    rig.show(Event::Agenda(Arc::default()));
    rig.show(Event::Agenda(Arc::new(Agenda { pending: vec![pending], ..Agenda::default() })));
    rig.sees("  ssh -t -p 2222 games.example.org join k7fq2x\n");
    assert_eq!(rig.emulator.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    rig.show(Event::Agenda(Arc::default()));
    rig.sees("Play the computer");
}

#[test]
fn the_join_box_tells_a_seat_code_from_a_join_code() {
    let mut rig = Rig::new(80, 24);
    rig.press("jk7fq2x\rjk7fq2xk7fq\r");
    rig.has_sent(&["join k7fq2x", "resume k7fq2xk7fq"]);
}

#[test]
fn chat_takes_every_letter_and_keeps_a_refused_line() {
    let mut rig = Rig::new(80, 24);
    rig.refusal = Some(ErrorCode::RateLimited.because("Slow down."));
    rig.press("tq? \x1b[200~a/b\r\nc\x1b[201~\r");
    rig.sees("> q? a/b c");
    rig.press("\r\r");
    rig.has_sent(&["say q? a/b c"; 2]);
}

#[test]
fn a_chat_line_with_a_very_wide_grapheme_wraps_like_any_other() {
    for (columns, rows) in [(40, 16), (80, 24), (200, 55)] {
        let mut rig = Rig::new(columns, rows);
        rig.press("t");
        for letters in 0..45 {
            rig.show(samples::chat(
                "bob",
                &format!("{}{}xx end{letters}", "a".repeat(letters), "\u{1100}".repeat(17)),
            ));
            rig.sees(&format!("end{letters}"));
        }
    }
}

#[test]
fn chat_scrolls_back_and_a_mention_rings() {
    let mut rig = Rig::new(80, 24);
    (0..30).for_each(|number| rig.show(samples::chat("bob", &format!("line {number}."))));
    assert_eq!(rig.emulator.callbacks().bells, 0);
    rig.show(samples::chat("bob", "your go, Ann"));
    assert_eq!(rig.emulator.callbacks().bells, 1);
    rig.press(&format!("t{}", "\x1b[5~".repeat(9)));
    rig.sees("line 0.");
}

#[test]
fn a_paste_outside_a_field_and_escape_do_nothing() {
    let mut rig = Rig::busy(80, 24);
    rig.press("\x1b[200~y\rq\r\x03\x1b[201~");
    rig.press(ESC);
    rig.has_sent(&[]);
}

#[test]
fn notices_take_turns_and_go() {
    let mut rig = Rig::new(80, 24);
    rig.show(NoticeKind::Info.saying("First."));
    rig.show(NoticeKind::Announcement.saying("Second."));
    rig.sees("First.");
    rig.wait(Duration::from_secs(2));
    rig.sees("Second.");
    rig.wait(Duration::from_secs(20));
    assert!(!rig.text().contains("Second."));
    assert_eq!(rig.screen.wake_at(), None);
}

#[test]
fn a_guest_alone_is_greeted_and_learns_how_to_bring_a_friend_and_come_back() {
    for (columns, rows) in [(80, 24), (40, 30)] {
        let welcome = Welcome { player: samples::player("guest-7"), first_visit: true, ..samples::welcome() };
        let mut rig = Rig::welcomed(welcome, "xterm", columns, rows);
        rig.press("");
        rig.sees("ssh -p 2222 guest@games.example.org");
        ["/pass", "screen reader", "Tic-Tac-Toe", "Join with a code"]
            .into_iter()
            .for_each(|text| rig.sees(text));
    }
}

#[test]
fn free_players_are_listed_before_busy_ones() {
    let busy = (0..30).map(|number| format!("abe{number}"));
    let mut rig = Rig::new(80, 24);
    rig.show(samples::lobby(&busy.chain(["ann", "yan", "zu"].map(String::from)).collect::<Vec<_>>()));
    let text = rig.text();
    assert!(text.find("zu ").unwrap() < text.find("abe0").unwrap(), "{text}");
    rig.press(&format!("{LEFT}{LEFT}{}\r\r\r", DOWN.repeat(7)));
    rig.has_sent(&["invite zu tictactoe --first toss"]);
}

#[test]
fn a_phone_shows_all_the_terms_of_an_invitation_on_any_page() {
    let clock = Some(Clock { seconds: 60, increment: 0 });
    let terms =
        Terms { to: 3, clock, stakes: crate::protocol::Stakes::Rated, ..Terms::standard(GameKind::Dots) };
    for keys in ["", "\t", "s"] {
        let mut rig = Rig::new(40, 16);
        rig.press(keys);
        let invitations = vec![Invitation { terms, ..samples::invitation("maximilian-long") }];
        rig.show(Event::Agenda(Arc::new(Agenda { invitations, ..Agenda::default() })));
        ["maximilian-long", "3x3", "1+0", "rated"].into_iter().for_each(|part| rig.sees(part));
    }
}

#[test]
fn every_kind_of_opponent_is_in_view_and_a_size_is_one_control() {
    for (columns, rows) in [(80, 24), (40, 16)] {
        let mut rig = Rig::new(columns, rows);
        rig.press(&format!("{DOWN}o"));
        ["computer", "a player", "anyone", "this keyboard"].into_iter().for_each(|kind| rig.sees(kind));
        rig.click_on("by link");
        rig.press(&format!("{DOWN}{RIGHT}+++-"));
        rig.click_on("+");
        rig.sees("4x7");
        rig.press("\r");
        rig.has_sent(&["open dots --size 4x7 --first toss"]);
    }
}

#[test]
fn a_dialog_hides_the_one_that_it_opened_over() {
    let welcome =
        Welcome { player: samples::player("guest-4"), entrance: Entrance::Browser, ..samples::welcome() };
    let mut rig = Rig::welcomed(welcome, "xterm-256color", 40, 16);
    rig.show(samples::lobby(&["guest-4"]));
    rig.press("/send a friend\r");
    rig.sees("Get the link");
    rig.press("\r");
    rig.sees("What is your name?");
    assert_eq!(rig.text().matches("╭─ ").count(), 1, "{}", rig.text());
}

#[test]
fn the_widest_board_of_tic_tac_toe_fits_in_the_daily_panel_at_80_columns() {
    let mut rig = Rig::new(80, 24);
    let daily = Some(samples::daily_puzzle(2789));
    let people = samples::people(&["ann"]);
    rig.show(Event::LobbySnapshot(Arc::new(LobbySnapshot { daily, people, ..LobbySnapshot::default() })));
    rig.sees("Win from here.");
    rig.sees("23");
}
