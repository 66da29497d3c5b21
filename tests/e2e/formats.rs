//! A database of each released format must open whole: the server gives the answers that it gave then.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::learning::solve;
use crate::support::play::{alternate, beat, column, seat};
use crate::support::{Json, Key, Server, Setup, eventually};
use crate::web::tab::{Browser, serve};

/// Fields that depend on the moment of asking, or on the server's port.
const FLEETING: [&str; 5] = ["clocks_ms", "claim", "deadline", "expires", "share"];

fn formats() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats")
}

/// Asks in a session of its own. For `resume` the answer is the state, and for `explore` the position.
/// `await EVENT` sends nothing.
async fn answer(server: &Server, player: &str, command: &str) -> Value {
    let mut session = if player == "guest" { server.guest() } else { server.player(player) }.json().await;
    let mut answer = match command.split_once(' ') {
        Some(("await", event)) => session.event(event).await,
        Some(("resume", _)) => {
            session.ok(command).await;
            session.event("state").await
        }
        None if command == "explore" => {
            session.ok(command).await;
            session.event("position").await
        }
        _ => session.ask(command).await,
    };
    let fields = answer.as_object_mut().unwrap();
    // A later release may word a message differently. Seats say who is present, and a guest's bears a new name.
    fields.retain(|field, _| !FLEETING.contains(&field.as_str()) && field != "message");
    // It is the pass of the guest who asks, which differs each time.
    fields.remove("seat_code");
    if command.starts_with("resume") {
        fields.retain(|field, _| field != "seats" && (player != "guest" || field != "players"));
    }
    // They repeat the moves, in sentences.
    for round in fields.get_mut("rounds").and_then(Value::as_array_mut).into_iter().flatten() {
        round.as_object_mut().unwrap().remove("steps");
    }
    answer
}

/// Later releases may add fields, and games to a profile.
fn holds(answer: &Value, recorded: &Value) -> bool {
    match (answer, recorded) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().all(|(name, recorded)| match name.as_str() {
                "games" => recorded
                    .as_array()
                    .unwrap()
                    .iter()
                    .enumerate()
                    .all(|(i, game)| holds(&answer[name][i], game)),
                _ => holds(&answer[name], recorded),
            })
        }
        (Value::Array(items), Value::Array(recorded)) => {
            items.len() == recorded.len()
                && items.iter().zip(recorded).all(|(item, recorded)| holds(item, recorded))
        }
        _ => answer == recorded,
    }
}

async fn serving(database: &Path) -> Server {
    Setup::new().admins(&["ann"]).file("data/parlor.db", fs::read(database).unwrap()).start().await
}

#[tokio::test]
async fn every_format_opens_whole() {
    let paths = fs::read_dir(formats()).unwrap().map(|entry| entry.unwrap().path());
    let databases: Vec<_> = paths.filter(|path| path.extension().is_some_and(|kind| kind == "db")).collect();
    assert!(["1.db", "2.db", "3.db"].iter().all(|name| databases.contains(&formats().join(name))));
    for database in databases {
        let server = serving(&database).await;
        for line in fs::read_to_string(database.with_extension("jsonl")).unwrap().lines() {
            let (player, command, mut recorded): (String, String, Value) =
                serde_json::from_str(line).unwrap();
            if command.ends_with("--computer") {
                // Format 1's release also listed players who had never won.
                recorded["players"].as_array_mut().unwrap().retain(|row| row["wins"] != 0);
            }
            recorded.as_object_mut().unwrap().remove("seat_code");
            let answer = answer(&server, &player, &command).await;
            assert!(
                holds(&answer, &recorded),
                "{database:?}, {player}: {command}\nwas {recorded}\nis  {answer}"
            );
        }
        assert_eq!(server.parlor(&["check"]).await.status, Some(0));
    }
}

