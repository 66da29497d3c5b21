use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::games::{GameKind, Round, Seat, Variant};
use crate::protocol::{
    Address, Answer, Coin, ErrorCode, MatchId, Name, NoticeKind, Outcome, Player, PlayerId, Reason, SeatInfo,
    SeatKind, SeatState, Settings, Terms, Welcome,
};

const LINE_BYTES: usize = 40;

fn said(text: &str) -> Result<Command, ErrorCode> {
    Ok(Command::Say(text.to_owned()))
}

fn read(lines: &mut Lines, input: &[u8]) -> Vec<Result<Command, ErrorCode>> {
    // All at one instant, so that no pause of the test's own ends a sequence.
    static NOW: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    lines.feed(input, *NOW);
    let mut commands = Vec::new();
    while lines.backlog() > 0 {
        commands.extend(lines.next_command().map(|read| read.map_err(|refusal| refusal.code)));
    }
    commands
}

fn output(lines: &mut Lines) -> String {
    let pending = lines.pending();
    let bytes = lines.take_output();
    assert_eq!(pending == 0, bytes.is_empty());
    String::from_utf8(bytes).unwrap()
}

/// A session on a terminal, with its first prompt shown.
fn terminal() -> Lines {
    let mut lines = Lines::new(Format::Text, true, LINE_BYTES);
    lines.show(&Event::Welcome(Arc::new(Welcome {
        player: Player {
            id: PlayerId(-1),
            name: Name::guest(1),
            bot: false,
            ratings: Vec::new(),
            beaten: Default::default(),
            learner: Default::default(),
        },
        settings: Settings::default(),
        given_pass: None,
        first_visit: true,
        note: None,
        message: None,
        address: Address::ssh("localhost", 2222, true),
        chat: true,
        chat_characters: 100,
        guests_allowed: true,
        entrance: crate::protocol::Entrance::Ssh,
        pass: None,
        admin: false,
        online: 1,
    })));
    assert!(output(&mut lines).ends_with("\r\n> "));
    lines
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let mut lines = Lines::new(Format::Text, false, LINE_BYTES);
    let script = b"\xef\xbb\xbfsay a\r\n\r\n  say b  \rsay c\n\nsay d";
    assert_eq!(read(&mut lines, script), [said("a"), said("b"), said("c")]);
    lines.end_input();
    assert_eq!(read(&mut lines, b""), [said("d")]);
    assert_eq!((lines.backlog(), output(&mut lines)), (0, String::new()));
}

#[test]
fn an_unreadable_line_is_refused_once_and_the_next_is_read() {
    let mut lines = Lines::new(Format::Json, false, LINE_BYTES);
    assert_eq!(read(&mut lines, &[b'x'; 41]), [Err(ErrorCode::TooLong)]);
    assert_eq!(read(&mut lines, &[b'x'; 100_000]), []);
    assert_eq!(read(&mut lines, b"quit\nsay \xff\nsay a\n"), [Err(ErrorCode::BadArguments), said("a")]);
    let longest = "a".repeat(LINE_BYTES - 4);
    assert_eq!(read(&mut lines, format!("say {longest}\r\n").as_bytes()), [said(&longest)]);
}

#[test]
fn a_terminal_gets_echo_and_editing_without_escape_codes() {
    let mut lines = terminal();
    assert_eq!(
        read(&mut lines, "no\x15say 猫\x7fa b\x17c\x1b[[A\x1bq\x1b[8$\x1b]11;rgb:0/0/0\x07\r".as_bytes()),
        [said("a c")]
    );
    let rub = |columns| "\x08 \x08".repeat(columns);
    assert_eq!(output(&mut lines), format!("no{}say 猫{}a b{}c\r\n", rub(2), rub(2), rub(1)));
    lines.show(&Event::Answer(Answer::DONE));
    assert_eq!(output(&mut lines), "> ");
    assert_eq!(read(&mut lines, b"\x7f\x1b\r\r"), []);
    assert_eq!(output(&mut lines), "\r\n> ");
    assert_eq!(read(&mut lines, b"resign\x03\x04"), [Ok(Command::Quit), Ok(Command::Quit)]);
}

#[test]
fn a_terminal_recalls_and_edits_earlier_lines() {
    let mut lines = terminal();
    assert_eq!(read(&mut lines, b"say one\rsay two\r"), [said("one"), said("two")]);
    assert_eq!(read(&mut lines, b"\x1b[A\x1b[A\r"), [said("one")]);
    assert_eq!(read(&mut lines, b"say draft\x1b[A\x1b[B\r"), [said("draft")]);
    lines.show(&Event::Answer(Answer::DONE));
    output(&mut lines);

    assert_eq!(read(&mut lines, "\x1b[A\x1bb\x04猫\x1b[C".as_bytes()), []);
    let mut emulator = vt100::Parser::default();
    emulator.process(output(&mut lines).as_bytes());
    assert_eq!(emulator.screen().contents().trim_end(), "say 猫raft");
    assert_eq!(emulator.screen().cursor_position(), (0, 7));
    assert_eq!(read(&mut lines, b"\rsay caf\xe9\r"), [said("猫raft"), Err(ErrorCode::BadArguments)]);
}

#[test]
fn a_flood_of_editing_keys_is_not_echoed_without_end() {
    let mut lines = terminal();
    read(&mut lines, &[[b'x'; 39].as_slice(), &b"\x01\x05".repeat(5000)].concat());
    assert!(lines.pending() < 70_000);
}

