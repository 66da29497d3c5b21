//! A player's name, settings, keys and blocks.

use super::sign_in::{Greeting, check_sanction, identity_of};
use super::{Face, Session};
use crate::limits::Rate;
use crate::lobby::{Change, Found, Kick, Wanted};
use crate::protocol::{
    AccountCommand, AccountId, Answer, ErrorCode, Event, FaceName, Identity, Name, Player, PlayerId, Refusal,
    SanctionKind, clean,
};
use crate::store::Linked;

/// Blocks by or of a guest live in memory, so the store's cap does not reach them.
const MOST_BLOCKS: usize = 500;

impl Session {
    pub(super) async fn manage_account(&mut self, command: AccountCommand) -> Result<Answer, Refusal> {
        self.spend(Rate::Query)?;
        let store = &self.services.store;
        match command {
            AccountCommand::Rename(name) => {
                self.spend(Rate::Rename)?;
                self.rename(self.me(), &name).await?;
                let lasting = if self.me().is_guest() { " for this visit" } else { "" };
                Ok(Answer::saying(format!("You are now {name}{lasting}.")))
            }
            AccountCommand::Set { name, value } => self.set(&name, &value).await,
            AccountCommand::Link(None) => {
                let code = store.new_link_code(self.account("link keys")?).await?.to_string();
                let text = format!("Within ten minutes, sign in with your other key and type: link {code}");
                Ok(Answer::Secret { code, text })
            }
            AccountCommand::Link(Some(code)) => self.link(&code).await,
            AccountCommand::Recovery => {
                let code = store.new_recovery_code(self.account("have a recovery code")?).await?.to_string();
                let text = format!(
                    "Keep this code safe: it is shown only now, and replaces any earlier one. \
                     If you lose your keys, sign in with a new one and type: link {code}"
                );
                Ok(Answer::Secret { code, text })
            }
            AccountCommand::Unlink(which) => self.unlink(&which).await,
            AccountCommand::Delete(confirmation) => self.delete(confirmation.as_deref()).await,
            AccountCommand::Block(name) => self.block(name, true).await,
            AccountCommand::Unblock(name) => self.block(name, false).await,
        }
    }

    pub(super) async fn rename(&self, player: PlayerId, name: &Name) -> Result<(), Refusal> {
        name.check_unreserved()?;
        let taken =
            || ErrorCode::NameTaken.because(format!("The name {name} is taken, or looks like one that is."));
        let store = &self.services.store;
        let renamed = async {
            if !self.pass.hold_name(name.clone(), player.is_guest()).await? {
                return Err(taken());
            }
            match player.account() {
                Some(account) => store.rename(account, name.clone()).await?,
                None if store.account_by_name(name).await?.is_some() => return Err(taken()),
                None => {}
            }
            self.services.lobby.change(player, Change::Name(name.clone())).await
        }
        .await;
        self.pass.release_name().await;
        renamed
    }

    async fn set(&mut self, name: &str, value: &str) -> Result<Answer, Refusal> {
        let mut settings = self.identity.settings.clone();
        let setting = settings.set(name, value)?;
        if let Some(account) = self.me().account() {
            self.services.store.save_settings(account, &settings).await?;
        }
        self.face_changed = setting.name == "face";
        let lasting = if self.me().is_guest() { " for this visit" } else { "" };
        let answer = Answer::saying(format!("{}{lasting}.", setting.confirmation(&settings)));
        self.services.lobby.change(self.me(), Change::Settings(Box::new(settings))).await?;
        Ok(answer)
    }

    /// After `set face`, changes faces on the spot: somebody who cannot read the full screen should not have to
    /// find their way out of it.
    pub(super) async fn follow_face_setting(&mut self) {
        if !std::mem::take(&mut self.face_changed) {
            return;
        }
        let preferred = self.identity.settings.face;
        let face = Face::choose(&self.arrival, self.format, preferred, &self.services.config);
        if face.is_screen() == self.face.is_screen() || (preferred == FaceName::Full) != face.is_screen() {
            return;
        }
        self.leftovers.extend(std::mem::replace(&mut self.face, face).last_bytes("", None));
        let table = self.table_id();
        if let Ok(online) = self.enter_again(Identity::clone(&self.identity)).await {
            self.welcome(Greeting::default(), online);
        }
        if let Some(id) = table {
            let _ = self.go_to(Wanted::Show(id)).await;
        }
    }

    /// The old pass is given up only after the new one has entered, so that a guest keeps their seats.
    async fn enter_again(&mut self, identity: Identity) -> Result<usize, Refusal> {
        self.stand_up().await;
        let _old = std::mem::replace(&mut self.pass, self.services.lobby.pass());
        self.enter(identity).await
    }

