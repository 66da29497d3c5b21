//! Where a guest is shown the line that brings them back, and where they are asked for their pass.

use serde_json::json;

use super::{UNKNOWN_PASS, named_guest, pass_in, quit, string, wait_until_away, way_back};
use crate::support::keys::{CTRL_C, CTRL_P, DOWN, ENTER};
use crate::support::play::column;
use crate::support::{Screen, Server, Setup, eventually};
use crate::tournaments::{create, row, standings, standings_when};

const OPEN_FULL_SCREEN: &str = "\x1b[?1049h";
const CLOSE_FULL_SCREEN: &str = "\x1b[?1049l";

/// The pass in the line that was printed before the full screen opened.
async fn printed_pass(screen: &Screen) -> String {
    eventually("the full screen", async || screen.raw().contains(OPEN_FULL_SCREEN)).await;
    let output = screen.raw();
    let before = output.split(OPEN_FULL_SCREEN).next().unwrap();
    let pass = pass_in(before).unwrap_or_else(|| panic!("no pass before the full screen: {before:?}"));
    assert!(before.contains("ssh ") && before.contains(&way_back(&pass)), "{before:?}");
    pass
}

/// The guest carla on the full screen, in a match against the computer.
async fn at_a_table(server: &Server) -> Screen {
    let carla = server.guest().user("carla").command("play tictactoe --first me").screen().await;
    carla.wait_for("Your turn").await;
    carla
}

async fn assert_ends_with_the_way_back(screen: &Screen) {
    let pass = printed_pass(screen).await;
    let output = screen.wait_until_restored().await.output;
    let after = output.rsplit(CLOSE_FULL_SCREEN).next().unwrap();
    assert!(after.contains(&way_back(&pass)), "{after:?}");
}

#[tokio::test]
async fn the_line_is_printed_before_the_full_screen_and_after_it_by_every_route() {
    let mut server = Setup::new().admins(&["boss"]).start().await;
    for keys in ["/quit\r", CTRL_C] {
        let carla = at_a_table(&server).await;
        carla.press(keys).await;
        assert_ends_with_the_way_back(&carla).await;
    }

    let carla = at_a_table(&server).await;
    carla.end_input().await;
    assert_ends_with_the_way_back(&carla).await;

    wait_until_away(&server, "carla").await;
    let carla = at_a_table(&server).await;
    server.player("boss").json().await.ok("admin kick carla").await;
    assert_ends_with_the_way_back(&carla).await;

    let carla = at_a_table(&server).await;
    server.stop().await;
    assert_ends_with_the_way_back(&carla).await;
}

#[tokio::test]
async fn the_line_is_printed_after_an_idle_session() {
    let server = Server::with_limits("idle_minutes = 0.05").await;
    assert_ends_with_the_way_back(&at_a_table(&server).await).await;
}

#[tokio::test]
async fn the_last_line_has_the_pass_that_replaced_the_first() {
    let server = Server::start().await;
    let carla = at_a_table(&server).await;
    let old = printed_pass(&carla).await;
    carla.command("pass new").await;
    let shown =
        carla.wait_until("a new pass", |screen| pass_in(screen).is_some_and(|pass| pass != old)).await;
    carla.press(CTRL_C).await;
    let output = carla.wait_until_restored().await.output;
    assert_eq!(pass_in(output.rsplit(CLOSE_FULL_SCREEN).next().unwrap()), pass_in(&shown));
}

#[tokio::test]
async fn a_table_of_any_size_shows_the_pass_and_a_key_hides_it() {
    let server = Server::start().await;
    for (columns, rows) in [(40, 16), (80, 24), (140, 41)] {
        let guest = server.guest().size(columns, rows).command("play tictactoe --first me").screen().await;
        let pass = printed_pass(&guest).await;
        guest.wait_until("the pass at the table", |it| it.contains("computer") && it.contains(&pass)).await;
        guest.press(CTRL_P).await;
        guest.wait_until_gone(&pass[..6]).await;
        guest.press(CTRL_P).await;
        guest.wait_for(&pass).await;
    }
}

