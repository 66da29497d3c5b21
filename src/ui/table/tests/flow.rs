//! From the toss to the rematch.

use std::time::Duration;

use super::rig::{ANN, BOB, Match, moves};
use crate::protocol::*;
use crate::ui::page::{Context, Effect, Page};
use crate::ui::table::TablePage;

const SECOND: Duration = Duration::from_secs(1);

fn sent(command: impl Into<Command>) -> [Effect; 1] {
    [Effect::Send(command.into())]
}

#[test]
fn the_toss_is_called_spins_and_says_who_starts() {
    let mut table = Match::new("three", 2);
    table.state.toss = Some(Toss::Calling { caller: ANN });
    let mut rig = table.sit();
    rig.shows("Choose within 10 seconds.");
    assert_eq!(rig.shows("Heads or tails, ann?").press("1T"), sent(TableCommand::Call(Coin::Tails)));

    table.state.toss = Some(Toss::Landed { caller: ANN, call: Coin::Tails, coin: Coin::Tails });
    rig.event(table.event());
    rig.shows("ann has tails").hides("starts").frames();
    rig.shows("It is tails: ann starts").hides("Your turn").wait(table.state.terms.toss_pause());
    rig.shows("Your turn").event(table.event());
    assert_eq!(rig.shows("Your turn").page.deadline(), None);

    let mut impatient = table.sit();
    assert_eq!(moves(impatient.press("12")), ["2"], "the key that skips the toss does nothing else");
}

#[test]
fn nothing_tells_who_won_the_toss_before_it_lands() {
    let mut first = Match::new("tictactoe", 2);
    let mut second = Match::new("tictactoe", 2);
    first.state.toss = Some(Toss::Calling { caller: ANN });
    second.state.toss = Some(Toss::Calling { caller: BOB });
    second.state.seats.reverse();
    second.state.you = Some(BOB);
    second.state.yours = vec![BOB];
    assert_eq!(first.sit().frames(), second.sit().frames());
}

#[test]
fn a_result_is_held_until_enter_or_briefly_on_the_clock() {
    for clock in [None, Some(Clock { seconds: 60, increment: 0 })] {
        let mut table = Match::new("tictactoe", 2);
        table.state.terms = Terms { to: 3, clock, ..table.state.terms };
        let mut rig = table.sit();
        rig.event(table.play("1 4 2 5 3").event());
        rig.event(table.next_round().event());
        assert_eq!(rig.shows("You win with the top row").shows("●○○").shows("round 1").press("5"), []);
        let by_itself = rig.wait(ROUND_PAUSE);
        assert_eq!(if clock.is_some() { by_itself } else { rig.press("⏎") }, sent(TableCommand::Next));
        rig.shows("Your turn").shows("· round 2");
    }
}

#[test]
fn the_end_names_the_winner_beside_the_board_and_offers_more() {
    let mut table = Match::new("tictactoe", 2);
    let mut rig = table.sit();
    rig.press("⎋");
    table.play("1 4 2 5 3");
    let rating = |points| Rating { points, provisional: false };
    let change = RatingChange { seat: ANN, before: rating(1500), after: rating(1512) };
    table.state.outcome.as_mut().unwrap().ratings = vec![change];
    table.state.seats[0].tally = 2;
    table.state.seats[1].tally = 1;
    rig.event(table.event());
    for (columns, rows) in [(40, 16), (80, 16), (80, 24)] {
        rig.resize(columns, rows)
            .shows("ann wins")
            .shows("Play again? Y/N")
            .shows("1512 +12")
            .shows("ann 2, bob 1");
        assert_eq!(rig.text().matches(" win").count(), 1, "{}", rig.text());
        assert_eq!(rig.shows(" 9").hides("Menu").text().to_lowercase().matches("again").count(), 1);
    }
    assert_eq!(rig.press("⏎5x"), []);
    assert_eq!(rig.press("y"), sent(TableCommand::Rematch));
    assert_eq!(rig.press("v"), sent(Query::Review { id: Some(table.state.id), round: None }));
    assert_eq!(rig.press("n"), sent(Command::Lobby));

    table.state.offer = Some(crate::protocol::Offer { kind: OfferKind::Rematch, seats: vec![ANN] });
    let row_of = |text: &str, part: &str| text.lines().position(|line| line.contains(part)).unwrap();
    let row_of_yes = row_of(&rig.text(), "Y Yes");
    rig.event(table.event());
    rig.wait(2 * SECOND);
    assert_eq!(row_of(&rig.text(), "Y Offered"), row_of_yes);
    assert_eq!(rig.press("⏎"), [], "a second Enter does not leave");

    table.state.offer = Some(crate::protocol::Offer { kind: OfferKind::Rematch, seats: vec![BOB] });
    rig.event(table.event());
    rig.shows("bob wants a rematch");
    table.state.seats[1].present = false;
    rig.event(table.event());
    assert_eq!(rig.shows("bob left").hides("Play again").press("y"), []);
}

