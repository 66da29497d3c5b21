//! A crowd, however it behaves, changes nothing for the players.

use serde_json::Value;

use crate::support::{Json, Relay, Server, eventually};

const CROWD: usize = 200;

async fn next_position(client: &mut Json, moves: usize) -> Value {
    let state = client.event("state").await;
    assert_eq!(state["moves"].as_array().unwrap().len(), moves, "a position was skipped or repeated");
    state
}

#[tokio::test]
async fn a_stalled_spectator_and_two_hundred_live_ones_change_nothing_for_the_players() {
    let server = Server::start().await;
    let mut players = [server.player("ann").json().await, server.player("bob").json().await];
    players[0].ok("invite bob dots --size 4x4 --first me").await;
    players[1].ok("accept ann").await;
    let who = async || server.guest().run("who").await.output;
    eventually("both at the table", async || who().await.matches("playing").count() == 2).await;

    // With a window this small, the server runs out of room to write within a frame or two.
    let relay = Relay::to(server.address()).await;
    let stalled = server.player("cleo").via(relay.address).window(4096).command("watch ann").screen().await;
    stalled.wait_for("16 boxes left").await;
    relay.freeze();
    let mut crowd = Vec::new();
    for _ in 0..CROWD {
        let mut spectator = server.guest().command("watch ann").json().await;
        next_position(&mut spectator, 0).await;
        crowd.push(spectator);
    }

    let mut watchers = Value::Null;
    for moves in 0..40 {
        let states =
            [next_position(&mut players[0], moves).await, next_position(&mut players[1], moves).await];
        let turn = usize::from(states[0]["turn"] == 1);
        players[turn].ok(states[turn]["legal"][0].as_str().unwrap()).await;
        watchers = states[0]["watchers"].clone();
    }
    assert_eq!(watchers, CROWD + 1);
    let over = players[0].event("over").await;
    assert_eq!(over["reason"], "played");

    for spectator in &mut crowd {
        for moves in 1..=40 {
            next_position(spectator, moves).await;
        }
        assert_eq!(spectator.event("over").await["winner"], over["winner"]);
    }
    relay.thaw();
    stalled.wait_for("Match over").await;
}
