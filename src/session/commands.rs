//! Carries out a command, and answers it exactly once, ahead of whatever it causes.

use super::face::{Reach, Situation, Typed};
use super::jobs::{JobOwner, JobUpdate, engine_busy};
use super::people::{Accounts, Moderation, chat};
use super::records::{Exporter, Queries};
use super::tables::{Playing, Resolved, TableFinder, propose};
use super::tournaments::TournamentCommands;
use super::{Exit, Handled, Sequel, Session, study, waiting};
use crate::limits::Rate;
use crate::lobby::Matchmaking;
use crate::protocol::{
    Aim, Answer, Command, Entrance, ErrorCode, Event, Name, NoticeKind, Refusal, SeatingNumber, Study,
    StudyCause, TableCommand,
};

const STALE: &str =
    "A new match started just before that arrived, so nothing was done. To list your matches, type: matches";

const NEEDS_SERVER: &str = "That needs a server with other people, and you are playing on this computer only. \
                            To start a server, quit and run: parlor serve";

impl Session {
    /// Carries out what the client asked for, and shows the answer.
    pub(super) async fn answer(&mut self, Typed { command, seating }: Typed) -> Result<(), Exit> {
        // Any command marks the shown results as read.
        if let Some(list) = self.results.mark_seen(&self.user).await {
            self.face.show(&list);
        }
        let handled = match command {
            Ok(command) if self.is_stale(seating, Reach::of_command(&command)) => {
                Err(ErrorCode::Stale.because(STALE))
            }
            Ok(command) => {
                self.face.seatings.begin_command(seating);
                self.carry_out(command).await
            }
            Err(refusal) => Err(refusal),
        };
        self.finish(handled.unwrap_or_else(Handled::from)).await
    }

    /// Whether something that was meant for `seating` must be kept from the table that the session is at now.
    pub(super) fn is_stale(&self, seating: SeatingNumber, reach: Reach) -> bool {
        self.face.seatings.is_stale(seating, reach, self.situation())
    }

    /// The same for a result of the latest command.
    pub(super) fn is_result_stale(&self, reach: Reach) -> bool {
        self.is_stale(self.face.seatings.of_command(), reach)
    }

    pub(super) fn situation(&self) -> Situation {
        let would_miss_table = self.face.is_read_live() || self.places.is_on_the_clock();
        Situation {
            has_full_screen: self.face.is_full_screen(),
            // A follower stays present at every table that it leaves.
            must_stay_at_table: would_miss_table && !self.places.is_following(),
        }
    }

    /// Carries out a command. The caller shows the result with [`Self::finish`].
    pub(super) async fn carry_out(&mut self, command: Command) -> Result<Handled, Refusal> {
        if self.user.request.entrance == Entrance::Local && command.needs_server() {
            return Err(ErrorCode::Unavailable.because(NEEDS_SERVER));
        }
        let is_person = self.face.is_read_live();
        let command = match self.questions.resolve(command, &self.user, &self.places, is_person).await? {
            Resolved::Command(command) => command,
            Resolved::Answered(answer) => return Ok(answer.into()),
        };
        let Handled { answer, sequel } = self.dispatch(command).await?;
        // The full screen asks in a dialog, which sends a command of its own, and says nothing of a no.
        if !self.face.is_full_screen() {
            self.questions.note(&answer, self.user.name());
        }
        let sequel = match sequel {
            // A script's hint must come before its next answer, or be refused in place of the `ok`.
            Some(Sequel::Await(job)) if self.face.wants().lockstep && !job.is_review() => {
                Some(Sequel::Show(self.user.await_engine(job.engine).await?))
            }
            Some(Sequel::Await(job)) => {
                self.jobs.check_room()?;
                Some(Sequel::Await(job))
            }
            other => other,
        };
        Ok(Handled { answer, sequel })
    }

