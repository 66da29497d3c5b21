//! A tournament's task: its state, and its loop.

use std::time::Duration;

use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{mpsc, watch};
use tokio::time::Instant;

use super::roll_call::RollCall;
use super::round_break::RoundBreak;
use super::tally::Tally;
use super::{Order, Published, Shared, publishing};
use crate::config::LiveConfig;
use crate::lobby::{Availability, Lobby};
use crate::mailbox::{Reply, SessionId, until};
use crate::protocol::{MatchId, Name, Player, PlayerId, Refusal, TournamentCard, TournamentStatus};
use crate::store::{Store, StoredTournament, TournamentChange};

/// How often a live tournament pairs, and how soon any tries again after a failure.
const STEP_EVERY: Duration = Duration::from_millis(500);
/// How often one that has not started looks at who is here.
const GLANCE_EVERY: Duration = Duration::from_secs(5);

pub(super) enum Request {
    Enter {
        player: Player,
        session: SessionId,
        reply: Reply<Option<MatchId>>,
    },
    CheckEntry {
        player: Player,
        reply: Reply<()>,
    },
    Transfer {
        from: PlayerId,
        to: PlayerId,
        name: Name,
        reply: Reply<()>,
    },
    Leave {
        player: PlayerId,
        reply: Reply<&'static str>,
    },
    Order {
        order: Order,
        reply: Reply<Option<String>>,
    },
    /// A member has been renamed or deleted.
    Refresh {
        reply: Reply<()>,
    },
}

pub(super) struct Task {
    pub(super) config: LiveConfig,
    pub(super) store: Store,
    pub(super) lobby: Lobby,
    pub(super) stored: StoredTournament,
    /// Always that of `stored`.
    pub(super) tally: Tally,
    /// By entrant.
    pub(super) presences: Vec<Presence>,
    pub(super) roll_call: RollCall,
    /// Set from the end of a Swiss round until the next is paired.
    pub(super) round_break: Option<RoundBreak>,
    /// A match may have ended, or failed to start, since the store was last asked.
    pub(super) has_news: bool,
    /// An account may have been renamed or deleted since the entrants were read.
    pub(super) accounts_changed: bool,
    pub(super) has_announced_closing: bool,
    pub(super) published: watch::Sender<Published>,
    /// What the lobby was last told.
    pub(super) listed: Option<(TournamentCard, Vec<PlayerId>)>,
}

/// What is known of an entrant and is not stored.
#[derive(Clone, Copy)]
pub(super) struct Presence {
    /// The one from which they last entered.
    pub(super) session: Option<SessionId>,
    pub(super) availability: Availability,
    /// When they were last in a match or unable to play one: a wait for an opponent counts from here.
    pub(super) last_unready: Instant,
    /// When they were last in a match or able to play one: an absence counts from here.
    pub(super) last_ready: Instant,
    /// When they were last connected.
    pub(super) last_here: Instant,
    /// When the organiser gave them a code to come back with, if they have not come yet.
    pub(super) readmitted: Option<Instant>,
}

impl Presence {
    pub(super) fn new(availability: Availability) -> Self {
        let now = Instant::now();
        Self {
            session: None,
            availability,
            last_unready: now,
            last_ready: now,
            last_here: now,
            readmitted: None,
        }
    }
}

impl Task {
    pub(super) fn new(shared: &Shared, stored: StoredTournament) -> Self {
        let tally = Tally::of(&stored);
        Self {
            config: shared.config.clone(),
            store: shared.store.clone(),
            lobby: shared.lobby.clone(),
            roll_call: RollCall::new(Vec::new()),
            round_break: None,
            presences: vec![Presence::new(Availability::Away); stored.entrants.len()],
            has_news: true,
            accounts_changed: true,
            has_announced_closing: false,
            published: watch::Sender::new(publishing::of_stored(&stored, &tally)),
            listed: None,
            tally,
            stored,
        }
    }

    pub(super) fn subscribe(&self) -> watch::Receiver<Published> {
        self.published.subscribe()
    }

    /// The player who holds this entry. `None` if their account has been deleted.
    pub(super) fn player(&self, index: usize) -> Option<PlayerId> {
        self.stored.entrants[index].owner.player()
    }

    pub(super) fn card(&self) -> TournamentCard {
        self.stored.card(self.tally.ranking.len())
    }

    pub(super) fn status(&self) -> TournamentStatus {
        self.stored.stage.status
    }

    pub(super) async fn run(mut self, mut requests: mpsc::Receiver<Request>) {
        let mut endings = self.lobby.tournament_endings();
        self.wake_computers().await;
        let mut due = Some(Instant::now());
        while !self.status().is_over() {
            tokio::select! {
                biased;
                () = until(due) => {
                    let failed = self.step().await.is_err();
                    self.publish().await;
                    let rest = if failed || self.has_news { Some(STEP_EVERY) } else { self.rest() };
                    due = rest.map(|rest| Instant::now() + rest);
                }
                ending = endings.recv() => match ending {
                    Ok(code) if code != self.stored.code => {}
                    Ok(_) | Err(RecvError::Lagged(_)) => {
                        self.has_news = true;
                        due.get_or_insert(Instant::now() + STEP_EVERY);
                    }
                    Err(RecvError::Closed) => return,
                },
                request = requests.recv() => {
                    let Some(request) = request else { return };
                    let before = self.status();
                    self.receive(request).await;
                    due = due.filter(|_| self.status() == before).or(Some(Instant::now()));
                }
            }
        }
    }

    /// After a restart, the computer may be to move at a table that nobody will visit.
    async fn wake_computers(&self) {
        let computers =
            self.stored.entrants.iter().zip(&self.tally.scores).filter(|(it, _)| !it.owner.is_person());
        for id in Vec::from_iter(computers.filter_map(|(_, score)| score.in_match)) {
            let _ = self.lobby.wake(id).await;
        }
    }

    /// How long until the next step, if nothing happens meanwhile.
    fn rest(&self) -> Option<Duration> {
        match self.status() {
            TournamentStatus::Open => Some(GLANCE_EVERY.min(self.stored.open_until - self.store.now())),
            _ => self.stored.plan.is_live().then_some(STEP_EVERY),
        }
    }

    async fn receive(&mut self, request: Request) {
        match request {
            Request::Transfer { from, to, name, reply } => {
                let transferred = self.transfer(from, to, name).await;
                self.answer(reply, transferred).await;
            }
            Request::Enter { player, session, reply } => {
                let entered = self.enter(player, session).await;
                self.answer(reply, entered).await;
            }
            Request::CheckEntry { player, reply } => {
                let _ = reply.send(self.name_for_newcomer(&player).await.map(drop));
            }
            Request::Leave { player, reply } => {
                let left = self.leave(player).await;
                self.answer(reply, left).await;
            }
            Request::Refresh { reply } => {
                self.accounts_changed = true;
                let refreshed = self.step().await;
                self.answer(reply, refreshed).await;
            }
            Request::Order { order, reply } => {
                let done = self.obey(order).await;
                self.answer(reply, done).await;
            }
        }
    }

    /// The standings show a change before its sender hears of it.
    async fn answer<T>(&mut self, reply: Reply<T>, answer: Result<T, Refusal>) {
        if answer.is_ok() {
            self.publish().await;
        }
        let _ = reply.send(answer);
    }

    /// Stored, then shown.
    pub(super) async fn commit(&mut self, change: TournamentChange) -> Result<(), Refusal> {
        self.store.change_tournament(self.stored.code, change.clone()).await?;
        self.stored.apply(&change);
        self.tally.update(&self.stored, &change);
        Ok(())
    }
}
