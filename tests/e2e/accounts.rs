//! Linking, recovering and deleting an account.

use serde_json::json;

use crate::support::play::{alternate, beat, column, seat};
use crate::support::{Json, Key, Server};

async fn code_from(player: &mut Json, command: &str) -> String {
    player.ok(command).await["code"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_new_key_is_told_how_to_link_and_linking_absorbs_its_account() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let laptop = server.player("laptop").user("ann");
    let welcome = laptop.clone().command("lobby --json").pipe("").await.json().remove(0);
    let spare_name = welcome["name"].as_str().unwrap();
    assert!(spare_name != "ann" && welcome["note"].as_str().unwrap().contains("link"), "{welcome}");

    let link = format!("link {}", code_from(&mut ann, "link").await);
    assert_eq!(server.guest().json().await.refused(&link).await, "key_needed");
    assert_eq!(laptop.run(&link).await.status, Some(0));
    assert_eq!(laptop.json().await.name, "ann");
    assert_eq!(ann.refused(&format!("profile {spare_name}")).await, "no_such_player");
    assert_eq!(server.player("phone").json().await.refused(&link).await, "bad_code");

    let keys = ann.ok("keys").await["keys"].take();
    assert_eq!(
        column(&keys, "fingerprint"),
        json!(["ann", "laptop"].map(|name| Key::of(name).fingerprint()))
    );
    assert_eq!(column(&keys, "current"), json!([true, false]));
}

#[tokio::test]
async fn the_page_of_a_link_code_closes_when_the_code_is_used() {
    let server = Server::start().await;
    let ann = server.player("ann").command("link").screen().await;
    let shown = ann.wait_for("Within ten minutes").await;
    let line = shown.lines().find_map(|line| line.trim().strip_prefix("/link ")).unwrap();
    server.player("laptop").json().await.ok(&format!("link {line}")).await;
    assert!(!ann.wait_for("Another key is now linked").await.contains("Within ten minutes"));
}

#[tokio::test]
async fn a_session_that_links_goes_on_as_the_account() {
    let server = Server::start().await;
    let (mut ann, mut laptop) = (server.player("ann").json().await, server.player("laptop").json().await);
    laptop.ok(&format!("link {}", code_from(&mut ann, "link").await)).await;
    ann.wait_until("the news", |event| event.to_string().contains("Another key is now linked")).await;
    assert_eq!(laptop.ok("whoami").await["name"], "ann");
    assert_eq!(column(&ann.ok("who").await["players"], "name"), json!(["ann"]));
    laptop.ok("play tictactoe").await;
    assert_eq!(laptop.event("state").await["players"][0], "ann");
}

#[tokio::test]
async fn a_removed_key_is_signed_out_and_is_a_stranger_from_then_on() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    assert_eq!(ann.refused("unlink 1").await, "not_allowed");
    server.player("laptop").run(&format!("link {}", code_from(&mut ann, "link").await)).await;
    let laptop = server.player("laptop").json().await;
    assert_eq!(laptop.name, "ann");

    ann.ok("unlink 2").await;
    laptop.wait_for_exit().await;
    assert_eq!(server.player("laptop").json().await.name, "laptop");
}

#[tokio::test]
async fn a_recovery_code_outlasts_a_restart_and_is_in_no_log() {
    let mut server = Server::start().await;
    let code = code_from(&mut server.player("ann").json().await, "recovery").await;
    server.restart().await;
    let mut new_key = server.player("new").json().await;
    new_key.ok(&format!("link {}", code.to_uppercase())).await;
    assert_eq!(server.player("new").json().await.name, "ann");
    assert!(!server.log().to_lowercase().contains(&code));
}

#[tokio::test]
async fn guessing_codes_is_cut_short_even_for_a_right_one() {
    let server = Server::with_limits("wrong_codes_per_minute = 2").await;
    let code = code_from(&mut server.player("ann").json().await, "recovery").await;
    let mut guesser = server.player("eve").json().await;
    for _ in 0..2 {
        assert_eq!(guesser.refused("link 22222222222222222222").await, "bad_code");
    }
    assert_eq!(guesser.refused(&format!("link {code}")).await, "rate_limited");
}

#[tokio::test]
async fn deleting_an_account_gives_up_its_matches_and_leaves_histories_whole() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let played = beat(&mut bob, &mut ann).await["match"].take();
    seat(&mut ann, &mut bob, "tictactoe").await;
    alternate(&mut ann, &mut bob, &["5", "1"]).await;
    let elsewhere = server.player("bob").json().await;
    bob.refused("delete-account").await;
    bob.refused("delete-account ann").await;
    bob.ok("delete-account bob").await;
    bob.wait_for_exit().await;
    elsewhere.wait_for_exit().await;

    let over = ann.event("over").await;
    assert_eq!((&over["winner"], over["ratings"].as_array().unwrap().len()), (&json!(0), 2));
    let history = ann.ok("history").await["matches"].take();
    assert_eq!(column(&history, "winner"), json!([0, 0]));
    let replay = ann.ok(&format!("replay {}", played.as_str().unwrap())).await;
    assert_eq!(replay["rounds"][0]["moves"], json!(["1", "4", "2", "5", "3"]));
    assert!(!format!("{history}{replay}").contains("bob"), "{history}{replay}");
    assert_eq!(column(&ann.ok("top tictactoe").await["players"], "name"), json!(["ann"]));

    let mut newcomer = server.player("other").user("bob").json().await;
    assert_eq!((newcomer.ok("history").await["matches"].take(), newcomer.name.as_str()), (json!([]), "bob"));
}
