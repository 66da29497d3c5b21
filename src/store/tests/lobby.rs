use super::*;
use crate::protocol::{Feedback, Notice, NoticeKind, Proposal, SeatWish};

fn feedback_saying(message: &str) -> Feedback {
    Feedback { name: "Ann 李".to_owned(), email: "ann@example.org".to_owned(), message: message.to_owned() }
}

#[tokio::test]
async fn an_invitation_lasts_until_it_is_removed_or_a_side_is_deleted() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    let cleo = store.member("cleo").await;
    let seats = vec![SeatWish::Me { mark: None }, SeatWish::Invited(name("bob"))];
    let to_bob = StoredInvitation {
        id: MatchId::random(),
        from: ann,
        to: bob,
        proposal: Proposal::new(Terms::standard(GAME), seats),
        expires: Uptime(600_000),
    };
    store.save_invitation(to_bob.clone()).await.unwrap();
    store
        .save_invitation(StoredInvitation { id: MatchId::random(), to: cleo, ..to_bob.clone() })
        .await
        .unwrap();
    store.delete_account(cleo).await.unwrap();

    let store = store.reopened().await;
    let [(invitation, from, to)] = &store.invitations().await.unwrap()[..] else {
        panic!("not one invitation")
    };
    assert_eq!((invitation, from.name.as_str(), to.name.as_str()), (&to_bob, "ann", "bob"));
    store.remove_invitation(to_bob.id).await.unwrap();
    assert_eq!(store.invitations().await.unwrap(), []);
}

#[tokio::test]
async fn forgetting_a_name_keeps_the_notice_of_a_tournament_whose_title_begins_with_it() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let notice = |text: &str, match_id| {
        Letter::Notice(Notice { kind: NoticeKind::Info, text: text.to_owned(), match_id, paused: None })
    };
    let accepted = notice("Class accepted your invitation.", Some(MatchId::random()));
    let cancelled = notice("Class cup was cancelled while you were away.", None);
    store.post(vec![(ann, accepted), (ann, cancelled.clone())]).await.unwrap();
    store.forget_name(name("Class")).await.unwrap();
    assert_eq!(store.take_mail(ann).await.unwrap(), [cancelled]);
}

#[tokio::test]
async fn the_newest_letters_are_handed_out_once() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let letter = |number: i64| {
        Letter::Notice(Notice {
            kind: NoticeKind::Info,
            text: number.to_string(),
            match_id: None,
            paused: None,
        })
    };
    for number in 0..=mail::LETTERS_PER_PLAYER {
        store.post(vec![(ann, letter(number))]).await.unwrap();
    }
    store.post(vec![(PlayerId(99), letter(0))]).await.unwrap();
    assert_eq!(
        store.take_mail(ann).await.unwrap(),
        (1..=mail::LETTERS_PER_PLAYER).map(letter).collect::<Vec<_>>()
    );
    assert_eq!(store.take_mail(ann).await.unwrap(), []);
    assert_eq!(store.rows("mail").await, 0);
}

#[tokio::test]
async fn feedback_is_capped_and_reported_as_a_table() {
    let mut config = Config::default();
    config.limits.feedback_messages = 2;
    let store = Scratch::with(&config);
    assert_eq!(feedback_report(store.dir.path(), false).unwrap().0, "No feedback yet.\n");
    for message in ["first", "second\u{1b}[2J\nline"] {
        store.add_feedback(None, name("ann"), feedback_saying(message)).await.unwrap();
    }
    let full = refusal(store.add_feedback(None, name("ann"), feedback_saying("third")).await);
    assert_eq!(full.code, ErrorCode::LimitReached);
    let newest = store.feedback(Paging { limit: 1, number: 1 }).await.unwrap();
    assert_eq!((newest.items[0].feedback.message.as_str(), newest.more), ("second[2J line", true));

    store.sql("UPDATE feedback SET sent = 1700000000500").await;
    assert_eq!(
        feedback_report(store.dir.path(), false).unwrap().0,
        "SENT                  PLAYER  NAME    EMAIL            MESSAGE\n\
         2023-11-14T22:13:20Z  ann     Ann 李  ann@example.org  first\n\
         2023-11-14T22:13:20Z  ann     Ann 李  ann@example.org  second[2J line\n"
    );
}

#[tokio::test]
async fn no_csv_cell_can_act_as_a_formula() {
    let cases = [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("＝1", "'＝1"),
        ("\t\r =1", "'=1"),
        ("\u{200b}=1", "'=1"),
        ("a; =1", "a; '=1"),
        ("a\n=1", "a =1"),
        ("say \"hi\", 1+1=2", "say \"hi\", 1+1=2"),
    ];
    let store = Scratch::new();
    for (typed, _) in cases {
        let feedback =
            Feedback { name: typed.to_owned(), email: typed.to_owned(), message: typed.to_owned() };
        store.add_feedback(None, name("-ann"), feedback).await.unwrap();
    }
    let report = feedback_report(store.dir.path(), true).unwrap().0;
    let mut reader = csv::Reader::from_reader(report.as_bytes());
    assert_eq!(reader.headers().unwrap(), vec!["sent", "player", "name", "email", "message"]);
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), cases.len());
    for (row, (_, cell)) in rows.iter().zip(cases) {
        assert_eq!(row.iter().skip(1).collect::<Vec<_>>(), ["'-ann", cell, cell, cell]);
    }
}
