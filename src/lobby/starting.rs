//! The one way in which a match starts.
//!
//! A start takes a commit, for which the lobby does not wait. Until the table reports, nothing is withdrawn and
//! nobody is told, so a start that fails leaves everything as it was.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::changes::PlayerIndex;
use super::open_matches::SeatHolder;
use super::pending::{Participant, PendingMatch};
use super::writes::DeferredWrite;
use super::{LobbyState, Location};
use crate::mailbox::{Reply, SessionId};
use crate::pool::Asker;
use crate::protocol::{Answer, ErrorCode, MatchId, Notice, NoticeKind, PlayerId, Refusal, words};
use crate::scoresheet::{Origin, Owner, Setup};
use crate::store::Letter;
use crate::table::{self, Rematch, Seating, Series, SessionAtTable, TableHandle};

/// How long a player is left to look at the end of a timed match before a quick match takes them.
pub(super) const RESULT_READING_TIME: Duration = Duration::from_secs(4);

pub(super) struct NewMatch {
    /// Its terms, seats, stakes and origin.
    pub(super) setup: Setup,
    pub(super) series: Series,
    pub(super) holders: Vec<SeatHolder>,
    /// The sessions to bring to the table, if any. Those of players who hold no seat come to watch.
    pub(super) sessions: Vec<SessionId>,
    /// The session whose command starts it, if any.
    pub(super) asker: Option<SessionId>,
    /// The invitation or open table that it uses up.
    pub(super) uses: Option<MatchId>,
}

/// Matches that are being stored, and players for whom none may start.
#[derive(Default)]
pub(super) struct Starts {
    storing: HashMap<MatchId, Start>,
    /// Only matches between people.
    by_player: PlayerIndex,
    /// Once for each [`Frozen`](super::handle::Frozen).
    frozen: Vec<PlayerId>,
}

struct Start {
    /// The players of a match between people.
    players: Vec<PlayerId>,
    /// Those of them who are brought to the table.
    brought: Vec<PlayerId>,
    origin: Origin,
    used: Option<PendingMatch>,
}

impl Starts {
    pub(super) fn is_starting(&self, player: PlayerId) -> bool {
        !self.by_player.of(player).is_empty()
    }

    pub(super) fn is_frozen(&self, player: PlayerId) -> bool {
        self.frozen.contains(&player)
    }

    pub(super) fn unfreeze(&mut self, player: PlayerId) {
        if let Some(index) = self.frozen.iter().position(|it| *it == player) {
            self.frozen.swap_remove(index);
        }
    }

    fn begin(&mut self, id: MatchId, start: Start) {
        start.players.iter().for_each(|player| self.by_player.add(*player, id));
        self.storing.insert(id, start);
    }

    fn end(&mut self, id: MatchId) -> Option<Start> {
        let start = self.storing.remove(&id)?;
        start.players.iter().for_each(|player| self.by_player.remove(*player, id));
        Some(start)
    }
}

impl LobbyState {
    /// The new table answers `reply`, once the match is stored and its sessions are seated.
    pub(super) fn start_match(&mut self, new: NewMatch, reply: Reply<Answer>) {
        if let Some(holder) = new.holders.iter().find(|holder| self.starts.is_frozen(holder.player)) {
            let why = format!("{} is leaving, so that match cannot start.", new.setup.name_of(holder.owner));
            return self.answer(reply, |_| Err(ErrorCode::Unavailable.because(why)));
        }
        let sessions = self.sessions_to_seat(&new);
        let NewMatch { setup, series, holders, asker, uses, .. } = new;
        let players: Vec<_> =
            holders.iter().map(|holder| holder.player).filter(|_| !setup.is_solo()).collect();
        let comes = |player: &PlayerId| {
            sessions.iter().any(|it| it.identity.player.id == *player && it.seating != Seating::Following)
        };
        let brought = players.iter().copied().filter(comes).collect();
        let used = uses.and_then(|id| self.pending.take(id));
        self.starts.begin(setup.id, Start { players, brought, origin: setup.origin, used });

        let network = asker.and_then(|asker| self.roster.session(asker).ok()?.info.network);
        let open = self.matches.insert(Arc::new(setup.clone()), holders, network, self.services.store.now());
        open.table = Some(table::open(&self.services, setup, series, sessions, reply));
    }

