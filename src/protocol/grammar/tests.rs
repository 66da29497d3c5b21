use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::games::{Level, Size};
use crate::protocol::{
    AdminCommand, Clock, Feedback, First, Name, Paging, Proposal, SanctionKind, SeatWish, Symbol, Target,
    Terms,
};
use crate::protocol::{Aim, MatchId, Restart};

fn command(line: &str) -> Command {
    parse(line).unwrap_or_else(|fault| panic!("{line}: {fault}")).unwrap()
}

fn proposal(line: &str) -> Proposal {
    match command(line) {
        Command::Propose(proposal) => proposal,
        other => panic!("{line}: {other:?}"),
    }
}

const ME: SeatWish = SeatWish::Me { mark: None };

#[test]
fn every_option_reaches_the_proposal() {
    let line = "PLAY dots --size=4X5 --level Hard --to 3 --clock 0.5+2 --first them --keep-start --private";
    let terms = Terms {
        size: Some(Size { rows: 4, cols: 5 }),
        to: 3,
        clock: Some(Clock { seconds: 30, increment: 2 }),
        keep_start: true,
        private: true,
        ..Terms::standard(GameKind::Dots)
    };
    let seats = vec![ME, SeatWish::Computer(Level::Hard)];
    assert_eq!(proposal(line), Proposal { first: Some(First::Them), ..Proposal::new(terms, seats) });
    assert_eq!(proposal("play three").terms, Terms::standard(GameKind::Three));
}

#[test]
fn seats_may_be_any_mix() {
    let invited = |name| SeatWish::Invited(Name::trusted(name));
    let bob = SeatWish::Local { name: Name::trusted("bob"), mark: None };
    let hard = SeatWish::Computer(Level::Hard);
    assert_eq!(
        proposal("play dots --seats me,local:bob,computer:hard,cleo").seats,
        [ME, bob, hard, invited("cleo")]
    );
    assert_eq!(proposal("invite bob, cleo dots").seats, [ME, invited("bob"), invited("cleo")]);
    assert_eq!(proposal("open dots --players 3").seats, [ME, SeatWish::Open, SeatWish::Open]);
}

#[test]
fn each_seat_at_the_keyboard_may_have_a_mark() {
    let me = SeatWish::Me { mark: Symbol::parse("O").ok() };
    let bob = SeatWish::Local { name: Name::trusted("bob"), mark: Symbol::parse("*").ok() };
    for line in ["play tictactoe --seats me:o,local:bob:*", "play tictactoe --seats me,local:bob:* --mark O"]
    {
        assert_eq!(proposal(line).seats, [me.clone(), bob.clone()]);
    }
}

#[test]
fn a_clock_reads_back_as_it_is_shown() {
    for seconds in [1, 2, 20, 59, 61, 300, 86_400] {
        let clock = Clock { seconds, increment: 3 };
        assert_eq!(proposal(&format!("play dots --clock {clock}")).terms.clock, Some(clock));
    }
}

#[test]
fn a_bare_move_is_a_move() {
    for line in ["5", "25", "A1b1", "h", "R"] {
        assert_eq!(command(line), TableCommand::Move(line.to_owned()).into());
        assert_eq!(command(&format!(" move  {line} ")), command(line));
    }
    assert_eq!(parse(" \t"), Ok(None));
}

