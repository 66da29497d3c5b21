//! The state of a match: rounds, score, clocks and ending.

use std::sync::Arc;
use std::time::Duration;

use super::take_back::TakeBackLimit;
use super::{Ending, LogEntry, Owner, Setup, Uptime};
use crate::games::{Illegal, MAX_SEATS, Round, Seat, Status};
use crate::protocol::{Coin, ErrorCode, Offer, OfferKind, Reason, Refusal};

/// A longer match stops after this many times its target in rounds, so that perfect players finish.
const ROUNDS_PER_WIN: usize = 5;
/// A match is quick if it is given up before this move, or ends within this time.
const QUICK_MOVES: u32 = 10;
const QUICK_TIME: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SeatProgress {
    pub(crate) score: u8,
    pub(crate) retired: bool,
    /// Has made an offer since it last moved. One offer a move keeps the log from being flooded.
    pub(crate) has_offered: bool,
    pub(crate) seen_deal: bool,
    pub(crate) moved_in_match: bool,
    moved_in_round: bool,
    time_left: Duration,
}

#[derive(Clone, Debug)]
pub(crate) struct Scoresheet {
    pub(crate) setup: Arc<Setup>,
    pub(crate) round: Round,
    /// Counts from 1.
    pub(crate) round_number: usize,
    /// Who called the toss, and what.
    pub(crate) call: Option<(Seat, Coin)>,
    /// A hint was given, or a turn taken back without a person's consent.
    pub(crate) hinted: bool,
    pub(crate) restarts: u32,
    pub(crate) take_backs: u32,
    pub(crate) offer: Option<Offer>,
    pub(crate) ending: Option<Ending>,
    /// When the seat to move got the turn.
    pub(crate) last_move: Uptime,
    /// When its clock started: `last_move` and any pauses.
    pub(crate) clock_start: Uptime,
    /// Entries applied so far.
    pub(crate) length: usize,
    seats: [SeatProgress; MAX_SEATS],
    take_back_limit: TakeBackLimit,
    /// In a timed match: for each move of this round, the time that its player had before they began to think.
    times_before_moves: Vec<Duration>,
    started: Uptime,
    moves: u32,
}

impl From<Illegal> for Refusal {
    fn from(illegal: Illegal) -> Self {
        let code = if illegal.is_not_your_turn() { ErrorCode::NotYourTurn } else { ErrorCode::IllegalMove };
        code.because(illegal.to_string())
    }
}

impl Scoresheet {
    /// A match whose log is empty.
    pub(crate) fn new(setup: Arc<Setup>) -> Result<Self, Refusal> {
        let time_left = setup.terms.clock.map(|clock| clock.initial()).unwrap_or_default();
        let round = fresh_round(&setup, Seat::FIRST)?;
        Ok(Self {
            take_back_limit: TakeBackLimit::at(&round),
            times_before_moves: Vec::new(),
            round,
            started: Uptime::default(),
            moves: 0,
            take_backs: 0,
            setup,
            round_number: 0,
            call: None,
            hinted: false,
            restarts: 0,
            offer: None,
            ending: None,
            last_move: Uptime::default(),
            clock_start: Uptime::default(),
            length: 0,
            seats: [SeatProgress { time_left, ..SeatProgress::default() }; MAX_SEATS],
        })
    }

    pub(crate) fn seat(&self, seat: Seat) -> SeatProgress {
        self.seats[seat.index()]
    }

    /// The seats that have not retired.
    pub(crate) fn active(&self) -> impl Iterator<Item = Seat> {
        self.setup.all_seats().filter(|seat| !self.seat(*seat).retired)
    }

    pub(crate) fn active_people(&self) -> impl Iterator<Item = Seat> {
        self.active().filter(|seat| self.setup.is_person(*seat))
    }

    /// The seats that must agree to such an offer.
    pub(crate) fn voters(&self, kind: OfferKind) -> impl Iterator<Item = Seat> {
        let has_say = move |seat: &Seat| kind == OfferKind::Rematch || !self.seat(*seat).retired;
        self.setup.all_seats().filter(|seat| self.setup.is_person(*seat)).filter(has_say)
    }

