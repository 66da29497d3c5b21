//! Every unfinished match, awake or asleep, and the finished ones that somebody is still at.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::changes::{Changed, PlayerIndex};
use super::open_match::{Departure, LiveRank, OpenMatch, SeatHolder};
use crate::protocol::{JoinCode, MatchId, Name, OwnMatch, PlayerId};
use crate::scoresheet::{Owner, Setup, Uptime};
use crate::store::Unfinished;
use crate::table::{self, Absence, TableHandle, TableServices, TableStatus};

/// How long to wait before waking a table that seems to have failed, such as one whose match cannot be read.
const REST_AFTER_FAILURE: Duration = Duration::from_secs(60);
/// How long after its time a deadline counts as overdue.
const OVERDUE_AFTER: Duration = Duration::from_secs(1);

/// Indexes the open matches, and wakes their tables for a visitor or a deadline.
#[derive(Default)]
pub(super) struct OpenMatches {
    all: HashMap<MatchId, OpenMatch>,
    /// Unfinished matches only.
    by_player: PlayerIndex,
    /// The matches whose tables have stayed awake since they ended.
    finished_by_player: PlayerIndex,
    by_join_code: HashMap<JoinCode, MatchId>,
    by_wake_time: BTreeSet<(Instant, MatchId)>,
    /// The matches that can be watched, best first.
    live: BTreeSet<(Reverse<LiveRank>, MatchId)>,
    /// How many unfinished matches were begun from each network since the server started.
    by_network: HashMap<IpAddr, usize>,
    unfinished: usize,
    /// How many of the unfinished matches have a clock.
    timed: usize,
    changed: Vec<Changed>,
}

impl OpenMatches {
    /// The players whom changes have affected since the last call.
    pub(super) fn take_changed(&mut self) -> Vec<Changed> {
        std::mem::take(&mut self.changed)
    }

    pub(super) fn unfinished(&self) -> usize {
        self.unfinished
    }

    /// How many have a running table.
    pub(super) fn awake(&self) -> usize {
        self.all.values().filter(|open| open.table.is_some()).count()
    }

    pub(super) fn begun_from(&self, network: IpAddr) -> usize {
        self.by_network.get(&network).copied().unwrap_or_default()
    }

    pub(super) fn has_timed_match(&self) -> bool {
        self.timed > 0
    }

    pub(super) fn get(&self, id: MatchId) -> Option<&OpenMatch> {
        self.all.get(&id)
    }

    pub(super) fn with_join_code(&self, code: JoinCode) -> Option<MatchId> {
        self.by_join_code.get(&code).copied()
    }

    /// The player's unfinished matches, oldest first.
    pub(super) fn of(&self, player: PlayerId) -> impl Iterator<Item = &OpenMatch> {
        self.by_player.of(player).iter().filter_map(|id| self.get(*id))
    }

    /// The player's matches that have ended and that somebody has been at ever since, oldest first.
    pub(super) fn finished_of(&self, player: PlayerId) -> impl Iterator<Item = &OpenMatch> {
        self.finished_by_player.of(player).iter().filter_map(|id| self.get(*id))
    }

    /// The player's matches, with the finished ones that somebody is still at. This looks through every match.
    pub(super) fn with_seat_for(&self, player: PlayerId) -> impl Iterator<Item = (&OpenMatch, Owner)> {
        self.all.values().filter_map(move |open| Some((open, open.owner_of(player)?)))
    }

    /// The player's unfinished matches: those where it is their move first, and among them the most urgent. A
    /// running clock is more urgent than any deadline in days. Otherwise the most recent comes first.
    pub(super) fn listed_for(&self, player: PlayerId, services: &TableServices) -> Vec<OwnMatch> {
        let row = |open: &OpenMatch| (open.as_seen_by(player, services), open.status.last_move);
        let mut matches: Vec<_> = self.of(player).map(row).collect();
        matches.sort_by_key(|(own, last_move)| {
            let urgency = (own.terms.clock.is_none(), own.deadline.is_none(), own.deadline);
            (!own.your_move, own.solo, urgency, Reverse(*last_move))
        });
        matches.into_iter().map(|(own, _)| own).collect()
    }

