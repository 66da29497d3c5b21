//! What can be asked of the lobby without changing it, through [`Lobby::read`](super::Lobby::read).

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;

use super::open_matches::{Departure, OpenMatch};

use super::seeks::Seeker;
use super::{LobbyState, Location};
use crate::protocol::{
    Agenda, Challenge, Event, JoinCode, LiveMatch, LobbySnapshot, MatchId, Name, OwnMatch, Person, Player,
    PlayerId, Rating, RecentResult, Seek, Terms, TournamentCard,
};
use crate::scoresheet::Owner;

use crate::store::GuestResult;
use crate::table::TableHandle;

const LIVE_SHOWN: usize = 50;
const TOURNAMENTS_SHOWN: usize = 3;
const SEEKS_SHOWN: usize = 12;
/// A player who lost the connection longer ago than this comes back to the lobby, not to the table.
const RECENTLY: Duration = Duration::from_secs(30 * 60);

/// One of a player's matches, and the owner whose seats they hold in it.
pub(crate) struct PlayersSeat {
    pub(crate) id: MatchId,
    pub(crate) owner: Owner,
    /// `None` while it is asleep.
    pub(crate) table: Option<TableHandle>,
}

impl LobbyState {
    /// In every match that is unfinished or that somebody is still at. This is slow, so it is only for rare changes.
    pub(crate) fn seats_of(&self, player: PlayerId) -> Vec<PlayersSeat> {
        let seat = |(open, owner): (&OpenMatch, Owner)| PlayersSeat {
            id: open.setup.id,
            owner,
            table: open.table.clone(),
        };
        self.matches.with_seat_for(player).map(seat).collect()
    }

    /// Those whom a player who is here has blocked.
    pub(crate) fn blocked_by(&self, player: PlayerId) -> &[PlayerId] {
        self.roster.player(player).map_or(&[], |online| &online.identity.blocked)
    }
    pub(crate) fn online(&self) -> usize {
        self.roster.player_count()
    }

    /// Those whose names hold `search`, in the order of a dictionary.
    pub(crate) fn people(&self, search: Option<&str>) -> impl Iterator<Item = Arc<Person>> {
        let search = search.map(str::to_lowercase).unwrap_or_default();
        let fits = move |name: &Name| search.is_empty() || name.as_str().to_lowercase().contains(&search);
        self.roster.people().filter(move |person| fits(&person.player.name)).cloned()
    }

    pub(crate) fn player_named(&self, name: &Name) -> Option<&Player> {
        self.roster.named(name).map(|identity| &identity.player)
    }

    pub(crate) fn name_of(&self, player: PlayerId) -> Option<Name> {
        self.roster.player(player).map(|online| online.identity.player.name.clone())
    }

    pub(crate) fn addresses_of(&self, player: PlayerId) -> Vec<IpAddr> {
        self.roster.sessions_of(player).map(|(_, online)| online.info.address).collect()
    }

    /// To be held while changing the identity of a player who is online.
    pub(crate) fn identity_lock(&self, player: PlayerId) -> Arc<Mutex<()>> {
        self.roster.player(player).map(|online| Arc::clone(&online.editing)).unwrap_or_default()
    }

    /// The player's unfinished matches, the one that most needs them first.
    pub(crate) fn matches_of(&self, player: PlayerId) -> Vec<OwnMatch> {
        self.matches.listed_for(player, &self.services)
    }

    /// The listed tables, without those of players whom the asker has blocked.
    pub(crate) fn challenges(&self, asker: PlayerId) -> impl Iterator<Item = Challenge> {
        let blocked = self.blocked_by(asker);
        self.pending.challenges().filter(|(host, _)| !blocked.contains(host)).map(|(_, challenge)| challenge)
    }

    /// The matches that a guest has finished during this visit, newest first.
    pub(crate) fn guest_results(&self, guest: PlayerId) -> impl Iterator<Item = GuestResult> {
        self.roster.player(guest).into_iter().flat_map(|online| online.guest_results.iter().rev().copied())
    }

    pub(crate) fn tournaments_of(&self, player: PlayerId) -> impl Iterator<Item = &Arc<TournamentCard>> {
        self.listings.of(player)
    }

    /// The player's own, and then the other listed ones.
    pub(crate) fn tournaments_for(&self, player: PlayerId) -> Vec<Arc<TournamentCard>> {
        let own: Vec<_> = self.listings.of(player).collect();
        own.iter()
            .copied()
            .chain(self.listings.listed().filter(|card| !own.contains(card)))
            .cloned()
            .collect()
    }

    pub(crate) fn awake_table(&self, id: MatchId) -> Option<TableHandle> {
        self.matches.get(id)?.table.clone()
    }

    pub(crate) fn inviters_of(&self, player: PlayerId) -> Vec<Name> {
        self.pending.of(player).filter(|it| it.awaits(player)).map(|it| it.host.player.name.clone()).collect()
    }

