//! The commands of a player at the table.

use super::{Acted, Fixture, Note, Table, not_at_table};
use crate::games::Seat;
use crate::post::Ticket;
use crate::protocol::{
    Cause, Coin, ErrorCode, Event, OfferKind, Reason, Refusal, Restart, TableCommand, Withdrawn,
    WithdrawnReason, words,
};
use crate::scoresheet::{LogEntry, Owner};

/// Keeps one match's log from growing without end.
const MOST_RESTARTS: u32 = 50;

const DONE: Acted = Acted::Done(None);

impl Table {
    pub(super) async fn act(&mut self, session: Ticket, command: TableCommand) -> Result<Acted, Refusal> {
        // A flag that has fallen comes before a move that was too late.
        self.meet_deadlines().await;
        let visitor = self.company.get(session).ok_or_else(not_at_table)?;
        let (mailbox, owner) = (visitor.mailbox.clone(), visitor.owner);
        let seated = owner.and_then(|owner| Some((owner, Self::acting_seat(&self.sheet, owner)?)));
        match (command, seated) {
            (TableCommand::Board, _) => {
                self.company.audience.serve(session);
                let events = [self.state_for(owner, Cause::Asked)].into_iter().chain(self.trouble());
                mailbox.post(Note::from_table(self.handle.id, events));
                Ok(DONE)
            }
            (TableCommand::Leave, _) | (TableCommand::Next, None) => Ok(DONE),
            (_, None) => {
                Err(ErrorCode::NotAllowed.because("You are watching this match, not playing in it."))
            }
            (TableCommand::Next, _) => {
                self.computer.go_on();
                Ok(DONE)
            }
            (TableCommand::Rematch, Some((owner, _))) => self.rematch(owner),
            (TableCommand::Decline, Some((owner, _))) => self.decline(owner).await,
            (TableCommand::Restart(what), Some((owner, _))) => self.restart(owner, what).await,
            _ if self.outcome.is_some() => Err(ErrorCode::MatchOver.because("This match is over.")),
            (_, Some((_, seat))) if self.sheet.seat(seat).retired => Err(out_of_match()),
            (TableCommand::Move(text), Some((_, seat))) => self.play(seat, &text).await,
            (TableCommand::Call(coin), Some((owner, _))) => self.call(owner, coin).await,
            (TableCommand::Hint, Some((_, seat))) => self.hint(seat).await,
            (TableCommand::Resign, Some((_, seat))) => self.retire(&[seat], Reason::Resigned).await,
            (TableCommand::OfferDraw, Some((owner, _))) => self.offer_draw(owner).await,
            (TableCommand::Claim, Some((owner, _))) => self.claim_win(owner).await,
        }
    }

    fn check_turn(&self, seat: Seat) -> Result<(), Refusal> {
        match self.sheet.turn() {
            Some(turn) if turn == seat => Ok(()),
            Some(turn) => {
                let name = &self.sheet.setup.seats[turn.index()].name;
                Err(ErrorCode::NotYourTurn.because(format!("It is not your turn: {name} is to move.")))
            }
            None => Err(ErrorCode::NotYourTurn.because("The toss has not been called yet.")),
        }
    }

    async fn play(&mut self, seat: Seat, text: &str) -> Result<Acted, Refusal> {
        self.check_turn(seat)?;
        let play = self.sheet.round.parse_move(text)?;
        self.enter(LogEntry::Move(seat, play)).await.map(|()| DONE)
    }

    async fn call(&mut self, owner: Owner, coin: Coin) -> Result<Acted, Refusal> {
        match self.caller {
            Some((seat, _)) if self.sheet.setup.owner(seat) == Some(owner) => {
                self.enter(LogEntry::Call(seat, coin)).await.map(|()| DONE)
            }
            _ => Err(ErrorCode::NotAllowed.because("There is no toss for you to call.")),
        }
    }

