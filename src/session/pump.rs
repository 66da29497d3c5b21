//! The session's loop, and its backpressure.
//!
//! While the client's output is full, the session takes no commands and no messages. If its mailbox overflows
//! meanwhile, it catches up afterwards. Only a client that has stopped reading is closed.

use std::pin::pin;
use std::time::Duration;

use tokio::time::Instant;

use super::{Exit, Input, Link, Output, Session};
use crate::mailbox::until;
use crate::protocol::ErrorCode;

/// With this many bytes of input unread, the session takes no more, and so the client is slowed.
const MOST_INPUT: usize = 256 * 1024;
/// From this many, the transport is asked to keep little input in flight.
const MUCH_INPUT: usize = MOST_INPUT / 2;
/// A write that lasts this long is waiting for the client to say that it has room. That message travels behind
/// the client's input, so the session then takes more input, up to the second limit.
const BLOCKED_WRITE: Duration = Duration::from_millis(100);
const MOST_INPUT_WHILE_BLOCKED: usize = 1024 * 1024;
/// A client that has taken none of its output for this long has stopped reading.
const STALLED_WRITE: Duration = Duration::from_secs(60);
/// The steps, in percent, in which a review's progress is drawn on the full screen, and told in lines.
const DRAWN_STEP: u8 = 4;
const TOLD_STEP: u8 = 25;

impl Session {
    /// Runs the session until it must end, and says why.
    pub(super) async fn pump(&mut self, link: &mut Link<impl Output>) -> Exit {
        let stop = self.user.services.stop.clone();
        let mut stopping = pin!(stop.cancelled());
        loop {
            let turn = match self.do_pending_work(link).await {
                Ok(has_more_work) => self.wait(link, has_more_work, &mut stopping).await,
                Err(exit) => Err(exit),
            };
            if let Err(exit) = turn {
                return exit;
            }
        }
    }

    /// Reads the mailbox, carries out at most one command, and starts a write. Says whether more work may be
    /// waiting.
    async fn do_pending_work(&mut self, link: &mut Link<impl Output>) -> Result<bool, Exit> {
        while self.face.has_room()
            && let Some(delivery) = self.inbox.try_next()
        {
            self.receive(delivery).await?;
        }
        let had_room = self.face.has_room();
        let was_ready = self.is_ready_for_command();
        let mut has_more_work = had_room && self.do_next_task(was_ready).await?;
        if !link.is_writing() && self.face.may_send() {
            has_more_work |= self.take_input_sent_before_seating(link);
            self.send_output(link).await;
            has_more_work |= !had_room && self.face.has_room();
        }
        has_more_work |= !was_ready && self.is_ready_for_command();
        if link.has_input_ended() && was_ready && !has_more_work {
            return Err(Exit::Quit);
        }
        Ok(has_more_work)
    }

