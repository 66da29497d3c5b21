use super::*;
use crate::learning::{Day, Puzzle, PuzzleResult};
use crate::protocol::{GameProfile, Leaders, LevelRecord, PuzzleMode, Rating};

const HARD: Owner = Owner::Computer(Level::Hard);

async fn records(store: &Store, id: PlayerId) -> GameProfile {
    store.profile(id, None).await.unwrap().games.swap_remove(0)
}

fn ranking(leaders: &Leaders) -> Vec<(usize, &str)> {
    leaders.rows.items.iter().map(|leader| (leader.rank.unwrap(), leader.name.as_str())).collect()
}

#[tokio::test]
async fn each_kind_of_match_goes_on_its_own_record() {
    let store = Scratch::new();
    let id = store.member("ann").await;
    let ann = Owner::Account(id);
    let bob = Owner::Account(store.member("bob").await);
    let blank = records(&store, id).await;

    store.finish(&with_first_seat_local(&[ann, ann]), ending(2, Some(1))).await;
    assert_eq!(store.unseen(id).await.unwrap()[0].own_seat, Some(Seat::new(1)));
    store.finish(&with_first_seat_local(&[ann, bob]), ending(2, Some(0))).await;
    store.finish(&setup(&[ann, bob]), Ending { counted: false, ..ending(2, Some(0)) }).await;
    store.play(&[ann, HARD, HARD], Some(0)).await;
    store.finish(&setup(&[ann, HARD]), Ending { hinted: true, ..ending(2, None) }).await;
    assert_eq!(records(&store, id).await, blank);
    assert_eq!(store.history(id, None, Paging::default()).await.unwrap().items.len(), 5);

    store.play(&[ann, store.guest().await], Some(0)).await;
    store.play(&[bob, ann, HARD], None).await;
    store
        .finish(
            &setup(&[ann, bob, store.guest().await]),
            Ending { losers: vec![Seat::FIRST], ..ending(3, None) },
        )
        .await;
    store.play(&[HARD, ann], None).await;
    store.finish(&setup(&[ann, HARD]), Ending { hinted: true, ..ending(2, Some(1)) }).await;
    store.finish(&setup(&[ann, HARD]), Ending { hinted: true, ..ending(2, Some(0)) }).await;
    let restarted = store.begin(&[ann, HARD]).await.id;
    store.record(restarted, Progress { forfeit: true, ..step(0, &["restart"]) }).await.unwrap();
    let against_computer = vec![(Level::Hard, LevelRecord { record: record(0, 2, 1), helped: 1 })];
    assert_eq!(records(&store, id).await, GameProfile { casual: record(1, 1, 1), against_computer, ..blank });
}

#[tokio::test]
async fn streaks_and_the_graph_follow_rated_matches() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    let mut graph = Vec::new();
    for winner in [Some(0), Some(0), Some(0), None, Some(0), Some(1), Some(0), Some(0)] {
        let changes = store.finish(&setup(&[ann, bob].map(Owner::Account)), ending(2, winner)).await;
        assert_eq!(changes[0].before.points, graph.last().copied().unwrap_or(1500));
        graph.push(changes[0].after.points);
    }
    let profile = records(&store, ann).await;
    assert_eq!((profile.record, profile.streak, profile.best_streak), (record(6, 1, 1), 2, 3));
    assert_eq!(profile.graph, graph);
    let player = store.account_by_key("ann").await.unwrap().unwrap().player;
    assert_eq!(player.ratings, [(GAME, Rating { points: graph[7], provisional: true })]);
    assert_eq!(store.profile(bob, None).await.unwrap().rivals, [(name("ann"), record(1, 6, 1))]);
}

#[tokio::test]
async fn a_rating_settles_with_play_and_turns_provisional_after_years_away() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    for _ in 0..8 {
        store.beats(ann, bob).await;
        store.beats(bob, ann).await;
    }
    assert!(!records(&store, ann).await.rating.unwrap().provisional);
    store.sql("UPDATE ratings SET last_played = last_played - 2 * 365 * 86400000").await;
    assert!(records(&store, ann).await.rating.unwrap().provisional);
}

#[tokio::test]
async fn the_asker_is_always_among_the_rivals() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let once = store.member("once").await;
    store.beats(once, ann).await;
    for letter in "abcdef".chars() {
        let regular = store.member(&format!("regular-{letter}")).await;
        store.beats(ann, regular).await;
        store.beats(ann, regular).await;
    }
    let rivals = store.profile(ann, None).await.unwrap().rivals;
    assert_eq!(
        rivals.iter().map(|rival| rival.1).collect::<Vec<_>>(),
        [record(2, 0, 0); profile::RIVALS_SHOWN]
    );
    let rivals = store.profile(ann, Some(once)).await.unwrap().rivals;
    assert_eq!(rivals.last(), Some(&(name("once"), record(0, 1, 0))));
}

