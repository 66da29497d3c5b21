//! What the lobby and the tables send, on its way to the face.

use std::sync::Arc;

use super::face::Reach;
use super::jobs::JobOwner;
use super::people::Accounts;
use super::study::{self, LossAdvice};
use super::tables::{Attention, TableFinder};
use super::{Exit, Session};
use crate::lobby::{Location, WantedTable};
use crate::mailbox::{self, Delivery};
use crate::protocol::{Event, Identity, MatchId, NoticeKind, Refusal, TableState, words};
use crate::table::{Place, Seating, SessionMessage};

const FELL_BEHIND: &str =
    "Your connection fell behind, so some news and chat were skipped. Here are your matches as they are now.";

impl Session {
    /// Reads all that is in the mailbox now. It stops after one mailboxful, so that a flood cannot hold it here.
    pub(super) async fn read_messages(&mut self) -> Result<(), Exit> {
        for _ in 0..mailbox::CAPACITY {
            let Some(delivery) = self.inbox.try_next() else { break };
            self.receive(delivery).await?;
        }
        Ok(())
    }

    /// Acts on one delivery. The rare cases are boxed, so that an idle session does not keep their memory.
    pub(super) async fn receive(&mut self, delivery: Delivery<SessionMessage>) -> Result<(), Exit> {
        let message = match delivery {
            Delivery::Message(message) => message,
            Delivery::Dismissed(reason) => return Err(Exit::Refused(reason)),
            Delivery::Overflowed => return Ok(Box::pin(self.catch_up()).await?),
        };
        match message {
            SessionMessage::Events { table: None, events } => {
                events.iter().for_each(|event| self.pass_on(event))
            }
            SessionMessage::Events { table: Some(id), events } => {
                if let Some(ended) = self.pass_on_from_table(id, &events) {
                    Box::pin(self.offer_lesson(&ended)).await;
                }
            }
            SessionMessage::Elsewhere(events) => {
                events.iter().for_each(|event| self.face.show_elsewhere(event))
            }
            SessionMessage::Seated(place, seating) => Box::pin(self.take_seat(place, seating)).await,
            SessionMessage::Following(place) => self.places.follow(place),
            SessionMessage::TableLost { id, has_failed } => {
                Box::pin(self.recover_table(id, has_failed)).await
            }
            SessionMessage::Identity(identity) => Box::pin(self.take_identity(identity)).await,
            SessionMessage::ResultWaits => Box::pin(self.list_results()).await,
            SessionMessage::LettersWait => Box::pin(self.show_letters()).await,
        }
        Ok(())
    }

    /// Shows an event of the lobby, or of the session's own table.
    fn pass_on(&mut self, event: &Event) {
        match event {
            Event::Chat(line) if self.user.identity.blocked.contains(&line.sender) => return,
            Event::Chat(line) => self.chat.record(line),
            Event::State(state) => self.face.plan_animation(state, &self.user.services.animations),
            _ => self.questions.note(event, self.user.name()),
        }
        self.face.show(event);
    }

    /// If the events end the player's match at the table where they sit, it gives that match's last state.
    fn pass_on_from_table(&mut self, id: MatchId, events: &[Event]) -> Option<Arc<TableState>> {
        let mut ended = None;
        let attention = self.places.attention(id);
        let is_playing = self.places.get(id).is_some_and(|place| place.owner.is_some());
        // A table repeats its ending with every whole state, and a bot that counts results must get it only once.
        let repeats_ending = self.places.knows_of_end(id) && !self.face.is_read_live();
        for event in events {
            if repeats_ending && matches!(event, Event::Over { .. }) {
                self.places.observe(id, event);
                continue;
            }
            match attention {
                Attention::Current => self.pass_on(event),
                Attention::Followed => self.face.show_elsewhere(event),
                Attention::None => return None,
            }
            if is_playing && matches!(event, Event::Over { .. }) {
                self.results.note_shown(id);
                ended = self.suggest_next_match(events, attention);
            }
            self.places.observe(id, event);
        }
        ended
    }

    /// Suggests a match after `events`, which end one of the player's. Gives its last state, if they sit at it.
    fn suggest_next_match(&mut self, events: &[Event], attention: Attention) -> Option<Arc<TableState>> {
        let state = events.iter().rev().find_map(|event| match event {
            Event::State(state) => Some(state),
            _ => None,
        })?;
        // A match at another table still counts towards a run of losses.
        let suggestion = self.suggester.after(state);
        if attention != Attention::Current {
            return None;
        }
        if let Some(suggestion) = suggestion {
            self.face.show(&Event::Suggestion(Box::new(suggestion)));
        }
        Some(Arc::clone(state))
    }

    /// Offers a lesson if the player has lost the match that ended in this state.
    async fn offer_lesson(&mut self, ended: &TableState) {
        // A session that follows its matches is a program with others to play, and must not wait for a search.
        let may_search = !self.places.is_following() && self.jobs.check_room().is_ok();
        match study::after_loss(&self.user, ended, may_search).await {
            LossAdvice::None => {}
            LossAdvice::Ready(offer) => self.face.show(&offer),
            LossAdvice::Later(job) => self.jobs.add(job, self.face.seatings.current()),
        }
    }

