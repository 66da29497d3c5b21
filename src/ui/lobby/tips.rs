//! What the lobby has to tell a newcomer, a guest, or somebody who is alone.

use super::border_keys::BorderKeys;
use super::button;
use super::layout::Rows;
use crate::ui::prelude::*;

struct Tip {
    text: Paragraph<'static>,
    /// The key that a click on it presses.
    key: Option<char>,
}

/// Most pressing first.
fn tips(width: u16, world: &World) -> Vec<Tip> {
    let welcome = &world.welcome;
    let player = &world.player;
    let look = world.look;
    // What is to be typed gets a row of its own sooner than be broken across two.
    let tip = |text: String, typed: String, key| {
        let text = Span::styled(text, look.muted);
        let typed = Span::styled(typed, look.accent);
        let keeps_whole = text.columns() + typed.columns() < width || !typed.content.contains(' ');
        let lines =
            if keeps_whole { vec![text + " ".into() + typed] } else { vec![text.into(), typed.into()] };
        Tip { text: wrapped(lines), key: Some(key) }
    };
    let mut tips = Vec::new();
    if player.name == welcome.player.name && world.played.is_empty() {
        if let Some(why) = &welcome.name_note {
            tips.push(tip(
                format!("{}. To type a command, press", why.trim_end_matches('.')),
                "/".to_owned(),
                'a',
            ));
        } else if welcome.first_visit && !player.id.is_guest() {
            tips.push(tip(
                format!("Your name here is {}. To change it:", player.name),
                "/name NEW".to_owned(),
                'a',
            ));
        }
    }
    if world.lobby.people.len() == 1 || (world.lobby.people.is_empty() && welcome.online <= 1) {
        let line = welcome.address.line_as(if welcome.guests_allowed { "guest" } else { "NAME" });
        let text =
            if welcome.address.loopback { "A second player on this machine:" } else { "Bring a friend:" };
        tips.push(tip(text.to_owned(), line, 'b'));
    }
    if player.id.is_guest() {
        let text = "You are a guest (/pass). For a rating:";
        tips.push(tip(text.to_owned(), "ssh-keygen -t ed25519".to_owned(), 'a'));
    }
    if (welcome.first_visit || player.id.is_guest()) && world.played.is_empty() {
        let text = "Screen reader? Type".to_owned();
        tips.push(tip(text, "/set face text".to_owned(), 's'));
    }
    tips.extend(welcome.message.iter().map(|message| Tip { text: wrapped(message.clone()), key: None }));
    tips
}

pub(super) struct TipsPanel;

impl TipsPanel {
    /// The host's message may be of any length. The help has all of it.
    const MOST_ROWS: u16 = 10;

    pub(super) fn rows(width: u16, world: &World) -> Rows {
        let heights: Vec<_> = tips(width, world)
            .iter()
            .map(|tip| wrapped_rows(&tip.text, width).min(Self::MOST_ROWS))
            .collect();
        let all = heights.iter().sum::<u16>();
        heights
            .first()
            .map_or(Rows::NONE, |first| Rows::between((*first).min(3) + 2, all.min(Self::MOST_ROWS) + 2))
    }
}

impl StatefulWidget for TipsPanel {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let mut rest = panel("Welcome", false, ui.look).surround(area, buf);
        for (index, tip) in tips(rest.width, &ui.world()).into_iter().enumerate() {
            let needed = wrapped_rows(&tip.text, rest.width);
            match tip.key {
                Some(_) if needed > rest.height && index > 0 => continue,
                None if needed > rest.height => {
                    BorderKeys(&[("?", "for the rest", '?'.into())]).render(area, buf, ui)
                }
                _ => {}
            }
            let place;
            [place, rest] = Layout::vertical([Length(needed), Min(0)]).areas(rest);
            tip.text.render(place, buf);
            if let Some(key) = tip.key {
                ui.button(place, buf, button(key));
            }
        }
    }
}
