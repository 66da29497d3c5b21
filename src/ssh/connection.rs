//! The life of one connection: who it is from, whether it may come in, and its deadlines.

use std::net::{IpAddr, SocketAddr};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use russh::Disconnect;
use russh::server::Handle;
use tokio::io::BufReader;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};
use tracing::{Instrument, Span, field};

use super::handler::Handler;
use super::keepalive;
use super::{Shared, proxy};
use crate::admission::ConnectionPermit;
use crate::admission::socket::{LastHeard, ReadPause, ThrottledSocket};

/// Holds a key press's whole packet, which russh would otherwise read in three system calls.
const READ_BUFFER_BYTES: usize = 256;
/// How long a client gets to read its goodbye and hang up by itself.
const PARTING: Duration = Duration::from_secs(1);

type Socket = BufReader<TcpStream>;

/// The two ends of a connection, as the client sees them.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub(super) client: IpAddr,
    pub(super) reached: SocketAddr,
}

impl Ends {
    fn new(client: SocketAddr, reached: SocketAddr) -> Self {
        Self {
            client: client.ip().to_canonical(),
            reached: (reached.ip().to_canonical(), reached.port()).into(),
        }
    }
}

/// What decides which deadline a connection is under.
#[derive(Clone, Copy, Default)]
pub(super) struct ConnectionState {
    pub(super) signed_in: bool,
    pub(super) sessions: usize,
    /// Why the server ended the latest session, if it did.
    pub(super) ended_for: Option<&'static str>,
}

/// A connection that has been admitted, and has exchanged version lines.
struct Opened {
    handle: Handle,
    /// russh's loop. Dropping it closes the connection, whatever state it is in.
    conversation: Pin<Box<dyn Future<Output = Result<(), russh::Error>> + Send>>,
    state: watch::Receiver<ConnectionState>,
    heard: LastHeard,
}

/// Serves one connection until it closes.
pub(super) fn run(socket: TcpStream, peer: SocketAddr, shared: Arc<Shared>) -> impl Future<Output = ()> {
    static NEXT_ID: AtomicU64 = AtomicU64::new(1);
    let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
    let span = tracing::error_span!("connection", id, address = field::Empty);
    let sign_in_by = Instant::now() + shared.config.get().limits.login_time();
    async move {
        // Boxed, so that a long connection does not keep the memory that its opening needed.
        let Some(Opened { handle, conversation, state, heard }) =
            Box::pin(open(socket, peer, sign_in_by, &shared)).await
        else {
            return;
        };
        let mut latest = state.clone();
        let silence = async {
            if latest.wait_for(|state| state.signed_in).await.is_err() {
                std::future::pending::<()>().await;
            }
            keepalive::until_silent(&handle, &heard, &shared.config).await;
        };
        let why = tokio::select! {
            biased;
            ended = conversation => ended.map_or_else(|error| describe(&error), |()| "the client left"),
            why = supervise(state, &handle, sign_in_by, &shared) => why,
            () = silence => "the client stopped answering",
        };
        let ConnectionState { signed_in, ended_for, .. } = *latest.borrow();
        if signed_in {
            tracing::info!(why = ended_for.unwrap_or(why), "closed");
        } else {
            tracing::debug!(why, "closed before signing in");
        }
    }
    .instrument(span)
}

/// Admits the connection and exchanges version lines.
async fn open(
    socket: TcpStream,
    peer: SocketAddr,
    sign_in_by: Instant,
    shared: &Arc<Shared>,
) -> Option<Opened> {
    let opening = async {
        let direct = Ends::new(peer, socket.local_addr().ok()?);
        let (socket, ends) =
            find_ends(BufReader::with_capacity(READ_BUFFER_BYTES, socket), direct, shared).await?;
        Span::current().record("address", field::display(ends.client));
        let (socket, permit) = admit(socket, Some(ends.client), shared).await?;
        let rate = shared.admission.input_rate(ends.client);
        let read_pause = ReadPause::default();
        let (report, state) = watch::channel(ConnectionState::default());
        let socket = ThrottledSocket::new(socket, read_pause.clone(), rate);
        let heard = socket.heard.clone();
        let handler = Handler::new(shared.clone(), ends, permit, read_pause, socket.congestion(), report);
        match russh::server::start_stream(shared.transport.clone(), socket, handler).await {
            Ok((handle, conversation)) => {
                Some(Opened { handle, conversation: Box::pin(conversation), state, heard })
            }
            Err(error) => {
                tracing::debug!(why = describe(&error), "closed before signing in");
                None
            }
        }
    };
    shared.stop.run_until_cancelled(timeout_at(sign_in_by, opening)).await?.unwrap_or_else(|_| {
        shared.admission.record_refusal("login_seconds");
        None
    })
}

