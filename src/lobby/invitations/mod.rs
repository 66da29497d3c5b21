//! Making, answering and withdrawing invitations and open tables.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::changes::Changed;
use super::conduct::Approaches;
use super::pending::PendingMatches;
use super::pending_match::{Participant, PendingMatch, PendingSeat};
use super::{DeferredWrite, Location, OpenMatches, Roster, Walkouts};
use crate::config::Config;
use crate::mailbox::{Reply, SessionId};
use crate::protocol::{
    Answer, ErrorCode, Event, First, Identity, JoinCode, MatchId, Name, Notice, NoticeKind, PlayerId,
    Proposal, Refusal, SeatWish, Withdrawn, WithdrawnKind, WithdrawnReason, words,
};
use crate::scoresheet::Uptime;
use crate::store::{Letter, StoredInvitation};

/// How many invitations can wait for one player, from all senders together.
const MAX_INCOMING: usize = 50;
/// How long an open table waits for a browser to come back.
const RECONNECT_TIME: Duration = Duration::from_mins(5);

/// Owns the matches that wait for their players, and tells those players what becomes of them. It starts no match:
/// it hands a full one back to the lobby.
pub(super) struct Invitations {
    pending: PendingMatches,
    approaches: Approaches,
    /// What the store has yet to be told, in order.
    writes: Vec<DeferredWrite>,
}

/// What [`Invitations`] reads from the rest of the lobby to judge a request.
pub(super) struct Context<'a> {
    pub(super) roster: &'a Roster,
    pub(super) walkouts: &'a Walkouts,
    /// For the join codes that are in use.
    pub(super) matches: &'a OpenMatches,
    pub(super) config: Arc<Config>,
    pub(super) now: Uptime,
}

/// What a matchmaking request comes to, which decides who answers it.
pub(super) enum Step {
    /// The lobby answers at once.
    Answer(Answer),
    /// The answer waits until the invitation is stored.
    Save(Box<StoredInvitation>, Answer),
    /// Every seat is taken, and the new table answers. The invitation stays as it was until the match starts.
    Start(Box<PendingMatch>),
}

/// Why a pending match is called off.
enum Cancellation {
    Expired,
    ByHost,
    Declined { by: PlayerId, message: Option<String> },
}

impl Invitations {
    /// `first_wait` is the first cooldown for a player who keeps inviting somebody in vain.
    pub(super) fn new(first_wait: Duration) -> Self {
        Self {
            pending: PendingMatches::default(),
            approaches: Approaches::new(first_wait),
            writes: Vec::new(),
        }
    }

    pub(super) fn pending(&self) -> &PendingMatches {
        &self.pending
    }