#[tokio::test]
async fn matches_of_format_1_keep_their_stakes() {
    let server = serving(&formats().join("1.db")).await;
    let mut bob = server.player("bob").json().await;
    let (finished, unfinished) = (bob.ok("history").await, bob.ok("matches").await);
    for own in finished["matches"].as_array().unwrap() {
        assert_eq!(own["rated"], own["ratings"] != json!([]), "{own}");
    }
    for own in unfinished["matches"].as_array().unwrap() {
        let against_ann = own["opponents"] == json!(["ann"]);
        assert_eq!(own["rated"], against_ann, "{own}");
        bob.ok(&format!("resume {}", own["match"].as_str().unwrap())).await;
        while bob.ask("resign").await["event"] == "ok" {}
        assert_eq!(bob.event("over").await["ratings"] != json!([]), against_ann, "{own}");
    }
}

#[tokio::test]
async fn a_win_of_format_1_on_a_practice_board_is_kept_but_beats_no_level() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("1.db");
    fs::copy(formats().join("1.db"), &database).unwrap();
    let win = "UPDATE matches SET game = 'dots', size = '2x2' WHERE id IN (SELECT match_id FROM results WHERE hinted);
               UPDATE results SET winner = 0, hinted = 0 WHERE hinted;
               INSERT INTO records SELECT id, 'dots', 'hard', 1, 0, 0 FROM accounts WHERE name = 'bob'";
    rusqlite::Connection::open(&database).unwrap().execute_batch(win).unwrap();

    let server = serving(&database).await;
    let mut bob = server.player("bob").json().await;
    let hard = bob.ok("levels dots").await["levels"][12].take();
    assert_eq!((&hard["wins"], &hard["beaten"]), (&json!(1), &json!(false)));
    assert_eq!(bob.ok("top dots --computer").await["players"], json!([]));
}

#[tokio::test]
async fn wins_of_format_1_are_ranked_by_level_and_its_helped_wins_are_found() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("1.db");
    fs::copy(formats().join("1.db"), &database).unwrap();
    let wins = "UPDATE results SET winner = 0 WHERE hinted;
                INSERT INTO records SELECT id, 'dots', kind, 1, 0, 0 FROM accounts,
                    (SELECT 'easy' AS kind UNION SELECT 'medium') WHERE name IN ('ann', 'bob')";
    rusqlite::Connection::open(&database).unwrap().execute_batch(wins).unwrap();

    let server = serving(&database).await;
    let mut bob = server.player("bob").json().await;
    assert_eq!(
        bob.ok("profile").await["games"][0]["computer"]["hard"],
        json!({"wins": 0, "losses": 2, "draws": 0, "helped": 1})
    );
    let rows = bob.ok("top dots --computer").await["players"].take();
    assert_eq!((column(&rows, "rank"), column(&rows, "level")), (json!([1, 1]), json!(["medium", "medium"])));
}

/// Moves for whoever is to move, `most` times or to the end of the match. The first moves vary. After them the
/// first legal one is played, which in Three of a Kind runs through the deck and has it reshuffled.
async fn play_on(players: &mut [&mut Json], most: usize) {
    for number in 0..most {
        let mut moved = false;
        for player in players.iter_mut() {
            player.drain().await;
            player.ok("board").await;
            if let Some(play) = player.event("state").await["legal"][usize::from(number < 2)].as_str() {
                player.ok(&format!("move {play}")).await;
                moved = true;
                break;
            }
        }
        if !moved {
            break;
        }
    }
    for player in players {
        player.drain().await;
    }
}

