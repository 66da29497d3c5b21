//! Moderation. Every action is logged with the admin who took it.

use ipnet::IpNet;
use jiff::Timestamp;

use super::User;
use super::account::Accounts;
use super::sign_in::{giving, sanction_refusal};
use crate::lobby::Kick;
use crate::protocol::{
    AdminCommand, Answer, ErrorCode, PlayerId, Refusal, SanctionKind, Target, clean, words,
};
use crate::store::Subject;

pub(super) struct Moderation<'a>(pub(super) &'a User);

impl Moderation<'_> {
    pub(super) async fn carry_out(&self, command: AdminCommand) -> Result<Answer, Refusal> {
        if !self.0.is_admin() {
            return Err(ErrorCode::NotAllowed.because("Only this server's admins can do that."));
        }
        // Debug formatting escapes any control code in a reason or an announcement.
        let action = format!("{command:?}");
        let answer = self.moderate(command).await;
        tracing::info!(admin = %self.0.name(), action, done = answer.is_ok(), "admin command");
        answer
    }

    async fn moderate(&self, command: AdminCommand) -> Result<Answer, Refusal> {
        let (user, services) = (self.0, &self.0.services);
        let (store, lobby) = (&services.store, &services.lobby);
        Ok(match command {
            AdminCommand::Stats => {
                Answer::Stats([lobby.read(|it| it.sizes()).await?, store.counts().await?].concat())
            }
            AdminCommand::Sanctions => Answer::Sanctions(store.sanctions().await?),
            AdminCommand::Feedback(page) => Answer::Feedback(store.feedback(page).await?),
            AdminCommand::Kick { target, reason } => {
                let whom = match target {
                    Target::Player(name) => Kick::Player(user.player_named(&name).await?.id),
                    Target::Address(network) => Kick::Network(network),
                };
                let why = format!("An admin has ended your session.{}", giving(&clean::line(&reason)));
                let ended = services.kick(whom, ErrorCode::Kicked.because(why)).await?;
                Answer::saying(format!("Ended {}.", words::count(ended, "session")))
            }
            AdminCommand::Impose { kind, target, duration, reason } => {
                let (subject, label) = self.subject(target).await?;
                let until =
                    duration.map(|duration| Timestamp::now().checked_add(duration).unwrap_or(Timestamp::MAX));
                let reason = clean::line(&reason);
                let refusal = sanction_refusal(kind, duration, &reason);
                let whom = match subject {
                    Subject::Account(account) => Kick::Player(PlayerId::Account(account)),
                    Subject::Address(network) => Kick::Network(network),
                };
                store.impose(kind, subject, until, reason, self.0.name().clone()).await?;
                if kind == SanctionKind::Ban {
                    services.kick(whom, refusal).await?;
                }
                let term = duration.map_or("good".to_owned(), words::duration);
                Answer::saying(format!("{label} is {} for {term}.", participle(kind)))
            }
            AdminCommand::Lift { kind, target } => {
                let (subject, label) = self.subject(target).await?;
                if !store.lift(kind, subject).await? {
                    return Err(
                        ErrorCode::NoSuchPlayer.because(format!("{label} is not {}.", participle(kind)))
                    );
                }
                Answer::saying(format!("{label} is no longer {}.", participle(kind)))
            }
            AdminCommand::Rename { from, to } => {
                Accounts(user).rename(user.player_named(&from).await?.id, &to).await?;
                Answer::saying(format!("{from} is now {to}."))
            }
            AdminCommand::Link { name, fingerprint } => {
                let (account, name) = user.account_named(Some(name)).await?;
                let absorbed = store.link_by_admin(&fingerprint, account).await?.absorbed;
                Accounts(user)
                    .end_sessions(absorbed, &format!("Your key now belongs to {name}. Connect again."))
                    .await?;
                Answer::saying(format!("That key now belongs to {name}."))
            }
            AdminCommand::Announce(text) => {
                lobby.read(move |it| it.announce(clean::line(&text))).await?;
                Answer::saying("Announced.")
            }
        })
    }

    /// A guest has no account to hold a sanction, so it falls on their address.
    async fn subject(&self, target: Target) -> Result<(Subject, String), Refusal> {
        let name = match target {
            Target::Address(network) => return Ok((Subject::Address(network), network.to_string())),
            Target::Player(name) => name,
        };
        let player = self.0.player_named(&name).await?;
        if let Some(account) = player.id.account() {
            return Ok((Subject::Account(account), player.name.to_string()));
        }
        let gone = || ErrorCode::NoSuchPlayer.because(format!("{name} has left."));
        let address =
            self.0.services.lobby.read(move |it| it.address_of(player.id)).await?.ok_or_else(gone)?;
        let network = IpNet::new_assert(address, if address.is_ipv4() { 32 } else { 64 }).trunc();
        Ok((Subject::Address(network), format!("{network}, the address of {name},")))
    }
}

fn participle(kind: SanctionKind) -> &'static str {
    match kind {
        SanctionKind::Ban => "banned",
        SanctionKind::Mute => "muted",
    }
}
