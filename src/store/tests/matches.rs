use super::*;
use crate::protocol::{Clock, JoinCode, SeatKind};
use crate::store::StoredMatch;

#[tokio::test]
async fn a_match_comes_back_exactly() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let mut setup =
        setup(&[Owner::Account(ann), store.guest().await, Owner::Computer(Level::Hard), Owner::Account(ann)]);
    setup.seats[0].name = name("ann");
    setup.seats[3].local = true;
    setup.terms.clock = Some(Clock { seconds: 180, increment: 2 });
    setup.terms = Terms { to: 3, keep_start: true, private: true, ..setup.terms };
    setup.tossed = true;
    setup.join_code = Some(JoinCode::random());
    let first = step(0, &["deal", "a \"quoted\" \\ line\nof 字"]);
    let second = Progress { turn: Some(Seat::new(1)), last_move: Uptime(77), ..step(2, &["5"]) };
    let mut log = [first.lines.clone(), second.lines.clone()].concat();
    store.create_match(&setup, first).await.unwrap();
    store.record(setup.id, second).await.unwrap();

    let store = store.reopened().await;
    let expected = StoredMatch { setup: setup.clone(), log: log.clone(), summary: None };
    assert_eq!(store.load_match(setup.id).await.unwrap(), Some(expected));
    let expected = Unfinished { setup: setup.clone(), turn: Some(Seat::new(1)), last_move: Uptime(77) };
    assert_eq!(store.unfinished().await.unwrap(), [expected]);

    let last = last_step(3, ending(4, Some(2)));
    log.extend(last.lines.clone());
    store.record(setup.id, last).await.unwrap();
    let stored = store.load_match(setup.id).await.unwrap().unwrap();
    assert_eq!((stored.setup, stored.log), (setup, log));
    let summary = stored.summary.unwrap();
    assert_eq!((summary.outcome.winner, summary.score), (Some(Seat::new(2)), vec![0, 0, 1, 0]));
    assert_eq!(store.unfinished().await.unwrap(), []);
    assert_eq!(store.rows("log_lines").await, 0);
    assert_eq!(store.load_match(MatchId::random()).await.unwrap(), None);
}

#[tokio::test]
async fn a_match_that_ends_with_an_empty_log_can_be_loaded() {
    let store = Scratch::new();
    let id = store.begin(&[store.guest().await, store.guest().await]).await.id;
    store.record(id, Progress { ending: Some(ending(2, None)), ..Progress::default() }).await.unwrap();
    assert_eq!(store.load_match(id).await.unwrap().unwrap().log, []);
}

#[tokio::test]
async fn a_step_that_does_not_follow_on_is_refused() {
    let store = Scratch::new();
    let id = store.begin(&[store.guest().await, store.guest().await]).await.id;
    store.record(id, step(0, &["1"])).await.unwrap();
    for index in [0, 2] {
        assert!(matches!(store.record(id, step(index, &["2"])).await, Err(StoreError::OutOfStep)));
    }
    assert!(matches!(store.record(MatchId::random(), step(0, &["1"])).await, Err(StoreError::OutOfStep)));
    assert_eq!(store.load_match(id).await.unwrap().unwrap().log.len(), 1);
}

#[tokio::test]
async fn a_result_is_counted_once() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    let id = store.begin(&[Owner::Account(ann), Owner::Account(bob)]).await.id;
    let end = |index| store.record(id, last_step(index, ending(2, Some(0))));
    let (first, twin, later) = tokio::join!(end(0), end(0), end(1));
    assert!(twin.is_err() && later.is_err());

    let changes = first.unwrap();
    let points: Vec<_> = changes.iter().map(|change| (change.before.points, change.after.points)).collect();
    assert_eq!(points, [(1500, 1662), (1500, 1338)]);
    assert_eq!(store.load_match(id).await.unwrap().unwrap().summary.unwrap().outcome.ratings, changes);
    assert_eq!(store.profile(ann, None).await.unwrap().games[0].record, record(1, 0, 0));
    assert_eq!(store.history(bob, None, Paging::default()).await.unwrap().items.len(), 1);
}

#[tokio::test]
async fn seats_follow_renames() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let guest = store.guest().await;
    let id = store.begin(&[Owner::Account(ann), guest]).await.id;
    store.rename(ann, name("anna")).await.unwrap();
    store.rename(guest.player().unwrap(), name("gus")).await.unwrap();
    let seats = store.load_match(id).await.unwrap().unwrap().setup.seats;
    assert_eq!([seats[0].name.as_str(), seats[1].name.as_str()], ["anna", "gus"]);
}

