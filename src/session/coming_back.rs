//! A session goes on as another player: the guest whose pass it gives, or the account that its key is linked to.

use std::sync::Arc;

use super::jobs::JobOwner;
use super::people::{end_sessions_of, passes};
use super::tables::TableFinder;
use super::{Former, Handled, Session, SignedIn, Visitor};
use crate::limits::Rate;
use crate::protocol::{
    Credential, ErrorCode, Event, Identity, NoticeKind, Pass, Player, Refusal, SanctionKind,
};
use crate::store::StoredGuest;
use crate::table::SessionMessage;

impl Session {
    /// `resume PASS`: becomes that guest, and goes to their match or tournament. A one-time pass instead gives what it
    /// holds to the session's own player.
    pub(super) async fn resume_with_pass(&mut self, pass: Pass) -> Result<Handled, Refusal> {
        self.user.spend(Rate::Query)?;
        let user = &self.user;
        let (guest, _) =
            passes::find_guest(&user.services, user.request.address, user.id(), Some(pass)).await?;
        let id = guest.account.player.id;
        let pace = self.face.wants().pace;
        let destination = TableFinder { user: &self.user, pace }.where_guest_left_off(id).await?;
        if pass.is_one_time() {
            passes::merge_into_own(&self.user, &guest.account.player).await?;
            // The table must be given the new name, and the lobby's message with it has yet to be read.
            let session = self.user.lobby.session;
            let identity = self.user.services.lobby.read(move |lobby| lobby.identity_of(session)).await??;
            self.take_identity(identity).await;
        } else if !self.user.id().is_guest() {
            let why = "You came with an SSH key. To move this guest's matches and progress to it, type link and the pass.";
            return Err(ErrorCode::NotAllowed.because(why));
        } else if id != self.user.id() {
            self.become_guest(guest, pass).await?;
        }
        // An entry that is taken back can have another name than the session.
        let name = if pass.is_one_time() { String::new() } else { format!(", {}", self.user.name()) };
        TableFinder { user: &self.user, pace }.go_back(destination, format!("Welcome back{name}.")).await
    }

    async fn become_guest(&mut self, guest: StoredGuest, pass: Pass) -> Result<(), Refusal> {
        let visitor = Visitor::guest(guest.account.player.id, guest.first_seen);
        self.user.services.check_sanction(&self.user.request, SanctionKind::Ban, visitor)?;
        let left_behind = self.user.pass().filter(|_| !self.user.is_unsaved()).map(|old| {
            let is_browser = self.user.request.browser.is_some();
            let line = if is_browser { old.to_string() } else { old.way_back(&self.user.server_address()) };
            format!("Your matches and progress as {} are kept under another pass: {line}", self.user.name())
        });
        // The old player leaves first, because they may have the very name that the guest is coming back to.
        let was_following = self.leave_as_player();
        let come_back = async {
            let SignedIn { lobby, identity, guest, greeting } =
                passes::welcome_back(&self.user.services, guest, pass).await?;
            let name = identity.player.name.clone();
            self.user.lobby = lobby;
            self.user.guest = guest;
            self.enter_as(identity, was_following).await?;
            self.user.request.keep_in_cookie(Credential::Pass(pass));
            self.post_to_self(Event::Pass { name, pass });
            for note in left_behind.into_iter().chain(greeting.note.map(|note| note.to_string())) {
                self.post_to_self(NoticeKind::Info.saying(note));
            }
            Ok(())
        };
        let came_back: Result<(), Refusal> = come_back.await;
        // The session has left as its old player, so it must end if it could not enter as the new one.
        came_back.inspect_err(|refusal| self.user.mailbox.dismiss(refusal.clone()))
    }

    /// After `link CODE`.
    pub(super) async fn become_account(&mut self, identity: Identity, former: Former) -> Result<(), Refusal> {
        let was_following = self.leave_as_player();
        self.enter_as(identity, was_following).await?;
        match former {
            Former::Key { absorbed: None } => {}
            Former::Key { absorbed: Some(absorbed) } => {
                let why = "This key now belongs to another account. Connect again.";
                end_sessions_of(&self.user.services, absorbed, why).await?;
            }
            Former::Guest { saved, token } => {
                if let Some(guest) = saved {
                    self.merge_into_linked_account(&guest).await?;
                }
                // This comes last, so that the cookie still holds the pass if the merge has failed.
                self.user.request.keep_in_cookie(Credential::Linked(token));
            }
        }
        Ok(())
    }

    /// If that fails, the browser is taken off the account again.
    async fn merge_into_linked_account(&mut self, guest: &Player) -> Result<(), Refusal> {
        if let Err(refusal) = passes::merge_into_own(&self.user, guest).await {
            if let Some(browser) = self.user.request.linked_browser() {
                self.user.services.store.remove_browser(&browser.name).await?;
            }
            return Err(refusal);
        }
        let news = format!("The matches and progress of {} are yours too.", guest.name);
        self.post_to_self(NoticeKind::Info.saying(news));
        Ok(())
    }

    /// Leaves the tables and the lobby, and says whether the session was following its matches.
    fn leave_as_player(&mut self) -> bool {
        let mut places = std::mem::take(&mut self.places);
        let was_studying = self.close_study();
        if places.stand_up() || was_studying {
            self.jobs.cancel(JobOwner::Table);
            self.post_to_self(Event::Left { for_study: false });
        }
        self.user.record_visit(self.user.name());
        self.user.lobby.ends_on_purpose = true;
        self.user.lobby = self.user.services.lobby.membership();
        self.user.guest = None;
        places.is_following()
    }

    async fn enter_as(&mut self, identity: Identity, follows: bool) -> Result<(), Refusal> {
        self.user.enter_lobby(identity, self.face.wants(), true).await?;
        if follows {
            self.places.start_following(self.user.lobby.follow().await?);
        }
        self.user.mailbox.post(SessionMessage::Identity(Arc::clone(&self.user.identity)));
        self.user.mailbox.post(SessionMessage::LettersWait);
        self.user.mailbox.post(SessionMessage::ResultWaits);
        Ok(())
    }

    /// Has an event shown after the answer to the command, in order with what the lobby and the tables send.
    fn post_to_self(&self, event: Event) {
        self.user.mailbox.post(SessionMessage::news(event));
    }
}
