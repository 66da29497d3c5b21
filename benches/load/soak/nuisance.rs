//! Clients that misbehave, again and again, each from a loopback address of its own.

use std::collections::BTreeMap;
use std::net::Shutdown;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use bytes::Bytes;
use rand::seq::IndexedRandom;
use russh::client::{self, Session};
use russh::keys::PublicKeyOrCertificate;
use russh::{ChannelId, ChannelWriteHalf};
use socket2::{SockRef, Socket};
use tokio::io::AsyncWriteExt;
use tokio::sync::{oneshot, watch};
use tokio::time::{sleep, timeout};

use crate::crowd::{DOWN, UP};
use crate::player::{Route, authenticate};

/// Long enough for a paste of 10 MB at the default input rate, and for the server to drop a stalled client.
const LONGEST_VISIT: Duration = Duration::from_secs(160);
const FLOOD_TIME: Duration = Duration::from_secs(20);
/// About as long as a new session's burst of CPU time would last.
const SHORT_VISIT: Duration = Duration::from_millis(300);
const PASTE_BYTES: usize = 10_000_000;

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Stall,
    FloodKeys,
    FloodCommands,
    AskMuch,
    Resize,
    Reconnect,
    Paste,
    Vanish,
}

const MANNERS: [(Manner, &str); 8] = [
    (Manner::Stall, "stop reading"),
    (Manner::FloodKeys, "flood keys"),
    (Manner::FloodCommands, "flood commands"),
    (Manner::AskMuch, "ask for long answers"),
    (Manner::Resize, "resize wildly"),
    (Manner::Reconnect, "reconnect for a fresh burst"),
    (Manner::Paste, "paste 10 MB"),
    (Manner::Vanish, "vanish"),
];

/// How far a visit gets.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Connected,
    Version,
    Keys,
    SignedIn,
    Channel,
    Pty,
    Shell,
    Playing,
}

/// Runs `each` clients of every manner until `stop`, and counts the visits that got to misbehave.
pub(super) fn run(
    server: Route,
    honest: Arc<[Arc<str>]>,
    long_match: &str,
    each: usize,
    stop: oneshot::Receiver<()>,
) -> Result<BTreeMap<&'static str, usize>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let counts = MANNERS.map(|(manner, name)| (manner, name, Arc::new(AtomicUsize::new(0))));
    for (number, (manner, _, visits)) in counts.iter().cycle().take(each * MANNERS.len()).enumerate() {
        let (route, name) = (super::route(server, 2, number), format!("pest{number}"));
        let nuisance = Nuisance {
            manner: *manner,
            route,
            name,
            honest: honest.clone(),
            long_match: long_match.to_owned(),
            visits: visits.clone(),
        };
        runtime.spawn(async move {
            loop {
                // Being refused or thrown out is a fair answer to any of this.
                let _ = timeout(LONGEST_VISIT, nuisance.visit()).await;
                sleep(Duration::from_millis(rand::random_range(50..250))).await;
            }
        });
    }
    let _ = runtime.block_on(stop);
    Ok(counts.into_iter().map(|(_, name, visits)| (name, visits.load(Ordering::Relaxed))).collect())
}

struct Nuisance {
    manner: Manner,
    route: Route,
    name: String,
    honest: Arc<[Arc<str>]>,
    long_match: String,
    visits: Arc<AtomicUsize>,
}

impl Nuisance {
    async fn visit(&self) -> Result<()> {
        use Stage::*;
        let stages = [Connected, Version, Keys, SignedIn, Channel, Pty, Shell, Playing];
        let last = (self.manner == Manner::Vanish).then(|| stages[rand::random_range(..stages.len())]);
        let ends_at = |stage| (last == Some(stage)).then(|| self.count()).is_some();

        let mut socket = self.route.connect().await?;
        let _plug = Plug(SockRef::from(&socket).try_clone()?);
        if ends_at(Connected) {
            return Ok(());
        }
        if ends_at(Version) {
            return Ok(socket.write_all(b"SSH-2.0-gone\r\n").await?);
        }
        let (stall, stalled) = watch::channel(false);
        let mut handle = client::connect_stream(Arc::default(), socket, Deaf(stalled)).await?;
        if ends_at(Keys) {
            return Ok(());
        }
        authenticate(&mut handle, &self.name).await?;
        if ends_at(SignedIn) {
            return Ok(());
        }
        let (_, channel) = handle.channel_open_session().await?.split();
        if ends_at(Channel) {
            return Ok(());
        }
        if matches!(self.manner, Manner::FloodCommands | Manner::AskMuch) {
            channel.exec(false, "lobby --json").await?;
        } else {
            channel.request_pty(false, "xterm-256color", 80, 24, 0, 0, &[]).await?;
            if ends_at(Pty) {
                return Ok(());
            }
            channel.request_shell(false).await?;
        }
        if ends_at(Shell) {
            return Ok(());
        }
        self.count();
        self.misbehave(&channel, &stall).await
    }

