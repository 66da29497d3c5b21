//! Every unfinished match, awake or asleep, and the finished ones that somebody is still at.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::net::IpAddr;
use std::sync::Arc;

use tokio::time::Instant;

use crate::protocol::{JoinCode, MatchId, Name, OwnMatch, PlayerId, SeatCode};
use crate::scoresheet::{Owner, Setup, Uptime};
use crate::table::{Standing, TableHandle};

/// How many finished matches are remembered for guests who were away at the end.
const ENDINGS_KEPT: usize = 1000;

/// What makes a match worth watching: people before computers, then their ratings, then its crowd.
pub(super) type Appeal = Reverse<(bool, i32, usize)>;

#[derive(Default)]
pub(super) struct Register {
    entries: HashMap<MatchId, Entry>,
    /// Unfinished matches only.
    by_player: HashMap<PlayerId, Vec<MatchId>>,
    by_join_code: HashMap<JoinCode, MatchId>,
    by_seat_code: HashMap<SeatCode, MatchId>,
    pub(super) live: BTreeSet<(Appeal, MatchId)>,
    missed_endings: VecDeque<Arc<Setup>>,
    /// How many unfinished matches were begun from each network since the server started.
    by_origin: HashMap<IpAddr, usize>,
    unfinished: usize,
    timed: usize,
}

pub(super) struct Entry {
    pub(super) setup: Arc<Setup>,
    pub(super) holders: Vec<Holder>,
    pub(super) standing: Standing,
    pub(super) table: Option<TableHandle>,
    pub(super) over: bool,
    origin: Option<IpAddr>,
    /// Its place in the list of live matches.
    pub(super) appeal: Option<Appeal>,
    /// When the lobby will wake it.
    pub(super) alarm: Option<Instant>,
}

/// The player who may sit in an owner's seats.
pub(super) struct Holder {
    pub(super) player: PlayerId,
    pub(super) owner: Owner,
    /// When they last left the table, and whether they meant to.
    pub(super) departure: Option<(Uptime, bool)>,
}

impl Entry {
    pub(super) fn holder(&self, player: PlayerId) -> Option<&Holder> {
        self.holders.iter().find(|holder| holder.player == player)
    }

    pub(super) fn to_move(&self) -> Option<PlayerId> {
        let owner = self.setup.owner(self.standing.turn?)?;
        self.holders.iter().find(|holder| holder.owner == owner).map(|holder| holder.player)
    }

    fn as_seen_by(&self, player: PlayerId) -> OwnMatch {
        let own = self.holder(player).map(|holder| holder.owner);
        let others = self.setup.seats.iter().filter(|seat| seat.local || Some(seat.owner) != own);
        OwnMatch {
            id: self.setup.id,
            terms: self.setup.terms,
            opponents: others.map(|seat| seat.name.clone()).collect(),
            your_move: self.to_move() == Some(player),
            solo: self.setup.is_solo(),
        }
    }
}

impl Register {
    pub(super) fn unfinished(&self) -> usize {
        self.unfinished
    }

    pub(super) fn awake(&self) -> usize {
        self.entries.values().filter(|entry| entry.table.is_some()).count()
    }

    pub(super) fn begun_from(&self, origin: IpAddr) -> usize {
        self.by_origin.get(&origin).copied().unwrap_or_default()
    }

    /// Counts a new match against the network that it was begun from.
    pub(super) fn charge(&mut self, id: MatchId, origin: Option<IpAddr>) {
        if let (Some(entry), Some(origin)) = (self.entries.get_mut(&id), origin) {
            entry.origin = Some(origin);
            *self.by_origin.entry(origin).or_default() += 1;
        }
    }

    pub(super) fn has_timed_match(&self) -> bool {
        self.timed > 0
    }

    pub(super) fn has_code(&self, code: JoinCode) -> bool {
        self.by_join_code.contains_key(&code)
    }

    pub(super) fn get(&self, id: MatchId) -> Option<&Entry> {
        self.entries.get(&id)
    }

    pub(super) fn get_mut(&mut self, id: MatchId) -> Option<&mut Entry> {
        self.entries.get_mut(&id)
    }

    pub(super) fn with_join_code(&self, code: JoinCode) -> Option<&Entry> {
        self.get(*self.by_join_code.get(&code)?)
    }

    pub(super) fn with_seat_code(&self, code: SeatCode) -> Option<MatchId> {
        self.by_seat_code.get(&code).copied()
    }

    pub(super) fn missed_ending(&self, code: SeatCode) -> Option<Arc<Setup>> {
        self.missed_endings.iter().rfind(|setup| setup.seats_of(Owner::Guest(code)).next().is_some()).cloned()
    }

    /// The player's unfinished matches.
    pub(super) fn of(&self, player: PlayerId) -> impl Iterator<Item = &Entry> {
        self.by_player.get(&player).into_iter().flatten().filter_map(|id| self.get(*id))
    }

    /// Their move first, then those against people, then the most recent.
    pub(super) fn matches_of(&self, player: PlayerId) -> Vec<OwnMatch> {
        let mut matches: Vec<_> =
            self.of(player).map(|it| (it.as_seen_by(player), it.standing.last_move)).collect();
        matches.sort_by_key(|(own, last_move)| (!own.your_move, own.solo, Reverse(*last_move)));
        matches.into_iter().map(|(own, _)| own).collect()
    }

