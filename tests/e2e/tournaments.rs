//! Arenas and round robins over SSH, in every face and through crashes.

use serde_json::{Value, json};

use crate::support::bot::{Bot, EXAMPLE};
use crate::support::keys::{DOWN, ENTER, RIGHT};
use crate::support::play::column;
use crate::support::{Json, Screen, Server, Text, eventually};

pub(crate) async fn create(organiser: &mut Json, options: &str) -> String {
    organiser.ok(&format!("tournament create {options}")).await["code"].as_str().unwrap().to_owned()
}

pub(crate) async fn standings(server: &Server, code: &str) -> Value {
    server.guest().run(&format!("standings {code} --json")).await.json().remove(0)
}

pub(crate) async fn standings_when(
    server: &Server,
    code: &str,
    what: &str,
    holds: impl Fn(&Value) -> bool,
) -> Value {
    let mut asker = server.guest().json().await;
    let mut latest = Value::Null;
    eventually(what, async || {
        latest = asker.ask(&format!("standings {code}")).await;
        latest["event"] == "standings" && holds(&latest)
    })
    .await;
    latest
}

pub(crate) fn ended(standings: &Value) -> Vec<&Value> {
    standings["matches"].as_array().unwrap().iter().filter(|it| it.get("winner").is_some()).collect()
}

pub(crate) fn row<'a>(standings: &'a Value, name: &str) -> &'a Value {
    standings["players"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

/// ann on the full screen, bob in text, and cleo, who has no key, in JSON. Each resigns whatever match they are in.
struct People {
    ann: Screen,
    bob: Text,
    cleo: Json,
    cleos_pass: String,
}

impl People {
    /// cleo comes with `cleos_code`.
    async fn join(server: &Server, code: &str, cleos_code: &str) -> Self {
        let join = format!("join {code}");
        let ann = server.player("ann").command(&join).screen().await;
        let mut bob = server.player("bob").command(&join).text().await;
        bob.wait_for("You are in").await;
        let mut cleo = server.guest().user("cleo").json().await;
        let cleos_pass =
            cleo.ok(&format!("join {cleos_code}")).await["seat_code"].as_str().unwrap().to_owned();
        standings_when(server, code, "ann", |it| {
            column(&it["players"], "name").as_array().unwrap().contains(&json!("ann"))
        })
        .await;
        Self { ann, bob, cleo, cleos_pass }
    }

    /// Has both sides make a move, from sessions of their own. A resignation before that would be a forfeit, and an
    /// arena drops a second forfeit to the same opponent from its standings.
    async fn begin(&self, server: &Server, id: &str, players: &[Value]) {
        let mut sessions = Vec::new();
        for name in players.iter().filter_map(Value::as_str).filter(|name| *name != "robo") {
            let client = if name == "cleo" { server.back(&self.cleos_pass) } else { server.player(name) };
            sessions.push(client.json().await);
        }
        eventually("both first moves", async || {
            for session in &mut sessions {
                session.drain().await;
                // The pairing is shown a moment before its match exists.
                if session.ask(&format!("board --match {id}")).await["event"] == "error" {
                    continue;
                }
                let state =
                    session.wait_until("the board", |it| it["event"] == "state" && it["match"] == id).await;
                if state["moves"][1].is_string() {
                    return true;
                }
                if let Some(play) = state["legal"][0].as_str() {
                    session.ask(&format!("move {play} --match {id}")).await;
                }
            }
            false
        })
        .await;
    }

    /// Ends matches, the later seat's person resigning, until the standings are as wanted.
    async fn resign_until(&mut self, server: &Server, code: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let mut known = Vec::new();
        loop {
            let in_play = |standings: &Value| {
                let is_new = |it: &&Value| it.get("winner").is_none() && !known.contains(&it["match"]);
                standings["matches"].as_array().unwrap().iter().find(is_new).cloned()
            };
            let now = standings_when(server, code, "a match", |it| holds(it) || in_play(it).is_some()).await;
            let Some(next) = in_play(&now).filter(|_| !holds(&now)) else { return now };
            let (id, players) = (next["match"].as_str().unwrap(), next["players"].as_array().unwrap());
            self.begin(server, id, players).await;
            let loser = players.iter().rev().find(|name| *name != "robo").unwrap().as_str().unwrap();
            match loser {
                "ann" => {
                    self.ann
                        .wait_until("a table", |it| {
                            it.contains("tournament")
                                && it.contains("Esc menu")
                                && !it.contains("See the standings")
                        })
                        .await;
                    self.ann.press("/resign\r").await;
                    self.ann.wait_for("Give up").await;
                    self.ann.press("y").await;
                    // The end of the tournament goes to the standings by itself.
                    self.ann
                        .wait_until("the result", |it| {
                            it.contains("See the standings") || it.contains("finished")
                        })
                        .await;
                    self.ann.press("n").await;
                }
                "bob" => {
                    eventually("bob's resignation", async || {
                        self.bob.send(&format!("resign --match {id}")).await;
                        ended(&standings(server, code).await).iter().any(|it| it["match"] == id)
                    })
                    .await;
                }
                _ => {
                    let state = self
                        .cleo
                        .wait_until("her match", |it| it["event"] == "state" && it["match"] == id)
                        .await;
                    assert_eq!(state["tournament"], code);
                    self.cleo.ok("resign").await;
                }
            }
            known.push(next["match"].clone());
        }
    }
}

/// Plays two matches, kills the server, and goes on until `holds`.
async fn through_a_crash(
    options: &str,
    holds: impl Fn(&Value) -> bool,
) -> Option<(Server, String, People, Value)> {
    Bot::can_run().await.then_some(())?;
    let mut server = Server::with_config("[limits]\nqueries_per_minute = 100000").await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, options).await;
    let _bot = Bot::start(EXAMPLE, "robo", &["--join", &code], &server, server.address());
    let mut people = People::join(&server, &code, &code).await;
    standings_when(&server, &code, "four entrants", |it| it["entrants"] == 4).await;
    teacher.ok(&format!("tournament start {code}")).await;
    assert_eq!(people.cleo.event("tournament").await["status"], "running");
    let before = people.resign_until(&server, &code, |it| ended(it).len() >= 2).await;

    server.crash().await;
    let mut people = People::join(&server, &code, &people.cleos_pass).await;
    let after = people.resign_until(&server, &code, holds).await;
    assert!(ended(&before).iter().all(|result| ended(&after).contains(result)), "{before} {after}");
    assert_eq!(after["entrants"], 4);
    Some((server, code, people, after))
}

