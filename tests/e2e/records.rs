//! Ratings, leaders, profiles, history and replays.

use serde_json::{Value, json};

use crate::support::Server;
use crate::support::play::{alternate, beat, column, seat};

#[tokio::test]
async fn a_rated_match_moves_both_ratings_for_good() {
    let mut server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let changes = beat(&mut ann, &mut bob).await["ratings"].take();
    assert_eq!(
        (column(&changes, "before"), column(&changes, "after")),
        (json!([1500, 1500]), json!([1662, 1338]))
    );
    assert_eq!(ann.ok("whoami").await["ratings"], json!({ "tictactoe": 1662 }));
    server.kill().await;
    server.start_again().await;

    let mut bob = server.player("bob").json().await;
    let rows = bob.ok("top tictactoe --limit 1").await["players"].take();
    assert_eq!(column(&rows, "name"), json!(["ann", "bob"]), "your own row is always there");
    assert_eq!((column(&rows, "rating"), column(&rows, "wins")), (json!([1662, 1338]), json!([1, 0])));
    assert_eq!(column(&rows, "provisional"), json!([true, true]));

    let profile = bob.ok("profile ann").await;
    let game = &profile["games"][0];
    assert_eq!((&game["streak"], &game["graph"]), (&json!(1), &json!([1662])));
    assert_eq!(profile["rivals"], json!([{ "name": "bob", "wins": 1, "losses": 0, "draws": 0 }]));

    let screen = server.guest().screen().await;
    screen.wait_for("Compete").await;
    screen.press("l").await;
    screen.wait_for("1662?").await;
}

#[tokio::test]
async fn a_match_with_a_guest_is_not_rated() {
    let server = Server::start().await;
    let (mut ann, mut guest) = (server.player("ann").json().await, server.guest().json().await);
    assert_eq!(beat(&mut ann, &mut guest).await["ratings"], json!([]));
    assert_eq!(guest.ok("top tictactoe").await["players"], json!([]));
    assert_eq!(ann.ok("profile").await["games"][0]["casual"]["wins"], 1);
}

#[tokio::test]
async fn a_player_with_a_key_is_told_why_a_match_with_a_guest_is_not_rated() {
    let server = Server::start().await;
    let (ann, mut bob) = (server.player("ann").screen().await, server.player("bob").text().await);
    let mut guest = server.guest().json().await;
    guest.ok("name gus").await;
    let why = "with guests are not rated";
    ann.command("invite gus tictactoe --first me").await;
    guest.event("invite").await;
    guest.ok("accept ann").await;
    ann.wait_for(why).await;
    bob.send("invite gus tictactoe --first me").await;
    guest.event("invite").await;
    guest.ok("accept bob").await;
    bob.wait_for(why).await;
}

#[tokio::test]
async fn what_is_thrown_away_against_the_computer_is_a_loss_once_both_have_moved() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    ann.ok("play tictactoe --level easy --to 3").await;
    ann.ok("restart").await;
    for ending in ["restart round", "restart match", "resign"] {
        ann.ok("move 5").await;
        ann.wait_until("the reply", |event| event["moves"].as_array().is_some_and(|moves| moves.len() == 2))
            .await;
        ann.ok(ending).await;
    }
    let easy = ann.ok("levels tictactoe").await["levels"][0].take();
    assert_eq!([&easy["name"], &easy["wins"], &easy["losses"]], [&json!("easy"), &json!(0), &json!(3)]);
    assert_eq!(ann.ok("top tictactoe --computer").await["players"], json!([]));
}

#[tokio::test]
async fn history_is_paged_and_any_match_in_it_can_be_replayed() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let first = beat(&mut ann, &mut bob).await["match"].take();
    let second = beat(&mut bob, &mut ann).await["match"].take();

    let ask = async |command: &str| server.guest().run(&format!("{command} --json")).await.json().remove(0);
    let pages = [ask("history ann --limit 1").await, ask("history ann --limit 1 --page 2").await];
    assert_eq!(pages.each_ref().map(|page| &page["matches"][0]["match"]), [&second, &first]);
    assert_eq!(pages.each_ref().map(|page| &page["more"]), [true, false]);
    let newest = &pages[0]["matches"][0];
    assert_eq!((&newest["players"], &newest["winner"]), (&json!(["bob", "ann"]), &json!(0)));

    let first = first.as_str().unwrap();
    assert_eq!(ask(&format!("replay {first}")).await["rounds"][0]["moves"], json!(["1", "4", "2", "5", "3"]));
    for command in ["history ann".to_owned(), format!("replay {first}")] {
        let exit = server.guest().run(&command).await;
        assert!(
            exit.status == Some(0) && exit.output.contains(first) && exit.output.contains("bob"),
            "{exit:?}"
        );
    }
}

#[tokio::test]
async fn no_replay_shows_a_match_in_play_or_a_private_one() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let mut cleo = server.player("cleo").json().await;
    let id = seat(&mut ann, &mut bob, "three --private").await;
    let replay = format!("replay {id}");
    alternate(&mut ann, &mut bob, &["1"]).await;
    bob.refused(&replay).await;
    ann.ok("resign").await;

    assert_ne!(bob.ok(&replay).await["rounds"][0]["deal"], Value::Null);
    assert_eq!(bob.ok("history ann").await["matches"][0]["match"], id);
    cleo.refused(&replay).await;
    assert_eq!(cleo.ok("history ann").await["matches"], json!([]));
}
