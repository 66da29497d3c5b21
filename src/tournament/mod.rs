//! One task for each unfinished tournament. It starts matches through the lobby, and reads their results from the
//! store, in the same way after a crash as at any other time.

mod archive;
mod entering;
mod organising;
mod pairing;
mod publishing;
mod results;
mod roll_call;
mod round_break;
mod rounds;
mod rows;
mod running;
mod scoring;
mod swiss;
mod tally;
mod task;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{mpsc, oneshot, watch};

use self::archive::Archive;
use self::task::{Request, Task};
use crate::config::LiveConfig;
use crate::games::Level;
use crate::lobby::Lobby;
use crate::mailbox::{Reply, SessionId, unanswered};
use crate::protocol::{
    ErrorCode, MatchId, Name, Player, PlayerId, Refusal, Ruling, Standings, TournamentCode, TournamentPlan,
};
use crate::store::{Store, StoreError, StoredTournament};

const QUEUE: usize = 64;

/// Every unfinished tournament.
#[derive(Clone)]
pub(crate) struct Tournaments(Arc<Shared>);

struct Shared {
    config: LiveConfig,
    store: Store,
    lobby: Lobby,
    running: Mutex<HashMap<TournamentCode, Handle>>,
    archive: Archive,
}

#[derive(Clone)]
struct Handle {
    requests: mpsc::Sender<Request>,
    published: watch::Receiver<Published>,
}

#[derive(Clone)]
pub(crate) struct Published {
    pub(crate) standings: Arc<Standings>,
    pub(crate) organiser: Option<PlayerId>,
    /// Those whom the organiser has taken out, before the start or after it.
    pub(crate) removed: Arc<[PlayerId]>,
}

/// What only the organiser or an admin may do.
pub(crate) enum Order {
    Start,
    Close,
    Add(Level),
    Remove {
        name: Name,
        by: PlayerId,
    },
    Rename {
        name: Name,
        new_name: Name,
    },
    EndMatch {
        name: Name,
        ruling: Ruling,
        by: PlayerId,
    },
    /// This guest has been given a code to come back with, and needs time to type it.
    AwaitReturn(Name),
    Cancel,
}

impl Tournaments {
    pub(crate) async fn start(config: LiveConfig, store: Store, lobby: Lobby) -> Result<Self, StoreError> {
        let stored = store.unfinished_tournaments().await?;
        let all = Self(Arc::new(Shared {
            config,
            store,
            lobby,
            running: Mutex::default(),
            archive: Archive::default(),
        }));
        for tournament in stored {
            all.spawn(tournament).await;
        }
        Ok(all)
    }

    fn running(&self) -> MutexGuard<'_, HashMap<TournamentCode, Handle>> {
        self.0.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn spawn(&self, tournament: StoredTournament) {
        let code = tournament.code;
        let (requests, inbox) = mpsc::channel(QUEUE);
        let mut task = Task::new(&self.0, tournament);
        task.publish().await;
        self.running().insert(code, Handle { requests, published: task.subscribe() });
        let task = tokio::spawn(task.run(inbox));
        let all = Arc::downgrade(&self.0);
        // Watched from outside, so that it is taken off the list even after a panic.
        tokio::spawn(async move {
            let _ = task.await;
            if let Some(all) = all.upgrade() {
                Self(all).running().remove(&code);
            }
        });
    }

    pub(crate) async fn create(
        &self,
        organiser: PlayerId,
        plan: &TournamentPlan,
    ) -> Result<TournamentCode, Refusal> {
        let tournament = self.0.store.create_tournament(organiser, plan).await?;
        let code = tournament.code;
        self.spawn(tournament).await;
        Ok(code)
    }

    pub(crate) fn is_unfinished(&self, code: TournamentCode) -> bool {
        self.running().contains_key(&code)
    }

    pub(crate) async fn published(&self, code: TournamentCode) -> Result<Published, Refusal> {
        let latest = self.running().get(&code).map(|handle| handle.published.borrow().clone());
        match latest {
            Some(published) => Ok(published),
            None => self.0.archive.published(&self.0.store, code).await?.ok_or_else(|| unknown(code)),
        }
    }

    /// Enters the player, or ends their pause. Gives their match that is in play, if there is one.
    pub(crate) async fn enter(
        &self,
        code: TournamentCode,
        player: Player,
        session: SessionId,
    ) -> Result<Option<MatchId>, Refusal> {
        self.ask(code, |reply| Request::Enter { player, session, reply }).await
    }

    /// Refuses a newcomer whom [`Self::enter`] would refuse for who they are, or for coming too late.
    pub(crate) async fn check_entry(&self, code: TournamentCode, player: Player) -> Result<(), Refusal> {
        self.ask(code, |reply| Request::CheckEntry { player, reply }).await
    }

    /// Gives a guest's entry, with its points, to another player, who has this name.
    pub(crate) async fn transfer_entry(
        &self,
        code: TournamentCode,
        from: PlayerId,
        to: PlayerId,
        name: Name,
    ) -> Result<(), Refusal> {
        self.ask(code, |reply| Request::Transfer { from, to, name, reply }).await
    }

    /// Says what has become of their entry.
    pub(crate) async fn leave(
        &self,
        code: TournamentCode,
        player: PlayerId,
    ) -> Result<&'static str, Refusal> {
        self.ask(code, |reply| Request::Leave { player, reply }).await
    }

    /// Returns the words of the answer, if it has any.
    pub(crate) async fn order(&self, code: TournamentCode, order: Order) -> Result<Option<String>, Refusal> {
        self.ask(code, |reply| Request::Order { order, reply }).await
    }

    /// Has the tournaments of a player who has been renamed or deleted show that.
    pub(crate) async fn refresh(&self, player: PlayerId) {
        let codes = self
            .0
            .lobby
            .read(move |lobby| Vec::from_iter(lobby.tournaments_of(player).map(|card| card.code)));
        for code in codes.await.unwrap_or_default() {
            // One that fails tries again at its next step.
            let _ = self.ask(code, |reply| Request::Refresh { reply }).await;
        }
    }

    async fn ask<T>(
        &self,
        code: TournamentCode,
        request: impl FnOnce(Reply<T>) -> Request,
    ) -> Result<T, Refusal> {
        let handle = self.running().get(&code).cloned();
        let (reply, answer) = oneshot::channel();
        if let Some(handle) = handle
            && handle.requests.send(request(reply)).await.is_ok()
            && let Ok(answer) = answer.await
        {
            return answer;
        }
        Err(match self.published(code).await?.standings.card.status.is_over() {
            true => ErrorCode::NotAllowed.because(format!("That tournament is over. See: standings {code}")),
            false => unanswered("tournament"),
        })
    }
}

fn unknown(code: TournamentCode) -> Refusal {
    ErrorCode::BadCode.because(format!("No tournament has the code {code}."))
}
