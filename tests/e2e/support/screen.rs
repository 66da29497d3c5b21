//! A session with a pty, seen through a terminal emulator.

use std::num::NonZeroU16;
use std::sync::Mutex;

use vt100::{MouseProtocolEncoding, MouseProtocolMode, Parser};

use super::channel::Received;
use super::{Channel, Exit};

pub(crate) struct Screen {
    channel: Channel,
    terminal: Mutex<Terminal>,
}

struct Terminal {
    parser: Parser,
    bytes_seen: usize,
}

impl Terminal {
    /// Like most terminals, it holds back a synchronized update until that is whole.
    fn catch_up(&mut self, output: &[u8]) -> &vt100::Screen {
        let mut unseen = &output[self.bytes_seen..];
        let last = |code: &[u8]| unseen.windows(code.len()).rposition(|bytes| bytes == code);
        if let Some(begun) = last(b"\x1b[?2026h").filter(|begun| last(b"\x1b[?2026l") < Some(*begun)) {
            unseen = &unseen[..begun];
        }
        self.parser.process(unseen);
        self.bytes_seen += unseen.len();
        self.parser.screen()
    }
}

impl std::ops::Deref for Screen {
    type Target = Channel;

    fn deref(&self) -> &Channel {
        &self.channel
    }
}

/// The emulator's size for a pty's: the usual one for zero, and never too small or large for it.
fn emulated((columns, rows): (u32, u32)) -> (NonZeroU16, NonZeroU16) {
    let fit = |asked: u32, usual| if asked == 0 { usual } else { asked.clamp(2, 500) as u16 };
    (NonZeroU16::new(fit(columns, 80)).unwrap(), NonZeroU16::new(fit(rows, 24)).unwrap())
}

fn rows(screen: &vt100::Screen) -> Vec<String> {
    screen.rows(0, screen.size().1.get()).map(|row| row.trim_end().to_owned()).collect()
}

impl Screen {
    pub(crate) async fn new(channel: Channel, size: (u32, u32)) -> Self {
        let (columns, rows) = emulated(size);
        let terminal = Mutex::new(Terminal { parser: Parser::new(rows, columns, 0), bytes_seen: 0 });
        let screen = Self { channel, terminal };
        let is_shown = |received: &Received| {
            let mut terminal = screen.terminal.lock().unwrap();
            terminal.catch_up(&received.output);
            (terminal.bytes_seen > 0).then_some(())
        };
        screen.channel.wait(is_shown).await.expect("nothing was shown");
        screen
    }

    /// The emulator as it is now, for colours, the cursor and modes.
    pub(crate) fn emulator(&self) -> vt100::Screen {
        let received = self.channel.received.borrow();
        self.terminal.lock().unwrap().catch_up(&received.output).clone()
    }

    /// The text on the screen now, a line for each row.
    pub(crate) fn contents(&self) -> String {
        rows(&self.emulator()).join("\n")
    }

    /// The column and row, from 0, where the text first stands.
    pub(crate) fn find(&self, text: &str) -> Option<(u16, u16)> {
        rows(&self.emulator()).iter().zip(0..).find_map(|(line, row)| {
            Some((unicode_width::UnicodeWidthStr::width(&line[..line.find(text)?]) as u16, row))
        })
    }

    /// Waits for a state of the emulator, and returns the text on the screen then.
    pub(crate) async fn wait_for_emulator(
        &self,
        what: &str,
        holds: impl Fn(&vt100::Screen) -> bool,
    ) -> String {
        let shown = self.channel.wait(|received| {
            let mut terminal = self.terminal.lock().unwrap();
            Some(terminal.catch_up(&received.output)).filter(|screen| holds(screen)).map(rows)
        });
        match shown.await {
            Ok(rows) => rows.join("\n"),
            Err(why) => panic!("{why} waiting for {what}; the screen:\n{}", self.contents()),
        }
    }

    pub(crate) async fn wait_until(&self, what: &str, holds: impl Fn(&str) -> bool) -> String {
        self.wait_for_emulator(what, |screen| holds(&rows(screen).join("\n"))).await
    }

    pub(crate) async fn wait_for(&self, text: &str) -> String {
        self.wait_until(&format!("{text:?}"), |screen| screen.contains(text)).await
    }

    pub(crate) async fn wait_until_gone(&self, text: &str) -> String {
        self.wait_until(&format!("{text:?} to go"), |screen| !screen.contains(text)).await
    }

    /// Letters, or the constants in `keys`. After `ESC` alone, wait for its effect before the next.
    pub(crate) async fn press(&self, keys: &str) {
        self.write(keys).await;
    }

    /// Types a command on the `/` line.
    pub(crate) async fn command(&self, line: &str) {
        self.write(format!("/{line}\r")).await;
    }

    pub(crate) async fn paste(&self, text: &str) {
        self.write(format!("\x1b[200~{text}\x1b[201~")).await;
    }

    /// Columns and rows count from 0.
    pub(crate) async fn click(&self, column: u16, row: u16) {
        let place = format!("{};{}", column + 1, row + 1);
        self.write(format!("\x1b[<0;{place}M\x1b[<0;{place}m")).await;
    }

    /// Waits for the text, and clicks on its first letter.
    pub(crate) async fn click_on(&self, text: &str) {
        self.wait_for(text).await;
        let (column, row) = self.find(text).unwrap();
        self.click(column, row).await;
    }

    /// Clicks on the text until `result` shows. A click is ignored for a moment after the screen has changed by itself.
    pub(crate) async fn click_until(&self, text: &str, result: &str) {
        self.wait_for(text).await;
        super::eventually(result, async || {
            let is_done = self.contents().contains(result);
            if let Some((column, row)) = self.find(text).filter(|_| !is_done) {
                self.click(column, row).await;
            }
            is_done
        })
        .await;
    }

    pub(crate) async fn resize(&self, columns: u32, rows: u32) {
        self.emulator();
        let emulated = emulated((columns, rows));
        self.terminal.lock().unwrap().parser.screen_mut().set_size(emulated.1, emulated.0);
        self.resize_unseen(columns, rows).await;
    }

    /// Tells the server, and leaves the emulator as it is.
    pub(crate) async fn resize_unseen(&self, columns: u32, rows: u32) {
        self.writer.window_change(columns, rows, 0, 0).await.unwrap();
    }

    /// Waits for the session to end, and checks that it left the terminal as it found it.
    pub(crate) async fn wait_until_restored(&self) -> Exit {
        let exit = self.wait_for_exit().await;
        let screen = self.emulator();
        assert!(!screen.alternate_screen(), "still on the alternate screen");
        assert!(!screen.hide_cursor(), "the cursor is still hidden");
        assert!(!screen.bracketed_paste(), "paste mode is still on");
        assert!(!screen.application_cursor() && !screen.application_keypad(), "a key mode is still on");
        assert_eq!(screen.mouse_protocol_mode(), MouseProtocolMode::None);
        assert_eq!(screen.mouse_protocol_encoding(), MouseProtocolEncoding::Default);
        assert_eq!(screen.attributes_formatted(), "\x1b[m", "colours are still set");
        assert_eq!(
            exit.output.matches("\x1b[22;0t").count(),
            exit.output.matches("\x1b[23;0t").count(),
            "titles"
        );
        assert!(exit.output.rfind("\x1b[?7l") <= exit.output.rfind("\x1b[?7h"), "lines still do not wrap");
        assert!(
            exit.output.rfind("\x1b[?1004h") <= exit.output.rfind("\x1b[?1004l"),
            "focus is still reported"
        );
        exit
    }
}
