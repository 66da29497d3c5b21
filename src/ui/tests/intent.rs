//! A key does only what its sender meant.

use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;

use super::rig::{ESC, Rig};
use super::samples;
use crate::games::GameKind;
use crate::protocol::*;
use crate::ui::table::tests::rig::{ANN, BOB, Match};
use crate::ui::testing::seeded;

const LONG_NEWS: &str = "Class cup: round 2 of 3 starts soon. You are in place 4, with 1 point.";

fn invitations(from: &[&str]) -> Event {
    let invitations = from.iter().map(|name| samples::invitation(name)).collect();
    Event::Agenda(Arc::new(Agenda { invitations, ..Agenda::default() }))
}

fn timed(game: &str) -> Match {
    let mut table = Match::new(game, 2);
    table.state.terms.clock = Some(Clock { seconds: 300, increment: 0 });
    table
}

fn seated(table: &Match) -> Rig {
    let mut rig = Rig::new(80, 24);
    rig.show(table.event());
    rig
}

/// Somebody else's command seats the player.
fn bring(rig: &mut Rig, table: &Match) {
    rig.seat_unasked();
    rig.show(table.event());
}

#[test]
fn a_chat_line_goes_on_when_an_invitation_is_accepted() {
    let mut rig = Rig::new(80, 24);
    rig.press("tanyone");
    bring(&mut rig, &timed("tictactoe"));
    rig.sees("Your match has started. Esc goes to the board.");
    rig.wait(REACTION_TIME);
    rig.press(" for 5\r5 min\r");
    rig.has_sent(&["say anyone for 5", "say 5 min"]);
    rig.press(ESC);
    rig.press("5");
    rig.has_sent(&["5"]);
}

#[test]
fn standings_that_were_about_to_refresh_do_not_cover_the_new_table() {
    let mut rig = Rig::new(80, 24);
    rig.press(&format!("/standings {}\r", samples::ROUND_ROBIN));
    let Some(Command::Query(query)) = rig.sent.pop() else { panic!() };
    let Answer::Standings(view) = samples::answer(&query) else { panic!() };
    rig.seat_unasked();
    rig.screen.show(&Event::Tournament(view.standings), rig.now);
    rig.show(timed("tictactoe").event());
    rig.has_sent(&[]);
    rig.sees("Esc menu");
}

#[test]
fn the_way_out_of_a_forfeited_match_does_not_leave_the_next() {
    let mut table = timed("tictactoe");
    table.state.terms.tournament = TournamentCode::parse(samples::ROUND_ROBIN);
    let mut rig = seated(&table);
    table.end(Some(BOB), Reason::Timeout);
    rig.screen.show(&table.event(), rig.now);
    let mut next = timed("tictactoe");
    next.state.id = MatchId::random();
    rig.seat_unasked();
    rig.wait(Duration::ZERO);
    rig.show(next.event());
    rig.has_sent(&[]);
    rig.sees("Esc menu");
}

#[test]
fn a_page_with_a_text_field_stays_over_the_new_table() {
    let mut rig = Rig::new(80, 24);
    rig.press("jk7");
    bring(&mut rig, &Match::new("tictactoe", 2));
    rig.press("fq25\r");
    rig.has_sent(&["join k7fq25"]);
    rig.sees("Your turn");
}

#[test]
fn alt_does_not_step_out_of_a_chat() {
    let mut rig = Rig::new(80, 24);
    rig.press("thi\x1bq\r");
    rig.has_sent(&["say hi"]);
    let mut rig = seated(&Match::new("tictactoe", 2));
    rig.press("\tgood\x1b\r luck\r");
    rig.has_sent(&["say good luck"]);
}

#[test]
fn a_text_field_keeps_the_control_keys_of_a_shell() {
    let mut rig = Rig::new(80, 24);
    rig.show(invitations(&["bob"]));
    rig.press("txone two\x17\x01\x04\x19\x0e\x07\r");
    assert_eq!(std::mem::take(&mut rig.sent), [Command::Say("twoone ".into())]);
    rig.press(ESC);
    rig.press("/\x7f\x7fq");
    rig.has_sent(&[]);
}

