//! Plain text, as a screen reader would read it out.

use super::{TOP_ROW, string};
use crate::support::{Server, Text};

/// Nothing but printable ASCII and line ends: no escape code, and nothing drawn.
fn assert_plain(output: &str) {
    assert!(output.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')), "{output:?}");
    assert!(!output.contains("---") && !output.contains(" | "), "{output}");
}

fn assert_says(output: &str, phrases: &[&str]) {
    let mut rest = output;
    for phrase in phrases {
        rest =
            rest.split_once(phrase).unwrap_or_else(|| panic!("no {phrase:?} in its place in:\n{output}")).1;
    }
    assert_plain(output);
}

async fn in_the_lobby(server: &Server, name: &str) -> Text {
    let mut player = server.player(name).text().await;
    player.wait_for("type help").await;
    player
}

#[tokio::test]
async fn a_newcomer_alone_is_told_what_to_do() {
    let server = Server::start().await;
    let second_player = format!("ssh -p {} guest@", server.address().port());
    let guest = server.guest().pipe("").await.output;
    assert_says(
        &guest,
        &[
            "Welcome to Parlor, guest-",
            "To choose the name",
            "ssh-keygen -t ed25519",
            &second_player,
            "play tictactoe",
        ],
    );
    let first = server.player("ann").pipe("invite ann dots").await.output;
    assert_says(&first, &["Welcome to Parlor, ann.", "type name", "cannot invite yourself", &second_player]);
    let again = server.player("ann").run("play dots").await.output;
    assert!(again.starts_with("Welcome back to Parlor, ann.\nDots and Boxes 3x3"), "{again}");
}

#[tokio::test]
async fn a_draw_between_equals_leaves_the_rating_where_it_was() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (in_the_lobby(&server, "ann").await, in_the_lobby(&server, "bob").await);
    ann.send("invite bob tictactoe --first me").await;
    bob.wait_for("Type accept ann").await;
    bob.send("accept ann").await;
    for (player, cell) in [(&mut ann, "1"), (&mut bob, "5")] {
        player.wait_for("Your turn").await;
        player.send(cell).await;
    }
    ann.wait_for("Your turn").await;
    ann.send("draw").await;
    bob.wait_for("offers a draw").await;
    bob.send("draw").await;
    ann.wait_for("Your rating stays at 1500.").await;
}

#[tokio::test]
async fn one_of_three_who_resigns_hears_that_play_goes_on() {
    let server = Server::start().await;
    let mut ann = in_the_lobby(&server, "ann").await;
    let mut others = [in_the_lobby(&server, "bob").await, in_the_lobby(&server, "cleo").await];
    ann.send("invite bob,cleo dots").await;
    for player in &mut others {
        player.wait_for("Type accept ann").await;
        player.send("accept ann").await;
    }
    ann.wait_for("To hear the position").await;
    ann.send("resign").await;
    ann.wait_for("Play goes on without you.").await;
    others[0].wait_for("Play goes on without ann.").await;
}

#[tokio::test]
async fn two_people_play_to_a_win_away_from_the_lobbys_chatter() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (in_the_lobby(&server, "ann").await, in_the_lobby(&server, "bob").await);
    ann.send("invite bob tictactoe --first me --clock 10+5").await;
    bob.wait_for("ann invites you to Tic-Tac-Toe 3x3, 10+5, rated, ann starts. Type accept ann").await;
    bob.send("accept ann").await;
    bob.wait_for("you as O against ann as X").await;
    server.player("cleo").run("say anyone?").await;
    for (index, cell) in TOP_ROW.into_iter().enumerate() {
        let player = if index % 2 == 0 { &mut ann } else { &mut bob };
        player.wait_for("Your turn").await;
        player.send(cell).await;
    }
    bob.wait_for("Type rematch").await;
    let told = bob.raw();
    let turn =
        ["ann played X in cell 1.", "Row 1: X, 2, 3.", "Time left: ann 10:0", "Your turn. Type the number"];
    assert_says(&told, &turn);
    assert_says(
        &told,
        &["Row 1: X, X, X.", "ann wins with the top row.", "ann wins.", "Your rating goes from 1500"],
    );
    assert!(!told.contains("anyone?"), "{told}");

    let history = server.player("ann").run("history --json").await.json();
    let id = string(&history[0]["matches"][0], "match");
    for (query, phrases) in [
        ("history".to_owned(), &["Tic-Tac-Toe 3x3, 10+5, rated: ann and bob, just now. ann wins.", id][..]),
        (
            format!("replay {id}"),
            &["1. You played X in cell 1.", "5. You played X in cell 3.", "the top row"],
        ),
        (
            format!("review {id}"),
            &["Move 2: bob played 4. This was the losing move.", "Now you can make a fork in 2 moves"],
        ),
        ("top tictactoe".to_owned(), &["1. ann (you), rated", "(provisional): 1 win, 0 losses, 0 draws."]),
        ("profile bob".to_owned(), &["0 wins, 1 loss", "Dots and Boxes: not played yet", "Against ann"]),
    ] {
        assert_says(&server.player("ann").run(&query).await.output, phrases);
    }
}

