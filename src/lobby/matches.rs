//! Following what the tables report, waking them, and leading players to them.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::register::Entry;
use super::{Alarm, Found, State, Wanted, Whereabouts};
use crate::post::Ticket;
use crate::protocol::{
    ErrorCode, JoinCode, LiveMatch, MatchId, Name, NoticeKind, PlayerId, Rating, RatingChange, Refusal,
    SeatCode,
};
use crate::scoresheet::{Owner, Uptime};
use crate::store::Unfinished;
use crate::table::{self, Note, Report, Standing, TableHandle};

/// A player who lost the connection longer ago than this comes back to the lobby, not to the table.
const STILL_WARM: Duration = Duration::from_secs(30 * 60);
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
        if (before.attended, before.watchers) != (entry.standing.attended, entry.standing.watchers) {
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
        (entry.table, entry.standing.attended, entry.standing.watchers) = (None, false, 0);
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
            Reverse((!entry.setup.is_solo(), points.min().unwrap_or_default(), entry.standing.watchers))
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
            watchers: entry.standing.watchers,
        })
    }

    pub(super) fn find(&mut self, session: Ticket, wanted: Wanted) -> Result<Found, Refusal> {
        let player = self.roster.identity(session)?.player.id;
        let by_code = matches!(wanted, Wanted::Code(_));
        let id = self.match_wanted(player, wanted)?;
        let entry = self.register.get(id).ok_or_else(|| no_match(id))?;
        let owner = entry.holder(player).map(|holder| holder.owner);
        let admitted = owner.is_some() || !entry.setup.terms.private;
        // Even a seat that looks occupied: the guest's dead connection may not have timed out yet.
        let guests =
            entry.setup.seats.iter().filter(|seat| matches!(seat.owner, Owner::Guest(_)) && !seat.local);
        let is_held = |owner| entry.holders.iter().any(|holder| holder.owner == owner);
        let guest_seat = guests
            .filter(|seat| {
                by_code && owner.is_none() && !entry.over && (player.is_guest() || !is_held(seat.owner))
            })
            .min_by_key(|seat| is_held(seat.owner))
            .map(|seat| (seat.name.clone(), !is_held(seat.owner)));
        if !admitted && guest_seat.is_none() {
            return Err(ErrorCode::Private.because("That match is private."));
        }
        Ok(Found { table: self.wake(id).ok_or_else(|| no_match(id))?, owner, guest_seat, admitted })
    }

    fn match_wanted(&mut self, player: PlayerId, wanted: Wanted) -> Result<MatchId, Refusal> {
        let nothing = || ErrorCode::NoSuchMatch.because("You have no match to go back to.");
        match wanted {
            Wanted::Next => {
                let listed = || self.register.matches_of(player).first().map(|own| own.id);
                self.interrupted(player).or_else(listed).ok_or_else(nothing)
            }
            Wanted::Interrupted => self.interrupted(player).ok_or_else(nothing),
            Wanted::Own(id) => {
                self.register.get(id).and_then(|it| it.holder(player)).map(|_| id).ok_or(no_match(id))
            }
            Wanted::Seat(code) => self.take_seat(player, code),
            Wanted::Finished(setup, owner) => {
                let id = self.register.revisit(setup).setup.id;
                self.register.hold(id, player, owner);
                Ok(id)
            }
            Wanted::Code(code) => {
                self.register.with_join_code(code).map(|it| it.setup.id).ok_or(unknown_code(code))
            }
            Wanted::MatchOf(name) => {
                let absent = || ErrorCode::NoSuchPlayer.because(format!("{name} is not here."));
                let playing = |at| if let Whereabouts::Playing(id) = at { Some(id) } else { None };
                let visits =
                    self.roster.visits_of(self.roster.named(&name).ok_or_else(absent)?.identity.player.id);
                let idle = || ErrorCode::NoSuchMatch.because(format!("{name} is not playing just now."));
                visits.rev().find_map(|(_, visit)| playing(visit.at)).ok_or_else(idle)
            }
            Wanted::Show(id) => Ok(id),
        }
    }

    fn take_seat(&mut self, player: PlayerId, code: SeatCode) -> Result<MatchId, Refusal> {
        let id = match self.register.with_seat_code(code) {
            Some(id) => id,
            None => {
                let unknown =
                    || ErrorCode::BadCode.because("No seat has that code. Its match may have ended.");
                let setup = self.register.missed_ending(code).ok_or_else(unknown)?;
                self.register.revisit(setup).setup.id
            }
        };
        let owner = Owner::Guest(code);
        if self.register.get(id).and_then(|entry| entry.holder(player)).is_some_and(|it| it.owner != owner) {
            return Err(ErrorCode::NotAllowed.because("You already have another seat in that match."));
        }
        self.register.hold(id, player, owner);
        Ok(id)
    }

    /// The match in which a clock is running, or which the player did not mean to leave.
    fn interrupted(&self, player: PlayerId) -> Option<MatchId> {
        let now = self.hall.store.now();
        let urgency = |entry: &Entry| -> Option<(bool, bool, Uptime)> {
            let timed = entry.setup.terms.clock.is_some();
            let seated =
                self.roster.visits_of(player).any(|(_, it)| it.at == Whereabouts::Playing(entry.setup.id));
            let (left, on_purpose) =
                entry.holder(player)?.departure.unwrap_or((entry.standing.last_move, false));
            let warm = !on_purpose && (entry.standing.attended || now - left < STILL_WARM);
            (timed || seated || warm).then_some((timed, seated, left))
        };
        let candidates = self.register.of(player).filter_map(|entry| Some((urgency(entry)?, entry.setup.id)));
        candidates.max().map(|(_, id)| id)
    }
}

fn no_match(id: MatchId) -> Refusal {
    ErrorCode::NoSuchMatch.because(format!("You have no match {id} in play, and there is none to watch."))
}

pub(super) fn unknown_code(code: JoinCode) -> Refusal {
    ErrorCode::BadCode
        .because(format!("No table has the code {code}. It may have closed; ask for a new one."))
}
