//! One player's full screen, as the session sees it.

use std::time::{Duration, Instant};

use ratatui::layout::{Position, Size};

use super::damage::Damage;
use super::look::Abilities;
use super::prelude::*;
use super::render::Rendered;
use super::shell::Shell;
use super::terminal::{Canvas, FrameExtras, PageStatus, Terminal, Tracking, with_scratch};
use super::widgets::Centered;
use crate::keyboard::{Decoded, Decoder, Mouse};
use crate::protocol::{Command, Event, SeatingNumber};

const SMALLEST: Size = Size::new(40, 16);
const USUAL: Size = Size::new(80, 24);
const INPUTS_AT_A_TIME: usize = 8;
/// A click this soon after the window gained the focus is the click that gave it.
const FOCUSING_CLICK: Duration = Duration::from_millis(250);
/// Of those that a move starts.
const LONGEST_ANIMATION: Duration = Duration::from_millis(1200);

/// What the client said of its terminal, and the limits on its input.
#[derive(Clone, Debug)]
pub(crate) struct Client {
    pub(crate) term: String,
    pub(crate) env: Vec<(String, String)>,
    pub(crate) columns: u16,
    pub(crate) rows: u16,
    pub(crate) paste_bytes: usize,
    pub(crate) line_bytes: usize,
}

pub(crate) struct Screen {
    decoder: Decoder,
    display: Display,
    abilities: Abilities,
    line_bytes: usize,
    size: Size,
    /// From the welcome on.
    shell: Option<Shell>,
    rendered: Rendered,
    /// What the pointer rests on.
    hovered: Option<Control>,
    /// Motion is tracked only for those who use the mouse: left on by a dropped link, it fills a shell with junk.
    has_clicked: bool,
    /// The player has been told that a second tap plays the move.
    knows_aiming: bool,
    focus: Focus,
    /// Until then every animation is drawn as it ends.
    still_until: Instant,
    /// The next frame must be rendered whole.
    needs_whole_frame: bool,
    /// The time has come at which the last frame is out of date.
    is_due: bool,
}

/// What shows the frames.
enum Display {
    Terminal(Terminal),
    Browser(Canvas),
}

impl Display {
    fn can_follow(&self, size: Size) -> bool {
        match self {
            Self::Terminal(terminal) => terminal.can_follow(size),
            Self::Browser(canvas) => canvas.can_follow(size),
        }
    }
}

#[derive(Clone, Copy)]
enum Focus {
    Held,
    Lost,
    Gained(Instant),
}

fn usable(columns: u16, rows: u16) -> Size {
    if columns == 0 || rows == 0 { USUAL } else { Size::new(columns, rows) }
}

impl Screen {
    pub(crate) fn new(client: Client, now: Instant) -> Self {
        Self {
            decoder: Decoder::new(client.paste_bytes, now),
            display: Display::Terminal(Terminal::default()),
            knows_aiming: false,
            abilities: Abilities::detect(&client.term, &client.env),
            line_bytes: client.line_bytes,
            size: usable(client.columns, client.rows),
            shell: None,
            rendered: Rendered::default(),
            hovered: None,
            has_clicked: false,
            focus: Focus::Held,
            still_until: now,
            needs_whole_frame: true,
            is_due: false,
        }
    }

    /// A screen whose frames are messages for the browser page.
    pub(crate) fn for_browser(client: Client, now: Instant) -> Self {
        Self { display: Display::Browser(Canvas::default()), ..Self::new(client, now) }
    }

    /// Carries out a link's command as if the player had typed it. `occasion` says what it leads to. Call after the welcome.
    pub(crate) fn follow_link(&mut self, command: Command, occasion: Option<String>) {
        self.with_shell(|shell| shell.follow_link(command, occasion));
    }

    /// Only queues the bytes; [`Screen::next_command`] acts on them.
    pub(crate) fn feed(&mut self, bytes: &[u8], now: Instant) {
        self.decoder.feed(bytes, now);
    }

    /// Bytes fed and not yet acted on.
    pub(crate) fn backlog(&self) -> usize {
        self.decoder.backlog()
    }

