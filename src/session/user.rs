//! Who a session acts for, and what they are allowed.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use super::jobs::engine_busy;
use super::shared::{Counted, GuestVisit, Visit};
use super::tournaments::KnownCodes;
use super::{Services, SessionRequest, Visitor};
use crate::limits::{Rate, network_of};
use crate::lobby::{FaceWants, LobbyMembership, SessionInfo};
use crate::mailbox::Mailbox;
use crate::pool::{Asker, EngineJob, Priority, Request};
use crate::protocol::{
    Address, Entrance, ErrorCode, Identity, Name, Pass, Player, PlayerId, Refusal, SanctionKind, Terms,
};
use crate::table::SessionMessage;

/// The player that a session acts for, with their way to the other tasks.
pub(crate) struct User {
    pub(crate) services: Services,
    pub(crate) request: SessionRequest,
    pub(crate) identity: Arc<Identity>,
    /// `None` for a player with a key.
    pub(crate) guest: Option<GuestVisit>,
    pub(crate) lobby: LobbyMembership,
    pub(crate) mailbox: Mailbox<SessionMessage>,
    pub(crate) known_codes: KnownCodes,
    _counted: Counted,
}

impl User {
    pub(crate) fn new(
        services: Services,
        request: SessionRequest,
        identity: Identity,
        guest: Option<GuestVisit>,
        lobby: LobbyMembership,
        mailbox: Mailbox<SessionMessage>,
    ) -> Self {
        Self {
            _counted: services.count_session(),
            services,
            request,
            identity: Arc::new(identity),
            guest,
            lobby,
            mailbox,
            known_codes: KnownCodes::default(),
        }
    }
    pub(crate) fn id(&self) -> PlayerId {
        self.identity.player.id
    }

    pub(crate) fn name(&self) -> &Name {
        &self.identity.player.name
    }

    pub(crate) fn is_admin(&self) -> bool {
        self.services.is_admin(&self.request)
    }

    /// The server's address, as this player should give it to others.
    pub(crate) fn server_address(&self) -> Address {
        let is_local = self.request.entrance == Entrance::Local;
        Address { is_local, ..self.services.address(self.request.reached) }
    }

    /// The player's id, for something that a guest cannot do. `what` completes "You need an SSH key to".
    pub(crate) fn id_with_key(&self, what: &str) -> Result<PlayerId, Refusal> {
        self.id().with_key().ok_or_else(|| key_needed(what))
    }

    /// A guest's pass, as long as it works.
    pub(crate) fn pass(&self) -> Option<Pass> {
        self.guest.as_ref()?.working_pass()
    }

    /// The pass, if the guest should be told of it without asking. A browser keeps it for them.
    pub(crate) fn pass_to_show(&self) -> Option<Pass> {
        self.pass().filter(|_| self.request.entrance != Entrance::Browser)
    }

    /// Refuses a text for others that would give the guest's pass away.
    pub(crate) fn check_hides_pass(&self, text: &str) -> Result<(), Refusal> {
        if self.pass().is_some_and(|pass| pass.is_in(text)) {
            return Err(ErrorCode::NotAllowed
                .because("That line has your pass in it, so it was not sent. Keep it to yourself."));
        }
        Ok(())
    }

    /// Whether this is a guest of whom nothing is stored yet.
    pub(crate) fn is_unsaved(&self) -> bool {
        self.services.guests.is_unsaved(self.id())
    }

    /// Makes sure that the player is stored. Call it before anything that a guest should keep.
    pub(crate) async fn save(&self) -> Result<(), Refusal> {
        self.save_other(self.id()).await
    }

    /// Makes sure that a player who is online is stored, under this session's rate limit.
    pub(crate) async fn save_other(&self, player: PlayerId) -> Result<(), Refusal> {
        if self.services.guests.is_unsaved(player) {
            self.spend(Rate::NewGuest)?;
            Box::pin(self.services.guests.save(player)).await?;
        }
        Ok(())
    }

    /// Enters the lobby as `identity`. A session that does not `stay` is not listed there.
    pub(crate) async fn enter_lobby(
        &mut self,
        identity: Identity,
        wants: FaceWants,
        stays: bool,
    ) -> Result<(), Refusal> {
        let address = self.request.address.to_canonical();
        let members = Arc::clone(&self.services.members);
        let key = self.request.key.clone();
        let is_admin = move || key.as_ref().is_some_and(|key| members.is_admin(key, address));
        let info = SessionInfo {
            mailbox: self.mailbox.clone(),
            wants,
            stays,
            address,
            network: self.network(),
            key: self.request.member_key().map(str::to_owned),
            browser: self.request.linked_browser().map(|browser| browser.name.clone()),
            admin: Arc::new(is_admin),
            server: self.server_address(),
        };
        self.identity = self.lobby.enter(info, identity).await?;
        Ok(())
    }

