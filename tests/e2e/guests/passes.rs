//! The pass as a credential: signing in, wrong guesses, replacing it, and keeping it secret.

use std::fs;

use serde_json::{Value, json};

use super::{UNKNOWN_PASS, absent_guest, is_pass, named_guest, quit, string, way_back};
use crate::support::play::{alternate, column, seat};
use crate::support::{Client, Key, Server, Setup};
use crate::tournaments::create;

#[tokio::test]
async fn each_guest_has_a_pass_of_their_own_and_a_key_has_none() {
    let server = Server::start().await;
    let mut carla = named_guest(&server, "carla").await;
    let pass = carla.pass();
    assert!(is_pass(&pass), "{pass}");
    assert_ne!(server.guest().json().await.pass(), pass);

    let shown = carla.ok("pass").await;
    assert_eq!(shown["code"], pass);
    let line = string(&shown, "line");
    assert!(line.starts_with("ssh ") && line.contains(&way_back(&pass)), "{line}");
    carla.ok("play tictactoe").await;
    assert_eq!(carla.event("state").await["seat_code"], pass);
    carla.ok("quit").await;
    assert_eq!(carla.event("goodbye").await["code"], pass);

    let mut ann = server.player("ann").json().await;
    assert_eq!(ann.welcome.get("pass"), Some(&Value::Null));
    for line in ["pass", "pass new"] {
        ann.refused(line).await;
    }
}

#[tokio::test]
async fn a_pass_is_read_in_any_case_and_spacing() {
    let server = Server::start().await;
    let pass = absent_guest(&server, "carla").await;
    for typed in [pass.to_uppercase(), pass.replace('-', "")] {
        let back = server.back(&typed).json().await;
        assert_eq!((back.name.as_str(), back.pass()), ("carla", pass.clone()));
    }
    for command in ["resume", "join"] {
        let mut guest = server.guest().json().await;
        guest.ok(&format!("{command} {}", pass.to_uppercase().replace('-', " "))).await;
        let changed = guest.event("pass").await;
        assert_eq!((&changed["name"], &changed["pass"]), (&json!("carla"), &json!(pass)));
        assert_eq!(guest.ok("settings").await["settings"]["theme"], "neon");
    }
}

#[tokio::test]
async fn a_key_is_ignored_beside_a_pass_and_is_told_to_link_instead_of_resuming() {
    let server = Server::start().await;
    let pass = absent_guest(&server, "carla").await;
    let mut ann = server.player("ann").json().await;
    for key in ["ann", "never seen"] {
        let who = server.back(&pass).key(Some(Key::of(key))).json().await.ok("whoami").await;
        assert_eq!((&who["name"], &who["guest"], &who["key"]), (&json!("carla"), &json!(true), &Value::Null));
    }
    for command in ["resume", "join"] {
        let refusal = ann.ask(&format!("{command} {pass}")).await;
        assert!(refusal["event"] == "error" && string(&refusal, "message").contains("link"), "{refusal}");
    }
}

#[tokio::test]
async fn a_pass_does_not_open_a_server_that_takes_no_guests() {
    let mut server = Server::start().await;
    let pass = absent_guest(&server, "carla").await;
    for setting in ["guests = false", "members_only = true"] {
        server.write("config/parlor.toml", format!("[access]\n{setting}"));
        server.restart().await;
        assert!(is_turned_away(&server.back(&pass)).await, "{setting}");
    }
}

#[tokio::test]
async fn an_unknown_pass_is_told_so_in_every_face_and_goes_on_as_a_new_guest() {
    let server = Server::start().await;
    for typed in [UNKNOWN_PASS, "222222-333333-44444"] {
        let mut guest = server.back(typed).json().await;
        assert!(string(&guest.welcome, "note").contains("pass"), "{}", guest.welcome);
        assert!(guest.name.starts_with("guest-") && guest.pass() != typed, "{}", guest.welcome);
        assert_eq!(guest.refused(&format!("resume {UNKNOWN_PASS}")).await, "bad_code");
        guest.ok("play tictactoe").await;
    }
    let note = string(&server.back(UNKNOWN_PASS).json().await.welcome, "note");
    let beginning: String = note.chars().take(20).collect();
    server.back(UNKNOWN_PASS).text().await.wait_for(&beginning).await;
    server.back(UNKNOWN_PASS).screen().await.wait_for(&beginning).await;
}

