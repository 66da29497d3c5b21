//! Carrying out the commands of a player at the table.

use std::time::Duration;

use tokio::time::Instant;

use super::offers::{self, OfferRequest, OfferStep};
use super::{Acted, Actor, Rematch, Report, SessionMessage, Table, out_of_match};
use crate::games::Seat;
use crate::mailbox;
use crate::protocol::{
    Cause, Coin, ErrorCode, Event, Help, NoticeKind, OfferKind, Reason, Refusal, Restart, Stakes,
    TableCommand, WithdrawnReason, details, words,
};
use crate::scoresheet::{Draft, LogEntry, Owner};

/// Keeps one match's log from growing without end.
const MAX_RESTARTS: u32 = 50;

const DONE: Acted = Acted::Done(None);

impl Table {
    /// Carries out one command, after the checks that all commands share.
    pub(super) async fn act(&mut self, actor: &Actor, command: TableCommand) -> Result<Acted, Refusal> {
        if let Some(owner) = actor.owner {
            // A client can fake a long round trip by delaying its answers, so the host caps the allowance.
            let allowance = Duration::from_millis(self.services.config.get().play.lag_allowance_ms);
            self.credits.set_lag(&self.sheet.setup, owner, actor.round_trip.min(allowance));
            self.credits.stop_waiting_for(&mut self.sheet, owner, self.services.store.now());
        }
        // Deadlines come first, so that a move cannot rescue a clock that has run out.
        self.meet_deadlines().await;
        self.check_ply(actor.ply)?;
        if let (TableCommand::Board | TableCommand::Tell(_), Some(owner)) = (&command, actor.owner) {
            self.record_deal_seen(owner).await?;
        }
        if let TableCommand::TakeHelp(confirmed) = command {
            return self.dispatch(actor, confirmed.command()).await;
        }
        if let Some(help) = Help::asked_by(&command)
            && actor.is_person
            && self.is_first_help(help, actor.owner)
        {
            return Ok(Acted::ConfirmHelp(help));
        }
        let could_beat_level = self.can_beat_level();
        let acted = self.dispatch(actor, command).await?;
        if could_beat_level && !self.can_beat_level() {
            let text = "You have had help, so a win in this match will not count as beating the level.";
            actor.mailbox.post(SessionMessage::news(NoticeKind::Info.about(self.handle.id, text)));
        }
        Ok(acted)
    }

    /// Whether this is a match against a level of the computer, in which no help has been taken.
    fn can_beat_level(&self) -> bool {
        self.sheet.setup.terms.stakes == Stakes::Computer && !self.sheet.hinted
    }

    /// Whether this help would be given, and would be the first: after it, a win does not beat the level.
    fn is_first_help(&self, help: Help, owner: Option<Owner>) -> bool {
        let (Some(owner), Some(turn)) = (owner, self.sheet.turn()) else { return false };
        let would_be_given = match help {
            Help::Hint => self.sheet.setup.owner(turn) == Some(owner),
            Help::Overlay(_) => true,
            Help::Undo => self.sheet.seat_to_take_back(owner).is_some(),
        };
        would_be_given && self.can_beat_level()
    }

    /// Refuses a command whose sender had seen a different number of moves.
    fn check_ply(&self, ply: Option<usize>) -> Result<(), Refusal> {
        let Some(seen) = ply else { return Ok(()) };
        let made = self.sheet.round.view(None).move_count();
        if seen == made {
            return Ok(());
        }
        let made = words::count(made, "move");
        let why =
            format!("The board has changed since you chose that move: the round has had {made}, not {seen}.");
        Err(ErrorCode::Stale.because(why))
    }

    /// Carries out the commands that are open to spectators, and passes the others on.
    async fn dispatch(&mut self, actor: &Actor, command: TableCommand) -> Result<Acted, Refusal> {
        let seated = actor.owner.and_then(|owner| Some((owner, self.sheet.acting_seat(owner)?)));
        match (command, seated) {
            (TableCommand::Board, _) => {
                self.show_board(actor);
                Ok(DONE)
            }
            (TableCommand::Tell(detail), _) => {
                let state = self.table_state(&self.sheet, actor.owner, Cause::Asked);
                let text = details::tell(&state, &detail, Instant::now().into_std())?;
                Ok(Acted::Done(Some(text)))
            }
            (TableCommand::Leave, _) | (TableCommand::Next, None) => Ok(DONE),
            (_, None) => {
                Err(ErrorCode::NotAllowed.because("You are watching this match, not playing in it."))
            }
            (command, Some((owner, seat))) => self.dispatch_for_seat(actor, owner, seat, command).await,
        }
    }

