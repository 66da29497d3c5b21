//! What calls a player back: the daily puzzle, the goodbye, `status`, `wait` and notifications.

use serde_json::{Value, json};

use crate::learning::{solve, step};
use crate::support::play::{alternate, column, seat};
use crate::support::{Server, Text, eventually};

/// Starts `wait` with its input ended, and returns once the lobby has it.
async fn start_waiting(server: &Server, name: &str, command: &str) -> Text {
    let waiting = server.player(name).command(&format!("{command} --json")).text().await;
    waiting.end_input().await;
    let has_waiter = |stats: &Value| stats["waiters"].as_u64() > Some(0);
    let mut admin = server.player("admin").json().await;
    eventually("the wait to begin", async || has_waiter(&admin.ok("admin stats").await)).await;
    waiting
}

async fn answer(waiting: Text) -> Value {
    let exit = waiting.wait_for_exit().await;
    assert_eq!((exit.status, exit.json().len()), (Some(0), 1), "{exit:?}");
    exit.json().remove(0)
}

async fn server() -> Server {
    crate::support::Setup::new().admins(&["admin"]).start().await
}

#[tokio::test]
async fn a_paused_match_against_the_computer_is_not_due() {
    let server = server().await;
    let mut ann = server.player("ann").json().await;
    ann.ok("play tictactoe --first me").await;
    assert_eq!(ann.ok("status").await["your_move"], 0);
}

#[tokio::test]
async fn wait_is_silent_and_absent_until_a_move_or_an_invitation_comes() {
    let server = server().await;
    let mut ann = server.player("ann").json().await;
    let mut bob = server.player("bob").json().await;
    let id = seat(&mut ann, &mut bob, "tictactoe --days 1").await;
    bob.ok("quit").await;
    eventually("bob to go", async || ann.ok("who bob").await["players"] == json!([])).await;

    let waiting = start_waiting(&server, "bob", "wait").await;
    assert_eq!((ann.ok("who bob").await["players"].take(), waiting.raw()), (json!([]), String::new()));
    ann.ok("5").await;
    let status = answer(waiting).await;
    assert!(status["your_move"] == 1 && status["next_deadline"].is_string(), "{status}");

    let at_once = server.player("bob").run("wait").await;
    assert!(
        at_once.output.starts_with("Parlor: your move in 1 match (") && at_once.output.lines().count() == 1
    );

    let waiting = start_waiting(&server, "bob", "wait --new").await;
    ann.ok("invite bob dots --days 3").await;
    assert_eq!(answer(waiting).await["invitations"], 1);

    // A match that was waiting counts as new once bob has moved in it and ann has answered.
    let waiting = start_waiting(&server, "bob", "wait --new").await;
    server.player("bob").json().await.ok(&format!("move 1 --match {id}")).await;
    assert_eq!(waiting.raw(), "");
    ann.ok("9").await;
    assert_eq!(answer(waiting).await["your_move"], 1);
}

#[tokio::test]
async fn wait_fails_with_a_wrong_pass_and_when_the_server_stops() {
    let mut server = server().await;
    assert_ne!(server.back("222222222222222222").run("wait").await.status, Some(0));
    let waiting = start_waiting(&server, "bob", "wait").await;
    server.stop().await;
    assert_ne!(waiting.wait_for_exit().await.status, Some(0));
}

#[tokio::test]
async fn the_goodbye_names_the_moves_that_are_due_the_streak_and_the_next_puzzle() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let mut bob = server.player("bob").json().await;
    seat(&mut ann, &mut bob, "tictactoe --days 1").await;
    alternate(&mut ann, &mut bob, &["5"]).await;
    solve(&mut bob, "puzzle daily").await;

    let screen = server.player("bob").screen().await;
    screen.press("\x03").await;
    let output = screen.wait_until_restored().await.output;
    assert!(output.contains("It is your move against ann in Tic-Tac-Toe. You have "), "{output}");
    assert!(output.contains("Your puzzle streak is 1. The next puzzle comes in "), "{output}");
}

#[tokio::test]
async fn the_goodbye_says_that_a_match_against_the_computer_is_kept_and_status_does_not_nag() {
    let server = Server::start().await;
    let screen = server.player("ann").command("play tictactoe").screen().await;
    screen.wait_for("Your turn").await;
    screen.press("\x03").await;
    let output = screen.wait_until_restored().await.output;
    assert!(output.contains("To go on with Tic-Tac-Toe next time, type: /resume tictactoe"), "{output}");
    assert_eq!(server.player("ann").json().await.ask("status").await["your_move"], 0);
}

