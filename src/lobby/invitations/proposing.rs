//! Making an invitation, or opening a table.

use super::{Context, Invitations, Step, waiting_answer};
use crate::games::GameKind;
use crate::lobby::pending_match::{Participant, PendingMatch};
use crate::lobby::{OpenMatches, Roster};
use crate::mailbox::SessionId;
use crate::protocol::{
    ErrorCode, Event, First, Identity, JoinCode, Name, PlayerId, Proposal, Refusal, SeatWish,
};

/// How many invitations can wait for one player, from all senders together.
const MAX_INCOMING: usize = 50;

impl Invitations {
    /// Offers a match to the invited players, or opens a table. `absent` holds the invited players' stored accounts.
    pub(in crate::lobby) fn propose(
        &mut self,
        context: &Context<'_>,
        session: SessionId,
        proposal: Proposal,
        absent: &[Identity],
    ) -> Result<Step, Refusal> {
        let mut invited = Vec::new();
        for wish in &proposal.seats {
            if let SeatWish::Invited(name) = wish {
                let invitee = find_invitee(context.roster, name, absent)
                    .ok_or_else(|| no_such_invitee(name, proposal.terms.game))?;
                self.check_may_invite(context, session, invitee)?;
                invited.push(invitee.player.clone());
            }
        }
        let mut pending = PendingMatch::new(proposal, Participant::of(context.roster, session)?, invited);
        if pending.proposal.rated == Some(true) && !pending.proposal.terms.is_rated() {
            let why = "A rated match needs two players with SSH keys. Leave out --rated.";
            return Err(ErrorCode::NotAllowed.because(why));
        }
        if pending.is_full() {
            return Ok(Step::Start(Box::new(pending)));
        }
        if let Some(table) = self.same_table(context.roster, &pending) {
            return Ok(Step::Answer(waiting_answer(context, table, session)));
        }
        self.check_host_has_room(context, pending.host_id())?;
        set_expiry(context, &mut pending)?;
        // Two players who invite each other to the same match have agreed to it. If they differ on who starts, a coin
        // decides.
        if let Some(mut theirs) = self.pending.crossing(&pending).cloned() {
            if theirs.chosen_starter() != pending.chosen_starter() {
                theirs.proposal.first = Some(First::Toss);
            }
            return self.take_seat(context, theirs, session);
        }
        self.publish(context, pending, session)
    }

    /// A table like `new` that its session hosts already. A person who repeats the command, as after a lost connection,
    /// means that one. A program may want several.
    fn same_table(&self, roster: &Roster, new: &PendingMatch) -> Option<&PendingMatch> {
        let session = new.host.session?;
        let host = roster.person_at(session)?;
        let is_same = |old: &&PendingMatch| {
            old.code.is_some() && old.host.session == Some(session) && old.proposal == new.proposal
        };
        self.pending.of(host).find(is_same)
    }

    fn check_may_invite(
        &self,
        context: &Context<'_>,
        session: SessionId,
        invitee: &Identity,
    ) -> Result<(), Refusal> {
        let host = context.roster.session(session)?;
        let name = &invitee.player.name;
        if invitee.player.id == host.player {
            let mut why = "You cannot invite yourself.".to_owned();
            if context.config.access.admits_guests() {
                why += " For a second player, run in another terminal: ";
                why += &host.info.server.line_as("guest");
            }
            return Err(ErrorCode::NotAllowed.because(why));
        }
        // Both get the same words, so that a player cannot find out that they are blocked.
        if !invitee.settings.invitations.is_on() || invitee.blocked.contains(&host.player) {
            return Err(
                ErrorCode::Unavailable.because(format!("{name} does not want invitations right now."))
            );
        }
        if self.pending.awaiting(invitee.player.id).count() >= MAX_INCOMING {
            return Err(ErrorCode::Unavailable.because(format!("{name} has too many invitations waiting.")));
        }
        Ok(())
    }

