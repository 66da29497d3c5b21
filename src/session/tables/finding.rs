//! From what a player types to a table: `join`, `resume` and `watch`.

use std::sync::Arc;

use crate::games::GameKind;
use crate::limits::Rate;
use crate::lobby::{FoundTable, Matchmaking, WantedTable};
use crate::protocol::{
    Answer, ErrorCode, Event, Invitation, JoinCode, MatchId, Name, NoticeKind, OwnMatch, Pass, PassWanted,
    PlayerId, Refusal, Stakes, TournamentCode, clean, words,
};
use crate::session::tournaments::TournamentCommands;
use crate::session::{Handled, Sequel, User};
use crate::table::{Pace, Seating, SessionAtTable};

/// Where a guest goes when they come back with their pass.
pub(crate) enum Destination {
    Match(MatchId),
    Tournament(TournamentCode),
    Lobby,
}

/// Finds the table that a player means, and asks it for a place.
pub(crate) struct TableFinder<'a> {
    pub(crate) user: &'a User,
    pub(crate) pace: Pace,
}

impl TableFinder<'_> {
    /// Finds the table and sends it a first request, `greet`. If its task ended just after the lobby gave its handle,
    /// this tries once more, which starts a new task.
    async fn reach<F: Future<Output = Result<(), Refusal>>>(
        &self,
        wanted: WantedTable,
        greet: impl Fn(&FoundTable) -> F,
    ) -> Result<FoundTable, Refusal> {
        let mut found = self.user.lobby.find(wanted.clone()).await?;
        let mut greeted = greet(&found).await;
        if greeted.is_err() && found.table.is_closed() {
            found = self.user.lobby.find(wanted).await?;
            greeted = greet(&found).await;
        }
        greeted.map(|()| found)
    }

    /// Sits down, or starts watching. The place itself comes through the mailbox.
    pub(crate) async fn attach(&self, wanted: WantedTable, seating: Seating) -> Result<FoundTable, Refusal> {
        let attach = |found: &FoundTable| {
            let table = found.table.clone();
            let admitted = found.admitted;
            let session = SessionAtTable {
                session: self.user.lobby.session,
                mailbox: self.user.mailbox.clone(),
                identity: Arc::clone(&self.user.identity),
                owner: found.owner,
                pace: self.pace,
                asker: self.user.asker(),
                seating,
            };
            async move { if admitted { table.attach(session).await } else { Ok(()) } }
        };
        self.reach(wanted, attach).await
    }

    pub(crate) async fn go_to(&self, wanted: WantedTable) -> Result<Handled, Refusal> {
        let code = if let WantedTable::Code(code) = wanted { Some(code) } else { None };
        let FoundTable { guest_seat, admitted, .. } = self.attach(wanted, Seating::Asked).await?;
        let question = code.zip(guest_seat).map(|(code, seat)| {
            if seat.is_empty || !admitted {
                return Event::PassWanted(PassWanted::Seat { code, name: seat.name });
            }
            // Most likely a friend who has come to watch, so no question is put in their way.
            NoticeKind::Info.saying(format!("Are you {}? Come back with your pass: resume PASS", seat.name))
        });
        Ok(Handled::done(question.map(Sequel::Show)))
    }

    /// The table of one of the player's matches, ready for a command, without going there.
    pub(crate) async fn visit(&self, id: MatchId) -> Result<FoundTable, Refusal> {
        let ready = |found: &FoundTable| {
            let table = found.table.clone();
            async move { table.await_computer().await }
        };
        self.reach(self.own_match(id).await?, ready).await
    }

    /// A match of the player's, finished or not.
    async fn own_match(&self, id: MatchId) -> Result<WantedTable, Refusal> {
        let services = &self.user.services;
        let me = self.user.id();
        if services.lobby.read(move |lobby| lobby.holds_seat(me, id)).await? {
            return Ok(WantedTable::Match(id));
        }
        let setup =
            services.store.match_outline(id).await?.and_then(|(setup, summary)| summary.map(|_| setup));
        if let Some(setup) = setup
            && setup.players().contains(&me)
        {
            return Ok(WantedTable::Finished(Arc::new(setup)));
        }
        Err(ErrorCode::NoSuchMatch.because(format!("You have no match {id}. See yours with: matches")))
    }

    /// Tells a visitor with no name yet what a code leads to, or why they cannot take part. This shows that the code is
    /// right, so a wrong one counts as a guess. `None` for what is not a code.
    pub(crate) async fn describe(&self, typed: &str) -> Result<Option<String>, Refusal> {
        let services = &self.user.services;
        if let Some(code) = TournamentCode::parse(typed) {
            let card = &self.user.guess(services.tournaments.published(code)).await?.standings.card;
            // A guest who is stored may have entered already.
            if self.user.is_unsaved() {
                card.check_open_to(self.user.id())?;
            }
            let title = card.plan.title();
            return Ok(Some(format!("{} invites you to {title}. Answer this to enter.", card.organiser)));
        }
        let Some(code) = JoinCode::parse(typed) else { return Ok(None) };
        let me = self.user.id();
        let look_up = async { services.lobby.read(move |lobby| lobby.invitation_with_code(code, me)).await? };
        Ok(Some(match self.user.guess(look_up).await? {
            Some(mut invitation) => {
                // Only a guest has no name, and a guest's match is never rated.
                invitation.terms.stakes = Stakes::Casual;
                let Invitation { sender, from, .. } = &invitation;
                let terms = words::invitation_terms(&invitation);
                format!("{from}{} invites you to {terms}.", words::guest_mark(*sender, from))
            }
            None => "That table is full, but you can watch.".to_owned(),
        }))
    }

    /// Takes a seat at an open table, watches a match that has started, or enters a tournament.
    pub(crate) async fn join(&self, typed: &str, is_person: bool) -> Result<Handled, Refusal> {
        let Some(code) = JoinCode::parse(typed) else {
            if let Some(code) = TournamentCode::parse(typed) {
                self.user.spend(Rate::Query)?;
                if is_person && let Some(question) = TournamentCommands(self.user).ask_for_pass(code).await? {
                    return Ok(Handled::done(Sequel::Show(question)));
                }
                return self.user.guess(self.enter(code)).await;
            }
            let typed = clean::quote(typed);
            let why =
                format!("{typed} is not a code. A code has six or seven letters and digits, like k7fq2x.");
            return Err(ErrorCode::BadCode.because(why));
        };
        self.user.spend(Rate::Query)?;
        if self.is_hosting(code).await? {
            return Ok(Answer::opened(code, &self.user.server_address()).into());
        }
        let sit_or_watch = async {
            // Watching is not worth storing a guest for.
            if self.user.is_unsaved()
                && self.user.services.lobby.read(move |lobby| lobby.is_open_table(code)).await?
            {
                self.user.save().await?;
            }
            let refusal = match self.user.lobby.ask(Matchmaking::Join(code)).await {
                Ok(answer) => return Ok(answer.into()),
                Err(refusal) => refusal,
            };
            self.user.services.lobby.read(move |lobby| lobby.match_with_code(code)).await?.ok_or(refusal)?;
            self.go_to(WantedTable::Code(code)).await
        };
        self.user.guess(sit_or_watch).await
    }

    /// Whether a person has followed their own link. A browser opens that in a new tab, which then hosts the table. A second
    /// terminal is more likely trying to be the opponent, and is told how.
    async fn is_hosting(&self, code: JoinCode) -> Result<bool, Refusal> {
        if self.user.request.browser.is_some() {
            self.user.lobby.take_over_tables().await?;
        }
        let session = self.user.lobby.session;
        self.user
            .services
            .lobby
            .read(move |lobby| lobby.tables_hosted_by(session).any(|own| own == code))
            .await
    }

    /// Goes to the match that most needs the player, or else to a result at which their opponent waits, or else to their
    /// open table, or else to the result that last waited for them.
    pub(crate) async fn resume_next(&self, latest_result: Option<MatchId>) -> Result<Handled, Refusal> {
        self.user.spend(Rate::Query)?;
        let session = self.user.lobby.session;
        let awaiting = self.user.services.lobby.read(move |lobby| lobby.result_awaiting(session)).await?;
        let urgent = self.most_urgent_match(self.user.id()).await?.or(awaiting);
        if urgent.is_none()
            && let Some(opened) = self.own_open_table().await?
        {
            return Ok(opened.into());
        }
        let Some(id) = urgent.or(latest_result) else {
            return Err(ErrorCode::NoSuchMatch.because("You have no match to go back to."));
        };
        self.go_to(self.own_match(id).await?).await
    }

    /// The answer that shows a person the table that they host, if there is one.
    async fn own_open_table(&self) -> Result<Option<Answer>, Refusal> {
        let code = self.user.lobby.take_over_tables().await?;
        Ok(code.map(|code| Answer::opened(code, &self.user.server_address())))
    }

    async fn most_urgent_match(&self, player: PlayerId) -> Result<Option<MatchId>, Refusal> {
        let read = self.user.services.lobby.read(move |lobby| {
            lobby.interrupted_match(player).or_else(|| lobby.matches_of(player).first().map(|own| own.id))
        });
        read.await
    }

    /// Goes to the match whose id was typed, or to the most urgent one of that game or against that player.
    pub(crate) async fn resume(&self, typed: &str) -> Result<Handled, Refusal> {
        self.user.spend(Rate::Query)?;
        let me = self.user.id();
        let matches = self.user.services.lobby.read(move |lobby| lobby.matches_of(me)).await?;
        let id = MatchId::parse(typed);
        let game = typed.parse::<GameKind>().ok();
        let name = Name::parse(typed).ok();
        let is_described = |own: &&OwnMatch| {
            game == Some(own.terms.game)
                || name.as_ref().is_some_and(|name| own.opponents.iter().any(|it| it.key() == name.key()))
        };
        let named = matches.iter().find(|own| id == Some(own.id)).or(matches.iter().find(is_described));
        let Some(id) = named.map(|own| own.id).or(id) else {
            let why = match (game, name) {
                (Some(game), _) => format!("You have no unfinished match of {}.", game.title()),
                (None, Some(name)) if me.is_guest() => {
                    format!("You have no unfinished match against {name}. If that is a code, it is mistyped.")
                }
                (None, Some(name)) => format!("You have no unfinished match against {name}."),
                (None, None) => format!("That is neither one of your matches nor a pass. {}", Pass::SHAPE),
            };
            return Err(ErrorCode::BadCode.because(format!("{why} See your matches with: matches")));
        };
        self.go_to(self.own_match(id).await?).await
    }

    /// A guest's most urgent match, or else their tournament, or else a result that they were cut off from or
    /// have not seen. A match of a tournament is reached through that tournament, which also ends a pause there.
    pub(crate) async fn where_guest_left_off(&self, guest: PlayerId) -> Result<Destination, Refusal> {
        let services = &self.user.services;
        let urgent = self.most_urgent_match(guest).await?;
        let tournament = services.lobby.read(move |lobby| match urgent {
            Some(id) => lobby.terms_of(id)?.tournament,
            None => lobby.tournaments_of(guest).next().map(|card| card.code),
        });
        if let Some(code) = tournament.await? {
            return Ok(Destination::Tournament(code));
        }
        let unseen = services.store.unseen(guest).await?.first().map(|result| result.id);
        let interrupted = services.lobby.read(move |lobby| lobby.interrupted_result(guest)).await?;
        Ok(urgent.or(interrupted).or(unseen).map_or(Destination::Lobby, Destination::Match))
    }

    /// The pass has worked by now, so if the destination cannot be reached, the player stays in the lobby.
    pub(crate) async fn go_back(
        &self,
        destination: Destination,
        greeting: String,
    ) -> Result<Handled, Refusal> {
        let arrived = match destination {
            Destination::Match(id) => async { self.go_to(self.own_match(id).await?).await }.await,
            Destination::Tournament(code) => self.enter(code).await,
            Destination::Lobby => Ok(self.own_open_table().await?.unwrap_or(Answer::DONE).into()),
        };
        let mut handled = arrived.unwrap_or_else(|why| Answer::saying(why.message).into());
        match &mut handled.answer {
            Event::Answer(Answer::Ok(text @ None)) => *text = Some(greeting),
            Event::Answer(Answer::Ok(Some(text))) => *text = format!("{greeting} {text}"),
            Event::Answer(Answer::Enrolment(it)) => it.text = format!("{greeting} {}", it.text),
            Event::Answer(Answer::Opened { .. }) => {
                handled.sequel = Some(Sequel::Show(NoticeKind::Info.saying(greeting)));
            }
            _ => {}
        }
        Ok(handled)
    }

    /// Enters a tournament, and goes to the player's match in it if one is in play.
    async fn enter(&self, code: TournamentCode) -> Result<Handled, Refusal> {
        let (answer, in_match) = TournamentCommands(self.user).enter(code).await?;
        if let Some(id) = in_match {
            // If it has ended meanwhile, they are in the tournament all the same.
            let _ = self.attach(WantedTable::Match(id), Seating::Asked).await;
        }
        Ok(answer.into())
    }

    /// A word can be both a name and a match id; the player comes first.
    pub(crate) async fn watch(&self, typed: &str) -> Result<Handled, Refusal> {
        self.user.spend(Rate::Query)?;
        let name = Name::parse(typed).ok();
        let id = MatchId::parse(typed);
        let quoted = clean::quote(typed);
        let meant = self.user.services.lobby.read(move |lobby| {
            if let Some(player) = name.as_ref().and_then(|name| lobby.player_named(name)) {
                let idle =
                    || ErrorCode::NoSuchMatch.because(format!("{} is not playing right now.", player.name));
                return lobby.current_match(player.id).ok_or_else(idle);
            }
            let why =
                name.map_or(format!("There is no player {quoted}."), |name| format!("{name} is not here."));
            id.filter(|id| lobby.terms_of(*id).is_some()).ok_or(ErrorCode::NoSuchPlayer.because(why))
        });
        let id = meant.await??;
        if let Some(terms) = self.user.services.lobby.read(move |lobby| lobby.terms_of(id)).await? {
            self.user.check_may_see(terms).await?;
        }
        self.go_to(WantedTable::Match(id)).await
    }
}