/// Uses every feature that stores something, and returns who should ask what to see it all.
async fn live_a_little(server: &Server) -> Vec<(&'static str, String)> {
    let join = async |name| server.player(name).json().await;
    let (mut ann, mut bob, mut cleo) = (join("ann").await, join("bob").await, join("cleo").await);
    let mut questions = vec![("dev", "await invite".to_owned()), ("eve", "await withdrawn".to_owned())];
    let (mut finished, mut unfinished) = (Vec::new(), Vec::new());

    finished.push(beat(&mut ann, &mut bob).await["match"].as_str().unwrap().to_owned());
    for (terms, moves) in [("dots --size 2x3 --clock 90+5", 99), ("three --private", 2000)] {
        finished.push(seat(&mut bob, &mut ann, terms).await);
        play_on(&mut [&mut ann, &mut bob], moves).await;
    }
    finished.push(seat(&mut cleo, &mut ann, "tictactoe --size 4x4").await);
    alternate(&mut cleo, &mut ann, &["6", "7"]).await;
    for line in ["offer-draw", "decline-offer"] {
        cleo.ok(line).await;
    }
    ann.ok("offer-draw").await;
    cleo.ok("offer-draw").await;
    ann.drain().await;
    cleo.ok("delete-account cleo").await;

    let mut fay = join("fay").await;
    seat(&mut fay, &mut ann, "tictactoe").await;
    fay.ok("quit").await;
    fay.wait_for_exit().await;
    ann.ok("resign").await;
    ann.drain().await;

    bob.ok("play tictactoe --level hard --to 3").await;
    finished.push(bob.event("state").await["match"].as_str().unwrap().to_owned());
    for line in ["hint", "move 5", "restart round", "move 1", "resign"] {
        bob.ok(line).await;
        if let Some(play) = line.strip_prefix("move ") {
            bob.wait_until("the reply", |event| event["moves"][0] == play && event["turn"] == 0).await;
        }
    }
    bob.drain().await;

    for (terms, moves) in [("tictactoe --to 3", 10), ("dots --size 4x5 --clock 90+5", 9), ("three --to 7", 9)]
    {
        unfinished.push(seat(&mut ann, &mut bob, terms).await);
        play_on(&mut [&mut ann, &mut bob], moves).await;
        // Nobody is taken from a timed match to a new one.
        ann.ok("leave").await;
    }
    bob.ok("play dots --seats me,local:Zoë,local:李雷 --first toss").await;
    questions.push(("bob", format!("resume {}", bob.event("state").await["match"].as_str().unwrap())));
    play_on(&mut [&mut bob], 4).await;

    let mut guest = server.guest().json().await;
    guest.ok(&format!("join {}", ann.ok("open three").await["code"].as_str().unwrap())).await;
    questions
        .push(("guest", format!("resume {}", guest.event("state").await["seat_code"].as_str().unwrap())));
    play_on(&mut [&mut ann, &mut guest], 1).await;

    for name in ["dev", "eve", "troll"] {
        server.player(name).pipe("").await;
    }
    server.player("eve").pipe("invite dev dots\n").await;
    server.player("dev").pipe("decline eve\n").await;
    ann.ok("invite dev three --to 5").await;
    for line in
        ["set theme neon", "set mark ★", "set bot on", "block troll", "feedback Bob bob@example.org Hello"]
    {
        bob.ok(line).await;
    }
    for line in ["admin mute troll rude", "admin ban 192.0.2.0/24 a flood"] {
        ann.ok(line).await;
    }
    let recovery = bob.ok("recovery").await["code"].as_str().unwrap().to_owned();

    questions.extend(learn_and_compete(server).await);
    questions.push(("fay", "await results".to_owned()));
    for player in ["ann", "bob"] {
        let queries = ["whoami", "profile", "history", "settings", "keys", "blocked"].map(str::to_owned);
        let replays = finished.iter().map(|id| format!("replay {id}"));
        let resumes = unfinished.iter().map(|id| format!("resume {id}"));
        questions.extend(queries.into_iter().chain(replays).chain(resumes).map(|command| (player, command)));
    }
    let boards = ["top tictactoe", "top dots", "top three", "top tictactoe --computer"];
    questions.extend(
        boards.into_iter().chain(["admin sanctions", "admin feedback"]).map(|it| ("ann", it.to_owned())),
    );
    questions.extend([
        ("troll", "say hi".to_owned()),
        ("new", format!("link {recovery}")),
        ("new", "whoami".to_owned()),
    ]);
    questions
}

