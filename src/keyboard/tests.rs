use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::decoder::{GIVE_UP, SEQUENCE_BYTES};
use super::*;

const PASTE_BYTES: usize = 24;

/// Feeds each piece after its pause in milliseconds, then lets a long silence pass.
fn decode(pieces: &[(u64, &[u8])], read_at_once: bool) -> Vec<Decoded> {
    let mut now = Instant::now();
    let mut decoder = Decoder::new(PASTE_BYTES, now);
    let mut decoded = Vec::new();
    for (pause, bytes) in pieces {
        now += Duration::from_millis(*pause);
        decoder.feed(bytes, now);
        if read_at_once {
            decoded.extend(std::iter::from_fn(|| decoder.next(now)));
            assert!(decoder.held() <= SEQUENCE_BYTES.max(PASTE_BYTES));
        }
    }
    decoded.extend(std::iter::from_fn(|| decoder.next(now + GIVE_UP)));
    assert_eq!((decoder.backlog(), decoder.deadline()), (0, None));
    decoded
}

#[track_caller]
fn check_keys(pieces: &[(u64, &[u8])], keys: &[Key]) {
    let expected: Vec<_> = keys.iter().copied().map(Decoded::Key).collect();
    assert_eq!(decode(pieces, true), expected);
    assert_eq!(decode(pieces, false), expected, "when read late");
}

#[test]
fn keys_have_one_meaning_however_terminals_spell_them() {
    check_keys(&[(0, b"\x1b[A\x1bOA\x1b[1;2A")], &[Key::Up; 3]);
    check_keys(&[(0, b"\x1b[H\x1bOH\x1b[1~\x1b[7~")], &[Key::Home; 4]);
    check_keys(&[(0, b"\r\r\n\n\r\0\x1bOM")], &[Key::Enter; 5]);
    check_keys(&[(0, b"\x7f\x08")], &[Key::Backspace; 2]);
    check_keys(&[(0, b"\x03\x1b[Z\x1b[1;5D")], &[Key::Ctrl('c'), Key::BackTab, Key::WordLeft]);
}

#[test]
fn a_key_split_by_the_network_is_one_key() {
    check_keys(&[(0, b"\x1b"), (20, b"[A")], &[Key::Up]);
    check_keys(&[(0, b"\x1b["), (300, b"B")], &[Key::Down]);
    check_keys(&[(0, b"\xe6\x97"), (300, b"\xa5")], &[Key::Char('日')]);
    check_keys(&[(0, b"\r"), (80, b"\n")], &[Key::Enter]);
}

#[test]
fn escape_alone_is_a_key() {
    check_keys(&[(0, b"\x1b")], &[Key::Esc]);
    check_keys(&[(0, b"\x1b"), (60, b"[A")], &[Key::Esc, Key::Char('['), Key::Char('A')]);
    check_keys(&[(0, b"\x1b"), (30, b"\x1b"), (30, b"\x1b")], &[Key::Esc; 3]);
}

