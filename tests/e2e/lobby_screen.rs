//! Finding a match and somebody to talk to, on the full screen.

use vt100::MouseProtocolMode;

use crate::support::keys::{DOWN, ESC, RIGHT};
use crate::support::{Screen, Server};

async fn in_lobby(server: &Server, name: &str) -> Screen {
    let screen = server.player(name).screen().await;
    screen.wait_for("Compete").await;
    screen
}

#[tokio::test]
async fn a_newcomer_is_greeted_and_is_at_a_board_after_one_key() {
    let server = Server::start().await;
    let ann = in_lobby(&server, "ann").await;
    ann.wait_for("Welcome, ann!").await;
    ann.wait_for("guest@localhost").await;
    ann.press("\r5").await;
    assert!(ann.wait_for("2 computer").await.contains("computer level 1"));
}

#[tokio::test]
async fn a_returning_player_lands_on_the_most_urgent_move_or_else_on_their_last_game() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    for (name, days) in [("bob", 30), ("cleo", 1), ("dev", 7)] {
        let mut other = server.player(name).json().await;
        ann.ok(&format!("invite {name} three --days {days} --first me")).await;
        other.ok("accept ann").await;
        ann.event("state").await;
        ann.ok("leave").await;
    }
    drop(ann);
    let ann = in_lobby(&server, "ann").await;
    let shown = ann.wait_for("▸ Your move against cleo").await;
    assert!(shown.contains("23 hours") && shown.find("against dev") < shown.find("against bob"), "{shown}");

    let eve = server.player("eve").command("play dots --first me").screen().await;
    eve.wait_for("Your turn").await;
    eve.press("/leave\r").await;
    eve.wait_for("▸ Go on against computer").await;
    eve.press("\r/abort\ry").await;
    eve.wait_for("Match over").await;
    eve.press("n").await;
    eve.wait_for("▸ Dots and Boxes").await;
    eve.press("q").await;
    eve.wait_for_exit().await;
    in_lobby(&server, "eve").await.wait_for("▸ Dots and Boxes").await;
}

#[tokio::test]
async fn opening_a_table_as_the_ssh_command_shows_the_line_to_share() {
    let server = Server::start().await;
    let ann = server.player("ann").command("open dots --days 1").screen().await;
    ann.wait_for("Send this line to a friend").await;
    ann.wait_for("localhost join ").await;
}

#[tokio::test]
async fn players_see_each_other_come_play_and_go() {
    let server = Server::start().await;
    let ann = in_lobby(&server, "ann").await;
    let mut bob = server.player("bob").json().await;
    bob.ok("set bot on").await;
    ann.wait_for("bob (bot)").await;
    bob.ok("play dots").await;
    ann.wait_until("his game", |screen| {
        screen.lines().any(|row| row.contains("(bot)") && row.contains("Dots and Boxes"))
    })
    .await;
    drop(bob);
    ann.wait_until_gone("bob").await;
    ann.wait_for("guest@localhost").await;
}

#[tokio::test]
async fn a_player_is_found_by_search_and_declines_and_then_accepts() {
    let server = Server::start().await;
    let (ann, bob) = (in_lobby(&server, "ann").await, in_lobby(&server, "bob").await);
    let _bert = server.player("bert").json().await;
    ann.wait_for("3 online").await;
    ann.press("iOB\r\r").await;
    bob.wait_for("ann invites you").await;
    bob.press("n").await;
    ann.wait_for("bob declined your invitation").await;
    bob.wait_until_gone("invites you").await;

    ann.press("ibob\r\r").await;
    bob.click_until("ann invites you", "Esc menu").await;
    ann.wait_for("Esc menu").await;
    bob.wait_for("Esc menu").await;
}

#[tokio::test]
async fn an_invitation_follows_the_player_to_a_table_and_takes_no_keys_there() {
    let server = Server::start().await;
    let ann = server.player("ann").command("play tictactoe").screen().await;
    ann.wait_for("Your turn").await;
    let mut bob = server.player("bob").json().await;
    bob.ok("invite ann dots").await;
    ann.wait_for("bob invites you: Dots and Boxes").await;
    assert!(ann.raw().contains("\x1b]2;bob invites you"));
    ann.press("y5").await;
    assert!(ann.wait_for("2 computer").await.contains("bob invites you"));
    ann.press("\x19").await;
    assert_eq!(bob.event("state").await["game"], "dots");
}

#[tokio::test]
async fn a_cancelled_invitation_goes_and_is_explained() {
    let server = Server::start().await;
    let (ann, bob) = (in_lobby(&server, "ann").await, in_lobby(&server, "bob").await);
    ann.command("invite bob three").await;
    bob.wait_for("invites you").await;
    ann.click_on("Cancel and stop waiting").await;
    bob.wait_for("ann's invitation was cancelled").await;
    bob.wait_until_gone("invites you").await;
}

