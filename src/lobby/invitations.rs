//! Making, answering and withdrawing invitations and open tables.

use super::finding::unknown_code;
use super::pending::{Participant, PendingMatch, PendingSeat};
use super::starting::NewMatch;
use super::writes::DeferredWrite;
use super::{LobbyState, Location, Step};
use crate::mailbox::SessionId;
use crate::protocol::{
    Answer, ErrorCode, Event, First, Identity, JoinCode, MatchId, Name, NoticeKind, Player, PlayerId,
    Proposal, Refusal, SeatWish, Withdrawn, WithdrawnKind, WithdrawnReason, words,
};
use crate::store::Letter;

/// More waiting invitations than this would be a flood, whoever sends them.
const MOST_INCOMING: usize = 50;

impl LobbyState {
    pub(super) fn propose(
        &mut self,
        session: SessionId,
        proposal: Proposal,
        absent: &[Identity],
    ) -> Result<Step, Refusal> {
        self.check_room_for_match(session)?;
        let mut invited = Vec::new();
        for wish in &proposal.seats {
            if let SeatWish::Invited(name) = wish {
                invited.push(self.invitee(session, name, absent)?);
            }
        }
        let mut pending = PendingMatch::new(proposal, self.participant(session)?, invited);
        if pending.proposal.rated == Some(true) && !pending.proposal.terms.is_rated() {
            let why = "Only a match between two players with keys can be rated. Leave out --rated.";
            return Err(ErrorCode::NotAllowed.because(why));
        }
        if pending.is_full() {
            return Ok(Step::Start(Box::new(self.new_match(&pending, Some(session)))));
        }
        self.set_life(&mut pending)?;
        let host = pending.host.player.id;
        if let Some(mut theirs) = self.pending.crossing(&pending).cloned() {
            if theirs.proposal.first.is_some() || pending.proposal.first.is_some() {
                theirs.proposal.first = Some(First::Toss);
            }
            return self.take_seat(theirs, session);
        }

        pending.awaited().try_for_each(|invited| self.conduct.check_may_approach(host, invited))?;
        if pending.proposal.listed {
            self.conduct.check_may_be_paired(host)?;
        }
        let repeats =
            |old: &PendingMatch| old.host.player.id == host && pending.awaited().any(|it| old.awaits(it.id));
        self.step_out_of(host, repeats);
        if pending.open_seat().is_some() {
            let is_free = |code: &JoinCode| {
                self.pending.with_code(*code).is_none() && self.match_with_code(*code).is_none()
            };
            pending.code = std::iter::repeat_with(JoinCode::random).find(is_free);
        }
        for invited in pending.awaited() {
            self.conduct.approached(host, invited.id);
            self.roster.tell(invited.id, Event::Invite(pending.invitation()));
        }
        let answer = self.waiting_answer(&pending, session);
        let to_store = pending.to_store(self.services.store.now());
        self.pending.insert(pending);
        Ok(match to_store {
            Some(invitation) => Step::Save(Box::new(invitation), answer),
            None => Step::Answer(answer),
        })
    }

    pub(super) fn participant(&self, session: SessionId) -> Result<Participant, Refusal> {
        Ok(Participant::new(self.roster.identity(session)?.player.clone(), Some(session)))
    }

