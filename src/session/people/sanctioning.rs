//! An admin's kicks, bans and mutes.

use std::net::IpAddr;
use std::time::Duration;

use ipnet::IpNet;

use super::moderation::{MOST_LISTED, first_distinct};
use super::sanctions::{reason_words, sanction_refusal};
use crate::limits::range_of;
use crate::lobby::Kick;
use crate::protocol::{ErrorCode, Name, PlayerId, Refusal, SanctionKind, Target, words};
use crate::session::User;
use crate::store::Subject;

/// Whoever leaves their pass out is a new guest, so a guest's sanction also covers new guests at their address. That
/// can hit others, so it lasts no longer than this.
const LONGEST_FOR_NEW_GUESTS: Duration = Duration::from_hours(24);

/// A ban or a mute that an admin is imposing.
pub(super) struct Order {
    pub(super) kind: SanctionKind,
    /// `None` for good.
    pub(super) duration: Option<Duration>,
    pub(super) reason: String,
}

/// Carries out an admin's sanctions. Each method gives the sentence that tells the admin what was done.
pub(super) struct Sanctioning<'a>(pub(super) &'a User);

impl Sanctioning<'_> {
    pub(super) async fn kick(&self, target: Target, reason: &str) -> Result<String, Refusal> {
        let (whom, label) = match target {
            Target::Player(name) => (Kick::Player(self.0.visitor_named(&name).await?), format!("of {name}")),
            Target::Guest(name, address) => {
                let unknown =
                    || ErrorCode::NoSuchPlayer.because(format!("No guest {name} has come from {address}."));
                (
                    Kick::Player(self.guest_at(&name, address).await?.ok_or_else(unknown)?),
                    format!("of {name}"),
                )
            }
            Target::Address(network) => (Kick::Network(network), format!("from {network}")),
        };
        let why = format!("An admin has ended your session.{}", reason_words(reason));
        let kicked = self.0.services.lobby.kick(whom, ErrorCode::Kicked.because(why)).await?;
        let sessions = words::count(kicked.names.len(), "session");
        let tables = match kicked.waiting_tables {
            0 => String::new(),
            closed => format!(", and closed {}", words::count(closed, "open table")),
        };
        Ok(format!("Ended {sessions} {label}{tables}.{}", reason_words(reason)))
    }

    pub(super) async fn impose(&self, target: Target, order: Order) -> Result<String, Refusal> {
        let done = match target {
            Target::Address(network) => self.impose_on_address(network, &order).await?,
            Target::Guest(name, address) => {
                let guest = self.guest_at(&name, address).await?;
                self.impose_on_guest(guest, name, address, &order).await?
            }
            Target::Player(name) => {
                let player = self.0.visitor_named(&name).await?;
                if player.is_guest() {
                    let address = self.only_address(player, &name).await?;
                    self.impose_on_guest(Some(player), name, address, &order).await?
                } else {
                    self.impose_on_player(player, &name, &order).await?
                }
            }
        };
        Ok(done + &reason_words(&order.reason))
    }

    async fn impose_on_player(
        &self,
        player: PlayerId,
        name: &Name,
        order: &Order,
    ) -> Result<String, Refusal> {
        self.store(Subject::Account(player), order.duration, order).await?;
        self.enforce(Kick::Player(player), order).await?;
        Ok(format!("{name} is {}.", state(order.kind, order.duration)))
    }

    /// The sanction follows the guest's pass, if anything is kept under it, and covers new guests at their address.
    async fn impose_on_guest(
        &self,
        guest: Option<PlayerId>,
        name: Name,
        address: IpAddr,
        order: &Order,
    ) -> Result<String, Refusal> {
        let services = &self.0.services;
        let network = range_of(address);
        let duration = order.duration.unwrap_or(LONGEST_FOR_NEW_GUESTS).min(LONGEST_FOR_NEW_GUESTS);
        self.store(Subject::Guests(network, name.clone()), Some(duration), order).await?;
        let new_guests = format!("New guests at {network} are {}.", state(order.kind, Some(duration)));
        if let Some(guest) = guest {
            services.guests.save_for_admin(guest).await?;
            if services.store.account_exists(guest).await? {
                return Ok(format!("{} {new_guests}", self.impose_on_player(guest, &name, order).await?));
            }
        }
        Ok(format!("{name} has left, and can only come back as a new guest. {new_guests}"))
    }

    async fn impose_on_address(&self, network: IpNet, order: &Order) -> Result<String, Refusal> {
        self.store(Subject::Address(network), order.duration, order).await?;
        let hit = self.enforce(Kick::Network(network), order).await?;
        Ok(format!("{network} is {}.{}", state(order.kind, order.duration), who_is_hit(&hit)))
    }

    async fn store(
        &self,
        subject: Subject,
        duration: Option<Duration>,
        order: &Order,
    ) -> Result<(), Refusal> {
        let admin = self.0.name().clone();
        Ok(self.0.services.store.impose(order.kind, subject, duration, order.reason.clone(), admin).await?)
    }

    /// Ends the sessions that a ban covers. Gives the players here whom the sanction covers, in alphabetical order.
    async fn enforce(&self, whom: Kick, order: &Order) -> Result<Vec<Name>, Refusal> {
        let lobby = &self.0.services.lobby;
        let mut names = match order.kind {
            SanctionKind::Ban => {
                lobby.kick(whom, sanction_refusal(order.kind, order.duration, &order.reason)).await?.names
            }
            SanctionKind::Mute => lobby.read(move |lobby| lobby.names_covered(&whom)).await?,
        };
        names.sort_by(|one, other| one.spelling().cmp(other.spelling()));
        names.dedup();
        Ok(names)
    }

    /// A name lifts what was imposed on its account, and on any guest who had it.
    pub(super) async fn lift(&self, kind: SanctionKind, target: Target) -> Result<String, Refusal> {
        let store = &self.0.services.store;
        let (subjects, label) = match target {
            Target::Address(network) => (vec![Subject::Address(network)], network.to_string()),
            Target::Guest(name, address) => {
                let mut subjects = vec![Subject::Guests(range_of(address), name.clone())];
                subjects.extend(self.guest_at(&name, address).await?.map(Subject::Account));
                (subjects, name.to_string())
            }
            Target::Player(name) => {
                let mut subjects = store.sanctioned_guests(kind, &name);
                subjects.extend(
                    store.account_by_name(&name).await?.map(|account| Subject::Account(account.player.id)),
                );
                (subjects, name.to_string())
            }
        };
        let mut has_lifted = false;
        for subject in subjects {
            has_lifted |= store.lift(kind, subject).await?;
        }
        if has_lifted {
            return Ok(format!("{label} is no longer {}.", kind.participle()));
        }
        Err(ErrorCode::NoSuchPlayer
            .because(format!("{label} is not {}. See: admin sanctions", kind.participle())))
    }

    /// The guest who has this name at this address, or else who last had it there.
    async fn guest_at(&self, name: &Name, address: IpAddr) -> Result<Option<PlayerId>, Refusal> {
        let services = &self.0.services;
        let wanted = name.clone();
        let here = services.lobby.read(move |lobby| {
            let player = lobby.player_named(&wanted)?.id;
            (player.is_guest() && lobby.addresses_of(player).contains(&address)).then_some(player)
        });
        let earlier =
            services.recent_visitors.guests_named(name).into_iter().find(|visit| visit.address == address);
        Ok(here.await?.or(earlier.map(|visit| visit.player)))
    }

    /// The address of a guest. If they have left, it is refused as ambiguous if guests at several addresses have had
    /// their name.
    async fn only_address(&self, guest: PlayerId, name: &Name) -> Result<IpAddr, Refusal> {
        let services = &self.0.services;
        if let Some(address) = services.lobby.read(move |lobby| lobby.addresses_of(guest)).await?.pop() {
            return Ok(address);
        }
        let visits = services.recent_visitors.guests_named(name);
        match &first_distinct(visits.into_iter().map(|visit| visit.address))[..] {
            [address] => Ok(*address),
            [] => Err(ErrorCode::NoSuchPlayer.because(format!("{name} has left."))),
            several => {
                let choices = words::list(several.iter().map(|address| format!("{name}@{address}")), "or");
                Err(ErrorCode::BadArguments
                    .because(format!("Several guests have had that name. Say which: {choices}")))
            }
        }
    }
}

/// Such as "muted for 2 hours".
fn state(kind: SanctionKind, duration: Option<Duration>) -> String {
    format!("{} for {}", kind.participle(), duration.map_or("good".to_owned(), words::duration))
}

/// A sentence to follow another, on who is here now and falls under the sanction of an address.
fn who_is_hit(names: &[Name]) -> String {
    if names.is_empty() {
        return " It hits nobody else who is here now.".to_owned();
    }
    let more = (names.len() > MOST_LISTED).then(|| format!("{} more", names.len() - MOST_LISTED));
    let listed = names.iter().take(MOST_LISTED).map(Name::to_string).chain(more);
    format!(" It also hits {}.", words::list(listed, "and"))
}
