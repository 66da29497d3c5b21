//! The panels beside the menu. They depend on the tab and not on the cursor, so a step of the cursor costs few bytes.
//! A click on one is a short cut for something that a row also does.

mod chat;
mod daily;
mod here;
mod progress;
mod showcase;

use super::tabs::Tab;
use crate::protocol::{Command, StudyCommand};
use crate::ui::features;
use crate::ui::page::Effect;
use crate::ui::prelude::*;
use crate::ui::widgets::ChatBox;

pub(super) use here::LISTED as PEOPLE_LISTED;

/// A click on a panel arrives as its place in [`Panel::ALL`].
pub(super) const ZONE: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Panel {
    Daily,
    HereNow,
    LatestChat,
    WholeChat,
    NextLesson,
    Learning,
    TopMatch,
    Ratings,
    Levels,
}

/// The height that a panel asks for, border included.
#[derive(Clone, Copy, Default)]
struct Rows {
    /// All of these, or the panel is left out.
    least: u16,
    /// All of these, or just the least.
    with_picture: u16,
    /// As many of these as there are.
    most: u16,
}

impl Rows {
    const NONE: Self = Self::exactly(0);

    const fn exactly(rows: u16) -> Self {
        Self { least: rows, with_picture: 0, most: 0 }
    }
}

impl Panel {
    const ALL: [Self; 9] = [
        Self::Daily,
        Self::HereNow,
        Self::LatestChat,
        Self::WholeChat,
        Self::NextLesson,
        Self::Learning,
        Self::TopMatch,
        Self::Ratings,
        Self::Levels,
    ];

    pub(super) fn clicked(target: Target) -> Option<Self> {
        Self::ALL.get(target.index_in(ZONE)?).copied()
    }

    pub(super) fn part(self) -> Part {
        if matches!(self, Self::LatestChat | Self::WholeChat) { Part::Chat } else { Part::Side(self as u8) }
    }

    /// From top to bottom.
    fn of(tab: Tab) -> &'static [Self] {
        match tab {
            Tab::Play => &[Self::Daily, Self::HereNow, Self::LatestChat],
            Tab::Learn => &[Self::NextLesson, Self::Learning],
            Tab::Compete => &[Self::TopMatch, Self::Ratings],
            Tab::People => &[Self::WholeChat],
            Tab::You => &[Self::Levels],
        }
    }

    /// What a click on it does.
    pub(super) fn effect(self, world: &World) -> Option<Effect> {
        Some(match self {
            Self::Daily => features::DAILY_PUZZLE.effect(world),
            Self::HereNow => features::INVITE.effect(world),
            Self::LatestChat | Self::WholeChat => Effect::Press(super::TALK),
            Self::NextLesson => Effect::Send(StudyCommand::Lesson(world.next_lesson(world.game())).into()),
            Self::TopMatch => Effect::Send(Command::Watch(world.lobby.featured.as_ref()?.id.to_string())),
            Self::Learning | Self::Ratings | Self::Levels => features::PROFILE.effect(world),
        })
    }

    /// `width` is that inside the border.
    fn rows(self, width: u16, world: &World) -> Rows {
        match self {
            Self::Daily => daily::rows(width, world),
            Self::HereNow if !world.has_server() => Rows::default(),
            Self::HereNow => here::rows(world),
            Self::LatestChat => chat::latest_rows(world),
            Self::WholeChat => chat::whole_rows(world),
            Self::NextLesson => showcase::lesson_rows(world),
            Self::TopMatch => showcase::match_rows(width, world),
            Self::Learning | Self::Ratings | Self::Levels => progress::rows(self, width, world),
        }
    }
}

/// The height of each panel. Each gets its least, then its picture, and then its most. The first to show a picture, or
/// else the last, gets what is left.
fn share_out(asked: &[Rows], height: u16) -> Vec<u16> {
    let mut left = height;
    let mut given = vec![0; asked.len()];
    let mut grow = |given: &mut u16, wanted: u16, takes_part: bool| {
        let more = wanted.saturating_sub(*given);
        let more = if takes_part || more <= left { more.min(left) } else { 0 };
        *given += more;
        left -= more;
    };
    given.iter_mut().zip(asked).for_each(|(given, rows)| grow(given, rows.least, false));
    let mut shown: Vec<_> = given.iter_mut().zip(asked).filter(|(given, _)| **given > 0).collect();
    shown.iter_mut().for_each(|(given, rows)| grow(given, rows.with_picture, false));
    shown.iter_mut().for_each(|(given, rows)| grow(given, rows.most, true));
    let picture = shown.iter().position(|(given, rows)| (1..=**given).contains(&rows.with_picture));
    let stretched = picture.unwrap_or(shown.len().saturating_sub(1));
    if let Some((given, _)) = shown.get_mut(stretched) {
        grow(given, u16::MAX, true);
    }
    given
}

pub(super) struct Side<'a> {
    pub(super) tab: Tab,
    pub(super) chat: &'a mut ChatBox,
    pub(super) is_talking: bool,
}

impl Side<'_> {
    /// In a narrow window, its share of `height`: what the menu leaves, and more for the chat.
    pub(super) fn rows_under_menu(&self, height: u16, menu_height: u16, world: &World) -> u16 {
        let spare = height.saturating_sub(menu_height);
        match self.tab {
            _ if self.is_talking => height,
            Tab::People if world.chat.len() > 0 => spare.max(height / 3),
            _ => spare,
        }
    }
}

impl StatefulWidget for Side<'_> {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let world = ui.world();
        let panels = Panel::of(self.tab);
        let asked: Vec<_> =
            panels.iter().map(|panel| panel.rows(area.width.saturating_sub(4), &world)).collect();
        let places = Layout::vertical(share_out(&asked, area.height)).split(area);
        for (&panel, &area) in panels.iter().zip(places.iter()).filter(|(_, area)| !area.is_empty()) {
            let index = Panel::ALL.iter().position(|it| *it == panel).unwrap_or(0);
            ui.part(panel.part(), area, |ui| match panel {
                Panel::Daily => daily::render(area, buf, ui),
                Panel::HereNow => here::render(area, buf, ui),
                Panel::LatestChat | Panel::WholeChat => {
                    chat::render(self.chat, self.is_talking, area, buf, ui)
                }
                Panel::NextLesson => showcase::render_lesson(area, buf, ui),
                Panel::TopMatch => showcase::render_match(area, buf, ui),
                Panel::Learning | Panel::Ratings | Panel::Levels => progress::render(panel, area, buf, ui),
            });
            ui.clickable(area, Target::new(ZONE, index));
        }
    }
}