    /// Shows the answer, and then all that follows from it.
    pub(super) async fn finish(&mut self, Handled { answer, sequel }: Handled) -> Result<(), Exit> {
        // On a line face, a review's answer is the review itself.
        let awaits_review = matches!(&sequel, Some(Sequel::Await(job)) if job.is_review());
        if !(awaits_review && self.face.wants().lockstep) {
            self.face.show(&answer);
        }
        match sequel {
            None => {}
            Some(Sequel::Show(event)) => {
                self.read_messages().await?;
                if !self.is_result_stale(Reach::of_result(&event)) {
                    self.face.show(&event);
                }
            }
            Some(Sequel::Study(study, cause)) => {
                self.read_messages().await?;
                if !self.is_result_stale(Reach::ActsOnTable) {
                    Box::pin(self.leave_match_for_study()).await;
                    self.show_study(study, cause);
                }
            }
            Some(Sequel::Left) => self.show_left(),
            Some(Sequel::LeftStudy) => self.show_left_study(),
            Some(Sequel::Await(job)) => self.jobs.add(job, self.face.seatings.of_command()),
            Some(Sequel::ChangeFace) => Box::pin(self.change_face()).await?,
            Some(Sequel::Become { identity, former }) => {
                Box::pin(self.become_account(*identity, former)).await?;
            }
            Some(Sequel::Download { name, text }) => self.face.download(name, &text),
            Some(Sequel::Quit) => return Err(Exit::Quit),
        }
        self.read_messages().await
    }

    /// Hands a command to the part that deals with it. The larger futures are boxed, so that a move does not pay
    /// for their memory.
    async fn dispatch(&mut self, command: Command) -> Result<Handled, Refusal> {
        let is_studying = self.studies.open().is_some();
        let user = &self.user;
        let finder = TableFinder { user, pace: self.face.wants().pace };
        match command {
            Command::Table(command) if is_studying => {
                Box::pin(self.studies.act(user, None, command, self.face.is_read_live())).await
            }
            Command::Aimed(Aim { match_id: None, ply }, command) if is_studying => {
                Box::pin(self.studies.act(user, ply, command, self.face.is_read_live())).await
            }
            Command::Lobby if is_studying && self.places.current().is_none() => {
                Ok(Handled::done(Sequel::LeftStudy))
            }
            Command::Study(command) => {
                Box::pin(self.studies.carry_out(user, &self.places, command, self.face.is_read_live())).await
            }

            Command::Table(command) => self.playing().act(Aim::default(), command).await,
            Command::Aimed(aim, command) => self.playing().act(aim, command).await,
            Command::Lobby => Ok(self.playing().go_to_lobby().await),
            _ if let Some(pass) = command.pass() => Box::pin(self.resume_with_pass(pass)).await,
            Command::Join(code) => Box::pin(finder.join(&code, self.face.is_read_live())).await,
            Command::Resume(None) => Box::pin(finder.resume_next(self.results.latest())).await,
            Command::Resume(Some(what)) => Box::pin(finder.resume(&what)).await,
            Command::Watch(whom) => Box::pin(finder.watch(&whom)).await,
            Command::Follow => {
                user.spend(Rate::Query)?;
                self.places.start_following(user.lobby.follow().await?);
                let done = "You are following all your matches. To act in one, add --match and its code.";
                Ok(Answer::saying(done).into())
            }
            Command::Dismiss => Ok(Handled::done(self.results.dismiss(user).await?.map(Sequel::Show))),

            Command::Propose(proposal) => Box::pin(propose(user, proposal)).await.map(Handled::from),
            Command::Accept(from) => {
                user.save().await?;
                user.lobby.ask(Matchmaking::Accept(from)).await.map(Handled::from)
            }
            Command::Decline { from, reason } => Box::pin(self.decline(from, reason)).await,
            Command::Short(_) => Err(ErrorCode::NoInvitation.because("There is nothing to answer.")),
            Command::Cancel => user.lobby.ask(Matchmaking::Cancel).await.map(Handled::from),
            Command::Quick(wanted) => {
                user.spend(Rate::NewMatch)?;
                user.save().await?;
                user.lobby.ask(Matchmaking::Quick(wanted)).await.map(Handled::from)
            }
            Command::Tournament(command) => {
                Box::pin(TournamentCommands(user).carry_out(command)).await.map(Handled::from)
            }

            Command::Query(query) => {
                let queries = Queries { user, place: self.places.current(), wants: self.face.wants() };
                Box::pin(queries.answer(query)).await
            }
            Command::Wait(wanted) => Ok(waiting::shell_line(user, wanted).into()),
            Command::Export(export) => Box::pin(Exporter::in_session(user, &export)).await,

            Command::Account(command) => Box::pin(Accounts(&mut self.user).carry_out(command)).await,
            Command::Say(text) => chat::say(user, self.places.current(), &text).await.map(Handled::from),
            Command::Feedback(feedback) => chat::send_feedback(user, feedback).await.map(Handled::from),
            Command::Report { about, reason } => {
                Box::pin(self.chat.report(user, about, &reason)).await.map(Handled::from)
            }
            Command::Admin(command) => Box::pin(Moderation(user).carry_out(command)).await.map(Handled::from),
            Command::Quit => Ok(Handled::done(Sequel::Quit)),
        }
    }