#[test]
fn the_end_explains_a_provisional_rating_and_an_organisers_ruling() {
    let mut table = Match::new("tictactoe", 2);
    table.play("1 4 2 5 3");
    let change = RatingChange { seat: ANN, before: Rating::UNRATED, after: Rating::UNRATED };
    table.state.outcome.as_mut().unwrap().ratings = vec![change];
    table.sit().shows("1500? +0").shows("A rating with a ? is still a guess");

    for (ruling, verdict) in [(Decision::Win(BOB), "bob wins"), (Decision::Draw, "A draw")] {
        let mut table = Match::new("tictactoe", 2);
        table.state.outcome = Some(Outcome { ruling: Some(ruling), ..Outcome::new(None, Reason::Aborted) });
        table.sit().shows(verdict).shows("the organiser decided");
    }
}

#[test]
fn an_upright_phone_lists_the_choices_after_a_match_under_the_board() {
    let mut rig = Match::new("tictactoe", 2).play("1 4 2 5 3").sit();
    for (columns, rows) in [(40, 36), (48, 44)] {
        rig.resize(columns, rows).shows("ann wins").shows(" 9").shows("Yes").shows("Review the match");
    }
    let row = rig.text().lines().position(|line| line.contains("No, to the lobby")).unwrap();
    assert_eq!(rig.click(20, row as u16), sent(Command::Lobby));
}

#[test]
fn a_line_half_typed_does_not_turn_into_moves_when_the_rematch_starts() {
    let mut rig = Match::new("tictactoe", 2).play("1 4 2 5 3").sit();
    rig.press("y⇥best of ");
    let mut rematch = Match::new("tictactoe", 2);
    rematch.state.id = MatchId::parse("22334455").unwrap();
    rig.event(rematch.event());
    assert_eq!(rig.shows("Your turn").press("3⏎"), sent(Command::Say("best of 3".into())));
}

#[test]
fn whatever_throws_a_game_away_asks_first() {
    let check = |solo: bool, to, keys, commands: &[Command]| {
        let mut table = Match::new("tictactoe", 2);
        table.state.terms.to = to;
        let mut table = if solo { table.against_computer() } else { table };
        let effects: Vec<_> = commands.iter().cloned().map(Effect::Send).collect();
        assert_eq!(table.play("5 1").sit().press(keys), effects, "{keys}");
    };
    check(false, 1, "⎋r⏎", &[]);
    check(false, 1, "⎋⎋⎋⎋", &[]);
    check(false, 1, "⎋ry", &[TableCommand::Resign.into()]);
    check(false, 1, "⎋dy", &[TableCommand::OfferDraw.into()]);
    check(false, 1, "⎋l", &[TableCommand::Leave.into()]);
    check(false, 1, "xy", &[]);
    check(true, 1, "x5⏎", &[]);
    check(true, 1, "xy", &[TableCommand::Restart(Restart::Match).into()]);
    check(true, 3, "⎋xr", &[TableCommand::Restart(Restart::Round).into()]);
    check(true, 1, "⎋dy", &[]);
    check(true, 1, "⎋lk", &[TableCommand::Leave.into()]);
    check(true, 1, "⎋lg", &[TableCommand::Resign.into(), Command::Lobby]);

    let mut cards = Match::new("three", 2).sit();
    cards.press("b");
    cards.shows("Resign");
}

#[test]
fn a_draw_offer_leaves_the_keys_to_the_game() {
    let mut table = Match::new("dots", 2);
    table.state.offer = Some(crate::protocol::Offer { kind: OfferKind::Draw, seats: vec![BOB] });
    let mut rig = table.sit();
    assert_eq!(moves(rig.shows("bob offers a draw. Accept? Y/N").press("a1a2")), ["a1a2"]);
    assert_eq!(rig.press("y"), sent(TableCommand::OfferDraw));
    assert_eq!(rig.press("n"), sent(TableCommand::Decline));
}

#[test]
fn a_claim_counts_down_and_then_has_a_key() {
    let mut table = Match::new("tictactoe", 2);
    let mut rig = table.play("5").sit();
    table.state.seats[1].present = false;
    table.state.claim = Some((BOB, rig.now + 600 * SECOND));
    rig.event(table.event());
    rig.set("animation=off").shows("bob is not at this table. You can claim the win in 10:00.");
    assert_eq!(rig.rendered.wake(), Some(rig.now + SECOND));
    assert_eq!(rig.press("w"), []);
    rig.wait(600 * SECOND);
    assert_eq!(rig.press("w"), sent(TableCommand::Claim));
}

