//! A page to read: headings, paragraphs, tables of two columns and pictures, wrapped and scrolled.

use std::time::Instant;

use super::frame;
use crate::games::GameKind;
use crate::ui::boards;
use crate::ui::kit::{
    Area, Canvas, Context, Effect, Hint, Input, Key, Keymap, Keys, List, Page, Target, World, width,
};

const ASIDE_COLUMNS: i32 = 31;
/// The target of a row that presses a key is its index in `main`, or in `aside` after that.
const ROW_ZONE: u8 = 0;

pub(super) enum Block {
    Gap,
    Heading(String),
    Text(String),
    Muted(String),
    /// Something to type or copy.
    Code(String),
    Pair(String, String),
    /// A key of the page below. A click closes the sheet and presses it.
    Key(Hint),
    Picture(GameKind),
    Graph(Vec<i32>),
}

/// A key of the sheet itself.
pub(super) struct Link {
    pub(super) keys: Keys,
    pub(super) cap: &'static str,
    pub(super) label: &'static str,
    pub(super) effects: Vec<Effect>,
}

pub(in crate::ui) struct Sheet {
    title: String,
    main: Vec<Block>,
    /// Beside `main` where there is room, and otherwise under it.
    aside: Vec<Block>,
    links: Vec<Link>,
    to_copy: bool,
    top: i32,
    /// As last drawn: the rows in view, and how far it can scroll.
    rows: i32,
    hidden: i32,
}

#[derive(Clone, Copy)]
enum Action {
    Scroll,
    Follow(usize),
    Back,
}

impl Sheet {
    pub(super) fn new(title: impl Into<String>, main: Vec<Block>) -> Self {
        let (aside, links) = (Vec::new(), Vec::new());
        Self { title: title.into(), main, aside, links, to_copy: false, top: 0, rows: 10, hidden: 0 }
    }

    pub(super) fn beside(self, aside: Vec<Block>) -> Self {
        Self { aside, ..self }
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

    fn keymap(&self) -> Keymap<Action> {
        let mut keys = Keymap::new();
        keys.add(List::KEYS, Action::Scroll, "Up Down", "scroll").in_footer = self.hidden > 0;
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
            Key::Up | Key::Char('k') => self.top - 1,
            Key::Down | Key::Char('j') => self.top + 1,
            Key::PageUp => self.top - self.rows,
            Key::Home => 0,
            Key::End => i32::from(i16::MAX),
            _ => self.top + self.rows,
        }
        .clamp(0, i16::MAX.into());
    }

    /// By drawing it where it cannot be seen.
    fn measure(&self, canvas: &mut Canvas, columns: i32) -> i32 {
        self.draw_blocks(&mut canvas.within(Area::new(0, 0, columns, 0)), 0)
    }

    /// Returns the rows that it takes, seen or not.
    fn draw_blocks(&self, canvas: &mut Canvas, top: i32) -> i32 {
        let beside = !self.aside.is_empty() && canvas.width() >= 70;
        let all = Area::new(0, -top, canvas.width(), i16::MAX.into());
        let (main, aside) =
            if beside { all.split_left(all.width - ASIDE_COLUMNS - 3, 3) } else { (all, all) };
        let main_end = draw_column(&mut canvas.within(main), &self.main, 0, 0);
        if self.aside.is_empty() {
            return main_end;
        }
        let start = if beside { 0 } else { main_end + 1 };
        main_end.max(draw_column(&mut canvas.within(aside), &self.aside, self.main.len(), start))
    }
}

