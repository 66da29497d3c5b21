//! Seeded tournaments in which entrants come, pause, withdraw and forfeit at random.

mod strength;
mod swiss;

use std::time::Duration;

use rand::rngs::ChaCha12Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::pairing::{self, Blocks, REPEAT_AFTER, Waiting};
use super::tally::Tally;
use crate::games::GameKind;
use crate::protocol::PairingResult::{Drawn, FirstWon, SecondWon};
use crate::protocol::{
    MatchId, Name, Pairing, PairingResult, PlayerId, QuickTerms, TournamentCode, TournamentFormat,
    TournamentPlan, TournamentStatus,
};
use crate::scoresheet::{Owner, Uptime};
use crate::store::{Entrant, Entry, Stage, StoredTournament, TournamentChange};

fn entrant(number: usize) -> Entrant {
    let owner = Owner::Account(PlayerId(number as i64));
    Entrant::new(owner, Name::trusted(&format!("p{number}")))
}

fn running(
    format: TournamentFormat,
    entrants: usize,
    results: &[([usize; 2], PairingResult)],
) -> StoredTournament {
    let terms = QuickTerms::standard(GameKind::Dots).terms;
    let pairing =
        |&(players, result): &_| Pairing { result: Some(result), ..Pairing::new(MatchId::random(), players) };
    StoredTournament {
        code: TournamentCode::random(),
        plan: TournamentPlan::new(format, terms),
        byes: Vec::new(),
        organiser: None,
        organiser_name: Name::deleted(),
        open_until: Uptime(0),
        stage: Stage {
            status: TournamentStatus::Running,
            ends: None,
            ended: None,
            is_closed: false,
            rounds: None,
        },
        entrants: (0..entrants).map(entrant).collect(),
        pairings: results.iter().map(pairing).collect(),
    }
}

fn is_free(tournament: &StoredTournament, tally: &Tally, entrant: usize) -> bool {
    tally.scores[entrant].in_match.is_none() && tournament.entrants[entrant].entry == Entry::Active
}

/// Starts the matches, checks that nobody is in two, and ends some.
fn play(tournament: &mut StoredTournament, pairs: &[[usize; 2]], rng: &mut ChaCha12Rng) {
    let begun = pairs.iter().map(|&players| Pairing::new(MatchId::random(), players));
    tournament.pairings.extend(begun);
    let mut seated = vec![false; tournament.entrants.len()];
    for pairing in tournament.pairings.iter_mut().filter(|pairing| pairing.result.is_none()) {
        for player in pairing.players {
            assert!(!std::mem::replace(&mut seated[player], true), "{player} is in two matches");
        }
        pairing.result = [FirstWon, SecondWon, Drawn].choose(rng).copied().filter(|_| rng.random_bool(0.4));
    }
}

/// An arena's points, from one player's results alone.
fn arena_points(player: usize, pairings: &[Pairing]) -> f64 {
    let own = |it: &Pairing| Some(it.result?.halves(it.players.iter().position(|one| *one == player)?));
    let results: Vec<_> = pairings.iter().filter_map(own).collect();
    let worth =
        |(at, result): (usize, &u64)| if results[..at].ends_with(&[2, 2]) { 2 * result } else { *result };
    results.iter().enumerate().map(worth).sum::<u64>() as f64
}

#[test]
fn an_arena_keeps_everybody_playing_and_its_points_add_up() {
    for seed in 0..150 {
        let rng = &mut ChaCha12Rng::seed_from_u64(seed);
        let mut arena = running(TournamentFormat::Arena, rng.random_range(2..14), &[]);
        for _ in 0..60 {
            let count = arena.entrants.len();
            let chosen = rng.random_range(0..arena.entrants.len());
            match rng.random_range(0..20) {
                0 => arena.entrants.push(entrant(count)),
                1 | 2 => arena.entrants[chosen].entry = Entry::Paused,
                3..9 => arena.entrants[chosen].entry = Entry::Active,
                _ => {}
            }
            let tally = Tally::of(&arena);
            let free: Vec<_> =
                tally.ranking.iter().map(|(_, it)| *it).filter(|it| is_free(&arena, &tally, *it)).collect();
            let waiting = |entrant: &usize| Waiting {
                entrant: *entrant,
                waited: Duration::from_secs(rng.random_range(0..12)),
            };
            let waiting: Vec<_> = free.iter().map(waiting).collect();
            let pairs =
                pairing::arena(&waiting, &tally.scores, &Blocks::default(), tally.has_match_in_play());

            let just_met = |[a, b]: [usize; 2]| {
                tally.scores[a].last_opponent() == Some(b) || tally.scores[b].last_opponent() == Some(a)
            };
            let left: Vec<_> = free.iter().filter(|it| !pairs.as_flattened().contains(it)).collect();
            for (one, other) in left.iter().flat_map(|one| left.iter().map(move |other| (**one, **other))) {
                assert!(one == other || just_met([one, other]), "seed {seed}: {one} and {other} both wait");
            }
            for pair in &pairs {
                assert!(pair.iter().all(|it| free.contains(it)), "seed {seed}");
                let has_another =
                    |one: &usize| free.iter().any(|other| other != one && !just_met([*one, *other]));
                assert!(
                    !just_met(*pair) || !pair.iter().any(has_another),
                    "seed {seed}: {pair:?} meet again"
                );
                assert!(tally.scores[pair[0]].starts <= tally.scores[pair[1]].starts, "seed {seed}");
            }
            play(&mut arena, &pairs, rng);
        }
        let tally = Tally::of(&arena);
        for (player, score) in tally.scores.iter().enumerate() {
            assert_eq!(score.points.as_f64(), arena_points(player, &arena.pairings), "seed {seed}");
            assert!(score.starts.abs() <= 3, "seed {seed}: {player} is {} starts out", score.starts);
        }
        assert!(
            tally.ranking.is_sorted_by(|(_, a), (_, b)| tally.scores[*a].points >= tally.scores[*b].points)
        );
    }
}

