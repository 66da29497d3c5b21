//! Starting a session, and starting it afresh with another face.

use std::sync::Arc;

use super::records::Exporter;
use super::shared::GuestVisit;
use super::tables::TableFinder;
use super::tournaments::TournamentCommands;
use super::waiting::Waiter;
use super::{EndedSession, Exit, Face, Handled, Sequel, Services, Session, SessionRequest, User};
use crate::lobby::{LobbyMembership, Location};
use crate::mailbox::Inbox;
use crate::protocol::grammar::{self, Format};
use crate::protocol::{
    Command, ErrorCode, Event, GivenPass, Identity, NoticeKind, Pass, Query, Refusal, SignInNote, StudyCause,
    TournamentCode, WaitFor, Welcome, clean,
};
use crate::table::Seating;

/// A client's request, with its command parsed.
pub(crate) struct Opening {
    pub(crate) services: Services,
    pub(crate) request: SessionRequest,
    /// What `--json` or `--text` asked for.
    format: Option<Format>,
    command: Result<Option<Command>, Refusal>,
}

/// The player that a client has been admitted as.
pub(crate) struct SignedIn {
    /// It holds the player's name until they enter the lobby.
    pub(crate) lobby: LobbyMembership,
    pub(crate) identity: Identity,
    /// `None` for a player with a key.
    pub(crate) guest: Option<GuestVisit>,
    pub(crate) greeting: Greeting,
}

/// What the welcome says about the sign-in.
#[derive(Default)]
pub(crate) struct Greeting {
    pub(crate) first_visit: bool,
    pub(crate) note: Option<SignInNote>,
}

impl Greeting {
    fn unknown_pass(&self) -> Option<&str> {
        if let Some(SignInNote::UnknownPass(why)) = &self.note { Some(why) } else { None }
    }

    fn pass_warning(&self) -> Option<Event> {
        Some(NoticeKind::Trouble.saying(self.unknown_pass()?))
    }
}

impl Opening {
    pub(crate) fn new(services: Services, request: SessionRequest) -> Self {
        let (format, command) = match &request.command {
            Some(bytes) => {
                let (format, command) = grammar::parse_ssh(&String::from_utf8_lossy(bytes));
                (format, command.map(Some))
            }
            None => (None, Ok(None)),
        };
        Self { services, request, format, command }
    }

    /// Refuses a command that could not be parsed. Check this first, so that a typing error makes no account.
    pub(crate) fn check_command(&self) -> Result<(), Refusal> {
        self.command.as_ref().map(drop).map_err(Refusal::clone)
    }
}

/// The code in the user name `join-CODE`.
pub(crate) fn join_code(user: &str) -> Option<&str> {
    let (word, code) = user.split_once('-')?;
    word.eq_ignore_ascii_case("join").then_some(code)
}

/// Whether the session ends once this SSH command is answered. The full screen stays, to keep standings up to date.
fn is_one_shot(command: &Command, face: &Face) -> bool {
    match command {
        Command::Query(Query::Standings(..)) => !face.is_full_screen(),
        other => {
            matches!(other, Command::Query(_) | Command::Admin(_) | Command::Export(_) | Command::Wait(_))
        }
    }
}

