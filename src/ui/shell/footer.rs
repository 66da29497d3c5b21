//! The line of keys that work now.

use crate::ui::prelude::*;
use crate::ui::widgets::{Button, Buttons};

pub(super) struct Footer {
    pub(super) keys: Vec<KeyHelp>,
    /// What `?` is called here, if it works.
    pub(super) help: Option<&'static str>,
    /// The key that opens the palette, where the footer names it.
    pub(super) search: Option<KeyHelp>,
}

/// The names of arrow keys as arrows, which take less room.
fn as_arrows(cap: &'static str) -> &'static str {
    match cap {
        "Up Down" => "↑↓",
        "Left Right" => "←→",
        "Right" => "→",
        other => other,
    }
}

/// Where the cap names two arrow keys, a click on either name presses that key.
fn button(key: &KeyHelp, look: Look) -> Button<'static> {
    let pair = |first: &str, first_key: Key, second_key: Key| {
        Button::plain(key.cap, key.label, Some(second_key.into()), look)
            .with_first_part(first.columns(), first_key)
    };
    match key.cap {
        "←→" => pair("←", Key::Left, Key::Right),
        "↑↓" => pair("↑", Key::Up, Key::Down),
        "Left Right" => pair("Left", Key::Left, Key::Right),
        "Up Down" => pair("Up", Key::Up, Key::Down),
        _ => Button::plain(key.cap, key.label, key.keys.clicked().map(Control::Key), look),
    }
}

impl Footer {
    fn width(&self, spacing: u16) -> u16 {
        let each = |key: &KeyHelp| key.cap.columns() + u16::from(!key.label.is_empty()) + key.label.columns();
        self.keys.iter().map(|key| each(key) + spacing).sum::<u16>().saturating_sub(spacing)
    }

    /// The essential keys go only when nothing else is left, and `?` never: it leads to all the rest.
    fn shorten_to(&mut self, room: u16) {
        while self.width(2) > room {
            if let Some(spare) = self.keys.iter().rposition(|key| !key.essential) {
                self.keys.remove(spare);
            } else if let Some(help) =
                self.keys.iter_mut().find(|key| key.cap == "?" && !key.label.is_empty())
            {
                help.label = "";
            } else if let Some(last) = self.keys.iter().rposition(|key| key.cap != "?") {
                self.keys.remove(last);
            } else {
                break;
            }
        }
    }
}

impl StatefulWidget for Footer {
    type State = Ui;

    fn render(mut self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let area = area.inner(Margin::new(1, 0));
        self.keys.retain(|key| key.in_footer);
        if let Some(search) = self.search {
            let before = |key: &KeyHelp| matches!(key.label, "rules" | "quit" | "back");
            self.keys.insert(self.keys.iter().position(before).unwrap_or(self.keys.len()), search);
        }
        if !look.ascii {
            self.keys.iter_mut().for_each(|key| key.cap = as_arrows(key.cap));
        }
        if let Some(label) = self.help {
            let quit = self.keys.iter().position(|key| key.label == "quit").unwrap_or(self.keys.len());
            self.keys.insert(quit, *KeyHelp::new('?'.into(), "?", label).essential());
        }
        self.shorten_to(area.width);
        Buttons::new(self.keys.iter().map(|key| button(key, look)))
            .spacing(if self.width(3) <= area.width { 3 } else { 2 })
            .flex(if area.width > 100 { Flex::Center } else { Flex::Start })
            .render(area, buf, ui);
    }
}
