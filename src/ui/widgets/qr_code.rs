//! A link as a QR code, for a phone's camera.

use qrcode::{Color as Module, EcLevel};
use ratatui::layout::Size;
use ratatui::style::Color;

use super::Pixels;
use crate::ui::prelude::*;

/// The light border that a camera needs, in modules. The standard asks for four, which would not fit beside text
/// at 80x24.
const BORDER: usize = 2;

pub(crate) struct QrCode {
    code: qrcode::QrCode,
    look: Look,
}

impl QrCode {
    /// `None` if this terminal cannot draw black squares on white.
    pub(crate) fn new(url: &str, look: Look) -> Option<Self> {
        if look.ascii || !look.colored {
            return None;
        }
        Some(Self { code: qrcode::QrCode::with_error_correction_level(url, EcLevel::L).ok()?, look })
    }

    pub(crate) fn size(&self) -> Size {
        let side = (self.code.width() + 2 * BORDER) as u16;
        Size::new(side, side.div_ceil(2))
    }

    pub(crate) fn fits_in(&self, room: Rect) -> bool {
        self.size().width <= room.width && self.size().height <= room.height
    }

    fn is_dark(&self, x: i32, y: i32) -> bool {
        let module =
            |pixel: i32| (pixel as usize).checked_sub(BORDER).filter(|module| *module < self.code.width());
        module(x).zip(module(y)).is_some_and(|place| self.code[place] == Module::Dark)
    }
}

/// In the middle of the area. It is black on white in every theme, because some cameras read nothing else.
impl Widget for &QrCode {
    fn render(self, area: Rect, buf: &mut Buffer) {
        let [black, white] = if self.look.tints {
            [Color::Indexed(16), Color::Indexed(231)]
        } else {
            [Color::Black, Color::White]
        };
        let ink = |x, y| {
            let color = if self.is_dark(x, y) { black } else { white };
            Some(Style::new().fg(color).bg(color))
        };
        let size = self.size();
        Pixels { ink, look: self.look }.render(area.centered(Length(size.width), Length(size.height)), buf);
    }
}
