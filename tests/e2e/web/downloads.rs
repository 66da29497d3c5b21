//! Exports, which a browser saves as files.

use super::tab::{Browser, serve};
use crate::support::Setup;

#[tokio::test]
async fn a_short_export_is_downloaded_and_a_long_one_gets_a_line_for_ssh() {
    let server = serve(Setup::new()).await;
    let mut ann = server.player("ann").json().await;
    let mut browser = Browser::new(&server);
    let mut tab = browser.open_text().await;
    tab.ask("export --csv", "There is no finished match to save.").await;
    for _ in 0..1100 {
        ann.ok("play tictactoe --first me").await;
        ann.ok("5").await;
        ann.ok("resign").await;
    }

    tab.ask("export ann --csv", "matches.csv among your downloads").await;
    let file = tab.download().await;
    assert_eq!(file["name"], "matches.csv");
    assert_eq!(file["text"].as_str().unwrap().lines().count(), 1 + 1100);

    let line = tab.ask("export ann", "too large to download").await;
    assert!(
        line.contains("back-") && line.contains("> matches.jsonl"),
        "a guest's export signs in with their pass: {line}"
    );
}
