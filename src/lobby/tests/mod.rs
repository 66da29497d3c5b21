//! The real lobby, tables and store, on paused time, with sessions cut down to their mailboxes.

mod clocks;
mod corners;
mod model;

use std::collections::HashMap;

use tempfile::TempDir;

use super::*;
use crate::games::Level;
use crate::post::{Delivery, Inbox, Mailbox, mailbox};
use crate::protocol::{
    Address, Answer, Event, First, Identity, Name, Outcome, Paging, Player, PlayerId, Proposal, Refusal,
    SeatWish, Settings, TableCommand, TableState, Terms,
};
use crate::table::{Pace, Place, Visitor};

struct World {
    lobby: Lobby,
    store: Store,
    config: Arc<Config>,
    dir: TempDir,
}

struct Client {
    player: Player,
    pace: Pace,
    pass: Pass,
    mailbox: Mailbox<Note>,
    inbox: Inbox<Note>,
    place: Option<Arc<Place>>,
    events: Vec<Event>,
}

impl World {
    async fn new(config: Config) -> Self {
        Self::open(Arc::new(config), TempDir::new().unwrap()).await
    }

    async fn open(config: Arc<Config>, dir: TempDir) -> Self {
        let store = Store::open(dir.path(), &config).unwrap();
        let pool = Pool::start(1, Metrics::default()).unwrap();
        let lobby = Lobby::start(Arc::clone(&config), store.clone(), pool, Metrics::default()).await.unwrap();
        Self { lobby, store, config, dir }
    }

    async fn restart_after(self, down: Duration) -> Self {
        drop(self.lobby);
        self.store.close().await;
        pass_time(down).await;
        Self::open(self.config, self.dir).await
    }

    async fn member(&self, name: &str) -> Client {
        self.member_at(name, Pace::Brisk).await
    }

    async fn member_at(&self, name: &str, pace: Pace) -> Client {
        self.enter(self.store.create_account(name, Name::trusted(name)).await.unwrap().player, pace).await
    }

    async fn guest(&self, number: u64) -> Client {
        let (id, name) = (PlayerId::Guest(number), Name::guest(number));
        self.enter(Player { id, name, bot: false, ratings: Vec::new() }, Pace::Brisk).await
    }

    async fn enter(&self, player: Player, pace: Pace) -> Client {
        let (pass, (mailbox, inbox)) = (self.lobby.pass(), mailbox());
        let caller = Caller {
            identity: Identity { player: player.clone(), settings: Settings::default(), blocked: Vec::new() },
            mailbox: mailbox.clone(),
            pace,
            wants_pictures: false,
            address: [127, 0, 0, 1].into(),
            origin: Some([127, 0, 0, 1].into()),
            key: None,
            server: Address { host: "localhost".to_owned(), port: 2222, loopback: true },
        };
        pass.enter(caller).await.unwrap();
        Client { player, pace, pass, mailbox, inbox, place: None, events: Vec::new() }
    }

    async fn census(&self) -> HashMap<&'static str, u64> {
        self.lobby.census().await.unwrap().into_iter().collect()
    }
}

impl Client {
    async fn read(&mut self) {
        while let Some(Delivery::Note(note)) = self.inbox.try_next() {
            match note {
                Note::Seated(place) => self.sit(place).await,
                Note::Events { events, .. } => self.events.extend(events.iter().cloned()),
                _ => {}
            }
        }
    }

    async fn sit(&mut self, place: Arc<Place>) {
        self.pass.moved(Whereabouts::Playing(place.id())).await;
        self.place = Some(place);
    }

    /// Starts a match in which this client moves first.
    async fn challenge(&mut self, other: &mut Self, terms: Terms) {
        let seats = vec![SeatWish::Me { mark: None }, SeatWish::Invited(other.player.name.clone())];
        self.pass.propose(Proposal { terms, seats, first: Some(First::Me) }, Vec::new()).await.unwrap();
        other.pass.accept(None).await.unwrap();
        self.read().await;
        other.read().await;
    }

    async fn resume(&mut self, wanted: Wanted) {
        let Found { table, owner, .. } = self.pass.find(wanted).await.unwrap();
        let (session, mailbox, player) = (self.pass.session, self.mailbox.clone(), self.player.clone());
        table.attach(Visitor { session, mailbox, player, owner, pace: self.pace }).await.unwrap();
        self.read().await;
    }

    async fn act(&mut self, command: TableCommand) -> Result<(), Refusal> {
        let acted = self.place.as_ref().unwrap().act(command).await;
        self.read().await;
        acted.map(drop)
    }

    async fn play(&mut self, text: &str) {
        self.act(TableCommand::Move(text.to_owned())).await.unwrap();
    }

    async fn state(&mut self) -> Arc<TableState> {
        self.read().await;
        let state =
            |event: &Event| if let Event::State(state) = event { Some(Arc::clone(state)) } else { None };
        self.events.iter().rev().find_map(state).unwrap()
    }

    async fn outcome(&mut self) -> Option<Outcome> {
        self.state().await.outcome.clone()
    }
}

#[tokio::test]
async fn open_matches_are_capped_for_each_player_each_address_and_in_all() {
    for (own, nearby, all, whose) in
        [(1, 9, 9, "You have"), (9, 1, 9, "Your address"), (9, 9, 1, "The server")]
    {
        let mut config = Config::default();
        let limits = &mut config.limits;
        (limits.open_matches_per_player, limits.open_matches_per_address, limits.open_matches) =
            (own, nearby, all);
        let world = World::new(config).await;
        let mut ann = world.member("ann").await;
        let seats = vec![SeatWish::Me { mark: None }, SeatWish::Computer(Level::Easy)];
        let proposal = Proposal { terms: Terms::standard(GameKind::Dots), seats, first: None };
        ann.pass.propose(proposal.clone(), Vec::new()).await.unwrap();
        let refusal = ann.pass.propose(proposal.clone(), Vec::new()).await.unwrap_err();
        assert!(refusal.message.starts_with(whose), "{refusal}");
        ann.read().await;
        ann.act(TableCommand::Resign).await.unwrap();
        ann.pass.propose(proposal, Vec::new()).await.unwrap();
    }
}

#[tokio::test]
async fn players_are_listed_as_a_dictionary_would() {
    let world = World::new(Config::default()).await;
    let mut present = Vec::new();
    for name in ["pat", "Mia", "kim", "ivy"] {
        present.push(world.member(name).await);
    }
    let Ok(Answer::Who { players, .. }) = world.lobby.who(None, Paging::default()).await else { panic!() };
    let names: Vec<_> = players.items.iter().map(|person| person.player.name.as_str()).collect();
    assert_eq!(names, ["ivy", "kim", "Mia", "pat"]);
}

/// Time is paused, so this takes none: it runs every timer that falls due on the way.
async fn pass_time(duration: Duration) {
    tokio::time::sleep(duration).await;
}