    /// Goes to the table that has given the session a place, unless the player must stay where they are.
    async fn take_seat(&mut self, place: Arc<Place>, seating: Seating) {
        let id = place.match_id();
        let location = if place.owner.is_some() { Location::Playing(id) } else { Location::Watching(id) };
        let game = place.owner.map(|_| place.setup.terms.game);
        if self.places.current_id() == Some(id) {
            self.places.sit_down(place);
            self.show_left_study();
        } else if let Some(why) = self.reason_to_stay(&place, seating) {
            self.places.follow(place);
            return self.face.show(&NoticeKind::Info.about(id, why));
        } else {
            self.change_tables(place, seating);
        }
        self.user.lobby.moved(location).await;
        if game.is_some() && game != self.user.identity.settings.last_game && self.face.is_full_screen() {
            // This only decides which game the pages open on, so a failure does not matter.
            let _ = Accounts::edit_settings(&self.user, move |settings| settings.last_game = game).await;
        }
    }

    /// Why the session does not go to this table, as a sentence for the player.
    fn reason_to_stay(&self, place: &Place, seating: Seating) -> Option<String> {
        if seating == Seating::Brought {
            let terms = words::terms(&place.setup.terms);
            let news = format!("Your match of {terms} has started. To play it: resume {}", place.match_id());
            return self.places.is_on_the_clock().then_some(news);
        }
        let news = "Another match of yours has started, so you stay here.";
        self.is_result_stale(Reach::LeavesTable).then(|| news.to_owned())
    }

    fn change_tables(&mut self, place: Arc<Place>, seating: Seating) {
        if seating == Seating::Brought {
            self.face.seat_unasked(self.places.is_in_play(), self.user.request.round_trip.get());
        } else {
            self.face.seatings.seat_as_asked();
        }
        self.places.sit_down(place);
        self.close_study();
        self.jobs.cancel(JobOwner::Table);
        self.jobs.cancel(JobOwner::LossAdvice);
        let situation = self.situation();
        self.jobs.cancel_stale(|asked| self.face.seatings.is_stale(asked, Reach::CoversTable, situation));
    }

    /// Takes the player's new name, settings or ratings, and passes them on to the tables and the face.
    pub(super) async fn take_identity(&mut self, identity: Arc<Identity>) {
        if identity.player.id != self.user.id() {
            return;
        }
        let before = std::mem::replace(&mut self.user.identity, Arc::clone(&identity));
        if before.player.name != identity.player.name {
            self.user.record_visit(&before.player.name);
        }
        if before.player != identity.player || before.blocked != identity.blocked {
            for place in self.places.all() {
                place.update(Arc::clone(&identity)).await;
            }
        }
        let Identity { player, settings, .. } = &*identity;
        self.face.show(&Event::You { player: player.clone(), settings: settings.clone() });
    }

    /// Shows the results that the player has not seen.
    pub(super) async fn list_results(&mut self) {
        if let Some(list) = self.results.list(&self.user, self.face.is_full_screen()).await {
            self.face.show(&list);
        }
    }

    /// Shows the notices that were stored while the player was away.
    pub(super) async fn show_letters(&mut self) {
        for letter in self.user.services.store.take_mail(self.user.id()).await.unwrap_or_default() {
            self.face.show(&letter.into());
        }
    }

    /// Asks again for all that an overflow of the mailbox can have lost. The mailbox itself keeps the latest seat
    /// and the latest identity.
    async fn catch_up(&mut self) -> Result<(), Refusal> {
        if self.face.is_full_screen() {
            self.user.lobby.catch_up().await;
        } else {
            self.face.show(&NoticeKind::Info.saying(FELL_BEHIND));
            self.user.lobby.change_face(self.face.wants()).await?;
        }
        if self.places.is_following() {
            self.places.start_following(self.user.lobby.follow().await?);
        }
        if let Some(place) = self.places.current().cloned()
            && place.resend().await.is_err()
        {
            self.recover_table(place.match_id(), true).await;
        }
        self.list_results().await;
        Ok(())
    }

    /// Has the state of a followed match sent, and takes a place at its table if the session has none.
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

    /// Asks a match's table for a place, which then comes through the mailbox.
    pub(super) async fn attach(&mut self, id: MatchId, seating: Seating) -> Result<(), Refusal> {
        let finder = TableFinder { user: &self.user, pace: self.face.wants().pace };
        finder.attach(WantedTable::Match(id), seating).await.map(drop)
    }

    /// Goes back to a table that has ended. That starts a new table, which loads the match from the store.
    async fn recover_table(&mut self, id: MatchId, has_failed: bool) {
        let seating = match self.places.attention(id) {
            Attention::Current => Seating::Asked,
            Attention::Followed => Seating::Following,
            Attention::None => return,
        };
        let may_go_back = !has_failed || self.places.may_recover(id);
        if may_go_back && self.attach(id, seating).await.is_ok() {
            return;
        }
        self.places.forget(id);
        if seating == Seating::Asked {
            self.user.lobby.moved(Location::Lobby).await;
            self.show_left();
        }
        let news = format!("Something went wrong at that table. The match is kept. Later, try: resume {id}");
        self.face.show(&NoticeKind::Trouble.about(id, news));
    }
}
