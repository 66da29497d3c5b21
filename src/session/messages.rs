//! What the lobby and the tables send, on its way to the face.

use std::sync::Arc;

use tokio::time::Instant;

use super::finding::TableFinder;
use super::places::Attention;
use super::suggesting::lesson_after;
use super::{Exit, Session};
use crate::lobby::{Location, WantedTable};
use crate::mailbox::Delivery;
use crate::protocol::{ErrorCode, Event, Identity, MatchId, NoticeKind, Refusal, WithdrawnReason, words};
use crate::table::{Place, Seating, SessionMessage};

/// A line session with more output than this waiting is closed. A full screen never has any.
const MOST_PENDING: usize = 512 * 1024;

fn too_slow() -> Exit {
    Exit::Refused(
        ErrorCode::TooSlow.because("Your client is not reading fast enough. Your matches are kept."),
    )
}

impl Session {
    pub(super) async fn read_messages(&mut self) -> Result<(), Exit> {
        while let Some(delivery) = self.inbox.try_next() {
            self.receive(delivery).await?;
        }
        Ok(())
    }

    pub(super) fn check_keeping_up(&self) -> Result<(), Exit> {
        if self.face.pending() > MOST_PENDING { Err(too_slow()) } else { Ok(()) }
    }

    /// The rare cases are boxed, so that an idle session does not hold the room that they need.
    pub(super) async fn receive(&mut self, delivery: Delivery<SessionMessage>) -> Result<(), Exit> {
        self.check_keeping_up()?;
        let message = match delivery {
            Delivery::Message(message) => message,
            Delivery::Dismissed(reason) => return Err(Exit::Refused(reason)),
            Delivery::Overflowed if self.face.wants().snapshots => {
                return Box::pin(self.catch_up()).await.map_err(Exit::Refused);
            }
            Delivery::Overflowed => return Err(too_slow()),
        };
        match message {
            SessionMessage::Events { table: None, events } => {
                events.iter().for_each(|event| self.pass_on(event))
            }
            SessionMessage::Events { table: Some(id), events } => self.pass_on_from_table(id, &events),
            SessionMessage::Elsewhere(events) => {
                events.iter().for_each(|event| self.face.show_elsewhere(event))
            }
            SessionMessage::Seated(place, seating) => Box::pin(self.sit_down(place, seating)).await,
            SessionMessage::Following(place) => self.places.follow(place),
            SessionMessage::TableLost(id) => Box::pin(self.recover(id)).await,
            SessionMessage::Identity(identity) => Box::pin(self.take_identity(identity)).await,
            SessionMessage::ResultWaits => Box::pin(self.list_results()).await,
        }
        Ok(())
    }

    fn pass_on(&mut self, event: &Event) {
        match event {
            Event::Chat(line) if self.user.identity.blocked.contains(&line.sender) => return,
            Event::Chat(line) => self.chat.hear(line),
            Event::State(state) => self.face.plan_animation(state, &self.user.services.animations),
            Event::Withdrawn(it) if it.to == *self.user.name() && it.reason != WithdrawnReason::Declined => {
                self.withdrawn_at = Some(Instant::now());
            }
            _ => {}
        }
        self.face.show(event);
    }

    fn pass_on_from_table(&mut self, id: MatchId, events: &[Event]) {
        let attention = self.places.attention(id);
        let is_playing = self.places.get(id).is_some_and(|place| place.owner.is_some());
        for event in events {
            match attention {
                Attention::Current => self.pass_on(event),
                Attention::Followed => self.face.show_elsewhere(event),
                Attention::None => return,
            }
            if is_playing && matches!(event, Event::Over { .. }) {
                self.results.note_shown(id);
                self.suggest_what_next(events, attention == Attention::Current);
            }
            self.places.observe(id, event);
        }
    }

    /// `events` end one of the player's matches. One at another table still counts towards a run of losses.
    fn suggest_what_next(&mut self, events: &[Event], is_at_table: bool) {
        let last =
            events.iter().rev().find_map(|it| if let Event::State(state) = it { Some(state) } else { None });
        let Some(state) = last else { return };
        let next = self.suggester.after(state);
        if !is_at_table {
            return;
        }
        if let Some(next) = next {
            self.face.show(&Event::Suggestion(Box::new(next)));
        }
        if let Some(lesson) = lesson_after(state, &self.user.identity.player.learner) {
            self.face.show(&Event::LessonOffer { after: state.id, lesson });
        }
    }

