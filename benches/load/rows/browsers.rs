//! What a player on the browser page costs, beside one on SSH who does the same.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::crowd::{self, DOWN, UP};
use crate::player::{FIRST_FRAME, PATIENCE, Player};
use crate::report::{Report, Target};
use crate::screen::{COLUMNS, ROWS};
use crate::server::Server;
use crate::timing::{Schedule, Waits};
use crate::{Options, progress};

const PLAYERS: usize = 2_000;
const SETTINGS: &str =
    "[limits]\nunlimited = [\"127.0.0.0/8\"]\n[web]\nenabled = true\nlisten = \"127.0.0.1:0\"\n";
/// Long enough for the news of the last arrival to reach every tab.
const SETTLING: Duration = Duration::from_secs(3);

struct Tab(WebSocketStream<TcpStream>);

impl Tab {
    /// Fetches a cookie and opens the lobby, as the page does.
    async fn open(server: SocketAddr) -> Result<Self> {
        let origin = format!("http://{server}");
        let mut socket = TcpStream::connect(server).await?;
        socket
            .write_all(
                format!("POST /cookie HTTP/1.1\r\nhost: {server}\r\norigin: {origin}\r\n\r\n").as_bytes(),
            )
            .await?;
        let mut response = String::new();
        socket.read_to_string(&mut response).await?;
        let cookie = response.split("set-cookie: ").nth(1).and_then(|rest| rest.split(';').next());

        let mut request = format!("ws://{server}/socket").into_client_request()?;
        request.headers_mut().insert("origin", origin.parse()?);
        request.headers_mut().insert("cookie", cookie.context("no cookie")?.parse()?);
        let socket = TcpStream::connect(server).await?;
        socket.set_nodelay(true)?;
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let mut tab = Self(client_async_with_config(request, socket, Some(config)).await?.0);
        tab.0
            .send(format!(r#"{{"path":"/","columns":{COLUMNS},"rows":{ROWS},"text":false}}"#).into())
            .await?;
        timeout(PATIENCE, tab.wait_for(FIRST_FRAME)).await??;
        Ok(tab)
    }

    async fn acknowledge(&mut self, received: Option<Message>) -> Result<String> {
        let Some(Message::Text(text)) = received else { bail!("a tab was closed") };
        self.0.send("\"ack\"".into()).await?;
        Ok(text.to_string())
    }

    /// Waits for a frame that paints this text.
    async fn wait_for(&mut self, text: &str) -> Result<Instant> {
        loop {
            let received = self.0.next().await.transpose()?;
            if self.acknowledge(received).await?.contains(text) {
                return Ok(Instant::now());
            }
        }
    }

    async fn idle_until(mut self, deadline: Instant) -> Result<Self> {
        while let Ok(received) = timeout_at(deadline, self.0.next()).await {
            self.acknowledge(received.transpose()?).await?;
        }
        Ok(self)
    }

    /// Steps up and down in the lobby. Each step must move the list's pointer.
    async fn press_keys(mut self, schedule: Schedule) -> Result<Waits> {
        let mut waits = Waits::default();
        for (due, key) in schedule.staggered().zip([DOWN, UP].into_iter().cycle()) {
            self = self.idle_until(due).await?;
            let pressed = Instant::now();
            self.0.send(key.as_bytes().into()).await?;
            waits.record(pressed, timeout(PATIENCE, self.wait_for("▸")).await.ok().transpose()?);
        }
        // Leaving now would add the cost of telling the others to that of the keys.
        self.idle_until(Instant::now() + SETTLING).await?;
        Ok(waits)
    }
}

struct Cost {
    kibibytes_each: f64,
    micros_a_key: f64,
    lost: usize,
}

/// `empty` is the server's memory before the `count` players came, and `keys` has them press keys.
async fn cost(
    server: &Server,
    empty: f64,
    count: usize,
    keys: impl Future<Output = Result<Waits>>,
    time: Duration,
) -> Result<Cost> {
    let kibibytes_each = (server.kibibytes()? - empty) / count as f64;
    let before = server.cpu()?;
    let cpu_when_pressed = async {
        tokio::time::sleep(time + SETTLING / 6).await;
        server.cpu()
    };
    let (waits, after) = tokio::try_join!(keys, cpu_when_pressed)?;
    let micros_a_key = (after - before).as_secs_f64() * 1e6 / waits.count() as f64;
    Ok(Cost { kibibytes_each, micros_a_key, lost: waits.lost + server.panics()? })
}

pub(super) async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let count = options.players(PLAYERS);
    let time = options.seconds(12);
    let schedule = || Schedule::new(Duration::from_millis(500), time);

    progress(format!("Parlor: {count} players on SSH, to compare with browsers"));
    let server = Server::parlor(&options.program, SETTINGS).await?;
    // One visitor comes first, so that the code that a visit runs is not counted as a player's memory.
    Player::sign_in(server.route(), "first").await?;
    let empty = server.kibibytes()?;
    let players = crowd::sign_in(server.route(), 0..count).await?;
    crowd::settle(&players).await;
    let ssh = cost(&server, empty, count, crowd::press_keys(&players, schedule(), false), time).await?;
    server.stop().await?;
    drop(players);

    progress(format!("Parlor: {count} players in browsers"));
    let server = Server::parlor(&options.program, SETTINGS).await?;
    let address = server.web.context("the server has no browser page")?;
    Tab::open(address).await?;
    let empty = server.kibibytes()?;
    let tabs = crowd::in_turn((0..count).map(|_| Tab::open(address))).await?;
    let settled = Instant::now() + SETTLING;
    let tabs = JoinSet::from_iter(tabs.into_iter().map(|tab| tab.idle_until(settled))).join_all().await;
    let tabs = tabs.into_iter().collect::<Result<Vec<_>>>()?;
    let schedule = schedule();
    let pressing = tabs.into_iter().map(|tab| async move {
        tab.press_keys(schedule).await.unwrap_or_else(|error| {
            crate::complain(&error);
            let mut waits = Waits::default();
            waits.lost += 1;
            waits
        })
    });
    let web = cost(&server, empty, count, Waits::gather(pressing.collect()), time).await?;

    report.compare(
        format!("Memory for each idle browser, at {count}"),
        (web.kibibytes_each, "KiB"),
        (ssh.kibibytes_each, "SSH"),
        Target::RatioAtMost(1.0),
    );
    report.compare(
        "CPU for a key in a browser",
        (web.micros_a_key, "µs"),
        (ssh.micros_a_key, "SSH"),
        Target::RatioAtMost(1.2),
    );
    report.faults("Keys lost, in browsers and beside them", web.lost + ssh.lost);
    server.stop().await
}
