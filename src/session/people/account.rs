//! A player's commands about their own account: its name, settings, keys and pass, and deleting it.

use super::{Visitor, blocking, browsers, names, passes};
use crate::limits::Rate;
use crate::lobby::{IdentityChange, Kick};
use crate::protocol::{
    AccountCommand, Answer, Credential, ErrorCode, Event, FaceName, Name, Pass, PassInstructions, PlayerId,
    Refusal, SanctionKind, Secret, SecretKind, Settings, clean,
};
use crate::session::shared::run_to_completion;
use crate::session::tournaments::TournamentCommands;
use crate::session::user::key_needed;
use crate::session::{Former, Handled, Sequel, Services, User};
use crate::store::Linked;

/// Carries out a player's commands about their own account.
pub(crate) struct Accounts<'a>(pub(crate) &'a mut User);

impl Accounts<'_> {
    pub(crate) async fn carry_out(&mut self, command: AccountCommand) -> Result<Handled, Refusal> {
        let user = &*self.0;
        user.spend(Rate::Query)?;
        browsers::check_allowed(user, &command)?;
        let answer = match command {
            AccountCommand::Link(Some(code))
                if user.request.browser.is_some() && Pass::parse(&code).is_none() =>
            {
                return browsers::link(self.0, &code, false).await;
            }
            AccountCommand::LinkWithGuest(code) => return browsers::link(self.0, &code, true).await,
            AccountCommand::Set { name, value } => return self.set(name, value).await,
            AccountCommand::Link(Some(code)) => return self.link(&code).await,
            AccountCommand::Delete(confirmation) => return self.delete(confirmation.as_deref()).await,
            AccountCommand::ReplacePass => return self.replace_pass().await,
            AccountCommand::ShowPass => Answer::Pass(Box::new(self.pass_instructions()?)),
            AccountCommand::Rename(name) => self.rename(name).await?,
            AccountCommand::Link(None) if user.guest.is_some() => {
                Answer::Pass(Box::new(self.pass_instructions()?))
            }
            AccountCommand::Link(None) => self.new_link_code().await?,
            AccountCommand::Recovery => self.new_recovery_code().await?,
            AccountCommand::Unlink(which) => self.unlink(&which).await?,
            AccountCommand::Block(name) => blocking::block(user, &name).await?,
            AccountCommand::Unblock(name) => blocking::unblock(user, &name).await?,
        };
        Ok(answer.into())
    }

    /// Edits the settings as they are stored, since this session's copy may be behind another session's change.
    pub(crate) async fn edit_settings(
        user: &User,
        edit: impl FnOnce(&mut Settings) + Send + 'static,
    ) -> Result<(), Refusal> {
        user.save().await?;
        let _lock = names::lock_identity(&user.services, user.id()).await?;
        let settings = user.services.store.edit_settings(user.id(), edit).await?;
        user.services.lobby.change(user.id(), IdentityChange::Settings(Box::new(settings))).await
    }

    async fn set(&self, name: String, value: String) -> Result<Handled, Refusal> {
        // It is tried on a copy first, to check the value and to word the answer.
        let mut trial = self.0.identity.settings.clone();
        let setting = trial.set(&name, &value)?;
        Self::edit_settings(self.0, move |settings| drop(settings.set(&name, &value))).await?;
        let is_overruled =
            setting.name == "face" && trial.face == FaceName::Full && self.0.request.asks_for_text();
        let note = if is_overruled { " This connection asked for text, so it stays in text." } else { "" };
        let answer = Answer::saying(format!("{}.{note}", setting.confirmation(&trial)));
        Ok(Handled::then(answer, (setting.name == "face").then_some(Sequel::ChangeFace)))
    }

    async fn rename(&self, name: Name) -> Result<Answer, Refusal> {
        let user = &*self.0;
        names::check_may_take(user, &name).await?;
        user.spend(Rate::Rename)?;
        user.save().await?;
        names::rename(user, user.id(), &name).await?;
        let exceptions = TournamentCommands(user).other_names_than(&name).await;
        Ok(Answer::saying(format!("You are now {name}.{exceptions}")))
    }

    fn pass_instructions(&self) -> Result<PassInstructions, Refusal> {
        let user = &*self.0;
        let pass = user.pass().ok_or_else(no_pass)?;
        let address = user.server_address();
        let page = address.url("").filter(|_| user.request.browser.is_some());
        Ok(PassInstructions { page, ..PassInstructions::new(pass, &user.identity, &address) })
    }

    /// Also ends the guest's other sessions, since somebody else may have had the old pass.
    async fn replace_pass(&mut self) -> Result<Handled, Refusal> {
        self.0.save().await?;
        let visit = self.0.guest.as_mut().ok_or_else(no_pass)?;
        visit.replace_pass().await?;
        let pass = visit.pass;
        let user = &*self.0;
        user.request.keep_in_cookie(Credential::Pass(pass));
        let reason = ErrorCode::Kicked.because("The pass of this guest has been replaced.");
        user.services.lobby.kick(Kick::OtherSessions(user.id(), user.lobby.session), reason).await?;
        let answer = Answer::Pass(Box::new(PassInstructions { is_new: true, ..self.pass_instructions()? }));
        Ok(Handled::then(answer, Sequel::Show(Event::Pass { name: user.name().clone(), pass })))
    }

    async fn new_link_code(&self) -> Result<Answer, Refusal> {
        let key = self.0.request.key.as_deref().ok_or_else(|| key_needed("make a link code"))?;
        let code = self.0.services.store.new_link_code(self.0.id(), key).await?.to_string();
        let instructions = match self.0.server_address().url("") {
            Some(url) => format!(
                "Within ten minutes, sign in with your other key, or open {url} in a browser and choose Search. Then type: /link {code}"
            ),
            None => format!("Within ten minutes, sign in with your other key and type: /link {code}"),
        };
        Ok(Answer::Secret(Secret { kind: SecretKind::Link, code, instructions }))
    }

    async fn new_recovery_code(&self) -> Result<Answer, Refusal> {
        let account = self.0.id_with_key("have a recovery code")?;
        let code = self.0.services.store.new_recovery_code(account).await?.to_string();
        let instructions = format!(
            "Keep this code safe: it is shown only now, and replaces any earlier one. \
             If you lose your keys, sign in with a new one and type: /link {code}"
        );
        Ok(Answer::Secret(Secret { kind: SecretKind::Recovery, code, instructions }))
    }

    /// With a pass, takes over that guest. With a link or recovery code, moves this key to the account that made it.
    async fn link(&self, code: &str) -> Result<Handled, Refusal> {
        let user = &*self.0;
        if let Some(pass) = Pass::parse(code) {
            user.id_with_key("move a guest to it")?;
            let (guest, _) =
                passes::find_guest(&user.services, user.request.address, user.id(), Some(pass)).await?;
            let is_text_new = guest.account.settings.face == FaceName::Text
                && user.identity.settings.face != FaceName::Text;
            let face_note = if is_text_new {
                " You will get plain text, as that guest did. To undo that: set face full"
            } else {
                ""
            };
            let guest = guest.account.player;
            passes::merge_into_own(user, &guest).await?;
            let done = format!(
                "The matches and progress of the guest {} are now yours. From now on, your key signs you in.{face_note}",
                guest.name
            );
            return Ok(Answer::saying(done).into());
        }
        let key = user.request.key.as_ref().ok_or_else(|| key_needed("link to an account"))?;
        let Linked { account, absorbed } =
            user.guess(async { Ok(user.services.store.link(key, code).await?) }).await?;
        let visitor = Visitor::with_key(account.player.id);
        if let Err(banned) = user.services.check_sanction(&user.request, SanctionKind::Ban, visitor) {
            user.mailbox.dismiss(banned);
        }
        announce_link(user, account.player.id, "Another key").await;
        let answer = Answer::saying(format!("This key is linked. You are {}.", account.player.name));
        let former = Former::Key { absorbed };
        Ok(Handled::then(answer, Sequel::Become { identity: Box::new(account.into()), former }))
    }

    /// `which` is a key's fingerprint, or its number in the list.
    async fn unlink(&self, which: &str) -> Result<Answer, Refusal> {
        let services = &self.0.services;
        let account = self.0.id();
        let keys = browsers::keys_and_browsers(self.0, "have keys to remove").await?;
        let by_number = which.parse::<usize>().ok().and_then(|number| keys.get(number.checked_sub(1)?));
        let Some(key) = by_number.or_else(|| keys.iter().find(|key| key.fingerprint == which)) else {
            let why = format!("You have no key {}. See them with: keys", clean::quote(which));
            return Err(ErrorCode::BadArguments.because(why));
        };
        if key.is_browser {
            browsers::remove_browser(services, &key.fingerprint).await?;
            return Ok(Answer::saying(format!("{} is removed.", key.fingerprint)));
        }
        services.store.remove_key(account, &key.fingerprint).await?;
        let reason = ErrorCode::Kicked.because("This key was removed from the account.");
        services.lobby.kick(Kick::Key(key.fingerprint.clone()), reason).await?;
        Ok(Answer::saying(format!("The key {} is removed.", key.fingerprint)))
    }

    async fn delete(&self, confirmation: Option<&str>) -> Result<Handled, Refusal> {
        let user = &*self.0;
        let name = user.name();
        if confirmation.is_none_or(|typed| typed.to_lowercase() != name.as_str().to_lowercase()) {
            let credentials = if user.id().is_guest() { "pass and progress" } else { "keys and ratings" };
            let why = format!(
                "This resigns your open matches and deletes your name, {credentials} forever. \
                 To do it, type: delete-account {name}"
            );
            return Err(ErrorCode::BadArguments.because(why));
        }
        run_to_completion(delete(user.services.clone(), user.id(), name.clone())).await?;
        Ok(Handled::then(Answer::saying("Your account is deleted."), Sequel::Quit))
    }
}

