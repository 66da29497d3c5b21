use proptest::prelude::*;

use super::*;
use crate::ui::testing::seeded;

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
            decoded.extend(std::iter::from_fn(|| decoder.next(now, false)));
            assert!(decoder.held.len() <= SEQUENCE_BYTES.max(PASTE_BYTES));
        }
    }
    decoded.extend(std::iter::from_fn(|| decoder.next(now + GIVE_UP, false)));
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
    check_keys(&[(0, b"\x1b\x1b[A")], &[Key::Esc, Key::Up]);
    check_keys(&[(0, b"\x1bP\r")], &[Key::Esc, Key::Char('P'), Key::Enter]);
}

#[test]
fn replies_and_broken_bytes_are_swallowed() {
    let junk: [&[u8]; 8] = [
        b"\x1b[?62;4c",
        b"\x1b[24;80R",
        b"\x1b]11;rgb:ffff/ffff/ffff\x07",
        b"\x1b]11;rgb:0/0/0\x1b\\",
        b"\x1bP>|XTerm(390)\x1b\\",
        b"\x1b[I\x1b[[A\x1bOP",
        b"\xff\xfe\xc2\x9b\xe6",
        b"\x1b[<0;0;0M\x1b[<0;99999;1M",
    ];
    for bytes in junk {
        check_keys(&[(0, bytes), (0, b"x")], &[Key::Char('x')]);
    }
}

#[test]
fn nothing_unfinished_holds_the_keyboard_past_a_silent_second() {
    for start in [&b"\x1b["[..], b"\x1b]", b"\x1bP1", b"\x1b_", b"\x1b[M", b"\xf0\x9f"] {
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
    #![proptest_config(seeded(300))]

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