/// Applies a change as the task does.
fn commit(tournament: &mut StoredTournament, tally: &mut Tally, change: &TournamentChange) {
    tournament.apply(change);
    tally.update(tournament, change);
}

#[test]
fn an_arenas_tally_is_the_same_whether_it_is_updated_or_counted_afresh() {
    for seed in 0..20 {
        let rng = &mut ChaCha12Rng::seed_from_u64(seed);
        let mut arena = running(TournamentFormat::Arena, 7, &[]);
        let mut tally = Tally::of(&arena);
        for _ in 0..60 {
            let mut change = TournamentChange::default();
            let mut free: Vec<_> = (0..7).filter(|it| is_free(&arena, &tally, *it)).collect();
            free.shuffle(rng);
            change.paired =
                free.as_chunks().0.iter().map(|pair| Pairing::new(MatchId::random(), *pair)).collect();
            for pairing in arena.pairings.iter().filter(|pairing| pairing.result.is_none()) {
                match rng.random_range(0..30) {
                    0 => change.forgotten.extend(pairing.id),
                    1..15 => change.settled.push(Pairing {
                        result: [FirstWon, SecondWon, Drawn].choose(rng).copied(),
                        ..*pairing
                    }),
                    _ => {}
                }
            }
            commit(&mut arena, &mut tally, &change);
            assert_eq!(tally, Tally::of(&arena), "seed {seed}");
        }
    }
}

#[test]
#[ignore = "a measurement for the manual"]
fn measure_a_change_to_the_largest_arena() {
    let rng = &mut ChaCha12Rng::seed_from_u64(0);
    for matches in [5_000, 50_000] {
        let result = |_| {
            let players = rand::seq::index::sample(rng, 1000, 2);
            ([players.index(0), players.index(1)], *[FirstWon, SecondWon, Drawn].choose(rng).unwrap())
        };
        let mut arena = running(TournamentFormat::Arena, 1000, &Vec::from_iter((0..matches).map(result)));
        let began = std::time::Instant::now();
        let mut tally = Tally::of(&arena);
        eprintln!("counting {matches} matches afresh: {:?}", began.elapsed());
        let [first, second] = [[0, 1], [2, 3]].map(|players| Pairing::new(MatchId::random(), players));
        let nothing = TournamentChange::default;
        let removed = (4, Entrant { entry: Entry::Removed, ..entrant(4) });
        for (what, change) in [
            ("two pairings", TournamentChange { paired: vec![first, second], ..nothing() }),
            ("a dropped pairing", TournamentChange { forgotten: Vec::from_iter(first.id), ..nothing() }),
            (
                "a result",
                TournamentChange { settled: vec![Pairing { result: Some(Drawn), ..second }], ..nothing() },
            ),
            ("a removal", TournamentChange { entrants: vec![removed], ..nothing() }),
        ] {
            let began = std::time::Instant::now();
            commit(&mut arena, &mut tally, &change);
            eprintln!("  {what}: {:?}", began.elapsed());
        }
    }
}

#[test]
fn two_who_have_just_met_wait_a_little_for_somebody_else() {
    let tally = Tally::of(&running(TournamentFormat::Arena, 4, &[([0, 1], Drawn)]));
    let pairs = |waited, others_will_come| {
        pairing::arena(
            &[0, 1].map(|entrant| Waiting { entrant, waited }),
            &tally.scores,
            &Blocks::default(),
            others_will_come,
        )
    };
    assert_eq!(pairs(Duration::ZERO, true), [[0; 2]; 0]);
    assert_eq!((pairs(REPEAT_AFTER, true), pairs(Duration::ZERO, false)), (vec![[1, 0]], vec![[1, 0]]));
}