#[test]
fn a_line_with_one_meaning_is_read_as_that() {
    for (typed, meant) in [
        ("play tic tac toe", "play tictactoe"),
        ("Play Noughts and Crosses", "play tictactoe"),
        ("play dots and boxes", "play dots"),
        ("play Dots & Boxes --private", "play dots --private"),
        ("play three of a kind to 3", "play three --to 3"),
        ("play 3 of a kind", "play three"),
        ("play dots 5x5 hard", "play dots --size 5x5 --level hard"),
        ("play hard dots against the computer", "play dots --level hard"),
        ("play dots --hard", "play dots --level hard"),
        ("play dots level 5 size 4*5", "play dots --level 5 --size 4x5"),
        ("play dots —size ５ -level ۳", "play dots --size 5x5 --level 3"),
        ("play dots --size 5", "play dots --size 5x5"),
        ("play dots --clock 5m", "play dots --clock 5+0"),
        ("play dots --clock 30s", "play dots --clock 0.5+0"),
        ("play dots --clock 2:30+2s", "play dots --clock 2.5+2"),
        ("quick dots 3+2 casual", "quick dots --clock 3+2 --casual"),
        ("invite bob to dots", "invite bob dots"),
        ("invite bob to a game of tic tac toe", "invite bob tictactoe"),
        ("invite @bob dots", "invite bob dots"),
        ("accept @bob", "accept bob"),
        ("top dots and boxes bots", "top dots --bots"),
        ("levels tic tac toe", "levels tictactoe"),
        ("rules three of a kind", "rules three"),
        ("ｈｅｌｐ", "help"),
        ("ls", "help"),
        ("q", "quit"),
        ("Y", "yes"),
        ("no.", "no"),
        ("offer a draw", "offer-draw"),
        ("give up", "resign"),
        ("play a1 a2", "move a1 a2"),
        ("draw hidden", "move draw hidden"),
        ("row 2", "tell row 2"),
        ("clock", "time"),
        ("play dots 4 by 5 5 minutes first to 3", "play dots --size 4x5 --clock 5+0 --to 3"),
        ("play dots --clock 5 min --size 5 x 5", "play dots --size 5x5 --clock 5+0"),
        ("who?", "who"),
        ("safe?", "safe"),
        ("?", "help"),
        ("help safe", "help tell"),
        ("no, thanks", "no"),
        ("replay K７M۲PQ34", "replay k7m2pq34"),
        ("draw a", "move draw a"),
    ] {
        assert_eq!(command(typed), command(meant), "{typed}");
    }
}

#[test]
fn a_name_is_never_taken_for_an_option_or_a_filler() {
    for name in ["to", "hard", "rated", "dots", "the"] {
        assert_eq!(proposal(&format!("invite {name} dots")).seats[1], SeatWish::Invited(Name::trusted(name)));
    }
    assert_eq!(
        command("who page"),
        Query::Who { search: Some("page".into()), page: Paging::default() }.into()
    );
}

#[test]
fn a_table_command_may_be_aimed() {
    let aim = Aim { match_id: MatchId::parse("abcdefgh"), ply: None };
    let five = || TableCommand::Move("5".to_owned());
    for line in
        ["move 5 --match abcdefgh --ply 0", "5 --ply=0 --MATCH ABCDEFGH", "move --ply 0 --match abcdefgh 5"]
    {
        assert_eq!(command(line), Command::Aimed(Aim { ply: Some(0), ..aim }, five()), "{line}");
    }
    assert_eq!(
        command("restart match --match abcdefgh"),
        Command::Aimed(aim, TableCommand::Restart(Restart::Match))
    );
    assert!(Group::Table.commands().all(|spec| spec.options().any(|option| option.name == "--match")));
    for line in ["resign --ply 3", "move 5 --ply -1", "move 5 --match", "move --match abcdefgh"] {
        assert_eq!(parse(line).unwrap_err().code, ErrorCode::BadArguments, "{line}");
    }
}

#[test]
fn the_format_may_stand_anywhere_but_in_chat() {
    let who = Ok(Query::Who { search: None, page: Paging { limit: 5, number: 1 } }.into());
    for line in ["who --json --limit 5", "--json who --limit 5", "who --limit 5 --json"] {
        assert_eq!(parse_ssh(line), (Some(Format::Json), who.clone()));
    }
    assert_eq!(parse_ssh("--text"), (Some(Format::Text), Ok(Command::Lobby)));
    assert_eq!(parse_ssh(""), (None, Ok(Command::Lobby)));
    assert_eq!(parse_ssh("say  it's \"x\"  --json"), (None, Ok(Command::Say("it's \"x\"  --json".into()))));
    assert_eq!(command("say --help"), Command::Say("--help".into()));
    assert_eq!(parse_ssh("frobnicate --json").0, Some(Format::Json));
}