    pub(crate) fn has_agreed(&self, seat: Seat) -> bool {
        self.offer.as_ref().is_some_and(|offer| offer.seats.contains(&seat))
    }

    /// The seat that this owner acts for: the one to move if it is theirs, else the first still playing.
    pub(crate) fn acting_seat(&self, owner: Owner) -> Option<Seat> {
        let status = self.round.status();
        let in_focus = status.turn().or(status.winner());
        self.setup.seats_of(owner).min_by_key(|seat| (Some(*seat) != in_focus, self.seat(*seat).retired))
    }

    pub(crate) fn awaits_call(&self) -> bool {
        self.setup.tossed && self.setup.seats.len() == 2 && self.call.is_none() && self.ending.is_none()
    }

    /// The seat that must move now, if play is under way.
    pub(crate) fn turn(&self) -> Option<Seat> {
        self.round.status().turn().filter(|_| self.ending.is_none() && !self.awaits_call())
    }

    /// The moves of all rounds, those that were taken back too.
    pub(crate) fn moves_made(&self) -> usize {
        self.moves as usize
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.seats.iter().any(|progress| progress.moved_in_match)
    }

    /// Whether throwing this round away is a loss.
    pub(crate) fn round_counts(&self) -> bool {
        self.seats.iter().filter(|progress| progress.moved_in_round).count() >= 2
            || self.seats.iter().any(|progress| progress.seen_deal)
    }

    /// Whether the match goes on this seat's record if it stops now.
    pub(crate) fn counts_for(&self, seat: Seat) -> bool {
        self.both_moved() || self.seat(seat).seen_deal
    }

    /// The seat of this owner whose turn a take-back would undo.
    pub(crate) fn seat_to_take_back(&self, owner: Owner) -> Option<Seat> {
        self.turn().filter(|_| !self.setup.is_binding())?;
        self.take_back_limit.last_mover(&self.round, |seat| self.setup.owner(seat) == Some(owner))
    }

    /// As of `clock_start`. The computer has no clock: its pauses are for the player's sake.
    pub(crate) fn time_left(&self, seat: Seat) -> Option<Duration> {
        (self.setup.terms.clock.is_some() && self.setup.is_person(seat)).then(|| self.seat(seat).time_left)
    }

    /// Whose clock is running, and when it runs out.
    pub(crate) fn flag_fall(&self) -> Option<(Seat, Uptime)> {
        let seat = self.turn()?;
        Some((seat, self.clock_start + self.time_left(seat)?))
    }

    /// A refused entry changes nothing.
    pub(super) fn apply(&mut self, entry: &LogEntry, at: Uptime) -> Result<(), Refusal> {
        let may_follow_end = matches!(entry, LogEntry::Offer(_, OfferKind::Rematch) | LogEntry::Decline);
        if self.ending.is_some() && !may_follow_end {
            return Err(ErrorCode::MatchOver.because("This match is over."));
        }
        match *entry {
            LogEntry::Round => self.begin_round(self.round_number + 1, at)?,
            LogEntry::Restart => {
                self.stop_clock(self.turn(), at);
                self.begin_round(self.round_number.max(1), at)?;
                self.restarts += 1;
            }
            LogEntry::Call(seat, coin) => {
                self.call = Some((seat, coin));
                self.start_clock(at);
            }
            LogEntry::Chance(ref chance) => self.round.apply_chance(chance)?,
            LogEntry::Move(seat, play) => {
                self.round.play(seat, play)?;
                self.moved(seat, at);
            }
            LogEntry::Pause(pause) => self.clock_start = self.clock_start + pause,
            LogEntry::Retire(seat, reason) => self.retire(seat, reason, at),
            LogEntry::Offer(seat, kind) => self.agree(seat, kind, at),
            LogEntry::Decline => self.offer = None,
            LogEntry::TakeBack(seat) => self.take_back(seat, at)?,
            LogEntry::Seen(seat) => self.seats[seat.index()].seen_deal = true,
            LogEntry::Hint => self.hinted = true,
            LogEntry::Abort => self.end(None, Reason::Aborted),
        }
        if self.length == 0 {
            self.started = at;
        }
        self.length += 1;
        let cannot_be_undone = match *entry {
            LogEntry::Round | LogEntry::Restart | LogEntry::Chance(_) | LogEntry::Retire(..) => true,
            // In a game with secrets, a finished turn has shown somebody a card.
            LogEntry::Move(seat, _) => self.setup.terms.game.has_secrets() && self.turn() != Some(seat),
            _ => false,
        };
        if cannot_be_undone {
            self.take_back_limit = TakeBackLimit::at(&self.round);
        }
        Ok(())
    }

