//! The link between a client and its session: odd requests, floods, stalls and cuts.

use std::sync::Arc;
use std::time::Duration;

use russh::{ChannelMsg, Sig};
use serde_json::Value;

use crate::support::keys::CTRL_C;
use crate::support::{Json, Relay, Server, Setup, eventually, soon};

async fn wait_until_alone(player: &mut Json) {
    eventually("the others to go", async || player.ok("who").await["players"].as_array().unwrap().len() == 1)
        .await;
}

/// Whether the next reply on the channel is a success.
async fn granted(channel: &mut russh::Channel<russh::client::Msg>) -> bool {
    loop {
        match soon("a reply", channel.wait()).await.expect("the channel closed") {
            ChannelMsg::Success => return true,
            ChannelMsg::Failure => return false,
            _ => {}
        }
    }
}

#[tokio::test]
async fn every_request_that_wants_a_reply_gets_one() {
    let server = Server::start().await;
    let connection = server.guest().connect().await;
    let mut channel = connection.handle.channel_open_session().await.unwrap();
    channel.request_x11(true, false, "MIT-MAGIC-COOKIE-1", "00", 0).await.unwrap();
    channel.agent_forward(true).await.unwrap();
    channel.set_env(true, "LD_PRELOAD", "x").await.unwrap();
    channel.set_env(true, "COLORTERM", "truecolor").await.unwrap();
    channel.request_pty(true, "xterm", 80, 24, 0, 0, &[]).await.unwrap();
    channel.signal(Sig::KILL).await.unwrap();
    channel.request_shell(true).await.unwrap();
    channel.request_shell(true).await.unwrap();
    channel.exec(true, "who").await.unwrap();
    channel.request_pty(true, "xterm", 80, 24, 0, 0, &[]).await.unwrap();
    for expected in [false, false, false, true, true, true, false, false, false] {
        assert_eq!(granted(&mut channel).await, expected);
    }
}

#[tokio::test]
async fn forwarding_and_subsystems_are_refused() {
    let server = Server::start().await;
    let connection = server.player("ann").connect().await;
    let (handle, port) = (&connection.handle, server.address().port().into());
    let socket = server.scratch().join("socket").display().to_string();
    soon("the refusals", async {
        assert!(handle.channel_open_direct_tcpip("127.0.0.1", port, "127.0.0.1", 1).await.is_err());
        assert!(handle.channel_open_direct_streamlocal(&socket).await.is_err());
        assert!(handle.tcpip_forward("127.0.0.1", 0).await.is_err());
        assert!(handle.streamlocal_forward(&socket).await.is_err());
    })
    .await;

    let mut channel = handle.channel_open_session().await.unwrap();
    channel.request_subsystem(true, "sftp").await.unwrap();
    assert!(!granted(&mut channel).await);
    let exit = crate::support::Channel::new(Arc::new(connection), channel).wait_for_exit().await;
    assert!(exit.status == Some(1) && exit.errors.contains("only games"), "{exit:?}");
}

#[tokio::test]
async fn a_pty_of_any_size_is_served_and_can_grow() {
    let server = Server::start().await;
    for (columns, rows) in [(0, 0), (1, 1), (106, 14), (131_072, 1), (65_536, 65_536), (u32::MAX, u32::MAX)] {
        let ann = server.player("ann").size(columns, rows).screen().await;
        if columns == 0 {
            ann.wait_for("Tic-Tac-Toe").await;
        }
        ann.resize(rows, columns).await;
        ann.resize(100, 30).await;
        ann.wait_for("Tic-Tac-Toe").await;
        ann.press(CTRL_C).await;
        assert_eq!(ann.wait_until_restored().await.status, Some(0));
    }
}

#[tokio::test]
async fn the_resizes_of_a_large_window_that_is_dragged_are_merged() {
    let server = Server::with_limits("").await;
    let ann = server.player("ann").size(300, 80).screen().await;
    ann.wait_for("Tic-Tac-Toe").await;
    for step in 0..400 {
        ann.resize_unseen(300 - step % 40, 80).await;
    }
    ann.resize(300, 80).await;
    ann.command("play tictactoe --first me").await;
    ann.wait_for("Your turn").await;
    let repaints = ann.raw().matches("\x1b[2J").count();
    assert!((1..50).contains(&repaints), "{repaints} repaints");
}

#[tokio::test]
async fn only_the_client_decides_how_its_screen_looks() {
    let server = Setup::new().env("NO_COLOR", "1").env("TERM", "dumb").env("LANG", "C").start().await;
    let has_colour = |raw: String| raw.contains("38;5;") || raw.contains("38;2;");
    let (ann, bob) =
        (server.player("ann").screen().await, server.player("bob").env("NO_COLOR", "1").screen().await);
    for player in [&ann, &bob] {
        player.resize(120, 40).await;
        player.wait_for("Tic-Tac-Toe").await;
    }
    assert!(has_colour(ann.raw()) && !has_colour(bob.raw()));
    assert!(!server.log().contains('\x1b'));
}

#[tokio::test]
async fn the_session_still_answers_after_500_keys_and_a_10_mb_paste() {
    let server = Server::start().await;
    // A window this small runs out at once, as a slow client's does.
    let ann = server.player("ann").window(4096).screen().await;
    for step in 0..500 {
        ann.press(if step % 2 == 0 { "\x1b[B" } else { "\x1b[A" }).await;
    }
    ann.paste(&"q\r".repeat(5_000_000)).await;
    ann.command("play tictactoe --first me").await;
    ann.wait_for("Your turn").await;
}

