//! A tournament's page on a projector, and the dialog that creates one.

use std::sync::Arc;
use std::time::Duration;

use super::rig::{DOWN, RIGHT, Rig};
use super::samples;
use crate::protocol::{
    Agenda, Answer, Enrolment, Entrance, EntrantActivity, ErrorCode, Event, MatchId, Name, Notice,
    NoticeKind, Points, Query, Rounds, Standing, Standings, StandingsMatch, TournamentCode, TournamentFormat,
    TournamentStatus, Welcome,
};
use crate::ui::table::tests::rig::Match;

/// It shows a field of this size, of whom the second is a bot.
fn projector(count: usize) -> Rig {
    // The page of a tournament that goes on would ask the rig again, and get the sample of four.
    projector_with(count, TournamentStatus::Cancelled)
}

fn projector_with(count: usize, status: TournamentStatus) -> Rig {
    let code = TournamentCode::parse(samples::ROUND_ROBIN).unwrap();
    let Answer::Standings(mut view) = samples::answer(&Query::Standings(Some(code), Default::default()))
    else {
        panic!()
    };
    let standings = Arc::make_mut(&mut view.standings);
    let sample = standings.players[0].clone();
    let player = |rank: usize| Standing {
        rank,
        name: Name::trusted(&format!("p{rank}x")),
        is_bot: rank == 2,
        points: Points(2 * (count - rank).min(20) as u64),
        activity: EntrantActivity::Playing,
        in_match: MatchId::parse(&format!("k7fq2x9{}", rank.div_ceil(2) + 1)),
        ..sample.clone()
    };
    standings.players = (1..=count).map(player).collect();
    standings.card.status = status;
    let mut rig = Rig::new(200, 55);
    rig.show(Event::Answer(Answer::Standings(view)));
    rig
}

#[test]
fn a_field_of_any_size_fills_the_projector() {
    for count in [4, 12, 16, 30, 31, 47, 90, 200] {
        let text = projector(count).text();
        for rank in 1..=count {
            assert!(text.contains(&format!("p{rank}x")), "{rank} of {count} is missing from\n{text}");
        }
        let rows: Vec<_> =
            (0..).zip(text.lines()).filter(|(_, row)| row.contains("x ")).map(|(y, _)| y).collect();
        assert!(rows[0] <= 13 && rows[rows.len() - 1] >= 43, "{text}");
        assert!(text.contains("p2x (bot)"), "{text}");
        assert!(rows.windows(2).all(|pair| pair[1] - pair[0] == rows[1] - rows[0]), "uneven rows in\n{text}");
    }
}

#[test]
fn the_podium_has_the_winners_name_in_large_letters() {
    // So many players have plain letters in the list.
    let text = projector_with(90, TournamentStatus::Finished).text();
    let p1x = ["▄▄   ▄  ▄ ▄", "█▄▀ ▀█  ▀▄▀", "█   ▄█▄ █ █"];
    assert!(p1x.iter().all(|row| text.contains(row)), "{text}");
}

#[test]
fn each_player_in_a_match_has_their_opponent_beside_them() {
    // In large letters, and in plain ones.
    for count in [6, 30] {
        let text = projector_with(count, TournamentStatus::Running).text();
        assert!(["vs p1x", "vs p2x", "vs p5x"].iter().all(|it| text.contains(it)), "{text}");
    }
}

#[test]
fn a_player_whose_match_is_over_is_told_whether_another_may_open() {
    let last = Rounds { current: 3, total: 3, early_end: None };
    for (rounds, told) in [(None, "it opens by itself"), (Some(last), "ends when round 3 is over")] {
        let mut card = samples::card(samples::ARENA);
        card.status = TournamentStatus::Running;
        card.rounds = rounds;
        let mut rig = Rig::new(80, 24);
        rig.show(Event::Agenda(Arc::new(Agenda { tournaments: vec![Arc::new(card)], ..Agenda::default() })));
        let mut table = Match::new("tictactoe", 2);
        table.state.terms.tournament = TournamentCode::parse(samples::ARENA);
        rig.show(table.play("1 4 2 5 3").event());
        rig.sees(told);
    }
}

