//! Readers for single settings. They refuse inside the parser, so that each message has a line.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use ipnet::IpNet;
use serde::de::{Deserialize, Deserializer, Error, IntoDeserializer, SeqAccess, Visitor};

/// Keeps every deadline far from overflowing a clock, even when the unit is days.
const LONGEST_TIME: f64 = 100_000.0;
const WELCOME_CHARACTERS: usize = 500;

/// Any TOML number, so that the message for a wrong type speaks of numbers and not of `u32`.
struct Number;

impl Visitor<'_> for Number {
    type Value = f64;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a number, without quotes")
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }
}

/// One string or a list of them, each read by the function inside.
struct OneOrMore<T>(fn(&str) -> Result<T, String>);

impl<'de, T> Visitor<'de> for OneOrMore<T> {
    type Value = Vec<T>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("text in quotes, or a list of such in [brackets]")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Vec<T>, E> {
        Ok(vec![self.0(text).map_err(E::custom)?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
        let mut items = Vec::new();
        while let Some(text) = list.next_element::<String>()? {
            items.push(self.0(&text).map_err(A::Error::custom)?);
        }
        Ok(items)
    }
}

pub(super) fn within<'de, D, T, const MIN: u32, const MAX: u32>(input: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: TryFrom<u32>,
{
    let number = input.deserialize_any(Number)?;
    let fits = number.fract() == 0.0 && (f64::from(MIN)..=f64::from(MAX)).contains(&number);
    T::try_from(number as u32)
        .ok()
        .filter(|_| fits)
        .ok_or_else(|| D::Error::custom(format!("expected a whole number from {MIN} to {MAX}")))
}

pub(super) fn count<'de, D: Deserializer<'de>, T: TryFrom<u32>>(input: D) -> Result<T, D::Error> {
    within::<D, T, 1, 1_000_000_000>(input)
}

pub(super) fn time<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    match input.deserialize_any(Number)? {
        number @ 0.0..=LONGEST_TIME => Ok(number),
        _ => Err(D::Error::custom(format!("expected a number from 0 to {LONGEST_TIME}"))),
    }
}

pub(super) fn positive_time<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    match input.deserialize_any(Number)? {
        number if number > 0.0 && number <= LONGEST_TIME => Ok(number),
        _ => Err(D::Error::custom(format!("expected a number above 0, up to {LONGEST_TIME}"))),
    }
}

pub(super) fn socket_address<'de, D: Deserializer<'de>>(input: D) -> Result<SocketAddr, D::Error> {
    parse_socket_address(&String::deserialize(input)?).map_err(D::Error::custom)
}

pub(super) fn socket_addresses<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<SocketAddr>, D::Error> {
    let addresses = input.deserialize_any(OneOrMore(parse_socket_address))?;
    if addresses.is_empty() {
        return Err(D::Error::custom("expected at least one address, such as \"127.0.0.1:2222\""));
    }
    Ok(addresses)
}

pub(super) fn networks<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<IpNet>, D::Error> {
    input.deserialize_any(OneOrMore(parse_network))
}

pub(super) fn names<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let name = |text: &str| match text.trim().trim_matches('*') {
        "" => Err(format!("{text:?} would refuse every name")),
        stem if stem.contains(['*', ' ', ',']) => {
            Err(format!("{text:?} is not one name, with a * at most at its ends"))
        }
        _ => Ok(text.trim().to_owned()),
    };
    input.deserialize_any(OneOrMore(name))
}

/// One of an enum's words, in any case.
pub(super) fn word<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<T, D::Error> {
    T::deserialize(String::deserialize(input)?.trim().to_lowercase().into_deserializer())
}

pub(super) fn public_address<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    match String::deserialize(input)?.trim() {
        "" => Ok(None),
        text => parse_public_address(text).map(Some).map_err(D::Error::custom),
    }
}

pub(super) fn welcome<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    let text = String::deserialize(input)?.trim().replace("\r\n", "\n").replace('\t', " ");
    if text.chars().any(|letter| letter.is_control() && letter != '\n') {
        return Err(D::Error::custom("expected plain text, without control characters"));
    }
    if text.chars().count() > WELCOME_CHARACTERS {
        return Err(D::Error::custom(format!("expected at most {WELCOME_CHARACTERS} characters")));
    }
    Ok(Some(text).filter(|text| !text.is_empty()))
}

pub(crate) fn parse_socket_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    let local = text.strip_prefix("localhost:").and_then(|port| port.parse().ok());
    local.map(|port| (Ipv4Addr::LOCALHOST, port).into()).or(text.parse().ok()).ok_or_else(|| {
        format!("{text:?} is not an IP address and a port, such as \"0.0.0.0:2222\" or \"[::]:2222\"")
    })
}

pub(crate) fn parse_network(text: &str) -> Result<IpNet, String> {
    let text = text.trim();
    text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).map_err(|_| {
        format!("{text:?} is not an IP address or a network, such as \"192.0.2.7\" or \"10.0.0.0/8\"")
    })
}

/// Players paste this into their shells, so it may be a host, a port and nothing else.
pub(crate) fn parse_public_address(text: &str) -> Result<String, String> {
    let is_name = |host: &str| {
        host.starts_with(char::is_alphanumeric)
            && host.chars().all(|letter| letter.is_alphanumeric() || ".-_".contains(letter))
    };
    let named = match text.split_once(':') {
        Some((host, port)) => is_name(host) && port.parse::<u16>().is_ok(),
        None => is_name(text),
    };
    if named || text.parse::<Ipv6Addr>().is_ok() || text.parse::<SocketAddr>().is_ok() {
        Ok(text.to_owned())
    } else {
        Err(format!("{text:?} is not a host, such as \"games.example.org\" or \"games.example.org:2222\""))
    }
}