    async fn hint(&mut self, seat: Seat) -> Result<Acted, Refusal> {
        if !self.sheet.setup.is_solo() {
            return Err(ErrorCode::NotAllowed.because("There are no hints in a match between people."));
        }
        self.check_turn(seat)?;
        if !self.sheet.hinted {
            self.enter(LogEntry::Hint).await?;
        }
        Ok(Acted::Hint(Box::new(self.sheet.round.view(Some(seat)))))
    }

    fn active_seats_of(&self, owner: Owner) -> Vec<Seat> {
        self.sheet.active().filter(|seat| self.sheet.setup.owner(*seat) == Some(owner)).collect()
    }

    async fn retire(&mut self, seats: &[Seat], reason: Reason) -> Result<Acted, Refusal> {
        let entries: Vec<_> = seats.iter().map(|seat| LogEntry::Retire(*seat, reason)).collect();
        self.enter_all(&entries).await.map(|()| DONE)
    }

    pub(super) async fn forfeit(&mut self, owner: Owner) -> Result<(), Refusal> {
        let seats = self.active_seats_of(owner);
        if self.outcome.is_none() && !seats.is_empty() {
            self.retire(&seats, Reason::Resigned).await?;
        }
        Ok(())
    }

    async fn claim_win(&mut self, owner: Owner) -> Result<Acted, Refusal> {
        let Some((seat, from)) = self.claim(Some(owner)) else {
            let why = "There is nothing to claim. A claim is for an untimed match in which the other side has gone.";
            return Err(ErrorCode::NotAllowed.because(why));
        };
        let now = self.hall.store.now();
        if now < from {
            return Err(
                ErrorCode::NotYet.because(format!("You can claim in {}.", words::duration(from - now)))
            );
        }
        self.retire(&[seat], Reason::Abandoned).await
    }

    async fn offer_draw(&mut self, owner: Owner) -> Result<Acted, Refusal> {
        let seats = self.active_seats_of(owner);
        if self.sheet.active_people().count() == seats.len() {
            return Err(
                ErrorCode::NotAllowed.because("Draws are offered between people. You can restart or resign.")
            );
        }
        let progress = || seats.iter().map(|seat| self.sheet.seat(*seat));
        if progress().any(|progress| progress.offers_draw) {
            return Ok(Acted::Done(Some("Your offer of a draw stands.")));
        }
        let is_first = self.offer().is_none();
        if is_first && progress().all(|progress| progress.has_offered) {
            return Err(ErrorCode::NotYet.because("You can offer a draw again after your next move."));
        }
        self.enter_all(&seats.into_iter().map(LogEntry::OfferDraw).collect::<Vec<_>>()).await?;
        if is_first {
            self.company
                .tell_players(Some(owner), Event::Offer { from: self.name_of(owner), kind: OfferKind::Draw });
        }
        Ok(Acted::Done(self.outcome.is_none().then_some("You have offered a draw.")))
    }

    async fn decline(&mut self, owner: Owner) -> Result<Acted, Refusal> {
        let (kind, offerers) =
            self.offer().ok_or_else(|| ErrorCode::NoOffer.because("There is no offer."))?;
        if kind == OfferKind::Draw {
            if self.active_seats_of(owner).is_empty() {
                return Err(out_of_match());
            }
            self.enter(LogEntry::DeclineDraw).await?;
            self.tell_withdrawn(kind, &offerers, owner, WithdrawnReason::Declined);
        } else {
            self.drop_rematch(owner);
            self.refresh();
        }
        Ok(DONE)
    }

