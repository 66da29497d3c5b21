//! A bot in Python, through the system's own `ssh`.

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::Stdio;

use tokio::process::{Child, Command};

use super::{Key, Setup};

pub(crate) const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot.py");

/// Killed when dropped.
pub(crate) struct Bot {
    _process: Child,
    log: PathBuf,
}

impl Bot {
    pub(crate) async fn can_run() -> bool {
        for (program, flag) in [("python3", "--version"), ("ssh", "-V")] {
            if Command::new(program).arg(flag).output().await.is_err() {
                // Straight to standard error, which the test runner does not capture.
                let _ = writeln!(std::io::stderr(), "skipped a bot: {program} is not installed");
                return false;
            }
        }
        true
    }

    /// It has the key of `Server::player(name)`.
    pub(crate) fn start(program: &str, name: &str, args: &[&str], setup: &Setup, server: SocketAddr) -> Self {
        let (key, log) = (setup.scratch().join(name), setup.scratch().join(format!("{name}.log")));
        Key::of(name).0.write_openssh_file(&key, Default::default()).unwrap();
        let options = [
            "UserKnownHostsFile=/dev/null",
            "StrictHostKeyChecking=no",
            "IdentitiesOnly=yes",
            "LogLevel=QUIET",
        ];
        let process = Command::new("python3")
            .arg(program)
            .args(args)
            .args(["-F", "/dev/null", "-p", &server.port().to_string(), "-i"])
            .arg(&key)
            .args(options.into_iter().flat_map(|option| ["-o", option]))
            .arg(format!("{name}@127.0.0.1"))
            .stdout(Stdio::null())
            .stderr(std::fs::File::create(&log).unwrap())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        Self { _process: process, log }
    }

    /// The refusals that it has printed.
    pub(crate) fn complaints(&self) -> String {
        let log = std::fs::read_to_string(&self.log).unwrap();
        log.split_inclusive('\n').filter(|line| !line.contains("closed by remote host")).collect()
    }
}
