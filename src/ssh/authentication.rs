//! SSH's authentication methods, which end with a proven key or with none. Nobody is ever asked to type anything.

use std::borrow::Cow;
use std::net::IpAddr;

use russh::keys::ssh_key::public::KeyData;
use russh::keys::{Algorithm, HashAlg};
use russh::server::Auth;
use russh::{MethodKind, MethodSet};

use super::{SIGNATURES, Shared};
use crate::config::Access;
use crate::protocol::Pass;

/// The user name that makes a guest of anyone, even in `BatchMode`.
const GUEST: &str = "guest";
/// Longer than any name, `join-CODE` or `back-PASS`, so that cutting here makes no wrong name right.
const USER_CHARACTERS: usize = 100;
/// OpenSSH's own floor.
const LEAST_RSA_BITS: u32 = 1024;
/// The `rsa` crate verifies no larger key.
pub(super) const MOST_RSA_BITS: u32 = 8192;
const REFUSED_KEYS_LOGGED: usize = 6;

const PRIVATE: &str = "This server is private: only the keys on its host's list are let in.\r\n";
const NO_GUESTS: &str = "This server takes no guests, so you need an SSH key. \
                         Make one with `ssh-keygen -t ed25519`, then connect again.";

/// Who a client has been accepted as.
#[derive(Clone)]
pub(super) struct Credentials {
    pub(super) user: String,
    /// The fingerprint of a key whose signature was verified. A guest has none.
    pub(super) key: Option<String>,
}

/// The methods to advertise. That enforces nothing: russh calls the handler for any method, so each callback checks for itself.
pub(super) fn methods(access: &Access) -> MethodSet {
    let all = [MethodKind::PublicKey, MethodKind::KeyboardInteractive, MethodKind::Password];
    match (access.members_only, access.guests) {
        (true, _) => all[..1].into(),
        (false, false) => all[..2].into(),
        (false, true) => all[..].into(),
    }
}

/// A private server cannot tell which of a client's keys is its last, so it says so up front.
pub(super) fn banner(access: &Access) -> Option<String> {
    access.members_only.then(|| PRIVATE.to_owned())
}

/// What has come of a client's attempts so far.
#[derive(Default)]
pub(super) struct Attempts {
    pub(super) credentials: Option<Credentials>,
    /// Why a key that the client offered could not be used, as a sentence.
    pub(super) unusable_key: Option<&'static str>,
    /// The keys that a private server has refused. They are logged if the client leaves without getting in.
    pub(super) refused_keys: Vec<String>,
}

impl Drop for Attempts {
    fn drop(&mut self) {
        if !self.refused_keys.is_empty() {
            tracing::info!(keys = self.refused_keys.join(" "), "refused: not a member");
        }
    }
}

/// One attempt to authenticate. Each method of SSH's has a method here.
pub(super) struct Attempt<'a> {
    pub(super) shared: &'a Shared,
    pub(super) address: IpAddr,
    pub(super) attempts: &'a mut Attempts,
}

impl Attempt<'_> {
    /// The method `none`. Clients try it first, so accepting it from everyone would hide their keys.
    pub(super) fn without_proof(self, user: &str) -> Auth {
        if asks_to_be_a_guest(user) { self.admit_guest(user) } else { self.offer_methods() }
    }

    /// Refuses, and lists the methods that the current settings allow.
    fn offer_methods(self) -> Auth {
        Auth::Reject {
            proceed_with_methods: Some(methods(&self.shared.config.get().access)),
            partial_success: false,
        }
    }

    /// Only the empty password is accepted, so scanners stay out, and nobody learns to type a real password here.
    pub(super) fn with_password(self, user: &str, password: &str) -> Auth {
        if password.is_empty() { self.admit_guest(user) } else { Auth::reject() }
    }

    /// The method `keyboard-interactive`, where a client with no key ends up. If guests are refused, a round with no
    /// prompts carries the reason.
    pub(super) fn interactively(self, user: &str, first_round: bool) -> Auth {
        if self.admits_guests() {
            self.accept(user, None)
        } else if first_round && !self.shared.config.get().access.members_only {
            self.shared.admission.record_refusal("guests");
            Auth::Partial { name: "".into(), instructions: NO_GUESTS.into(), prompts: Cow::Borrowed(&[]) }
        } else {
            Auth::Reject {
                proceed_with_methods: Some([MethodKind::PublicKey][..].into()),
                partial_success: false,
            }
        }
    }

    /// The client offers a key. That proves nothing, so this only tells it whether a signature is worth making.
    pub(super) fn consider(mut self, key: &KeyData, algorithm: &Algorithm) -> Auth {
        let fault = match key.rsa().map(|rsa| rsa.key_size()) {
            Some(bits) if bits > MOST_RSA_BITS => {
                Some("Your RSA key has more than 8192 bits, the most that can be checked here.")
            }
            Some(..LEAST_RSA_BITS) => Some("Your RSA key has fewer than 1024 bits."),
            _ if !SIGNATURES.contains(algorithm) => {
                Some("Your key signs with DSA or SHA-1, which are too weak.")
            }
            _ => None,
        };
        self.attempts.unusable_key = fault.or(self.attempts.unusable_key);
        if fault.is_none() && self.lets_in(&fingerprint(key)) { Auth::Accept } else { Auth::reject() }
    }

    pub(super) fn with_verified_key(mut self, user: &str, key: &KeyData) -> Auth {
        let key = fingerprint(key);
        if asks_to_be_a_guest(user) && self.admits_guests() {
            self.accept(user, None)
        } else if self.lets_in(&key) {
            self.accept(user, Some(key))
        } else {
            Auth::reject()
        }
    }

    fn lets_in(&mut self, key: &str) -> bool {
        let allowed = self.shared.admission.admits(Some(key), self.address);
        if !allowed {
            self.shared.admission.record_refusal("members_only");
            if self.attempts.refused_keys.len() < REFUSED_KEYS_LOGGED {
                self.attempts.refused_keys.push(key.to_owned());
            }
        }
        allowed
    }

    fn admits_guests(&self) -> bool {
        self.shared.admission.admits(None, self.address)
    }

    fn admit_guest(self, user: &str) -> Auth {
        if self.admits_guests() { self.accept(user, None) } else { Auth::reject() }
    }

    fn accept(self, user: &str, key: Option<String>) -> Auth {
        self.attempts.credentials =
            Some(Credentials { user: user.chars().take(USER_CHARACTERS).collect(), key });
        Auth::Accept
    }
}

/// With the user name `guest` or `back-PASS`, any key that the client has is ignored.
fn asks_to_be_a_guest(user: &str) -> bool {
    user.eq_ignore_ascii_case(GUEST) || Pass::typed_in_user_name(user).is_some()
}

fn fingerprint(key: &KeyData) -> String {
    key.fingerprint(HashAlg::Sha256).to_string()
}
