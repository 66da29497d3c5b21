use proptest::prelude::*;
use ratatui::style::{Color, Style};
use ratatui::text::Span;
use ratatui::widgets::Widget;

use super::*;
use crate::ui::testing::{seeded, side};

const COLUMNS: u16 = 12;
const ROWS: u16 = 3;
const STYLES: [Style; 6] = [
    Style::new(),
    Style::new().fg(Color::Red).bold(),
    Style::new().fg(Color::Indexed(43)).bg(Color::Indexed(233)),
    Style::new().bg(Color::Indexed(233)).bold().underlined(),
    Style::new().fg(Color::Rgb(1, 2, 3)).reversed(),
    Style::new().bg(Color::LightBlue).dim(),
];

/// A column, a row, a text and the index of its style.
type Stroke = (u16, u16, &'static str, usize);

fn frame(terminal: &mut Terminal, strokes: &[Stroke], ascii: bool) -> Vec<u8> {
    with_scratch(Size::new(COLUMNS, ROWS), Style::new(), |buf| {
        for (x, y, text, style) in strokes {
            Span::styled(*text, Style::reset().patch(STYLES[*style]))
                .render(Rect::new(*x, *y, COLUMNS, 1), buf);
        }
        terminal.update(buf, &FrameExtras { ascii, ..FrameExtras::default() })
    })
}

fn emulator() -> vt100::Parser {
    vt100::Parser::new(side(ROWS), side(COLUMNS), 0)
}

/// Everything that can be seen of each cell.
fn looks(emulator: &vt100::Parser) -> Vec<String> {
    let cells = (0..ROWS).flat_map(|y| (0..COLUMNS).map(move |x| emulator.screen().cell(y, x).unwrap()));
    let look = |cell: &vt100::Cell| match cell.contents().trim() {
        _ if cell.is_wide_continuation() => String::new(),
        "" if !cell.inverse() && !cell.underline() => format!("{:?}", cell.bgcolor()),
        text => {
            let attributes = [cell.bold(), cell.dim(), cell.underline(), cell.inverse()];
            format!("{text} {:?} {:?} {attributes:?}", cell.fgcolor(), cell.bgcolor())
        }
    };
    cells.map(look).collect()
}

fn shown(strokes: &[Stroke], ascii: bool) -> vt100::Parser {
    let mut emulator = emulator();
    emulator.process(&frame(&mut Terminal::default(), strokes, ascii));
    emulator
}

#[test]
fn half_a_wide_character_is_left_blank() {
    let first_row = |strokes| shown(strokes, false).screen().rows(0, COLUMNS).next().unwrap();
    assert_eq!(first_row(&[(0, 0, "日本語", 0), (1, 0, "ab", 0)]), " ab 語");
    assert_eq!(first_row(&[(0, 0, "x", 0), (11, 0, "本", 0)]), "x");
}

#[test]
fn a_symbol_that_the_terminal_draws_narrow_shifts_nothing() {
    let emulator = shown(&[(0, 0, "❤\u{fe0f}|", 0)], false);
    assert_eq!(emulator.screen().cell(0, 2).unwrap().contents(), "|");
}

#[test]
fn control_codes_never_reach_the_client() {
    let bytes = frame(&mut Terminal::default(), &[(0, 0, "a\x1b\x07\u{9b}\u{202e}\nb", 0)], false);
    let sent = String::from_utf8(bytes).unwrap();
    assert!(!sent.contains(['\x07', '\u{9b}', '\u{202e}', '\n']), "{sent:?}");
    assert_eq!(shown(&[(0, 0, "a\x1b\x07\u{9b}\u{202e}\nb", 0)], false).screen().contents().trim_end(), "ab");
}

#[test]
fn the_ascii_look_sends_only_ascii() {
    let strokes = [(0, 0, "é·日…|", 0)];
    assert!(frame(&mut Terminal::default(), &strokes, true).is_ascii());
    assert_eq!(shown(&strokes, true).screen().contents(), "e-? ~|");
}

#[test]
fn sixteen_colours_are_sent_as_such() {
    let bytes = frame(&mut Terminal::default(), &[(0, 0, "a", 1), (1, 0, "b", 5)], false);
    assert!(String::from_utf8(bytes).unwrap().ends_with("\x1b[1;31ma\x1b[0;2;104mb"));
}

#[test]
fn a_bright_colour_is_ended_by_a_reset() {
    let sent = with_scratch(Size::new(3, 1), Style::new(), |buf| {
        let bright = Style::new().fg(Color::LightRed).bg(Color::Black);
        for (x, style) in (0..).zip([bright.bold(), bright, bright.fg(Color::Red)]) {
            buf.set_string(x, 0, "x", style);
        }
        Terminal::default().update(buf, &FrameExtras::default())
    });
    assert!(String::from_utf8(sent).unwrap().ends_with("\x1b[1;91;40mx\x1b[0;91;40mx\x1b[0;31;40mx"));
}

#[test]
fn right_to_left_text_is_closed_before_a_number_that_is_not_part_of_it() {
    let closed_after = |text: &'static str| {
        let sent = String::from_utf8(frame(&mut Terminal::default(), &[(0, 0, text, 0)], false)).unwrap();
        sent.match_indices('\u{200e}')
            .filter_map(|(at, _)| sent[..at].chars().next_back())
            .collect::<String>()
    };
    assert_eq!(closed_after("אב 12"), "ב");
    assert_eq!(closed_after("אב  3  גד"), "בד");
    assert_eq!(closed_after("אב 3│גד"), "בד");
    assert_eq!(closed_after("אב 3 גד"), "ד");
}

