//! Join codes, waiting invitations, quick matches, spectators and chat.

use serde_json::json;

use super::{column, fields, kinds, seated, string, take_turns};
use crate::support::Server;

#[tokio::test]
async fn a_code_seats_a_friend_and_then_lets_others_watch() {
    let server = Server::with_config("[server]\npublic_address = \"games.example.org:22\"").await;
    let mut ann = server.player("ann").json().await;
    let opened = ann.ok("open tictactoe --first me").await;
    let code = string(&opened, "code");
    assert_eq!(
        fields(&opened, "line loopback"),
        json!([format!("ssh -t games.example.org join {code}"), false])
    );

    let mut friend = server.guest().command(&format!("join {}", code.to_uppercase())).json().await;
    assert_eq!(friend.event("state").await["you"], 1);
    let mut late = server.player("cleo").command(&format!("join {code}")).json().await;
    assert_eq!(fields(&late.event("state").await, "you legal"), json!([null, []]));

    friend.hang_up().await;
    ann.event("notice").await;
    let mut back = server.guest().command(&format!("join {code}")).json().await;
    assert_eq!(back.event("seat_empty").await["name"], *friend.name);
}

#[tokio::test]
async fn starting_another_match_cancels_an_invitation_and_only_a_block_declines_it() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let mut cleo = server.player("cleo").json().await;
    cleo.ok("invite bob dots").await;
    ann.ok("invite bob four").await;
    bob.ok("accept ann").await;
    assert_eq!(cleo.event("notice").await["message"], "bob has started another match.");
    assert_eq!(cleo.event("withdrawn").await["reason"], "cancelled");

    bob.ok("abort").await;
    cleo.ok("invite bob dots").await;
    bob.ok("block cleo").await;
    assert_eq!(cleo.event("withdrawn").await["reason"], "declined");
}

#[tokio::test]
async fn resume_finds_a_match_by_its_game_or_its_opponent() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    ann.ok("invite bob dots").await;
    bob.ok("accept").await;
    ann.ok("play tictactoe --first me").await;
    for (typed, game) in [("Bob", "dots"), ("tic-tac-toe", "tictactoe"), ("dots", "dots")] {
        ann.ok("lobby").await;
        ann.drain().await;
        ann.ok(&format!("resume {typed}")).await;
        assert_eq!(ann.event("state").await["game"], game);
    }
    let refusal = ann.ask("resume four").await;
    assert!(string(&refusal, "message").starts_with("You have no unfinished match of Four in a Row."));
    assert_eq!(ann.refused("resume cleo").await, "bad_code");
}

#[tokio::test]
async fn an_invitation_waits_across_a_restart_and_both_hear_what_became_of_it() {
    let mut server = Server::start().await;
    for name in ["bob", "cleo"] {
        server.player(name).run("whoami").await;
        assert_eq!(server.player("ann").run(&format!("invite {name} dots --size 4x4")).await.status, Some(0));
    }
    server.restart().await;

    let (mut bob, mut cleo) = (server.player("bob").json().await, server.player("cleo").json().await);
    assert_eq!(fields(&bob.event("invite").await, "from size"), json!(["ann", "4x4"]));
    bob.ok("accept").await;
    cleo.ok("decline ann").await;
    let mut ann = server.player("ann").json().await;
    assert_eq!(
        fields(&ann.event("withdrawn").await, "to kind reason"),
        json!(["cleo", "invite", "declined"])
    );
    ann.ok("resume").await;
    assert_eq!(ann.event("state").await["match"], bob.event("state").await["match"]);
}

#[tokio::test]
async fn both_sides_hear_when_an_invitation_is_cancelled_or_expires() {
    for (config, reason) in [("", "cancelled"), ("[play]\ninvitation_minutes = 0.005", "expired")] {
        let server = Server::with_config(config).await;
        let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
        ann.ok("invite bob three").await;
        if reason == "cancelled" {
            ann.ok("cancel").await;
        }
        for side in [&mut ann, &mut bob] {
            assert_eq!(
                fields(&side.event("withdrawn").await, "from to reason"),
                json!(["ann", "bob", reason])
            );
        }
        assert_eq!(bob.refused("accept ann").await, "no_invitation");
    }
}

#[tokio::test]
async fn a_quick_match_finds_somebody_who_is_playing_the_computer_meanwhile() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    ann.ok("quick dots").await;
    assert_eq!(fields(&bob.ok("who ann").await["players"][0], "activity game"), json!(["waiting", "dots"]));
    ann.ok("play tictactoe").await;
    ann.event("state").await;
    bob.ok("quick dots").await;
    assert_eq!(ann.event("state").await["match"], bob.event("state").await["match"]);
}

