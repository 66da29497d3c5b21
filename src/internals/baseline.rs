//! What the load benchmark's baselines share with the real server, so that they compare fairly.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use ratatui::buffer::Buffer;

use crate::config::Config;
use crate::protocol::{
    Activity, Address, Event, LobbySnapshot, Name, Person, Player, PlayerId, Settings, Welcome,
};
use crate::ssh::keys::HostKey;
use crate::ui::{Client, Screen};

/// The server's own algorithms, windows and keepalives, with a new host key that is kept in `keys`.
pub fn transport(keys: &Path) -> anyhow::Result<russh::server::Config> {
    let config = Config::default();
    let transport = crate::ssh::transport(&config, HostKey::create(keys)?);
    // Parlor sends its own keepalives, as often.
    Ok(russh::server::Config { keepalive_interval: Some(config.server.keepalive()), ..transport })
}

/// The lobby's screen with no server behind it.
pub struct Lobby(Screen);

impl Lobby {
    pub fn new() -> Self {
        Self(welcomed(Instant::now()))
    }

    pub fn press(&mut self, keys: &[u8]) {
        let now = Instant::now();
        self.0.feed(keys, now);
        while self.0.next_command(now).is_some() {}
    }

    /// Renders the same widgets as the server does, straight into a `Terminal`'s buffer.
    pub fn render(&mut self, buffer: &mut Buffer) {
        self.0.render(buffer, Instant::now());
    }
}

impl Default for Lobby {
    fn default() -> Self {
        Self::new()
    }
}

/// An 80x24 lobby with enough company to fill its list.
pub(super) fn welcomed(now: Instant) -> Screen {
    thread_local!(static CROWD: Arc<LobbySnapshot> = {
        let person = |number| Arc::new(Person { player: player(number), activity: Activity::Lobby });
        Arc::new(LobbySnapshot { people: (0..50).map(person).collect(), ..LobbySnapshot::default() })
    });
    let limits = Config::default().limits;
    let client = Client {
        term: "xterm-256color".to_owned(),
        env: vec![("LANG".to_owned(), "en_US.UTF-8".to_owned())],
        columns: 80,
        rows: 24,
        paste_bytes: limits.paste_bytes,
        line_bytes: limits.line_bytes,
    };
    let welcome = Welcome {
        player: player(0),
        settings: Settings::default(),
        given_pass: None,
        first_visit: true,
        note: None,
        message: None,
        address: Address::ssh("localhost", 2222, true),
        chat: true,
        chat_characters: limits.chat_characters,
        guests_allowed: true,
        entrance: crate::protocol::Entrance::Ssh,
        pass: None,
        admin: false,
        online: 50,
    };
    let mut screen = Screen::new(client, now);
    screen.show(&Event::Welcome(Arc::new(welcome)), now);
    screen.show(&Event::LobbySnapshot(CROWD.with(Arc::clone)), now);
    screen
}

fn player(number: i64) -> Player {
    let name = Name::trusted(&format!("p{number:05}"));
    Player {
        id: PlayerId(number),
        name,
        bot: false,
        ratings: Vec::new(),
        beaten: Default::default(),
        learner: Default::default(),
    }
}
