//! What the Play tab says to a newcomer, or to somebody who is alone. It covers nothing.

use crate::ui::features::{self, Feature};
use crate::ui::prelude::*;

/// A click on a tip arrives as its place in [`tips`].
pub(super) const ZONE: u8 = 2;
/// The host's message may be of any length. The help has all of it.
const MOST_ROWS_OF_A_TIP: u16 = 4;

pub(super) struct Tip {
    text: Span<'static>,
    /// What to type. It gets a row of its own sooner than be broken across two.
    typed: Span<'static>,
    /// It is shown even if the menu must then scroll.
    is_pressing: bool,
    /// What a click on it opens.
    pub(super) leads_to: Option<&'static Feature>,
}

/// Most pressing first.
pub(super) fn tips(world: &World) -> Vec<Tip> {
    let welcome = &world.welcome;
    let look = world.look;
    let tip = |text: &str, typed: &str, feature| Tip {
        text: Span::styled(format!("{text} "), look.muted),
        typed: Span::styled(typed.to_owned(), look.accent),
        is_pressing: false,
        leads_to: Some(feature),
    };
    let has_just_come = world.player.name == welcome.player.name && world.played.is_empty();
    let is_browser = welcome.entrance == crate::protocol::Entrance::Browser;
    let is_guest = world.player.id.is_guest();
    let is_alone = world.lobby.people.len() == 1 || (world.lobby.people.is_empty() && welcome.online <= 1);

    let mut tips = Vec::new();
    if let Some(note) = welcome.note.as_ref().filter(|_| has_just_come) {
        tips.push(Tip { is_pressing: true, ..tip(&note.to_string(), "", &features::RENAME) });
    }
    if let Some(message) = &welcome.message {
        tips.push(Tip {
            text: message.replace('\n', " ").into(),
            typed: Span::default(),
            is_pressing: true,
            leads_to: None,
        });
    }
    if is_alone && world.has_server() {
        let line = welcome.address.line_as(if welcome.guests_allowed { "guest" } else { "NAME" });
        let text = if welcome.address.is_only_for_this_machine() {
            "A friend on this computer can join:"
        } else {
            "Bring a friend:"
        };
        let line = match welcome.address.url("").filter(|_| welcome.guests_allowed) {
            Some(url) if is_browser => url,
            Some(url) => format!("{url} or {line}"),
            None => line,
        };
        tips.push(tip(text, &line, &features::BRING_FRIEND));
    }
    if is_browser {
        // A browser brings its guest back by itself, and has its own way to text mode.
        return tips;
    }
    if is_guest {
        tips.push(tip(
            "You are a guest. To see how to come back to your games, type",
            "/pass",
            &features::PASS,
        ));
    } else if welcome.first_visit && has_just_come && welcome.note.is_none() {
        tips.push(tip("To choose another name, type", "/name", &features::RENAME));
    }
    if (welcome.first_visit || is_guest) && has_just_come {
        tips.push(tip("Do you use a screen reader? Type", "/set face text", &features::SETTINGS));
    }
    tips
}

/// The tips that there is room for.
pub(super) struct Welcome {
    /// Each with its place in [`tips`], and its height.
    shown: Vec<(usize, Paragraph<'static>, u16)>,
    has_border: bool,
}

impl Welcome {
    /// `spare` is the rows that the menu does not need.
    pub(super) fn new(world: &World, width: u16, spare: u16, has_border: bool) -> Self {
        let mut room = spare.saturating_sub(if has_border { 2 } else { 0 });
        let text_width = width.saturating_sub(if has_border { 4 } else { 2 });
        let mut shown = Vec::new();
        for (index, tip) in tips(world).into_iter().enumerate() {
            let stays_whole =
                tip.text.columns() + tip.typed.columns() <= text_width || !tip.typed.content.contains(' ');
            let text = wrapped(if stays_whole {
                vec![tip.text + tip.typed]
            } else {
                vec![tip.text.into(), tip.typed.into()]
            });
            let height = wrapped_rows(&text, text_width).min(MOST_ROWS_OF_A_TIP);
            if tip.is_pressing || height <= room {
                room = room.saturating_sub(height);
                shown.push((index, text, height));
            }
        }
        Self { shown, has_border }
    }

    pub(super) fn height(&self) -> u16 {
        let text: u16 = self.shown.iter().map(|(.., height)| height).sum();
        if self.has_border && text > 0 { text + 2 } else { text }
    }
}

impl StatefulWidget for Welcome {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let title = Span::styled(format!("Welcome, {}!", ui.world().player.name), ui.look.notable);
        let inner = if self.has_border {
            panel(title, false, ui.look).surround(area, buf)
        } else {
            area.inner(Margin::new(1, 0))
        };
        let places = Layout::vertical(self.shown.iter().map(|(.., height)| *height)).split(inner);
        for ((index, text, _), place) in self.shown.into_iter().zip(places.iter()) {
            text.render(*place, buf);
            ui.button(*place, buf, Target::new(ZONE, index));
        }
    }
}
