//! Filling the last chair, by invitation, code or quick match, and starting the table.

use std::sync::Arc;

use jiff::Timestamp;
use tokio::time::Instant;

use super::clerk::Chore;
use super::gathering::{Chair, Gathering, Sitter};
use super::{State, Whereabouts};
use crate::games::GameKind;
use crate::post::Ticket;
use crate::protocol::{
    Answer, ErrorCode, Identity, JoinCode, MatchId, Name, Notice, NoticeKind, PlayerId, Proposal, Rating,
    Refusal, SeatCode, SeatWish, Terms, words,
};
use crate::scoresheet::{Entrant, Owner, line_up};
use crate::store::Letter;
use crate::table::{self, Fixture, Note, Reply, Series, Visitor};

impl State {
    pub(super) fn check_room_for_match(&self, session: Ticket) -> Result<(), Refusal> {
        let (limits, Some(visit)) = (&self.hall.config.limits, self.roster.visit(session)) else {
            return Ok(());
        };
        let (own, nearby) = (limits.open_matches_per_player, limits.open_matches_per_address);
        let why = if self.register.of(visit.player).count() >= own {
            format!("You have {own} open matches, the limit. Finish or resign one first; see: matches")
        } else if visit.origin.is_some_and(|origin| self.register.begun_from(origin) >= nearby) {
            format!("Your address has {nearby} open matches, the limit. Finish or resign one first.")
        } else if self.register.unfinished() + self.gatherings.len() >= limits.open_matches {
            format!("The server has {} open matches, the limit. Try again later.", limits.open_matches)
        } else {
            return Ok(());
        };
        Err(ErrorCode::LimitReached.because(why))
    }

    fn sitter(&self, session: Ticket) -> Result<Sitter, Refusal> {
        let player = self.roster.identity(session)?.player.clone();
        self.check_room_for_match(session)?;
        Ok(Sitter { player, session: Some(session) })
    }

    pub(super) fn accept(&mut self, session: Ticket, from: Option<&Name>, reply: Reply<Answer>) {
        match self.sitter(session).and_then(|it| Ok((self.invitation_from(it.player.id, from)?, it))) {
            Ok((id, sitter)) => {
                let Some(gathering) = self.take_gathering(id) else { return };
                let chair = gathering.chair_of(sitter.player.id);
                self.sit(gathering, chair, sitter, reply);
            }
            Err(refusal) => drop(reply.send(Err(refusal))),
        }
    }

    pub(super) fn join(&mut self, session: Ticket, code: JoinCode, reply: Reply<Answer>) {
        match self.free_chair(session, code) {
            Ok((id, chair, sitter)) => {
                let Some(gathering) = self.take_gathering(id) else { return };
                self.sit(gathering, Some(chair), sitter, reply);
            }
            Err(refusal) => drop(reply.send(Err(refusal))),
        }
    }

    fn free_chair(&self, session: Ticket, code: JoinCode) -> Result<(MatchId, usize, Sitter), Refusal> {
        let gathering = self.gatherings.with_code(code).ok_or_else(|| super::finding::unknown_code(code))?;
        let sitter = self.sitter(session)?;
        let player = sitter.player.id;
        if gathering.sitters().any(|seated| seated.player.id == player) {
            let how = self.roster.visit(session).map(|visit| visit.server.line_as("guest"));
            let how = how.map(|line| format!(" To take the other one yourself, join as a guest: {line}"));
            let why = format!("You already have a seat at that table.{}", how.unwrap_or_default());
            return Err(ErrorCode::NotAllowed.because(why));
        }
        let open = || gathering.chairs.iter().position(|chair| matches!(chair, Chair::Open));
        let full = || {
            ErrorCode::Unavailable.because("The seats are spoken for. Once the match starts, you can watch.")
        };
        Ok((gathering.id, gathering.chair_of(player).or_else(open).ok_or_else(full)?, sitter))
    }

    pub(super) fn sit(
        &mut self,
        mut gathering: Gathering,
        chair: Option<usize>,
        sitter: Sitter,
        reply: Reply<Answer>,
    ) {
        let (Some(chair), Some(session)) = (chair, sitter.session) else { return };
        let news = NoticeKind::Info.saying(format!("{} has taken a seat.", sitter.player.name));
        gathering.chairs[chair] = Chair::Taken(sitter);
        if gathering.is_full() {
            return self.start(gathering, session, reply);
        }
        self.roster.tell(gathering.host.player.id, news);
        let answer = self.waiting_answer(&gathering, session);
        self.put_gathering(gathering);
        let _ = reply.send(Ok(answer));
    }

