//! A person whose connection is lost comes back to their open table, or to a result at which their opponent waits.

use serde_json::json;

use crate::support::play::beat;
use crate::support::{Json, Screen, Server, Setup, eventually};

/// Opens a table on the full screen, and returns its code.
async fn open_table(host: &Screen) -> String {
    host.command("open tictactoe --first me").await;
    host.wait_for("The code is ").await.split_once("The code is ").unwrap().1[..6].to_owned()
}

/// Makes the guest gus, and returns their pass.
async fn stored_guest(server: &Server) -> String {
    let mut guest = server.guest().json().await;
    guest.ok("name gus").await;
    guest.pass()
}

async fn wait_until_alone(player: &mut Json) {
    eventually("the others to go", async || player.ask("who").await["online"] == 1).await;
}

/// Returns the table's code once the server has noticed that only `other` is left.
async fn open_table_and_hang_up(host: Screen, other: &mut Json) -> String {
    let code = open_table(&host).await;
    host.hang_up().await;
    wait_until_alone(other).await;
    code
}

#[tokio::test]
async fn an_open_table_waits_for_a_host_whose_connection_was_lost() {
    let server = Server::start().await;
    let mut bob = server.player("bob").json().await;
    let code = open_table_and_hang_up(server.player("ann").screen().await, &mut bob).await;

    let ann = server.player("ann").user("text").screen().await;
    ann.wait_for(&format!("Your table is open, with the code {code}")).await;
    bob.ok(&format!("join {code}")).await;
    ann.wait_for("Your turn").await;
}

#[tokio::test]
async fn a_host_who_closed_their_window_is_seated_whatever_command_they_come_back_with() {
    let server = Server::start().await;
    let mut bob = server.player("bob").json().await;
    for (name, command) in [("ann", "open dots"), ("cleo", "resume"), ("dan", "puzzle daily")] {
        let host = server.player(name).screen().await;
        let code = open_table(&host).await;
        host.end_input().await;
        wait_until_alone(&mut bob).await;

        let host = server.player(name).command(command).screen().await;
        bob.ok(&format!("join {code}")).await;
        host.wait_for(&format!("Your turn, {name}")).await;
        host.hang_up().await;
    }
}

#[tokio::test]
async fn a_refused_command_leaves_a_table_waiting_and_the_hosts_own_lines_show_it_again() {
    let server = Server::start().await;
    let mut bob = server.player("bob").json().await;
    let code = open_table_and_hang_up(server.player("ann").screen().await, &mut bob).await;
    server.player("ann").command("watch nobody").screen().await.wait_until_restored().await;

    for command in [&format!("join {code}"), "open tictactoe --first me"] {
        wait_until_alone(&mut bob).await;
        let ann = server.player("ann").command(command).screen().await;
        let shown = ann.wait_for(&format!("The code is {code}")).await;
        assert_eq!(shown.matches("The code is").count(), 1, "{shown}");
        ann.hang_up().await;
    }
}

#[tokio::test]
async fn a_second_terminal_that_came_for_something_else_leaves_the_table_with_the_first() {
    let server = Server::start().await;
    let first = server.player("ann").screen().await;
    let code = open_table(&first).await;
    let second = server.player("ann").command("play dots").screen().await;
    second.wait_for("Your turn").await;
    server.player("bob").json().await.ok(&format!("join {code}")).await;
    first.wait_for("Your turn").await;
}

#[tokio::test]
async fn a_host_who_comes_back_to_a_match_is_told_of_their_open_table() {
    let server = Server::start().await;
    let ann = server.player("ann").screen().await;
    let code = open_table(&ann).await;
    ann.press("p").await;
    ann.wait_for("Moves").await;
    server.player("ann").screen().await.wait_for(&format!("Your table {code} is still open")).await;
}