#[test]
fn a_running_clock_is_redrawn_once_a_second() {
    let mut table = Match::new("tictactoe", 2);
    let mut rig = table.sit();
    table.state.seats.iter_mut().for_each(|seat| seat.time_left = Some(Duration::from_millis(60_300)));
    table.state.running = Some((ANN, rig.now));
    rig.event(table.event());
    rig.shows("1:01").hides("1:00");
    assert_eq!(rig.rendered.wake(), Some(rig.now + Duration::from_millis(300)));
    rig.wait(Duration::from_millis(300));
    rig.shows("1:00").shows("1:01");
    assert_eq!(rig.rendered.wake(), Some(rig.now + SECOND));
    rig.wait(100 * SECOND);
    assert_eq!(rig.shows("0:00").rendered.wake(), None);
}

#[test]
fn only_a_long_wait_rings() {
    for (wait, rings) in [(SECOND, vec![]), (60 * SECOND, vec![Effect::Ring])] {
        let mut table = Match::new("tictactoe", 2);
        let mut rig = table.sit();
        rig.wait(600 * SECOND);
        assert_eq!(rig.event(table.play("5").event()), []);
        assert_eq!(rig.page.title(&rig.world).unwrap(), "Tic-Tac-Toe");
        rig.wait(wait);
        assert_eq!(rig.event(table.play("1").event()), rings);
        assert_eq!(rig.page.title(&rig.world).unwrap(), "Your turn");
    }
}

#[test]
fn the_tally_shows_during_a_rematch() {
    let mut table = Match::new("tictactoe", 2);
    table.sit().hides("Matches won");
    table.state.seats[0].tally = 1;
    table.sit().shows("Matches won: ann 1, bob 0");
}

#[test]
fn a_guest_is_shown_their_pass_at_any_size() {
    const PASS: &str = "k7fq2x-9mw3ta-bc4d8e";
    let mut table = Match::new("dots", 2);
    let mut first = table.sit();
    first.world.pass = crate::protocol::Pass::parse(PASS);
    first.shows(&format!("ssh back-{PASS}@games.example.org")).resize(40, 16).shows(PASS);
    let mut later = table.play_at_random(6).sit();
    later.world.pass = first.world.pass;
    later.shows(PASS).resize(40, 16).press("⎋");
    later.shows(PASS);
}

#[test]
fn a_spectator_can_only_look_talk_and_leave() {
    let mut table = Match::new("three", 2).watched();
    table.state.spectators = vec![Name::trusted("cleo")];
    table.state.spectator_count = 3;
    let mut rig = table.sit();
    assert_eq!(rig.shows("ann to move").shows("cleo and 2 more watching").press("1⏎txy"), []);
    assert_eq!(rig.press("⎋"), sent(Command::Lobby));
}

#[test]
fn a_newcomer_to_a_game_is_told_how_to_win_until_they_have_moved() {
    let mut table = Match::new("three", 2);
    table.state.you = Some(BOB);
    table.state.yours = vec![BOB];
    table.play("1 h").sit().hides("to win");
    let mut rig = table.sit();
    rig.world.played.clear();
    rig.page = TablePage::new(table.shared(), &mut Context::new(&rig.world, rig.now));
    rig.shows("Get three of a kind to win.").resize(40, 16).shows("Get three of a kind to win.");
    rig.event(table.play("1").event());
    rig.hides("to win");
}

#[test]
fn the_footer_offers_moves_only_in_turn() {
    let mut table = Match::new("three", 2);
    assert_eq!(table.sit().footer(), ["1-4", "Enter", "Tab", "Esc/B"]);
    assert_eq!(table.play("1 h").sit().footer(), ["Tab", "Esc/B"]);
}

#[test]
fn one_key_takes_the_suggested_match_and_a_helped_win_says_so() {
    let mut table = Match::new("tictactoe", 2).against_computer();
    table.state.hinted = true;
    let mut rig = table.sit();
    rig.event(table.play("1 4 2 5 3").event());
    assert_eq!(rig.shows("ann wins").shows("with help").press("p"), []);

    let after = table.state.id;
    let terms = table.state.terms;
    let reason = "You beat it.".to_owned();
    let level: crate::games::Level = "planner".parse().unwrap();
    let next = Suggestion { after, kind: SuggestionKind::NextLevel, reason, terms, level, first: None };
    rig.event(Event::Suggestion(Box::new(next.clone())));
    assert_eq!(
        rig.shows("▸ P Play level 4").shows("You beat it.").press("⏎"),
        [],
        "a second Enter on the last move"
    );
    assert_eq!(rig.footer(), ["Up Down", "Enter", "Esc"]);
    rig.wait(SECOND);
    assert_eq!(rig.press("⏎"), sent(Command::Propose(next.proposal())));
    assert_eq!(rig.press("↑⏎"), sent(Command::Lobby));
    assert_eq!(rig.resize(40, 16).footer(), ["P", "V", "Esc"]);
    assert_eq!(rig.press("p"), sent(Command::Propose(next.proposal())));
}
