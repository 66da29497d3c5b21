//! Linking a browser to an account, and what a linked browser may not do.

use super::Visitor;
use crate::lobby::Kick;
use crate::protocol::{
    AccountCommand, Answer, Credential, ErrorCode, KeyInfo, NoticeKind, Pass, Refusal, SanctionKind,
};
use crate::session::{BrowserVisitor, Handled, Sequel, Services, User};
use crate::table::SessionMessage;

/// A cookie is easier to steal than a key, so it cannot be used to take an account over or to destroy it.
pub(super) fn check_allowed(user: &User, command: &AccountCommand) -> Result<(), Refusal> {
    let needs_key = match command {
        AccountCommand::Link(code) => code.as_deref().and_then(Pass::parse).is_none(),
        AccountCommand::Recovery | AccountCommand::Unlink(_) | AccountCommand::Delete(_) => true,
        _ => false,
    };
    if needs_key && user.request.linked_browser().is_some() {
        let why = "A browser cannot do that. Connect with your SSH key to do it. \
                   To take this browser off your account, choose Menu and then Sign out.";
        return Err(ErrorCode::KeyNeeded.because(why));
    }
    Ok(())
}

/// `link CODE` in a guest's browser: from now on it signs in to the account that made the code.
pub(super) async fn link(user: &mut User, code: &str) -> Result<Handled, Refusal> {
    let store = &user.services.store;
    let (token, linked) = user.guess(async { Ok(store.link_browser(code).await?) }).await?;
    let account = store.account_of_browser(&linked).await?;
    if let Some(pass) = user.pass().filter(|_| !user.is_unsaved()) {
        // The cookie is about to be replaced, and it may be the only copy of the pass.
        let note = format!("To add what you had as {} to this account, type: link {pass}", user.name());
        user.mailbox.post(SessionMessage::news(NoticeKind::Announcement.saying(note)));
    }
    if let Some(browser) = &mut user.request.browser {
        browser.visitor = BrowserVisitor::Linked(linked);
    }
    user.request.keep_in_cookie(Credential::Linked(token));
    let visitor = Visitor::with_key(account.player.id);
    if let Err(banned) = user.services.check_sanction(&user.request, SanctionKind::Ban, visitor) {
        user.mailbox.dismiss(banned);
    }
    let answer = Answer::saying(format!("This browser is linked. You are {}.", account.player.name));
    Ok(Handled::then(answer, Sequel::Become { identity: Box::new(account.into()), absorbed: None }))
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
