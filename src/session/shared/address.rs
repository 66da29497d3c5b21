//! The address that players are told to give to their friends.

use std::net::{IpAddr, SocketAddr};

use crate::config::Config;
use crate::protocol::Address;

/// The browser page's configured URL, or without one a guess from where it `listens` and what this client `reached`.
pub(crate) fn public_url(config: &Config, listens: SocketAddr, reached: SocketAddr) -> String {
    if let Some(url) = &config.web.public_url {
        return url.clone();
    }
    if !listens.ip().is_unspecified() {
        return format!("http://{listens}");
    }
    let Address { host, .. } = public_address(config.server.public_address.as_deref(), reached);
    let host = if host.contains(':') { format!("[{host}]") } else { host };
    if listens.port() == 80 { format!("http://{host}") } else { format!("http://{host}:{}", listens.port()) }
}

/// The `configured` public address, or without one the address that this client `reached`.
pub(crate) fn public_address(configured: Option<&str>, reached: SocketAddr) -> Address {
    let from_ip = |ip: IpAddr, port| {
        let ip = ip.to_canonical();
        let host = if ip == IpAddr::from([127, 0, 0, 1]) { "localhost".to_owned() } else { ip.to_string() };
        Address::ssh(host, port, ip.is_loopback())
    };
    let Some(text) = configured else { return from_ip(reached.ip(), reached.port()) };
    if let Ok(address) = text.parse::<SocketAddr>() {
        return from_ip(address.ip(), address.port());
    }
    if let Ok(ip) = text.parse() {
        return from_ip(ip, reached.port());
    }
    let with_port = text.split_once(':').and_then(|(host, port)| Some((host, port.parse().ok()?)));
    let (host, port) = with_port.unwrap_or((text, reached.port()));
    Address::ssh(host, port, host.eq_ignore_ascii_case("localhost"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_lines_use_the_configured_address_or_the_one_reached() {
        let check = |configured, reached: &str, line: &str, loopback| {
            let address = public_address(configured, reached.parse().unwrap());
            assert_eq!((address.line_as("guest").as_str(), address.loopback), (line, loopback));
        };
        check(None, "127.0.0.1:2222", "ssh -p 2222 guest@localhost", true);
        check(None, "[::ffff:192.0.2.7]:22", "ssh guest@192.0.2.7", false);
        check(Some("games.example.org"), "127.0.0.1:2222", "ssh -p 2222 guest@games.example.org", false);
        check(Some("games.example.org:22"), "127.0.0.1:2222", "ssh guest@games.example.org", false);
        check(Some("[2001:db8::1]:2200"), "127.0.0.1:22", "ssh -p 2200 guest@2001:db8::1", false);
        check(Some("2001:db8::1"), "127.0.0.1:22", "ssh guest@2001:db8::1", false);
    }
}
