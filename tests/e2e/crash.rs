//! The server is killed again and again with fifty matches in play.
//!
//! `PARLOR_CRASHES=100 cargo test --test e2e crash -- --nocapture` is the long run.

use std::collections::HashMap;
use std::sync::Arc;

use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rustix::process::Signal;
use serde_json::Value;
use tokio::sync::{Mutex, watch};
use tokio::task::JoinSet;

use crate::support::{Client, Json, Server, soon};

const TABLES: usize = 50;
const TERMS: [&str; 4] = ["tictactoe", "dots --size 2x2", "three", "tictactoe --clock 60+1"];

/// Two players who play each other for ever, and all that they have been shown.
struct Pair {
    terms: &'static str,
    rng: ChaCha12Rng,
    sessions: Vec<Json>,
    /// The last state that each saw of each match, since the server last started.
    states: [HashMap<String, Value>; 2],
    endings: HashMap<String, Value>,
    moves_seen: usize,
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

fn id_of(event: &Value) -> String {
    event["match"].as_str().unwrap().to_owned()
}

impl Pair {
    async fn sign_in_and_check(&mut self, clients: [Client; 2]) {
        self.sessions.clear();
        for (side, client) in clients.iter().enumerate() {
            let mut player = client.json().await;
            let history = player.ok("history --limit 1000").await;
            self.check_results(&mut player, list(&history["matches"])).await;
            for (id, seen) in std::mem::take(&mut self.states[side]) {
                let over = list(&history["matches"]).iter().any(|ended| ended["match"] == id);
                check_moves(&mut player, &seen, over).await;
            }
            self.sessions.push(player);
        }
    }

    /// Every result that was shown is there, and the record and rating hold each result exactly once.
    async fn check_results(&self, player: &mut Json, history: &[Value]) {
        for (id, seen) in &self.endings {
            let stored: Vec<_> = history.iter().filter(|ended| ended["match"] == *id).collect();
            assert_eq!(stored.len(), 1, "{seen}");
            assert!(
                ["winner", "reason", "ratings"].iter().all(|field| stored[0][field] == seen[field]),
                "{seen}"
            );
        }
        let (mut record, mut rating) = ([0, 0, 0], 1500);
        for ended in history.iter().rev() {
            let seat = list(&ended["players"]).iter().position(|name| *name == player.name).unwrap();
            record[ended["winner"].as_u64().map_or(2, |winner| usize::from(winner != seat as u64))] += 1;
            assert_eq!(ended["ratings"][seat]["before"], rating, "{ended}");
            rating = ended["ratings"][seat]["after"].as_i64().unwrap();
        }
        let profile = player.ok("profile").await;
        let game = list(&profile["games"])
            .iter()
            .find(|game| self.terms.starts_with(game["game"].as_str().unwrap()));
        let game = game.unwrap();
        assert_eq!([&game["wins"], &game["losses"], &game["draws"]], record, "{profile}");
        assert_eq!(game["rating"].as_i64().unwrap_or(1500), rating, "{profile}");
    }

    /// Sits both down, at their unfinished match or a new one, and returns what each sees.
    async fn sit_down(&mut self) -> [Value; 2] {
        let [one, other] = &mut self.sessions[..] else { panic!("not signed in") };
        one.drain().await;
        other.drain().await;
        if let Some(unfinished) = list(&one.ok("matches").await["matches"]).first() {
            one.ok(&format!("resume {}", id_of(unfinished))).await;
            other.ok(&format!("resume {}", id_of(unfinished))).await;
        } else {
            one.ok(&format!("invite {} {}", other.name, self.terms)).await;
            other.ok("accept").await;
        }
        [one.event("state").await, other.event("state").await]
    }

    async fn play(&mut self, mut states: [Value; 2], moves: &watch::Sender<usize>) {
        loop {
            let Some(side) = states.iter().position(|state| !list(&state["legal"]).is_empty()) else {
                states = self.sit_down().await;
                continue;
            };
            let play = list(&states[side]["legal"]).choose(&mut self.rng).unwrap().as_str().unwrap();
            self.sessions[side].ok(&format!("move {play}")).await;
            moves.send_modify(|moves| *moves += 1);
            for (state, session) in states.iter_mut().zip(&mut self.sessions) {
                *state = session.event("state").await;
            }
        }
    }

