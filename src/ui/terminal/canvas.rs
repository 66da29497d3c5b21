//! What a browser's page shows, and the messages that change it. `web/page/protocol.d.ts` describes them.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use serde::Serialize;

use super::cells::{Change, Shown};
use super::pen::Pen;

/// Everything that the page needs of a frame, apart from its cells.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(in crate::ui) struct PageStatus {
    pub(in crate::ui) title: String,
    pub(in crate::ui) cursor: Option<(u16, u16)>,
    /// The text of the field that has the keyboard.
    pub(in crate::ui) field: Option<String>,
    /// What the page's Copy button copies.
    pub(in crate::ui) copy: Option<String>,
    /// What the address bar should hold, so that reloading comes back here. `None` leaves it as it is.
    pub(in crate::ui) path: Option<String>,
}

/// Cells side by side that share a pen: the column, the row, the pen's number, the text, and a width. With a width of
/// 0 each character is one cell. Otherwise the text is one symbol of that many cells.
#[derive(Serialize)]
struct Run(u16, u16, usize, String, usize);

#[derive(Serialize)]
struct Frame<'a> {
    /// With a size, the page starts from a blank grid, and forgets its pens.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<(u16, u16)>,
    /// They are numbered on from those that the page has.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pens: &'a [Pen],
    runs: Vec<Run>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'a PageStatus>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    bell: bool,
}

#[derive(Debug, Default)]
pub(in crate::ui) struct Canvas {
    shown: Shown,
    status: PageStatus,
}

impl Canvas {
    /// The next frame is sent whole.
    pub(in crate::ui) fn forget(&mut self) {
        self.shown = Shown::default();
    }

    /// Whether a frame of this size can build on what the page shows.
    pub(in crate::ui) fn can_follow(&self, size: Size) -> bool {
        self.shown.can_follow(size)
    }

    /// Returns the line of JSON that changes what the page shows into this frame, or nothing if it shows that already.
    pub(in crate::ui) fn update(
        &mut self,
        buf: &Buffer,
        kept: &[Rect],
        status: PageStatus,
        bell: bool,
        ascii: bool,
    ) -> Vec<u8> {
        let is_fresh = !self.can_follow(buf.area.as_size());
        let known_pens = if is_fresh { 0 } else { self.shown.pens().len() };
        if is_fresh {
            self.shown = Shown::blank(buf.area.as_size());
        }
        let runs = self.changed_runs(buf, kept, ascii);
        let has_new_status = status != self.status;
        self.status = status;
        if runs.is_empty() && !is_fresh && !has_new_status && !bell {
            return Vec::new();
        }
        let frame = Frame {
            size: is_fresh.then_some((buf.area.width, buf.area.height)),
            pens: &self.shown.pens()[known_pens..],
            runs,
            status: has_new_status.then_some(&self.status),
            bell,
        };
        let mut line = serde_json::to_vec(&frame).unwrap_or_default();
        line.push(b'\n');
        line
    }

    fn changed_runs(&mut self, buf: &Buffer, kept: &[Rect], ascii: bool) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        // The cell and the pen that would go on with the last run.
        let mut sequel = None;
        self.shown.diff(buf, kept, ascii, |shown, change| {
            let Change { at, pen_index, .. } = *change;
            let Some(character) = change.simple_character() else {
                runs.push(Run(at.x, at.y, pen_index, change.safe_characters().collect(), change.columns()));
                shown.mark_overdrawn(change, change.columns());
                sequel = None;
                return;
            };
            match runs.last_mut() {
                Some(Run(_, _, _, text, _)) if sequel == Some((at.x, at.y, pen_index)) => {
                    text.push(character)
                }
                _ => runs.push(Run(at.x, at.y, pen_index, character.into(), 0)),
            }
            sequel = Some((at.x + 1, at.y, pen_index));
        });
        runs
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn only_what_changed_is_sent_and_a_wide_symbol_leaves_no_stale_cell() {
        let mut canvas = Canvas::default();
        let mut runs = |line: &str| {
            let bytes = canvas.update(&Buffer::with_lines([line]), &[], PageStatus::default(), false, false);
            serde_json::from_slice::<Value>(&bytes).map_or(Value::Null, |frame| frame["runs"].clone())
        };
        assert_eq!(runs("<b>好!"), json!([[0, 0, 0, "<b>", 0], [3, 0, 0, "好", 2], [5, 0, 0, "!", 0]]));
        assert_eq!(runs("<b>好!"), Value::Null);
        assert_eq!(runs("<b>x !"), json!([[3, 0, 0, "x ", 0]]));
    }
}
