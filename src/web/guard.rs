//! The checks that every request passes, and the headers that every response gets.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::{Ends, Site};
use crate::admission::Rejection;
use crate::config::Config;
use crate::session::public_address;

/// Nothing but our own files runs or loads, no text can become markup, and no other site can frame the page.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      require-trusted-types-for 'script'; trusted-types 'none'";

const HEADERS: [(HeaderName, &str); 6] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // A link's path holds a join code. With `no-referrer`, a browser would hide its `Origin` from us too.
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

const WRONG_HOST: &str = "This server does not answer to that name. Its host can set web.public_url.";
const FOREIGN_ORIGIN: &str = "That request did not come from this server's own page.";
const BAD_FORWARDING: &str = "The proxy's X-Forwarded-For header does not end with an IP address.";

/// The address of whoever sent a request, seen through any proxy.
#[derive(Clone, Copy)]
pub(super) struct ClientAddress(pub(super) IpAddr);

/// Why a request is refused.
struct Refused {
    status: StatusCode,
    /// For logs and metrics.
    label: &'static str,
    reason: String,
}

pub(super) async fn check(
    State(site): State<Arc<Site>>,
    Extension(ends): Extension<Ends>,
    mut request: Request,
    next: Next,
) -> Response {
    let mut response = match admit(&site, ends, &request) {
        Ok(client) => {
            request.extensions_mut().insert(ClientAddress(client));
            next.run(request).await
        }
        Err(Refused { status, label, reason }) => {
            site.admission.record_refusal(label);
            (status, reason).into_response()
        }
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    // One request for each connection, so that an idle one never counts against a limit.
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

/// Gives the client's address, unless the request is refused.
fn admit(site: &Site, ends: Ends, request: &Request) -> Result<IpAddr, Refused> {
    let refused = |status, label, reason: &str| Refused { status, label, reason: reason.to_owned() };
    let config = site.config.get();
    let headers = request.headers();
    let peer = ends.peer.ip().to_canonical();
    let client = client_address(headers, peer, &config)
        .ok_or_else(|| refused(StatusCode::BAD_REQUEST, "forwarded_for", BAD_FORWARDING))?;
    if config.web.is_proxy(peer) {
        let too_many = |why: Rejection| refused(StatusCode::TOO_MANY_REQUESTS, why.label(), &why.to_string());
        site.admission.check_proxied_request(client).map_err(too_many)?;
    }

    let host = text_of(headers, header::HOST)
        .filter(|host| is_own_host(host, ends.reached, &config))
        .ok_or_else(|| refused(StatusCode::MISDIRECTED_REQUEST, "host", WRONG_HOST))?;
    // Any site may link to the page. Only the page itself may act with the visitor's cookie.
    let only_reads =
        matches!(*request.method(), Method::GET | Method::HEAD) && !headers.contains_key(header::UPGRADE);
    let is_from_page =
        text_of(headers, header::ORIGIN).is_some_and(|origin| is_own_origin(origin, host, &config));
    if only_reads || is_from_page {
        Ok(client)
    } else {
        Err(refused(StatusCode::FORBIDDEN, "origin", FOREIGN_ORIGIN))
    }
}

fn text_of(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// A proxy adds its client to the end of `X-Forwarded-For`. The client could have written all that comes before.
pub(super) fn client_address(headers: &HeaderMap, peer: IpAddr, config: &Config) -> Option<IpAddr> {
    let forwarded = headers.get_all("x-forwarded-for").iter().next_back();
    let Some(forwarded) = forwarded.filter(|_| config.web.is_proxy(peer)) else { return Some(peer) };
    let last = forwarded.to_str().ok()?.rsplit(',').next()?.trim();
    let address = last.parse().or_else(|_| last.parse().map(|with_port: SocketAddr| with_port.ip()));
    address.ok().map(|address: IpAddr| address.to_canonical())
}

/// Anybody can point a DNS name at this server, so a name must be one that the host has set. An IP address cannot
/// be pointed anywhere else.
pub(super) fn is_own_host(host: &str, reached: SocketAddr, config: &Config) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host();
    let ssh_name = || public_address(config.server.public_address.as_deref(), reached).host;
    name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || name.eq_ignore_ascii_case("localhost")
        || config.web.public_host().is_some_and(|public| name.eq_ignore_ascii_case(public))
        || name.eq_ignore_ascii_case(&ssh_name())
}

/// A page that is meant to be reached over TLS does not trust its twin without it.
fn is_own_origin(origin: &str, host: &str, config: &Config) -> bool {
    let is_public = config.web.public_url.as_deref() == Some(origin);
    let is_direct = origin.strip_prefix("http://").is_some_and(|origin| origin.eq_ignore_ascii_case(host));
    is_public || (is_direct && !config.web.is_https())
}