/// Gets the connection a permit, or else turns it away.
async fn admit(
    socket: Socket,
    address: Option<IpAddr>,
    shared: &Shared,
) -> Option<(Socket, ConnectionPermit)> {
    match shared.admission.connect(address) {
        Ok(permit) => Some((socket, permit)),
        Err(rejection) => {
            shared.admission.record_refusal(rejection.label());
            shared.turning_away.close(socket, &rejection.to_string()).await;
            None
        }
    }
}

/// Finds the client's real address. The configured proxies must send a PROXY header, and nobody else's is believed.
async fn find_ends(socket: Socket, direct: Ends, shared: &Shared) -> Option<(Socket, Ends)> {
    if !shared.config.get().server.proxies.iter().any(|network| network.contains(&direct.client)) {
        return Some((socket, direct));
    }
    let (mut socket, _permit_while_waiting) = admit(socket, None, shared).await?;
    match proxy::read_header(&mut socket).await {
        Ok(named) => Some((socket, named.map_or(direct, |named| Ends::new(named.source, named.destination)))),
        Err(error) => {
            if error.kind() == std::io::ErrorKind::InvalidData {
                Span::current().record("address", field::display(direct.client));
                shared.admission.record_refusal("no_proxy_header");
            }
            None
        }
    }
}

/// Returns, with the reason, when the connection must be closed. While a session runs it holds
/// no timer and does not watch `stop`: the session does that, and says goodbye first.
async fn supervise(
    mut state: watch::Receiver<ConnectionState>,
    handle: &Handle,
    sign_in_by: Instant,
    shared: &Shared,
) -> &'static str {
    let limits = &shared.config.get().limits;
    let (setting, message) = loop {
        let ConnectionState { signed_in, sessions, .. } = *state.borrow_and_update();
        if sessions > 0 {
            if state.changed().await.is_err() {
                // The handler is gone, so russh's loop is about to end.
                std::future::pending::<()>().await;
            }
            continue;
        }
        let deadline = if signed_in { Instant::now() + limits.no_session_time() } else { sign_in_by };
        tokio::select! {
            Ok(()) = state.changed() => {}
            () = shared.stop.cancelled() => {
                if signed_in {
                    sleep(PARTING).await;
                }
                return "the server is stopping";
            }
            () = sleep_until(deadline) => break if signed_in {
                ("no_session_seconds", format!("No session for {} seconds.", limits.no_session_seconds))
            } else {
                ("login_seconds", format!("Signing in took more than {} seconds.", limits.login_seconds))
            },
        }
    };
    shared.admission.record_refusal(setting);
    // russh sends nothing during a key exchange, so the message gets a moment and no more.
    let tell = async {
        let _ = handle.disconnect(Disconnect::ByApplication, message, String::new()).await;
        std::future::pending::<()>().await;
    };
    let _ = tokio::time::timeout(PARTING / 4, tell).await;
    setting
}

/// russh's own messages may quote the client, whose bytes must stay out of the log.
fn describe(error: &russh::Error) -> &'static str {
    match error {
        russh::Error::IO(_) | russh::Error::Disconnect | russh::Error::HUP => "the link closed",
        russh::Error::Elapsed(_) => "the client stalled",
        russh::Error::Version => "the client does not speak SSH 2",
        russh::Error::NoCommonAlgo { .. } => "no algorithm in common",
        _ => "the client broke the protocol",
    }
}
