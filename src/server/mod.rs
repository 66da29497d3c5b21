//! Puts the parts together, runs them until a signal comes, and takes them down in order.

mod descriptors;
mod folder;
mod logging;
mod reloading;
mod startup_message;

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use sd_notify::NotifyState;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

pub(crate) use self::folder::Folder;
use self::reloading::{LoadConfig, Reloader};
use self::startup_message::StartupMessage;
use crate::admission::{self, Admission};
use crate::config::{Config, LiveConfig};
use crate::limits::Limits;
use crate::metrics::{self, Metrics};
use crate::session::Services;
use crate::ssh::keys::{HostKey, Keyring};
use crate::ssh::{self, Parts};
use crate::store::Store;
use crate::web;

// With the log's last moment, these add up to less than the five seconds that a stop may take.
const GOODBYE_TIME: Duration = Duration::from_millis(3200);
const STORE_TIME: Duration = Duration::from_secs(1);

/// Serves until SIGINT or SIGTERM.
pub(crate) fn serve(folder: &Folder, load: impl LoadConfig) -> anyhow::Result<()> {
    let config = load()?;
    let metrics = Metrics::default();
    let _logging = logging::start(&config.log, metrics.clone())?;
    let runtime = tokio::runtime::Runtime::new().context("cannot start the runtime")?;
    let outcome = runtime.block_on(run(folder, config, load, metrics));
    runtime.shutdown_background();
    outcome
}

/// What a host should know about a folder that works nonetheless.
pub(crate) fn warnings(folder: &Folder, config: &Config, keyring: &Keyring) -> Vec<String> {
    let mut warnings = folder.misnamed_files();
    warnings.extend(HostKey::exposure(&folder.keys()));
    if config.access.members_only && keyring.member_count() + keyring.admin_count() == 0 {
        let list = folder.keys().join("authorized_keys");
        warnings
            .push(format!("members_only is on, but {} has no keys, so nobody can come in", list.display()));
    }
    if let Some(everybody) = config.limits.unlimited.iter().find(|network| network.prefix_len() == 0) {
        warnings.push(format!("limits.unlimited has {everybody}, so no rate limit applies to anybody"));
    }
    if config.metrics.enabled && !config.metrics.listen.ip().is_loopback() {
        warnings.push(format!("anyone who can reach {} can read the metrics", config.metrics.listen));
    }
    if config.web.enabled && !config.web.listen.ip().is_loopback() && !config.web.is_https() {
        let listen = config.web.listen;
        warnings.push(format!(
            "the browser page on {listen} has no TLS, so the network can read its players' cookies"
        ));
    }
    warnings
}

async fn run(
    folder: &Folder,
    mut config: Config,
    load: impl LoadConfig,
    metrics: Metrics,
) -> anyhow::Result<()> {
    // First, so that a signal sent the moment we say "listening" is not fatal.
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let hangup = signal(SignalKind::hangup())?;
    // Caught, a limit on the size of files is a failed write; uncaught, it ends the process.
    let _file_too_large = signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?;

    // Whatever can refuse without writing comes before whatever writes.
    config.limits.connections = descriptors::make_room_for(config.limits.connections);
    let live = LiveConfig::new(config.clone());
    let host_key = HostKey::load(&folder.keys())?;
    let keyring = Keyring::load(&folder.keys())?;
    let listeners = admission::bind(&config.server.listen, "--listen, or with `listen`")?;
    let listening = listeners.iter().map(TcpListener::local_addr).collect::<Result<Vec<_>, _>>()?;
    let web_address = config.web.enabled.then_some(config.web.listen);
    let web_listener = admission::bind(web_address.as_slice(), "--web, or with `listen` under [web]")?.pop();
    let web_address = web_listener.as_ref().map(TcpListener::local_addr).transpose()?;
    let metrics_listener = bind_metrics(&config).await?;
    let has_served = folder.data().read_dir().is_ok_and(|mut files| files.next().is_some());
    let store = Store::open(&folder.data(), &live)?;
    store.report_to(&metrics);
    let host_key = match host_key {
        Some(key) => key,
        None => {
            if has_served {
                tracing::warn!(
                    "the host key is missing, so here is a new one; returning players' ssh will warn that it has changed"
                );
            }
            HostKey::create(&folder.keys())?
        }
    };
    folder.offer_config_file();
    for warning in keyring.faults().into_iter().chain(warnings(folder, &config, &keyring)) {
        tracing::warn!("{warning}");
    }

    let startup_message = StartupMessage {
        config: &config,
        folder,
        listening: &listening,
        web: web_address,
        metrics: metrics_listener.as_ref().map(TcpListener::local_addr).transpose()?,
        fingerprint: &host_key.fingerprint(),
    }
    .text();
    let stop = CancellationToken::new();
    let services = Services::start(
        live.clone(),
        store.clone(),
        Limits::new(&live),
        Arc::new(keyring.clone()),
        metrics.clone(),
        stop.clone(),
    )
    .await?;
    if let Some(listener) = metrics_listener {
        let stop = stop.clone();
        let store = store.clone();
        tokio::spawn(metrics::http::serve(listener, metrics.clone(), move || trouble(&stop, &store)));
    }
    let watching = Reloader { config: live.clone(), keyring, services: services.clone(), load }.run(hangup);
    services.web.get_or_init(|| web_address);
    let admission = Arc::new(Admission::new(services));
    let browsers = web_listener.zip(listening.first()).map(|(listener, &ssh)| {
        web::start(listener, ssh, live.clone(), Arc::clone(&admission), stop.clone())
    });
    let parts = Parts { config: live, host_key, admission, stop: stop.clone() };
    let connections = ssh::start(listeners, parts);
    // Nobody may be reading, and that is no reason to stop.
    let _ = std::io::stdout().write_all(startup_message.as_bytes());
    let _ = sd_notify::notify(&[NotifyState::Ready]);

    tokio::select! {
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
        () = watching => {}
    }
    tracing::info!("stopping");
    let _ = sd_notify::notify(&[NotifyState::Stopping]);
    stop.cancel();
    let goodbyes = async {
        for tasks in browsers.iter().chain([&connections]) {
            tasks.wait().await;
        }
    };
    if timeout(GOODBYE_TIME, goodbyes).await.is_err() {
        tracing::warn!("some clients did not take their goodbye in time");
    }
    if timeout(STORE_TIME, store.close()).await.is_err() {
        tracing::warn!("the database did not close in time; every move that was shown is in it");
    }
    tracing::info!("stopped");
    Ok(())
}

async fn bind_metrics(config: &Config) -> anyhow::Result<Option<TcpListener>> {
    if !config.metrics.enabled {
        return Ok(None);
    }
    let address = config.metrics.listen;
    TcpListener::bind(address).await.map(Some).map_err(|error| {
        anyhow!(
            "cannot serve metrics on {address}: {error}\n\
             Choose another address with --metrics, or with `listen` under [metrics] in config/parlor.toml."
        )
    })
}

fn trouble(stop: &CancellationToken, store: &Store) -> Option<&'static str> {
    if stop.is_cancelled() {
        Some("stopping")
    } else if !store.is_healthy() {
        Some("the last write to the database failed")
    } else {
        store.checkpoint_fails().then_some("the write-ahead log cannot be copied into the database")
    }
}
