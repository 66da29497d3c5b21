//! The `ssh` lines that players share.

use super::Code;

/// Where others reach this server.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Address {
    pub(crate) host: String,
    pub(crate) port: u16,
    /// Only this machine can use the lines made from it.
    pub(crate) loopback: bool,
}

impl Address {
    fn port_flag(&self) -> String {
        if self.port == 22 { String::new() } else { format!("-p {} ", self.port) }
    }

    /// `ssh -p 2222 guest@localhost`
    pub(crate) fn line_as(&self, user: &str) -> String {
        format!("ssh {}{user}@{}", self.port_flag(), self.host)
    }

    /// `ssh -p 2222 games.example.org export`, without a terminal.
    pub(crate) fn line_piping(&self, command: &str) -> String {
        format!("ssh {}{} {command}", self.port_flag(), self.host)
    }

    /// `ssh -t -p 2222 games.example.org join k7fq2x`
    pub(crate) fn line_running(&self, command: &str) -> String {
        format!("ssh -t {}{} {command}", self.port_flag(), self.host)
    }

    pub(crate) fn join_line<const N: usize>(&self, code: Code<N>) -> String {
        self.line_running(&format!("join {code}"))
    }
}