    /// The matches that can be watched, best first.
    pub(super) fn live(&self) -> impl Iterator<Item = &OpenMatch> {
        self.live.iter().filter_map(|(_, id)| self.get(*id))
    }

    /// With `None`, the match cannot be watched. Returns whether the rank has changed.
    pub(super) fn set_live_rank(&mut self, id: MatchId, rank: Option<LiveRank>) -> bool {
        let old = self.all.get_mut(&id).and_then(|open| std::mem::replace(&mut open.live_rank, rank));
        if let Some(old) = old {
            self.live.remove(&(Reverse(old), id));
        }
        self.live.extend(rank.map(|rank| (Reverse(rank), id)));
        old != rank
    }

    /// Adds an unfinished match.
    pub(super) fn insert(
        &mut self,
        setup: Arc<Setup>,
        network: Option<IpAddr>,
        now: Uptime,
    ) -> &mut OpenMatch {
        let id = setup.id;
        self.unfinished += 1;
        self.timed += usize::from(setup.terms.clock.is_some());
        if let Some(network) = network {
            *self.by_network.entry(network).or_default() += 1;
        }
        self.by_join_code.extend(setup.join_code.map(|code| (code, id)));
        let open = self.reopen(Arc::clone(&setup));
        open.ended = None;
        open.network = network;
        open.status.last_move = now;
        for player in setup.players() {
            self.by_player.add(player, id);
            self.changed.push(player.into());
        }
        self.reopen(setup)
    }

    /// Adds a match from before the server started, asleep.
    pub(super) fn restore(&mut self, stored: Unfinished, services: &TableServices) {
        let Unfinished { setup, turn, last_move } = stored;
        let id = setup.id;
        let now = services.store.now();
        // Only its table can tell when a clock runs out, make the computer's move or call a toss.
        let needs_table = setup.terms.clock.is_some() || turn.is_none_or(|seat| !setup.is_person(seat));
        let wake_at =
            if needs_table { now } else { table::expiry(&setup, last_move, &services.config.get()) };
        let absences = Absence::all(&setup, Vec::new(), now);
        let open = self.insert(Arc::new(setup), None, now);
        open.status =
            TableStatus { turn, last_move, wake_at: Some(wake_at), absences, ..TableStatus::default() };
        self.set_wake_time(id, Some(services.store.instant(wake_at)));
    }

    /// The match with this setup. If it is not here, it is added as a finished one.
    pub(super) fn reopen(&mut self, setup: Arc<Setup>) -> &mut OpenMatch {
        self.all.entry(setup.id).or_insert_with(|| OpenMatch {
            holders: setup
                .players()
                .into_iter()
                .map(|player| SeatHolder { player, departure: None })
                .collect(),
            setup,
            status: TableStatus::default(),
            table: None,
            ended: Some(Instant::now()),
            network: None,
            live_rank: None,
            wake_time: None,
        })
    }

    /// Gives one player's seats in a match to another, who has this name. Returns the match's table if it is awake,
    /// which must then be reloaded.
    pub(super) fn transfer(
        &mut self,
        id: MatchId,
        from: PlayerId,
        to: PlayerId,
        name: &Name,
    ) -> Option<TableHandle> {
        let open = self.all.get_mut(&id)?;
        Arc::make_mut(&mut open.setup).transfer(from, to, name);
        for holder in &mut open.holders {
            self.changed.push(holder.player.into());
            if holder.player == from {
                holder.player = to;
            }
        }
        if open.ended.is_none() {
            self.by_player.remove(from, id);
            self.by_player.add(to, id);
            self.changed.push(to.into());
        }
        self.finished_by_player.remove(from, id);
        open.table.clone()
    }

    pub(super) fn set_departure(&mut self, id: MatchId, player: PlayerId, departure: Option<Departure>) {
        let holders = self.all.get_mut(&id).into_iter().flat_map(|open| &mut open.holders);
        for holder in holders.filter(|holder| holder.player == player) {
            holder.departure = departure;
        }
    }

    pub(super) fn rename(&mut self, player: PlayerId, name: &Name) {
        for id in self.by_player.of(player) {
            let Some(open) = self.all.get_mut(id) else { continue };
            self.changed.extend(open.holders.iter().map(|holder| Changed::from(holder.player)));
            if let Some(owner) = open.owner_of(player) {
                Arc::make_mut(&mut open.setup).rename(owner, name);
            }
        }
    }

