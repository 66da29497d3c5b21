//! The coin that decides who starts. It stands in for the board and the score, which would give the result away.

use std::time::{Duration, Instant};

use crate::protocol::{Coin, TableState, Toss, words};
use crate::ui::prelude::*;
use crate::ui::widgets::{Button, Buttons, Pixels};

const FRAME: Duration = Duration::from_millis(90);
/// How wide the coin looks in each frame; the other face shows while it is negative.
const SPIN: [f32; 13] = [0.6, 0.1, -0.6, -1.0, -0.6, 0.1, 0.6, 1.0, 0.6, 0.1, -0.7, 0.1, 0.7];

/// A quick toss shows only the last few of those frames.
const QUICK_FRAMES: usize = 4;

const HEADS: [&str; 5] = ["#...#", "#...#", "#####", "#...#", "#...#"];
const TAILS: [&str; 5] = ["#####", "..#..", "..#..", "..#..", "..#.."];
const UNKNOWN: [&str; 5] = [".###.", "#...#", "..##.", ".....", "..#.."];

fn side(coin: Coin) -> &'static str {
    if coin == Coin::Heads { "heads" } else { "tails" }
}

/// "It is heads: ann starts"
pub(super) fn result(toss: Toss, state: &TableState) -> Option<String> {
    let result = words::toss_result(state, |seat| state.name_of(seat).to_string());
    match toss {
        Toss::Calling { .. } => None,
        Toss::Landed { coin, .. } => Some(format!("It is {}: {result}", side(coin))),
        Toss::Lot => Some(format!("By chance, {result}")),
    }
}

/// A toss whose result is known, and when the coin was thrown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Thrown {
    pub(super) toss: Toss,
    pub(super) at: Instant,
}

pub(super) struct CoinToss<'a> {
    pub(super) state: &'a TableState,
    /// `None` while the call is awaited.
    pub(super) thrown: Option<Thrown>,
}

impl StatefulWidget for CoinToss<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let state = self.state;
        let scale = (area.height / 20).clamp(1, 3);
        let rows = scale * if area.height >= 16 { 9 } else { 7 };
        let [coin_area, words, answer, note] =
            Layout::vertical([rows, 1, 1, 1]).spacing(1).flex(Flex::Center).areas(area);
        let mut coin = CoinFace { face: None, width: 1.0, scale, look };
        let line = match (state.toss, self.thrown) {
            (Some(Toss::Calling { caller }), _) if state.yours.contains(&caller) => {
                let calls = [Button::boxed("H", "Heads", 'h', look), Button::boxed("T", "Tails", 't', look)];
                Buttons::new(calls).spacing(4).flex(Flex::Center).render(answer, buf, ui);
                let limit = format!("Choose within {}.", words::duration(Toss::CALL_TIME));
                measured(Line::styled(limit, look.muted)).centered().render(note, buf);
                Line::styled(format!("Heads or tails, {}?", state.name_of(caller)), look.strong)
            }
            (Some(Toss::Calling { caller }), _) => Line::styled(
                format!("{} is choosing heads or tails{}", state.name_of(caller), look.trailing_dots()),
                look.muted,
            ),
            (_, None) => Line::default(),
            (_, Some(Thrown { toss, at })) => {
                ui.clickable(area, Key::Enter);
                let skipped = if state.terms.has_quick_toss() { SPIN.len() - QUICK_FRAMES } else { 0 };
                let frame = ui.animation(at, FRAME, (SPIN.len() - skipped) as u16);
                let frame = frame.map(|frame| skipped + usize::from(frame));
                coin.width = frame.map_or(1.0, |frame| SPIN[frame]);
                if let Some(result) = result(toss, state).filter(|_| frame.is_none()) {
                    measured(Line::styled(result, look.notable)).centered().render(answer, buf);
                }
                if let Toss::Landed { caller, call, coin: landed } = toss {
                    // Until the last turn the faces go by the call, so the spin tells nothing.
                    coin.face =
                        Some(if frame.is_some_and(|frame| frame + 1 < SPIN.len()) { call } else { landed });
                    // The server may have called for them.
                    Line::styled(format!("{} has {}", state.name_of(caller), side(call)), look.muted)
                } else {
                    Line::styled("Who starts?", look.muted)
                }
            }
        };
        measured(line).centered().render(words, buf);
        coin.render(coin_area.centered_horizontally(Length(2 * rows + 1)), buf);
    }
}

struct CoinFace {
    face: Option<Coin>,
    /// As in [`SPIN`].
    width: f32,
    scale: u16,
    look: Look,
}

impl Widget for CoinFace {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let look = self.look;
        let width = self.width.abs();
        let scale = f32::from(self.scale);
        let rows = i32::from(area.height);
        let (letter, initial) = match self.face {
            Some(face) if (face == Coin::Heads) == (self.width > 0.0) => (HEADS, "H"),
            Some(_) => (TAILS, "T"),
            None => (UNKNOWN, "?"),
        };
        let ink = |x: i32, y: i32| {
            let x = (x - rows) as f32 / width;
            let y = (y - rows + 1) as f32;
            let depth = rows as f32 - 0.5 - x.hypot(y);
            let [column, row] =
                [x, y].map(|offset| usize::try_from((offset / scale).round() as i32 + 2).ok());
            let pixel = row.zip(column).and_then(|(row, column)| letter.get(row)?.as_bytes().get(column));
            let stamped = pixel == Some(&b'#') && width > 0.5;
            match () {
                () if depth < 0.0 => None,
                () if depth < 1.3 * scale => Some(look.gold.soft),
                () if look.ascii => None,
                () if look.tints => Some(if stamped { look.coin_stamp } else { look.coin }),
                () => stamped.then_some(look.gold.ink),
            }
        };
        Pixels { ink, look }.render(area, buf);
        if look.ascii && width > 0.5 {
            Span::styled(initial, look.notable).render(area.centered(Length(1), Length(1)), buf);
        }
    }
}
