//! Carries out a command and answers it, once, ahead of what it causes.

use super::account::Accounts;
use super::competing::Competing;
use super::exporting::Exporter;
use super::face::Typed;
use super::finding::TableFinder;
use super::moderation::Moderation;
use super::playing::Playing;
use super::queries::Queries;
use super::{Exit, Handled, Sequel, Session, proposing, writing};
use crate::limits::Rate;
use crate::lobby::Matchmaking;
use crate::protocol::{Aim, Answer, Command, ErrorCode, Event, Name, Refusal, Shorthand, TableCommand};

impl Session {
    pub(super) async fn answer(&mut self, Typed { command, is_stale }: Typed) -> Result<(), Exit> {
        self.check_keeping_up()?;
        if let Some(list) = self.results.mark_seen(&self.user).await {
            self.face.show(&list);
        }
        let handled = match command {
            Ok(command) if is_stale && self.depends_on_table(&command) => Err(ErrorCode::Stale.because(
                "That was sent before you were seated at this table, so it was not carried out. \
                 For your other matches, see: matches",
            )),
            Ok(command) => self.carry_out(command).await,
            Err(refusal) => Err(refusal),
        };
        self.finish(
            handled.unwrap_or_else(|refusal| Handled { answer: Event::Refused(refusal), sequel: None }),
        )
        .await
    }

    /// Whether the command would act on whichever table the session is at, or leave its clock running.
    fn depends_on_table(&self, command: &Command) -> bool {
        match command {
            Command::Table(_)
            | Command::Aimed(Aim { match_id: None, .. }, _)
            | Command::Lobby
            | Command::Short(_)
            | Command::Say(_) => true,
            Command::Propose(_)
            | Command::Accept(_)
            | Command::Join(_)
            | Command::Resume(_)
            | Command::Watch(_) => self.places.is_on_the_clock() && !self.places.is_following(),
            _ => false,
        }
    }

    /// Shows the answer, and then all that follows from it.
    pub(super) async fn finish(&mut self, Handled { answer, sequel }: Handled) -> Result<(), Exit> {
        // On a line face the review itself is the answer.
        if !(self.face.wants().lockstep && matches!(&sequel, Some(Sequel::Think(it)) if it.is_review())) {
            self.face.show(&answer);
        }
        match sequel {
            None => {}
            Some(Sequel::Show(event)) => {
                let stays = self.stays_through_messages().await?;
                let is_outdated = match event {
                    Event::Study(..) | Event::Advice(_) => !stays,
                    Event::SeatCodeWanted { .. } => {
                        self.places.is_table_unforeseen() && self.places.is_on_the_clock()
                    }
                    _ => false,
                };
                if !is_outdated {
                    self.face.show(&event);
                }
            }
            Some(Sequel::Left) => self.show_left(),
            Some(Sequel::Study(study, cause)) => {
                let stays = self.stays_through_messages().await?;
                if stays {
                    Box::pin(self.show_study(study, cause)).await;
                }
            }
            Some(Sequel::LeftStudy) => self.show_left_study(),
            Some(Sequel::Think(thinking)) => self.thinking = Some(thinking),
            Some(Sequel::ChangeFace) => Box::pin(self.change_face()).await?,
            Some(Sequel::Become { identity, absorbed }) => {
                Box::pin(self.become_account(*identity, absorbed)).await?
            }
            Some(Sequel::Quit) => return Err(Exit::Quit),
        }
        self.read_messages().await
    }

    /// A match may have begun while the command was carried out, and a study must not take the player from it.
    async fn stays_through_messages(&mut self) -> Result<bool, Exit> {
        let before = self.places.current_id();
        self.read_messages().await?;
        Ok(self.places.current_id().is_none_or(|now| Some(now) == before))
    }

    pub(super) async fn carry_out(&mut self, command: Command) -> Result<Handled, Refusal> {
        self.places.begin_command();
        let command = match (command, self.help_asked.take()) {
            (Command::Short(Shorthand::Yes), Some((id, help))) => {
                Command::Aimed(Aim { match_id: Some(id), ply: None }, TableCommand::TakeHelp(help))
            }
            (Command::Short(Shorthand::No), Some(_)) => {
                return Ok(Answer::saying("You play on without help.").into());
            }
            (command, _) => command,
        };
        let command = match command {
            Command::Short(_) | Command::Accept(_) | Command::Decline { .. } => {
                Box::pin(self.spell_out(command)).await?
            }
            other => other,
        };
        let handled = self.dispatch(command).await?;
        if let Event::Answer(Answer::ConfirmHelp { id, help }) = handled.answer {
            self.help_asked = Some((id, help));
        }
        match handled.sequel {
            // A script's hint must come before its next answer, or be refused in place of the `ok`.
            Some(Sequel::Think(thinking)) if self.face.wants().lockstep && !thinking.is_review() => {
                let hint = self.await_engine(thinking.job).await?;
                Ok(Handled { answer: handled.answer, sequel: Some(Sequel::Show(hint)) })
            }
            _ => Ok(handled),
        }
    }