    fn take_back(&mut self, seat: Seat, at: Uptime) -> Result<(), Refusal> {
        let earlier = self.take_back_limit.before_turn_of(&self.round, seat);
        let earlier =
            earlier.ok_or_else(|| ErrorCode::NotAllowed.because("There is no turn to take back."))?;
        // The time that the others have spent waiting or deciding is not charged.
        self.stop_clock(self.turn().filter(|running| *running == seat), at);
        self.put_clocks_back(seat, earlier.view(None).move_count());
        self.round = earlier;
        self.offer = None;
        self.take_backs += 1;
        self.hinted |= self.setup.is_solo();
        Ok(())
    }

    /// Sets the clocks for a take-back to the position after `moves` moves. The others get back all that they had
    /// then. The asker gets no time back, and loses the increments of the turns that are undone; one increment's
    /// worth is left, so that asking never loses on time.
    fn put_clocks_back(&mut self, asker: Seat, moves: usize) {
        let Some(bonus) = self.setup.terms.clock.map(|clock| clock.bonus()) else { return };
        let undone: Vec<Seat> =
            self.round.view(None).history().into_iter().skip(moves).map(|(seat, _)| seat).collect();
        let times_before = self.times_before_moves.split_off(moves.min(self.times_before_moves.len()));
        // Latest first, so that each seat ends with the time from before its earliest move.
        for (mover, time) in undone.iter().zip(times_before).rev() {
            if *mover != asker {
                self.seats[mover.index()].time_left = time;
            }
        }
        let asker_ended_turn = self.turn() != Some(asker) || undone.last() != Some(&asker);
        if asker_ended_turn {
            let left = &mut self.seats[asker.index()].time_left;
            *left = left.saturating_sub(bonus).max(bonus.min(*left));
        }
    }

    fn begin_round(&mut self, number: usize, at: Uptime) -> Result<(), Refusal> {
        let passes = if self.setup.terms.keep_start { 0 } else { number - 1 };
        self.round = fresh_round(&self.setup, Seat::new(passes % self.setup.seats.len()))?;
        self.round_number = number;
        self.times_before_moves.clear();
        for seat in self.setup.all_seats() {
            self.seats[seat.index()].moved_in_round = false;
            if self.seat(seat).retired {
                self.round.retire(seat);
            }
        }
        self.start_clock(at);
        Ok(())
    }

    fn start_clock(&mut self, at: Uptime) {
        // A pause outlasts an early move, since the other side may still be looking at the toss or the result.
        self.clock_start = if self.setup.is_solo() { at } else { self.clock_start.max(at) };
        self.last_move = at;
    }

    fn stop_clock(&mut self, running: Option<Seat>, at: Uptime) {
        if let Some(seat) = running {
            let progress = &mut self.seats[seat.index()];
            progress.time_left = progress.time_left.saturating_sub(at - self.clock_start);
        }
        self.start_clock(at);
    }

