//! The commands of a player at the table.

use tokio::time::Instant;

use super::{Acted, Actor, Rematch, Report, SessionMessage, Table};
use crate::games::Seat;
use crate::mailbox;
use crate::protocol::{
    Cause, Coin, ErrorCode, Help, NoticeKind, OfferKind, Reason, Refusal, Restart, Stakes, TableCommand,
    details, words,
};
use crate::scoresheet::{LogEntry, Owner};

/// Keeps one match's log from growing without end.
const MOST_RESTARTS: u32 = 50;

const DONE: Acted = Acted::Done(None);

impl Table {
    pub(super) async fn act(&mut self, actor: &Actor, command: TableCommand) -> Result<Acted, Refusal> {
        if let Some(owner) = actor.owner {
            self.set_lag(owner, actor.round_trip);
            self.stop_waiting_for(owner);
        }
        // A clock that has run out comes before a move that was too late.
        self.meet_deadlines().await;
        self.check_ply(actor.ply)?;
        if let (TableCommand::Board | TableCommand::Tell(_), Some(owner)) = (&command, actor.owner) {
            self.record_deal_seen(owner).await?;
        }
        let (command, is_confirmed) = match command {
            TableCommand::TakeHelp(help) => (help.command(), true),
            other => (other, false),
        };
        if let Some(help) = Help::asked_by(&command)
            && actor.is_person
            && !is_confirmed
            && self.is_first_help(help, actor.owner)
        {
            return Ok(Acted::ConfirmHelp(help));
        }
        let was_helped = self.sheet.hinted;
        let acted = self.carry_out(actor, command).await?;
        if self.sheet.hinted
            && !was_helped
            && !is_confirmed
            && self.sheet.setup.terms.stakes == Stakes::Computer
        {
            let news = "A win in this match now counts as helped, and does not beat the level.";
            actor.mailbox.post(SessionMessage::news(NoticeKind::Info.about(self.handle.id, news)));
        }
        Ok(acted)
    }

    /// Whether this help would be given, and would be what keeps a win from beating the level.
    fn is_first_help(&self, help: Help, owner: Option<Owner>) -> bool {
        let (Some(owner), Some(turn)) = (owner, self.sheet.turn()) else { return false };
        let would_be_given = match help {
            Help::Hint => self.sheet.setup.owner(turn) == Some(owner),
            Help::Chains => true,
            Help::Undo => self.sheet.seat_to_take_back(owner).is_some(),
        };
        would_be_given && self.sheet.setup.terms.stakes == Stakes::Computer && !self.sheet.hinted
    }

    async fn carry_out(&mut self, actor: &Actor, command: TableCommand) -> Result<Acted, Refusal> {
        let seated = actor.owner.and_then(|owner| Some((owner, self.sheet.acting_seat(owner)?)));
        match (command, seated) {
            (TableCommand::Board, _) => {
                self.show_board(actor);
                Ok(DONE)
            }
            (TableCommand::Tell(detail), _) => {
                let state = self.table_state(&self.sheet, actor.owner, Cause::Asked);
                Ok(Acted::Done(Some(details::tell(&state, &detail, Instant::now().into_std())?)))
            }
            (TableCommand::Leave, _) | (TableCommand::Next, None) => Ok(DONE),
            (_, None) => {
                Err(ErrorCode::NotAllowed.because("You are watching this match, not playing in it."))
            }
            (TableCommand::Next, _) => {
                self.computer.go_on();
                Ok(DONE)
            }
            (TableCommand::Rematch | TableCommand::Undo | TableCommand::Abort, _)
                if self.sheet.setup.is_binding() =>
            {
                Err(ErrorCode::NotAllowed
                    .because("A tournament's match cannot be aborted, taken back or played again."))
            }
            (TableCommand::Rematch, Some((owner, _))) => self.offer(OfferKind::Rematch, actor, owner).await,
            (TableCommand::Decline, Some((owner, _))) => self.decline(owner).await.map(|()| DONE),
            (TableCommand::Restart(what), Some((owner, _))) => self.restart(actor, owner, what).await,
            _ if self.outcome.is_some() => Err(ErrorCode::MatchOver.because("This match is over.")),
            (_, Some((_, seat))) if self.sheet.seat(seat).retired => Err(out_of_match()),
            (TableCommand::Move(text), Some((owner, seat))) => self.play(owner, seat, &text).await,
            (TableCommand::Call(coin), Some((owner, _))) => self.call(owner, coin).await,
            (TableCommand::Hint, Some((_, seat))) => self.hint(seat).await,
            (TableCommand::ShowChains | TableCommand::TakeHelp(_), _) => {
                self.check_solo()?;
                self.note_help().await.map(|()| DONE)
            }
            (TableCommand::Resign, Some((_, seat))) => self.retire(&[seat], Reason::Resigned).await,
            (TableCommand::OfferDraw, Some((owner, _))) => self.offer(OfferKind::Draw, actor, owner).await,
            (TableCommand::Undo, Some((owner, _))) => self.offer(OfferKind::Undo, actor, owner).await,
            (TableCommand::Abort, Some((owner, seat))) => self.abort(owner, seat).await,
            (TableCommand::Claim, Some((owner, _))) => self.claim_win(owner).await,
        }
    }

    fn check_ply(&self, ply: Option<usize>) -> Result<(), Refusal> {
        match ply.map(|seen| (seen, self.sheet.round.view(None).move_count())) {
            Some((seen, made)) if seen != made => Err(ErrorCode::Stale.because(format!(
                "That move was meant for another position: the round has had {}, not {seen}.",
                words::count(made, "move")
            ))),
            _ => Ok(()),
        }
    }

