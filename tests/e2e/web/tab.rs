//! Stands in for a browser: HTTP requests, and a WebSocket with the cells that it has been sent.

use std::net::SocketAddr;
use std::time::Instant;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{WebSocketStream, client_async};

use crate::support::{PATIENCE, Server, Setup, soon};

pub(crate) async fn serve(setup: Setup) -> Server {
    setup.args(&["--web", "127.0.0.1:0"]).start().await
}

pub(crate) struct Browser {
    pub(crate) server: SocketAddr,
    /// What it sends with every request.
    headers: Vec<(&'static str, String)>,
}

impl Browser {
    pub(crate) fn new(server: &Server) -> Self {
        let url = server.greeting.lines().find_map(|line| line.strip_prefix("web on ")).unwrap();
        let host = url.strip_prefix("http://").unwrap();
        Self {
            server: host.parse().unwrap(),
            headers: vec![("host", host.to_owned()), ("origin", url.to_owned())],
        }
    }

    /// Replaces a header. An empty value removes it.
    pub(crate) fn with(mut self, name: &'static str, value: &str) -> Self {
        self.set(name, value);
        self
    }

    fn set(&mut self, name: &'static str, value: &str) {
        self.headers.retain(|(known, _)| *known != name);
        self.headers.extend((!value.is_empty()).then(|| (name, value.to_owned())));
    }

    pub(crate) fn cookie(&self) -> &str {
        self.headers.iter().find(|(name, _)| *name == "cookie").map_or("", |(_, value)| value)
    }

    /// Gives the whole response, and keeps any cookie in it.
    pub(crate) async fn request(&mut self, method_and_path: &str, body: &str) -> String {
        let headers: String =
            self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let request =
            format!("{method_and_path} HTTP/1.1\r\n{headers}content-length: {}\r\n\r\n{body}", body.len());
        let mut socket = TcpStream::connect(self.server).await.unwrap();
        socket.write_all(request.as_bytes()).await.unwrap();
        let mut response = Vec::new();
        // A server that leaves part of a request unread resets the connection after its answer.
        let _ = soon("a response", socket.read_to_end(&mut response)).await;
        let response = String::from_utf8(response).unwrap();
        if let Some((_, cookie)) = response.split_once("set-cookie: ") {
            self.set("cookie", cookie.split(';').next().unwrap());
        }
        response
    }

    pub(crate) async fn status(&mut self, method_and_path: &str, body: &str) -> u16 {
        self.request(method_and_path, body).await[9..12].parse().unwrap()
    }