#[tokio::test]
async fn spectators_see_the_moves_and_are_not_heard_by_the_players() {
    let server = Server::start().await;
    let (mut ann, mut bob) = seated(&server, "tictactoe").await;
    let mut cleo = server.player("cleo").json().await;
    assert_eq!(column(&cleo.ok("live").await["matches"], "players"), json!([["ann", "bob"]]));
    cleo.ok("watch bob").await;
    assert_eq!(fields(&cleo.event("state").await, "you moves"), json!([null, []]));
    assert_eq!(cleo.refused("5").await, "not_allowed");
    cleo.ok("say take the centre").await;

    let (state, _) = take_turns(&mut ann, &mut bob, &["1"]).await;
    assert_eq!(state["watchers"], 1);
    assert_eq!(cleo.event("state").await["moves"], json!(["1"]));
    bob.ok("say hm").await;
    assert_eq!(fields(&ann.event("chat").await, "from text room"), json!(["bob", "hm", "table"]));
    assert!(cleo.drain().await.iter().all(|event| event["text"] != "hm"));
}

#[tokio::test]
async fn a_private_match_cannot_be_found_or_watched() {
    let server = Server::start().await;
    let _players = seated(&server, "dots --private").await;
    let mut cleo = server.player("cleo").json().await;
    assert_eq!(cleo.ok("live").await["matches"], json!([]));
    assert_eq!(cleo.refused("watch ann").await, "private");
}

#[tokio::test]
async fn chat_is_the_rest_of_the_line_as_typed() {
    let server = Server::start().await;
    let mut bob = server.player("bob").json().await;
    let text = "it's \"fine\"  --json #1 \\n 你好";
    assert!(server.player("ann").run(&format!("say {text}")).await.output.starts_with("Welcome"));
    assert_eq!(fields(&bob.event("chat").await, "from text"), json!(["ann", text]));
    assert_eq!(bob.refused(&format!("say {}", "x".repeat(1000))).await, "too_long");
}

#[tokio::test]
async fn no_name_chat_or_symbol_carries_a_code_to_another_player() {
    let server = Server::start().await;
    let (mut json, mut text) = (server.player("bob").json().await, server.player("cleo").text().await);
    text.wait_for("type help").await;
    let mut ann = server.player("an\x1b[2J\u{202e}n").json().await;
    let codes = ["\x1b[31m", "\0", "\x07", "\x08", "\x7f", "\u{9b}", "\u{202e}", "\u{2028}", "\u{200b}"];
    for code in codes {
        ann.ok(&format!("say a{code}b")).await;
        ann.refused(&format!("name a{code}b")).await;
        ann.refused(&format!("invite bob tictactoe --mark {code}")).await;
    }
    ann.ok(&format!("say e{} done", "\u{301}".repeat(200))).await;
    json.wait_until("the last line", |event| event["text"] == "é done").await;
    text.wait_for("é done").await;
    for output in [json.raw(), text.raw(), ann.raw()] {
        assert!(!codes.iter().any(|code| output.contains(code)) && !output.contains("\\u00"), "{output:?}");
    }
}

#[tokio::test]
async fn a_block_silences_chat_and_invitations_for_good() {
    let mut server = Server::start().await;
    server.player("bob").run("whoami").await;
    server.player("ann").json().await.ok("block bob").await;
    server.restart().await;

    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    assert_eq!(ann.ok("blocked").await["names"], json!(["bob"]));
    bob.ok("say unheard").await;
    bob.refused("invite ann dots").await;
    ann.ok("say after that").await;
    assert_eq!(ann.event("chat").await["text"], "after that");
    assert!(!kinds(&ann.drain().await).contains(&"invite"));

    ann.ok("unblock bob").await;
    bob.ok("say heard").await;
    assert_eq!(ann.event("chat").await["text"], "heard");
    ann.ok("set invitations off").await;
    assert_eq!(bob.refused("invite ann dots").await, "unavailable");
}

#[tokio::test]
async fn a_host_can_turn_chat_off() {
    let server = Server::with_config("[server]\nchat = false").await;
    let mut ann = server.player("ann").json().await;
    let refusal = ann.ask("say hello").await;
    assert!(refusal["event"] == "error" && string(&refusal, "message").contains("off"), "{refusal}");
}
