//! Sessions coming, going, moving and changing, and telling them of what has changed.

use std::sync::Arc;

use super::changes::Changed;
use super::open_match::Departure;
use super::roster::OnlineSession;
use super::{FaceWants, IdentityChange, LobbyState, Location, SessionInfo};
use crate::learning::Day;
use crate::mailbox::SessionId;
use crate::protocol::{Activity, ChatLine, Event, Identity, MatchId, Name, PlayerId, Refusal, Room};
use crate::table::SessionMessage;

/// With fewer players than this online, a newcomer gets a fresh snapshot, so that they see themselves in it at once.
const FEW_PLAYERS: usize = 200;

impl LobbyState {
    /// Returns the identity that all the player's sessions share.
    pub(super) fn enter(
        &mut self,
        session: SessionId,
        info: SessionInfo,
        identity: Identity,
    ) -> Arc<Identity> {
        let identity = self.roster.add(session, info, identity);
        self.resend_invitations(session);
        self.adopt_waiting_tables(session);
        identity
    }

    fn resend_invitations(&self, session: SessionId) {
        let Ok(online) = self.roster.session(session) else { return };
        for invitation in self.invitations.pending().invitations_to(online.player) {
            online.info.mailbox.post(SessionMessage::news(Event::Invite(invitation)));
        }
    }

    pub(super) fn leave(&mut self, session: SessionId, on_purpose: bool) {
        self.news.unsubscribe(session);
        let Some(OnlineSession { player, at, info, .. }) = self.roster.remove(session) else { return };
        let is_person = info.is_person();
        if is_person {
            self.pass_on_tables(player, session, info, on_purpose);
        }
        self.withdraw_session(player, session);
        // Somebody who quits an unfinished match expects to find it again. Only a person comes back to a result.
        let is_over = at.table().and_then(|id| self.matches.get(id)).is_some_and(|open| open.ended.is_some());
        self.record_departure(player, at, is_over && (on_purpose || !is_person));
    }

    /// The session has gone to a table, or back to the lobby. Only sessions in the lobby get its news.
    pub(super) fn moved(&mut self, session: SessionId, to: Location) {
        let Ok(online) = self.roster.session_mut(session) else { return };
        let player = online.player;
        let from = std::mem::replace(&mut online.at, to);
        if from == to {
            return;
        }
        if from == Location::Lobby {
            online.chat_lines_seen = self.news.unsubscribe(session);
        }
        if to == Location::Lobby {
            self.roster.mark_arrived(session);
        }
        self.record_departure(player, from, true);
        if let Location::Playing(id) = to {
            self.matches.set_departure(id, player, None);
        }
    }

    fn record_departure(&mut self, player: PlayerId, from: Location, on_purpose: bool) {
        if let Location::Playing(id) = from {
            self.matches.set_departure(
                id,
                player,
                Some(Departure { at: self.services.store.now(), on_purpose }),
            );
        }
    }

    /// The session has changed between the full screen and lines, and is told everything again.
    pub(super) fn change_face(&mut self, session: SessionId, wants: FaceWants) -> Result<(), Refusal> {
        let online = self.roster.session_mut(session)?;
        online.info.wants = wants;
        online.chat_lines_seen = 0;
        if online.at == Location::Lobby {
            self.roster.mark_arrived(session);
        }
        self.resend_invitations(session);
        Ok(())
    }

    /// Has the session seated at every match that its player starts. Returns those that are under way.
    pub(super) fn follow(&mut self, session: SessionId) -> Result<Vec<MatchId>, Refusal> {
        let online = self.roster.session_mut(session)?;
        online.follows = true;
        Ok(self.matches.of(online.player).map(|open| open.setup.id).collect())
    }

    /// Sends the present state to a session that has missed some events.
    pub(super) fn catch_up(&self, session: SessionId) {
        let Ok(online) = self.roster.session(session) else { return };
        let snapshot = (online.at == Location::Lobby).then(|| self.news.snapshot_event());
        let events = snapshot.into_iter().chain([Event::Agenda(self.agenda(online.player))]).collect();
        online.info.mailbox.post(SessionMessage::Events { table: None, events });
    }

    pub(super) fn say(&mut self, session: SessionId, text: Arc<str>) -> Result<(), Refusal> {
        let speaker = &self.roster.identity(session)?.player;
        let from = speaker.name.clone();
        let line = ChatLine {
            sender: speaker.id,
            from,
            text,
            room: Room::Lobby,
            earlier: false,
            is_achievement: false,
        };
        self.news.say(session, line);
        Ok(())
    }

