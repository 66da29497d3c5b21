//! Carries out a command and answers it, once, ahead of what it causes.

use std::sync::Arc;

use super::sign_in::check_sanction;
use super::{Exit, Session};
use crate::limits::Rate;
use crate::protocol::{
    Answer, Command, ErrorCode, Event, Feedback, Name, Refusal, SanctionKind, TableCommand, clean,
};

impl Session {
    /// A refusal of the SSH command itself ends the session.
    pub(super) async fn answer(
        &mut self,
        command: Result<Command, Refusal>,
        is_ssh_command: bool,
    ) -> Result<(), Exit> {
        self.check_keeping_up()?;
        self.mark_results_seen().await;
        let quits = command == Ok(Command::Quit);
        let answer = match command {
            Ok(command) => self.carry_out(command).await,
            Err(refusal) => Err(refusal),
        };
        match answer {
            Ok(event) => self.show(&event),
            Err(refusal) if is_ssh_command => return Err(Exit::Refused(refusal)),
            Err(refusal) => self.show(&Event::Refused(refusal)),
        }
        if quits || self.deleted {
            return Err(Exit::Quit);
        }
        // Leaving comes before the lobby's news; a hint or a prompt comes after the table's.
        let (before, after): (Vec<_>, Vec<_>) =
            self.aftermath.drain(..).partition(|it| matches!(it, Event::Left));
        before.iter().for_each(|event| self.show(event));
        self.read_notes().await?;
        after.iter().for_each(|event| self.show(event));
        self.follow_face_setting().await;
        Ok(())
    }

    pub(super) async fn carry_out(&mut self, command: Command) -> Result<Event, Refusal> {
        let answer = match command {
            Command::Query(query) => return Box::pin(self.query(query)).await,
            Command::Table(command) => self.act(command).await,
            Command::Lobby => Ok(self.go_to_lobby().await),
            Command::Propose(proposal) => Box::pin(self.propose(proposal)).await,
            Command::Accept(from) => self.accept(from).await,
            Command::Decline(from) => self.decline(from).await,
            Command::Cancel => self.pass.cancel().await,
            Command::Quick(game) => {
                self.spend(Rate::NewMatch)?;
                self.pass.quick(game).await
            }
            Command::Join(code) => Box::pin(self.join(&code)).await,
            Command::Resume(what) => Box::pin(self.resume(what.as_deref())).await,
            Command::Watch(whom) => Box::pin(self.watch(&whom)).await,
            Command::Dismiss => self.dismiss().await,
            Command::Say(text) => self.say(&text).await,
            Command::Account(command) => Box::pin(self.manage_account(command)).await,
            Command::Feedback(feedback) => self.send_feedback(feedback).await,
            Command::Admin(command) => Box::pin(self.administer(command)).await,
            Command::Quit => Ok(Answer::DONE),
        };
        answer.map(Event::Answer)
    }

    /// It never takes a draw: an invitation that has just expired must not cost anybody their match.
    async fn accept(&self, from: Option<Name>) -> Result<Answer, Refusal> {
        let may_mean_offer = from.is_none() && self.place.is_some();
        self.pass.accept(from).await.map_err(|mut refusal| {
            if may_mean_offer && refusal.code == ErrorCode::NoInvitation {
                refusal.message += " To accept an offer at the table, type offer-draw or rematch.";
            }
            refusal
        })
    }

    /// With no invitation to turn down, it is the offer at the table that is meant.
    async fn decline(&mut self, from: Option<Name>) -> Result<Answer, Refusal> {
        let may_mean_offer = from.is_none() && self.place.is_some();
        match self.pass.decline(from).await {
            Err(refusal) if may_mean_offer => self.act(TableCommand::Decline).await.map_err(|_| refusal),
            answer => answer,
        }
    }

    async fn dismiss(&mut self) -> Result<Answer, Refusal> {
        if let Some(account) = self.me().account() {
            self.services.store.mark_seen(account, None).await?;
        }
        if std::mem::take(&mut self.lists_results) {
            self.aftermath.push(Event::Results(Vec::new()));
        }
        Ok(Answer::DONE)
    }

    async fn say(&mut self, text: &str) -> Result<Answer, Refusal> {
        let config = &self.services.config;
        if !config.server.chat {
            return Err(ErrorCode::NotAllowed.because("Chat is turned off on this server."));
        }
        check_sanction(&self.services, &self.arrival, SanctionKind::Mute, self.me().account())?;
        let (text, most) = (clean::line(text), config.limits.chat_characters);
        if text.is_empty() {
            return Err(ErrorCode::BadArguments.because("There is nothing visible to say."));
        }
        let length = text.chars().count();
        if length > most {
            return Err(ErrorCode::TooLong
                .because(format!("A chat line may have {most} characters; yours has {length}.")));
        }
        self.spend(Rate::Chat)?;
        match &self.place {
            Some(place) => place.say(Arc::from(text)).await?,
            None => self.pass.say(Arc::from(text)).await?,
        }
        Ok(Answer::DONE)
    }

    async fn send_feedback(&mut self, feedback: Feedback) -> Result<Answer, Refusal> {
        let [name, email, message] =
            [feedback.name, feedback.email, feedback.message].map(|it| clean::line(&it));
        let feedback = Feedback { name, email, message };
        let faults: Vec<_> = feedback.faults().into_iter().map(|(_, fault)| fault).collect();
        if !faults.is_empty() {
            return Err(ErrorCode::BadArguments.because(faults.join(" ")));
        }
        self.spend(Rate::Feedback)?;
        self.services.store.add_feedback(self.identity.player.name.clone(), feedback).await?;
        Ok(Answer::saying("Thank you. Your feedback has gone to the host."))
    }
}
