//! A page to read: headings, paragraphs, tables of two columns and charts, wrapped and scrolled.

use std::time::Instant;

use ratatui::layout::Size;

use super::frame::{self, PageFrame};
pub(super) use super::section::Section;
use super::section::SectionView;
use crate::protocol::{Command, Event};
use crate::ui::page::Effect;
use crate::ui::prelude::*;
use crate::ui::widgets::{Scrolled, Selection, scrollbar};

const ASIDE_COLUMNS: u16 = 31;
/// The target of a section that presses a key is its index in `main`, or in `aside` after that.
const SECTION_ZONE: u8 = 0;

/// A key of the page itself.
struct Link {
    keys: Keys,
    cap: &'static str,
    label: &'static str,
    effects: Vec<Effect>,
}

pub(super) struct TextPage {
    title: String,
    main: Vec<Section>,
    /// Beside `main` where there is room, and otherwise under it.
    aside: Vec<Section>,
    links: Vec<Link>,
    to_copy: bool,
    role: Role,
    /// Whether an event has made the page's words untrue.
    is_outdated_by: Box<dyn Fn(&Event) -> bool + Send + Sync>,
    top: usize,
    /// As last rendered: the rows in view, and how far it can scroll.
    rows: usize,
    hidden: usize,
}

/// A section, and where it lies on a page that starts at row 0.
struct Placed<'a> {
    view: SectionView<'a>,
    x: u16,
    y: usize,
    size: Size,
}

impl Placed<'_> {
    fn bottom(&self) -> usize {
        self.y + usize::from(self.size.height)
    }
}

#[derive(Clone, Copy)]
enum Action {
    Scroll,
    Follow(usize),
    Back,
}

impl TextPage {
    pub(super) fn new(title: impl Into<String>, main: Vec<Section>) -> Self {
        let aside = Vec::new();
        let links = Vec::new();
        Self {
            title: title.into(),
            main,
            aside,
            links,
            to_copy: false,
            role: Role::Other,
            is_outdated_by: Box::new(|_| false),
            top: 0,
            rows: 10,
            hidden: 0,
        }
    }

    pub(super) fn beside(self, aside: Vec<Section>) -> Self {
        Self { aside, ..self }
    }

    /// Puts a quiet line above the text, for what only a reader of the full screen needs to know.
    pub(super) fn with_note(mut self, note: &str) -> Self {
        self.main.splice(0..0, [Section::Muted(note.to_owned()), Section::Gap]);
        self
    }

    /// `?` closes it again.
    pub(super) fn for_help(self) -> Self {
        Self { role: Role::Help, ..self }
    }

    /// The page closes by itself at such an event.
    pub(super) fn until(self, is_outdated_by: impl Fn(&Event) -> bool + Send + Sync + 'static) -> Self {
        Self { is_outdated_by: Box::new(is_outdated_by), ..self }
    }

    /// Releases the mouse, and leaves out the border.
    pub(super) fn for_copying(self) -> Self {
        Self { to_copy: true, ..self }
    }

    /// Without a `cap`, the key is not shown in the footer.
    pub(super) fn link(
        mut self,
        keys: impl Into<Keys>,
        cap: &'static str,
        label: &'static str,
        effects: Vec<Effect>,
    ) -> Self {
        self.links.push(Link { keys: keys.into(), cap, label, effects });
        self
    }

    /// Takes the words of `fresh`, and stays scrolled to where it was.
    pub(super) fn rewrite(&mut self, fresh: Self) {
        self.main = fresh.main;
        self.aside = fresh.aside;
    }

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(Selection::KEYS, Action::Scroll, "Up Down", "scroll").in_footer = self.hidden > 0;
        for (index, link) in self.links.iter().enumerate() {
            keys.add(link.keys, Action::Follow(index), link.cap, link.label);
        }
        frame::back_keys(&mut keys, Action::Back);
        for (key, action) in [(Key::Enter, Action::Back), (Key::Char(' '), Action::Scroll)] {
            if keys.action_for(key).is_none() {
                keys.alias(key, action);
            }
        }
        if keys.action_for(Key::Char('j')).is_none() {
            keys.alias("jk", Action::Scroll);
        }
        keys
    }

    fn scroll(&mut self, key: Key) {
        self.top = match key {
            Key::Up | Key::Char('k') => self.top.saturating_sub(1),
            Key::Down | Key::Char('j') => self.top + 1,
            Key::PageUp => self.top.saturating_sub(self.rows),
            Key::Home => 0,
            Key::End => usize::MAX / 2,
            _ => self.top + self.rows,
        };
    }
}