#[tokio::test]
async fn a_result_waits_until_it_is_seen() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    let older = store.beats(ann, bob).await;
    let newer = store.beats(bob, ann).await;
    let unseen = async |account| -> Vec<_> {
        store
            .unseen(account)
            .await
            .unwrap()
            .iter()
            .map(|found| (found.id, found.own_seat.unwrap().index()))
            .collect()
    };
    assert_eq!(unseen(ann).await, [(newer, 1), (older, 0)]);
    store.mark_seen(ann, Some(newer)).await.unwrap();
    assert_eq!(unseen(ann).await, [(older, 0)]);
    assert_eq!(unseen(bob).await.len(), 2);
    store.mark_seen(bob, None).await.unwrap();
    assert_eq!(unseen(bob).await, []);
}

#[tokio::test]
async fn history_is_paged_in_the_order_of_endings_and_hides_private_matches() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    let cleo = store.member("cleo").await;
    let slow = store.begin(&[Owner::Account(ann), store.guest().await]).await.id;
    let quick = store.beats(ann, cleo).await;
    let mut private = setup(&[Owner::Account(ann), Owner::Account(bob)]);
    private.terms.private = true;
    store.finish(&private, ending(2, None)).await;
    store.record(slow, last_step(0, ending(2, Some(1)))).await.unwrap();

    let page = async |asker, number| {
        let page = store.history(ann, asker, Paging { limit: 2, number }).await.unwrap();
        (page.items.iter().map(|summary| summary.id).collect::<Vec<_>>(), page.more)
    };
    for asker in [ann, bob] {
        assert_eq!(page(Some(asker), 1).await, (vec![slow, private.id], true));
        assert_eq!(page(Some(asker), 2).await, (vec![quick], false));
    }
    for asker in [None, Some(cleo)] {
        assert_eq!(page(asker, 1).await, (vec![slow, quick], false));
    }
    assert_eq!(page(None, usize::MAX).await, (vec![], false));
}

#[tokio::test]
async fn a_removed_guest_keeps_their_name_in_an_opponents_history_and_leaves_nothing_else() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let absent = store.guest().await;
    let busy = store.guest().await;
    let anns = store.play(&[Owner::Account(ann), absent], None).await;
    let solo = store.play(&[absent, Owner::Computer(Level::Easy)], Some(0)).await;
    store.begin(&[busy, Owner::Computer(Level::Easy)]).await;

    let [guest] = store.absent_guests(store.now()).await.unwrap()[..] else {
        panic!("one has a match in play")
    };
    assert!(store.remove_absent_guest(guest).await.unwrap());
    let seat = store.load_match(anns).await.unwrap().unwrap().setup.seats.remove(1);
    assert_eq!((seat.owner, seat.name), (absent, name("seat1")));
    assert_eq!((store.load_match(solo).await.unwrap(), store.rows("guests").await), (None, 1));
}

#[tokio::test]
async fn deleting_an_account_leaves_opponents_histories_whole() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    let shared = store.beats(ann, bob).await;
    for _ in 0..super::super::registration::DELETED_AT_ONCE + 5 {
        store.play(&[Owner::Account(bob), Owner::Computer(Level::Easy)], Some(0)).await;
    }
    let unfinished = store.begin(&[Owner::Account(ann), Owner::Account(bob)]).await.id;
    let before = store.profile(ann, None).await.unwrap().games;
    store.delete_account(bob).await.unwrap();

    assert_eq!(store.account_by_key("bob").await.unwrap(), None);
    assert!(store.member("bob").await > bob, "an id is never reused");
    let history = store.history(ann, None, Paging::default()).await.unwrap().items;
    assert_eq!((history[0].id, history[0].outcome.ratings.len()), (shared, 2));
    assert_eq!((&history[0].seats[1].name, history[0].seats[1].kind), (&Name::deleted(), SeatKind::Member));
    assert_eq!(store.profile(ann, None).await.unwrap().games, before);
    assert_eq!((store.rows("results").await, store.rows("rivals").await), (1, 0));
    assert_eq!(
        store.leaders(GAME, Among::Everybody, Paging::default(), None).await.unwrap().rows.items.len(),
        1
    );

    assert_eq!(store.load_match(unfinished).await.unwrap().unwrap().setup.seats[1].owner, Owner::Deleted);
    assert_eq!(store.record(unfinished, last_step(0, ending(2, Some(0)))).await.unwrap(), []);
    store.delete_account(ann).await.unwrap();
    assert_eq!(store.rows("matches").await, 0);
}