#[test]
fn a_key_for_a_withdrawn_invitation_does_not_take_the_next() {
    for (page, key) in [("", "y"), ("", "N"), ("s", "\x19")] {
        for arrives_later in [false, true] {
            let mut rig = Rig::new(80, 24);
            rig.press(page);
            rig.show(invitations(if arrives_later { &["bob"] } else { &["bob", "cleo"] }));
            rig.show(invitations(if arrives_later { &[] } else { &["cleo"] }));
            rig.show(invitations(&["cleo"]));
            rig.wait(Duration::from_millis(100));
            rig.press(key);
            rig.has_sent(&[]);
            rig.sees("The screen had just changed");
            rig.wait(REACTION_TIME);
            rig.press(key);
            rig.has_sent(&[if key == "N" { "decline cleo" } else { "accept cleo" }]);
        }
    }
}

#[test]
fn a_slow_link_gets_longer_to_notice() {
    let mut rig = Rig::new(80, 24);
    rig.screen.set_round_trip(Duration::from_millis(300));
    rig.show(invitations(&["bob", "cleo"]));
    rig.show(invitations(&["cleo"]));
    rig.wait(REACTION_TIME);
    rig.click_on("cleo invites");
    rig.has_sent(&[]);
}

#[test]
fn enter_meant_for_the_lobby_or_the_coin_makes_no_move() {
    let mut rig = Rig::new(80, 24);
    bring(&mut rig, &Match::new("tictactoe", 2));
    rig.press("\r ");
    rig.has_sent(&[]);
    rig.press("5");
    rig.has_sent(&["5"]);

    let mut table = Match::new("tictactoe", 2);
    table.state.toss = Some(Toss::Lot);
    let mut rig = seated(&table);
    rig.wait(table.state.terms.toss_pause());
    rig.press("\r");
    rig.has_sent(&[]);
}

#[test]
fn an_answer_to_one_question_at_a_table_is_not_given_to_the_next() {
    let mut table = Match::new("tictactoe", 2);
    table.state.offer = Some(Offer { kind: OfferKind::Undo, seats: vec![BOB] });
    let mut rig = seated(&table);
    table.state.offer = Some(Offer { kind: OfferKind::Draw, seats: vec![BOB] });
    rig.show(table.event());
    rig.press("y");
    rig.has_sent(&[]);

    rig.wait(REACTION_TIME);
    rig.press(ESC);
    rig.press("r");
    table.end(Some(ANN), Reason::Timeout);
    rig.show(table.event());
    rig.press("yn");
    rig.has_sent(&[]);
}

#[test]
fn the_opponents_move_delays_no_key_and_no_click() {
    for answer in ["\r", "\x1b[<0;28;11M"] {
        let mut table = Match::new("tictactoe", 2);
        table.play("1").state.may_undo = true;
        let mut rig = seated(&table);
        table.play("2").state.may_undo = false;
        rig.show(table.event());
        rig.press(answer);
        rig.has_sent(&["5"]);
    }
}

#[test]
fn the_click_that_focuses_the_window_makes_no_move() {
    const CLICK: &str = "\x1b[<0;28;11M";
    for focusing in [format!("\x1b[O\x1b[I{CLICK}"), format!("\x1b[O{CLICK}\x1b[I")] {
        let mut rig = seated(&Match::new("tictactoe", 2));
        rig.press(&focusing);
        rig.has_sent(&[]);
        rig.wait(Duration::from_millis(300));
        rig.press(CLICK);
        rig.has_sent(&["5"]);
    }
}

#[test]
fn a_move_typed_after_a_chat_line_is_not_posted() {
    for table in [timed("dots"), Match::new("dots", 2)] {
        let mut rig = seated(&table);
        rig.press("\tgl\ra4b4\r");
        rig.has_sent(&["say gl"]);
        rig.sees("This is the chat.");
        rig.press("\r");
        rig.press("a4 - b4\r");
        rig.has_sent(&["say a4b4"]);
    }
}

#[test]
fn a_second_chat_line_in_a_timed_match_is_chat() {
    for game in GameKind::ALL.iter().map(|game| game.id()) {
        let mut rig = seated(&timed(game));
        rig.press("\tgl\rhave fun\ra1 day\rпока\ry\r\r");
        rig.has_sent(&["say gl", "say have fun", "say a1 day", "say пока", "say y"]);
        rig.press(ESC);
        rig.press(if game == "dots" { "\x1b[A\r" } else { "1" });
        rig.has_sent(&[if game == "dots" { "b1b2" } else { "1" }]);
    }
}

