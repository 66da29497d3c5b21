//! A long, thin link.

use std::io;
use std::time::Duration;

use anyhow::Result;
use socket2::SockRef;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use crate::player::Route;

pub(crate) const ROUND_TRIP: Duration = Duration::from_millis(150);
const BYTES_A_SECOND: u32 = 256_000 / 8;
/// As on Ethernet. Loopback's own segments would hold two seconds of this link each.
const SEGMENT_BYTES: usize = 1448;
/// What may queue in front of the link, as in a router: about a round trip's worth.
const QUEUE_BYTES: u32 = 4096;

/// Carries one connection, until dropped.
pub(crate) struct Relay {
    pub(crate) route: Route,
    _task: JoinSet<io::Result<((), ())>>,
}

impl Relay {
    pub(crate) async fn start(onward: Route) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let (route, mut task) = (Route { to: listener.local_addr()?, from: None }, JoinSet::new());
        task.spawn(async move {
            let (client, _) = listener.accept().await?;
            client.set_nodelay(true)?;
            let socket = TcpSocket::new_v4()?;
            socket.set_nodelay(true)?;
            socket.set_recv_buffer_size(QUEUE_BYTES)?;
            SockRef::from(&socket).set_tcp_mss(SEGMENT_BYTES as u32)?;
            let (client, server) = (client.into_split(), socket.connect(onward.to).await?.into_split());
            tokio::try_join!(carry(client.0, server.1), carry(server.0, client.1))
        });
        Ok(Self { route, _task: task })
    }
}

async fn carry(mut from: OwnedReadHalf, mut to: OwnedWriteHalf) -> io::Result<()> {
    let (wire, mut in_flight) = mpsc::channel::<(Instant, Vec<u8>)>(1024);
    let send = async move {
        let mut segment = [0; SEGMENT_BYTES];
        while let length @ 1.. = from.read(&mut segment).await? {
            let sent = Instant::now() + Duration::from_secs(length as u64) / BYTES_A_SECOND;
            let _ = wire.send((sent + ROUND_TRIP / 2, segment[..length].to_vec())).await;
            sleep_until(sent).await;
        }
        Ok(())
    };
    let deliver = async move {
        while let Some((arrival, segment)) = in_flight.recv().await {
            sleep_until(arrival).await;
            to.write_all(&segment).await?;
        }
        Ok(())
    };
    tokio::try_join!(send, deliver).map(drop)
}
