//! What sessions can ask of the lobby.

use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;
use tokio::sync::{mpsc, oneshot};

use crate::games::GameKind;
use crate::post::{Mailbox, Ticket, send_last};
use crate::protocol::{
    Address, Answer, ErrorCode, Identity, JoinCode, LiveMatch, MatchId, Name, OwnMatch, Paged, Paging,
    Player, PlayerId, Proposal, Refusal, SeatCode, Settings,
};
use crate::scoresheet::{Owner, Setup};
use crate::table::{Fixture, Note, Pace, Reply, TableHandle};

#[derive(Clone)]
pub(crate) struct Lobby {
    pub(super) sender: mpsc::Sender<Request>,
}

/// One session's standing with the lobby. Dropping it leaves, so no way out can leave a ghost in the list.
pub(crate) struct Pass {
    lobby: Lobby,
    pub(crate) session: Ticket,
}

/// A session as it enters.
pub(crate) struct Caller {
    pub(crate) identity: Identity,
    pub(crate) mailbox: Mailbox<Note>,
    pub(crate) pace: Pace,
    /// It wants the crowd, its desk and earlier chat, not just single events.
    pub(crate) wants_pictures: bool,
    pub(crate) address: IpAddr,
    /// The network that its matches count against; `None` if it is exempt.
    pub(crate) origin: Option<IpAddr>,
    pub(crate) key: Option<String>,
    /// For the lines that it is given to share.
    pub(crate) server: Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Whereabouts {
    Lobby,
    Playing(MatchId),
    Watching(MatchId),
}

impl Whereabouts {
    pub(super) fn table(self) -> Option<MatchId> {
        match self {
            Self::Lobby => None,
            Self::Playing(id) | Self::Watching(id) => Some(id),
        }
    }
}

pub(crate) enum Change {
    Name(Name),
    Settings(Box<Settings>),
    Block(PlayerId, bool),
}

/// A table to go to.
#[derive(Clone)]
pub(crate) enum Wanted {
    /// The match that most needs the player.
    Next,
    /// The match that the player was in the middle of.
    Interrupted,
    Own(MatchId),
    Seat(SeatCode),
    /// A finished match, in which the player sat as this owner.
    Finished(Arc<Setup>, Owner),
    Code(JoinCode),
    MatchOf(Name),
    Show(MatchId),
}

pub(crate) struct Found {
    pub(crate) table: TableHandle,
    /// Whose seats the session may take; `None` to watch.
    pub(crate) owner: Option<Owner>,
    /// For somebody who came by the join code and has no seat: a guest's seat that may be theirs, and whether it
    /// stands empty.
    pub(crate) guest_seat: Option<(Name, bool)>,
    /// False if all that the session may do is offer a seat code.
    pub(crate) admitted: bool,
}

pub(crate) enum Kick {
    Player(PlayerId),
    Network(IpNet),
    Key(String),
}

pub(super) enum Request {
    HoldName { session: Ticket, name: Name, guest: bool, reply: Reply<bool> },
    ReleaseName { session: Ticket },
    Enter { session: Ticket, caller: Box<Caller>, reply: Reply<(Arc<Identity>, usize)> },
    Leave { session: Ticket },
    Moved { session: Ticket, to: Whereabouts },
    CatchUp { session: Ticket },
    Change { player: PlayerId, change: Change, reply: Reply<()> },
    Propose { session: Ticket, proposal: Box<Proposal>, absent: Vec<Identity>, reply: Reply<Answer> },
    Accept { session: Ticket, from: Option<Name>, reply: Reply<Answer> },
    Decline { session: Ticket, from: Option<Name>, reply: Reply<Answer> },
    Cancel { session: Ticket, reply: Reply<Answer> },
    Join { session: Ticket, code: JoinCode, reply: Reply<Answer> },
    Quick { session: Ticket, game: GameKind, reply: Reply<Answer> },
    Again { session: Ticket, fixture: Box<Fixture>, reply: Reply<Answer> },
    Find { session: Ticket, wanted: Wanted, reply: Reply<Found> },
    Say { session: Ticket, text: Arc<str>, reply: Reply<()> },
    Who { search: Option<String>, page: Paging, reply: Reply<Answer> },
    Lookup { name: Name, reply: Reply<Option<Player>> },
    Names { players: Vec<PlayerId>, reply: Reply<Vec<Name>> },
    Address { player: PlayerId, reply: Reply<Option<IpAddr>> },
    Matches { player: PlayerId, reply: Reply<Vec<OwnMatch>> },
    Live { page: Paging, reply: Reply<Paged<LiveMatch>> },
    Kick { whom: Kick, reason: Refusal, reply: Reply<usize> },
    Forget { player: PlayerId },
    Announce { text: String },
    Census { reply: Reply<Vec<(&'static str, u64)>> },
}

impl Lobby {
    pub(crate) fn pass(&self) -> Pass {
        Pass { lobby: self.clone(), session: Ticket::next() }
    }

    async fn tell(&self, request: Request) {
        let _ = self.sender.send(request).await;
    }

    async fn ask<T>(&self, request: impl FnOnce(Reply<T>) -> Request) -> Result<T, Refusal> {
        let (reply, answer) = oneshot::channel();
        self.tell(request(reply)).await;
        answer.await.unwrap_or_else(|_| Err(ErrorCode::Busy.because("The lobby did not answer. Try again.")))
    }

    /// Every session of the player is sent their new identity before this returns.
    pub(crate) async fn change(&self, player: PlayerId, change: Change) -> Result<(), Refusal> {
        self.ask(|reply| Request::Change { player, change, reply }).await
    }

    pub(crate) async fn who(&self, search: Option<String>, page: Paging) -> Result<Answer, Refusal> {
        self.ask(|reply| Request::Who { search, page, reply }).await
    }

    /// The player of this name, if online.
    pub(crate) async fn lookup(&self, name: Name) -> Result<Option<Player>, Refusal> {
        self.ask(|reply| Request::Lookup { name, reply }).await
    }

    /// The names of those who are online.
    pub(crate) async fn names(&self, players: Vec<PlayerId>) -> Result<Vec<Name>, Refusal> {
        self.ask(|reply| Request::Names { players, reply }).await
    }

    pub(crate) async fn address(&self, player: PlayerId) -> Result<Option<IpAddr>, Refusal> {
        self.ask(|reply| Request::Address { player, reply }).await
    }

    pub(crate) async fn matches(&self, player: PlayerId) -> Result<Vec<OwnMatch>, Refusal> {
        self.ask(|reply| Request::Matches { player, reply }).await
    }

    pub(crate) async fn live(&self, page: Paging) -> Result<Paged<LiveMatch>, Refusal> {
        self.ask(|reply| Request::Live { page, reply }).await
    }

    /// Ends sessions without waiting for them, and says how many.
    pub(crate) async fn kick(&self, whom: Kick, reason: Refusal) -> Result<usize, Refusal> {
        self.ask(|reply| Request::Kick { whom, reason, reply }).await
    }

    /// Withdraws even the lasting invitations of an account that is no more.
    pub(crate) async fn forget(&self, player: PlayerId) {
        self.tell(Request::Forget { player }).await;
    }

    pub(crate) async fn announce(&self, text: String) {
        self.tell(Request::Announce { text }).await;
    }

    pub(crate) async fn census(&self) -> Result<Vec<(&'static str, u64)>, Refusal> {
        self.ask(|reply| Request::Census { reply }).await
    }
}

impl Pass {
    /// Keeps a name from guests, or for a guest from everybody, while the store is asked about it.
    /// Guests' names are not in the store, so it cannot settle those races alone.
    pub(crate) async fn hold_name(&self, name: Name, guest: bool) -> Result<bool, Refusal> {
        self.lobby.ask(|reply| Request::HoldName { session: self.session, name, guest, reply }).await
    }

    pub(crate) async fn release_name(&self) {
        self.lobby.tell(Request::ReleaseName { session: self.session }).await;
    }

    /// Gives the identity that the player's sessions share, and the number of players here.
    pub(crate) async fn enter(&self, caller: Caller) -> Result<(Arc<Identity>, usize), Refusal> {
        self.lobby
            .ask(|reply| Request::Enter { session: self.session, caller: Box::new(caller), reply })
            .await
    }

    pub(crate) async fn moved(&self, to: Whereabouts) {
        self.lobby.tell(Request::Moved { session: self.session, to }).await;
    }

    /// Asks for the present picture, after an overflow.
    pub(crate) async fn catch_up(&self) {
        self.lobby.tell(Request::CatchUp { session: self.session }).await;
    }

    /// `absent` holds the stored accounts of the invited players, for those who turn out not to be here.
    pub(crate) async fn propose(&self, proposal: Proposal, absent: Vec<Identity>) -> Result<Answer, Refusal> {
        let proposal = Box::new(proposal);
        self.lobby.ask(|reply| Request::Propose { session: self.session, proposal, absent, reply }).await
    }

    pub(crate) async fn accept(&self, from: Option<Name>) -> Result<Answer, Refusal> {
        self.lobby.ask(|reply| Request::Accept { session: self.session, from, reply }).await
    }

    pub(crate) async fn decline(&self, from: Option<Name>) -> Result<Answer, Refusal> {
        self.lobby.ask(|reply| Request::Decline { session: self.session, from, reply }).await
    }

    pub(crate) async fn cancel(&self) -> Result<Answer, Refusal> {
        self.lobby.ask(|reply| Request::Cancel { session: self.session, reply }).await
    }

    /// Refused as `BadCode` if no table with this code still has a seat free.
    pub(crate) async fn join(&self, code: JoinCode) -> Result<Answer, Refusal> {
        self.lobby.ask(|reply| Request::Join { session: self.session, code, reply }).await
    }

    pub(crate) async fn quick(&self, game: GameKind) -> Result<Answer, Refusal> {
        self.lobby.ask(|reply| Request::Quick { session: self.session, game, reply }).await
    }

    pub(crate) async fn again(&self, fixture: Box<Fixture>) -> Result<Answer, Refusal> {
        self.lobby.ask(|reply| Request::Again { session: self.session, fixture, reply }).await
    }

    /// Finds a table, waking it if need be.
    pub(crate) async fn find(&self, wanted: Wanted) -> Result<Found, Refusal> {
        self.lobby.ask(|reply| Request::Find { session: self.session, wanted, reply }).await
    }

    pub(crate) async fn say(&self, text: Arc<str>) -> Result<(), Refusal> {
        self.lobby.ask(|reply| Request::Say { session: self.session, text, reply }).await
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        send_last(&self.lobby.sender, Request::Leave { session: self.session });
    }
}