#[tokio::test]
async fn dots_is_told_edge_by_edge() {
    let server = Server::start().await;
    let edges = "a1b1 a1a2 a2b2 b1b2 b1c1 c1c2 b2c2 a2a3 a3b3 b2b3 b3c3 c2c3".replace(' ', "\n");
    let told =
        server.player("ann").command("play dots --size 2x2 --seats me,local:bob").pipe(edges).await.output;
    assert_says(
        &told,
        &["ann against bob", "closed with b1b2", "bob drew b1b2 and closed a box, a1.", "bob's turn again"],
    );
    assert_says(&told, &["bob wins with 3 boxes to 1.", "The match is over. bob wins."]);
}

#[tokio::test]
async fn cards_are_told_by_name_from_the_toss_to_the_turned_over_hand() {
    let server = Server::start().await;
    // The computer may start, and win with its first draw.
    let mut told = String::new();
    for _ in 0..10 {
        told = server.guest().command("play three").pipe("1\nh\n".repeat(250)).await.output;
        if told.contains("Your turn") {
            break;
        }
    }
    assert_says(&told, &["The coin shows", "You hold: 1, ", " of ", "Type 1 to 4"]);
    assert_says(
        &told,
        &["You discarded the ", "Type h to draw", "You drew the ", "computer holds the ", "is over"],
    );
}

#[tokio::test]
async fn the_wait_for_a_guest_who_has_gone_is_counted_down() {
    let server = Server::start().await;
    let mut ann = in_the_lobby(&server, "ann").await;
    ann.send("open tictactoe --first me").await;
    let line = ann.wait_for("ssh -t").await;
    ann.wait_for("only on this computer").await;
    let mut guest = server.guest().command(&line[line.rfind("join ").unwrap()..]).text().await;
    ann.wait_for("Your turn").await;
    ann.send("5").await;
    guest.wait_for("Your turn").await;
    guest.send("quit").await;
    ann.wait_for("you can claim the win in 10 minutes").await;
}

#[tokio::test]
async fn the_waiting_player_is_told_when_the_win_can_be_claimed() {
    let server = Server::with_config("[play]\ntimed_claim_seconds = 1").await;
    let mut ann = in_the_lobby(&server, "ann").await;
    let mut bob = in_the_lobby(&server, "bob").await;
    ann.send("invite bob tictactoe --first me --clock 5+0").await;
    bob.wait_for("Type accept ann").await;
    bob.send("accept ann").await;
    ann.wait_for("Your turn").await;
    ann.send("5").await;
    let screen = server.player("ann").screen().await;
    screen.wait_for("Welcome back. This is your unfinished match.").await;
    bob.wait_for("Your turn").await;
    bob.send("quit").await;
    screen.wait_for("so you can claim the win. Press W.").await;
    ann.wait_for("bob has stayed away too long, so you can claim the win. Type claim.").await;
    ann.send("claim").await;
    ann.wait_for("The match is over").await;
}

#[tokio::test]
async fn a_guest_hears_the_way_back_again_only_at_their_first_match_with_a_person() {
    let server = Server::start().await;
    let mut ann = in_the_lobby(&server, "ann").await;
    let mut guest = server.guest().user("bob").command("play tictactoe --first me").text().await;
    guest.wait_for("Your turn").await;
    for _ in 0..2 {
        ann.send("invite bob tictactoe --first them").await;
        guest.wait_for("Type accept ann").await;
        guest.send("accept ann").await;
        guest.wait_for("Your turn").await;
        guest.send("resign").await;
        ann.wait_for("The match is over").await;
    }
    assert_eq!(guest.raw().matches("come back with: ssh ").count(), 2, "{}", guest.raw());
}

