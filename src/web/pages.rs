//! The page's files, and the links that lead to it. Serving one takes no seat and makes no account, because chat apps
//! fetch every link to preview it.

use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};

use crate::protocol::{JoinCode, MatchId, TournamentCode};

const PAGE: &str = include_str!("page/index.html");
const SCRIPT: &str = "text/javascript; charset=utf-8";
const NOT_FOUND: &str = "There is no such page. Check that you have the whole link.";

/// Each file's path, type and text.
const FILES: &[(&str, &str, &str)] = &[
    ("/page/style.css", "text/css; charset=utf-8", include_str!("page/style.css")),
    ("/page/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("/page/main.js", SCRIPT, include_str!("page/main.js")),
    ("/page/connection.js", SCRIPT, include_str!("page/connection.js")),
    ("/page/grid.js", SCRIPT, include_str!("page/grid.js")),
    ("/page/shapes.js", SCRIPT, include_str!("page/shapes.js")),
    ("/page/keyboard.js", SCRIPT, include_str!("page/keyboard.js")),
    ("/page/pointer.js", SCRIPT, include_str!("page/pointer.js")),
];

/// What a path opens.
pub(super) struct Link {
    /// For the tab and for a chat app's preview. It is never made from the path, so it needs no escaping.
    title: &'static str,
    /// What the session does first. No link may name a pass, or a stranger's link could change who a visitor is.
    pub(super) command: Option<String>,
}

impl Link {
    pub(super) fn parse(path: &str) -> Option<Self> {
        let parts: Vec<_> = path.split('/').filter(|part| !part.is_empty()).collect();
        let is_word = |part: &str| part.starts_with(char::is_alphanumeric) && part.bytes().all(is_in_word);
        let (title, command) = match parts[..] {
            [] => return Some(Self { title: "Parlor: play board games with your friends", command: None }),
            ["join", code] if let Some(code) = JoinCode::parse(code) => {
                ("Come and play a game with me in Parlor", format!("join {code}"))
            }
            ["join", code] => {
                ("Join a tournament in Parlor", format!("join {}", TournamentCode::parse(code)?))
            }
            ["watch", id] => ("Watch a match in Parlor", format!("watch {}", MatchId::parse(id)?)),
            ["standings", code] => {
                ("See a tournament's scores in Parlor", format!("standings {}", TournamentCode::parse(code)?))
            }
            ["puzzle"] => ("Can you solve today's puzzle in Parlor?", "puzzle daily".to_owned()),
            ["explore", game, size, ref moves @ ..] if parts.iter().all(|part| is_word(part)) => {
                let option = if moves.is_empty() { "" } else { "--moves " };
                (
                    "Look at this position in Parlor",
                    format!("explore {game} --size {size} {option}{}", moves.join(",")),
                )
            }
            _ => return None,
        };
        Some(Self { title, command: Some(command) })
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b','
}

pub(super) async fn serve(uri: Uri) -> Response {
    if let Some((_, kind, text)) = FILES.iter().find(|(path, ..)| *path == uri.path()) {
        return ([(header::CONTENT_TYPE, *kind)], *text).into_response();
    }
    match Link::parse(uri.path()) {
        Some(link) => Html(PAGE.replace("{title}", link.title)).into_response(),
        None => (StatusCode::NOT_FOUND, NOT_FOUND).into_response(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_can_only_open_something() {
        let command = |path| Link::parse(path).and_then(|link| link.command);
        assert_eq!(command("/join/K7FQ2X/").unwrap(), "join k7fq2x");
        assert_eq!(command("/explore/four/6x7/4,4").unwrap(), "explore four --size 6x7 --moves 4,4");
        for path in
            ["/join/k7fq2x-9mw3ta-bc4d8e", "/watch/ann", "/explore/four/--json", "/resign", "/join/<b>"]
        {
            assert_eq!(command(path), None, "{path}");
        }
    }
}
