//! The real lobby, tables and store, on paused time, with sessions cut down to their mailboxes.

mod clocks;
mod corners;
mod fair_play;
mod model;
pub(super) mod samples;
mod starts;

use std::cell::RefCell;
use std::collections::HashMap;
use std::task::{Context, Waker};

use tempfile::TempDir;

use super::*;
use crate::config::{Config, LiveConfig};
use crate::games::{GameKind, Level};
use crate::mailbox::{Delivery, Inbox};
use crate::protocol::{
    Answer, Event, First, Identity, Name, Outcome, Player, PlayerId, Proposal, Refusal, SeatWish, Settings,
    TableCommand, TableState, Terms,
};
use crate::table::{self, Pace, Place, Seating, SessionAtTable, SessionMessage};

struct World {
    lobby: Lobby,
    store: Store,
    config: LiveConfig,
    dir: TempDir,
}

struct Client {
    player: Player,
    pace: Pace,
    server: Lobby,
    lobby: LobbyMembership,
    inbox: Inbox<SessionMessage>,
    place: Option<Arc<Place>>,
    events: Vec<Event>,
    round_trip: Duration,
}

impl World {
    async fn new(config: Config) -> Self {
        Self::open(LiveConfig::new(config), TempDir::new().unwrap()).await
    }

    async fn open(config: LiveConfig, dir: TempDir) -> Self {
        let store = Store::open(dir.path(), &config).unwrap();
        STORE.set(Some(store.clone()));
        let pool = Pool::start(1, Metrics::default()).unwrap();
        let lobby = Lobby::start(config.clone(), store.clone(), pool, Metrics::default()).await.unwrap();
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
        let id = PlayerId(-1 - number as i64);
        let name = Name::guest(number);
        let pass = crate::protocol::Pass::random();
        let guest = crate::store::NewGuest {
            id,
            name: name.clone(),
            pass,
            first_seen: self.store.now(),
            settings: Default::default(),
        };
        self.store.add_guest(guest).await.unwrap();
        self.enter(
            Player {
                id,
                name,
                bot: false,
                ratings: Vec::new(),
                beaten: Default::default(),
                learner: Default::default(),
            },
            Pace::Brisk,
        )
        .await
    }

    async fn enter(&self, player: Player, pace: Pace) -> Client {
        let lobby = self.lobby.membership();
        let inbox = Inbox::new();
        let info = samples::session_info(&inbox, pace);
        let identity =
            Identity { player: player.clone(), settings: Settings::default(), blocked: Vec::new() };
        lobby.enter(info, identity).await.unwrap();
        Client {
            player,
            pace,
            server: self.lobby.clone(),
            lobby,
            inbox,
            place: None,
            events: Vec::new(),
            round_trip: Duration::ZERO,
        }
    }

    async fn sizes(&self) -> HashMap<&'static str, u64> {
        self.lobby.read(|it| it.sizes()).await.unwrap().into_iter().collect()
    }
}

impl Client {
    async fn read(&mut self) {
        while let Some(Delivery::Message(message)) = self.inbox.try_next() {
            match message {
                SessionMessage::Seated(place, _) => self.sit(place).await,
                SessionMessage::Events { events, .. } => self.events.extend(events.iter().cloned()),
                _ => {}
            }
        }
    }

    async fn sit(&mut self, place: Arc<Place>) {
        self.lobby.moved(Location::Playing(place.match_id())).await;
        self.place = Some(place);
    }

    /// Starts a match in which this client moves first.
    async fn challenge(&mut self, other: &mut Self, terms: Terms) {
        let seats = vec![SeatWish::Me { mark: None }, SeatWish::Invited(other.player.name.clone())];
        self.propose(Proposal { first: Some(First::Me), ..Proposal::new(terms, seats) }).await.unwrap();
        other.accept().await.unwrap();
        self.read().await;
        other.read().await;
    }

