//! What can be done with a guest's pass: coming back with it, and moving what it holds to another player.

use std::net::IpAddr;

use super::account::end_sessions_of;
use super::names;
use crate::limits::Rate;
use crate::lobby::IdentityChange;
use crate::protocol::{
    ErrorCode, Identity, Name, NoticeKind, Pass, Player, PlayerId, Refusal, SanctionKind, SignInNote,
    TournamentCode, words,
};
use crate::session::shared::run_to_completion;
use crate::session::{Greeting, Services, SignedIn, User};
use crate::store::{StoreError, StoredGuest};
use crate::table::SessionMessage;

/// Finds the guest who has the pass that was typed. A wrong one counts against the rate limit on wrong codes, as
/// `guesser`'s. A full pass cannot be guessed, so a right one works even when that limit has been reached.
pub(crate) async fn find_guest(
    services: &Services,
    address: IpAddr,
    guesser: PlayerId,
    pass: Option<Pass>,
) -> Result<(StoredGuest, Pass), Refusal> {
    if pass.is_some_and(Pass::is_one_time) {
        services.limits.peek(Rate::CodeGuess, address, Some(guesser))?;
    }
    let found = match pass {
        Some(pass) => services.store.guest_by_pass(pass).await.map(|guest| (guest, pass)),
        None => Err(StoreError::UnknownPass),
    };
    if matches!(found, Err(StoreError::UnknownPass)) {
        services.limits.take(Rate::CodeGuess, address, Some(guesser))?;
        if pass.is_some_and(Pass::is_one_time) {
            return Err(
                ErrorCode::BadCode.because("That code is wrong, or has been used. It works only once.")
            );
        }
    }
    Ok(found?)
}

/// Signs in a guest who has given their pass, and is not banned. Their name was not reserved while they were away,
/// so if somebody else has it now, they get a numbered one: for good if that is an account, and otherwise for this
/// visit.
pub(crate) async fn welcome_back(
    services: &Services,
    guest: StoredGuest,
    pass: Pass,
) -> Result<SignedIn, Refusal> {
    let visit = services.guests.admit_stored(&guest, pass);
    let lobby = services.lobby.membership();
    let mut identity = Identity::from(guest.account);
    let Player { id, name, .. } = identity.player.clone();
    let mut greeting = Greeting::default();
    // The name may be in use by another session of this same guest.
    let is_online = services.lobby.read(move |lobby| lobby.name_of(id).is_some()).await?;
    let is_in_use = !lobby.hold_name(&name, true).await?;
    let is_lost = !services.store.is_name_free(&name).await?;
    if !is_online && (is_in_use || is_lost) {
        let numbered = services.guests.next_name();
        if is_lost {
            services.store.rename(id, numbered.clone()).await?;
            names::spread(services, id, Some(&numbered)).await?;
        }
        let how_long = if is_lost { "" } else { " for this visit" };
        greeting.note = Some(SignInNote::OtherName(format!(
            "Somebody else has the name {name} now, so you are {numbered}{how_long}. Everything else is as you left it."
        )));
        identity.player.name = numbered;
    }
    Ok(SignedIn { lobby, identity, guest: Some(visit), greeting })
}

/// Moves all that a guest has to this session's player, and deletes the guest.
pub(crate) async fn merge_into_own(user: &User, guest: &Player) -> Result<(), Refusal> {
    let services = &user.services;
    services.store.check_may_merge(guest.id, user.id()).await?;
    user.save().await?;
    // A guest with no name takes this guest's, even one like `guest-4`, because a tournament's list shows it. If that
    // name is in use, they keep their own.
    let wants_name = user.name().is_guest() && (user.id().is_guest() || !guest.name.is_guest());
    let has_name = wants_name && names::give_name(user, user.id(), &guest.name).await.is_ok();
    let name = if has_name { &guest.name } else { user.name() };
    let guest_id = guest.id;
    let open_tables = services.lobby.read(move |lobby| lobby.open_tables_of(guest_id)).await?;
    run_to_completion(merge(services.clone(), guest.id, user.id(), name.clone())).await?;
    // The player has inherited the guest's sanctions.
    if let Err(banned) = user.check_sanction(SanctionKind::Ban) {
        user.mailbox.dismiss(banned.clone());
        return Err(banned);
    }
    for code in open_tables {
        user.mailbox.post(SessionMessage::news(NoticeKind::Info.saying(words::table_closed(code))));
    }
    user.mailbox.post(SessionMessage::LettersWait);
    Ok(())
}

async fn merge(services: Services, guest: PlayerId, into: PlayerId, name: Name) -> Result<(), Refusal> {
    const MOVED: &str = "This guest has moved to another account, so the pass no longer works.";
    let (_frozen, _) = services.lobby.freeze(guest).await?;
    services.guests.set_pass(guest, None);
    end_sessions_of(&services, guest, MOVED).await?;
    let tournaments =
        services.lobby.read(move |lobby| Vec::from_iter(lobby.tournaments_of(guest).map(|card| card.code)));
    for code in tournaments.await? {
        services.tournaments.transfer_entry(code, guest, into, name.clone()).await?;
    }
    move_open_seats(&services, guest, into, name, None).await?;
    let _lock = names::lock_identity(&services, into).await?;
    let identity = Box::new(services.store.merge_guest(guest, into).await?.into());
    services.lobby.change(into, IdentityChange::Merged { guest, identity }).await?;
    // The pass worked until the last step, so the guest may have signed in again meanwhile.
    services.guests.set_pass(guest, None);
    end_sessions_of(&services, guest, MOVED).await
}

/// Moves a guest's entry in a tournament, and its matches that are in play, to a new guest who has nothing else.
/// Gives the one-time pass of that new guest.
pub(crate) async fn detach_entry(
    services: &Services,
    code: TournamentCode,
    guest: PlayerId,
    name: Name,
) -> Result<Pass, Refusal> {
    // An entry that is waiting to be taken back is detached already.
    if let Some(pass) = services.store.renew_one_time_pass(guest).await? {
        return Ok(pass);
    }
    let (holder, pass) = services.guests.create_one_time(name.clone()).await?;
    services.tournaments.transfer_entry(code, guest, holder, name.clone()).await?;
    move_open_seats(services, guest, holder, name, Some(code)).await?;
    let news =
        format!("The organiser of tournament {code} has made a new code for your entry. Ask them for it.");
    services.lobby.tell_players(vec![guest], NoticeKind::Announcement.saying(news)).await;
    Ok(pass)
}

async fn move_open_seats(
    services: &Services,
    guest: PlayerId,
    into: PlayerId,
    name: Name,
    tournament: Option<TournamentCode>,
) -> Result<(), Refusal> {
    let matches = services.store.move_open_seats(guest, into, tournament).await?;
    services.lobby.transfer_seats(matches, guest, into, name).await
}