#[test]
fn news_does_not_cost_what_was_half_typed() {
    let mut lines = terminal();
    lines.show(&NoticeKind::Info.saying("One."));
    assert_eq!(output(&mut lines), "\r  \rOne.\r\n> ");
    read(&mut lines, b"say h");
    lines.show(&NoticeKind::Info.saying("Two."));
    assert_eq!(output(&mut lines), "say h\r\nTwo.\r\n> say h");
    assert_eq!(read(&mut lines, b"i\r"), [said("hi")]);
    lines.farewell(&Farewell { text: "Bye.", ..Farewell::default() });
    assert_eq!(output(&mut lines), "i\r\nBye.\r\n");
}

#[test]
fn a_single_query_has_no_prompt_and_json_no_echo() {
    let mut query = Lines::new(Format::Text, true, LINE_BYTES);
    query.show(&Event::Answer(Answer::Blocked(Vec::new())));
    assert_eq!(output(&mut query), "You have blocked nobody.\r\n");

    let mut json = Lines::new(Format::Json, true, LINE_BYTES);
    assert_eq!(read(&mut json, b"say a\r"), [said("a")]);
    json.farewell(&Farewell::default());
    json.farewell(&Farewell {
        text: "Slow.",
        refusal: Some(&ErrorCode::TooSlow.because("Slow.")),
        pass: None,
    });
    assert_eq!(output(&mut json), "{\"event\":\"error\",\"code\":\"too_slow\",\"message\":\"Slow.\"}\r\n");
}

/// Ann's view of a new match with Bob, in which she starts.
fn table(cause: Cause, toss: Option<Toss>) -> TableState {
    let game = GameKind::TicTacToe;
    let seat = |name, mark: &str| {
        SeatState::new(SeatInfo { name: Name::trusted(name), kind: SeatKind::Member, mark: mark.into() })
    };
    let round = Round::new(Variant { game, size: None, seats: 2 }, Seat::FIRST).unwrap();
    let id = MatchId::parse("abcdefgh").unwrap();
    let seats = vec![seat("ann", "X"), seat("bob", "O")];
    TableState { cause, toss, ..TableState::new(id, Terms::standard(game), seats, &round, Seat::FIRST) }
}

fn shown(lines: &mut Lines, state: TableState) -> String {
    lines.show(&Event::State(Arc::new(state)));
    output(lines)
}

#[test]
fn the_first_state_waits_for_the_coin() {
    let caller = Seat::new(1);
    let calling = table(Cause::Arrived, Some(Toss::Calling { caller }));
    let landed = table(Cause::Update, Some(Toss::Landed { caller, call: Coin::Heads, coin: Coin::Tails }));

    let mut json = Lines::new(Format::Json, false, LINE_BYTES);
    assert_eq!(shown(&mut json, calling.clone()), "");
    assert!(shown(&mut json, landed.clone()).starts_with("{\"event\":\"state\""));
    assert_eq!(shown(&mut json, landed.clone()), "");

    let mut text = Lines::new(Format::Text, false, LINE_BYTES);
    assert_eq!(shown(&mut text, calling), "Waiting for bob to choose heads or tails.\n");
    assert!(shown(&mut text, landed).contains("The coin shows tails, so you start."));
}

#[test]
fn no_move_is_legal_once_the_match_is_over() {
    let outcome = Outcome::new(Some(Seat::FIRST), Reason::Resigned);
    let state = TableState { outcome: Some(outcome), ..table(Cause::Asked, None) };
    let state: Value = serde_json::from_str(&shown(&mut Lines::new(Format::Json, false, 9), state)).unwrap();
    assert_eq!((&state["legal"], &state["turn"]), (&json!([]), &Value::Null));
}

#[test]
fn a_claim_is_counted_down_once_when_the_opponent_goes() {
    let mut lines = Lines::new(Format::Text, false, LINE_BYTES);
    let claim = Some((Seat::new(1), Instant::now() + Duration::from_secs(600)));
    let mut state = TableState { claim, ..table(Cause::Update, None) };
    assert_eq!(shown(&mut lines, state.clone()), "");
    state.seats[1].present = false;
    assert_eq!(
        shown(&mut lines, state.clone()),
        "If bob does not come back, you can claim the win in 10 minutes.\n"
    );
    assert_eq!(shown(&mut lines, state), "");
}

fn keys() -> impl Strategy<Value = Vec<u8>> {
    let words = "say |quit|\r|\n|\r\n|\x1b|\x1b\\[|\x7f|\x17|\x15|é|猫|\u{9b}|\u{301}|[a-z ]{1,30}";
    let key =
        prop_oneof![3 => words.prop_map(String::into_bytes), 1 => any::<u8>().prop_map(|byte| vec![byte])];
    proptest::collection::vec(key, 0..40).prop_map(|keys| keys.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn how_input_is_split_changes_nothing(input in keys(), piece in 1..9_usize) {
        let mut whole = terminal();
        let mut split = terminal();
        let commands: Vec<_> = input.chunks(piece).flat_map(|bytes| read(&mut split, bytes)).collect();
        prop_assert_eq!(read(&mut whole, &input), commands);
        let echo = output(&mut whole);
        prop_assert_eq!(&echo, &output(&mut split));
        prop_assert!(echo.chars().all(|c| !c.is_control() || "\r\n\x08".contains(c)), "{:?}", echo);
    }
}