#[test]
fn feedback_takes_a_name_with_or_without_quotes() {
    let feedback = |message: &str| {
        Command::Feedback(Feedback { name: "Ann Lee".into(), email: "a@b.c".into(), message: message.into() })
    };
    assert_eq!(command("feedback \"Ann Lee\" a@b.c \"More games\""), feedback("More games"));
    assert_eq!(command("feedback Ann Lee a@b.c fix --json for me@x --json"), feedback("fix --json for me@x"));
}

#[test]
fn sanctions_take_a_player_or_an_address() {
    let ban = |target, duration, reason: &str| {
        Command::Admin(AdminCommand::Impose {
            kind: SanctionKind::Ban,
            target,
            duration,
            reason: reason.into(),
        })
    };
    let range = Target::Address("203.0.113.0/24".parse().unwrap());
    assert_eq!(
        command("admin ban 203.0.113.9/24 2h spam"),
        ban(range, Some(Duration::from_secs(7200)), "spam")
    );
    assert_eq!(
        command("admin ban bob rude words"),
        ban(Target::Player(Name::trusted("bob")), None, "rude words")
    );
}

#[test]
fn a_refusal_names_the_cause_and_the_cure() {
    use ErrorCode::{BadArguments, BadName, NoSuchMatch, NoSuchPlayer, UnknownCommand};
    for (line, code, advice) in [
        ("plya dots", UnknownCommand, "Did you mean play?"),
        ("hist", UnknownCommand, "Did you mean history?"),
        ("xyzzy", UnknownCommand, "\"xyzzy\". Type help for the list."),
        ("здфн dots", UnknownCommand, "keyboard layout"),
        ("а1а2", UnknownCommand, "keyboard layout"),
        ("five", UnknownCommand, "\"five\". Type help"),
        ("give up?", BadArguments, "a question"),
        ("a1b1?", BadArguments, "a question"),
        ("move 5 ?", BadArguments, "a question"),
        ("play dots best of 3", BadArguments, "--to 3"),
        ("tic tac toe", UnknownCommand, "play tictactoe"),
        ("3 of a kind", UnknownCommand, "play three"),
        ("play bob", BadArguments, "type invite bob and a game"),
        ("play dots with @bob", BadArguments, "invite bob dots"),
        ("play friend", BadArguments, "not here, type open and a game"),
        ("play dots with a friend", BadArguments, "not here: open dots"),
        ("play bob dots", BadArguments, "invite bob dots"),
        ("invite bob", BadArguments, "Which game? Type invite bob tictactoe, invite bob dots"),
        ("dots", UnknownCommand, "play dots"),
        ("kick bob", UnknownCommand, "admin kick"),
        ("admin bna bob", UnknownCommand, "admin ban"),
        ("help plya", UnknownCommand, "play"),
        ("play", BadArguments, "tictactoe, dots"),
        ("play tictacto", BadArguments, "Did you mean tictactoe?"),
        ("play dots 5", BadArguments, "Did you mean --level 5, --size 5x5 or --clock 5+0?"),
        ("play dots hard easy", BadArguments, "twice"),
        ("play dots --levl hard", BadArguments, "Did you mean --level?"),
        ("play dots --level", BadArguments, "needs a value"),
        ("play dots --to 3 --to 5", BadArguments, "twice"),
        ("play dots --private=no", BadArguments, "takes no value"),
        ("play dots --size 9x9", BadArguments, "2 to 8"),
        ("play tictactoe --size 3x4", BadArguments, "3x3, 4x4 or 5x5"),
        ("play three --size 3x3", BadArguments, "no size"),
        ("play dots --to 2", BadArguments, "1, 3, 5 or 7"),
        ("play dots --clock 0+5", BadArguments, "1 second"),
        ("play dots --clock NaN", BadArguments, "such as 5+3"),
        ("play dots --clock 5+-1", BadArguments, "such as 5+3"),
        ("play dots --mark X", BadArguments, "without marks"),
        ("play tictactoe --mark 7", BadArguments, "digit"),
        ("play tictactoe --seats me,bob,cleo", BadArguments, "2 players, not 3"),
        ("play dots --seats me", BadArguments, "2 to 4 players"),
        ("play dots --seats me,me", BadArguments, "one seat"),
        ("play dots --seats computer,bob", BadArguments, "add me"),
        ("play dots --seats me,local:bob,local:B0B", BadArguments, "a different name"),
        ("play dots --seats me,,bob", BadArguments, "not a seat"),
        ("play dots --seats me,local:9", BadName, "2 to 15"),
        ("open dots --players 99999999999", BadArguments, "2 to 4"),
        ("invite dots bob", BadArguments, "name first"),
        ("name ann lee", BadName, "spaces"),
        ("history 9lives", NoSuchPlayer, "Nobody"),
        ("replay nothing", NoSuchMatch, "history"),
        ("who --limit 0", BadArguments, "1 to 1000"),
        ("resign now", BadArguments, "did not expect"),
        ("say", BadArguments, "say TEXT"),
        ("feedback ann nowhere hello", BadArguments, "@"),
        ("admin ban bob 7dys", BadArguments, "not a duration"),
        ("admin link bob abc", BadArguments, "SHA256:"),
    ] {
        let fault = parse(line).unwrap_err();
        assert!(fault.code == code && fault.message.contains(advice), "{line}: {fault:?}");
    }
}