    /// Decides whether the session may invite the player of this name.
    fn invitee(&self, session: SessionId, name: &Name, absent: &[Identity]) -> Result<Player, Refusal> {
        let host = self.roster.session(session)?;
        let apart = name.set_apart();
        let stored = [&apart, name]
            .into_iter()
            .find_map(|name| absent.iter().find(|it| it.player.name.key() == name.key()));
        let here = stored.and_then(|it| self.roster.player(it.player.id)).map(|online| &*online.identity);
        let Some(invited) = here.or(stored).or_else(|| self.roster.named(name)) else {
            return Err(
                ErrorCode::NoSuchPlayer.because(format!("There is no player {name}. See who is here: who"))
            );
        };
        let name = &invited.player.name;
        if invited.player.id == host.player {
            let mut why = "You cannot invite yourself.".to_owned();
            if self.services.config.get().access.admits_guests() {
                why += " For a second player, run in another terminal: ";
                why += &host.info.server.line_as("guest");
            }
            return Err(ErrorCode::NotAllowed.because(why));
        }
        // The same words for both, so that being blocked cannot be told from this.
        if !invited.settings.invitations.is_on() || invited.blocked.contains(&host.player) {
            return Err(ErrorCode::Unavailable.because(format!("{name} is not taking invitations.")));
        }
        if self.pending.invitations_to(invited.player.id).count() >= MOST_INCOMING {
            return Err(ErrorCode::Unavailable.because(format!("{name} has too many invitations waiting.")));
        }
        Ok(invited.player.clone())
    }

    /// Decides whether the match may wait for its players, and for how long.
    fn set_life(&self, pending: &mut PendingMatch) -> Result<(), Refusal> {
        let config = &self.services.config.get();
        let host = pending.host.player.id;
        let most = config.limits.invitations_per_player;
        if self.pending.of(host).filter(|it| it.host.player.id == host).count() >= most {
            let why =
                format!("You have {most} invitations and open tables, the limit. Withdraw them with: cancel");
            return Err(ErrorCode::LimitReached.because(why));
        }
        let away = pending.awaited().find(|it| self.roster.player(it.id).is_none());
        if let Some((away, obstacle)) = away.zip(obstacle_to_lasting(pending)) {
            return Err(ErrorCode::Unavailable.because(format!("{} is away, and {obstacle}.", away.name)));
        }
        pending.lasting = away.is_some();
        let life = match pending.awaited().next() {
            Some(_) if pending.lasting => config.play.away_invitation_life(),
            Some(_) => config.play.invitation_life(),
            None => config.play.open_table_life(),
        };
        pending.expire_after(life);
        Ok(())
    }

    fn waiting_answer(&self, pending: &PendingMatch, session: SessionId) -> Answer {
        let names: Vec<_> = pending.awaited().map(|player| player.name.as_str()).collect();
        let names = names.join(" and ");
        match (pending.code, self.roster.session(session).map(|online| &online.info.server)) {
            (Some(code), Ok(server)) if pending.host.session == Some(session) => {
                Answer::Opened { code, line: server.join_line(code), loopback: server.loopback }
            }
            _ if pending.lasting => {
                let life = words::duration(self.services.config.get().play.away_invitation_life());
                Answer::saying(format!("{names} is away. Your invitation will wait for {life}."))
            }
            _ if names.is_empty() => {
                Answer::saying("You have a seat. The match starts when the table is full.")
            }
            _ => Answer::saying(format!("Waiting for {names} to accept.")),
        }
    }

    fn invitation_from(&self, player: PlayerId, from: Option<&Name>) -> Result<&PendingMatch, Refusal> {
        let meant = |it: &&PendingMatch| from.is_none_or(|name| name.key() == it.host.player.name.key());
        let mut found = self.pending.of(player).filter(|it| it.awaits(player)).filter(meant);
        let why = match (found.next(), found.next(), from) {
            (Some(only), None, _) | (Some(only), _, Some(_)) => return Ok(only),
            (None, _, Some(name)) => format!("You have no invitation from {name}."),
            (None, _, None) => "You have no invitation.".to_owned(),
            _ => "You have several invitations. Say whose you mean, as in: accept NAME".to_owned(),
        };
        Err(ErrorCode::NoInvitation.because(why))
    }

    /// It never takes a draw: an invitation that has just expired must not cost anybody their match.
    pub(super) fn accept(&mut self, session: SessionId, from: Option<&Name>) -> Result<Step, Refusal> {
        self.check_room_for_match(session)?;
        let online = self.roster.session(session)?;
        let invitation = self.invitation_from(online.player, from).map_err(|mut refusal| {
            if from.is_none() && online.at != Location::Lobby {
                refusal.message += " To accept an offer at the table, type offer-draw or rematch.";
            }
            refusal
        })?;
        self.take_seat(invitation.clone(), session)
    }

