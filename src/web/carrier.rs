//! Carries messages between a WebSocket and its session.
//!
//! The page acknowledges each message, and a session's write is finished only then. So one frame at most is on its
//! way, and a slow link skips frames instead of piling them up.

use std::pin::pin;
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use bytes::Bytes;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep_until, timeout, timeout_at};

use super::Site;
use super::cookie::Ticket;
use crate::admission::{Panicked, Rejection};
use crate::protocol::Credential;
use crate::session::{Closed, Ending, Input, Output, RoundTrip, clamp_size};

/// The most that one message from the page may hold.
pub(super) const MESSAGE_BYTES: usize = 8192;
/// How many messages of input may wait for a session.
const QUEUED_INPUTS: usize = 32;
/// How many keepalive intervals the page has in which to acknowledge a message.
const INTERVALS_TO_ANSWER: u32 = 3;
/// How long the page gets to read why it is closed.
const PARTING: Duration = Duration::from_millis(500);
/// The close code that makes the page ask for a link code.
const NEEDS_LINK: u16 = 4001;

/// A text message from the page. A binary one holds keys and clicks, as a terminal would send them.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum FromPage {
    Ack,
    Resize { columns: u32, rows: u32 },
}

/// Why a WebSocket is closed.
pub(super) enum Close {
    /// The session has ended, and has said its own goodbye.
    Ended(Ending),
    Stopping,
    Rejected(Rejection),
    /// Trying again will not help.
    Refused(String),
    /// Trying again may help.
    Trouble(String),
    Left,
    Silent,
    TooLong,
    BadMessage,
}

impl Close {
    pub(super) fn check_received(received: Option<Result<Message, axum::Error>>) -> Result<Message, Self> {
        match received {
            None | Some(Ok(Message::Close(_))) => Err(Self::Left),
            Some(Err(error)) => match error.into_inner().downcast_ref() {
                Some(tungstenite::Error::Capacity(_)) => Err(Self::TooLong),
                _ => Err(Self::Left),
            },
            Some(Ok(message)) => Ok(message),
        }
    }

    /// A few words for the log.
    pub(super) fn cause(&self) -> &'static str {
        match self {
            Self::Ended(Ending { cause: Some(cause), .. }) => cause,
            Self::Ended(_) | Self::Left => "the client left",
            Self::Stopping => "the server is stopping",
            Self::Rejected(rejection) => rejection.label(),
            Self::Refused(_) | Self::Trouble(_) => "the session failed",
            Self::Silent => "the client stopped answering",
            Self::TooLong => "a message was too long",
            Self::BadMessage => "the client broke the protocol",
        }
    }

    /// Tells the page why, and by the close code whether to connect again by itself.
    pub(super) async fn send(self, socket: &mut WebSocket) {
        let (code, goodbye) = match self {
            Self::Ended(_) | Self::Left => (close_code::NORMAL, None),
            Self::Stopping => (close_code::RESTART, None),
            Self::Silent => (close_code::AWAY, None),
            Self::Rejected(rejection) if rejection.wants_link_code() => {
                (NEEDS_LINK, Some(rejection.to_string()))
            }
            Self::Rejected(rejection) => (close_code::AGAIN, Some(rejection.to_string())),
            Self::Trouble(why) => (close_code::AGAIN, Some(why)),
            Self::Refused(why) => (close_code::NORMAL, Some(why)),
            Self::TooLong => {
                (close_code::SIZE, Some(format!("A message may have {MESSAGE_BYTES} bytes at most.")))
            }
            Self::BadMessage => {
                (close_code::POLICY, Some("The page is out of date. Please reload it.".to_owned()))
            }
        };
        let part = async {
            if let Some(goodbye) = goodbye {
                socket.send(Message::text(json!({ "goodbye": goodbye }).to_string())).await?;
            }
            socket.send(Message::Close(Some(CloseFrame { code, reason: "".into() }))).await?;
            // Closing a socket with unread input resets it, and the page may then lose the goodbye.
            while socket.recv().await.transpose()?.is_some() {}
            Ok::<_, axum::Error>(())
        };
        let _ = timeout(PARTING, part).await;
    }
}

/// Bytes for the page, and the signal that it has them.
type Outgoing = (Bytes, oneshot::Sender<()>);

/// A session's way to its page.
pub(super) struct Writer(mpsc::Sender<Outgoing>);

impl Output for Writer {
    async fn write(&self, bytes: Bytes) -> Result<(), Closed> {
        let (received, acknowledgement) = oneshot::channel();
        self.0.send((bytes, received)).await.map_err(|_| Closed)?;
        acknowledgement.await.map_err(|_| Closed)
    }
}

/// The message that the page has not acknowledged yet.
struct InFlight {
    sent: Instant,
    /// `None` for a message of the carrier's own.
    received: Option<oneshot::Sender<()>>,
}

pub(super) struct Carrier<'a> {
    socket: &'a mut WebSocket,
    site: &'a Site,
    input: mpsc::Sender<Input>,
    outgoing: mpsc::Receiver<Outgoing>,
    new_credentials: watch::Receiver<Option<Credential>>,
    round_trip: RoundTrip,
    in_flight: Option<InFlight>,
    last_sent: Instant,
    ticket: Option<Ticket>,
}

