//! The start of a visit: entering the lobby, the welcome, what waited, and the SSH command.

use std::sync::Arc;

use super::sign_in::{Greeting, SignedIn, join_code};
use super::{Exit, Face, Services, Session, SessionRequest};
use crate::limits::network_of;
use crate::lobby::{Caller, Wanted};
use crate::post::mailbox;
use crate::protocol::grammar::Format;
use crate::protocol::{Command, Event, Identity, NoticeKind, Refusal, Welcome, clean, words};

/// Commands that are answered and done with when given as the SSH command.
fn is_one_shot(command: &Command) -> bool {
    matches!(command, Command::Query(_) | Command::Admin(_))
}

impl Session {
    pub(super) fn new(
        services: Services,
        arrival: SessionRequest,
        format: Option<Format>,
        command: Option<&Command>,
        signed_in: SignedIn,
    ) -> (Box<Self>, Greeting) {
        let SignedIn { pass, identity, greeting } = signed_in;
        let face = match command {
            Some(command) if is_one_shot(command) => Face::lines(&arrival, format, &services.config),
            _ => Face::choose(&arrival, format, identity.settings.face, &services.config),
        };
        let (mailbox, inbox) = mailbox();
        let session = Self {
            _counted: services.count_session(),
            services,
            arrival,
            face,
            format,
            identity: Arc::new(identity),
            pass,
            mailbox,
            inbox,
            place: None,
            awaits_computer: false,
            thought: None,
            aftermath: Vec::new(),
            shown_results: Vec::new(),
            lists_results: false,
            latest_result: None,
            leftovers: Vec::new(),
            face_changed: false,
            deleted: false,
            last_recovery: None,
        };
        (Box::new(session), greeting)
    }

    pub(super) async fn begin(&mut self, command: Option<Command>, greeting: Greeting) -> Result<(), Exit> {
        let online = self.enter(Identity::clone(&self.identity)).await.map_err(Exit::Refused)?;
        tracing::debug!(name = %self.identity.player.name, "session started");
        let command =
            command.or_else(|| join_code(&self.arrival.user).map(|code| Command::Join(code.to_owned())));
        if let Some(command) = command.as_ref().filter(|command| is_one_shot(command)) {
            let answer = self.carry_out(command.clone()).await.map_err(Exit::Refused)?;
            self.show(&answer);
            return Err(Exit::Quit);
        }
        if let (Face::Lines(lines), Some(command)) = (&mut self.face, &command) {
            lines.opens_with(command);
        }
        self.welcome(greeting, online);
        let came_for_lobby = command.as_ref().is_none_or(|command| *command == Command::Lobby);
        match command {
            Some(command) => self.answer(Ok(command), true).await?,
            None => self.read_notes().await?,
        }
        self.tell_what_waited(came_for_lobby).await;
        if came_for_lobby && self.face.is_screen() {
            // Usually there is no such match, which is no news.
            let _ = self.go_to(Wanted::Interrupted).await;
        }
        Ok(())
    }

    /// Enters the lobby as this player, and says how many are there.
    pub(super) async fn enter(&mut self, identity: Identity) -> Result<usize, Refusal> {
        let address = self.arrival.address.to_canonical();
        let caller = Caller {
            identity,
            mailbox: self.mailbox.clone(),
            pace: self.face.pace(),
            wants_pictures: self.face.is_screen(),
            address,
            origin: (!self.services.limits.is_exempt(address)).then(|| network_of(address)),
            key: self.arrival.key.clone(),
            server: self.services.address(self.arrival.reached),
        };
        let (identity, online) = self.pass.enter(caller).await?;
        self.identity = identity;
        Ok(online)
    }

    pub(super) fn welcome(&mut self, greeting: Greeting, online: usize) {
        let config = &self.services.config;
        let cleaned = |text: &String| text.lines().map(clean::line).collect::<Vec<_>>().join("\n");
        let welcome = Welcome {
            player: self.identity.player.clone(),
            settings: self.identity.settings.clone(),
            first_visit: greeting.first_visit,
            name_note: greeting.name_note,
            message: config.server.welcome.as_ref().map(cleaned).filter(|text| !text.trim().is_empty()),
            address: self.services.address(self.arrival.reached),
            chat: config.server.chat,
            chat_characters: config.limits.chat_characters,
            guests_allowed: self.services.config.access.admits_guests(),
            admin: (self.arrival.admin)(),
            online,
        };
        self.show(&Event::Welcome(Arc::new(welcome)));
    }

    async fn tell_what_waited(&mut self, in_lobby: bool) {
        let Some(account) = self.me().account() else { return };
        for letter in self.services.store.take_mail(account).await.unwrap_or_default() {
            self.show(&letter.into());
        }
        self.list_results().await;
        if in_lobby && !self.face.is_screen() {
            let matches = self.services.lobby.matches(self.me()).await.unwrap_or_default();
            if !matches.is_empty() {
                let count = words::count(matches.len(), "unfinished match");
                self.show(
                    &NoticeKind::Info
                        .saying(format!("You have {count}. Type resume, or matches for the list.")),
                );
            }
        }
    }
}
