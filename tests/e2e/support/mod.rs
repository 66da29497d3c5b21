//! The harness. Every wait is on a condition, and a wait that fails shows what was there instead.
//!
//! ```ignore
//! let server = Server::start().await;
//! let ann = server.player("ann").screen().await;
//! let mut bob = server.player("bob").json().await;
//! bob.ok("invite ann tictactoe").await;
//! ann.wait_for("invites you").await;
//! ann.press("y").await;
//! assert_eq!(bob.event("state").await["game"], "tictactoe");
//! ```

pub(crate) mod bot;
mod channel;
mod client;
pub(crate) mod keys;
mod lines;
pub(crate) mod play;
mod relay;
pub(crate) mod schema;
mod screen;
mod server;

use std::time::Duration;

pub(crate) use self::channel::{Channel, Exit};
pub(crate) use self::client::{Client, Connection, Key};
pub(crate) use self::lines::{Json, Text};
pub(crate) use self::relay::Relay;
pub(crate) use self::screen::Screen;
pub(crate) use self::server::{BINARY, Server, Setup, parlor};

/// How long any wait may take. Only a failing test waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(45);

/// Awaits something that should not take long.
pub(crate) async fn soon<T>(what: &str, future: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, future).await.unwrap_or_else(|_| panic!("timed out waiting for {what}"))
}

/// Polls a condition that nothing announces.
pub(crate) async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    soon(what, async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
    })
    .await;
}