    fn playing(&mut self) -> Playing<'_> {
        Playing {
            user: &self.user,
            places: &mut self.places,
            wants: self.face.wants(),
            is_person: self.face.is_read_live(),
        }
    }

    /// Declines an invitation. If there is none, it declines the offer at the table.
    async fn decline(&mut self, from: Option<Name>, reason: Option<String>) -> Result<Handled, Refusal> {
        let may_mean_offer = from.is_none() && self.places.current().is_some();
        let message = match reason.map(|reason| chat::checked_line(&self.user, &reason)) {
            Some(Ok(message)) => Some(message),
            Some(Err(refusal)) if refusal.code == ErrorCode::TooLong => return Err(refusal),
            // Somebody who may not chat can still decline.
            Some(Err(_)) | None => None,
        };
        match self.user.lobby.ask(Matchmaking::Decline { from, message }).await {
            Err(refusal) if may_mean_offer => {
                self.playing().act(Aim::default(), TableCommand::Decline).await.map_err(|_| refusal)
            }
            answer => answer.map(Handled::from),
        }
    }

    /// A finished match's table stays underneath a study, so that leaving the study goes back there.
    async fn leave_match_for_study(&mut self) {
        if self.places.is_at_unfinished_match() {
            let own = self.places.current_id().filter(|_| self.places.is_in_play());
            self.playing().go_to_lobby().await;
            self.end_work_at_table();
            self.face.show(&Event::Left { for_study: true });
            if let Some(id) = own.filter(|_| self.face.is_read_live()) {
                let news = format!("Your match is not over. To go back: /resume {id}");
                self.face.show(&NoticeKind::Info.saying(news));
            }
        }
    }

    /// Shows a study's new position, and sets the computer thinking if it is to move there.
    fn show_study(&mut self, study: Study, cause: StudyCause) {
        self.jobs.cancel(JobOwner::StudyPosition);
        self.face.show(&Event::Study(study.clone(), cause));
        if let Some(job) = study::computer_reply(&self.user, &study) {
            self.jobs.add(job, self.face.seatings.current());
        }
        self.studies.set_open(study);
    }

    /// Says whether a study was open.
    pub(super) fn close_study(&mut self) -> bool {
        self.jobs.cancel(JobOwner::StudyPosition);
        self.studies.close()
    }

    pub(super) fn show_left_study(&mut self) {
        if self.close_study() {
            self.face.show(&Event::LeftStudy { at_table: self.places.current().is_some() });
        }
    }

    /// Shows what the engines have worked out. Mistakes are kept first, so that `retry` can follow.
    pub(super) async fn show_result(&mut self, event: &Event) {
        let progress = study::Progress(&self.user);
        match event {
            Event::Review(reviewed) => progress.keep_review(reviewed).await,
            Event::LessonOffer { after, cause: Some(cause), .. } => progress.keep_loss(*after, cause).await,
            _ => {}
        }
        self.face.show(event);
    }

    /// Shows that the session is back in the lobby.
    pub(super) fn show_left(&mut self) {
        self.end_work_at_table();
        self.face.show(&Event::Left { for_study: false });
    }

    fn end_work_at_table(&mut self) {
        self.close_study();
        self.jobs.cancel(JobOwner::Table);
        self.jobs.cancel(JobOwner::LossAdvice);
    }

    pub(super) async fn show_job_update(&mut self, update: JobUpdate) {
        match update {
            JobUpdate::ReviewProgress { id, percent } => self.face.show(&Event::Reviewing { id, percent }),
            JobUpdate::Done { result: Some(Event::Study(study, cause)), .. } => {
                study::keep_computer_reply(&self.user, &study).await;
                self.show_study(study, cause);
            }
            JobUpdate::Done { result: Some(event), .. } => self.show_result(&event).await,
            JobUpdate::Done { result: None, owner: JobOwner::LossAdvice } => {}
            // A line face is still waiting for the answer to its `review`.
            JobUpdate::Done { result: None, owner: JobOwner::Review(_) } if self.face.wants().lockstep => {
                self.face.show(&Event::Refused(engine_busy()));
            }
            JobUpdate::Done { result: None, .. } => {
                self.face.show(&NoticeKind::Trouble.saying(engine_busy().message));
            }
        }
    }
}
