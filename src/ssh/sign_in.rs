//! Who may come in, and as whom. Nobody is ever asked to type anything.

use std::borrow::Cow;
use std::net::IpAddr;

use russh::keys::ssh_key::public::KeyData;
use russh::keys::{Algorithm, HashAlg};
use russh::server::Auth;
use russh::{MethodKind, MethodSet};

use super::{SIGNATURES, Shared};
use crate::config::Access;

/// The user name that makes a guest of anyone, even in `BatchMode`.
const GUEST: &str = "guest";
/// Longer than any name or `join-CODE`, so that cutting here makes no wrong name right.
const USER_CHARACTERS: usize = 100;
/// OpenSSH's own floor.
const LEAST_RSA_BITS: u32 = 1024;

const PRIVATE: &str = "This server is private: only the keys on its host's list are let in.\r\n";
const NO_GUESTS: &str = "This server takes no guests, so you need an SSH key. \
                         Make one with `ssh-keygen -t ed25519`, then connect again.";

#[derive(Clone)]
pub(super) struct Credentials {
    pub(super) user: String,
    /// The fingerprint of a key whose signature was verified. A guest has none.
    pub(super) key: Option<String>,
}

/// Only advertised: russh calls the handler for any method, so each callback checks for itself.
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

/// One client's attempts to sign in.
pub(super) struct SignIn<'a> {
    pub(super) shared: &'a Shared,
    pub(super) address: IpAddr,
    pub(super) credentials: &'a mut Option<Credentials>,
}

impl SignIn<'_> {
    /// Clients try this first, so accepting it from everyone would hide their keys.
    pub(super) fn without_proof(self, user: &str) -> Auth {
        if user.eq_ignore_ascii_case(GUEST) { self.admit_guest(user) } else { Auth::reject() }
    }

    /// Only the empty one: scanners stay out, and nobody learns to type a real password here.
    pub(super) fn with_password(self, user: &str, password: &str) -> Auth {
        if password.is_empty() { self.admit_guest(user) } else { Auth::reject() }
    }

    /// Where a client with no key ends up. A round with no prompts can carry a reason.
    pub(super) fn interactively(self, user: &str, first_round: bool) -> Auth {
        let access = &self.shared.config.access;
        if access.admits_guests() {
            self.admit_guest(user)
        } else if first_round && !access.members_only {
            self.shared.rejections.record("guests");
            Auth::Partial { name: "".into(), instructions: NO_GUESTS.into(), prompts: Cow::Borrowed(&[]) }
        } else {
            Auth::Reject {
                proceed_with_methods: Some([MethodKind::PublicKey][..].into()),
                partial_success: false,
            }
        }
    }

    /// An offer proves nothing, so this only says whether a signature is worth making.
    pub(super) fn consider(self, key: &KeyData, algorithm: &Algorithm) -> Auth {
        let strong =
            SIGNATURES.contains(algorithm) && key.rsa().is_none_or(|rsa| rsa.key_size() >= LEAST_RSA_BITS);
        if strong && self.lets_in(&fingerprint(key)) { Auth::Accept } else { Auth::reject() }
    }

    pub(super) fn with_verified_key(self, user: &str, key: &KeyData) -> Auth {
        let key = fingerprint(key);
        if user.eq_ignore_ascii_case(GUEST) && self.shared.config.access.admits_guests() {
            self.accept(user, None)
        } else if self.lets_in(&key) {
            self.accept(user, Some(key))
        } else {
            Auth::reject()
        }
    }

    fn lets_in(&self, key: &str) -> bool {
        let allowed =
            !self.shared.config.access.members_only || self.shared.keyring.is_member(key, self.address);
        if !allowed {
            self.shared.rejections.record("members_only");
        }
        allowed
    }

    fn admit_guest(self, user: &str) -> Auth {
        if self.shared.config.access.admits_guests() { self.accept(user, None) } else { Auth::reject() }
    }

    fn accept(self, user: &str, key: Option<String>) -> Auth {
        *self.credentials = Some(Credentials { user: user.chars().take(USER_CHARACTERS).collect(), key });
        Auth::Accept
    }
}

fn fingerprint(key: &KeyData) -> String {
    key.fingerprint(HashAlg::Sha256).to_string()
}
