//! Starting a session, and starting it afresh with another face or another account.

use std::sync::Arc;

use super::account::Accounts;
use super::exporting::Exporter;
use super::sign_in::{self, Greeting, SignedIn, join_code};
use super::{
    EndedSession, Exit, Face, Places, Sequel, Services, Session, SessionRequest, UnseenResults, User,
};
use crate::lobby::Location;
use crate::mailbox::Inbox;
use crate::protocol::{
    AccountId, Command, Event, Identity, NoticeKind, Query, Refusal, StudyCause, Welcome, clean, grammar,
    words,
};
use crate::table::Seating;

/// Commands that are answered and done with when given as the SSH command. A full screen keeps standings up to date.
fn is_one_shot(command: &Command, face: &Face) -> bool {
    match command {
        Command::Query(Query::Standings(..)) => !face.wants().snapshots,
        other => matches!(other, Command::Query(_) | Command::Admin(_) | Command::Export(_)),
    }
}

impl Session {
    /// Signs in and carries out the SSH command.
    pub(super) async fn open(services: Services, request: SessionRequest) -> Result<Box<Self>, EndedSession> {
        let (format, command) = match &request.command {
            Some(bytes) => {
                let (format, command) = grammar::parse_ssh(&String::from_utf8_lossy(bytes));
                (format, command.map(Some))
            }
            None => (None, Ok(None)),
        };
        let lines = || Face::lines(&request, format, &services.config.get());
        let refuse = |refusal| EndedSession { face: lines(), exit: Exit::Refused(refusal), visit_code: None };
        let command = command.map_err(refuse)?;
        let SignedIn { lobby, identity, greeting } =
            sign_in::sign_in(&services, &request).await.map_err(refuse)?;
        let face = Face::choose(&request, format, identity.settings.face, &services.config.get());
        let face = if command.as_ref().is_some_and(|it| is_one_shot(it, &face)) { lines() } else { face };
        let inbox = Inbox::new();
        let identity = Arc::new(identity);
        let _counted = services.count_session();
        let mut session = Box::new(Self {
            user: User {
                services,
                request,
                identity,
                lobby,
                mailbox: inbox.mailbox(),
                known_codes: Default::default(),
                _counted,
            },
            face,
            inbox,
            places: Places::default(),
            results: UnseenResults::default(),
            suggester: Default::default(),
            chat: Default::default(),
            studying: Default::default(),
            thinking: None,
            withdrawn_at: None,
            help_asked: None,
        });
        match session.begin(command, greeting).await {
            Ok(()) => Ok(session),
            Err(exit) => Err(session.close(exit).await),
        }
    }

    /// A refusal of the SSH command ends the session.
    async fn begin(&mut self, command: Option<Command>, greeting: Greeting) -> Result<(), Exit> {
        let stays = !command.as_ref().is_some_and(|command| is_one_shot(command, &self.face));
        self.user.enter_lobby(Identity::clone(&self.user.identity), self.face.wants(), stays).await?;
        let command =
            command.or_else(|| join_code(&self.user.request.user).map(|code| Command::Join(code.to_owned())));
        if let Some(Command::Export(export)) = &command {
            return Err(Exit::Exporting(Box::new(Exporter::new(&self.user, export).await?)));
        }
        if let Some(command) = command.clone().filter(|_| !stays) {
            let handled = self.carry_out(command).await?;
            let answer = match handled.sequel {
                Some(Sequel::Think(thinking)) => self.await_engine(thinking.job).await?,
                _ => handled.answer,
            };
            self.face.show(&answer);
            return Err(Exit::Quit);
        }
        if let Some(command) = &command {
            self.face.opens_with(command);
        }
        self.welcome(greeting).await?;
        let came_for_lobby = command.as_ref().is_none_or(|command| *command == Command::Lobby);
        if let Some(command) = command {
            let handled = self.carry_out(command).await?;
            self.finish(handled).await?;
        }
        self.read_messages().await?;
        self.tell_what_waited().await;
        if came_for_lobby {
            self.offer_unfinished_matches().await?;
        }
        Ok(())
    }