#[tokio::test]
async fn a_second_invitation_is_a_change_and_closes_the_list_of_players() {
    let server = Server::start().await;
    let (ann, bob) = (in_lobby(&server, "ann").await, in_lobby(&server, "bob").await);
    ann.command("invite bob three").await;
    bob.wait_for("invites you").await;
    ann.wait_for("Cancel and stop waiting").await;
    ann.press("\x1b").await;
    ann.click_on("Invite a player by name").await;
    ann.wait_for("Tab more").await;
    ann.press("\t").await;
    ann.wait_for("Profile").await;
    ann.command("invite bob dots --first me").await;
    ann.wait_for("You have changed your invitation to bob.").await;
    bob.wait_for("ann has changed their invitation.").await;
    bob.wait_for("ann starts").await;
    let mut bobs_other_window = server.player("bob").json().await;
    bobs_other_window.ok("accept").await;
    assert!(!ann.wait_for("Moves").await.contains("Search"));
}

#[tokio::test]
async fn a_friend_pastes_the_line_into_the_join_box_and_a_third_watches() {
    let server = Server::start().await;
    let ann = in_lobby(&server, "ann").await;
    ann.click_on("Send a friend a link").await;
    ann.press("\r").await;
    let shown = ann.wait_for("only on this computer").await;
    ann.wait_for_emulator("the mouse to be free", |screen| {
        screen.mouse_protocol_mode() == MouseProtocolMode::None
    })
    .await;
    let line = shown.lines().find(|line| line.contains("ssh -t")).unwrap().trim();

    let friend = server.guest().size(40, 16).screen().await;
    friend.press("jnosuch\r").await;
    friend.wait_for("nosuch").await;
    friend.press("\x15").await;
    friend.paste(line).await;
    friend.press("\r").await;
    ann.wait_for("Esc menu").await;

    let code = line.rsplit(' ').next().unwrap();
    let third = server.player("cleo").user(&format!("join-{code}")).screen().await;
    third.wait_for("Esc leave").await;
}

#[tokio::test]
async fn quick_match_joins_whoever_waits_even_while_they_play_the_computer() {
    let server = Server::start().await;
    let (ann, bob) = (in_lobby(&server, "ann").await, in_lobby(&server, "bob").await);
    ann.press(&format!("{DOWN}o{RIGHT}{RIGHT}\r")).await;
    ann.wait_for("anyone").await;
    ann.command("play tictactoe").await;
    ann.wait_for("Your turn").await;
    bob.click_on("1 waiting").await;
    bob.press("\r").await;
    ann.wait_for("Dots and Boxes").await;
    bob.wait_for("Esc menu").await;
}

#[tokio::test]
async fn a_match_appears_in_the_watch_list_as_it_starts() {
    let server = Server::start().await;
    let cleo = in_lobby(&server, "cleo").await;
    cleo.press("w").await;
    cleo.wait_for("Nobody is playing").await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    ann.ok("invite bob tictactoe --first me").await;
    bob.ok("accept ann").await;
    cleo.click_until("ann vs bob", "Esc leave").await;
    ann.ok("move 5").await;
    cleo.wait_for("bob to move").await;
}

#[tokio::test]
async fn a_large_lobby_follows_the_best_match_and_lists_public_results() {
    let server = Server::start().await;
    let cleo = server.player("cleo").size(200, 55).screen().await;
    cleo.click_on("Compete").await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    for is_private in [true, false] {
        ann.ok(&format!("invite bob dots --first me{}", if is_private { " --private" } else { "" })).await;
        bob.ok("accept ann").await;
        ann.wait_until("the new match", |event| event["moves"] == serde_json::json!([])).await;
        for (player, edge, stroke) in [(&mut ann, "a1b1", "═══"), (&mut bob, "a1a2", "║")] {
            player.ok(&format!("move {edge}")).await;
            if !is_private {
                cleo.wait_until(stroke, |screen| {
                    screen.contains(stroke) && screen.contains("Live: Dots and Boxes")
                })
                .await;
            }
        }
        bob.ok("resign").await;
    }
    assert_eq!(cleo.wait_for("ann beat bob").await.matches(" beat ").count(), 1);
    cleo.wait_until_gone("Live: ").await;
    let recent = &bob.ask("live").await["recent"];
    assert_eq!(recent.as_array().unwrap().len(), 1);
    assert_eq!(
        (&recent[0]["game"], &recent[0]["players"][0], &recent[0]["winner"]),
        (&"dots".into(), &"ann".into(), &0.into())
    );
    let mut text = server.player("dev").text().await;
    text.send("live").await;
    text.wait_for("Just finished: ann beat bob at Dots and Boxes.").await;
    cleo.click_on("ann beat bob").await;
    cleo.wait_for("The start of 2 moves").await;
}

