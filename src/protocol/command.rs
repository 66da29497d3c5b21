//! Everything that a player can ask for.

use std::time::Duration;

use ipnet::IpNet;

use super::{
    Coin, Export, Feedback, MatchId, MemberChange, Name, Paging, Pass, Proposal, QuickTerms, SanctionKind,
    SeatWish, StudyCommand, TournamentCode, TournamentCommand,
};
use crate::games::{GameKind, Overlay};

/// Each command is answered, in order, by exactly one [`Event::Answer`](super::Event::Answer) or
/// [`Event::Refused`](super::Event::Refused), ahead of any event that it causes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    /// Leaves the table, if at one.
    Lobby,
    /// `play`, `invite` and `open`.
    Propose(Proposal),
    /// Without a name: the only invitation there is.
    Accept(Option<Name>),
    Decline {
        from: Option<Name>,
        /// Raw text, for the inviter.
        reason: Option<String>,
    },
    /// The session works out which command it stands for.
    Short(Shorthand),
    /// Withdraws your invitations, open table and quick-match wait.
    Cancel,
    /// The code as typed.
    Join(String),
    Quick(QuickTerms),
    /// A match id or a pass, as typed; without one, the match that most needs you.
    Resume(Option<String>),
    /// A player's name or a match id, as typed.
    Watch(String),
    /// Marks every waiting result as seen.
    Dismiss,
    /// For the table at which it was typed.
    Table(TableCommand),
    /// With `--match` or `--ply`.
    Aimed(Aim, TableCommand),
    /// From now on the session is present at all the player's matches.
    Follow,
    /// Raw text; it is cleaned and measured on the way in.
    Say(String),
    Query(Query),
    Tournament(TournamentCommand),
    /// As the SSH command it streams. Elsewhere its answer is the line that does.
    Export(Export),
    Report {
        about: Name,
        /// Raw text.
        reason: String,
    },
    Study(StudyCommand),
    /// As the SSH command it waits, and then answers as `status` does. Elsewhere its answer is the line that does.
    Wait(WaitFor),
    Account(AccountCommand),
    Feedback(Feedback),
    Admin(AdminCommand),
    Quit,
}

impl Command {
    /// The pass that `join` or `resume` was given.
    pub(crate) fn pass(&self) -> Option<Pass> {
        match self {
            Self::Join(typed) | Self::Resume(Some(typed)) => Pass::parse(typed),
            _ => None,
        }
    }

    /// Whether it brings the player together with other people, who will see their name.
    pub(crate) fn meets_people(&self) -> bool {
        match self {
            Self::Propose(proposal) => {
                proposal.seats.iter().any(|seat| matches!(seat, SeatWish::Invited(_) | SeatWish::Open))
            }
            Self::Join(code) => Pass::parse(code).is_none(),
            Self::Accept(_) | Self::Quick(_) | Self::Say(_) | Self::Tournament(_) => true,
            _ => false,
        }
    }

    /// Whether it makes sense only on a server, and so not in `parlor play`.
    pub(crate) fn needs_server(&self) -> bool {
        use Query::{Blocked, Challenges, Keys, Live, Standings, Top, TopAgainstComputer, Tournaments, Who};
        match self {
            Self::Query(Query::Help(Some(topic))) => {
                let local = super::grammar::CommandSet::Local;
                !super::grammar::about(Some(topic), local).any(|command| local.has(command))
            }
            Self::Query(query) => matches!(
                query,
                Who { .. }
                    | Top { .. }
                    | TopAgainstComputer { .. }
                    | Live(_)
                    | Challenges(_)
                    | Tournaments
                    | Standings(..)
                    | Keys
                    | Blocked
            ),
            Self::Account(command) => !matches!(
                command,
                AccountCommand::Rename(_) | AccountCommand::Set { .. } | AccountCommand::Delete(_)
            ),
            Self::Join(_) | Self::Watch(_) | Self::Report { .. } | Self::Feedback(_) | Self::Admin(_) => true,
            _ => self.meets_people(),
        }
    }
}

/// How many times a session has been seated at a table.
///
/// Input, requests and results carry the number that held when they were made. If the session has been seated
/// since, they were not meant for its present table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SeatingNumber(u64);

impl SeatingNumber {
    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl From<TableCommand> for Command {
    fn from(command: TableCommand) -> Self {
        Self::Table(command)
    }
}

impl From<Query> for Command {
    fn from(query: Query) -> Self {
        Self::Query(query)
    }
}

impl From<AccountCommand> for Command {
    fn from(command: AccountCommand) -> Self {
        Self::Account(command)
    }
}

impl From<StudyCommand> for Command {
    fn from(command: StudyCommand) -> Self {
        Self::Study(command)
    }
}

/// What ends a `wait`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaitFor {
    Anything,
    /// Only a move or an invitation that was not waiting already.
    SomethingNew,
}

