//! Random interleavings of everything that seats a player, checked against who has consented to what.

use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::protocol::{Cause, ErrorCode, JoinCode, QuickTerms};

const PLAYERS: usize = 6;
const STEPS: usize = 600;

/// A session, and what the model knows of it.
struct Actor {
    client: Client,
    /// Its player has asked for a match since last being seated or cancelling.
    consents: bool,
    /// Seats that the session has been given but has not got round to, as a busy one would not have.
    unnoticed: Vec<Arc<Place>>,
}

struct Model {
    world: World,
    rng: ChaCha12Rng,
    actors: Vec<Option<Actor>>,
    codes: Vec<JoinCode>,
    guests: u64,
    matches: usize,
    aborted: usize,
    challenges_taken: usize,
}

impl Model {
    async fn step(&mut self) {
        let index = self.rng.random_range(0..PLAYERS);
        let Some(mut actor) = self.actors[index].take() else {
            self.guests += 1;
            let client = match index % 2 {
                0 => self.world.member(&format!("player{index}")).await,
                _ => self.world.guest(self.guests).await,
            };
            self.actors[index] = Some(Actor { client, consents: false, unnoticed: Vec::new() });
            return;
        };
        let others: Vec<_> = self.actors.iter().flatten().map(|it| it.client.player.name.clone()).collect();
        let seats = self.rng.random_range(1..=2);
        let client = &actor.client;
        let lobby = &actor.client.lobby;
        let asked = match self.rng.random_range(0..25) {
            0..4 if others.len() >= seats => {
                let invited = others.sample(&mut self.rng, seats).cloned().map(SeatWish::Invited);
                client.propose(proposal(invited)).await.ok()
            }
            4..8 => lobby.ask(Matchmaking::Accept(others.choose(&mut self.rng).cloned())).await.ok(),
            8 => client.propose(proposal(std::iter::repeat_n(SeatWish::Open, seats))).await.ok(),
            9..12 => match self.codes.iter().rev().nth(self.rng.random_range(0..3)) {
                Some(code) => lobby.ask(Matchmaking::Join(*code)).await.ok(),
                None => None,
            },
            12 | 13 => {
                // Untimed, so that no match ends by itself between two steps.
                let terms = Terms::standard(*GameKind::ALL.choose(&mut self.rng).unwrap());
                lobby.ask(Matchmaking::Quick(QuickTerms { terms, rated: None })).await.ok()
            }
            14 => lobby
                .ask(Matchmaking::Decline { from: others.choose(&mut self.rng).cloned(), message: None })
                .await
                .ok()
                .and(None),
            15 => {
                actor.consents = false;
                lobby.ask(Matchmaking::Cancel).await.ok().and(None)
            }
            16 => {
                actor.client.place = None;
                lobby.moved(Location::Lobby).await;
                None
            }
            17 => return,
            18 => {
                let open = proposal(std::iter::repeat_n(SeatWish::Open, seats));
                client.propose(Proposal { listed: true, ..open }).await.ok()
            }
            19 | 20 => {
                let me = client.player.id;
                match client.server.read(move |it| it.challenges(me).next()).await.unwrap() {
                    Some(challenge) => {
                        let taken = lobby.ask(Matchmaking::Join(challenge.code)).await;
                        let is_gone = |refusal: &Refusal| refusal.code == ErrorCode::BadCode;
                        assert!(!taken.as_ref().is_err_and(is_gone), "a challenge outlived its table");
                        self.challenges_taken += usize::from(taken.is_ok());
                        taken.ok()
                    }
                    None => None,
                }
            }
            21 | 22 if client.place.is_some() => {
                self.aborted += usize::from(client.send(TableCommand::Abort).await.is_ok());
                None
            }
            _ => {
                for place in std::mem::take(&mut actor.unnoticed) {
                    actor.client.sit(place).await;
                }
                None
            }
        };
        if let Some(Answer::Opened { code, .. }) = asked {
            self.codes.push(code);
        }
        actor.consents |= asked.is_some();
        self.actors[index] = Some(actor);
        self.check_new_seats();
    }

    fn check_new_seats(&mut self) {
        let mut seated: Vec<(Name, Arc<TableState>)> = Vec::new();
        for actor in self.actors.iter_mut().flatten() {
            let name = &actor.client.player.name;
            while let Some(delivery) = actor.client.inbox.try_next() {
                match delivery {
                    Delivery::Message(SessionMessage::Seated(place, _)) => {
                        assert!(
                            std::mem::take(&mut actor.consents),
                            "{name} was seated twice or without consent"
                        );
                        actor.unnoticed.push(place);
                    }
                    Delivery::Message(SessionMessage::Events { events, .. }) => {
                        if let Some(Event::State(state)) = events.first()
                            && state.cause == Cause::Arrived
                        {
                            seated.push((name.clone(), Arc::clone(state)));
                        }
                    }
                    Delivery::Message(_) => {}
                    Delivery::Overflowed | Delivery::Dismissed(_) => panic!("{name} lost its mailbox"),
                }
            }
        }
        let Some((_, first)) = seated.first() else { return };
        self.matches += 1;
        assert_eq!(seated.len(), first.seats.len(), "a table was over- or under-filled");
        for (name, state) in &seated {
            assert_eq!((state.id, state.yours.len()), (first.id, 1));
            assert_eq!(state.seats[state.yours[0].index()].info.name, *name);
        }
    }
}

fn proposal(others: impl Iterator<Item = SeatWish>) -> Proposal {
    let seats = std::iter::once(SeatWish::Me { mark: None }).chain(others).collect();
    Proposal::new(Terms::standard(GameKind::Dots), seats)
}

#[test]
fn nobody_is_seated_twice_or_without_consent_and_nothing_is_left_behind() {
    on_paused_time(async {
        for seed in 0..8 {
            let mut config = Config::default();
            config.play.forget_days = 0.001;
            config.limits.open_matches_per_player = STEPS;
            let world = World::new(config).await;
            let rng = ChaCha12Rng::seed_from_u64(seed);
            let actors = (0..PLAYERS).map(|_| None).collect();
            let mut model = Model {
                world,
                rng,
                actors,
                codes: Vec::new(),
                guests: 0,
                matches: 0,
                aborted: 0,
                challenges_taken: 0,
            };
            for _ in 0..STEPS {
                model.step().await;
            }
            assert!(model.matches > 20, "seed {seed} made only {} matches", model.matches);
            assert!(model.aborted > 0 && model.challenges_taken > 0, "seed {seed}");

            model.actors.clear();
            pass_time(Duration::from_secs(5)).await;
            let mut sizes = model.world.sizes().await;
            assert_eq!(
                sizes.remove("open_matches"),
                Some((model.matches - model.aborted) as u64),
                "seed {seed}"
            );
            assert!(sizes.values().all(|size| *size == 0), "seed {seed}: {sizes:?}");
            pass_time(Duration::from_secs(100)).await;
            let sizes = model.world.sizes().await;
            assert!(sizes.values().all(|size| *size == 0), "seed {seed}: {sizes:?}");
        }
    });
}