impl<'a> Carrier<'a> {
    /// Also gives the session's two ends.
    pub(super) fn new(
        socket: &'a mut WebSocket,
        site: &'a Site,
        round_trip: RoundTrip,
        new_credentials: watch::Receiver<Option<Credential>>,
    ) -> (Box<Self>, mpsc::Receiver<Input>, Writer) {
        let (input, session_input) = mpsc::channel(QUEUED_INPUTS);
        let (writer, outgoing) = mpsc::channel(1);
        let carrier = Self {
            socket,
            site,
            input,
            outgoing,
            new_credentials,
            round_trip,
            in_flight: None,
            last_sent: Instant::now(),
            ticket: None,
        };
        (Box::new(carrier), session_input, Writer(writer))
    }

    /// Runs the session to its end. If the socket fails first, the session finds its two ends closed, and ends in order.
    pub(super) async fn carry(
        mut self: Box<Self>,
        session: impl Future<Output = Result<Ending, Panicked>>,
    ) -> Close {
        let mut session = pin!(session);
        let ended = tokio::select! {
            biased;
            close = self.relay() => Err(close),
            ending = &mut session => Ok(ending),
        };
        let is_stopping = self.site.stop.is_cancelled();
        drop(self);
        match ended {
            Ok(_) if is_stopping => Close::Stopping,
            Ok(Ok(ending)) => Close::Ended(ending),
            Ok(Err(panicked)) => Close::Refused(panicked.apology),
            Err(close) => {
                let _ = session.await;
                close
            }
        }
    }

    async fn relay(&mut self) -> Close {
        let mut turn = self.send_keepalive().await;
        // One timer serves many turns. It may come early, and is then set again.
        let mut timer = pin!(sleep_until(self.last_sent + self.keepalive()));
        while turn.is_ok() {
            let may_send = self.in_flight.is_none();
            turn = tokio::select! {
                biased;
                () = &mut timer => {
                    let checked = self.check_silence().await;
                    timer.as_mut().reset(self.next_check());
                    checked
                }
                Ok(()) = self.new_credentials.changed(), if may_send => self.send_ticket().await,
                Some((bytes, received)) = self.outgoing.recv(), if may_send => self.send(bytes, Some(received)).await,
                received = self.socket.recv() => self.receive(received).await,
            };
        }
        turn.err().unwrap_or(Close::Left)
    }

    fn keepalive(&self) -> Duration {
        self.site.config.get().server.keepalive()
    }

    /// When a page that has acknowledged nothing since the last message counts as gone.
    fn answer_deadline(&self) -> Instant {
        self.last_sent + self.keepalive() * INTERVALS_TO_ANSWER
    }

    fn next_check(&self) -> Instant {
        let quiet_until = self.last_sent + self.keepalive();
        if quiet_until > Instant::now() { quiet_until } else { Instant::now() + self.keepalive() }
    }

    async fn check_silence(&mut self) -> Result<(), Close> {
        let now = Instant::now();
        match self.in_flight {
            Some(_) if now >= self.answer_deadline() => Err(Close::Silent),
            None if now >= self.last_sent + self.keepalive() => self.send_keepalive().await,
            _ => Ok(()),
        }
    }

    /// A script cannot see a WebSocket's own pings, and it too must notice a dead link.
    async fn send_keepalive(&mut self) -> Result<(), Close> {
        let message = json!({ "keepalive": self.keepalive().as_secs_f64() });
        self.send(message.to_string().into(), None).await
    }

    async fn send_ticket(&mut self) -> Result<(), Close> {
        let Some(credential) = *self.new_credentials.borrow_and_update() else { return Ok(()) };
        if let Some(outdated) = self.ticket.replace(self.site.tickets.issue(credential)) {
            self.site.tickets.take(outdated);
        }
        self.send(json!({ "ticket": self.ticket }).to_string().into(), None).await
    }

    async fn send(&mut self, text: Bytes, received: Option<oneshot::Sender<()>>) -> Result<(), Close> {
        self.last_sent = Instant::now();
        self.in_flight = Some(InFlight { sent: self.last_sent, received });
        let message = Message::Text(text.try_into().map_err(|_| Close::Left)?);
        let sent = timeout_at(self.answer_deadline(), self.socket.send(message)).await;
        sent.map_err(|_| Close::Silent)?.map_err(|_| Close::Left)
    }

    async fn receive(&mut self, received: Option<Result<Message, axum::Error>>) -> Result<(), Close> {
        let input = match Close::check_received(received)? {
            Message::Binary(bytes) => Input::Bytes(bytes.into()),
            Message::Text(text) => match serde_json::from_str(&text).map_err(|_| Close::BadMessage)? {
                FromPage::Ack => return self.acknowledge(),
                FromPage::Resize { columns, rows } => {
                    let (columns, rows) = clamp_size(columns, rows, &self.site.config.get().limits);
                    Input::Resize { columns, rows }
                }
            },
            // A browser sends no ping, and the answers to a flood of them would pile up unread.
            Message::Ping(_) => return Err(Close::BadMessage),
            Message::Pong(_) | Message::Close(_) => return Ok(()),
        };
        // While the session is behind, the socket is not read, and that slows the page.
        let queued = timeout_at(self.answer_deadline(), self.input.send(input)).await;
        queued.map(drop).map_err(|_| Close::Silent)
    }

    fn acknowledge(&mut self) -> Result<(), Close> {
        let InFlight { sent, received } = self.in_flight.take().ok_or(Close::BadMessage)?;
        self.round_trip.add_sample(sent.elapsed());
        if let Some(received) = received {
            let _ = received.send(());
        }
        Ok(())
    }
}
