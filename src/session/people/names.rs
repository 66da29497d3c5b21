//! Changing a player's name, and telling everything that keeps a copy of it.

use tokio::sync::OwnedMutexGuard;

use crate::lobby::{IdentityChange, PlayersSeat};
use crate::protocol::{ErrorCode, Name, PlayerId, Refusal, words};
use crate::session::{Services, User};

fn name_taken(name: &Name) -> Refusal {
    ErrorCode::NameTaken.because(format!("The name {name} is taken, or looks like one that is."))
}

/// Waits until no other session is changing this player's identity.
pub(super) async fn lock_identity(
    services: &Services,
    player: PlayerId,
) -> Result<OwnedMutexGuard<()>, Refusal> {
    let lock = services.lobby.read(move |lobby| lobby.identity_lock(player)).await?;
    Ok(lock.lock_owned().await)
}

/// The checks that a player must pass to rename themselves. An admin need not.
pub(super) async fn check_may_take(user: &User, name: &Name) -> Result<(), Refusal> {
    let store = &user.services.store;
    if user.is_admin() {
        return Ok(());
    }
    user.check_not_muted()?;
    if let Some(time) = store.name_fixed_for(user.id()).await? {
        let why = format!("An admin gave you this name. You can change it in {}.", words::duration(time));
        return Err(ErrorCode::NotAllowed.because(why));
    }
    if name.key() == user.name().key() {
        return Ok(());
    }
    name.check_allowed(&user.services.config.get().access.refused_names)?;
    if store.is_name_free(name).await? { Ok(()) } else { Err(name_taken(name)) }
}

/// Renames `player`, who must be stored, at the request of `user`.
pub(super) async fn rename(user: &User, player: PlayerId, name: &Name) -> Result<(), Refusal> {
    name.check_unreserved()?;
    give_name(user, player, name).await
}

/// The same without the check, for a name that the server has given out before, such as `guest-4`.
pub(super) async fn give_name(user: &User, player: PlayerId, name: &Name) -> Result<(), Refusal> {
    let services = &user.services;
    let _lock = lock_identity(services, player).await?;
    let rename = async {
        if !user.lobby.hold_name(name, player.is_guest()).await? {
            return Err(name_taken(name));
        }
        services.store.rename(player, name.clone()).await?;
        spread(services, player, Some(name)).await
    };
    let renamed = rename.await;
    user.lobby.release_name().await;
    renamed
}

/// Gives a player's new name to the tables, the lobby and the tournaments. With no name, their account has been
/// deleted.
pub(super) async fn spread(
    services: &Services,
    player: PlayerId,
    name: Option<&Name>,
) -> Result<(), Refusal> {
    // The tables come first, because the lobby then asks one of them for its board.
    for PlayersSeat { owner, table } in services.lobby.read(move |lobby| lobby.seats_of(player)).await? {
        if let Some(table) = table {
            table.rename(owner, player, name.cloned()).await;
        }
    }
    let change = name.cloned().map_or(IdentityChange::Deleted, IdentityChange::Name);
    services.lobby.change(player, change).await?;
    services.tournaments.refresh(player).await;
    Ok(())
}

/// Takes a name that nobody has any more out of other players' settings and waiting notices.
pub(super) async fn forget(services: &Services, name: Name) -> Result<(), Refusal> {
    // A letter that is still queued would be stored after the search, with the name in it.
    services.lobby.wait_for_writes().await?;
    for (player, settings) in services.store.forget_name(name).await? {
        services.lobby.change(player, IdentityChange::Settings(Box::new(settings))).await?;
    }
    Ok(())
}