impl Session {
    /// Enters the lobby and carries out the SSH command. If the session ends there, the error says how.
    pub(super) async fn open(
        opening: Box<Opening>,
        signed_in: Result<Box<SignedIn>, Refusal>,
    ) -> Result<Box<Self>, EndedSession> {
        let Opening { services, request, format, command } = *opening;
        let (command, signed_in) = match (command, signed_in) {
            (Ok(command), Ok(signed_in)) => (command, signed_in),
            (Err(refusal), _) | (_, Err(refusal)) => {
                let face = Face::lines(&services, &request, format);
                return Err(EndedSession::new(face, Exit::Refused(refusal)));
            }
        };
        let SignedIn { lobby, identity, guest, greeting } = *signed_in;
        let mut face = Face::choose(&services, &request, format, identity.settings.face);
        let has_shell = request.browser.is_none();
        let is_one_shot = has_shell && command.as_ref().is_some_and(|command| is_one_shot(command, &face));
        if is_one_shot {
            face = Face::lines(&services, &request, format);
        }
        let inbox = Inbox::new();
        let mut session = Box::new(Self {
            user: User::new(services, request, identity, guest, lobby, inbox.mailbox()),
            face,
            inbox,
            places: Default::default(),
            studies: Default::default(),
            jobs: Default::default(),
            questions: Default::default(),
            results: Default::default(),
            suggester: Default::default(),
            chat: Default::default(),
        });
        let begun = match command {
            Some(Command::Wait(wanted)) => return Err(session.into_waiter(wanted, greeting)),
            Some(command) if is_one_shot => session.answer_once(command, greeting).await,
            command => session.begin(command, greeting).await,
        };
        match begun {
            Ok(()) => Ok(session),
            // A refused command must not close a table that was waiting for its host.
            Err(exit) => Err(session.close(exit, false).await),
        }
    }

    /// Hands a session whose command is `wait` on to its end, without ever entering the lobby.
    fn into_waiter(self: Box<Self>, wanted: WaitFor, greeting: Greeting) -> EndedSession {
        // Nothing would ever come for the new guest that a wrong pass leads to.
        let exit = match greeting.unknown_pass() {
            Some(note) => ErrorCode::BadCode.because(note).into(),
            None => Exit::Waiting(Box::new(Waiter { user: self.user, wanted })),
        };
        EndedSession::new(self.face, exit)
    }

    /// Answers a command that ends the session, so the result is always an [`Exit`].
    async fn answer_once(&mut self, command: Command, greeting: Greeting) -> Result<(), Exit> {
        self.user.enter_lobby(Identity::clone(&self.user.identity), self.face.wants(), false).await?;
        if let Command::Export(export) = &command {
            // An export's output is a file, which has no place for a warning.
            if let Some(note) = greeting.unknown_pass() {
                return Err(ErrorCode::BadCode.because(note).into());
            }
            return Err(Exit::Exporting(Box::new(Exporter::new(&self.user, export).await?)));
        }
        if let Some(warning) = greeting.pass_warning() {
            self.face.show(&warning);
        }
        let handled = self.carry_out(command).await?;
        let answer = match handled.sequel {
            Some(Sequel::Await(job)) => self.user.await_engine(job.engine).await?,
            _ => handled.answer,
        };
        self.show_result(&answer).await;
        Err(Exit::Quit)
    }

    /// Welcomes a client that stays. If its SSH command is refused, the session ends.
    async fn begin(&mut self, command: Option<Command>, greeting: Greeting) -> Result<(), Exit> {
        self.user.enter_lobby(Identity::clone(&self.user.identity), self.face.wants(), true).await?;
        // This waits until now, because only a session that is welcomed tells the guest of the new pass.
        if let Some(visit) = self.user.guest.as_mut().filter(|visit| visit.pass.is_one_time()) {
            visit.replace_pass().await?;
        }
        let join = join_code(&self.user.request.user).map(|code| Command::Join(code.to_owned()));
        let command = command.or(join);
        if let Some(command) = &command {
            self.face.opens_with(command);
        }
        let pass_warning = greeting.pass_warning();
        // The command may yet make the session somebody else.
        let new_account = greeting.first_visit.then(|| self.user.id());
        self.welcome(greeting, self.given_pass(command.as_ref())).await?;
        let came_for_lobby = command.as_ref().is_none_or(|command| *command == Command::Lobby);
        match command {
            Some(command) if self.user.request.browser.is_some() => self.follow_link(command).await?,
            Some(command) => {
                let handled = self.carry_out(command).await?;
                self.finish(handled).await?;
            }
            None => {}
        }
        self.read_messages().await?;
        // The full screen shows the welcome's note only in the lobby.
        if let Some(warning) = pass_warning.filter(|_| self.face.is_full_screen() && !came_for_lobby) {
            self.face.show(&warning);
        }
        // Nothing can be waiting for a player who has only just been made.
        if self.user.is_unsaved() || new_account == Some(self.user.id()) {
            return Ok(());
        }
        self.show_letters().await;
        self.list_results().await;
        if came_for_lobby {
            self.offer_what_is_unfinished().await?;
        } else {
            self.mention_waiting_opponent().await?;
        }
        Ok(())
    }

