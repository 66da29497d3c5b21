//! Tournaments that are over.

use jiff::Timestamp;

use super::*;
use crate::protocol::{Points, TournamentCode, TournamentFormat, TournamentPlan, TournamentStatus};

async fn finished(store: &Store, organiser: PlayerId, entrant: PlayerId, second: i64) -> TournamentCode {
    let plan = TournamentPlan::new(TournamentFormat::Arena, Terms::standard(GAME));
    let StoredTournament { code, stage, .. } = store.create_tournament(organiser, &plan).await.unwrap();
    let ended = Timestamp::from_second(second).ok();
    let result = FinalResult {
        rank: 1,
        points: Points::ONE,
        tie_break: Points::ONE,
        is_annulled: false,
        is_placing: true,
    };
    let entrant = Entrant { result: Some(result), ..Entrant::new(Owner::Account(entrant), name("entrant")) };
    let change = TournamentChange {
        stage: Some(Stage { status: TournamentStatus::Finished, ended, ..stage }),
        entrants: vec![(0, entrant)],
        ..TournamentChange::default()
    };
    store.change_tournament(code, change).await.unwrap();
    code
}

#[tokio::test]
async fn the_ten_that_ended_last_are_listed_once_each() {
    let store = Scratch::new();
    let ann = store.member("ann").await;
    let bob = store.member("bob").await;
    let mut all = Vec::new();
    let mut played = Vec::new();
    // Each ends before those that were created ahead of it.
    for (number, (organiser, entrant)) in
        (0..18).zip([(ann, ann), (ann, bob), (bob, ann)].into_iter().cycle())
    {
        let code = finished(&store, organiser, entrant, 100 - number).await;
        all.push(code);
        played.extend((entrant == ann).then_some(code));
    }
    let listed: Vec<_> = store.past_tournaments(ann).await.unwrap().iter().map(|card| card.code).collect();
    assert_eq!(listed, all[..10]);
    let placings = store.profile(ann, None).await.unwrap().tournaments;
    assert_eq!(placings.iter().map(|placing| placing.card.code).collect::<Vec<_>>(), played[..10]);
}