    pub(crate) fn has_partial_command(&self) -> bool {
        self.shell.as_ref().is_some_and(Shell::has_palette)
    }

    /// Works through input and timers until one asks for a command, and gives it with the seating that it was meant
    /// for. Show its reply before calling again.
    ///
    /// It also stops after a few keys, leaving a backlog, so that a flood cannot hold the thread.
    pub(crate) fn next_command(&mut self, now: Instant) -> Option<(Command, SeatingNumber)> {
        self.catch_up(now);
        self.shell.as_mut()?.tick(now);
        for _ in 0..INPUTS_AT_A_TIME {
            let shell = self.shell.as_mut()?;
            if let Some(command) = shell.next_command() {
                return Some(command);
            }
            match self.decoder.next(now)? {
                Decoded::Key(Key::Ctrl('c')) => return Some((Command::Quit, shell.input_seating)),
                Decoded::Key(Key::Ctrl('d')) if !shell.is_typing() => {
                    return Some((Command::Quit, shell.input_seating));
                }
                Decoded::Key(Key::Ctrl('l')) => self.repaint(),
                Decoded::Key(key) => {
                    self.needs_whole_frame |= self.hovered.take().is_some();
                    self.focus = Focus::Held;
                    self.input(Input::Key(key), now);
                }
                Decoded::Paste(text) => self.input(Input::Paste(text), now),
                Decoded::Focus(true) => self.focus = Focus::Gained(now),
                Decoded::Focus(false) => self.focus = Focus::Lost,
                Decoded::NotUtf8 => {
                    shell.complain("That key was not sent as UTF-8. Set your terminal to UTF-8.", now)
                }
                Decoded::Mouse(Mouse::Click, ..) if self.is_focusing_click(now) => {}
                Decoded::Mouse(Mouse::Tap, x, y) => self.tap(Position::new(x, y), now),
                Decoded::Mouse(mouse, x, y) => {
                    self.mouse(mouse, self.rendered.control_at(Position::new(x, y)), now)
                }
            }
        }
        self.shell.as_mut()?.next_command()
    }

    /// Terminals report the focus before the click that gave it, or after.
    fn is_focusing_click(&mut self, now: Instant) -> bool {
        match std::mem::replace(&mut self.focus, Focus::Held) {
            Focus::Held => false,
            Focus::Lost => true,
            Focus::Gained(at) => now < at + FOCUSING_CLICK,
        }
    }

    /// A frame that has come due waits as `is_due`, so that a client too slow to take it does not keep us awake.
    fn catch_up(&mut self, now: Instant) {
        self.is_due |= self.rendered.wake().is_some_and(|wake| wake <= now);
    }

    fn repaint(&mut self) {
        match &mut self.display {
            Display::Terminal(terminal) => terminal.forget(),
            Display::Browser(canvas) => canvas.forget(),
        }
        self.needs_whole_frame = true;
    }

    fn is_too_small(&self) -> bool {
        self.size.width < SMALLEST.width || self.size.height < SMALLEST.height
    }

    fn input(&mut self, input: Input, now: Instant) {
        // Nobody should move or resign on a board that they cannot see.
        if !self.is_too_small() {
            self.with_shell(|shell| shell.input(input, now));
        }
    }

    /// A click must not land on a page that the player has yet to see.
    fn with_shell(&mut self, change: impl FnOnce(&mut Shell)) {
        let Some(shell) = &mut self.shell else { return };
        let top = shell.top_id();
        change(shell);
        if shell.top_id() != top {
            self.rendered = Rendered::default();
            self.hovered = None;
        }
    }

    /// A tap takes the nearest control. Where it may have missed the move that was meant, it only aims, and a second
    /// tap plays.
    fn tap(&mut self, position: Position, now: Instant) {
        let Some(touched) = self.rendered.control_near(position) else { return };
        let control = Some(touched.control);
        let is_move = matches!(touched.control, Control::Target(Target { zone: Target::BOARD_ZONE, .. }));
        if !is_move || touched.is_certain || self.hovered == control {
            self.mouse(Mouse::Click, control, now);
            // A finger that has lifted rests on nothing.
            self.needs_whole_frame |= self.hovered.take().is_some();
            return;
        }
        self.mouse(Mouse::Move, control, now);
        if !std::mem::replace(&mut self.knows_aiming, true) {
            self.with_shell(|shell| shell.tell("Tap it again to play there.", now));
        }
    }