#[test]
fn enter_does_not_open_a_match_that_has_slid_under_the_selection() {
    let own = |id| OwnMatch {
        id: MatchId::parse(id).unwrap(),
        terms: Terms::standard(crate::games::GameKind::Dots),
        opponents: vec![samples::name("bob")],
        your_move: true,
        deadline: None,
        solo: false,
    };
    let agenda = |matches| Event::Agenda(Arc::new(Agenda { matches, ..Agenda::default() }));
    let mut rig = Rig::new(80, 24);
    rig.show(agenda(vec![own("aaaaaaaa")]));
    rig.wait(REACTION_TIME);
    rig.show(agenda(vec![own("bbbbbbbb"), own("aaaaaaaa")]));
    rig.press("\r");
    rig.has_sent(&[]);
    rig.wait(REACTION_TIME);
    rig.press("\r");
    rig.has_sent(&["resume bbbbbbbb"]);
}

#[test]
fn any_scripts_digits_are_digits_and_other_letters_are_explained() {
    let mut rig = seated(&Match::new("tictactoe", 2));
    rig.press("５۵५");
    rig.has_sent(&["5", "5", "5"]);
    for letter in ["й", "π"] {
        let mut rig = Rig::new(80, 24);
        rig.press(letter);
        rig.sees("Switch to a Latin keyboard layout");
        rig.press(&format!("t{letter}۵\r"));
        rig.has_sent(&[&format!("say {letter}۵")]);
    }
}

#[test]
fn a_sentence_in_another_script_makes_no_move() {
    let mut rig = seated(&Match::new("tictactoe", 2));
    rig.press("всем привет\r");
    rig.has_sent(&[]);
}

#[derive(Clone, Debug)]
enum Step {
    Press(String),
    Wait(u64),
    Event(u8),
}

fn step() -> impl Strategy<Value = Step> {
    let sequences =
        ["[A", "[B", "[C", "[D", "[3~", "[H", "[7$", "\x1b[D", "[200~5\ry\x1b[201~", "[I", "[O", "[[A"];
    let keys = prop_oneof![
        4 => "[ -~５й]",
        2 => "[ 1-9qynh]",
        // Every control key but Ctrl-C, Enter, Tab and Esc.
        2 => "[\x01\x02\x04-\x08\x0b\x0c\x0e-\x1a\x7f]",
        2 => "\x1b[\r -~]",
        1 => prop::sample::select(sequences.to_vec()).prop_map(|rest| format!("\x1b{rest}")),
        1 => Just("\r".to_owned()),
    ];
    prop_oneof![6 => keys.prop_map(Step::Press), 1 => (0..3000_u64).prop_map(Step::Wait), 2 => any::<u8>().prop_map(Step::Event)]
}

