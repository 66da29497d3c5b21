//! Whole matches on the full screen, by keys and by mouse.

use crate::support::keys::{DOWN, ENTER, ESC, LEFT, RIGHT, TAB, UP};
use crate::support::{Screen, Server};

async fn brisk_server() -> Server {
    Server::with_config("[play]\nthink_ms = 20\n").await
}

/// Without animation, so that what a test finds on the screen stays there.
async fn sit_down(server: &Server, command: &str) -> Screen {
    let ann = server.player("ann").screen().await;
    ann.command("set animation off").await;
    ann.command(command).await;
    ann
}

/// Ann has invited bob, and starts.
async fn two_at_a_table(server: &Server, game: &str) -> (Screen, Screen) {
    let bob = server.player("bob").screen().await;
    bob.wait_for("Play").await;
    let ann = sit_down(server, &format!("invite bob {game} --first me")).await;
    bob.wait_for("invites you").await;
    bob.press("y").await;
    bob.wait_for("Waiting for ann").await;
    ann.wait_for("Your turn").await;
    (ann, bob)
}

async fn take_turns(players: [&Screen; 2], moves: &[&str]) {
    for (turn, keys) in moves.iter().enumerate() {
        let (mover, other) = (players[turn % 2], players[1 - turn % 2]);
        mover.wait_for("Your turn").await;
        other.wait_for("Waiting for").await;
        mover.press(keys).await;
        mover.wait_until_gone("Your turn").await;
    }
}

#[tokio::test]
async fn two_people_play_to_a_win_and_again_with_a_tally() {
    let server = brisk_server().await;
    let (ann, bob) = two_at_a_table(&server, "tictactoe").await;
    take_turns([&ann, &bob], &["1", "4", "2", "5"]).await;
    ann.wait_for("Your turn").await;
    ann.press("4").await;
    ann.wait_for("Cell 4 is taken.").await;
    ann.press("3").await;
    for screen in [&ann, &bob] {
        screen.wait_for("ann wins").await;
        screen.wait_for("Play again? Y/N").await;
        screen.wait_for("with the top row").await;
    }
    ann.wait_for(" +").await;

    bob.press(&format!("{TAB}well played{ENTER}{TAB}y")).await;
    ann.wait_for("bob wants a rematch").await;
    ann.wait_for("well played").await;
    ann.press("y").await;
    take_turns([&bob, &ann], &["7", "1", "8", "2", "9"]).await;
    ann.wait_for("bob wins").await;
    ann.wait_for("Matches won: ").await;
    ann.wait_for("well played").await;

    bob.press("n").await;
    bob.wait_for("Compete").await;
    ann.wait_for("bob left").await;
}

#[tokio::test]
async fn a_draw_is_offered_and_a_resignation_asks_first() {
    let server = brisk_server().await;
    let (ann, bob) = two_at_a_table(&server, "dots").await;
    take_turns([&ann, &bob], &["a1b1", "c3c4"]).await;
    bob.press(ESC).await;
    bob.click_on("Offer a draw").await;
    bob.click_on("Yes").await;
    ann.wait_for("bob offers a draw").await;
    ann.press("n").await;
    bob.wait_for("ann declined").await;

    bob.press(ESC).await;
    bob.wait_for("Resign").await;
    bob.press("r").await;
    bob.wait_for("Resign?").await;
    bob.press("y").await;
    ann.wait_for("ann wins").await;
    ann.wait_for("bob resigned").await;
}

#[tokio::test]
async fn a_long_match_in_hot_seat_holds_each_round_until_enter() {
    let server = brisk_server().await;
    let table = sit_down(&server, "play tictactoe --seats me,local:bob --first me --to 3").await;
    table.wait_for("Your turn, ann").await;
    table.press(&[ENTER, UP, ENTER, LEFT, ENTER, DOWN, ENTER, DOWN, RIGHT, RIGHT, ENTER].concat()).await;
    table.wait_for("ann wins with the diagonal").await;
    table.wait_for("Press Enter for round 2").await;
    table.press(ENTER).await;
    table.wait_for("Your turn, bob").await;
    table.press("1254698").await;
    table.wait_for("Draw: no line can be completed").await;
    table.press(ENTER).await;
    table.wait_for("Your turn, ann").await;

    table.press("5xr").await;
    table.wait_for("The round starts again").await;
    table.wait_for("●○○").await;
}

#[tokio::test]
async fn tic_tac_toe_is_played_by_mouse() {
    let server = brisk_server().await;
    let table = sit_down(&server, "play tictactoe --seats me,local:bob --first me").await;
    table.wait_for("Your turn, ann").await;
    let cells = ["1", "4", "2", "5", "3"].map(|number| table.find(&format!("    {number}    ")).unwrap());
    for (column, row) in cells {
        table.click(column + 4, row).await;
    }
    table.wait_for("with the top row").await;
    table.click_on("to the lobby").await;
    table.wait_for("Compete").await;
}

