//! A session's end of its connection: the input that arrives, and the one write that is in progress.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::Instant;

use super::{Closed, Input, Output};

/// A write that goes on while the session does other work.
pub(super) struct Write {
    pub(super) finished: Pin<Box<dyn Future<Output = Result<(), Closed>> + Send>>,
    started: Instant,
}

pub(super) struct Link<O> {
    pub(super) input: mpsc::Receiver<Input>,
    pub(super) output: Arc<O>,
    pub(super) write: Option<Write>,
    /// When the client last sent bytes.
    last_typed: Instant,
    has_input_ended: bool,
}

impl<O: Output> Link<O> {
    pub(super) fn new(input: mpsc::Receiver<Input>, output: O) -> Self {
        Self {
            input,
            output: Arc::new(output),
            write: None,
            last_typed: Instant::now(),
            has_input_ended: false,
        }
    }

    pub(super) fn is_writing(&self) -> bool {
        self.write.is_some()
    }

    /// When the write in progress will have lasted for `time`.
    pub(super) fn write_deadline(&self, time: Duration) -> Option<Instant> {
        self.write.as_ref().map(|write| write.started + time)
    }

    pub(super) fn has_write_lasted(&self, time: Duration) -> bool {
        self.write_deadline(time).is_some_and(|deadline| deadline <= Instant::now())
    }

    pub(super) fn last_typed(&self) -> Instant {
        self.last_typed
    }

    pub(super) fn has_input_ended(&self) -> bool {
        self.has_input_ended
    }

    /// Begins a write, which [`Self::next`] drives. No other may be in progress.
    pub(super) fn start_write(&mut self, bytes: Vec<u8>, is_frame: bool) {
        let output = Arc::clone(&self.output);
        let finished = Box::pin(async move {
            if is_frame { output.write_frame(bytes.into()).await } else { output.write(bytes.into()).await }
        });
        self.write = Some(Write { finished, started: Instant::now() });
    }

    /// Input that has already arrived.
    pub(super) fn try_input(&mut self) -> Option<Input> {
        let input = self.input.try_recv().ok()?;
        Some(self.note(input))
    }

    /// Waits for input, if `takes_input`, or for the write to finish, which gives `None`. Cancel-safe.
    pub(super) async fn next(&mut self, takes_input: bool) -> Result<Option<Input>, Closed> {
        let write = self.write.as_mut();
        let written = async { Some(write?.finished.as_mut().await) };
        tokio::select! {
            biased;
            Some(written) = written => {
                self.write = None;
                written.map(|()| None)
            }
            input = self.input.recv(), if takes_input => Ok(Some(self.note(input.ok_or(Closed)?))),
            else => std::future::pending().await,
        }
    }

    fn note(&mut self, input: Input) -> Input {
        match input {
            Input::Bytes(_) => self.last_typed = Instant::now(),
            Input::Eof => self.has_input_ended = true,
            Input::Resize { .. } => {}
        }
        input
    }
}