#[tokio::test]
async fn a_tournaments_page_shows_the_pass_to_an_entrant_and_a_key_hides_it() {
    let server = Server::start().await;
    let code = create(&mut server.player("teacher").json().await, "dots --format arena").await;
    let carla = server.guest().user("carla").command(&format!("join {code}")).screen().await;
    let pass = printed_pass(&carla).await;
    carla.wait_until("the line", |it| it.contains("You are in") && it.contains(&way_back(&pass))).await;
    carla.press(CTRL_P).await;
    carla.wait_until_gone(&pass[..6]).await;
}

#[tokio::test]
async fn the_lobby_shows_the_pass_only_on_request() {
    let server = Server::start().await;
    for request in ["/pass\r", &format!("a{DOWN}{ENTER}")] {
        let guest = server.guest().screen().await;
        let pass = printed_pass(&guest).await;
        assert!(!guest.wait_for("Compete").await.contains(&pass));
        guest.press(request).await;
        guest
            .wait_until("the pass and the steps to a key", |it| {
                it.contains(&pass) && it.contains("ssh-keygen")
            })
            .await;
    }
}

#[tokio::test]
async fn plain_text_tells_the_line_at_the_welcome_a_tournament_and_the_end() {
    let server = Server::start().await;
    let code = create(&mut server.player("teacher").json().await, "dots --format arena").await;
    let mut guest = server.guest().text().await;
    let line = way_back(&pass_in(&guest.wait_for("back-").await).unwrap());
    for command in [&format!("join {code}"), "quit"] {
        guest.send("whoami").await;
        guest.wait_for("guest-1").await;
        guest.send(command).await;
        guest.wait_for(&line).await;
    }
}

#[tokio::test]
async fn a_guest_who_gives_their_pass_as_the_command_is_shown_no_other() {
    let server = Server::start().await;
    let code = create(&mut server.player("teacher").json().await, "dots --format arena").await;
    let mut carla = named_guest(&server, "carla").await;
    carla.ok(&format!("join {code}")).await;
    let pass = quit(carla).await;
    for (face, last_words) in [("--text", "To hear how it stands"), ("", &*way_back(&pass))] {
        wait_until_away(&server, "carla").await;
        let again = server.guest().command(&format!("resume {pass} {face}")).screen().await;
        again.wait_until("her entry", |it| it.contains("carla") && it.contains(last_words)).await;
        let output = again.raw();
        assert_eq!(output.matches("back-").count(), output.matches(&way_back(&pass)).count(), "{output}");
        again.hang_up().await;
    }
}

#[tokio::test]
async fn a_guest_who_resumes_with_their_own_pass_still_sees_it() {
    let server = Server::start().await;
    let mut carla = named_guest(&server, "carla").await;
    carla.ok("play tictactoe --first me").await;
    let pass = quit(carla).await;
    let again = server.back(&pass).command(&format!("resume {pass}")).screen().await;
    assert_eq!(printed_pass(&again).await, pass);
}

#[tokio::test]
async fn text_without_a_terminal_is_kept_too_and_a_key_that_inherits_it_is_told() {
    let server = Server::start().await;
    let said = server.guest().command("play tictactoe --first me --text").pipe("5\n").await.output;
    let pass = pass_in(&said).unwrap();
    let again = server.back(&pass).screen().await;
    again.wait_for("Welcome back to Parlor").await;
    again.hang_up().await;

    let mut ann = server.player("ann").command("lobby --text").text().await;
    ann.send(&format!("link {pass}\nset face full")).await;
    ann.wait_for("You will get plain text, as that guest did.").await;
    ann.wait_for("so it stays in text.").await;
}

#[tokio::test]
async fn a_guest_who_asked_for_text_hears_their_line_once_and_it_leads_to_text() {
    let server = Server::start().await;
    let code = create(&mut server.player("teacher").json().await, "dots --format arena").await;
    let carla = server.guest().user("carla").command(&format!("join {code} --text")).screen().await;
    carla.wait_for("To hear how it stands").await;
    carla.press("whoami\r").await;
    carla.wait_for("You are carla").await;
    assert_eq!(carla.raw().matches("back-").count(), 1, "{}", carla.raw());
    let pass = pass_in(&carla.raw()).unwrap();
    carla.press("quit\r").await;
    carla.wait_for(&format!("link {pass} --text")).await;
    wait_until_away(&server, "carla").await;

    let again = server.back(&pass).screen().await;
    let heard = again.wait_for("carla (you).").await;
    assert!(heard.contains("Welcome back to Parlor, carla.") && !heard.contains("back-"), "{heard}");
}

