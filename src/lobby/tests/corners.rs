//! Commands that come at an odd moment, or from an odd seat.

use super::*;
use crate::protocol::{Coin, ErrorCode, NoticeKind, Reason, Restart};

async fn play_computer(client: &mut Client, terms: Terms, first: First) {
    let seats = vec![SeatWish::Me { mark: None }, SeatWish::Computer(Level::Easy)];
    client.propose(Proposal { first: Some(first), ..Proposal::new(terms, seats) }).await.unwrap();
    client.read().await;
}

#[tokio::test]
async fn a_rematch_counts_against_the_cap_on_open_matches_and_a_restart_does_not() {
    let mut config = Config::default();
    config.limits.open_matches_per_player = 1;
    let world = World::new(config).await;
    let (mut ann, mut ann_again) = (world.member("ann").await, world.member("ann").await);
    let terms = Terms::standard(GameKind::Dots);
    play_computer(&mut ann, terms, First::Me).await;
    ann.act(TableCommand::Resign).await.unwrap();
    play_computer(&mut ann_again, terms, First::Me).await;

    let refusal = ann.act(TableCommand::Rematch).await.unwrap_err();
    assert_eq!(refusal.code, ErrorCode::LimitReached);
    ann_again.act(TableCommand::Restart(Restart::Match)).await.unwrap();
    assert_eq!(world.sizes().await["open_matches"], 1);
}

#[tokio::test]
async fn a_guest_keeps_their_seat_when_their_last_session_leaves() {
    let world = World::new(Config::default()).await;
    let mut before = world.guest(1).await;
    play_computer(&mut before, Terms::standard(GameKind::Dots), First::Me).await;
    let player = before.player.id;
    let mut after = world.guest(1).await;
    drop(before);
    after.resume().await;
    assert!(after.state().await.is_your_turn());
    drop(after);
    assert_eq!(world.lobby.read(move |it| it.matches_of(player)).await.unwrap().len(), 1);
}

#[test]
fn the_toss_can_still_be_called_after_a_restart() {
    on_paused_time(async {
        let world = World::new(Config::default()).await;
        let mut ann = world.member_at("ann", Pace::Followable).await;
        play_computer(&mut ann, Terms { to: 3, ..Terms::standard(GameKind::Dots) }, First::Toss).await;
        ann.act(TableCommand::Restart(Restart::Round)).await.unwrap();
        ann.act(TableCommand::Call(Coin::Heads)).await.unwrap();
        assert!(ann.state().await.turn().is_some());
    });
}

#[tokio::test]
async fn a_player_who_has_resigned_has_no_say_in_a_draw() {
    let world = World::new(Config::default()).await;
    let mut ann = world.member("ann").await;
    let mut bob = world.member("bob").await;
    let mut cleo = world.member("cleo").await;
    let invited = |client: &Client| SeatWish::Invited(client.player.name.clone());
    let seats = vec![SeatWish::Me { mark: None }, invited(&bob), invited(&cleo)];
    let proposal = Proposal::new(Terms::standard(GameKind::Dots), seats);
    ann.propose(proposal).await.unwrap();
    bob.accept().await.unwrap();
    cleo.accept().await.unwrap();
    for client in [&mut ann, &mut bob, &mut cleo] {
        client.read().await;
    }

    cleo.act(TableCommand::Resign).await.unwrap();
    ann.act(TableCommand::OfferDraw).await.unwrap();
    assert_eq!(cleo.act(TableCommand::Decline).await.unwrap_err().code, ErrorCode::NotAllowed);
    bob.act(TableCommand::OfferDraw).await.unwrap();
    assert_eq!(ann.outcome().await.unwrap().reason, Reason::Agreed);
}

#[tokio::test]
async fn every_state_of_a_stalled_table_comes_with_the_reason() {
    let is_trouble = |event: &Event| matches!(event, Event::Notice(it) if it.kind == NoticeKind::Trouble);
    let is_told = |client: &Client| client.events.last().is_some_and(is_trouble);
    let world = World::new(Config::default()).await;
    let (mut ann, mut latecomer) = (world.member("ann").await, world.member("ann").await);
    play_computer(&mut ann, Terms::standard(GameKind::Dots), First::Me).await;
    world.store.clone().close().await;
    ann.act(TableCommand::Move("a1b1".to_owned())).await.unwrap_err();
    assert!(is_told(&ann));
    ann.act(TableCommand::Board).await.unwrap();
    assert!(is_told(&ann));
    latecomer.resume().await;
    assert!(is_told(&latecomer));
}
