//! Swiss tournaments over SSH.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::bot::{Bot, EXAMPLE};
use crate::support::play::column;
use crate::support::{Json, Server, eventually};
use crate::tournaments::{create, ended, row, standings, standings_when};

/// Makes the first legal move in each match, for as long as it is polled.
async fn keep_playing(player: &mut Json) {
    loop {
        let state = player.next().await;
        if let Some(play) = state["legal"][0].as_str() {
            let ply = state["moves"].as_array().unwrap().len();
            player
                .send(&format!("move {play} --match {} --ply {ply}", state["match"].as_str().unwrap()))
                .await;
        }
    }
}

async fn play_until(
    server: &Server,
    code: &str,
    players: &mut [Json],
    holds: impl Fn(&Value) -> bool,
) -> Value {
    tokio::select! {
        _ = join_all(players.iter_mut().map(keep_playing)) => unreachable!(),
        standings = standings_when(server, code, "the tournament to go on", holds) => standings,
    }
}

pub(crate) async fn entered(server: &Server, code: &str, names: &[&str]) -> Vec<Json> {
    let mut players = Vec::new();
    for name in names {
        let mut player = server.player(name).json().await;
        player.ok(&format!("join {code}")).await;
        players.push(player);
    }
    players
}

/// Works the table out afresh from the matches, and checks that nobody has met anybody twice.
fn check_table(standings: &Value) {
    let mut results: BTreeMap<&str, Vec<(Option<&str>, f64)>> = BTreeMap::new();
    for game in ended(standings) {
        for (seat, name) in game["players"].as_array().unwrap().iter().enumerate() {
            let is_drawn = game["winner"].is_null() && game["result"] == "played";
            let score = if game["winner"] == seat { 1.0 } else { 0.5 * f64::from(is_drawn) };
            results
                .entry(name.as_str().unwrap())
                .or_default()
                .push((game["players"][1 - seat].as_str(), score));
        }
    }
    let points =
        |name: Option<&str>| name.map_or(0.0, |name| results[name].iter().map(|(_, score)| score).sum());
    for (name, own) in &results {
        assert_eq!(
            own.iter().map(|(opponent, _)| opponent).collect::<BTreeSet<_>>().len(),
            own.len(),
            "{name}"
        );
        let buchholz = own.iter().map(|(opponent, _)| points(*opponent)).sum();
        let sonneborn_berger = own.iter().map(|(opponent, score)| points(*opponent) * score).sum();
        let shown = ["points", "tie_break", "second_tie_break"]
            .map(|field| row(standings, name)[field].as_f64().unwrap());
        assert_eq!(shown, [points(Some(name)), buchholz, sonneborn_berger], "{name}");
    }
}

#[tokio::test]
async fn a_swiss_of_thirty_with_guests_bots_and_the_computer_goes_through_a_crash() {
    if !Bot::can_run().await {
        return;
    }
    let mut server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "tictactoe --size 3x3 --format swiss").await;
    teacher.ok(&format!("tournament add {code} computer:3")).await;
    let _bots = ["robo2", "robo3", "robo4"]
        .map(|name| Bot::start(EXAMPLE, name, &["--join", &code], &server, server.address()));
    let mut guests = Vec::new();
    for letter in 'a'..='z' {
        let mut guest = server.guest().user(&format!("pupil-{letter}{letter}{}", letter as u32)).json().await;
        guest.ok(&format!("join {code}")).await;
        guests.push(guest);
    }
    standings_when(&server, &code, "thirty entrants", |it| it["entrants"] == 30).await;
    teacher.ok(&format!("tournament start {code}")).await;
    let before = play_until(&server, &code, &mut guests, |it| it["round"].as_u64() >= Some(3)).await;
    assert_eq!((&before["status"], &before["rounds"]), (&json!("running"), &json!(6)));

    server.crash().await;
    for guest in &mut guests {
        *guest = server.back(&guest.pass()).json().await;
        guest.ok("follow").await;
    }
    let end = play_until(&server, &code, &mut guests, |it| it["status"] == "finished").await;
    assert!(ended(&before).iter().all(|result| ended(&end).contains(result)), "{before} {end}");
    assert_eq!(column(&end["matches"], "result"), json!(vec!["played"; 90]));
    assert_eq!(column(&end["matches"], "round"), json!(Vec::from_iter((0..90).map(|index| index / 15 + 1))));
    check_table(&end);
    let marks = ["robo2", "computer-3", "pupil-aa97"]
        .map(|name| [&row(&end, name)["bot"], &row(&end, name)["level"]]);
    assert_eq!(json!(marks), json!([[true, null], [true, "medium"], [false, null]]));

    server.restart().await;
    for _ in ["from the store", "from memory"] {
        assert_eq!(standings(&server, &code).await, end);
    }
    let page =
        server.guest().run(&format!("standings {code} --players 20 --page 2 --json")).await.json().remove(0);
    assert_eq!(page["players"], json!(end["players"].as_array().unwrap()[20..]));
    let text = server.guest().run(&format!("standings {code} --limit 10")).await.output;
    assert!(text.contains("--players 10 --page 2") && text.matches("; tie-break").count() == 10, "{text}");
}