#[tokio::test]
async fn chat_wraps_wide_characters_inside_its_panel_and_passes_no_control_code() {
    let server = Server::start().await;
    let (ann, bob) = (in_lobby(&server, "ann").await, in_lobby(&server, "bob").await);
    bob.press("t").await;
    bob.paste(&format!("\x1b[31m\u{9b}\u{202e}\x07{}❤\u{fe0f} end", "日本語".repeat(14))).await;
    bob.press("\r").await;
    ann.wait_for(" end").await;
    assert!(!ann.raw().contains(['\u{9b}', '\u{202e}']) && !ann.raw().contains("\x1b[31m"));
    let (screen, (_, row)) = (ann.emulator(), ann.find(" end").unwrap());
    for row in [row - 1, row] {
        assert_eq!(screen.cell(row, 78).unwrap().contents(), "│");
    }
}

#[tokio::test]
async fn a_move_and_a_result_that_came_meanwhile_wait_in_the_lobby() {
    let server = Server::start().await;
    let (mut ann, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    ann.ok("invite bob tictactoe --first me").await;
    bob.ok("accept ann").await;
    ann.event("state").await;
    ann.ok("move 5").await;
    bob.ok("move 1").await;
    ann.ok("leave").await;
    drop(ann);

    let ann = in_lobby(&server, "ann").await;
    ann.wait_for("▸ Your move against bob").await;
    ann.press("\r").await;
    ann.wait_for("Your turn").await;
    ann.command("leave").await;
    ann.wait_for("Compete").await;
    bob.ok("resign").await;
    ann.wait_for("Dismiss these results").await;
    ann.click_until("Against bob", "ann wins").await;
    ann.wait_for("ann wins").await;
    ann.command("lobby").await;
    ann.wait_until("an empty lobby", |screen| screen.contains("Compete") && !screen.contains("Dismiss"))
        .await;
}

#[tokio::test]
async fn a_guest_who_follows_the_line_again_is_asked_for_the_pass() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let code = ann.ok("open tictactoe --first them").await["code"].as_str().unwrap().to_owned();
    let client = server.guest().command(&format!("join {code}"));
    let mut guest = client.json().await;
    let pass = guest.event("state").await["seat_code"].as_str().unwrap().to_owned();
    drop(guest);
    ann.event("notice").await;

    let guest = client.screen().await;
    guest.wait_for("Is this your seat?").await;
    guest.press(&format!("{pass}\r")).await;
    guest.wait_for("Your turn").await;
}

#[tokio::test]
async fn split_sequences_replies_and_pastes_press_nothing_else() {
    let server = Server::start().await;
    let ann = in_lobby(&server, "ann").await;
    ann.paste("q\rq\x03").await;
    for piece in ["\x1b[?1;2c\x1b]11;rgb:0/0/0\x07\x1b[", "B", "\x1bOB"] {
        ann.press(piece).await;
    }
    ann.wait_for("▸ Three of a Kind").await;
    ann.press("o").await;
    ann.wait_for("New match").await;
    ann.press(ESC).await;
    ann.wait_until("the lobby", |screen| screen.contains("Q quit")).await;
}

#[tokio::test]
async fn every_way_of_quitting_restores_the_terminal_from_any_page() {
    let server = Server::start().await;
    for keys in ["q", "thalf a line\x03", "s\x04", "/quit\r", "p\x03"] {
        let guest = server.guest().screen().await;
        guest.click_on("Compete").await;
        guest
            .wait_for_emulator("hover", |screen| screen.mouse_protocol_mode() == MouseProtocolMode::AnyMotion)
            .await;
        guest.press(keys).await;
        assert_eq!(guest.wait_until_restored().await.status, Some(0), "{keys:?}");
    }
}

#[tokio::test]
async fn an_invitation_from_a_players_menu_leads_to_the_board() {
    let server = Server::start().await;
    let mut bob = server.player("bob").json().await;
    let ann = server.player("ann").screen().await;
    ann.click_until("Invite a player by name", "type a name").await;
    ann.press("\t").await;
    ann.click_until("Invite to a match", "Enter: Invite").await;
    ann.press("\r").await;
    bob.event("invite").await;
    bob.ok("accept ann").await;
    ann.wait_until("the table", |it| it.contains("Moves") && !it.contains("type a name")).await;
}
