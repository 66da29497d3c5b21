//! Questions, answered from the lobby, the store and the engines.

use std::sync::Arc;

use super::competing::Competing;
use super::{Handled, Sequel, Thinking, User, fair_advice, replays};
use crate::games::{GameKind, Reviewer, Seat};
use crate::limits::Rate;
use crate::lobby::FaceWants;
use crate::pool::Priority;
use crate::protocol::{
    Answer, ErrorCode, Event, Ladder, MatchId, MatchSummary, Name, Paged, Paging, Query, Refusal, Replay,
    Reviewed, SeatKind, words,
};

use crate::table::Place;

/// A review of a round may take the time of this many moves.
pub(crate) const REVIEW_MOVES: u32 = 3;

pub(super) struct Queries<'a> {
    pub(super) user: &'a User,
    pub(super) place: Option<&'a Arc<Place>>,
    pub(super) wants: FaceWants,
}

impl Queries<'_> {
    pub(super) async fn answer(&self, query: Query) -> Result<Handled, Refusal> {
        let user = self.user;
        let me = self.user.id();
        let is_free = match query {
            Query::WhoAmI | Query::Help(_) | Query::Rules(_) | Query::Settings => true,
            // The full screen asks every second, and is handed what is there already.
            Query::Standings(code, _) => {
                self.wants.snapshots && user.services.tournaments.is_unfinished(code)
            }
            _ => false,
        };
        if !is_free {
            user.spend(Rate::Query)?;
        }
        let store = &user.services.store;
        let lobby = &user.services.lobby;
        let asker = me.account();
        let answer = match query {
            Query::Review { id, round } => return self.review(id, round).await,
            Query::Who { search, page } => {
                lobby
                    .read(move |it| Answer::Who {
                        players: page.of(it.people(search.as_deref())),
                        online: it.online(),
                    })
                    .await?
            }
            Query::WhoAmI => {
                let key = user.request.key.clone().filter(|_| asker.is_some());
                // The lobby hears of a new rating before this session does.
                let name = user.name().clone();
                let listed =
                    lobby.read(move |it| it.player_named(&name).filter(|it| it.id == me).cloned()).await?;
                Answer::WhoAmI {
                    player: listed.unwrap_or_else(|| user.identity.player.clone()),
                    key,
                    admin: user.is_admin(),
                }
            }
            Query::Top { game, among, page } => Answer::Top(store.leaders(game, among, page, asker).await?),
            Query::TopAgainstComputer { game, page } => {
                Answer::TopAgainstComputer(store.computer_leaders(game, page, asker).await?)
            }
            Query::Lessons(game) => {
                Answer::Lessons { game, learner: Arc::clone(&user.identity.player.learner) }
            }
            Query::Levels(game) => Answer::Levels(self.ladder(game).await?),
            Query::History { name, page }
                if me.is_guest() && name.as_ref().is_none_or(|it| it.key() == user.name().key()) =>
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
            Query::Matches => Answer::Matches(lobby.read(move |it| it.matches_of(me)).await?),
            Query::Live(page) => {
                lobby
                    .read(move |it| Answer::Live {
                        matches: page.of(it.live_matches()),
                        recent: it.recent_results(),
                    })
                    .await?
            }
            Query::Challenges(page) => {
                Answer::Challenges(lobby.read(move |it| page.of(it.challenges(me))).await?)
            }
            Query::Tournaments => Answer::Tournaments(Competing(user).list().await?),
            Query::Standings(code, page) => Answer::Standings(Competing(user).standings(code, page).await?),
            Query::Rules(game) => {
                Answer::Rules(game.or(self.place.map(|it| it.setup.terms.game)).ok_or_else(which_game)?)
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

    async fn ladder(&self, game: GameKind) -> Result<Ladder, Refusal> {
        let services = &self.user.services;
        if let Some(account) = self.user.id().account() {
            return Ok(services.store.ladder(account, game).await?);
        }
        // The lobby hears of a guest's win before this session does.
        let name = self.user.name().clone();
        let beaten = services.lobby.read(move |it| it.player_named(&name).map(|guest| guest.beaten.clone()));
        Ok(Ladder { game, beaten: beaten.await?.unwrap_or_default(), records: Vec::new() })
    }

    async fn blocked_names(&self) -> Result<Vec<Name>, Refusal> {
        let services = &self.user.services;
        let identity = Arc::clone(&self.user.identity);
        let online =
            services.lobby.read(move |it| identity.blocked.iter().filter_map(|id| it.name_of(*id)).collect());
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
                let results = services.lobby.read(move |it| page.of(it.guest_results(me))).await?;
                services.store.guest_history(results).await?
            }
        })
    }

    async fn last_to_review(&self) -> Result<MatchId, Refusal> {
        let recent = self.own_history(Paging::default()).await?.items;
        let last = recent.iter().find(|it| it.terms.game.has_review() && it.seats.len() == 2);
        let why = "You have no finished board game to review. For somebody else's, type: review MATCH";
        last.map(|summary| summary.id).ok_or_else(|| ErrorCode::NotAtTable.because(why))
    }

    async fn review(&self, id: Option<MatchId>, round: Option<usize>) -> Result<Handled, Refusal> {
        let id = match id.or(self.table_id()) {
            Some(id) => id,
            None => self.last_to_review().await?,
        };
        let replay = replays::load(self.user, id, self.table_id()).await?;
        let id = replay.summary.id;
        let round = replay.round_index(round)?;
        let mut ended = replay.rounds[round].after(usize::MAX);
        // A resignation or a timeout ends the match and leaves its last round as it stood.
        if let Some(winner) = replay.summary.outcome.winner {
            ended.retire(winner.other());
        }
        let view = ended.view(None);
        let moves = view.move_count();
        let reviewer = Reviewer::new(view.clone()).ok_or_else(|| {
            ErrorCode::NotAllowed.because("Reviews are for board games between two players.")
        })?;
        if moves == 0 {
            return Err(
                ErrorCode::NotAllowed.because("Nobody moved in that round, so there is nothing to review.")
            );
        }
        self.user.spend(Rate::EngineWork)?;
        fair_advice::check_round(self.user, ended.variant(), &view, 0).await?;
        let you = self.own_seat(&replay);
        let finish = move |reviewer: Reviewer| {
            Some(Event::Review(Arc::new(Reviewed { review: reviewer.finish(), replay, round, you })))
        };
        let request = self.user.engine_request(Priority::Review, REVIEW_MOVES);
        let job = self.user.services.pool.work_on(request, reviewer, Reviewer::advance, finish);
        Ok(Handled::then(Answer::DONE, Sequel::Think(Thinking::review(job, id))))
    }

    /// The seat to address as "you". A guest is known only at the table, and in hot seat both would be.
    fn own_seat(&self, replay: &Replay) -> Option<Seat> {
        let place = self.place.filter(|place| place.match_id() == replay.summary.id);
        let seat =
            place.and_then(|place| place.setup.seats_of(place.owner?).next()).or(replay.summary.own_seat);
        seat.filter(|_| replay.summary.seats.iter().all(|seat| seat.kind != SeatKind::Local))
    }
}

fn which_game() -> Refusal {
    let games = words::list(GameKind::ALL.iter().map(|game| game.id()), "or");
    ErrorCode::BadArguments.because(format!("Say which game: {games}."))
}
