//! Linking a browser to an account, and what a linked browser may not do.

use super::Visitor;
use super::account::announce_link;
use crate::lobby::Kick;
use crate::protocol::{
    AccountCommand, Answer, Confirmation, ErrorCode, KeyInfo, Pass, Refusal, SanctionKind,
};
use crate::session::{BrowserVisitor, Former, Handled, Sequel, Services, User};

/// A cookie is easier to steal than a key, so it cannot be used to take an account over or to destroy it.
pub(super) fn check_allowed(user: &User, command: &AccountCommand) -> Result<(), Refusal> {
    let needs_key = match command {
        AccountCommand::Link(code) => code.as_deref().and_then(Pass::parse).is_none(),
        AccountCommand::LinkWithGuest(_)
        | AccountCommand::Recovery
        | AccountCommand::Unlink(_)
        | AccountCommand::Delete(_) => true,
        _ => false,
    };
    if needs_key && user.request.linked_browser().is_some() {
        let why = "A browser cannot do that. Connect with your SSH key to do it. \
                   To take this browser off your account, choose Menu and then Sign out.";
        return Err(ErrorCode::KeyNeeded.because(why));
    }
    Ok(())
}

/// `link CODE` in a guest's browser: from now on it signs in to the account that made the code. What the guest has
/// played moves there too, because the cookie that is about to be replaced may be the only copy of their pass. That
/// cannot be undone, so the player is asked first, unless they have `confirmed` it.
pub(super) async fn link(user: &mut User, code: &str, confirmed: bool) -> Result<Handled, Refusal> {
    let store = &user.services.store;
    let guest = (!user.is_unsaved()).then(|| user.identity.player.clone());
    let account = user.guess(async { Ok(store.account_offering(code).await?) }).await?;
    if let Some(guest) = &guest {
        store.check_may_merge(guest.id, account).await?;
        if !confirmed {
            return Ok(Answer::Confirm(Box::new(Confirmation::of_link(code, &guest.name))).into());
        }
    }
    let (token, linked) = store.link_browser(code).await?;
    let account = store.account_of_browser(&linked).await?;
    if let Some(browser) = &mut user.request.browser {
        browser.visitor = BrowserVisitor::Linked(linked);
    }
    let visitor = Visitor::with_key(account.player.id);
    if let Err(banned) = user.services.check_sanction(&user.request, SanctionKind::Ban, visitor) {
        user.mailbox.dismiss(banned.clone());
        return Err(banned);
    }
    announce_link(user, account.player.id, "A browser").await;
    let text = format!("This browser is linked. You are {}.", account.player.name);
    let former = Former::Guest { saved: guest.map(Box::new), token };
    Ok(Handled::then(Answer::saying(text), Sequel::Become { identity: Box::new(account.into()), former }))
}

/// All that signs in to the player's account: its keys, and then its browsers.
pub(crate) async fn keys_and_browsers(user: &User, what: &str) -> Result<Vec<KeyInfo>, Refusal> {
    let store = &user.services.store;
    let account = user.id_with_key(what)?;
    let browser = user.request.linked_browser().map_or("", |browser| &browser.name);
    let mut all = store.keys(account, user.request.key.as_deref().unwrap_or_default()).await?;
    all.extend(store.browsers(account, browser).await?);
    Ok(all)
}

/// Takes a browser off its account, and ends its sessions.
pub(crate) async fn remove_browser(services: &Services, name: &str) -> Result<(), Refusal> {
    services.store.remove_browser(name).await?;
    let reason = ErrorCode::Kicked.because("This browser is no longer linked to the account.");
    services.lobby.kick(Kick::Browser(name.to_owned()), reason).await.map(drop)
}