    fn mouse(&mut self, mouse: Mouse, control: Option<Control>, now: Instant) {
        // A browser can select text without giving up its clicks, and a phone has nothing else.
        let is_browser = matches!(self.display, Display::Browser(_));
        if !is_browser && !self.shell.as_ref().is_some_and(Shell::wants_mouse) {
            return;
        }
        let over = match control {
            Some(Control::Target(target)) => Some(target),
            _ => None,
        };
        let moved = std::mem::replace(&mut self.hovered, control) != control;
        self.needs_whole_frame |= moved || (mouse == Mouse::Click && !self.has_clicked);
        self.has_clicked |= mouse == Mouse::Click;
        let input = match (mouse, control) {
            (Mouse::Click, Some(Control::Key(key))) => Input::Key(key),
            (Mouse::Click, Some(Control::Target(target))) => Input::Click(target),
            (Mouse::Move, Some(Control::Target(target))) if moved => Input::Hover(target),
            (Mouse::WheelUp, _) => Input::Scroll { rows: -1, over },
            (Mouse::WheelDown, _) => Input::Scroll { rows: 1, over },
            (Mouse::Click | Mouse::Tap | Mouse::Move, _) => return,
        };
        self.input(input, now);
    }

    pub(crate) fn show(&mut self, event: &Event, now: Instant) {
        if let (None, Event::Welcome(welcome)) = (&self.shell, event) {
            let world = World::new(welcome.clone(), self.abilities, self.line_bytes, self.size);
            self.shell = Some(Shell::new(world, self.abilities, now));
        } else {
            self.with_shell(|shell| shell.show(event, now));
        }
    }

    /// Call before a table's state is shown, with the number of the seating that it belongs to.
    pub(crate) fn set_table_seating(&mut self, seating: SeatingNumber) {
        if let Some(shell) = &mut self.shell {
            shell.table_seating = seating;
        }
    }

    /// Says which seating the input that is read from now on was meant for.
    pub(crate) fn set_input_seating(&mut self, seating: SeatingNumber) {
        if let Some(shell) = &mut self.shell {
            shell.input_seating = seating;
        }
    }

    /// The move that is about to be shown takes one frame.
    pub(crate) fn skip_animation(&mut self, now: Instant) {
        self.still_until = now + LONGEST_ANIMATION;
    }

    pub(crate) fn set_round_trip(&mut self, round_trip: Duration) {
        if let Some(shell) = &mut self.shell {
            shell.round_trip = round_trip;
        }
    }

    /// Rings the bell and shows `text`.
    pub(crate) fn alert(&mut self, text: String, now: Instant) {
        self.with_shell(|shell| shell.alert(text, now));
    }

    pub(crate) fn resize(&mut self, columns: u16, rows: u16) {
        let size = usable(columns, rows);
        self.size = size;
        self.with_shell(|shell| shell.resize(size));
        self.rendered = Rendered::default();
        self.repaint();
    }

    /// When to call [`Screen::next_command`] and [`Screen::frame`] although nothing has happened.
    pub(crate) fn wake_at(&self) -> Option<Instant> {
        let shell = self.shell.as_ref()?;
        [shell.deadline(), self.decoder.deadline(), self.rendered.wake().filter(|_| !self.is_due)]
            .into_iter()
            .flatten()
            .min()
    }

    /// Whether anything may look different from the last frame.
    pub(crate) fn needs_frame(&mut self, now: Instant) -> bool {
        self.catch_up(now);
        self.shell
            .as_ref()
            .is_some_and(|shell| self.needs_whole_frame || self.is_due || shell.damage != Damage::NONE)
    }

    /// The bytes that bring the client up to date: none if nothing has changed.
    pub(crate) fn frame(&mut self, now: Instant) -> Vec<u8> {
        if !self.needs_frame(now) {
            return Vec::new();
        }
        let mut bytes = self.draw(now);
        if matches!(&self.display, Display::Terminal(terminal) if terminal.has_unknown_cells()) {
            self.needs_whole_frame = true;
            bytes.extend(self.draw(now));
        }
        bytes
    }

