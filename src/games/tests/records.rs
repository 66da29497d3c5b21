//! Lists of moves, as people copy them.

use super::start;

fn read(game: &str, record: &str) -> Result<String, String> {
    let round = start(game, 2).after_record(record).map_err(|why| why.to_string())?;
    Ok(round.view(None).moves().join(" "))
}

#[test]
fn a_list_reads_the_same_however_it_is_written() {
    for (game, means, records) in [
        (
            "dots 4x4",
            "a2b2 c3c4 d1e1",
            &[
                "A2B2,C3C4; D1E1",
                "1. a2-b2 2. c3-c4 3. d1-e1",
                "1.a2b2 c3c4 2.d1e1 1-0",
                "1) a2 b2\n2) c3 to c4\r\n3) e1d1?!",
                r#"["a2b2", "c3c4", "d1e1"]"#,
                "b3 e6 h1",
                "1.b3 2.e6 3.h1",
            ][..],
        ),
        (
            "tictactoe 3x3",
            "5 3 7",
            &["5,3,7", "b2 c1 a3", "537", "1. 5 3 2. 7.", "５ ３ ７", "centre, cell 3, 7"],
        ),
        ("tictactoe 5x5", "13 1", &["13 1", "c3 a1"]),
    ] {
        for record in records {
            assert_eq!(read(game, record).as_deref(), Ok(means), "{record}");
        }
    }
}

#[test]
fn a_refusal_names_the_move_and_not_its_place_among_the_words() {
    for (game, record, said) in [
        ("dots 3x3", "1. a1b1 2. b1c1 3. a1b1", "Move 3, 'a1b1': The line a1b1 is already drawn."),
        ("dots 3x3", "b1 z9z8", "Move 1, 'b1': "),
        ("tictactoe 3x3", "1 4 2 5 3 6", "Move 6, '6': The round is over."),
    ] {
        let refusal = read(game, record).unwrap_err();
        assert!(refusal.starts_with(said), "{refusal}");
    }
}
