//! Who a browser is, before it has a session.

use std::net::IpAddr;

use super::Admission;
use crate::limits::Rate;
use crate::protocol::{Credential, ErrorCode, PlayerId, Refusal};
use crate::session::{BrowserVisitor, remove_browser};

impl Admission {
    /// `None` for a browser whose link has been removed, or has expired.
    pub(crate) async fn identify_browser(
        &self,
        credential: Credential,
    ) -> Result<Option<BrowserVisitor>, Refusal> {
        Ok(match credential {
            Credential::Pass(pass) => Some(BrowserVisitor::Guest(pass)),
            Credential::Linked(token) => {
                self.services.store.browser_by_token(token).await?.map(BrowserVisitor::Linked)
            }
        })
    }

    /// Spends a link code, under the rate limit on wrong codes, and gives the browser's new credential.
    pub(crate) async fn link_browser(&self, code: &str, address: IpAddr) -> Result<Credential, Refusal> {
        // Each visitor is somebody new, so it is their address that limits them.
        let guesser = Some(PlayerId::new_guest());
        self.services.limits.peek(Rate::CodeGuess, address, guesser)?;
        let linked = self.services.store.link_browser(code).await.map_err(Refusal::from);
        if linked.as_ref().is_err_and(|refusal| refusal.code == ErrorCode::BadCode) {
            self.services.limits.take(Rate::CodeGuess, address, guesser)?;
        }
        linked.map(|(token, _)| Credential::Linked(token))
    }

    /// Ends a link for good. A guest's pass goes on working, for whoever has written it down.
    pub(crate) async fn sign_out_browser(&self, credential: Credential) -> Result<(), Refusal> {
        match self.identify_browser(credential).await? {
            Some(BrowserVisitor::Linked(browser)) => remove_browser(&self.services, &browser.name).await,
            _ => Ok(()),
        }
    }
}
