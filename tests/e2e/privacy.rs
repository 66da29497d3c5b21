//! What must not reach somebody, and whom a sanction hits.

use serde_json::{Value, json};

use crate::support::play::{beat, seat};
use crate::support::{Json, Key, Server, Setup, eventually};

fn chat_in(events: &[Value]) -> Vec<&str> {
    events.iter().filter(|it| it["event"] == "chat").map(|it| it["text"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn the_players_chat_never_reaches_a_spectator() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "dots").await;
    ann.ok("say my secret").await;
    let late = server.player("late").command("watch ann").screen().await;
    let mut cleo = server.player("cleo").command("watch ann").json().await;
    cleo.event("state").await;
    late.wait_for("bob").await;
    ann.ok("say another secret").await;
    ann.ok("resign").await;
    bob.ok("say a last secret").await;
    cleo.ok("say well played").await;

    assert_eq!(chat_in(&cleo.drain().await), ["well played"]);
    assert_eq!(chat_in(&bob.drain().await), ["my secret", "another secret", "a last secret", "well played"]);
    assert!(!late.wait_for("well played").await.contains("secret"));
}

#[tokio::test]
async fn a_members_sessions_end_however_the_key_is_removed() {
    let expiry = (jiff::Timestamp::now() + jiff::SignedDuration::from_secs(8)).strftime("%Y%m%d%H%M%S");
    let list = |names: &[&str]| {
        let lines: String = names.iter().map(|name| Key::of(name).line()).collect();
        format!("{lines}expiry-time=\"{expiry}\" {}", Key::of("dev").line())
    };
    let setup = Setup::new().config("[access]\nmembers_only = true").admins(&["ann"]);
    let server = setup.file("keys/authorized_keys", list(&["bob", "cleo", "eve"])).start().await;
    let mut sessions = Vec::new();
    for name in ["dev", "bob", "cleo"] {
        sessions.push(server.player(name).json().await);
    }
    let (mut ann, mut eve) = (server.player("ann").json().await, server.player("eve").json().await);

    let removed = ann.ok(&format!("admin members remove {}", Key::of("bob").fingerprint())).await;
    assert!(removed["message"].to_string().contains("Ended 1 session"), "{removed}");
    server.write("keys/authorized_keys", list(&["eve"]));
    for session in &mut sessions {
        assert_eq!(session.event("error").await["code"], "kicked");
        assert_eq!(session.wait_for_exit().await.status, Some(1));
    }
    ann.ok("say still here").await;
    assert_eq!(eve.event("chat").await["text"], "still here");
}

/// Everything that could show the name of somebody who has played `bob`, and has another match with him.
async fn all_answers(server: &Server, admin: &mut Json, bob: &mut Json) -> String {
    let mut answers = Vec::new();
    for query in ["live", "history bob", "profile bob", "top tictactoe", "who", "admin feedback"] {
        answers.push(admin.ok(query).await.to_string());
    }
    answers.push(admin.ask("admin whois zebulon").await["addresses"].to_string());
    answers.push(bob.ok("matches").await.to_string());
    bob.drain().await;
    bob.ok("board").await;
    answers.push(bob.event("state").await.to_string());
    answers.push(server.player("newcomer").size(160, 45).screen().await.wait_for("marker").await);
    answers.join("\n")
}

#[tokio::test]
async fn a_name_that_is_deleted_or_taken_away_is_in_no_answer() {
    for (asker, command) in [("ann", "admin rename zebulon angel"), ("zebulon", "delete-account zebulon")] {
        let server = Setup::new().admins(&["ann"]).start().await;
        let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
        let mut zebulon = server.player("zebulon").json().await;
        zebulon.ok("say hello").await;
        ann.ok("say marker").await;
        zebulon.ok("feedback Zeb zeb@example.org The boards are lovely").await;
        beat(&mut zebulon, &mut bob).await;
        seat(&mut bob, &mut zebulon, "dots").await;
        zebulon.ok("lobby").await;
        assert!(all_answers(&server, &mut ann, &mut bob).await.contains("zebulon"));

        server.player(asker).json().await.ok(command).await;
        eventually("the name to go", async || {
            !all_answers(&server, &mut ann, &mut bob).await.contains("zebulon")
        })
        .await;
        let is_deleted = asker == "zebulon";
        assert_eq!(ann.ok("admin feedback").await["messages"] == json!([]), is_deleted);
        assert_eq!(ann.ask("admin whois zebulon").await["event"] == "error", is_deleted);
    }
}

#[tokio::test]
async fn an_exempt_address_still_has_each_players_limits() {
    let server = Server::with_limits("address_share = 1").await;
    let mut ann = server.player("ann").json().await;
    for (command, allowed) in [("say hello", 20), ("join k7fq2x", 5)] {
        let mut passed = 0;
        while ann.ask(command).await["code"] != "rate_limited" {
            passed += 1;
            assert!(passed <= allowed + 2, "{command}");
        }
        assert!(passed >= allowed, "{command}");
    }
    server.player("bob").json().await.ok("say my address is not counted").await;

    let server = Server::with_limits("unlimited = [\"127.0.0.1\"]").await;
    let mut ann = server.player("ann").json().await;
    for _ in 0..30 {
        ann.ok("say hello").await;
    }
}

#[tokio::test]
async fn a_guests_ban_keeps_new_guests_out_for_a_day_at_most_and_the_admin_is_told_whom_it_hits() {
    let server = Setup::new().admins(&["ann"]).start().await;
    let mut ann = server.player("ann").json().await;
    let mut guests = Vec::new();
    for (name, address) in [("pest", "127.0.0.2"), ("carla", "127.0.0.2"), ("dana", "127.0.0.3")] {
        guests.push(server.guest().user(name).source(address).json().await);
    }
    let answer = ann.ok("admin ban pest spam").await["message"].to_string();
    assert!(answer.contains("banned for 1 day") && !answer.contains("carla"), "{answer}");
    guests[1].ok("whoami").await;
    let refusal = server.guest().source("127.0.0.2").run("whoami --json").await.json().remove(0);
    assert!((86_000_000..=86_400_000).contains(&refusal["retry_ms"].as_u64().unwrap()), "{refusal}");

    let answer = ann.ok("admin ban 127.0.0.3 1h").await["message"].to_string();
    assert!(answer.contains("dana"), "{answer}");
    ann.ok("admin ban 127.0.0.1 1h").await;
    ann.ok("whoami").await;
}