#[tokio::test]
async fn a_host_who_missed_their_first_move_comes_back_to_the_friend_who_waited() {
    let server = Server::with_config("[play]\nfirst_move_seconds = 0.2").await;
    let mut cleo = server.player("cleo").json().await;
    let ann = server.player("ann").screen().await;
    ann.command("open tictactoe --first me --clock 3+0").await;
    let shown = ann.wait_for("The code is ").await;
    ann.hang_up().await;
    wait_until_alone(&mut cleo).await;
    let join = format!("join {}", &shown.split_once("The code is ").unwrap().1[..6]);
    let bob = server.player("bob").command(&join).screen().await;
    bob.wait_for("ann may reconnect").await;

    let elsewhere = server.player("ann").command("open dots").screen().await;
    elsewhere.wait_for("Your last opponent is still at the table").await;
    let ann = server.player("ann").command("resume").screen().await;
    ann.wait_for("Play again?").await;
    bob.wait_for("Play again?").await;
}

#[tokio::test]
async fn the_opponent_is_told_that_a_guest_may_return_to_the_result_and_their_pass_leads_there() {
    let server = Server::start().await;
    let ann = server.player("ann").screen().await;
    let code = open_table(&ann).await;
    let pass = stored_guest(&server).await;
    let guest = server.back(&pass).command(&format!("join {code}")).screen().await;
    ann.wait_for("Your turn").await;
    ann.command("abort").await;
    ann.wait_for("Cancel this match?").await;
    ann.press("y").await;
    guest.wait_for("Play again?").await;
    guest.command("say gg").await;
    ann.wait_for("gg").await;
    guest.hang_up().await;
    ann.wait_for("may reconnect").await;

    let guest = server.guest().screen().await;
    guest.command(&format!("resume {pass}")).await;
    ann.wait_for("Play again?").await;
    guest.press("\x03").await;
    ann.wait_for(" left.").await;
}

#[tokio::test]
async fn a_guest_gets_their_open_table_back_with_their_pass() {
    let server = Server::start().await;
    let mut bob = server.player("bob").json().await;
    let pass = stored_guest(&server).await;
    let code = open_table_and_hang_up(server.back(&pass).screen().await, &mut bob).await;

    let gus = server.guest().screen().await;
    gus.command(&format!("resume {pass}")).await;
    gus.wait_for(&format!("The code is {code}")).await;
    gus.wait_for("Welcome back, gus").await;
    bob.ok(&format!("join {code}")).await;
    gus.wait_for("Your turn").await;
}

#[tokio::test]
async fn an_open_table_goes_to_a_second_terminal_and_back_when_that_quits() {
    let server = Server::start().await;
    let first = server.player("ann").screen().await;
    let code = open_table(&first).await;
    let second = server.player("ann").screen().await;
    second.wait_for(&format!("The code is {code}")).await;
    second.press("\x03").await;
    second.wait_until_restored().await;

    let mut bob = server.player("bob").json().await;
    bob.ok(&format!("join {code}")).await;
    first.wait_for("Your turn").await;
}

#[tokio::test]
async fn an_open_table_closes_with_a_host_who_quits_or_is_kicked_and_with_a_program() {
    let server = Setup::new().admins(&["bob"]).start().await;
    let mut bob = server.player("bob").json().await;
    let mut codes = Vec::new();
    let quitter = server.player("ann").screen().await;
    codes.push(open_table(&quitter).await);
    quitter.press("\x03").await;
    assert!(quitter.wait_until_restored().await.output.contains("its link no longer works"));
    let kicked = server.player("cleo").screen().await;
    codes.push(open_table(&kicked).await);
    bob.ok("admin kick cleo").await;
    let mut program = server.player("dan").json().await;
    codes.push(program.ok("open dots").await["code"].as_str().unwrap().to_owned());
    drop(program);

    wait_until_alone(&mut bob).await;
    for code in codes {
        assert_eq!(bob.refused(&format!("join {code}")).await, "bad_code");
    }
}

#[tokio::test]
async fn a_kick_or_a_ban_closes_a_table_that_waits_for_its_host() {
    let server = Setup::new().admins(&["bob"]).start().await;
    let mut bob = server.player("bob").json().await;
    let orders = ["admin kick ann", "admin kick 127.0.0.2", "admin ban 127.0.0.3 1h", "admin ban ann 1h"];
    for (order, address) in orders.into_iter().zip(["127.0.0.2", "127.0.0.2", "127.0.0.3", "127.0.0.2"]) {
        let code =
            open_table_and_hang_up(server.player("ann").source(address).screen().await, &mut bob).await;
        bob.ok("admin kick 127.0.0.9").await;
        assert_eq!(bob.ask("admin stats").await["invitations"], 1, "a kick of others leaves it open");
        let done = bob.ok(order).await["message"].to_string();
        assert!(order.contains("ban") || done.contains("and closed 1 open table."), "{done}");
        assert_eq!(bob.refused(&format!("join {code}")).await, "bad_code");
    }
}

