//! First moves, claims, take-backs, days for a move, excused time, and waits for those who misbehave.

use super::clocks::{DAY, clocks, result, seconds, timed, under_way, untimed};
use super::*;
use crate::protocol::{Clock, DeadlineKind, ErrorCode, QuickTerms, Reason, Restart};

async fn pair(terms: Terms) -> (World, Client, Client) {
    let world = World::new(Config::default()).await;
    let mut ann = world.member("ann").await;
    let mut bob = world.member("bob").await;
    ann.challenge(&mut bob, terms).await;
    (world, ann, bob)
}

async fn against_computer(world: &World, game: GameKind) -> Client {
    let mut ann = world.member("ann").await;
    let seats = vec![SeatWish::Me { mark: None }, SeatWish::Computer(Level::Easy)];
    ann.propose(Proposal { first: Some(First::Me), ..Proposal::new(Terms::standard(game), seats) })
        .await
        .unwrap();
    ann.read().await;
    ann
}

impl Client {
    async fn refused(&mut self, command: TableCommand) -> ErrorCode {
        self.act(command).await.unwrap_err().code
    }

    async fn deadline(&mut self) -> Option<DeadlineKind> {
        self.state().await.deadline.map(|deadline| deadline.kind)
    }

    async fn move_count(&mut self) -> usize {
        self.state().await.view.move_count()
    }

    /// Says whether a match started.
    async fn quick(&mut self, wanted: QuickTerms) -> bool {
        self.place = None;
        self.lobby.moved(Location::Lobby).await;
        self.lobby.ask(Matchmaking::Quick(wanted)).await.unwrap();
        self.read().await;
        self.place.is_some()
    }
}

#[test]
fn a_timed_match_is_aborted_if_either_side_makes_no_first_move() {
    on_paused_time(async {
        for ann_moves in [false, true] {
            let (_world, mut ann, mut bob) = pair(timed(300, 0)).await;
            if ann_moves {
                seconds(29).await;
                ann.play("5").await;
            }
            seconds(29).await;
            assert_eq!((bob.outcome().await, bob.deadline().await), (None, Some(DeadlineKind::FirstMove)));
            seconds(2).await;
            let outcome = ann.outcome().await.unwrap();
            assert_eq!((outcome.reason, outcome.counted), (Reason::Aborted, false));
        }
    });
}

#[test]
fn abort_works_until_both_have_moved() {
    on_paused_time(async {
        let (_world, mut ann, mut bob) = pair(untimed()).await;
        ann.play("5").await;
        ann.act(TableCommand::Abort).await.unwrap();
        assert_eq!(result(bob.outcome().await), Some((None, Reason::Aborted)));
        let (_world, mut ann, _bob) = under_way(Config::default(), untimed()).await;
        assert_eq!(ann.refused(TableCommand::Abort).await, ErrorCode::NotAllowed);
    });
}

#[test]
fn whoever_leaves_a_timed_match_can_be_claimed_against_unless_they_return() {
    on_paused_time(async {
        let (world, mut ann, bob) = under_way(Config::default(), timed(600, 0)).await;
        ann.play("9").await;
        drop(bob);
        seconds(39).await;
        assert_eq!(ann.refused(TableCommand::Claim).await, ErrorCode::NotYet);
        let mut bob = world.member("bob").await;
        bob.resume().await;
        seconds(2).await;
        assert_eq!(ann.refused(TableCommand::Claim).await, ErrorCode::NotAllowed);
        drop(bob);
        seconds(41).await;
        ann.act(TableCommand::Claim).await.unwrap();
        assert_eq!(result(ann.outcome().await), Some((Some(0), Reason::Abandoned)));
    });
}

#[test]
fn a_third_abort_makes_a_player_wait_to_be_paired() {
    on_paused_time(async {
        let world = World::new(Config::default()).await;
        let mut ann = world.member("ann").await;
        let mut bob = world.member("bob").await;
        let wanted = QuickTerms::standard(GameKind::Dots);
        for way_out in [TableCommand::Abort, TableCommand::Resign, TableCommand::Abort] {
            assert!(!bob.quick(wanted).await && ann.quick(wanted).await);
            bob.read().await;
            ann.act(way_out).await.unwrap();
        }
        assert!(!bob.quick(wanted).await && !ann.quick(wanted).await);
        seconds(58).await;
        assert_eq!(world.sizes().await["open_matches"], 0);
        seconds(4).await;
        assert_eq!(ann.state().await.outcome, None);
    });
}

