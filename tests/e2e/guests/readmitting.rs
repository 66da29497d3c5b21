//! An organiser lets a guest who has lost their pass back into a tournament.

use serde_json::json;

use super::{named_guest, quit, string, wait_until_away};
use crate::support::play::{beat, column};
use crate::support::{Json, Server, Setup, eventually};
use crate::tournaments::{create, ended, row, standings_when};

/// Waits for a match of the tournament, and returns its id.
async fn next_match(player: &mut Json, code: &str) -> String {
    let mut found = None;
    eventually("a match of the tournament", async || {
        let own = player.ok("matches").await;
        found = own["matches"].as_array().unwrap().iter().find(|it| it["tournament"] == code).cloned();
        found.is_some()
    })
    .await;
    string(&found.unwrap(), "match")
}

/// Both have entered, and it has not started. The last is its code.
async fn arena_of_teacher_and_carla(server: &Server) -> (Json, Json, String) {
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format arena").await;
    let mut carla = named_guest(server, "carla").await;
    for player in [&mut carla, &mut teacher] {
        player.ok(&format!("join {code}")).await;
    }
    (teacher, carla, code)
}

#[tokio::test]
async fn the_code_gives_the_entry_and_its_match_once_and_nothing_else() {
    let mut server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let mut carla = named_guest(&server, "carla").await;
    let private = beat(&mut carla, &mut teacher).await["match"].take();
    carla.ok("set theme neon").await;
    let code = create(&mut teacher, "dots --format round-robin --days 1").await;
    carla.ok(&format!("join {code}")).await;
    for name in ["ann", "bob", "dev"] {
        server.player(name).pipe(format!("join {code}\n")).await;
    }
    teacher.ok(&format!("tournament start {code}")).await;
    let in_play = next_match(&mut carla, &code).await;
    let lost_pass = quit(carla).await;
    wait_until_away(&server, "carla").await;

    let one_time = string(&teacher.ok(&format!("tournament readmit {code} carla")).await, "code");
    assert_ne!(one_time, lost_pass);
    server.crash().await;

    let mut again = named_guest(&server, "carla").await;
    again.ok(&format!("join {one_time}")).await;
    assert_eq!(next_match(&mut again, &code).await, in_play);
    assert_eq!(again.ok("history").await["matches"], json!([]));
    assert_eq!(again.ok("settings").await["settings"]["theme"], "dark");
    assert_eq!(server.guest().json().await.refused(&format!("join {one_time}")).await, "bad_code");
    again.ok(&format!("resign --match {in_play}")).await;
    let after = standings_when(&server, &code, "her result", |it| ended(it).len() == 1).await;
    assert_eq!([&after["entrants"], &row(&after, "carla")["losses"]], [4, 1]);

    let mut found_again = server.back(&lost_pass).json().await;
    assert_eq!(column(&found_again.ok("history").await["matches"], "match"), json!([private]));
    assert_eq!(found_again.ok("matches").await["matches"], json!([]));
}

#[tokio::test]
async fn a_second_code_replaces_the_first_and_seats_the_guest_in_a_live_match() {
    let server = Server::start().await;
    let (mut teacher, mut carla, code) = arena_of_teacher_and_carla(&server).await;
    teacher.ok(&format!("tournament start {code}")).await;
    let before = carla.event("state").await;
    carla.hang_up().await;
    wait_until_away(&server, "carla").await;

    let readmit = format!("tournament readmit {code} carla");
    let first = string(&teacher.ok(&readmit).await, "code");
    let second = string(&teacher.ok(&readmit).await, "code");
    assert_eq!(server.guest().json().await.refused(&format!("join {first}")).await, "bad_code");

    let mut again = named_guest(&server, "carla").await;
    again.ok(&format!("join {second}")).await;
    let after = again.event("state").await;
    for field in ["match", "you", "players"] {
        assert_eq!(after[field], before[field], "{field}");
    }
    again.ok("resign").await;
    let standings = standings_when(&server, &code, "her result", |it| ended(it).len() == 1).await;
    assert_eq!([&standings["entrants"], &row(&standings, "carla")["losses"]], [2, 1]);
    again.wait_until("her next match", |it| it["event"] == "state" && it["match"] != before["match"]).await;
}

