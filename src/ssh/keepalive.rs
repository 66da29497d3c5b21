//! Asks a quiet client whether it is there.
//!
//! russh's own keepalives start before sign-in, where OpenSSH takes one for a fault. Outside a callback russh cannot
//! send one, so we ask the client to cancel a forwarding that never was, which it refuses just as it would a keepalive.

use russh::server::Handle;
use tokio::time::{sleep_until, timeout};

use crate::admission::socket::LastHeard;
use crate::config::LiveConfig;

/// How many keepalive intervals a client has in which to answer.
const INTERVALS_TO_ANSWER: u32 = 3;

/// Returns once the client has stopped answering.
pub(super) async fn until_silent(handle: &Handle, heard: &LastHeard, config: &LiveConfig) {
    loop {
        let last = heard.get();
        let interval = config.get().server.keepalive();
        sleep_until(last + interval).await;
        if heard.get() == last {
            let ask = handle.cancel_forward_tcpip(String::new(), 0);
            let _ = Box::pin(timeout(interval * INTERVALS_TO_ANSWER, ask)).await;
            if heard.get() == last {
                return;
            }
        }
    }
}
