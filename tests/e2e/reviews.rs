//! Reviews, in text and JSON, and what they cost other players.

use serde_json::Value;

use crate::support::play::{alternate, beat, seat};
use crate::support::{Json, Server};

/// Plays a round of 5x5 at one keyboard, with a first half that no review can prove.
async fn finish_large_round(player: &mut Json) -> String {
    player.ok("play dots --size 5x5 --seats me,local:bob --first me").await;
    loop {
        let state = player.event("state").await;
        let legal = state["legal"].as_array().unwrap();
        match legal.iter().filter_map(Value::as_str).min_by_key(|edge| edge[..1] == edge[2..3]) {
            Some(edge) => player.ok(edge).await,
            None => return state["match"].as_str().unwrap().to_owned(),
        };
    }
}

#[tokio::test]
async fn text_leads_with_the_verdict_and_json_has_it_too() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let id = beat(&mut ann, &mut bob).await["match"].take();
    let told = server.player("ann").run(&format!("review {}", id.as_str().unwrap())).await.output;
    let verdict = "bob lost by overlooking a threat at move 4. bob was already losing after a mistake at move 2. \
                   You made no mistake.\n";
    assert!(told.starts_with(verdict), "{told}");
    // Only the moves that have a comment are read out.
    assert!(told.contains("\nMove 2: bob played 4.") && !told.contains("\nMove 5:"), "{told}");
    assert!(told.contains(&format!("To hear every move, type: replay {}", id.as_str().unwrap())), "{told}");
    let review = bob.ok("review").await;
    assert_eq!((&review["losing_move"], &review["lost_by"]), (&1.into(), &1.into()));
    assert!(review["verdict"].as_str().unwrap().starts_with("You lost by overlooking a threat at move 4"));
}

#[tokio::test]
async fn a_missed_block_is_pointed_out_although_the_round_was_lost_already() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    ann.ok("play four --seats me,local:bob --first me").await;
    for column in "4 1 4 1 4 2 4".split(' ') {
        ann.ok(column).await;
    }
    let review = ann.ok("review").await;
    let verdict = review["verdict"].as_str().unwrap();
    assert!(verdict.starts_with("bob lost by overlooking a threat at move 6."), "{verdict}");
    assert!(!verdict.contains("bob made no mistake"), "{verdict}");
    assert!(review.to_string().contains("win at once. Playing 4 would have stopped that."), "{review}");
}

#[tokio::test]
async fn a_review_in_text_leaves_out_repeated_reasons_and_those_for_the_opponents_slips() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "four").await;
    alternate(&mut ann, &mut bob, &["1"; 4]).await;
    bob.ok("resign").await;
    let id = ann.ok("review").await["match"].take();
    let told = server.player("ann").run(&format!("review {}", id.as_str().unwrap())).await.output;
    assert!(
        told.contains("Move 1: You played 1. bob wins with best play. You played too far from"),
        "{told}"
    );
    assert!(told.contains("Move 3: You played 1. That was a mistake. Better was column 4,"), "{told}");
    assert!(
        told.contains("Move 2: bob played 1. That was a mistake. Better was column 4, which wins."),
        "{told}"
    );
}

#[tokio::test]
async fn text_sums_up_a_run_of_small_mistakes_and_a_replay_calls_its_player_you() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    seat(&mut ann, &mut bob, "four").await;
    alternate(&mut ann, &mut bob, &["1"; 6]).await;
    bob.ok("resign").await;
    let id = ann.ok("review").await["match"].take();
    let told = async |name, command| {
        server.player(name).run(&format!("{command} {}", id.as_str().unwrap())).await.output
    };
    let review = told("ann", "review").await;
    assert!(
        review.contains("Moves 2, 3, 4 and 5 were mistakes by both players. After move 5: bob wins with"),
        "{review}"
    );
    assert_eq!(server.player("ann").run("replay").await.output, told("ann", "replay").await);
    for (name, first_move) in [("ann", "1. You "), ("bob", "1. ann ")] {
        let replay = told(name, "replay").await;
        assert!(replay.contains(first_move), "{replay}");
    }
}

#[tokio::test]
async fn next_after_a_match_says_that_there_is_no_round_to_go_to() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    beat(&mut ann, &mut bob).await;
    assert_eq!(
        ann.ok("next").await["message"],
        "This match is over, so there is no next round. To go on, type leave."
    );
}

#[tokio::test]
async fn a_resigned_round_is_not_said_to_have_ended_level() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    for (moves, said) in
        [("1 5", "Nobody was ahead when the round stopped."), ("1 2 5", "bob lost the round at move 2")]
    {
        ann.ok("play tictactoe --seats me,local:bob --first me").await;
        for line in moves.split(' ').chain(["resign"]) {
            ann.ok(line).await;
        }
        let verdict = ann.ok("review").await["verdict"].take();
        assert!(verdict.as_str().unwrap().starts_with(said), "{verdict}");
    }
}

#[tokio::test]
async fn a_long_review_tells_its_progress_answers_in_order_and_calls_the_opening_unclear() {
    let server = Server::with_config("[play]\nthink_ms = 300\n").await;
    let mut ann = server.player("ann").json().await;
    finish_large_round(&mut ann).await;
    ann.drain().await;
    ann.send("review\nwhoami").await;
    let mut percent = 0;
    let review = loop {
        let event = ann.next().await;
        let Some(now) = event["percent"].as_u64() else { break event };
        assert!(std::mem::replace(&mut percent, now) < now && now < 100);
    };
    assert!(percent > 0);
    assert_eq!([&review["event"], &ann.next().await["event"]], ["review", "whoami"]);
    let first = &review["steps"][0];
    assert!(first["unclear"] == true && first["value"] == 0 && first["comment"].is_null(), "{first}");
    let lost_by = review["lost_by"].as_u64().unwrap() as usize;
    assert_eq!(review["steps"][lost_by]["exact"], true);
}

#[tokio::test]
async fn the_computer_replies_while_a_review_is_under_way_on_the_only_thread() {
    let server = Server::with_config("[play]\nthink_ms = 60000\nengine_threads = 1\n").await;
    let mut ann = server.player("ann").json().await;
    let id = finish_large_round(&mut ann).await;
    ann.send(&format!("review {id}")).await;

    let mut bob = server.player("bob").json().await;
    bob.ok("play tictactoe --level hard").await;
    bob.ok("1").await;
    bob.wait_until("the reply", |event| event["moves"][1] == "5").await;
    bob.ok("hint").await;
    bob.event("hint").await;
}
