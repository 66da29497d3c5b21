//! Following what the tables report, and waking them.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::register::Entry;
use super::{Alarm, State, Whereabouts};
use crate::protocol::{LiveMatch, MatchId, Name, NoticeKind, PlayerId, Rating, RatingChange};
use crate::scoresheet::Owner;
use crate::store::Unfinished;
use crate::table::{self, Note, Report, Standing, TableHandle};

/// A table that stopped with work overdue, such as one that cannot be read, is not woken sooner than this.
const REST_AFTER_FAILURE: Duration = Duration::from_secs(60);

impl State {
    pub(super) fn restore_matches(&mut self, matches: Vec<Unfinished>) {
        let now = self.hall.store.now();
        for Unfinished { setup, turn, last_move } in matches {
            let id = setup.id;
            // Only its table can tell when a clock runs out, make the computer's move or call a toss.
            let urgent = setup.terms.clock.is_some() || turn.is_none_or(|seat| !setup.is_person(seat));
            let wake_at = if urgent { now } else { table::expiry(&setup, last_move, &self.hall.config) };
            let guest = |owner| if let Owner::Guest(code) = owner { Some((code, now)) } else { None };
            let guests_gone =
                setup.seats.iter().filter(|it| !it.local).filter_map(|it| guest(it.owner)).collect();
            let standing =
                Standing { turn, last_move, wake_at: Some(wake_at), guests_gone, ..Standing::default() };
            self.register.insert(Arc::new(setup), &[], now).standing = standing;
            self.set_alarm(id, Some(self.hall.store.instant(wake_at)));
        }
    }

    pub(super) fn hear(&mut self, id: MatchId, report: Report) {
        match report {
            Report::Standing(standing) => self.stand(id, standing),
            Report::Finished(ratings) => self.finish(id, Some(&ratings)),
            Report::Asleep => self.fall_asleep(id),
            Report::NeverStarted => {
                self.finish(id, None);
                self.register.remove(id);
            }
        }
    }

    fn stand(&mut self, id: MatchId, standing: Standing) {
        let Some(entry) = self.register.get_mut(id) else { return };
        let before = std::mem::replace(&mut entry.standing, standing);
        if (before.attended, before.spectators) != (entry.standing.attended, entry.standing.spectators) {
            self.rank(id);
        }
        let Some(entry) = self.register.get(id).filter(|entry| entry.standing.turn != before.turn) else {
            return;
        };
        let is_here = |at| at == Whereabouts::Playing(id);
        entry.holders.iter().for_each(|holder| self.send_desk_unless(holder.player, is_here));
        if let Some(player) = entry.to_move().filter(|_| before.turn.is_some() && !entry.setup.is_solo())
            && !self.roster.visits_of(player).any(|(_, visit)| is_here(visit.at))
        {
            let news = format!("It is your move in {}. To play: resume {id}", entry.setup.terms.game.title());
            self.roster.tell(player, NoticeKind::YourMove.saying(news));
        }
    }

    /// `ratings` is `None` for a match that never came to be.
    fn finish(&mut self, id: MatchId, ratings: Option<&[RatingChange]>) {
        if !self.register.finish(id) {
            return;
        }
        self.rank(id);
        let Some(entry) = self.register.get(id) else { return };
        let setup = Arc::clone(&entry.setup);
        let players: Vec<_> = entry.holders.iter().map(|holder| holder.player).collect();
        for change in ratings.into_iter().flatten() {
            let Some(Owner::Account(account)) = setup.owner(change.seat) else { continue };
            self.roster.edit(PlayerId::Account(account), |identity| {
                identity.player.ratings.retain(|(game, _)| *game != setup.terms.game);
                identity.player.ratings.push((setup.terms.game, change.after));
            });
        }
        for player in players {
            self.relist(player);
            self.send_desk(player);
            if ratings.is_some()
                && !self.roster.visits_of(player).any(|(_, it)| it.at == Whereabouts::Playing(id))
            {
                self.roster.post(player, &Note::ResultWaits);
            }
        }
    }

    fn fall_asleep(&mut self, id: MatchId) {
        // Another table may have been woken for the match before this report came.
        let stopped = |entry: &&mut Entry| entry.table.as_ref().is_some_and(TableHandle::is_closed);
        let Some(entry) = self.register.get_mut(id).filter(stopped) else { return };
        (entry.table, entry.standing.attended, entry.standing.spectators) = (None, false, 0);
        let (over, wake_at) = (entry.over, entry.standing.wake_at);
        self.rank(id);
        if over {
            return self.register.remove(id);
        }
        let now = Instant::now();
        let due =
            wake_at.map(|at| self.hall.store.instant(at)).filter(|at| *at + Duration::from_secs(1) > now);
        self.set_alarm(id, Some(due.unwrap_or(now + REST_AFTER_FAILURE)));
    }

    fn set_alarm(&mut self, id: MatchId, at: Option<Instant>) {
        let Some(entry) = self.register.get_mut(id) else { return };
        if let Some(old) = std::mem::replace(&mut entry.alarm, at) {
            self.alarms.remove(&(old, Alarm::Wake(id)));
        }
        self.alarms.extend(at.map(|at| (at, Alarm::Wake(id))));
    }

    pub(super) fn wake(&mut self, id: MatchId) -> Option<TableHandle> {
        self.set_alarm(id, None);
        let entry = self.register.get_mut(id)?;
        entry.table.take_if(|table| table.is_closed());
        let guests_gone = &entry.standing.guests_gone;
        Some(entry.table.get_or_insert_with(|| table::wake(&self.hall, id, guests_gone.clone())).clone())
    }

    /// Puts the match in its place among the live ones, or takes it out.
    fn rank(&mut self, id: MatchId) {
        let Some(entry) = self.register.get(id) else { return };
        let shown = entry.standing.attended && !entry.over && !entry.setup.terms.private;
        let appeal = shown.then(|| {
            let points = self.players(entry).map(|(_, rating)| rating.unwrap_or(Rating::UNRATED).points);
            Reverse((!entry.setup.is_solo(), points.min().unwrap_or_default(), entry.standing.spectators))
        });
        let old = self.register.get_mut(id).and_then(|entry| std::mem::replace(&mut entry.appeal, appeal));
        old.map(|old| self.register.live.remove(&(old, id)));
        self.register.live.extend(appeal.map(|appeal| (appeal, id)));
        self.crowd_is_stale |= old != appeal;
    }

    fn players<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = (Name, Option<Rating>)> {
        entry.setup.seats.iter().map(|seat| {
            let account =
                if let Owner::Account(id) = seat.owner { Some(PlayerId::Account(id)) } else { None };
            let member = account.filter(|_| !seat.local).and_then(|player| self.roster.member(player));
            (seat.name.clone(), member.and_then(|it| it.identity.player.rating(entry.setup.terms.game)))
        })
    }

    pub(super) fn live_matches(&self) -> impl Iterator<Item = LiveMatch> {
        self.register.live.iter().filter_map(|(_, id)| self.register.get(*id)).map(|entry| LiveMatch {
            id: entry.setup.id,
            terms: entry.setup.terms,
            players: self.players(entry).collect(),
            spectators: entry.standing.spectators,
        })
    }
}