fn draw_column(canvas: &mut Canvas, blocks: &[Block], first_index: usize, mut y: i32) -> i32 {
    let look = canvas.look;
    let terms = blocks.iter().map(|block| match block {
        Block::Pair(term, _) => width(term),
        Block::Key(hint) => width(hint.cap),
        _ => 0,
    });
    // A term too long for the column gets a row of its own.
    let indent = terms.filter(|columns| *columns <= canvas.width() * 2 / 5).max().unwrap_or(0) + 2;
    let pair = |canvas: &mut Canvas, y, term: &str, style, text: &str| {
        let below = canvas.paragraph(0, y, term, style);
        canvas.paragraph(indent, if width(term) + 2 <= indent { y } else { below }, text, look.text)
    };
    for (index, block) in (first_index..).zip(blocks) {
        y = match block {
            Block::Gap => y + 1,
            Block::Heading(text) => canvas.paragraph(0, y, text, look.title),
            Block::Text(text) => canvas.paragraph(0, y, text, look.text),
            Block::Muted(text) => canvas.paragraph(0, y, text, look.muted),
            Block::Code(text) => {
                canvas.paragraph(if width(text) + 2 <= canvas.width() { 2 } else { 0 }, y, text, look.key)
            }
            Block::Pair(term, text) => pair(canvas, y, term, look.accent, text),
            Block::Key(hint) => {
                let below = pair(canvas, y, hint.cap, look.key, &capitalized(hint.help));
                if hint.keys.clicked().is_some() {
                    canvas.hot(Area::new(0, y, canvas.width(), below - y), Target::new(ROW_ZONE, index));
                }
                below
            }
            Block::Picture(game) => {
                let area = Area::new(0, y, canvas.width(), boards::PICTURE.1);
                boards::picture(*game, canvas, area);
                area.bottom()
            }
            Block::Graph(points) => draw_graph(canvas, y, points),
        };
    }
    y
}

fn capitalized(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Bars from a little under the lowest point, with the range written beside them.
fn draw_graph(canvas: &mut Canvas, top: i32, points: &[i32]) -> i32 {
    const ROWS: i32 = 3;
    const LABEL: i32 = 5;
    let (look, room) = (canvas.look, (canvas.width() - LABEL).max(1));
    let points = &points[points.len().saturating_sub(room as usize)..];
    let (Some(&low), Some(&high)) = (points.iter().min(), points.iter().max()) else { return top };
    canvas.text(0, top, &high.to_string(), look.faint);
    canvas.text(0, top + ROWS - 1, &low.to_string(), look.faint);
    let (bars, thickness) = (look.glyphs.bars, (room / points.len() as i32).clamp(1, 3));
    for (x, point) in (LABEL..).step_by(thickness as usize).zip(points) {
        let eighths = 2 + (point - low) * (8 * ROWS - 2) / (high - low).max(1);
        for row in 0..ROWS {
            if let Ok(bar) = usize::try_from((eighths - 8 * row).min(8) - 1) {
                canvas.fill(Area::new(x, top + ROWS - 1 - row, thickness, 1), bars[bar], look.accent);
            }
        }
    }
    top + ROWS
}

impl Page for Sheet {
    fn draw(&mut self, canvas: &mut Canvas, _world: &World) {
        let mut inside = if self.to_copy {
            frame::bare_page(canvas, &self.title)
        } else {
            let rows = self.measure(canvas, frame::columns(canvas));
            frame::page_for(canvas, &self.title, rows)
        };
        let (look, columns) = (inside.look, inside.width());
        self.rows = inside.height();
        self.hidden = (self.measure(&mut inside, columns) - self.rows).max(0);
        if self.hidden > 0 {
            self.rows -= 1;
            self.hidden += 1;
        }
        self.top = self.top.min(self.hidden);
        self.draw_blocks(&mut inside.within(Area::new(0, 0, columns, self.rows)), self.top);
        if self.top < self.hidden {
            let x = inside.right(columns, self.rows, "more", look.muted) - 2;
            inside.text(x, self.rows, look.glyphs.down, look.key);
            inside.hot(Area::new(x, self.rows, columns - x, 1), Key::PageDown);
        }
    }

    fn hints(&self, _world: &World, _now: Instant) -> Vec<Hint> {
        self.keymap().into_hints()
    }

    fn input(&mut self, input: Input, cx: &mut Context) {
        match (&input, self.keymap().find(&input)) {
            (Input::Scroll { rows, .. }, _) => self.top = (self.top + 2 * rows).clamp(0, self.hidden),
            (Input::Click(target), _) => {
                let block = target
                    .index_in(ROW_ZONE)
                    .and_then(|index| self.main.iter().chain(&self.aside).nth(index));
                if let Some(Block::Key(hint)) = block {
                    cx.close();
                    cx.effects.extend(hint.keys.clicked().map(Effect::Press));
                }
            }
            (_, Some((Action::Scroll, key))) => self.scroll(key),
            (_, Some((Action::Follow(index), _))) => cx.effects.extend_from_slice(&self.links[index].effects),
            (_, Some((Action::Back, _))) => cx.close(),
            (_, None) => {}
        }
    }

    fn releases_mouse(&self, _world: &World) -> bool {
        self.to_copy
    }
}
