//! Clients that fall behind: one that reads is brought up to date, and only one that has stopped is closed.

use super::*;

#[tokio::test]
async fn a_follower_that_has_lost_events_is_sent_each_match_once() {
    let world = World::new().await;
    let mut bob = world.open("bob", None).await;
    let mut cat = world.open("cat", None).await;
    let mut robo = world.bot("robo", "follow").await;
    for (opponent, name) in [(&mut bob, "bob"), (&mut cat, "cat")] {
        opponent.run_line("invite robo tictactoe --first me").await;
        robo.run_line(&format!("accept {name}")).await;
        opponent.receive_next().await;
    }
    robo.run_line("lobby").await;
    bob.run_line("5").await;
    cat.run_line("5").await;
    cat.run_line("resign").await;
    bob.run_line("invite robo dots").await;
    robo.output();
    robo.flood();
    robo.flood();

    while let Some(delivery) = robo.inbox.try_next() {
        assert!(robo.receive(delivery).await.is_ok());
    }
    while let Some(id) = robo.places.next_owed() {
        robo.send_followed(id).await;
    }
    assert!(robo.read_messages().await.is_ok());
    let output = robo.output();
    let count = |event: &str| output.matches(&format!(r#"{{"event":"{event}""#)).count();
    assert_eq!([count("state"), count("over"), count("invite")], [2, 1, 1], "{output}");
    assert!(output.contains("Your connection fell behind"));
}

#[tokio::test]
async fn a_bot_that_stops_reading_is_told_too_slow_and_leaves_the_lobby() {
    let world = World::new().await;
    let client = Client { received: watch::Sender::new(Vec::new()), is_reading: watch::Sender::new(true) };
    let (_input, inputs) = mpsc::channel(1);
    let request = SessionRequest { command: Some(b"lobby --json".to_vec()), ..request("robo", None) };
    let session = tokio::spawn(Admission::new(world.services.clone()).serve(request, inputs, client.clone()));
    soon(client.received.subscribe().wait_for(|received| !received.is_empty())).await.unwrap();

    client.is_reading.send_replace(false);
    let announce = |lobby: &crate::lobby::LobbyState| {
        lobby.announce("x".repeat(10_000));
        lobby.online()
    };
    for _ in 0..2 * CAPACITY {
        assert_eq!(world.services.lobby.read(announce).await.unwrap(), 1, "falling behind closes nobody");
    }
    tokio::time::pause();
    let mut seconds = 0;
    while world.services.lobby.read(|lobby| lobby.online()).await.unwrap() > 0 {
        tokio::time::advance(Duration::from_secs(1)).await;
        seconds += 1;
        assert!(seconds < 70, "a stalled client stays for ever");
    }
    tokio::time::resume();
    client.is_reading.send_replace(true);
    assert_eq!(soon(session).await.unwrap().ok().unwrap().status, 1);
    let received = String::from_utf8(client.received.borrow().clone()).unwrap();
    assert!(received.len() < 100_000, "the output waited without bound");
    assert!(received.lines().last().unwrap().contains(r#""code":"too_slow""#));
}
