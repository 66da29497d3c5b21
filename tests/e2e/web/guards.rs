//! What is refused, and what is bounded.

use super::tab::{Browser, serve};
use crate::support::{Server, Setup};

#[tokio::test]
async fn the_page_is_off_by_default_and_then_nothing_has_a_url() {
    let server = Server::start().await;
    assert!(!server.greeting.contains("web on"));
    assert!(server.player("ann").json().await.ok("open dots").await.get("url").is_none());
}

#[tokio::test]
async fn a_preview_has_a_title_and_takes_no_seat() {
    let server = serve(Setup::new()).await;
    let mut ann = server.player("ann").json().await;
    let opened = ann.ok("open dots").await;
    let path = format!("/join/{}", opened["code"].as_str().unwrap());
    let mut preview = Browser::new(&server).with("origin", "");
    assert_eq!(opened["url"], format!("http://{}{path}", preview.server));

    let page = preview.request(&format!("GET {path}"), "").await;
    assert!(page.contains(r#"og:title" content="Come and play"#), "{page}");
    assert!(page.contains("content-security-policy: default-src 'none'") && !page.contains("set-cookie"));
    assert_eq!(ann.ask("who").await["online"], 1);
    assert_eq!(preview.status("GET /join/%3Cb%3E", "").await, 404);

    let tournament = ann.ok("tournament create dots --format arena").await;
    assert!(tournament["url"].as_str().unwrap().ends_with(tournament["code"].as_str().unwrap()));
}

#[tokio::test]
async fn a_foreign_origin_and_a_wrong_host_are_refused() {
    let server = serve(Setup::new()).await;
    for origin in ["http://elsewhere.example", "http://127.0.0.1:1", "null", ""] {
        let mut foreign = Browser::new(&server).with("origin", origin);
        assert_eq!(foreign.connect().await.err(), Some(403), "{origin}");
        for request in ["POST /cookie", "POST /link", "POST /sign-out"] {
            assert_eq!(foreign.status(request, "").await, 403, "{origin} {request}");
        }
    }
    let mut rebound =
        Browser::new(&server).with("host", "rebound.example").with("origin", "http://rebound.example");
    assert_eq!(rebound.status("GET /", "").await, 421);
    assert_eq!(rebound.connect().await.err(), Some(421));
}

#[tokio::test]
async fn the_cookie_is_secure_exactly_when_the_public_url_is_https() {
    let plain = serve(Setup::new()).await;
    let response = Browser::new(&plain).request("POST /cookie", "").await;
    assert!(response.contains("; HttpOnly; SameSite=Strict\r\n"), "{response}");

    let server = serve(Setup::new().config("[web]\npublic_url = \"https://Games.example.org/\"")).await;
    let proxied = |origin| Browser::new(&server).with("host", "games.example.org").with("origin", origin);
    let response = proxied("https://games.example.org").request("POST /cookie", "").await;
    assert!(
        response.contains("__Host-parlor=") && response.contains("SameSite=Strict; Secure"),
        "{response}"
    );
    assert_eq!(proxied("http://games.example.org").connect().await.err(), Some(403));
}

#[tokio::test]
async fn whatever_is_too_long_or_malformed_is_refused() {
    let server = serve(Setup::new()).await;
    let mut browser = Browser::new(&server);
    assert_eq!(browser.status("POST /link", &"x".repeat(300)).await, 413);
    assert_eq!(Browser::new(&server).with("cookie", &"x".repeat(20_000)).status("GET /", "").await, 431);

    let mut tab = browser.open("/").await;
    tab.wait_for("quit").await;
    tab.press(&"x".repeat(8193)).await;
    let (_, goodbye) = tab.wait_until_closed().await;
    server.wait_for_log("a message was too long").await;
    // The unread rest of the message may reset the connection before the reason is read.
    assert!(goodbye.is_empty() || goodbye.contains("8192 bytes"), "{goodbye}");

    let mut tab = browser.open("/").await;
    tab.send(r#"{"resize":{"columns":4000000000,"rows":1}}"#).await;
    tab.wait_for("Needs 40x16").await;
    tab.send("nonsense").await;
    assert_eq!(tab.wait_until_closed().await.0, Some(1008));
}

#[tokio::test]
async fn a_client_that_stops_reading_is_sent_nothing_more_and_is_closed() {
    let server =
        serve(Setup::new().config("[server]\nkeepalive_seconds = 0.3\n[limits]\nlogin_seconds = 2")).await;
    let mut browser = Browser::new(&server);
    let mut stalled = browser.open("/").await;
    stalled.press(&"\x0c\x1b[B".repeat(500)).await;
    assert_eq!(stalled.count_unacknowledged().await, 1);
    server.wait_for_log("the client stopped answering").await;

    let mut mute = browser.connect().await.unwrap();
    assert_eq!(mute.wait_until_closed().await.0, Some(1001));
}

#[tokio::test]
async fn limits_and_bans_go_by_the_address_that_a_listed_proxy_names() {
    let limits = "[limits]\nconnections_per_address = 1\nconnections_per_second = 1\n";
    let server = serve(Setup::new().limited().admins(&["ann"]).config(limits)).await;
    let from = |address| Browser::new(&server).with("x-forwarded-for", &format!("192.0.2.99, {address}"));
    let mut first = from("203.0.113.7").open("/").await;
    first.wait_for("quit").await;
    let (code, why) = from("203.0.113.7").open("/").await.wait_until_closed().await;
    assert!(code == Some(1013) && why.contains("Too many connections from your address"), "{why}");

    server.player("ann").json().await.ok("admin ban 203.0.113.0/24").await;
    assert!(first.wait_until_closed().await.1.contains("banned"));
    assert!(from("203.0.113.8").open("/").await.wait_until_closed().await.1.contains("banned"));

    let mut flood = from("198.51.100.1");
    crate::support::soon("the rate limit", async {
        while flood.status("GET /page/icon.svg", "").await != 429 {}
    })
    .await;

    server.write("config/parlor.toml", "[web]\nproxies = []");
    server.signal(rustix::process::Signal::HUP);
    server.wait_for_log("web.proxies").await;
    from("203.0.113.8").open("/").await.wait_for("quit").await;
}
