use std::sync::Arc;

use super::{PLAYBACK_STEP, ReplayPage};
use crate::games::{Budget, PlayerNames, Reviewer, Seat};
use crate::protocol::{Answer, Event, Query, Replay, Reviewed};
use crate::ui::page::{Effect, Page};
use crate::ui::table::tests::rig::{Match, Rig};

fn open(replay: Arc<Replay>) -> Rig<ReplayPage> {
    Rig::new(|_| ReplayPage::new(replay))
}

fn reviewed(table: &Match) -> Rig<ReplayPage> {
    let players = PlayerNames { you: Some(Seat::new(1)), ..table.replay().cast() };
    let mut reviewer = Reviewer::new(table.shared().view.clone(), players).unwrap();
    reviewer.advance(Budget::nodes(200_000));
    let review = reviewer.finish();
    let mut rig = open(table.replay());
    rig.event(Event::Review(Arc::new(Reviewed {
        replay: table.replay(),
        round: 0,
        review,
        you: Some(Seat::new(1)),
    })));
    rig
}

/// Bob loses at move 2, and then blocks whatever he can.
const FORKED: &str = "1 4 2 3 5 8 9";

#[test]
fn a_replay_steps_through_moves_and_on_into_the_next_round() {
    let [first, second] =
        ["1 4 2 5 3", "1 2 5 4 6 9 8"].map(|moves| Match::new("tictactoe", 2).play(moves).replay());
    let mut summary = first.summary.clone();
    summary.terms.to = 3;
    let mut rig =
        open(Arc::new(Replay { summary, rounds: [&first.rounds[..], &second.rounds].concat().into() }));
    rig.shows("round 1").press("←→→");
    rig.shows("Move 2 of 5: bob played O in cell 4.").hides("●").press("lll");
    rig.shows("ann wins with the top row").shows("●○○").press("→→");
    rig.shows("round 2").shows("Move 1 of 7").shows("●○○").press("←←");
    rig.shows("Move 5 of 5").press("↓↓");
    let review = Query::Review { id: Some(first.summary.id), round: Some(2) };
    assert_eq!(rig.shows("round 2").press("v⎋"), [Effect::Send(review.into()), Effect::Close]);
}

#[test]
fn playback_stops_by_itself_at_the_end() {
    let mut rig = open(Match::new("tictactoe", 2).play("1 4 2 5 3").replay());
    rig.press("⏎");
    for _ in 0..5 {
        rig.wait(PLAYBACK_STEP);
    }
    assert_eq!(rig.shows("Move 5 of 5").page.deadline(), None);
}

#[test]
fn a_card_game_can_be_seen_from_either_side() {
    let mut rig = open(Match::new("three", 2).play("1 h").replay());
    let own = rig.text();
    assert_eq!(rig.press("fv"), [], "cards have no review");
    assert_ne!(rig.text(), own);
}

#[test]
fn a_review_opens_on_the_losing_move_with_the_better_one_on_the_board() {
    let mut rig = reviewed(Match::new("tictactoe", 2).play(FORKED));
    rig.shows("You lost the round at move").shows("Move 2 of 7").shows("★").shows("??");
    rig.resize(40, 16).shows("You lost the round at move 2").press("←→");
    rig.hides("You lost").shows("Better was cell 5").shows("a mistake").press("←");
    rig.hides("Better was").shows("It is a draw").press("m");
    rig.shows("Better was cell 5");
}

#[test]
fn stepping_through_mistakes_skips_the_opponents() {
    // Ann throws her win away at move 3, and bob forgets to block at move 6.
    let mut rig = reviewed(Match::new("tictactoe", 2).play("1 2 3 5 8 9 7 6 4"));
    let steps = &rig.page.review().unwrap().steps;
    let mistakes: Vec<_> =
        (1..).zip(steps).filter(|(_, step)| step.better.is_some()).map(|(number, _)| number).collect();
    assert!(mistakes.iter().any(|number| number % 2 == 1), "{mistakes:?}");
    for _ in 0..=mistakes.len() {
        rig.press("m");
        assert!(mistakes.contains(&rig.page.shown) && rig.page.shown.is_multiple_of(2));
    }
}

