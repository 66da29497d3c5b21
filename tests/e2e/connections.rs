//! The limits on connections and channels, and the PROXY headers that say whose they are.

use std::sync::Arc;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinSet;

use crate::support::{Client, Server, Setup, eventually, soon};

/// Behind a pretended proxy, so that clients can come from any address.
async fn server_with(limits: &str) -> Server {
    let config = format!("[server]\nproxies = [\"127.0.0.1\"]\n[limits]\n{limits}");
    Setup::new().config(&config).args(&["--metrics", "127.0.0.1:0"]).start().await
}

fn from(client: Client, address: &str) -> Client {
    let (family, reached) =
        if address.contains(':') { ("TCP6", "2001:db8::22") } else { ("TCP4", "198.51.100.1") };
    client.preamble(format!("PROXY {family} {address} {reached} 40000 22\r\n"))
}

#[track_caller]
fn assert_has(told: String, reason: &str) {
    assert!(told.contains(reason), "no {reason:?} in {told:?}");
}

#[tokio::test]
async fn a_full_server_says_so_even_to_exempt_addresses_until_someone_leaves() {
    let server = Server::with_config("[limits]\nconnections = 2").await;
    let (ann, _bob) = (server.player("ann").json().await, server.guest().connect().await);
    assert_has(server.guest().refusal().await, "This server is full: it has room for 2");
    ann.hang_up().await;
    eventually("a place to be free", async || server.guest().try_connect().await.is_ok()).await;
}

#[tokio::test]
async fn an_address_or_an_ipv6_network_has_its_own_cap() {
    let server = server_with("connections_per_address = 1").await;
    let mut open = Vec::new();
    for address in ["192.0.2.1", "192.0.2.2", "2001:db8:0:1::1", "2001:db8:0:2::1", "127.0.0.1", "127.0.0.1"]
    {
        open.push(from(server.guest(), address).connect().await);
    }
    for address in ["192.0.2.1", "::ffff:c000:202", "2001:db8:0:1::ffff"] {
        assert_has(from(server.guest(), address).refusal().await, "from your address: the limit is 1");
    }
    server.wait_for_metric("parlor_refusals_total{reason=\"connections_per_address\"}", 3).await;
    open.clear();
    server.wait_for_metric("parlor_connections", 0).await;
    from(server.guest(), "192.0.2.1").connect().await;
}

#[tokio::test]
async fn connections_that_have_not_signed_in_are_capped_for_each_address_and_in_all() {
    let server = server_with("signing_in = 2\nsigning_in_per_address = 1\nlogin_seconds = 600").await;
    let _signed_in = from(server.guest(), "192.0.2.1").connect().await;
    let mut first = from(server.guest(), "192.0.2.1").handshake().await.unwrap();
    assert_has(from(server.guest(), "192.0.2.1").refusal().await, "from your address are still signing in");
    let _second = from(server.guest(), "192.0.2.2").handshake().await.unwrap();
    assert_has(from(server.guest(), "192.0.2.3").refusal().await, "Too many people are signing in");
    assert!(first.handle.authenticate_none("guest").await.unwrap().success());
    from(server.guest(), "192.0.2.3").connect().await;
}

#[tokio::test]
async fn connecting_too_fast_is_refused_with_the_time_to_wait() {
    let server = server_with("connections_per_second = 1").await;
    let client = from(server.guest(), "192.0.2.1");
    let mut accepted = 0;
    let told = soon("a refusal", async {
        loop {
            match client.handshake().await {
                Ok(_) => accepted += 1,
                Err(told) => break told,
            }
        }
    });
    assert_has(
        told.await,
        "Too many new connections from your address: the limit is 1 a second. Try again in a second.",
    );
    assert!(accepted >= 10);
    from(server.guest(), "192.0.2.2").connect().await;
}

#[tokio::test]
async fn a_class_of_sixty_behind_one_address_gets_in_on_the_defaults() {
    let server = server_with("").await;
    let mut arrivals = JoinSet::new();
    for number in 0..60 {
        let pupil = from(server.player(&format!("pupil{number}")), "192.0.2.1");
        arrivals.spawn(async move {
            let mut pupil = pupil.json().await;
            assert_eq!(pupil.ok("whoami").await["guest"], false);
            pupil.ok("play tictactoe --first me").await;
            pupil
        });
    }
    let _class = arrivals.join_all().await;
    server.wait_for_metric("parlor_sessions", 60).await;
}

