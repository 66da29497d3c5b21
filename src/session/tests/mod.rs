//! Whole sessions with the real lobby, tables and store, on a transport that the test controls.

mod backpressure;
mod seatings;

use std::sync::Arc;
use std::task::{Context, Wake, Waker};
use std::time::Duration;

use bytes::Bytes;
use tempfile::TempDir;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::*;
use crate::admission::{Admission, sign_in};
use crate::config::{Config, LiveConfig};
use crate::limits::Limits;
use crate::lobby::WantedTable;
use crate::mailbox::CAPACITY;
use crate::metrics::Metrics;
use crate::protocol::{Command, ErrorCode, Event, Study, grammar};
use crate::protocol::{Member, MemberChange, Refusal};
use crate::store::Store;
use crate::table::{Pace, Seating, SessionAtTable};

struct World {
    services: Services,
    _dir: TempDir,
}

/// Takes all that is written, unless it has been stopped.
#[derive(Clone)]
struct Client {
    received: watch::Sender<Vec<u8>>,
    is_reading: watch::Sender<bool>,
}

impl Output for Client {
    async fn write(&self, bytes: Bytes) -> Result<(), Closed> {
        self.is_reading.subscribe().wait_for(|is_reading| *is_reading).await.map_err(|_| Closed)?;
        self.received.send_modify(|received| received.extend(bytes));
        Ok(())
    }
}

struct NoMembers;

impl MemberList for NoMembers {
    fn members(&self) -> Vec<Member> {
        Vec::new()
    }

    fn admits(&self, _key: &str, _address: std::net::IpAddr) -> bool {
        false
    }

    fn is_admin(&self, _key: &str, _address: std::net::IpAddr) -> bool {
        false
    }

    fn change(&self, _: &MemberChange) -> Result<Member, Refusal> {
        unreachable!("nobody here is an admin")
    }
}

impl World {
    async fn new() -> Self {
        let dir = TempDir::new().unwrap();
        let mut config = Config::default();
        config.limits.unlimited = vec!["127.0.0.1/32".parse().unwrap()];
        let config = LiveConfig::new(config);
        let store = Store::open(dir.path(), &config).unwrap();
        let limits = Limits::new(&config);
        let services = Services::start(
            config,
            store,
            limits,
            Arc::new(NoMembers),
            Metrics::default(),
            CancellationToken::new(),
        );
        Self { services: services.await.unwrap(), _dir: dir }
    }

    /// A session whose loop is not running: it does only what the test tells it to.
    async fn open(&self, name: &str, terminal: Option<Terminal>) -> Box<Session> {
        self.start(request(name, terminal)).await
    }

    /// A JSON session that opens with this command.
    async fn bot(&self, name: &str, command: &str) -> Box<Session> {
        let command = Some(format!("{command} --json").into_bytes());
        self.start(SessionRequest { command, ..request(name, None) }).await
    }

    async fn start(&self, request: SessionRequest) -> Box<Session> {
        let opening = Box::new(Opening::new(self.services.clone(), request));
        let signed_in = sign_in(&self.services, &opening.request).await.map(Box::new);
        Session::open(opening, signed_in).await.ok().unwrap()
    }

    async fn screen(&self, name: &str) -> Box<Session> {
        self.open(name, Some(Terminal { term: "xterm-256color".to_owned(), columns: 80, rows: 24 })).await
    }
}

fn request(name: &str, terminal: Option<Terminal>) -> SessionRequest {
    SessionRequest {
        entrance: crate::protocol::Entrance::Ssh,
        browser: None,
        key: Some(name.to_owned()),
        user: name.to_owned(),
        address: [127, 0, 0, 1].into(),
        reached: ([127, 0, 0, 1], 2222).into(),
        unusable_key: None,
        round_trip: RoundTrip::default(),
        terminal,
        env: Vec::new(),
        command: None,
    }
}

fn command(line: &str) -> Command {
    grammar::parse(line).unwrap().unwrap()
}

impl Session {
    async fn run_line(&mut self, line: &str) {
        self.face.seatings.begin_command(self.face.seatings.current());
        let handled = self.carry_out(command(line)).await.unwrap();
        assert!(self.finish(handled).await.is_ok());
    }