    pub(super) fn join(&mut self, session: SessionId, code: JoinCode) -> Result<Step, Refusal> {
        let pending = self.pending.with_code(code).ok_or_else(|| unknown_code(code))?;
        self.check_room_for_match(session)?;
        let online = self.roster.session(session)?;
        if pending.participants().any(|seated| seated.player.id == online.player) {
            return Err(ErrorCode::NotAllowed.because(format!(
                "You already have a seat at that table. To take the other one yourself, join as a guest: {}",
                online.info.server.line_as("guest")
            )));
        }
        let host = pending.host.player.clone();
        let joiner = online.player;
        if self.roster.player(host.id).is_some_and(|it| it.identity.blocked.contains(&joiner)) {
            return Err(ErrorCode::Unavailable.because("That table is not open to you."));
        }
        if pending.proposal.rated == Some(true) && joiner.is_guest() {
            return Err(ErrorCode::KeyNeeded.because("That table is for a rated match, which needs a key."));
        }
        if pending.proposal.listed {
            self.conduct.check_may_be_paired(joiner)?;
        }
        // Unless it is the last, the host is told of each seat that is taken.
        if pending.unfilled_seats() > 1 {
            self.conduct.check_may_approach(joiner, &host)?;
            self.conduct.approached(joiner, host.id);
        }
        self.take_seat(pending.clone(), session)
    }

    /// `pending` is a copy, so that a refusal leaves the original as it was.
    fn take_seat(&mut self, mut pending: PendingMatch, session: SessionId) -> Result<Step, Refusal> {
        let newcomer = self.participant(session)?;
        let seat = pending.seat_of(newcomer.player.id).or(pending.open_seat()).ok_or_else(|| {
            ErrorCode::Unavailable.because("The seats are spoken for. Once the match starts, you can watch.")
        })?;
        let news = NoticeKind::Info.saying(format!("{} has taken a seat.", newcomer.player.name));
        pending.seats[seat] = PendingSeat::Taken(newcomer);
        if pending.is_full() {
            self.check_all_can_come(&pending, session)?;
            let new = NewMatch { uses: Some(pending.id), ..self.new_match(&pending, Some(session)) };
            return Ok(Step::Start(Box::new(new)));
        }
        self.roster.tell(pending.host.player.id, news);
        let answer = self.waiting_answer(&pending, session);
        self.pending.take(pending.id);
        self.pending.insert(pending);
        Ok(Step::Answer(answer))
    }

    pub(super) fn decline(
        &mut self,
        session: SessionId,
        from: Option<&Name>,
        message: Option<String>,
    ) -> Result<Answer, Refusal> {
        let player = self.roster.session(session)?.player;
        let (id, host) = self.invitation_from(player, from).map(|it| (it.id, it.host.player.id))?;
        self.conduct.approached(host, player);
        let is_heard = self.roster.player(host).is_some_and(|it| !it.identity.blocked.contains(&player));
        self.step_out(id, player, message.filter(|_| is_heard));
        Ok(Answer::DONE)
    }

    pub(super) fn cancel(&mut self, session: SessionId) -> Result<Answer, Refusal> {
        let player = self.roster.session(session)?.player;
        if self.starts.is_starting(player) {
            return Err(ErrorCode::NotYet.because("A match of yours is just starting."));
        }
        if self.seeks.of(player).is_none() && self.pending.agreed_by(player).next().is_none() {
            return Err(ErrorCode::NoInvitation.because("You are not waiting for anybody."));
        }
        self.withdraw(player, |it| !it.awaits(player));
        Ok(Answer::saying("You are no longer waiting for anybody."))
    }

    /// Ends the player's wait for a quick match, and takes them out of these pending matches.
    pub(super) fn withdraw(&mut self, player: PlayerId, which: impl Fn(&PendingMatch) -> bool) {
        self.seeks.remove(player);
        self.step_out_of(player, which);
    }

