//! What can be asked of the lobby without changing it, through [`Lobby::read`](super::Lobby::read).

use std::net::IpAddr;
use std::sync::Arc;

use tokio::sync::Mutex;

use super::open_match::OpenMatch;
use super::seeks::Seeker;
use super::{Availability, Kick, LobbyState, Location};
use crate::mailbox::SessionId;
use crate::protocol::{
    Agenda, Challenge, Identity, Invitation, JoinCode, LiveMatch, LobbySnapshot, MatchId, Name, NoticeKind,
    OwnMatch, Person, Player, PlayerId, RecentResult, Refusal, Seek, Terms, TournamentCard,
};
use crate::scoresheet::Owner;
use crate::table::{SessionMessage, TableHandle};

/// How many rows of each kind a snapshot holds.
const LIVE_SHOWN: usize = 50;
const TOURNAMENTS_SHOWN: usize = 3;
const SEEKS_SHOWN: usize = 12;

/// One of a player's matches, and the owner whose seats they hold in it.
pub(crate) struct PlayersSeat {
    pub(crate) owner: Owner,
    /// `None` while it is asleep.
    pub(crate) table: Option<TableHandle>,
}

impl LobbyState {
    /// The player's seats in every open match. This looks through all matches, so it is only for rare changes.
    pub(crate) fn seats_of(&self, player: PlayerId) -> Vec<PlayersSeat> {
        let seat = |(open, owner): (&OpenMatch, Owner)| PlayersSeat { owner, table: open.table.clone() };
        self.matches.with_seat_for(player).map(seat).collect()
    }

    /// Those whom a player who is here has blocked.
    pub(crate) fn blocked_by(&self, player: PlayerId) -> &[PlayerId] {
        self.roster.blocked_by(player)
    }

    /// How many players are online.
    pub(crate) fn online(&self) -> usize {
        self.roster.player_count()
    }

    /// The players whose names contain `search`, in alphabetical order.
    pub(crate) fn people(&self, search: Option<&str>) -> impl Iterator<Item = Arc<Person>> {
        let search = search.map(str::to_lowercase).unwrap_or_default();
        let fits = move |name: &Name| search.is_empty() || name.as_str().to_lowercase().contains(&search);
        self.roster.people().filter(move |person| fits(&person.player.name)).cloned()
    }

    pub(crate) fn player_named(&self, name: &Name) -> Option<&Player> {
        self.roster.named(name).map(|identity| &identity.player)
    }

    pub(crate) fn identity_of(&self, session: SessionId) -> Result<Arc<Identity>, Refusal> {
        self.roster.identity(session).cloned()
    }

    pub(crate) fn name_of(&self, player: PlayerId) -> Option<Name> {
        self.roster.name_of(player)
    }

    /// The player's present name, and whether they could start a timed match. `None` if they are away.
    pub(crate) fn availability(&self, player: PlayerId) -> Option<(Name, Availability)> {
        match self.whereabouts().availability(player) {
            Availability::Away => None,
            availability => Some((self.name_of(player)?, availability)),
        }
    }

    pub(crate) fn has_full_screen(&self, player: PlayerId) -> bool {
        self.roster.sessions_of(player).any(|(_, online)| online.info.wants.snapshots)
    }

    /// The player's name for each session that this kick would end.
    pub(crate) fn names_covered(&self, whom: &Kick) -> Vec<Name> {
        whom.names(&self.roster)
    }

    pub(crate) fn tell_admins(&self, text: String) {
        let message = SessionMessage::news(NoticeKind::Announcement.saying(text));
        for online in self.roster.sessions().filter(|online| online.info.stays && (online.info.admin)()) {
            online.info.mailbox.post(message.clone());
        }
    }

    /// Sends an announcement to every session.
    pub(crate) fn announce(&self, text: String) {
        let message = SessionMessage::news(NoticeKind::Announcement.saying(text));
        for online in self.roster.sessions() {
            online.info.mailbox.post(message.clone());
        }
    }

    pub(crate) fn addresses_of(&self, player: PlayerId) -> Vec<IpAddr> {
        self.roster.sessions_of(player).map(|(_, online)| online.info.address).collect()
    }

