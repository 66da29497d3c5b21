//! A server in a process of its own, and what it costs according to `/proc`.

use std::fs::{self, File};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use crate::baseline::Baseline;
use crate::player::{PATIENCE, Route};

/// The unit of the times in `/proc/PID/stat`, on every Linux.
const TICK: Duration = Duration::from_millis(10);

/// The settings of a server for which a row gives none: the default limits, with loopback under them too.
const DEFAULT_LIMITS: &str = "[limits]\nexempt = []\n";

/// Killed when dropped.
pub(crate) struct Server {
    pub(crate) name: &'static str,
    process: Child,
    id: u32,
    address: SocketAddr,
    /// Where its browser page is, if its settings turn that on.
    pub(crate) web: Option<SocketAddr>,
    folder: TempDir,
}

impl Server {
    pub(crate) async fn parlor(program: &Path, settings: &str) -> Result<Self> {
        Self::parlor_by(Command::new(program), settings).await
    }

    /// Past this much heap and stack, touched or not, an allocation fails and the server aborts. The limit comes
    /// before the start, or the allocator would have reserved more already.
    pub(crate) async fn capped(program: &Path, settings: &str, mebibytes: u64) -> Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.arg("-c").arg(format!(r#"ulimit -d {} && exec "$0" "$@""#, mebibytes << 10)).arg(program);
        Self::parlor_by(shell, settings).await
    }

    async fn parlor_by(mut command: Command, settings: &str) -> Result<Self> {
        let folder = scratch()?;
        fs::create_dir(folder.path().join("config"))?;
        let settings = if settings.is_empty() { DEFAULT_LIMITS } else { settings };
        fs::write(folder.path().join("config/parlor.toml"), settings)?;
        command.args(["serve", "--listen", "127.0.0.1:0"]);
        Self::start("Parlor", command, folder).await
    }

    pub(crate) async fn baseline(baseline: Baseline) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["--serve", baseline.name()]);
        Self::start(baseline.name(), command, scratch()?).await
    }

    async fn start(name: &'static str, mut command: Command, folder: TempDir) -> Result<Self> {
        let log = folder.path().join("log");
        command.arg("--dir").arg(folder.path()).env_clear().kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(&log)?);
        let mut process = command.spawn().with_context(|| format!("cannot start {name}"))?;
        let mut output = BufReader::new(process.stdout.take().context("no output")?).lines();
        let line = timeout(PATIENCE, output.next_line()).await??.unwrap_or_default();
        let address = line.strip_prefix("listening on ").and_then(|address| address.parse().ok());
        let address = address.with_context(|| {
            format!("{name} did not start: {}", fs::read_to_string(log).unwrap_or_default())
        })?;
        // A baseline prints only one line.
        let second = if name == "Parlor" { timeout(PATIENCE, output.next_line()).await?? } else { None };
        let web = second.and_then(|line| line.strip_prefix("web on http://")?.parse().ok());
        Ok(Self { name, id: process.id().context("the server ended")?, process, address, web, folder })
    }

    pub(crate) fn route(&self) -> Route {
        Route { to: self.address, from: None }
    }

    /// From 127.0.0.1, which some rows free of the limits in order to set their scene.
    pub(crate) fn local_route(&self) -> Route {
        Route { from: Some(Ipv4Addr::LOCALHOST.into()), ..self.route() }
    }

    fn read(&self, file: &str) -> Result<String> {
        Ok(fs::read_to_string(format!("/proc/{}/{file}", self.id))?)
    }

    /// In user and kernel mode, over all threads.
    pub(crate) fn cpu(&self) -> Result<Duration> {
        let stat = self.read("stat")?;
        let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
        Ok(TICK * fields.skip(11).take(2).map(str::parse::<u32>).sum::<Result<u32, _>>()?)
    }

    /// Resident memory.
    pub(crate) fn kibibytes(&self) -> Result<f64> {
        self.status("VmRSS:")
    }

    pub(crate) fn peak_kibibytes(&self) -> Result<f64> {
        self.status("VmHWM:")
    }

    fn status(&self, field: &str) -> Result<f64> {
        let status = self.read("status")?;
        let value = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next());
        Ok(value.with_context(|| format!("{} has ended", self.name))?.parse()?)
    }

    pub(crate) fn descriptors(&self) -> Result<usize> {
        Ok(fs::read_dir(format!("/proc/{}/fd", self.id))?.count())
    }

    pub(crate) fn panics(&self) -> Result<usize> {
        let log = fs::read_to_string(self.folder.path().join("log"))?;
        Ok(log.lines().filter(|line| line.contains("panic")).inspect(|line| eprintln!("{line}")).count())
    }

    /// Waits until it is gone, so that its end does not fall into the next measurement.
    pub(crate) async fn stop(mut self) -> Result<()> {
        Ok(self.process.kill().await?)
    }
}

/// On the disk that holds the build, since a commit to a folder in memory costs nothing.
fn scratch() -> Result<TempDir> {
    Ok(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?)
}
