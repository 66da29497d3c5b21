//! Lines piped into a session in JSON, as a shell script would.

use anyhow::{Context, Result};
use russh::ChannelMsg;
use russh::client;
use russh::keys::PublicKeyOrCertificate;

use crate::player::{Route, authenticate};

/// The most turns that a match of Three of a Kind can have.
pub(crate) const LONGEST_MATCH: usize = 17_000;
/// Of a longer line, no more is kept.
const LINE_START: usize = 100;

struct Trusting;

impl client::Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, russh::Error> {
        Ok(true)
    }
}

/// Gives the start of each line that comes back.
pub(crate) async fn pipe(route: Route, name: &str, lines: String) -> Result<Vec<String>> {
    let mut handle = client::connect_stream(Default::default(), route.connect().await?, Trusting).await?;
    authenticate(&mut handle, name).await?;
    let (mut output, input) = handle.channel_open_session().await?.split();
    input.exec(false, "lobby --json").await?;
    let send = async {
        input.data_bytes(lines).await?;
        input.eof().await
    };
    let receive = async {
        let (mut starts, mut line) = (Vec::new(), Vec::new());
        while let Some(message) = output.wait().await {
            let ChannelMsg::Data { data } = message else { continue };
            for part in data.split_inclusive(|byte| *byte == b'\n') {
                line.extend(part.iter().take(LINE_START - line.len()));
                if part.ends_with(b"\n") {
                    starts.push(String::from_utf8_lossy(&std::mem::take(&mut line)).into_owned());
                }
            }
        }
        Ok(starts)
    };
    Ok(tokio::try_join!(send, receive)?.1)
}

/// Plays a match at one keyboard in which every card that is drawn is thrown away, and gives its id.
pub(crate) async fn long_match(route: Route, turns: usize) -> Result<String> {
    let lines =
        format!("play three --to 7 --seats me,local:bob --first me\n{}resign\n", "1\nr\n".repeat(turns));
    let answers = pipe(route, "staller", lines).await?;
    // A round that is won by luck ends early.
    let moves = answers.iter().filter(|line| line.starts_with(r#"{"event":"state""#)).count();
    crate::progress(format!("    the long match has {} moves", moves.saturating_sub(2)));
    let id =
        answers.iter().find_map(|line| line.strip_prefix(r#"{"event":"over","match":""#)?.split('"').next());
    Ok(id.context("the long match did not end")?.to_owned())
}
