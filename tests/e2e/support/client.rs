//! An SSH client: who it is, what terminal it has, and what it asks for.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};

use russh::client::{self, DisconnectReason, Handle, KeyboardInteractiveAuthResponse, Session};
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{HashAlg, PrivateKey, PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use sha2::{Digest, Sha256};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpSocket;

use super::{Channel, Exit, Json, Screen, Text, eventually, soon};

#[derive(Clone)]
pub(crate) struct Key(pub(crate) Arc<PrivateKey>);

impl Key {
    /// The same key for the same name, every time.
    pub(crate) fn of(name: &str) -> Self {
        Self(Arc::new(Ed25519Keypair::from_seed(&Sha256::digest(name).into()).into()))
    }

    /// Its line in `authorized_keys`.
    pub(crate) fn line(&self) -> String {
        self.0.public_key().to_openssh().unwrap() + "\n"
    }

    pub(crate) fn fingerprint(&self) -> String {
        self.0.fingerprint(HashAlg::Sha256).to_string()
    }
}

#[derive(Clone)]
pub(crate) struct Client {
    server: SocketAddr,
    source: Option<IpAddr>,
    preamble: Vec<u8>,
    user: String,
    key: Option<Key>,
    window: u32,
    term: String,
    size: (u32, u32),
    env: Vec<(String, String)>,
    command: Option<String>,
}

impl Client {
    pub(crate) fn new(server: SocketAddr, user: &str) -> Self {
        Self {
            server,
            source: None,
            preamble: Vec::new(),
            user: user.to_owned(),
            key: None,
            window: 1 << 20,
            term: "xterm-256color".to_owned(),
            size: (80, 24),
            env: vec![("LANG".to_owned(), "en_US.UTF-8".to_owned())],
            command: None,
        }
    }

    pub(crate) fn user(self, user: &str) -> Self {
        Self { user: user.to_owned(), ..self }
    }

    pub(crate) fn key(self, key: Option<Key>) -> Self {
        Self { key, ..self }
    }

    /// Connects here instead, as to a `Relay`.
    pub(crate) fn via(self, server: SocketAddr) -> Self {
        Self { server, ..self }
    }

    /// Comes from another loopback address, such as `127.0.0.2`.
    pub(crate) fn source(self, address: &str) -> Self {
        Self { source: Some(address.parse().unwrap()), ..self }
    }

    /// Sends these bytes first, as a proxy sends its header.
    pub(crate) fn preamble(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { preamble: bytes.into(), ..self }
    }

    /// The SSH channel window: how much output may be on its way.
    pub(crate) fn window(self, window: u32) -> Self {
        Self { window, ..self }
    }

    pub(crate) fn term(self, term: &str) -> Self {
        Self { term: term.to_owned(), ..self }
    }

    pub(crate) fn size(self, columns: u32, rows: u32) -> Self {
        Self { size: (columns, rows), ..self }
    }

    pub(crate) fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.to_owned(), value.to_owned()));
        self
    }

    /// The SSH command, in place of a shell.
    pub(crate) fn command(self, command: &str) -> Self {
        Self { command: Some(command.to_owned()), ..self }
    }

    /// A session with a pty, once it has shown something.
    pub(crate) async fn screen(&self) -> Screen {
        Screen::new(self.open(true).await, self.size).await
    }

    /// A session without a pty.
    pub(crate) async fn text(&self) -> Text {
        Text::new(self.open(false).await)
    }

    /// A session of `COMMAND --json`, once it has been welcomed. With no command it is in the
    /// lobby, and the answer to that has been read.
    pub(crate) async fn json(&self) -> Json {
        let command = format!("{} --json", self.command.as_deref().unwrap_or("lobby"));
        let mut json = Json::new(self.clone().command(&command).text().await).await;
        if self.command.is_none() {
            json.event("ok").await;
        }
        json
    }

    /// Like `ssh HOST COMMAND </dev/null`.
    pub(crate) async fn run(&self, command: &str) -> Exit {
        self.clone().command(command).pipe("").await
    }

    /// Like `printf INPUT | ssh HOST [COMMAND]`.
    pub(crate) async fn pipe(&self, input: impl AsRef<[u8]>) -> Exit {
        let channel = self.open(false).await;
        channel.write(input).await;
        channel.end_input().await;
        channel.wait_for_exit().await
    }

    /// Why the client cannot connect or sign in.
    pub(crate) async fn refusal(&self) -> String {
        self.try_connect().await.err().expect("the client was let in")
    }

    pub(crate) async fn connect(&self) -> Connection {
        self.try_connect().await.unwrap_or_else(|why| panic!("{} could not sign in: {why}", self.user))
    }

    /// Signs in as OpenSSH does: with nothing, then with the key, then interactively.
    pub(crate) async fn try_connect(&self) -> Result<Connection, String> {
        let mut connection = self.handshake().await?;
        match soon("signing in", self.sign_in(&mut connection)).await {
            Ok(true) => Ok(connection),
            outcome => Err(format!("{}{outcome:?}", connection.told())),
        }
    }

    /// Connects and exchanges keys, without signing in.
    pub(crate) async fn handshake(&self) -> Result<Connection, String> {
        let socket = if self.server.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }.unwrap();
        if let Some(source) = self.source {
            socket.bind((source, 0).into()).unwrap();
        }
        let mut socket = socket.connect(self.server).await.map_err(|error| error.to_string())?;
        socket.set_nodelay(true).unwrap();
        socket.write_all(&self.preamble).await.unwrap();
        let config = Arc::new(client::Config { window_size: self.window, ..client::Config::default() });
        let ears = Ears::default();
        match soon("the handshake", client::connect_stream(config, socket, ears.clone())).await {
            Ok(handle) => Ok(Connection { handle, ears }),
            Err(error) => Err(format!("{}{error}", ears.0.lock().unwrap())),
        }
    }

    async fn sign_in(&self, Connection { handle, ears }: &mut Connection) -> Result<bool, russh::Error> {
        if handle.authenticate_none(&self.user).await?.success() {
            return Ok(true);
        }
        if let Some(Key(key)) = self.key.clone()
            && handle
                .authenticate_publickey(&self.user, PrivateKeyWithHashAlg::new(key, None))
                .await?
                .success()
        {
            return Ok(true);
        }
        let mut response = handle.authenticate_keyboard_interactive_start(&self.user, None).await?;
        while let KeyboardInteractiveAuthResponse::InfoRequest { instructions, prompts, .. } = response {
            assert!(prompts.is_empty(), "the server asked for something to be typed");
            ears.hear(&instructions);
            response = handle.authenticate_keyboard_interactive_respond(Vec::new()).await?;
        }
        Ok(matches!(response, KeyboardInteractiveAuthResponse::Success))
    }

    async fn open(&self, pty: bool) -> Channel {
        self.open_on(&Arc::new(self.connect().await), pty).await
    }

    /// Starts this client's shell or command on a connection that may have others.
    pub(crate) async fn open_on(&self, connection: &Arc<Connection>, pty: bool) -> Channel {
        let channel = soon("a channel", connection.handle.channel_open_session()).await.unwrap();
        if pty {
            channel.request_pty(true, &self.term, self.size.0, self.size.1, 0, 0, &[]).await.unwrap();
        }
        for (name, value) in &self.env {
            channel.set_env(false, name, value).await.unwrap();
        }
        match &self.command {
            Some(command) => channel.exec(true, command.as_str()).await.unwrap(),
            None => channel.request_shell(true).await.unwrap(),
        }
        Channel::new(connection.clone(), channel)
    }
}

/// Closed when dropped.
pub(crate) struct Connection {
    pub(crate) handle: Handle<Ears>,
    ears: Ears,
}

impl Connection {
    /// The banner, instructions and reason for disconnecting, as a user would have seen them.
    pub(crate) fn told(&self) -> String {
        self.ears.0.lock().unwrap().clone()
    }

    pub(crate) async fn wait_until_closed(&self) {
        eventually("the connection to close", async || self.handle.is_closed()).await;
    }
}

#[derive(Clone, Default)]
pub(crate) struct Ears(Arc<Mutex<String>>);

impl Ears {
    fn hear(&self, words: &str) {
        *self.0.lock().unwrap() += &format!("{words}\n");
    }
}

impl client::Handler for Ears {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, russh::Error> {
        Ok(true)
    }

    async fn auth_banner(&mut self, banner: &str, _: &mut Session) -> Result<(), russh::Error> {
        self.hear(banner);
        Ok(())
    }

    async fn disconnected(&mut self, reason: DisconnectReason<russh::Error>) -> Result<(), russh::Error> {
        match reason {
            DisconnectReason::ReceivedDisconnect(told) => {
                self.hear(&told.message);
                Ok(())
            }
            DisconnectReason::Error(error) => Err(error),
        }
    }
}
