//! The socket as a transport sees it. Input that comes too fast is slowed here, by not reading it.
//!
//! russh reopens a channel's window by itself, and waiting in a callback would stop output too.
//! A read that is not ready stops nothing else.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::watch;
use tokio::time::Instant;

use crate::limits::{Allowance, TokenBucket};

/// How many seconds' worth of input may come at once.
const INPUT_BURST: Duration = Duration::from_secs(8);

type Wait = Pin<Box<dyn Future<Output = ()> + Send>>;

/// Lets a callback put off the next packet until something that it could not wait for is done.
#[derive(Clone, Default)]
pub(crate) struct ReadPause(Arc<Mutex<Option<Wait>>>);

impl ReadPause {
    /// Reads nothing more until `wait`, and every earlier wait, is over.
    pub(crate) fn hold_until(&self, wait: impl Future<Output = ()> + Send + 'static) {
        let mut held = self.held();
        *held = Some(match held.take() {
            None => Box::pin(wait),
            Some(earlier) => Box::pin(async {
                earlier.await;
                wait.await;
            }),
        });
    }

    fn poll_released(&self, context: &mut Context) -> Poll<()> {
        let mut held = self.held();
        if let Some(wait) = held.as_mut() {
            ready!(wait.as_mut().poll(context));
            *held = None;
        }
        Poll::Ready(())
    }

    fn held(&self) -> MutexGuard<'_, Option<Wait>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Tells whether the link is taking output more slowly than it is made.
#[derive(Clone)]
pub(crate) struct Congestion(watch::Receiver<bool>);

impl Congestion {
    /// Waits until the link has taken the output so far.
    ///
    /// Between two writes russh reads only a packet or so, and on a slow link a write takes long. With
    /// a frame always waiting, keys would queue up unread. So a session lets the last frames go, and
    /// leaves a moment for reading, before it draws another.
    pub(crate) async fn drained(&self) {
        const READING_TIME: Duration = Duration::from_millis(2);
        // What russh may hold: another channel's output must not keep this one waiting for ever.
        const MOST_WRITES: usize = 4;
        for _ in 0..MOST_WRITES {
            if !*self.0.borrow() || self.0.clone().wait_for(|is_congested| !is_congested).await.is_err() {
                return;
            }
            tokio::time::sleep(READING_TIME).await;
        }
    }
}

/// When the socket was last read from. russh does not read a socket while a write to it is blocked.
#[derive(Clone)]
pub(crate) struct LastHeard(Arc<Mutex<Instant>>);

impl LastHeard {
    fn new() -> Self {
        Self(Arc::new(Mutex::new(Instant::now())))
    }

    fn set_now(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
    }

    pub(crate) fn get(&self) -> Instant {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A socket whose reading can be paused, and which reports whether its writing is blocked.
pub(crate) struct ThrottledSocket<S> {
    socket: S,
    read_pause: ReadPause,
    /// Its tokens are bytes. `None` if input is unlimited.
    input_bucket: Option<TokenBucket>,
    is_congested: watch::Sender<bool>,
    pub(crate) heard: LastHeard,
}

impl<S> ThrottledSocket<S> {
    /// The rate counts every byte, so that floods of resizes or key exchanges are slowed too.
    pub(crate) fn new(socket: S, read_pause: ReadPause, bytes_per_second: Option<u32>) -> Self {
        let allowance = |rate| Allowance::new(rate, Duration::from_secs(1)).with_burst(INPUT_BURST);
        Self {
            socket,
            read_pause,
            input_bucket: bytes_per_second.map(allowance).map(TokenBucket::new),
            is_congested: watch::Sender::new(false),
            heard: LastHeard::new(),
        }
    }

    pub(crate) fn congestion(&self) -> Congestion {
        Congestion(self.is_congested.subscribe())
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for ThrottledSocket<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        into: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        ready!(self.read_pause.poll_released(context));
        let before = into.filled().len();
        ready!(Pin::new(&mut self.socket).poll_read(context, into))?;
        self.heard.set_now();
        if let Some(bucket) = &mut self.input_bucket {
            let pause = bucket.borrow((into.filled().len() - before) as u32);
            if !pause.is_zero() {
                self.read_pause.hold_until(tokio::time::sleep(pause));
            }
        }
        Poll::Ready(Ok(()))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for ThrottledSocket<S> {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let poll = Pin::new(&mut self.socket).poll_write(context, bytes);
        self.is_congested
            .send_if_modified(|was| std::mem::replace(was, poll.is_pending()) != poll.is_pending());
        poll
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    async fn seconds_to_read(bytes: usize, read_pause: ReadPause, rate: Option<u32>) -> u64 {
        let start = Instant::now();
        let mut socket = ThrottledSocket::new(tokio::io::repeat(0), read_pause, rate);
        for _ in 0..bytes / 100 {
            socket.read_exact(&mut [0; 100]).await.unwrap();
        }
        start.elapsed().as_secs_f64().round() as u64
    }

    #[tokio::test(start_paused = true)]
    async fn input_past_the_burst_comes_at_the_set_rate() {
        assert_eq!(seconds_to_read(8_000, ReadPause::default(), Some(1000)).await, 0);
        assert_eq!(seconds_to_read(20_000, ReadPause::default(), Some(1000)).await, 12);
        assert_eq!(seconds_to_read(20_000, ReadPause::default(), None).await, 0);
    }

    #[tokio::test(start_paused = true)]
    async fn a_link_is_drained_only_once_its_blocked_write_has_gone() {
        let (socket, mut client) = tokio::io::duplex(4);
        let mut socket = ThrottledSocket::new(socket, ReadPause::default(), None);
        let congestion = socket.congestion();
        let is_drained =
            async || tokio::time::timeout(Duration::from_secs(1), congestion.drained()).await.is_ok();
        assert!(is_drained().await);
        let _writing = tokio::spawn(async move { (socket.write_all(b"a frame").await, socket) });
        client.read_exact(&mut [0; 1]).await.unwrap();
        assert!(!is_drained().await);
        client.read_exact(&mut [0; 6]).await.unwrap();
        assert!(is_drained().await);
    }

    #[tokio::test(start_paused = true)]
    async fn nothing_is_read_until_every_wait_is_over() {
        let read_pause = ReadPause::default();
        for seconds in [3, 4] {
            read_pause.hold_until(async move { tokio::time::sleep(Duration::from_secs(seconds)).await });
        }
        assert_eq!(seconds_to_read(100, read_pause, None).await, 7);
    }
}