/// The keys of each terminfo entry (ncurses 6.4, `infocmp -x`) in both cursor and keypad modes, and what Alt adds.
#[test]
fn each_terminals_keys_are_read_whole() {
    use Key::*;
    let cases: &[(&str, &[Option<Key>], &str)] = &[
        ("all", &[Some(Up), Some(Down), Some(Right), Some(Left)], "[A [B [C [D"),
        ("all, cursor mode", &[Some(Up), Some(Down), Some(Right), Some(Left)], "OA OB OC OD"),
        ("all", &[Some(Delete), Some(PageUp), Some(PageDown), Some(BackTab), None], "[3~ [5~ [6~ [Z [2~"),
        ("all", &[None; 6], "[11~ [15~ [17~ [21~ [24~ [34~"),
        ("keypad mode", &[Some(Char('0')), Some(Char('5')), Some(Char('9')), Some(Enter)], "Op Ou Oy OM"),
        ("keypad mode", &[Some(Char('*')), Some(Char('+')), Some(Char('-')), Some(Char('/'))], "Oj Ok Om Oo"),
        ("xterm", &[Some(Home), Some(End), Some(Home), Some(End), None, None], "OH OF [H [F OE [E"),
        ("xterm, screen, tmux", &[None; 6], "OP OS [1;2P [1;5R [15;2~ [2;3~"),
        (
            "xterm, tmux",
            &[Some(Left), Some(WordLeft), Some(WordLeft), Some(WordRight)],
            "[1;2D [1;3D [1;5D [1;7C",
        ),
        (
            "xterm, tmux",
            &[Some(Delete), Some(DeleteWord), Some(Home), Some(PageUp)],
            "[3;2~ [3;5~ [1;5H [5;6~",
        ),
        ("linux, putty, screen, tmux", &[Some(Home), Some(End)], "[1~ [4~"),
        ("linux", &[Some(BackTab), None, None, None], "\t [[A [[E [G"),
        ("rxvt", &[Some(Home), Some(Home), Some(Home), Some(Home)], "[7~ [7$ [7^ [7@"),
        ("rxvt", &[Some(End), Some(Delete), Some(DeleteWord), Some(PageDown), None], "[8$ [3$ [3^ [6$ [23$"),
        ("rxvt", &[Some(Up), Some(Left), Some(Down), Some(WordRight), Some(WordLeft)], "[a [d Ob Oc Od"),
        ("putty, rxvt", &[Some(WordLeft), Some(WordRight), Some(Up), None], "\x1b[D \x1bOC \x1b[A \x1b[11~"),
        (
            "modifyOtherKeys",
            &[Some(Ctrl('c')), Some(BackTab), None, None],
            "[27;5;99~ [27;2;9~ [27;3;13~ [27;5;53~",
        ),
        (
            "kitty",
            &[Some(Esc), Some(Ctrl('c')), Some(Char('Q')), Some(Char('5'))],
            "[27u [99;5u [113;2u [57404u",
        ),
        ("kitty", &[None, None, None, None, Some(Up)], "[113;3u [53;1:3u [57441;2u [1;1:3A [1;129A"),
    ];
    for (terminal, keys, sequences) in cases {
        assert_eq!(keys.len(), sequences.split(' ').count());
        for (key, sequence) in keys.iter().zip(sequences.split(' ')) {
            let expected: Vec<_> = key.iter().copied().chain([Char('x')]).map(Decoded::Key).collect();
            let sent = format!("\x1b{sequence}x");
            assert_eq!(decode(&[(0, sent.as_bytes())], true), expected, "{terminal}: {sequence:?}");
        }
    }
    check_keys(&[(0, b"\x9bA\x8fB")], &[Up, Down]);
}

#[test]
fn alt_and_a_key_is_neither_esc_nor_that_key_and_costs_no_other() {
    let keys = (' '..='~').filter(|key| !"bfdBFD".contains(*key)).chain(['\r', '\n', '\x19', 'й', '５']);
    for key in keys {
        for next in ['5', 'q', 'L', ' '] {
            let alt = format!("\x1b{key}");
            let typed = next.to_string();
            check_keys(&[(0, alt.as_bytes()), (80, typed.as_bytes())], &[Key::Char(next)]);
        }
    }
    check_keys(&[(0, b"\x1b\r\n\x1b]hi")], &[Key::Char('h'), Key::Char('i')]);
    check_keys(&[(0, b"\x1bb\x1bd\x1b\x7f")], &[Key::WordLeft, Key::DeleteWord, Key::Ctrl('w')]);
}

#[test]
fn the_focus_and_other_encodings_are_reported() {
    let decoded = decode(&[(0, b"\x1b[O\x1b[I\xe9x\xff")], true);
    let x = Decoded::Key(Key::Char('x'));
    assert_eq!(decoded, [Decoded::Focus(false), Decoded::Focus(true), Decoded::NotUtf8, x, Decoded::NotUtf8]);
}

#[test]
fn a_line_is_edited_as_in_a_shell_and_stays_within_its_limit() {
    let mut line = EditedLine::new(10);
    let mut after = |keys: &[Key]| {
        assert!(keys.iter().all(|key| line.press(*key)));
        let (before, after) = line.halves();
        format!("{before}|{after}")
    };
    assert_eq!(after(&Vec::from_iter("one tow".chars().map(Key::Char))), "one tow|");
    assert_eq!(after(&[Key::Ctrl('t')]), "one two|");
    assert_eq!(after(&[Key::Ctrl('w'), Key::Home, Key::Ctrl('y')]), "two|one ");
    assert_eq!(after(&[Key::Ctrl('y'), Key::Ctrl('y'), Key::Char('x')]), "twotwo|one ");
    assert_eq!(after(&[Key::Ctrl('d'), Key::Ctrl('u')]), "|ne ");
    let mut path = EditedLine::new(20);
    path.set("say ab/x-y ");
    path.press(Key::Ctrl('w'));
    assert_eq!(path.text(), "say ");
    line.paste("日本語 and more");
    assert_eq!(line.halves(), ("日本語 and", "ne "));
}