    /// The lock to hold while changing an online player's identity.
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
        self.invitations
            .pending()
            .challenges()
            .filter(|(host, _)| !blocked.contains(host))
            .map(|(_, challenge)| challenge)
    }

    pub(crate) fn tournaments_of(&self, player: PlayerId) -> impl Iterator<Item = &Arc<TournamentCard>> {
        self.listings.of(player)
    }

    /// The player's own, and then the other listed ones.
    pub(crate) fn tournaments_for(&self, player: PlayerId) -> Vec<Arc<TournamentCard>> {
        let own: Vec<_> = self.listings.of(player).collect();
        let others = self.listings.listed().filter(|card| !own.contains(card));
        own.iter().copied().chain(others).cloned().collect()
    }

    pub(crate) fn awake_table(&self, id: MatchId) -> Option<TableHandle> {
        self.matches.get(id)?.table.clone()
    }

    /// The hosts of the invitations that wait for this player.
    pub(crate) fn inviters_of(&self, player: PlayerId) -> Vec<Name> {
        self.invitations.pending().awaiting(player).map(|pending| pending.host.player.name.clone()).collect()
    }

    /// `None` for a match that is over, unless somebody is still at it.
    pub(crate) fn terms_of(&self, id: MatchId) -> Option<Terms> {
        self.matches.get(id).map(|open| open.setup.terms)
    }

    pub(crate) fn holds_seat(&self, player: PlayerId, id: MatchId) -> bool {
        self.matches.get(id).is_some_and(|open| open.holder(player).is_some())
    }

    /// Whether this code leads to a table that is waiting for players.
    pub(crate) fn is_open_table(&self, code: JoinCode) -> bool {
        self.invitations.pending().with_code(code).is_some()
    }

    /// What the open table with this code offers. `None` if its match has started.
    pub(crate) fn invitation_with_code(
        &self,
        code: JoinCode,
        visitor: PlayerId,
    ) -> Result<Option<Invitation>, Refusal> {
        let table = match self.invitations.open_table(code) {
            Err(_) if self.match_with_code(code).is_some() => return Ok(None),
            table => table?,
        };
        table.check_admits(&self.roster, visitor)?;
        Ok(Some(table.invitation()))
    }

    pub(crate) fn match_with_code(&self, code: JoinCode) -> Option<MatchId> {
        self.matches.with_join_code(code)
    }

    /// The match at whose table the player sits.
    pub(crate) fn current_match(&self, player: PlayerId) -> Option<MatchId> {
        let playing = |at| if let Location::Playing(id) = at { Some(id) } else { None };
        self.roster.sessions_of(player).rev().find_map(|(_, online)| playing(online.at))
    }

    /// The matches that can be watched, best first.
    pub(crate) fn live_matches(&self) -> impl Iterator<Item = LiveMatch> {
        self.matches.live().map(|open| LiveMatch {
            id: open.setup.id,
            terms: open.setup.terms,
            players: open.names_and_ratings(&self.roster).collect(),
            spectators: open.status.spectators,
        })
    }

    pub(crate) fn recent_results(&self) -> Vec<Arc<RecentResult>> {
        self.showcase.results()
    }

    /// The size of everything that the lobby keeps, under its name in `admin stats`.
    pub(crate) fn sizes(&self) -> Vec<(&'static str, u64)> {
        let sizes = [
            ("players_online", self.online()),
            ("sessions", self.roster.sessions().len()),
            ("invitations", self.invitations.pending().len()),
            ("seeks", self.seeks.all().len()),
            ("open_matches", self.matches.unfinished()),
            ("tables", self.matches.awake()),
            ("waiters", self.waiters.len()),
        ];
        sizes.into_iter().map(|(name, size)| (name, size as u64)).collect()
    }

    /// The lobby as everybody in it sees it.
    pub(super) fn snapshot(&self) -> Arc<LobbySnapshot> {
        let seek = |Seeker { session, wanted, .. }: &Seeker| {
            let player = &self.roster.identity(*session).ok()?.player;
            Some(Seek {
                name: player.name.clone(),
                wanted: *wanted,
                rating: player.rating(wanted.terms.game),
            })
        };
        let best_position =
            self.matches.live().next().and_then(|open| self.showcase.position_of(open.setup.id));
        // The order of seats would give away a toss that the players are still watching.
        let featured = best_position.filter(|position| position.toss.is_none()).cloned();
        let challenges = self.invitations.pending().challenges().map(|(_, challenge)| challenge);
        Arc::new(LobbySnapshot {
            people: self.roster.people().cloned().collect(),
            seeks: self.seeks.all().iter().filter_map(seek).take(SEEKS_SHOWN).collect(),
            challenges: challenges.take(SEEKS_SHOWN).collect(),
            tournaments: self.listings.listed().take(TOURNAMENTS_SHOWN).cloned().collect(),
            live: self.live_matches().take(LIVE_SHOWN).collect(),
            featured,
            recent: self.recent_results(),
            daily: self.daily.puzzle(self.news.snapshot().daily.as_ref()),
            ..LobbySnapshot::default()
        })
    }

    /// What concerns one player: their invitations, seek, tournaments and matches.
    pub(crate) fn agenda(&self, player: PlayerId) -> Arc<Agenda> {
        Arc::new(Agenda {
            invitations: self.invitations.pending().invitations_to(player).collect(),
            pending: self.invitations.pending().agreed_by(player).collect(),
            seeking: self.seeks.of(player).map(|seeker| seeker.wanted),
            blocked: self.blocked_by(player).to_vec(),
            tournaments: self.listings.of(player).cloned().collect(),
            matches: self.matches_of(player),
        })
    }
}
