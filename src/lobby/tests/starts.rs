//! Matches that start at an awkward moment.

use super::*;
use crate::lobby::whereabouts::RESULT_READING_TIME;
use crate::protocol::{Clock, ErrorCode, QuickTerms, Stakes};
use crate::scoresheet::Origin;

fn timed() -> Terms {
    Terms { clock: Some(Clock { seconds: 60, increment: 0 }), ..Terms::standard(GameKind::TicTacToe) }
}

fn with(terms: Terms, other: SeatWish) -> Proposal {
    Proposal::new(terms, vec![SeatWish::Me { mark: None }, other])
}

fn invited(client: &Client) -> SeatWish {
    SeatWish::Invited(client.player.name.clone())
}

async fn open_table(host: &Client) -> Matchmaking {
    let opened = host.propose(with(Terms::standard(GameKind::Dots), SeatWish::Open)).await;
    let Ok(Answer::Opened { code, .. }) = opened else { panic!("{opened:?}") };
    Matchmaking::Join(code)
}

#[tokio::test]
async fn every_way_of_starting_stores_its_origin_and_stakes() {
    let world = World::new(Config::default()).await;
    let mut ann = world.member("ann").await;
    let mut bob = world.member("bob").await;
    let guest = world.guest(1).await;
    let stored = async |client: &mut Client| {
        let setup = world.store.load_match(client.state().await.id).await.unwrap().unwrap().setup;
        assert_eq!(client.state().await.terms.stakes, setup.terms.stakes);
        (setup.origin, setup.terms.stakes)
    };
    ann.propose(with(timed(), SeatWish::Computer(Level::Easy))).await.unwrap();
    assert_eq!(stored(&mut ann).await, (Origin::Solo, Stakes::Computer));
    guest.lobby.ask(open_table(&ann).await).await.unwrap();
    assert_eq!(stored(&mut ann).await, (Origin::OpenTable, Stakes::Casual));
    for client in [&ann, &bob] {
        client.lobby.ask(Matchmaking::Quick(QuickTerms::standard(GameKind::Dots))).await.unwrap();
    }
    assert_eq!(stored(&mut ann).await, (Origin::QuickMatch, Stakes::Rated));
    ann.act(TableCommand::Abort).await.unwrap();
    ann.challenge(&mut bob, timed()).await;
    assert_eq!(stored(&mut ann).await, (Origin::Invitation, Stakes::Rated));
    ann.act(TableCommand::Resign).await.unwrap();
    ann.act(TableCommand::Rematch).await.unwrap();
    bob.act(TableCommand::Rematch).await.unwrap();
    assert_eq!(stored(&mut ann).await, (Origin::Rematch, Stakes::Rated));
}

#[test]
fn a_quick_match_waits_for_the_end_of_a_timed_one() {
    on_paused_time(async {
        let world = World::new(Config::default()).await;
        let mut ann = world.member("ann").await;
        let mut bob = world.member("bob").await;
        let mut cleo = world.member("cleo").await;
        ann.challenge(&mut bob, timed()).await;
        for client in [&ann, &cleo] {
            client.lobby.ask(Matchmaking::Quick(QuickTerms::standard(GameKind::Dots))).await.unwrap();
        }
        pass_time(Duration::from_secs(20)).await;
        bob.act(TableCommand::Resign).await.unwrap();
        pass_time(RESULT_READING_TIME - Duration::from_secs(1)).await;
        assert_eq!(ann.state().await.terms.game, GameKind::TicTacToe);

        pass_time(Duration::from_secs(3)).await;
        assert_eq!(ann.state().await.id, cleo.state().await.id);
        assert_eq!(world.sizes().await["seeks"], 0);
    });
}

#[tokio::test]
async fn a_second_clock_does_not_start_on_somebody_who_is_playing_against_one() {
    let world = World::new(Config::default()).await;
    let mut ann = world.member("ann").await;
    let mut bob = world.member("bob").await;
    let cleo = world.member("cleo").await;
    ann.challenge(&mut bob, timed()).await;
    ann.propose(with(timed(), invited(&cleo))).await.unwrap();
    assert_eq!(cleo.accept().await.unwrap_err().code, ErrorCode::NotYet);
    ann.act(TableCommand::Resign).await.unwrap();
    cleo.accept().await.unwrap();
}

#[tokio::test]
async fn two_who_accept_during_one_commit_do_not_both_get_the_host() {
    let world = World::new(Config::default()).await;
    let ann = world.member("ann").await;
    let bob = world.member("bob").await;
    let cleo = world.member("cleo").await;
    for other in [&bob, &cleo] {
        ann.propose(with(timed(), invited(other))).await.unwrap();
    }
    let (first, second) = tokio::join!(bob.accept(), cleo.accept());
    assert!(first.is_ok() && second.is_err());
    let sizes = world.sizes().await;
    assert_eq!((sizes["open_matches"], sizes["invitations"]), (1, 0));
}

#[tokio::test]
async fn no_match_starts_for_an_account_that_is_being_deleted() {
    let world = World::new(Config::default()).await;
    let ann = world.member("ann").await;
    let bob = world.member("bob").await;
    let join = open_table(&ann).await;
    let join_again = open_table(&ann).await;
    ann.lobby.ask(Matchmaking::Quick(QuickTerms::standard(GameKind::Dots))).await.unwrap();

    let (frozen, tables) = world.lobby.freeze(ann.player.id).await.unwrap();
    assert_eq!(bob.lobby.ask(join).await.unwrap_err().code, ErrorCode::Unavailable);
    bob.lobby.ask(Matchmaking::Quick(QuickTerms::standard(GameKind::Dots))).await.unwrap();
    assert_eq!((tables.len(), world.sizes().await["open_matches"]), (0, 0));

    // The store refuses too, for an account that `link` removes without a freeze.
    drop(frozen);
    world.store.delete_account(ann.player.id).await.unwrap();
    assert_eq!(bob.lobby.ask(join_again).await.unwrap_err().code, ErrorCode::NoSuchPlayer);
    assert_eq!(world.store.unfinished().await.unwrap(), []);
}