#[test]
fn advice_fits_the_place_where_the_line_was_typed() {
    let advice = |prefix, has_chat, line| parse_in(Context { prefix, has_chat }, line).unwrap_err().message;
    assert!(advice("", false, "hi all").ends_with("Type help for the list."));
    assert!(
        advice("", true, "hi all").ends_with("Type help for the list. To chat, start the line with say.")
    );
    assert!(
        advice("/", true, "hi all").ends_with("Type /help for the list. To chat, start the line with /say.")
    );
    assert!(advice("/", false, "who --zzz").ends_with("Type /help who to see its options."));
}

#[test]
fn every_command_is_found_and_its_example_is_read() {
    for spec in COMMANDS {
        assert!(spec.usage.starts_with(spec.name));
        assert_eq!(command(&format!("help {}", spec.name)), help(spec.name));
        assert!(GameKind::ALL.iter().all(|game| !game.looks_like_move(spec.name)));
        spec.example.into_iter().for_each(|example| drop(command(example)));
    }
}

#[test]
fn completion_finishes_the_last_word() {
    let names = ["bob", "Bea", "cleo"].map(Name::trusted);
    for (line, expected) in [
        ("wh", &["who", "whoami"][..]),
        ("play t", &["play tictactoe", "play three"]),
        ("play dots --l", &["play dots --level"]),
        ("play dots --level h", &["play dots --level hard"]),
        ("invite b", &["invite bob", "invite Bea"]),
        ("invite bob,c", &["invite bob,cleo"]),
        ("invite bob d", &["invite bob dots"]),
        ("set theme l", &["set theme light"]),
        ("restart ", &["restart round", "restart match"]),
        ("admin un", &["admin unmute", "admin unban"]),
        ("admin kick c", &["admin kick cleo"]),
        ("quit ", &[]),
    ] {
        assert_eq!(complete(line, names.iter()), expected, "{line}");
    }
}

