//! Swiss pairing, against brute force and under withdrawals, late entries and forfeits.

use std::time::Instant;

use super::*;
use crate::protocol::Points;
use crate::store::Bye;
use crate::tournament::scoring::Score;
use crate::tournament::swiss::{self, PairedRound};

/// What is wrong with a round, most important first: starts that go three out, the points of the bye, squared gaps in
/// points, and opponents who need the same seat.
type Flaws = [i64; 4];

fn plus(one: Flaws, other: Flaws) -> Flaws {
    std::array::from_fn(|index| one[index] + other[index])
}

/// `None` for a second meeting or a second bye. Those are read from the pairings, and not from the scores.
fn flaws(event: &StoredTournament, scores: &[Score], one: usize, other: Option<usize>) -> Option<Flaws> {
    let points = |player: usize| scores[player].points.0.cast_signed();
    let Some(other) = other else {
        return event.byes.iter().all(|bye| bye.entrant != one).then_some([0, points(one), 0, 0]);
    };
    let have_met = event.pairings.iter().any(|it| it.players == [one, other] || it.players == [other, one]);
    let starts = [scores[one].starts, scores[other].starts];
    let same_need = starts[0].min(starts[1]).max(-starts[0].max(starts[1])).max(0);
    (!have_met).then_some([
        (same_need >= 2).into(),
        0,
        (points(one) - points(other)).pow(2),
        same_need.into(),
    ])
}

/// Tries every way to pair `field`.
fn fewest_flaws(event: &StoredTournament, scores: &[Score], field: &[usize]) -> Option<Flaws> {
    let [one, rest @ ..] = field else { return Some([0; 4]) };
    let partners = rest.iter().copied().map(Some).chain((field.len() % 2 == 1).then_some(None));
    let with = |other: Option<usize>| {
        let others: Vec<_> = rest.iter().copied().filter(|it| Some(*it) != other).collect();
        Some(plus(flaws(event, scores, *one, other)?, fewest_flaws(event, scores, &others)?))
    };
    partners.filter_map(with).min()
}

pub(super) fn active(event: &StoredTournament) -> Vec<usize> {
    (0..event.entrants.len()).filter(|it| event.entrants[*it].entry == Entry::Active).collect()
}

/// Stores a round, and then the results that `decide` gives.
pub(super) fn play_round(
    event: &mut StoredTournament,
    tally: &mut Tally,
    number: usize,
    round: &PairedRound,
    mut decide: impl FnMut([usize; 2]) -> PairingResult,
) {
    let pairing =
        |players: &[usize; 2]| Pairing { round: Some(number), ..Pairing::new(MatchId::random(), *players) };
    let paired: Vec<_> = round.pairs.iter().map(pairing).collect();
    let settled = paired.iter().map(|it| Pairing { result: Some(decide(it.players)), ..*it }).collect();
    let bye = round.bye.map(|entrant| Bye { round: number, entrant });
    commit(event, tally, &TournamentChange { paired, bye, ..TournamentChange::default() });
    commit(event, tally, &TournamentChange { settled, ..TournamentChange::default() });
}

fn check_scores(event: &StoredTournament, tally: &Tally) {
    let results = |player: usize| {
        event.pairings.iter().filter_map(move |it| {
            let seat = it.players.iter().position(|one| *one == player)?;
            Some((it.players[1 - seat], it.result?.halves(seat) as f64 / 2.0))
        })
    };
    let points = |player: usize| {
        let byes = event.byes.iter().filter(|bye| bye.entrant == player).count();
        results(player).map(|(_, score)| score).sum::<f64>() + byes as f64
    };
    let expected = |player: usize| {
        let worth =
            |other: usize| points(if event.entrants[other].entry == Entry::Removed { player } else { other });
        let buchholz = results(player).map(|(other, _)| worth(other)).sum();
        [points(player), buchholz, results(player).map(|(other, score)| worth(other) * score).sum()]
    };
    for (player, (score, ties)) in tally.scores.iter().zip(&tally.tie_breaks).enumerate() {
        assert_eq!(
            [score.points, ties.buchholz, ties.sonneborn_berger].map(|it| it.as_f64()),
            expected(player)
        );
    }
    assert!(tally.ranking.is_sorted_by(|(_, one), (_, other)| expected(*one) >= expected(*other)));
    assert_eq!(*tally, Tally::of(event));
}