    /// The order of the arms matters: each refusal covers all the commands below it.
    async fn dispatch_for_seat(
        &mut self,
        actor: &Actor,
        owner: Owner,
        seat: Seat,
        command: TableCommand,
    ) -> Result<Acted, Refusal> {
        match command {
            // `dispatch` has dealt with these.
            TableCommand::Board | TableCommand::Tell(_) | TableCommand::Leave => Ok(DONE),
            TableCommand::Next if self.is_over() => Ok(Acted::Done(Some(
                "This match is over, so there is no next round. To go on, type leave.".to_owned(),
            ))),
            TableCommand::Next => {
                self.computer.start_next_round();
                Ok(DONE)
            }
            TableCommand::Rematch | TableCommand::Undo | TableCommand::Abort
                if self.sheet.setup.is_binding() =>
            {
                let why = "In a tournament you cannot abort a match, take back a move or play again.";
                Err(ErrorCode::NotAllowed.because(why))
            }
            TableCommand::Rematch => self.offer(OfferKind::Rematch, actor, owner).await,
            TableCommand::Decline => self.decline_offer(owner).await.map(|()| DONE),
            TableCommand::Restart(what) => self.restart(actor, owner, what).await,
            _ if self.is_over() => Err(ErrorCode::MatchOver.because("This match is over.")),
            _ if self.sheet.seat(seat).retired => Err(out_of_match()),
            TableCommand::Move(text) => self.play(owner, seat, &text).await,
            TableCommand::Call(coin) => self.call_toss(owner, coin).await,
            TableCommand::Hint => self.hint(seat).await,
            TableCommand::ShowOverlay(_) | TableCommand::TakeHelp(_) => {
                self.check_help_allowed()?;
                self.record_help().await.map(|()| DONE)
            }
            TableCommand::Resign => self.retire(&[seat], Reason::Resigned).await,
            TableCommand::OfferDraw => self.offer(OfferKind::Draw, actor, owner).await,
            TableCommand::Undo => self.offer(OfferKind::Undo, actor, owner).await,
            TableCommand::Abort => self.abort(owner, seat).await,
            TableCommand::Claim => self.claim_win(owner).await,
        }
    }

    fn check_turn(&self, seat: Seat) -> Result<(), Refusal> {
        match self.sheet.turn() {
            Some(turn) if turn == seat => Ok(()),
            Some(turn) => {
                let name = &self.sheet.setup.seats[turn.index()].name;
                Err(ErrorCode::NotYourTurn.because(format!("It is not your turn: {name} is to move.")))
            }
            None => Err(ErrorCode::NotYourTurn.because("Nobody has chosen heads or tails yet.")),
        }
    }

    /// Makes the move, or the several moves, that `text` names.
    async fn play(&mut self, owner: Owner, seat: Seat, text: &str) -> Result<Acted, Refusal> {
        self.check_turn(seat)?;
        let moves = self.sheet.round.read_moves(text)?;
        // A player can move without sitting at the table, and has not abandoned the match if they do.
        self.presence.restart_absence(owner, self.services.store.now());
        for play in moves {
            self.commit(&[LogEntry::Move(seat, play)]).await?;
        }
        Ok(DONE)
    }

    async fn call_toss(&mut self, owner: Owner, coin: Coin) -> Result<Acted, Refusal> {
        let entry = self.pending_call.and_then(|call| call.by(&self.sheet.setup, owner, coin));
        let entry = entry
            .ok_or_else(|| ErrorCode::NotAllowed.because("You do not need to choose heads or tails now."))?;
        self.commit(&[entry]).await?;
        Ok(DONE)
    }

