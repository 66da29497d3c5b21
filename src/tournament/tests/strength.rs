//! How often each format is won by the strongest of 30 players whose strength is known.

use super::swiss::{active, play_round};
use super::*;
use crate::tournament::swiss;

const PLAYERS: usize = 30;
const ARENA_MINUTES: u32 = 30;

/// Player 0 is 200 Elo ahead of player 1. From there on, each is 30 behind the one before.
fn elo(player: usize) -> f64 {
    if player == 0 { 200.0 } else { -30.0 * (player - 1) as f64 }
}

/// One match in ten is drawn.
fn result([first, second]: [usize; 2], rng: &mut ChaCha12Rng) -> PairingResult {
    let expected = 1.0 / (1.0 + 10_f64.powf((elo(second) - elo(first)) / 400.0));
    match (rng.random_bool(0.1), rng.random_bool(expected)) {
        (true, _) => Drawn,
        (_, true) => FirstWon,
        (_, false) => SecondWon,
    }
}

fn swiss_event(rng: &mut ChaCha12Rng) -> Tally {
    let mut event = running(TournamentFormat::Swiss, PLAYERS, &[]);
    let mut tally = Tally::of(&event);
    for number in 1..=event.plan.rounds_for(PLAYERS).unwrap().total {
        let round = swiss::pair(active(&event), &tally.scores, rng).unwrap();
        play_round(&mut event, &mut tally, number, &round, |players| result(players, rng));
    }
    tally
}

fn round_robin_event(cycles: usize, rng: &mut ChaCha12Rng) -> Tally {
    let pairs = pairing::unplayed(&[Entry::Active; PLAYERS], cycles, &[]);
    let results: Vec<_> = pairs.into_iter().map(|players| (players, result(players, rng))).collect();
    let mut event = running(TournamentFormat::RoundRobin, PLAYERS, &results);
    event.plan.cycles = cycles;
    Tally::of(&event)
}

/// Each player uses 1 to 4 minutes in every match, whatever their strength.
fn arena_event(rng: &mut ChaCha12Rng) -> Tally {
    let mut event = running(TournamentFormat::Arena, PLAYERS, &[]);
    let mut tally = Tally::of(&event);
    let minutes: Vec<u32> = (0..PLAYERS).map(|_| rng.random_range(1..=4)).collect();
    let mut in_play: Vec<(u32, Pairing)> = Vec::new();
    for now in 0..=ARENA_MINUTES {
        let ended = in_play.extract_if(.., |(end, _)| *end <= now);
        let settled = ended.map(|(_, it)| Pairing { result: Some(result(it.players, rng)), ..it }).collect();
        commit(&mut event, &mut tally, &TournamentChange { settled, ..TournamentChange::default() });

        let mut free: Vec<_> =
            tally.ranking.iter().copied().filter(|(_, it)| is_free(&event, &tally, *it)).collect();
        // Those who share a rank would otherwise stand in order of strength.
        free.shuffle(rng);
        free.sort_by_key(|(rank, _)| *rank);
        let waiting: Vec<_> =
            free.iter().map(|&(_, entrant)| Waiting { entrant, waited: Duration::ZERO }).collect();
        let pairs = pairing::arena(&waiting, &tally.scores, &Blocks::default(), true);
        let paired: Vec<_> =
            pairs.into_iter().map(|players| Pairing::new(MatchId::random(), players)).collect();
        in_play.extend(paired.iter().map(|it| (now + minutes[it.players[0]] + minutes[it.players[1]], *it)));
        commit(&mut event, &mut tally, &TournamentChange { paired, ..TournamentChange::default() });
    }
    tally
}

/// In how many of these events player 0 is alone in first place.
fn wins_of_the_strongest(events: u64, play: impl Fn(&mut ChaCha12Rng) -> Tally) -> usize {
    let is_won = |seed: &u64| {
        let ranking = play(&mut ChaCha12Rng::seed_from_u64(*seed)).ranking;
        ranking[0] == (1, 0) && ranking[1].0 > 1
    };
    (0..events).filter(is_won).count()
}

#[test]
fn a_swiss_finds_the_strongest_player_far_more_often_than_chance() {
    let wins = wins_of_the_strongest(30, swiss_event);
    // Chance would give one of the thirty.
    assert!(wins >= 5, "{wins}");
}

#[test]
#[ignore = "a measurement for the manual"]
fn measure_how_often_the_strongest_wins() {
    eprintln!("arena: {}", wins_of_the_strongest(200, arena_event));
    eprintln!("Swiss: {}", wins_of_the_strongest(200, swiss_event));
    for cycles in [1, 2] {
        eprintln!(
            "round robin, {cycles}: {}",
            wins_of_the_strongest(200, |rng| round_robin_event(cycles, rng))
        );
    }
}
