//! Lessons, puzzles and the analysis board, in each face.

use parlor::games::{Budget, analyze};
use serde_json::{Value, json};

use crate::support::keys::RIGHT;
use crate::support::play::{alternate, column, seat};
use crate::support::{Json, Server};

pub(crate) fn words(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().filter_map(Value::as_str).collect()
}

fn line(puzzle: &Value) -> String {
    let [game, size] = ["game", "size"].map(|field| puzzle[field].as_str().unwrap());
    format!("{game} {size} {}", words(&puzzle["moves"]).join(" "))
}

pub(crate) fn best(puzzle: &Value) -> String {
    analyze(&line(puzzle), Budget::nodes(2_000_000)).unwrap().best.remove(0)
}

/// Sends a command, and gives the `puzzle` event that follows.
pub(crate) async fn step(player: &mut Json, command: &str) -> Value {
    player.ok(command).await;
    player.event("puzzle").await
}

/// Gives the last event, and the moves that the player made.
pub(crate) async fn solve(player: &mut Json, command: &str) -> (Value, Vec<String>) {
    let (mut puzzle, mut moves) = (step(player, command).await, Vec::new());
    while puzzle["status"] == "solving" {
        moves.push(best(&puzzle));
        puzzle = step(player, &moves[moves.len() - 1]).await;
    }
    assert_eq!(puzzle["status"], "solved", "{puzzle}");
    (puzzle, moves)
}

#[tokio::test]
async fn a_lesson_plays_out_a_wrong_move_keeps_progress_and_offers_its_level() {
    let mut server = Server::start().await;
    for mut player in [server.player("ann").json().await, server.guest().json().await] {
        let first = step(&mut player, "lesson blocking").await;
        assert_eq!([&first["step"], &first["steps"], &first["target"], &first["you"]], [1, 3, 0, 0]);
        assert_eq!(player.refused("next").await, "not_yet");
        assert_eq!(player.refused("5").await, "illegal_move");
        let failed = step(&mut player, "4").await;
        assert_eq!(
            (&failed["status"], words(&failed["moves"])[4..].join(" ")),
            (&json!("failed"), "4 2".into())
        );
        solve(&mut player, "restart").await;
        solve(&mut player, "next").await;
        assert_eq!(solve(&mut player, "next").await.0["command"], "play tictactoe --level 2");
        player.ok("next").await;
        player.event("left").await;
        assert_eq!(
            column(&player.ok("lessons tictactoe").await["lessons"], "done"),
            json!([true, false, false, false])
        );
    }
    server.restart().await;
    assert_eq!(
        server.player("ann").json().await.ok("profile").await["learning"]["lessons"],
        json!(["blocking"])
    );
}

#[tokio::test]
async fn a_loss_with_no_proven_mistake_offers_the_lesson_against_that_level() {
    let server = Server::start().await;
    let ann = server.player("ann").screen().await;
    ann.command("play dots --level miser --first me").await;
    ann.wait_for("Your turn").await;
    ann.press("a1b1").await;
    ann.wait_for("2 computer").await;
    ann.command("resign").await;
    ann.press("y").await;
    ann.wait_for("This lesson will help: The double-cross.").await;
    ann.press("l").await;
    ann.wait_for("The double-cross 1/4").await;
    ann.press("sc3d3").await;
    ann.wait_for("Not that.").await;
    ann.press("xd3d4").await;
    ann.wait_for("Solved!").await;
    ann.press("\x1b").await;
    ann.wait_for("This lesson will help").await;
}

#[tokio::test]
async fn moves_after_a_solution_are_labelled_as_not_the_players_own() {
    let server = Server::start().await;
    let ann = server.player("ann").command("lesson blocking").screen().await;
    ann.wait_for("Your move").await;
    ann.press("2").await;
    ann.wait_for("(4)").await;
    ann.wait_for("Move 6 of 8").await;
    ann.press(RIGHT).await;
    ann.wait_for("How it could go on: move 7 of 8").await;
}