    /// The error is the status of the refusal.
    pub(crate) async fn connect(&self) -> Result<Tab, u16> {
        let mut request = format!("ws://{}/socket", self.server).into_client_request().unwrap();
        for (name, value) in &self.headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        match client_async(request, TcpStream::connect(self.server).await.unwrap()).await {
            Ok((socket, _)) => Ok(Tab {
                socket,
                rows: Vec::new(),
                said: String::new(),
                ticket: None,
                download: None,
                close_code: None,
                path: None,
            }),
            Err(Error::Http(response)) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    /// Opens the full screen, as the page does.
    pub(crate) async fn open(&mut self, path: &str) -> Tab {
        self.open_as(path, false).await
    }

    pub(crate) async fn open_text(&mut self) -> Tab {
        self.open_as("/", true).await
    }

    async fn open_as(&mut self, path: &str, text: bool) -> Tab {
        assert_eq!(self.status("POST /cookie", "").await, 204);
        let mut tab = self.connect().await.unwrap();
        tab.send(json!({ "path": path, "columns": 80, "rows": 24, "text": text }).to_string()).await;
        tab
    }
}

pub(crate) struct Tab {
    socket: WebSocketStream<TcpStream>,
    rows: Vec<Vec<char>>,
    /// Text mode's lines that no wait has passed yet, and the goodbye.
    said: String,
    ticket: Option<String>,
    download: Option<Value>,
    close_code: Option<u16>,
    /// What the server has put in the address bar, if it has changed that.
    pub(crate) path: Option<String>,
}

impl Tab {
    /// A socket that has been closed is no fault here. The next wait shows it.
    pub(crate) async fn send(&mut self, message: impl Into<Message>) {
        let _ = self.socket.send(message.into()).await;
    }

    pub(crate) async fn press(&mut self, keys: &str) {
        self.send(keys.as_bytes().to_vec()).await;
    }

    /// Sends a line in text mode, and waits for this in the answer.
    pub(crate) async fn ask(&mut self, line: &str, answer: &str) -> String {
        self.press(&format!("{line}\n")).await;
        self.wait_for(answer).await
    }

    fn contents(&self) -> String {
        self.rows.iter().flat_map(|row| row.iter().chain(&['\n'])).copied().chain(self.said.chars()).collect()
    }

    pub(crate) async fn wait_for_path(&mut self, path: &str) {
        let deadline = Instant::now() + PATIENCE;
        while self.path.as_deref() != Some(path) {
            assert!(Instant::now() < deadline && self.read().await, "{:?}:\n{}", self.path, self.contents());
        }
    }

    pub(crate) async fn wait_for(&mut self, text: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        while !self.contents().contains(text) {
            assert!(Instant::now() < deadline, "timed out waiting for {text:?}:\n{}", self.contents());
            assert!(self.read().await, "closed before {text:?}:\n{}", self.contents());
        }
        let contents = self.contents();
        self.said.clear();
        contents
    }

    pub(crate) async fn download(&mut self) -> Value {
        soon("a download", async { while self.download.is_none() && self.read().await {} }).await;
        self.download.take().unwrap()
    }

    pub(crate) async fn ticket(&mut self) -> String {
        soon("a ticket", async { while self.ticket.is_none() && self.read().await {} }).await;
        self.ticket.take().unwrap()
    }

    /// The close code, and the last words.
    pub(crate) async fn wait_until_closed(&mut self) -> (Option<u16>, String) {
        soon("the end", async { while self.read().await {} }).await;
        (self.close_code, self.said.clone())
    }

    /// Counts the messages until the socket closes, and acknowledges none.
    pub(crate) async fn count_unacknowledged(&mut self) -> usize {
        let mut count = 0;
        while let Some(Ok(Message::Text(_))) = soon("the end", self.socket.next()).await {
            count += 1;
        }
        count
    }

    /// Takes in one message. False once the socket has closed.
    async fn read(&mut self) -> bool {
        let received = tokio::time::timeout(PATIENCE, self.socket.next()).await;
        match received.unwrap_or_else(|_| panic!("timed out with:\n{}", self.contents())) {
            Some(Ok(Message::Text(lines))) => {
                lines.lines().for_each(|line| self.take(&serde_json::from_str(line).unwrap()));
                self.send("\"ack\"").await;
                true
            }
            Some(Ok(Message::Close(frame))) => {
                self.close_code = frame.map(|frame| frame.code.into());
                false
            }
            _ => false,
        }
    }

    fn take(&mut self, message: &Value) {
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        self.said.extend(message["text"].as_str().or(message["goodbye"].as_str()));
        self.ticket = message["ticket"].as_str().map(str::to_owned).or(self.ticket.take());
        self.path = message["status"]["path"].as_str().map(str::to_owned).or(self.path.take());
        self.download = message.get("download").cloned().or(self.download.take());
        if let Some(size) = message["size"].as_array() {
            self.rows = vec![vec![' '; number(&size[0])]; number(&size[1])];
        }
        for run in message["runs"].as_array().into_iter().flatten() {
            let cells = &mut self.rows[number(&run[1])][number(&run[0])..];
            cells
                .iter_mut()
                .zip(run[3].as_str().unwrap().chars())
                .for_each(|(cell, character)| *cell = character);
        }
    }
}