#[tokio::test]
async fn the_line_leads_back_to_a_live_tournament_and_says_how_to_go_on() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format arena").await;
    let mut carla = named_guest(&server, "carla").await;
    for player in [&mut carla, &mut teacher] {
        player.ok(&format!("join {code}")).await;
    }
    let pass = quit(carla).await;
    let screen = server.back(&pass).screen().await;
    screen.wait_for("You are in as carla").await;
    screen.hang_up().await;
    wait_until_away(&server, "carla").await;

    teacher.ok(&format!("tournament start {code}")).await;
    server.back(&pass).pipe(format!("tournament leave {code}\n")).await;
    let text = server.back(&pass).command("lobby --text").screen().await;
    text.wait_for(&format!("You are paused. To go on: join {code}")).await;
}

#[tokio::test]
async fn a_friends_line_asks_in_plain_text_too_and_a_wrong_pass_can_be_corrected() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let join = format!("join {}", string(&ann.ok("open tictactoe --first them").await, "code"));
    let mut carla = named_guest(&server, "carla").await;
    carla.ok(&join).await;
    let pass = quit(carla).await;
    wait_until_away(&server, "carla").await;

    let text = server.guest().command(&format!("{join} --text")).screen().await;
    text.wait_for("resume ").await;
    text.press(&format!("resume {pass}\r")).await;
    text.wait_for("Your turn").await;
    text.hang_up().await;
    wait_until_away(&server, "carla").await;

    let screen = server.guest().command(&join).screen().await;
    screen.wait_for("Is this your seat?").await;
    screen.press(&format!("{UNKNOWN_PASS}\r")).await;
    screen.wait_for("It may be mistyped").await;
    screen.press(&format!("\x15{pass}\r")).await;
    screen.wait_for("Your turn").await;
}

#[tokio::test]
async fn an_arenas_line_asks_a_person_if_a_guest_is_away_and_lets_a_newcomer_in() {
    let server = Server::start().await;
    let code = create(&mut server.player("teacher").json().await, "dots --format arena").await;
    let join = format!("join {code}");
    let mut carla = named_guest(&server, "carla").await;
    carla.ok(&join).await;
    let while_she_is_here = server.guest().user("dora").command(&join).screen().await;
    while_she_is_here.wait_for("You are in").await;
    let pass = quit(carla).await;
    wait_until_away(&server, "carla").await;

    let newcomer = server.guest().user("emil").command(&join).screen().await;
    newcomer.wait_for("your pass").await;
    newcomer.press(ENTER).await;
    newcomer.wait_for("You are in").await;

    let in_text = server.guest().user("fritz").command(&format!("{join} --text")).screen().await;
    assert!(!in_text.wait_for("your pass").await.contains("back-"), "no new pass is offered beside the old");
    assert_eq!(standings(&server, &code).await["entrants"], 3);
    in_text.press(&format!("{join}\r")).await;
    in_text.wait_for("come back with: ssh").await;

    let mut program = named_guest(&server, "robo").await;
    program.ok(&join).await;

    let carla = server.guest().command(&join).screen().await;
    carla.wait_for("your pass").await;
    carla.press(&format!("{pass}\r")).await;
    carla.wait_for(&way_back(&pass)).await;
    let all = standings_when(&server, &code, "five entrants", |it| it["entrants"] == 5).await;
    let mut names = column(&all["players"], "name");
    names.as_array_mut().unwrap().sort_by_key(ToString::to_string);
    assert_eq!(names, json!(["carla", "dora", "emil", "fritz", "robo"]));
}

