//! The checks of the `request` fuzz target, which needs this module's private parts.

use axum::http::{HeaderMap, HeaderValue, header};

use super::pages::Link;
use super::{cookie, guard};
use crate::config::Config;
use crate::protocol::{Command, Pass, StudyCommand, grammar};

/// Reads the text as a link's path, and as each header that the server looks at.
pub(crate) fn read_request(text: &str) {
    if let Some(line) = Link::parse(text).and_then(|link| link.command) {
        match grammar::parse_ssh(&line) {
            (None, Ok(Command::Join(code))) => assert!(Pass::parse(&code).is_none(), "a link names a pass"),
            (
                None,
                Ok(Command::Watch(_) | Command::Study(StudyCommand::Puzzle(..) | StudyCommand::Explore(..)))
                | Err(_),
            ) => {}
            other => unreachable!("the link {text:?} does more than open something: {other:?}"),
        }
    }
    let Ok(value) = HeaderValue::from_bytes(text.as_bytes()) else { return };
    let config = Config::default();
    let mut headers = HeaderMap::new();
    headers.insert(header::COOKIE, value.clone());
    headers.insert("x-forwarded-for", value);
    if let Some(credential) = cookie::read(&headers, &config.web) {
        assert!(HeaderValue::from_str(&credential.reveal()).is_ok(), "a cookie cannot be sent back");
    }
    let stranger = [192, 0, 2, 1].into();
    assert_eq!(guard::client_address(&headers, stranger, &config), Some(stranger), "a stranger is believed");
    guard::client_address(&headers, [127, 0, 0, 1].into(), &config);
    guard::is_own_host(text, (stranger, 80).into(), &config);
}
