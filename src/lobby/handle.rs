//! What sessions can ask of the lobby.

use std::sync::Arc;

use tokio::sync::{broadcast, mpsc};

use super::directory::NameHold;
use super::{
    FaceWants, FoundTable, Kick, Kicked, LobbyState, Location, PairedMatch, SessionInfo, WantedTable,
};
use crate::learning::{Day, Learner};
use crate::mailbox::{self, Batches, Reply, SessionId, send_last};
use crate::protocol::{
    Answer, Event, Identity, JoinCode, MatchId, Name, PlayerId, Proposal, QuickTerms, Refusal, Settings,
    TournamentCard, TournamentCode, WaitFor, Waiting,
};
use crate::scoresheet::Owner;
use crate::table::{SessionMessage, TableHandle};

/// The way to send requests to the lobby's task.
#[derive(Clone)]
pub(crate) struct Lobby {
    pub(super) sender: mpsc::Sender<Request>,
    pub(super) endings: broadcast::Sender<TournamentCode>,
}

/// One session's link to the lobby. Dropping it leaves the lobby, however the session ends.
pub(crate) struct LobbyMembership {
    lobby: Lobby,
    pub(crate) session: SessionId,
    /// The player or the server has chosen to end the session. Otherwise its connection was lost.
    pub(crate) ends_on_purpose: bool,
}

/// A guard: while it exists, no match starts for this player.
pub(crate) struct Frozen {
    lobby: Lobby,
    player: PlayerId,
}

/// A request that leads to a match, or withdraws from one that has not started.
pub(crate) enum Matchmaking {
    /// `absent` holds the stored accounts of the invited players, for those who turn out not to be here.
    Propose {
        proposal: Box<Proposal>,
        absent: Vec<Identity>,
    },
    Accept(Option<Name>),
    Decline {
        from: Option<Name>,
        message: Option<String>,
    },
    Cancel,
    Join(JoinCode),
    Quick(QuickTerms),
}

/// A change that all of a player's sessions must hear of.
pub(crate) enum IdentityChange {
    Name(Name),
    Settings(Box<Settings>),
    Learner(Arc<Learner>),
    Block(PlayerId),
    Unblock(PlayerId),
    /// This guest has been merged into the player, who now has this identity.
    Merged {
        guest: PlayerId,
        identity: Box<Identity>,
    },
    Deleted,
}

/// A message to the lobby's task.
pub(super) enum Request {
    Read(Box<dyn FnOnce(&LobbyState) + Send>),
    HoldName {
        session: SessionId,
        hold: NameHold,
        reply: Reply<bool>,
    },
    ReleaseName(SessionId),
    Enter {
        session: SessionId,
        info: Box<SessionInfo>,
        identity: Box<Identity>,
        reply: Reply<Arc<Identity>>,
    },
    Leave {
        session: SessionId,
        on_purpose: bool,
    },
    Moved(SessionId, Location),
    ChangeFace {
        session: SessionId,
        wants: FaceWants,
        reply: Reply<()>,
    },
    Follow {
        session: SessionId,
        reply: Reply<Vec<MatchId>>,
    },
    TakeOverTables {
        session: SessionId,
        reply: Reply<Option<JoinCode>>,
    },
    CatchUp(SessionId),
    Wait {
        player: PlayerId,
        wanted: WaitFor,
        reply: Reply<Waiting>,
    },
    ChangeIdentity {
        player: PlayerId,
        change: IdentityChange,
        reply: Reply<()>,
    },
    Matchmaking {
        session: SessionId,
        request: Matchmaking,
        reply: Reply<Answer>,
    },
    Find {
        session: SessionId,
        wanted: WantedTable,
        reply: Reply<FoundTable>,
    },
    Say {
        session: SessionId,
        text: Arc<str>,
        reply: Reply<()>,
    },
    Freeze {
        player: PlayerId,
        reply: Reply<Vec<(TableHandle, Owner)>>,
    },
    Wake {
        id: MatchId,
        reply: Reply<Option<TableHandle>>,
    },
    StartPaired {
        paired: Box<PairedMatch>,
        reply: Reply<Answer>,
    },
    ListTournament {
        card: Box<TournamentCard>,
        members: Vec<PlayerId>,
        reply: Reply<()>,
    },
    Transfer {
        matches: Vec<MatchId>,
        from: PlayerId,
        to: PlayerId,
        name: Name,
        reply: Reply<Vec<TableHandle>>,
    },
    Unfreeze(PlayerId),
    WithdrawAll(PlayerId),
    Kick {
        whom: Kick,
        reason: Refusal,
        reply: Reply<Kicked>,
    },
    ConfirmWrites(Reply<()>),
    DailySolved {
        player: PlayerId,
        day: Day,
        solvers: u32,
    },
}

