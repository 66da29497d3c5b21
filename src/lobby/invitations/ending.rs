//! How an invitation or an open table ends: it is withdrawn, it expires, or its match starts.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::Invitations;
use crate::lobby::pending_match::{Heir, PendingMatch, PendingSeat};
use crate::lobby::{DeferredWrite, Kick, Roster};
use crate::mailbox::SessionId;
use crate::protocol::{
    MatchId, Notice, NoticeKind, PlayerId, SeatWish, Withdrawn, WithdrawnKind, WithdrawnReason, words,
};
use crate::store::Letter;

/// Why a pending match is called off.
pub(super) enum Cancellation {
    Expired,
    /// The host or an invited player has dropped out, without turning anybody down.
    DroppedOut,
    /// The host has made a new one, which invites these players.
    Replaced(Vec<PlayerId>),
    Declined {
        by: PlayerId,
        message: Option<String>,
    },
}

impl Invitations {
    /// Takes the player out of those of their pending matches that `which` picks.
    pub(in crate::lobby) fn withdraw(
        &mut self,
        roster: &Roster,
        player: PlayerId,
        which: impl Fn(&PendingMatch) -> bool,
    ) {
        for id in self.pending.ids_of(player, which) {
            self.withdraw_from(roster, id, player, &Cancellation::DroppedOut);
        }
    }

    /// Takes the player out of all the pending matches of this host.
    pub(in crate::lobby) fn turn_down(&mut self, roster: &Roster, player: PlayerId, host: PlayerId) {
        for id in self.pending.ids_of(player, |pending| pending.host_id() == host) {
            self.withdraw_from(roster, id, player, &Cancellation::Declined { by: player, message: None });
        }
    }

    /// Calls off the host's earlier invitations to any player whom `new` invites.
    pub(super) fn make_way_for(&mut self, roster: &Roster, new: &PendingMatch) {
        let host = new.host_id();
        let invited: Vec<_> = new.awaited().map(|player| player.id).collect();
        let is_replaced =
            |old: &PendingMatch| old.host_id() == host && invited.iter().any(|player| old.awaits(*player));
        for id in self.pending.ids_of(host, is_replaced) {
            if let Some(old) = self.pending.take(id) {
                self.call_off(roster, &old, &Cancellation::Replaced(invited.clone()));
            }
        }
    }

    /// A player who came by the join code just frees their seat. Without the host or an invited player, the match
    /// is called off.
    pub(super) fn withdraw_from(
        &mut self,
        roster: &Roster,
        id: MatchId,
        player: PlayerId,
        why: &Cancellation,
    ) {
        let Some(mut pending) = self.pending.take(id) else { return };
        match pending.seat_of(player) {
            Some(seat) if pending.proposal.seats[seat] == SeatWish::Open => {
                pending.seats[seat] = PendingSeat::Open;
                self.pending.insert(pending);
            }
            _ => self.call_off(roster, &pending, why),
        }
    }

    /// Moves those of the host's unlisted open tables whose session `is_from` picks, and keeps them for `life` from now.
    pub(in crate::lobby) fn hand_over_open_tables(
        &mut self,
        host: PlayerId,
        is_from: impl Fn(Option<SessionId>) -> bool,
        to: &Heir,
        life: Duration,
    ) {
        let is_wanted = |table: &PendingMatch| {
            let is_by_link = table.code.is_some() && !table.proposal.listed;
            is_by_link && table.host_id() == host && is_from(table.host.session)
        };
        for id in self.pending.ids_of(host, is_wanted) {
            if let Some(mut table) = self.pending.take(id) {
                match to {
                    Heir::Session(session) => {
                        table.host.session = Some(*session);
                        table.lost_session = None;
                    }
                    Heir::Nobody(lost) => {
                        table.host.session = None;
                        table.lost_session = Some(Arc::clone(lost));
                    }
                }
                table.expire_after(life);
                self.pending.insert(table);
            }
        }
    }

    /// Closes the tables that wait for a host whose lost session the kick covers. Returns how many.
    pub(in crate::lobby) fn close_waiting_tables(&mut self, roster: &Roster, kick: &Kick) -> usize {
        let is_covered = |table: &&PendingMatch| {
            table.lost_session.as_ref().is_some_and(|lost| kick.covers(lost.id, table.host_id(), &lost.info))
        };
        let covered: Vec<_> =
            self.pending.all().filter(is_covered).map(|table| (table.id, table.host_id())).collect();
        for &(id, host) in &covered {
            self.withdraw_from(roster, id, host, &Cancellation::DroppedOut);
        }
        covered.len()
    }

