//! The commands that no longer story covers.

use serde_json::json;

use super::{column, fields, seated, string, take_turns};
use crate::support::{Key, Server, Setup};

#[tokio::test]
async fn sitting_down_leaves_the_last_table_and_resume_goes_back() {
    let server = Server::start().await;
    let (mut ann, mut bob) = seated(&server, "tictactoe").await;
    let (state, _) = take_turns(&mut ann, &mut bob, &["1", "5"]).await;
    ann.ok("play dots --first me").await;
    assert_eq!(ann.event("state").await["game"], "dots");
    assert_eq!(ann.refused("2").await, "illegal_move");
    bob.wait_until("the notice that ann has left", |event| event["kind"] == "presence").await;

    ann.ok("leave").await;
    assert_eq!(ann.refused("board").await, "not_at_table");
    assert_eq!(
        fields(&ann.ok("matches").await["matches"][0], "match your_move"),
        json!([state["match"], true])
    );
    ann.ok(&format!("resume {}", string(&state, "match"))).await;
    assert_eq!(ann.event("state").await["moves"], json!(["1", "5"]));
    ann.ok("board").await;
    assert_eq!(fields(&ann.event("state").await, "match turn"), json!([state["match"], 0]));
}

#[tokio::test]
async fn hints_and_restarts_are_for_one_keyboard_only() {
    let server = Server::start().await;
    let (mut ann, _bob) = seated(&server, "tictactoe").await;
    for command in ["hint", "restart", "call heads"] {
        assert_eq!(ann.refused(command).await, "not_allowed", "{command}");
    }
    assert_eq!(ann.ask("review").await["event"], "error");

    for command in ["play tictactoe --seats me:*,local:cleo --to 3", "1", "4", "2", "next", "hint"] {
        ann.ok(command).await;
    }
    let hint = ann.event("hint").await;
    assert!(hint["move"] == "3" && string(&hint, "why").contains("top row"), "{hint}");
    ann.drain().await;
    ann.ok("restart round").await;
    let state = ann.event("state").await;
    assert_eq!((&state["moves"], column(&state["seats"], "mark")), (&json!([]), json!(["*", "O"])));
}

#[tokio::test]
async fn a_guest_takes_a_seat_back_with_the_pass() {
    let server = Server::start().await;
    let mut guest = server.guest().command("play tictactoe --seats me,local:bob").json().await;
    let code = string(&guest.event("state").await, "seat_code").to_owned();
    guest.send("5").await;
    guest.event("state").await;
    guest.hang_up().await;
    let mut again = server.guest().command(&format!("resume {code}")).json().await;
    assert_eq!(again.event("state").await["moves"], json!(["5"]));
}

#[tokio::test]
async fn a_result_waits_until_it_is_dismissed() {
    let server = Server::start().await;
    let (mut ann, mut bob) = seated(&server, "tictactoe").await;
    take_turns(&mut ann, &mut bob, &["1", "5"]).await;
    ann.hang_up().await;
    bob.event("notice").await;
    bob.ok("resign").await;

    let mut ann = server.player("ann").json().await;
    assert_eq!(ann.event("results").await["matches"][0]["reason"], "resigned");
    ann.ok("dismiss").await;
    assert!(!server.player("ann").run("lobby --json").await.output.contains("results"));
}

#[tokio::test]
async fn names_and_settings_are_kept() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    for (wish, code) in [("B0B", "name_taken"), ("guest-7", "bad_name"), ("x", "bad_name")] {
        assert_eq!(ann.refused(&format!("name {wish}")).await, code);
    }
    assert_eq!(ann.refused("set theme plaid").await, "bad_arguments");
    assert_eq!(bob.ok("who").await["players"][0]["bot"], false, "JSON alone does not make a bot");
    for command in ["name Anna", "set theme neon", "set bot on"] {
        ann.ok(command).await;
    }
    assert_eq!(fields(&bob.ok("who ANN").await["players"][0], "name bot"), json!(["Anna", true]));
    let second = bob.ok("who --limit 1 --page 2").await;
    assert_eq!((column(&second["players"], "name"), &second["more"]), (json!(["bob"]), &json!(false)));

    let mut again = server.player("ann").json().await;
    assert_eq!(again.name, "Anna");
    assert_eq!(again.ok("settings").await["settings"]["theme"], "neon");
}

#[tokio::test]
async fn keys_are_linked_listed_and_removed() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    for (command, key) in [("link", "laptop"), ("recovery", "phone")] {
        let code = string(&ann.ok(command).await, "code").to_owned();
        assert_eq!(server.player(key).run(&format!("link {code}")).await.status, Some(0));
        assert_eq!(server.player(key).json().await.name, "ann");
    }
    ann.ok("unlink 2").await;
    let kept = ["ann", "phone"].map(|name| Key::of(name).fingerprint());
    assert_eq!(column(&ann.ok("keys").await["keys"], "fingerprint"), json!(kept));

    ann.refused("delete-account").await;
    ann.send("delete-account ann").await;
    ann.wait_for_exit().await;
    assert_eq!(server.player("bob").json().await.refused("profile ann").await, "no_such_player");
}

#[tokio::test]
async fn admins_are_answered_in_both_formats() {
    let server = Setup::new().admins(&["ann"]).start().await;
    let (ann, mut bob) = (server.player("ann"), server.player("bob").json().await);
    assert_eq!(bob.refused("admin stats").await, "not_allowed");
    assert!(!bob.ok("help").await.to_string().contains("admin ban"));
    assert!(ann.run("help").await.output.contains("admin ban"));

    bob.ok("feedback Bob Ray bob@example.org More games, please").await;
    assert_eq!(ann.run("admin mute bob 2h too loud").await.status, Some(0));
    assert_eq!(bob.refused("say hello").await, "muted");
    for (command, text, field) in [
        ("admin feedback", "From Bob Ray, bob@example.org", "\"message\":\"More games, please\""),
        ("admin sanctions", "bob is muted for 2 hours, by ann: too loud", "\"kind\":\"mute\""),
        ("admin stats", "players", "\"event\":\"stats\""),
    ] {
        let (plain, json) = (ann.run(command).await, ann.run(&format!("{command} --json")).await);
        assert!(plain.output.contains(text) && json.output.contains(field), "{plain:?} {json:?}");
    }
}

#[tokio::test]
async fn a_long_replay_comes_whole_and_in_order_however_it_is_asked_for() {
    let server = Server::start().await;
    let ann = server.player("ann");
    let moves = "1\nr\n".repeat(1050);
    ann.pipe(format!("play three --to 7 --seats me,local:bob --first me\n{moves}resign\n")).await;
    let exported = ann.run("export").await.json().remove(0);
    let steps = |round: &serde_json::Value| round["steps"].as_array().unwrap().len();
    let lengths: Vec<_> = exported["rounds"].as_array().unwrap().iter().map(steps).collect();
    assert_eq!(lengths.iter().sum::<usize>(), 2100);

    let replay = format!("replay {}", exported["match"].as_str().unwrap());
    assert_eq!(server.guest().run(&format!("{replay} --json")).await.json(), std::slice::from_ref(&exported));
    let piped =
        server.guest().command("lobby --json").pipe(format!("{replay}\n{replay}\nwhoami\n")).await.json();
    let [.., first, second, last] = &piped[..] else { panic!("too few lines") };
    assert!(*first == exported && *second == exported && last["event"] == "whoami");
    let text = server.guest().run(&replay).await.output;
    assert_eq!(
        text.lines().filter(|line| line.starts_with("1. ")).count(),
        lengths.iter().filter(|it| **it > 0).count()
    );
}