    pub(super) fn seeking(&self, player: PlayerId) -> Option<GameKind> {
        let is_theirs = |session| self.roster.visit(session).is_some_and(|visit| visit.player == player);
        self.seeks.iter().find(|(session, _)| is_theirs(*session)).map(|(_, game)| *game)
    }

    /// Says whether they were waiting.
    pub(super) fn stop_seeking(&mut self, player: PlayerId) -> bool {
        let was_seeking = self.seeking(player).is_some();
        if was_seeking {
            self.seeks
                .retain(|(session, _)| self.roster.visit(*session).is_some_and(|it| it.player != player));
            self.seeks_changed(player);
        }
        was_seeking
    }

    fn seeks_changed(&mut self, player: PlayerId) {
        self.crowd_is_stale = true;
        self.relist(player);
        self.send_desk(player);
    }

    pub(super) fn quick(&mut self, session: Ticket, game: GameKind, reply: Reply<Answer>) {
        let (me, sitter) = match self.roster.identity(session).and_then(|me| Ok((me, self.sitter(session)?)))
        {
            Ok(found) => found,
            Err(refusal) => return drop(reply.send(Err(refusal))),
        };
        self.stop_seeking(me.player.id);
        let Some(host) = self.nearest_seeker(&me, game) else {
            self.seeks.push((session, game));
            self.seeks_changed(me.player.id);
            let news = format!(
                "Waiting for somebody to play {}. You can play the computer meanwhile.",
                game.title()
            );
            return drop(reply.send(Ok(Answer::saying(news))));
        };
        let seats = vec![SeatWish::Me { mark: None }, SeatWish::Open];
        let gathering = Gathering {
            id: MatchId::random(),
            proposal: Proposal { terms: Terms::standard(game), seats, first: None },
            chairs: vec![Chair::Host { local: None, mark: None }, Chair::Taken(sitter)],
            host,
            code: None,
            lasting: false,
            expires: Timestamp::now(),
            deadline: Instant::now(),
        };
        self.start(gathering, session, reply);
    }

    fn nearest_seeker(&self, me: &Identity, game: GameKind) -> Option<Sitter> {
        let points = |it: &Identity| it.player.rating(game).unwrap_or(Rating::UNRATED).points;
        let (session, other) = (self.seeks.iter())
            .filter(|(_, wanted)| *wanted == game)
            .filter_map(|(session, _)| Some((*session, self.roster.identity(*session).ok()?)))
            .filter(|(_, other)| {
                !other.blocked.contains(&me.player.id) && !me.blocked.contains(&other.player.id)
            })
            .min_by_key(|(_, other)| points(other).abs_diff(points(me)))?;
        Some(Sitter { player: other.player.clone(), session: Some(session) })
    }

    /// `asker` is the session whose command filled the table.
    pub(super) fn start(&mut self, gathering: Gathering, asker: Ticket, reply: Reply<Answer>) {
        let owner_for = |sitter: &Sitter| match sitter.player.id {
            PlayerId::Account(id) => (sitter.player.id, Owner::Account(id)),
            PlayerId::Guest(_) => (sitter.player.id, Owner::Guest(SeatCode::random())),
        };
        let holders: Vec<_> = gathering.sitters().map(owner_for).collect();
        let entrants: Vec<_> =
            gathering.chairs.iter().filter_map(|it| self.entrant(&gathering, it, &holders)).collect();
        let is_host = |chair: &Chair| matches!(chair, Chair::Host { local: None, .. });
        let me = gathering.chairs.iter().position(is_host).unwrap_or_default();
        let picked_marks = entrants.iter().any(|entrant| entrant.mark.is_some());
        let Proposal { terms, first, .. } = &gathering.proposal;
        let mut setup = line_up(*terms, entrants, me, first.as_ref(), &mut rand::rng());
        setup.join_code = gathering.code;

        let mut visitors = Vec::new();
        for (sitter, (player, owner)) in gathering.sitters().zip(&holders) {
            match self.visitor(sitter, *owner, gathering.lasting && sitter.session != Some(asker)) {
                Some(visitor) => visitors.push(visitor),
                None => {
                    let names: Vec<_> = gathering.others().map(|other| other.name.as_str()).collect();
                    let (names, terms) = (names.join(" and "), words::terms(terms));
                    let text =
                        format!("{names} accepted your invitation to {terms}. To play: resume {}", setup.id);
                    self.deliver(*player, Letter::Notice(Notice { kind: NoticeKind::Info, text }), true);
                }
            }
        }
        self.chores.extend(gathering.lasting.then_some(Chore::Remove(gathering.id)));
        let series = Series::new(&setup).with_picked_marks(picked_marks);
        self.open_table(Fixture { setup, visitors, series }, &holders, asker, reply);
    }