    fn sessions_to_seat(&self, new: &NewMatch) -> Vec<SessionAtTable> {
        let seating = |session| if Some(session) == new.asker { Seating::Asked } else { Seating::Brought };
        let brought = new.sessions.iter().map(|session| (*session, seating(*session)));
        let following = (new.holders.iter())
            .flat_map(|holder| self.roster.sessions_of(holder.player))
            .filter(|(session, online)| online.follows && !new.sessions.contains(session))
            .map(|(session, _)| (session, Seating::Following));
        let at_table = |(session, seating)| {
            let online = self.roster.session(session).ok()?;
            let identity = self.roster.identity(session).ok()?;
            Some(SessionAtTable {
                session,
                mailbox: online.info.mailbox.clone(),
                identity: Arc::clone(identity),
                owner: new.holders.iter().find(|holder| holder.player == online.player).map(|it| it.owner),
                asker: Asker::player(online.player, online.info.network),
                pace: online.info.wants.pace,
                seating,
            })
        };
        brought.chain(following).filter_map(at_table).collect()
    }

    pub(super) fn match_stored(&mut self, id: MatchId) {
        let Some(Start { players, brought, origin, used }) = self.starts.end(id) else { return };
        self.conduct.played_together(&players);
        for player in players {
            // Whoever follows their matches plays many at once, and keeps their other invitations.
            if brought.contains(&player) && !self.roster.follows(player) {
                self.withdraw(player, |it| !it.lasting);
            } else if origin == Origin::QuickMatch {
                self.seeks.remove(player);
            } else if origin == Origin::Tournament && !self.roster.follows(player) {
                self.tell_of_pairing(player, id);
            }
        }
        let Some(used) = used.filter(|used| used.lasting) else { return };
        // The match's own transaction removed the invitation, unless saving it was still queued.
        self.writes.push(DeferredWrite::Remove(id));
        if !brought.contains(&used.host.player.id) {
            let names = words::list(used.others().map(|other| &other.name), "and");
            let terms = words::terms(&used.proposal.terms);
            let text = format!("{names} accepted your invitation to {terms}. To play: resume {id}");
            let notice = Notice { kind: NoticeKind::Info, text, match_id: Some(id) };
            self.deliver(used.host.player.id, Letter::Notice(notice), true);
        }
    }

    pub(super) fn match_not_stored(&mut self, id: MatchId) {
        self.matches.discard(id);
        let Some(used) = self.starts.end(id).and_then(|start| start.used) else { return };
        let sessions = used.participants().filter_map(|it| Some((it.player.id, it.session?)));
        let ended: Vec<_> = sessions.filter(|(_, session)| self.roster.session(*session).is_err()).collect();
        self.pending.insert(used);
        ended.into_iter().for_each(|(player, session)| self.withdraw_absent(player, session));
    }

    /// The match that a full `pending` comes to.
    pub(super) fn new_match(&self, pending: &PendingMatch, asker: Option<SessionId>) -> NewMatch {
        let usual_mark = |player| self.roster.player(player)?.identity.settings.mark.clone();
        let setup = pending.line_up(usual_mark);
        let picked_marks = pending.new_seats(usual_mark).iter().any(|new_seat| new_seat.mark.is_some());
        let session_of = |participant: &Participant| {
            if !pending.lasting || participant.session == asker {
                return participant.session;
            }
            // An invitation made long ago is no reason to take its maker from another table.
            let idle =
                self.roster.sessions_of(participant.player.id).filter(|(_, it)| it.at == Location::Lobby);
            idle.map(|(session, _)| session).max_by_key(|session| Some(*session) == participant.session)
        };
        NewMatch {
            series: Series::new(&setup).with_picked_marks(picked_marks),
            setup,
            holders: pending.participants().map(|it| SeatHolder::new(it.player.id, it.owner)).collect(),
            sessions: pending.participants().filter_map(session_of).collect(),
            asker,
            uses: None,
        }
    }