/// Every edge of a 2x2 board; the second player closes all four boxes.
const EDGES: [&str; 12] =
    ["a1b1", "b1c1", "a1a2", "a2a3", "c1c2", "c2c3", "a3b3", "b3c3", "b1b2", "a2b2", "b2c2", "b2b3"];

#[tokio::test]
async fn dots_is_played_by_typing_and_by_mouse() {
    let server = brisk_server().await;
    let table = sit_down(&server, "play dots --size 2x2 --seats me,local:bob --first me").await;
    table.wait_for("4 boxes left").await;
    let (left, top) = table.find("●").unwrap();
    let right = table.emulator().rows(0, 52).nth(top.into()).unwrap().trim_end().chars().count() as u16 - 1;
    table.press(&EDGES.concat()).await;
    table.wait_for("with 4 boxes to 0").await;

    table.click_on("Y Yes").await;
    table.wait_for("Your turn, bob").await;
    let half_box = (right - left) / 4;
    for edge in EDGES.map(str::as_bytes) {
        let halves = |first: usize, origin: u8| u16::from(edge[first] - origin + edge[first + 2] - origin);
        table.click(left + halves(0, b'a') * half_box, top + halves(1, b'1') * half_box / 2).await;
    }
    table.wait_for("ann wins").await;
}

/// Follows the hints until the round ends, by pressing Enter or by clicking on what they name.
async fn play_cards_by_hints(table: &Screen, by_mouse: bool) {
    for half in ["discard a card", "draw a card"].into_iter().cycle() {
        let screen =
            table.wait_until(half, |screen| screen.contains(half) || screen.contains("Match over")).await;
        if screen.contains("Match over") {
            return;
        }
        table.press("t").await;
        let asked = table
            .wait_until("a hint", |screen| screen.contains("Hint: ") || screen.contains("Get a hint?"))
            .await;
        if asked.contains("Get a hint?") {
            table.press("y").await;
        }
        let screen = table.wait_for("Hint: ").await;
        let advised = screen.split("Hint: ").nth(1).unwrap()[..1].to_uppercase();
        if by_mouse { table.click_on(&format!("[{advised}]")).await } else { table.press(ENTER).await }
    }
}

#[tokio::test]
async fn three_of_a_kind_is_tossed_for_and_played_by_keys_and_by_mouse() {
    let server = brisk_server().await;
    let table = sit_down(&server, "play three --level hard").await;
    table.wait_for("Heads or tails, ann?").await;
    table.press("h").await;
    let toss = table.wait_for(" starts").await;
    assert!(
        toss.contains("It is heads: ann starts") || toss.contains("It is tails: computer starts"),
        "{toss}"
    );

    for by_mouse in [false, true] {
        play_cards_by_hints(&table, by_mouse).await;
        let screen = table.wait_for("with three ").await;
        assert_eq!(screen.matches("╳╳╳╳╳").count(), 3, "only the deck is still face down:\n{screen}");
        table.command("play three --level hard --first me").await;
        table.wait_until_gone("Match over").await;
    }
}

#[tokio::test]
async fn hot_seat_covers_the_cards_between_turns() {
    let server = brisk_server().await;
    let table = sit_down(&server, "play three --seats me,local:bob --first me").await;
    let backs = |screen: String| screen.matches("╳╳╳╳╳").count() / 3;
    assert_eq!(backs(table.wait_for("Pass the keyboard to ann").await), 9);
    table.press(ENTER).await;
    table.wait_until("her hand", |screen| backs(screen.to_owned()) == 5).await;
    table.press("1h").await;
    let screen =
        table.wait_until("the next turn", |screen| screen.contains("to bob") || screen.contains("ann wins"));
    let screen = screen.await;
    assert!(screen.contains("ann wins") || backs(screen) == 9);
}

#[tokio::test]
async fn a_hint_explains_itself_and_the_review_finds_the_losing_move() {
    let server = brisk_server().await;
    let table = sit_down(&server, "play tictactoe --seats me,local:bob --first me").await;
    table.wait_for("Your turn, ann").await;
    table.press("142").await;
    table.wait_for("3 ann").await;
    table.press("t").await;
    table.wait_for("Hint: 3 blocks the top row").await;
    table.press("53").await;
    table.click_on("Review").await;
    table.wait_for("Theme: Blocking").await;
    table.press("m").await;
    table.wait_for("Move 2 of 5").await;
    table.wait_for("★").await;
    table.wait_for("Theme: Stopping forks").await;
    table.press(RIGHT).await;
    table.wait_for("Move 3 of 5").await;
    table.press(ESC).await;
    table.wait_for("Play again? Y/N").await;
}

