//! A player's dealings with tournaments.

mod known_codes;

use std::sync::Arc;

pub(crate) use self::known_codes::KnownCodes;

use super::User;
use super::people::passes;
use super::shared::run_to_completion;
use crate::limits::Rate;
use crate::protocol::{
    Answer, Enrolment, EntrantActivity, ErrorCode, Event, MatchId, Name, PassWanted, PlayerId, Refusal,
    SanctionKind, Secret, SecretKind, StandingsPaging, StandingsView, TournamentCard, TournamentCode,
    TournamentCommand, TournamentPlan, TournamentStatus, clean, words,
};
use crate::tournament::{Order, Published};

/// Carries out a player's tournament commands.
pub(crate) struct TournamentCommands<'a>(pub(crate) &'a User);

impl TournamentCommands<'_> {
    pub(crate) async fn carry_out(&self, command: TournamentCommand) -> Result<Answer, Refusal> {
        let user = self.0;
        let tournaments = &self.0.services.tournaments;
        user.spend(Rate::Query)?;
        let by = user.id();
        let (code, order) = match command {
            TournamentCommand::Create(plan) => return self.create(&plan).await,
            TournamentCommand::Leave(code) => {
                return user.guess(tournaments.leave(code, by)).await.map(Answer::saying);
            }
            TournamentCommand::Readmit(code, name) => return self.readmit(code, &name).await,
            TournamentCommand::Add(code, level) => return self.add_computer(code, &level).await,
            TournamentCommand::Start(code) => (code, Order::Start),
            TournamentCommand::Cancel(code) => (code, Order::Cancel),
            TournamentCommand::Close(code) => (code, Order::Close),
            TournamentCommand::Remove(code, name) => (code, Order::Remove { name, by }),
            TournamentCommand::EndMatch(code, name, ruling) => (code, Order::EndMatch { name, ruling, by }),
            TournamentCommand::Rename { code, name, new_name } => (code, Order::Rename { name, new_name }),
        };
        self.standings_as_organiser(code).await?;
        if let Order::Rename { new_name, .. } = &order {
            self.check_may_give(new_name).await?;
        }
        tournaments.order(code, order).await.map(Answer::Ok)
    }

    async fn add_computer(&self, code: TournamentCode, level: &str) -> Result<Answer, Refusal> {
        let game = self.standings_as_organiser(code).await?.standings.card.plan.terms.game;
        let level =
            game.parse_level(level).map_err(|why| ErrorCode::BadArguments.because(clean::line(&why)))?;
        self.0.services.tournaments.order(code, Order::Add(level)).await.map(Answer::Ok)
    }

    /// An organiser may give a guest only a name that the guest could have taken.
    async fn check_may_give(&self, name: &Name) -> Result<(), Refusal> {
        let services = &self.0.services;
        self.0.check_not_muted()?;
        name.check_unreserved()?;
        name.check_allowed(&services.config.get().access.refused_names)?;
        if !services.store.is_name_free(name).await? {
            return Err(ErrorCode::NameTaken.because(format!("{name} is the name of a player with a key.")));
        }
        Ok(())
    }

    /// Refuses anybody but the tournament's organiser or an admin.
    async fn standings_as_organiser(&self, code: TournamentCode) -> Result<StandingsView, Refusal> {
        let view = self.standings(code, StandingsPaging::default()).await?;
        if !view.may_run {
            return Err(
                ErrorCode::NotAllowed.because("Only the tournament's organiser, or an admin, can do that.")
            );
        }
        Ok(view)
    }

    /// Makes the one-time code with which a guest who has lost their pass takes their entry back.
    async fn readmit(&self, code: TournamentCode, name: &Name) -> Result<Answer, Refusal> {
        let standings = self.standings_as_organiser(code).await?.standings;
        if standings.card.status.is_over() {
            return Err(
                ErrorCode::NotAllowed.because(format!("That tournament is over. See: standings {code}"))
            );
        }
        let Some(row) = standings.players.iter().find(|row| row.name.key() == name.key()) else {
            return Err(ErrorCode::NoSuchPlayer.because(format!("{name} is not in that tournament.")));
        };
        let Some(guest) = row.player.filter(|player| player.is_guest()) else {
            let why = if row.level.is_some() {
                "is the computer"
            } else {
                "entered with a key, which still signs them in"
            };
            return Err(ErrorCode::NotAllowed.because(format!("{name} {why}.")));
        };
        if self.0.services.store.is_under(SanctionKind::Ban, guest) {
            return Err(
                ErrorCode::NotAllowed.because(format!("An admin has banned {name} from this server."))
            );
        }
        self.0.spend(Rate::NewGuest)?;
        let services = self.0.services.clone();
        let name = row.name.clone();
        let pass = run_to_completion(async move { passes::detach_entry(&services, code, guest, name).await })
            .await?;
        // The code is made, and must be shown even if the tournament has ended meanwhile.
        let _ = self.0.services.tournaments.order(code, Order::AwaitReturn(row.name.clone())).await;
        let line = self.0.server_address().line_running(&format!("join {pass}"));
        let text = format!(
            "{} gets their place back with the code {pass}, which works once. They can type it where Parlor asks for \
             their name or pass, or under \"Join with a code\". Or they can connect with: {line}",
            row.name
        );
        Ok(Answer::Secret(Secret {
            kind: SecretKind::Readmission(row.name.clone()),
            code: pass.to_string(),
            instructions: text,
        }))
    }

    /// The question for a guest who joins a tournament, if they may be an entrant who has come without their pass.
    pub(crate) async fn ask_for_pass(&self, code: TournamentCode) -> Result<Option<Event>, Refusal> {
        let user = self.0;
        if !user.id().is_guest() {
            return Ok(None);
        }
        // While entry is open the question comes only once, so that joining again enters them as somebody new.
        let is_first_try = user.is_unsaved() && !user.known_codes.contains(code);
        let StandingsView { standings, you, is_removed, .. } =
            self.standings(code, StandingsPaging::default()).await?;
        let card = &standings.card;
        let guests: Vec<PlayerId> =
            standings.players.iter().filter_map(|row| row.player).filter(|id| id.is_guest()).collect();
        if you.is_some() || is_removed || guests.is_empty() || card.status.is_over() {
            return Ok(None);
        }
        // This does not ask who is away, since an entrant's dead connection may not have timed out yet.
        if card.why_no_entry().is_some() {
            return Ok(Some(Event::PassWanted(PassWanted::ClosedTournament(code))));
        }
        // A browser that has entered usually comes back with its cookie.
        if !is_first_try || user.request.browser.is_some() {
            return Ok(None);
        }
        let is_anybody_away = user
            .services
            .lobby
            .read(move |lobby| guests.into_iter().any(|guest| lobby.name_of(guest).is_none()));
        Ok(is_anybody_away.await?.then_some(Event::PassWanted(PassWanted::Tournament(code))))
    }

    async fn create(&self, plan: &TournamentPlan) -> Result<Answer, Refusal> {
        let user = self.0;
        let organiser = self.0.id_with_key("organise a tournament")?;
        // Its name is shown to others, as chat is.
        if plan.name.is_some() {
            user.check_not_muted()?;
        }
        user.spend(Rate::Invitation)?;
        let code = user.services.tournaments.create(organiser, plan).await?;
        let mut text = format!("{} is open, with the code {code}. You have not entered it.", plan.title());
        if plan.terms.is_all_draws() {
            text += " ";
            text += TournamentPlan::ALL_DRAWS;
        }
        self.enrolment(code, text).await
    }

    /// Enters, or ends a pause. Also gives the player's match that is in play, if there is one.
    pub(crate) async fn enter(&self, code: TournamentCode) -> Result<(Answer, Option<MatchId>), Refusal> {
        let user = self.0;
        let tournaments = &user.services.tournaments;
        // An entry that will be refused is not worth storing a guest for.
        if user.is_unsaved() {
            tournaments.check_entry(code, user.identity.player.clone()).await?;
            user.save().await?;
        }
        let in_match = tournaments.enter(code, user.identity.player.clone(), user.lobby.session).await?;
        let standings = tournaments.published(code).await?.standings;
        let own = standings.players.iter().find(|row| row.player == Some(user.id()));
        let next = match standings.card.status {
            _ if own.is_some_and(|own| own.activity == EntrantActivity::Done) => words::NO_MORE_MATCHES,
            _ if !standings.card.plan.is_live() => "Your matches will wait for you in the lobby.",
            _ if in_match.is_some() => "Your match is in play.",
            _ if standings.card.is_closing() => "It is about to end, so no new matches start.",
            TournamentStatus::Open => "Stay connected. Your first match opens when it starts.",
            _ if standings.card.rounds.is_some() => "Stay connected. Your match opens when its round starts.",
            _ => "Stay connected. Your match opens as soon as an opponent is free.",
        };
        let alias = own.filter(|own| own.name != *user.name()).map(|own| format!(", as {}", own.name));
        let text = format!("You are in {}{}. {next}", standings.card.plan.title(), alias.unwrap_or_default());
        Ok((self.enrolment(code, text).await?, in_match))
    }

    /// Sentences to append, one for each tournament in which a guest's entry has not taken their new name.
    pub(crate) async fn other_names_than(&self, name: &Name) -> String {
        let services = &self.0.services;
        let me = self.0.id();
        if !me.is_guest() {
            return String::new();
        }
        let codes =
            services.lobby.read(move |lobby| Vec::from_iter(lobby.tournaments_of(me).map(|it| it.code)));
        let mut sentences = String::new();
        for code in codes.await.unwrap_or_default() {
            let Ok(Published { standings, .. }) = services.tournaments.published(code).await else {
                continue;
            };
            let Some(own) = standings.players.iter().find(|row| row.player == Some(me) && row.name != *name)
            else {
                continue;
            };
            let why = if own.is_name_fixed {
                "only the organiser can change that"
            } else {
                "somebody else has entered with that name"
            };
            sentences +=
                &format!(" In {} you are still {}, because {why}.", standings.card.plan.title(), own.name);
        }
        sentences
    }

    async fn enrolment(&self, code: TournamentCode, text: String) -> Result<Answer, Refusal> {
        let address = self.0.server_address();
        let line = address.join_line(code);
        let url = address.join_url(code);
        let view = self.standings(code, StandingsPaging::default()).await?;
        Ok(Answer::Enrolment(Box::new(Enrolment { view, text, line, url, pass: self.0.pass_to_show() })))
    }

    pub(crate) async fn standings(
        &self,
        code: TournamentCode,
        page: StandingsPaging,
    ) -> Result<StandingsView, Refusal> {
        let user = self.0;
        let me = self.0.id();
        let Published { mut standings, organiser, removed } =
            user.guess(user.services.tournaments.published(code)).await?;
        user.known_codes.add(code);
        let you = standings.players.iter().position(|standing| standing.player == Some(me));
        // The tournament learns only at its next step that they have come back.
        if let Some(own) = you.filter(|&own| standings.players[own].activity == EntrantActivity::Away)
            && user.services.lobby.read(move |lobby| lobby.availability(me).is_some()).await?
        {
            Arc::make_mut(&mut standings).players[own].activity = EntrantActivity::Ready;
        }
        let may_run = organiser == Some(me) || user.is_admin();
        Ok(StandingsView { standings, you, is_removed: removed.contains(&me), may_run, page })
    }

    /// The tournament that a player means by giving no code. It is always their own, since the code of another may be a
    /// secret. `at_table` is the tournament of the match that they play or watch.
    pub(crate) async fn own_code(&self, at_table: Option<TournamentCode>) -> Result<TournamentCode, Refusal> {
        let services = &self.0.services;
        let me = self.0.id();
        if let Some(code) = at_table
            && services.store.is_in_tournament(code, me).await?
        {
            return Ok(code);
        }
        let unfinished: Vec<_> =
            services.lobby.read(move |lobby| lobby.tournaments_of(me).map(|it| it.code).collect()).await?;
        let why = match unfinished[..] {
            [only] => return Ok(only),
            [] => match services.store.past_tournaments(me).await?.first() {
                Some(latest) => return Ok(latest.code),
                None => "You are in no tournament",
            },
            _ => "You are in several tournaments",
        };
        Err(ErrorCode::BadArguments.because(format!("{why}, so standings needs a code. See: tournaments")))
    }

    /// The player's own, then the other listed ones, then the latest of theirs that are over.
    pub(crate) async fn list(&self) -> Result<Vec<Arc<TournamentCard>>, Refusal> {
        let services = &self.0.services;
        let me = self.0.id();
        let mut cards = services.lobby.read(move |lobby| lobby.tournaments_for(me)).await?;
        cards.extend(services.store.past_tournaments(me).await?.into_iter().map(Arc::new));
        Ok(cards)
    }
}
