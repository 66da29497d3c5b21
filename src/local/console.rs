//! This process's standard input and output, as the two ends of a session.

use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::sync::{Arc, OnceLock};

use anyhow::Context;
use bytes::Bytes;
use crossterm::terminal;
use tokio::sync::mpsc;

use crate::session::{Closed, Input, Output};

const READ_BYTES: usize = 8192;

/// Holds the terminal in raw mode. Dropping it gives the terminal back, also while a panic unwinds.
pub(super) struct Console {
    is_terminal: bool,
    /// The session may have left the full screen open, because it did not end in order.
    needs_reset: bool,
    /// The first panic on any thread. Printed at once, it would be lost with the full screen.
    panic: Arc<OnceLock<String>>,
}

impl Console {
    /// If either end is a pipe or a file, the terminal is left alone, and the session speaks in lines.
    pub(super) fn open() -> anyhow::Result<Self> {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let panic = Arc::<OnceLock<String>>::default();
        if is_terminal {
            terminal::enable_raw_mode().context("cannot set up the terminal")?;
            let first_panic = Arc::clone(&panic);
            std::panic::set_hook(Box::new(move |panic| drop(first_panic.set(panic.to_string()))));
        }
        Ok(Self { is_terminal, needs_reset: is_terminal, panic })
    }

    pub(super) fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Call when the session has ended in order, and so has undone its own terminal modes.
    pub(super) fn close(mut self) {
        self.needs_reset = false;
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        // If the terminal has gone, there is nothing to give back.
        if self.needs_reset {
            let _ = write_out(&crate::ui::reset_terminal());
        }
        let _ = terminal::disable_raw_mode();
        if let Some(panic) = self.panic.get() {
            let _ = writeln!(io::stderr(), "Parlor {panic}");
        }
    }
}

/// The window's columns and rows, or zeros if it does not say.
pub(super) fn size() -> (u16, u16) {
    terminal::size().unwrap_or_default()
}

/// Sends standard input to the session. A read cannot be cancelled, so it has a thread that ends with the process.
pub(super) fn read_input(session: mpsc::Sender<Input>) -> io::Result<()> {
    let read = move || {
        let mut buffer = [0; READ_BYTES];
        loop {
            let bytes = match io::stdin().read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => break,
                Ok(count) => buffer[..count].to_vec(),
            };
            if session.blocking_send(Input::Bytes(bytes)).is_err() {
                return;
            }
        }
        let _ = session.blocking_send(Input::Eof);
    };
    std::thread::Builder::new().name("input".into()).spawn(read).map(drop)
}

/// Writes to standard output, off the runtime's threads.
pub(super) struct Writer;

impl Output for Writer {
    async fn write(&self, bytes: Bytes) -> Result<(), Closed> {
        match tokio::task::spawn_blocking(move || write_out(&bytes)).await {
            Ok(Ok(())) => Ok(()),
            _ => Err(Closed),
        }
    }
}

fn write_out(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes)?;
    out.flush()
}
