//! From a key, or none, to a player with a name.

use crate::limits::Rate;
use crate::lobby::LobbyMembership;
use crate::protocol::{ErrorCode, Identity, Name, Player, PlayerId, Refusal, SanctionKind, Settings, clean};
use crate::session::{Greeting, Services, SessionRequest, SignedIn, join_code};
use crate::store::StoreError;

/// Finds or makes the player that a client is, and refuses one who is banned.
pub(crate) async fn sign_in(services: &Services, request: &SessionRequest) -> Result<SignedIn, Refusal> {
    let lobby = services.lobby.membership();
    let check_ban = |account| services.check_sanction(request, SanctionKind::Ban, account);
    let known = match &request.key {
        Some(key) => services.store.account_by_key(key).await?,
        None => None,
    };
    let key = request.key.as_deref().unwrap_or("none");
    check_ban(known.as_ref().and_then(|account| account.player.id.account())).inspect_err(|_| {
        tracing::info!(
            name = known.as_ref().map(|account| account.player.name.as_str()),
            key,
            "refused: banned"
        );
    })?;
    let (identity, greeting) = match (known, &request.key) {
        (Some(account), _) => (account.into(), Greeting::default()),
        (None, None) => named_guest(services, request, &lobby).await?,
        (None, Some(key)) => match register(services, request, &lobby, key).await {
            Ok(registered) => registered,
            // A full disk or a spent allowance need not keep anybody from playing.
            Err(refusal) if services.config.get().access.admits_guests() => {
                let name_note = Some(format!("You are a guest for this visit. {refusal}"));
                (guest(services), Greeting { first_visit: false, name_note })
            }
            Err(refusal) => return Err(refusal),
        },
    };
    // A new account inherits any ban that its key carries.
    check_ban(identity.player.id.account())?;
    tracing::info!(name = %identity.player.name, key, "signed in");
    Ok(SignedIn { lobby, identity, greeting })
}

fn guest(services: &Services) -> Identity {
    let number = services.next_guest();
    let player = Player {
        id: PlayerId::Guest(number),
        name: Name::guest(number),
        bot: false,
        ratings: Vec::new(),
        beaten: Default::default(),
        learner: Default::default(),
    };
    Identity { player, settings: Settings::default(), blocked: Vec::new() }
}

/// A guest has the name that they came with, for the visit, if nobody else has it.
async fn named_guest(
    services: &Services,
    request: &SessionRequest,
    lobby: &LobbyMembership,
) -> Result<(Identity, Greeting), Refusal> {
    let mut identity = guest(services);
    let mut greeting = Greeting::default();
    let may_choose = services.check_sanction(request, SanctionKind::Mute, None).is_ok();
    if let (Ok(wish), true) = (wished_name(services, request), may_choose) {
        if lobby.hold_name(&wish, true).await? && matches!(services.store.is_name_free(&wish).await, Ok(true))
        {
            identity.player.name = wish;
        } else {
            let got = &identity.player.name;
            greeting.name_note =
                Some(format!("The name {wish} is taken, so you are {got}. Change it with: name NEW"));
        }
    }
    let why_a_guest = request
        .unusable_key
        .map(|why| format!("{why} So you are a guest. Make another with: ssh-keygen -t ed25519"));
    greeting.name_note = why_a_guest.or(greeting.name_note);
    Ok((identity, greeting))
}

async fn register(
    services: &Services,
    request: &SessionRequest,
    lobby: &LobbyMembership,
    key: &str,
) -> Result<(Identity, Greeting), Refusal> {
    services.limits.take(Rate::NewAccount, request.address, None)?;
    let is_muted = services.check_sanction(request, SanctionKind::Mute, None).is_err()
        || services.store.key_carries(SanctionKind::Mute, key).await?;
    let wish = if is_muted { Err(String::new()) } else { wished_name(services, request) };
    // A refused name with a number after it is no better.
    let others = std::iter::once_with(|| Name::candidates(wish.as_ref().map_or("", Name::as_str))).flatten();
    for name in wish.iter().cloned().chain(others) {
        if !lobby.hold_name(&name, false).await? {
            continue;
        }
        let account = match services.store.create_account(key, name).await {
            Err(StoreError::NameTaken(_)) => continue,
            created => created?,
        };
        let got = &account.player.name;
        let name_note = match &wish {
            Ok(wish) if wish == got => None,
            Ok(wish) => Some(format!(
                "The name {wish} is taken, so you are {got}. Change it with: name NEW. \
                 If {wish} is you, run link there, then link CODE here."
            )),
            Err(why) => Some(format!("{why}You are {got}. Change it with: name NEW")),
        };
        tracing::info!(name = %got, "new account");
        return Ok((account.into(), Greeting { first_visit: true, name_note }));
    }
    Err(ErrorCode::NameTaken.because("No free name could be found."))
}

/// The SSH user name as a name, or the start of a sentence on why it cannot be one.
fn wished_name(services: &Services, request: &SessionRequest) -> Result<Name, String> {
    let user = &request.user;
    if user.eq_ignore_ascii_case("text") || join_code(user).is_some() {
        return Err(String::new());
    }
    let name = Name::parse(user).map_err(|why| format!("{} cannot be a name. {why} ", clean::quote(user)))?;
    name.check_unreserved().map_err(|why| format!("{why} "))?;
    if name.is_default_user() {
        return Err(format!("Too many people would be {name}. "));
    }
    if !services.is_admin(request) {
        name.check_allowed(&services.config.get().access.refused_names).map_err(|why| format!("{why} "))?;
    }
    Ok(name)
}