#[tokio::test]
async fn whoever_misses_a_round_is_withdrawn_and_can_come_back_and_late_entry_ends_at_half_time() {
    let server = Server::with_config("[play]\nfirst_move_seconds = 2").await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "tictactoe --size 3x3 --format swiss --rounds 3").await;
    let join = format!("join {code}");
    for level in 1..=3 {
        teacher.ok(&format!("tournament add {code} computer:{level}")).await;
    }
    assert_eq!(teacher.refused(&format!("tournament start {code}")).await, "not_yet");
    for level in 4..=5 {
        teacher.ok(&format!("tournament add {code} computer:{level}")).await;
    }
    server.player("gone").pipe(format!("{join}\n")).await;
    let mut players = entered(&server, &code, &["ann", "bob"]).await;
    teacher.ok(&format!("tournament start {code}")).await;
    players.extend(entered(&server, &code, &["late"]).await);
    let second = play_until(&server, &code, &mut players, |it| it["round"] == 2).await;
    assert_eq!(row(&second, "gone")["activity"], "withdrawn");
    assert_eq!(teacher.refused(&join).await, "not_allowed");
    players.extend(entered(&server, &code, &["gone"]).await);

    let end = play_until(&server, &code, &mut players, |it| it["status"] == "finished").await;
    let of = |name: &str| {
        let own =
            ended(&end).into_iter().filter(|it| it["players"].as_array().unwrap().contains(&json!(name)));
        json!(own.collect::<Vec<_>>())
    };
    assert_eq!([column(&of("gone"), "round"), column(&of("late"), "round")], [json!([1, 3]), json!([2, 3])]);
    assert_eq!((&of("gone")[0]["result"], &of("gone")[0]["match"]), (&json!("forfeit"), &Value::Null));
    let byes: Vec<_> = ended(&end).into_iter().filter(|it| it["result"] == "bye").collect();
    assert!(byes.len() == 1 && byes[0]["players"][1].is_null() && byes[0]["round"] == 3, "{end}");
    check_table(&end);
    let csv = server.guest().run(&format!("export --tournament {code} --csv")).await.output;
    assert!(csv.contains(r#""bye","1","0""#), "{csv}");
}

#[tokio::test]
async fn a_swiss_of_days_ends_early_when_no_pairing_is_left_and_says_why() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format swiss --rounds 5 --days 2").await;
    for name in ["ann", "bob", "cleo", "dev"] {
        server.player(name).pipe(format!("join {code}\n")).await;
    }
    teacher.ok(&format!("tournament start {code}")).await;
    for round in 1..=3 {
        let now = standings_when(&server, &code, "a round", |it| it["round"] == round).await;
        for game in now["matches"].as_array().unwrap().iter().filter(|game| game["round"] == round) {
            let mut loser = server.player(game["players"][0].as_str().unwrap()).json().await;
            let resign = format!("resign --match {}", game["match"].as_str().unwrap());
            eventually("the match", async || loser.ask(&resign).await["event"] == "ok").await;
        }
    }
    let end =
        teacher.wait_until("the end", |it| it["event"] == "tournament" && it["status"] == "finished").await;
    assert_eq!(json!([end["round"], end["rounds"], end["ended_early"]]), json!([3, 5, "no_pairing"]));
    check_table(&standings(&server, &code).await);
    let why = "It ended after 3 of its 5 rounds, because those who were still in could not be paired";
    assert!(server.guest().run(&format!("standings {code}")).await.output.contains(why));
    server.guest().size(160, 30).command(&format!("standings {code}")).screen().await.wait_for(why).await;
}