#[test]
fn the_smallest_window_counts_down_to_the_next_round() {
    let mut card = samples::card(samples::ARENA);
    card.status = TournamentStatus::Running;
    card.rounds = Some(Rounds { current: 1, total: 3, early_end: None });
    card.next_round = Some(jiff::Timestamp::now() + Duration::from_secs(50));
    let mut table = Match::new("tictactoe", 2);
    table.state.terms.tournament = Some(card.code);
    let mut rig = Rig::new(40, 16);
    // The countdown follows the real time, which can pass a second between two frames.
    rig.checks_frames = false;
    rig.show(Event::Agenda(Arc::new(Agenda { tournaments: vec![Arc::new(card)], ..Agenda::default() })));
    rig.show(table.play("1 4 2 5 3").event());
    rig.sees("Round 2 starts in 0:");
}

#[test]
fn a_small_window_leaves_out_the_note_on_tie_breaks_between_rounds() {
    let code = TournamentCode::parse(samples::ARENA);
    let Answer::Standings(mut view) = samples::answer(&Query::Standings(code, Default::default())) else {
        panic!()
    };
    let standings = Arc::make_mut(&mut view.standings);
    standings.players[1].points = standings.players[0].points;
    standings.card.plan.format = TournamentFormat::Swiss;
    standings.card.status = TournamentStatus::Running;
    standings.card.rounds = Some(Rounds { current: 1, total: 3, early_end: None });
    standings.card.next_round = Some(jiff::Timestamp::now() + Duration::from_secs(50));
    for (columns, rows, has_note) in [(80, 24, true), (40, 16, false)] {
        let mut rig = Rig::new(columns, rows);
        // The countdown follows the real time, which can pass a second between two frames.
        rig.checks_frames = false;
        rig.show(Event::Answer(Answer::Standings(view.clone())));
        rig.sees("Round 1 of 3 is over.");
        assert_eq!(rig.text().contains("adds up"), has_note, "{}", rig.text());
    }
}

#[test]
fn a_paused_player_is_given_the_command_to_go_on_unless_the_tournaments_page_is_open() {
    let code = TournamentCode::parse(samples::ARENA);
    for is_page_open in [false, true] {
        let mut rig = Rig::new(80, 24);
        if is_page_open {
            rig.show(Event::Answer(samples::answer(&Query::Standings(code, Default::default()))));
        }
        let text = "You made no move.".to_owned();
        rig.show(Event::Notice(Notice { kind: NoticeKind::Info, text, match_id: None, paused: code }));
        rig.sees("You made no move.");
        assert_eq!(rig.text().contains("To go on: /join"), !is_page_open, "{}", rig.text());
    }
}

#[test]
fn the_players_own_row_is_shown_once_and_a_sole_winner_is_told_so() {
    let code = TournamentCode::parse(samples::ROUND_ROBIN);
    let Answer::Standings(mut view) = samples::answer(&Query::Standings(code, Default::default())) else {
        panic!()
    };
    let standings = Arc::make_mut(&mut view.standings);
    let sample = standings.players[0].clone();
    let player = |rank| Standing { rank, name: Name::trusted(&format!("p{rank}x")), ..sample.clone() };
    standings.players = (1..=30).map(player).collect();
    standings.card.status = TournamentStatus::Finished;
    for (row, place) in [(0, "You have won!"), (29, "You are in place 30")] {
        view.you = Some(row);
        let mut rig = Rig::new(80, 24);
        rig.show(Event::Answer(Answer::Standings(view.clone())));
        rig.sees(place);
        assert_eq!(rig.text().matches("(you)").count(), 1, "{}", rig.text());
    }
}

