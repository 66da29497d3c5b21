use std::time::Duration;

use std::sync::mpsc;

use super::*;

/// Keeps the writer busy until the sender is dropped, so that what is queued meanwhile makes one batch.
async fn hold_writer(store: &Store) -> mpsc::Sender<()> {
    let (release, released) = mpsc::channel();
    let (held, holding) = tokio::sync::oneshot::channel();
    let store = store.clone();
    tokio::spawn(async move { store.write(move |_| Ok((held.send(()), released.recv()))).await });
    holding.await.unwrap();
    release
}

#[tokio::test]
async fn one_failed_write_spoils_no_other_in_its_batch() {
    let store = Scratch::new();
    let metrics = Metrics::default();
    store.report_to(&metrics);
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    let rated = store.begin(&[Owner::Account(ann), Owner::Account(bob)]).await.id;
    let other = store.begin(&[store.guest().await, store.guest().await]).await.id;
    // The last thing that a result writes, long after the ratings.
    store
        .sql("CREATE TRIGGER broken BEFORE INSERT ON history BEGIN SELECT RAISE(ABORT, 'broken'); END")
        .await;

    let hold = hold_writer(&store).await;
    let (before, failed, panicked, after, ()) = tokio::join!(
        store.record(other, step(0, &["1"])),
        store.record(rated, last_step(0, ending(2, Some(0)))),
        store.write::<()>(|_| panic!("on purpose")),
        store.record(other, step(1, &["2"])),
        async move { drop(hold) },
    );
    assert!(before.is_ok() && after.is_ok() && panicked.is_err());
    assert_eq!((refusal(failed).code, metrics.store_errors.get()), (ErrorCode::Storage, 2));
    assert_eq!(
        (store.rows("ratings").await, store.rows("results").await, store.rows("log_lines").await),
        (0, 0, 2)
    );

    store.sql("DROP TRIGGER broken").await;
    assert_eq!(store.record(rated, last_step(0, ending(2, Some(0)))).await.unwrap().len(), 2);
}

#[tokio::test]
async fn nothing_in_a_batch_that_is_not_committed_is_reported_as_stored() {
    let store = Scratch::new();
    let id = store.begin(&[store.guest().await, store.guest().await]).await.id;
    // A deferred constraint fails the commit itself.
    let spoil = "PRAGMA defer_foreign_keys = ON; INSERT INTO mail (account, letter) VALUES (99, '')";
    let hold = hold_writer(&store).await;
    let (moved, spoiled, ()) = tokio::join!(
        store.record(id, step(0, &["1"])),
        store.write(move |tx| Ok(tx.execute_batch(spoil)?)),
        async move { drop(hold) },
    );
    assert!(moved.is_err() && spoiled.is_err() && !store.is_healthy());
    let recovery = async {
        while !store.is_healthy() {
            tokio::task::yield_now().await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), recovery).await.expect("asking alone brings it back");
    store.record(id, step(0, &["1"])).await.unwrap();
}

#[tokio::test]
async fn a_full_disk_refuses_the_move_until_there_is_room() {
    let store = Scratch::new();
    let id = store.begin(&[store.guest().await, store.guest().await]).await.id;
    let limit =
        |pages: u32| store.write(move |tx| Ok(tx.count(&format!("PRAGMA max_page_count = {pages}"), [])?));
    let long = "x".repeat(50_000);
    limit(1).await.unwrap();
    let full = refusal(store.record(id, step(0, &[&long])).await);
    assert!(full.code == ErrorCode::Storage && full.message.contains("disk is full"), "{full}");
    assert_eq!(store.load_match(id).await.unwrap().unwrap().log, []);
    limit(1_000_000).await.unwrap();
    store.record(id, step(0, &[&long])).await.unwrap();
}

#[tokio::test]
async fn a_read_under_way_delays_no_commit_and_keeps_its_snapshot() {
    let store = Scratch::new();
    let (started, reading) = tokio::sync::oneshot::channel();
    let (written, done) = mpsc::channel();
    let read = store.read(move |db| {
        let before = db.count("SELECT count(*) FROM accounts", [])?;
        started.send(()).unwrap();
        done.recv().unwrap();
        Ok((before, db.count("SELECT count(*) FROM accounts", [])?))
    });
    let write = async {
        reading.await.unwrap();
        store.member("ann").await;
        written.send(()).unwrap();
    };
    assert_eq!(tokio::join!(read, write).0.unwrap(), (0, 0));
}

#[tokio::test(start_paused = true)]
async fn uptime_stands_still_while_the_server_is_down() {
    let store = Scratch::new();
    let started = tokio::time::Instant::now();
    tokio::time::advance(Duration::from_secs(90)).await;
    assert_eq!((store.now(), store.instant(Uptime(0))), (Uptime(90_000), started));
    store.store_uptime();
    while store.rows("server WHERE uptime = 90000").await == 0 {}
    tokio::time::advance(Duration::from_secs(10)).await;

    let dir = store.closed().await;
    tokio::time::advance(Duration::from_secs(3600)).await;
    let store = Store::open(dir.path(), &LiveConfig::default()).unwrap();
    let now = tokio::time::Instant::now();
    assert_eq!(store.now(), Uptime(100_000));
    assert_eq!(store.instant(Uptime(99_000)), now - Duration::from_secs(1));
    assert_eq!(store.instant(Uptime(101_000)), now + Duration::from_secs(1));
    assert!(store.instant(Uptime(u64::MAX)) > now + Duration::from_secs(20 * 365 * 86_400));
}

#[tokio::test]
async fn other_handles_are_refused_after_closing() {
    let store = Scratch::new();
    let other = store.store.clone();
    let dir = store.closed().await;
    assert!(matches!(other.create_account("ann", name("ann")).await, Err(StoreError::Closed)));
    assert!(matches!(other.unfinished().await, Err(StoreError::Closed)));
    other.close().await;
    assert_eq!(std::fs::read_dir(dir.path()).unwrap().count(), 1, "the log is folded into the database");
}

#[tokio::test]
async fn the_log_is_reused_while_commits_and_reads_never_pause() {
    let store = Scratch::new();
    store.sql("CREATE TABLE ballast (bytes BLOB); INSERT INTO ballast VALUES (zeroblob(20000000))").await;
    let long_enough = checkpoints::REWIND_FROM * 4096;
    store.sql(&format!("CREATE TABLE filler AS SELECT zeroblob({long_enough})")).await;
    let onlooker = Connection::open(store.dir.path().join("parlor.db")).unwrap();
    let pages_in_log =
        || onlooker.one("PRAGMA wal_checkpoint(NOOP)", [], |row| row.get::<_, i64>(1)).unwrap();
    let keep_committing = async {
        while !(0..checkpoints::REWIND_FROM).contains(&pages_in_log()) {
            store.sql("UPDATE server SET uptime = uptime + 1").await;
        }
    };
    let keep_reading = async || loop {
        store.rows("ballast WHERE bytes || '' <> ''").await;
    };
    tokio::select! {
        () = keep_committing => {}
        () = keep_reading() => {}
        () = keep_reading() => {}
        () = tokio::time::sleep(Duration::from_secs(60)) => panic!("the log only grows"),
    }
}
