//! A player's clock. It is a gauge with a time, or a time in brackets, and so never looks like a score.

use std::time::{Duration, Instant};

use ratatui::widgets::LineGauge;

use crate::protocol::words;
use crate::ui::prelude::*;
use crate::ui::widgets::BlockText;

const SHORT_OF_TIME: Duration = Duration::from_secs(10);

pub(super) struct ClockFace {
    left: Duration,
    running: bool,
    hue: Hue,
    look: Look,
}

/// How long until a countdown reads differently.
pub(in crate::ui) fn to_next_second(left: Duration) -> Duration {
    match left.subsec_nanos() {
        0 => Duration::from_secs(1),
        nanoseconds => Duration::from_nanos(nanoseconds.into()),
    }
}

impl ClockFace {
    /// The rows of [`ClockFace::large`].
    pub(super) const LARGE_ROWS: u16 = 3;

    /// `left` is as of `running_since`. A running clock asks for the frame of its next second.
    pub(super) fn new(mut left: Duration, running_since: Option<Instant>, hue: Hue, ui: &mut Ui) -> Self {
        if let Some(since) = running_since {
            left = left.saturating_sub(ui.now.saturating_duration_since(since));
            if !left.is_zero() {
                ui.wake_at(ui.now.max(since) + to_next_second(left));
            }
        }
        Self { left, running: running_since.is_some(), hue, look: ui.look }
    }

    fn is_urgent(&self) -> bool {
        self.running && self.left <= SHORT_OF_TIME
    }

    fn style(&self) -> Style {
        match self.running {
            _ if self.is_urgent() => self.look.bad.bold().reversed(),
            // Not the player's colour: X is red, and would always look short of time.
            true => self.look.strong.reversed(),
            false => self.look.muted,
        }
    }

    /// ` 2:41 `
    pub(super) fn plain(&self) -> Span<'static> {
        Span::styled(format!(" {} ", words::clock(self.left)), self.style())
    }

    /// `[2:41]`
    pub(super) fn bracketed(&self) -> Span<'static> {
        Span::styled(format!("[{}]", words::clock(self.left)), self.style())
    }

    /// The share of `whole` that is left.
    pub(super) fn gauge<'a>(&self, whole: Duration, label: Line<'a>) -> LineGauge<'a> {
        let look = self.look;
        let filled = match self.running {
            _ if self.is_urgent() => look.bad,
            true => self.hue.ink,
            false => self.hue.soft,
        };
        LineGauge::default()
            .ratio((self.left.as_secs_f64().ceil() / whole.as_secs_f64().max(1.0)).min(1.0))
            .label(label)
            .filled_symbol(look.glyphs.heavy_line.horizontal)
            .unfilled_symbol(look.glyphs.line.horizontal)
            .filled_style(filled)
            .unfilled_style(look.border)
    }

    pub(super) fn large(&self, area: Rect, buf: &mut Buffer) {
        let style = match self.running {
            _ if self.is_urgent() => self.look.bad,
            true => self.look.text,
            false => self.look.faint,
        };
        BlockText { text: &words::clock(self.left), scale: 1, style, look: self.look }.render(area, buf);
    }
}