#[tokio::test]
async fn the_goodbye_warns_of_a_clock_and_does_not_promise_that_match() {
    let server = Server::start().await;
    let screen = server.player("ann").command("play tictactoe --clock 1+0").screen().await;
    screen.wait_for("Your turn").await;
    screen.press("\x03").await;
    let output = screen.wait_until_restored().await.output;
    assert!(output.contains("Your clock does not stop while you are away from Tic-Tac-Toe."), "{output}");
    assert!(!output.contains("next time"), "{output}");
}

#[tokio::test]
async fn a_terminal_notification_is_sent_only_to_somebody_who_has_asked_for_one() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let bob = server.player("bob").screen().await;
    let cleo = server.player("cleo").screen().await;
    bob.command("set notify osc777").await;
    bob.wait_for("Notifications set to").await;
    for (name, screen) in [("bob", &bob), ("cleo", &cleo)] {
        ann.ok(&format!("invite {name} dots")).await;
        screen.wait_for("ann invites").await;
    }
    assert!(bob.raw().contains("\x1b]777;notify;Parlor;ann invites you to Dots and Boxes"));
    assert!(!cleo.raw().contains("\x1b]777") && !cleo.raw().contains("\x1b]9;"));
}

#[tokio::test]
async fn a_day_keeps_its_stored_puzzle_and_a_solved_one_opens_as_solved() {
    let mut server = Server::start().await;
    server.guest().run("calendar").await;
    server.stop().await;
    // As if an earlier release had chosen it.
    let db = rusqlite::Connection::open(server.path("data/parlor.db")).unwrap();
    assert_eq!(db.execute("UPDATE daily_puzzles SET puzzle = 1", []), Ok(1));
    drop(db);
    server.start_again().await;

    let mut ann = server.player("ann").json().await;
    assert_eq!(step(&mut ann, "puzzle daily").await["id"], "1");
    ann.ok("hint").await;
    let (solved, _) = solve(&mut ann, "restart").await;
    let share = solved["share"].as_str().unwrap();
    assert!(share.starts_with(&format!("Parlor puzzle #{} 🟨🟩 ", solved["number"])), "{share}");
    let again = step(&mut ann, "puzzle daily").await;
    assert_eq!([&again["status"], &again["share"]], ["solved", share]);
    assert_eq!(column(&ann.ok("calendar").await["days"], "solved"), json!([true]));

    let screen = server.player("ann").screen().await;
    screen.command("puzzle daily").await;
    screen.wait_for("Solved!").await;
    screen.press("c").await;
    screen.wait_for("solved with a hint").await;
    screen.wait_for("Next puzzle in").await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_learners_week() {
    const DAY: i64 = 86_400;
    let server = crate::support::Setup::new().admins(&["admin"]).on_a_faulty_machine().await.start().await;
    let mut bob = server.player("bob").json().await;
    let on_day = async |day: i64| {
        server.set_fault("date-offset", day * DAY);
        server.player("ann").json().await
    };

    // She loses, reviews the match, takes the lesson, and gives up on a puzzle of the drill.
    let mut ann = on_day(0).await;
    let offer = crate::coaching::lose_by_not_blocking(&mut bob, &mut ann).await;
    assert_eq!(ann.ok("review").await["steps"][3]["theme"], offer["theme"]);
    solve(&mut ann, "retry").await;
    solve(&mut ann, &format!("lesson {}", offer["id"].as_str().unwrap())).await;
    step(&mut ann, offer["drill"].as_str().unwrap()).await;
    let failed = step(&mut ann, "solution").await;
    let (first, _) = solve(&mut ann, "puzzle daily").await;
    drop(ann);

    // The next day she finishes the lesson where she left it, and solves that puzzle.
    let mut ann = on_day(1).await;
    assert_eq!(solve(&mut ann, "lesson blocking").await.0["step"], 2);
    assert!(solve(&mut ann, "next").await.0["command"].is_string());
    assert_eq!(solve(&mut ann, "puzzle failed").await.0["id"], failed["id"]);
    assert_eq!(ann.ok("status").await["daily_solved"], false);
    drop(ann);

    // Her streak survives the day that she misses.
    for (day, streak) in [(1, 2), (3, 3), (4, 4), (5, 5)] {
        let (daily, _) = solve(&mut on_day(day).await, "puzzle daily").await;
        assert_eq!(
            (&daily["streak"], daily["number"].as_i64()),
            (&json!(streak), first["number"].as_i64().map(|it| it + day))
        );
    }

    // On the last day her notifier tells her of bob's move.
    let mut ann = on_day(6).await;
    bob.drain().await;
    ann.drain().await;
    seat(&mut bob, &mut ann, "tictactoe --days 1").await;
    ann.ok("quit").await;
    let waiting = start_waiting(&server, "ann", "wait").await;
    bob.ok("5").await;
    let status = answer(waiting).await;
    assert_eq!(
        [&status["your_move"], &status["streak"], &status["daily_solved"]],
        [&json!(1), &json!(5), &json!(false)]
    );
}
