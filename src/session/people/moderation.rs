//! Moderation. Every action is logged with the admin who took it.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use super::account::{Accounts, end_sessions_of, forget_name};
use super::sanctions::{reason_words, sanction_refusal};
use crate::limits::range_of;
use crate::lobby::Kick;
use crate::protocol::{
    AdminCommand, Answer, ErrorCode, Member, MemberChange, Name, PlayerId, Refusal, SanctionKind, Target,
    Whois, clean, words,
};
use crate::session::shared::task_failed;
use crate::session::{Services, User};
use crate::store::{RENAMING_HOLDS, Subject};

/// Of each kind, in `admin whois`.
const MOST_LISTED: usize = 20;
/// A guest's ban or mute falls on everybody at their address who has no key, so it lasts no longer than this.
const LONGEST_GUEST_SANCTION: Duration = Duration::from_hours(24);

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
        let answer = self.moderate(command).await;
        match &answer {
            Ok(Answer::Ok(Some(done))) => tracing::info!(%admin, done, "admin action"),
            Ok(Answer::Whois(whois)) => {
                tracing::info!(%admin, done = format!("Looked up {}.", whois.name), "admin action")
            }
            Ok(_) | Err(_) => {}
        }
        answer
    }

    async fn moderate(&self, command: AdminCommand) -> Result<Answer, Refusal> {
        let user = self.0;
        let services = &self.0.services;
        let store = &services.store;
        let lobby = &services.lobby;
        Ok(match command {
            AdminCommand::Stats => {
                Answer::Stats([lobby.read(|lobby| lobby.sizes()).await?, store.counts().await?].concat())
            }
            AdminCommand::Sanctions => Answer::Sanctions(store.sanctions()),
            AdminCommand::Feedback(page) => Answer::Feedback(store.feedback(page).await?),
            AdminCommand::Reports(page) => Answer::Reports(store.reports(page).await?),
            AdminCommand::Whois(name) => Answer::Whois(Box::new(self.whois(&name).await?)),
            AdminCommand::Members(None) => Answer::Members(services.members.members()),
            AdminCommand::Members(Some(change)) => Answer::saying(self.change_members(change).await?),
            AdminCommand::Kick { target, reason } => {
                let (whom, label) = match target {
                    Target::Player(name) => {
                        (Kick::Player(user.player_named(&name).await?.id), format!("of {name}"))
                    }
                    Target::Guest(_, address) => {
                        (Kick::Guests(range_of(address)), format!("of guests at {address}"))
                    }
                    Target::Address(network) => (Kick::Network(network), format!("from {network}")),
                };
                let why = format!("An admin has ended your session.{}", reason_words(&reason));
                let ended = lobby.kick(whom, ErrorCode::Kicked.because(why)).await?.len();
                Answer::saying(format!(
                    "Ended {} {label}.{}",
                    words::count(ended, "session"),
                    reason_words(&reason)
                ))
            }
            AdminCommand::Impose { kind, target, duration, reason } => {
                Answer::saying(self.impose(kind, target, duration, reason).await?)
            }
            AdminCommand::Lift { kind, target } => Answer::saying(self.lift(kind, target).await?),
            AdminCommand::Rename { from, to } => {
                let player = user.player_named(&from).await?;
                Accounts(user).rename(player.id, &to).await?;
                if player.id == user.id() {
                    return Ok(Answer::saying(format!("{from} is now {to}.")));
                }
                store.retire_name(player.name.clone(), player.id.account()).await?;
                forget_name(services, player.name).await?;
                let time = words::duration(RENAMING_HOLDS);
                let fixed =
                    if player.id.is_guest() { "" } else { ", and only an admin can change the new one" };
                Answer::saying(format!("{from} is now {to}. For {time} nobody can take the old name{fixed}."))
            }
            AdminCommand::Link { name, fingerprint } => {
                let (account, name) = user.account_named(Some(name)).await?;
                if let Some(absorbed) = store.link_by_admin(&fingerprint, account).await?.absorbed {
                    let why = format!("Your key now belongs to {name}. Connect again.");
                    end_sessions_of(services, absorbed, &why).await?;
                }
                Answer::saying(format!("The key {fingerprint} now belongs to {name}."))
            }
            AdminCommand::Announce(text) => {
                let done = format!("Announced: {text}");
                let text = clean::line(&text);
                lobby.read(move |lobby| lobby.announce(text)).await?;
                Answer::saying(done)
            }
        })
    }

    async fn impose(
        &self,
        kind: SanctionKind,
        target: Target,
        duration: Option<Duration>,
        reason: String,
    ) -> Result<String, Refusal> {
        let services = &self.0.services;
        let guests_at = |address, name: Name| {
            let network = range_of(address);
            let label = format!("{name}, with every visitor without a key at {network},");
            (Subject::Guests(network, name), Kick::Guests(network), label)
        };
        let (subject, whom, label) = match target {
            Target::Guest(name, address) => guests_at(address, name),
            Target::Address(network) => {
                (Subject::Address(network), Kick::Network(network), network.to_string())
            }
            Target::Player(name) => match self.0.visitor_named(&name).await? {
                player @ PlayerId::Account(account) => {
                    (Subject::Account(account), Kick::Player(player), name.to_string())
                }
                // A guest has no account to hold a sanction.
                guest @ PlayerId::Guest(_) => guests_at(self.only_address(guest, &name).await?, name),
            },
        };
        let is_capped = matches!(subject, Subject::Guests(..))
            && duration.is_none_or(|time| time > LONGEST_GUEST_SANCTION);
        let duration = if is_capped { Some(LONGEST_GUEST_SANCTION) } else { duration };
        let term = duration.map_or("good".to_owned(), words::duration);
        let mut done = format!("{label} is {} for {term}.", kind.participle());
        if is_capped {
            done += " That is the longest for a guest, because others may share the address.";
        }
        let guest = if let Subject::Guests(_, name) = &subject { Some(name.clone()) } else { None };
        let is_shared = !matches!(subject, Subject::Account(_));
        let reason_given = reason_words(&reason);
        let refusal = sanction_refusal(kind, duration, &reason);
        services.store.impose(kind, subject, duration, reason, self.0.name().clone()).await?;
        let enforce = services.lobby.read(move |lobby| {
            let names = lobby.names_covered(&whom);
            if kind == SanctionKind::Ban {
                lobby.kick(&whom, &refusal);
            }
            names
        });
        let mut others = enforce.await?;
        others.retain(|name| Some(name) != guest.as_ref());
        if is_shared {
            done += &others_hit(&others);
        }
        Ok(done + &reason_given)
    }

    /// A name lifts what was imposed on its account, and on any guest who bore it.
    async fn lift(&self, kind: SanctionKind, target: Target) -> Result<String, Refusal> {
        let store = &self.0.services.store;
        let (subjects, label) = match target {
            Target::Address(network) => (vec![Subject::Address(network)], network.to_string()),
            Target::Guest(name, address) => {
                (vec![Subject::Guests(range_of(address), name.clone())], name.to_string())
            }
            Target::Player(name) => {
                let guests = store
                    .sanctions()
                    .into_iter()
                    .filter_map(|sanction| Some((sanction.guests_at?, Name::trusted(&sanction.target))));
                let guests = guests
                    .filter(|(_, guest)| guest.key() == name.key())
                    .map(|(network, guest)| Subject::Guests(network, guest));
                let account =
                    store.account_by_name(&name).await?.and_then(|account| account.player.id.account());
                (guests.chain(account.map(Subject::Account)).collect(), name.to_string())
            }
        };
        let mut lifted = false;
        for subject in subjects {
            lifted |= store.lift(kind, subject).await?;
        }
        match lifted {
            true => Ok(format!("{label} is no longer {}.", kind.participle())),
            false => Err(ErrorCode::NoSuchPlayer
                .because(format!("{label} is not {}. See: admin sanctions", kind.participle()))),
        }
    }

    /// Of a guest who is here. If they have left, no guest may have had the name at another address.
    async fn only_address(&self, guest: PlayerId, name: &Name) -> Result<IpAddr, Refusal> {
        let services = &self.0.services;
        let now = services.lobby.read(move |lobby| lobby.addresses_of(guest)).await?;
        match (now.last(), &first_distinct(services.recent_visitors.addresses_of_guests(name))[..]) {
            (Some(address), _) | (None, [address]) => Ok(*address),
            (None, []) => Err(ErrorCode::NoSuchPlayer.because(format!("{name} has left."))),
            (None, several) => {
                let choices = words::list(several.iter().map(|address| format!("{name}@{address}")), "or");
                Err(ErrorCode::BadArguments
                    .because(format!("Several guests have had that name. Say which: {choices}")))
            }
        }
    }

    async fn whois(&self, asked: &Name) -> Result<Whois, Refusal> {
        let services = &self.0.services;
        let player = self.0.visitor_named(asked).await?;
        let here = services.lobby.read(move |lobby| lobby.availability(player)).await?.map(|(name, _)| name);
        let mut names = first_distinct(
            here.iter()
                .cloned()
                .chain(services.recent_visitors.visits_of(player).into_iter().map(|visit| visit.name)),
        );
        let keys = match player.account() {
            Some(account) => services.store.keys(account, "").await?,
            None => Vec::new(),
        };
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
        let list = Arc::clone(&self.0.services.members);
        let is_adding = matches!(change, MemberChange::Add(_));
        let changed = tokio::task::spawn_blocking(move || list.change(&change));
        let Member { fingerprint, comment, .. } = changed.await.map_err(|_| task_failed())??;
        let key = if comment.is_empty() { fingerprint } else { format!("{fingerprint} ({comment})") };
        let ended = self.0.services.dismiss_non_members().await?;
        let note = if !self.0.services.config.get().access.members_only {
            " This server lets anybody in, until members_only is set.".to_owned()
        } else if ended > 0 {
            format!(" Ended {}.", words::count(ended, "session"))
        } else {
            String::new()
        };
        Ok(format!("{key} is {} a member.{note}", if is_adding { "now" } else { "no longer" }))
    }
}

/// A sentence to follow another, on who is here now and falls under the sanction of an address.
fn others_hit(names: &[Name]) -> String {
    if names.is_empty() {
        return " It hits nobody else who is here now.".to_owned();
    }
    let more = (names.len() > MOST_LISTED).then(|| format!("{} more", names.len() - MOST_LISTED));
    let listed = names.iter().take(MOST_LISTED).map(Name::to_string).chain(more);
    format!(" It also hits {}.", words::list(listed, "and"))
}

/// Newest first.
pub(crate) async fn addresses(services: &Services, player: PlayerId) -> Result<Vec<IpAddr>, Refusal> {
    let now = services.lobby.read(move |lobby| lobby.addresses_of(player)).await?;
    Ok(first_distinct(
        now.into_iter()
            .rev()
            .chain(services.recent_visitors.visits_of(player).into_iter().map(|visit| visit.address)),
    ))
}

fn first_distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if distinct.len() < MOST_LISTED && !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}