#[tokio::test]
async fn the_leaderboard_ranks_the_asker_on_any_page() {
    let store = Scratch::new();
    let mut ids = Vec::new();
    for player in ["ann", "bob", "cleo", "dev", "eve"] {
        ids.push(store.member(player).await);
    }
    store.edit_settings(ids[1], |settings| settings.bot = true).await.unwrap();
    store.beats(ids[1], ids[0]).await;
    store.beats(ids[3], ids[2]).await;

    let all = store.leaders(GAME, Among::Everybody, Paging::default(), None).await.unwrap();
    assert_eq!(ranking(&all), [(1, "bob"), (2, "dev"), (3, "ann"), (4, "cleo")]);
    assert_eq!((all.rows.items[0].bot, all.rows.items[0].record, all.you), (true, record(1, 0, 0), None));
    for (asker, row) in [ids[1], ids[3], ids[0], ids[2]].into_iter().zip(&all.rows.items) {
        for number in 1..=5 {
            let page = store
                .leaders(GAME, Among::Everybody, Paging { limit: 1, number }, Some(asker))
                .await
                .unwrap();
            assert_eq!((page.you.as_ref(), page.rows.more), (Some(row), number < 4));
        }
    }
    let newcomer =
        store.leaders(GAME, Among::Everybody, Paging::default(), Some(ids[4])).await.unwrap().you.unwrap();
    assert_eq!((newcomer.rank, newcomer.rating), (None, Some(Rating::UNRATED)));
    assert_eq!(
        store.leaders(GameKind::ALL[1], Among::Everybody, Paging::default(), None).await.unwrap().rows.items,
        []
    );
}

#[tokio::test]
async fn the_board_against_the_computer_ranks_winners_by_level_and_equal_records_alike() {
    let store = Scratch::new();
    let won = Some(0);
    let lost = Some(1);
    let easy = Level::Easy;
    let medium = Level::Medium;
    let hard = Level::Hard;
    let results: [(&str, &[_]); 6] = [
        ("ann", &[(hard, lost), (hard, None)]),
        ("bob", &[(easy, won), (easy, won), (easy, won)]),
        ("cleo", &[(medium, won), (easy, won), (hard, lost)]),
        ("dev", &[(easy, won), (medium, won)]),
        ("eve", &[(medium, won), (medium, lost)]),
        ("fay", &[(medium, won), (medium, won)]),
    ];
    let mut ids = Vec::new();
    for (player, matches) in results {
        let id = store.member(player).await;
        ids.push(id);
        for &(level, winner) in matches {
            store.play(&[Owner::Account(id), Owner::Computer(level)], winner).await;
        }
    }
    store.finish(&setup(&[Owner::Account(ids[0]), HARD]), Ending { hinted: true, ..ending(2, won) }).await;

    let board = store.computer_leaders(GAME, Paging::default(), Some(ids[0])).await.unwrap();
    assert_eq!(ranking(&board), [(1, "fay"), (2, "cleo"), (2, "dev"), (4, "eve"), (5, "bob")]);
    assert_eq!((board.rows.items[1].level, board.you), (Some(medium), None));
    let page = store.computer_leaders(GAME, Paging { limit: 2, number: 2 }, Some(ids[1])).await.unwrap();
    assert_eq!((ranking(&page), page.rows.more), (vec![(2, "dev"), (4, "eve")], true));
    assert_eq!(
        page.you.map(|you| (you.rank, you.level, you.record)),
        Some((Some(5), Some(easy), record(3, 0, 0)))
    );
    assert_eq!(store.ladder(ids[2], GAME).await.unwrap().beaten.highest(GAME), Some(medium));
}