#[test]
fn a_joined_emoji_shifts_nothing_on_a_terminal_that_draws_its_parts() {
    let emulator = shown(&[(0, 0, "👨\u{200d}🌾|5", 0)], false);
    let cell = |x| emulator.screen().cell(0, x).unwrap().contents();
    assert_eq!((cell(2), cell(3)), ("|", "5"));
}

#[test]
fn a_simple_character_takes_one_column() {
    for character in ('\0'..'\u{3000}').filter(|character| cells::is_simple(*character)) {
        assert_eq!(Span::raw(character.to_string()).width(), 1, "{character:?}");
    }
}

/// The private modes that these bytes leave changed from a terminal's defaults, read without the list of modes.
fn changed_modes(bytes: &[u8]) -> Vec<u16> {
    const ON_BY_DEFAULT: [u16; 2] = [7, 25];
    let mut changed = Vec::new();
    for sequence in str::from_utf8(bytes).unwrap().split("\x1b[?").skip(1) {
        let end = sequence.find(['h', 'l']).unwrap();
        let number: u16 = sequence[..end].parse().unwrap();
        let is_on = sequence[end..].starts_with('h');
        changed.retain(|other| *other != number);
        if is_on != ON_BY_DEFAULT.contains(&number) {
            changed.push(number);
        }
    }
    changed.sort_unstable();
    changed
}

fn frame_with(terminal: &mut Terminal, tracking: Tracking) -> Vec<u8> {
    let extras = FrameExtras { title: Some("Parlor"), tracking, ..FrameExtras::default() };
    with_scratch(Size::new(COLUMNS, ROWS), Style::new(), |buf| terminal.update(buf, &extras))
}

#[test]
fn both_resets_undo_every_mode_in_the_list() {
    let mut terminal = Terminal::default();
    let sent = frame_with(&mut terminal, Tracking::Motion);
    assert_eq!(changed_modes(&sent), [7, 25, 1000, 1003, 1004, 1006, 1049, 2004]);
    for reset in [reset_terminal(), terminal.restore().into_bytes()] {
        for switch in &modes::SWITCHES {
            assert!(str::from_utf8(&sent).unwrap().contains(switch.set), "{:?}", switch.mode);
            assert!(str::from_utf8(&reset).unwrap().contains(switch.reset), "{:?}", switch.mode);
        }
        assert!(changed_modes(&[&sent[..], &reset].concat()).is_empty());
    }
}

#[test]
fn the_reset_without_a_screen_erases_nothing() {
    let mut emulator = emulator();
    emulator.process(b"text mode");
    emulator.process(&reset_terminal());
    assert_eq!(emulator.screen().contents(), "text mode");
}

#[test]
fn clicks_are_still_reported_after_motion_is_turned_off() {
    let mut terminal = Terminal::default();
    let mut emulator = emulator();
    emulator.process(&frame_with(&mut terminal, Tracking::Motion));
    emulator.process(&frame_with(&mut terminal, Tracking::Clicks));
    assert_eq!(emulator.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::PressRelease);
}

fn strokes() -> impl Strategy<Value = Vec<Stroke>> {
    let texts = prop::sample::select(vec!["a", "word", "  ", "日本", "😀", "e\u{301}", "──", "x語y"]);
    prop::collection::vec((0..14_u16, 0..4_u16, texts, 0..STYLES.len()), 0..10)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn differences_add_up_to_the_last_frame(frames in prop::collection::vec(strokes(), 1..5)) {
        let mut terminal = Terminal::default();
        let mut emulator = emulator();
        for strokes in &frames {
            emulator.process(&frame(&mut terminal, strokes, false));
            prop_assert_eq!(looks(&emulator), looks(&shown(strokes, false)));
            prop_assert_eq!(frame(&mut terminal, strokes, false), b"");
        }
    }
}
