//! Listening sockets and the accept loop.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::anyhow;
use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};

use super::Admission;

const BACKLOG: i32 = 4096;
/// Without a pause, a loop that is out of file descriptors would spin.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

/// Opens every address, or says why one cannot be opened and what to do about it. `setting` says where the host
/// chooses the addresses.
pub(crate) fn bind(addresses: &[SocketAddr], setting: &str) -> anyhow::Result<Vec<TcpListener>> {
    let bind_one = |&address: &SocketAddr| {
        // `[::]` alone takes IPv4 too, but must leave it to an IPv4 address that is listed.
        let only_v6 = addresses.iter().any(|other| other.is_ipv4() && other.port() == address.port());
        listen(address, only_v6).map_err(|error| {
            let cure = match error.kind() {
                ErrorKind::AddrInUse => "Stop the program that has this port, or choose another",
                ErrorKind::PermissionDenied => {
                    "A port below 1024 needs CAP_NET_BIND_SERVICE. Grant that, or choose a higher one"
                }
                _ => "Choose an address that this machine has",
            };
            anyhow!("cannot listen on {address}: {error}\n{cure} with {setting} in config/parlor.toml.")
        })
    };
    addresses.iter().map(bind_one).collect()
}

fn listen(address: SocketAddr, only_v6: bool) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(only_v6)?;
    }
    socket.set_reuse_address(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

impl Admission {
    /// Hands each new connection to `serve`, until the server stops.
    pub(crate) async fn accept(&self, listener: TcpListener, serve: impl Fn(TcpStream, SocketAddr)) {
        let mut failing = false;
        while let Some(accepted) = self.services.stop.run_until_cancelled(listener.accept()).await {
            match accepted {
                Ok((socket, peer)) => {
                    failing = false;
                    if tune(&socket).is_ok() {
                        serve(socket, peer);
                    }
                }
                // The client gave up while it was in the queue.
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    self.services.metrics.accept_errors.inc();
                    if !std::mem::replace(&mut failing, true) {
                        tracing::error!(%error, "cannot accept connections; trying again");
                    }
                    tokio::time::sleep(PAUSE_AFTER_ERROR).await;
                }
            }
        }
    }
}

fn tune(socket: &TcpStream) -> io::Result<()> {
    // Keeps stale frames from piling up in the kernel on a slow link. Some sandboxes lack it.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(socket).set_tcp_notsent_lowat(8192);
    socket.set_nodelay(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With Nagle's algorithm, a frame that closely follows another waits 40 ms.
    #[tokio::test]
    async fn frames_are_sent_without_delay() {
        let listener = listen("127.0.0.1:0".parse().unwrap(), false).unwrap();
        let _client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let (socket, _) = listener.accept().await.unwrap();
        tune(&socket).unwrap();
        assert!(socket.nodelay().unwrap());
    }
}
