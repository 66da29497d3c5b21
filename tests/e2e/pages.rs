//! Records, settings, the account and feedback, on the full screen.

use crate::support::keys::{DOWN, RIGHT, TAB};
use crate::support::{Key, Server};

#[tokio::test]
async fn the_leaders_lead_to_a_profile_its_history_and_a_replay() {
    let server = Server::start().await;
    let mut players = [server.player("ann").json().await, server.player("bob").json().await];
    players[0].ok("invite bob tictactoe --first me").await;
    players[1].ok("accept ann").await;
    players[0].event("state").await;
    for (turn, cell) in ["1", "4", "2", "5", "3"].into_iter().enumerate() {
        players[turn % 2].ok(cell).await;
    }
    let cleo = server.player("cleo").screen().await;
    cleo.press("l").await;
    let leaders = cleo.wait_for("cleo (you)").await;
    assert!(leaders.contains("1  ann") && leaders.contains("2  bob"), "{leaders}");
    cleo.press("\r").await;
    assert!(cleo.wait_for("1 won, 0 lost, 0 drawn").await.contains("bob  1W 0L 0D"));
    cleo.press("h").await;
    cleo.wait_for("won +").await;
    cleo.press("\r").await;
    cleo.wait_for("←→ step").await;
    cleo.command("top tictactoe").await;
    cleo.press(TAB).await;
    cleo.wait_for("Tab bots").await;
}

#[tokio::test]
async fn settings_and_last_choices_are_there_on_the_next_visit() {
    let mut server = Server::start().await;
    let ann = server.player("ann").screen().await;
    ann.press(&format!("s{DOWN}{DOWN}{RIGHT}")).await;
    ann.wait_for("+- Settings").await;
    ann.press(&format!("qo{DOWN}{RIGHT}{DOWN}{RIGHT}\r")).await;
    ann.wait_for("Your turn").await;
    ann.command("resign").await;
    ann.press("y").await;
    ann.wait_for("Play again").await;
    server.restart().await;

    let ann = server.player("ann").screen().await;
    ann.press("o").await;
    let dialog = ann.wait_for("Enter: Start").await;
    assert!(dialog.contains("grabber") && dialog.contains("4x4"), "{dialog}");
    assert!(ann.raw().is_ascii());
}

#[tokio::test]
async fn the_account_page_renames_and_links_a_second_key() {
    let server = Server::start().await;
    let _bob = server.player("bob").json().await;
    let ann = server.player("ann").screen().await;
    ann.press("a\rBob\r").await;
    ann.wait_for("is taken").await;
    ann.press("bie\r").await;
    ann.wait_for("You are now Bobbie").await;
    ann.click_on("Add a key or a browser").await;
    let shown = ann.wait_for("Within ten minutes").await;
    let code = shown.lines().map(str::trim).find_map(|line| line.strip_prefix("/link ")).unwrap();

    let laptop = server.player("laptop").screen().await;
    laptop.press("a").await;
    laptop.click_on("Enter a code").await;
    laptop.press(&format!("{code}\r")).await;
    laptop.wait_for("Name       Bobbie").await;
    laptop.wait_for(&Key::of("ann").fingerprint()).await;
}

#[tokio::test]
async fn feedback_from_the_form_reaches_the_host() {
    let server = Server::start().await;
    let guest = server.guest().screen().await;
    guest.press("fAnn Lee\rann\rMore games, please\r").await;
    guest.wait_for("An email needs an @").await;
    guest.press("@example.org\r").await;
    guest.wait_for("Thank").await;
    let listed = server.parlor(&["feedback"]).await.output;
    assert!(listed.contains("ann@example.org") && listed.contains("More games, please"), "{listed}");
}

#[tokio::test]
async fn an_unknown_command_offers_the_nearest_and_a_typed_resignation_asks_first() {
    let server = Server::start().await;
    let ann = server.player("ann").screen().await;
    ann.command("plya tictactoe").await;
    let shown = ann.wait_for("plya").await;
    assert!(shown.lines().next().unwrap().contains("play"), "{shown}");
    ann.press("/pl\tti\t\r5").await;
    ann.wait_for("2 computer").await;
    ann.command("resign").await;
    ann.wait_for("Give up this match?").await;
    ann.press("y").await;
    ann.wait_for("Play again").await;
}
