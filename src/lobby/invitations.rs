//! Making, answering and withdrawing invitations and open tables.

use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

use super::clerk::Chore;
use super::gathering::{Chair, Gathering, Sitter};
use super::{Alarm, State};
use crate::post::Ticket;
use crate::protocol::{
    Answer, ErrorCode, Event, First, Identity, JoinCode, MatchId, Name, NoticeKind, Player, PlayerId,
    Proposal, Refusal, SeatWish, Withdrawn, WithdrawnKind, WithdrawnReason, words,
};
use crate::store::{Letter, StoredInvitation};
use crate::table::Reply;

/// More waiting invitations than this would be a flood, whoever sends them.
const MOST_INCOMING: usize = 50;

impl State {
    pub(super) fn propose(
        &mut self,
        session: Ticket,
        proposal: Proposal,
        absent: Vec<Identity>,
        reply: Reply<Answer>,
    ) {
        let mut gathering = match self.gather(session, proposal, &absent) {
            Ok(gathering) => gathering,
            Err(refusal) => return drop(reply.send(Err(refusal))),
        };
        if let Some(mut theirs) = self.crossing(&gathering).and_then(|id| self.take_gathering(id)) {
            if theirs.proposal.first.is_some() || gathering.proposal.first.is_some() {
                theirs.proposal.first = Some(First::Toss);
            }
            let chair = theirs.chair_of(gathering.host.player.id);
            return self.sit(theirs, chair, gathering.host, reply);
        }
        if gathering.is_full() {
            return self.start(gathering, session, reply);
        }

        let host = gathering.host.player.id;
        let repeats =
            |old: &Gathering| old.host.player.id == host && gathering.awaited().any(|it| old.awaits(it.id));
        for id in self.gatherings.ids_of(host, repeats) {
            self.step_out(id, host);
        }
        if gathering.chairs.iter().any(|chair| matches!(chair, Chair::Open)) {
            let is_free = |code: &JoinCode| {
                self.gatherings.with_code(*code).is_none() && !self.register.has_code(*code)
            };
            gathering.code = std::iter::repeat_with(JoinCode::random).find(is_free);
        }
        for invited in gathering.awaited() {
            self.roster.tell(invited.id, Event::Invite(gathering.invitation()));
        }
        let answer = self.waiting_answer(&gathering, session);
        match stored(&gathering) {
            Some(invitation) => self.chores.push(Chore::Save(Box::new(invitation), answer, reply)),
            None => drop(reply.send(Ok(answer))),
        }
        self.put_gathering(gathering);
    }

    fn gather(&self, session: Ticket, proposal: Proposal, absent: &[Identity]) -> Result<Gathering, Refusal> {
        let host = self.roster.identity(session)?.player.clone();
        self.check_room_for_match(session)?;
        let find = |name: &Name| self.invitee(session, &host, name, absent);
        let chairs =
            proposal.seats.iter().map(|wish| Chair::for_wish(wish, find)).collect::<Result<_, _>>()?;
        let mut gathering = Gathering {
            id: MatchId::random(),
            proposal,
            chairs,
            host: Sitter { player: host, session: Some(session) },
            code: None,
            lasting: false,
            expires: Timestamp::now(),
            deadline: Instant::now(),
        };
        if gathering.is_full() {
            return Ok(gathering);
        }
        let (config, host) = (&self.hall.config, gathering.host.player.id);
        let most = config.limits.invitations_per_player;
        if self.gatherings.of(host).filter(|it| it.host.player.id == host).count() >= most {
            let why =
                format!("You have {most} invitations and open tables, the limit. Withdraw them with: cancel");
            return Err(ErrorCode::LimitReached.because(why));
        }
        gathering.lasting = self.check_away(&gathering)?;
        let life = match gathering.awaited().next() {
            Some(_) if gathering.lasting => config.play.away_invitation_life(),
            Some(_) => config.play.invitation_life(),
            None => config.play.open_table_life(),
        };
        gathering.expires = gathering.expires.checked_add(life).unwrap_or(Timestamp::MAX);
        gathering.deadline += life;
        Ok(gathering)
    }

    /// Decides whether `host` may invite the player of this name.
    fn invitee(
        &self,
        session: Ticket,
        host: &Player,
        name: &Name,
        absent: &[Identity],
    ) -> Result<Player, Refusal> {
        let stored = || absent.iter().find(|identity| identity.player.name.key() == name.key());
        let Some(invited) = self.roster.named(name).map(|member| &*member.identity).or_else(stored) else {
            return Err(
                ErrorCode::NoSuchPlayer.because(format!("There is no player {name}. See who is here: who"))
            );
        };
        let name = &invited.player.name;
        if invited.player.id == host.id {
            let server = self.roster.visit(session).map(|visit| &visit.server);
            let how = server.filter(|_| self.hall.config.access.admits_guests());
            let how = how
                .map(|it| format!(" For a second player, run in another terminal: {}", it.line_as("guest")));
            return Err(ErrorCode::NotAllowed
                .because(format!("You cannot invite yourself.{}", how.unwrap_or_default())));
        }
        // The same words for both, so that being blocked cannot be told from this.
        if !invited.settings.invitations.is_on() || invited.blocked.contains(&host.id) {
            return Err(ErrorCode::Unavailable.because(format!("{name} is not taking invitations.")));
        }
        if self.gatherings.invitations_to(invited.player.id).count() >= MOST_INCOMING {
            return Err(ErrorCode::Unavailable.because(format!("{name} has too many invitations waiting.")));
        }
        Ok(invited.player.clone())
    }