    async fn link(&mut self, code: &str) -> Result<Answer, Refusal> {
        let Some(key) = self.arrival.key.clone() else {
            return self.account("link to an account").map(|_| Answer::DONE);
        };
        self.may_guess()?;
        let linked = self.services.store.link(&key, code).await;
        let Linked { account, absorbed } = self.count_guess(linked.map_err(Refusal::from))?;
        if let Err(banned) =
            check_sanction(&self.services, &self.arrival, SanctionKind::Ban, account.player.id.account())
        {
            self.mailbox.dismiss(banned);
        }
        self.aftermath.extend(self.place.is_some().then_some(Event::Left));
        self.enter_again(identity_of(account)).await?;
        self.close_account(absorbed, "This key now belongs to another account. Connect again.").await?;
        let Identity { player, settings, .. } = Identity::clone(&self.identity);
        let answer = Answer::saying(format!("This key is linked. You are {}.", player.name));
        self.aftermath.push(Event::You { player, settings });
        Ok(answer)
    }

    /// Ends the sessions and invitations of an account that is no more.
    pub(super) async fn close_account(&self, account: Option<AccountId>, why: &str) -> Result<(), Refusal> {
        let Some(player) = account.map(PlayerId::Account) else { return Ok(()) };
        self.services.lobby.forget(player).await;
        self.services.lobby.kick(Kick::Player(player), ErrorCode::Kicked.because(why)).await.map(drop)
    }

    async fn unlink(&self, which: &str) -> Result<Answer, Refusal> {
        let (store, account) = (&self.services.store, self.account("have keys to remove")?);
        let keys = store.keys(account, self.arrival.key.as_deref().unwrap_or_default()).await?;
        let by_number = which.parse::<usize>().ok().and_then(|number| keys.get(number.wrapping_sub(1)));
        let key =
            by_number.or_else(|| keys.iter().find(|key| key.fingerprint == which)).ok_or_else(|| {
                ErrorCode::BadArguments
                    .because(format!("You have no key {}. See them with: keys", clean::quote(which)))
            })?;
        store.remove_key(account, &key.fingerprint).await?;
        let reason = ErrorCode::Kicked.because("This key was removed from the account.");
        self.services.lobby.kick(Kick::Key(key.fingerprint.clone()), reason).await?;
        Ok(Answer::saying(format!("The key {} is removed.", key.fingerprint)))
    }

    async fn delete(&mut self, confirmation: Option<&str>) -> Result<Answer, Refusal> {
        let (account, name) = (self.account("have an account")?, self.identity.player.name.clone());
        if confirmation.is_none_or(|typed| typed.to_lowercase() != name.as_str().to_lowercase()) {
            let why = format!(
                "This resigns your open matches and deletes your name, keys and ratings for good. \
                 To do it, type: delete-account {name}"
            );
            return Err(ErrorCode::BadArguments.because(why));
        }
        for own in self.services.lobby.matches(self.me()).await? {
            if let Ok(Found { table, owner: Some(owner), .. }) = self.pass.find(Wanted::Own(own.id)).await {
                table.forfeit(owner).await?;
            }
        }
        self.services.store.delete_account(account).await?;
        self.deleted = true;
        self.close_account(Some(account), "This account has been deleted.").await?;
        Ok(Answer::saying("Your account is deleted."))
    }

    /// The player of this name: here now, or with a key.
    pub(super) async fn player_named(&self, name: &Name) -> Result<Player, Refusal> {
        if let Some(player) = self.services.lobby.lookup(name.clone()).await? {
            return Ok(player);
        }
        let account = self.services.store.account_by_name(name).await?;
        account
            .map(|it| it.player)
            .ok_or_else(|| ErrorCode::NoSuchPlayer.because(format!("There is no player {name}.")))
    }

    async fn block(&mut self, name: Name, blocked: bool) -> Result<Answer, Refusal> {
        let other = self.player_named(&name).await?;
        if other.id == self.me() {
            return Err(ErrorCode::NotAllowed.because("You cannot block yourself."));
        }
        if blocked && self.identity.blocked.len() >= MOST_BLOCKS {
            return Err(
                ErrorCode::LimitReached.because(format!("You can block {MOST_BLOCKS} players at most."))
            );
        }
        let accounts = self.me().account().zip(other.id.account());
        if let Some((me, other)) = accounts {
            self.services.store.set_blocked(me, other, blocked).await?;
        }
        self.services.lobby.change(self.me(), Change::Block(other.id, blocked)).await?;
        Ok(Answer::saying(match (blocked, accounts) {
            (false, _) => format!("{} is no longer blocked.", other.name),
            (true, Some(_)) => format!("{} is blocked: no more chat or invitations from them.", other.name),
            (true, None) => {
                format!("{} is blocked for this visit: a guest leaves no lasting trace.", other.name)
            }
        }))
    }

    pub(super) async fn blocked_names(&self) -> Result<Vec<Name>, Refusal> {
        let mut names = self.services.lobby.names(self.identity.blocked.clone()).await?;
        if let Some(account) = self.me().account() {
            names.extend(self.services.store.blocked_names(account).await?);
        }
        names.sort_by(|a, b| a.spelling().cmp(b.spelling()));
        names.dedup();
        Ok(names)
    }
}
