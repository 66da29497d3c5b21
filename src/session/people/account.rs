//! A player's name, settings, keys and blocks.

use tokio::sync::OwnedMutexGuard;

use crate::limits::Rate;
use crate::lobby::{IdentityChange, Kick, PlayersSeat};
use crate::protocol::{
    AccountCommand, AccountId, Answer, ErrorCode, Name, PlayerId, Refusal, SanctionKind, Settings, VisitCode,
    clean, words,
};
use crate::session::shared::task_failed;
use crate::session::user::key_needed;
use crate::session::{Handled, Sequel, Services, User};
use crate::store::{BLOCKS_PER_PLAYER, Linked};

/// Carries out a player's commands about their own account.
pub(crate) struct Accounts<'a>(pub(crate) &'a User);

impl Accounts<'_> {
    pub(crate) async fn carry_out(&self, command: AccountCommand) -> Result<Handled, Refusal> {
        let user = self.0;
        let store = &self.0.services.store;
        user.spend(Rate::Query)?;
        let answer = match command {
            AccountCommand::Set { name, value } => return self.set(name, value).await,
            AccountCommand::Link(Some(code)) => return self.link(&code).await,
            AccountCommand::Delete(confirmation) => return self.delete(confirmation.as_deref()).await,
            AccountCommand::Rename(name) => {
                self.check_may_take(&name).await?;
                user.spend(Rate::Rename)?;
                self.rename(user.id(), &name).await?;
                Answer::saying(format!("You are now {name}{}.", self.how_long()))
            }
            AccountCommand::Link(None) => {
                let code = store.new_link_code(user.account("link keys")?).await?.to_string();
                let text = format!("Within ten minutes, sign in with your other key and type: link {code}");
                Answer::Secret { code, text }
            }
            AccountCommand::Recovery => {
                let code = store.new_recovery_code(user.account("have a recovery code")?).await?.to_string();
                let text = format!(
                    "Keep this code safe: it is shown only now, and replaces any earlier one. \
                     If you lose your keys, sign in with a new one and type: link {code}"
                );
                Answer::Secret { code, text }
            }
            AccountCommand::Unlink(which) => self.unlink(&which).await?,
            AccountCommand::Block(name) => self.block(name, true).await?,
            AccountCommand::Unblock(name) => self.block(name, false).await?,
        };
        Ok(answer.into())
    }

    fn how_long(&self) -> &'static str {
        if self.0.id().is_guest() { " for this visit" } else { "" }
    }

    /// Waits until no other session is changing this player's identity.
    async fn lock(&self, player: PlayerId) -> Result<OwnedMutexGuard<()>, Refusal> {
        Ok(self.0.services.lobby.read(move |lobby| lobby.identity_lock(player)).await?.lock_owned().await)
    }

    /// What a player must pass to rename themselves, and an admin need not.
    async fn check_may_take(&self, name: &Name) -> Result<(), Refusal> {
        let user = self.0;
        let store = &self.0.services.store;
        if user.is_admin() {
            return Ok(());
        }
        user.check_not_muted()?;
        if let Some(account) = user.id().account()
            && let Some(time) = store.name_fixed_for(account).await?
        {
            let time = words::duration(time);
            return Err(ErrorCode::NotAllowed
                .because(format!("An admin gave you this name. You can change it in {time}.")));
        }
        if name.key() == user.name().key() {
            return Ok(());
        }
        name.check_allowed(&user.services.config.get().access.refused_names)?;
        if store.is_name_free(name).await? { Ok(()) } else { Err(name_taken(name)) }
    }

    pub(crate) async fn rename(&self, player: PlayerId, name: &Name) -> Result<(), Refusal> {
        name.check_unreserved()?;
        let taken = || name_taken(name);
        let User { services, lobby, .. } = self.0;
        let _lock = self.lock(player).await?;
        let renamed = async {
            if !lobby.hold_name(name, player.is_guest()).await? {
                return Err(taken());
            }
            match player.account() {
                Some(account) => services.store.rename(account, name.clone()).await?,
                None if services.store.account_by_name(name).await?.is_some() => return Err(taken()),
                None => {}
            }
            spread_name(services, player, Some(name)).await
        }
        .await;
        lobby.release_name().await;
        renamed
    }

    /// Edits an account's settings as they are stored: this session's copy may be behind another's change.
    pub(crate) async fn edit_settings(
        &self,
        edit: impl FnOnce(&mut Settings) + Send + 'static,
    ) -> Result<(), Refusal> {
        let user = self.0;
        let _lock = self.lock(self.0.id()).await?;
        let settings = match user.id().account() {
            Some(account) => user.services.store.edit_settings(account, edit).await?,
            None => {
                let mut settings = user.identity.settings.clone();
                edit(&mut settings);
                settings
            }
        };
        user.services.lobby.change(user.id(), IdentityChange::Settings(Box::new(settings))).await
    }

    async fn set(&self, name: String, value: String) -> Result<Handled, Refusal> {
        let mut trial = self.0.identity.settings.clone();
        let setting = trial.set(&name, &value)?;
        self.edit_settings(move |settings| drop(settings.set(&name, &value))).await?;
        let answer = Answer::saying(format!("{}{}.", setting.confirmation(&trial), self.how_long()));
        Ok(Handled::then(answer, (setting.name == "face").then_some(Sequel::ChangeFace)))
    }

    async fn link(&self, code: &str) -> Result<Handled, Refusal> {
        let user = self.0;
        if let Some(code) = VisitCode::parse(code) {
            let account = user.account("keep a guest's results")?;
            let adopted =
                user.guess(async { Ok(user.services.store.adopt_visit(account, code).await?) }).await?;
            let matches = words::count(adopted, "match");
            return Ok(Answer::saying(format!("Your history now has {matches} from that visit.")).into());
        }
        let key = user.request.key.as_ref().ok_or_else(|| key_needed("link to an account"))?;
        let Linked { account, absorbed } =
            user.guess(async { Ok(user.services.store.link(key, code).await?) }).await?;
        if let Err(banned) = user.check_sanction(SanctionKind::Ban, account.player.id) {
            user.mailbox.dismiss(banned);
        }
        let answer = Answer::saying(format!("This key is linked. You are {}.", account.player.name));
        Ok(Handled::then(answer, Sequel::Become { identity: Box::new(account.into()), absorbed }))
    }

    async fn unlink(&self, which: &str) -> Result<Answer, Refusal> {
        let User { services, request, .. } = self.0;
        let account = self.0.account("have keys to remove")?;
        let keys = services.store.keys(account, request.key.as_deref().unwrap_or_default()).await?;
        let by_number = which.parse::<usize>().ok().and_then(|number| keys.get(number.wrapping_sub(1)));
        let key =
            by_number.or_else(|| keys.iter().find(|key| key.fingerprint == which)).ok_or_else(|| {
                ErrorCode::BadArguments
                    .because(format!("You have no key {}. See them with: keys", clean::quote(which)))
            })?;
        services.store.remove_key(account, &key.fingerprint).await?;
        let reason = ErrorCode::Kicked.because("This key was removed from the account.");
        services.lobby.kick(Kick::Key(key.fingerprint.clone()), reason).await?;
        Ok(Answer::saying(format!("The key {} is removed.", key.fingerprint)))
    }

    async fn delete(&self, confirmation: Option<&str>) -> Result<Handled, Refusal> {
        let account = self.0.account("have an account")?;
        let name = self.0.name();
        if confirmation.is_none_or(|typed| typed.to_lowercase() != name.as_str().to_lowercase()) {
            let why = format!(
                "This resigns your open matches and deletes your name, keys and ratings for good. \
                 To do it, type: delete-account {name}"
            );
            return Err(ErrorCode::BadArguments.because(why));
        }
        // A task of its own, so that the deletion is finished even if the player hangs up.
        let deletion = tokio::spawn(delete(self.0.services.clone(), account, name.clone()));
        deletion.await.unwrap_or_else(|_| Err(task_failed()))?;
        Ok(Handled::then(Answer::saying("Your account is deleted."), Sequel::Quit))
    }

    async fn block(&self, name: Name, blocked: bool) -> Result<Answer, Refusal> {
        let user = self.0;
        let other = self.0.player_named(&name).await?;
        if other.id == user.id() {
            return Err(ErrorCode::NotAllowed.because("You cannot block yourself."));
        }
        // Blocks by or of a guest live in memory, so the store does not count them.
        if blocked && user.identity.blocked.len() >= BLOCKS_PER_PLAYER {
            return Err(ErrorCode::LimitReached
                .because(format!("You can block {BLOCKS_PER_PLAYER} players at most.")));
        }
        let accounts = user.id().account().zip(other.id.account());
        let _lock = self.lock(user.id()).await?;
        if let Some((me, other)) = accounts {
            user.services.store.set_blocked(me, other, blocked).await?;
        }
        let change =
            if blocked { IdentityChange::Block(other.id) } else { IdentityChange::Unblock(other.id) };
        user.services.lobby.change(user.id(), change).await?;
        Ok(Answer::saying(match (blocked, accounts) {
            (false, _) => format!("{} is no longer blocked.", other.name),
            (true, Some(_)) => format!("{} is blocked: no more chat or invitations from them.", other.name),
            (true, None) => {
                format!("{} is blocked for this visit: a guest leaves no lasting trace.", other.name)
            }
        }))
    }
}

