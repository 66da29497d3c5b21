//! Routing the requests that lead to a match, and the one way in which a match starts.
//!
//! A start takes a commit, for which the lobby does not wait. Until the table reports, nothing is withdrawn and
//! nobody is told, so a start that fails leaves everything as it was.

use std::sync::Arc;

use tokio::sync::oneshot;

use super::invitations::{Context, Step};
use super::pending_match::PendingMatch;
use super::quick::QuickPairing;
use super::seeks::Seeker;
use super::starts::Start;
use super::{Invitations, LobbyState, Matchmaking, NewMatch, PairedMatch};
use crate::mailbox::{Reply, SessionId};
use crate::protocol::{Answer, ErrorCode, MatchId, NoticeKind, PlayerId, QuickTerms, Refusal, words};
use crate::scoresheet::{Origin, Owner};
use crate::table::{self, Rematch, TableHandle};

impl LobbyState {
    pub(super) fn handle_matchmaking(
        &mut self,
        session: SessionId,
        request: Matchmaking,
        reply: Reply<Answer>,
    ) {
        match self.matchmaking_step(session, request) {
            Ok(Step::Start(full)) => {
                let new = NewMatch::from_pending(&full, Some(session), &self.roster);
                self.start_match(new, reply);
            }
            Ok(Step::Save(invitation, answer)) => self.invitations.save(invitation, answer, reply),
            Ok(Step::Answer(answer)) => self.reply(reply, Ok(answer)),
            Err(refusal) => self.reply(reply, Err(refusal)),
        }
    }

    fn matchmaking_step(&mut self, session: SessionId, request: Matchmaking) -> Result<Step, Refusal> {
        let step = match request {
            Matchmaking::Propose { proposal, absent } => {
                self.check_room_for_match(session)?;
                let (invitations, context) = self.invitations_with_context();
                invitations.propose(&context, session, *proposal, &absent)?
            }
            Matchmaking::Accept(from) => {
                self.check_room_for_match(session)?;
                let (invitations, context) = self.invitations_with_context();
                invitations.accept(&context, session, from.as_ref())?
            }
            Matchmaking::Join(code) => {
                let table = self.invitations.open_table(code)?;
                self.check_room_for_match(session)?;
                let (invitations, context) = self.invitations_with_context();
                invitations.join(&context, session, table)?
            }
            Matchmaking::Decline { from, message } => {
                let player = self.roster.session(session)?.player;
                self.invitations.decline(&self.roster, player, from.as_ref(), message)?;
                Step::Answer(Answer::DONE)
            }
            Matchmaking::Cancel => Step::Answer(self.cancel(session)?),
            Matchmaking::Quick(wanted) => self.seek(session, wanted)?,
        };
        if let Step::Start(full) = &step {
            self.whereabouts().check_all_can_come(full, session)?;
        }
        Ok(step)
    }

    fn invitations_with_context(&mut self) -> (&mut Invitations, Context<'_>) {
        let context = Context {
            roster: &self.roster,
            walkouts: &self.walkouts,
            matches: &self.matches,
            config: self.services.config.get(),
            now: self.services.store.now(),
        };
        (&mut self.invitations, context)
    }

    /// Withdraws everything that the session's player is waiting for. Invitations to them stay.
    fn cancel(&mut self, session: SessionId) -> Result<Answer, Refusal> {
        let player = self.roster.session(session)?.player;
        if self.starts.is_starting(player) {
            return Err(ErrorCode::NotYet.because("A match of yours is just starting."));
        }
        let has_agreed_to_a_match = self.invitations.pending().agreed_by(player).next().is_some();
        if !has_agreed_to_a_match && self.seeks.of(player).is_none() {
            return Err(ErrorCode::NoInvitation.because("You are not waiting for anybody."));
        }
        self.withdraw(player, |pending| !pending.awaits(player));
        Ok(Answer::saying("You are no longer waiting for anybody."))
    }

