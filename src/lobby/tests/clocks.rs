//! Clocks, claims, expiry and the computer's pauses.

use super::*;
use crate::games::Seat;
use crate::protocol::{Clock, Coin, ErrorCode, ROUND_PAUSE, Reason, Toss, WithdrawnReason};
use crate::store::Letter;

pub(super) const DAY: u64 = 24 * 60 * 60;

pub(super) fn untimed() -> Terms {
    Terms::standard(GameKind::TicTacToe)
}

pub(super) fn timed(seconds: u32, increment: u32) -> Terms {
    Terms { clock: Some(Clock { seconds, increment }), ..untimed() }
}

pub(super) async fn seconds(count: u64) {
    pass_time(Duration::from_secs(count)).await;
}

/// ann and bob have each moved once, and ann is to move.
pub(super) async fn under_way(config: Config, terms: Terms) -> (World, Client, Client) {
    let world = World::new(config).await;
    let mut ann = world.member("ann").await;
    let mut bob = world.member("bob").await;
    ann.challenge(&mut bob, terms).await;
    ann.play("1").await;
    bob.play("4").await;
    (world, ann, bob)
}

pub(super) async fn clocks(client: &mut Client) -> Vec<u64> {
    client.state().await.seats.iter().map(|seat| seat.time_left.unwrap().as_secs()).collect()
}

pub(super) fn result(outcome: Option<Outcome>) -> Option<(Option<usize>, Reason)> {
    outcome.map(|outcome| (outcome.winner.map(Seat::index), outcome.reason))
}

#[test]
fn a_move_costs_its_time_and_earns_the_increment() {
    on_paused_time(async {
        let (_world, mut ann, _bob) = under_way(Config::default(), timed(60, 3)).await;
        seconds(20).await;
        ann.play("2").await;
        assert_eq!(clocks(&mut ann).await, [46, 63]);
    });
}

#[test]
fn an_absent_players_clock_runs_out() {
    on_paused_time(async {
        let (_world, ann, mut bob) = under_way(Config::default(), timed(60, 0)).await;
        drop(ann);
        seconds(59).await;
        assert_eq!(bob.outcome().await, None);
        seconds(2).await;
        assert_eq!(result(bob.outcome().await), Some((Some(1), Reason::Timeout)));
        assert_eq!(bob.outcome().await.unwrap().ratings.len(), 2);
    });
}

#[test]
fn a_flag_falls_at_a_table_that_has_gone_to_sleep() {
    on_paused_time(async {
        let (world, ann, bob) = under_way(Config::default(), timed(60, 0)).await;
        let account = bob.player.id;
        drop((ann, bob));
        seconds(30).await;
        let sizes = world.sizes().await;
        assert_eq!((sizes["tables"], sizes["open_matches"]), (0, 1));
        seconds(31).await;
        assert_eq!(world.store.unseen(account).await.unwrap()[0].outcome.reason, Reason::Timeout);
    });
}

#[test]
fn time_spent_down_is_charged_to_nobody() {
    on_paused_time(async {
        let (world, ann, bob) = under_way(Config::default(), timed(60, 0)).await;
        drop((ann, bob));
        seconds(20).await;
        let world = world.restart_after(Duration::from_secs(3600)).await;
        let mut ann = world.member("ann").await;
        ann.resume().await;
        ann.play("2").await;
        assert_eq!(clocks(&mut ann).await, [40, 60]);
    });
}

#[test]
fn clocks_stop_while_a_full_screen_shows_how_the_round_ended() {
    on_paused_time(async {
        let world = World::new(Config::default()).await;
        let mut ann = world.member_at("ann", Pace::Followable).await;
        let mut bob = world.member("bob").await;
        ann.challenge(&mut bob, Terms { to: 3, ..timed(60, 0) }).await;
        for (own, reply) in [("1", "4"), ("2", "5")] {
            ann.play(own).await;
            bob.play(reply).await;
        }
        ann.play("3").await;
        pass_time(ROUND_PAUSE + Duration::from_secs(1)).await;
        bob.play("5").await;
        assert_eq!(clocks(&mut bob).await, [60, 59]);
    });
}

#[test]
fn the_waiting_player_can_claim_after_fourteen_days() {
    on_paused_time(async {
        let (_world, mut ann, mut bob) = under_way(Config::default(), untimed()).await;
        assert_eq!(bob.state().await.claim.map(|(seat, _)| seat), Some(Seat::FIRST));
        tokio::time::advance(Duration::from_secs(14 * DAY - 1)).await;
        assert_eq!(bob.act(TableCommand::Claim).await.unwrap_err().code, ErrorCode::NotYet);
        seconds(1).await;
        assert_eq!(ann.act(TableCommand::Claim).await.unwrap_err().code, ErrorCode::NotAllowed);
        bob.act(TableCommand::Claim).await.unwrap();
        assert_eq!(result(ann.outcome().await), Some((Some(1), Reason::Abandoned)));
    });
}

#[test]
fn a_guests_ten_minutes_run_on_while_the_table_sleeps() {
    on_paused_time(async {
        let world = World::new(Config::default()).await;
        let mut ann = world.member("ann").await;
        let mut guest = world.guest(1).await;
        ann.challenge(&mut guest, untimed()).await;
        ann.play("1").await;
        guest.play("4").await;
        ann.play("2").await;
        drop((ann, guest));
        seconds(599).await;
        let mut ann = world.member("ann").await;
        ann.resume().await;
        assert_eq!(ann.act(TableCommand::Claim).await.unwrap_err().code, ErrorCode::NotYet);
        seconds(1).await;
        ann.act(TableCommand::Claim).await.unwrap();
        assert_eq!(result(ann.outcome().await), Some((Some(0), Reason::Abandoned)));
    });
}