    fn entrant(
        &self,
        gathering: &Gathering,
        chair: &Chair,
        holders: &[(PlayerId, Owner)],
    ) -> Option<Entrant> {
        let (sitter, local, mark) = match chair {
            Chair::Host { local, mark } => (&gathering.host, local.clone(), mark.clone()),
            Chair::Taken(sitter) => (sitter, None, None),
            Chair::Computer(level) => {
                let name = Name::computer(None);
                return Some(Entrant { owner: Owner::Computer(*level), local: false, name, mark: None });
            }
            Chair::Invited(_) | Chair::Open => return None,
        };
        let (_, owner) = holders.iter().find(|(player, _)| *player == sitter.player.id)?;
        let usual_mark = || self.roster.member(sitter.player.id)?.identity.settings.mark.clone();
        Some(Entrant {
            owner: *owner,
            local: local.is_some(),
            mark: mark.or_else(|| usual_mark().filter(|_| local.is_none())),
            name: local.unwrap_or_else(|| sitter.player.name.clone()),
        })
    }

    /// The session to seat. An invitation made `long_ago` is no reason to take its maker from another table.
    fn visitor(&self, sitter: &Sitter, owner: Owner, long_ago: bool) -> Option<Visitor> {
        let (session, visit) = if long_ago {
            let idle = self.roster.visits_of(sitter.player.id).filter(|(_, it)| it.at == Whereabouts::Lobby);
            idle.max_by_key(|(session, _)| Some(*session) == sitter.session)?
        } else {
            (sitter.session?, self.roster.visit(sitter.session?)?)
        };
        let player = self.roster.identity(session).ok()?.player.clone();
        Some(Visitor {
            session,
            mailbox: visit.mailbox.clone(),
            player,
            owner: Some(owner),
            pace: visit.pace,
        })
    }

    /// Starts a rematch, or a match begun again.
    pub(super) fn again(&mut self, session: Ticket, mut fixture: Fixture, reply: Reply<Answer>) {
        if let Err(refusal) = self.check_room_for_match(session) {
            let news =
                NoticeKind::Info.saying("The rematch could not start: there are too many open matches.");
            let others = fixture.visitors.iter().filter(|it| it.owner.is_some() && it.session != session);
            others.for_each(|visitor| visitor.mailbox.post(Note::news(news.clone())));
            return drop(reply.send(Err(refusal)));
        }
        let holder = |visitor: &Visitor| Some((visitor.player.id, visitor.owner?));
        let mut holders: Vec<_> = fixture.visitors.iter().filter_map(holder).collect();
        holders.retain(|(player, _)| !player.is_guest() || self.roster.member(*player).is_some());
        // Anybody who has gone to another table in the meantime stays there.
        let old_table = self.roster.visit(session).and_then(|visit| visit.at.table());
        fixture
            .visitors
            .retain(|it| self.roster.visit(it.session).is_some_and(|it| it.at.table() == old_table));
        self.open_table(fixture, &holders, session, reply);
    }

    fn open_table(
        &mut self,
        fixture: Fixture,
        holders: &[(PlayerId, Owner)],
        asker: Ticket,
        reply: Reply<Answer>,
    ) {
        if !fixture.setup.is_solo() {
            for visitor in fixture.visitors.iter().filter(|visitor| visitor.owner.is_some()) {
                self.withdraw_all(visitor.player.id, false);
            }
        }
        let (id, setup) = (fixture.setup.id, Arc::new(fixture.setup.clone()));
        let table = table::open(&self.hall, fixture, reply);
        self.register.insert(setup, holders, self.hall.store.now()).table = Some(table);
        self.register.charge(id, self.roster.visit(asker).and_then(|visit| visit.origin));
        holders.iter().for_each(|(player, _)| self.send_desk(*player));
    }
}