/// A word whose meaning depends on where it is typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shorthand {
    /// To the one invitation or offer that waits.
    Yes,
    No,
    /// An offer, unless the game draws cards.
    Draw,
}

/// The match and the position that a table command is meant for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Aim {
    /// `None` for the table at which the command was typed.
    pub(crate) match_id: Option<MatchId>,
    /// How many moves of the round the sender had seen. At any other position the command is stale.
    pub(crate) ply: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TableCommand {
    Move(String),
    /// Calls the toss.
    Call(Coin),
    /// The player has seen how the round ended, so the computer may go on.
    Next,
    Board,
    /// Answered in a sentence or a few.
    Tell(Detail),
    Hint,
    /// The full screen asks leave to mark the game's overlay on the board, which is a help as a hint is.
    ShowOverlay(Overlay),
    /// The player has been told what this help costs, and still wants it.
    TakeHelp(super::Help),
    Restart(Restart),
    Resign,
    /// Ends, with no result, a match that has not really begun.
    Abort,
    /// Takes back your last turn, or asks to, or agrees.
    Undo,
    /// Offers a draw, or accepts the other side's offer.
    OfferDraw,
    Claim,
    /// Offers a rematch, or accepts the other side's offer.
    Rematch,
    /// Turns down what is on offer, or takes back your own.
    Decline,
    /// Keeps the match for later.
    Leave,
}

/// What can be asked about a match, short of its whole position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    Score,
    Time,
    /// At most this many of the round's last moves.
    Moves(usize),
    /// Something that only the game knows of, such as `row 2`, as typed.
    Part(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Restart {
    Round,
    Match,
}

/// A command that changes nothing. Given as the SSH command, it prints its answer and exits.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Query {
    Who {
        search: Option<String>,
        page: Paging,
    },
    WhoAmI,
    Top {
        game: GameKind,
        among: Among,
        page: Paging,
    },
    /// The second page of the leaderboard: by the highest level of the computer beaten.
    TopAgainstComputer {
        game: GameKind,
        page: Paging,
    },
    History {
        name: Option<Name>,
        page: Paging,
    },
    Levels(GameKind),
    Lessons(Option<GameKind>),
    Themes(Option<GameKind>),
    /// The days of the daily puzzle.
    Calendar,
    /// What waits for you.
    Status,
    Profile(Option<Name>),
    /// Without an id: the match at this table, or else your last.
    Replay(Option<MatchId>),
    /// Without an id: the match at this table, or else your last. `round` counts from 1; the default is the last.
    Review {
        id: Option<MatchId>,
        round: Option<usize>,
    },
    /// Your unfinished matches.
    Matches,
    /// Matches that can be watched, best first.
    Live(Paging),
    /// Listed open tables, oldest first.
    Challenges(Paging),
    /// Your own, and the listed ones.
    Tournaments,
    /// Without a code, the tournament is the player's own.
    Standings(Option<TournamentCode>, super::StandingsPaging),
    Rules(Option<GameKind>),
    /// With the name of a command, that command's own help.
    Help(Option<String>),
    Settings,
    Keys,
    Blocked,
}

/// Whom a leaderboard ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Among {
    Everybody,
    People,
    Bots,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum AccountCommand {
    Rename(Name),
    Set {
        name: String,
        value: String,
    },
    /// Without a code, makes one. With a link or recovery code, adds this key to that account; with a
    /// guest's pass, takes over all that the guest has.
    Link(Option<String>),
    /// `link CODE` in a browser, once the player has agreed that what its guest has moves to the account.
    LinkWithGuest(String),
    ShowPass,
    ReplacePass,
    /// Makes a lasting recovery code, replacing any earlier one.
    Recovery,
    /// A fingerprint, or a key's number in the list.
    Unlink(String),
    /// Takes the account's own name as confirmation; without it, says so.
    Delete(Option<String>),
    Block(Name),
    Unblock(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum AdminCommand {
    Stats,
    Kick {
        target: Target,
        reason: String,
    },
    /// A ban or a mute; without a duration, for good.
    Impose {
        kind: SanctionKind,
        target: Target,
        duration: Option<Duration>,
        reason: String,
    },
    Lift {
        kind: SanctionKind,
        target: Target,
    },
    Sanctions,
    Rename {
        from: Name,
        to: Name,
    },
    /// Links a key, by its `SHA256:` fingerprint, to an account whose keys were lost.
    Link {
        name: Name,
        fingerprint: String,
    },
    Announce(String),
    Feedback(Paging),
    Reports(Paging),
    Whois(Name),
    Members(Option<MemberChange>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    Player(Name),
    /// `NAME@ADDRESS`, since guests can have had one name.
    Guest(Name, std::net::IpAddr),
    Address(IpNet),
}