    /// Logs that a hint is given. The session works the hint out, so that the table need not wait for an engine.
    async fn hint(&mut self, seat: Seat) -> Result<Acted, Refusal> {
        self.check_help_allowed()?;
        self.check_turn(seat)?;
        self.record_help().await?;
        let setup = &self.sheet.setup;
        let view = Box::new(self.sheet.round.view(Some(seat)));
        let is_hot_seat = setup.all_seats().all(|seat| setup.is_person(seat));
        Ok(Acted::Hint { variant: setup.variant(), view, is_hot_seat })
    }

    fn check_help_allowed(&self) -> Result<(), Refusal> {
        if self.sheet.setup.is_solo() {
            return Ok(());
        }
        let place = if self.sheet.setup.is_binding() { "a tournament" } else { "a match between people" };
        Err(ErrorCode::NotAllowed.because(format!("There are no hints in {place}.")))
    }

    async fn record_help(&mut self) -> Result<(), Refusal> {
        if self.sheet.hinted { Ok(()) } else { self.commit(&[LogEntry::Hint]).await }
    }

    /// Makes the offer, or agrees to it if it stands.
    async fn offer(&mut self, kind: OfferKind, actor: &Actor, owner: Owner) -> Result<Acted, Refusal> {
        let request = OfferRequest { kind, owner, player: actor.player };
        match self.offers.decide(request, &self.sheet, &self.attendance)? {
            OfferStep::AlreadyAgreed => {
                Ok(Acted::Done(Some(format!("You have already offered {}.", kind.noun()))))
            }
            OfferStep::Wait { entries, is_new } => {
                self.record_offer(&entries).await?;
                if is_new {
                    self.announce_offer(kind, owner);
                }
                let verb = if kind == OfferKind::Undo { "asked for" } else { "offered" };
                Ok(Acted::Done(Some(format!("You have {verb} {}.", kind.noun()))))
            }
            OfferStep::Commit(entries) => self.commit(&entries).await.map(|()| DONE),
            OfferStep::StartRematch => {
                // If the rematch cannot start, the offer stands.
                self.start_rematch(self.sheet.setup.rematch_starter(), actor).await?;
                self.sheet.offer = None;
                Ok(DONE)
            }
        }
    }

    fn announce_offer(&self, kind: OfferKind, offerer: Owner) {
        let from = self.sheet.setup.name_of(offerer);
        self.attendance.tell_players(Some(offerer), Event::Offer { id: self.handle.id, from, kind });
        if let Some(warning) = offers::early_draw_warning(&self.sheet, kind) {
            self.attendance.tell_players(None, warning);
        }
    }

    /// Declines the standing offer, or withdraws it if it is the owner's own.
    pub(super) async fn decline_offer(&mut self, owner: Owner) -> Result<(), Refusal> {
        let offer = offers::to_decline(&self.sheet, owner)?;
        self.record_offer(&[LogEntry::Decline]).await?;
        self.offer_failed(&offer, owner, WithdrawnReason::Declined);
        Ok(())
    }

    /// The log closes when the match ends, so the offer of a rematch is kept only in memory.
    async fn record_offer(&mut self, entries: &[LogEntry]) -> Result<(), Refusal> {
        if !self.is_over() {
            return self.commit(entries).await;
        }
        let mut draft = Draft::new(&self.sheet, self.services.store.now());
        for entry in entries {
            draft.add(entry, &mut rand::rng())?;
        }
        self.sheet = draft.sheet;
        self.send_update();
        Ok(())
    }

    fn active_seats_of(&self, owner: Owner) -> Vec<Seat> {
        self.sheet.active().filter(|seat| self.sheet.setup.owner(*seat) == Some(owner)).collect()
    }

    /// Takes these seats out of the match.
    async fn retire(&mut self, seats: &[Seat], reason: Reason) -> Result<Acted, Refusal> {
        let entries: Vec<_> = seats.iter().map(|seat| LogEntry::Retire(*seat, reason)).collect();
        self.commit(&entries).await?;
        Ok(DONE)
    }