    /// Sends one state that a follower is owed, or else reads one command. Says whether there was anything to do.
    /// The futures are boxed, so that an idle session does not keep the memory that they need.
    async fn do_next_task(&mut self, is_ready_for_command: bool) -> Result<bool, Exit> {
        if let Some(id) = self.places.next_owed() {
            Box::pin(self.send_followed(id)).await;
        } else if !is_ready_for_command {
            return Ok(false);
        } else if let Some(typed) = self.face.next_command() {
            Box::pin(self.answer(typed)).await?;
            // The throttle and other tasks get their turn only between polls, so a flood must not fill one.
            if self.face.unread() > 0 {
                tokio::task::yield_now().await;
            }
        } else if self.face.unread() > 0 {
            tokio::task::yield_now().await;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// A script runs in order: its next line waits for the computer's reply, or for its review.
    fn is_ready_for_command(&self) -> bool {
        let is_waiting = self.places.awaits_computer() || !self.jobs.is_empty();
        self.face.has_room() && !(self.face.wants().lockstep && is_waiting)
    }

    /// Input that arrives before a new table is sent was typed without knowing of that table. This takes it while
    /// it still gets the old seating number, and says whether there was any.
    fn take_input_sent_before_seating(&mut self, link: &mut Link<impl Output>) -> bool {
        let mut took_any = false;
        while self.face.seatings.is_table_unsent()
            && self.face.unread() < MOST_INPUT
            && let Some(input) = link.try_input()
        {
            self.take_input(input);
            took_any = true;
        }
        took_any
    }

    async fn send_output(&mut self, link: &mut Link<impl Output>) {
        let bytes = if self.face.is_streaming() {
            Box::pin(self.user.services.streaming.make(|| self.face.take_output())).await
        } else {
            self.face.take_output()
        };
        if !bytes.is_empty() {
            link.start_write(bytes, self.face.is_full_screen());
        }
    }

    /// Waits for one thing to happen, and takes it in. With `has_more_work`, it takes only what is there already.
    async fn wait(
        &mut self,
        link: &mut Link<impl Output>,
        has_more_work: bool,
        stopping: impl Future<Output = ()>,
    ) -> Result<(), Exit> {
        let most_input =
            if link.has_write_lasted(BLOCKED_WRITE) { MOST_INPUT_WHILE_BLOCKED } else { MOST_INPUT };
        let takes_input = self.face.unread() < most_input;
        link.output.set_behind(self.face.unread() >= MUCH_INPUT);
        let takes_messages = self.face.has_room();
        let progress_step = if self.face.wants().lockstep { TOLD_STEP } else { DRAWN_STEP };
        let deadline = self.next_deadline(link);
        tokio::select! {
            biased;
            () = stopping => return Err(Exit::Stopping),
            input = link.next(takes_input) => {
                if let Some(input) = input.map_err(|_| Exit::Gone)? {
                    self.take_input(input);
                }
            }
            () = std::future::ready(()), if has_more_work => {}
            delivery = self.inbox.next_or_dismissal(takes_messages) => self.receive(delivery).await?,
            update = self.jobs.next_update(progress_step) => Box::pin(self.show_job_update(update)).await,
            () = until(deadline) => self.check_client(link)?,
        }
        Ok(())
    }

    /// When the loop must run again although nothing has happened.
    fn next_deadline(&self, link: &Link<impl Output>) -> Option<Instant> {
        let for_output = if !link.is_writing() {
            self.face.wake_at().map(Instant::from_std)
        } else if self.face.has_room() && self.face.unread() < MOST_INPUT {
            None
        } else if link.has_write_lasted(STALLED_WRITE) {
            Some(Instant::now() + STALLED_WRITE)
        } else if link.has_write_lasted(BLOCKED_WRITE) {
            link.write_deadline(STALLED_WRITE)
        } else {
            link.write_deadline(BLOCKED_WRITE)
        };
        for_output.into_iter().chain(self.idle_deadline(link)).min()
    }

    fn idle_deadline(&self, link: &Link<impl Output>) -> Option<Instant> {
        let limit = self.user.services.config.get().limits.idle_after()?;
        Some(link.last_typed() + limit)
    }

    /// Ends the session of a client that is idle, or that has stopped reading while more piles up for it.
    fn check_client(&self, link: &Link<impl Output>) -> Result<(), Exit> {
        if self.idle_deadline(link).is_some_and(|deadline| deadline <= Instant::now()) {
            return Err(Exit::Idle);
        }
        let is_overwhelmed = self.inbox.has_overflowed() || self.face.unread() >= MOST_INPUT_WHILE_BLOCKED;
        if is_overwhelmed && link.has_write_lasted(STALLED_WRITE) {
            let why = "Your client has stopped reading its output. Your matches are kept.";
            return Err(ErrorCode::TooSlow.because(why).into());
        }
        Ok(())
    }

    fn take_input(&mut self, input: Input) {
        match input {
            Input::Bytes(bytes) => self.face.feed(&bytes, self.user.request.round_trip.get()),
            Input::Resize { columns, rows } => {
                // The request keeps the size too, for the face that `set face` may make.
                if let Some(terminal) = &mut self.user.request.terminal {
                    terminal.columns = columns;
                    terminal.rows = rows;
                }
                self.face.resize(columns, rows);
            }
            Input::Eof => self.face.end_input(),
        }
    }
}
