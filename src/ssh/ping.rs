//! Measures a connection's round trip inside SSH, so that relays and proxies are part of it.

use std::time::Duration;

use russh::server::Session;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::session::RoundTrip;

const PING_EVERY: Duration = Duration::from_secs(20);

/// Pings a connection now and then while it is sending.
#[derive(Default)]
pub(super) struct Pinger {
    pub(super) round_trip: RoundTrip,
    /// When the last ping was sent, and the task that waits for its answer.
    last: Option<(Instant, JoinHandle<()>)>,
}

impl Pinger {
    /// russh can ping only from a callback, so an idle connection is not pinged, and costs nothing.
    pub(super) fn ping_if_due(&mut self, session: &mut Session) -> Result<(), russh::Error> {
        if let Some((sent, waiting)) = &self.last
            && (sent.elapsed() < PING_EVERY || !waiting.is_finished())
        {
            return Ok(());
        }
        let (reply, answered) = oneshot::channel();
        let sent = Instant::now();
        let round_trip = self.round_trip.clone();
        session.send_ping(reply)?;
        let measure = async move {
            if answered.await.is_ok() {
                round_trip.add_sample(sent.elapsed());
            }
        };
        self.last = Some((sent, tokio::spawn(measure)));
        Ok(())
    }
}