    async fn sit_down(&mut self, place: Arc<Place>, seating: Seating) {
        let id = place.match_id();
        let terms = place.setup.terms;
        let is_playing = place.owner.is_some();
        let before = self.places.current_id();
        let was_in_play = self.places.is_in_play();
        if !self.places.sit_down(place, seating) {
            let news = if seating == Seating::Brought {
                format!("Your match of {} has started. To play it: resume {id}", words::terms(&terms))
            } else {
                "A timed match of yours has started, so you stay here.".to_owned()
            };
            return self.face.show(&NoticeKind::Info.about(id, news));
        }
        if before == Some(id) {
            self.show_left_study();
        } else {
            self.close_study();
            match seating {
                Seating::Brought => {
                    self.face.brought_to_table(was_in_play, self.user.request.round_trip.get())
                }
                _ => self.face.changed_tables(),
            }
            self.stop_thinking();
        }
        self.user.lobby.moved(if is_playing { Location::Playing(id) } else { Location::Watching(id) }).await;
    }

    pub(super) fn show_left(&mut self) {
        self.close_study();
        self.stop_thinking();
        self.face.changed_tables();
        self.face.show(&Event::Left);
    }

    async fn take_identity(&mut self, identity: Arc<Identity>) {
        if identity.player.id != self.user.id() {
            return;
        }
        let before = std::mem::replace(&mut self.user.identity, identity);
        if before.player.name != *self.user.name() {
            self.user.note_sighting(&before.player.name);
        }
        if (&before.player, &before.blocked) != (&self.user.identity.player, &self.user.identity.blocked) {
            for place in self.places.all() {
                place.update(Arc::clone(&self.user.identity)).await;
            }
        }
        self.show_identity();
    }

    pub(super) fn show_identity(&mut self) {
        let Identity { player, settings, .. } = &*self.user.identity;
        self.face.show(&Event::You { player: player.clone(), settings: settings.clone() });
    }

    pub(super) async fn list_results(&mut self) {
        if let Some(list) = self.results.list(&self.user, self.face.wants().snapshots).await {
            self.face.show(&list);
        }
    }

    /// Asks for all that an overflow can have lost. A new seat and a new identity are never among it.
    async fn catch_up(&mut self) -> Result<(), Refusal> {
        self.user.lobby.catch_up().await;
        if self.places.is_following() {
            self.places.start_following(self.user.lobby.follow().await?);
        }
        if let Some(place) = self.places.current().cloned()
            && place.resend().await.is_err()
        {
            self.recover(place.match_id()).await;
        }
        self.list_results().await;
        Ok(())
    }

    /// Has the state of a followed match sent, taking a place at its table if need be.
    pub(super) async fn send_followed(&mut self, id: MatchId) {
        if let Some(place) = self.places.get(id)
            && place.resend().await.is_ok()
        {
            return;
        }
        if let Err(refusal) = self.attach(id, Seating::Following).await {
            self.face.show(&NoticeKind::Trouble.about(id, refusal.message));
        }
    }

    pub(super) async fn attach(&mut self, id: MatchId, seating: Seating) -> Result<(), Refusal> {
        let finder = TableFinder { user: &self.user, pace: self.face.wants().pace };
        finder.attach(WantedTable::Match(id), seating).await.map(drop)
    }

    /// Goes back to a table that has failed, which loads its match from the store.
    async fn recover(&mut self, id: MatchId) {
        let seating = match self.places.attention(id) {
            Attention::Current => Seating::Asked,
            Attention::Followed => Seating::Following,
            Attention::None => return,
        };
        if self.places.may_recover(id) && self.attach(id, seating).await.is_ok() {
            return;
        }
        self.places.forget(id);
        if seating == Seating::Asked {
            self.user.lobby.moved(Location::Lobby).await;
            self.show_left();
        }
        let news = format!("Something went wrong at that table. The match is kept; try later: resume {id}");
        self.face.show(&NoticeKind::Trouble.about(id, news));
    }
}
