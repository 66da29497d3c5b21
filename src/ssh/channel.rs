//! One session channel: what the client asks for before it starts, and the task that serves it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bytes::Bytes;
use russh::ChannelWriteHalf;
use russh::server::Msg;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use super::connection::ConnectionState;
use crate::admission::socket::Congestion;
use crate::admission::{Admission, Rejection};
use crate::session::{Closed, Input, Output, SessionRequest, TERMINAL_VARIABLES, Terminal};
use crate::ui::FRAME_PIECE_BYTES;

const VALUE_CHARACTERS: usize = 64;
/// How many packets of input may wait for a session.
const QUEUED_INPUTS: usize = 32;
/// How long an error message may wait for a client that is not reading.
const ERROR_TIMEOUT: Duration = Duration::from_secs(1);
/// The number of the standard error stream (RFC 4254, section 5.2).
const STANDARD_ERROR: u32 = 1;

/// A channel on which no shell or command has been started.
pub(super) struct Unstarted {
    writer: Writer,
    pub(super) terminal: Option<Terminal>,
    pub(super) env: Vec<(String, String)>,
    input: mpsc::Receiver<Input>,
}

impl Unstarted {
    /// Also returns the sender of its input, since some clients type before they ask for a shell.
    pub(super) fn new(channel: ChannelWriteHalf<Msg>, congestion: Congestion) -> (Self, mpsc::Sender<Input>) {
        let (sender, input) = mpsc::channel(QUEUED_INPUTS);
        let writer = Writer { channel: Arc::new(channel), congestion, is_behind: Arc::default() };
        (Self { writer, terminal: None, env: Vec::new(), input }, sender)
    }

    /// Set for as long as much input is waiting in the channel's session.
    pub(super) fn is_behind(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.writer.is_behind)
    }

    pub(super) fn set_terminal(&mut self, term: &str, (columns, rows): (u16, u16)) {
        self.terminal = Some(Terminal { term: shorten(term), columns, rows });
    }

    /// Says whether the variable is one that is kept.
    pub(super) fn set_variable(&mut self, name: &str, value: &str) -> bool {
        let wanted = TERMINAL_VARIABLES.contains(&name);
        if wanted {
            self.env.retain(|(known, _)| known != name);
            self.env.push((name.to_owned(), shorten(value)));
        }
        wanted
    }

    /// Runs a session, and ends the channel however the session ends.
    pub(super) fn serve(
        self,
        admission: &Admission,
        request: SessionRequest,
        running: Running,
    ) -> impl Future<Output = ()> + use<> {
        let writer = self.writer;
        let has_terminal = request.terminal.is_some();
        let session = Box::pin(admission.serve(request, self.input, writer.clone()));
        async move {
            let (status, cause) = match session.await {
                Ok(ending) => (ending.status, ending.cause),
                Err(panicked) => {
                    writer.write_error(panicked.apology, has_terminal).await;
                    (1, None)
                }
            };
            running.0.send_modify(|state| state.ended_for = cause);
            drop(running);
            writer.finish(status).await;
        }
    }

    /// Ends the channel with the reason why no session starts on it.
    pub(super) async fn refuse(self, rejection: Rejection) {
        drop(self.input);
        self.writer.write_error(rejection.to_string(), self.terminal.is_some()).await;
        self.writer.finish(1).await;
    }
}

fn shorten(value: &str) -> String {
    value.chars().filter(|letter| !letter.is_control()).take(VALUE_CHARACTERS).collect()
}

/// Counts a session as running on its connection for as long as this lives.
pub(super) struct Running(watch::Sender<ConnectionState>);

impl Running {
    pub(super) fn new(state: &watch::Sender<ConnectionState>) -> Self {
        state.send_modify(|state| state.sessions += 1);
        Self(state.clone())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.send_modify(|state| state.sessions -= 1);
    }
}

/// Writes within the channel's own window, so a stalled channel holds up no other.
#[derive(Clone)]
struct Writer {
    channel: Arc<ChannelWriteHalf<Msg>>,
    congestion: Congestion,
    is_behind: Arc<AtomicBool>,
}

impl Writer {
    async fn write_error(&self, message: String, has_terminal: bool) {
        let line = message + if has_terminal { "\r\n" } else { "\n" };
        let _ = timeout(ERROR_TIMEOUT, self.channel.extended_data_bytes(STANDARD_ERROR, line)).await;
    }

    /// Ends the channel. Without a status `ssh` exits 255, and without the close it hangs. None of these needs room
    /// in the window, and each fails at once if the connection is gone.
    async fn finish(&self, status: u32) {
        let _ = self.channel.exit_status(status).await;
        let _ = self.channel.eof().await;
        let _ = self.channel.close().await;
    }
}

impl Output for Writer {
    fn set_behind(&self, is_behind: bool) {
        self.is_behind.store(is_behind, Ordering::Relaxed);
    }

    /// It goes in pieces, because russh's buffer keeps the size of its largest write for as long as the player stays.
    async fn write_frame(&self, mut frame: Bytes) -> Result<(), Closed> {
        while frame.len() > FRAME_PIECE_BYTES {
            self.channel.data_bytes(frame.split_to(FRAME_PIECE_BYTES)).await.map_err(|_| Closed)?;
        }
        self.write(frame).await
    }

    async fn write(&self, bytes: Bytes) -> Result<(), Closed> {
        self.channel.data_bytes(bytes).await.map_err(|_| Closed)?;
        self.congestion.drained().await;
        Ok(())
    }
}