/// A finished round robin, a slow match with a take-back, a lesson, a puzzle and a report.
async fn learn_and_compete(server: &Server) -> Vec<(&'static str, String)> {
    let names = ["gus", "hal", "ida"];
    let mut players = Vec::new();
    for name in names {
        players.push(server.player(name).json().await);
    }
    let create = "tournament create dots --format round-robin --days 3";
    let code = players[0].ok(create).await["code"].as_str().unwrap().to_owned();
    for player in &mut players {
        player.ok(&format!("join {code}")).await;
    }
    players[0].ok(&format!("tournament start {code}")).await;
    eventually("the round robin's end", async || {
        for player in &mut players[1..] {
            for own in player.ok("matches").await["matches"].as_array().unwrap() {
                player.ask(&format!("resign --match {}", own["match"].as_str().unwrap())).await;
            }
        }
        players[0].ask(&format!("standings {code}")).await["status"] == "finished"
    })
    .await;

    let [gus, hal, ida] = &mut players[..] else { unreachable!() };
    gus.drain().await;
    hal.drain().await;
    let slow = seat(gus, hal, "tictactoe --days 3 --casual").await;
    alternate(gus, hal, &["5", "1", "9"]).await;
    gus.ok("undo").await;
    hal.ok("undo").await;
    hal.ok("report gus took a move back").await;

    ida.drain().await;
    solve(ida, "puzzle 1").await;
    let mut step = solve(ida, "lesson third-side").await.0;
    while step["step"] != step["steps"] {
        step = solve(ida, "next").await.0;
    }
    let asked = [format!("standings {code}"), "profile".to_owned(), "history".to_owned()];
    asked.into_iter().map(|command| ("ida", command)).chain([("gus", format!("resume {slow}"))]).collect()
}

/// A guest with a match, a lesson and an analysis board; a finished Swiss; and a linked browser.
async fn visit_and_organise(server: &Server) -> Vec<(String, String)> {
    let mut carla = server.guest().user("carla").json().await;
    let mut jo = server.player("jo").json().await;
    carla.ok("set theme light").await;
    let four = seat(&mut jo, &mut carla, "four").await;
    alternate(&mut jo, &mut carla, &["4", "4", "3"]).await;
    carla.ok("leave").await;
    carla.drain().await;
    let mut step = solve(&mut carla, "lesson blocking").await.0;
    while step["step"] != step["steps"] {
        step = solve(&mut carla, "next").await.0;
    }
    carla.ok("explore dots --size 4x4 --moves a1b1 c2c3").await;
    carla.ok("b1b2").await;

    let create = "tournament create tictactoe --format swiss --rounds 3";
    let code = jo.ok(create).await["code"].as_str().unwrap().to_owned();
    for level in 1..=5 {
        jo.ok(&format!("tournament add {code} computer:{level}")).await;
    }
    jo.ok(&format!("tournament start {code}")).await;
    let standings = format!("standings {code}");
    eventually("the Swiss to end", async || jo.ask(&standings).await["status"] == "finished").await;
    let link = jo.ok("link").await["code"].take();
    assert_eq!(Browser::new(server).status("POST /link", link.as_str().unwrap()).await, 204);

    let back = format!("back-{}", carla.pass());
    let resume = format!("resume {four}");
    let hers = ["whoami", "settings", "profile", "explore", &resume].map(|it| (back.clone(), it.to_owned()));
    hers.into_iter().chain([standings, "keys".to_owned()].map(|it| ("jo".to_owned(), it))).collect()
}