#[test]
fn a_forgotten_match_expires_against_whoever_was_to_move() {
    on_paused_time(async {
        let mut config = Config::default();
        config.play.forget_days = 0.125;
        let (world, ann, bob) = under_way(config, untimed()).await;
        let account = ann.player.id;
        drop((ann, bob));
        seconds(DAY / 8 - 1).await;
        assert_eq!(world.sizes().await["open_matches"], 1);
        seconds(2).await;
        let outcome = world.store.unseen(account).await.unwrap().pop().map(|summary| summary.outcome);
        assert_eq!(result(outcome), Some((Some(1), Reason::Abandoned)));
    });
}

#[test]
fn both_sides_hear_when_an_invitation_expires() {
    on_paused_time(async {
        let world = World::new(Config::default()).await;
        let mut ann = world.member("ann").await;
        let mut bob = world.member("bob").await;
        let seats = vec![SeatWish::Me { mark: None }, SeatWish::Invited(bob.player.name.clone())];
        ann.propose(Proposal::new(untimed(), seats)).await.unwrap();
        pass_time(world.config.get().play.invitation_life() + Duration::from_secs(1)).await;
        for client in [&mut ann, &mut bob] {
            client.read().await;
            let last = client.events.last();
            assert!(
                matches!(last, Some(Event::Withdrawn(it)) if it.reason == WithdrawnReason::Expired),
                "{last:?}"
            );
        }
        assert_eq!(bob.accept().await.unwrap_err().code, ErrorCode::NoInvitation);
    });
}

async fn against_computer(world: &World, pace: Pace, first: First) -> Client {
    let mut ann = world.member_at("ann", pace).await;
    let seats = vec![SeatWish::Me { mark: None }, SeatWish::Computer(Level::Easy)];
    ann.propose(Proposal { first: Some(first), ..Proposal::new(untimed(), seats) }).await.unwrap();
    ann.read().await;
    ann
}

#[test]
fn the_computer_pauses_only_for_a_player_who_wants_to_follow() {
    on_paused_time(async {
        for (pace, moves_at_once) in [(Pace::Brisk, 1), (Pace::Followable, 0)] {
            let world = World::new(Config::default()).await;
            let mut ann = against_computer(&world, pace, First::Them).await;
            pass_time(Duration::from_millis(5)).await;
            assert_eq!(ann.state().await.view.move_count(), moves_at_once);
            seconds(1).await;
            assert_eq!(ann.state().await.view.move_count(), 1);
        }
    });
}

#[test]
fn the_coin_shows_the_call_exactly_when_the_caller_starts() {
    on_paused_time(async {
        let world = World::new(Config::default()).await;
        for _ in 0..16 {
            let mut ann = against_computer(&world, Pace::Followable, First::Toss).await;
            assert_eq!(
                ann.act(TableCommand::Move("5".to_owned())).await.unwrap_err().code,
                ErrorCode::NotYourTurn
            );
            ann.act(TableCommand::Call(Coin::Tails)).await.unwrap();
            let state = ann.state().await;
            let Some(Toss::Landed { coin, .. }) = state.toss else { panic!("{:?}", state.toss) };
            assert_eq!(coin == Coin::Tails, state.is_your_turn());
            ann.act(TableCommand::Resign).await.unwrap();
        }
    });
}

#[test]
fn the_server_calls_for_a_player_who_does_not() {
    on_paused_time(async {
        let world = World::new(Config::default()).await;
        let mut ann = against_computer(&world, Pace::Followable, First::Toss).await;
        seconds(11).await;
        assert!(ann.state().await.turn().is_some());
    });
}

#[test]
fn an_open_table_waits_five_minutes_for_its_host_who_is_then_told_that_it_has_closed() {
    on_paused_time(async {
        let world = World::new(Config::default()).await;
        let ann = world.member_at("ann", Pace::Followable).await;
        let id = ann.player.id;
        ann.propose(Proposal::new(untimed(), vec![SeatWish::Me { mark: None }, SeatWish::Open]))
            .await
            .unwrap();
        drop(ann);
        seconds(299).await;
        assert_eq!(world.sizes().await["invitations"], 1);
        seconds(2).await;
        assert_eq!(world.sizes().await["invitations"], 0);
        world.lobby.wait_for_writes().await.unwrap();
        let letters = world.store.take_mail(id).await.unwrap();
        assert!(matches!(&letters[..], [Letter::Notice(notice)] if notice.text.contains("has closed")));
    });
}

#[test]
fn a_result_draws_a_player_back_for_half_an_hour() {
    on_paused_time(async {
        let (world, ann, mut bob) = under_way(Config::default(), untimed()).await;
        let player = ann.player.id;
        drop(ann);
        bob.act(TableCommand::Resign).await.unwrap();
        let awaiting = async || world.lobby.read(move |it| it.interrupted_result(player)).await.unwrap();
        seconds(29 * 60).await;
        assert_eq!(awaiting().await, Some(bob.state().await.id));
        seconds(2 * 60).await;
        assert_eq!(awaiting().await, None);
    });
}
