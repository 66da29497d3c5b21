//! What a browser keeps in its cookie.

use super::{Code, Pass, PlayerId};

/// The secret of a browser that is linked to an account. It has 128 random bits.
pub(crate) type BrowserToken = Code<26>;

/// It has no `Debug` and no `Display`, so that it cannot reach a log by accident.
#[derive(Clone, Copy)]
pub(crate) enum Credential {
    Pass(Pass),
    Linked(BrowserToken),
}

impl Credential {
    /// A one-time pass is short enough to guess at, so it is no credential.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let pass = Pass::parse(text).filter(|pass| !pass.is_one_time());
        pass.map(Self::Pass).or_else(|| BrowserToken::parse(text).map(Self::Linked))
    }

    pub(crate) fn reveal(self) -> String {
        match self {
            Self::Pass(pass) => pass.to_string(),
            Self::Linked(token) => token.to_string(),
        }
    }
}

/// A browser that `link CODE` has signed in to an account.
#[derive(Clone, Debug)]
pub(crate) struct LinkedBrowser {
    /// What `keys` calls it, such as `browser-k7fq2x9m`.
    pub(crate) name: String,
    pub(crate) account: PlayerId,
    /// The fingerprint of the key that made its link code.
    pub(crate) key: String,
}
