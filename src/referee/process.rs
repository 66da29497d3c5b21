//! A running program, with every process that it starts.

use std::collections::VecDeque;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, Signal};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::process_tree::ProcessTree;
use crate::protocol::clean;

/// How long a program has to exit by itself once its input has ended.
const EXIT_TIME: Duration = Duration::from_millis(500);
const READ_BYTES: usize = 4096;
const KEPT_BYTES: usize = 4096;
const SHOWN_OUTPUT_LINES: usize = 3;
/// Enough for a traceback, and what was printed before it.
const SHOWN_ERROR_LINES: usize = 24;

pub(super) struct Process {
    child: Child,
    group: ProcessTree,
    input: ChildStdin,
    output: ChildStdout,
    output_tail: Tail,
    error_tail: Tail,
    error_reader: JoinHandle<()>,
}

/// What is known of a program once it has been killed.
pub(super) struct Remains {
    /// `None` if it was still running.
    pub(super) exit: Option<ExitStatus>,
    /// Its last lines on standard output, and then those on standard error.
    pub(super) last_output: Vec<String>,
}

/// The last bytes of a stream.
#[derive(Clone, Default)]
struct Tail(Arc<Mutex<VecDeque<u8>>>);

impl Tail {
    fn bytes(&self) -> MutexGuard<'_, VecDeque<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, more: &[u8]) {
        let mut bytes = self.bytes();
        bytes.extend(more);
        let excess = bytes.len().saturating_sub(KEPT_BYTES);
        bytes.drain(..excess);
    }

    /// The last few lines that are not blank, free of control codes.
    fn lines(&self, most: usize) -> Vec<String> {
        let mut bytes = self.bytes();
        let text = String::from_utf8_lossy(bytes.make_contiguous());
        let mut lines: Vec<_> = text.lines().map(clean::line).filter(|line| !line.is_empty()).collect();
        lines.split_off(lines.len().saturating_sub(most))
    }

    async fn follow(self, mut stream: ChildStderr) {
        let mut buffer = [0; READ_BYTES];
        while let Ok(count @ 1..) = stream.read(&mut buffer).await {
            self.add(&buffer[..count]);
        }
    }
}

impl Process {
    /// Has the shell run this command line.
    pub(super) fn start(command_line: &str) -> io::Result<Self> {
        let mut child = Command::new("/bin/sh")
            .args(["-c", command_line])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0)
            .spawn()?;
        let leader = child.id().and_then(|id| Pid::from_raw(id.cast_signed()));
        let (Some(group), Some(input), Some(output), Some(errors)) =
            (leader.map(ProcessTree), child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::Error::other("the new process has no pipes"));
        };
        let error_tail = Tail::default();
        let error_reader = tokio::spawn(error_tail.clone().follow(errors));
        Ok(Self { child, group, input, output, output_tail: Tail::default(), error_tail, error_reader })
    }

    /// A program that has closed its input loses these bytes. If it has exited, the next read shows that.
    pub(super) async fn write(&mut self, bytes: &[u8]) {
        let _ = self.input.write_all(bytes).await;
    }

    /// The next bytes of its standard output, or `None` at the end of that.
    pub(super) async fn read(&mut self) -> Option<Vec<u8>> {
        let mut bytes = Vec::with_capacity(READ_BYTES);
        self.output.read_buf(&mut bytes).await.ok().filter(|count| *count > 0)?;
        self.output_tail.add(&bytes);
        Some(bytes)
    }

    /// Ends its input, gives it a moment to exit, and kills what is left.
    pub(super) async fn close(self) {
        let Self { mut child, group, input, mut output, .. } = self;
        drop(input);
        let _ = timeout(EXIT_TIME, tokio::io::copy(&mut output, &mut tokio::io::sink())).await;
        drop(group);
        let _ = child.wait().await;
    }

    pub(super) async fn kill(mut self) -> Remains {
        // The group goes first: once its leader has been waited for, its id may be given to another process.
        drop(self.group);
        let exit = self.child.wait().await.ok().filter(|exit| exit.signal() != Some(Signal::KILL.as_raw()));
        let _ = timeout(EXIT_TIME, self.error_reader).await;
        let mut last_output = self.output_tail.lines(SHOWN_OUTPUT_LINES);
        last_output.extend(self.error_tail.lines(SHOWN_ERROR_LINES));
        Remains { exit, last_output }
    }
}
