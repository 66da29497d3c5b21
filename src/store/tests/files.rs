use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use super::*;

fn contents(dir: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// After `harm` is done to a database, opening and checking it both say `words` and touch nothing.
async fn assert_refused(words: &str, harm: impl FnOnce(&Path)) {
    let store = Scratch::new();
    store.beats(store.member("ann").await, store.member("bob").await).await;
    let dir = store.closed().await;
    let path = dir.path().join("parlor.db");
    harm(&path);
    let before = contents(dir.path());
    for error in [Store::open(dir.path(), &LiveConfig::default()).err(), check(dir.path()).err()] {
        let message = error.expect("it is refused").to_string();
        assert!(message.contains(words) && message.contains(path.to_str().unwrap()), "{message}");
    }
    assert!(contents(dir.path()) == before, "the folder changed");
}

fn edit(change: impl FnOnce(&mut Vec<u8>)) -> impl FnOnce(&Path) {
    |path| {
        let mut bytes = fs::read(path).unwrap();
        change(&mut bytes);
        fs::write(path, bytes).unwrap();
    }
}

fn run(sql: &str) -> impl FnOnce(&Path) {
    move |path| Connection::open(path).unwrap().execute_batch(sql).unwrap()
}

#[tokio::test]
async fn a_damaged_database_is_refused_untouched() {
    assert_refused("is damaged", edit(Vec::clear)).await;
    assert_refused("is damaged", edit(|bytes| bytes.fill(b'x'))).await;
    assert_refused("is damaged", edit(|bytes| bytes.truncate(bytes.len() / 2))).await;
    assert_refused("is damaged", edit(|bytes| bytes[100..4096].fill(0xff))).await;
    assert_refused("is damaged", edit(|bytes| bytes[20 * 4096..21 * 4096].fill(0))).await;
    assert_refused("is damaged", run("PRAGMA application_id = 0")).await;
}

#[tokio::test]
async fn a_newer_database_is_refused_untouched() {
    assert_refused("newer Parlor (format 99", run("PRAGMA user_version = 99")).await;
}

#[tokio::test]
async fn a_log_without_its_database_is_refused_untouched() {
    assert_refused("removed or replaced", |path| fs::rename(path, path.with_extension("db-wal")).unwrap())
        .await;
}

#[tokio::test]
async fn a_second_server_is_refused_until_the_first_has_stopped() {
    let store = Scratch::new();
    let second = Store::open(store.dir.path(), &LiveConfig::default()).err().unwrap();
    assert!(second.to_string().contains("another Parlor server"), "{second}");
    check(store.dir.path()).unwrap();
    store.member("ann").await;
    store.reopened().await;
}

#[tokio::test]
async fn a_database_held_by_another_program_is_refused() {
    let dir = Scratch::new().closed().await;
    let shell = Connection::open(dir.path().join("parlor.db")).unwrap();
    shell.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(matches!(Store::open(dir.path(), &LiveConfig::default()), Err(OpenError::Busy(_))));
}

#[tokio::test]
async fn a_new_database_is_private_whatever_its_folder_is_called() {
    let dir = TempDir::new().unwrap();
    let data = dir.path().join("odd ?#%20 字/data");
    check(&data).unwrap();
    assert!(matches!(backup(&data, &dir.path().join("copy")), Err(OpenError::Missing(_))));
    assert!(!data.exists());
    Store::open(&data, &LiveConfig::default()).unwrap().close().await;
    check(&data).unwrap();
    assert_eq!(fs::metadata(data.join("parlor.db")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn a_backup_of_a_running_store_can_be_restored() {
    let store = Scratch::new();
    let id = store.beats(store.member("ann").await, store.member("bob").await).await;
    let restored = TempDir::new().unwrap();
    let copy = restored.path().join("parlor.db");
    let log = restored.path().join("parlor.db-wal");
    backup(store.dir.path(), &copy).unwrap();
    assert!(matches!(backup(store.dir.path(), &copy), Err(OpenError::Exists(_))));
    assert!(matches!(backup(store.dir.path(), &copy.join("nowhere")), Err(OpenError::Unusable { .. })));
    assert_eq!(contents(restored.path()).len(), 1);

    fs::copy(store.dir.path().join("parlor.db-wal"), &log).unwrap();
    assert!(matches!(Store::open(restored.path(), &LiveConfig::default()), Err(OpenError::StrayLog(_))));
    fs::remove_file(log).unwrap();
    let restored = Store::open(restored.path(), &LiveConfig::default()).unwrap();
    assert_eq!(restored.load_match(id).await.unwrap(), store.load_match(id).await.unwrap());
    assert!(restored.account_by_key("ann").await.unwrap().is_some());
}
