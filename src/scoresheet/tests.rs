use std::sync::Arc;
use std::time::Duration;

use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::games::{GameKind, Level, Seat};
use crate::protocol::{Clock, First, Name, OfferKind, PlayerId, Reason, Symbol, Terms};

const X_WINS: &str = "1 4 2 5 3";
const DRAWN: &str = "1 2 5 4 6 9 8";

fn person(number: i64, name: &str, mark: Option<&str>) -> NewSeat {
    let mark = mark.map(|mark| Symbol::parse(mark).unwrap());
    NewSeat { owner: Owner::Account(PlayerId(number)), local: false, name: Name::trusted(name), mark }
}

fn computer() -> NewSeat {
    NewSeat { owner: Owner::Computer(Level::Easy), local: false, name: Name::computer(None), mark: None }
}

fn people(count: usize) -> Vec<NewSeat> {
    (1..).zip(["ann", "bob", "cleo", "dev"]).take(count).map(|(id, name)| person(id, name, None)).collect()
}

struct Played {
    sheet: Scoresheet,
    log: Vec<LogLine>,
    now: Uptime,
    rng: ChaCha12Rng,
}

impl Played {
    fn new(terms: Terms, entrants: Vec<NewSeat>, seed: u64) -> Self {
        let mut rng = ChaCha12Rng::seed_from_u64(seed);
        let setup = line_up(terms, entrants, 0, Some(&First::Me), Origin::Solo, &mut rng);
        let sheet = Scoresheet::new(Arc::new(setup)).unwrap();
        let mut played = Self { sheet, log: Vec::new(), now: Uptime(0), rng };
        played.enter(&LogEntry::Round);
        played
    }

    fn tictactoe(to: u8) -> Self {
        Self::new(Terms { to, ..Terms::standard(GameKind::TicTacToe) }, people(2), 0)
    }

    fn enter(&mut self, entry: &LogEntry) {
        let mut draft = Draft::new(&self.sheet, self.now);
        draft.add(entry, &mut self.rng).unwrap();
        self.sheet = draft.sheet;
        self.log.extend(draft.lines);
    }

    fn play(&mut self, moves: &str) {
        for text in moves.split(' ') {
            self.enter(&LogEntry::Move(
                self.sheet.turn().unwrap(),
                self.sheet.round.parse_move(text).unwrap(),
            ));
        }
    }

    fn result(&self) -> (Option<usize>, Reason, bool) {
        let ending = self.sheet.ending.as_ref().unwrap();
        (ending.winner.map(Seat::index), ending.reason, ending.counted)
    }
}

#[test]
fn the_start_passes_each_round_until_somebody_has_enough_wins() {
    let mut played = Played::tictactoe(3);
    for round in 0..5 {
        assert_eq!(played.sheet.turn(), Some(Seat::new(round % 2)));
        played.play(X_WINS);
    }
    assert_eq!(played.result(), (Some(0), Reason::Played, true));
    assert_eq!(played.sheet.ending.unwrap().score, [3, 2]);
}

#[test]
fn a_drawn_round_ends_only_a_match_to_one() {
    let mut played = Played::tictactoe(1);
    played.play(DRAWN);
    assert_eq!(played.result(), (None, Reason::Played, true));
}

#[test]
fn a_long_match_stops_after_five_rounds_for_each_win() {
    for (second_round, winner) in [(DRAWN, None), (X_WINS, Some(1))] {
        let mut played = Played::tictactoe(3);
        (1..=15).for_each(|round| played.play(if round == 2 { second_round } else { DRAWN }));
        assert_eq!(played.result(), (winner, Reason::Played, true));
    }
}

#[test]
fn a_restart_keeps_the_score_and_the_starter() {
    let mut played = Played::tictactoe(3);
    played.play(X_WINS);
    played.play("5 1");
    played.enter(&LogEntry::Restart);
    assert_eq!((played.sheet.round_number, played.sheet.turn()), (2, Some(Seat::new(1))));
    assert_eq!(played.sheet.seat(Seat::FIRST).score, 1);
    let rounds = Scoresheet::rounds(Arc::clone(&played.sheet.setup), &played.log).unwrap();
    assert_eq!(rounds.iter().map(|round| round.moves().count()).collect::<Vec<_>>(), [5, 0]);
}

#[test]
fn a_match_that_ends_before_both_have_moved_counts_for_nobody() {
    for (reason, result) in [
        (Reason::Resigned, (Some(0), Reason::Resigned, false)),
        (Reason::Timeout, (None, Reason::Aborted, false)),
        (Reason::Abandoned, (None, Reason::Aborted, false)),
    ] {
        let mut played = Played::tictactoe(1);
        played.play("5");
        played.enter(&LogEntry::Retire(Seat::new(1), reason));
        assert_eq!(played.result(), result);
    }
}

#[test]
fn a_seat_that_retires_is_skipped_and_the_last_one_left_wins() {
    let mut played = Played::new(Terms::standard(GameKind::Dots), people(3), 0);
    played.play("a1b1");
    played.enter(&LogEntry::Retire(Seat::new(1), Reason::Resigned));
    assert_eq!(played.sheet.turn(), Some(Seat::new(2)));
    played.play("b1c1");
    played.enter(&LogEntry::Retire(Seat::FIRST, Reason::Timeout));
    assert_eq!(played.result(), (Some(2), Reason::Timeout, true));
}

#[test]
fn a_turn_of_several_moves_earns_one_increment() {
    let clock = Some(Clock { seconds: 60, increment: 5 });
    let mut played = Played::new(Terms { clock, ..Terms::standard(GameKind::Three) }, people(2), 0);
    for (at, text, left) in [(2000, "1", 58), (3000, "h", 62)] {
        played.now = Uptime(at);
        played.play(text);
        assert_eq!(played.sheet.time_left(Seat::FIRST), Some(Duration::from_secs(left)));
    }
}

