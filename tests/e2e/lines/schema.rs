//! `parlor schema`. The harness checks each event as it is read; this makes sure that every kind is read.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{TOP_ROW, seated, string, take_turns};
use crate::support::Setup;
use crate::support::schema::{SCHEMA, VALIDATOR};

fn kinds_in(schema: &Value) -> BTreeSet<String> {
    match schema {
        Value::Object(fields) => {
            let own = schema["properties"]["event"]["const"].as_str().map(str::to_owned);
            fields.values().flat_map(kinds_in).chain(own).collect()
        }
        Value::Array(items) => items.iter().flat_map(kinds_in).collect(),
        _ => BTreeSet::new(),
    }
}

#[tokio::test]
async fn real_events_of_every_kind_satisfy_the_schema() {
    let mut server = Setup::new().admins(&["ann"]).config("[play]\nthink_ms = 100\n").start().await;
    let (mut ann, mut bob) = seated(&server, "tictactoe --clock 5+3").await;
    ann.ok("offer-draw").await;
    bob.ok("decline-offer").await;
    let id = take_turns(&mut ann, &mut bob, &TOP_ROW).await.0["match"].clone();
    let mut cleo = server.player("cleo").json().await;
    for line in ["say hi", "block cleo", "admin mute cleo 1h", "feedback Ann a@b.c Hello", "review", "leave"]
    {
        ann.ok(line).await;
    }
    ann.refused("5").await;
    ann.ok(&format!("replay {}", id.as_str().unwrap())).await;

    ann.ok("admin unmute cleo").await;
    let mut guest = server.guest().json().await;
    let join = format!("join {}", string(&cleo.ok("open dots --listed").await, "code"));
    ann.ok("challenges").await;
    guest.ok(&join).await;
    guest.ok("quit").await;
    guest.wait_for_exit().await;
    let mut returning = server.guest().json().await;
    returning.ok(&join).await;
    returning.event("seat_empty").await;
    returning.ok(&format!("resume {}", guest.pass())).await;

    for line in
        ["play three --first me", "hint", "who", "whoami", "top dots", "top dots --computer", "history"]
    {
        ann.ok(line).await;
    }
    for line in ["profile", "matches", "live", "rules dots", "help", "settings", "keys", "blocked", "leave"] {
        ann.ok(line).await;
    }
    for line in [
        "admin stats",
        "admin sanctions",
        "admin feedback",
        "admin reports",
        "admin whois bob",
        "admin members",
    ] {
        ann.ok(line).await;
    }
    let code = ann.ok("tournament create dots --format arena").await["code"].take();
    for command in ["standings", "tournament cancel"] {
        ann.ok(&format!("{command} {}", code.as_str().unwrap())).await;
    }
    for line in ["tournaments", "themes", "calendar", "status"] {
        ann.ok(line).await;
    }
    let own = ann.ok("matches").await;
    cleo.ok("levels dots").await;
    for line in ["play dots --size 2x5 --level hard --first me", "a1b1", "resign", "review"] {
        cleo.ok(line).await;
    }
    for line in
        ["play dots --level 3 --first me", "a1b1", "resign", "lessons", "explore", "puzzle 1", "solution"]
    {
        cleo.ok(line).await;
    }
    ann.ok(&format!("resign --match {}", string(&own["matches"][0], "match"))).await;
    ann.event("results").await;
    server.stop().await;

    // Other tests provoke these: a review slow enough to tell its progress, and a solved daily puzzle.
    let mut seen = BTreeSet::from(["reviewing", "news"].map(str::to_owned));
    for session in [&ann, &bob, &cleo, &returning] {
        seen.extend(
            session.wait_for_exit().await.json().iter().map(|event| string(event, "event").to_owned()),
        );
    }
    assert_eq!(seen, kinds_in(&SCHEMA));
}

#[test]
fn the_schema_refuses_what_the_server_would_not_send() {
    assert!(
        VALIDATOR.is_valid(&json!({"event": "offer", "from": "ann", "kind": "draw", "match": "abcdefgh"}))
    );
    for wrong in [
        json!({"event": "offer", "from": "ann", "kind": "draw"}),
        json!({"event": "offer", "from": "ann", "kind": "invite", "match": "abcdefgh"}),
        json!({"event": "error", "code": "stale", "message": "", "retry_ms": "soon"}),
        json!({"event": "state"}),
        json!({"event": "unheard_of"}),
    ] {
        assert!(!VALIDATOR.is_valid(&wrong), "{wrong}");
    }
}