    fn check_host_has_room(&self, context: &Context<'_>, host: PlayerId) -> Result<(), Refusal> {
        let most = context.config.limits.invitations_per_player;
        let hosted = self.pending.of(host).filter(|pending| pending.host_id() == host).count();
        if hosted < most {
            return Ok(());
        }
        let why = format!(
            "You have {most} invitations and open tables, which is the limit. To take them back, type: cancel"
        );
        Err(ErrorCode::LimitReached.because(why))
    }

    /// Sends a new pending match's invitations, and gives it a join code if it has an open seat. It replaces the
    /// host's earlier invitations to the same players.
    fn publish(
        &mut self,
        context: &Context<'_>,
        mut pending: PendingMatch,
        session: SessionId,
    ) -> Result<Step, Refusal> {
        let host = pending.host_id();
        for invited in pending.awaited() {
            self.approaches.check(host, invited)?;
        }
        if pending.proposal.listed {
            context.walkouts.check(host)?;
        }
        self.make_way_for(context.roster, &pending);
        if pending.open_seat().is_some() {
            pending.code = self.unused_code(context.matches);
        }
        for invited in pending.awaited() {
            self.approaches.record(host, invited.id);
            context.roster.tell(invited.id, Event::Invite(pending.invitation()));
        }
        let answer = waiting_answer(context, &pending, session);
        let to_store = pending.to_store(context.now);
        self.pending.insert(pending);
        Ok(match to_store {
            Some(invitation) => Step::Save(Box::new(invitation), answer),
            None => Step::Answer(answer),
        })
    }

    fn unused_code(&self, matches: &OpenMatches) -> Option<JoinCode> {
        let is_unused = |code: &JoinCode| {
            self.pending.with_code(*code).is_none() && matches.with_join_code(*code).is_none()
        };
        std::iter::repeat_with(JoinCode::random).find(is_unused)
    }
}

/// The player of this name. An account comes before a guest, and its live identity before its stored one.
fn find_invitee<'a>(roster: &'a Roster, name: &Name, absent: &'a [Identity]) -> Option<&'a Identity> {
    let stored_as = |name: &Name| absent.iter().find(|account| account.player.name.key() == name.key());
    match stored_as(&name.set_apart()).or_else(|| stored_as(name)) {
        Some(stored) => Some(roster.player(stored.player.id).map_or(stored, |online| &*online.identity)),
        None => roster.named(name),
    }
}

fn no_such_invitee(name: &Name, game: GameKind) -> Refusal {
    ErrorCode::NoSuchPlayer.because(format!(
        "There is no player called {name} here, and none with a key. For a new friend or an absent guest, \
         type /open {game} and send them its line."
    ))
}

/// Decides how long the match waits for its players. An invitation to somebody who is away becomes a lasting one.
fn set_expiry(context: &Context<'_>, pending: &mut PendingMatch) -> Result<(), Refusal> {
    let away = pending.awaited().find(|invited| !context.roster.is_online(invited.id));
    if let Some(away) = away
        && let Some(obstacle) = obstacle_to_lasting(pending)
    {
        return Err(ErrorCode::Unavailable.because(format!("{} is away, and {obstacle}.", away.name)));
    }
    pending.lasting = away.is_some();
    let play = &context.config.play;
    let life = match pending.awaited().next() {
        Some(_) if pending.lasting => play.away_invitation_life(),
        Some(_) => play.invitation_life(),
        None => play.open_table_life(),
    };
    pending.expire_after(life);
    Ok(())
}

/// Why this invitation could not wait for somebody who is away.
fn obstacle_to_lasting(pending: &PendingMatch) -> Option<&'static str> {
    if pending.host_id().is_guest() {
        Some("a guest can only invite people who are here")
    } else if pending.proposal.terms.clock.is_some() {
        Some("a match with a clock needs both players to be here")
    } else if pending.unfilled_seats() > 1 {
        Some("a match for three or four needs everybody to be here")
    } else {
        None
    }
}