#[tokio::test]
async fn a_round_robin_in_every_face_goes_through_a_crash_to_its_podium() {
    let played =
        through_a_crash("dots --format round-robin --name 'Class 7b'", |it| it["status"] == "finished");
    let Some((server, code, mut people, end)) = played.await else { return };
    let points = column(&end["players"], "points");
    assert_eq!(
        (ended(&end).len(), points.as_array().unwrap().iter().filter_map(Value::as_f64).sum::<f64>()),
        (6, 6.0)
    );
    assert_eq!((&row(&end, "robo")["rank"], &row(&end, "robo")["wins"]), (&json!(1), &json!(3)));
    people.bob.wait_for("Class 7b is over, and was won by robo.").await;
    people.ann.wait_for("3 points").await;
    let placing_for =
        async |asker| server.player(asker).json().await.ok("profile robo").await["tournaments"][0].take();
    assert_eq!(placing_for("stranger").await["name"], "Dots and Boxes round robin");
    let placing = placing_for("ann").await;
    assert_eq!((&placing["name"], &placing["rank"]), (&json!("Class 7b"), &json!(1)));
    assert_eq!(server.guest().run(&format!("export --tournament {code}")).await.json().len(), 6);
}

#[tokio::test]
async fn an_arena_in_every_face_goes_through_a_crash() {
    let played = through_a_crash("dots --format arena", |it| {
        row(it, "robo")["wins"].as_u64() >= Some(3) && ended(it).len() >= 6
    });
    let Some((.., end)) = played.await else { return };
    let count = |field| {
        column(&end["players"], field).as_array().unwrap().iter().filter_map(Value::as_u64).sum::<u64>()
    };
    assert_eq!([count("wins"), count("losses")], [ended(&end).len() as u64; 2]);
    let robo = row(&end, "robo");
    assert_eq!(
        (robo["points"].as_u64(), &robo["streak"]),
        (robo["wins"].as_u64().map(|wins| 4 * wins - 4), &json!(true))
    );
}

