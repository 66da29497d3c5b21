//! A player's dealings with tournaments.

mod known_codes;

use std::sync::Arc;

pub(crate) use self::known_codes::KnownCodes;

use super::User;
use crate::limits::Rate;
use crate::protocol::{
    Answer, Enrolment, ErrorCode, MatchId, Paging, Refusal, SeatCode, StandingsView, TournamentCard,
    TournamentCode, TournamentCommand, TournamentPlan, TournamentStatus,
};
use crate::tournament::{Entered, Order, Published};

/// Carries out a player's tournament commands.
pub(crate) struct TournamentCommands<'a>(pub(crate) &'a User);

impl TournamentCommands<'_> {
    pub(crate) async fn carry_out(&self, command: TournamentCommand) -> Result<Answer, Refusal> {
        let user = self.0;
        let tournaments = &self.0.services.tournaments;
        user.spend(Rate::Query)?;
        let (code, order, words) = match command {
            TournamentCommand::Create(plan) => return self.create(&plan).await,
            TournamentCommand::Leave(code) => {
                return user.guess(tournaments.leave(code, user.id())).await.map(Answer::saying);
            }
            TournamentCommand::Start(code) => (code, Order::Start, None),
            TournamentCommand::Cancel(code) => (code, Order::Cancel, None),
            TournamentCommand::Remove(code, name) => {
                (code, Order::Remove(name.clone()), Some(format!("{name} is out.")))
            }
        };
        if !self.standings(code, Paging::default()).await?.may_run {
            return Err(
                ErrorCode::NotAllowed.because("Only the tournament's organiser, or an admin, can do that.")
            );
        }
        tournaments.order(code, order).await.map(|()| Answer::Ok(words))
    }

    async fn create(&self, plan: &TournamentPlan) -> Result<Answer, Refusal> {
        let user = self.0;
        let organiser = self.0.account("organise a tournament")?;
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
        self.enrolment(code, text, None).await
    }

    /// Enters, ends a pause, or with a seat code comes back. Gives the player's match that is in play, if any.
    pub(crate) async fn enter(
        &self,
        code: TournamentCode,
        seat_code: Option<SeatCode>,
    ) -> Result<(Answer, Option<MatchId>), Refusal> {
        let tournaments = &self.0.services.tournaments;
        let Entered { seat_code, in_match } =
            tournaments.enter(code, self.0.identity.player.clone(), self.0.lobby.session, seat_code).await?;
        let standings = tournaments.published(code).await?.standings;
        let next = match standings.card.status {
            _ if !standings.card.plan.is_live() => "Your matches will wait for you in the lobby.",
            _ if standings.card.is_closing() => "It is about to end, so no new matches start.",
            TournamentStatus::Open => "Stay connected: you are seated when it starts.",
            _ => "Stay connected: you are seated as soon as an opponent is free.",
        };
        let text = format!("You are in {}. {next}", standings.card.plan.title());
        Ok((self.enrolment(code, text, seat_code).await?, in_match))
    }

    async fn enrolment(
        &self,
        code: TournamentCode,
        text: String,
        seat_code: Option<SeatCode>,
    ) -> Result<Answer, Refusal> {
        let line = self.0.server_address().join_line(code);
        let view = self.standings(code, Paging::default()).await?;
        Ok(Answer::Enrolment(Box::new(Enrolment { view, text, line, seat_code })))
    }

    pub(crate) async fn standings(
        &self,
        code: TournamentCode,
        page: Paging,
    ) -> Result<StandingsView, Refusal> {
        let user = self.0;
        let me = self.0.id();
        let Published { standings, organiser } =
            user.guess(user.services.tournaments.published(code)).await?;
        user.known_codes.add(code);
        let you = standings.players.iter().position(|standing| standing.player == Some(me));
        let may_run = (organiser.is_some() && organiser == me.account()) || user.is_admin();
        Ok(StandingsView { standings, you, may_run, page })
    }

    /// The player's own, then the other listed ones, then the latest of theirs that are over.
    pub(crate) async fn list(&self) -> Result<Vec<Arc<TournamentCard>>, Refusal> {
        let services = &self.0.services;
        let me = self.0.id();
        let mut cards = services.lobby.read(move |lobby| lobby.tournaments_for(me)).await?;
        if let Some(account) = me.account() {
            cards.extend(services.store.past_tournaments(account).await?.into_iter().map(Arc::new));
        }
        Ok(cards)
    }
}
