//! A TCP relay between clients and the server, which a test can slow, freeze or cut.

use std::net::SocketAddr;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::{JoinHandle, JoinSet};

/// Dropping it cuts every connection with no goodbye, as when a client is killed.
pub(crate) struct Relay {
    pub(crate) address: SocketAddr,
    frozen: watch::Sender<bool>,
    task: JoinHandle<()>,
}

impl Relay {
    pub(crate) async fn to(server: SocketAddr) -> Self {
        Self::impatient(server, Duration::from_secs(3600)).await
    }

    /// Like a NAT, it forgets a connection on which either side is silent for this long.
    pub(crate) async fn impatient(server: SocketAddr, silence: Duration) -> Self {
        Self::start(server, silence, Duration::ZERO).await
    }

    /// Each piece takes at least this long, in either direction.
    pub(crate) async fn slow(server: SocketAddr, delay: Duration) -> Self {
        Self::start(server, Duration::from_secs(3600), delay).await
    }

    async fn start(server: SocketAddr, silence: Duration, delay: Duration) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, (frozen, state)) = (listener.local_addr().unwrap(), watch::channel(false));
        let task = tokio::spawn(async move {
            let mut links = JoinSet::new();
            while let Ok((near, _)) = listener.accept().await {
                let far = TcpStream::connect(server).await.unwrap();
                [&near, &far].iter().for_each(|socket| socket.set_nodelay(true).unwrap());
                let ((from_near, to_near), (from_far, to_far)) = (near.into_split(), far.into_split());
                let up = carry(from_near, to_far, state.clone(), silence, delay);
                let down = carry(from_far, to_near, state.clone(), silence, delay);
                links.spawn(async {
                    tokio::select! { _ = up => {}, _ = down => {} }
                });
            }
        });
        Self { address, frozen, task }
    }

    /// Stops carrying bytes both ways, and closes nothing.
    pub(crate) fn freeze(&self) {
        self.frozen.send_replace(true);
    }

    pub(crate) fn thaw(&self) {
        self.frozen.send_replace(false);
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn carry(
    mut from: OwnedReadHalf,
    mut to: OwnedWriteHalf,
    mut frozen: watch::Receiver<bool>,
    silence: Duration,
    delay: Duration,
) -> Option<()> {
    let mut buffer = vec![0; 16_384];
    loop {
        let read = tokio::time::timeout(silence, from.read(&mut buffer)).await.ok()?;
        if !delay.is_zero() {
            tokio::time::sleep(delay).await;
        }
        frozen.wait_for(|frozen| !frozen).await.ok()?;
        to.write_all(&buffer[..read.ok().filter(|&length| length > 0)?]).await.ok()?;
    }
}
