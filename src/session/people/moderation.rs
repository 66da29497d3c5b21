//! An admin's commands. Every action is logged with the admin who took it.

use std::net::IpAddr;
use std::sync::Arc;

use super::account::end_sessions_of;
use super::names;
use super::sanctioning::{Order, Sanctioning};
use crate::protocol::{
    AdminCommand, Answer, ErrorCode, Member, MemberChange, Name, PlayerId, Refusal, Whois, clean, words,
};
use crate::session::shared::task_failed;
use crate::session::{Services, User};
use crate::store::RENAMING_HOLDS;

/// How many names or addresses one answer lists.
pub(super) const MOST_LISTED: usize = 20;

/// The keys of a server's members and admins.
pub(crate) trait MemberList: Send + Sync {
    fn members(&self) -> Vec<Member>;

    /// Whether a private server lets this key in from this address.
    fn admits(&self, key: &str, address: IpAddr) -> bool;

    fn is_admin(&self, key: &str, address: IpAddr) -> bool;

    /// Gives the member that was added or removed. This blocks.
    fn change(&self, change: &MemberChange) -> Result<Member, Refusal>;
}

/// Carries out an admin's commands.
pub(crate) struct Moderation<'a>(pub(crate) &'a User);

impl Moderation<'_> {
    pub(crate) async fn carry_out(&self, command: AdminCommand) -> Result<Answer, Refusal> {
        if !self.0.is_admin() {
            return Err(ErrorCode::NotAllowed.because("Only this server's admins can do that."));
        }
        let admin = self.0.name();
        let answer = self.moderate(command).await?;
        match &answer {
            Answer::Ok(Some(done)) => tracing::info!(%admin, done, "admin action"),
            Answer::Whois(whois) => {
                tracing::info!(%admin, done = format!("Looked up {}.", whois.name), "admin action")
            }
            _ => {}
        }
        Ok(answer)
    }

    async fn moderate(&self, command: AdminCommand) -> Result<Answer, Refusal> {
        let services = &self.0.services;
        let store = &services.store;
        let sanctioning = Sanctioning(self.0);
        let done = match command {
            AdminCommand::Stats => {
                let sizes = services.lobby.read(|lobby| lobby.sizes()).await?;
                return Ok(Answer::Stats([sizes, store.counts().await?].concat()));
            }
            AdminCommand::Sanctions => return Ok(Answer::Sanctions(store.sanctions())),
            AdminCommand::Feedback(page) => return Ok(Answer::Feedback(store.feedback(page).await?)),
            AdminCommand::Reports(page) => return Ok(Answer::Reports(store.reports(page).await?)),
            AdminCommand::Whois(name) => return Ok(Answer::Whois(Box::new(self.whois(&name).await?))),
            AdminCommand::Members(None) => return Ok(Answer::Members(services.members.members())),
            AdminCommand::Members(Some(change)) => self.change_members(change).await?,
            AdminCommand::Kick { target, reason } => sanctioning.kick(target, &reason).await?,
            AdminCommand::Impose { kind, target, duration, reason } => {
                sanctioning.impose(target, Order { kind, duration, reason }).await?
            }
            AdminCommand::Lift { kind, target } => sanctioning.lift(kind, target).await?,
            AdminCommand::Rename { from, to } => self.rename(from, to).await?,
            AdminCommand::Link { name, fingerprint } => self.link(&name, &fingerprint).await?,
            AdminCommand::Announce(text) => {
                let text = clean::line(&text);
                let done = format!("Announced: {text}");
                services.lobby.read(move |lobby| lobby.announce(text)).await?;
                done
            }
        };
        Ok(Answer::saying(done))
    }

    /// Renames a player. Unless that is the admin, the old name is retired, and the player must keep the new one.
    async fn rename(&self, from: Name, to: Name) -> Result<String, Refusal> {
        let services = &self.0.services;
        let player = self.0.player_named(&from).await?;
        services.guests.save_for_admin(player.id).await?;
        names::rename(self.0, player.id, &to).await?;
        if player.id == self.0.id() {
            return Ok(format!("{from} is now {to}."));
        }
        services.store.retire_name(player.name.clone(), Some(player.id)).await?;
        names::forget(services, player.name).await?;
        let time = words::duration(RENAMING_HOLDS);
        Ok(format!(
            "{from} is now {to}. For {time} nobody can take the old name, and only an admin can change the new one."
        ))
    }

    /// Gives a key to an account whose own keys were lost.
    async fn link(&self, name: &Name, fingerprint: &str) -> Result<String, Refusal> {
        let services = &self.0.services;
        let Some(account) = services.store.account_by_name(name).await? else {
            return Err(ErrorCode::NoSuchPlayer.because(format!("No player with a key is called {name}.")));
        };
        let name = account.player.name;
        if let Some(absorbed) = services.store.link_by_admin(fingerprint, account.player.id).await?.absorbed {
            end_sessions_of(services, absorbed, &format!("Your key now belongs to {name}. Connect again."))
                .await?;
        }
        Ok(format!("The key {fingerprint} now belongs to {name}."))
    }

    async fn whois(&self, asked: &Name) -> Result<Whois, Refusal> {
        let services = &self.0.services;
        let player = self.0.visitor_named(asked).await?;
        let here = services.lobby.read(move |lobby| lobby.availability(player)).await?.map(|(name, _)| name);
        let earlier = services.recent_visitors.visits_of(player).into_iter().map(|visit| visit.name);
        let mut names = first_distinct(here.iter().cloned().chain(earlier));
        let keys = services.store.keys(player, "").await?;
        Ok(Whois {
            name: if names.is_empty() { asked.clone() } else { names.remove(0) },
            guest: player.is_guest(),
            online: here.is_some(),
            addresses: addresses(services, player).await?,
            earlier_names: names,
            keys: keys.into_iter().map(|key| key.fingerprint).collect(),
        })
    }

    async fn change_members(&self, change: MemberChange) -> Result<String, Refusal> {
        let services = &self.0.services;
        let list = Arc::clone(&services.members);
        let state = if matches!(change, MemberChange::Add(_)) { "now" } else { "no longer" };
        let changed = tokio::task::spawn_blocking(move || list.change(&change));
        let Member { fingerprint, comment, .. } = changed.await.map_err(|_| task_failed())??;
        let key = if comment.is_empty() { fingerprint } else { format!("{fingerprint} ({comment})") };
        let ended = services.dismiss_non_members().await?;
        let note = if !services.config.get().access.members_only {
            " This server lets anybody in, until members_only is set.".to_owned()
        } else if ended > 0 {
            format!(" Ended {}.", words::count(ended, "session"))
        } else {
            String::new()
        };
        Ok(format!("{key} is {state} a member.{note}"))
    }
}

/// The addresses that a player is at, or has lately been at, newest first.
pub(super) async fn addresses(services: &Services, player: PlayerId) -> Result<Vec<IpAddr>, Refusal> {
    let now = services.lobby.read(move |lobby| lobby.addresses_of(player)).await?;
    let earlier = services.recent_visitors.visits_of(player).into_iter().map(|visit| visit.address);
    Ok(first_distinct(now.into_iter().rev().chain(earlier)))
}

/// The first [`MOST_LISTED`] different items, in order.
pub(super) fn first_distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if distinct.len() < MOST_LISTED && !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}