    /// Ends the player's wait for a quick match, and takes them out of the pending matches that `which` picks.
    pub(super) fn withdraw(&mut self, player: PlayerId, which: impl Fn(&PendingMatch) -> bool) {
        self.seeks.remove(player);
        self.invitations.withdraw(&self.roster, player, which);
    }

    /// Withdraws what a session that has ended was waiting for.
    pub(super) fn withdraw_session(&mut self, player: PlayerId, session: SessionId) {
        if self.seeks.of(player).is_some_and(|seeker| seeker.session == session) {
            self.seeks.remove(player);
        }
        self.invitations.session_ended(&self.roster, player, session);
    }

    fn quick_pairing(&self) -> QuickPairing<'_> {
        QuickPairing { whereabouts: self.whereabouts(), walkouts: &self.walkouts }
    }

    /// Pairs the session for a quick match at once, or else puts it in the queue.
    fn seek(&mut self, session: SessionId, wanted: QuickTerms) -> Result<Step, Refusal> {
        self.check_room_for_match(session)?;
        let seeker = Seeker { session, player: self.roster.session(session)?.player, wanted };
        if wanted.rated == Some(true) && seeker.player.is_guest() {
            return Err(
                ErrorCode::KeyNeeded.because("You need an SSH key for a rated match. Leave out --rated.")
            );
        }
        let pairing = self.quick_pairing();
        let reason_to_wait = pairing.reason_to_wait(&seeker);
        if reason_to_wait.is_none()
            && let Some(full) = pairing.pair(&seeker, self.seeks.all())
        {
            return Ok(Step::Start(Box::new(full)));
        }
        self.seeks.add(seeker);
        let terms = words::quick_terms(&wanted);
        let meanwhile = reason_to_wait.as_deref().unwrap_or("You can play the computer meanwhile.");
        Ok(Step::Answer(Answer::saying(format!("Waiting for somebody to play {terms}. {meanwhile}"))))
    }

    /// Pairs those in the queue who could not be paired when they asked.
    pub(super) fn pair_seekers(&mut self) {
        for group in self.seeks.groups() {
            for seeker in &group {
                let pairing = self.quick_pairing();
                if pairing.is_free(seeker)
                    && let Some(full) = pairing.pair(seeker, &group)
                {
                    // Nobody waits for an answer. If the match cannot start, both stay in the queue.
                    let (reply, _) = oneshot::channel();
                    self.start_match(NewMatch::from_pending(&full, None, &self.roster), reply);
                }
            }
        }
    }

    pub(super) fn start_paired(&mut self, paired: PairedMatch, reply: Reply<Answer>) {
        match self.check_room_on_server().and_then(|()| paired.into_new_match(self.whereabouts())) {
            Ok(new) => self.start_match(new, reply),
            Err(refusal) => self.reply(reply, Err(refusal)),
        }
    }

    pub(super) fn start_rematch(&mut self, old: MatchId, rematch: Rematch, reply: Reply<Answer>) {
        if let Err(refusal) = self.check_room_for_match(rematch.asker) {
            return self.reply(reply, Err(refusal));
        }
        let new = NewMatch::rematch(rematch, old, &self.roster);
        self.start_match(new, reply);
    }

    /// Opens a table, which answers `reply` once the match is stored and its sessions are seated.
    fn start_match(&mut self, new: NewMatch, reply: Reply<Answer>) {
        if let Some(player) = new.setup.players().into_iter().find(|player| self.starts.is_frozen(*player)) {
            let name = new.setup.name_of(crate::scoresheet::Owner::Account(player));
            let why = format!("{name} is leaving, so that match cannot start.");
            return self.reply(reply, Err(ErrorCode::Unavailable.because(why)));
        }
        let sessions = new.sessions_to_seat(&self.roster);
        let used = new.uses.and_then(|id| self.invitations.take(id));
        self.starts.begin(&new, &sessions, used);

        let NewMatch { setup, series, asker, .. } = new;
        let network = asker.and_then(|asker| self.roster.session(asker).ok()?.info.network);
        let open = self.matches.insert(Arc::new(setup.clone()), network, self.services.store.now());
        open.table = Some(table::open(&self.services, setup, series, sessions, reply));
    }

    /// Completes a start: its players stop waiting for other matches.
    pub(super) fn match_stored(&mut self, id: MatchId) {
        let Some(Start { players, brought, origin, used }) = self.starts.end(id) else { return };
        self.invitations.played_together(&players);
        for &player in &players {
            // A player who follows their matches plays many at once, and keeps their other invitations.
            let follows = self.roster.follows(player);
            if brought.contains(&player) && !follows {
                self.withdraw_for_match(player, &players);
            } else if origin == Origin::QuickMatch {
                self.seeks.remove(player);
            } else if origin == Origin::Tournament && !follows {
                let text = format!("Your next tournament match has started. To play it: resume {id}");
                self.roster.tell(player, NoticeKind::Info.about(id, text));
            }
        }
        if let Some(used) = used {
            self.invitations.used_up(&self.roster, &used, &brought);
        }
    }

    /// Withdraws what the player was waiting for, now that they have a match with `players`. Those who had invited them
    /// are told why, since they may want to ask again later.
    fn withdraw_for_match(&mut self, player: PlayerId, players: &[PlayerId]) {
        let gives_way = |pending: &PendingMatch| !pending.lasting;
        if let Some(name) = self.roster.name_of(player) {
            let cancelled = self.invitations.pending().awaiting(player).filter(|pending| gives_way(pending));
            for host in cancelled.map(PendingMatch::host_id).filter(|host| !players.contains(host)) {
                self.roster.tell(host, NoticeKind::Info.saying(format!("{name} has started another match.")));
            }
        }
        self.withdraw(player, gives_way);
    }

    /// Undoes a start. Its invitation comes back, without those who have disconnected in the meantime.
    pub(super) fn match_not_stored(&mut self, id: MatchId) {
        self.matches.discard(id);
        let Some(used) = self.starts.end(id).and_then(|start| start.used) else { return };
        let sessions: Vec<_> =
            used.participants().filter_map(|seated| Some((seated.player.id, seated.session?))).collect();
        self.invitations.restore(used);
        for (player, session) in sessions {
            if self.roster.session(session).is_err() {
                self.withdraw_session(player, session);
            }
        }
    }

    /// Checks the limits on open matches for the session's player, for their network and for the server.
    fn check_room_for_match(&self, session: SessionId) -> Result<(), Refusal> {
        let limits = &self.services.config.get().limits;
        let online = self.roster.session(session)?;
        // A tournament's matches do not count against a player.
        let own_matches = self.matches.of(online.player).filter(|open| !open.setup.is_binding()).count();
        let most = limits.open_matches_per_player;
        if own_matches >= most {
            let why = format!(
                "You have {most} unfinished matches, which is the limit. Finish or resign one first. To list them, type: matches"
            );
            return Err(ErrorCode::LimitReached.because(why));
        }
        let most = limits.open_matches_per_address;
        if online.info.network.is_some_and(|network| self.matches.begun_from(network) >= most) {
            let why = format!(
                "Players on your network have {most} unfinished matches, which is the limit. Finish or resign one first."
            );
            return Err(ErrorCode::LimitReached.because(why));
        }
        self.check_room_on_server()
    }

    fn check_room_on_server(&self) -> Result<(), Refusal> {
        let most = self.services.config.get().limits.open_matches;
        if self.matches.unfinished() + self.invitations.pending().len() < most {
            return Ok(());
        }
        let why = format!("The server has {most} unfinished matches, which is the limit. Try again later.");
        Err(ErrorCode::LimitReached.because(why))
    }

    /// Stops matches from starting for the player. Wakes and returns the tables of their unfinished ones.
    pub(super) fn freeze(&mut self, player: PlayerId) -> Vec<(TableHandle, Owner)> {
        self.starts.freeze(player);
        let seats: Vec<_> = self
            .matches
            .of(player)
            .filter_map(|open| Some((open.setup.id, open.owner_of(player)?)))
            .collect();
        let wake = |(id, owner)| Some((self.matches.wake(id, &self.services)?, owner));
        seats.into_iter().filter_map(wake).collect()
    }
}