    /// Accounts hold their own seats; `holders` need only name those who hold a guest's.
    pub(super) fn insert(
        &mut self,
        setup: Arc<Setup>,
        holders: &[(PlayerId, Owner)],
        now: Uptime,
    ) -> &mut Entry {
        let id = setup.id;
        self.unfinished += 1;
        self.timed += usize::from(setup.terms.clock.is_some());
        self.by_join_code.extend(setup.join_code.map(|code| (code, id)));
        self.revisit(Arc::clone(&setup)).over = false;
        for seat in &setup.seats {
            match seat.owner {
                Owner::Account(account) => self.hold(id, PlayerId::Account(account), seat.owner),
                Owner::Guest(code) => drop(self.by_seat_code.insert(code, id)),
                Owner::Computer(_) | Owner::Deleted => {}
            }
        }
        holders.iter().for_each(|(player, owner)| self.hold(id, *player, *owner));
        let entry = self.revisit(setup);
        entry.standing.last_move = now;
        entry
    }

    /// The entry of a match, which is taken to be finished if there is none.
    pub(super) fn revisit(&mut self, setup: Arc<Setup>) -> &mut Entry {
        self.entries.entry(setup.id).or_insert_with(|| Entry {
            setup,
            holders: Vec::new(),
            standing: Standing::default(),
            table: None,
            over: true,
            origin: None,
            appeal: None,
            alarm: None,
        })
    }

    /// Gives the owner's seats to this player, in place of any other.
    pub(super) fn hold(&mut self, id: MatchId, player: PlayerId, owner: Owner) {
        let Some(entry) = self.entries.get_mut(&id) else { return };
        for former in entry.holders.extract_if(.., |holder| holder.owner == owner) {
            unindex(&mut self.by_player, former.player, id);
        }
        entry.holders.push(Holder { player, owner, departure: None });
        if !entry.over {
            self.by_player.entry(player).or_default().push(id);
        }
    }

    /// A guest's visit has ended: only their seat codes lead back to their matches now.
    pub(super) fn release(&mut self, player: PlayerId) {
        for id in self.by_player.remove(&player).unwrap_or_default() {
            if let Some(entry) = self.entries.get_mut(&id) {
                entry.holders.retain(|holder| holder.player != player);
            }
        }
    }

    pub(super) fn note_departure(&mut self, id: MatchId, player: PlayerId, on_purpose: bool, now: Uptime) {
        let holders = self.entries.get_mut(&id).into_iter().flat_map(|entry| &mut entry.holders);
        holders.filter(|it| it.player == player).for_each(|it| it.departure = Some((now, on_purpose)));
    }

    pub(super) fn rename(&mut self, player: PlayerId, name: &Name) {
        for id in self.by_player.get(&player).into_iter().flatten() {
            let Some(entry) = self.entries.get_mut(id) else { continue };
            let owner = entry.holder(player).map(|holder| holder.owner);
            let seats = Arc::make_mut(&mut entry.setup).seats.iter_mut();
            seats
                .filter(|seat| Some(seat.owner) == owner && !seat.local)
                .for_each(|seat| seat.name = name.clone());
        }
    }

    /// Says whether the match was unfinished until now.
    pub(super) fn finish(&mut self, id: MatchId) -> bool {
        let Some(entry) = self.entries.get_mut(&id).filter(|entry| !entry.over) else { return false };
        entry.over = true;
        self.unfinished -= 1;
        if let Some(origin) = entry.origin.take()
            && let Some(count) = self.by_origin.remove(&origin).filter(|count| *count > 1)
        {
            self.by_origin.insert(origin, count - 1);
        }
        self.timed -= usize::from(entry.setup.terms.clock.is_some());
        entry.holders.iter().for_each(|holder| unindex(&mut self.by_player, holder.player, id));
        if entry.setup.seats.iter().any(|seat| matches!(seat.owner, Owner::Guest(_))) {
            if self.missed_endings.len() == ENDINGS_KEPT {
                self.missed_endings.pop_front();
            }
            self.missed_endings.push_back(Arc::clone(&entry.setup));
        }
        true
    }

    pub(super) fn remove(&mut self, id: MatchId) {
        let Some(entry) = self.entries.remove(&id) else { return };
        // A rematch takes the codes over.
        if let Some(code) = entry.setup.join_code.filter(|code| self.by_join_code.get(code) == Some(&id)) {
            self.by_join_code.remove(&code);
        }
        for seat in &entry.setup.seats {
            if let Owner::Guest(code) = seat.owner
                && self.with_seat_code(code) == Some(id)
            {
                self.by_seat_code.remove(&code);
            }
        }
    }
}

pub(super) fn unindex(index: &mut HashMap<PlayerId, Vec<MatchId>>, player: PlayerId, id: MatchId) {
    if let Some(ids) = index.get_mut(&player) {
        ids.retain(|other| *other != id);
        if ids.is_empty() {
            index.remove(&player);
        }
    }
}
