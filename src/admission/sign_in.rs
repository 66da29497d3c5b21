//! From a key, a pass or neither to a player with a name.

use crate::limits::Rate;
use crate::lobby::LobbyMembership;
use crate::protocol::{
    Credential, Entrance, ErrorCode, FaceName, Identity, LinkedBrowser, Name, Pass, PlayerId, Refusal,
    SanctionKind, Settings, SignInNote, clean,
};
use crate::session::{
    Greeting, Services, SessionRequest, SignedIn, Visitor, find_guest, join_code, welcome_back,
};
use crate::store::{Account, StoreError, StoredGuest};

/// Finds or makes the player that a client is, and refuses one who is banned.
pub(crate) async fn sign_in(services: &Services, request: &SessionRequest) -> Result<SignedIn, Refusal> {
    let door = Door { services, request };
    let signed_in = match (&request.key, Pass::typed_in_user_name(&request.user)) {
        _ if let Some(browser) = request.linked_browser() => door.as_linked_browser(browser).await,
        _ if let Some(pass) = request.browser_pass() => door.with_cookie(pass).await,
        (Some(key), _) => door.with_key(key).await,
        (None, Some(typed)) => door.with_pass(typed).await,
        (None, None) => door.as_new_guest(None).await,
    };
    let key = request.key.as_deref().unwrap_or("none");
    if let Ok(signed_in) = &signed_in {
        tracing::info!(name = %signed_in.identity.player.name, key, "signed in");
    }
    signed_in
}

/// One client's sign-in.
struct Door<'a> {
    services: &'a Services,
    request: &'a SessionRequest,
}

