//! From a tab's request for a WebSocket to its session.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::Extension;
use axum::extract::ws::WebSocket;
use axum::extract::{State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tokio::sync::watch;
use tokio::time::timeout;
use tracing::Instrument;

use super::carrier::{Carrier, Close, MESSAGE_BYTES};
use super::guard::ClientAddress;
use super::pages::Link;
use super::{Ends, REQUEST_TIME, Site, cookie};
use crate::admission::{ConnectionPermit, Rejection};
use crate::protocol::{Credential, Entrance};
use crate::session::{Browser, RoundTrip, SessionRequest, Terminal, clamp_size};

/// Holds a key press and its acknowledgement. The default would be most of a session's memory.
const READ_BUFFER_BYTES: usize = 256;
/// What the page's painter can show, as a terminal would say it.
const TERM: &str = "xterm-truecolor";
const NO_COOKIE: &str = "Parlor needs a cookie to know who you are. Allow cookies for this site.";

/// The page's first message.
#[derive(Deserialize)]
struct Hello {
    /// The path of the link that was followed.
    path: String,
    columns: u32,
    rows: u32,
    /// It wants lines of text in place of the full screen.
    text: bool,
}

/// Who has opened a WebSocket.
struct Tab {
    address: IpAddr,
    reached: SocketAddr,
    credential: Option<Credential>,
}

/// A session that may start.
struct Admitted {
    request: SessionRequest,
    permit: ConnectionPermit,
    new_credentials: watch::Receiver<Option<Credential>>,
}

pub(super) async fn upgrade(
    State(site): State<Arc<Site>>,
    Extension(ends): Extension<Ends>,
    Extension(ClientAddress(address)): Extension<ClientAddress>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    if site.stop.is_cancelled() {
        return (StatusCode::SERVICE_UNAVAILABLE, Rejection::Stopping.to_string()).into_response();
    }
    let ssh_ip = if site.ssh.ip().is_unspecified() { ends.reached.ip() } else { site.ssh.ip() };
    let tab = Tab {
        address,
        reached: (ssh_ip, site.ssh.port()).into(),
        credential: cookie::read(&headers, &site.config.get().web),
    };
    let span = tracing::error_span!("browser", %address);
    upgrade
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(0)
        .max_frame_size(MESSAGE_BYTES)
        .max_message_size(MESSAGE_BYTES)
        .on_upgrade(move |socket| {
            site.tasks.clone().track_future(serve(Box::new(socket), tab, site)).instrument(span)
        })
}

/// A script cannot read why a WebSocket was refused, so a tab that may not come in is told once it is open.
async fn serve(mut socket: Box<WebSocket>, tab: Tab, site: Arc<Site>) {
    // These futures are boxed, so that a long session does not keep the memory that only its start and end need.
    let close = match Box::pin(admit(&mut socket, tab, &site)).await.map(Box::new) {
        Ok(admitted) => {
            let Admitted { request, permit: _permit, new_credentials } = *admitted;
            let round_trip = request.round_trip.clone();
            let (carrier, input, output) = Carrier::new(&mut socket, &site, round_trip, new_credentials);
            let session = Box::pin(site.admission.serve(request, input, output));
            let close = carrier.carry(session).await;
            tracing::info!(why = close.cause(), "closed");
            close
        }
        Err(close) => close,
    };
    Box::pin(close.send(&mut socket)).await;
}

async fn admit(socket: &mut WebSocket, tab: Tab, site: &Site) -> Result<Admitted, Close> {
    let refuse = |rejection: Rejection| {
        site.admission.record_refusal(rejection.label());
        Close::Rejected(rejection)
    };
    let mut permit = site.admission.connect(Some(tab.address)).map_err(refuse)?;
    let hello = read_hello(socket, site).await?;
    let credential = tab.credential.ok_or_else(|| Close::Refused(NO_COOKIE.to_owned()))?;
    let visitor = site
        .admission
        .identify_browser(credential)
        .await
        .map_err(|refusal| Close::Trouble(refusal.message))?;

    let (cookie, new_credentials) = watch::channel(None);
    let (columns, rows) = clamp_size(hello.columns, hello.rows, &site.config.get().limits);
    let request = SessionRequest {
        entrance: Entrance::Browser,
        browser: Some(Box::new(Browser {
            visitor: visitor.ok_or_else(|| refuse(Rejection::Unlinked))?,
            cookie,
        })),
        key: None,
        unusable_key: None,
        user: if hello.text { "text" } else { "" }.to_owned(),
        address: tab.address,
        reached: tab.reached,
        round_trip: RoundTrip::default(),
        terminal: Some(Terminal { term: TERM.to_owned(), columns, rows }),
        env: Vec::new(),
        command: Link::parse(&hello.path).and_then(|link| link.command).map(String::into_bytes),
    };
    site.admission.check_request(&request).map_err(refuse)?;
    permit.signed_in();
    Ok(Admitted { request, permit, new_credentials })
}

async fn read_hello(socket: &mut WebSocket, site: &Site) -> Result<Hello, Close> {
    let patience = REQUEST_TIME.min(site.config.get().limits.login_time());
    let received =
        site.stop.run_until_cancelled(timeout(patience, socket.recv())).await.ok_or(Close::Stopping)?;
    let message = Close::check_received(received.map_err(|_| Close::Silent)?)?;
    serde_json::from_slice(&message.into_data()).map_err(|_| Close::BadMessage)
}
