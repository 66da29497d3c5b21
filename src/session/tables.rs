//! Going to a table, playing at it and leaving it.

use std::sync::Arc;
use std::time::Duration;

use super::Session;
use crate::games::Budget;
use crate::limits::Rate;
use crate::lobby::{Found, Wanted, Whereabouts};
use crate::protocol::{
    Answer, ErrorCode, Event, JoinCode, MatchId, Name, NoticeKind, Refusal, SeatCode, TableCommand, clean,
};
use crate::scoresheet::Owner;
use crate::table::{Acted, Visitor};

pub(super) fn engine_busy() -> Refusal {
    ErrorCode::Busy.because("The computer is too busy just now. Try again in a moment.")
}

impl Session {
    pub(super) async fn act(&mut self, command: TableCommand) -> Result<Answer, Refusal> {
        let place = self.place.clone().ok_or_else(|| {
            ErrorCode::NotAtTable
                .because("You are not at a table. Start a match with play, or go back with resume.")
        })?;
        match command {
            TableCommand::Leave => return Ok(self.go_to_lobby().await),
            TableCommand::Hint => self.spend(Rate::EngineWork)?,
            TableCommand::Restart(_) | TableCommand::Rematch => self.spend(Rate::NewMatch)?,
            _ => {}
        }
        match place.act(command).await? {
            Acted::Done(words) => Ok(Answer::Ok(words.map(str::to_owned))),
            Acted::Again(fixture) => self.pass.again(fixture).await,
            Acted::Hint(view) => {
                let (id, move_count) = (place.id(), view.move_count());
                let work = move |budget| {
                    Some(Event::Hint { id, move_count, hint: view.hint(budget, &mut rand::rng())? })
                };
                let hint = self.think(1, work).await?;
                self.aftermath.extend(hint);
                Ok(Answer::DONE)
            }
        }
    }

    /// Gives the engine the time of so many moves. A line face waits for the event; the full screen stays live,
    /// and is shown it later.
    pub(super) async fn think(
        &mut self,
        moves: u32,
        work: impl FnOnce(Budget) -> Option<Event> + Send + 'static,
    ) -> Result<Option<Event>, Refusal> {
        let time = Duration::from_millis(self.services.config.play.think_ms) * moves;
        let thought = self.services.pool.think(time, work);
        if self.face.is_screen() {
            self.thought = Some(thought);
            return Ok(None);
        }
        let done = self.services.stop.run_until_cancelled(thought).await;
        done.flatten().flatten().map(Some).ok_or_else(engine_busy)
    }

    pub(super) async fn go_to_lobby(&mut self) -> Answer {
        if self.stand_up().await {
            self.aftermath.push(Event::Left);
        }
        Answer::DONE
    }

    /// Says whether the session was at a table.
    pub(super) async fn stand_up(&mut self) -> bool {
        let Some(place) = self.place.take() else { return false };
        place.leave();
        (self.awaits_computer, self.thought) = (false, None);
        self.pass.moved(Whereabouts::Lobby).await;
        true
    }

    /// Sits down, or starts watching. The table's `Seated` note completes it.
    pub(super) async fn go_to(&mut self, wanted: Wanted) -> Result<Answer, Refusal> {
        match self.try_table(wanted.clone()).await {
            // The table fell asleep just as the lobby pointed to it.
            Err(refusal) if refusal.code == ErrorCode::Busy => self.try_table(wanted).await,
            answer => answer,
        }
    }

    async fn try_table(&mut self, wanted: Wanted) -> Result<Answer, Refusal> {
        let code = if let Wanted::Code(code) = wanted { Some(code) } else { None };
        let Found { table, owner, guest_seat, admitted } = self.pass.find(wanted).await?;
        if admitted {
            let (session, mailbox, pace) = (self.pass.session, self.mailbox.clone(), self.face.pace());
            table
                .attach(Visitor { session, mailbox, player: self.identity.player.clone(), owner, pace })
                .await?;
        }
        self.aftermath.extend(code.zip(guest_seat).map(|(code, (name, empty))| {
            if empty || !admitted {
                return Event::SeatCodeWanted { code, name };
            }
            // Most likely a friend who has come to watch, so no question is put in their way.
            NoticeKind::Info.saying(format!("Are you {name}? Enter your seat code: resume CODE"))
        }));
        Ok(Answer::DONE)
    }

    pub(super) async fn join(&mut self, typed: &str) -> Result<Answer, Refusal> {
        let Some(code) = JoinCode::parse(typed) else {
            if SeatCode::parse(typed).is_some() {
                return self.resume(Some(typed)).await;
            }
            let why = format!(
                "{} is not a join code. One has six letters and digits, like k7fq2x.",
                clean::quote(typed)
            );
            return Err(ErrorCode::BadCode.because(why));
        };
        self.spend(Rate::Query)?;
        self.may_guess()?;
        let joined = match self.pass.join(code).await {
            Err(refusal) if refusal.code == ErrorCode::BadCode => self.go_to(Wanted::Code(code)).await,
            answer => answer,
        };
        self.count_guess(joined)
    }

    pub(super) async fn resume(&mut self, typed: Option<&str>) -> Result<Answer, Refusal> {
        self.spend(Rate::Query)?;
        let Some(typed) = typed else {
            return match (self.go_to(Wanted::Next).await, self.latest_result) {
                (Err(refusal), Some(id)) if refusal.code == ErrorCode::NoSuchMatch => self.revisit(id).await,
                (answer, _) => answer,
            };
        };
        if let Some(id) = MatchId::parse(typed) {
            return match self.go_to(Wanted::Own(id)).await {
                Err(refusal) if refusal.code == ErrorCode::NoSuchMatch => self.revisit(id).await,
                answer => answer,
            };
        }
        let code = SeatCode::parse(typed).ok_or_else(|| {
            let why = format!(
                "{} is neither a match nor a seat code. See your matches with: matches",
                clean::quote(typed)
            );
            ErrorCode::BadCode.because(why)
        })?;
        self.may_guess()?;
        let seated = self.go_to(Wanted::Seat(code)).await;
        self.count_guess(seated)
    }

    /// Goes back to see how one's own match ended.
    async fn revisit(&mut self, id: MatchId) -> Result<Answer, Refusal> {
        let stored = self.services.store.load_match(id).await?.filter(|stored| stored.summary.is_some());
        let own = stored.zip(self.me().account().map(Owner::Account));
        match own.filter(|(stored, owner)| stored.setup.seats_of(*owner).next().is_some()) {
            Some((stored, owner)) => self.go_to(Wanted::Finished(Arc::new(stored.setup), owner)).await,
            None => {
                Err(ErrorCode::NoSuchMatch
                    .because(format!("You have no match {id}. See yours with: matches")))
            }
        }
    }

    /// A word can be both a name and a match id; the player comes first.
    pub(super) async fn watch(&mut self, typed: &str) -> Result<Answer, Refusal> {
        self.spend(Rate::Query)?;
        let by_name = match Name::parse(typed) {
            Ok(name) => self.go_to(Wanted::MatchOf(name)).await,
            Err(_) => {
                Err(ErrorCode::NoSuchPlayer.because(format!("There is no player {}.", clean::quote(typed))))
            }
        };
        match (by_name, MatchId::parse(typed)) {
            (Err(refusal), Some(id)) if refusal.code == ErrorCode::NoSuchPlayer => {
                let by_id = self.go_to(Wanted::Show(id)).await;
                by_id.map_err(|other| if other.code == ErrorCode::NoSuchMatch { refusal } else { other })
            }
            (answer, _) => answer,
        }
    }
}
