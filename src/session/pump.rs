//! The session's loop. Reading never waits for writing: that would deadlock the connection.

use std::pin::pin;

use tokio::sync::mpsc;
use tokio::time::Instant;

use super::{Closed, Exit, Input, Session};
use crate::mailbox::until;

/// Input that may wait its turn before the client is slowed.
const MOST_BACKLOG: usize = 256 * 1024;
/// With this much output waiting, further lines wait too, for as long as there is room for them.
const OUTPUT_PAUSE: usize = 32 * 1024;

/// What the client has sent so far.
struct Heard {
    last: Instant,
    ended: bool,
}

impl Session {
    /// `writing` is the write in hand, which outlives the loop.
    pub(super) async fn pump<W: Future<Output = Result<(), Closed>> + Unpin>(
        &mut self,
        input: &mut mpsc::Receiver<Input>,
        write: impl Fn(Vec<u8>) -> W,
        writing: &mut Option<W>,
    ) -> Exit {
        let services = self.user.services.clone();
        let mut stopping = pin!(services.stop.cancelled());
        let mut heard = Heard { last: Instant::now(), ended: false };
        loop {
            if let Err(exit) = self.read_messages().await {
                break exit;
            }
            let ready = self.is_ready_for_command();
            let mut busy = match self.work(ready).await {
                Ok(busy) => busy,
                Err(exit) => break exit,
            };
            if writing.is_none() && !self.has_keys_waiting() {
                // What has already arrived was sent without knowing of the new table.
                while self.face.owes_new_table()
                    && self.face.unread() < MOST_BACKLOG
                    && let Ok(received) = input.try_recv()
                {
                    self.take_input(received, &mut heard);
                    busy = true;
                }
                let bytes = match self.face.is_streaming() {
                    true => Box::pin(services.streaming.make(|| self.face.take_output())).await,
                    false => self.face.take_output(),
                };
                // Taking the output may have made room for more lines.
                busy |= !ready && self.is_ready_for_command();
                if !bytes.is_empty() {
                    *writing = Some(write(bytes));
                }
            }
            if heard.ended && ready && !busy {
                break Exit::Quit;
            }

            // While a frame is on its way there is no use in waking to draw another.
            let redraw = self.face.wake_at().filter(|_| writing.is_none()).map(Instant::from_std);
            let idle = services.config.get().limits.idle_after().map(|limit| heard.last + limit);
            tokio::select! {
                biased;
                () = &mut stopping => break Exit::Stopping,
                Some(written) = when_some(writing.as_mut()) => match written {
                    Ok(()) => *writing = None,
                    Err(_) => break Exit::Gone,
                },
                received = input.recv(), if self.face.unread() < MOST_BACKLOG => match received {
                    Some(received) => self.take_input(received, &mut heard),
                    None => break Exit::Gone,
                },
                () = std::future::ready(()), if busy => {}
                delivery = self.inbox.next() => {
                    if let Err(exit) = self.receive(delivery).await {
                        break exit;
                    }
                }
                Some(news) = when_some(self.thinking.as_mut().map(|it| it.job.news())) => self.hear_engine(news),
                () = until(redraw.into_iter().chain(idle).min()) => {
                    if idle.is_some_and(|idle| idle <= Instant::now()) {
                        break Exit::Idle;
                    }
                }
            }
        }
    }

    /// Does one piece of the work that waits, and says whether there may be more. The futures are boxed, so that
    /// an idle session does not hold the room that they need.
    async fn work(&mut self, ready: bool) -> Result<bool, Exit> {
        if let Some(id) = self.places.next_owed() {
            Box::pin(self.send_followed(id)).await;
        } else if ready && let Some(typed) = self.face.next_command() {
            Box::pin(self.answer(typed)).await?;
            tokio::task::coop::consume_budget().await;
        } else if ready && self.face.unread() > 0 {
            tokio::task::yield_now().await;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// A frame drawn now would be out of date at once.
    fn has_keys_waiting(&self) -> bool {
        self.face.wants().snapshots && self.face.unread() > 0
    }

    /// A script plays as written: its next line waits for the computer's reply, or its review.
    fn is_ready_for_command(&self) -> bool {
        let has_room = self.face.pending() < OUTPUT_PAUSE || self.face.unread() >= MOST_BACKLOG;
        !self.face.wants().lockstep || (has_room && !self.places.awaits_computer() && self.thinking.is_none())
    }

    fn take_input(&mut self, input: Input, heard: &mut Heard) {
        match input {
            Input::Bytes(bytes) => {
                heard.last = Instant::now();
                self.face.feed(&bytes, self.user.request.round_trip.get());
            }
            Input::Resize { columns, rows } => {
                // For the face that `set face` may make.
                if let Some(terminal) = &mut self.user.request.terminal {
                    terminal.columns = columns;
                    terminal.rows = rows;
                }
                self.face.resize(columns, rows);
            }
            Input::Eof => {
                heard.ended = true;
                self.face.end_input();
            }
        }
    }
}

async fn when_some<F: Future>(future: Option<F>) -> Option<F::Output> {
    Some(future?.await)
}