    /// Returns the previous status.
    pub(super) fn set_status(&mut self, id: MatchId, status: TableStatus) -> Option<TableStatus> {
        let open = self.all.get_mut(&id)?;
        if open.status.turn != status.turn {
            let turn_changed = |holder: &SeatHolder| Changed { player: holder.player, turn_in: Some(id) };
            self.changed.extend(open.holders.iter().map(turn_changed));
        }
        Some(std::mem::replace(&mut open.status, status))
    }

    /// Marks the match as finished, which takes it out of the counts and off its players' lists. Returns false if it
    /// was finished already.
    pub(super) fn finish(&mut self, id: MatchId) -> bool {
        let Some(open) = self.all.get_mut(&id).filter(|open| open.ended.is_none()) else { return false };
        open.ended = Some(Instant::now());
        self.unfinished -= 1;
        self.timed -= usize::from(open.setup.terms.clock.is_some());
        if let Some(network) = open.network.take()
            && let Some(count) = self.by_network.remove(&network).filter(|count| *count > 1)
        {
            self.by_network.insert(network, count - 1);
        }
        for holder in &open.holders {
            self.by_player.remove(holder.player, id);
            self.finished_by_player.add(holder.player, id);
            self.changed.push(holder.player.into());
        }
        true
    }

    /// Forgets a match that is over, or that never came to be.
    pub(super) fn discard(&mut self, id: MatchId) {
        self.finish(id);
        self.set_live_rank(id, None);
        let Some(open) = self.all.remove(&id) else { return };
        for holder in &open.holders {
            self.finished_by_player.remove(holder.player, id);
        }
        // The code may have passed to a rematch, which keeps it.
        if let Some(code) = open.setup.join_code.filter(|code| self.with_join_code(*code) == Some(id)) {
            self.by_join_code.remove(&code);
        }
    }

    /// The match's table, which is started if it is not running.
    pub(super) fn wake(&mut self, id: MatchId, services: &Arc<TableServices>) -> Option<TableHandle> {
        self.set_wake_time(id, None);
        let open = self.all.get_mut(&id)?;
        open.table.take_if(|table| table.is_closed());
        let absences = &open.status.absences;
        Some(open.table.get_or_insert_with(|| table::wake(services, id, absences.clone())).clone())
    }

    /// The match's table has ended. If the match has not, it is woken again for its next deadline.
    pub(super) fn put_to_sleep(&mut self, id: MatchId, services: &TableServices) {
        // Another table may have been woken for the match before this report came.
        let stopped = |open: &&mut OpenMatch| open.table.as_ref().is_some_and(TableHandle::is_closed);
        let Some(open) = self.all.get_mut(&id).filter(stopped) else { return };
        if open.ended.is_some() {
            return self.discard(id);
        }
        open.table = None;
        open.status.attended = false;
        open.status.spectators = 0;
        let now = Instant::now();
        let due = open.status.wake_at.map(|at| services.store.instant(at));
        // A table that works does not stop with a deadline overdue.
        let wake_time = due.filter(|at| *at + OVERDUE_AFTER > now).unwrap_or(now + REST_AFTER_FAILURE);
        self.set_wake_time(id, Some(wake_time));
    }

    /// When the next sleeping match must be woken.
    pub(super) fn due(&self) -> Option<Instant> {
        self.by_wake_time.first().map(|(at, _)| *at)
    }

    /// Wakes one match whose deadline has come, if there is any.
    pub(super) fn wake_due(&mut self, now: Instant, services: &Arc<TableServices>) {
        if self.due().is_some_and(|at| at <= now)
            && let Some((_, id)) = self.by_wake_time.pop_first()
        {
            self.wake(id, services);
        }
    }

    fn set_wake_time(&mut self, id: MatchId, at: Option<Instant>) {
        let Some(open) = self.all.get_mut(&id) else { return };
        if let Some(old) = std::mem::replace(&mut open.wake_time, at) {
            self.by_wake_time.remove(&(old, id));
        }
        self.by_wake_time.extend(at.map(|at| (at, id)));
    }
}
