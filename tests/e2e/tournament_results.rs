//! What counts in a tournament, and who may see it.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::support::play::{alternate, column};
use crate::support::{Json, Server, Setup, eventually};
use crate::tournaments::{create, ended, row, standings, standings_when};

const X_WINS: [&str; 5] = ["1", "4", "2", "5", "3"];
const DRAWN: [&str; 7] = ["1", "2", "5", "4", "6", "9", "8"];

struct Event {
    server: Server,
    teacher: Json,
    code: String,
    players: HashMap<String, Json>,
}

impl Event {
    /// A tournament that these players have entered.
    async fn open(options: &str, names: &[&str]) -> Self {
        let server = Setup::new().admins(&["host"]).start().await;
        let mut teacher = server.player("teacher").json().await;
        let code = create(&mut teacher, options).await;
        let mut event = Self { server, teacher, code, players: HashMap::new() };
        for name in names {
            event.enter(event.server.player(name).json().await).await;
        }
        event
    }

    async fn started(options: &str, names: &[&str]) -> Self {
        let mut event = Self::open(options, names).await;
        event.order("start").await;
        event
    }

    async fn enter(&mut self, mut player: Json) -> Value {
        let answer = player.ok(&format!("join {}", self.code)).await;
        self.players.insert(player.name.clone(), player);
        answer
    }

    async fn order(&mut self, verb: &str) {
        let (verb, rest) = verb.split_once(' ').unwrap_or((verb, ""));
        self.teacher.ok(&format!("tournament {verb} {} {rest}", self.code)).await;
    }

    fn player(&mut self, name: &str) -> &mut Json {
        self.players.get_mut(name).unwrap()
    }

    async fn standings_when(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        standings_when(&self.server, &self.code, what, holds).await
    }

    /// Waits until this player is in a match, and gives its players in the order of seats.
    async fn match_of(&mut self, name: &str) -> [String; 2] {
        let in_play = |standings: &Value| {
            let has_player = |it: &&Value| {
                it.get("winner").is_none() && it["players"].as_array().unwrap().contains(&json!(name))
            };
            standings["matches"].as_array().unwrap().iter().find(has_player).cloned()
        };
        let pairing = in_play(&self.standings_when("a match", |it| in_play(it).is_some()).await).unwrap();
        let names: [String; 2] = serde_json::from_value(pairing["players"].clone()).unwrap();
        for name in &names {
            self.player(name)
                .wait_until("the table", |it| it["event"] == "state" && it["match"] == pairing["match"])
                .await;
        }
        names
    }

    /// Gives these commands to the two players in turn, and waits until the tournament has the result.
    async fn finish(&mut self, names: &[String; 2], moves: &[&str], commands: &[(usize, &str)]) {
        let [Some(first), Some(second)] = self.players.get_disjoint_mut([&names[0], &names[1]]) else {
            panic!()
        };
        alternate(first, second, moves).await;
        for (seat, command) in commands {
            self.player(&names[*seat]).ok(command).await;
        }
        let id = self.player(&names[0]).event("over").await["match"].take();
        self.player(&names[1]).event("over").await;
        let is_in_play = |it: &Value| it["match"] == id && it.get("winner").is_none();
        self.standings_when("the result", |it| !it["matches"].as_array().unwrap().iter().any(is_in_play))
            .await;
    }

