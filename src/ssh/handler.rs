//! russh's callbacks for one connection. Every request that wants a reply gets one here, since
//! russh sends none by itself, and none of these waits for anything.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use russh::keys::Certificate;
use russh::server::{Auth, ChannelOpenHandle, Msg, PublicKeyOffer, Response, Session, VerifiedPublicKey};
use russh::{Channel, ChannelId, ChannelOpenFailure, Error, Pty, Sig};
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, watch};
use tracing::Instrument;

use super::authentication::{self, Attempt, Attempts};
use super::channel::{Running, Unstarted};
use super::connection::{ConnectionState, Ends};
use super::ping::Pinger;
use super::{NARROW_WINDOW_BYTES, PACKET_BYTES, Shared, WINDOW_BYTES};
use crate::admission::socket::{Congestion, ReadPause};
use crate::admission::{ConnectionPermit, Rejection};
use crate::protocol::Entrance;
use crate::session::{Input, SessionRequest, clamp_size};

/// russh keeps a few kilobytes for each channel that we close, until the connection ends.
const CHANNELS_IN_A_LIFETIME: u32 = 1000;

/// One of the connection's session channels.
struct OpenChannel {
    id: ChannelId,
    input: mpsc::Sender<Input>,
    /// Much input is waiting in its session.
    is_behind: Arc<AtomicBool>,
    /// `None` once its session has started.
    unstarted: Option<Box<Unstarted>>,
}

/// The state of one connection, as russh's callbacks see it.
pub(super) struct Handler {
    shared: Arc<Shared>,
    ends: Ends,
    permit: ConnectionPermit,
    read_pause: ReadPause,
    congestion: Congestion,
    state: watch::Sender<ConnectionState>,
    attempts: Attempts,
    channels: Vec<OpenChannel>,
    pinger: Pinger,
    channels_opened: u32,
}

impl Handler {
    pub(super) fn new(
        shared: Arc<Shared>,
        ends: Ends,
        permit: ConnectionPermit,
        read_pause: ReadPause,
        congestion: Congestion,
        state: watch::Sender<ConnectionState>,
    ) -> Self {
        Self {
            shared,
            ends,
            permit,
            read_pause,
            congestion,
            state,
            attempts: Attempts::default(),
            channels: Vec::new(),
            channels_opened: 0,
            pinger: Pinger::default(),
        }
    }