fn name_taken(name: &Name) -> Refusal {
    ErrorCode::NameTaken.because(format!("The name {name} is taken, or looks like one that is."))
}

/// No match starts for the account from the first step on, so none is left with a deleted player in it.
async fn delete(services: Services, account: AccountId, name: Name) -> Result<(), Refusal> {
    // The letters that this sends name the account, so they must be written before it is forgotten.
    services.lobby.withdraw_all(PlayerId::Account(account)).await;
    let (_frozen, tables) = services.lobby.freeze(PlayerId::Account(account)).await?;
    // All at once, since a table that is woken and left alone soon sleeps again.
    let forfeits = tables.into_iter().map(|(table, owner)| async move { table.forfeit(owner).await });
    forfeits.collect::<tokio::task::JoinSet<_>>().join_all().await.into_iter().collect::<Result<(), _>>()?;
    services.store.delete_account(account).await?;
    services.recent_visitors.forget(PlayerId::Account(account));
    spread_name(&services, PlayerId::Account(account), None).await?;
    forget_name(&services, name).await?;
    end_sessions_of(&services, account, "This account has been deleted.").await
}

/// Gives a player's new name to all that keeps a copy of it. Without a name, their account has been deleted.
async fn spread_name(services: &Services, player: PlayerId, name: Option<&Name>) -> Result<(), Refusal> {
    let read = services
        .lobby
        .read(move |lobby| (lobby.seats_of(player), Vec::from_iter(lobby.guest_results(player))));
    let (seats, results) = read.await?;
    if let Some(name) = name.filter(|_| player.is_guest()) {
        let open = seats.iter().filter_map(|seat| Some((seat.id, seat.owner.seat_code()?)));
        let finished = results.iter().map(|result| (result.id, result.seat));
        services.store.rename_guest(open.chain(finished).collect(), name.clone()).await?;
    }
    // The tables come first, because the lobby then asks one of them for its board.
    for PlayersSeat { owner, table, .. } in seats {
        if let Some(table) = table {
            table.rename(owner, player, name.cloned()).await;
        }
    }
    services
        .lobby
        .change(player, name.cloned().map_or(IdentityChange::Deleted, IdentityChange::Name))
        .await?;
    services.tournaments.refresh(player).await;
    Ok(())
}

/// Takes a name that nobody has any more out of other players' settings and letters.
pub(crate) async fn forget_name(services: &Services, name: Name) -> Result<(), Refusal> {
    for (account, settings) in services.store.forget_name(name).await? {
        services
            .lobby
            .change(PlayerId::Account(account), IdentityChange::Settings(Box::new(settings)))
            .await?;
    }
    Ok(())
}

/// Ends the sessions and withdraws the invitations of an account that no longer exists.
pub(crate) async fn end_sessions_of(
    services: &Services,
    account: AccountId,
    why: &str,
) -> Result<(), Refusal> {
    let player = PlayerId::Account(account);
    services.lobby.withdraw_all(player).await;
    services.lobby.kick(Kick::Player(player), ErrorCode::Kicked.because(why)).await.map(drop)
}
