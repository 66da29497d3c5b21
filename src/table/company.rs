//! Who is at a table: coming, going and talking.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use tokio::time::Instant;

use super::{Note, Pace, Place, Table, Visitor, not_at_table};
use crate::post::{Audience, Ticket};
use crate::protocol::{Cause, ChatLine, Event, MatchId, Name, NoticeKind, Player, Refusal, Room, SeatCode};
use crate::scoresheet::{Owner, Setup, Uptime};

const NAMED_WATCHERS: usize = 5;
const CHAT_KEPT: usize = 20;
/// Spectators who come and go within this time cost the players one redraw.
const WATCHER_NEWS: Duration = Duration::from_millis(400);

pub(super) struct Company {
    id: MatchId,
    /// Each with the ticket of its place: a session that sits down again must not be removed by its old one.
    players: Vec<(Ticket, Visitor)>,
    spectators: BTreeMap<Ticket, (Ticket, Visitor)>,
    pub(super) audience: Audience<Note>,
    guests_gone: Vec<(SeatCode, Uptime)>,
    /// Each seat's owner as last seen here.
    pub(super) known: Vec<Option<Player>>,
    chat: VecDeque<ChatLine>,
    watcher_news: Option<Instant>,
}

impl Company {
    pub(super) fn new(setup: &Setup, mut guests_gone: Vec<(SeatCode, Uptime)>, now: Uptime) -> Self {
        for seat in &setup.seats {
            if let Owner::Guest(code) = seat.owner
                && guests_gone.iter().all(|(gone, _)| *gone != code)
            {
                guests_gone.push((code, now));
            }
        }
        Self {
            id: setup.id,
            players: Vec::new(),
            spectators: BTreeMap::new(),
            audience: Audience::new(),
            guests_gone,
            known: vec![None; setup.seats.len()],
            chat: VecDeque::new(),
            watcher_news: None,
        }
    }

    pub(super) fn players(&self) -> impl Iterator<Item = &Visitor> {
        self.players.iter().map(|(_, visitor)| visitor)
    }

    pub(super) fn everybody(&self) -> impl Iterator<Item = &Visitor> {
        self.players().chain(self.spectators.values().map(|(_, visitor)| visitor))
    }

    pub(super) fn get(&self, session: Ticket) -> Option<&Visitor> {
        let watcher = || self.spectators.get(&session).map(|(_, visitor)| visitor);
        self.players().find(|visitor| visitor.session == session).or_else(watcher)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.players.is_empty() && self.spectators.is_empty()
    }

    pub(super) fn has(&self, owner: Owner) -> bool {
        self.players().any(|visitor| visitor.owner == Some(owner))
    }

    pub(super) fn wants(&self, pace: Pace) -> bool {
        self.players().any(|visitor| visitor.pace == pace)
    }

    pub(super) fn guests_gone(&self) -> &[(SeatCode, Uptime)] {
        &self.guests_gone
    }

    pub(super) fn spectator_count(&self) -> usize {
        self.spectators.len()
    }

    pub(super) fn watcher_names(&self) -> Vec<Name> {
        self.spectators
            .values()
            .take(NAMED_WATCHERS)
            .map(|(_, visitor)| visitor.player.name.clone())
            .collect()
    }

    pub(super) fn due(&self) -> Option<Instant> {
        [self.audience.due(), self.watcher_news].into_iter().flatten().min()
    }

    /// Does what is due, and says whether the players should hear of a change among the spectators.
    pub(super) fn catch_up(&mut self, now: Instant) -> bool {
        if self.audience.due().is_some_and(|due| due <= now) {
            self.audience.serve_batch();
        }
        self.watcher_news.take_if(|due| *due <= now).is_some()
    }

    /// Tells the players, except those who hold the seats of `but`.
    pub(super) fn tell_players(&self, but: Option<Owner>, event: Event) {
        let note = Note::from_table(self.id, [event]);
        self.players().filter(|it| it.owner != but).for_each(|it| it.mailbox.post(note.clone()));
    }

    fn add(&mut self, place: Ticket, visitor: Visitor) {
        self.remove(visitor.session);
        if let Some(owner) = visitor.owner {
            self.guests_gone.retain(|(code, _)| Owner::Guest(*code) != owner);
            self.players.push((place, visitor));
        } else {
            self.audience.add(visitor.session, visitor.mailbox.clone(), visitor.pace == Pace::Followable);
            self.spectators.insert(visitor.session, (place, visitor));
            self.watchers_changed();
        }
    }

    fn remove(&mut self, session: Ticket) {
        self.players.retain(|(_, visitor)| visitor.session != session);
        if self.spectators.remove(&session).is_some() {
            self.audience.remove(session);
            self.watchers_changed();
        }
    }

    fn watchers_changed(&mut self) {
        self.watcher_news.get_or_insert_with(|| Instant::now() + WATCHER_NEWS);
    }
}

impl Drop for Company {
    /// A table that ends in good order is empty.
    fn drop(&mut self) {
        self.everybody().for_each(|visitor| visitor.mailbox.post(Note::TableLost(self.id)));
    }
}

