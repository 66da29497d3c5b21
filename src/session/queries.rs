//! Questions, answered from the lobby, the store and the engines.

use std::sync::Arc;

use super::Session;
use crate::games::GameKind;
use crate::limits::Rate;
use crate::protocol::{
    AccountId, Answer, ErrorCode, Event, MatchId, Name, Paged, Query, Refusal, Replay, Reviewed, words,
};
use crate::scoresheet::{Owner, Scoresheet};

/// A review of a round may take the time of this many moves.
const REVIEW_MOVES: u32 = 3;

impl Session {
    pub(super) async fn query(&mut self, query: Query) -> Result<Event, Refusal> {
        if !matches!(query, Query::WhoAmI | Query::Help(_) | Query::Rules(_) | Query::Settings) {
            self.spend(Rate::Query)?;
        }
        let (store, lobby, asker) = (&self.services.store, &self.services.lobby, self.me().account());
        let answer = match query {
            Query::Review { id, round } => return self.review(id, round).await,
            Query::Who { search, page } => lobby.who(search, page).await?,
            Query::WhoAmI => {
                let key = self.arrival.key.clone().filter(|_| asker.is_some());
                Answer::WhoAmI { player: self.identity.player.clone(), key, admin: (self.arrival.admin)() }
            }
            Query::Top { game, page } => Answer::Top(store.leaders(game, page, asker).await?),
            Query::TopAgainstComputer { game, page } => {
                Answer::TopAgainstComputer(store.computer_leaders(game, page, asker).await?)
            }
            Query::History { name: None, page } if asker.is_none() => {
                let matches = Paged { items: Vec::new(), page, more: false };
                Answer::History { name: self.identity.player.name.clone(), matches }
            }
            Query::History { name, page } => {
                let (account, name) = self.account_of(name).await?;
                Answer::History { name, matches: store.history(account, asker, page).await? }
            }
            Query::Profile(name) => {
                Answer::Profile(Box::new(store.profile(self.account_of(name).await?.0, asker).await?))
            }
            Query::Replay(id) => Answer::Replay(self.replay(id).await?),
            Query::Matches => Answer::Matches(lobby.matches(self.me()).await?),
            Query::Live(page) => Answer::Live(lobby.live(page).await?),
            Query::Rules(game) => {
                Answer::Rules(game.or(self.place.as_ref().map(|it| it.game)).ok_or_else(which_game)?)
            }
            Query::Help(topic) => Answer::Help { topic, admin: (self.arrival.admin)() },
            Query::Settings => Answer::Settings(self.identity.settings.clone()),
            Query::Keys => {
                let current = self.arrival.key.as_deref().unwrap_or_default();
                Answer::Keys(store.keys(self.account("have an account")?, current).await?)
            }
            Query::Blocked => Answer::Blocked(self.blocked_names().await?),
        };
        Ok(Event::Answer(answer))
    }

    /// The account of this name, or without one the asker's own.
    pub(super) async fn account_of(&self, name: Option<Name>) -> Result<(AccountId, Name), Refusal> {
        let Some(name) = name else {
            return Ok((self.account("keep a record")?, self.identity.player.name.clone()));
        };
        let found = self.services.store.account_by_name(&name).await?;
        found.and_then(|it| Some((it.player.id.account()?, it.player.name))).ok_or_else(|| {
            ErrorCode::NoSuchPlayer
                .because(format!("No player with a key is called {name}. Guests keep no record."))
        })
    }

    /// Only of a finished match, so that it can give away no card and no advice.
    async fn replay(&self, id: MatchId) -> Result<Arc<Replay>, Refusal> {
        let missing =
            || ErrorCode::NoSuchMatch.because(format!("There is no match {id}. See yours with: history"));
        let stored = self.services.store.load_match(id).await?.ok_or_else(missing)?;
        let mut summary =
            stored.summary.ok_or_else(|| ErrorCode::NotYet.because("That match is still in play."))?;
        summary.own_seat =
            self.me().account().and_then(|me| stored.setup.seats_of(Owner::Account(me)).next());
        if summary.terms.private && summary.own_seat.is_none() && self.table_id() != Some(id) {
            return Err(ErrorCode::Private.because("That match is private."));
        }
        let (_, rounds) = Scoresheet::replay(Arc::new(stored.setup), &stored.log)?;
        Ok(Arc::new(Replay { summary, rounds }))
    }

    async fn review(&mut self, id: Option<MatchId>, round: Option<usize>) -> Result<Event, Refusal> {
        let which =
            || ErrorCode::NotAtTable.because("Say which match, as in: review MATCH. See yours with: history");
        let replay = self.replay(id.or(self.table_id()).ok_or_else(which)?).await?;
        let (game, rounds) = (replay.summary.terms.game, replay.rounds.len());
        if !game.has_review() || replay.summary.seats.len() != 2 {
            return Err(ErrorCode::NotAllowed.because("Reviews are for board games between two players."));
        }
        let round = round.unwrap_or(rounds).wrapping_sub(1);
        let no_round =
            || ErrorCode::BadArguments.because(format!("That match had {}.", words::count(rounds, "round")));
        let view = replay.rounds.get(round).ok_or_else(no_round)?.view_after(usize::MAX, None);
        if view.move_count() == 0 {
            return Err(
                ErrorCode::NotAllowed.because("Nobody moved in that round, so there is nothing to review.")
            );
        }
        self.spend(Rate::EngineWork)?;
        let work = move |budget| {
            Some(Event::Review(Arc::new(Reviewed { review: view.review(budget)?, replay, round })))
        };
        Ok(self.think(REVIEW_MOVES, work).await?.unwrap_or(Event::Answer(Answer::DONE)))
    }
}

fn which_game() -> Refusal {
    let games = words::list(GameKind::ALL.iter().map(|game| game.id()), "or");
    ErrorCode::BadArguments.because(format!("Say which game: {games}."))
}