#[tokio::test]
async fn matches_also_lists_the_invitations_that_wait_on_either_side() {
    let server = Server::start().await;
    let ann = in_the_lobby(&server, "ann").await;
    let mut bob = in_the_lobby(&server, "bob").await;
    ann.send("invite bob four").await;
    bob.wait_for("Type accept ann").await;
    let sent = server.player("ann").run("matches").await.output;
    assert_says(&sent, &["Four in a Row", "waiting for bob", "type: cancel"]);
    assert_says(&server.player("bob").run("invitations").await.output, &["ann invites you", "accept ann"]);

    let sent = &server.player("ann").run("matches --json").await.json()[0];
    assert_eq!([&sent["waiting"][0]["invited"][0], &sent["waiting"][0]["game"]], ["bob", "four"]);
    let received = &server.player("bob").run("matches --json").await.json()[0];
    assert_eq!(received["invitations"][0]["from"], "ann");

    let mut cleo = server.player("cleo").json().await;
    let table = cleo.ok("open dots").await;
    assert_says(
        &server.player("cleo").run("matches").await.output,
        &["1 player to join with the code", string(&table, "code")],
    );
    for (options, rated) in [("", None), ("--casual", Some(false))] {
        cleo.ok(&format!("quick four {options}")).await;
        let quick = cleo.ask("matches").await["quick"].take();
        assert_eq!((quick["game"].as_str(), quick["rated"].as_bool()), (Some("four"), rated));
    }
}

#[tokio::test]
async fn words_that_are_not_commands_lead_to_the_command_that_was_wanted() {
    let server = Server::start().await;
    for (line, advice) in [
        ("why", "type review"),
        ("Why?", "type review"),
        ("save", "type export"),
        ("export csv", "Did you mean --csv?"),
        ("download dots", "Did you mean --game dots?"),
    ] {
        assert_says(&server.player("ann").pipe(line).await.output, &[advice]);
    }
}

#[tokio::test]
async fn after_a_lessons_solution_the_player_is_told_to_play_it() {
    let server = Server::start().await;
    let told = server.player("ann").pipe("lesson forks\nsolution\nnext").await.output;
    assert_says(&told, &["1 of ", "Type next to play it yourself.", "1 of "]);
}

#[tokio::test]
async fn next_says_why_it_repeats_a_step_and_opens_the_next_lesson_after_the_last() {
    let server = Server::start().await;
    let told = server.player("ann").pipe("lesson blocking\n7\n1\nnext").await.output;
    assert_says(&told, &["This try is over. Type restart to try again.", "Solve this step first.", "1 of 3"]);
    let whole = "lesson outs\n3\nh\nnext\n1\nr\nnext\n1\nh\nnext";
    let told = server.player("ann").pipe(whole).await.output;
    assert_says(&told, &["That lesson is done. For the next one, type: lesson feeding"]);

    let bob = server.player("bob").user("text").screen().await;
    for line in whole.lines() {
        bob.command(line).await;
    }
    bob.wait_for("Safe cards to throw").await;
}

#[tokio::test]
async fn a_lesson_says_how_to_go_back_to_the_match_that_it_interrupts() {
    let server = Server::start().await;
    let ann = server.player("ann").user("text").command("play dots --first me").screen().await;
    ann.wait_for("Your turn").await;
    ann.command("lesson blocking").await;
    let told = ann.wait_for("Your match is not over. To go back: /resume").await;
    assert!(!told.contains("You are in the lobby"), "{told}");
}

#[tokio::test]
async fn what_follows_a_wrong_throw_is_told_after_the_verdict_and_only_if_it_loses() {
    let server = Server::start().await;
    let told = server.player("ann").pipe("lesson outs\n1").await.output;
    assert_says(&told, &["You discarded the nine of clubs.\nNot that."]);
    assert!(!told.contains("You drew"), "{told}");
    let told = server.player("bob").pipe("lesson feeding\n4\nh\nnext\n1").await.output;
    assert!(told.contains("Not that.") && !told.contains("gone on"), "{told}");
    let told = server.player("ann").pipe("lesson feeding\n3").await.output;
    assert_says(
        &told,
        &["You discarded the king", "Not that.", "could have gone on.", "computer wins with three kings"],
    );
}