    /// Withdraws what a session that has ended had agreed to, and what only it could have answered.
    pub(super) fn withdraw_absent(&mut self, player: PlayerId, session: SessionId) {
        if self.seeks.of(player).is_some_and(|seeker| seeker.session == session) {
            self.seeks.remove(player);
        }
        self.step_out_of(player, |it| !it.lasting && it.participants().any(|it| it.session == Some(session)));
        if self.roster.player(player).is_none() {
            for id in self.pending.ids_of(player, |it| !it.lasting && it.awaits(player)) {
                if let Some(pending) = self.pending.take(id) {
                    self.expire(&pending);
                }
            }
        }
    }

    pub(super) fn step_out_of(&mut self, player: PlayerId, which: impl Fn(&PendingMatch) -> bool) {
        self.pending.ids_of(player, which).into_iter().for_each(|id| self.step_out(id, player, None));
    }

    /// One who came by the code just frees their seat. If the host or an invited player goes, the match is off.
    fn step_out(&mut self, id: MatchId, player: PlayerId, message: Option<String>) {
        let Some(mut pending) = self.pending.take(id) else { return };
        match pending.seat_of(player) {
            Some(seat) if pending.proposal.seats[seat] == SeatWish::Open => {
                pending.seats[seat] = PendingSeat::Open;
                self.pending.insert(pending);
            }
            Some(_) => self.call_off(&pending, WithdrawnReason::Declined, Some((player, message))),
            None => self.call_off(&pending, WithdrawnReason::Cancelled, None),
        }
    }

    pub(super) fn expire(&mut self, pending: &PendingMatch) {
        if let Some(code) = pending.code {
            let news = format!("Your open table {code} has closed.");
            self.roster.tell(pending.host.player.id, NoticeKind::Info.saying(news));
        }
        self.call_off(pending, WithdrawnReason::Expired, None);
    }

    /// Tells both sides of each invitation. If one player declined, the others hear that theirs was cancelled.
    fn call_off(
        &mut self,
        pending: &PendingMatch,
        reason: WithdrawnReason,
        decliner: Option<(PlayerId, Option<String>)>,
    ) {
        let host = &pending.host.player;
        for other in pending.others() {
            let (reason, message) = match &decliner {
                Some((id, message)) if *id == other.id => (reason, message.clone()),
                Some(_) => (WithdrawnReason::Cancelled, None),
                None => (reason, None),
            };
            let from = host.name.clone();
            let to = other.name.clone();
            let withdrawn =
                Withdrawn { from, to, kind: WithdrawnKind::Invite, reason, match_id: None, message };
            self.deliver(host.id, Letter::Withdrawn(withdrawn.clone()), pending.lasting);
            self.deliver(other.id, Letter::Withdrawn(withdrawn), pending.lasting);
        }
        if pending.lasting {
            self.writes.push(DeferredWrite::Remove(pending.id));
        }
    }

    /// Tells a player now, or if they are away and it `keeps`, when they return.
    pub(super) fn deliver(&mut self, player: PlayerId, letter: Letter, keeps: bool) {
        match (self.roster.player(player), player.account()) {
            (Some(_), _) => self.roster.tell(player, letter.into()),
            (None, Some(account)) if keeps => self.writes.push(DeferredWrite::Post(account, letter)),
            (None, _) => {}
        }
    }
}

/// Why an invitation could not wait for somebody who is away.
fn obstacle_to_lasting(pending: &PendingMatch) -> Option<&'static str> {
    if pending.host.player.id.is_guest() {
        Some("a guest's invitation cannot wait for them")
    } else if pending.proposal.terms.clock.is_some() {
        Some("only an untimed match can wait for them")
    } else if pending.unfilled_seats() > 1 {
        Some("only an invitation to one player can wait for them")
    } else {
        None
    }
}

impl From<Letter> for Event {
    fn from(letter: Letter) -> Self {
        match letter {
            Letter::Withdrawn(withdrawn) => Self::Withdrawn(withdrawn),
            Letter::Notice(notice) => Self::Notice(notice),
        }
    }
}
