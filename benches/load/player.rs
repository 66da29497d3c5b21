//! One SSH connection with a pty, and what its screen shows.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use bytes::Bytes;
use russh::ChannelId;
use russh::client::{self, Handle, Session};
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use sha2::{Digest, Sha256};
use tokio::net::{TcpSocket, TcpStream};
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout, timeout_at};

use crate::screen::{COLUMNS, ROWS, Screen};

/// What has not come in this time is lost.
pub(crate) const PATIENCE: Duration = Duration::from_secs(20);
/// Ends the footer, which is the last row of a first frame.
pub(crate) const FIRST_FRAME: &str = "quit";

/// Something that a screen is expected to show.
#[derive(Clone, Debug)]
pub(crate) enum Cue {
    Output,
    Text(String),
    Gone(&'static str),
    /// The move with this number, counted from 1, and this edge unless it is left open.
    Move(usize, Option<String>),
}

impl Cue {
    pub(crate) fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    fn is_on(&self, screen: &Screen) -> bool {
        match self {
            Self::Output => true,
            Self::Text(text) => screen.shows(text),
            Self::Gone(text) => !screen.shows(text),
            // A screen that skips frames may have scrolled past it.
            Self::Move(wanted, edge) => screen.moves().any(|(number, shown)| {
                number > *wanted || (number == *wanted && edge.as_deref().is_none_or(|edge| edge == shown))
            }),
        }
    }
}

pub(crate) struct Seen {
    pub(crate) screen: Screen,
    pub(crate) bytes: usize,
    awaited: Vec<(Cue, oneshot::Sender<Instant>)>,
}

#[derive(Clone)]
struct Eyes(Arc<Mutex<Seen>>);

impl Eyes {
    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl client::Handler for Eyes {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, russh::Error> {
        Ok(true)
    }

    async fn data(&mut self, _: ChannelId, bytes: &[u8], _: &mut Session) -> Result<(), russh::Error> {
        let Seen { screen, bytes: count, awaited } = &mut *self.seen();
        *count += bytes.len();
        screen.feed(bytes);
        if screen.is_updating() {
            return Ok(());
        }
        for (_, waiter) in awaited.extract_if(.., |(cue, waiter)| waiter.is_closed() || cue.is_on(screen)) {
            let _ = waiter.send(Instant::now());
        }
        Ok(())
    }
}

/// Where a player connects to, and from which loopback address. Without one, each connection has an address of its
/// own, as a real server's players do.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    pub(crate) to: SocketAddr,
    pub(crate) from: Option<IpAddr>,
}

impl Route {
    pub(crate) async fn connect(self) -> Result<TcpStream> {
        static NEXT_ADDRESS: AtomicU32 = AtomicU32::new(Ipv4Addr::new(127, 16, 0, 1).to_bits());
        let own = || Ipv4Addr::from_bits(NEXT_ADDRESS.fetch_add(1, Ordering::Relaxed)).into();
        let socket = TcpSocket::new_v4()?;
        socket.bind((self.from.unwrap_or_else(own), 0).into())?;
        socket.set_nodelay(true)?;
        Ok(socket.connect(self.to).await?)
    }
}

/// Signs in with a key that follows from the name.
pub(crate) async fn authenticate(handle: &mut Handle<impl client::Handler>, name: &str) -> Result<()> {
    let key = Arc::new(Ed25519Keypair::from_seed(&Sha256::digest(name).into()).into());
    let answer = handle.authenticate_publickey(name, PrivateKeyWithHashAlg::new(key, None)).await?;
    ensure!(answer.success(), "the key was refused");
    Ok(())
}

/// Hangs up when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct Player {
    pub(crate) name: Arc<str>,
    handle: Arc<Handle<Eyes>>,
    channel: ChannelId,
    eyes: Eyes,
}

impl Player {
    /// Returns once the first frame is on the screen.
    pub(crate) async fn sign_in(route: Route, name: &str) -> Result<Self> {
        let player = timeout(PATIENCE, Self::connect(route, name)).await.map_err(anyhow::Error::from);
        let player = player.flatten().with_context(|| format!("{name} could not sign in"))?;
        player.wait_for(Cue::text(FIRST_FRAME)).await?;
        Ok(player)
    }

    async fn connect(route: Route, name: &str) -> Result<Self> {
        let seen = Seen { screen: Screen::new(), bytes: 0, awaited: Vec::new() };
        let eyes = Eyes(Arc::new(Mutex::new(seen)));
        let mut handle = client::connect_stream(Arc::default(), route.connect().await?, eyes.clone()).await?;
        authenticate(&mut handle, name).await?;
        // Output comes by `Eyes::data`, so the reading half is dropped.
        let (_, channel) = handle.channel_open_session().await?.split();
        channel.request_pty(false, "xterm-256color", COLUMNS as u32, ROWS as u32, 0, 0, &[]).await?;
        channel.set_env(false, "LANG", "en_US.UTF-8").await?;
        channel.request_shell(false).await?;
        Ok(Self { name: name.into(), handle: Arc::new(handle), channel: channel.id(), eyes })
    }

    /// A closed connection shows as an answer that never comes.
    pub(crate) async fn press(&self, keys: impl Into<Bytes>) {
        let _ = self.handle.data(self.channel, keys).await;
    }

    pub(crate) async fn command(&self, line: &str) {
        self.press(format!("/{line}\r")).await;
    }

    /// Looks at each frame from now on. The future gives the moment at which one showed the cue.
    pub(crate) fn expect_next(&self, cue: Cue) -> impl Future<Output = Option<Instant>> + use<> {
        let (waiter, shown) = oneshot::channel();
        self.seen().awaited.push((cue, waiter));
        let deadline = Instant::now() + PATIENCE;
        async move { timeout_at(deadline, shown).await.ok()?.ok() }
    }

    /// Returns at once if the cue is on the screen already.
    pub(crate) async fn wait_for(&self, cue: Cue) -> Result<Instant> {
        let next = self.expect_next(cue.clone());
        if cue.is_on(&self.seen().screen) {
            return Ok(Instant::now());
        }
        next.await.ok_or_else(|| self.missed(&cue))
    }

    pub(crate) fn missed(&self, cue: &Cue) -> anyhow::Error {
        anyhow!("{} never saw {cue:?}. The screen:\n{}", self.name, self.seen().screen)
    }

    pub(crate) fn seen(&self) -> MutexGuard<'_, Seen> {
        self.eyes.seen()
    }

    pub(crate) fn is_cut_off(&self) -> bool {
        self.handle.is_closed()
    }
}