    /// Resigns every seat that this owner still has in play.
    pub(super) async fn forfeit(&mut self, owner: Owner) -> Result<(), Refusal> {
        let seats = self.active_seats_of(owner);
        if !self.is_over() && !seats.is_empty() {
            self.retire(&seats, Reason::Resigned).await?;
        }
        Ok(())
    }

    /// Ends the match with no result, for a tournament that cannot count it any more.
    pub(super) async fn call_off(&mut self, only_if_unplayed: bool) -> Result<(), Refusal> {
        let is_spared = only_if_unplayed && self.sheet.both_moved();
        if !self.is_over() && !is_spared {
            self.commit(&[LogEntry::Abort]).await?;
        }
        Ok(())
    }

    async fn abort(&mut self, owner: Owner, seat: Seat) -> Result<Acted, Refusal> {
        if self.sheet.counts_for(seat) {
            let why =
                if self.sheet.seat(seat).seen_deal { "You have seen your cards" } else { "Play has begun" };
            return Err(ErrorCode::NotAllowed.because(format!("{why}, so the match counts. You can resign.")));
        }
        self.commit(&[LogEntry::Abort]).await?;
        // Aborting is not held against a player whose opponent is absent.
        if !self.presence.is_anybody_else_absent(owner) {
            self.report(Report::WalkedOut(owner)).await;
        }
        Ok(DONE)
    }

    async fn claim_win(&mut self, owner: Owner) -> Result<Acted, Refusal> {
        let Some(claim) = self.deadlines().claim(Some(owner)) else {
            let why = "You can claim only if an opponent has gone away and it is their move.";
            return Err(ErrorCode::NotAllowed.because(why));
        };
        let wait = claim.from - self.services.store.now();
        if !wait.is_zero() {
            let why = format!("You can claim in {}.", words::duration(wait));
            return Err(ErrorCode::NotYet.because(why).retry_after(wait));
        }
        self.retire(&[claim.against], Reason::Abandoned).await
    }

    /// Restarts the round, or replaces the whole match with a new one.
    async fn restart(&mut self, actor: &Actor, owner: Owner, what: Restart) -> Result<Acted, Refusal> {
        if !self.sheet.setup.is_solo() {
            let why = "A match between people cannot be restarted. You can resign or offer a draw.";
            return Err(ErrorCode::NotAllowed.because(why));
        }
        let is_single_round = self.sheet.setup.terms.to == 1;
        if what == Restart::Match || is_single_round || self.is_over() {
            self.end_solo_match(owner).await?;
            self.start_rematch(0, actor).await?;
            return Ok(DONE);
        }
        if self.sheet.restarts >= MAX_RESTARTS {
            let why = format!(
                "You can restart a round only {MAX_RESTARTS} times in a match. You can still restart the whole match."
            );
            return Err(ErrorCode::LimitReached.because(why));
        }
        self.commit(&[LogEntry::Restart]).await?;
        Ok(Acted::Done(Some("The round starts again. The score stays as it was.".to_owned())))
    }

    /// Ends a match at one keyboard at once. It is a loss only against a single computer, after play has begun.
    async fn end_solo_match(&mut self, owner: Owner) -> Result<(), Refusal> {
        if self.is_over() {
            return Ok(());
        }
        let against_one_computer =
            self.sheet.setup.seats.len() == 2 && self.active_seats_of(owner).len() == 1;
        let counts = self.sheet.setup.seats_of(owner).any(|seat| self.sheet.counts_for(seat));
        if against_one_computer && counts {
            return self.forfeit(owner).await;
        }
        self.commit(&[LogEntry::Abort]).await
    }

    /// Has the lobby start a match between the same players, in which the seat at index `starter` moves first.
    async fn start_rematch(&self, starter: usize, actor: &Actor) -> Result<(), Refusal> {
        let rematch = Rematch {
            setup: self.sheet.setup.again(starter, self.series.has_picked_marks()),
            series: self.series.starting_with(starter),
            sessions: self.attendance.everybody().map(|present| present.session).collect(),
            asker: actor.session,
        };
        let report = |reply| (self.handle.id, Report::Rematch(Box::new(rematch), reply));
        mailbox::ask("lobby", &self.services.reports, report).await?;
        Ok(())
    }
}