    async fn welcome(&mut self, greeting: Greeting) -> Result<(), Refusal> {
        let User { services, request, identity, .. } = &self.user;
        let config = &services.config.get();
        let cleaned = |text: &String| text.lines().map(clean::line).collect::<Vec<_>>().join("\n");
        let welcome = Welcome {
            online: services.lobby.read(|lobby| lobby.online()).await?,
            player: identity.player.clone(),
            settings: identity.settings.clone(),
            first_visit: greeting.first_visit,
            name_note: greeting.name_note,
            message: config.server.welcome.as_ref().map(cleaned).filter(|text| !text.trim().is_empty()),
            address: services.address(request.reached),
            chat: config.server.chat,
            chat_characters: config.limits.chat_characters,
            guests_allowed: config.access.admits_guests(),
            admin: self.user.is_admin(),
        };
        self.face.show(&Event::Welcome(Arc::new(welcome)));
        Ok(())
    }

    async fn tell_what_waited(&mut self) {
        let Some(account) = self.user.id().account() else { return };
        for letter in self.user.services.store.take_mail(account).await.unwrap_or_default() {
            self.face.show(&letter.into());
        }
        self.list_results().await;
    }

    /// A person goes back to the match that they were cut off from. A script is only told, since its next line
    /// expects the lobby.
    async fn offer_unfinished_matches(&mut self) -> Result<(), Refusal> {
        let me = self.user.id();
        let read =
            self.user.services.lobby.read(move |it| (it.interrupted_match(me), it.matches_of(me).len()));
        match (read.await?, self.face.wants().lockstep) {
            // If its table cannot be opened, the lobby still lists it.
            ((Some(id), _), false) => drop(self.attach(id, Seating::Asked).await),
            ((_, count @ 1..), true) => {
                let count = words::count(count, "unfinished match");
                let news = format!("You have {count}. Type resume, or matches for the list.");
                self.face.show(&NoticeKind::Info.saying(news));
            }
            _ => {}
        }
        Ok(())
    }

    /// Changes faces on the spot: somebody who cannot read the full screen should not have to find their way out
    /// of it. The session stays in the lobby and at its tables, so it loses nothing.
    pub(super) async fn change_face(&mut self) -> Result<(), Exit> {
        // The new setting is among them.
        self.read_messages().await?;
        let User { services, request, identity, .. } = &self.user;
        if !self.face.change(request, identity.settings.face, &services.config.get()) {
            return Ok(());
        }
        self.welcome(Greeting::default()).await?;
        self.user.lobby.change_face(self.face.wants()).await?;
        if let Some(id) = self.places.current_id() {
            // Sitting down again tells the table the new pace.
            if self.attach(id, Seating::Asked).await.is_err() {
                self.places.forget(id);
                self.user.lobby.moved(Location::Lobby).await;
            }
        }
        // A match that began meanwhile closes the study.
        self.read_messages().await?;
        if let Some(study) = self.studying.open.clone() {
            self.face.show(&Event::Study(study, StudyCause::Opened));
        }
        Ok(())
    }

    /// After `link`: leaves as the old player, and enters as this one.
    pub(super) async fn become_account(
        &mut self,
        identity: Identity,
        absorbed: Option<AccountId>,
    ) -> Result<(), Exit> {
        let was_following = self.places.is_following();
        if std::mem::take(&mut self.places).stand_up() {
            self.show_left();
        }
        self.user.lobby = self.user.services.lobby.membership();
        self.user.enter_lobby(identity, self.face.wants(), true).await?;
        if was_following {
            self.places.start_following(self.user.lobby.follow().await?);
        }
        Accounts(&self.user)
            .end_sessions(absorbed, "This key now belongs to another account. Connect again.")
            .await?;
        self.show_identity();
        Ok(())
    }
}
