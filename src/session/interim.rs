//! Shows plain lines to terminals until the full screen is wired in.
use crate::protocol::{Command, Event, grammar::Format};
use crate::text::Lines;
use std::time::Instant;
pub(super) struct Client {
    pub(super) term: String,
    pub(super) env: Vec<(String, String)>,
    pub(super) columns: u16,
    pub(super) rows: u16,
    pub(super) paste_bytes: usize,
    pub(super) line_bytes: usize,
}
pub(super) struct Screen(Lines);
impl Screen {
    pub(super) fn new(client: Client, _: Instant) -> Self {
        Self(Lines::new(Format::Text, true, client.line_bytes))
    }
    pub(super) fn feed(&mut self, bytes: &[u8], _: Instant) {
        self.0.feed(bytes)
    }
    pub(super) fn backlog(&self) -> usize {
        self.0.backlog()
    }
    pub(super) fn next_command(&mut self, _: Instant) -> Option<Command> {
        self.0.next_command()?.ok()
    }
    pub(super) fn show(&mut self, event: &Event, _: Instant) {
        self.0.show(event)
    }
    pub(super) fn resize(&mut self, _: u16, _: u16) {}
    pub(super) fn wake_at(&self) -> Option<Instant> {
        None
    }
    pub(super) fn frame(&mut self, _: Instant) -> Vec<u8> {
        self.0.take_output()
    }
    pub(super) fn farewell(&mut self, text: &str) -> Vec<u8> {
        self.0.farewell(text, None);
        self.0.take_output()
    }
}