#[tokio::test]
async fn a_client_that_does_not_sign_in_is_closed_at_the_deadline_and_one_that_does_is_not() {
    let server = Server::with_config("[limits]\nlogin_seconds = 3").await;
    let mut ann = server.player("ann").json().await;
    let stalled = server.guest().handshake().await.unwrap();
    let mut sockets = Vec::new();
    for words in ["", "SSH-2.0-", "SSH-2.0-quiet\r\n"] {
        sockets.push(TcpStream::connect(server.address()).await.unwrap());
        sockets.last_mut().unwrap().write_all(words.as_bytes()).await.unwrap();
    }
    for mut socket in sockets {
        soon("the deadline", socket.read_to_end(&mut Vec::new())).await.unwrap();
    }
    stalled.wait_until_closed().await;
    assert_has(stalled.told(), "Signing in took more than 3 seconds");
    ann.ok("whoami").await;
}

#[tokio::test]
async fn a_connection_with_no_session_is_closed() {
    let server = Server::with_config("[limits]\nno_session_seconds = 2").await;
    let (mut ann, bob) = (server.player("ann").json().await, server.player("bob").json().await);
    let idle = server.guest().connect().await;
    let _never_started = idle.handle.channel_open_session().await.unwrap();
    bob.send("quit").await;
    for connection in [&idle, &*bob.connection] {
        connection.wait_until_closed().await;
        assert_has(connection.told(), "No session for 2 seconds");
    }
    ann.ok("whoami").await;
}

#[tokio::test]
async fn channels_are_capped_and_an_ended_one_frees_its_place() {
    let server = Server::with_config("[limits]\nchannels_per_connection = 2").await;
    let (ann, connection) = (server.player("ann"), Arc::new(server.player("ann").connect().await));
    let (first, _second) = (ann.open_on(&connection, false).await, ann.open_on(&connection, true).await);
    let refused = connection.handle.channel_open_session().await.unwrap_err();
    assert!(matches!(refused, russh::Error::ChannelOpenFailure(_)), "{refused:?}");
    first.write("quit\n").await;
    first.wait_for_exit().await;
    for _ in 0..5 {
        let exit =
            ann.clone().command("whoami --json").open_on(&connection, false).await.wait_for_exit().await;
        assert_eq!(exit.json()[0]["name"], "ann");
    }
}

#[tokio::test]
async fn a_command_past_the_limit_is_refused() {
    let server = Server::with_config("[limits]\ncommand_bytes = 6").await;
    assert_eq!(server.guest().run("whoami").await.status, Some(0));
    let exit = server.guest().run("whoami ").await;
    assert_eq!(
        (exit.status, exit.errors.as_str()),
        (Some(1), "That command is too long: the limit is 6 bytes.\n")
    );
}

#[tokio::test]
async fn a_proxy_header_of_either_version_is_believed_from_a_proxy_and_required_of_it() {
    let server = server_with("").await;
    from(server.guest(), "192.0.2.6").connect().await;
    server.wait_for_log("address=192.0.2.6").await;
    let version_2 = b"\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0c\xc0\0\x02\x07\xc6\x33\x64\x01\x9c\x40\0\x16";
    server.guest().preamble(version_2).connect().await;
    server.wait_for_log("address=192.0.2.7").await;
    server.guest().preamble(b"\r\n\r\n\0\r\nQUIT\n\x20\0\0\0").connect().await;
    server.wait_for_log("address=127.0.0.1").await;
    server.guest().refusal().await;
    server.wait_for_log("no_proxy_header").await;
}

#[tokio::test]
async fn a_proxy_header_from_anyone_else_is_not_believed() {
    let server = server_with("").await;
    from(server.guest().source("127.0.0.2"), "192.0.2.6").refusal().await;
    server.guest().source("127.0.0.2").connect().await;
    server.wait_for_log("address=127.0.0.2").await;
    assert!(!server.log().contains("192.0.2.6"));
}

#[tokio::test]
async fn the_soft_limit_on_open_files_is_raised() {
    let server = Setup::new().after_shell("ulimit -S -n 64").start().await;
    let mut open = Vec::new();
    for _ in 0..80 {
        open.push(server.guest().connect().await);
    }
}

#[tokio::test]
async fn running_out_of_descriptors_ends_no_session_and_passes() {
    let server = Setup::new().after_shell("ulimit -n 64").args(&["--metrics", "127.0.0.1:0"]).start().await;
    let mut ann = server.player("ann").json().await;
    let mut crowd = Vec::new();
    for _ in 0..100 {
        crowd.push(TcpStream::connect(server.address()).await.unwrap());
    }
    server.wait_for_log("cannot accept connections").await;
    ann.ok("play tictactoe --first me").await;
    ann.ok("move 5").await;
    crowd.clear();
    eventually("room for bob", async || server.player("bob").try_connect().await.is_ok()).await;

    let figures = server.http_get("/metrics").await;
    let errors = figures.lines().find_map(|line| line.strip_prefix("parlor_accept_errors_total ")).unwrap();
    assert!(errors.parse::<u32>().unwrap() < 1000, "the accept loop spun: {errors} errors");
}