impl Lobby {
    /// A link for a new session, which has yet to [`enter`](LobbyMembership::enter).
    pub(crate) fn membership(&self) -> LobbyMembership {
        LobbyMembership { lobby: self.clone(), session: SessionId::next(), ends_on_purpose: false }
    }

    async fn tell(&self, request: Request) {
        let _ = self.sender.send(request).await;
    }

    async fn ask<T>(&self, request: impl FnOnce(Reply<T>) -> Request) -> Result<T, Refusal> {
        mailbox::ask("lobby", &self.sender, request).await
    }

    /// Runs `query` on the lobby's task, so it must be quick. `queries.rs` has what can be asked.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&LobbyState) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let request = |reply: Reply<T>| {
            Request::Read(Box::new(move |state| {
                let _ = reply.send(Ok(query(state)));
            }))
        };
        self.ask(request).await
    }

    /// Every session of the player is sent their new identity before this returns.
    pub(crate) async fn change(&self, player: PlayerId, change: IdentityChange) -> Result<(), Refusal> {
        self.ask(|reply| Request::ChangeIdentity { player, change, reply }).await
    }

    /// Stops matches from starting for the player, and returns the tables of their unfinished ones.
    pub(crate) async fn freeze(
        &self,
        player: PlayerId,
    ) -> Result<(Frozen, Vec<(TableHandle, Owner)>), Refusal> {
        let frozen = Frozen { lobby: self.clone(), player };
        Ok((frozen, self.ask(|reply| Request::Freeze { player, reply }).await?))
    }

    /// The table of a match that is not over yet, or that somebody is still at.
    pub(crate) async fn wake(&self, id: MatchId) -> Result<Option<TableHandle>, Refusal> {
        self.ask(|reply| Request::Wake { id, reply }).await
    }

    /// Returns once the match is stored and its players are seated.
    pub(crate) async fn start_paired(&self, paired: PairedMatch) -> Result<(), Refusal> {
        self.ask(|reply| Request::StartPaired { paired: Box::new(paired), reply }).await.map(drop)
    }

    /// Subscribes to the ends of tournaments' matches. The tournament's code is sent once the result is stored.
    pub(crate) fn tournament_endings(&self) -> broadcast::Receiver<TournamentCode> {
        self.endings.subscribe()
    }

    /// Adds or updates a tournament in the lobby. `members` are its organiser and entrants, sorted.
    pub(crate) async fn list_tournament(&self, card: TournamentCard, members: Vec<PlayerId>) {
        let _ = self.ask(|reply| Request::ListTournament { card: Box::new(card), members, reply }).await;
    }

    /// Many players are told a few at a time, so this may take a while.
    pub(crate) async fn tell_players(&self, players: Vec<PlayerId>, event: Event) {
        let message = SessionMessage::news(event);
        let mut batches = Batches::of_screens(&players);
        while let Some(batch) = batches.next().await {
            let (batch, message) = (batch.to_vec(), message.clone());
            let post_to_each = move |lobby: &LobbyState| {
                for player in batch {
                    lobby.roster.post(player, &message);
                }
            };
            let _ = self.read(post_to_each).await;
        }
    }

    /// Disconnects sessions.
    pub(crate) async fn kick(&self, whom: Kick, reason: Refusal) -> Result<Kicked, Refusal> {
        self.ask(|reply| Request::Kick { whom, reason, reply }).await
    }

    /// Reports that the player has solved that day's puzzle. `solvers` counts this player too.
    pub(crate) async fn daily_solved(&self, player: PlayerId, day: Day, solvers: u32) {
        self.tell(Request::DailySolved { player, day, solvers }).await;
    }

    /// Answers only once a move or an invitation waits for the player, who need not be online.
    pub(crate) async fn wait(&self, player: PlayerId, wanted: WaitFor) -> Result<Waiting, Refusal> {
        self.ask(|reply| Request::Wait { player, wanted, reply }).await
    }

    /// Withdraws every invitation from and to a deleted account, the lasting ones too.
    pub(crate) async fn withdraw_all(&self, player: PlayerId) {
        self.tell(Request::WithdrawAll(player)).await;
    }

    /// Waits until the invitations and letters that the lobby has queued for the store are in it.
    pub(crate) async fn wait_for_writes(&self) -> Result<(), Refusal> {
        self.ask(Request::ConfirmWrites).await
    }

    /// Gives one player's seats in these matches to another, who has this name. The store must have done so already.
    pub(crate) async fn transfer_seats(
        &self,
        matches: Vec<MatchId>,
        from: PlayerId,
        to: PlayerId,
        name: Name,
    ) -> Result<(), Refusal> {
        for table in self.ask(|reply| Request::Transfer { matches, from, to, name, reply }).await? {
            table.reload().await;
        }
        Ok(())
    }
}