#[tokio::test]
async fn only_a_first_unaided_try_is_rated() {
    let server = Server::start().await;
    for mut player in [server.player("ann").json().await, server.guest().json().await] {
        let (solved, _) = solve(&mut player, "puzzle tictactoe").await;
        assert!(solved["rating"].as_i64() > Some(1000) && solved["theme"].is_string(), "{solved}");
        let (again, _) = solve(&mut player, &format!("puzzle {}", solved["id"].as_str().unwrap())).await;
        assert_eq!((&again["rating"], &again["change"]), (&solved["rating"], &Value::Null));

        assert_ne!(step(&mut player, "next").await["id"], solved["id"]);
        player.ok("hint").await;
        let hint = player.event("hint").await["move"].take();
        assert_ne!(step(&mut player, hint.as_str().unwrap()).await["status"], "failed");
        assert_eq!(step(&mut player, "solution").await["rating"], solved["rating"]);

        step(&mut player, "puzzle dots").await;
        let given_up = step(&mut player, "solution").await;
        assert!(given_up["change"].as_i64().unwrap() < 0 && given_up["status"] == "failed", "{given_up}");
        assert_eq!(player.refused("puzzle three").await, "bad_arguments");
    }
}

#[tokio::test]
async fn the_daily_puzzle_is_everybodys_in_each_face_and_the_lobby_hears_of_it() {
    let server = Server::start().await;
    let bob = server.player("bob").screen().await;
    bob.wait_for("new in ").await;
    let mut listener = server.guest().json().await;
    let (solved, moves) = solve(&mut server.player("ann").json().await, "puzzle daily").await;
    let share = solved["share"].as_str().unwrap();
    assert!(
        share.contains("solved at the first try, streak 1") && share.ends_with("localhost puzzle daily"),
        "{share}"
    );
    bob.wait_for("ann solved today's puzzle").await;
    bob.wait_for("1 solved it").await;
    assert_eq!(listener.event("news").await["name"], "ann");

    let mut text = server.guest().text().await;
    text.send(&format!("puzzle daily\n{}", moves.join("\n"))).await;
    text.wait_for("Your streak is 1.").await;

    bob.command("puzzle daily").await;
    bob.wait_for("Your move").await;
    for play in &moves {
        bob.command(&format!("move {play}")).await;
    }
    bob.wait_for("Your streak is 1.").await;
    bob.press("\x1b").await;
    bob.wait_for("1-day streak").await;
    assert!(listener.drain().await.iter().all(|event| event["event"] != "news"), "a crowd is not flooded");
    assert!(server.guest().run("puzzle daily").await.output.contains("Today's puzzle #"));
}

#[tokio::test]
async fn a_streak_outlives_a_restart_grows_the_next_day_and_ends_after_two_missed_ones() {
    let mut server = Server::start().await;
    solve(&mut server.player("ann").json().await, "puzzle daily").await;
    for (days_later, before, after) in [(0, 1, 1), (1, 1, 2), (3, 0, 1)] {
        server.stop().await;
        let age = "UPDATE learners SET progress = json_set(progress,
                   '$.streaks[0].last', progress ->> '$.streaks[0].last' - ?1, '$.daily_tries', json('[]'))";
        rusqlite::Connection::open(server.path("data/parlor.db"))
            .unwrap()
            .execute(age, [days_later])
            .unwrap();
        server.start_again().await;
        let mut ann = server.player("ann").json().await;
        assert_eq!(ann.ok("profile").await["learning"]["streak"], before);
        assert_eq!(solve(&mut ann, "puzzle daily").await.0["streak"], after);
    }
}

#[tokio::test]
async fn a_lesson_and_a_puzzle_read_well_in_text() {
    let server = Server::start().await;
    let mut ann = server.player("ann").text().await;
    for (line, said) in [
        ("lesson shortest", "Giving the shortest chain, 1 of 3: Dots and Boxes 2x3."),
        ("help", "Also here: hint, solution,"),
        ("chains", "a chain of 5, by c2d2. No safe line is left."),
        (
            "a1b1",
            "before you give them away. After a1b1, with best play, you lose by 4.\nWith best play after it, the computer plays ",
        ),
        ("next\na2a3", "Solved. The computer took one box"),
        ("lesson feeding\n3", "computer wins with three kings."),
        ("lesson feeding\nsolution", "The solution: discard the "),
        ("lesson blocking\n4\nboard", "Row 1: O, 2, O."),
        ("lesson making-four\n1", "the computer plays 5; you play 5; the computer plays 5; and so on."),
        ("lesson open-three\n3\n1", "You could have won at once"),
        ("puzzle 4040\nhint", "Make a threat in a cell that no disc can reach yet."),
        ("puzzle 1039", "The rule: get four in a row to win."),
        ("puzzle 1\nsolution", "The solution: "),
        ("lesson third-side", "Type the two dots of a line. Each dot"),
        ("puzzle daily\nsolution", "You saw the solution, so today does not count."),
        ("leave", "You are in the lobby."),
        ("play three", "Get three of a kind to win."),
    ] {
        ann.send(line).await;
        ann.wait_for(said).await;
    }
}