#[test]
fn only_those_who_want_the_same_terms_and_stakes_are_paired() {
    on_paused_time(async {
        let world = World::new(Config::default()).await;
        let mut ann = world.member("ann").await;
        let mut bob = world.member("bob").await;
        let standard = QuickTerms::standard(GameKind::Dots);
        let bullet = Terms { clock: Some(Clock { seconds: 60, increment: 0 }), ..standard.terms };
        ann.quick(QuickTerms { rated: Some(true), ..standard }).await;
        assert!(!bob.quick(QuickTerms { terms: bullet, rated: None }).await);
        assert!(!bob.quick(QuickTerms { rated: Some(false), ..standard }).await);
        let mut guest = world.guest(1).await;
        assert!(guest.quick(standard).await);
        let terms = bob.state().await.terms;
        assert_eq!((terms.clock, terms.is_rated()), (standard.terms.clock, false));
        let mut cleo = world.member("cleo").await;
        assert!(cleo.quick(standard).await && ann.state().await.terms.is_rated());
    });
}

#[test]
fn whoever_misses_the_deadline_of_a_slow_match_loses() {
    on_paused_time(async {
        let (_world, mut ann, mut bob) =
            under_way(Config::default(), Terms { days: Some(2), ..untimed() }).await;
        tokio::time::advance(Duration::from_secs(2 * DAY - 1)).await;
        ann.play("2").await;
        tokio::time::advance(Duration::from_secs(2 * DAY - 1)).await;
        assert_eq!((bob.outcome().await, bob.deadline().await), (None, Some(DeadlineKind::Move)));
        seconds(2).await;
        assert_eq!(result(ann.outcome().await), Some((Some(0), Reason::Timeout)));
    });
}

#[test]
fn a_round_trip_is_excused_up_to_the_hosts_limit_and_gains_no_time() {
    on_paused_time(async {
        for (round_trip, took, charged) in
            [(300, 300, 0), (300, 1300, 1000), (900, 100, 0), (9000, 4000, 3000)]
        {
            let (_world, mut ann, _bob) = under_way(Config::default(), timed(60, 0)).await;
            ann.round_trip = Duration::from_millis(round_trip);
            pass_time(Duration::from_millis(took)).await;
            ann.play("2").await;
            let left = ann.state().await.seats[0].time_left.unwrap();
            assert_eq!(60_000 - left.as_millis(), charged, "{round_trip} ms away, {took} ms taken");
        }
    });
}

#[test]
fn a_clock_starts_when_the_move_is_shown() {
    on_paused_time(async {
        let (world, ann, mut bob) = under_way(Config::default(), timed(60, 0)).await;
        let other_writer = rusqlite::Connection::open(world.dir.path().join("parlor.db")).unwrap();
        other_writer.execute_batch("BEGIN IMMEDIATE").unwrap();
        let slow_commit = async {
            tokio::task::yield_now().await;
            tokio::task::yield_now().await;
            tokio::time::advance(Duration::from_secs(5)).await;
            drop(other_writer);
        };
        tokio::join!(ann.send(TableCommand::Move("2".to_owned())), slow_commit).0.unwrap();
        seconds(1).await;
        bob.play("5").await;
        assert_eq!(clocks(&mut bob).await, [60, 59]);
    });
}

#[test]
fn after_a_restart_a_clock_waits_a_minute_for_its_player() {
    on_paused_time(async {
        for (away, outcome) in [(12, None), (68, None), (71, Some((Some(1), Reason::Timeout)))] {
            let (world, ann, bob) = under_way(Config::default(), timed(9, 0)).await;
            drop((ann, bob));
            let world = world.restart_after(Duration::from_secs(5)).await;
            let mut bob = world.member("bob").await;
            bob.resume().await;
            assert_eq!(bob.deadline().await, Some(DeadlineKind::Return));
            seconds(away).await;
            assert_eq!(result(bob.outcome().await), outcome, "after {away} s");
            if outcome.is_none() {
                let mut ann = world.member("ann").await;
                ann.resume().await;
                ann.play("2").await;
                assert_eq!(clocks(&mut ann).await, [9 - away.saturating_sub(60), 9]);
            }
        }
    });
}

#[test]
fn after_a_restart_the_claim_comes_when_its_countdown_said() {
    on_paused_time(async {
        let (world, ann, bob) = under_way(Config::default(), timed(600, 0)).await;
        drop((ann, bob));
        let world = world.restart_after(Duration::ZERO).await;
        let mut bob = world.member("bob").await;
        bob.resume().await;
        seconds(99).await;
        assert_eq!(bob.refused(TableCommand::Claim).await, ErrorCode::NotYet);
        seconds(2).await;
        bob.act(TableCommand::Claim).await.unwrap();
    });
}

#[test]
fn a_take_back_takes_the_increments_too() {
    on_paused_time(async {
        let (_world, mut ann, mut bob) = under_way(Config::default(), timed(60, 30)).await;
        ann.act(TableCommand::Undo).await.unwrap();
        bob.act(TableCommand::Undo).await.unwrap();
        assert_eq!(clocks(&mut ann).await, [60, 60]);
    });
}