#[tokio::test]
async fn a_missed_first_move_forfeits_and_pauses_and_an_unfinished_match_does_not_count() {
    let server = Server::with_config("[play]\nfirst_move_seconds = 2").await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let code = create(&mut ann, "dots --format arena --minutes 0.25").await;
    ann.ok(&format!("join {code}")).await;
    assert_eq!(ann.refused(&format!("tournament start {code}")).await, "not_yet");
    bob.ok(&format!("join {code}")).await;
    assert_eq!(bob.refused(&format!("tournament start {code}")).await, "not_allowed");
    ann.ok(&format!("tournament start {code}")).await;
    let (mut late, mut other) = if ann.event("state").await["you"] == 0 { (ann, bob) } else { (bob, ann) };
    let first = late.event("over").await["match"].take();
    let paused = standings_when(&server, &code, "a result", |it| ended(it).len() == 1).await;
    assert_eq!(
        (&row(&paused, &late.name)["activity"], &row(&paused, &other.name)["points"]),
        (&json!("paused"), &json!(2))
    );

    late.ok(&format!("join {code}")).await;
    for (player, play) in [(&mut other, "a1b1"), (&mut late, "b1c1")] {
        player.wait_until("a turn", |it| it["match"] != first && it["legal"][0].is_string()).await;
        player.ok(play).await;
    }
    for command in ["undo", "abort", "hint"] {
        assert_eq!(late.refused(command).await, "not_allowed");
    }
    let mut stranger = server.guest().json().await;
    let seen = json!([
        stranger.ask(&format!("watch {}", late.name)).await,
        stranger.ok("live").await,
        stranger.ok("history ann").await,
        stranger.ok("tournaments").await
    ]);
    assert!(!seen.to_string().contains(&code), "a stranger is told the code: {seen}");

    late.wait_until("the end", |it| it["event"] == "tournament" && it["status"] == "finished").await;
    late.ok("resign").await;
    assert_eq!(column(&standings(&server, &code).await["players"], "points"), json!([2, 0]));
    let exported = server.guest().run(&format!("export --tournament {code}")).await.json();
    assert_eq!(column(&json!(exported), "match"), json!([first]));
}

#[tokio::test]
async fn the_window_that_entered_is_seated_and_whoever_is_removed_loses_their_place() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let code = create(&mut ann, "dots --format arena --private").await;
    let join = format!("join {code}");
    let (mut ghost, mut pest) = (server.guest().user("bob").json().await, server.player("pest").json().await);
    ghost.ok(&join).await;
    ghost.ok("quit").await;
    ghost.wait_for_exit().await;
    pest.ok(&join).await;
    ann.ok(&format!("tournament remove {code} pest")).await;
    assert_eq!(pest.refused(&join).await, "not_allowed");
    assert!(
        pest.ask(&format!("export --tournament {code}")).await["message"].to_string().contains("private")
    );

    let mut bob = server.player("bob").json().await;
    bob.ok(&join).await;
    ann.ok(&join).await;
    let _projector = server.player("ann").screen().await;
    ann.ok(&format!("tournament start {code}")).await;
    ann.event("state").await;
    ann.ok(&format!("tournament leave {code}")).await;
    ann.ok("resign").await;
    let after = standings_when(&server, &code, "a result", |it| ended(it).len() == 1).await;
    assert_eq!(column(&after["players"], "name"), json!(["bob", "guest-1", "ann"]));

    ann.ok(&format!("tournament remove {code} bob")).await;
    assert_eq!(column(&standings(&server, &code).await["players"], "name"), json!(["guest-1", "ann"]));
}

#[tokio::test]
async fn a_guest_who_misses_a_move_is_shown_how_to_play_on_and_how_to_come_back() {
    let server = Server::with_config("[play]\nfirst_move_seconds = 2").await;
    let mut ann = server.player("ann").json().await;
    let code = create(&mut ann, "dots --format arena").await;
    let carla = server.guest().user("carla").command(&format!("join {code}")).screen().await;
    carla.wait_for("You are in").await;
    ann.ok(&format!("join {code}")).await;
    ann.ok(&format!("tournament start {code}")).await;
    if ann.event("state").await["you"] == 0 {
        ann.ok("a1b1").await;
    }
    carla.wait_for("You are paused. Press E").await;
    carla.wait_for("To come back: ssh -p").await;
}

#[tokio::test]
async fn a_round_robin_ends_although_one_withdraws_and_one_never_comes() {
    let server = Server::with_config("[play]\ntournament_absence_minutes = 0.03").await;
    let mut ann = server.player("ann").json().await;
    let code = create(&mut ann, "dots --format round-robin").await;
    for name in ["bob", "cleo"] {
        server.player(name).pipe(format!("join {code}\n")).await;
    }
    ann.ok(&format!("join {code}")).await;
    ann.ok(&format!("tournament start {code}")).await;
    server.player("bob").run(&format!("tournament leave {code}")).await;
    let end = standings_when(&server, &code, "the end", |it| it["status"] == "finished").await;
    assert_eq!(column(&end["players"], "points"), json!([0, 0, 0]));
    assert_eq!(server.player("dev").json().await.refused(&format!("join {code}")).await, "not_allowed");
}

