//! Sessions coming, going and changing, and telling them of what has changed.

use std::sync::Arc;

use super::changes::Changed;
use super::open_matches::Departure;
use super::roster::OnlineSession;
use super::{FaceWants, IdentityChange, LobbyState, Location, SessionInfo};
use crate::mailbox::SessionId;
use crate::protocol::{Activity, ChatLine, Event, Identity, MatchId, Name, PlayerId, Refusal, Room};
use crate::table::SessionMessage;

/// Below this many players, a newcomer's first snapshot is made afresh, so that they are in it.
const FEW_PLAYERS: usize = 200;

impl LobbyState {
    pub(super) fn enter(
        &mut self,
        session: SessionId,
        info: SessionInfo,
        identity: Identity,
    ) -> Arc<Identity> {
        let identity = self.roster.add(session, info, identity);
        self.repeat_invitations(session);
        identity
    }

    fn repeat_invitations(&self, session: SessionId) {
        let Ok(online) = self.roster.session(session) else { return };
        for invitation in self.pending.invitations_to(online.player) {
            online.info.mailbox.post(SessionMessage::news(Event::Invite(invitation)));
        }
    }

    pub(super) fn leave(&mut self, session: SessionId) {
        self.news.unsubscribe(session);
        let Some(OnlineSession { player, at, .. }) = self.roster.remove(session) else { return };
        self.withdraw_absent(player, session);
        self.depart(player, at, false);
        if player.is_guest() && self.roster.player(player).is_none() {
            self.matches.release(player);
        }
    }

    pub(super) fn moved(&mut self, session: SessionId, to: Location) {
        let Ok(online) = self.roster.session_mut(session) else { return };
        let player = online.player;
        let from = std::mem::replace(&mut online.at, to);
        if from == to {
            return;
        }
        if from == Location::Lobby {
            online.heard = self.news.unsubscribe(session);
        }
        if to == Location::Lobby {
            self.roster.arrived.push(session);
        }
        self.depart(player, from, true);
    }

    fn depart(&mut self, player: PlayerId, from: Location, on_purpose: bool) {
        if let Location::Playing(id) = from {
            self.matches.set_departure(id, player, Departure { at: self.services.store.now(), on_purpose });
        }
    }

    pub(super) fn change_face(&mut self, session: SessionId, wants: FaceWants) -> Result<(), Refusal> {
        let online = self.roster.session_mut(session)?;
        online.info.wants = wants;
        online.heard = 0;
        if online.at == Location::Lobby {
            self.roster.arrived.push(session);
        }
        self.repeat_invitations(session);
        Ok(())
    }

    pub(super) fn follow(&mut self, session: SessionId) -> Result<Vec<MatchId>, Refusal> {
        let online = self.roster.session_mut(session)?;
        online.follows = true;
        Ok(self.matches.of(online.player).map(|open| open.setup.id).collect())
    }

    pub(super) fn catch_up(&self, session: SessionId) {
        let Ok(online) = self.roster.session(session) else { return };
        let snapshot = (online.at == Location::Lobby).then(|| self.news.snapshot_event());
        let events = snapshot.into_iter().chain([self.agenda(online.player)]).collect();
        online.info.mailbox.post(SessionMessage::Events { table: None, events });
    }

    pub(super) fn say(&mut self, session: SessionId, text: Arc<str>) -> Result<(), Refusal> {
        let speaker = &self.roster.identity(session)?.player;
        let sender = speaker.id;
        let from = speaker.name.clone();
        self.news
            .say(session, ChatLine { sender, from, text, room: Room::Lobby, earlier: false, is_deed: false });
        Ok(())
    }

    pub(super) fn change_identity(&mut self, player: PlayerId, change: IdentityChange) {
        match change {
            IdentityChange::Name(name) => {
                self.matches.rename(player, &name);
                self.pending.rename(player, &name);
                self.rename_in_news(player, Some(&name));
                self.roster.edit(player, |it| it.player.name = name);
            }
            IdentityChange::Deleted => self.rename_in_news(player, None),
            IdentityChange::Settings(settings) => {
                self.roster.edit(player, |it| (it.player.bot, it.settings) = (settings.bot, *settings));
            }
            IdentityChange::Learner(learner) => self.roster.edit(player, |it| it.player.learner = learner),
            IdentityChange::Block(other) => {
                self.step_out_of(player, |pending| pending.host.player.id == other);
                self.roster.edit(player, |it| {
                    if !it.blocked.contains(&other) {
                        it.blocked.push(other);
                    }
                });
            }
            IdentityChange::Unblock(other) => {
                self.roster.edit(player, |it| it.blocked.retain(|id| *id != other))
            }
        }
    }

    /// Without a name, all that the lobby shows of the player's past is dropped.
    fn rename_in_news(&mut self, player: PlayerId, name: Option<&Name>) {
        self.news.rename_speaker(player, name);
        self.showcase.rename(player, name);
        self.news.snapshot_is_old = true;
        self.follow_best_match(None);
    }

    /// Tells whomever the parts have noted as concerned by their changes. It follows every request and report.
    pub(super) fn flush(&mut self) {
        self.news.snapshot_is_old |=
            std::mem::take(&mut self.pending.listed_changed) || !self.seeks.changed.is_empty();
        let parts = [
            &mut self.roster.changed,
            &mut self.pending.changed,
            &mut self.seeks.changed,
            &mut self.matches.changed,
            &mut self.listings.changed,
        ];
        let mut changed: Vec<_> = parts.into_iter().flat_map(std::mem::take).collect();
        changed.sort_unstable();
        changed.dedup();
        for Changed { player, turn_in } in changed {
            if turn_in.is_none() {
                self.news.snapshot_is_old |= self.roster.list(player, self.activity(player));
            }
            let mut message = None;
            for (_, online) in self.roster.sessions_of(player) {
                if online.info.wants.snapshots && turn_in.is_none_or(|id| online.at != Location::Playing(id))
                {
                    let agenda = message.get_or_insert_with(|| SessionMessage::news(self.agenda(player)));
                    online.info.mailbox.post(agenda.clone());
                }
            }
        }
        for session in std::mem::take(&mut self.roster.arrived) {
            let Ok(online) = self.roster.session(session) else { continue };
            if online.info.wants.snapshots && self.news.snapshot_is_old && self.online() < FEW_PLAYERS {
                self.news.snapshot = self.snapshot();
            }
            self.news.subscribe(session, online);
        }
    }

    fn activity(&self, player: PlayerId) -> Activity {
        let game = |id| self.matches.get(id).map(|open| open.setup.terms.game);
        let at_table = self.roster.sessions_of(player).filter_map(|(_, online)| match online.at {
            Location::Lobby => None,
            Location::Playing(id) => game(id).map(Activity::Playing),
            Location::Watching(id) => game(id).map(Activity::Watching),
        });
        at_table
            .max_by_key(|activity| matches!(activity, Activity::Playing(_)))
            .or_else(|| self.seeks.of(player).map(|seeker| Activity::Waiting(seeker.wanted.terms.game)))
            .unwrap_or(Activity::Lobby)
    }
}