    /// Says whether somebody invited is away, if the invitation is one that can wait for them.
    fn check_away(&self, gathering: &Gathering) -> Result<bool, Refusal> {
        let Some(away) = gathering.awaited().find(|it| self.roster.member(it.id).is_none()) else {
            return Ok(false);
        };
        let unfilled =
            gathering.chairs.iter().filter(|chair| matches!(chair, Chair::Invited(_) | Chair::Open));
        let obstacle = if gathering.host.player.id.is_guest() {
            "a guest's invitation cannot wait for them"
        } else if gathering.proposal.terms.clock.is_some() {
            "only an untimed match can wait for them"
        } else if unfilled.count() > 1 {
            "only an invitation to one player can wait for them"
        } else {
            return Ok(true);
        };
        Err(ErrorCode::Unavailable.because(format!("{} is away, and {obstacle}.", away.name)))
    }

    /// The invitation, on the same terms, that this one's only guest has already sent to its host.
    fn crossing(&self, mine: &Gathering) -> Option<MatchId> {
        let (host, other) = (mine.host.player.id, mine.awaited().next()?.id);
        let mirrors = |theirs: &&Gathering| {
            (theirs.host.player.id, theirs.proposal.terms) == (other, mine.proposal.terms)
                && theirs.awaits(host)
                && (theirs.chairs.len(), mine.chairs.len()) == (2, 2)
        };
        self.gatherings.of(host).find(mirrors).map(|theirs| theirs.id)
    }

    pub(super) fn waiting_answer(&self, gathering: &Gathering, session: Ticket) -> Answer {
        let names: Vec<_> = gathering.awaited().map(|player| player.name.as_str()).collect();
        let names = names.join(" and ");
        match (gathering.code, self.roster.visit(session)) {
            (Some(code), Some(visit)) if gathering.host.session == Some(session) => {
                Answer::Opened { code, line: visit.server.join_line(code), loopback: visit.server.loopback }
            }
            _ if gathering.lasting => {
                let life = words::duration(self.hall.config.play.away_invitation_life());
                Answer::saying(format!("{names} is away. Your invitation will wait for {life}."))
            }
            _ if names.is_empty() => {
                Answer::saying("You have a seat. The match starts when the table is full.")
            }
            _ => Answer::saying(format!("Waiting for {names} to accept.")),
        }
    }

    pub(super) fn invitation_from(&self, player: PlayerId, from: Option<&Name>) -> Result<MatchId, Refusal> {
        let meant = |it: &Gathering| from.is_none_or(|name| name.key() == it.host.player.name.key());
        let why = match (&self.gatherings.ids_of(player, |it| it.awaits(player) && meant(it))[..], from) {
            ([id], _) | ([id, ..], Some(_)) => return Ok(*id),
            ([], Some(name)) => format!("You have no invitation from {name}."),
            ([], None) => "You have no invitation.".to_owned(),
            _ => "You have several invitations. Say whose you mean, as in: accept NAME".to_owned(),
        };
        Err(ErrorCode::NoInvitation.because(why))
    }

    pub(super) fn decline(&mut self, session: Ticket, from: Option<&Name>) -> Result<Answer, Refusal> {
        let player = self.roster.identity(session)?.player.id;
        self.step_out(self.invitation_from(player, from)?, player);
        Ok(Answer::DONE)
    }

    pub(super) fn decline_all_from(&mut self, player: PlayerId, host: PlayerId) {
        for id in self.gatherings.ids_of(player, |it| it.host.player.id == host) {
            self.step_out(id, player);
        }
    }

    pub(super) fn cancel(&mut self, session: Ticket) -> Result<Answer, Refusal> {
        let player = self.roster.identity(session)?.player.id;
        let offers = self.gatherings.ids_of(player, |it| !it.awaits(player));
        if !self.stop_seeking(player) && offers.is_empty() {
            return Err(ErrorCode::NoInvitation.because("You are not waiting for anybody."));
        }
        offers.into_iter().for_each(|id| self.step_out(id, player));
        Ok(Answer::saying("You are no longer waiting for anybody."))
    }

    pub(super) fn withdraw_all(&mut self, player: PlayerId, lasting_too: bool) {
        self.stop_seeking(player);
        for id in self.gatherings.ids_of(player, |it| lasting_too || !it.lasting) {
            self.step_out(id, player);
        }
    }

