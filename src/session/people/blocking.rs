//! Blocking a player's chat and invitations.

use super::names::lock_identity;
use crate::lobby::IdentityChange;
use crate::protocol::{Answer, ErrorCode, Name, Refusal};
use crate::session::User;

pub(super) async fn block(user: &User, name: &Name) -> Result<Answer, Refusal> {
    let services = &user.services;
    let other = user.player_named(name).await?;
    if other.id == user.id() {
        return Err(ErrorCode::NotAllowed.because("You cannot block yourself."));
    }
    user.save().await?;
    user.save_other(other.id).await?;
    let _lock = lock_identity(services, user.id()).await?;
    services.store.set_blocked(user.id(), other.id, true).await?;
    services.lobby.change(user.id(), IdentityChange::Block(other.id)).await?;
    Ok(Answer::saying(format!("{} is blocked: no more chat or invitations from them.", other.name)))
}

/// The name is looked up among those who are blocked, because a guest who is away cannot be found in any other way.
pub(super) async fn unblock(user: &User, name: &Name) -> Result<Answer, Refusal> {
    let services = &user.services;
    let mut blocked = services.store.blocked(user.id()).await?;
    blocked.retain(|(_, blocked_name)| blocked_name.key() == name.key());
    let name = match blocked.first() {
        Some((_, name)) => name.clone(),
        None => user.player_named(name).await?.name,
    };
    let _lock = lock_identity(services, user.id()).await?;
    for (other, _) in blocked {
        services.store.set_blocked(user.id(), other, false).await?;
        services.lobby.change(user.id(), IdentityChange::Unblock(other)).await?;
    }
    Ok(Answer::saying(format!("{name} is no longer blocked.")))
}