#[tokio::test]
async fn a_solo_match_is_kept_for_later_or_given_up() {
    let server = brisk_server().await;
    let table = sit_down(&server, "play dots --seats me,local:bob,local:cleo --first me").await;
    table.wait_for("Your turn, ann").await;
    table.press(&format!("a1b1b1c1c1d1{ESC}")).await;
    table.click_on("Leave the table").await;
    table.click_on("Keep it for later").await;
    table.wait_for("▸ Go on").await;

    table.press("\r").await;
    table.wait_for("cleo  c1d1").await;
    table.press(ESC).await;
    table.click_on("Leave the table").await;
    table.click_on("Give it up").await;
    table.wait_for("Compete").await;
    assert_eq!(server.player("ann").json().await.ask("matches").await["matches"], serde_json::json!([]));
}

#[tokio::test]
async fn a_spectator_follows_the_moves_and_is_seen() {
    let server = brisk_server().await;
    let (ann, bob) = two_at_a_table(&server, "tictactoe").await;
    let cleo = server.player("cleo").command("watch ann").screen().await;
    cleo.wait_for("ann to move").await;
    ann.wait_for("cleo watching").await;
    take_turns([&ann, &bob], &["1", "4", "2", "5", "3"]).await;
    assert!(!cleo.wait_for("with the top row").await.contains("Play again"));
}

#[tokio::test]
async fn a_phones_footer_keeps_the_keys_that_are_needed() {
    let server = brisk_server().await;
    let ann = server.player("ann").size(40, 16).screen().await;
    for (game, keys, footer) in [
        ("dots", "", "arrows move  Enter play  Esc menu  ?"),
        ("tictactoe --size 4x4", "", "number jump  Enter play  Esc menu  ?"),
        ("three", "1", "H hidden   R revealed   Esc/B menu   ?"),
        ("tictactoe --seats me,local:bob", "14253", "V review"),
    ] {
        ann.command("lobby").await;
        ann.wait_for("Compete").await;
        ann.command(&format!("play {game} --first me")).await;
        ann.wait_for("Your turn").await;
        for key in keys.chars() {
            ann.press(&key.to_string()).await;
        }
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        ann.wait_until(footer, |screen| words(screen).contains(&words(footer))).await;
    }
}

#[tokio::test]
async fn a_guest_has_a_history_and_is_told_on_leaving_how_to_keep_it() {
    let server = brisk_server().await;
    let guest = server.guest().screen().await;
    guest.press("p\r5").await;
    guest.wait_for("2 computer").await;
    guest.press("/resign\ry/history\r").await;
    assert!(guest.wait_for("History of guest-1").await.contains("computer"));
    guest.command("quit").await;
    let output = guest.wait_until_restored().await.output;
    for words in ["within 90 days", "ssh-keygen", "localhost link "] {
        assert!(output.contains(words), "{words}");
    }
}

#[tokio::test]
async fn a_line_begun_in_the_lobbys_chat_is_still_chat_when_the_match_starts() {
    let server = Server::start().await;
    let mut bob = server.player("bob").json().await;
    let ann = sit_down(&server, "invite bob tictactoe --first me --clock 5+0").await;
    ann.press("tready").await;
    ann.wait_for("> ready").await;
    bob.ok("accept").await;
    ann.wait_for("Your match has started").await;
    ann.press(&format!(" in 5{ENTER}")).await;
    assert_eq!(bob.event("chat").await["text"], "ready in 5");
    assert_eq!(bob.ok("moves").await["message"], "Nobody has moved yet.");
}

#[tokio::test]
async fn a_window_change_to_nothing_is_ignored() {
    let server = Server::start().await;
    let ann = server.player("ann").size(120, 40).command("play dots").screen().await;
    ann.wait_for("Your turn").await;
    let place = ann.find("Your turn");
    ann.resize_unseen(0, 0).await;
    ann.press("q").await;
    ann.wait_for("To leave the table").await;
    assert_eq!(ann.find("Your turn"), place);
}

#[tokio::test]
async fn a_verdict_names_its_diagonal_where_that_fits_and_is_never_cut_short() {
    let server = brisk_server().await;
    let table = sit_down(&server, "play four --seats me,local:bob --first me").await;
    table.wait_for("Your turn, ann").await;
    table.press("12233434474").await;
    table.wait_for("rises from column 1").await;
    table.resize(40, 16).await;
    table
        .wait_until("the winner alone", |screen| screen.contains("ann wins") && !screen.contains("with"))
        .await;
}