fn happen(rig: &mut Rig, table: &mut Match, event: u8) {
    match event % 8 {
        0 => rig.show(invitations(&["bob", "cleo"][usize::from(event / 8 % 3)..])),
        1 => rig.show(Event::Left { for_study: false }),
        2 | 3 => {
            *table = timed(GameKind::ALL[usize::from(event / 8) % GameKind::ALL.len()].id());
            table.state.id = MatchId::parse(&format!("k3x9qa2{}", 2 + event / 32)).unwrap();
            table.state.toss = (event % 8 == 3).then_some(Toss::Lot);
            table.state.seats[1].info.name = samples::name(["bob", "cleo"][usize::from(event / 16 % 2)]);
            bring(rig, table);
        }
        _ => {
            match event % 8 {
                4 => table.state.offer = Some(Offer { kind: OfferKind::Draw, seats: vec![BOB] }),
                5 => table.end(Some(BOB), Reason::Timeout),
                _ => drop(table.play_at_random(2)),
            }
            bring(rig, table);
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn nothing_typed_into_a_text_field_acts_outside_it(
        (at_table, opening) in prop::sample::select(vec![
            (false, "t"), (false, "/"), (false, "j"), (false, "i"), (false, "f"), (true, "\t"), (true, "/"),
        ]),
        steps in prop::collection::vec(step(), 1..40),
    ) {
        let mut table = Match::new("tictactoe", 2);
        let mut rig = if at_table { seated(&table) } else { Rig::new(80, 24) };
        rig.press(opening);
        let is_chat = matches!(opening, "t" | "\t");
        for step in steps {
            match step {
                // Anywhere but in a chat, Enter is the step out of the field.
                Step::Press(keys) if keys == "\r" && !is_chat => {}
                Step::Press(keys) => rig.press(&keys),
                Step::Wait(milliseconds) => rig.wait(Duration::from_millis(milliseconds)),
                Step::Event(event) => happen(&mut rig, &mut table, event),
            }
        }
        let acts: Vec<_> = rig.sent.iter().filter(|command| !matches!(command, Command::Say(_))).collect();
        prop_assert!(acts.is_empty(), "{acts:?} on\n{}", rig.text());
    }
}

#[test]
fn a_command_typed_over_a_menu_presses_none_of_its_keys() {
    let mut rig = seated(&timed("tictactoe"));
    rig.wait(REACTION_TIME);
    rig.press(ESC);
    rig.sees("Leave the table");
    rig.press("/say really\r");
    rig.has_sent(&["say really"]);
    assert!(!rig.text().contains("Leave the table"), "{}", rig.text());
}

#[test]
fn a_command_typed_over_a_question_takes_its_place() {
    let mut rig = seated(&timed("tictactoe"));
    rig.wait(REACTION_TIME);
    rig.press("/resign\r/resign\r");
    rig.sees("Give up this match?");
    rig.press("n");
    assert!(!rig.text().contains("Give up"), "{}", rig.text());
}

#[test]
fn a_command_typed_over_a_pages_dialog_takes_its_place() {
    for (keys, dialog) in [("ibob\t", "Block"), ("fhello\x1b", "Throw away")] {
        let mut rig = Rig::new(80, 24);
        rig.press(keys);
        rig.wait(REACTION_TIME);
        rig.sees(dialog);
        rig.press("/say hi\r");
        rig.has_sent(&["say hi"]);
        assert!(!rig.text().contains(dialog), "{}", rig.text());
    }
}

#[test]
fn long_news_leaves_the_time_for_a_first_move_in_view_at_a_small_table() {
    let mut rig = Rig::new(40, 16);
    let mut table = timed("tictactoe");
    table.state.deadline =
        Some(Deadline { kind: DeadlineKind::FirstMove, at: rig.now + Duration::from_secs(8) });
    rig.show(table.event());
    rig.show(NoticeKind::Info.saying(LONG_NEWS));
    rig.sees("Class cup");
    rig.sees("Move within");
}

#[test]
fn long_news_leaves_the_clocks_of_a_small_table_in_view() {
    let mut rig = Rig::new(40, 16);
    rig.show(timed("tictactoe").event());
    let seats = rig.text().lines().nth(1).unwrap().to_owned();
    rig.show(NoticeKind::Info.saying(LONG_NEWS));
    rig.sees("Class cup");
    assert!(seats.contains("ann") && rig.text().contains(&seats), "{}", rig.text());
}

#[test]
fn an_offer_and_the_opponents_chat_reach_a_page_that_covers_the_table() {
    let mut table = Match::new("tictactoe", 2);
    let mut rig = seated(table.play("1 4 2 5 3"));
    rig.press("/history\r");
    rig.show(Event::Offer { id: table.state.id, from: samples::name("bob"), kind: OfferKind::Rematch });
    rig.sees("bob offers a rematch. Go back to the table");
    rig.wait(Duration::from_secs(10));
    let Event::Chat(line) = samples::chat("bob", "again?") else { panic!() };
    rig.show(Event::Chat(ChatLine { room: Room::Table, ..line }));
    rig.sees("bob: again?");
}

#[test]
fn the_call_to_answer_an_offer_goes_when_the_player_is_back_at_the_table() {
    let mut table = Match::new("tictactoe", 2);
    let mut rig = seated(table.play("1 4 2 5 3"));
    rig.press("/history\r");
    rig.show(Event::Offer { id: table.state.id, from: samples::name("bob"), kind: OfferKind::Rematch });
    rig.sees("Go back to the table");
    rig.press(ESC);
    assert!(!rig.text().contains("Go back to the table"), "{}", rig.text());
}
