//! Sends a table command to the match that it is meant for.

use super::{Places, TableFinder};
use crate::games::{Variant, View};
use crate::limits::Rate;
use crate::lobby::{FaceWants, Location};
use crate::pool::Priority;
use crate::protocol::{
    Aim, Answer, Confirmation, ErrorCode, Event, Help, MatchId, Refusal, Restart, TableCommand,
};
use crate::scoresheet::Owner;
use crate::session::jobs::{Job, JobOwner};
use crate::session::study::fair_advice;
use crate::session::{Handled, Sequel, User};
use crate::table::{Acted, Actor, TableHandle};

/// Carries out a session's table commands.
pub(crate) struct Playing<'a> {
    pub(crate) user: &'a User,
    pub(crate) places: &'a mut Places,
    pub(crate) wants: FaceWants,
    /// A person is at the other end, who can be asked a question.
    pub(crate) is_person: bool,
}

impl Playing<'_> {
    /// Sends the command to the match that `aim` names, or else to the current table.
    pub(crate) async fn act(&mut self, aim: Aim, command: TableCommand) -> Result<Handled, Refusal> {
        let Some(id) = aim.match_id.or(self.places.current_id()) else {
            let why = "You are not at a table. Start a match with play, or go back with resume.";
            return Err(ErrorCode::NotAtTable.because(why));
        };
        self.places.set_names_its_matches(aim.match_id.is_some());
        let user = self.user;
        let mut ply = aim.ply;
        match command {
            TableCommand::Leave => return self.leave(id).await,
            TableCommand::Hint | TableCommand::TakeHelp(Help::Hint) => user.spend(Rate::EngineWork)?,
            TableCommand::Restart(_) | TableCommand::Rematch => user.spend(Rate::NewMatch)?,
            // A key is meant for the position on the screen. A script's line is meant for whatever position it meets.
            TableCommand::Move(_) if aim == Aim::default() && !self.wants.lockstep => ply = self.places.ply(),
            _ => {}
        }
        let (table, owner) = self.table_for(id, &command).await?;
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
            Acted::ConfirmHelp(help) => Answer::Confirm(Box::new(Confirmation::of_help(id, help))).into(),
            Acted::Hint { variant, view, is_hot_seat } => {
                let job = Box::pin(self.start_hint(id, variant, view, is_hot_seat)).await?;
                Handled::done(Sequel::Await(job))
            }
        })
    }

    /// The match's table, and whose seats the player holds there.
    async fn table_for(
        &self,
        id: MatchId,
        command: &TableCommand,
    ) -> Result<(TableHandle, Option<Owner>), Refusal> {
        if let Some(place) = self.places.get(id) {
            return Ok((place.table.clone(), place.owner));
        }
        if matches!(command, TableCommand::Rematch | TableCommand::Restart(Restart::Match)) {
            let why = format!("That starts a new match at its table, so go there first: resume {id}");
            return Err(ErrorCode::NotAtTable.because(why));
        }
        // The match may have to be read from the store.
        self.user.spend(Rate::Query)?;
        let found = Box::pin(TableFinder { user: self.user, pace: self.wants.pace }.visit(id)).await?;
        Ok((found.table, found.owner))
    }

    async fn start_hint(
        &self,
        id: MatchId,
        variant: Variant,
        view: Box<View>,
        is_hot_seat: bool,
    ) -> Result<Job, Refusal> {
        let move_count = view.move_count();
        // In hot seat a player could copy a match of theirs, and then play on to a position that they expect there.
        let judged_from = if is_hot_seat { 0 } else { move_count };
        fair_advice::check_round(self.user, variant, &view, judged_from).await?;
        let request = self.user.engine_request(Priority::Move, 1);
        let engine = self.user.services.pool.think(request, move |budget| {
            let hint = view.hint(budget, &mut rand::rng())?;
            Some(Event::Hint { id, move_count, hint })
        });
        Ok(Job { owner: JobOwner::Table, engine })
    }

    async fn leave(&mut self, id: MatchId) -> Result<Handled, Refusal> {
        if self.places.current_id() == Some(id) {
            return Ok(self.go_to_lobby().await);
        }
        if self.places.get(id).is_none() {
            return Err(ErrorCode::NotAtTable.because(format!("You are not at the table of {id}.")));
        }
        self.places.leave_if_finished(id);
        let note = self.places.get(id).map(|_| "You follow that match until it is over.".to_owned());
        Ok(Answer::Ok(note).into())
    }

    pub(crate) async fn go_to_lobby(&mut self) -> Handled {
        if !self.places.stand_up() {
            return Answer::DONE.into();
        }
        self.user.lobby.moved(Location::Lobby).await;
        Handled::done(Sequel::Left)
    }
}