#[tokio::test]
async fn those_who_wait_hear_the_deadline_once_most_are_back() {
    let server = Server::with_config("[play]\nfirst_move_seconds = 9").await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format swiss").await;
    let absent = ["bob", "cleo", "dev"];
    for name in absent {
        server.player(name).run(&format!("join {code}")).await;
    }
    let mut ann = entered(&server, &code, &["ann"]).await.remove(0);
    teacher.ok(&format!("tournament start {code}")).await;
    let is_waiting = |event: &Value| event["message"].to_string().contains("is waiting for");
    let first = ann.wait_until("the reason", is_waiting).await["message"].to_string();
    assert!(!first.contains("It waits"), "{first}");

    let _back = server.player(absent.into_iter().find(|name| !first.contains(name)).unwrap()).json().await;
    let second = ann.wait_until("the deadline", is_waiting).await["message"].to_string();
    assert!(second.contains("seconds more."), "{second}");
}

#[tokio::test]
async fn a_round_that_waits_for_somebody_in_another_match_tells_both_players() {
    let server = Server::with_config("[play]\nfirst_move_seconds = 3").await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format swiss").await;
    let mut players = entered(&server, &code, &["ann", "bob", "cleo", "dev"]).await;
    let table = teacher.ok("open four --clock 9+0 --first me").await["code"].take();
    players[0].ok(&format!("join {}", table.as_str().unwrap())).await;
    teacher.event("state").await;
    teacher.ok("4").await;
    players[0].ok("4").await;
    teacher.ok(&format!("tournament start {code}")).await;
    let says = |words: &'static str| move |event: &Value| event["message"].to_string().contains(words);
    players[0].wait_until("the call", says("Round 1 of")).await;
    let told = players[1..].iter_mut().map(|player| {
        Box::pin(
            player.wait_until("the reason", says("ann, who is in another match. It waits 5 minutes more.")),
        )
    });
    futures_util::future::select_all(told).await;
}

#[tokio::test]
async fn a_notice_names_the_tournament_that_has_stopped_pairing_a_player() {
    let server = Server::with_config("[play]\nfirst_move_seconds = 1").await;
    for format in ["swiss", "arena"] {
        let mut ann = server.player(&format!("ann-{format}")).json().await;
        let code = create(&mut ann, &format!("dots --size 2x2 --format {format}")).await;
        for level in 1..=3 {
            ann.ok(&format!("tournament add {code} computer:{level}")).await;
        }
        ann.ok(&format!("join {code}")).await;
        ann.ok(&format!("tournament start {code}")).await;
        assert_eq!(ann.wait_until("a notice", |it| it["paused"].is_string()).await["paused"], code);
    }
}