#[tokio::test]
async fn a_guests_waiting_table_is_closed_by_a_kick_of_their_name_and_by_a_link_which_says_so() {
    let server = Setup::new().admins(&["bob"]).start().await;
    let mut bob = server.player("bob").json().await;
    let pass = stored_guest(&server).await;
    let code = open_table_and_hang_up(server.back(&pass).screen().await, &mut bob).await;
    bob.ok("admin kick gus").await;
    assert_eq!(bob.refused(&format!("join {code}")).await, "bad_code");

    let code = open_table_and_hang_up(server.back(&pass).screen().await, &mut bob).await;
    let ann = server.player("ann").user("text").screen().await;
    ann.command(&format!("link {pass}")).await;
    ann.wait_for(&format!("Your open table {code} has closed")).await;
}

#[tokio::test]
async fn a_host_who_reads_text_comes_back_to_the_friend_who_joined_meanwhile() {
    let server = Server::start().await;
    let mut bob = server.player("bob").json().await;
    let code = open_table_and_hang_up(server.player("ann").screen().await, &mut bob).await;
    let friend = server.player("cleo").command(&format!("join {code}")).screen().await;
    friend.wait_for("Waiting for ann").await;

    let ann = server.player("ann").user("text").screen().await;
    ann.wait_for("because your opponent is at the table").await;
    // She goes back to the friend, and not to the match that she was at last.
    ann.command("play dots --first me").await;
    ann.wait_for("Dots and Boxes").await;
    ann.hang_up().await;
    let ann = server.player("ann").user("text").screen().await;
    ann.wait_for("because your opponent is at the table").await;
    ann.command("5").await;
    friend.wait_for("Your turn").await;
}

#[tokio::test]
async fn a_person_is_not_led_to_the_result_of_their_program() {
    let server = Server::start().await;
    let (mut program, mut bob) = (server.player("ann").json().await, server.player("bob").json().await);
    beat(&mut program, &mut bob).await;
    let lands_in_the_lobby = async || {
        let ann = server.player("ann").screen().await;
        // Whatever a sign-in leads to has been shown before the first key is read.
        ann.command("say hello").await;
        let shown = ann.wait_for("hello").await;
        assert!(shown.contains("Send a friend a link"), "{shown}");
        ann.press("\x03").await;
        ann.wait_until_restored().await;
    };
    lands_in_the_lobby().await;
    drop(program);
    wait_until_alone(&mut bob).await;
    lands_in_the_lobby().await;
}

#[tokio::test]
async fn somebody_who_is_cut_off_from_a_result_comes_back_to_it_while_the_opponent_stays() {
    let server = Server::start().await;
    let mut bob = server.player("bob").json().await;
    let ann = server.player("ann").screen().await;
    bob.ok(&format!("join {}", open_table(&ann).await)).await;
    ann.wait_for("Your turn").await;
    ann.press("5").await;
    bob.wait_until("ann's move", |event| event["moves"] == json!(["5"])).await;
    bob.ok("move 1").await;
    bob.ok("resign").await;
    ann.wait_for("resigned").await;
    ann.hang_up().await;
    wait_until_alone(&mut bob).await;

    let ann = server.player("ann").screen().await;
    ann.wait_for("Your opponent is still at the table").await;
    bob.ok("rematch").await;
    ann.wait_for("bob wants a rematch").await;

    // Quitting is a choice, so the next visit starts in the lobby.
    ann.press("\x03").await;
    wait_until_alone(&mut bob).await;
    let ann = server.player("ann").screen().await;
    ann.wait_for("Send a friend a link").await;
    assert_eq!(bob.refused("rematch").await, "unavailable");
}