    pub(super) fn start_rematch(&mut self, old: MatchId, rematch: Rematch, reply: Reply<Answer>) {
        let Rematch { setup, series, mut sessions, asker } = rematch;
        if let Err(refusal) = self.check_room_for_match(asker) {
            return self.answer(reply, |_| Err(refusal));
        }
        let holders = (self.matches.get(old).into_iter().flat_map(|open| &open.holders))
            .filter(|holder| !holder.player.is_guest() || self.roster.player(holder.player).is_some())
            .map(|holder| SeatHolder::new(holder.player, holder.owner))
            .collect();
        // Anybody who has gone to another table in the meantime stays there. An asker who does not follow is
        // at the table, though word of that may still be queued behind this report.
        sessions.retain(|&session| {
            (self.roster.session(session))
                .is_ok_and(|it| it.at.table() == Some(old) || (session == asker && !it.follows))
        });
        self.start_match(
            NewMatch { setup, series, holders, sessions, asker: Some(asker), uses: None },
            reply,
        );
    }

    pub(super) fn check_room_for_match(&self, session: SessionId) -> Result<(), Refusal> {
        let limits = &self.services.config.get().limits;
        let online = self.roster.session(session)?;
        let own = limits.open_matches_per_player;
        let nearby = limits.open_matches_per_address;
        let why = if self.matches.of(online.player).filter(|it| !it.setup.is_binding()).count() >= own {
            format!("You have {own} open matches, the limit. Finish or resign one first; see: matches")
        } else if online.info.network.is_some_and(|network| self.matches.begun_from(network) >= nearby) {
            format!("Your address has {nearby} open matches, the limit. Finish or resign one first.")
        } else {
            return self.check_room_on_server();
        };
        Err(ErrorCode::LimitReached.because(why))
    }

    pub(super) fn check_room_on_server(&self) -> Result<(), Refusal> {
        let most = self.services.config.get().limits.open_matches;
        if self.matches.unfinished() + self.pending.len() < most {
            return Ok(());
        }
        Err(ErrorCode::LimitReached
            .because(format!("The server has {most} open matches, the limit. Try again later.")))
    }

    /// Whether those who agreed earlier are still free to play, now that `asker` fills the last seat.
    pub(super) fn check_all_can_come(&self, pending: &PendingMatch, asker: SessionId) -> Result<(), Refusal> {
        for Participant { player, session, .. } in pending.participants() {
            let Some(session) = session.filter(|session| *session != asker && !pending.lasting) else {
                continue;
            };
            if self.roster.session(session).is_ok_and(|online| online.follows) {
                continue;
            }
            if self.starts.is_starting(player.id) {
                return Err(
                    ErrorCode::Unavailable.because(format!("{} is starting another match.", player.name))
                );
            }
            // They would stay at their table, and their new clock would run without them.
            if pending.proposal.terms.clock.is_some() && self.is_in_timed_match(session, Duration::ZERO) {
                let why = format!("{} is in a timed match. Try again when it is over.", player.name);
                return Err(ErrorCode::NotYet.because(why));
            }
        }
        Ok(())
    }

    /// Whether the session is playing people against the clock, or was until less than `grace` ago.
    pub(super) fn is_in_timed_match(&self, session: SessionId, grace: Duration) -> bool {
        let Ok(Location::Playing(id)) = self.roster.session(session).map(|online| online.at) else {
            return false;
        };
        self.matches.get(id).is_some_and(|open| {
            open.setup.is_timed_between_people() && open.ended.is_none_or(|ended| ended.elapsed() < grace)
        })
    }

    pub(super) fn freeze(&mut self, player: PlayerId) -> Vec<(TableHandle, Owner)> {
        self.starts.frozen.push(player);
        let seats: Vec<_> = self
            .matches
            .of(player)
            .filter_map(|open| Some((open.setup.id, open.holder(player)?.owner)))
            .collect();
        seats
            .into_iter()
            .filter_map(|(id, owner)| Some((self.matches.wake(id, &self.services)?, owner)))
            .collect()
    }
}