    fn show_board(&mut self, actor: &Actor) {
        self.attendance.broadcast.serve(actor.session);
        let events = [self.state_for(actor.owner, Cause::Asked)].into_iter().chain(self.trouble());
        actor.mailbox.post(match self.attendance.get(actor.session) {
            Some(_) => SessionMessage::from_table(self.handle.id, events),
            None => SessionMessage::Elsewhere(events.collect()),
        });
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

    async fn play(&mut self, owner: Owner, seat: Seat, text: &str) -> Result<Acted, Refusal> {
        self.check_turn(seat)?;
        let moves = self.sheet.round.read_moves(text)?;
        // Somebody who plays from elsewhere has not gone.
        self.attendance.count_absence_from(owner, self.services.store.now());
        for play in moves {
            self.enter(LogEntry::Move(seat, play)).await?;
        }
        Ok(DONE)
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
        self.check_solo()?;
        self.check_turn(seat)?;
        self.note_help().await?;
        let setup = &self.sheet.setup;
        let view = Box::new(self.sheet.round.view(Some(seat)));
        let is_hot_seat = setup.all_seats().all(|seat| setup.is_person(seat));
        Ok(Acted::Hint { variant: setup.variant(), view, is_hot_seat })
    }

    fn check_solo(&self) -> Result<(), Refusal> {
        if self.sheet.setup.is_solo() {
            return Ok(());
        }
        Err(ErrorCode::NotAllowed.because("There are no hints in a match between people."))
    }

    async fn note_help(&mut self) -> Result<(), Refusal> {
        if self.sheet.hinted { Ok(()) } else { self.enter(LogEntry::Hint).await }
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

    /// Ends a match that has not really begun, for a tournament that can no longer count it.
    pub(super) async fn abort_if_unplayed(&mut self) -> Result<(), Refusal> {
        if self.outcome.is_none() && !self.sheet.both_moved() {
            self.enter(LogEntry::Abort).await?;
        }
        Ok(())
    }

    async fn abort(&mut self, owner: Owner, seat: Seat) -> Result<Acted, Refusal> {
        if self.sheet.counts_for(seat) {
            let why =
                if self.sheet.seat(seat).seen_deal { "You have seen your cards" } else { "Play has begun" };
            return Err(ErrorCode::NotAllowed.because(format!("{why}, so the match counts. You can resign.")));
        }
        self.enter(LogEntry::Abort).await?;
        // Nobody is to blame for giving up on somebody who is not there.
        if self.attendance.absences().iter().all(|absence| absence.owner == owner) {
            self.report(Report::WalkedOut(owner)).await;
        }
        Ok(DONE)
    }

    async fn claim_win(&mut self, owner: Owner) -> Result<Acted, Refusal> {
        let Some((seat, from)) = self.claim(Some(owner)) else {
            let why = "There is nothing to claim. You can claim only while you wait for the move of somebody who has gone.";
            return Err(ErrorCode::NotAllowed.because(why));
        };
        let now = self.services.store.now();
        if now < from {
            let why = format!("You can claim in {}.", words::duration(from - now));
            return Err(ErrorCode::NotYet.because(why).retry_after(from - now));
        }
        self.retire(&[seat], Reason::Abandoned).await
    }

    async fn restart(&mut self, actor: &Actor, owner: Owner, what: Restart) -> Result<Acted, Refusal> {
        if !self.sheet.setup.is_solo() {
            let why = "A match between people cannot be restarted. You can resign or offer a draw.";
            return Err(ErrorCode::NotAllowed.because(why));
        }
        if what == Restart::Match || self.sheet.setup.terms.to == 1 || self.outcome.is_some() {
            self.give_up(owner).await?;
            return self.play_again(0, actor).await;
        }
        if self.sheet.restarts >= MOST_RESTARTS {
            let why = format!("A match allows {MOST_RESTARTS} restarts of a round. Restart the whole match.");
            return Err(ErrorCode::LimitReached.because(why));
        }
        self.enter(LogEntry::Restart).await?;
        Ok(Acted::Done(Some("The round starts again; the score is kept.".to_owned())))
    }

    /// Ends a match at one keyboard at once, however many computers could play on.
    async fn give_up(&mut self, owner: Owner) -> Result<(), Refusal> {
        if self.outcome.is_some() {
            return Ok(());
        }
        let against_one_computer =
            self.sheet.setup.seats.len() == 2 && self.active_seats_of(owner).len() == 1;
        if against_one_computer && self.sheet.setup.seats_of(owner).any(|seat| self.sheet.counts_for(seat)) {
            return self.forfeit(owner).await;
        }
        self.enter(LogEntry::Abort).await
    }

    /// Has the lobby start a match between the same players, with this seat first.
    pub(super) async fn play_again(&self, starter: usize, actor: &Actor) -> Result<Acted, Refusal> {
        let mut series = self.series.clone();
        series.wins.rotate_left(starter);
        let rematch = Rematch {
            setup: self.sheet.setup.again(starter, series.picked_marks),
            series,
            sessions: self.attendance.everybody().map(|it| it.session).collect(),
            asker: actor.session,
        };
        let report = |reply| (self.handle.id, Report::Rematch(Box::new(rematch), reply));
        mailbox::ask("lobby", &self.services.reports, report).await?;
        Ok(DONE)
    }
}

pub(super) fn out_of_match() -> Refusal {
    ErrorCode::NotAllowed.because("You are out of this match.")
}