#[test]
fn one_key_plays_the_punishment_out_and_escape_comes_back_to_the_match() {
    let mut rig = reviewed(Match::new("tictactoe", 2).play(FORKED));
    rig.press("p");
    while rig.page.deadline().is_some() {
        rig.wait(PLAYBACK_STEP);
    }
    rig.shows("The board shows how it could").shows("ann wins with").hides("★");
    assert_eq!(rig.press("⎋"), []);
    rig.shows("Move 2 of 7").shows("★");
}

#[test]
fn a_long_review_is_drawn_at_any_size_and_owns_up_to_what_is_unclear() {
    let mut rig = reviewed(Match::new("dots 6x6", 2).play_at_random(200));
    rig.page.show(0, 3);
    rig.shows("too early to tell").shows("Who was ahead from move");
    for (columns, rows) in
        (0..100).step_by(9).flat_map(|columns| (0..40).step_by(6).map(move |rows| (columns, rows)))
    {
        rig.resize(columns, rows).click(60, 4);
    }
}

#[test]
fn a_review_shows_its_progress_and_leads_to_each_idea() {
    let mut table = Match::new("tictactoe", 2);
    let mut rig = open(table.play("1 2 5 9 7 3 4").replay());
    let command = Query::Review { id: None, round: None }.into();
    rig.with(|page, cx| assert!(page.reply(&command, Ok(&Answer::DONE), cx)));
    rig.shows("Going through the moves: 0%").event(Event::Reviewing { id: table.state.id, percent: 40 });
    rig.shows("Going through the moves: 40%");

    let mut rig = reviewed(&table);
    rig.press("i");
    rig.hides("You lost").shows("A fork: two threats").shows("7 !").press("v");
    rig.shows("You lost").shows("Move 2 of 7");
}

#[test]
fn a_comment_wraps_inside_its_own_panel() {
    let text = reviewed(Match::new("tictactoe", 2).play(FORKED)).text();
    let panel = text.lines().skip_while(|row| !row.contains("You lost")).take_while(|row| !row.contains('╰'));
    let rows: Vec<_> =
        panel.map(|row| row.strip_suffix('│').unwrap().rsplit('│').next().unwrap().trim()).collect();
    assert!(
        rows.len() > 1 && rows.join(" ").contains("Only one can be blocked. Better was cell 5, which"),
        "{text}"
    );
    assert!(rows.join(" ").ends_with('.'), "{text}");
}

#[test]
fn going_back_a_round_takes_its_win_off_the_score() {
    let won = Match::new("tictactoe", 2).play("1 4 2 5 3").replay();
    let mut summary = won.summary.clone();
    summary.terms.to = 3;
    let mut rig = open(Arc::new(Replay { summary, rounds: vec![won.rounds[0].clone(); 3].into() }));
    rig.press("↓↓");
    rig.shows("round 3").shows("●●○").press("k");
    rig.shows("round 2").shows("●○○").hides("●●○").press("k");
    rig.shows("round 1").hides("●");
}

#[test]
fn the_graph_goes_up_when_the_player_is_ahead_even_if_they_moved_second() {
    // Bob, whose review it is, is lost from his first move to the end.
    let mut rig = reviewed(Match::new("tictactoe", 2).play(FORKED));
    let text = rig.resize(120, 40).text();
    let graph: Vec<_> = text.lines().skip_while(|row| !row.contains("Who was ahead")).collect();
    let row_of =
        |text| graph.iter().position(|row| row.rsplit('│').nth(1).unwrap_or("").contains(text)).unwrap();
    assert!(row_of("O bob") < row_of("?"), "{text}");
    assert!(row_of("?") < row_of("█") && row_of("█") < row_of("X ann"), "{text}");
}