    pub(crate) fn check_sanction(&self, kind: SanctionKind) -> Result<(), Refusal> {
        let visitor = Visitor {
            player: Some(self.id()),
            guest_since: self.guest.as_ref().map(|visit| visit.first_seen),
        };
        self.services.check_sanction(&self.request, kind, visitor)
    }

    pub(crate) fn check_not_muted(&self) -> Result<(), Refusal> {
        self.check_sanction(SanctionKind::Mute)
    }

    /// Counts one use against a rate limit, or refuses.
    pub(crate) fn spend(&self, rate: Rate) -> Result<(), Refusal> {
        Ok(self.services.limits.take(rate, self.request.address, Some(self.id()))?)
    }

    /// The matches of an unlisted tournament are for its members, the admins, and those who have given its code.
    pub(crate) async fn check_may_see(&self, terms: Terms) -> Result<(), Refusal> {
        let Some(code) = terms.tournament.filter(|_| terms.unlisted) else { return Ok(()) };
        if self.known_codes.contains(code) || self.is_admin() {
            return Ok(());
        }
        if self.services.store.is_in_tournament(code, self.id()).await? {
            return Ok(());
        }
        Err(ErrorCode::Private.because(
            "That match is part of a private tournament. If you have its code, first type: standings CODE",
        ))
    }

    /// `None` for an address that is exempt from what is counted by address.
    fn network(&self) -> Option<IpAddr> {
        let address = self.request.address.to_canonical();
        (!self.services.limits.is_exempt(address)).then(|| network_of(address))
    }

    /// Whose share of the engines this session's requests use.
    pub(crate) fn asker(&self) -> Asker {
        Asker::player(self.id(), self.network())
    }

    /// Asks the engines for the time of so many moves.
    pub(crate) fn engine_request(&self, priority: Priority, moves: u32) -> Request {
        let wanted = Duration::from_millis(self.services.config.get().play.think_ms) * moves;
        Request { asker: self.asker(), priority, wanted }
    }

    /// Waits for an engine's result, or until the server stops.
    pub(crate) async fn await_engine<T>(&self, job: EngineJob<T>) -> Result<T, Refusal> {
        self.services.stop.run_until_cancelled(job).await.flatten().ok_or_else(engine_busy)
    }

    /// Tries a code under the rate limit on wrong codes. A right code is free, but is refused too once the limit
    /// has been reached.
    pub(crate) async fn guess<T>(
        &self,
        attempt: impl Future<Output = Result<T, Refusal>>,
    ) -> Result<T, Refusal> {
        self.services.limits.peek(Rate::CodeGuess, self.request.address, Some(self.id()))?;
        let result = attempt.await;
        if let Err(Refusal { code: ErrorCode::BadCode | ErrorCode::NoSuchMatch, .. }) = result {
            self.spend(Rate::CodeGuess)?;
        }
        result
    }

    /// The player of this name: here now, or with a key.
    pub(crate) async fn player_named(&self, name: &Name) -> Result<Player, Refusal> {
        let wanted = name.clone();
        let here = self.services.lobby.read(move |lobby| lobby.player_named(&wanted).cloned()).await?;
        if let Some(player) = here.as_ref().filter(|player| player.name == *name) {
            return Ok(player.clone());
        }
        let account = self.services.store.account_by_name(name).await?;
        let player = account.map(|account| account.player).or(here);
        player.ok_or_else(|| ErrorCode::NoSuchPlayer.because(format!("There is no player {name}.")))
    }

    /// The player of this name, or else whoever has lately left with it or given it up.
    pub(crate) async fn visitor_named(&self, name: &Name) -> Result<PlayerId, Refusal> {
        let unknown = match self.player_named(name).await {
            Ok(player) => return Ok(player.id),
            Err(refusal) => refusal,
        };
        match self.services.recent_visitors.last_named(name) {
            // The sessions of a deleted account are recorded as they end, which is after the deletion.
            Some(player) if !player.is_guest() && !self.services.store.account_exists(player).await? => {
                Err(unknown)
            }
            bearer => bearer.ok_or(unknown),
        }
    }

    /// Records, for the admins, that the player was here under this name.
    pub(crate) fn record_visit(&self, name: &Name) {
        let address = self.request.address.to_canonical();
        self.services.recent_visitors.add(Visit { player: self.id(), name: name.clone(), address });
    }

    /// The player of this name, or without a name this one. A guest is found only while they are online.
    pub(crate) async fn account_named(&self, name: Option<Name>) -> Result<(PlayerId, Name), Refusal> {
        match name {
            Some(name) => self.player_named(&name).await.map(|player| (player.id, player.name)),
            None => Ok((self.id(), self.name().clone())),
        }
    }
}

pub(crate) fn key_needed(what: &str) -> Refusal {
    let how =
        "Make one with ssh-keygen -t ed25519. To learn how to keep your matches and progress, type: pass";
    ErrorCode::KeyNeeded.because(format!("You need an SSH key to {what}. {how}"))
}