    /// `by` ended the offer. If it was their own, it is told as cancelled, whatever `reason` says.
    pub(super) fn tell_withdrawn(
        &self,
        kind: OfferKind,
        offerers: &[Seat],
        by: Owner,
        reason: WithdrawnReason,
    ) {
        let setup = &self.sheet.setup;
        let offerers: Vec<_> = offerers.iter().filter_map(|seat| setup.owner(*seat)).collect();
        let other = setup.seats.iter().map(|seat| seat.owner).find(|owner| owner.is_person() && *owner != by);
        let (from, to, reason) = match (offerers.first(), other) {
            (_, Some(other)) if offerers.contains(&by) => (by, other, WithdrawnReason::Cancelled),
            (Some(offerer), _) => (*offerer, by, reason),
            (None, _) => return,
        };
        let withdrawn = Withdrawn {
            from: self.name_of(from),
            to: self.name_of(to),
            kind: crate::protocol::WithdrawnKind::Offer(kind),
            reason,
        };
        self.company.tell_players(None, Event::Withdrawn(withdrawn));
    }

    pub(super) fn drop_rematch(&mut self, by: Owner) {
        let offerers = std::mem::take(&mut self.rematch_offers);
        self.tell_withdrawn(OfferKind::Rematch, &offerers, by, WithdrawnReason::Declined);
    }

    fn rematch(&mut self, owner: Owner) -> Result<Acted, Refusal> {
        if self.outcome.is_none() {
            return Err(ErrorCode::NotYet.because("A rematch can be offered once this match is over."));
        }
        let setup = &self.sheet.setup;
        let mut people = setup.seats.iter().filter(|seat| seat.owner.is_person());
        if let Some(gone) = people.find(|seat| !self.company.has(seat.owner)) {
            return Err(ErrorCode::Unavailable.because(format!("{} has left the table.", gone.name)));
        }
        let is_first = self.rematch_offers.is_empty();
        self.rematch_offers.retain(|seat| setup.owner(*seat) != Some(owner));
        self.rematch_offers.extend(setup.seats_of(owner));
        if setup.all_seats().all(|seat| !setup.is_person(seat) || self.rematch_offers.contains(&seat)) {
            self.rematch_offers.clear();
            return Ok(self.again(usize::from(!setup.terms.keep_start)));
        }
        if is_first {
            let offer = Event::Offer { from: self.name_of(owner), kind: OfferKind::Rematch };
            self.company.tell_players(Some(owner), offer);
        }
        self.refresh();
        Ok(Acted::Done(Some("You have offered a rematch.")))
    }

    async fn restart(&mut self, owner: Owner, what: Restart) -> Result<Acted, Refusal> {
        if !self.sheet.setup.is_solo() {
            let why = "A match between people cannot be restarted. You can resign or offer a draw.";
            return Err(ErrorCode::NotAllowed.because(why));
        }
        if what == Restart::Match || self.sheet.setup.terms.to == 1 || self.outcome.is_some() {
            self.give_up(owner).await?;
            return Ok(self.again(0));
        }
        if self.sheet.restarts >= MOST_RESTARTS {
            let why = format!("A match allows {MOST_RESTARTS} restarts of a round. Restart the whole match.");
            return Err(ErrorCode::LimitReached.because(why));
        }
        self.enter(LogEntry::Restart).await?;
        Ok(Acted::Done(Some("The round starts again; the score is kept.")))
    }

    /// Ends a match at one keyboard at once, however many computers could play on.
    async fn give_up(&mut self, owner: Owner) -> Result<(), Refusal> {
        if self.outcome.is_some() {
            return Ok(());
        }
        let against_one_computer =
            self.sheet.setup.seats.len() == 2 && self.active_seats_of(owner).len() == 1;
        if against_one_computer && self.sheet.both_moved() {
            return self.forfeit(owner).await;
        }
        self.enter(LogEntry::Abort).await
    }

    fn again(&self, starter: usize) -> Acted {
        let mut series = self.series.clone();
        series.wins.rotate_left(starter);
        let setup = self.sheet.setup.again(starter, series.picked_marks);
        Acted::Again(Box::new(Fixture {
            setup,
            visitors: self.company.everybody().cloned().collect(),
            series,
        }))
    }
}

fn out_of_match() -> Refusal {
    ErrorCode::NotAllowed.because("You are out of this match.")
}