#[tokio::test]
async fn a_round_robin_over_days_starts_matches_for_those_who_are_away() {
    let server = Server::with_config("[limits]\ntournaments_per_player = 1").await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format round-robin --days 3").await;
    assert_eq!(teacher.refused("tournament create dots --format arena").await, "limit_reached");
    assert_eq!(
        server.guest().json().await.refused("tournament create dots --format arena").await,
        "key_needed"
    );
    for name in ["ann", "bob", "cleo", "dev"] {
        server.player(name).pipe(format!("join {code}\n")).await;
    }
    teacher.ok(&format!("tournament start {code}")).await;
    let mut ann = server.player("ann").json().await;
    eventually("her match", async || ann.ok("matches").await["matches"][0]["tournament"] == code).await;
    teacher.ok(&format!("tournament cancel {code}")).await;
    assert_eq!(teacher.ok("tournaments").await["tournaments"][0]["status"], "cancelled");
}

#[tokio::test]
async fn six_example_bots_finish_a_round_robin_under_the_default_limits() {
    if !Bot::can_run().await {
        return;
    }
    let server = Server::with_limits("exempt = []").await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format round-robin --size 4x4").await;
    let start =
        |number| Bot::start(EXAMPLE, &format!("robo{number}"), &["--join", &code], &server, server.address());
    let bots = [2, 3, 4, 5, 6, 7].map(start);
    let screen = server.player("teacher").command(&format!("standings {code}")).screen().await;
    screen.wait_for("6 entrants").await;
    screen.press("s").await;
    teacher.wait_until("the end", |it| it["event"] == "tournament" && it["status"] == "finished").await;
    let matches = json!(server.player("teacher").run(&format!("export --tournament {code}")).await.json());
    assert_eq!(column(&matches, "reason"), json!(vec!["played"; 15]));
    assert_eq!(bots.each_ref().map(Bot::complaints).concat(), "");
}

#[tokio::test]
async fn the_projector_says_whom_a_round_is_waiting_for() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "tictactoe --format swiss").await;
    for level in 1..=3 {
        teacher.ok(&format!("tournament add {code} computer:{level}")).await;
    }
    server.player("cleo").run(&format!("join {code}")).await;
    let screen = server.player("teacher").command(&format!("standings {code}")).screen().await;
    screen.wait_for("4 entrants").await;
    screen.press("s").await;
    let waiting = screen.wait_for("Waiting for cleo to connect.").await;
    assert!(!waiting.contains("Time left"), "most of the people are away:\n{waiting}");
}

#[tokio::test]
async fn the_projector_counts_down_for_the_player_whose_time_ends_first() {
    let server = Server::with_config("[play]\nfirst_move_seconds = 120").await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "tictactoe --format swiss").await;
    let _present = crate::swiss::entered(&server, &code, &["ann", "bob"]).await;
    for name in ["pia", "max"] {
        server.guest().user(name).pipe(format!("join {code}\n")).await;
    }
    teacher.ok(&format!("tournament readmit {code} pia")).await;
    let screen = server.player("teacher").command(&format!("standings {code}")).screen().await;
    screen.wait_for("4 entrants").await;
    screen.press("s").await;
    screen.wait_for("to connect. Time left for max: 1:").await;
}

#[tokio::test]
async fn the_page_with_a_guests_code_closes_when_that_code_is_used() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "tictactoe --format swiss").await;
    for name in ["pia", "max"] {
        server.guest().user(name).pipe(format!("join {code}\n")).await;
    }
    let for_max = teacher.ok(&format!("tournament readmit {code} max")).await["code"].take();
    let screen = server.player("teacher").screen().await;
    screen.command(&format!("tournament readmit {code} pia")).await;
    let page = screen.wait_for("A code for the guest").await;
    let for_pia = page.split_once("with the code ").unwrap().1[..10].to_owned();

    let _max = server.guest().command(&format!("join {}", for_max.as_str().unwrap())).screen().await;
    assert!(screen.wait_for("max has used their code").await.contains(&for_pia));
    let _pia = server.guest().command(&format!("join {for_pia}")).screen().await;
    screen.wait_until("the page to close", |shown| !shown.contains(&for_pia)).await;
}

#[tokio::test]
async fn a_dialog_creates_a_tournament_and_the_lobby_shows_a_listed_one() {
    let server = Server::start().await;
    let (ann, bob) = (server.player("ann").screen().await, server.guest().screen().await);
    ann.press("/tournaments\rn").await;
    ann.wait_for("Dots and Boxes").await;
    ann.press(&format!("Lunch\x1b[A{RIGHT}{DOWN}{ENTER}")).await;
    ann.wait_for("When everybody is in, press S.").await;
    bob.click_on("Compete ¹").await;
    bob.click_on("★ Lunch").await;
    bob.wait_for("Press E to enter.").await;
    bob.press("e").await;
    bob.wait_for("To come back: ssh -p").await;
    ann.wait_for("1 entrant").await;
    ann.press("cy").await;
    bob.wait_for("Lunch has been cancelled.").await;
}