#[tokio::test]
async fn a_guest_whose_name_has_entered_is_asked_for_another_or_for_their_pass() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format swiss").await;
    let join = format!("join {code}");
    let mut sam = named_guest(&server, "sam").await;
    sam.ok(&join).await;
    let pass = quit(sam).await;
    let refused = async || {
        wait_until_away(&server, "sam").await;
        let screen = server.guest().user("sam").command(&join).screen().await;
        screen.wait_for("Have you entered before?").await;
        screen.press(ENTER).await;
        screen.wait_for("Choose another name").await;
        screen
    };
    let namesake = refused().await;
    namesake.press("sam2\r").await;
    namesake.wait_for("You are in as sam2").await;

    let sam = refused().await;
    sam.press(&format!("{pass}\r")).await;
    sam.wait_for("You are in as sam.").await;

    // The refused entry has stored no second guest, whose pass could be taken for the right one.
    sam.hang_up().await;
    wait_until_away(&server, "sam").await;
    let mut sam = named_guest(&server, "sam").await;
    assert_eq!(sam.refused(&join).await, "name_taken");
    sam.ok(&format!("resume {pass}")).await;
    let told = json!(sam.drain().await).to_string();
    assert!(told.contains(&pass) && !told.contains("another pass"), "{told}");
}

#[tokio::test]
async fn a_mistyped_pass_is_not_answered_with_another() {
    let server = Server::start().await;
    let screen = server.guest().command(&format!("resume {UNKNOWN_PASS}")).screen().await;
    let output = screen.wait_until_restored().await.output;
    assert!(output.contains("It may be mistyped") && !output.contains("back-"), "{output:?}");
}

#[tokio::test]
async fn a_guest_who_comes_back_after_the_end_of_a_tournament_is_told_their_place() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format swiss --rounds 1 --days 1").await;
    let mut carla = named_guest(&server, "carla").await;
    carla.ok(&format!("join {code}")).await;
    for name in ["ann", "bob", "cleo", "dev"] {
        server.player(name).pipe(format!("join {code}\n")).await;
    }
    let pass = quit(carla).await;
    wait_until_away(&server, "carla").await;
    teacher.ok(&format!("tournament start {code}")).await;
    let started = standings_when(&server, &code, "the round", |it| it["round"] == 1).await;
    assert!(!started.to_string().contains("away"), "{started}");
    // Whoever has the bye has no match to decide.
    for decision in ["carla win", "ann draw", "bob draw", "cleo draw", "dev draw"] {
        teacher.ask(&format!("tournament decide {code} {decision}")).await;
    }
    teacher.wait_until("the end", |it| it["event"] == "tournament" && it["status"] == "finished").await;

    let place = row(&standings(&server, &code).await, "carla")["rank"].to_string();
    let mut carla = server.guest().user(&format!("back-{pass}")).text().await;
    carla
        .wait_for(&format!(
            "ended while you were away. You are in place {place} of 5. See: /standings {code}"
        ))
        .await;
}

#[tokio::test]
async fn the_notice_of_a_cancelled_tournament_comes_at_once_to_whoever_types_the_guests_pass() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format swiss --days 1").await;
    let mut passes = Vec::new();
    for name in ["carla", "dora"] {
        let mut guest = named_guest(&server, name).await;
        guest.ok(&format!("join {code}")).await;
        passes.push(quit(guest).await);
        wait_until_away(&server, name).await;
    }
    teacher.ok(&format!("tournament cancel {code}")).await;

    let visits = [(server.guest(), "resume"), (server.player("dora2"), "link")];
    for ((visitor, command), pass) in visits.into_iter().zip(passes) {
        let mut session = visitor.json().await;
        session.ok(&format!("{command} {pass}")).await;
        session
            .wait_until("the notice", |it| it.to_string().contains("was cancelled while you were away."))
            .await;
    }
}

#[tokio::test]
async fn an_entrant_who_has_just_come_back_is_not_away_in_their_own_standings() {
    let server = Server::start().await;
    let mut teacher = server.player("teacher").json().await;
    let code = create(&mut teacher, "dots --format swiss").await;
    server.player("ann").pipe(format!("join {code}\n")).await;
    standings_when(&server, &code, "ann to be away", |it| row(it, "ann")["activity"] == "away").await;

    // One query does not make her present.
    let from_the_shell = server.player("ann").run(&format!("standings {code} --json")).await.json().remove(0);
    assert_eq!(row(&from_the_shell, "ann")["activity"], "away");
    let in_a_session = server.player("ann").json().await.ask(&format!("standings {code}")).await;
    assert_eq!(row(&in_a_session, "ann")["activity"], "ready");
}
