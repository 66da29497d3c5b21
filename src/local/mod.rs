//! `parlor play`: one session in this process's own terminal, with no port and no other players.

mod console;

use std::net::{IpAddr, Ipv4Addr};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, bail};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use self::console::Console;
use crate::admission::Admission;
use crate::config::{Config, LiveConfig};
use crate::limits::Limits;
use crate::metrics::Metrics;
use crate::protocol::{Entrance, ErrorCode, Member, MemberChange, Refusal};
use crate::session::{
    Input, MemberList, RoundTrip, Services, SessionRequest, TERMINAL_VARIABLES, Terminal, clamp_size,
};
use crate::store::{OpenError, Store};

/// The one player's account is found by this in place of a key's fingerprint.
const KEY: &str = "local";
const ADDRESS: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
/// How many pieces of input may wait for the session.
const QUEUED_INPUTS: usize = 32;

/// Plays until the player quits or a signal comes. `folder` holds the database, and `command` is carried out first.
pub(crate) fn play(folder: &Path, command: Option<String>) -> anyhow::Result<ExitCode> {
    let config = LiveConfig::new(settings());
    let store = match Store::open(folder, &config) {
        Err(OpenError::Locked(_)) => {
            bail!("`parlor play` is already open in another terminal. Quit it there first.")
        }
        opened => opened?,
    };
    let runtime = tokio::runtime::Runtime::new().context("cannot start the runtime")?;
    let outcome = runtime.block_on(async {
        let outcome = run_session(config, store.clone(), command).await;
        store.close().await;
        outcome
    });
    runtime.shutdown_background();
    outcome
}

/// Nobody needs protecting from the owner of the machine, and there is nobody to chat with.
fn settings() -> Config {
    let mut config = Config::default();
    config.server.chat = false;
    config.limits.unlimited = vec![ADDRESS.into()];
    config
}

async fn run_session(config: LiveConfig, store: Store, command: Option<String>) -> anyhow::Result<ExitCode> {
    let stop = CancellationToken::new();
    for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup(), SignalKind::quit()] {
        let mut signals = signal(kind)?;
        let stop = stop.clone();
        tokio::spawn(async move {
            signals.recv().await;
            stop.cancel();
        });
    }
    let mut resizes = signal(SignalKind::window_change())?;

    let limits = Limits::new(&config);
    let members = Arc::new(NoMembers);
    let services =
        Services::start(config.clone(), store, limits, members, Metrics::default(), stop.clone()).await?;
    let admission = Admission::new(services);

    let console = Console::open()?;
    let size = move || {
        let (columns, rows) = console::size();
        clamp_size(columns.into(), rows.into(), &config.get().limits)
    };
    let terminal = console.is_terminal().then(|| {
        let (columns, rows) = size();
        Terminal { term: std::env::var("TERM").unwrap_or_default(), columns, rows }
    });
    let request = request(terminal, command);
    admission.check_request(&request)?;

    let (sender, input) = mpsc::channel(QUEUED_INPUTS);
    console::read_input(sender.clone())?;
    tokio::spawn(async move {
        while resizes.recv().await.is_some() {
            let (columns, rows) = size();
            let _ = sender.send(Input::Resize { columns, rows }).await;
        }
    });

    let ending = admission.serve(request, input, console::Writer).await;
    stop.cancel();
    match ending {
        Ok(ending) => {
            console.close();
            Ok(u8::try_from(ending.status).map_or(ExitCode::FAILURE, ExitCode::from))
        }
        Err(_) => bail!("Parlor stopped because of a bug. Your matches are kept."),
    }
}

fn request(terminal: Option<Terminal>, command: Option<String>) -> SessionRequest {
    let variable = |name: &&str| Some(((*name).to_owned(), std::env::var(name).ok()?));
    SessionRequest {
        entrance: Entrance::Local,
        browser: None,
        key: Some(KEY.to_owned()),
        unusable_key: None,
        user: std::env::var("USER").or_else(|_| std::env::var("LOGNAME")).unwrap_or_default(),
        address: ADDRESS,
        reached: (ADDRESS, 0).into(),
        round_trip: RoundTrip::default(),
        terminal,
        env: TERMINAL_VARIABLES.iter().filter_map(variable).collect(),
        command: command.map(String::into_bytes),
    }
}

/// There are no key files, and so no members and no admins.
struct NoMembers;

impl MemberList for NoMembers {
    fn members(&self) -> Vec<Member> {
        Vec::new()
    }

    fn admits(&self, _key: &str, _address: IpAddr) -> bool {
        false
    }

    fn is_admin(&self, _key: &str, _address: IpAddr) -> bool {
        false
    }

    fn change(&self, _change: &MemberChange) -> Result<Member, Refusal> {
        Err(ErrorCode::NotAllowed.because("Only a server has members."))
    }
}
