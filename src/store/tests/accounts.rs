use super::*;
use crate::protocol::{LinkCode, Proposal, SeatWish, Settings};

#[tokio::test]
async fn a_name_stays_with_its_owner_in_any_case_or_look() {
    let store = Scratch::new();
    let cleo = store.member("cleo").await;
    let bob = store.member("bob").await;
    for lookalike in ["cleo", "CLEO", "c1eo", "\u{441}le\u{43e}"] {
        assert_eq!(refusal(store.create_account("other", name(lookalike)).await).code, ErrorCode::NameTaken);
        assert_eq!(refusal(store.rename(bob, name(lookalike)).await).code, ErrorCode::NameTaken);
        assert_eq!(id_of(&store.account_by_name(&name(lookalike)).await.unwrap().unwrap()), cleo);
    }
    store.rename(cleo, name("Cleo")).await.unwrap();
    assert_eq!(store.create_account("cleo", name("again")).await.unwrap().player.name, name("Cleo"));
    assert_eq!(store.account_by_key("other").await.unwrap(), None);
    assert_eq!(refusal(store.rename(PlayerId(99), name("nobody")).await).code, ErrorCode::NoSuchPlayer);
}

#[tokio::test]
async fn accounts_are_capped() {
    let mut config = Config::default();
    config.limits.accounts = 2;
    let store = Scratch::with(&config);
    let ann = store.member("ann").await;
    let _ = store.member("bob").await;
    let full = refusal(store.create_account("cleo", name("cleo")).await);
    assert!(full.code == ErrorCode::LimitReached && full.message.contains("limits.accounts"));
    store.delete_account(ann).await.unwrap();
    store.member("cleo").await;
    assert!(store.counts().await.unwrap().contains(&("accounts", 2)));
}

#[tokio::test]
async fn settings_and_blocks_are_kept() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    let cleo = store.member("cleo").await;
    let mut settings = Settings::default();
    for (setting, value) in [("theme", "neon"), ("bot", "on"), ("mark", "★")] {
        settings.set(setting, value).unwrap();
    }
    let seats = vec![SeatWish::Me { mark: None }, SeatWish::Computer(Level::Hard)];
    settings.last.insert(GAME, Proposal::new(Terms::standard(GAME), seats));
    let wanted = settings.clone();
    store.edit_settings(ann, |stored| *stored = wanted).await.unwrap();
    for (other, blocked) in [(bob, true), (cleo, true), (cleo, true), (bob, false)] {
        store.set_blocked(ann, other, blocked).await.unwrap();
    }

    let store = store.reopened().await;
    let account = store.account_by_key("ann").await.unwrap().unwrap();
    assert_eq!((account.settings, account.blocked, account.player.bot), (settings, vec![cleo], true));
    assert_eq!(store.blocked(ann).await.unwrap(), [(cleo, name("cleo"))]);

    store.sql("UPDATE accounts SET settings = 'nonsense'").await;
    assert_eq!(store.account_by_key("bob").await.unwrap().unwrap().settings, Settings::default());
}

#[tokio::test]
async fn blocks_are_capped() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    for number in 0..super::super::accounts::BLOCKS_PER_PLAYER {
        store.set_blocked(ann, store.member(&format!("pest{number}")).await, true).await.unwrap();
    }
    let last = store.member("last").await;
    assert_eq!(refusal(store.set_blocked(ann, last, true).await).code, ErrorCode::LimitReached);
    assert!(!store.account_by_key("ann").await.unwrap().unwrap().blocked.contains(&last));
}

#[tokio::test]
async fn a_link_code_works_once_and_absorbs_an_empty_account() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let laptop = store.member("laptop").await;
    let replaced = store.new_link_code(ann, "any").await.unwrap();
    let code = store.new_link_code(ann, "any").await.unwrap();
    for wrong in [replaced.as_str(), LinkCode::random().as_str(), "", "' OR 1"] {
        assert_eq!(refusal(store.link("laptop", wrong).await).code, ErrorCode::BadCode);
    }
    let linked = store.link("laptop", &code.as_str().to_uppercase()).await.unwrap();
    assert_eq!((id_of(&linked.account), linked.absorbed), (ann, Some(laptop)));
    assert_eq!(store.account_by_name(&name("laptop")).await.unwrap(), None);
    assert_eq!(refusal(store.link("phone", code.as_str()).await).code, ErrorCode::BadCode);

    let code = store.new_link_code(ann, "any").await.unwrap();
    store.sql("UPDATE codes SET expires = expires - 600000").await;
    assert_eq!(refusal(store.link("phone", code.as_str()).await).code, ErrorCode::BadCode);
}

#[tokio::test]
async fn a_refused_link_changes_nothing_and_keeps_the_code() {
    let mut config = Config::default();
    config.limits.keys_per_player = 2;
    let store = Scratch::with(&config);
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    let cleo = store.member("cleo").await;
    store.begin(&[Owner::Account(bob), store.guest().await]).await;
    store.link_by_admin("cleo2", cleo).await.unwrap();
    let code = store.new_link_code(ann, "any").await.unwrap();
    for (key, advice) in [("ann", "already"), ("bob", "delete-account bob"), ("cleo2", "unlink")] {
        let refused = refusal(store.link(key, code.as_str()).await);
        assert!(refused.code == ErrorCode::NotAllowed && refused.message.contains(advice), "{refused}");
    }
    assert_eq!(store.link("phone", code.as_str()).await.unwrap().absorbed, None);

    let dev = store.member("dev").await;
    let code = store.new_link_code(ann, "any").await.unwrap();
    assert_eq!(refusal(store.link("dev", code.as_str()).await).code, ErrorCode::LimitReached);
    assert_eq!(id_of(&store.account_by_key("dev").await.unwrap().unwrap()), dev);
    store.link_by_admin("dev", ann).await.unwrap();
}

#[tokio::test]
async fn a_recovery_code_lasts_and_no_code_is_stored_as_written() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let recovery = store.new_recovery_code(ann).await.unwrap();
    let link = store.new_link_code(ann, "any").await.unwrap();
    let store = store.reopened().await;
    for key in ["phone", "tablet"] {
        assert_eq!(id_of(&store.link(key, recovery.as_str()).await.unwrap().account), ann);
    }
    let dir = store.closed().await;
    let bytes = std::fs::read(dir.path().join("parlor.db")).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    assert!(text.contains("tablet") && !text.contains(recovery.as_str()) && !text.contains(link.as_str()));
}

#[tokio::test]
async fn keys_are_removed_but_never_the_last_or_anothers() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let _ = store.member("bob").await;
    store.link_by_admin("phone", ann).await.unwrap();
    let keys = store.keys(ann, "phone").await.unwrap();
    let keys: Vec<_> = keys.iter().map(|key| (key.fingerprint.as_str(), key.current)).collect();
    assert_eq!(keys, [("ann", false), ("phone", true)]);

    let thiefs_code = store.new_link_code(ann, "any").await.unwrap();
    assert_eq!(refusal(store.remove_key(ann, "bob").await).code, ErrorCode::NotAllowed);
    store.remove_key(ann, "phone").await.unwrap();
    assert_eq!(refusal(store.remove_key(ann, "ann").await).code, ErrorCode::NotAllowed);
    assert_eq!(refusal(store.link("phone", thiefs_code.as_str()).await).code, ErrorCode::BadCode);
}
