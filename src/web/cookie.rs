//! The cookie that says who a browser is, and the requests that change it. The page's script cannot read it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::Extension;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::Site;
use super::guard::ClientAddress;
use crate::config;
use crate::protocol::{Code, Credential, ErrorCode, Pass, Refusal};

/// Stands for a credential that the browser should fetch as its cookie.
pub(super) type Ticket = Code<26>;

/// A ticket outlives its WebSocket, since the link may be lost just as it arrives.
const TICKET_LIFE: Duration = Duration::from_mins(2);

/// A WebSocket cannot set a cookie. So when a session's credential changes, the page is sent a ticket, and trades it
/// for the cookie. Each session has one ticket at most.
#[derive(Default)]
pub(super) struct Tickets(Mutex<HashMap<Ticket, (Credential, Instant)>>);

impl Tickets {
    pub(super) fn issue(&self, credential: Credential) -> Ticket {
        let ticket = Ticket::random();
        let mut all = self.all();
        all.retain(|_, (_, issued)| issued.elapsed() < TICKET_LIFE);
        all.insert(ticket, (credential, Instant::now()));
        ticket
    }

    pub(super) fn take(&self, ticket: Ticket) -> Option<Credential> {
        let (credential, issued) = self.all().remove(&ticket)?;
        (issued.elapsed() < TICKET_LIFE).then_some(credential)
    }

    fn all(&self) -> MutexGuard<'_, HashMap<Ticket, (Credential, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// With the prefix, a browser lets no other subdomain and no page without TLS set the cookie.
fn name(web: &config::Web) -> &'static str {
    if web.is_https() { "__Host-parlor" } else { "parlor" }
}

pub(super) fn read(headers: &HeaderMap, web: &config::Web) -> Option<Credential> {
    // Another program on the same host may have set a cookie that is not text.
    let cookies =
        headers.get_all(header::COOKIE).iter().flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
    let mut pairs = cookies.filter_map(|cookie| str::from_utf8(cookie).ok()?.trim().split_once('='));
    Credential::parse(pairs.find(|(key, _)| *key == name(web))?.1)
}

/// A response that sets the cookie, or with `None` removes it.
fn setting(credential: Option<Credential>, site: &Site) -> Response {
    let web = &site.config.get().web;
    let value = credential.map(Credential::reveal).unwrap_or_default();
    let seconds = if credential.is_some() { Pass::LIFE.as_secs() } else { 0 };
    let secure = if web.is_https() { "; Secure" } else { "" };
    let cookie =
        format!("{}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}", name(web));
    (StatusCode::NO_CONTENT, [(header::SET_COOKIE, cookie)]).into_response()
}

fn refusing(refusal: Refusal) -> Response {
    let status = match refusal.code {
        ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        ErrorCode::Storage | ErrorCode::Busy => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::FORBIDDEN,
    };
    (status, refusal.message).into_response()
}

/// Comes before each WebSocket. It renews the cookie, gives a newcomer a pass, or trades the ticket in its body.
/// Nothing is stored for a pass until its guest has something to keep.
pub(super) async fn refresh(State(site): State<Arc<Site>>, headers: HeaderMap, ticket: String) -> Response {
    let traded = Ticket::parse(&ticket).and_then(|ticket| site.tickets.take(ticket));
    let credential = traded.or_else(|| read(&headers, &site.config.get().web));
    setting(Some(credential.unwrap_or_else(|| Credential::Pass(Pass::random()))), &site)
}

/// `link CODE` for a browser that has no session to type it in, as on a server that takes no guests.
pub(super) async fn link(
    State(site): State<Arc<Site>>,
    Extension(ClientAddress(address)): Extension<ClientAddress>,
    typed: String,
) -> Response {
    // People type the whole command that they were given.
    let code = typed.split_whitespace().next_back().unwrap_or_default();
    match site.admission.link_browser(code, address).await {
        Ok(credential) => setting(Some(credential), &site),
        Err(refusal) => refusing(refusal),
    }
}

/// The cookie is removed even if the store cannot be written, since the next person may be waiting for the computer.
pub(super) async fn sign_out(State(site): State<Arc<Site>>, headers: HeaderMap) -> Response {
    if let Some(credential) = read(&headers, &site.config.get().web) {
        let _ = site.admission.sign_out_browser(credential).await;
    }
    setting(None, &site)
}