    fn moved(&mut self, seat: Seat, at: Uptime) {
        if self.setup.terms.clock.is_some() {
            self.times_before_moves.push(self.seat(seat).time_left);
        }
        self.stop_clock(Some(seat), at);
        self.moves += 1;
        // A request to take back a turn is about one position. An offer of a draw stands until it is answered.
        let asks_undo = self.offer.as_ref().is_some_and(|offer| offer.kind == OfferKind::Undo);
        if asks_undo || (self.setup.is_person(seat) && !self.has_agreed(seat)) {
            self.offer = None;
        }
        let turn_is_over = self.round.status().turn() != Some(seat);
        let progress = &mut self.seats[seat.index()];
        progress.moved_in_match = true;
        progress.moved_in_round = true;
        progress.has_offered = false;
        if let Some(clock) = self.setup.terms.clock.filter(|_| turn_is_over) {
            progress.time_left += clock.bonus();
        }
        self.score_round();
    }

    /// A rematch that all have agreed to is a new match, so it changes nothing in this one.
    fn agree(&mut self, seat: Seat, kind: OfferKind, at: Uptime) {
        self.seats[seat.index()].has_offered = true;
        if !self.has_agreed(seat) {
            self.offer.get_or_insert(Offer { kind, seats: Vec::new() }).seats.push(seat);
        }
        if kind == OfferKind::Draw && self.voters(kind).all(|seat| self.has_agreed(seat)) {
            self.stop_clock(self.turn(), at);
            self.end(None, Reason::Agreed);
        }
    }

    fn retire(&mut self, seat: Seat, reason: Reason, at: Uptime) {
        let ends_match = self.active().count() <= 2;
        if ends_match || self.turn() == Some(seat) {
            self.stop_clock(self.turn(), at);
        }
        self.seats[seat.index()].retired = true;
        self.offer = None;
        if reason != Reason::Resigned && !self.counts_for(seat) && !self.setup.is_binding() {
            self.end(None, Reason::Aborted);
        } else if ends_match {
            let winner = self.active().next();
            self.end(winner, reason);
        } else {
            self.round.retire(seat);
            self.score_round();
        }
    }

    fn score_round(&mut self) {
        match self.round.status() {
            Status::Playing(_) => return,
            Status::Won(seat) => self.seats[seat.index()].score += 1,
            Status::Drawn => {}
        }
        let target = self.setup.terms.to;
        let most_rounds = if target == 1 { 1 } else { usize::from(target) * ROUNDS_PER_WIN };
        let best = self.active().map(|seat| self.seat(seat).score).max().unwrap_or(0);
        // Outside a tournament, computers left to themselves finish the round and no more.
        let is_deserted = self.active_people().next().is_none() && !self.setup.is_binding();
        if best >= target || self.round_number >= most_rounds || is_deserted {
            let leaders: Vec<_> = self.active().filter(|seat| self.seat(*seat).score == best).collect();
            self.end(if let [leader] = leaders[..] { Some(leader) } else { None }, Reason::Played);
        }
    }

    pub(crate) fn both_moved(&self) -> bool {
        self.seats.iter().filter(|progress| progress.moved_in_match).count() >= 2
    }

    fn end(&mut self, winner: Option<Seat>, reason: Reason) {
        let lost = |seat: &Seat| winner.map_or(self.seat(*seat).retired, |winner| winner != *seat);
        let losers: Vec<_> = self.setup.all_seats().filter(lost).collect();
        let has_begun = self.both_moved() || losers.iter().any(|seat| self.counts_for(*seat));
        let given_up_early = reason != Reason::Played && self.moves < QUICK_MOVES;
        self.ending = Some(Ending {
            winner,
            reason,
            // Three of a Kind can be won on the first turn.
            counted: reason == Reason::Played || (reason != Reason::Aborted && has_begun),
            losers,
            quick: given_up_early || self.last_move - self.started < QUICK_TIME,
            score: self.setup.all_seats().map(|seat| self.seat(seat).score).collect(),
            hinted: self.hinted,
        });
        self.offer = None;
    }
}

fn fresh_round(setup: &Setup, first: Seat) -> Result<Round, Refusal> {
    Round::new(setup.variant(), first).map_err(|why| ErrorCode::BadArguments.because(why))
}