#[tokio::test]
#[ignore = "writes tests/formats; run it once for each new format"]
async fn record() {
    // The invitation must still be waiting in many years, and the browser still linked.
    let server = serve(Setup::new().admins(&["ann"]).config("[play]\naway_invitation_days = 36500")).await;
    let questions =
        live_a_little(&server).await.into_iter().map(|(player, command)| (player.to_owned(), command));
    let questions: Vec<_> = questions.chain(visit_and_organise(&server).await).collect();
    let copy = server.scratch().join("copy.db");
    assert_eq!(server.parlor(&["backup", copy.to_str().unwrap()]).await.status, Some(0));
    let extend = "UPDATE browsers SET expires = expires + 36500 * 86400000";
    rusqlite::Connection::open(&copy).unwrap().execute_batch(extend).unwrap();
    let bytes = fs::read(&copy).unwrap();
    let format = u32::from_be_bytes(bytes[60..64].try_into().unwrap());
    let database = formats().join(format!("{format}.db"));
    assert!(!database.exists(), "format {format} has been recorded, and must stay as it is");

    let mut answers = String::new();
    let server = serving(&copy).await;
    for (player, command) in questions {
        answers += &format!("{}\n", json!([player, command, answer(&server, &player, &command).await]));
    }
    fs::create_dir_all(formats()).unwrap();
    fs::write(database.with_extension("jsonl"), answers).unwrap();
    fs::write(database, bytes).unwrap();
}

/// Serves format 1's database after `sql` has added what it lacks.
async fn serving_format_1_after(sql: &str) -> Server {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("1.db");
    fs::copy(formats().join("1.db"), &database).unwrap();
    rusqlite::Connection::open(&database).unwrap().execute_batch(sql).unwrap();
    serving(&database).await
}

#[tokio::test]
async fn the_time_for_a_first_move_in_a_match_of_format_1_counts_from_the_upgrade() {
    // A timed match in which ann has thought about her first move for longer than the deadline allows.
    let server = serving_format_1_after(
        "DELETE FROM log_lines WHERE match_id = 8 AND text LIKE 'move %';
         UPDATE in_play SET turn = 0, lines = 1 WHERE match_id = 8;
         UPDATE server SET uptime = uptime + 45000",
    )
    .await;
    let mut ann = server.player("ann").json().await;
    ann.ok("resume 8tpf785p").await;
    let state = ann.event("state").await;
    assert_eq!(state["moves"], json!([]));
    assert_eq!(state["deadline"]["kind"], "first_move");
    ann.ok(&format!("move {}", state["legal"][0].as_str().unwrap())).await;
}

#[tokio::test]
async fn a_match_of_format_1_with_a_shared_keyboard_is_not_rated_and_goes_on_its_winners_record() {
    let server = serving_format_1_after(
        "UPDATE seats SET account = 1, local = 0, name = NULL WHERE match_id = 10 AND seat = 2",
    )
    .await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    bob.ok("resume b9dk7sj3").await;
    while bob.ask("resign").await["event"] == "ok" {}
    assert_eq!(bob.event("over").await["rated"], false);
    assert_eq!(ann.ok("profile").await["games"][1]["casual"]["wins"], 1);
}

#[tokio::test]
async fn two_accounts_of_format_1_that_look_alike_both_survive_and_are_told_apart() {
    let account = |id, name: &str, name_key: &str, key: &str| {
        let key = Key::of(key).fingerprint();
        format!(
            "INSERT INTO accounts (id, name, name_key, joined) VALUES ({id}, '{name}', '{name_key}', 0);
             INSERT INTO keys (fingerprint, account, added) VALUES ('{key}', {id}, 0);"
        )
    };
    let sql = [
        account(101, "ali\u{3f2}e", "all\u{1a9}e", "twin"),
        account(102, "alice", "allce", "alice"),
        account(103, "admin", "admln", "old"),
    ];
    let server = serving_format_1_after(&sql.concat()).await;
    let (mut twin, mut old) = (server.player("twin").json().await, server.player("old").json().await);
    assert_eq!([&twin.name, &old.name], ["ali\u{3f2}e", "admin"]);
    old.ok("invite alice dots").await;
    old.ok("invite ali\u{3f2}e three").await;
    assert_eq!(twin.event("invite").await["game"], "three");
    let mut alice = server.player("alice").json().await;
    assert_eq!((alice.event("invite").await["game"].as_str(), alice.name.as_str()), (Some("dots"), "alice"));
    assert_eq!(old.refused("name ali\u{3f9}e").await, "name_taken");
}