#[tokio::test]
async fn the_page_of_a_pass_closes_when_the_pass_is_replaced() {
    let server = Server::start().await;
    let carla = server.guest().user("carla").screen().await;
    carla.command("pass").await;
    carla.wait_for("brings you back").await;
    carla.command("pass new").await;
    carla.wait_for("Your old pass no longer works.").await;
    carla.press("\x1b").await;
    carla.wait_until_gone("brings you back").await;
}

#[tokio::test]
async fn a_guest_who_came_for_text_comes_back_to_text() {
    let server = Server::start().await;
    let mut guest = server.guest().user("text").json().await;
    guest.ok("play tictactoe").await;
    let pass = quit(guest).await;
    server.back(&pass).screen().await.wait_for("Welcome back to Parlor, guest-").await;
    assert_eq!(server.back(&pass).json().await.ok("settings").await["settings"]["face"], "text");
}

async fn is_turned_away(client: &Client) -> bool {
    client.try_connect().await.is_err() || client.run("whoami").await.status == Some(1)
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn guessing_at_sign_in_is_cut_short_for_that_address_and_its_keys_still_come_in() {
    let server = Server::with_limits("exempt = []\nwrong_codes_per_minute = 1\naddress_share = 2").await;
    let pass = absent_guest(&server, "carla").await;
    for _ in 0..5 {
        assert_eq!(server.back(&pass).json().await.name, "carla", "a right pass costs no guess");
    }
    for _ in 0..2 {
        server.back(UNKNOWN_PASS).json().await;
    }
    for guess in [UNKNOWN_PASS, "2222233333"] {
        let refused = server.back(guess).run("whoami --json").await;
        assert_eq!((refused.status, &refused.json()[0]["code"]), (Some(1), &json!("rate_limited")));
    }
    assert_eq!(server.player("ann").json().await.refused("join 222333").await, "bad_code");
    assert_eq!(server.back(&pass).json().await.name, "carla", "a classmate's guesses lock nobody out");
}

#[tokio::test]
async fn guessing_in_a_session_is_cut_short() {
    let server = Server::with_limits("wrong_codes_per_minute = 2").await;
    for (client, command) in
        [(server.guest(), "resume"), (server.guest(), "join"), (server.player("eve"), "link")]
    {
        let mut guesser = client.json().await;
        for _ in 0..2 {
            assert_eq!(guesser.refused(&format!("{command} {UNKNOWN_PASS}")).await, "bad_code");
        }
        assert_eq!(guesser.refused(&format!("{command} {UNKNOWN_PASS}")).await, "rate_limited", "{command}");
    }
}

#[tokio::test]
async fn an_unknown_pass_is_reported_whatever_the_line_asks_for() {
    let server = Server::start().await;
    let stranger = server.back(UNKNOWN_PASS);
    assert!(stranger.run("matches").await.output.contains("That pass is not known"));
    assert_eq!(stranger.run("export").await.status, Some(1));
    stranger.command("play tictactoe").screen().await.wait_for("That pass is not known").await;
}

#[tokio::test]
async fn a_pass_goes_into_no_report_or_feedback_and_works_without_its_prefix() {
    let server = Server::start().await;
    let _ann = server.player("ann").json().await;
    let mut carla = named_guest(&server, "carla").await;
    carla.ok("set theme neon").await;
    let pass = carla.pass();
    for line in ["report ann my pass is", "feedback Carla carla@example.org my pass is"] {
        assert_eq!(carla.refused(&format!("{line} {pass}")).await, "not_allowed");
    }
    assert_eq!(server.guest().user(&pass).json().await.name, "carla");
}

#[tokio::test]
async fn a_new_pass_replaces_the_old_one_and_ends_the_other_sessions() {
    let mut server = Server::start().await;
    let mut carla = named_guest(&server, "carla").await;
    carla.ok("play tictactoe --first me").await;
    carla.event("state").await;
    let old = carla.pass();
    let onlooker = server.back(&old).json().await;

    let new = string(&carla.ok("pass new").await, "code");
    assert!(is_pass(&new) && new != old, "{new}");
    assert!(!onlooker.wait_for_exit().await.output.contains(&new));
    carla.ok("move 5").await;
    assert_eq!(carla.event("state").await["seat_code"], new);
    server.crash().await;

    assert_ne!(server.back(&old).json().await.name, "carla");
    let mut back = server.back(&new).json().await;
    assert_eq!(column(&back.ok("matches").await["matches"], "game"), json!(["tictactoe"]));
}

#[tokio::test]
async fn a_pass_in_a_mistyped_user_name_does_not_become_a_name() {
    let server = Server::start().await;
    // Only a user name that begins with a letter can become a name.
    let mut guest = server.guest().json().await;
    let mut pass = guest.pass();
    while !pass.starts_with(char::is_alphabetic) {
        pass = string(&guest.ok("pass new").await, "code");
    }
    for prefix in ["", "back", "back_", "Back-", "bakc-", "join-"] {
        let output = server.guest().user(&format!("{prefix}{pass}")).run("whoami").await.output;
        assert!(!output.contains(&pass[..6]), "{prefix}: {output}");
    }
    assert!(!server.log().contains(&pass[..6]));
}

#[tokio::test]
async fn a_pass_is_in_no_log_no_file_and_nobody_elses_output() {
    let mut server = Setup::new().admins(&["boss"]).args(&["--log-level", "debug"]).start().await;
    let mut boss = server.player("boss").json().await;
    let mut watcher = server.guest().json().await;
    let pass = absent_guest(&server, "carla").await;
    let mistyped = &pass[..19];
    server.back(mistyped).json().await.ok("say hello").await;
    server.back(&pass).key(Some(Key::of("ann"))).run("whoami").await;
    server.guest().run(&format!("resume {pass}")).await;
    server.guest().run(&format!("resum {pass}")).await;

    let mut carla = server.back(&pass).json().await;
    let code = create(&mut boss, "dots --format arena").await;
    assert_eq!(carla.ok(&format!("join {code}")).await["seat_code"], pass);
    let id = seat(&mut carla, &mut boss, "tictactoe").await;
    watcher.ok(&format!("watch {id}")).await;
    for typed in [pass.clone(), pass.to_uppercase().replace('-', " "), format!("ssh back-{pass}@localhost")] {
        carla.refused(&format!("say look: {typed}")).await;
    }
    alternate(&mut carla, &mut boss, &["1", "4", "2", "5", "3"]).await;
    watcher.event("over").await;
    for line in
        ["report carla rude", "admin mute carla 1h", "admin whois carla", "admin reports", "admin sanctions"]
    {
        boss.ok(line).await;
    }
    for line in ["who", "live", "history", &format!("replay {id}"), &format!("standings {code}")] {
        boss.ok(line).await;
        watcher.ok(line).await;
    }
    quit(carla).await;

    let file = |name| String::from_utf8_lossy(&fs::read(server.path(name)).unwrap()).into_owned();
    let mut places = vec![
        ("the database", file("data/parlor.db")),
        ("the write-ahead log", file("data/parlor.db-wal")),
        ("the admin's output", boss.raw()),
        ("the spectator's output", watcher.raw()),
        ("an export", server.player("boss").run("export").await.output),
    ];
    server.stop().await;
    places.push(("the log", server.log()));
    let first_twelve_letters = pass[..13].replace('-', "");
    for (place, text) in places {
        let letters = text.to_lowercase().replace(['-', ' '], "");
        assert!(!letters.contains(&first_twelve_letters), "the pass is in {place}");
    }
}