    /// `None` for a match that is over, unless somebody is still at it.
    pub(crate) fn terms_of(&self, id: MatchId) -> Option<Terms> {
        self.matches.get(id).map(|open| open.setup.terms)
    }

    pub(crate) fn holds_seat(&self, player: PlayerId, id: MatchId) -> bool {
        self.matches.get(id).is_some_and(|open| open.holder(player).is_some())
    }

    pub(crate) fn match_with_code(&self, code: JoinCode) -> Option<MatchId> {
        self.matches.with_join_code(code)
    }

    /// The match at whose table the player sits.
    pub(crate) fn current_match(&self, player: PlayerId) -> Option<MatchId> {
        let playing = |at| if let Location::Playing(id) = at { Some(id) } else { None };
        self.roster.sessions_of(player).rev().find_map(|(_, online)| playing(online.at))
    }

    /// The match in which a clock is running, or which the player did not mean to leave.
    pub(crate) fn interrupted_match(&self, player: PlayerId) -> Option<MatchId> {
        let now = self.services.store.now();
        let by_urgency = |open: &OpenMatch| {
            let id = open.setup.id;
            let timed = open.setup.terms.clock.is_some();
            let seated = self.roster.sessions_of(player).any(|(_, it)| it.at == Location::Playing(id));
            let left = open
                .holder(player)?
                .departure
                .unwrap_or(Departure { at: open.status.last_move, on_purpose: false });
            let cut_off = !left.on_purpose && (open.status.attended || now - left.at < RECENTLY);
            (timed || seated || cut_off).then_some((timed, seated, left.at, id))
        };
        self.matches.of(player).filter_map(by_urgency).max().map(|(.., id)| id)
    }

    /// The matches that can be watched, best first.
    pub(crate) fn live_matches(&self) -> impl Iterator<Item = LiveMatch> {
        self.matches.live().map(|open| LiveMatch {
            id: open.setup.id,
            terms: open.setup.terms,
            players: self.seated(open).collect(),
            spectators: open.status.spectators,
        })
    }

    pub(crate) fn recent_results(&self) -> Vec<Arc<RecentResult>> {
        self.showcase.results()
    }

    /// Each seat's name, and its rating if its player is here.
    pub(super) fn seated<'a>(&'a self, open: &'a OpenMatch) -> impl Iterator<Item = (Name, Option<Rating>)> {
        open.setup.seats.iter().map(|seat| {
            let online =
                seat.owner.player().filter(|_| !seat.local).and_then(|player| self.roster.player(player));
            (seat.name.clone(), online.and_then(|it| it.identity.player.rating(open.setup.terms.game)))
        })
    }

    /// The size of everything that the lobby keeps, under its name in `admin stats`.
    pub(crate) fn sizes(&self) -> Vec<(&'static str, u64)> {
        let sizes = [
            ("players_online", self.online()),
            ("sessions", self.roster.sessions().len()),
            ("invitations", self.pending.len()),
            ("seeks", self.seeks.all().len()),
            ("open_matches", self.matches.unfinished()),
            ("tables", self.matches.awake()),
        ];
        sizes.into_iter().map(|(name, size)| (name, size as u64)).collect()
    }

    pub(super) fn snapshot(&self) -> Arc<LobbySnapshot> {
        let seek = |Seeker { session, wanted, .. }: &Seeker| {
            let player = &self.roster.identity(*session).ok()?.player;
            Some(Seek {
                name: player.name.clone(),
                wanted: *wanted,
                rating: player.rating(wanted.terms.game),
            })
        };
        let best = self.matches.live().next();
        Arc::new(LobbySnapshot {
            people: self.roster.people().cloned().collect(),
            seeks: self.seeks.all().iter().filter_map(seek).take(SEEKS_SHOWN).collect(),
            challenges: self.pending.challenges().map(|(_, it)| it).take(SEEKS_SHOWN).collect(),
            tournaments: self.listings.listed().take(TOURNAMENTS_SHOWN).cloned().collect(),
            live: self.live_matches().take(LIVE_SHOWN).collect(),
            // The order of seats would give away a toss that the players are still watching.
            featured: best
                .and_then(|open| self.showcase.position_of(open.setup.id))
                .filter(|it| it.toss.is_none())
                .cloned(),
            recent: self.recent_results(),
            daily: self.deeds.daily_puzzle(self.news.snapshot.daily.as_ref()),
            ..LobbySnapshot::default()
        })
    }

    pub(super) fn agenda(&self, player: PlayerId) -> Event {
        Event::Agenda(Arc::new(Agenda {
            invitations: self.pending.invitations_to(player).collect(),
            pending: self.pending.agreed_by(player).collect(),
            seeking: self.seeks.of(player).map(|seeker| seeker.wanted),
            blocked: self
                .roster
                .player(player)
                .map(|online| online.identity.blocked.clone())
                .unwrap_or_default(),
            tournaments: self.listings.of(player).cloned().collect(),
            matches: self.matches_of(player),
        }))
    }
}
