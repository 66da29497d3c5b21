use std::time::Instant;

use proptest::prelude::*;
use ratatui::style::{Color, Style};

use super::*;
use crate::protocol::Settings;
use crate::ui::kit::{Canvas, Marks};
use crate::ui::look::{Client, Look};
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

type Stroke = (i32, i32, &'static str, usize);

fn frame(terminal: &mut Terminal, strokes: &[Stroke], ascii: bool) -> Vec<u8> {
    let (look, mut marks) = (Look::new(&Settings::default(), Client::detect("xterm", &[])), Marks::default());
    with_scratch(COLUMNS, ROWS, |grid| {
        let mut canvas = Canvas::new(grid, &mut marks, &look, Instant::now());
        canvas.clear(canvas.area(), Style::new());
        for (x, y, text, style) in strokes {
            canvas.text(*x, *y, text, STYLES[*style]);
        }
        terminal.update(grid, &Trim { ascii, ..Trim::default() })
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
    assert_eq!(first_row(&[(-1, 0, "日x", 0), (11, 0, "本", 0)]).trim_end(), " x");
}

#[test]
fn a_symbol_that_the_terminal_draws_narrow_shifts_nothing() {
    let emulator = shown(&[(0, 0, "❤\u{fe0f}|", 0)], false);
    assert_eq!(emulator.screen().cell(0, 2).unwrap().contents(), "|");
}

#[test]
fn control_codes_never_leave_the_canvas() {
    let bytes = frame(&mut Terminal::default(), &[(0, 0, "a\x1b\x07\u{9b}\u{202e}\nb", 0)], false);
    assert!(String::from_utf8(bytes).unwrap().ends_with("ab"));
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

fn strokes() -> impl Strategy<Value = Vec<Stroke>> {
    let texts = prop::sample::select(vec!["a", "word", "  ", "日本", "😀", "e\u{301}", "──", "x語y"]);
    prop::collection::vec((-2..14, -1..4, texts, 0..STYLES.len()), 0..10)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn differences_add_up_to_the_last_picture(frames in prop::collection::vec(strokes(), 1..5)) {
        let (mut terminal, mut emulator) = (Terminal::default(), emulator());
        for strokes in &frames {
            emulator.process(&frame(&mut terminal, strokes, false));
            prop_assert_eq!(looks(&emulator), looks(&shown(strokes, false)));
            prop_assert_eq!(frame(&mut terminal, strokes, false), b"");
        }
    }
}
