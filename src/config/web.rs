//! The settings of the browser page.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use ipnet::IpNet;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::{loopback_networks, values};

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Web {
    pub(crate) enabled: bool,
    #[serde(deserialize_with = "values::socket_address")]
    pub(crate) listen: SocketAddr,
    /// As a browser writes an origin: in lower case, with no usual port and no slash at the end.
    #[serde(deserialize_with = "public_url")]
    pub(crate) public_url: Option<String>,
    #[serde(deserialize_with = "values::networks")]
    pub(crate) proxies: Vec<IpNet>,
}

impl Default for Web {
    fn default() -> Self {
        Self {
            enabled: false,
            listen: (Ipv4Addr::LOCALHOST, 8080).into(),
            public_url: None,
            proxies: loopback_networks(),
        }
    }
}

impl Web {
    pub(crate) fn is_proxy(&self, address: IpAddr) -> bool {
        self.proxies.iter().any(|network| network.contains(&address))
    }

    pub(crate) fn is_https(&self) -> bool {
        self.public_url.as_ref().is_some_and(|url| url.starts_with("https:"))
    }

    /// The host in `public_url`, without its port.
    pub(crate) fn public_host(&self) -> Option<&str> {
        Some(split_port(self.public_url.as_ref()?.split_once("://")?.1).0)
    }
}

fn split_port(authority: &str) -> (&str, Option<&str>) {
    let split = authority.rsplit_once(':').filter(|_| !authority.ends_with(']'));
    split.map_or((authority, None), |(host, port)| (host, Some(port)))
}

fn public_url<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    let text = String::deserialize(input)?;
    if text.trim().is_empty() {
        return Ok(None);
    }
    let complaint = || {
        format!("{text:?} is not the address of a site with no path, such as \"https://games.example.org\"")
    };
    as_origin(&text).map(Some).ok_or_else(|| D::Error::custom(complaint()))
}

fn as_origin(url: &str) -> Option<String> {
    let url = url.trim().to_ascii_lowercase();
    let (scheme, authority) = url.trim_end_matches('/').split_once("://")?;
    let usual_port: u16 = match scheme {
        "http" => 80,
        "https" => 443,
        _ => return None,
    };
    let (host, port) = split_port(authority);
    let is_name =
        !host.is_empty() && host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte));
    let in_brackets = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
    if !is_name && in_brackets?.parse::<Ipv6Addr>().is_err() {
        return None;
    }
    let port = port.map_or(Ok(usual_port), str::parse).ok()?;
    Some(if port == usual_port { format!("{scheme}://{host}") } else { format!("{scheme}://{host}:{port}") })
}

#[cfg(test)]
mod tests {
    use super::as_origin;

    #[test]
    fn a_public_url_becomes_the_origin_that_a_browser_sends() {
        assert_eq!(as_origin(" HTTPS://Games.Example.org:443/").unwrap(), "https://games.example.org");
        assert_eq!(as_origin("http://[::1]:8080").unwrap(), "http://[::1]:8080");
        for bad in [
            "games.example.org",
            "ftp://a.org",
            "https://a.org/games",
            "https://",
            "https://a.org:x",
            "https://u@a.org",
        ] {
            assert_eq!(as_origin(bad), None, "{bad}");
        }
    }
}
