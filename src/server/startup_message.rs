//! What the host reads once the server is up.

use std::net::{Ipv4Addr, SocketAddr};

use super::Folder;
use crate::config::Config;
use crate::protocol::Address;
use crate::session::{public_address, public_url};

pub(super) struct StartupMessage<'a> {
    pub(super) config: &'a Config,
    pub(super) folder: &'a Folder,
    pub(super) listening: &'a [SocketAddr],
    pub(super) web: Option<SocketAddr>,
    pub(super) metrics: Option<SocketAddr>,
    pub(super) fingerprint: &'a str,
}

impl StartupMessage<'_> {
    pub(super) fn text(&self) -> String {
        let Some(&first) = self.listening.first() else { return String::new() };
        let local =
            if first.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, first.port()).into() } else { first };
        let Address { host, port, .. } = public_address(self.config.server.public_address.as_deref(), local);
        let ssh = if port == 22 { "ssh".to_owned() } else { format!("ssh -p {port}") };
        let access = &self.config.access;
        let second = match (access.members_only, access.guests) {
            (true, _) => format!("{ssh} {host}  (with a key that is in keys/authorized_keys)"),
            (false, false) => format!("{ssh} -i ANOTHER_KEY {host}"),
            (false, true) => format!("{ssh} guest@{host}"),
        };

        let mut lines: Vec<_> =
            self.listening.iter().map(|address| format!("listening on {address}")).collect();
        lines.extend(self.web.map(|address| format!("web on http://{address}")));
        lines.push(String::new());
        lines.push(format!("  Play:           {ssh} {host}"));
        lines.push(format!("  Second player:  {second}"));
        lines
            .extend(self.web.map(|web| format!("  In a browser:   {}", public_url(self.config, web, local))));
        lines.push(format!("  Host key:       {}", self.fingerprint));
        lines.push(format!("  Folder:         {}", self.folder.root().display()));
        lines.extend(self.metrics.map(|address| format!("  Metrics:        http://{address}/metrics")));
        lines.push(String::new());
        if self.listening.iter().all(|address| address.ip().is_loopback())
            && self.config.server.proxies.is_empty()
            && self.web.is_none_or(|web| web.ip().is_loopback() && self.config.web.public_url.is_none())
        {
            lines.push(format!(
                "Only this machine can connect. To let others in, add --listen 0.0.0.0:{}",
                first.port()
            ));
        } else if !first.ip().is_loopback()
            && self.config.server.public_address.is_none()
            && host == "localhost"
        {
            lines
                .push("Other machines connect with this one's name or address in place of localhost.".into());
        }
        lines.push("Ctrl-C stops the server. Matches are kept.\n".into());
        lines.join("\n")
    }
}