    /// Withdraws what a session that is ending has agreed to, and what only it could have answered.
    pub(super) fn abandon_offers(&mut self, session: Ticket) {
        let Some(player) = self.roster.visit(session).map(|visit| visit.player) else { return };
        if self.seeks.iter().any(|(seeker, _)| *seeker == session) {
            self.stop_seeking(player);
        }
        let agreed_here = |it: &Gathering| it.sitters().any(|sitter| sitter.session == Some(session));
        for id in self.gatherings.ids_of(player, |it| !it.lasting && agreed_here(it)) {
            self.step_out(id, player);
        }
        if self.roster.visits_of(player).count() == 1 {
            for id in self.gatherings.ids_of(player, |it| !it.lasting && it.awaits(player)) {
                self.expire(id);
            }
        }
    }

    /// One who came by the code just frees their chair. Without anybody else, the match is off.
    fn step_out(&mut self, id: MatchId, player: PlayerId) {
        let Some(mut gathering) = self.take_gathering(id) else { return };
        match gathering.chair_of(player) {
            Some(chair) if gathering.proposal.seats[chair] == SeatWish::Open => {
                gathering.chairs[chair] = Chair::Open;
                self.put_gathering(gathering);
                self.send_desk(player);
            }
            Some(_) => self.dissolve(&gathering, WithdrawnReason::Declined, Some(player)),
            None => self.dissolve(&gathering, WithdrawnReason::Cancelled, None),
        }
    }

    pub(super) fn expire(&mut self, id: MatchId) {
        let Some(gathering) = self.take_gathering(id) else { return };
        if let Some(code) = gathering.code {
            let news = format!("Your open table {code} has closed.");
            self.roster.tell(gathering.host.player.id, NoticeKind::Info.saying(news));
        }
        self.dissolve(&gathering, WithdrawnReason::Expired, None);
    }

    /// Tells both sides of each invitation. If one player declined, the others hear that theirs was cancelled.
    fn dissolve(&mut self, gathering: &Gathering, reason: WithdrawnReason, decliner: Option<PlayerId>) {
        let host = &gathering.host.player;
        for other in gathering.others() {
            let reason =
                if decliner.is_none_or(|id| id == other.id) { reason } else { WithdrawnReason::Cancelled };
            let withdrawn = Withdrawn {
                from: host.name.clone(),
                to: other.name.clone(),
                kind: WithdrawnKind::Invite,
                reason,
            };
            self.deliver(host.id, Letter::Withdrawn(withdrawn.clone()), gathering.lasting);
            self.deliver(other.id, Letter::Withdrawn(withdrawn), gathering.lasting);
        }
        self.chores.extend(gathering.lasting.then_some(Chore::Remove(gathering.id)));
        gathering.everybody().for_each(|player| self.send_desk(player));
    }

    /// Tells a player now, or if they are away and it `keeps`, when they return.
    pub(super) fn deliver(&mut self, player: PlayerId, letter: Letter, keeps: bool) {
        match (self.roster.member(player), player.account()) {
            (Some(_), _) => self.roster.tell(player, letter.into()),
            (None, Some(account)) if keeps => self.chores.push(Chore::Post(account, letter)),
            (None, _) => {}
        }
    }

    pub(super) fn put_gathering(&mut self, gathering: Gathering) {
        let everybody: Vec<_> = gathering.everybody().collect();
        self.alarms.insert((gathering.deadline, Alarm::Expire(gathering.id)));
        self.gatherings.insert(gathering);
        everybody.into_iter().for_each(|player| self.send_desk(player));
    }

    pub(super) fn take_gathering(&mut self, id: MatchId) -> Option<Gathering> {
        let gathering = self.gatherings.take(id)?;
        self.alarms.remove(&(gathering.deadline, Alarm::Expire(id)));
        Some(gathering)
    }

    pub(super) fn restore_invitations(&mut self, invitations: Vec<(StoredInvitation, Player, Player)>) {
        for (StoredInvitation { id, proposal, expires, .. }, from, to) in invitations {
            let chair = |wish| Chair::for_wish(wish, |_| Ok::<_, ()>(to.clone())).ok();
            let chairs = proposal.seats.iter().filter_map(chair).collect();
            let left = Duration::try_from(expires.duration_since(Timestamp::now())).unwrap_or_default();
            let (host, deadline) = (Sitter { player: from, session: None }, Instant::now() + left);
            self.put_gathering(Gathering {
                id,
                proposal,
                chairs,
                host,
                code: None,
                lasting: true,
                expires,
                deadline,
            });
        }
    }
}

fn stored(gathering: &Gathering) -> Option<StoredInvitation> {
    Some(StoredInvitation {
        id: gathering.id,
        from: gathering.host.player.id.account().filter(|_| gathering.lasting)?,
        to: gathering.awaited().next()?.id.account()?,
        proposal: gathering.proposal.clone(),
        expires: gathering.expires,
    })
}

impl From<Letter> for Event {
    fn from(letter: Letter) -> Self {
        match letter {
            Letter::Withdrawn(withdrawn) => Self::Withdrawn(withdrawn),
            Letter::Notice(notice) => Self::Notice(notice),
        }
    }
}