/// Lines built from the grammar's own words, so that they get past the first one.
fn plausible_line() -> impl Strategy<Value = String> {
    let names = proptest::sample::select(COMMANDS.iter().map(|spec| spec.name).collect::<Vec<_>>());
    let options = COMMANDS.iter().flat_map(CommandSpec::options).map(|option| option.name.to_owned());
    let word = prop_oneof![
        proptest::sample::select(options.collect::<Vec<_>>()),
        "dots|tictactoe|three|me|local:|computer:|bob|--json|[0-9]{1,22}|[0-9.]{1,3}[x+][0-9]{1,2}",
        "(?s)([\"',:= \\x1b\\x{9b}\\x{202e}\\x{3000}é]|.){0,5}",
    ];
    (names, proptest::collection::vec((word, "[ ,]?"), 0..7)).prop_map(|(name, words)| {
        words.into_iter().fold(format!("{name} "), |line, (word, gap)| line + &word + &gap)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_line_panics_or_is_echoed_raw(line in prop_oneof![4 => plausible_line(), 1 => "(?s).{0,200}"]) {
        complete(&line, [Name::guest(1)].iter());
        if let Err(refusal) = parse(&line) {
            prop_assert_eq!(clean::line(&refusal.message), refusal.message.as_str());
            prop_assert!(refusal.message.chars().count() < 400);
        }
    }
}

#[test]
fn a_sanctions_duration_is_found_however_it_is_written() {
    for (typed, minutes, why) in [
        ("for 1h", Some(60), ""),
        ("spam 7d", Some(7 * 24 * 60), "spam"),
        ("10min", Some(10), ""),
        ("1h30m calm down", Some(90), "calm down"),
        ("for 2 Hours and 5 minutes spam", Some(125), "spam"),
        ("spam for (7d)!", Some(7 * 24 * 60), "spam"),
        ("\"1h\"", Some(60), ""),
        ("spam 10 minutes", Some(10), "spam"),
        ("spam, for 2 weeks", Some(14 * 24 * 60), "spam"),
        ("one hour", Some(60), ""),
        ("for a week", Some(7 * 24 * 60), ""),
        ("rude for two days and 1 hour", Some(49 * 60), "rude"),
        ("10 minutes spam", Some(10), "spam"),
        ("posted 3 links", None, "posted 3 links"),
        ("spam for good", None, "spam"),
        ("forever cheated 3 days ago", None, "cheated 3 days ago"),
        ("always 1st", None, "always 1st"),
        ("4w", Some(28 * 24 * 60), ""),
        ("for spam", None, "for spam"),
        ("broke rule 7", None, "broke rule 7"),
        ("forever spammed for 2h", None, "spammed for 2h"),
    ] {
        let Ok(Some(Command::Admin(crate::protocol::AdminCommand::Impose { duration, reason, .. }))) =
            parse(&format!("admin ban bob {typed}"))
        else {
            panic!("{typed}");
        };
        assert_eq!((duration.map(|it| it.as_secs() / 60), reason.as_str()), (minutes, why), "{typed}");
    }
    for typed in [
        "7",
        "for 7",
        "7x spam",
        "0s",
        "-1h",
        "999999999w",
        "cheated 3 days ago",
        "spam 10 minutes please",
        "spam 10 minuten",
        "overnight",
        "temp",
        "spam, temporarily",
        "half an hour",
        "spam twenty five minutes",
        "1 day and a half",
        "a second offence",
        "spam a few days",
        "spam 10",
        "spam till Friday",
        "spam 2027-01-05",
        "spam 15:00",
        "until tomorrow",
        "spam 7dd",
        "spam 1.5d",
        "spam 0m",
    ] {
        assert!(parse(&format!("admin ban bob {typed}")).is_err(), "{typed}");
    }
    assert!(parse("admin kick bob spam 10 minutes").unwrap_err().message.contains("admin ban"));
}

#[test]
fn the_analysis_board_reads_a_size_as_play_does() {
    let expected = parse("explore dots --size 4x4").unwrap();
    for line in ["explore dots --size 4", "explore dots 4 by 4", "explore dots 4*4"] {
        assert_eq!(parse(line).unwrap(), expected, "{line}");
    }
}

#[test]
fn a_game_may_be_named_in_several_words_wherever_one_is_named() {
    let takes_game = |spec: &&CommandSpec| spec.arguments.first() == Some(&Argument::Game);
    for name in COMMANDS.iter().filter(takes_game).map(|spec| spec.name).chain(["puzzle", "lessons"]) {
        assert_eq!(parse(&format!("{name} Dots and Boxes")), parse(&format!("{name} dots")), "{name}");
    }
}
