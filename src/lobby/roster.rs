//! Who is here: players, their sessions and their names.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::Arc;

use super::Whereabouts;
use crate::post::{Mailbox, Ticket};
use crate::protocol::{
    Activity, Address, Answer, ErrorCode, Event, Identity, Name, Paging, Person, PlayerId, Refusal,
};
use crate::table::{Note, Pace};

#[derive(Default)]
pub(super) struct Roster {
    visits: HashMap<Ticket, Visit>,
    members: HashMap<PlayerId, Member>,
    /// By [`Name::key`].
    bearers: HashMap<String, PlayerId>,
    /// By [`Name::spelling`].
    listed: BTreeMap<String, Arc<Person>>,
    /// The key of the name that a session is trying for, and whether it is a guest.
    holds: HashMap<Ticket, (String, bool)>,
}

/// One session.
pub(super) struct Visit {
    pub(super) player: PlayerId,
    pub(super) mailbox: Mailbox<Note>,
    pub(super) pace: Pace,
    pub(super) wants_pictures: bool,
    pub(super) address: IpAddr,
    pub(super) origin: Option<IpAddr>,
    pub(super) key: Option<String>,
    pub(super) server: Address,
    pub(super) at: Whereabouts,
    /// How many lines of the lobby's chat had been said when it last left the lobby.
    pub(super) heard: u64,
}

/// One player, however many times connected.
pub(super) struct Member {
    pub(super) identity: Arc<Identity>,
    /// Oldest first.
    pub(super) sessions: Vec<Ticket>,
}

impl Roster {
    pub(super) fn size(&self) -> (usize, usize) {
        (self.members.len(), self.visits.len())
    }

    pub(super) fn visit(&self, session: Ticket) -> Option<&Visit> {
        self.visits.get(&session)
    }

    pub(super) fn visit_mut(&mut self, session: Ticket) -> Option<&mut Visit> {
        self.visits.get_mut(&session)
    }

    pub(super) fn visits(&self) -> impl Iterator<Item = &Visit> {
        self.visits.values()
    }

    pub(super) fn visits_of(&self, player: PlayerId) -> impl DoubleEndedIterator<Item = (Ticket, &Visit)> {
        let sessions = self.members.get(&player).into_iter().flat_map(|member| &member.sessions);
        sessions.filter_map(|session| Some((*session, self.visits.get(session)?)))
    }

    pub(super) fn member(&self, player: PlayerId) -> Option<&Member> {
        self.members.get(&player)
    }

    pub(super) fn identity(&self, session: Ticket) -> Result<Arc<Identity>, Refusal> {
        let member = self.visit(session).and_then(|visit| self.member(visit.player));
        member
            .map(|it| Arc::clone(&it.identity))
            .ok_or_else(|| ErrorCode::Busy.because("You are not signed in."))
    }

    pub(super) fn named(&self, name: &Name) -> Option<&Member> {
        self.member(*self.bearers.get(name.key())?)
    }

    pub(super) fn people(&self) -> impl Iterator<Item = &Arc<Person>> {
        self.listed.values()
    }

    pub(super) fn who(&self, search: Option<&str>, page: Paging) -> Answer {
        let search = search.map(str::to_lowercase).unwrap_or_default();
        let matches = |name: &Name| search.is_empty() || name.as_str().to_lowercase().contains(&search);
        let found = self.people().filter(|person| matches(&person.player.name));
        Answer::Who { players: page.of(found.cloned()), online: self.members.len() }
    }

    pub(super) fn tell(&self, player: PlayerId, event: Event) {
        self.post(player, &Note::news(event));
    }

    pub(super) fn post(&self, player: PlayerId, note: &Note) {
        self.visits_of(player).for_each(|(_, visit)| visit.mailbox.post(note.clone()));
    }

    /// A player who is here already keeps the identity that their other sessions have.
    pub(super) fn add(&mut self, session: Ticket, visit: Visit, identity: Identity) -> Arc<Identity> {
        let newcomer = || Member { identity: Arc::new(identity), sessions: Vec::new() };
        let member = self.members.entry(visit.player).or_insert_with(newcomer);
        member.sessions.push(session);
        self.visits.insert(session, visit);
        self.holds.remove(&session);
        Arc::clone(&member.identity)
    }

    pub(super) fn remove(&mut self, session: Ticket) -> Option<Visit> {
        self.holds.remove(&session);
        let visit = self.visits.remove(&session)?;
        let member = self.members.get_mut(&visit.player)?;
        member.sessions.retain(|other| *other != session);
        if member.sessions.is_empty() {
            self.unlist(visit.player);
            self.members.remove(&visit.player);
        }
        Some(visit)
    }

    /// The player must be listed again afterwards, since their name may change.
    pub(super) fn edit(&mut self, player: PlayerId, edit: impl FnOnce(&mut Identity)) {
        self.unlist(player);
        let Some(member) = self.members.get_mut(&player) else { return };
        edit(Arc::make_mut(&mut member.identity));
        let note = Note::Identity(Arc::clone(&member.identity));
        self.post(player, &note);
    }

    fn unlist(&mut self, player: PlayerId) {
        let Some(member) = self.members.get(&player) else { return };
        let name = &member.identity.player.name;
        // Two players can swap names in the store before the lobby has heard of both changes.
        if self.bearers.get(name.key()) == Some(&player) {
            self.bearers.remove(name.key());
        }
        let spelling: String = name.spelling().collect();
        if self.listed.get(&spelling).is_some_and(|person| person.player.id == player) {
            self.listed.remove(&spelling);
        }
    }

    /// Says whether the list changed.
    pub(super) fn list(&mut self, player: PlayerId, activity: Activity) -> bool {
        let Some(member) = self.members.get(&player) else { return true };
        let person = Person { player: member.identity.player.clone(), activity };
        let spelling: String = person.player.name.spelling().collect();
        let changed = self.listed.get(&spelling).is_none_or(|listed| **listed != person);
        if changed {
            self.bearers.insert(person.player.name.key().to_owned(), player);
            self.listed.insert(spelling, Arc::new(person));
        }
        changed
    }

    /// Between two accounts the store decides; the lobby settles only what involves a guest.
    pub(super) fn hold_name(&mut self, session: Ticket, name: &Name, guest: bool) -> bool {
        let asker = self.visit(session).map(|visit| visit.player);
        let bearer = self.bearers.get(name.key()).copied().filter(|id| Some(*id) != asker);
        let mut rivals =
            self.holds.iter().filter(|(holder, (key, _))| **holder != session && key == name.key());
        let taken =
            bearer.is_some_and(|id| guest || id.is_guest()) || rivals.any(|(_, hold)| guest || hold.1);
        if !taken {
            self.holds.insert(session, (name.key().to_owned(), guest));
        }
        !taken
    }

    pub(super) fn release_name(&mut self, session: Ticket) {
        self.holds.remove(&session);
    }
}
