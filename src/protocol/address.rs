//! The ways into a server, and the `ssh` lines and links that players share.

use super::Code;

/// The way that a session came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entrance {
    Ssh,
    Browser,
    /// `parlor play`, which has no server and no other players.
    Local,
}

/// Where others reach this server.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Address {
    pub(crate) host: String,
    pub(crate) port: u16,
    /// Only this machine can use the lines made from it.
    pub(crate) loopback: bool,
    /// The browser page, such as `https://games.example.org`, if it is on.
    pub(crate) web: Option<String>,
    /// There is no server, so its lines run `parlor play` in place of `ssh`.
    pub(crate) is_local: bool,
}

impl Address {
    /// A server that has no browser page.
    pub(crate) fn ssh(host: impl Into<String>, port: u16, loopback: bool) -> Self {
        Self { host: host.into(), port, loopback, web: None, is_local: false }
    }

    /// Whether neither its lines nor its links work anywhere else.
    pub(crate) fn is_only_for_this_machine(&self) -> bool {
        let is_loopback = |url: &String| {
            ["http://localhost:", "http://127.0.0.1:", "http://[::1]:"]
                .iter()
                .any(|start| url.starts_with(start))
        };
        self.loopback && self.web.as_ref().is_none_or(is_loopback)
    }

    fn port_flag(&self) -> String {
        if self.port == 22 { String::new() } else { format!("-p {} ", self.port) }
    }

    /// `ssh -p 2222 guest@localhost`
    pub(crate) fn line_as(&self, user: &str) -> String {
        format!("ssh {}{user}@{}", self.port_flag(), self.host)
    }

    /// `ssh -p 2222 games.example.org export`, without a terminal.
    pub(crate) fn line_piping(&self, command: &str) -> String {
        self.line_with("", command)
    }

    /// `ssh -t -p 2222 games.example.org join k7fq2x`
    pub(crate) fn line_running(&self, command: &str) -> String {
        self.line_with("-t ", command)
    }

    fn line_with(&self, flags: &str, command: &str) -> String {
        if self.is_local {
            format!("parlor play {command}")
        } else {
            format!("ssh {flags}{}{} {command}", self.port_flag(), self.host)
        }
    }

    pub(crate) fn join_line<const N: usize>(&self, code: Code<N>) -> String {
        self.line_running(&format!("join {code}"))
    }

    /// The link to a path of the browser page, if the page is on. The lobby's path is empty.
    pub(crate) fn url(&self, path: &str) -> Option<String> {
        Some(format!("{}/{path}", self.web.as_ref()?))
    }

    /// For a sentence: the link to `path` if the page is on, and the `ssh` line that runs `command`.
    pub(crate) fn link_or_line(&self, path: &str, command: &str) -> String {
        let line = self.line_running(command);
        self.url(path).map_or(line.clone(), |url| format!("{url} or {line}"))
    }

    /// `https://games.example.org/join/k7fq2x`
    pub(crate) fn join_url<const N: usize>(&self, code: Code<N>) -> Option<String> {
        self.url(&format!("join/{code}"))
    }
}