    /// A one-time pass does not count, since its guest must still be told of the pass that lasts.
    fn given_pass(&self, command: Option<&Command>) -> Option<GivenPass> {
        let own = self.user.pass()?;
        if command.and_then(Command::pass).is_some_and(|pass| !pass.is_one_time() && pass != own) {
            return Some(GivenPass::InCommand);
        }
        let in_user_name = Pass::typed_in_user_name(&self.user.request.user).and_then(Pass::parse);
        (in_user_name == Some(own)).then_some(GivenPass::InUserName)
    }

    /// A link that no longer works leaves its visitor in the lobby, since they have no shell to go back to.
    async fn follow_link(&mut self, command: Command) -> Result<(), Exit> {
        if let Command::Join(typed) = &command
            && let Some(code) = TournamentCode::parse(typed)
        {
            match TournamentCommands(&self.user).ask_for_pass(code).await {
                Ok(Some(question)) => return self.finish(Handled::done(Sequel::Show(question))).await,
                Ok(None) => {}
                Err(refusal) => return self.finish(refusal.into()).await,
            }
        }
        let finder = TableFinder { user: &self.user, pace: self.face.wants().pace };
        let occasion = match &command {
            Command::Join(code) if self.user.name().is_guest() => finder.describe(code).await,
            _ => Ok(None),
        };
        let occasion = match occasion {
            Ok(occasion) => occasion,
            Err(refusal) => return self.finish(refusal.into()).await,
        };
        let Some(command) = self.face.follow_link(command, occasion) else { return Ok(()) };
        let handled = self.carry_out(command).await.unwrap_or_else(Into::into);
        self.finish(handled).await
    }

    async fn welcome(&mut self, greeting: Greeting, given_pass: Option<GivenPass>) -> Result<(), Refusal> {
        let User { services, identity, .. } = &self.user;
        let config = &services.config.get();
        let cleaned = |text: &String| text.lines().map(clean::line).collect::<Vec<_>>().join("\n");
        let welcome = Welcome {
            online: services.lobby.read(|lobby| lobby.online()).await?,
            player: identity.player.clone(),
            pass: self.user.pass_to_show(),
            given_pass,
            settings: identity.settings.clone(),
            first_visit: greeting.first_visit,
            note: greeting.note,
            message: config.server.welcome.as_ref().map(cleaned).filter(|text| !text.trim().is_empty()),
            address: self.user.server_address(),
            chat: config.server.chat,
            chat_characters: config.limits.chat_characters,
            guests_allowed: config.access.admits_guests(),
            entrance: self.user.request.entrance,
            admin: self.user.is_admin(),
        };
        self.face.show(&Event::Welcome(Arc::new(welcome)));
        Ok(())
    }

    /// Changes faces at once, so that somebody who cannot read the full screen need not find their way out of it.
    /// The session stays in the lobby and at its tables.
    pub(super) async fn change_face(&mut self) -> Result<(), Exit> {
        // The new setting comes through the mailbox.
        self.read_messages().await?;
        let User { services, request, identity, .. } = &self.user;
        if !self.face.change(services, request, identity.settings.face) {
            return Ok(());
        }
        self.welcome(Greeting::default(), None).await?;
        self.user.lobby.change_face(self.face.wants()).await?;
        // Sitting down again tells the table the new pace.
        if let Some(id) = self.places.current_id()
            && self.attach(id, Seating::Asked).await.is_err()
        {
            self.places.forget(id);
            self.user.lobby.moved(Location::Lobby).await;
        }
        // A match that began meanwhile closes the study.
        self.read_messages().await?;
        if let Some(study) = self.studies.open() {
            self.face.show(&Event::Study(study.clone(), StudyCause::Opened));
        }
        Ok(())
    }
}