    fn attempt(&mut self) -> Attempt<'_> {
        Attempt { shared: &self.shared, address: self.ends.client, attempts: &mut self.attempts }
    }

    fn channel(&mut self, id: ChannelId) -> Option<&mut OpenChannel> {
        self.channels.iter_mut().find(|channel| channel.id == id)
    }

    fn unstarted(&mut self, id: ChannelId) -> Option<&mut Unstarted> {
        self.channel(id)?.unstarted.as_deref_mut()
    }

    /// Counts a new channel, unless that would pass a limit.
    fn count_channel(&mut self) -> Result<(), Rejection> {
        // russh does not report the end of a channel that we closed.
        self.channels.retain(|channel| !channel.input.is_closed());
        let most = self.shared.config.get().limits.channels_per_connection;
        // A session that takes no more input still counts, for as long as its goodbye waits.
        let unstarted = self.channels.iter().filter(|channel| channel.unstarted.is_some()).count();
        if unstarted + self.state.borrow().sessions >= most {
            return Err(Rejection::Channels(most));
        }
        if self.channels_opened >= CHANNELS_IN_A_LIFETIME {
            return Err(Rejection::ChannelsUsedUp);
        }
        if self.channels_opened > 0 {
            self.shared.admission.check_further_session(self.ends.client)?;
        }
        self.channels_opened += 1;
        Ok(())
    }

    /// Starts a session on a channel, for a shell or for a command.
    fn start(&mut self, id: ChannelId, command: Option<&[u8]>, session: &mut Session) -> Result<(), Error> {
        let channel = self.channel(id).and_then(|channel| channel.unstarted.take());
        let (Some(mut channel), Some(credentials)) = (channel, self.attempts.credentials.clone()) else {
            return session.channel_failure(id);
        };
        session.channel_success(id)?;
        let request = SessionRequest {
            entrance: Entrance::Ssh,
            browser: None,
            key: credentials.key,
            unusable_key: self.attempts.unusable_key,
            user: credentials.user,
            address: self.ends.client,
            reached: self.ends.reached,
            round_trip: self.pinger.round_trip.clone(),
            terminal: channel.terminal.clone(),
            env: std::mem::take(&mut channel.env),
            command: command.map(<[u8]>::to_vec),
        };
        if let Err(rejection) = self.shared.admission.check_request(&request) {
            self.refuse(*channel, rejection);
            return Ok(());
        }
        let task = channel.serve(&self.shared.admission, request, Running::new(&self.state));
        self.shared.tasks.spawn(task.in_current_span());
        self.pinger.ping_if_due(session)
    }

    fn refuse(&self, channel: Unstarted, rejection: Rejection) {
        self.shared.admission.record_refusal(rejection.label());
        self.shared.tasks.spawn(channel.refuse(rejection));
    }

    /// Hands input to its session. If the session is behind, the socket is not read until it has
    /// caught up.
    fn deliver(&mut self, id: ChannelId, input: Input) -> Result<(), Error> {
        let Some(channel) = self.channel(id) else { return Ok(()) };
        if let Err(TrySendError::Full(input)) = channel.input.try_send(input) {
            if channel.unstarted.is_some() {
                // Nobody is reading, and the request that would start a reader is behind this.
                return Err(Error::Inconsistent);
            }
            let sender = channel.input.clone();
            self.read_pause.hold_until(async move {
                let _ = sender.send(input).await;
            });
        }
        Ok(())
    }
}

fn reply(granted: bool, id: ChannelId, session: &mut Session) -> Result<(), Error> {
    if granted { session.channel_success(id) } else { session.channel_failure(id) }
}

// Forwarding of ports, sockets and agents is refused by the callbacks that are left out.
impl russh::server::Handler for Handler {
    type Error = Error;

    async fn authentication_banner(&mut self) -> Result<Option<String>, Error> {
        Ok(authentication::banner(&self.shared.config.get().access))
    }

    async fn auth_none(&mut self, user: &str) -> Result<Auth, Error> {
        Ok(self.attempt().without_proof(user))
    }