#[test]
fn replies_and_stray_controls_are_swallowed() {
    let junk: [&[u8]; 8] = [
        b"\x1b[?62;4c",
        b"\x1b[24;80R",
        b"\x1b]11;rgb:ffff/ffff/ffff\x07",
        b"\x1b]11;rgb:0/0/0\x1b\\",
        b"\x1bP>|XTerm(390)\x1b\\",
        b"\x1b[?2026;2$y\x1b_Gi=1;OK\x1b\\",
        b"\xc2\x9b\0\x1c",
        b"\x1b[<0;0;0M\x1b[<0;99999;1M",
    ];
    for bytes in junk {
        check_keys(&[(0, bytes), (0, b"x")], &[Key::Char('x')]);
    }
}

#[test]
fn nothing_unfinished_holds_the_keyboard_past_a_silent_second() {
    for start in [&b"\x1b["[..], b"\x1b]", b"\x1bP1", b"\x1b_", b"\x1b[M", b"\x1b]1", b"\x1b[1;", b"\x1bO"] {
        check_keys(&[(0, start), (1000, b"x")], &[Key::Char('x')]);
        check_keys(&[(0, start), (0, b"\x03")], &[Key::Ctrl('c')]);
    }
    let unfinished = decode(&[(0, b"\x1b[200~half"), (1000, b"x")], true);
    assert_eq!(unfinished, [Decoded::Paste("half".to_owned()), Decoded::Key(Key::Char('x'))]);
}

#[test]
fn a_paste_is_one_bounded_line() {
    let pasted = decode(&[(0, b"\x1b[200~q\x03\ny"), (200, b"es\x1b[20"), (0, b"1~")], true);
    assert_eq!(pasted, [Decoded::Paste("q yes".to_owned())]);
    let long = decode(&[(0, b"\x1b[200~"), (0, &[b'q'; 100_000]), (0, b"\x1b[201~")], true);
    assert_eq!(long, [Decoded::Paste("q".repeat(PASTE_BYTES))]);
}

#[test]
fn the_mouse_is_read_in_both_encodings() {
    let reports = decode(&[(0, b"\x1b[<0;5;3M\x1b[<0;5;3m\x1b[<35;6;3M\x1b[<65;1;1M\x1b[M %#")], true);
    let expected =
        [(Mouse::Click, 4, 2), (Mouse::Move, 5, 2), (Mouse::WheelDown, 0, 0), (Mouse::Click, 4, 2)];
    assert_eq!(reports, expected.map(|(mouse, x, y)| Decoded::Mouse(mouse, x, y)));
}

fn terminal_noise() -> impl Strategy<Value = Vec<u8>> {
    let parts =
        ["\x1b", "\x1b[", "\x1b[200~", "\x1b[201~", "\x1b]", "O", "P", "<0;1;1", "M", "A", "~", "\r", "日"];
    let part = prop_oneof![
        prop::sample::select(parts.to_vec()).prop_map(|part| part.as_bytes().to_vec()),
        any::<u8>().prop_map(|byte| vec![byte]),
    ];
    prop::collection::vec(part, 0..40).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn where_packets_end_changes_nothing(bytes in terminal_noise()) {
        let singly: Vec<_> = bytes.chunks(1).map(|byte| (0, byte)).collect();
        prop_assert_eq!(decode(&singly, true), decode(&[(0, &bytes)], true));
    }

    #[test]
    fn no_control_code_comes_out_and_the_keyboard_comes_back(bytes in terminal_noise()) {
        let decoded = decode(&[(0, &bytes), (1000, b"x")], true);
        prop_assert_eq!(decoded.last(), Some(&Decoded::Key(Key::Char('x'))));
        for one in decoded {
            match one {
                Decoded::Key(Key::Char(character)) => prop_assert!(!character.is_control()),
                Decoded::Paste(text) => prop_assert!(!text.contains(char::is_control)),
                _ => {}
            }
        }
    }
}