    /// Takes in every whole line that reached either client, read or not.
    async fn recall(&mut self) {
        for (side, session) in self.sessions.iter().enumerate() {
            session.connection.wait_until_closed().await;
            let mut previous = Value::Null;
            for event in session.raw().lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
                if event["event"] == "over" {
                    self.endings.insert(id_of(&event), event);
                } else if event["event"] == "state" {
                    let moved = previous["match"] == event["match"] && previous["moves"] != event["moves"];
                    self.moves_seen += usize::from(moved && side == 0);
                    self.states[side].insert(id_of(&event), event.clone());
                    previous = event;
                }
            }
        }
    }
}

/// The match may be a move further on, which was stored but never shown.
async fn check_moves(player: &mut Json, seen: &Value, over: bool) {
    let stored = if over {
        player.ok(&format!("replay {}", id_of(seen))).await["rounds"][0].take()
    } else {
        player.ok(&format!("resume {}", id_of(seen))).await;
        let state = player.event("state").await;
        player.ok("leave").await;
        assert!(state["moves"] != seen["moves"] || state["view"] == seen["view"], "saw {seen}\nhas {state}");
        state
    };
    assert!(list(&stored["moves"]).starts_with(list(&seen["moves"])), "saw {seen}\nhas {stored}");
}

type Pairs = Vec<Arc<Mutex<Pair>>>;

/// Signs every pair in and seats it, having checked that nothing it saw is lost.
async fn come_back(server: &Server, pairs: &Pairs) -> Vec<[Value; 2]> {
    let arrive = |(number, pair): (usize, &Arc<Mutex<Pair>>)| {
        let (pair, clients) =
            (Arc::clone(pair), ["ann", "bob"].map(|name| server.player(&format!("{name}{number}"))));
        tokio::spawn(async move {
            let mut pair = pair.lock().await;
            pair.sign_in_and_check(clients).await;
            pair.sit_down().await
        })
    };
    let mut states = Vec::new();
    for arrival in pairs.iter().enumerate().map(arrive).collect::<Vec<_>>() {
        states.push(arrival.await.unwrap());
    }
    states
}

#[tokio::test]
async fn no_move_that_was_shown_is_lost_and_every_result_is_counted_once() {
    let crashes = std::env::var("PARLOR_CRASHES").map_or(3, |count| count.parse().unwrap());
    let mut rng = ChaCha12Rng::seed_from_u64(9);
    let pair = |number: usize| Pair {
        terms: TERMS[number % TERMS.len()],
        rng: ChaCha12Rng::seed_from_u64(number as u64),
        sessions: Vec::new(),
        states: Default::default(),
        endings: HashMap::new(),
        moves_seen: 0,
    };
    let pairs: Pairs = (0..TABLES).map(|number| Arc::new(Mutex::new(pair(number)))).collect();
    // Every result must move the ratings, so that one counted twice would show.
    let mut server = Server::with_config("[play]\nquick_wins_rated = 1000000").await;

    for _ in 0..crashes {
        let (moves, mut moves_made) = watch::channel(0);
        let mut playing = JoinSet::new();
        for (pair, states) in pairs.iter().cloned().zip(come_back(&server, &pairs).await) {
            let moves = moves.clone();
            playing.spawn(async move { pair.lock().await.play(states, &moves).await });
        }
        let moment = rng.random_range(1..=12 * TABLES);
        tokio::select! {
            _ = soon("the moment", moves_made.wait_for(|moves| *moves >= moment)) => {}
            stopped = playing.join_next() => panic!("a pair stopped playing: {stopped:?}"),
        }
        // With no await between these two, no pair runs into its closed connection.
        server.signal(Signal::KILL);
        playing.abort_all();
        server.wait_for_exit().await;
        for pair in &pairs {
            pair.lock().await.recall().await;
        }
        server.start_again().await;
    }
    come_back(&server, &pairs).await;
    assert_eq!(server.parlor(&["check"]).await.status, Some(0));

    let (mut moves, mut results) = (0, 0);
    for pair in &pairs {
        let pair = pair.lock().await;
        (moves, results) = (moves + pair.moves_seen, results + pair.endings.len());
    }
    println!("{crashes} crashes, {moves} moves and {results} results shown; none lost");
    assert!(moves > 0 && (results > 0 || crashes < 3));
}