fn place<'a>(main: &'a [Section], aside: &'a [Section], width: u16, look: Look) -> Vec<Placed<'a>> {
    let all = Rect::new(0, 0, width, 1);
    let is_beside = !aside.is_empty() && width >= frame::ROOMY;
    let columns = if is_beside {
        Layout::horizontal([Min(0), Length(ASIDE_COLUMNS)]).spacing(3).areas(all)
    } else {
        [all; 2]
    };
    let mut placed = Vec::new();
    let mut y = 0;
    for (sections, column) in [main, aside].into_iter().zip(columns) {
        let indent = Section::indent(sections, column.width);
        for section in sections {
            let view = SectionView { section, indent, target: Target::new(SECTION_ZONE, placed.len()), look };
            let size = Size::new(column.width, view.height(column.width));
            y = placed.push_mut(Placed { view, x: column.x, y, size }).bottom();
        }
        y = if is_beside { 0 } else { y + 1 };
    }
    placed
}

impl StatefulWidget for &mut TextPage {
    type State = Ui;

    fn render(self, area: Rect, buf: &mut Buffer, ui: &mut Ui) {
        let look = ui.look;
        let placed = place(&self.main, &self.aside, PageFrame::columns(area), look);
        let rows = placed.iter().map(Placed::bottom).max().unwrap_or(0);
        let frame = PageFrame { title: &self.title, rows, look };
        let inner = if self.to_copy { frame.surround_bare(area, buf) } else { frame.surround(area, buf) };
        self.rows = inner.height.into();
        self.hidden = rows.saturating_sub(self.rows);
        self.top = self.top.min(self.hidden);
        for section in placed {
            let first = section.y.max(self.top);
            let end = section.bottom().min(self.top + self.rows);
            if first < end {
                let Placed { view, x, y, size } = section;
                let area = Rect::new(
                    inner.x + x,
                    inner.y + (first - self.top) as u16,
                    size.width,
                    (end - first) as u16,
                );
                Scrolled { widget: view, size, top: (first - y) as u16 }.render(
                    area.intersection(inner),
                    buf,
                    ui,
                );
            }
        }
        scrollbar(inner, buf, rows, self.top, look);
        let [up, down] =
            Layout::vertical([Constraint::Fill(1); 2]).areas(Rect { x: inner.right(), width: 1, ..inner });
        ui.clickable(up, Key::PageUp);
        ui.clickable(down, Key::PageDown);
    }
}

impl Page for TextPage {
    fn keys(&self, _world: &World, _now: Instant) -> Vec<KeyHelp> {
        self.keymap().into_help()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        match (&input, self.keymap().find(&input)) {
            (Input::Scroll { rows, .. }, _) => {
                self.top = self.top.saturating_add_signed(2 * isize::from(*rows))
            }
            (Input::Click(target), _) => {
                let section = target
                    .index_in(SECTION_ZONE)
                    .and_then(|index| self.main.iter().chain(&self.aside).nth(index));
                if let Some(Section::Key(key)) = section {
                    cx.close();
                    cx.effects.extend(key.keys.clicked().map(Effect::Press));
                }
            }
            (_, Some((Action::Scroll, key))) => self.scroll(key),
            (_, Some((Action::Follow(index), _))) => cx.effects.extend_from_slice(&self.links[index].effects),
            (_, Some((Action::Back, _))) => cx.close(),
            (_, None) => {}
        }
    }

    fn is_ended_by(&self, event: &Event, _asked: Option<&Command>) -> bool {
        (self.is_outdated_by)(event)
    }

    fn role(&self) -> Role {
        self.role
    }

    fn releases_mouse(&self, _world: &World) -> bool {
        self.to_copy
    }
}