    /// Offers a match to the invited players, or opens a table. `absent` holds the invited players' stored accounts.
    pub(super) fn propose(
        &mut self,
        context: &Context<'_>,
        session: SessionId,
        proposal: Proposal,
        absent: &[Identity],
    ) -> Result<Step, Refusal> {
        let mut invited = Vec::new();
        for wish in &proposal.seats {
            if let SeatWish::Invited(name) = wish {
                let invitee = find_invitee(context.roster, name, absent)?;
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
        self.check_host_has_room(context, pending.host_id())?;
        set_expiry(context, &mut pending)?;
        // Two players who invite each other to the same match have agreed to it.
        if let Some(mut theirs) = self.pending.crossing(&pending).cloned() {
            if theirs.proposal.first.is_some() || pending.proposal.first.is_some() {
                theirs.proposal.first = Some(First::Toss);
            }
            return self.take_seat(context, theirs, session);
        }
        self.publish(context, pending, session)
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
        let is_replaced = |old: &PendingMatch| {
            old.host_id() == host && pending.awaited().any(|invited| old.awaits(invited.id))
        };
        self.withdraw(context.roster, host, is_replaced);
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
    pub(super) fn accept(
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
    pub(super) fn open_table(&self, code: JoinCode) -> Result<PendingMatch, Refusal> {
        self.pending.with_code(code).cloned().ok_or_else(|| unknown_code(code))
    }

    /// Takes a seat at an open table.
    pub(super) fn join(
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
        if context.roster.blocked_by(table.host_id()).contains(&joiner) {
            return Err(ErrorCode::Unavailable.because("You cannot join that table."));
        }
        if table.proposal.rated == Some(true) && joiner.is_guest() {
            return Err(
                ErrorCode::KeyNeeded.because("That table is for a rated match, so you need an SSH key.")
            );
        }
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
    fn take_seat(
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
    pub(super) fn decline(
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
        self.withdraw_from(roster, id, player, message.filter(|_| host_listens));
        Ok(())
    }

    /// Takes the player out of those of their pending matches that `which` picks.
    pub(super) fn withdraw(
        &mut self,
        roster: &Roster,
        player: PlayerId,
        which: impl Fn(&PendingMatch) -> bool,
    ) {
        for id in self.pending.ids_of(player, which) {
            self.withdraw_from(roster, id, player, None);
        }
    }

    /// A player who came by the join code just frees their seat. Without the host or an invited player, the match
    /// is called off.
    fn withdraw_from(&mut self, roster: &Roster, id: MatchId, player: PlayerId, message: Option<String>) {
        let Some(mut pending) = self.pending.take(id) else { return };
        match pending.seat_of(player) {
            Some(seat) if pending.proposal.seats[seat] == SeatWish::Open => {
                pending.seats[seat] = PendingSeat::Open;
                self.pending.insert(pending);
            }
            Some(_) => self.call_off(roster, &pending, &Cancellation::Declined { by: player, message }),
            None => self.call_off(roster, &pending, &Cancellation::ByHost),
        }
    }

    /// Keeps a while the tables whose link this session has given out. A phone drops its connection just when its
    /// owner goes to another app to send that link.
    pub(super) fn keep_open_tables(&mut self, host: PlayerId, session: SessionId) {
        self.hand_over_open_tables(host, |from| from == Some(session), None, RECONNECT_TIME);
    }

    /// A browser that has come back hosts the tables that it had opened, for their whole `life` again. Its old
    /// connection may not have been found dead yet.
    pub(super) fn take_over_open_tables(&mut self, roster: &Roster, session: SessionId, life: Duration) {
        let reconnecting = |session| roster.session(session).ok().filter(|online| online.info.reconnects);
        if let Some(online) = reconnecting(session) {
            let is_left = |from: Option<SessionId>| from.is_none_or(|from| reconnecting(from).is_some());
            self.hand_over_open_tables(online.player, is_left, Some(session), life);
        }
    }

    fn hand_over_open_tables(
        &mut self,
        host: PlayerId,
        is_from: impl Fn(Option<SessionId>) -> bool,
        to: Option<SessionId>,
        life: Duration,
    ) {
        let is_wanted = |table: &PendingMatch| {
            let is_by_link = table.code.is_some() && !table.proposal.listed;
            is_by_link && table.host_id() == host && is_from(table.host.session)
        };
        for id in self.pending.ids_of(host, is_wanted) {
            if let Some(mut table) = self.pending.take(id) {
                table.host.session = to;
                table.expire_after(life);
                self.pending.insert(table);
            }
        }
    }

    /// Withdraws what an ended session had agreed to. If it was the player's last, invitations to them expire too.
    /// Lasting invitations stay.
    pub(super) fn session_ended(&mut self, roster: &Roster, player: PlayerId, session: SessionId) {
        self.withdraw(roster, player, |pending| {
            !pending.lasting && pending.participants().any(|seated| seated.session == Some(session))
        });
        if !roster.is_online(player) {
            for id in self.pending.ids_of(player, |pending| !pending.lasting && pending.awaits(player)) {
                if let Some(pending) = self.pending.take(id) {
                    self.expire(roster, &pending);
                }
            }
        }
    }

    /// Calls off the pending match whose time is up, if there is one.
    pub(super) fn expire_due(&mut self, roster: &Roster, now: Instant) {
        if let Some(pending) = self.pending.take_expired(now) {
            self.expire(roster, &pending);
        }
    }

    fn expire(&mut self, roster: &Roster, pending: &PendingMatch) {
        if let Some(code) = pending.code {
            roster.tell(
                pending.host_id(),
                NoticeKind::Info.saying(format!("Your open table {code} has closed.")),
            );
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
                Cancellation::Declined { .. } | Cancellation::ByHost => (WithdrawnReason::Cancelled, None),
            };
            let from = host.name.clone();
            let to = other.name.clone();
            let withdrawn =
                Withdrawn { from, to, kind: WithdrawnKind::Invite, reason, match_id: None, message };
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

    /// Sets a pending match aside while its match is being stored. Nobody is told.
    pub(super) fn take(&mut self, id: MatchId) -> Option<PendingMatch> {
        self.pending.take(id)
    }

    /// Adds a pending match without telling anybody: one from the store, or one whose match failed to start.
    pub(super) fn restore(&mut self, pending: PendingMatch) {
        self.pending.insert(pending);
    }

    pub(super) fn played_together(&mut self, players: &[PlayerId]) {
        self.approaches.forgive(players);
    }

    /// Finishes with an invitation whose match has started. `seated` are the players who were brought to its table.
    pub(super) fn used_up(&mut self, roster: &Roster, used: &PendingMatch, seated: &[PlayerId]) {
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

    /// Queues the invitation of a [`Step::Save`]. `reply` gets the answer once it is stored.
    pub(super) fn save(&mut self, invitation: Box<StoredInvitation>, answer: Answer, reply: Reply<Answer>) {
        self.writes.push(DeferredWrite::Save(invitation, answer, reply));
    }

    /// Has `reply` answered once everything that is queued so far has been stored.
    pub(super) fn confirm_writes(&mut self, reply: Reply<()>) {
        self.writes.push(DeferredWrite::Confirm(reply));
    }

    pub(super) fn take_writes(&mut self) -> Vec<DeferredWrite> {
        std::mem::take(&mut self.writes)
    }

    pub(super) fn rename(&mut self, player: PlayerId, name: &Name) {
        self.pending.rename(player, name);
    }

    pub(super) fn take_changed(&mut self) -> Vec<Changed> {
        self.pending.take_changed()
    }

    /// Whether the listed tables have changed since the last call.
    pub(super) fn take_listing_changed(&mut self) -> bool {
        self.pending.take_listing_changed()
    }
}

/// The player of this name. An account comes before a guest, and its live identity before its stored one.
fn find_invitee<'a>(
    roster: &'a Roster,
    name: &Name,
    absent: &'a [Identity],
) -> Result<&'a Identity, Refusal> {
    let stored_as = |name: &Name| absent.iter().find(|account| account.player.name.key() == name.key());
    let found = match stored_as(&name.set_apart()).or_else(|| stored_as(name)) {
        Some(stored) => Some(roster.player(stored.player.id).map_or(stored, |online| &*online.identity)),
        None => roster.named(name),
    };
    found.ok_or_else(|| {
        ErrorCode::NoSuchPlayer.because(format!("There is no player called {name}. To invite a friend who is new here, open a table and send them its line."))
    })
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

/// The answer for a session whose match still waits for other players.
fn waiting_answer(context: &Context<'_>, pending: &PendingMatch, session: SessionId) -> Answer {
    if let Some(code) = pending.code
        && pending.host.session == Some(session)
        && let Ok(host) = context.roster.session(session)
    {
        let server = &host.info.server;
        return Answer::Opened {
            code,
            line: server.join_line(code),
            url: server.join_url(code),
            loopback: server.loopback,
        };
    }
    let names: Vec<_> = pending.awaited().map(|player| player.name.as_str()).collect();
    let names = names.join(" and ");
    if pending.lasting {
        let life = words::duration(context.config.play.away_invitation_life());
        Answer::saying(format!("{names} is away. Your invitation will wait for {life}."))
    } else if names.is_empty() {
        Answer::saying("You have a seat. The match starts when the table is full.")
    } else {
        Answer::saying(format!("Waiting for {names} to accept."))
    }
}

pub(super) fn unknown_code(code: JoinCode) -> Refusal {
    ErrorCode::BadCode.because(format!(
        "No table has the code {code}. Perhaps it has closed. Ask your friend for a new code."
    ))
}

impl From<Letter> for Event {
    fn from(letter: Letter) -> Self {
        match letter {
            Letter::Withdrawn(withdrawn) => Self::Withdrawn(withdrawn),
            Letter::Notice(notice) => Self::Notice(notice),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::samples::{Visitor, identity, member};
    use super::*;
    use crate::games::GameKind;
    use crate::protocol::Terms;

    /// The parts of a lobby that invitations read, with ann and bob online.
    struct Surroundings {
        roster: Roster,
        walkouts: Walkouts,
        matches: OpenMatches,
    }

    impl Surroundings {
        fn new() -> (Self, [Visitor; 2]) {
            let mut roster = Roster::default();
            let visitors =
                [member(1, "ann"), member(2, "bob")].map(|player| Visitor::enter(&mut roster, player));
            (
                Self { roster, walkouts: Walkouts::new(Duration::ZERO), matches: OpenMatches::default() },
                visitors,
            )
        }

        fn context(&self) -> Context<'_> {
            let Self { roster, walkouts, matches } = self;
            Context { roster, walkouts, matches, config: Arc::default(), now: Uptime(0) }
        }
    }

    fn inviting(name: &str) -> Proposal {
        let seats = vec![SeatWish::Me { mark: None }, SeatWish::Invited(Name::trusted(name))];
        Proposal::new(Terms { clock: None, ..Terms::standard(GameKind::TicTacToe) }, seats)
    }

    #[test]
    fn an_accepted_invitation_stays_until_its_match_starts() {
        let (lobby, [ann, mut bob]) = Surroundings::new();
        let mut invitations = Invitations::new(Duration::ZERO);
        invitations.propose(&lobby.context(), ann.session, inviting("bob"), &[]).unwrap();
        assert!(matches!(&bob.events()[..], [Event::Invite(invitation)] if invitation.sender == ann.id));

        let Ok(Step::Start(full)) = invitations.accept(&lobby.context(), bob.session, None) else { panic!() };
        assert!(full.is_full());
        assert!(invitations.take(full.id).unwrap().awaits(bob.id));
    }

    #[test]
    fn a_declined_invitation_can_be_repeated_once_without_a_wait() {
        let (lobby, [ann, bob]) = Surroundings::new();
        let mut invitations = Invitations::new(Duration::from_secs(60));
        for _ in 0..2 {
            invitations.propose(&lobby.context(), ann.session, inviting("bob"), &[]).unwrap();
            invitations.decline(&lobby.roster, bob.id, None, None).unwrap();
        }
        let refusal = invitations.propose(&lobby.context(), ann.session, inviting("bob"), &[]).err().unwrap();
        assert_eq!(refusal.code, ErrorCode::NotYet);
    }

    #[test]
    fn only_a_lasting_invitation_outlives_its_session_and_its_expiry_leaves_letters() {
        let (mut lobby, [ann, _bob]) = Surroundings::new();
        let mut invitations = Invitations::new(Duration::ZERO);
        let away = [identity(member(3, "cleo"))];
        invitations.propose(&lobby.context(), ann.session, inviting("bob"), &[]).unwrap();
        let step = invitations.propose(&lobby.context(), ann.session, inviting("cleo"), &away);
        assert!(matches!(step, Ok(Step::Save(..))));

        lobby.roster.remove(ann.session);
        invitations.session_ended(&lobby.roster, ann.id, ann.session);
        assert_eq!(invitations.pending().len(), 1);
        assert!(invitations.take_writes().is_empty());

        invitations.expire_due(&lobby.roster, invitations.pending().due().unwrap());
        let writes = invitations.take_writes();
        assert!(matches!(
            writes[..],
            [DeferredWrite::Post(..), DeferredWrite::Post(..), DeferredWrite::Remove(_)]
        ));
    }
}
