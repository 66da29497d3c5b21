//! One session as bytes: everything that has arrived on it, and how it ended.

use std::process::Stdio;
use std::sync::Arc;

use russh::client::Msg;
use russh::{ChannelMsg, ChannelWriteHalf, Disconnect};
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::watch;
use tokio::task::JoinHandle;

use super::{Connection, PATIENCE, soon};

/// How a session or a program ended, and all that it printed.
#[derive(Debug)]
pub(crate) struct Exit {
    pub(crate) status: Option<u32>,
    pub(crate) output: String,
    pub(crate) errors: String,
}

impl Exit {
    /// Runs a program to its end.
    pub(crate) async fn of(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let what = format!("{:?} to end", command.as_std());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let feed = async move { stdin.write_all(input.as_ref()).await };
        let ended = soon(&what, async { tokio::join!(feed, child.wait_with_output()).1.unwrap() }).await;
        Self::new(ended.status.code().map(|code| code as u32), &ended.stdout, &ended.stderr)
    }

    fn new(status: Option<u32>, output: &[u8], errors: &[u8]) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { status, output: text(output), errors: text(errors) }
    }

    /// The output, each line of which must be an event.
    pub(crate) fn json(&self) -> Vec<Value> {
        self.output.lines().map(super::schema::event).collect()
    }

    /// The output, each line of which must be JSON of any kind.
    pub(crate) fn values(&self) -> Vec<Value> {
        self.output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[derive(Default)]
pub(super) struct Received {
    pub(super) output: Vec<u8>,
    errors: Vec<u8>,
    status: Option<u32>,
    closed: bool,
}

/// Always being read. Dropping it hangs up.
pub(crate) struct Channel {
    pub(crate) connection: Arc<Connection>,
    pub(crate) writer: ChannelWriteHalf<Msg>,
    pub(super) received: watch::Receiver<Received>,
    reader: JoinHandle<()>,
}

impl Channel {
    pub(crate) fn new(connection: Arc<Connection>, channel: russh::Channel<Msg>) -> Self {
        let ((mut messages, writer), (record, received)) =
            (channel.split(), watch::channel(Received::default()));
        let reader = tokio::spawn(async move {
            while let Some(message) = messages.wait().await {
                record.send_modify(|received| match message {
                    ChannelMsg::Data { data } => received.output.extend_from_slice(&data),
                    ChannelMsg::ExtendedData { data, .. } => received.errors.extend_from_slice(&data),
                    ChannelMsg::ExitStatus { exit_status } => received.status = Some(exit_status),
                    ChannelMsg::Close => received.closed = true,
                    _ => {}
                });
            }
            record.send_modify(|received| received.closed = true);
        });
        Self { connection, writer, received, reader }
    }

    /// Sends bytes in one write. If the session ends first, the rest is not sent.
    pub(crate) async fn write(&self, bytes: impl AsRef<[u8]>) {
        let mut received = self.received.clone();
        soon("the server to take input", async {
            tokio::select! {
                _ = self.writer.data_bytes(bytes.as_ref().to_vec()) => {}
                _ = received.wait_for(|received| received.closed) => {}
            }
        })
        .await;
    }

    pub(crate) async fn end_input(&self) {
        let _ = self.writer.eof().await;
    }

    /// Leaves without `quit`, as when a terminal's window is closed.
    pub(crate) async fn hang_up(&self) {
        let _ = self.connection.handle.disconnect(Disconnect::ByApplication, "", "").await;
        self.connection.wait_until_closed().await;
    }

    /// All the output so far, escape codes included.
    pub(crate) fn raw(&self) -> String {
        String::from_utf8_lossy(&self.received.borrow().output).into_owned()
    }

    pub(crate) async fn wait_for_exit(&self) -> Exit {
        let closed = self.wait(|received| received.closed.then_some(())).await;
        closed.unwrap_or_else(|_| panic!("the session did not end; it printed:\n{:?}", self.raw()));
        let received = self.received.borrow();
        Exit::new(received.status, &received.output, &received.errors)
    }

    /// Looks after each arrival until `find` finds something, or says why it never will.
    pub(super) async fn wait<T>(&self, mut find: impl FnMut(&Received) -> Option<T>) -> Result<T, String> {
        let (mut received, mut found) = (self.received.clone(), None);
        let wait = received.wait_for(|received| {
            found = find(received);
            found.is_some() || received.closed
        });
        let in_time = tokio::time::timeout(PATIENCE, wait).await.is_ok();
        found.ok_or_else(|| {
            let Received { status, errors, .. } = &*self.received.borrow();
            let ended = format!("the session ended ({status:?}, {:?})", String::from_utf8_lossy(errors));
            if in_time { ended } else { "timed out".to_owned() }
        })
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.reader.abort();
    }
}