#[tokio::test]
async fn a_finished_match_is_explored_played_on_and_its_mistakes_retried() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let id = seat(&mut ann, &mut bob, "tictactoe").await;
    alternate(&mut ann, &mut bob, &["1", "4", "2", "5", "3"]).await;
    assert_eq!(ann.refused("retry").await, "not_yet");
    step(&mut ann, "puzzle").await;
    assert!(ann.ask("retry").await["message"].as_str().unwrap().contains("type restart"));
    bob.ok("review").await;
    assert_eq!(step(&mut bob, "retry").await["moves"], json!(["1", "4", "2"]));
    assert_eq!(step(&mut bob, "3").await["status"], "solved");
    assert_eq!(step(&mut bob, "next").await["moves"], json!(["1"]));
    assert_eq!(step(&mut bob, "5").await["status"], "solved");

    bob.ok(&format!("explore {id} --ply 2")).await;
    for (command, moves) in
        [("board", "1 4"), ("undo", "1"), ("5", "1 5"), ("versus hard", "1 5"), ("2", "1 5 2 3")]
    {
        bob.ok(command).await;
        bob.wait_until(moves, |it| it["event"] == "position" && words(&it["moves"]).join(" ") == moves).await;
    }
    bob.ok("hint").await;
    assert_eq!(bob.event("hint").await["keeping"], json!(["7"]));
    bob.ok("leave").await;
    bob.ok("rematch").await;
}

#[tokio::test]
async fn no_engine_helps_with_an_unfinished_match_against_a_person() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let mut bob = server.player("bob").json().await;
    let id = seat(&mut ann, &mut bob, "tictactoe").await;
    alternate(&mut ann, &mut bob, &["1", "2"]).await;
    assert_eq!(ann.refused(&format!("explore {id}")).await, "not_yet");
    let mirrored = ["9", "8"];
    for (opening, refused) in
        [("explore tictactoe", "hint versus"), ("play tictactoe --seats me,local:eve --first me", "hint")]
    {
        for line in [opening].iter().chain(&mirrored) {
            ann.ok(line).await;
        }
        for line in refused.split(' ') {
            assert_eq!(ann.refused(line).await, "not_allowed");
        }
    }
    ann.ok("5").await;
    ann.ok("4").await;
    assert_eq!(ann.refused("hint").await, "not_allowed", "hot seat can go on from the copy");
    ann.ok("resign").await;
    assert_eq!(ann.refused("review").await, "not_allowed");
    bob.ok("resign").await;
    ann.ok("review").await;
}

#[tokio::test]
async fn the_daily_puzzles_solution_is_shown_only_after_a_question() {
    let server = Server::start().await;
    let cleo = server.player("cleo").screen().await;
    cleo.command("puzzle daily").await;
    cleo.wait_for("V solution").await;
    cleo.press("v").await;
    cleo.wait_for("Show the solution").await;
    cleo.press("y").await;
    cleo.wait_for("You saw the solution").await;

    let by_ear = server.player("dan").size(200, 60).command("puzzle daily --text").screen().await;
    by_ear.wait_for("solution or leave").await;
    by_ear.press("solution\r").await;
    by_ear.wait_for("Show the solution?").await;
    by_ear.press("yes\r").await;
    by_ear.wait_for("You saw the solution").await;
}

#[tokio::test]
async fn showing_the_chains_is_a_help_against_the_computer() {
    let server = Server::start().await;
    let cleo = server.player("cleo").screen().await;
    cleo.command("play dots --first me").await;
    cleo.wait_for("Your turn").await;
    cleo.press("s").await;
    cleo.wait_for("Show the chains?").await;
    cleo.press("y").await;
    cleo.wait_for("0 long chains, 24 safe lines").await;
    cleo.wait_for("with help").await;
}

#[tokio::test]
async fn a_solution_in_text_goes_on_to_the_win() {
    let server = Server::start().await;
    let told = server.player("ann").pipe("puzzle 2789\nsolution\n").await.output;
    assert!(told.contains("best play by both sides is cell") && told.contains("You win with"), "{told}");
}