#[test]
fn a_block_is_overruled_only_when_nobody_else_is_free() {
    let blocks = Blocks([[0, 1]].into());
    // Entrant 2 has just met both of the others.
    let tally = Tally::of(&running(TournamentFormat::Arena, 3, &[([0, 2], Drawn), ([1, 2], Drawn)]));
    let pairs = |entrants: &[usize], waited, others_will_come| {
        let waiting: Vec<_> = entrants.iter().map(|&entrant| Waiting { entrant, waited }).collect();
        pairing::arena(&waiting, &tally.scores, &blocks, others_will_come)
    };
    assert!(pairs(&[0, 1, 2], REPEAT_AFTER, false)[0].contains(&2));
    assert_eq!(pairs(&[0, 1], Duration::ZERO, true).len(), 0);
    assert_eq!(pairs(&[0, 1], REPEAT_AFTER, true).len(), 1);
}

#[test]
fn a_round_robin_always_ends_with_everyone_having_met_everyone() {
    for seed in 0..120 {
        let rng = &mut ChaCha12Rng::seed_from_u64(seed);
        let cycles = rng.random_range(1..=3);
        let count = if seed == 0 { 32 } else { rng.random_range(3..=12) };
        let mut event = running(TournamentFormat::RoundRobin, count, &[]);
        event.plan.cycles = cycles;
        for step in 0.. {
            let tally = Tally::of(&event);
            if tally.to_play.is_empty() && !tally.has_match_in_play() {
                break;
            }
            assert!(step < 1000, "seed {seed}: it does not end");
            let is_here: Vec<_> =
                (0..count).map(|it| is_free(&event, &tally, it) && rng.random_bool(0.9)).collect();
            let pairs = pairing::round_robin(&tally.to_play, |it| is_here[it]);
            let waits = |it: &usize| is_here[*it] && !pairs.as_flattened().contains(it);
            assert!(
                !tally.to_play.iter().any(|pair| pair.iter().all(waits)),
                "seed {seed}: a free pair waits"
            );
            play(&mut event, &pairs, rng);
            if rng.random_bool(0.04) {
                event.entrants[rng.random_range(0..count)].entry = Entry::Withdrawn;
            }
        }
        let tally = Tally::of(&event);
        let begun = |player| event.pairings.iter().filter(|it| it.players.contains(&player)).count();
        let counts = |player: &usize| {
            event.entrants[*player].entry == Entry::Active || 2 * begun(*player) >= cycles * (count - 1)
        };
        let field: Vec<_> = (0..count).filter(counts).collect();
        let count = field.len();
        let started = |one, other| {
            tally.matches.iter().filter(|it| it.first == one && it.second == Some(other)).count()
        };
        for (one, other) in field.iter().flat_map(|one| field.iter().map(move |other| (*one, *other))) {
            let starts = [started(one, other), started(other, one)];
            assert!(
                one == other || (starts[0] + starts[1] == cycles && starts[0].abs_diff(starts[1]) <= 1),
                "seed {seed}"
            );
        }
        assert_eq!(tally.matches.len(), cycles * count * count.saturating_sub(1) / 2, "seed {seed}");
        let scored = tally.matches.iter().filter(|it| it.result != Some(PairingResult::BothLost)).count();
        assert_eq!(tally.scores.iter().map(|score| score.points.as_f64()).sum::<f64>(), scored as f64);
        if count == event.entrants.len() {
            assert!(tally.scores.iter().all(|score| score.starts.abs() <= 1), "seed {seed}");
        }
    }
}

#[test]
fn ties_go_by_sonneborn_berger_and_then_by_the_direct_result() {
    let ranking = |count, results| Tally::of(&running(TournamentFormat::RoundRobin, count, results));
    // 3 and 2 have two points, 1 and 0 have one.
    let results = [
        ([3, 2], FirstWon),
        ([3, 1], FirstWon),
        ([0, 3], FirstWon),
        ([2, 1], FirstWon),
        ([2, 0], FirstWon),
        ([1, 0], FirstWon),
    ];
    let tally = ranking(4, &results);
    assert_eq!(
        tally.tie_breaks.iter().map(|it| it.sonneborn_berger.as_f64()).collect::<Vec<_>>(),
        [2.0, 1.0, 2.0, 3.0]
    );
    assert_eq!(tally.ranking, [(1, 3), (2, 2), (3, 0), (4, 1)]);
    // 0 and 1 are level in both, and 1 won their match.
    let results = [([1, 0], FirstWon), ([0, 2], FirstWon), ([3, 1], FirstWon), ([2, 4], FirstWon)];
    let ranks = ranking(5, &results).ranking;
    assert!(ranks.contains(&(1, 1)) && ranks.contains(&(3, 0)), "{ranks:?}");
    assert_eq!(
        ranking(3, &[([0, 1], FirstWon), ([1, 2], FirstWon), ([2, 0], FirstWon)]).ranking,
        [(1, 0), (1, 1), (1, 2)]
    );
}
