//! Ways out that the player does not choose. Each restores the terminal and says why.

use rustix::process::Signal;
use tokio::net::TcpStream;

use crate::support::{Relay, Server};

#[tokio::test]
async fn either_signal_tells_the_players_and_restores_their_terminals() {
    for signal in [Signal::TERM, Signal::INT] {
        let mut server = Server::start().await;
        let in_the_lobby = server.player("ann").screen().await;
        let at_a_table = server.player("bob").command("play tictactoe --first me").screen().await;
        at_a_table.wait_for("Your turn").await;
        let bot = server.player("cleo").json().await;
        server.signal(signal);
        for player in [in_the_lobby, at_a_table] {
            assert!(player.wait_until_restored().await.status.is_some());
            assert!(player.contents().to_lowercase().contains("server"), "{}", player.contents());
        }
        assert!(bot.wait_for_exit().await.json().last().unwrap()["message"].is_string());
        assert!(server.wait_for_exit().await.success());
    }
}

#[tokio::test]
async fn stalled_clients_do_not_keep_the_server_from_stopping() {
    let mut server =
        Server::with_config("[server]\nkeepalive_seconds = 600\n[limits]\nlogin_seconds = 600").await;
    let relay = Relay::to(server.address()).await;
    let _silent = TcpStream::connect(server.address()).await.unwrap();
    let _signing_in = server.guest().via(relay.address).handshake().await.unwrap();
    let _without_a_session = server.guest().via(relay.address).connect().await;
    let _out_of_window = server.player("ann").via(relay.address).window(16).screen().await;
    relay.freeze();
    server.stop().await;
    assert!(server.log().contains("stopped"));
}

#[tokio::test]
async fn the_idle_limit_restores_the_terminal() {
    let server = Server::with_config("[limits]\nidle_minutes = 0.02").await;
    let ann = server.player("ann").screen().await;
    ann.wait_until_restored().await;
    assert!(!ann.contents().trim().is_empty(), "she was not told why");
}