#[tokio::test]
async fn a_round_waits_for_a_guest_who_has_been_given_a_code() {
    let server = Server::with_config("[play]\nfirst_move_seconds = 1").await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format swiss --rounds 1").await;
    // There are two, so that the round goes on even if one of them meets the player who has gone.
    let mut codes = Vec::new();
    for name in ["ben", "bea"] {
        let mut guest = server.guest().user(name).json().await;
        guest.ok(&format!("join {code}")).await;
        guest.hang_up().await;
        codes.push(teacher.ok(&format!("tournament readmit {code} {name}")).await["code"].take());
    }
    // Most stay in, even after half of these have lost for making no move. Otherwise the round would wait for everybody.
    let _present = entered(&server, &code, &["ann", "bob", "cleo", "dev", "eve", "fay", "gil"]).await;
    server.player("gone").pipe(format!("join {code}\n")).await;
    teacher.ok(&format!("tournament start {code}")).await;
    let has_forfeited = |it: &Value, name| row(it, name)["activity"] == "withdrawn";
    let waiting = standings_when(&server, &code, "a forfeit", |it| has_forfeited(it, "gone")).await;
    assert!(!has_forfeited(&waiting, "ben") && !has_forfeited(&waiting, "bea"), "{waiting}");

    let gone = server.player("gone").command(&format!("standings {code}")).screen().await;
    let page =
        gone.wait_for("You lost round 1 without playing it. You are withdrawn, and this is the last").await;
    assert!(!page.contains("come back"), "{page}");
    let projector = server.player("teacher").command(&format!("standings {code}")).screen().await;
    assert!(projector.wait_for("Entry is closed").await.contains(&format!("join {code}")));
    let rejoined = server.player("gone").json().await.ok(&format!("join {code}")).await;
    assert!(rejoined["message"].to_string().contains("You have no more matches to play."), "{rejoined}");

    let mut ben = server.guest().json().await;
    ben.ok(&format!("join {}", codes[0].as_str().unwrap())).await;
    teacher.wait_until("the news", |it| it["message"] == "ben has used their code, and is back.").await;
}

#[tokio::test]
async fn a_latecomer_whose_name_is_in_use_is_told_so_and_asked_for_another() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format swiss --rounds 3").await;
    let _present = entered(&server, &code, &["ann", "bob", "cleo", "dan"]).await;
    teacher.ok(&format!("tournament start {code}")).await;
    standings_when(&server, &code, "round 1", |it| row(it, "dan")["activity"] == "playing").await;
    let late = server.guest().user("dan").size(40, 16).command(&format!("join {code}")).screen().await;
    let dialog = late.wait_for("What is your name?").await;
    assert!(dialog.contains("is taken"), "{dialog}");
    // It has the shape of an organiser's code.
    late.press("margaretha\r").await;
    late.wait_for("You are now margaretha").await;
}

#[tokio::test]
async fn a_projector_shows_the_round_in_large_letters() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let created = ann.ok("tournament create tictactoe --format swiss").await;
    let code = created["code"].as_str().unwrap();
    bob.ok(&format!("join {code}")).await;
    for level in 1..=3 {
        ann.ok(&format!("tournament add {code} computer:{level}")).await;
    }
    ann.ok(&format!("tournament start {code}")).await;
    let projector = server.player("ann").size(200, 55).command(&format!("standings {code}")).screen().await;
    let middle_row_of_round_1 = "█▄▀ █  █ █ █ █▀▄█ █ █    ▀█";
    projector.wait_for(middle_row_of_round_1).await;
    let clock = regex::Regex::new(r"\[\d:\d\d\]").unwrap();
    projector.wait_until("a clock at the top board", |screen| clock.is_match(screen)).await;
}

#[tokio::test]
async fn a_round_names_itself_at_the_tables_and_its_bye_in_the_standings() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "tictactoe --format swiss").await;
    let mut screens = Vec::new();
    for name in ["ann", "bob", "cleo", "dev", "eve"] {
        let screen = server.player(name).command(&format!("join {code}")).screen().await;
        screen.wait_for("You are in").await;
        screens.push(screen);
    }
    teacher.ok(&format!("tournament start {code}")).await;
    let mut byes = 0;
    for screen in &screens {
        let has_begun = |text: &str| text.contains("Swiss, round 1 of") || text.contains("Wait for the next");
        byes += usize::from(screen.wait_until("round 1", has_begun).await.contains("Wait for the next"));
    }
    assert_eq!(byes, 1);
    let told = screens.iter().map(|it| Box::pin(it.wait_for("Get three in a row to win. Move within 0:")));
    futures_util::future::select_all(told).await;
    let projector =
        server.player("teacher").size(200, 55).command(&format!("standings {code}")).screen().await;
    assert_eq!(projector.wait_for("sits out").await.matches("sits out").count(), 1);
}

