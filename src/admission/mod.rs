//! The door to a session, whatever carries it: connection limits, who may come in, sign-in and bans, the CPU
//! throttle, and recovery from a panic.
//!
//! A transport calls [`Admission::connect`] for each connection, proves the client's key if it has one, and then
//! calls [`Admission::check_request`] and [`Admission::serve`] for each session.

mod browsers;
mod connections;
mod listener;
mod rejection;
mod sign_in;
pub(crate) mod socket;

use std::future::poll_fn;
use std::net::IpAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;

use tokio::sync::mpsc;

pub(crate) use self::connections::ConnectionPermit;
use self::connections::Connections;
pub(crate) use self::listener::bind;
pub(crate) use self::rejection::Rejection;
use self::rejection::RejectionLog;
pub(crate) use self::sign_in::sign_in;
use crate::limits::{CpuThrottle, Rate};
use crate::protocol::Entrance;
use crate::session::{self, Ending, Input, Opening, Output, Services, SessionRequest};

const APOLOGY: &str =
    "Sorry, something went wrong on the server. Your matches are kept: please connect again.";

/// Decides who comes in, and runs their sessions. There is one for the whole server.
pub(crate) struct Admission {
    services: Services,
    connections: Arc<Connections>,
    rejections: RejectionLog,
}

/// A session panicked. The panic hook has logged it.
pub(crate) struct Panicked {
    /// What to send to the client: the codes that restore its terminal, if it has one, and an apology.
    pub(crate) apology: String,
}

impl Admission {
    pub(crate) fn new(services: Services) -> Self {
        let connections =
            Connections::new(services.config.clone(), services.limits.clone(), services.metrics.clone());
        Self {
            connections: Arc::new(connections),
            rejections: RejectionLog::new(services.metrics.clone()),
            services,
        }
    }

    /// Counts a new connection for as long as its permit lives. With no address, as for a proxy that has not yet
    /// named its client, only the total is checked.
    pub(crate) fn connect(&self, address: Option<IpAddr>) -> Result<ConnectionPermit, Rejection> {
        self.connections.admit(address, Rate::Connection)
    }

    /// Counts a connection that carries one HTTP request, as one that has not signed in.
    pub(crate) fn connect_for_request(&self, address: Option<IpAddr>) -> Result<ConnectionPermit, Rejection> {
        self.connections.admit(address, Rate::WebRequest)
    }

    /// Counts a request that came through a proxy, whose client could not be counted when it connected.
    pub(crate) fn check_proxied_request(&self, address: IpAddr) -> Result<(), Rejection> {
        self.services.limits.take(Rate::WebRequest, address, None).map_err(Rejection::TooFast)
    }

    /// A further session on an open connection counts as a new connection. Otherwise one connection could enter and
    /// leave the lobby faster than many.
    pub(crate) fn check_further_session(&self, address: IpAddr) -> Result<(), Rejection> {
        self.services.limits.take(Rate::Connection, address, None).map_err(Rejection::TooFast)
    }

    /// How many bytes a second a connection may send, or `None` if its address is unlimited.
    pub(crate) fn input_rate(&self, address: IpAddr) -> Option<u32> {
        let is_limited = !self.services.limits.is_unlimited(address);
        is_limited.then(|| self.services.config.get().limits.input_bytes_per_second)
    }

    /// Whether the server's access settings let in a client with this key, or with none.
    pub(crate) fn admits(&self, key: Option<&str>, address: IpAddr) -> bool {
        let access = &self.services.config.get().access;
        match key {
            Some(key) => !access.members_only || self.services.members.admits(key, address),
            None => access.admits_guests(),
        }
    }

    /// The last checks before a session starts. The settings may have changed since its connection was opened.
    pub(crate) fn check_request(&self, request: &SessionRequest) -> Result<(), Rejection> {
        let config = self.services.config.get();
        let most_bytes = config.limits.command_bytes;
        if self.services.stop.is_cancelled() {
            Err(Rejection::Stopping)
        } else if request.command.as_ref().is_some_and(|command| command.len() > most_bytes) {
            Err(Rejection::LongCommand(most_bytes))
        } else if request.browser_pass().is_some() && !config.access.admits_guests() {
            Err(Rejection::NoGuests)
        } else if config.access.members_only && !self.admits(request.member_key(), request.address) {
            Err(Rejection::NoLongerMember)
        } else {
            Ok(())
        }
    }

    /// Counts and logs a refusal. `reason` is the name of the setting behind it, where there is one.
    pub(crate) fn record_refusal(&self, reason: &'static str) {
        self.rejections.record(reason);
    }

    /// Signs the client in, and runs its session to the end, within its share of the CPU.
    pub(crate) fn serve<O: Output>(
        &self,
        request: SessionRequest,
        input: mpsc::Receiver<Input>,
        output: O,
    ) -> impl Future<Output = Result<Ending, Panicked>> + use<O> {
        let has_terminal = request.terminal.is_some() && request.entrance != Entrance::Browser;
        let throttle = CpuThrottle::new(&self.services.limits, request.address);
        let stop = self.services.stop.clone();
        let opening = Box::new(Opening::new(self.services.clone(), request));
        let session = catch_panic(Box::pin(async move {
            let signed_in = match opening.check_command() {
                Ok(()) => Box::pin(sign_in(&opening.services, &opening.request)).await.map(Box::new),
                Err(refusal) => Err(refusal),
            };
            session::run(opening, signed_in, input, output).await
        }));
        async move {
            let ending = match throttle {
                Some(throttle) => throttle.run(session, &stop).await,
                None => session.await,
            };
            ending.ok_or_else(|| Panicked::new(has_terminal))
        }
    }
}

impl Panicked {
    fn new(has_terminal: bool) -> Self {
        let reset = if has_terminal { crate::ui::reset_terminal() } else { Vec::new() };
        Self { apology: String::from_utf8_lossy(&reset).into_owned() + APOLOGY }
    }
}

/// The future's result, or `None` if it panicked.
async fn catch_panic<F: Future>(mut future: Pin<Box<F>>) -> Option<F::Output> {
    poll_fn(|context| match catch_unwind(AssertUnwindSafe(|| future.as_mut().poll(context))) {
        Ok(poll) => poll.map(Some),
        Err(_) => Poll::Ready(None),
    })
    .await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_becomes_a_missing_result() {
        assert_eq!(catch_panic(Box::pin(async { 7 })).await, Some(7));
        assert_eq!(catch_panic(Box::pin(async { panic!("on purpose") })).await, None::<u32>);
    }

    #[test]
    fn the_apology_turns_focus_reports_off_and_sends_no_codes_into_a_pipe() {
        assert!(Panicked::new(true).apology.contains("\x1b[?1004l"));
        assert_eq!(Panicked::new(false).apology, APOLOGY);
    }
}