    async fn receive_next(&mut self) {
        let delivery = soon(self.inbox.next()).await;
        assert!(self.receive(delivery).await.is_ok() && self.read_messages().await.is_ok());
    }

    fn output(&mut self) -> String {
        String::from_utf8(self.face.take_output()).unwrap()
    }

    /// The first frame, as a terminal shows it.
    fn rendered(&mut self) -> String {
        let size = |cells| std::num::NonZeroU16::new(cells).unwrap();
        let mut terminal = vt100::Parser::new(size(24), size(80), 0);
        terminal.process(&self.face.take_output());
        terminal.screen().contents()
    }

    fn flood(&self) {
        let chatter = SessionMessage::news(Event::Results(Vec::new()));
        (0..CAPACITY).for_each(|_| self.user.mailbox.post(chatter.clone()));
    }
}

async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(45), future).await.expect("timed out")
}

#[tokio::test]
async fn an_overflow_as_a_screen_is_seated_costs_neither_the_seat_nor_the_identity() {
    let world = World::new().await;
    let mut ann = world.screen("ann").await;
    let mut bob = world.open("bob", None).await;
    ann.run_line("invite bob tictactoe --first me").await;
    ann.flood();
    bob.run_line("accept").await;
    world.open("ann", None).await.run_line("name annabel").await;
    ann.flood();

    assert!(ann.read_messages().await.is_ok());
    assert_eq!((ann.places.current_id(), ann.user.name().as_str()), (bob.places.current_id(), "annabel"));
    let screen = ann.rendered();
    assert!(screen.contains("Your turn") && screen.contains("annabel"), "{screen}");
    ann.run_line("5").await;
}

#[tokio::test]
async fn a_match_that_begins_during_a_study_command_keeps_its_player() {
    for line in ["5", "board", "lesson"] {
        let world = World::new().await;
        let mut ann = world.screen("ann").await;
        let mut bob = world.open("bob", None).await;
        ann.run_line("invite bob tictactoe --first me --clock 5+3").await;
        ann.run_line("explore tictactoe").await;
        let handled = ann.carry_out(command(line)).await.unwrap();
        bob.run_line("accept").await;
        assert!(ann.finish(handled).await.is_ok());

        assert!(ann.places.is_on_the_clock() && ann.studies.open().is_none(), "{line}");
        let screen = ann.rendered();
        assert!(screen.contains("Your turn") && screen.contains("bob"), "{screen}");
    }
}

#[tokio::test]
async fn a_match_that_begins_during_watch_keeps_its_player() {
    let world = World::new().await;
    let mut ann = world.screen("ann").await;
    let mut bob = world.open("bob", None).await;
    let mut cat = world.open("cat", None).await;
    let mut dan = world.open("dan", None).await;
    cat.run_line("invite dan tictactoe").await;
    dan.run_line("accept").await;
    ann.run_line("invite bob tictactoe --first me --clock 5+3").await;
    bob.run_line("accept").await;

    ann.run_line("watch dan").await;
    assert!(ann.places.is_on_the_clock());
    let screen = ann.rendered();
    assert!(screen.contains("Your turn") && screen.contains("you stay here"), "{screen}");

    ann.run_line("watch dan").await;
    assert_eq!(ann.places.current_id(), dan.places.current_id(), "now she knows what she leaves");
}

#[tokio::test]
async fn after_an_overflow_a_screen_shows_the_present() {
    let world = World::new().await;
    let mut ann = world.screen("ann").await;
    let mut bob = world.open("bob", None).await;
    bob.run_line("invite ann tictactoe --first me").await;
    ann.run_line("accept").await;
    bob.receive_next().await;
    bob.run_line("5").await;
    ann.flood();

    assert!(ann.read_messages().await.is_ok());
    assert_eq!(ann.places.ply(), Some(1));
    let screen = ann.rendered();
    assert!(screen.contains("Your turn"), "{screen}");
}