/// Tells the account's sessions, one of which is probably showing the code, that it has been used.
pub(super) async fn announce_link(user: &User, account: PlayerId, what: &str) {
    let news = format!("{what} is now linked to your account. To list your keys and browsers, type: /keys");
    user.services.lobby.tell_players(vec![account], Event::CodeUsed { kind: SecretKind::Link, news }).await;
}

fn no_pass() -> Refusal {
    ErrorCode::NotAllowed.because("Only a guest has a pass. Your key signs you in.")
}

/// No match starts for the account from the first step on, so none is left with a deleted player in it.
async fn delete(services: Services, account: PlayerId, name: Name) -> Result<(), Refusal> {
    // The notices that this sends name the account, so they must be written before the name is forgotten.
    services.lobby.withdraw_all(account).await;
    let (_frozen, tables) = services.lobby.freeze(account).await?;
    // The matches are forfeited all at once, because a table that is woken and left alone soon sleeps again.
    let forfeits: tokio::task::JoinSet<_> =
        tables.into_iter().map(|(table, owner)| async move { table.forfeit(owner).await }).collect();
    for forfeited in forfeits.join_all().await {
        forfeited?;
    }
    services.store.delete_account(account).await?;
    services.guests.set_pass(account, None);
    services.recent_visitors.forget(account);
    names::spread(&services, account, None).await?;
    // A guest's name may belong to somebody else by now.
    if services.store.account_by_name(&name).await?.is_none() {
        names::forget(&services, name).await?;
    }
    end_sessions_of(&services, account, "This account has been deleted.").await
}

/// Ends the sessions and withdraws the invitations of an account that no longer exists.
pub(crate) async fn end_sessions_of(
    services: &Services,
    account: PlayerId,
    why: &str,
) -> Result<(), Refusal> {
    services.lobby.withdraw_all(account).await;
    services.lobby.kick(Kick::Player(account), ErrorCode::Kicked.because(why)).await.map(drop)
}