impl Door<'_> {
    fn check_ban(&self, visitor: Visitor, name: Option<&Name>) -> Result<(), Refusal> {
        self.services.check_sanction(self.request, SanctionKind::Ban, visitor).inspect_err(|_| {
            let key = self.request.key.as_deref().unwrap_or("none");
            tracing::info!(name = name.map(Name::as_str), key, "refused: banned");
        })
    }

    fn is_muted(&self, visitor: Visitor) -> bool {
        self.services.check_sanction(self.request, SanctionKind::Mute, visitor).is_err()
    }

    async fn with_key(&self, key: &str) -> Result<SignedIn, Refusal> {
        let lobby = self.services.lobby.membership();
        let (account, greeting) = match self.services.store.account_by_key(key).await? {
            Some(account) => (account, Greeting::default()),
            None => {
                self.check_ban(Visitor::default(), None)?;
                match self.register(&lobby, key).await {
                    Ok(registered) => registered,
                    // A full disk or a rate limit need not keep anybody out.
                    Err(refusal) if self.services.config.get().access.admits_guests() => {
                        return self
                            .as_new_guest(Some(SignInNote::NewGuest(format!(
                                "You are a guest for this visit. {refusal}"
                            ))))
                            .await;
                    }
                    Err(refusal) => return Err(refusal),
                }
            }
        };
        // A new account inherits any ban that its key carries.
        self.check_ban(Visitor::with_key(account.player.id), Some(&account.player.name))?;
        Ok(SignedIn { lobby, identity: account.into(), guest: None, greeting })
    }

    async fn as_linked_browser(&self, browser: &LinkedBrowser) -> Result<SignedIn, Refusal> {
        let account = self.services.store.account_of_browser(browser).await?;
        self.check_ban(Visitor::with_key(account.player.id), Some(&account.player.name))?;
        // A full disk need not keep anybody out.
        let _ = self.services.store.mark_browser_seen(&browser.name).await;
        let lobby = self.services.lobby.membership();
        Ok(SignedIn { lobby, identity: account.into(), guest: None, greeting: Greeting::default() })
    }

    /// A browser has its pass before anything is stored for it, so an unknown one is no mistake. But others may know
    /// a retired one, so that is never used again.
    async fn with_cookie(&self, pass: Pass) -> Result<SignedIn, Refusal> {
        let services = self.services;
        match services.store.guest_by_pass(pass).await {
            Ok(guest) => self.as_stored_guest(guest, pass).await,
            Err(StoreError::UnknownPass) => {
                let is_retired = services.store.is_pass_retired(pass).await?;
                let pass = if is_retired { Pass::random() } else { pass };
                let (identity, visit) = services.guests.admit_unstored(pass);
                self.check_ban(Visitor::guest(identity.player.id, visit.first_seen), None)?;
                let mut greeting = Greeting::default();
                if is_retired {
                    self.request.keep_in_cookie(Credential::Pass(pass));
                    let why = "Your pass no longer works. You are a new guest.";
                    greeting.note = Some(SignInNote::NewGuest(why.to_owned()));
                }
                Ok(SignedIn { lobby: services.lobby.membership(), identity, guest: Some(visit), greeting })
            }
            Err(error) => Err(error.into()),
        }
    }

    async fn as_stored_guest(&self, guest: StoredGuest, pass: Pass) -> Result<SignedIn, Refusal> {
        let player = &guest.account.player;
        self.check_ban(Visitor::guest(player.id, guest.first_seen), Some(&player.name))?;
        welcome_back(self.services, guest, pass).await
    }

    /// Signs in the guest who has this pass. Somebody whose pass is unknown goes on as a new guest.
    async fn with_pass(&self, typed: &str) -> Result<SignedIn, Refusal> {
        let Self { services, request } = self;
        // Each visitor is somebody new, so it is their address that limits them.
        match find_guest(services, request.address, PlayerId::new_guest(), Pass::parse(typed)).await {
            Ok((guest, pass)) => self.as_stored_guest(guest, pass).await,
            Err(unknown) if unknown.code == ErrorCode::BadCode => {
                self.as_new_guest(Some(SignInNote::UnknownPass(format!("{unknown} You are a new guest."))))
                    .await
            }
            Err(refusal) => Err(refusal),
        }
    }

    /// Makes a guest, of whom nothing is stored yet. With a `note` on why, they get a numbered name. Otherwise they
    /// get the name that they came with, if nobody else has it.
    async fn as_new_guest(&self, mut note: Option<SignInNote>) -> Result<SignedIn, Refusal> {
        let Self { services, request } = self;
        let visitor = Visitor::new_guest(services.store.now());
        self.check_ban(visitor, None)?;
        let lobby = services.lobby.membership();
        let mut name = services.guests.next_name();
        if let Ok(wish) = self.wished_name()
            && note.is_none()
            && !self.is_muted(visitor)
        {
            if lobby.hold_name(&wish, true).await?
                && matches!(services.store.is_name_free(&wish).await, Ok(true))
            {
                name = wish;
            } else {
                note = Some(SignInNote::OtherName(format!("The name {wish} is taken, so you are {name}.")));
            }
        }
        if let Some(why) = request.unusable_key.filter(|_| request.key.is_none())
            && !matches!(note, Some(SignInNote::UnknownPass(_)))
        {
            let why = format!("{why} So you are a guest. Make another with: ssh-keygen -t ed25519");
            note = Some(SignInNote::NewGuest(why));
        }
        let mut settings = Settings::default();
        // The line that brings them back does not ask for text, so their settings must.
        if request.asks_for_text() {
            settings.face = FaceName::Text;
        }
        let (identity, guest): (Identity, _) = services.guests.admit_new(name, settings);
        Ok(SignedIn {
            lobby,
            identity,
            guest: Some(guest),
            greeting: Greeting { note, ..Greeting::default() },
        })
    }

    /// Makes an account for a key that has none, under the first free name.
    async fn register(&self, lobby: &LobbyMembership, key: &str) -> Result<(Account, Greeting), Refusal> {
        let store = &self.services.store;
        self.services.limits.take(Rate::NewAccount, self.request.address, None)?;
        let is_muted =
            self.is_muted(Visitor::default()) || store.key_carries(SanctionKind::Mute, key).await?;
        let wish = if is_muted { Err(String::new()) } else { self.wished_name() };
        // If the wished name was refused, the alternatives are not made from it either.
        let stem = wish.as_ref().map_or("", Name::as_str);
        let alternatives = std::iter::once_with(|| Name::candidates(stem)).flatten();
        for name in wish.iter().cloned().chain(alternatives) {
            if !lobby.hold_name(&name, false).await? {
                continue;
            }
            let account = match store.create_account(key, name).await {
                Err(StoreError::NameTaken(_)) => continue,
                created => created?,
            };
            let got = &account.player.name;
            let why_renamed = match &wish {
                Ok(wish) if wish == got => None,
                Ok(wish) => Some(format!(
                    "The name {wish} is taken, so you are {got}. If you are {wish} on another computer, type /link there, and then /link and its code here."
                )),
                Err(why) => Some(format!("{why}You are {got}.")),
            };
            tracing::info!(name = %got, "new account");
            return Ok((
                account,
                Greeting { first_visit: true, note: why_renamed.map(SignInNote::OtherName) },
            ));
        }
        Err(ErrorCode::NameTaken.because("Parlor could not find a free name for you."))
    }

    /// The SSH user name as a name. If it cannot be one, the error is a sentence on why, or empty if the user name
    /// was not meant as a name.
    fn wished_name(&self) -> Result<Name, String> {
        let user = &self.request.user;
        if user.is_empty()
            || self.request.has_user_for_text()
            || join_code(user).is_some()
            || Pass::typed_in_user_name(user).is_some()
        {
            return Err(String::new());
        }
        let name =
            Name::parse(user).map_err(|why| format!("{} cannot be a name. {why} ", clean::quote(user)))?;
        name.check_unreserved().map_err(|why| format!("{why} "))?;
        if name.is_default_user() && self.request.entrance != Entrance::Local {
            return Err(format!("The name {name} is too common to keep. "));
        }
        if !self.services.is_admin(self.request) {
            name.check_allowed(&self.services.config.get().access.refused_names)
                .map_err(|why| format!("{why} "))?;
        }
        Ok(name)
    }
}
