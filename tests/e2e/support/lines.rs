//! Sessions without a pty: lines of plain text, and lines of JSON.

use std::collections::VecDeque;
use std::ops::Deref;

use serde_json::Value;

use super::Channel;

/// Reads forward: each wait starts where the last one ended.
pub(crate) struct Text {
    channel: Channel,
    read_to: usize,
}

impl Deref for Text {
    type Target = Channel;

    fn deref(&self) -> &Channel {
        &self.channel
    }
}

impl Text {
    pub(crate) fn new(channel: Channel) -> Self {
        Self { channel, read_to: 0 }
    }

    pub(crate) async fn send(&self, line: &str) {
        self.write(format!("{line}\n")).await;
    }

    /// Reads through the end of the next line that holds the text, and returns all that it read.
    pub(crate) async fn wait_for(&mut self, text: &str) -> String {
        self.read_through(text, &format!("{text:?}")).await
    }

    async fn read_through(&mut self, text: &str, what: &str) -> String {
        let found = self.channel.wait(|received| {
            let unread = &received.output[self.read_to..];
            let at = (0..unread.len()).find(|&at| unread[at..].starts_with(text.as_bytes()))?;
            let end = at + unread[at..].iter().position(|&byte| byte == b'\n')?;
            Some(String::from_utf8(unread[..=end].to_vec()).expect("the output is not UTF-8"))
        });
        let read =
            found.await.unwrap_or_else(|why| panic!("{why} waiting for {what}; the output:\n{}", self.raw()));
        self.read_to += read.len();
        read
    }
}

/// Events that a wait passes over are kept, in order, for later waits.
pub(crate) struct Json {
    text: Text,
    passed_over: VecDeque<Value>,
    /// From the `welcome`.
    pub(crate) name: String,
    pub(crate) welcome: Value,
}

impl Deref for Json {
    type Target = Text;

    fn deref(&self) -> &Text {
        &self.text
    }
}

impl Json {
    /// Reads the `welcome`, which must be the first line.
    pub(crate) async fn new(text: Text) -> Self {
        let mut json = Self { text, passed_over: VecDeque::new(), name: String::new(), welcome: Value::Null };
        let welcome = json.next().await;
        assert_eq!(welcome["event"], "welcome", "{welcome}");
        json.name = welcome["name"].as_str().unwrap().to_owned();
        json.welcome = welcome;
        json
    }

    /// The pass with which a guest was welcomed.
    pub(crate) fn pass(&self) -> String {
        self.welcome["pass"].as_str().unwrap_or_else(|| panic!("no pass in {}", self.welcome)).to_owned()
    }

    /// The oldest event that has not been taken.
    pub(crate) async fn next(&mut self) -> Value {
        self.wait_until("an event", |_| true).await
    }

    /// Takes the oldest event of this kind.
    pub(crate) async fn event(&mut self, kind: &str) -> Value {
        self.wait_until(&format!("a {kind:?} event"), |event| event["event"] == kind).await
    }

    /// Takes the oldest event that fits.
    pub(crate) async fn wait_until(&mut self, what: &str, fits: impl Fn(&Value) -> bool) -> Value {
        match self.passed_over.iter().position(&fits) {
            Some(index) => self.passed_over.remove(index).unwrap(),
            None => self.read_until(what, fits).await,
        }
    }

    /// Sends a command and returns its answer: `ok`, `error`, or the event named after the query.
    pub(crate) async fn ask(&mut self, line: &str) -> Value {
        self.send(line).await;
        let query = line.trim_start_matches("admin ").split(' ').next().unwrap();
        // These are answered by `ok`, and are also the names of events.
        let is_answered_by_ok = ["hint", "pass", "tournament"].contains(&query);
        let answers = ["ok", "error", if is_answered_by_ok { "ok" } else { query }];
        let is_answer = |event: &Value| answers.iter().any(|&kind| event["event"] == kind);
        self.read_until(&format!("the answer to {line:?}"), is_answer).await
    }

    /// Sends a command that must succeed.
    pub(crate) async fn ok(&mut self, line: &str) -> Value {
        let answer = self.ask(line).await;
        assert_ne!(answer["event"], "error", "{line:?} was refused: {answer}");
        answer
    }

    /// Sends a command that must be refused, and returns the error's code.
    pub(crate) async fn refused(&mut self, line: &str) -> String {
        let answer = self.ask(line).await;
        assert_eq!(answer["event"], "error", "{line:?} was not refused: {answer}");
        answer["code"].as_str().unwrap().to_owned()
    }

    /// Takes every event that was sent before now, so that a test can show that one is absent.
    pub(crate) async fn drain(&mut self) -> Vec<Value> {
        self.ok("whoami").await;
        self.passed_over.drain(..).collect()
    }

    async fn read_until(&mut self, what: &str, fits: impl Fn(&Value) -> bool) -> Value {
        loop {
            let line = self.text.read_through("", what).await;
            let event = super::schema::event(&line);
            if fits(&event) {
                return event;
            }
            self.passed_over.push_back(event);
        }
    }
}
