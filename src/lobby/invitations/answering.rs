//! Accepting or declining an invitation, and joining an open table.

use super::ending::Cancellation;
use super::{Context, Invitations, Step, unknown_code, waiting_answer};
use crate::lobby::pending_match::{Participant, PendingMatch, PendingSeat};
use crate::lobby::{Location, Roster};
use crate::mailbox::SessionId;
use crate::protocol::{ErrorCode, JoinCode, Name, NoticeKind, PlayerId, Refusal};

impl Invitations {
    /// The player's invitation from this host or, without a name, their only one.
    fn invitation_from(&self, player: PlayerId, from: Option<&Name>) -> Result<&PendingMatch, Refusal> {
        let mut invitations = self.pending.awaiting(player);
        let found = match from {
            Some(name) => invitations
                .find(|pending| pending.host.player.name.key() == name.key())
                .ok_or_else(|| format!("You have no invitation from {name}.")),
            None => match (invitations.next(), invitations.next()) {
                (Some(only), None) => Ok(only),
                (None, _) => Err("You have no invitation.".to_owned()),
                _ => Err("You have several invitations. Say whose you mean, as in: accept NAME".to_owned()),
            },
        };
        found.map_err(|why| ErrorCode::NoInvitation.because(why))
    }

    /// This never accepts an offer at a table. Otherwise a player whose invitation had just expired could agree to
    /// a draw by mistake.
    pub(in crate::lobby) fn accept(
        &mut self,
        context: &Context<'_>,
        session: SessionId,
        from: Option<&Name>,
    ) -> Result<Step, Refusal> {
        let online = context.roster.session(session)?;
        let invitation = self.invitation_from(online.player, from).map_err(|mut refusal| {
            if from.is_none() && online.at != Location::Lobby {
                refusal.message += " To accept an offer at the table, type offer-draw or rematch.";
            }
            refusal
        })?;
        self.take_seat(context, invitation.clone(), session)
    }

    /// A copy of the open table that has this code, to pass to [`Self::join`].
    pub(in crate::lobby) fn open_table(&self, code: JoinCode) -> Result<PendingMatch, Refusal> {
        self.pending.with_code(code).cloned().ok_or_else(|| unknown_code(code))
    }

    /// Takes a seat at an open table.
    pub(in crate::lobby) fn join(
        &mut self,
        context: &Context<'_>,
        session: SessionId,
        table: PendingMatch,
    ) -> Result<Step, Refusal> {
        let online = context.roster.session(session)?;
        let joiner = online.player;
        if table.participants().any(|seated| seated.player.id == joiner) {
            return Err(ErrorCode::NotAllowed.because(format!(
                "You already have a seat at that table. To take the other one yourself, join as a guest: {}",
                online.info.server.line_as("guest")
            )));
        }
        table.check_admits(context.roster, joiner)?;
        if table.proposal.listed {
            context.walkouts.check(joiner)?;
        }
        // The host gets a notice for every seat but the last, so sitting down again and again could pester them.
        if table.unfilled_seats() > 1 {
            self.approaches.check(joiner, &table.host.player)?;
            self.approaches.record(joiner, table.host_id());
        }
        self.take_seat(context, table, session)
    }

    /// `pending` is a copy, so that a refusal leaves the original as it was.
    pub(super) fn take_seat(
        &mut self,
        context: &Context<'_>,
        mut pending: PendingMatch,
        session: SessionId,
    ) -> Result<Step, Refusal> {
        let newcomer = Participant::of(context.roster, session)?;
        let Some(seat) = pending.seat_of(newcomer.player.id).or(pending.open_seat()) else {
            let why = "The seats are kept for other players. You can watch when the match starts.";
            return Err(ErrorCode::Unavailable.because(why));
        };
        let notice = NoticeKind::Info.saying(format!("{} has taken a seat.", newcomer.player.name));
        pending.seats[seat] = PendingSeat::Taken(newcomer);
        if pending.is_full() {
            return Ok(Step::Start(Box::new(pending)));
        }
        context.roster.tell(pending.host_id(), notice);
        let answer = waiting_answer(context, &pending, session);
        self.pending.take(pending.id);
        self.pending.insert(pending);
        Ok(Step::Answer(answer))
    }

    /// The message reaches the host only if they are here and have not blocked its sender.
    pub(in crate::lobby) fn decline(
        &mut self,
        roster: &Roster,
        player: PlayerId,
        from: Option<&Name>,
        message: Option<String>,
    ) -> Result<(), Refusal> {
        let invitation = self.invitation_from(player, from)?;
        let id = invitation.id;
        let host = invitation.host_id();
        self.approaches.record(host, player);
        let host_listens = roster.is_online(host) && !roster.blocked_by(host).contains(&player);
        let declined = Cancellation::Declined { by: player, message: message.filter(|_| host_listens) };
        self.withdraw_from(roster, id, player, &declined);
        Ok(())
    }
}
