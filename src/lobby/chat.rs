//! The lobby's chat, and announcements.

use std::collections::VecDeque;
use std::sync::Arc;

use super::State;
use crate::post::Ticket;
use crate::protocol::{ChatLine, Event, NoticeKind, Refusal, Room};
use crate::table::Note;

const SCROLL_BACK: usize = 20;

#[derive(Default)]
pub(super) struct Chat {
    recent: VecDeque<ChatLine>,
    pub(super) said: u64,
}

impl Chat {
    /// The recent lines that came after the first `heard`.
    pub(super) fn since(&self, heard: u64) -> impl Iterator<Item = Event> {
        let missed = usize::try_from(self.said - heard).unwrap_or(usize::MAX);
        self.recent.range(self.recent.len().saturating_sub(missed)..).cloned().map(Event::Chat)
    }
}

impl State {
    pub(super) fn say(&mut self, session: Ticket, text: Arc<str>) -> Result<(), Refusal> {
        let speaker = &self.roster.identity(session)?.player;
        let line = ChatLine {
            sender: speaker.id,
            from: speaker.name.clone(),
            text,
            room: Room::Lobby,
            earlier: false,
        };
        if self.chat.recent.len() == SCROLL_BACK {
            self.chat.recent.pop_front();
        }
        self.chat.recent.push_back(ChatLine { earlier: true, ..line.clone() });
        self.chat.said += 1;
        self.audience.tell(Note::news(Event::Chat(line)));
        self.audience.serve(session);
        Ok(())
    }

    pub(super) fn announce(&self, text: String) {
        let note = Note::news(NoticeKind::Announcement.saying(text));
        self.roster.visits().for_each(|visit| visit.mailbox.post(note.clone()));
    }
}
