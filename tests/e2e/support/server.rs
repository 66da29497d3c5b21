//! A `parlor serve` process with a folder and a port of its own.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use super::{Client, Exit, Key, eventually, soon};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_parlor");

/// Runs `parlor ARGS` to its end, with `input` as its standard input.
pub(crate) async fn parlor(args: &[&str], input: impl AsRef<[u8]>) -> Exit {
    Exit::of(Command::new(BINARY).env_clear().args(args), input).await
}

/// A server's folder and command line, before it starts.
pub(crate) struct Setup {
    scratch: TempDir,
    args: Vec<String>,
    env: Vec<(String, String)>,
    shell: Option<String>,
    is_limited: bool,
}

impl Setup {
    pub(crate) fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        fs::create_dir(scratch.path().join("parlor")).unwrap();
        Self { scratch, args: Vec::new(), env: Vec::new(), shell: None, is_limited: false }
    }

    /// Leaves the rate limits as a host would have them. Other tests play faster than those allow.
    pub(crate) fn limited(self) -> Self {
        Self { is_limited: true, ..self }
    }

    /// Preloads faulty_machine.c, which says what the files of `Setup::set_fault` do.
    pub(crate) async fn on_a_faulty_machine(self) -> Self {
        let library = self.scratch().join("faulty_machine.so").display().to_string();
        let mut compile = Command::new("cc");
        compile.args(["-shared", "-fPIC", "-xc", "-", "-o", &library, "-ldl"]);
        let compiled = Exit::of(&mut compile, include_str!("faulty_machine.c")).await;
        assert_eq!(compiled.status, Some(0), "{compiled:?}");
        let faults = self.scratch().display().to_string();
        self.env("LD_PRELOAD", &library).env("FAULTS", &faults)
    }

    pub(crate) fn set_fault(&self, name: &str, value: impl ToString) {
        let draft = self.scratch().join("fault.new");
        fs::write(&draft, value.to_string()).unwrap();
        fs::rename(draft, self.scratch().join(name)).unwrap();
    }

    pub(crate) fn clear_fault(&self, name: &str) {
        fs::remove_file(self.scratch().join(name)).unwrap();
    }

    pub(crate) fn config(self, toml: &str) -> Self {
        self.file("config/parlor.toml", toml)
    }

    /// Lists the keys of these players, as `Server::player` makes them, in keys/admins.
    pub(crate) fn admins(self, names: &[&str]) -> Self {
        self.file("keys/admins", names.iter().map(|name| Key::of(name).line()).collect::<String>())
    }

    pub(crate) fn file(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(path, contents);
        self
    }

    pub(crate) fn args(mut self, args: &[&str]) -> Self {
        self.args.extend(args.iter().map(|&arg| arg.to_owned()));
        self
    }

    pub(crate) fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Runs a line of shell, such as a `ulimit`, in the process that then becomes the server.
    pub(crate) fn after_shell(mut self, line: &str) -> Self {
        self.shell = Some(line.to_owned());
        self
    }

    /// A path in the server's folder.
    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.scratch.path().join("parlor").join(path)
    }

    /// A folder for the test's own files.
    pub(crate) fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub(crate) fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    /// Runs `parlor ARGS --dir FOLDER` to its end, as for `check` or `backup`.
    pub(crate) async fn parlor(&self, args: &[&str]) -> Exit {
        parlor(&[args, &["--dir", self.path("").to_str().unwrap()]].concat(), "").await
    }

    /// Standard error so far, over all restarts.
    pub(crate) fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.scratch().join("log")).unwrap_or_default()).into_owned()
    }

    pub(crate) async fn start(self) -> Server {
        let (process, greeting) = self.spawn().await;
        Server { setup: self, process, greeting }
    }

    /// Starts a server that is expected to refuse.
    pub(crate) async fn fail_to_start(&self) -> Exit {
        let exit = Exit::of(&mut self.command(), "").await;
        assert!(exit.status == Some(1) && exit.output.is_empty(), "{exit:?}");
        exit
    }

    fn command(&self) -> Command {
        let mut command = Command::new(if self.shell.is_some() { "/bin/sh" } else { BINARY });
        if let Some(line) = &self.shell {
            command.args(["-c", &format!("{line} && exec \"$0\" \"$@\""), BINARY]);
        }
        command.env_clear().env("PARLOR_LISTEN", "127.0.0.1:0").envs(self.env.iter().cloned());
        if !self.is_limited {
            command.env("PARLOR_UNLIMITED", "127.0.0.0/8,::1");
        }
        command.arg("serve").arg("--dir").arg(self.path("")).args(&self.args).kill_on_drop(true);
        command
    }

    async fn spawn(&self) -> (Child, String) {
        let log = File::options().create(true).append(true).open(self.scratch().join("log")).unwrap();
        let mut process =
            self.command().stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let (mut output, mut greeting) = (BufReader::new(process.stdout.take().unwrap()), String::new());
        while !greeting.contains("Ctrl-C") {
            let read = soon("the server to start", output.read_line(&mut greeting)).await.unwrap();
            assert!(read > 0, "the server did not start:\n{}", self.log());
        }
        (process, greeting)
    }
}