    /// Withdraws what an ended session had agreed to. If it was the player's last, invitations to them expire too.
    /// Lasting invitations stay.
    pub(in crate::lobby) fn session_ended(&mut self, roster: &Roster, player: PlayerId, session: SessionId) {
        self.withdraw(roster, player, |pending| {
            !pending.lasting && pending.participants().any(|seated| seated.session == Some(session))
        });
        if !roster.is_online(player) {
            for id in self.pending.ids_of(player, |pending| !pending.lasting && pending.awaits(player)) {
                if let Some(pending) = self.pending.take(id) {
                    if let Some(gone) = pending.awaited().find(|invited| invited.id == player) {
                        let news = format!("{} has left the server.", gone.name);
                        for other in pending.everybody().filter(|other| *other != player) {
                            roster.tell(other, NoticeKind::Info.saying(&news));
                        }
                    }
                    self.expire(roster, &pending);
                }
            }
        }
    }

    /// Calls off the pending match whose time is up, if there is one.
    pub(in crate::lobby) fn expire_due(&mut self, roster: &Roster, now: Instant) {
        if let Some(pending) = self.pending.take_expired(now) {
            self.expire(roster, &pending);
        }
    }

    fn expire(&mut self, roster: &Roster, pending: &PendingMatch) {
        if let Some(code) = pending.code {
            let text = words::table_closed(code);
            let letter =
                Letter::Notice(Notice { kind: NoticeKind::Info, text, match_id: None, paused: None });
            if roster.is_online(pending.host_id()) {
                roster.tell(pending.host_id(), letter.into());
            } else {
                self.writes.push(DeferredWrite::Post(pending.host_id(), letter));
            }
        }
        self.call_off(roster, pending, &Cancellation::Expired);
    }

    /// Tells both sides of each invitation. If one player declined, the others hear that theirs was cancelled.
    fn call_off(&mut self, roster: &Roster, pending: &PendingMatch, why: &Cancellation) {
        let host = &pending.host.player;
        for other in pending.others() {
            let (reason, message) = match why {
                Cancellation::Expired => (WithdrawnReason::Expired, None),
                Cancellation::Declined { by, message } if *by == other.id => {
                    (WithdrawnReason::Declined, message.clone())
                }
                Cancellation::Declined { .. } | Cancellation::DroppedOut | Cancellation::Replaced(_) => {
                    (WithdrawnReason::Cancelled, None)
                }
            };
            let withdrawn = Withdrawn {
                from: host.name.clone(),
                to: other.name.clone(),
                kind: WithdrawnKind::Invite,
                reason,
                match_id: None,
                message,
                is_replaced: matches!(why, Cancellation::Replaced(invited) if invited.contains(&other.id)),
            };
            for recipient in [host.id, other.id] {
                self.deliver(roster, pending, recipient, Letter::Withdrawn(withdrawn.clone()));
            }
        }
        if pending.lasting {
            self.writes.push(DeferredWrite::Remove(pending.id));
        }
    }

    /// Tells a player at once if they are here. If not, a letter about a lasting invitation is stored for them.
    fn deliver(&mut self, roster: &Roster, about: &PendingMatch, player: PlayerId, letter: Letter) {
        if roster.is_online(player) {
            roster.tell(player, letter.into());
        } else if let Some(account) = player.with_key().filter(|_| about.lasting) {
            self.writes.push(DeferredWrite::Post(account, letter));
        }
    }

    /// Finishes with an invitation whose match has started. `seated` are the players who were brought to its table.
    pub(in crate::lobby) fn used_up(&mut self, roster: &Roster, used: &PendingMatch, seated: &[PlayerId]) {
        if !used.lasting {
            return;
        }
        let id = used.id;
        // The match's own transaction has removed the stored invitation, unless saving it was still queued.
        self.writes.push(DeferredWrite::Remove(id));
        if !seated.contains(&used.host_id()) {
            let names = words::list(used.others().map(|other| &other.name), "and");
            let terms = words::terms(&used.proposal.terms);
            let text = format!("{names} accepted your invitation to {terms}. To play: resume {id}");
            let notice = Notice { kind: NoticeKind::Info, text, match_id: Some(id), paused: None };
            self.deliver(roster, used, used.host_id(), Letter::Notice(notice));
        }
    }
}