#[tokio::test]
async fn the_entry_keeps_its_name_when_its_guest_comes_back_under_another() {
    let server = Server::start().await;
    let (mut teacher, carla, code) = arena_of_teacher_and_carla(&server).await;
    quit(carla).await;
    let one_time = string(&teacher.ok(&format!("tournament readmit {code} carla")).await, "code");

    let mut entered_again = named_guest(&server, "twin").await;
    entered_again.ok(&format!("join {code}")).await;
    let refusal = entered_again.ask(&format!("join {one_time}")).await;
    assert!(string(&refusal, "message").contains("come back as a new guest"), "{refusal}");
    entered_again.ok(&format!("tournament leave {code}")).await;

    let mut again = named_guest(&server, "library-pc").await;
    let entered = again.ok(&format!("join {one_time}")).await;
    assert!(string(&entered, "message").contains(", as carla."), "{entered}");
    teacher.ok(&format!("tournament start {code}")).await;
    again.event("state").await;
    again.ok("resign").await;
    let standings = standings_when(&server, &code, "her result", |it| ended(it).len() == 1).await;
    assert_eq!(row(&standings, "carla")["losses"], 1);
}

#[tokio::test]
async fn a_guest_with_no_name_gets_their_number_back_with_their_entry() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format arena").await;
    let mut pupil = server.guest().json().await;
    for player in [&mut pupil, &mut teacher] {
        player.ok(&format!("join {code}")).await;
    }
    teacher.ok(&format!("tournament start {code}")).await;
    let before = pupil.event("state").await;
    let number = pupil.name.clone();
    pupil.hang_up().await;
    wait_until_away(&server, &number).await;

    let one_time = string(&teacher.ok(&format!("tournament readmit {code} {number}")).await, "code");
    let mut again = server.guest().json().await;
    assert_ne!(again.name, number);
    again.ok(&format!("join {one_time}")).await;
    assert_eq!(again.event("state").await["players"], before["players"]);
    assert_eq!(again.ask("whoami").await["name"], number);
    again.ok("say hi").await;
    assert_eq!(teacher.event("chat").await["from"], number);

    // While that session has the number, the entry takes the number of the next.
    let one_time = string(&teacher.ok(&format!("tournament readmit {code} {number}")).await, "code");
    let mut third = server.guest().json().await;
    third.ok(&format!("join {one_time}")).await;
    let state = third.event("state").await;
    assert_eq!(state["players"][state["you"].as_u64().unwrap() as usize], third.name);
    let is_listed = |it: &serde_json::Value| column(&it["players"], "name").to_string().contains(&third.name);
    standings_when(&server, &code, "the new number", is_listed).await;
}

#[tokio::test]
async fn only_the_organiser_readmits_and_only_a_guest() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format arena").await;
    let mut carla = named_guest(&server, "carla").await;
    let mut ann = server.player("ann").json().await;
    for player in [&mut carla, &mut ann] {
        player.ok(&format!("join {code}")).await;
    }
    quit(carla).await;

    let readmit = |name| format!("tournament readmit {code} {name}");
    assert_eq!(ann.refused(&readmit("carla")).await, "not_allowed");
    server.guest().json().await.refused(&readmit("carla")).await;
    assert_eq!(teacher.refused(&readmit("ann")).await, "not_allowed");
    assert_eq!(teacher.refused(&readmit("nobody")).await, "no_such_player");
}

#[tokio::test]
async fn a_banned_guest_gets_no_code() {
    let server = Setup::new().admins(&["boss"]).start().await;
    let mut boss = server.player("boss").json().await;
    let (mut teacher, _carla, code) = arena_of_teacher_and_carla(&server).await;
    let readmit = format!("tournament readmit {code} carla");
    boss.ok("admin ban carla 1h").await;
    assert_eq!(teacher.ask(&readmit).await["message"], "An admin has banned carla from this server.");
    boss.ok("admin unban carla").await;
    teacher.ok(&readmit).await;
}

#[tokio::test]
async fn the_code_is_shown_on_the_full_screen_and_goes_in_the_field_for_a_pass() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format arena").await;
    let mut carla = named_guest(&server, "carla").await;
    carla.ok(&format!("join {code}")).await;
    quit(carla).await;
    wait_until_away(&server, "carla").await;

    let projector = server.player("teacher").command(&format!("standings {code}")).screen().await;
    projector.wait_for("carla").await;
    projector.press("b").await;
    projector.wait_for("First pick a player").await;
    projector.press("jb").await;
    projector.wait_for("Has carla lost their pass?").await;
    projector.press("y").await;
    let code_in = |screen: &str| {
        let words: Vec<&str> = screen.split_whitespace().collect();
        let after_join = words.windows(2).filter(|pair| pair[0] == "join").map(|pair| pair[1]);
        after_join.map(|word| word.trim_end_matches('.').to_owned()).find(|word| word.len() > code.len())
    };
    let one_time = code_in(&projector.wait_until("the code", |it| code_in(it).is_some()).await).unwrap();

    let again = server.guest().user("carla").command(&format!("join {code}")).screen().await;
    again.wait_for("your pass").await;
    again.press(&format!("{one_time}\r")).await;
    again.wait_until("her entry", |it| it.contains("1 entrant") && it.contains("back-")).await;
}