#[test]
fn the_players_own_row_is_marked_however_long_their_name() {
    let code = TournamentCode::parse(samples::ROUND_ROBIN);
    let Answer::Standings(mut view) = samples::answer(&Query::Standings(code, Default::default())) else {
        panic!()
    };
    let own_row = view.you.unwrap();
    for (name, shown) in [("carla", "carla (you)"), ("carlotta", "carlo… (you)")] {
        Arc::make_mut(&mut view.standings).players[own_row].name = Name::trusted(name);
        let mut rig = Rig::new(80, 24);
        rig.show(Event::Answer(Answer::Standings(view.clone())));
        rig.sees(shown);
    }
}

#[test]
fn a_bots_own_row_has_both_marks() {
    let code = TournamentCode::parse(samples::ARENA);
    let Answer::Standings(mut view) = samples::answer(&Query::Standings(code, Default::default())) else {
        panic!()
    };
    let own = &mut Arc::make_mut(&mut view.standings).players[view.you.unwrap()];
    own.is_bot = true;
    own.on_streak = false;
    let mut rig = Rig::new(80, 24);
    rig.show(Event::Answer(Answer::Standings(view)));
    rig.sees("(bot) (you)");
}

fn nameless_browser() -> Rig {
    let welcome =
        Welcome { player: samples::player("guest-4"), entrance: Entrance::Browser, ..samples::welcome() };
    Rig::welcomed(welcome, "xterm-256color", 80, 24)
}

#[test]
fn a_name_that_is_left_in_its_field_and_refused_gives_way_to_the_match_with_advice() {
    let code = TournamentCode::parse(samples::ARENA);
    let Answer::Standings(mut view) = samples::answer(&Query::Standings(code, Default::default())) else {
        panic!()
    };
    let standings = Arc::make_mut(&mut view.standings);
    standings.card.status = TournamentStatus::Open;
    standings.players[view.you.unwrap()].name = Name::guest(4);
    let enrolment = Enrolment { view, text: String::new(), line: String::new(), url: None, pass: None };
    let mut rig = nameless_browser();
    rig.show(Event::Answer(Answer::Enrolment(Box::new(enrolment))));
    rig.press("carla");
    rig.seat_unasked();
    rig.show(Match::new("tictactoe", 2).event());
    rig.refusal = Some(ErrorCode::NameTaken.because("That name is taken."));
    rig.wait(Duration::from_secs(6));
    rig.sees("That name is taken. To change your name");
    assert!(!rig.text().contains("What is your name?"), "{}", rig.text());
}

#[test]
fn a_name_that_is_left_in_its_field_is_taken_once_a_match_has_started() {
    let mut rig = nameless_browser();
    rig.press("/quick dots\r");
    rig.press("car");
    rig.wait(Duration::from_secs(60));
    rig.press("l");
    rig.seat_unasked();
    rig.show(Match::new("tictactoe", 2).event());
    rig.wait(Duration::from_secs(5));
    rig.press("a");
    rig.wait(Duration::from_secs(5));
    rig.sees("What is your name?");
    rig.wait(Duration::from_secs(1));
    rig.has_sent(&["name carla"]);
    assert!(!rig.text().contains("What is your name?"), "{}", rig.text());
}

