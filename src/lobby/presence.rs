//! Coming, going, and the pictures of it that sessions are sent.

use std::sync::Arc;

use tokio::time::Instant;

use super::roster::Visit;
use super::{Caller, Change, Kick, State, Whereabouts};
use crate::post::Ticket;
use crate::protocol::{Activity, Agenda, Event, Identity, LobbySnapshot, PlayerId, Refusal, Seek};
use crate::table::Note;

const LIVE_SHOWN: usize = 50;
const SEEKS_SHOWN: usize = 12;
/// Below this many players, a newcomer's first picture is made afresh, so that they are in it.
const SMALL_CROWD: usize = 200;

impl State {
    pub(super) fn enter(&mut self, session: Ticket, caller: Caller) -> (Arc<Identity>, usize) {
        let Caller { identity, mailbox, pace, wants_pictures, address, origin, key, server } = caller;
        let player = identity.player.id;
        for invitation in self.gatherings.invitations_to(player) {
            mailbox.post(Note::news(Event::Invite(invitation)));
        }
        let at = Whereabouts::Lobby;
        let visit =
            Visit { player, mailbox, pace, wants_pictures, address, origin, key, server, at, heard: 0 };
        let identity = self.roster.add(session, visit, identity);
        self.relist(player);
        self.come_to_lobby(session);
        (identity, self.roster.size().0)
    }

    pub(super) fn leave(&mut self, session: Ticket) {
        // While still on the roster, so that those who are told get the right name.
        self.abandon_offers(session);
        self.audience.remove(session);
        let Some(visit) = self.roster.remove(session) else { return };
        if let Whereabouts::Playing(id) = visit.at {
            self.register.note_departure(id, visit.player, false, self.hall.store.now());
        }
        // A guest who changes faces enters anew before the old session leaves.
        if visit.player.is_guest() && self.roster.member(visit.player).is_none() {
            self.register.release(visit.player);
        }
        self.relist(visit.player);
    }

    pub(super) fn moved(&mut self, session: Ticket, to: Whereabouts) {
        let said = self.chat.said;
        let Some(visit) = self.roster.visit_mut(session) else { return };
        let (player, from) = (visit.player, std::mem::replace(&mut visit.at, to));
        match from {
            _ if from == to => return,
            Whereabouts::Lobby => {
                visit.heard = said;
                self.audience.remove(session);
            }
            Whereabouts::Playing(id) => self.register.note_departure(id, player, true, self.hall.store.now()),
            Whereabouts::Watching(_) => {}
        }
        self.relist(player);
        if to == Whereabouts::Lobby {
            self.come_to_lobby(session);
        }
    }

    fn come_to_lobby(&mut self, session: Ticket) {
        let Some(visit) = self.roster.visit(session) else { return };
        let (mailbox, wants_pictures, heard) = (visit.mailbox.clone(), visit.wants_pictures, visit.heard);
        if wants_pictures {
            if self.crowd_is_stale && self.roster.size().0 < SMALL_CROWD {
                self.crowd = self.draw_crowd();
            }
            self.catch_up(session);
            mailbox.post(Note::Events { table: None, events: self.chat.since(heard).collect() });
        }
        self.audience.add(session, mailbox, wants_pictures);
    }

    pub(super) fn catch_up(&self, session: Ticket) {
        let Some(visit) = self.roster.visit(session) else { return };
        let crowd = (visit.at == Whereabouts::Lobby).then(|| Event::LobbySnapshot(Arc::clone(&self.crowd)));
        let events = crowd.into_iter().chain([self.desk(visit.player)]).collect();
        visit.mailbox.post(Note::Events { table: None, events });
    }

    pub(super) fn change(&mut self, player: PlayerId, change: Change) {
        if let Change::Name(name) = &change {
            self.register.rename(player, name);
            self.gatherings.rename(player, name);
        }
        if let Change::Block(other, true) = change {
            self.decline_all_from(player, other);
        }
        self.roster.edit(player, |identity| match change {
            Change::Name(name) => identity.player.name = name,
            Change::Settings(settings) => {
                (identity.player.bot, identity.settings) = (settings.bot, *settings)
            }
            Change::Block(other, blocked) => {
                identity.blocked.retain(|id| *id != other);
                identity.blocked.extend(blocked.then_some(other));
            }
        });
        self.relist(player);
    }

    pub(super) fn kick(&self, whom: &Kick, reason: &Refusal) -> usize {
        let is_meant = |visit: &&Visit| match whom {
            Kick::Player(player) => visit.player == *player,
            Kick::Network(network) => network.contains(&visit.address),
            Kick::Key(key) => visit.key.as_ref() == Some(key),
        };
        self.roster.visits().filter(is_meant).map(|visit| visit.mailbox.dismiss(reason.clone())).count()
    }

    /// Brings the player's row in the list up to date.
    pub(super) fn relist(&mut self, player: PlayerId) {
        let game = |id| self.register.get(id).map(|entry| entry.setup.terms.game);
        let doing = |(_, visit): (Ticket, &Visit)| match visit.at {
            Whereabouts::Lobby => None,
            Whereabouts::Playing(id) => game(id).map(Activity::Playing),
            Whereabouts::Watching(id) => game(id).map(Activity::Watching),
        };
        let at_table = self.roster.visits_of(player).filter_map(doing);
        let activity = at_table
            .max_by_key(|activity| matches!(activity, Activity::Playing(_)))
            .or_else(|| self.seeking(player).map(Activity::Waiting));
        self.crowd_is_stale |= self.roster.list(player, activity.unwrap_or(Activity::Lobby));
    }

    pub(super) fn publish(&mut self) {
        (self.crowd_is_stale, self.published) = (false, Instant::now());
        self.crowd = self.draw_crowd();
        self.audience.show(Note::news(Event::LobbySnapshot(Arc::clone(&self.crowd))));
    }

    fn draw_crowd(&self) -> Arc<LobbySnapshot> {
        let seek = |(session, game): &(Ticket, _)| {
            let player = &self.roster.identity(*session).ok()?.player;
            Some(Seek { name: player.name.clone(), game: *game, rating: player.rating(*game) })
        };
        Arc::new(LobbySnapshot {
            people: self.roster.people().cloned().collect(),
            seeks: self.seeks.iter().filter_map(seek).take(SEEKS_SHOWN).collect(),
            live: self.live_matches().take(LIVE_SHOWN).collect(),
        })
    }

    fn desk(&self, player: PlayerId) -> Event {
        Event::Agenda(Arc::new(Agenda {
            invitations: self.gatherings.invitations_to(player).collect(),
            pending: self.gatherings.pending_for(player).collect(),
            seeking: self.seeking(player),
            matches: self.register.matches_of(player),
        }))
    }

    pub(super) fn send_desk(&self, player: PlayerId) {
        self.send_desk_unless(player, |_| false);
    }

    pub(super) fn send_desk_unless(&self, player: PlayerId, skip: impl Fn(Whereabouts) -> bool) {
        let mut note = None;
        for (_, visit) in self.roster.visits_of(player).filter(|(_, it)| it.wants_pictures && !skip(it.at)) {
            visit.mailbox.post(note.get_or_insert_with(|| Note::news(self.desk(player))).clone());
        }
    }
}
