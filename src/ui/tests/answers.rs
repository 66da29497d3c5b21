//! Read-only answers on the full screen.

use jiff::{SignedDuration, Timestamp};

use super::rig::{ESC, Rig};
use super::samples;
use crate::games::{GameKind, Reviewer};
use crate::protocol::{
    Agenda, Among, Answer, Confirmation, Event, Leaders, MatchId, Name, OwnMatch, Paging, Reviewed, Terms,
};
use crate::ui::table::tests::rig::Match;

fn showing(answer: Answer) -> Rig {
    let mut rig = Rig::new(80, 24);
    rig.show(Event::Answer(answer));
    rig
}

#[test]
fn every_list_says_so_when_a_page_is_past_its_end() {
    let mut rig = Rig::new(80, 24);
    rig.press("/who --page 2\r");
    rig.sees("The list ends before page 2.");

    let page = Paging { number: 3, ..Paging::default() };
    let leaders =
        Leaders { game: GameKind::Dots, among: Among::People, rows: page.of([].into_iter()), you: None };
    for answer in [
        Answer::Challenges(page.of([].into_iter())),
        Answer::Reports(page.of([].into_iter())),
        Answer::Feedback(page.of([].into_iter())),
        Answer::History { name: samples::name("ann"), matches: page.of([].into_iter()) },
        Answer::Live { matches: page.of([].into_iter()), recent: Vec::new() },
        Answer::Top(leaders.clone()),
        Answer::TopAgainstComputer(leaders),
    ] {
        showing(answer).sees("The list ends before page 3.");
    }
}

#[test]
fn a_list_names_its_next_page() {
    let mut rig = Rig::new(80, 24);
    rig.press("/who --limit 1\r");
    rig.sees("2 players online.");
    rig.sees("ask again with --page 2");
}

#[test]
fn matches_show_their_deadline_and_the_command_that_resumes_them() {
    let own = OwnMatch {
        id: MatchId::parse("k3x9qa22").unwrap(),
        terms: Terms::standard(GameKind::Three),
        opponents: vec![samples::name("bob")],
        your_move: true,
        deadline: Some(Timestamp::now() + SignedDuration::from_hours(72)),
        solo: false,
    };
    let rig = showing(Answer::Matches(Agenda { matches: vec![own], ..Agenda::default() }.into()));
    rig.sees("/resume k3x9qa22  Three of a Kind, against bob: your move, within 3 days");
}

#[test]
fn a_command_in_an_answer_is_shown_with_its_slash() {
    showing(Answer::Challenges(Paging::default().of([].into_iter()))).sees("type: /open GAME --listed");
}

#[test]
fn the_question_before_a_link_fits_the_smallest_window() {
    let mut rig = Rig::new(40, 16);
    let question = Confirmation::of_link("code", &Name::trusted("a-long-name-for-one"));
    rig.show(Event::Answer(Answer::Confirm(Box::new(question))));
    for text in ["Link this browser?", "Somebody has played", "again.", "[Y] Yes", "[N] No"] {
        rig.sees(text);
    }
}

#[test]
fn a_review_closes_the_menu_that_was_opened_while_it_was_made() {
    let mut table = Match::new("tictactoe", 2);
    let mut rig = Rig::new(80, 24);
    rig.show(table.play("1 4 2 5 3").event());
    rig.press(ESC);
    rig.sees("Menu");
    let review = Reviewer::new(table.shared().view.clone(), table.replay().cast()).unwrap().finish();
    rig.show(Event::Review(Reviewed { replay: table.replay(), round: 0, review, you: None }.into()));
    rig.press(ESC);
    rig.sees("Match over");
    assert!(!rig.text().contains("Menu"), "{}", rig.text());
}
