use std::time::Duration;

use super::*;
use crate::protocol::SanctionKind::{self, Ban, Mute};

async fn impose(store: &Store, kind: SanctionKind, subject: Subject, hours: Option<u64>) {
    store
        .impose(kind, subject, hours.map(Duration::from_hours), format!("{hours:?}"), name("root"))
        .await
        .unwrap();
}

fn network(text: &str) -> Subject {
    Subject::Address(text.parse().unwrap())
}

/// The target and reason of the mute on an account.
fn mute_on(store: &Store, id: PlayerId) -> Option<String> {
    let mute = store.sanction_on(Mute, Some(id), [127, 0, 0, 1].into(), None)?;
    Some(format!("{} {}", mute.target, mute.reason))
}

#[tokio::test]
async fn a_ban_covers_its_range_in_any_spelling_and_survives_a_restart() {
    let store = Scratch::new();
    impose(&store, Ban, network("192.0.2.77/24"), None).await;
    impose(&store, Ban, network("::ffff:198.51.100.1/128"), Some(1)).await;
    impose(&store, Ban, network("2001:db8::/64"), Some(0)).await;
    let store = store.reopened().await;
    let banned = |address: &str| store.sanction_on(Ban, None, address.parse().unwrap(), None).is_some();
    assert!(banned("192.0.2.1") && banned("::ffff:192.0.2.1") && banned("198.51.100.1"));
    assert!(!banned("192.0.3.1") && !banned("2001:db8::1"));
    assert_eq!(store.sanction_on(Mute, None, [192, 0, 2, 1].into(), None), None);
    assert_eq!(store.sanctions().len(), 2);

    assert!(!store.lift(Mute, network("192.0.2.0/24")).await.unwrap());
    assert!(!store.lift(Ban, network("2001:db8::/64")).await.unwrap());
    assert!(store.lift(Ban, network("192.0.2.0/24")).await.unwrap());
    assert!(!banned("192.0.2.1"));
}

#[tokio::test]
async fn a_sanction_is_not_shed_by_renaming_deleting_linking_or_unlinking() {
    let store = Scratch::new();
    let troll = store.member("troll").await;
    impose(&store, Mute, Subject::Account(troll), Some(5)).await;
    store.rename(troll, name("angel")).await.unwrap();
    assert_eq!(mute_on(&store, troll).unwrap(), "angel Some(5)");

    store.delete_account(troll).await.unwrap();
    assert_eq!(store.sanctions(), []);
    let troll = store.member("troll").await;
    assert_eq!(mute_on(&store, troll).unwrap(), "troll Some(5)");

    let other = store.member("other").await;
    impose(&store, Mute, Subject::Account(other), Some(1)).await;
    let code = store.new_link_code(other, "any").await.unwrap();
    store.link("troll", code.as_str()).await.unwrap();
    assert_eq!(mute_on(&store, other).unwrap(), "other Some(5)");

    store.remove_key(other, "troll").await.unwrap();
    assert_eq!(mute_on(&store, store.member("troll").await).unwrap(), "troll Some(5)");
}

#[tokio::test]
async fn lifting_frees_the_keys_that_left_and_a_shorter_sanction_replaces_no_longer_one() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    impose(&store, Mute, Subject::Account(ann), None).await;
    impose(&store, Mute, Subject::Account(bob), Some(1)).await;
    store.link_by_admin("bob", ann).await.unwrap();
    assert_eq!(mute_on(&store, ann).unwrap(), "ann None");
    store.remove_key(ann, "bob").await.unwrap();
    assert!(store.lift(Mute, Subject::Account(ann)).await.unwrap());
    assert_eq!((mute_on(&store, ann), mute_on(&store, store.member("bob").await)), (None, None));
}
