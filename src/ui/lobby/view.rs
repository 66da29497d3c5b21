//! Where the parts of the lobby go, from a phone to a wall.

use ratatui::layout::Size;

use super::Lobby;
use super::header::Header;
use super::item::Item;
use super::menu::{Framing, Menu};
use super::side::Side;
use super::tabs::{Section, Tab};
use super::welcome::Welcome;
use crate::protocol::Entrance;
use crate::ui::prelude::*;

/// The sizes of a lobby's parts.
struct Shape {
    width: u16,
    header_rows: u16,
    /// Of everything under the header.
    most_rows: u16,
    /// `None` where the side panels go under the menu, if they fit there.
    side_columns: Option<u16>,
    /// Rows can have their sentence under them.
    is_large: bool,
}

impl Shape {
    /// `size` leaves out the footer.
    fn of(size: Size) -> Self {
        let wide = |width: u16, header_rows, most_rows, menu_columns: u16| {
            let width = width.min(size.width - 2);
            let side_columns = Some(width - menu_columns - 1);
            Self { width, header_rows, most_rows, side_columns, is_large: header_rows > 3 }
        };
        match (size.width, size.height) {
            (140.., 44..) => wide(132, 6, 38, 64),
            (104.., 33..) => wide(112, 6, 32, 60),
            (92.., 19..) => wide(96, 3, 26, 52),
            (76.., 19..) => wide(90, 3, 26, 46),
            _ => Self {
                width: size.width,
                header_rows: 2,
                most_rows: size.height,
                side_columns: None,
                is_large: false,
            },
        }
    }

    fn framing(&self) -> Framing {
        if self.side_columns.is_some() { Framing::Panel } else { Framing::Heading }
    }

    /// The menu, with a sentence under each row if all of that fits in `height`. Says whether it has them.
    fn menu(&self, sections: &[Section], height: u16, ui: &mut Ui) -> (Menu, bool) {
        let width = self.width - self.side_columns.map_or(0, |columns| columns + 1);
        if self.is_large {
            let menu = Menu::new(sections, self.framing(), width, true, ui);
            if menu.height() <= height {
                return (menu, true);
            }
        }
        (Menu::new(sections, self.framing(), width, false, ui), false)
    }
}

impl StatefulWidget for &mut Lobby {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let world = ui.world();
        let mut shape = Shape::of(area.as_size());
        // With its sentence a row is twice as high, which a finger needs.
        shape.is_large |= world.welcome.entrance == Entrance::Browser && shape.side_columns.is_none();
        let stage = area.centered(Length(shape.width), Length(shape.header_rows + shape.most_rows));
        let [header, body, about] =
            Layout::vertical([Length(shape.header_rows), Min(0), Length(1)]).areas(stage);
        ui.part(Part::Header, header, |ui| Header { tab: self.tab }.render(header, buf, ui));

        let sections = self.tab.sections(&world);
        let (menu, has_sentences) = shape.menu(&sections, body.height, ui);
        let mut body = body;
        if self.tab == Tab::Play {
            let spare = body.height.saturating_sub(menu.height());
            let welcome = Welcome::new(&world, body.width, spare, shape.side_columns.is_some());
            let top;
            [top, body] = Layout::vertical([Length(welcome.height()), Min(0)]).areas(body);
            ui.part(Part::Welcome, top, |ui| welcome.render(top, buf, ui));
        }

        let chosen = self.cursor(&sections, &world).filter(|_| !self.is_talking);
        let side = Side { tab: self.tab, chat: &mut self.chat, is_talking: self.is_talking };
        let [menu_area, side_area] = match shape.side_columns {
            Some(columns) => Layout::horizontal([Min(0), Length(columns)]).spacing(1).areas(body),
            None => {
                let rows = side.rows_under_menu(body.height, menu.height(), &world);
                Layout::vertical([Min(0), Length(rows)]).areas(body)
            }
        };
        menu.render(chosen.map(|(number, _)| number), &mut self.scrolled, menu_area, buf, ui);
        side.render(side_area, buf, ui);

        if let Some((_, item)) = chosen.filter(|(_, item)| !(has_sentences && item.is_fixed())) {
            ui.part(Part::Sentence, about, |_| render_sentence(item, about, buf, &world));
        }
    }
}

/// As many of the item's sentences as fit the row.
fn render_sentence(item: Item, area: Rect, buf: &mut Buffer, world: &World) {
    let area = area.inner(Margin::new(if area.width > 60 { 2 } else { 1 }, 0));
    let about = item.about(world);
    let first = about.split_inclusive(". ").next().unwrap_or_default().trim_end();
    let text = if about.columns() <= area.width { &about } else { first };
    ellipsize(Span::styled(text, world.look.muted), area.width, world.look).render(area, buf);
}