#[tokio::test]
async fn each_game_is_introduced_the_first_time_that_it_is_played() {
    let server = Server::start().await;
    let told = server.player("ann").pipe("play dots\nplay four\nplay dots").await.output;
    assert_says(&told, &["Close the most boxes", "box DOT", "discs COLUMN"]);
    assert_eq!(told.matches("To hear the position").count(), 2, "{told}");
}

#[tokio::test]
async fn everybody_hears_why_an_invitation_has_ended_early() {
    let server = Server::start().await;
    let mut ann = in_the_lobby(&server, "ann").await;
    let mut bob = in_the_lobby(&server, "bob").await;
    let mut cleo = in_the_lobby(&server, "cleo").await;
    ann.send("invite bob,cleo dots").await;
    bob.wait_for("Type accept ann").await;
    bob.send("quit").await;
    ann.wait_for("bob has left the server.").await;
    ann.wait_for("Your invitation to bob expired.").await;
    cleo.wait_for("bob has left the server.").await;
    cleo.wait_for("ann's invitation expired.").await;
}

#[tokio::test]
async fn an_open_table_promises_a_rating_only_if_no_guest_can_join() {
    let server = Server::start().await;
    let mut ann = in_the_lobby(&server, "ann").await;
    for (option, stakes) in [("", "rated unless a guest joins"), ("--rated", "rated"), ("--casual", "casual")]
    {
        ann.send(&format!("open dots --listed {option}\nmatches\nchallenges\ncancel")).await;
        ann.wait_for(&format!(", {stakes}: waiting for 1 player")).await;
        let limit = if option == "--rated" { ", for players with a key" } else { "" };
        ann.wait_for(&format!(", {stakes}{limit}. Type join")).await;
    }
}

#[tokio::test]
async fn a_claim_among_three_promises_only_that_play_goes_on() {
    let server = Server::with_config("[play]\ntimed_claim_seconds = 1").await;
    let mut ann = in_the_lobby(&server, "ann").await;
    let mut others = [in_the_lobby(&server, "bob").await, in_the_lobby(&server, "cleo").await];
    ann.send("invite bob,cleo dots --first bob --clock 5+0").await;
    for other in &mut others {
        other.wait_for("Type accept ann").await;
        other.send("accept ann").await;
    }
    others[0].wait_for("Your turn").await;
    others[0].send("quit").await;
    ann.wait_for("so you can play on without them.").await;
}

#[tokio::test]
async fn help_and_rules_are_plain() {
    let server = Server::start().await;
    for (query, phrases) in [
        ("help", &["play GAME", "offer-draw", "say TEXT", "quit"][..]),
        ("help play", &["tictactoe", "--level", "--clock", "For example"]),
        ("play --help", &["--seats"]),
        ("rules tictactoe", &["three in a row", "magic square"]),
        ("help dots", &["fourth side"]),
    ] {
        assert_says(&server.guest().run(query).await.output, phrases);
    }
}

#[tokio::test]
async fn help_in_a_session_names_the_commands_in_a_few_lines() {
    let server = Server::start().await;
    let told = server.player("ann").pipe("help\n").await.output;
    assert_says(
        &told,
        &[
            "Starting a match: play, levels,",
            "Tournaments: tournament, tournaments, standings.",
            "type: help all",
        ],
    );
    assert!(told.lines().count() < 20 && !told.contains("admin"), "{told}");
}

#[tokio::test]
async fn a_list_of_moves_says_what_its_numbers_are() {
    let server = Server::start().await;
    let told = server.player("ann").command("play four --first me").pipe("4\nmoves\n").await.output;
    assert_says(&told, &["Moves: you column 4; computer column "]);
}

#[tokio::test]
async fn a_restart_goes_straight_to_the_new_match() {
    let server = Server::start().await;
    let told = server.player("ann").command("play tictactoe").pipe("5\nrestart\nresign").await.output;
    assert_says(&told, &["counts as a loss.\nTic-Tac-Toe 3x3", "you resigned", "does not count"]);
    assert_eq!(told.matches("Type rematch").count(), 1, "{told}");
}