#[tokio::test]
async fn a_long_piped_script_is_slowed_and_every_line_is_answered() {
    let server = Server::start().await;
    let script = format!("{:31}\n", "whoami").repeat(8000);
    let exit = server.player("ann").command("lobby --json").pipe(script).await;
    assert_eq!(exit.status, Some(0));
    assert_eq!(exit.json().iter().filter(|event| event["event"] == "whoami").count(), 8000);
}

#[tokio::test]
async fn a_client_that_reads_is_not_closed_however_far_ahead_it_sends() {
    let server = Server::start().await;
    // With so small a window, nearly every answer waits for an adjustment that travels behind the input.
    let ann = server.player("ann").window(4096).command("lobby --json");
    let exit = ann.pipe(format!("{:999}\n", "help all").repeat(2000)).await;
    assert_eq!(exit.status, Some(0));
    assert_eq!(exit.json().iter().filter(|event| event["event"] == "help").count(), 2000);
}

#[tokio::test]
async fn input_that_is_not_text_ends_nobody_elses_session() {
    let server = Server::start().await;
    let mut ann = server.player("ann").json().await;
    let bytes: Vec<u8> = (0..=255).rev().cycle().take(5000).collect();
    server.guest().pipe(&bytes).await;
    let screen = server.guest().screen().await;
    screen.write(&bytes).await;
    screen.end_input().await;
    screen.wait_until_restored().await;
    ann.ok("whoami").await;
}

#[tokio::test]
async fn a_stalled_client_holds_up_nobody_and_wakes_to_the_current_picture() {
    let server = Server::start().await;
    let relay = Relay::to(server.address()).await;
    let ann = server.player("ann").via(relay.address).window(4096).screen().await;
    ann.wait_for("Tic-Tac-Toe").await;
    relay.freeze();
    let mut bob = server.player("bob").json().await;
    for line in 0..3000 {
        bob.ok(&format!("say line number {line} of many")).await;
    }
    bob.ok("say and the last").await;
    let before = ann.raw().len();
    relay.thaw();
    ann.wait_for("and the last").await;
    assert!(ann.raw().len() - before < 30_000, "stale frames were kept for her");
}

#[tokio::test]
async fn after_a_frozen_link_the_same_key_has_its_name_and_seat_at_once() {
    let server = Server::start().await;
    let relay = Relay::to(server.address()).await;
    let (mut ann, mut bob) =
        (server.player("ann").via(relay.address).json().await, server.player("bob").json().await);
    ann.ok("invite bob tictactoe --first me").await;
    bob.ok("accept ann").await;
    ann.event("state").await;
    relay.freeze();

    let mut ann = server.player("ann").json().await;
    assert_eq!(ann.name, "ann");
    ann.ok("resume").await;
    ann.ok("move 5").await;
    bob.wait_until("ann's move", |event| event["moves"] == Value::from(["5"])).await;
}

#[tokio::test]
async fn a_killed_client_leaves_no_ghost_at_any_stage() {
    let server = Setup::new().args(&["--metrics", "127.0.0.1:0"]).start().await;
    let mut ann = server.player("ann").json().await;
    let relay = Relay::to(server.address()).await;
    let before_the_pty = server.player("bob").via(relay.address).connect().await;
    let _channel = before_the_pty.handle.channel_open_session().await.unwrap();
    let _in_the_lobby = server.player("cleo").via(relay.address).screen().await;
    let in_a_game =
        server.player("dev").via(relay.address).command("play tictactoe --first me").screen().await;
    in_a_game.wait_for("Your turn").await;
    server.wait_for_metric("parlor_sessions", 3).await;
    drop(relay);
    server.wait_for_metric("parlor_sessions", 1).await;
    server.wait_for_metric("parlor_connections", 1).await;
    wait_until_alone(&mut ann).await;
}

#[tokio::test]
async fn a_kick_does_not_wait_for_the_client() {
    let server = Setup::new().admins(&["ann"]).start().await;
    let relay = Relay::to(server.address()).await;
    let (mut ann, bob) =
        (server.player("ann").json().await, server.player("bob").via(relay.address).screen().await);
    bob.wait_for("Tic-Tac-Toe").await;
    relay.freeze();
    ann.ok("admin kick bob").await;
    wait_until_alone(&mut ann).await;
    relay.thaw();
    bob.wait_until_restored().await;
}

#[tokio::test]
async fn keepalives_hold_a_quiet_player_through_a_nat() {
    let (server, without) =
        (Server::with_config("[server]\nkeepalive_seconds = 1").await, Server::start().await);
    let silence = Duration::from_secs(5);
    let (nat, other_nat) = (
        Relay::impatient(server.address(), silence).await,
        Relay::impatient(without.address(), silence).await,
    );
    let mut ann = server.player("ann").via(nat.address).json().await;
    // Bob falls silent after Ann, and with no keepalive in time he is cut off.
    without.player("bob").via(other_nat.address).json().await.wait_for_exit().await;
    ann.ok("whoami").await;
}

#[tokio::test]
async fn keepalives_clear_a_dead_client() {
    let server = Server::with_config("[server]\nkeepalive_seconds = 1").await;
    let relay = Relay::to(server.address()).await;
    let (mut ann, _bob) =
        (server.player("ann").json().await, server.player("bob").via(relay.address).json().await);
    relay.freeze();
    server.wait_for_log("the client stopped answering").await;
    wait_until_alone(&mut ann).await;
}
