//! Questions, answered from the lobby, the store and the engines.

use std::sync::Arc;

use super::{replays, reviewing};
use crate::games::GameKind;
use crate::limits::Rate;
use crate::lobby::FaceWants;
use crate::protocol::{
    Answer, ErrorCode, Ladder, MatchId, MatchSummary, Name, Paged, Paging, Query, Refusal, words,
};
use crate::session::tournaments::TournamentCommands;
use crate::session::{Handled, Sequel, User};
use crate::table::Place;

/// Answers one session's queries.
pub(crate) struct Queries<'a> {
    pub(crate) user: &'a User,
    /// Where the session sits, if it is at a table.
    pub(crate) place: Option<&'a Arc<Place>>,
    pub(crate) wants: FaceWants,
}

impl Queries<'_> {
    pub(crate) async fn answer(&self, query: Query) -> Result<Handled, Refusal> {
        let user = self.user;
        let me = self.user.id();
        if !self.is_free(&query) {
            user.spend(Rate::Query)?;
        }
        let store = &user.services.store;
        let lobby = &user.services.lobby;
        let asker = me.account();
        let answer = match query {
            Query::Review { id, round } => return self.review(id, round).await,
            Query::Who { search, page } => {
                lobby
                    .read(move |lobby| Answer::Who {
                        players: page.of(lobby.people(search.as_deref())),
                        online: lobby.online(),
                    })
                    .await?
            }
            Query::WhoAmI => self.who_am_i().await?,
            Query::Top { game, among, page } => Answer::Top(store.leaders(game, among, page, asker).await?),
            Query::TopAgainstComputer { game, page } => {
                Answer::TopAgainstComputer(store.computer_leaders(game, page, asker).await?)
            }
            Query::Lessons(game) => {
                Answer::Lessons { game, learner: Arc::clone(&user.identity.player.learner) }
            }
            Query::Levels(game) => Answer::Levels(self.ladder(game).await?),
            Query::History { name, page }
                if me.is_guest() && name.as_ref().is_none_or(|name| name.key() == user.name().key()) =>
            {
                Answer::History { name: user.name().clone(), matches: self.own_history(page).await? }
            }
            Query::History { name, page } => {
                let (account, name) = user.account_named(name).await?;
                Answer::History { name, matches: store.history(account, asker, page).await? }
            }
            Query::Profile(name) => {
                Answer::Profile(Box::new(store.profile(user.account_named(name).await?.0, asker).await?))
            }
            Query::Replay(id) => Answer::Replay(replays::load(self.user, id, self.table_id()).await?),
            Query::Matches => Answer::Matches(lobby.read(move |lobby| lobby.matches_of(me)).await?),
            Query::Live(page) => {
                lobby
                    .read(move |lobby| Answer::Live {
                        matches: page.of(lobby.live_matches()),
                        recent: lobby.recent_results(),
                    })
                    .await?
            }
            Query::Challenges(page) => {
                Answer::Challenges(lobby.read(move |lobby| page.of(lobby.challenges(me))).await?)
            }
            Query::Tournaments => Answer::Tournaments(TournamentCommands(user).list().await?),
            Query::Standings(code, page) => {
                Answer::Standings(TournamentCommands(user).standings(code, page).await?)
            }
            Query::Rules(game) => {
                Answer::Rules(game.or(self.place.map(|place| place.setup.terms.game)).ok_or_else(which_game)?)
            }
            Query::Help(topic) => Answer::Help { topic, admin: user.is_admin() },
            Query::Settings => Answer::Settings(user.identity.settings.clone()),
            Query::Keys => {
                let current = user.request.key.as_deref().unwrap_or_default();
                Answer::Keys(store.keys(user.account("have an account")?, current).await?)
            }
            Query::Blocked => Answer::Blocked(self.blocked_names().await?),
        };
        Ok(answer.into())
    }

    /// Whether the query costs so little that no rate limit applies to it.
    fn is_free(&self, query: &Query) -> bool {
        match query {
            Query::WhoAmI | Query::Help(_) | Query::Rules(_) | Query::Settings => true,
            // The full screen asks every second, and gets standings that are already in memory.
            Query::Standings(code, _) => {
                self.wants.snapshots && self.user.services.tournaments.is_unfinished(*code)
            }
            _ => false,
        }
    }

    async fn who_am_i(&self) -> Result<Answer, Refusal> {
        let user = self.user;
        let me = user.id();
        let name = user.name().clone();
        // The lobby hears of a new rating before this session does.
        let listed = user.services.lobby.read(move |lobby| lobby.player_named(&name).cloned()).await?;
        let player = listed.filter(|player| player.id == me).unwrap_or_else(|| user.identity.player.clone());
        let key = user.request.key.clone().filter(|_| !me.is_guest());
        Ok(Answer::WhoAmI { player, key, admin: user.is_admin() })
    }

    async fn ladder(&self, game: GameKind) -> Result<Ladder, Refusal> {
        let services = &self.user.services;
        if let Some(account) = self.user.id().account() {
            return Ok(services.store.ladder(account, game).await?);
        }
        // The lobby hears of a guest's win before this session does.
        let name = self.user.name().clone();
        let beaten =
            services.lobby.read(move |lobby| lobby.player_named(&name).map(|guest| guest.beaten.clone()));
        Ok(Ladder { game, beaten: beaten.await?.unwrap_or_default(), records: Vec::new() })
    }

    async fn blocked_names(&self) -> Result<Vec<Name>, Refusal> {
        let services = &self.user.services;
        let identity = Arc::clone(&self.user.identity);
        let online = services
            .lobby
            .read(move |lobby| identity.blocked.iter().filter_map(|id| lobby.name_of(*id)).collect());
        let mut names: Vec<Name> = online.await?;
        if let Some(account) = self.user.id().account() {
            names.extend(services.store.blocked_names(account).await?);
        }
        names.sort_by(|a, b| a.spelling().cmp(b.spelling()));
        names.dedup();
        Ok(names)
    }

    fn table_id(&self) -> Option<MatchId> {
        self.place.map(|place| place.match_id())
    }

    async fn own_history(&self, page: Paging) -> Result<Paged<MatchSummary>, Refusal> {
        let services = &self.user.services;
        let me = self.user.id();
        Ok(match me.account() {
            Some(account) => services.store.history(account, Some(account), page).await?,
            None => {
                let results = services.lobby.read(move |lobby| page.of(lobby.guest_results(me))).await?;
                services.store.guest_history(results).await?
            }
        })
    }

    /// The player's latest match that can be reviewed.
    async fn last_to_review(&self) -> Result<MatchId, Refusal> {
        let recent = self.own_history(Paging::default()).await?.items;
        let last = recent.iter().find(|summary| summary.terms.game.has_review() && summary.seats.len() == 2);
        let why = "You have no finished board game to review. For somebody else's, type: review MATCH";
        last.map(|summary| summary.id).ok_or_else(|| ErrorCode::NotAtTable.because(why))
    }

    async fn review(&self, id: Option<MatchId>, round: Option<usize>) -> Result<Handled, Refusal> {
        let id = match id.or(self.table_id()) {
            Some(id) => id,
            None => self.last_to_review().await?,
        };
        let job = reviewing::start(self.user, self.place.map(Arc::as_ref), id, round).await?;
        Ok(Handled::done(Sequel::Await(job)))
    }
}

fn which_game() -> Refusal {
    let games = words::list(GameKind::ALL.iter().map(|game| game.id()), "or");
    ErrorCode::BadArguments.because(format!("Say which game: {games}."))
}