#[tokio::test]
async fn pages_and_own_ranks_agree_with_a_plain_sort_after_any_results_and_deletions() {
    use rand::{RngExt, SeedableRng};

    let store = Scratch::new();
    let mut rng = rand::rngs::ChaCha12Rng::seed_from_u64(1);
    let mut ids = Vec::new();
    for number in 0..30 {
        ids.push(store.member(&format!("player{number}")).await);
    }
    for _ in 0..300 {
        let [one, other] = [(); 2].map(|()| Owner::Account(ids[rng.random_range(0..ids.len())]));
        let other = if one == other || rng.random() {
            Owner::Computer([Level::Easy, Level::Medium, Level::Hard][rng.random_range(0..3)])
        } else {
            other
        };
        store.play(&[one, other], [None, Some(0), Some(1)][rng.random_range(0..3)]).await;
    }
    for id in ids.drain(..4) {
        store.delete_account(id).await.unwrap();
    }
    // Several to a tier, on both sides of zero.
    store.sql("UPDATE ratings SET standing = round((rating - 1500) / 100, 1)").await;

    let by_rating = "SELECT account FROM ratings ORDER BY standing DESC, account";
    let by_record =
        "SELECT account FROM (SELECT *, max(instr('easy medium hard', kind)) AS height FROM records
                              WHERE wins > 0 AND kind NOT IN ('rated', 'casual') GROUP BY account)
         ORDER BY height DESC, wins DESC, draws DESC, losses, account";
    for sql in [by_rating, by_record] {
        let sorted: Vec<PlayerId> = store.read(|db| Ok(db.values(sql, [])?)).await.unwrap();
        assert!(sorted.len() > 15);
        for (number, id) in (1..).zip(sorted) {
            let page = Paging { limit: 1, number };
            let board = if sql == by_rating {
                store.leaders(GAME, Among::Everybody, page, Some(id)).await.unwrap()
            } else {
                store.computer_leaders(GAME, page, Some(id)).await.unwrap()
            };
            assert_eq!(board.rows.items, [board.you.unwrap()]);
        }
    }
    assert_eq!(store.rows("tiers WHERE players < 1").await, 0);
}

#[tokio::test]
async fn quick_wins_over_one_opponent_stop_paying() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    let pays = async |winner, quick| {
        let pair = setup(&[ann, bob].map(Owner::Account));
        !store.finish(&pair, Ending { quick, ..ending(2, Some(winner)) }).await.is_empty()
    };
    for expected in [true, true, true, false, false] {
        assert_eq!(pays(0, true).await, expected);
    }
    assert!(pays(0, false).await, "a match that was played out");
    assert!(!pays(1, true).await, "the loser has no free games");
    assert_eq!(records(&store, ann).await.record, record(6, 1, 0));
    store.sql("UPDATE rivals SET quick_wins_until = quick_wins_until - 86400000").await;
    assert!(pays(0, true).await, "a day later");

    let pair = [ann, store.member("cleo").await].map(Owner::Account);
    for expected in [true, true, true, false] {
        let agreed = Ending { quick: true, reason: Reason::Agreed, ..ending(2, None) };
        assert_eq!(!store.finish(&setup(&pair), agreed).await.is_empty(), expected);
    }
}

#[tokio::test]
async fn certainty_counts_on_the_leaderboard_and_bots_have_a_board_of_their_own() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    for _ in 0..8 {
        store.beats(ann, bob).await;
        store.beats(bob, ann).await;
    }
    let new = store.member("new").await;
    let stooge = store.member("stooge").await;
    for _ in 0..20 {
        store.beats(new, stooge).await;
    }
    let names = async |among| {
        let leaders = store.leaders(GAME, among, Paging::default(), Some(new)).await.unwrap();
        let names: Vec<_> = ranking(&leaders).into_iter().map(|(_, name)| name).collect();
        (names.join(" "), leaders.you.as_ref().and_then(|you| you.rank))
    };
    assert!(
        records(&store, new).await.rating.unwrap().points > records(&store, bob).await.rating.unwrap().points
    );
    assert_eq!(names(Among::Everybody).await, ("bob ann new stooge".to_owned(), Some(3)));

    store.sql("UPDATE accounts SET bot = 1 WHERE name = 'bob'").await;
    assert_eq!(names(Among::People).await, ("ann new stooge".to_owned(), Some(2)));
    assert_eq!(names(Among::Bots).await, ("bob".to_owned(), None));

    // Years without a match make the two regulars' ratings uncertain.
    store.sql("UPDATE ratings SET last_played = -10 * 365 * 86400000, standing_until = 0 WHERE rating BETWEEN 1400 AND 1600").await;
    store.tidy().await;
    assert_eq!(names(Among::Everybody).await, ("new bob ann stooge".to_owned(), Some(1)));
}

#[tokio::test]
async fn a_failed_puzzle_is_kept_until_it_is_solved_on_a_later_day() {
    use PuzzleResult::{Failed, Solved};
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let mode = PuzzleMode::Practice(Default::default());
    for (result, day, solved_since) in
        [(Failed, 1, Some(false)), (Solved, 1, Some(true)), (Failed, 1, Some(false)), (Solved, 2, None)]
    {
        store.record_puzzle(ann, Puzzle::find(7).unwrap(), mode, result, Day(day)).await.unwrap();
        let failed = store.puzzle_history(ann).await.unwrap().failed;
        assert_eq!(failed.first().map(|failure| failure.is_solved_since), solved_since);
    }
}