#[test]
fn a_move_made_during_a_pause_does_not_start_the_other_clock_early() {
    let clock = Some(Clock { seconds: 60, increment: 0 });
    let mut played = Played::new(Terms { clock, ..Terms::standard(GameKind::TicTacToe) }, people(2), 0);
    played.enter(&LogEntry::Pause(Duration::from_secs(4)));
    played.play("5");
    assert_eq!(played.sheet.flag_fall(), Some((Seat::new(1), Uptime(64_000))));
}

#[test]
fn replaying_the_log_gives_the_same_match() {
    for (seed, game) in (0..30).zip(GameKind::ALL.iter().cycle()) {
        let terms =
            Terms { to: 3, clock: Some(Clock { seconds: 900, increment: 2 }), ..Terms::standard(*game) };
        let mut played = Played::new(terms, people(*game.seats().end()), seed);
        for _ in 0..played.rng.random_range(0..150) {
            let Some(seat) = played.sheet.turn() else { break };
            played.now = played.now + Duration::from_millis(played.rng.random_range(0..3000));
            let play = *played.sheet.round.view(Some(seat)).legal().choose(&mut played.rng).unwrap();
            let entry = match played.rng.random_range(0..100) {
                0 => LogEntry::Retire(seat, Reason::Resigned),
                1 => LogEntry::Restart,
                2 => LogEntry::Hint,
                3 => LogEntry::Pause(Duration::from_secs(4)),
                4 => LogEntry::Decline,
                5..10 => LogEntry::Offer(seat, OfferKind::Draw),
                _ => LogEntry::Move(seat, play),
            };
            played.enter(&entry);
        }
        let replayed = Scoresheet::replay(Arc::clone(&played.sheet.setup), &played.log).unwrap();
        assert_eq!(format!("{replayed:?}"), format!("{:?}", played.sheet), "seed {seed}");
    }
}

#[test]
fn a_damaged_log_names_its_entry() {
    let mut played = Played::tictactoe(1);
    played.play("5");
    for text in ["move 1 5", "move 9 1", "retire 7 resigned", "nonsense", ""] {
        let log = [played.log.clone(), vec![LogLine { at: Uptime(0), text: text.to_owned() }]].concat();
        let refusal = Scoresheet::replay(Arc::clone(&played.sheet.setup), &log).unwrap_err();
        assert!(refusal.message.contains("entry 2"), "{refusal}");
    }
}

#[test]
fn seats_get_their_order_names_and_marks() {
    let check = |game, entrants, first: First, expected: &str| {
        let setup = line_up(Terms::standard(game), entrants, 0, Some(&first), Origin::Solo, &mut rand::rng());
        let seats: Vec<_> = setup.seats.iter().map(|seat| format!("{}={}", seat.name, seat.mark)).collect();
        assert_eq!(seats.join(" "), expected);
    };
    let (ann, marked) = (person(1, "ann", None), |mark| person(1, "ann", Some(mark)));
    check(GameKind::TicTacToe, vec![ann.clone(), computer()], First::Them, "computer=X ann=O");
    check(GameKind::TicTacToe, vec![marked("O"), computer()], First::Me, "ann=O computer=X");
    check(GameKind::TicTacToe, vec![marked("★"), computer()], First::Me, "ann=★ computer=O");
    check(GameKind::TicTacToe, vec![marked("X"), person(2, "bob", Some("Х"))], First::Me, "ann=X bob=O");
    let four = vec![ann, computer(), person(2, "amy", None), computer()];
    check(GameKind::Dots, four, First::Named(Name::trusted("Amy")), "amy=A computer-2=C ann=N computer-1=O");
}

#[test]
fn the_toss_is_fair() {
    let mut rng = ChaCha12Rng::seed_from_u64(1);
    let mut toss =
        || line_up(Terms::standard(GameKind::TicTacToe), people(2), 0, None, Origin::Invitation, &mut rng);
    let ann_starts = (0..1000).filter(|_| toss().seats[0].name.as_str() == "ann").count();
    assert!((450..550).contains(&ann_starts), "{ann_starts}");
}

#[test]
fn a_match_won_before_the_other_side_has_moved_counts() {
    let won_at_once = (0..2000).find_map(|seed| {
        let mut played = Played::new(Terms::standard("three".parse().unwrap()), people(2), seed);
        played.play("1 h");
        played.sheet.ending.is_some().then(|| played.result())
    });
    assert_eq!(won_at_once, Some((Some(0), Reason::Played, true)));
}

#[test]
fn a_take_back_puts_the_granters_clock_back_and_not_the_askers() {
    let clock = Some(Clock { seconds: 60, increment: 0 });
    // The granter is still to move, or has replied already.
    for moves_since in ["3", "3 4"] {
        let mut played = Played::new(Terms { clock, ..Terms::standard(GameKind::TicTacToe) }, people(2), 0);
        played.play("1 2");
        let time_left = |played: &Played, seat| played.sheet.time_left(Seat::new(seat)).unwrap();
        let before = [0, 1].map(|seat| time_left(&played, seat));
        for play in moves_since.split(' ') {
            played.now = played.now + Duration::from_secs(4);
            played.play(play);
        }
        played.now = played.now + Duration::from_secs(8);
        played.enter(&LogEntry::TakeBack(Seat::FIRST));
        assert_eq!(time_left(&played, 1), before[1], "{moves_since}");
        assert!(time_left(&played, 0) <= before[0] - Duration::from_secs(4), "{moves_since}");
    }
}