#[test]
fn whoever_has_seen_their_cards_and_makes_no_first_move_loses() {
    on_paused_time(async {
        let (_world, _ann, mut bob) = pair(QuickTerms::standard(GameKind::Three).terms).await;
        seconds(31).await;
        assert_eq!(result(bob.outcome().await), Some((Some(1), Reason::Timeout)));
    });
}

#[test]
fn a_take_back_between_people_needs_consent_and_survives_a_restart() {
    on_paused_time(async {
        let (world, mut ann, mut bob) = under_way(Config::default(), untimed()).await;
        ann.act(TableCommand::Undo).await.unwrap();
        assert_eq!(ann.move_count().await, 2);
        bob.act(TableCommand::Undo).await.unwrap();
        assert_eq!(ann.move_count().await, 0, "ann's turn, and bob's since");
        ann.play("9").await;
        ann.act(TableCommand::Undo).await.unwrap();
        bob.play("1").await;
        assert_eq!(ann.state().await.offer, None, "a move ends the request");
        drop((ann, bob));

        let world = world.restart_after(Duration::ZERO).await;
        let mut ann = world.member("ann").await;
        ann.resume().await;
        let state = ann.state().await;
        let moves: Vec<_> = state.view.history().iter().map(|(_, play)| play.to_string()).collect();
        assert_eq!((moves.join(" "), state.hinted), ("9 1".to_owned(), false));
    });
}

#[tokio::test]
async fn a_take_back_against_the_computer_is_at_once_and_counts_as_help() {
    let world = World::new(Config::default()).await;
    let mut ann = against_computer(&world, GameKind::TicTacToe).await;
    assert_eq!(ann.refused(TableCommand::Undo).await, ErrorCode::NotAllowed);
    ann.play("5").await;
    ann.act(TableCommand::Undo).await.unwrap();
    let state = ann.state().await;
    assert_eq!((state.view.move_count(), state.hinted, state.is_your_turn()), (0, true, true));
}

#[test]
fn a_take_back_never_crosses_a_card_that_has_been_seen() {
    on_paused_time(async {
        let (_world, mut ann, mut bob) = pair(Terms { to: 7, ..Terms::standard(GameKind::Three) }).await;
        ann.play("1").await;
        ann.act(TableCommand::Undo).await.unwrap();
        bob.act(TableCommand::Undo).await.unwrap();
        assert_eq!(ann.move_count().await, 0);
        ann.play("2").await;
        ann.play("h").await;
        assert_eq!(ann.refused(TableCommand::Undo).await, ErrorCode::NotAllowed);
    });
}

#[test]
fn a_deal_that_has_been_seen_counts() {
    on_paused_time(async {
        let (_world, mut ann, mut bob) = pair(Terms::standard(GameKind::Three)).await;
        assert_eq!(bob.refused(TableCommand::Abort).await, ErrorCode::NotAllowed);
        bob.act(TableCommand::Resign).await.unwrap();
        assert_eq!(ann.outcome().await.unwrap().ratings.len(), 2);

        let world = World::new(Config::default()).await;
        let mut ann = against_computer(&world, GameKind::Three).await;
        for what in [Restart::Round, Restart::Match] {
            ann.act(TableCommand::Restart(what)).await.unwrap();
        }
        let ladder = world.store.ladder(ann.player.id, GameKind::Three).await.unwrap();
        assert_eq!(ladder.records[0].1.record.losses, 2);
    });
}

#[test]
fn a_refused_offer_or_invitation_backs_off() {
    on_paused_time(async {
        let (_world, mut ann, mut bob) = under_way(Config::default(), untimed()).await;
        ann.act(TableCommand::Resign).await.unwrap();
        for wait in [10, 20, 40] {
            ann.act(TableCommand::Rematch).await.unwrap();
            bob.act(TableCommand::Decline).await.unwrap();
            let refusal = ann.act(TableCommand::Rematch).await.unwrap_err();
            assert_eq!(refusal.retry_after, Some(Duration::from_secs(wait)));
            seconds(wait).await;
        }

        let seats = vec![SeatWish::Me { mark: None }, SeatWish::Invited(bob.player.name.clone())];
        let invitation = Proposal::new(untimed(), seats);
        for _ in 0..2 {
            ann.propose(invitation.clone()).await.unwrap();
            bob.lobby.ask(Matchmaking::Decline { from: None, message: None }).await.unwrap();
        }
        assert_eq!(ann.propose(invitation.clone()).await.unwrap_err().code, ErrorCode::NotYet);
        seconds(20).await;
        ann.propose(invitation).await.unwrap();
    });
}
