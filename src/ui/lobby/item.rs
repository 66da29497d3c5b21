//! A row of the lobby, and what choosing it does.

use jiff::Timestamp;

use super::challenges::OpenChallenge;
use crate::games::GameKind;
use crate::protocol::{
    Command, Invitation, LiveMatch, MatchId, MatchSummary, OwnMatch, Pending, Person, PlayerId, Query,
    QuickTerms, RecentResult, StudyCommand, TournamentCard, TournamentCode,
};
use crate::ui::features::{self, Feature};
use crate::ui::page::{Company, Effect};
use crate::ui::prelude::*;

#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    Feature(&'static Feature),
    /// The next level of a game.
    Computer(GameKind),
    /// The next lesson of a game.
    Course(GameKind),
    Talk,
    Invitation(&'a Invitation),
    Match(&'a OwnMatch),
    /// A result that came while the player was away.
    Result(&'a MatchSummary),
    Pending(&'a Pending),
    Seeking(QuickTerms),
    Tournament(&'a TournamentCard),
    Challenge(OpenChallenge<'a>),
    Live(&'a LiveMatch),
    /// Somebody's match that has just ended.
    Recent(&'a RecentResult),
    Person(&'a Person),
}

/// What the cursor holds on to, so that it stays with its row while others come and go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ItemId {
    Feature(&'static Feature),
    Game(GameKind),
    Talk,
    Player(PlayerId),
    Match(MatchId),
    /// By when it expires.
    Pending(Timestamp),
    Seeking,
    Tournament(TournamentCode),
    Challenge(PlayerId, crate::protocol::Terms),
}

impl Item<'_> {
    pub(super) fn id(self) -> ItemId {
        match self {
            Self::Feature(feature) => ItemId::Feature(feature),
            Self::Computer(game) | Self::Course(game) => ItemId::Game(game),
            Self::Talk => ItemId::Talk,
            Self::Invitation(invitation) => ItemId::Player(invitation.sender),
            Self::Person(person) => ItemId::Player(person.player.id),
            Self::Match(OwnMatch { id, .. })
            | Self::Result(MatchSummary { id, .. })
            | Self::Live(LiveMatch { id, .. })
            | Self::Recent(RecentResult { id, .. }) => ItemId::Match(*id),
            Self::Pending(pending) => ItemId::Pending(pending.expires),
            Self::Seeking(_) => ItemId::Seeking,
            Self::Tournament(card) => ItemId::Tournament(card.code),
            Self::Challenge(challenge) => ItemId::Challenge(challenge.from.player.id, challenge.terms),
        }
    }

    /// What Enter does.
    pub(super) fn effect(self, world: &World) -> Effect {
        match self {
            Self::Feature(feature) => feature.effect(world),
            Self::Computer(game) => features::play_next_level(game, world),
            Self::Course(game) => Effect::Send(StudyCommand::Lesson(world.next_lesson(game)).into()),
            Self::Talk => Effect::Press(super::TALK),
            Self::Invitation(invitation) => Effect::Send(Command::Accept(Some(invitation.from.clone()))),
            Self::Match(OwnMatch { id, .. }) | Self::Result(MatchSummary { id, .. }) => {
                Effect::Send(Command::Resume(Some(id.to_string())))
            }
            Self::Pending(_) | Self::Seeking(_) => Effect::Open(Destination::Waiting),
            Self::Tournament(card) => {
                Effect::Send(Query::Standings(Some(card.code), Default::default()).into())
            }
            Self::Challenge(challenge) => Effect::Send(challenge.command()),
            Self::Live(live) => Effect::Send(Command::Watch(live.id.to_string())),
            Self::Recent(result) => Effect::Send(Query::Replay(Some(result.id)).into()),
            Self::Person(person) => Effect::Open(Destination::Player(person.player.name.clone())),
        }
    }

    /// The game that the row is about, or else the one that the player last played.
    pub(super) fn game(self, world: &World) -> GameKind {
        match self {
            Self::Computer(game) | Self::Course(game) => game,
            Self::Invitation(Invitation { terms, .. }) | Self::Match(OwnMatch { terms, .. }) => terms.game,
            _ => world.game(),
        }
    }

    /// The form with every option, for the kind of match that the row starts.
    pub(super) fn options(self, world: &World) -> Destination {
        match self.effect(world) {
            Effect::Open(Destination::NewMatch(game, company)) => Destination::MatchOptions(game, company),
            _ => Destination::MatchOptions(self.game(world), Company::Computer),
        }
    }
}