impl Table {
    /// Seats the first company of a new match, so that each finds the others already there.
    pub(super) fn seat_all(&mut self, visitors: Vec<Visitor>) {
        visitors.into_iter().for_each(|visitor| self.give_place(visitor));
        self.announce(Cause::Arrived, None, &[]);
    }

    pub(super) fn admit(&mut self, visitor: Visitor) {
        let returning = visitor.owner.filter(|owner| !self.company.has(*owner));
        self.give_place(visitor.clone());
        let mut events = vec![self.state_for(visitor.owner, Cause::Arrived)];
        events.extend(self.standing_offer(visitor.owner).into_iter().chain(self.over_event()));
        // One who returns is told with everybody else, below.
        events.extend(self.trouble().filter(|_| returning.is_none()));
        if visitor.pace == Pace::Followable {
            let audible =
                self.company.chat.iter().filter(|it| it.room == Room::Table || visitor.owner.is_none());
            events.extend(audible.map(|line| Event::Chat(ChatLine { earlier: true, ..line.clone() })));
        }
        visitor.mailbox.post(Note::from_table(self.handle.id, events));
        if let Some(owner) = returning {
            let news = format!("{} is back at the table.", visitor.player.name);
            self.company.tell_players(Some(owner), NoticeKind::Presence.saying(news));
            self.refresh();
        }
    }

    fn give_place(&mut self, visitor: Visitor) {
        let place = Place {
            table: self.handle.clone(),
            session: visitor.session,
            ticket: Ticket::next(),
            on_purpose: AtomicBool::new(false),
            game: self.sheet.setup.terms.game,
            watching: visitor.owner.is_none(),
        };
        if let Some(owner) = visitor.owner {
            self.recognise(owner, &visitor.player);
        }
        let mailbox = visitor.mailbox.clone();
        self.company.add(place.ticket, visitor);
        mailbox.post(Note::Seated(Arc::new(place)));
    }

    fn recognise(&mut self, owner: Owner, player: &Player) {
        let setup = Arc::clone(&self.sheet.setup);
        for seat in setup.seats_of(owner).map(|seat| seat.index()).filter(|seat| !setup.seats[*seat].local) {
            self.company.known[seat] = Some(player.clone());
            if matches!(owner, Owner::Account(_)) && setup.seats[seat].name != player.name {
                Arc::make_mut(&mut self.sheet.setup).seats[seat].name = player.name.clone();
            }
        }
    }

    pub(super) fn see_out(&mut self, session: Ticket, place: Ticket, on_purpose: bool) {
        let mut places = self.company.players.iter().chain(self.company.spectators.get(&session));
        let Some((_, visitor)) = places.find(|(ticket, _)| *ticket == place).cloned() else { return };
        self.company.remove(session);
        let Some(owner) = visitor.owner.filter(|owner| !self.company.has(*owner)) else { return };
        if let Owner::Guest(code) = owner {
            self.company.guests_gone.push((code, self.hall.store.now()));
        }
        let name = self.name_of(owner);
        let news = match (on_purpose, &self.outcome) {
            (_, Some(_)) => format!("{name} has left the table."),
            (true, None) => format!("{name} has left the table. Their seat is kept."),
            (false, None) => format!("{name} has disconnected. Their seat is kept."),
        };
        self.company.tell_players(Some(owner), NoticeKind::Presence.saying(news));
        self.drop_rematch(owner);
        self.refresh();
    }

    pub(super) async fn update_player(&mut self, session: Ticket, player: Player) {
        let company = &mut self.company;
        let everybody = company.players.iter_mut().chain(company.spectators.get_mut(&session));
        let Some((_, visitor)) = everybody.into_iter().find(|(_, it)| it.session == session) else { return };
        let renamed = std::mem::replace(&mut visitor.player, player.clone()).name != player.name;
        let Some(owner) = visitor.owner else { return };
        self.recognise(owner, &player);
        let own_seat =
            self.sheet.setup.seats_of(owner).find(|seat| !self.sheet.setup.seats[seat.index()].local);
        if let (Owner::Guest(_), Some(seat), true) = (owner, own_seat, renamed)
            && self.hall.store.rename_seat(self.handle.id, seat, player.name.clone()).await.is_ok()
        {
            Arc::make_mut(&mut self.sheet.setup).seats[seat.index()].name = player.name;
        }
        self.refresh();
    }

    /// Spectators hear the players. The players hear spectators only once the match is over.
    pub(super) fn say(&mut self, session: Ticket, text: Arc<str>) -> Result<(), Refusal> {
        let speaker = self.company.get(session).ok_or_else(not_at_table)?;
        let room =
            if speaker.owner.is_some() || self.outcome.is_some() { Room::Table } else { Room::Spectators };
        let line = ChatLine {
            sender: speaker.player.id,
            from: speaker.player.name.clone(),
            text,
            room,
            earlier: false,
        };
        if room == Room::Table {
            self.company.tell_players(None, Event::Chat(line.clone()));
        }
        self.company.audience.tell(Note::from_table(self.handle.id, [Event::Chat(line.clone())]));
        self.company.audience.serve(session);
        if self.company.chat.len() == CHAT_KEPT {
            self.company.chat.pop_front();
        }
        self.company.chat.push_back(line);
        Ok(())
    }
}
