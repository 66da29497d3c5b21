//! The session's loop. Reading never waits for writing: that would deadlock the connection.

use std::pin::pin;

use tokio::sync::mpsc;
use tokio::time::Instant;

use super::{Closed, Exit, Face, Input, Session};
use crate::post::until;

/// Input that may wait its turn before the client is slowed.
const MOST_BACKLOG: usize = 256 * 1024;
/// With this much output waiting, further lines wait too, for as long as there is room for them.
const OUTPUT_PAUSE: usize = 32 * 1024;

impl Session {
    /// `writing` is the write in hand, which outlives the loop.
    pub(super) async fn pump<W: Future<Output = Result<(), Closed>> + Unpin>(
        &mut self,
        input: &mut mpsc::Receiver<Input>,
        write: impl Fn(Vec<u8>) -> W,
        writing: &mut Option<W>,
    ) -> Exit {
        let services = self.services.clone();
        let mut stopping = pin!(services.stop.cancelled());
        let (mut input_ended, mut last_input) = (false, Instant::now());
        loop {
            if let Err(exit) = self.read_notes().await {
                break exit;
            }
            let ready = self.is_ready_for_command();
            let command = if ready { self.face.next_command() } else { None };
            let mut busy = command.is_some();
            if let Some(command) = command {
                // Boxed, so that an idle session does not hold the room that commands need.
                if let Err(exit) = Box::pin(self.answer(command, false)).await {
                    break exit;
                }
                tokio::task::coop::consume_budget().await;
            } else if self.face.is_screen() && self.face.backlog() > 0 {
                busy = true;
                tokio::task::yield_now().await;
            }
            if writing.is_none() && !(busy && self.face.is_screen() && self.face.backlog() > 0) {
                let bytes = self.take_output();
                // Taking the output may have made room for more lines.
                busy |= !ready && self.is_ready_for_command();
                if !bytes.is_empty() {
                    *writing = Some(write(bytes));
                }
            }
            if input_ended && ready && !busy {
                break Exit::Quit;
            }

            // While a frame is on its way there is no use in waking to draw another.
            let redraw = self.face.wake_at().filter(|_| writing.is_none()).map(Instant::from_std);
            let idle = services.config.limits.idle_after().map(|limit| last_input + limit);
            tokio::select! {
                biased;
                () = &mut stopping => break Exit::Stopping,
                Some(written) = when_some(writing.as_mut()) => match written {
                    Ok(()) => *writing = None,
                    Err(_) => break Exit::Gone,
                },
                received = input.recv(), if self.face.backlog() < MOST_BACKLOG => match received {
                    Some(received) => {
                        input_ended |= matches!(received, Input::Eof);
                        last_input = if matches!(received, Input::Bytes(_)) { Instant::now() } else { last_input };
                        self.take_input(received);
                    }
                    None => break Exit::Gone,
                },
                () = std::future::ready(()), if busy => {}
                delivery = self.inbox.next() => {
                    if let Err(exit) = self.receive(delivery).await {
                        break exit;
                    }
                }
                Some(event) = when_some(self.thought.as_mut()) => self.finish_thought(event.flatten()),
                () = until(redraw.into_iter().chain(idle).min()) => {
                    if idle.is_some_and(|idle| idle <= Instant::now()) {
                        break Exit::Idle;
                    }
                }
            }
        }
    }

    /// A script plays as written: its next line waits for the computer's reply.
    fn is_ready_for_command(&self) -> bool {
        let has_room = self.face.pending() < OUTPUT_PAUSE || self.face.backlog() >= MOST_BACKLOG;
        self.face.is_screen() || (has_room && !self.awaits_computer)
    }

    fn take_output(&mut self) -> Vec<u8> {
        let bytes = self.face.take_output();
        if self.leftovers.is_empty() { bytes } else { [std::mem::take(&mut self.leftovers), bytes].concat() }
    }

    fn take_input(&mut self, input: Input) {
        match (input, &mut self.face) {
            (Input::Bytes(bytes), face) => face.feed(&bytes),
            (Input::Resize { columns, rows }, face) => {
                if let Some(terminal) = &mut self.arrival.terminal {
                    (terminal.columns, terminal.rows) = (columns, rows);
                }
                if let Face::Screen(screen) = face {
                    screen.resize(columns, rows);
                }
            }
            (Input::Eof, Face::Lines(lines)) => lines.end_input(),
            (Input::Eof, Face::Screen(_)) => {}
        }
    }
}

async fn when_some<F: Future>(future: Option<F>) -> Option<F::Output> {
    Some(future?.await)
}