    /// The larger futures are boxed, so that a move does not pay for their room.
    async fn dispatch(&mut self, command: Command) -> Result<Handled, Refusal> {
        let command = match (command, self.studying.open.clone()) {
            (Command::Table(command), Some(study)) => {
                return Box::pin(self.act_in_study(study, None, command)).await;
            }
            (Command::Aimed(Aim { match_id: None, ply }, command), Some(study)) => {
                return Box::pin(self.act_in_study(study, ply, command)).await;
            }
            (Command::Lobby, Some(_)) if self.places.current().is_none() => {
                return Ok(Handled::then(Answer::DONE, Sequel::LeftStudy));
            }
            (command, _) => command,
        };
        let user = &self.user;
        let finder = TableFinder { user, pace: self.face.wants().pace };
        let answer = match command {
            Command::Table(command) => return self.playing().act(Aim::default(), command).await,
            Command::Aimed(aim, command) => return self.playing().act(aim, command).await,
            Command::Lobby => return Ok(self.playing().go_to_lobby().await),
            Command::Query(query) => {
                return Box::pin(
                    Queries { user, place: self.places.current(), wants: self.face.wants() }.answer(query),
                )
                .await;
            }
            Command::Study(command) => return Box::pin(self.study(command)).await,
            Command::Join(code) => return Box::pin(finder.join(&code)).await,
            Command::Resume(None) => return Box::pin(finder.resume_next(self.results.latest())).await,
            Command::Resume(Some(what)) => return Box::pin(finder.resume(&what)).await,
            Command::Watch(whom) => return Box::pin(finder.watch(&whom)).await,
            Command::Account(command) => return Box::pin(Accounts(user).carry_out(command)).await,
            Command::Decline { from, reason } => return Box::pin(self.decline(from, reason)).await,
            Command::Short(_) => return Err(ErrorCode::NoInvitation.because("There is nothing to answer.")),
            Command::Dismiss => {
                return Ok(Handled::then(Answer::DONE, self.results.dismiss(user).await?.map(Sequel::Show)));
            }
            Command::Quit => return Ok(Handled::then(Answer::DONE, Sequel::Quit)),
            Command::Propose(proposal) => Box::pin(proposing::propose(user, proposal)).await?,
            Command::Accept(from) => user.lobby.ask(Matchmaking::Accept(from)).await?,
            Command::Cancel => user.lobby.ask(Matchmaking::Cancel).await?,
            Command::Quick(wanted) => {
                user.spend(Rate::NewMatch)?;
                user.lobby.ask(Matchmaking::Quick(wanted)).await?
            }
            Command::Follow => {
                user.spend(Rate::Query)?;
                self.places.start_following(user.lobby.follow().await?);
                Answer::saying("You are following all your matches. To act in one, add --match and its code.")
            }
            Command::Tournament(command) => Box::pin(Competing(user).carry_out(command)).await?,
            Command::Export(export) => {
                // Whatever would refuse the line refuses this too.
                Box::pin(Exporter::new(user, &export)).await?;
                Answer::ExportLine(
                    user.services.address(user.request.reached).line_piping(&export.shell_words()),
                )
            }
            Command::Report { about, reason } => Box::pin(self.chat.report(user, about, &reason)).await?,
            Command::Say(text) => writing::say(user, self.places.current(), &text).await?,
            Command::Feedback(feedback) => writing::send_feedback(user, feedback).await?,
            Command::Admin(command) => Box::pin(Moderation(user).carry_out(command)).await?,
        };
        Ok(answer.into())
    }

    pub(super) fn playing(&mut self) -> Playing<'_> {
        Playing {
            user: &self.user,
            places: &mut self.places,
            wants: self.face.wants(),
            is_person: self.face.is_read_live(),
        }
    }

    /// With no invitation to turn down, it is the offer at the table that is meant.
    async fn decline(&mut self, from: Option<Name>, reason: Option<String>) -> Result<Handled, Refusal> {
        let may_mean_offer = from.is_none() && self.places.current().is_some();
        // Somebody who may not chat can still decline.
        let message = match reason.map(|reason| writing::chat_line(&self.user, &reason)) {
            Some(Err(refusal)) if refusal.code == ErrorCode::TooLong => return Err(refusal),
            line => line.and_then(Result::ok),
        };
        match self.user.lobby.ask(Matchmaking::Decline { from, message }).await {
            Err(refusal) if may_mean_offer => {
                self.playing().act(Aim::default(), TableCommand::Decline).await.map_err(|_| refusal)
            }
            answer => answer.map(Handled::from),
        }
    }
}
