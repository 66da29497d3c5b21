//! The browser page: a few static files, and a WebSocket that hands each tab to `admission` as a session.
//!
//! This is the only module that names axum. It knows no game: the script in `page/` paints the cells that the full
//! screen has drawn, and sends back keys and taps. `page/protocol.d.ts` describes the messages.
//!
//! | File | Job |
//! |---|---|
//! | `guard` | The checks that every request passes, and the headers that every response gets |
//! | `pages` | The files, and the links that lead to the page |
//! | `cookie` | Signing a browser in and out |
//! | `socket`, `carrier` | Starting a tab's session, and carrying its messages |

mod carrier;
mod cookie;
#[cfg(feature = "internals")]
pub(crate) mod fuzz;
mod guard;
mod pages;
mod socket;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::cookie::Tickets;
use crate::admission::socket::{ReadPause, ThrottledSocket};
use crate::admission::{Admission, Rejection};
use crate::config::LiveConfig;

/// The time for a request and its response together. A WebSocket has as long again to say what it wants.
const REQUEST_TIME: Duration = Duration::from_secs(10);
/// The most that a request's line and headers may hold.
const HEAD_BYTES: usize = 16 * 1024;
/// A body is at most a code.
const BODY_BYTES: usize = 256;
/// How long a connection that is over a limit may take to send its request and be told why.
const REFUSAL_TIME: Duration = Duration::from_millis(250);

/// What all requests share.
struct Site {
    config: LiveConfig,
    admission: Arc<Admission>,
    tickets: Tickets,
    /// Where SSH listens, for the `ssh` lines that a browser's player is given.
    ssh: SocketAddr,
    stop: CancellationToken,
    tasks: TaskTracker,
}

/// The other end of a TCP connection, which may be a proxy, and the address that it reached.
#[derive(Clone, Copy)]
struct Ends {
    peer: SocketAddr,
    reached: SocketAddr,
}

/// Starts accepting. After `stop`, the tracker empties as the last goodbyes are delivered.
pub(crate) fn start(
    listener: TcpListener,
    ssh: SocketAddr,
    config: LiveConfig,
    admission: Arc<Admission>,
    stop: CancellationToken,
) -> TaskTracker {
    let tasks = TaskTracker::new();
    let site =
        Arc::new(Site { config, admission, tickets: Tickets::default(), ssh, stop, tasks: tasks.clone() });
    let routes = Router::new()
        .route("/socket", get(socket::upgrade))
        .route("/cookie", post(cookie::refresh))
        .route("/link", post(cookie::link))
        .route("/sign-out", post(cookie::sign_out))
        .fallback(get(pages::serve))
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .layer(middleware::from_fn_with_state(Arc::clone(&site), guard::check))
        .with_state(Arc::clone(&site));
    tasks.spawn(async move {
        let serve =
            |socket, peer| drop(tokio::spawn(answer(socket, peer, routes.clone(), Arc::clone(&site))));
        site.admission.accept(listener, serve).await;
    });
    tasks.close();
    tasks
}

/// Answers the one request of a connection. If that opens a WebSocket, the connection goes on in a task of its own.
async fn answer(socket: TcpStream, peer: SocketAddr, routes: Router, site: Arc<Site>) {
    let Ok(reached) = socket.local_addr() else { return };
    // A proxy's client is not known until its request has been read.
    let address = Some(peer.ip().to_canonical()).filter(|peer| !site.config.get().web.is_proxy(*peer));
    let _permit = match site.admission.connect_for_request(address) {
        Ok(permit) => permit,
        Err(rejection) => {
            site.admission.record_refusal(rejection.label());
            let _ = timeout(REFUSAL_TIME, turn_away(socket, rejection)).await;
            return;
        }
    };
    let socket = ThrottledSocket::new(socket, ReadPause::default(), site.admission.input_rate(peer.ip()));
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(Ends { peer, reached });
        routes.call(request)
    });
    let connection =
        http1::Builder::new().max_buf_size(HEAD_BYTES).serve_connection(TokioIo::new(socket), service);
    let _ = timeout(REQUEST_TIME, connection.with_upgrades()).await;
}

/// The request is read first, because closing a socket with unread input would lose the reason.
async fn turn_away(mut socket: TcpStream, rejection: Rejection) -> std::io::Result<()> {
    let _ = socket.read(&mut vec![0; HEAD_BYTES]).await?;
    let head =
        "HTTP/1.1 503 Service Unavailable\r\ncontent-type: text/plain; charset=utf-8\r\nconnection: close";
    socket.write_all(format!("{head}\r\n\r\n{rejection}").as_bytes()).await
}
