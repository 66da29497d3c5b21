//! Four in a Row on the full screen, in text and in JSON.

use serde_json::{Value, json};

use crate::support::keys::{ENTER, LEFT};
use crate::support::play::{alternate, seat};
use crate::support::{Screen, Server, parlor};

/// A phone's window, on which each disc is one character.
async fn on_a_phone(server: &Server, command: &str) -> Screen {
    let ann = server.player("ann").screen().await;
    ann.command("set animation off").await;
    ann.command(command).await;
    ann.resize(40, 16).await;
    ann.wait_for("1 │ ").await;
    ann
}

#[tokio::test]
async fn discs_are_dropped_by_digit_by_arrows_and_by_click() {
    let server = Server::start().await;
    let ann = on_a_phone(&server, "play four --seats me,local:bob --first me").await;
    ann.press("4").await;
    ann.wait_for("1 │ ·   ·   ·  (●)  ·").await;
    ann.press(&format!("{LEFT}{ENTER}")).await;
    ann.wait_for("1 │ ·   ·  (◉)  ●   ·").await;

    // A click high up in a column plays at its bottom.
    let (left, top) = ann.find("6 │ ·").unwrap();
    ann.click(left + 4, top).await;
    ann.wait_for("1 │(●)  ·   ◉   ●   ·").await;
    ann.press("8").await;
    ann.wait_for("The columns are numbered 1 to 7.").await;
}

#[tokio::test]
async fn one_key_shows_the_threats_and_the_winning_line_is_marked() {
    let server = Server::start().await;
    let ann = on_a_phone(&server, "play four --seats me,local:bob --first me").await;
    for (turn, column) in ["4", "4", "5", "5", "6"].into_iter().enumerate() {
        ann.press(column).await;
        ann.wait_until("the disc to land", |screen| {
            screen.lines().filter(|line| line.contains('│')).flat_map(|line| line.matches(['●', '◉'])).count()
                > turn
        })
        .await;
    }
    ann.press("s").await;
    ann.wait_for("1 │ ·   ·   ▲   ●   ●  (●)  ▲ │").await;
    ann.wait_for("Threats: ann 2, bob 0").await;
    ann.press("3").await;
    ann.wait_for("(◉)  ●").await;
    ann.press("7").await;
    ann.wait_for("[●] [●] [●] [●]").await;
    ann.wait_for("ann wins").await;
}

#[tokio::test]
async fn the_person_starts_and_text_can_be_followed_by_ear() {
    let server = Server::start().await;
    let mut ann = server.player("ann").text().await;
    ann.send("play connect 4 --level hard").await;
    let opening = ann.wait_for("Type a column, from 1 to 7.").await;
    assert!(opening.contains("Four in a Row") && !opening.to_lowercase().contains("connect"), "{opening}");
    ann.send("column 1").await;
    ann.wait_for("computer dropped a disc in column 4, row 1.").await;
    ann.wait_for("Columns 2, 3, 5, 6 and 7 are empty.").await;
    ann.send("discs 4").await;
    ann.wait_for("Column 4: computer.").await;
    ann.send("threats").await;
    ann.wait_for("Nobody has a threat").await;
}

#[tokio::test]
async fn two_bots_play_and_the_review_names_the_theme() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let mut bob = server.player("bob").json().await;
    seat(&mut ann, &mut bob, "four").await;
    let [over, _] = alternate(&mut ann, &mut bob, &["4", "4", "5", "5", "6", "3", "7"]).await;
    assert_eq!(over["winner"], 0, "{over}");

    let review = bob.ok("review").await;
    let losing = &review["steps"][review["losing_move"].as_u64().unwrap() as usize];
    assert_eq!([&losing["move"], &losing["theme"]], [&json!("5"), &json!("open-three")], "{review}");
}

#[tokio::test]
async fn analyze_knows_that_only_the_middle_column_wins() {
    let told = parlor(&["analyze"], "four 6x7\nfour 6x7 3\nfour 6x7 1\n").await.output;
    let lines: Vec<Value> = told.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[0], json!({"status": "playing", "turn": 0, "value": 1, "exact": true, "best": ["4"]}));
    assert_eq!([&lines[1]["value"], &lines[2]["value"]], [0, 1]);
}
