//! `export`, as the SSH command.

use serde_json::json;

use crate::support::Server;
use crate::support::play::{alternate, beat, column, seat};

#[tokio::test]
async fn an_export_has_every_match_oldest_first_and_keeps_private_ones_for_their_players() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let mut ids = Vec::new();
    // More than one batch.
    for _ in 0..55 {
        ids.push(beat(&mut ann, &mut bob).await["match"].take());
    }
    ids.push(seat(&mut ann, &mut bob, "dots --private").await.into());
    alternate(&mut ann, &mut bob, &["a1b1", "b1c1"]).await;
    ann.ok("resign").await;

    let exported = async |who: &str, options: &str| {
        let exit = server.player(who).run(&format!("export {options}")).await;
        assert_eq!(exit.status, Some(0), "{exit:?}");
        json!(exit.json())
    };
    let own = exported("ann", "").await;
    assert_eq!(
        (column(&own, "match"), &own[0]["rounds"][0]["moves"]),
        (json!(ids), &json!(["1", "4", "2", "5", "3"]))
    );
    assert_eq!(column(&exported("cleo", "ann").await, "match"), json!(ids[..55]));
    assert_eq!(column(&exported("bob", "ann --game dots").await, "match"), json!(ids[55..]));
    assert_eq!(exported("ann", "--since 9000-01-01").await, json!([]));
    assert_eq!(server.guest().run("export nobody").await.status, Some(1));
    assert!(ann.ok("export --csv").await["line"].as_str().unwrap().ends_with("export --csv > matches.csv"));

    let rows = server.player("ann").run("export --game dots --csv").await.output;
    let on_terminal = server.player("ann").command("export --game dots --csv").screen().await;
    on_terminal.wait_for_exit().await;
    assert_eq!(on_terminal.raw(), rows.replace('\n', "\r\n"));
    let mut rows = csv::Reader::from_reader(rows.as_bytes());
    let row: std::collections::HashMap<String, String> = rows.deserialize().next().unwrap().unwrap();
    assert_eq!(
        ["player_1", "winner", "reason", "moves"].map(|it| &row[it]),
        ["ann", "bob", "resigned", "a1b1 b1c1"]
    );
}