    async fn csv(&self, asker: &str) -> Vec<HashMap<String, String>> {
        let output =
            self.server.player(asker).run(&format!("export --tournament {} --csv", self.code)).await.output;
        let text = output.strip_prefix('\u{feff}').expect("there is no byte order mark");
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    /// The points in the export add up to those in the standings.
    async fn check_export_adds_up(&self) {
        let mut points = HashMap::<String, f64>::new();
        for row in self.csv("teacher").await {
            for seat in 1..=2 {
                *points.entry(row[&format!("player_{seat}")].clone()).or_default() +=
                    row[&format!("points_{seat}")].parse::<f64>().unwrap();
            }
        }
        for row in standings(&self.server, &self.code).await["players"].as_array().unwrap() {
            assert_eq!(
                points.remove(row["name"].as_str().unwrap()).unwrap_or(0.0),
                row["points"].as_f64().unwrap(),
                "{row}"
            );
        }
        points.remove("(removed)");
        assert_eq!(points, HashMap::new());
    }
}

#[tokio::test]
async fn not_playing_earns_no_points_and_no_place() {
    let mut event = Event::started("tictactoe --format arena --minutes 0.3", &["ann", "bob"]).await;
    let agree = [(0, "offer-draw"), (1, "offer-draw")];
    for moves in [&[][..], &["1", "2"]] {
        let names = event.match_of("ann").await;
        event.finish(&names, moves, &agree).await;
    }
    event
        .player("bob")
        .wait_until("a warning", |it| it["message"].to_string().contains("score no points"))
        .await;
    let end = event.standings_when("the end", |it| it["status"] == "finished").await;
    assert_eq!(column(&end["players"], "points"), json!([0, 0]));
    assert_eq!(column(&end["matches"], "result"), json!(["double_forfeit", "double_forfeit"]));
    assert_eq!(event.player("ann").ok("profile").await["tournaments"], json!([]));
    // The match in which nobody had moved at the end is called off.
    assert_eq!(event.player("ann").event("over").await["reason"], "aborted");
}

#[tokio::test]
async fn giving_up_unplayed_to_one_opponent_scores_only_once() {
    let mut event = Event::started("tictactoe --format arena", &["ann", "bob"]).await;
    for _ in 0..3 {
        let names = event.match_of("bob").await;
        event.finish(&names, &[], &[(usize::from(names[1] == "bob"), "resign")]).await;
    }
    assert_eq!(row(&standings(&event.server, &event.code).await, "ann")["points"], 2);
}

#[tokio::test]
async fn an_arena_stops_pairing_shortly_before_its_end_and_says_so() {
    let mut event = Event::started("tictactoe --format arena --minutes 0.2", &["ann", "bob"]).await;
    let names = event.match_of("ann").await;
    let [Some(first), Some(second)] = event.players.get_disjoint_mut([&names[0], &names[1]]) else {
        panic!()
    };
    alternate(first, second, &X_WINS[..4]).await;
    second.wait_until("the notice", |it| it["message"].to_string().contains("no new matches start")).await;
    first.ok("move 3").await;
    first.event("state").await;
    first.wait_until("the end", |it| it["event"] == "tournament" && it["status"] == "finished").await;
    assert!(first.drain().await.iter().all(|it| it["event"] != "state"), "they were paired again");
}

#[tokio::test]
async fn the_results_of_somebody_who_played_under_half_do_not_count() {
    let mut event = Event::started("tictactoe --format round-robin", &["ann", "bob", "cleo", "dev"]).await;
    let names = event.match_of("ann").await;
    let leaver = names[0].clone();
    let leave = format!("tournament leave {}", event.code);
    event.player(&leaver).ok(&leave).await;
    event.finish(&names, &X_WINS, &[]).await;
    for _ in 0..3 {
        let in_play = |it: &Value| {
            it["matches"].as_array().unwrap().iter().find(|it| it.get("winner").is_none()).cloned()
        };
        let next = in_play(&event.standings_when("a match", |it| in_play(it).is_some()).await).unwrap();
        let names = event.match_of(next["players"][0].as_str().unwrap()).await;
        event.finish(&names, &DRAWN, &[]).await;
    }
    let end = event.standings_when("the end", |it| it["status"] == "finished").await;
    assert_eq!(column(&end["players"], "points"), json!([1, 1, 1, 0]));
    assert_eq!(column(&end["players"], "rank"), json!([1, 1, 1, 4]));
    assert_eq!(end["players"][3]["name"], leaver);
    event.check_export_adds_up().await;

    event.server.restart().await;
    assert_eq!(standings(&event.server, &event.code).await, end);
}

#[tokio::test]
async fn forfeits_have_rows_in_the_export_and_a_guest_has_one_name() {
    let mut event = Event::open("tictactoe --format round-robin", &["ann", "bob"]).await;
    event.enter(event.server.guest().user("carla").json().await).await;
    event.order("start").await;
    let is_playing = |it: &Value| it["activity"] == "playing";
    let first =
        event.standings_when("a match", |it| it["players"].as_array().unwrap().iter().any(is_playing)).await;
    let names = event.match_of(first["matches"][0]["players"][0].as_str().unwrap()).await;
    let leave = format!("tournament leave {}", event.code);
    event.player(&names[0]).ok(&leave).await;
    event.finish(&names, &X_WINS, &[]).await;
    let names = event.match_of(&names[1]).await;
    event.player("carla").ok("name Zoë").await;
    event.finish(&names, &X_WINS, &[]).await;
    let end = event.standings_when("the end", |it| it["status"] == "finished").await;
    row(&end, "Zoë");

    let rows = event.csv("teacher").await;
    assert_eq!(
        rows.iter().map(|row| row["result"].as_str()).collect::<Vec<_>>(),
        ["played", "played", "forfeit"]
    );
    event.check_export_adds_up().await;
}

#[tokio::test]
async fn a_removed_player_forfeits_at_once_and_leaves_no_row_and_no_points() {
    let mut event = Event::started("tictactoe --format arena", &["ann", "rude"]).await;
    for loser in ["ann", "rude"] {
        let names = event.match_of("ann").await;
        event.finish(&names, &["1", "2"], &[(usize::from(names[1] == loser), "resign")]).await;
    }
    let names = event.match_of("ann").await;
    event.order("remove rude").await;
    let over = event.player("ann").event("over").await;
    assert_eq!(names[over["winner"].as_u64().unwrap() as usize], "ann");

    let after = standings(&event.server, &event.code).await;
    assert_eq!((&after["entrants"], ended(&after).len()), (&json!(1), 3));
    assert_eq!([&row(&after, "ann")["points"], &row(&after, "ann")["tie_break"]], [4, 0]);
    assert!(!after.to_string().contains("rude"), "{after}");
    event.check_export_adds_up().await;
}

#[tokio::test]
async fn removing_a_player_in_the_middle_of_a_rated_match_moves_no_rating() {
    let mut event = Event::started("tictactoe --format arena", &["ann", "bob"]).await;
    let names = event.match_of("ann").await;
    for (name, play) in names.iter().zip(["1", "2"]) {
        event.player(name).ok(play).await;
    }
    event.order("remove bob").await;
    let over = event.player("ann").event("over").await;
    assert_eq!((&over["rated"], &over["ratings"]), (&json!(true), &json!([])));
    assert_eq!(over["why_unrated"], "The ratings stay the same: a player was removed.");
}

#[tokio::test]
async fn only_the_match_that_a_removal_ended_says_so() {
    let mut event = Event::started("tictactoe --format arena --casual", &["ann", "bob"]).await;
    let names = event.match_of("ann").await;
    event.finish(&names, &["1", "2"], &[(usize::from(names[1] == "bob"), "resign")]).await;
    event.match_of("ann").await;
    event.order("remove bob").await;
    let over = event.player("ann").event("over").await;
    assert_eq!((&over["reason"], &over["removal"]), (&json!("resigned"), &json!(true)));

    let history = event.player("ann").ask("history").await;
    assert_eq!(column(&history["matches"], "removal"), json!([true, null]));
    let rows = event.csv("teacher").await;
    assert_eq!(rows.iter().map(|row| &row["organiser"]).collect::<Vec<_>>(), ["", "removal"]);
    let bob = event.server.player("bob").screen().await;
    bob.command(&format!("standings {}", event.code)).await;
    assert!(!bob.wait_for("has removed you from this tournament").await.contains("take part"));
    let replay = format!("replay {}", over["match"].as_str().unwrap());
    event.server.player("ann").command(&replay).text().await.wait_for("ann wins: bob was removed").await;
}

#[tokio::test]
async fn somebody_who_is_blocked_gets_another_opponent() {
    for names in [&["ann", "bob", "cleo"][..], &["ann", "bob", "cleo", "dev"]] {
        let mut event = Event::open("dots --format arena", names).await;
        event.player("ann").ok("block bob").await;
        event.order("start").await;
        let paired = event.standings_when("a match", |it| it["matches"] != json!([])).await;
        for players in column(&paired["matches"], "players").as_array().unwrap() {
            assert!(*players != json!(["ann", "bob"]) && *players != json!(["bob", "ann"]), "{paired}");
        }
        assert_eq!(paired["size"], "5x5");
    }
}

#[tokio::test]
async fn the_matches_of_an_unlisted_tournament_need_its_code() {
    let mut event = Event::started("tictactoe --format arena --name Class7b", &["ann", "bob"]).await;
    let names = event.match_of("ann").await;
    let finished =
        event.player("ann").ok("matches").await["matches"][0]["match"].as_str().unwrap().to_owned();
    event.finish(&names, &X_WINS, &[]).await;
    event.match_of("ann").await;
    let in_play = event.player("ann").ok("matches").await["matches"][0]["match"].as_str().unwrap().to_owned();

    let mut stranger = event.server.player("stranger").json().await;
    let live = stranger.ok("live").await;
    assert_eq!(
        [&live["matches"], &live["recent"], &stranger.ok("history ann").await["matches"]],
        [&json!([]); 3]
    );
    assert_eq!(event.server.player("stranger").run("export ann").await.output, "");
    let looks = ["watch ann".to_owned(), format!("watch {in_play}"), format!("replay {finished}")];
    for command in looks.iter().chain([&format!("review {finished}"), &format!("explore {finished}")]) {
        assert_eq!(stranger.refused(command).await, "private", "{command}");
    }

    stranger.ok(&format!("standings {}", event.code)).await;
    let mut teacher = event.server.player("teacher").json().await;
    for command in &looks {
        stranger.ok(command).await;
        teacher.ok(command).await;
    }
}

#[tokio::test]
async fn the_organiser_can_export_a_private_tournament() {
    let mut event = Event::started("tictactoe --format arena --private", &["ann", "bob"]).await;
    let names = event.match_of("ann").await;
    event.finish(&names, &X_WINS, &[]).await;
    assert_eq!(event.csv("teacher").await[0]["moves"], "1 4 2 5 3");
    assert_eq!(event.csv("ann").await.len(), 1);
    let export = format!("export --tournament {}", event.code);
    assert_eq!(event.server.player("stranger").run(&export).await.status, Some(1));
}

#[tokio::test]
async fn a_deleted_entrant_is_not_counted_and_a_deleted_organisers_tournament_is_cancelled() {
    let mut event = Event::open("dots --format arena --listed", &["ann", "zebulon"]).await;
    event.player("zebulon").ok("delete-account zebulon").await;
    let after = standings(&event.server, &event.code).await;
    assert_eq!((&after["entrants"], column(&after["players"], "name")), (&json!(1), json!(["ann"])));

    event.server.player("host").run("admin rename teacher tutor").await;
    assert_eq!(event.player("ann").ok("tournaments").await["tournaments"][0]["organiser"], "tutor");
    event.server.player("teacher").json().await.ok("delete-account tutor").await;
    let after = standings(&event.server, &event.code).await;
    assert_eq!([&after["status"], &after["organiser"]], ["cancelled", "deleted"]);
    eventually("an empty list", async || {
        event.player("ann").ok("tournaments").await["tournaments"] == json!([])
    })
    .await;
}