#[test]
fn a_tie_break_is_shown_and_explained_only_where_it_parts_two_players() {
    let code = TournamentCode::parse(samples::ROUND_ROBIN);
    let Answer::Standings(mut view) = samples::answer(&Query::Standings(code, Default::default())) else {
        panic!()
    };
    let standings = Arc::make_mut(&mut view.standings);
    for (row, (first, second)) in standings.players.iter_mut().zip([(24, 10), (24, 4), (20, 8), (20, 8)]) {
        row.points = Points::ONE;
        row.tie_break = Points(first);
        row.second_tie_break = Some(Points(second));
    }
    let shown: Vec<_> = standings.players.iter().map(|row| standings.tie_break_of(row)).collect();
    assert_eq!(shown, ["6 then 2.5", "6 then 1", "5", "5"]);

    standings.card.status = TournamentStatus::Finished;
    for (ranks, rows, wanted) in [
        ([1, 2, 3, 3], 2..4, "those you beat, and half the points"),
        ([1, 2, 3, 3], 0..4, "After \"then\""),
        ([1, 2, 3, 4], 0..4, "the matches between those players"),
    ] {
        standings.players.iter_mut().zip(ranks).for_each(|(row, rank)| row.rank = rank);
        let note = standings.tie_break_note(standings.players[rows].iter()).unwrap();
        assert!(note.contains(wanted), "{note}");
    }
    standings.card.plan.format = TournamentFormat::Swiss;
    standings.card.status = TournamentStatus::Running;
    standings.card.next_round = Some(jiff::Timestamp::now());
    let in_the_break = standings.tie_break_note(standings.players[2..].iter()).unwrap();
    assert!(in_the_break.contains("whoever has played is ahead"), "{in_the_break}");
    standings.row_of = vec![Some(0), None];
    let mentions_removal = |standings: &Standings| {
        standings.tie_break_note(standings.players[..2].iter()).unwrap().contains("was removed")
    };
    assert!(!mentions_removal(standings));
    standings.matches.push_back_mut(StandingsMatch {
        id: None,
        round: Some(1),
        first: 0,
        second: Some(1),
        result: None,
        is_forfeited: false,
        points: Default::default(),
    });
    assert!(mentions_removal(standings));
    standings.players[0].points = Points(8);
    assert_eq!(standings.tie_break_note(standings.players[..1].iter()), None);
}

#[test]
fn a_warning_to_move_goes_with_the_move() {
    let mut rig = Rig::new(80, 24);
    rig.show(Match::new("tictactoe", 2).event());
    rig.screen.alert("Move within 10 seconds.".to_owned(), rig.now);
    rig.wait(Duration::from_secs(1));
    rig.sees("Move within 10 seconds.");
    rig.press("5");
    assert!(!rig.text().contains("Move within"), "{}", rig.text());
}

#[test]
fn news_that_has_been_read_makes_way_for_a_new_table() {
    for (seconds, is_still_shown) in [(0, true), (2, false)] {
        let mut rig = Rig::new(80, 24);
        rig.show(NoticeKind::Info.saying("Waiting for dan."));
        rig.wait(Duration::from_secs(seconds));
        rig.sees("Waiting for dan.");
        rig.show(Match::new("tictactoe", 2).event());
        assert_eq!(rig.text().contains("Waiting for dan."), is_still_shown);
    }
}

#[test]
fn a_field_that_does_not_fit_turns_its_pages() {
    let mut rig = projector(256);
    let first = rig.text();
    rig.wait(Duration::from_secs(9));
    let second = rig.text();
    for rank in 1..=256 {
        let name = format!(" p{rank}x");
        assert!(first.contains(&name) != second.contains(&name), "{rank} in\n{first}\n{second}");
    }
}

#[test]
fn selecting_a_row_shows_the_whole_table_until_it_is_unselected() {
    let mut rig = projector(12);
    let wall = rig.text();
    rig.press(DOWN);
    rig.sees("Tie-break");
    rig.press("u");
    assert_eq!(rig.text(), wall);
}

#[test]
fn the_dialog_explains_the_formats_and_the_clock_as_it_opens() {
    let mut rig = Rig::new(80, 24);
    rig.press("/tournaments\rn");
    for text in ["Finds the best of a class", "all play all", "Fast players score more", "Each player has"] {
        rig.sees(text);
    }
    rig.sent.clear();
    rig.press(&[DOWN, RIGHT, DOWN, RIGHT, "\r"].concat());
    assert_eq!(
        rig.sent.first(),
        crate::protocol::grammar::parse("tournament create dots --format round-robin --cycles 2")
            .unwrap()
            .as_ref()
    );
}