    async fn auth_password(&mut self, user: &str, password: &str) -> Result<Auth, Error> {
        Ok(self.attempt().with_password(user, password))
    }

    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _submethods: &str,
        response: Option<Response<'a>>,
    ) -> Result<Auth, Error> {
        Ok(self.attempt().interactively(user, response.is_none()))
    }

    async fn auth_publickey_offered(
        &mut self,
        _user: &str,
        offer: PublicKeyOffer<'_>,
    ) -> Result<Auth, Error> {
        Ok(self.attempt().consider(offer.public_key.key_data(), offer.algorithm))
    }

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> Result<Auth, Error> {
        Ok(self.attempt().with_verified_key(user, key.public_key.key_data()))
    }

    /// No authority is trusted: a certificate is only a wrapper around the key that signed.
    async fn auth_openssh_certificate(
        &mut self,
        user: &str,
        certificate: &Certificate,
    ) -> Result<Auth, Error> {
        Ok(self.attempt().with_verified_key(user, certificate.public_key()))
    }

    async fn auth_succeeded(&mut self, _: &mut Session) -> Result<(), Error> {
        self.permit.signed_in();
        self.state.send_modify(|state| state.signed_in = true);
        self.attempts.refused_keys = Vec::new();
        Ok(())
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        answer: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Error> {
        if let Err(rejection) = self.count_channel() {
            self.shared.admission.record_refusal(rejection.label());
            let code = ChannelOpenFailure::ResourceShortage.code();
            answer.reject(ChannelOpenFailure::Other { code, reason: rejection.to_string() }).await;
            return Ok(());
        }
        // An unread half would fill up and stop the connection; input comes by `data` instead.
        let (_, writer) = channel.split();
        let id = writer.id();
        let (unstarted, input) = Unstarted::new(writer, self.congestion.clone());
        self.channels.push(OpenChannel {
            id,
            input,
            is_behind: unstarted.is_behind(),
            unstarted: Some(Box::new(unstarted)),
        });
        answer.accept().await;
        Ok(())
    }

    async fn pty_request(
        &mut self,
        id: ChannelId,
        term: &str,
        columns: u32,
        rows: u32,
        _width: u32,
        _height: u32,
        _modes: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<(), Error> {
        let size = clamp_size(columns, rows, &self.shared.config.get().limits);
        let granted = self.unstarted(id).map(|channel| channel.set_terminal(term, size)).is_some();
        reply(granted, id, session)
    }

    async fn env_request(
        &mut self,
        id: ChannelId,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        reply(self.unstarted(id).is_some_and(|channel| channel.set_variable(name, value)), id, session)
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Result<(), Error> {
        self.start(id, None, session)
    }

    async fn exec_request(
        &mut self,
        id: ChannelId,
        command: &[u8],
        session: &mut Session,
    ) -> Result<(), Error> {
        self.start(id, Some(command), session)
    }

    async fn subsystem_request(
        &mut self,
        id: ChannelId,
        _name: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        if let Some(channel) = self.channel(id).and_then(|channel| channel.unstarted.take()) {
            self.refuse(*channel, Rejection::Subsystem);
        }
        session.channel_failure(id)
    }

    async fn x11_request(
        &mut self,
        id: ChannelId,
        _single_connection: bool,
        _protocol: &str,
        _cookie: &str,
        _screen: u32,
        session: &mut Session,
    ) -> Result<(), Error> {
        session.channel_failure(id)
    }

    async fn signal(&mut self, id: ChannelId, _: Sig, session: &mut Session) -> Result<(), Error> {
        session.channel_failure(id)
    }

    async fn window_change_request(
        &mut self,
        id: ChannelId,
        columns: u32,
        rows: u32,
        _width: u32,
        _height: u32,
        session: &mut Session,
    ) -> Result<(), Error> {
        // Some clients send it for a window that is minimised.
        if columns == 0 || rows == 0 {
            return session.channel_success(id);
        }
        let (columns, rows) = clamp_size(columns, rows, &self.shared.config.get().limits);
        match self.unstarted(id).map(|channel| &mut channel.terminal) {
            Some(Some(terminal)) => (terminal.columns, terminal.rows) = (columns, rows),
            Some(None) => {}
            None => self.deliver(id, Input::Resize { columns, rows })?,
        }
        session.channel_success(id)
    }

    async fn data(&mut self, id: ChannelId, data: &[u8], session: &mut Session) -> Result<(), Error> {
        // russh advertises the size of a packet and does not enforce it.
        if data.len() > PACKET_BYTES as usize {
            return Err(Error::PacketSize(data.len()));
        }
        self.pinger.ping_if_due(session)?;
        self.deliver(id, Input::Bytes(data.to_vec()))
    }

    /// The client's own window adjustments wait behind its input. With little input in flight, a session that is
    /// behind can reach them, and so finish a write, without taking in much more.
    fn adjust_window(&mut self, id: ChannelId, _current: u32) -> u32 {
        let is_behind = self.channel(id).is_some_and(|channel| channel.is_behind.load(Ordering::Relaxed));
        if is_behind { NARROW_WINDOW_BYTES } else { WINDOW_BYTES }
    }

    async fn channel_eof(&mut self, id: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.deliver(id, Input::Eof)
    }

    async fn channel_close(&mut self, id: ChannelId, _: &mut Session) -> Result<(), Error> {
        self.channels.retain(|channel| channel.id != id);
        Ok(())
    }
}