#[tokio::test]
async fn a_player_on_the_full_screen_gets_a_break_between_rounds_in_which_newcomers_can_enter() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "tictactoe --format swiss --name Lunch").await;
    let mut players = entered(&server, &code, &["bob", "cleo", "dev"]).await;
    let ann = server.player("ann").command(&format!("join {code}")).screen().await;
    ann.wait_for("You are in").await;
    teacher.ok(&format!("tournament start {code}")).await;
    ann.wait_for("round 1 of 3").await;
    for player in &mut players {
        player.event("state").await;
    }
    let wall = server.player("teacher").size(200, 55).command("standings").screen().await;
    wall.wait_for("Top board").await;
    let laptop = server.player("teacher").command("standings").screen().await;
    laptop.wait_for("round 1 of 3").await;
    let mut late = server.player("late").json().await;
    let first_round = standings(&server, &code).await;
    for game in first_round["matches"].as_array().unwrap() {
        let names = game["players"].as_array().unwrap();
        let (name, result) =
            if names.contains(&json!("ann")) { (&json!("ann"), "win") } else { (&names[0], "draw") };
        teacher.ok(&format!("tournament decide {code} {} {result}", name.as_str().unwrap())).await;
    }
    let (_, _, _, _, paused) = tokio::join!(
        ann.wait_for("Round 2 starts in 0:0"),
        ann.wait_for("Lunch: round 2 of 3 starts soon. You are in place 1, with 1 point."),
        wall.wait_until("the countdown", |it| it.contains("1 of 3 is over.")
            && it.contains("to the next round")),
        laptop.wait_until("the tie-breaks", |it| it.contains("1 of 3 is over.") && it.contains("Tie-break")),
        async {
            let paused = standings_when(&server, &code, "the break", |it| it["next_round"].is_string()).await;
            late.ok(&format!("join {code}")).await;
            paused
        },
    );
    assert_eq!(paused["round"], 1);
    let second = standings_when(&server, &code, "round 2", |it| it["round"] == 2).await;
    assert_eq!(second["next_round"], Value::Null);
    assert!(second["matches"].to_string().contains("late"), "{second}");
}

#[tokio::test]
async fn programs_go_straight_on_to_the_next_round() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "tictactoe --format swiss").await;
    let mut players = entered(&server, &code, &["ann", "bob", "cleo", "dev"]).await;
    teacher.ok(&format!("tournament start {code}")).await;
    for player in &mut players {
        player.event("state").await;
    }
    for game in standings(&server, &code).await["matches"].as_array().unwrap() {
        teacher.ok(&format!("tournament decide {code} {} draw", game["players"][0].as_str().unwrap())).await;
    }
    let has_gone_on = |standings: &Value| {
        assert_eq!(standings["next_round"], Value::Null);
        standings["round"] == 2
    };
    standings_when(&server, &code, "round 2", has_gone_on).await;
    players[0].wait_until("the place", |it| it["message"].to_string().contains("round 2 of 3 starts")).await;
}

#[tokio::test]
async fn standings_without_a_code_at_a_table_are_only_for_its_tournaments_members() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let other = create(&mut teacher, "dots --format swiss").await;
    let code = create(&mut teacher, "tictactoe --format swiss --listed").await;
    let mut players = entered(&server, &code, &["ann", "bob", "cleo", "dev"]).await;
    players[0].ok(&format!("join {other}")).await;
    teacher.ok(&format!("tournament start {code}")).await;
    players[0].event("state").await;
    assert_eq!(players[0].ask("standings").await["code"], code);
    let mut stranger = server.player("stranger").json().await;
    stranger.ok("watch ann").await;
    assert_eq!(stranger.refused("standings").await, "bad_arguments");
    teacher.ok(&format!("tournament cancel {code}")).await;
    assert_eq!(players[0].ask("standings").await["code"], code, "she is still at its table");
}

#[tokio::test]
async fn standings_need_a_code_only_when_it_is_unclear_which_are_meant() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    assert_eq!(ann.refused("standings").await, "bad_arguments");
    let first = create(&mut ann, "dots --format swiss").await;
    assert_eq!(ann.ask("standings").await["code"], first);
    let second = create(&mut ann, "four --format swiss").await;
    assert!(ann.ask("standings").await["message"].to_string().contains("several"));
    for code in [&first, &second] {
        ann.ok(&format!("tournament cancel {code}")).await;
        assert_eq!(ann.ask("standings").await["code"], second);
    }
}