#[tokio::test]
async fn a_review_does_not_cancel_the_computers_reply_on_the_analysis_board() {
    let world = World::new().await;
    let mut ann = world.screen("ann").await;
    let mut bob = world.open("bob", None).await;
    bob.run_line("invite ann tictactoe --first me").await;
    ann.run_line("accept").await;
    bob.receive_next().await;
    bob.run_line("5").await;
    bob.run_line("resign").await;
    ann.receive_next().await;
    for line in ["explore tictactoe", "versus hard", "5", "review"] {
        ann.run_line(line).await;
    }
    while !ann.jobs.is_empty() {
        let update = soon(ann.jobs.next_update(100)).await;
        ann.show_job_update(update).await;
    }
    assert!(matches!(ann.studies.open(), Some(Study::Board(board)) if board.exploration.line.len() == 2));
    let screen = ann.rendered();
    assert!(screen.contains("bob"), "the review is shown too:\n{screen}");
}

/// Makes whichever task wakes it panic.
struct Tripwire;

impl Wake for Tripwire {
    fn wake(self: Arc<Self>) {
        panic!("on purpose");
    }
}

/// Has the session's table panic as it posts to a spectator.
async fn crash_table(session: &Session) {
    let user = &session.user;
    let mut inbox = Inbox::<SessionMessage>::new();
    let spectator = SessionAtTable {
        session: crate::mailbox::SessionId::next(),
        mailbox: inbox.mailbox(),
        identity: user.identity.clone(),
        owner: None,
        pace: Pace::Brisk,
        asker: user.asker(),
        seating: Seating::Asked,
    };
    let mut waiting = std::pin::pin!(inbox.next());
    assert!(waiting.as_mut().poll(&mut Context::from_waker(&Waker::from(Arc::new(Tripwire)))).is_pending());
    let found = user.lobby.find(WantedTable::Match(session.places.current_id().unwrap())).await.unwrap();
    assert_eq!(found.table.attach(spectator).await.unwrap_err().code, ErrorCode::Busy);
}

#[tokio::test]
async fn players_go_on_at_a_new_table_when_theirs_fails_but_only_once() {
    let world = World::new().await;
    let mut ann = world.open("ann", None).await;
    let mut bob = world.open("bob", None).await;
    ann.run_line("invite bob tictactoe --first me").await;
    bob.run_line("accept").await;
    ann.receive_next().await;
    ann.run_line("5").await;

    crash_table(&ann).await;
    for session in [&mut ann, &mut bob] {
        session.receive_next().await;
        assert_eq!(session.places.ply(), Some(1));
    }
    bob.run_line("1").await;
    ann.receive_next().await;
    assert_eq!(ann.places.ply(), Some(2));

    crash_table(&ann).await;
    ann.receive_next().await;
    assert!(ann.places.current().is_none() && ann.output().contains("The match is kept"));
    ann.run_line("resume").await;
    assert_eq!(ann.places.ply(), Some(2));
}

#[tokio::test]
async fn a_key_is_refused_at_a_position_that_the_screen_has_not_been_given() {
    let world = World::new().await;
    let mut ann = world.screen("ann").await;
    let mut bob = world.open("bob", None).await;
    bob.run_line("invite ann tictactoe --first me").await;
    ann.run_line("accept").await;
    bob.receive_next().await;
    bob.run_line("5").await;
    assert_eq!(ann.carry_out(command("1")).await.err().unwrap().code, ErrorCode::Stale);
    ann.receive_next().await;
    ann.run_line("1").await;
}

#[tokio::test]
async fn keys_pressed_before_a_table_was_drawn_do_not_play_at_it() {
    let world = World::new().await;
    let mut ann = world.screen("ann").await;
    let mut bob = world.open("bob", None).await;
    ann.run_line("invite bob tictactoe --first me").await;
    bob.run_line("accept").await;
    ann.receive_next().await;
    for expected_moves in [0, 1] {
        ann.face.feed(b"5", std::time::Duration::ZERO);
        while let Some(typed) = ann.face.next_command() {
            assert!(ann.answer(typed).await.is_ok());
        }
        assert_eq!(ann.places.ply(), Some(expected_moves));
        ann.face.take_output();
    }
}