    /// `solvers` is how many have solved that day's puzzle, this player included.
    pub(super) fn daily_solved(&mut self, player: PlayerId, day: Day, solvers: u32) {
        self.daily.update_solvers(day, solvers);
        self.news.mark_stale();
        if self.has_chat()
            && let Some(online) = self.roster.player(player)
            && let Some(line) = self.achievements.daily_solved(&online.identity.player, day)
        {
            self.news.add_chat(line);
        }
    }

    pub(super) fn change_identity(&mut self, player: PlayerId, change: IdentityChange) {
        match change {
            IdentityChange::Name(name) => {
                self.matches.rename(player, &name);
                self.invitations.rename(player, &name);
                self.rename_in_news(player, Some(&name));
                self.roster.edit(player, |identity| identity.player.name = name);
            }
            IdentityChange::Deleted => self.rename_in_news(player, None),
            IdentityChange::Merged { guest, identity: merged } => {
                self.roster.edit(player, |identity| *identity = *merged);
                for blocker in self.roster.blockers_of(guest) {
                    self.change_identity(blocker, IdentityChange::Block(player));
                }
            }
            IdentityChange::Settings(settings) => self.roster.edit(player, |identity| {
                identity.player.bot = settings.bot;
                identity.settings = *settings;
            }),
            IdentityChange::Learner(learner) => {
                self.roster.edit(player, |identity| identity.player.learner = learner)
            }
            IdentityChange::Block(other) => {
                self.invitations.turn_down(&self.roster, player, other);
                self.roster.edit(player, |identity| {
                    if !identity.blocked.contains(&other) {
                        identity.blocked.push(other);
                    }
                });
            }
            IdentityChange::Unblock(other) => {
                self.roster.edit(player, |identity| identity.blocked.retain(|id| *id != other));
            }
        }
    }

    /// Renames the player in the recent chat and results. Without a name, those are deleted.
    fn rename_in_news(&mut self, player: PlayerId, name: Option<&Name>) {
        self.news.rename_speaker(player, name);
        self.showcase.rename(player, name);
        self.news.mark_stale();
        self.request_featured_position(None);
    }

    /// Tells the players whom the parts have noted as affected by their changes. It follows every request and report.
    pub(super) fn flush(&mut self) {
        for change in self.take_changes() {
            if change.turn_in.is_none() {
                self.update_directory(change.player);
            }
            self.send_agenda(change);
            self.wake_waiters(change.player);
        }
        for session in self.roster.take_arrived() {
            self.show_lobby(session);
        }
    }

    /// Collects the parts' changes, without duplicates.
    fn take_changes(&mut self) -> Vec<Changed> {
        let mut changes = self.seeks.take_changed();
        if self.invitations.take_listing_changed() || !changes.is_empty() {
            self.news.mark_stale();
        }
        changes.extend(self.roster.take_changed());
        changes.extend(self.invitations.take_changed());
        changes.extend(self.matches.take_changed());
        changes.extend(self.listings.take_changed());
        changes.sort_unstable();
        changes.dedup();
        changes
    }

    /// Brings the player's row in the list of who is here up to date.
    fn update_directory(&mut self, player: PlayerId) {
        let seeking = || self.seeks.of(player).map(|seeker| Activity::Waiting(seeker.wanted.terms.game));
        let activity = self.whereabouts().table_activity(player).or_else(seeking).unwrap_or(Activity::Lobby);
        if self.roster.update_directory(player, activity) {
            self.news.mark_stale();
        }
    }

    /// Sends the player's agenda to those of their sessions that show it, and do not know of the change already.
    fn send_agenda(&self, change: Changed) {
        let mut agenda = None;
        for (_, online) in self.roster.sessions_of(change.player) {
            let knows_already = change.turn_in.is_some_and(|id| online.at == Location::Playing(id));
            if online.info.wants.snapshots && !knows_already {
                let agenda = agenda
                    .get_or_insert_with(|| SessionMessage::news(Event::Agenda(self.agenda(change.player))));
                online.info.mailbox.post(agenda.clone());
            }
        }
    }

    /// Subscribes a session that has arrived in the lobby to its news.
    fn show_lobby(&mut self, session: SessionId) {
        let Ok(online) = self.roster.session(session) else { return };
        if online.info.wants.snapshots && self.news.is_stale() && self.online() < FEW_PLAYERS {
            self.news.set_snapshot(self.snapshot());
        }
        self.news.subscribe(session, online);
    }
}