    /// What the next frame will draw again.
    #[cfg(test)]
    pub(super) fn damage(&self) -> Option<Damage> {
        self.shell.as_ref().map(|shell| shell.damage)
    }

    #[cfg(test)]
    pub(super) fn whole_frame(&mut self, now: Instant) -> Vec<u8> {
        self.needs_whole_frame = true;
        self.frame(now)
    }

    fn draw(&mut self, now: Instant) -> Vec<u8> {
        let Some(shell) = &mut self.shell else { return Vec::new() };
        let mut damage = std::mem::take(&mut shell.damage);
        if std::mem::take(&mut self.needs_whole_frame) || !self.display.can_follow(self.size) {
            damage = Damage::WHOLE;
        }
        self.is_due = false;
        let title = shell.title();
        let bell = shell.take_bell();
        let ascii = shell.world().look.only_ascii;
        let tracking = match (shell.wants_mouse(), self.has_clicked) {
            (false, _) => Tracking::Off,
            (true, false) => Tracking::Clicks,
            (true, true) => Tracking::Motion,
        };
        with_scratch(self.size, shell.world().look.background, |buf| {
            let kept = &self.render_damage(buf, damage, now);
            let cursor = self.rendered.cursor;
            match &mut self.display {
                Display::Terminal(terminal) => {
                    let title = self.abilities.titles.then_some(&*title);
                    terminal.update(buf, &FrameExtras { kept, title, cursor, tracking, bell, ascii })
                }
                Display::Browser(canvas) => {
                    let status = PageStatus {
                        title,
                        cursor: cursor.map(Into::into),
                        field: self.rendered.field.take(),
                        copy: self.rendered.copy.take(),
                        path: self.shell.as_ref().and_then(Shell::path),
                    };
                    canvas.update(buf, kept, status, bell, ascii)
                }
            }
        })
    }

    /// Renders everything onto a blank buffer of the window's size.
    #[cfg(any(test, feature = "internals"))]
    pub(crate) fn render(&mut self, buf: &mut Buffer, now: Instant) {
        if let Some(shell) = &self.shell {
            buf.set_style(buf.area, shell.world().look.background);
        }
        self.render_damage(buf, Damage::WHOLE, now);
    }

    /// Renders what has changed, and returns the areas that it has left out.
    fn render_damage(&mut self, buf: &mut Buffer, damage: Damage, now: Instant) -> Vec<Rect> {
        let area = buf.area;
        let too_small = self.is_too_small();
        let Some(shell) = &mut self.shell else { return Vec::new() };
        let mut ui = Ui::new(shell.world().clone(), now, self.hovered);
        ui.look.animate &= now >= self.still_until;
        ui.build_on(std::mem::take(&mut self.rendered), damage);
        if too_small {
            size_needed(area, ui.look).render(area, buf);
        } else {
            shell.render(area, buf, &mut ui);
        }
        self.rendered = ui.rendered;
        self.rendered.shrink_to_fit();
        ui.kept
    }

    /// Gives the terminal back as it was found, and leaves `text` on it.
    pub(crate) fn farewell(&mut self, text: &str) -> Vec<u8> {
        self.shell = None;
        self.print_behind(text)
    }

    /// Leaves the full screen, and prints `text` in the shell behind it. The next frame opens the screen again.
    pub(crate) fn print_behind(&mut self, text: &str) -> Vec<u8> {
        let Display::Terminal(terminal) = &mut self.display else { return Vec::new() };
        let mut out = terminal.restore();
        self.needs_whole_frame = true;
        for line in text.lines() {
            out.extend(line.chars().filter(|character| !character.is_control()));
            out.push_str("\r\n");
        }
        out.into_bytes()
    }
}

fn size_needed(window: Rect, look: Look) -> Centered<'static> {
    Centered(Text::from(vec![
        Line::styled(format!("Needs {SMALLEST}"), look.title),
        Line::styled(format!("This window is {}.", window.as_size()), look.muted),
        Line::styled("Make it bigger, or press Ctrl-C to quit.", look.muted),
    ]))
}
