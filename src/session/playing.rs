//! Sends a table command to the match that it is aimed at.

use super::finding::TableFinder;
use super::{Handled, Places, Sequel, Thinking, User, fair_advice};
use crate::limits::Rate;
use crate::lobby::{FaceWants, Location};
use crate::pool::Priority;
use crate::protocol::{Aim, Answer, ErrorCode, Event, Help, MatchId, Refusal, Restart, TableCommand};
use crate::table::{Acted, Actor};

pub(super) struct Playing<'a> {
    pub(super) user: &'a User,
    pub(super) places: &'a mut Places,
    pub(super) wants: FaceWants,
    pub(super) is_person: bool,
}

impl Playing<'_> {
    pub(super) async fn act(&mut self, aim: Aim, command: TableCommand) -> Result<Handled, Refusal> {
        let id = aim.match_id.or(self.places.current_id()).ok_or_else(|| {
            ErrorCode::NotAtTable
                .because("You are not at a table. Start a match with play, or go back with resume.")
        })?;
        self.places.set_aiming(aim.match_id.is_some());
        let user = self.user;
        let mut ply = aim.ply;
        match command {
            TableCommand::Leave => return self.leave(id).await,
            TableCommand::Hint | TableCommand::TakeHelp(Help::Hint) => user.spend(Rate::EngineWork)?,
            TableCommand::Restart(_) | TableCommand::Rematch => user.spend(Rate::NewMatch)?,
            // A key is meant for the position on the screen; a script's line for whatever it comes to.
            TableCommand::Move(_) if aim == Aim::default() && !self.wants.lockstep => ply = self.places.ply(),
            _ => {}
        }
        let (table, owner) = match self.places.get(id) {
            Some(place) => (place.table.clone(), place.owner),
            None if matches!(command, TableCommand::Rematch | TableCommand::Restart(Restart::Match)) => {
                let why = format!("That starts a new match at its table, so go there first: resume {id}");
                return Err(ErrorCode::NotAtTable.because(why));
            }
            None => {
                // It may have to be read from the store.
                user.spend(Rate::Query)?;
                let found = Box::pin(TableFinder { user, pace: self.wants.pace }.visit(id)).await?;
                (found.table, found.owner)
            }
        };
        let actor = Actor {
            session: user.lobby.session,
            mailbox: user.mailbox.clone(),
            owner,
            ply,
            player: user.id(),
            is_person: self.is_person,
            round_trip: user.request.round_trip.get(),
        };
        Ok(match table.act(actor, command).await? {
            Acted::Done(words) => Answer::Ok(words).into(),
            Acted::ConfirmHelp(help) => Answer::ConfirmHelp { id, help }.into(),
            Acted::Hint { variant, view, is_hot_seat } => {
                let move_count = view.move_count();
                // In hot seat a player can go on from a copy, to a position that they expect.
                let judged_from = if is_hot_seat { 0 } else { move_count };
                Box::pin(fair_advice::check_round(user, variant, &view, judged_from)).await?;
                let job = user.services.pool.think(user.engine_request(Priority::Move, 1), move |budget| {
                    Some(Event::Hint { id, move_count, hint: view.hint(budget, &mut rand::rng())? })
                });
                Handled::then(Answer::DONE, Sequel::Think(Thinking::hint(job)))
            }
        })
    }

    async fn leave(&mut self, id: MatchId) -> Result<Handled, Refusal> {
        if self.places.current_id() == Some(id) {
            return Ok(self.go_to_lobby().await);
        }
        self.places
            .get(id)
            .ok_or_else(|| ErrorCode::NotAtTable.because(format!("You are not at the table of {id}.")))?;
        self.places.leave_if_finished(id);
        let stays = self.places.get(id).map(|_| "You follow that match until it is over.".to_owned());
        Ok(Answer::Ok(stays).into())
    }

    pub(super) async fn go_to_lobby(&mut self) -> Handled {
        if !self.places.stand_up() {
            return Answer::DONE.into();
        }
        self.user.lobby.moved(Location::Lobby).await;
        Handled::then(Answer::DONE, Sequel::Left)
    }
}
