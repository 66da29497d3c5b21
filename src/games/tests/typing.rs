//! Moves as people type them, and positions as they hear them.

use crate::games::{Budget, PlayerNames, Round, Seat, Variant, analyze, typing};

fn round(game: &str, size: &str, moves: &str) -> Round {
    let variant = Variant { game: game.parse().unwrap(), size: size.parse().ok(), seats: 2 };
    let mut round = Round::new(variant, Seat::FIRST).unwrap();
    for play in moves.split_whitespace() {
        round.play(round.status().turn().unwrap(), round.parse_move(play).unwrap()).unwrap();
    }
    round
}

fn read(round: &Round, typed: &str) -> Option<String> {
    Some(round.read_moves(typed).ok()?.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))
}

#[test]
fn a_move_is_read_however_it_is_put_and_a_doubtful_one_is_not() {
    type Lines = &'static [&'static str];
    let cases: [(_, &[(&str, Lines)], Lines); 3] = [
        (
            round("tictactoe", "3x3", ""),
            &[("5", &["5.", "cell 5", "B2", "５", "۵", "centre"]), ("3", &["c1"])],
            &["-1", "1.5", "2 2", "2,2", "d1", "a4", "a0", "é1", "cell", ""],
        ),
        (
            round("dots", "3x3", ""),
            &[("a1a2", &["a1 a2", "a1-a2", "A2 - A1", "a1, a2", "draw a1 to a2.", "ａ１ａ２"])],
            &["a1", "a1 a2 a3", "a1a2 b1b2", "a1-b2", "a 1 a 2"],
        ),
        (
            round("three", "", ""),
            &[
                ("1", &["discard 1", "discard card 1"]),
                ("1 h", &["1 h", "1h", "discard 1 and draw hidden"]),
                ("h", &["hidden", "draw from the deck"]),
                ("r", &["take the revealed card"]),
            ],
            &["draw", "draw 1", "discard", "discard h", "h 1", "1 2", "5 h"],
        ),
    ];
    for (round, understood, doubtful) in cases {
        for (meant, typed) in understood.iter().flat_map(|(meant, all)| all.iter().map(move |it| (meant, it)))
        {
            assert_eq!(read(&round, typed).as_deref(), Some(*meant), "{typed}");
            assert!(round.variant().game.looks_like_move(typed), "{typed}");
        }
        doubtful.iter().for_each(|typed| assert_eq!(read(&round, typed), None, "{typed}"));
    }
}

#[test]
fn a_discard_that_could_be_a_rank_gets_a_question() {
    use rand::SeedableRng;
    let asked = (0..40).filter_map(|seed| {
        let mut round = round("three", "", "");
        round.apply_chance(&round.roll(&mut rand::rngs::ChaCha12Rng::seed_from_u64(seed))?).ok()?;
        let hand = round.view(Some(Seat::FIRST)).json()["hand"].clone();
        let is_three = |place: usize| hand[place].as_str().is_some_and(|card| card.starts_with('3'));
        let is_doubtful = (0..4).any(is_three) && !is_three(2);
        assert_eq!(read(&round, "discard 3").is_none(), is_doubtful, "{hand}");
        assert_eq!(
            [read(&round, "3"), read(&round, "discard card 3")],
            [Some("3".to_owned()), Some("3".to_owned())]
        );
        is_doubtful.then_some(())
    });
    assert!(asked.count() > 0);
}

#[test]
fn every_scripts_digits_have_their_value() {
    assert_eq!(typing::fold("٠٩ ۵ ०७ ๓ 𝟘𝟿 Ａ９ ½²й"), "09 5 07 3 09 a9 ½²й");
}

#[test]
fn analyze_reads_moves_in_the_same_ways() {
    let value = |line| analyze(line, Budget::nodes(100_000));
    assert_eq!(value("Tic Tac Toe 3x3 cell 1, b1 ５. # the centre"), value("tictactoe 3x3 1 2 5"));
    assert_eq!(value("dots and boxes 2 a1 a2 a1-b1 b1 to b2"), value("dots 2x2 a1a2 a1b1 b1b2"));
    assert!(value("dots 2x2 a1 a2 a1 a2").unwrap_err().starts_with("Move 2, 'a1': The line a1a2 is already"));
}

#[test]
fn dots_tells_what_matters_before_a_turn_and_the_rest_on_request() {
    let players =
        PlayerNames { names: vec!["ann".into(), "bob".into()], marks: Vec::new(), you: Some(Seat::FIRST) };
    let view = |moves: &str| round("dots", "2x3", moves).view(Some(Seat::FIRST));
    assert_eq!(view("a1b1 b1c1").before_turn(&players), ["15 safe lines are left."]);

    let corridors = "a1b1 b1c1 c1d1 a2b2 b2c2 c2d2 a3b3 b3c3 c3d3";
    let told = view(corridors).before_turn(&players);
    assert_eq!(told, ["No safe line is left, only 2 chains of 3. c1c2 opens the shortest."]);

    assert_eq!(view(corridors).tell("safe a1a2", &players).unwrap(), "a1a2 gives away 3 boxes.");
    assert_eq!(view("a1b1").tell("box a1", &players).unwrap(), "Box a1 has only a1b1.");
    let taking = view(&format!("{corridors} a1a2 b1b2 c1c2")).before_turn(&players);
    assert_eq!(taking, ["A box can be closed with d1d2."]);

    let opened = view(&format!("{corridors} a1a2 b1b2"));
    assert_eq!(opened.last_move(&players).unwrap(), "You drew b1b2 and closed a box, a1.");
    let told = opened.before_turn(&players).join(" ");
    assert_eq!(
        told,
        "Boxes: you 1 and bob 0; 5 left. 2 boxes can be taken. Start with c1c2. d1d2 would leave them. \
         After that there is no safe line, only a chain of 3."
    );
    for (part, told) in [
        ("row 1", "Row 1: a1 is yours; b1 needs c1c2; c1 needs c1c2 and d1d2."),
        ("row 3", "The rows of boxes go from 1 to 2."),
        ("box B2", "Box b2 needs b2b3 and c2c3."),
        ("box z9", "The boxes go from a1 to c2."),
        ("safe c1 to c2?", "c1c2 closes a box."),
        ("safe a1-a2", "a1a2 is already drawn."),
        ("safe z9", "Name a line by its two dots, such as a1b1 or a1a2."),
        ("safe edges", "No safe line is left."),
        (
            "chains",
            "2 boxes can be taken. Start with c1c2. d1d2 would leave them. You can open a chain of 3, by c2c3. No safe line is left.",
        ),
    ] {
        assert_eq!(opened.tell(part, &players).unwrap(), told);
    }
}
