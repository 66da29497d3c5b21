//! Who a session acts for, and what they are allowed.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use super::known_codes::KnownCodes;
use super::sanctions::check_sanction;
use super::services::Counted;
use super::sightings::Sighting;
use super::{Services, SessionRequest};
use crate::limits::{Rate, network_of};
use crate::lobby::{FaceWants, LobbyMembership, SessionInfo};
use crate::mailbox::Mailbox;
use crate::pool::{Asker, Priority, Request};
use crate::protocol::{AccountId, ErrorCode, Identity, Name, Player, PlayerId, Refusal, SanctionKind, Terms};
use crate::table::SessionMessage;

pub(super) struct User {
    pub(super) services: Services,
    pub(super) request: SessionRequest,
    pub(super) identity: Arc<Identity>,
    pub(super) lobby: LobbyMembership,
    pub(super) mailbox: Mailbox<SessionMessage>,
    pub(super) known_codes: KnownCodes,
    pub(super) _counted: Counted,
}

impl User {
    pub(super) fn id(&self) -> PlayerId {
        self.identity.player.id
    }

    pub(super) fn name(&self) -> &Name {
        &self.identity.player.name
    }

    pub(super) fn is_admin(&self) -> bool {
        (self.request.admin)()
    }

    /// The account, for something that a guest cannot do: `what` completes "You need a key to".
    pub(super) fn account(&self, what: &str) -> Result<AccountId, Refusal> {
        self.id().account().ok_or_else(|| key_needed(what))
    }

    pub(super) async fn enter_lobby(
        &mut self,
        identity: Identity,
        wants: FaceWants,
        stays: bool,
    ) -> Result<(), Refusal> {
        let address = self.request.address.to_canonical();
        let info = SessionInfo {
            mailbox: self.mailbox.clone(),
            wants,
            stays,
            address,
            network: self.network(),
            key: self.request.key.clone(),
            admin: Arc::clone(&self.request.admin),
            server: self.services.address(self.request.reached),
        };
        self.identity = self.lobby.enter(info, identity).await?;
        Ok(())
    }

    pub(super) fn check_sanction(&self, kind: SanctionKind, player: PlayerId) -> Result<(), Refusal> {
        check_sanction(&self.services, &self.request, kind, player.account())
    }

    pub(super) fn check_not_muted(&self) -> Result<(), Refusal> {
        self.check_sanction(SanctionKind::Mute, self.id())
    }

    pub(super) fn spend(&self, rate: Rate) -> Result<(), Refusal> {
        Ok(self.services.limits.take(rate, self.request.address, Some(self.id()))?)
    }

    /// The matches of an unlisted tournament are for its members, the admins, and those who have given its code.
    pub(super) async fn check_may_see(&self, terms: Terms) -> Result<(), Refusal> {
        let Some(code) = terms.tournament.filter(|_| terms.unlisted) else { return Ok(()) };
        if self.known_codes.contains(code) || self.is_admin() {
            return Ok(());
        }
        if let Some(account) = self.id().account()
            && self.services.store.is_in_tournament(code, account).await?
        {
            return Ok(());
        }
        Err(ErrorCode::Private.because(
            "That match is part of an unlisted tournament. If you have its code, first type: standings CODE",
        ))
    }

    /// `None` for an address that is exempt from what is counted by address.
    fn network(&self) -> Option<IpAddr> {
        let address = self.request.address.to_canonical();
        (!self.services.limits.is_exempt(address)).then(|| network_of(address))
    }

    pub(super) fn asker(&self) -> Asker {
        Asker::player(self.id(), self.network())
    }

    /// Asks the engines for the time of so many moves.
    pub(super) fn engine_request(&self, priority: Priority, moves: u32) -> Request {
        let wanted = Duration::from_millis(self.services.config.get().play.think_ms) * moves;
        Request { asker: self.asker(), priority, wanted }
    }

    /// Tries a code. Only wrong ones cost, but none is tried once they run out.
    pub(super) async fn guess<T>(
        &self,
        attempt: impl Future<Output = Result<T, Refusal>>,
    ) -> Result<T, Refusal> {
        self.services.limits.peek(Rate::CodeGuess, self.request.address, Some(self.id()))?;
        let result = attempt.await;
        if result.as_ref().is_err_and(|it| matches!(it.code, ErrorCode::BadCode | ErrorCode::NoSuchMatch)) {
            self.spend(Rate::CodeGuess)?;
        }
        result
    }

    /// The player of this name: here now, or with a key.
    pub(super) async fn player_named(&self, name: &Name) -> Result<Player, Refusal> {
        let wanted = name.clone();
        let here = self.services.lobby.read(move |it| it.player_named(&wanted).cloned()).await?;
        if let Some(player) = here.as_ref().filter(|player| player.name == *name) {
            return Ok(player.clone());
        }
        let account = self.services.store.account_by_name(name).await?;
        account
            .map(|it| it.player)
            .or(here)
            .ok_or_else(|| ErrorCode::NoSuchPlayer.because(format!("There is no player {name}.")))
    }

    /// The same, or else whoever has lately left with this name, or given it up.
    pub(super) async fn visitor_named(&self, name: &Name) -> Result<PlayerId, Refusal> {
        let unknown = match self.player_named(name).await {
            Ok(player) => return Ok(player.id),
            Err(refusal) => refusal,
        };
        match self.services.sightings.last_bearer(name) {
            // A deleted account's sessions are noted as they end.
            Some(PlayerId::Account(account)) if !self.services.store.account_exists(account).await? => {
                Err(unknown)
            }
            bearer => bearer.ok_or(unknown),
        }
    }

    pub(super) fn note_sighting(&self, name: &Name) {
        let address = self.request.address.to_canonical();
        self.services.sightings.add(Sighting { player: self.id(), name: name.clone(), address });
    }

    /// The account of this name, or without one the user's own.
    pub(super) async fn account_named(&self, name: Option<Name>) -> Result<(AccountId, Name), Refusal> {
        let Some(name) = name else { return Ok((self.account("keep a record")?, self.name().clone())) };
        let found = self.services.store.account_by_name(&name).await?;
        found.and_then(|it| Some((it.player.id.account()?, it.player.name))).ok_or_else(|| {
            ErrorCode::NoSuchPlayer
                .because(format!("No player with a key is called {name}. Guests keep no record."))
        })
    }
}

pub(super) fn key_needed(what: &str) -> Refusal {
    let how = "Make one with: ssh-keygen -t ed25519, then connect under a name of your own.";
    ErrorCode::KeyNeeded.because(format!("You need an SSH key to {what}. {how}"))
}