#[test]
fn every_round_is_the_best_that_brute_force_finds() {
    let mut dead_ends = 0;
    for seed in 0..200 {
        let rng = &mut ChaCha12Rng::seed_from_u64(seed);
        let mut event = running(TournamentFormat::Swiss, rng.random_range(4..=8), &[]);
        let mut tally = Tally::of(&event);
        for number in 1..=7 {
            let count = event.entrants.len();
            let chosen = rng.random_range(0..count);
            let with = |entry| (chosen, Entrant { entry, ..entrant(chosen) });
            let change = match (rng.random_range(0..12), event.entrants[chosen].entry) {
                (0 | 1, _) if count < 10 => Some((count, entrant(count))),
                (_, Entry::Withdrawn) => Some(with(Entry::Active)),
                (2..5, Entry::Active) => Some(with(Entry::Withdrawn)),
                (5, _) => Some(with(Entry::Removed)),
                _ => None,
            };
            commit(
                &mut event,
                &mut tally,
                &TournamentChange { entrants: Vec::from_iter(change), ..Default::default() },
            );

            let field = active(&event);
            let best = fewest_flaws(&event, &tally.scores, &field);
            let Some(round) = swiss::pair(field.clone(), &tally.scores, rng) else {
                assert_eq!(best, None, "seed {seed}: it gave up in round {number}");
                dead_ends += 1;
                break;
            };
            let mut placed: Vec<_> = round.pairs.as_flattened().iter().copied().chain(round.bye).collect();
            placed.sort_unstable();
            assert_eq!(placed, field, "seed {seed}");
            let parts = round
                .pairs
                .iter()
                .map(|[one, other]| (*one, Some(*other)))
                .chain(round.bye.map(|it| (it, None)));
            let found = parts
                .map(|(one, other)| flaws(&event, &tally.scores, one, other).unwrap())
                .fold([0; 4], plus);
            assert_eq!(Some(found), best, "seed {seed}, round {number}");
            assert!(
                round
                    .pairs
                    .iter()
                    .all(|[one, other]| tally.scores[*one].starts <= tally.scores[*other].starts)
            );

            let results = [FirstWon, FirstWon, SecondWon, SecondWon, Drawn, PairingResult::BothLost];
            play_round(&mut event, &mut tally, number, &round, |_| *results.choose(rng).unwrap());
            check_scores(&event, &tally);
        }
    }
    assert!((20..200).contains(&dead_ends), "{dead_ends}");
}

#[test]
fn an_opponent_who_was_removed_counts_as_having_ones_own_points() {
    let results = [([0, 1], FirstWon), ([2, 3], FirstWon), ([0, 2], SecondWon), ([1, 3], Drawn)];
    let mut event = running(TournamentFormat::Swiss, 4, &results);
    let mut tally = Tally::of(&event);
    let entrants = vec![(2, Entrant { entry: Entry::Removed, ..entrant(2) })];
    commit(&mut event, &mut tally, &TournamentChange { entrants, ..Default::default() });
    // The points are 1, a half, 2 and a half. Entrants 0 and 3 have met entrant 2.
    assert_eq!([0, 1, 3].map(|player| tally.tie_breaks[player].buchholz.as_f64()), [1.5, 1.5, 1.0]);
    assert_eq!(tally.ranking, [(1, 0), (2, 1), (3, 3)]);
    assert!(!tally.final_results(TournamentFormat::Swiss)[2].is_placing);
}

#[test]
fn during_a_round_a_loser_shares_the_place_of_those_who_are_still_playing() {
    let mut event = running(TournamentFormat::Swiss, 4, &[([0, 1], FirstWon)]);
    event.pairings.push(Pairing::new(MatchId::random(), [2, 3]));
    assert_eq!(Tally::of(&event).ranking, [(1, 0), (2, 1), (2, 2), (2, 3)]);
}

#[test]
fn a_missed_round_leaves_a_gap_in_the_latest_scores() {
    let mut event = running(TournamentFormat::Swiss, 4, &[]);
    let mut tally = Tally::of(&event);
    for (number, pair) in (1..).zip([[0, 1], [1, 2], [0, 2]]) {
        let round = PairedRound { pairs: vec![pair], bye: (number == 2).then_some(3) };
        play_round(&mut event, &mut tally, number, &round, |_| PairingResult::FirstWon);
    }
    let [win, loss] = [Points::ONE, Points::default()].map(Some);
    let latest: Vec<_> = tally.scores.iter().map(|score| &score.latest[..]).collect();
    assert_eq!(latest, [&[win, None, win][..], &[loss, win], &[None, loss, loss], &[None, win]]);
}

/// Plays the usual number of rounds, and returns the longest time that a pairing took.
fn play_whole(count: usize, seed: u64) -> Duration {
    let rng = &mut ChaCha12Rng::seed_from_u64(seed);
    let mut event = running(TournamentFormat::Swiss, count, &[]);
    let mut tally = Tally::of(&event);
    let mut longest = Duration::ZERO;
    for number in 1..=event.plan.rounds_for(count).unwrap().total {
        let began = Instant::now();
        let round = swiss::pair(active(&event), &tally.scores, rng).unwrap();
        longest = longest.max(began.elapsed());
        play_round(&mut event, &mut tally, number, &round, |_| {
            *[FirstWon, SecondWon, Drawn].choose(rng).unwrap()
        });
        assert!(tally.scores.iter().all(|score| score.starts.abs() <= 2), "{count} players, seed {seed}");
    }
    assert!(tally.scores.iter().all(|score| score.met.values().all(|meetings| meetings.matches == 1)));
    longest
}

#[test]
fn a_class_plays_all_its_rounds_with_balanced_starts() {
    for (count, seed) in (12..=40).zip(0..) {
        play_whole(count, seed);
    }
}

#[test]
fn the_usual_rounds_are_one_more_than_a_knockout_needs() {
    let plan = running(TournamentFormat::Swiss, 0, &[]).plan;
    assert_eq!([4, 5, 8, 30, 33, 256].map(|count| plan.rounds_for(count).unwrap().total), [3, 4, 4, 6, 7, 9]);
}

#[test]
#[ignore = "a measurement for the manual"]
fn measure_pairing_the_largest_field() {
    eprintln!("the slowest round of 256 took {:?}", play_whole(256, 0).max(play_whole(255, 1)));
}
