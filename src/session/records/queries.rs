//! Questions, answered from the lobby, the store and the engines.

use std::sync::Arc;

use super::{replays, reviewing};
use crate::games::GameKind;
use crate::learning::Day;
use crate::limits::Rate;
use crate::lobby::FaceWants;
use crate::protocol::grammar::CommandSet;
use crate::protocol::{
    Answer, Calendar, ErrorCode, MatchId, MatchSummary, Name, Paging, Query, Refusal, words,
};
use crate::session::people::browsers::keys_and_browsers;
use crate::session::tournaments::TournamentCommands;
use crate::session::{Handled, Sequel, User, waiting};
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
        let asker = Some(me);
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
            Query::Top { game, among, page } => {
                Answer::Top(store.leaders(game, among, page, me.with_key()).await?)
            }
            Query::TopAgainstComputer { game, page } => {
                Answer::TopAgainstComputer(store.computer_leaders(game, page, asker).await?)
            }
            Query::Lessons(game) => {
                Answer::Lessons { game, learner: Arc::clone(&user.identity.player.learner) }
            }
            Query::Themes(game) => Answer::Themes(store.theme_results(me, game).await?),
            Query::Calendar => Answer::Calendar(self.calendar().await?),
            Query::Status => Answer::Status(waiting::status(user).await?),
            Query::Levels(game) => Answer::Levels(store.ladder(me, game).await?),
            Query::History { name, page } => {
                let (account, name) = user.account_named(name).await?;
                Answer::History { name, matches: store.history(account, asker, page).await? }
            }
            Query::Profile(name) => self.profile(name).await?,
            Query::Replay(id) => {
                let why = "You have no finished match. For somebody else's, type: replay MATCH";
                let id = self.match_meant(id, |_| true).await?.ok_or(ErrorCode::NotAtTable.because(why))?;
                Answer::Replay(replays::load(self.user, id, self.table_id()).await?)
            }
            Query::Matches => Answer::Matches(lobby.read(move |lobby| lobby.agenda(me)).await?),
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
                let at_table = self.place.and_then(|place| place.setup.terms.tournament);
                let code = match code {
                    Some(code) => code,
                    None => TournamentCommands(user).own_code(at_table).await?,
                };
                Answer::Standings(TournamentCommands(user).standings(code, page).await?)
            }
            Query::Rules(game) => {
                Answer::Rules(game.or(self.place.map(|place| place.setup.terms.game)).ok_or_else(which_game)?)
            }
            Query::Help(topic) => {
                Answer::Help { topic, offered: CommandSet::of(user.request.entrance, user.is_admin()) }
            }
            Query::Settings => Answer::Settings(user.identity.settings.clone()),
            Query::Keys => Answer::Keys(keys_and_browsers(user, "have a list of keys").await?),
            Query::Blocked => Answer::Blocked(self.blocked_names().await?),
        };
        Ok(answer.into())
    }

    /// Whether the query costs so little that no rate limit applies to it.
    fn is_free(&self, query: &Query) -> bool {
        match query {
            Query::WhoAmI | Query::Help(_) | Query::Rules(_) | Query::Settings => true,
            // The full screen asks every second, and gets standings that are already in memory.
            Query::Standings(Some(code), _) => {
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

    async fn profile(&self, name: Option<Name>) -> Result<Answer, Refusal> {
        let services = &self.user.services;
        let (player, name) = self.user.account_named(name).await?;
        if services.guests.is_unsaved(player) {
            let why = format!("{name} has not played a match or a puzzle yet.");
            return Err(ErrorCode::NotYet.because(why));
        }
        Ok(Answer::Profile(Box::new(services.store.profile(player, Some(self.user.id())).await?)))
    }

    async fn calendar(&self) -> Result<Calendar, Refusal> {
        let store = &self.user.services.store;
        let today = Day::today();
        // Today is in the list even if nobody has opened its puzzle yet.
        store.daily_puzzle(today).await?;
        let served = store.daily_puzzles(today.plus(-Calendar::DAYS), today).await?;
        Ok(Calendar { today, learner: Arc::clone(&self.user.identity.player.learner), served })
    }

    async fn blocked_names(&self) -> Result<Vec<Name>, Refusal> {
        let blocked = self.user.services.store.blocked(self.user.id()).await?;
        let mut names: Vec<Name> = blocked.into_iter().map(|(_, name)| name).collect();
        names.sort_by(|a, b| a.spelling().cmp(b.spelling()));
        names.dedup();
        Ok(names)
    }

    fn table_id(&self) -> Option<MatchId> {
        self.place.map(|place| place.match_id())
    }

    /// The match that was named, or else that of the table, or else the player's latest that `suits`.
    async fn match_meant(
        &self,
        named: Option<MatchId>,
        suits: fn(&MatchSummary) -> bool,
    ) -> Result<Option<MatchId>, Refusal> {
        if let Some(id) = named.or(self.table_id()) {
            return Ok(Some(id));
        }
        let me = self.user.id();
        let recent = self.user.services.store.history(me, Some(me), Paging::default()).await?.items;
        Ok(recent.into_iter().find(suits).map(|summary| summary.id))
    }

    async fn review(&self, id: Option<MatchId>, round: Option<usize>) -> Result<Handled, Refusal> {
        let has_review = |summary: &MatchSummary| summary.terms.game.has_review_for(summary.seats.len());
        let why = "You have no finished board game to review. For somebody else's, type: review MATCH";
        let id = self.match_meant(id, has_review).await?.ok_or(ErrorCode::NotAtTable.because(why))?;
        let job = reviewing::start(self.user, self.place.map(Arc::as_ref), id, round).await?;
        Ok(Handled::done(Sequel::Await(job)))
    }
}

fn which_game() -> Refusal {
    let games = words::list(GameKind::ALL.iter().map(|game| game.id()), "or");
    ErrorCode::BadArguments.because(format!("Say which game: {games}."))
}
