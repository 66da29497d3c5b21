//! What admins are shown, in JSON.

use schemars::JsonSchema;
use serde::Serialize;

use super::Time;
use crate::protocol;

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Report<'a> {
    sent: Time,
    from: &'a str,
    about: &'a str,
    /// A guest's address.
    guest_at: &'a Option<String>,
    reason: &'a str,
    /// The last lines that the reporter was sent, oldest first.
    chat: Vec<ReportedLine<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct ReportedLine<'a> {
    from: &'a str,
    text: &'a str,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Whois<'a> {
    name: &'a str,
    guest: bool,
    online: bool,
    addresses: Vec<String>,
    keys: &'a [String],
    earlier_names: Vec<&'a str>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::text) struct Member<'a> {
    fingerprint: &'a str,
    comment: &'a str,
    /// Such as `expiry-time=`, as written.
    options: &'a str,
}

impl<'a> From<&'a protocol::Report> for Report<'a> {
    fn from(protocol::Report { sent, from, about, guest_at, reason, chat }: &'a protocol::Report) -> Self {
        let chat =
            chat.iter().map(|line| ReportedLine { from: line.from.as_str(), text: &line.text }).collect();
        Self { sent: (*sent).into(), from: from.as_str(), about: about.as_str(), guest_at, reason, chat }
    }
}

impl<'a> From<&'a protocol::Whois> for Whois<'a> {
    fn from(whois: &'a protocol::Whois) -> Self {
        Self {
            name: whois.name.as_str(),
            guest: whois.guest,
            online: whois.online,
            addresses: whois.addresses.iter().map(ToString::to_string).collect(),
            keys: &whois.keys,
            earlier_names: whois.earlier_names.iter().map(|name| name.as_str()).collect(),
        }
    }
}

impl<'a> From<&'a protocol::Member> for Member<'a> {
    fn from(protocol::Member { fingerprint, comment, options }: &'a protocol::Member) -> Self {
        Self { fingerprint, comment, options }
    }
}