    async fn propose(&self, proposal: Proposal) -> Result<Answer, Refusal> {
        self.lobby.ask(Matchmaking::Propose { proposal: Box::new(proposal), absent: Vec::new() }).await
    }

    async fn accept(&self) -> Result<Answer, Refusal> {
        self.lobby.ask(Matchmaking::Accept(None)).await
    }

    /// Goes to the player's first match.
    async fn resume(&mut self) {
        let player = self.player.clone();
        let id = self.server.read(move |it| it.matches_of(player.id)[0].id).await.unwrap();
        let FoundTable { table, owner, .. } = self.lobby.find(WantedTable::Match(id)).await.unwrap();
        let session = self.lobby.session;
        let mailbox = self.inbox.mailbox();
        let pace = self.pace;
        let identity = Arc::new(Identity { player, settings: Settings::default(), blocked: Vec::new() });
        let asker = crate::pool::Asker::of(session);
        table
            .attach(SessionAtTable {
                session,
                mailbox,
                identity,
                owner,
                pace,
                asker,
                seating: Seating::Asked,
            })
            .await
            .unwrap();
        self.read().await;
    }

    async fn act(&mut self, command: TableCommand) -> Result<(), Refusal> {
        let acted = self.send(command).await;
        self.read().await;
        acted
    }

    async fn send(&self, command: TableCommand) -> Result<(), Refusal> {
        let Place { table, owner, .. } = &**self.place.as_ref().unwrap();
        let actor = table::Actor {
            session: self.lobby.session,
            mailbox: self.inbox.mailbox(),
            owner: *owner,
            ply: None,
            player: self.player.id,
            is_person: false,
            round_trip: self.round_trip,
        };
        table.act(actor, command).await.map(drop)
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
        [(1, 9, 9, "You have"), (9, 1, 9, "Players on your network"), (9, 9, 1, "The server")]
    {
        let mut config = Config::default();
        let limits = &mut config.limits;
        limits.open_matches_per_player = own;
        limits.open_matches_per_address = nearby;
        limits.open_matches = all;
        let world = World::new(config).await;
        let mut ann = world.member("ann").await;
        let seats = vec![SeatWish::Me { mark: None }, SeatWish::Computer(Level::Easy)];
        let proposal = Proposal::new(Terms::standard(GameKind::Dots), seats);
        ann.propose(proposal.clone()).await.unwrap();
        let refusal = ann.propose(proposal.clone()).await.unwrap_err();
        assert!(refusal.message.starts_with(whose), "{refusal}");
        ann.read().await;
        ann.act(TableCommand::Resign).await.unwrap();
        ann.propose(proposal).await.unwrap();
    }
}

#[tokio::test]
async fn players_are_listed_as_a_dictionary_would() {
    let world = World::new(Config::default()).await;
    let mut present = Vec::new();
    for name in ["pat", "Mia", "kim", "ivy"] {
        present.push(world.member(name).await);
    }
    let players: Vec<_> = world.lobby.read(|it| it.people(None).collect()).await.unwrap();
    let names: Vec<_> = players.iter().map(|person| person.player.name.as_str()).collect();
    assert_eq!(names, ["ivy", "kim", "Mia", "pat"]);
}

thread_local! {
    static STORE: RefCell<Option<Store>> = const { RefCell::new(None) };
}

/// Paused time leaps ahead whenever the runtime is idle, which it is while the store's own thread commits. So
/// before it idles, this runtime waits for a write that is queued behind all others.
fn on_paused_time(test: impl Future<Output = ()>) {
    let await_commits = || {
        let Some(store) = STORE.with_borrow(Clone::clone) else { return };
        let mut write = std::pin::pin!(store.remove_invitation(MatchId::random()));
        while write.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
            std::thread::yield_now();
        }
    };
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_time().start_paused(true).on_thread_park(await_commits).build().unwrap().block_on(test);
}

/// Time is paused, so this takes none: it runs every timer that falls due on the way.
async fn pass_time(duration: Duration) {
    tokio::time::sleep(duration).await;
}
