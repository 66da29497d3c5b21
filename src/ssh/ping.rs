//! Measures a connection's round trip inside SSH, so that relays and proxies are part of it.

use std::time::Duration;

use russh::server::Session;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::session::RoundTrip;

const PING_EVERY: Duration = Duration::from_secs(20);

#[derive(Default)]
pub(super) struct Pinger {
    pub(super) round_trip: RoundTrip,
    last: Option<(Instant, JoinHandle<()>)>,
}

impl Pinger {
    /// russh can ping only from a callback, so an idle connection is not pinged, and costs nothing.
    pub(super) fn ping_if_due(&mut self, session: &mut Session) -> Result<(), russh::Error> {
        if self
            .last
            .as_ref()
            .is_some_and(|(sent, waiting)| sent.elapsed() < PING_EVERY || !waiting.is_finished())
        {
            return Ok(());
        }
        let (reply, answered) = oneshot::channel();
        let sent = Instant::now();
        let round_trip = self.round_trip.clone();
        session.send_ping(reply)?;
        let measure = async move {
            if answered.await.is_ok() {
                round_trip.set(sent.elapsed());
            }
        };
        self.last = Some((sent, tokio::spawn(measure)));
        Ok(())
    }
}