    fn count(&self) {
        self.visits.fetch_add(1, Ordering::Relaxed);
    }

    async fn misbehave(
        &self,
        channel: &ChannelWriteHalf<client::Msg>,
        stall: &watch::Sender<bool>,
    ) -> Result<()> {
        let someone = self.honest.choose(&mut rand::rng()).context("nobody to watch")?;
        match self.manner {
            Manner::Stall => {
                channel.data_bytes(format!("/watch {someone}\r")).await?;
                sleep(Duration::from_secs(1)).await;
                stall.send_replace(true);
                std::future::pending().await
            }
            Manner::FloodKeys => {
                flood(channel, format!("{DOWN}{UP}\t\x0cl\x1b[<35;9;9M?\x1b").repeat(20)).await
            }
            Manner::FloodCommands => {
                let lines = format!("who\ntop dots\nsay hello\nwatch {someone}\nboard\nleave\nnonsense\n");
                flood(channel, lines).await
            }
            Manner::AskMuch => {
                let pages = "history staller --limit 1000\nwho --limit 1000\ntop dots --limit 1000\n";
                flood(channel, format!("replay {}\n{pages}", self.long_match)).await
            }
            Manner::Resize => {
                for _ in 0..FLOOD_TIME.as_millis() / 2 {
                    let sides = [0, 1, 40, 80, 200, 1000, 65_536, u32::MAX];
                    let side = || sides[rand::random_range(..sides.len())];
                    channel.window_change(side(), side(), 0, 0).await?;
                    sleep(Duration::from_millis(1)).await;
                }
                Ok(())
            }
            Manner::Reconnect => {
                channel.window_change(400, 150, 0, 0).await?;
                let repaint_and_ask = format!("\x0c/replay {}\r\x1b", self.long_match);
                timeout(SHORT_VISIT, flood(channel, repaint_and_ask)).await?
            }
            Manner::Paste => {
                let text = Bytes::from("quit, resign and some more words\n".repeat(250));
                channel.data_bytes("t\x1b[200~").await?;
                for _ in 0..PASTE_BYTES / text.len() {
                    channel.data_bytes(text.clone()).await?;
                }
                Ok(channel.data_bytes("\x1b[201~\r").await?)
            }
            Manner::Vanish => {
                channel.data_bytes("/play dots --level hard --size 8x8 --first me\ra1b1").await?;
                sleep(Duration::from_millis(100)).await;
                Ok(())
            }
        }
    }
}

/// Sends the same bytes as fast as the server takes them.
async fn flood(channel: &ChannelWriteHalf<client::Msg>, bytes: String) -> Result<()> {
    let bytes = Bytes::from(bytes);
    let pour = async { while channel.data_bytes(bytes.clone()).await.is_ok() {} };
    Ok(timeout(FLOOD_TIME, pour).await?)
}

/// Cuts the connection without a word when dropped, whatever russh is doing with it.
struct Plug(Socket);

impl Drop for Plug {
    fn drop(&mut self) {
        let _ = self.0.set_linger(Some(Duration::ZERO));
        let _ = self.0.shutdown(Shutdown::Both);
    }
}

/// Throws output away. Once told to stall it stops russh's loop, so that nothing more is read.
struct Deaf(watch::Receiver<bool>);

impl client::Handler for Deaf {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, russh::Error> {
        Ok(true)
    }

    async fn data(&mut self, _: ChannelId, _: &[u8], _: &mut Session) -> Result<(), russh::Error> {
        self.0.wait_for(|stalled| !stalled).await.map(drop).map_err(|_| russh::Error::Disconnect)
    }
}
