//! Follows the key files as they change, and reads them and the settings again on SIGHUP.

use std::io::IsTerminal;
use std::sync::Arc;
use std::time::Duration;

use tokio::signal::unix::Signal;

use super::descriptors;
use crate::config::{Config, LiveConfig};
use crate::session::Services;
use crate::ssh::keys::Keyring;

const KEY_FILE_POLL: Duration = Duration::from_secs(1);

/// Reads the settings file, and lays the command line's options over it.
pub(crate) trait LoadConfig: Fn() -> anyhow::Result<Config> + Send + Sync + 'static {}

impl<F: Fn() -> anyhow::Result<Config> + Send + Sync + 'static> LoadConfig for F {}

pub(super) struct Reloader<L> {
    pub(super) config: LiveConfig,
    pub(super) keyring: Keyring,
    pub(super) services: Services,
    pub(super) load: L,
}

impl<L: LoadConfig> Reloader<L> {
    /// Returns only if SIGHUP has its older meaning: the terminal that we were started in has closed.
    pub(super) async fn run(self, mut hangup: Signal) {
        let reloader = Arc::new(self);
        let had_terminal = std::io::stdout().is_terminal();
        loop {
            let forced = tokio::select! {
                Some(()) = hangup.recv() => true,
                () = tokio::time::sleep(KEY_FILE_POLL) => false,
            };
            if forced && had_terminal && !std::io::stdout().is_terminal() {
                return;
            }
            let services = reloader.services.clone();
            let reloader = Arc::clone(&reloader);
            let reload = move || {
                if forced {
                    reloader.reload_settings();
                }
                reloader.keyring.reload(forced)
            };
            // A file that has only just changed may be half written, so nobody is put out until the next look.
            // Keys also expire with no change to their file.
            if matches!(tokio::task::spawn_blocking(reload).await, Ok(false)) {
                let _ = services.dismiss_non_members().await;
            }
        }
    }

    fn reload_settings(&self) {
        let mut wanted = match (self.load)() {
            Ok(wanted) => wanted,
            Err(error) => {
                return tracing::error!(
                    error = format!("{error:#}"),
                    "keeping the settings that were in force"
                );
            }
        };
        wanted.limits.connections = descriptors::make_room_for(wanted.limits.connections);
        let reloaded = self.config.reload(&wanted);
        if !reloaded.need_restart.is_empty() {
            tracing::warn!(settings = reloaded.need_restart.join(", "), "these changes need a restart");
        }
        tracing::info!(applied = reloaded.applied.join(", "), "read the settings again");
    }
}