/// Killed when dropped. A panic in the server fails the test then.
pub(crate) struct Server {
    process: Child,
    setup: Setup,
    /// What it printed on standard output.
    pub(crate) greeting: String,
}

impl std::ops::Deref for Server {
    type Target = Setup;

    fn deref(&self) -> &Setup {
        &self.setup
    }
}

impl Server {
    pub(crate) async fn start() -> Self {
        Setup::new().start().await
    }

    pub(crate) async fn with_config(toml: &str) -> Self {
        Setup::new().config(toml).start().await
    }

    /// With these lines under `[limits]`, and the rest of the limits at their defaults.
    pub(crate) async fn with_limits(toml: &str) -> Self {
        Setup::new().limited().config(&format!("[limits]\n{toml}")).start().await
    }

    pub(crate) fn addresses(&self) -> Vec<SocketAddr> {
        self.greeting.lines().filter_map(|line| line.strip_prefix("listening on ")?.parse().ok()).collect()
    }

    /// The port changes with each restart.
    pub(crate) fn address(&self) -> SocketAddr {
        self.addresses()[0]
    }

    /// A client with this user name, and the key that always goes with it.
    pub(crate) fn player(&self, name: &str) -> Client {
        Client::new(self.address(), name).key(Some(Key::of(name)))
    }

    /// A client with no key, and a user name that is too common to become its name.
    pub(crate) fn guest(&self) -> Client {
        Client::new(self.address(), "user")
    }

    /// A client that signs in with a guest's pass.
    pub(crate) fn back(&self, pass: &str) -> Client {
        Client::new(self.address(), &format!("back-{pass}"))
    }

    pub(crate) fn pid(&self) -> u32 {
        self.process.id().expect("the server has ended")
    }

    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.pid() as i32).unwrap(), signal).unwrap();
    }

    pub(crate) async fn wait_for_exit(&mut self) -> ExitStatus {
        soon("the server to exit", self.process.wait()).await.unwrap()
    }

    /// Sends SIGTERM and waits for a clean exit.
    pub(crate) async fn stop(&mut self) {
        self.signal(Signal::TERM);
        assert!(self.wait_for_exit().await.success());
    }

    /// Sends SIGKILL and waits.
    pub(crate) async fn kill(&mut self) {
        self.process.kill().await.unwrap();
    }

    /// Starts a stopped or killed server again, on the same folder.
    pub(crate) async fn start_again(&mut self) {
        (self.process, self.greeting) = self.setup.spawn().await;
    }

    /// Kills it, and starts it on the same port, for clients that come back by themselves.
    pub(crate) async fn crash(&mut self) {
        self.kill().await;
        self.setup.env.push(("PARLOR_LISTEN".to_owned(), self.address().to_string()));
        self.start_again().await;
    }

    pub(crate) async fn restart(&mut self) {
        self.stop().await;
        self.start_again().await;
    }

    pub(crate) async fn wait_for_log(&self, text: &str) {
        eventually(&format!("{text:?} in the log"), async || self.log().contains(text)).await;
    }

    /// The whole HTTP response. The server needs `--metrics 127.0.0.1:0`.
    pub(crate) async fn http_get(&self, path: &str) -> String {
        let address =
            self.greeting.split("http://").nth(1).expect("metrics are off").split('/').next().unwrap();
        let (mut socket, mut response) = (TcpStream::connect(address).await.unwrap(), String::new());
        socket.write_all(format!("GET {path} HTTP/1.1\r\nHost: parlor\r\n\r\n").as_bytes()).await.unwrap();
        soon("an HTTP response", socket.read_to_string(&mut response)).await.unwrap();
        response
    }

    /// Waits until a metric such as `parlor_sessions` has this value.
    pub(crate) async fn wait_for_metric(&self, name: &str, value: u64) {
        let line = format!("\n{name} {value}\n");
        eventually(line.trim(), async || self.http_get("/metrics").await.contains(&line)).await;
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let log = self.log();
        if std::thread::panicking() {
            eprintln!("The server's log:\n{log}");
        } else {
            assert!(!log.contains("panic"), "the server panicked:\n{log}");
        }
    }
}