impl LobbyMembership {
    /// Reserves a name while the store is asked about it, and returns whether that succeeded. The store reserves
    /// no guest's name, so only the lobby can stop a guest and somebody else from taking the same one.
    pub(crate) async fn hold_name(&self, name: &Name, for_guest: bool) -> Result<bool, Refusal> {
        let hold = NameHold { key: name.key().to_owned(), for_guest };
        self.lobby.ask(|reply| Request::HoldName { session: self.session, hold, reply }).await
    }

    pub(crate) async fn release_name(&self) {
        self.lobby.tell(Request::ReleaseName(self.session)).await;
    }

    /// Adds the session to the lobby. Returns the identity that the player's sessions share.
    pub(crate) async fn enter(
        &self,
        info: SessionInfo,
        identity: Identity,
    ) -> Result<Arc<Identity>, Refusal> {
        let session = self.session;
        let info = Box::new(info);
        let identity = Box::new(identity);
        self.lobby.ask(|reply| Request::Enter { session, info, identity, reply }).await
    }

    pub(crate) async fn moved(&self, to: Location) {
        self.lobby.tell(Request::Moved(self.session, to)).await;
    }

    /// The session is sent again all that it was sent on entering.
    pub(crate) async fn change_face(&self, wants: FaceWants) -> Result<(), Refusal> {
        self.lobby.ask(|reply| Request::ChangeFace { session: self.session, wants, reply }).await
    }

    /// Returns the player's unfinished matches. Those that start later seat the session by themselves.
    pub(crate) async fn follow(&self) -> Result<Vec<MatchId>, Refusal> {
        self.lobby.ask(|reply| Request::Follow { session: self.session, reply }).await
    }

    /// Makes this session the host of the tables that its person opened in another, in order to show them. Returns the code
    /// of one.
    pub(crate) async fn take_over_tables(&self) -> Result<Option<JoinCode>, Refusal> {
        self.lobby.ask(|reply| Request::TakeOverTables { session: self.session, reply }).await
    }

    /// Asks for the lobby and the agenda as they now stand, after an overflow.
    pub(crate) async fn catch_up(&self) {
        self.lobby.tell(Request::CatchUp(self.session)).await;
    }

    pub(crate) async fn ask(&self, request: Matchmaking) -> Result<Answer, Refusal> {
        self.lobby.ask(|reply| Request::Matchmaking { session: self.session, request, reply }).await
    }

    /// Finds a table, waking it if need be.
    pub(crate) async fn find(&self, wanted: WantedTable) -> Result<FoundTable, Refusal> {
        self.lobby.ask(|reply| Request::Find { session: self.session, wanted, reply }).await
    }

    pub(crate) async fn say(&self, text: Arc<str>) -> Result<(), Refusal> {
        self.lobby.ask(|reply| Request::Say { session: self.session, text, reply }).await
    }
}

impl Drop for LobbyMembership {
    fn drop(&mut self) {
        send_last(
            &self.lobby.sender,
            Request::Leave { session: self.session, on_purpose: self.ends_on_purpose },
        );
    }
}

impl Drop for Frozen {
    fn drop(&mut self) {
        send_last(&self.lobby.sender, Request::Unfreeze(self.player));
    }
}
