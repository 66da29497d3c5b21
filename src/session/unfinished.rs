//! Leads a player who has just signed in back to what they were cut off from.

use super::Session;
use super::tournaments::TournamentCommands;
use crate::protocol::{Answer, Event, MatchId, NoticeKind, Refusal, words};
use crate::table::Seating;

impl Session {
    pub(super) async fn offer_what_is_unfinished(&mut self) -> Result<(), Refusal> {
        let open_table = self.user.lobby.take_over_tables().await?;
        let is_at_match = if self.face.is_full_screen() {
            self.reopen_match().await?
        } else {
            self.offer_matches().await?
        };
        let has_gone_back = is_at_match || self.reopen_result().await?;
        match open_table {
            Some(code) if has_gone_back => {
                self.face.show(&NoticeKind::Info.saying(format!("Your table {code} is still open.")));
            }
            Some(code) => self.face.show(&Event::Answer(Answer::opened(code, &self.user.server_address()))),
            None if has_gone_back => {}
            None => self.show_live_tournament().await?,
        }
        Ok(())
    }

    /// For somebody whose SSH command has led them elsewhere.
    pub(super) async fn mention_waiting_opponent(&mut self) -> Result<(), Refusal> {
        if let Some(id) = self.interrupted_result().await?.filter(|id| self.places.current_id() != Some(*id))
        {
            let news = format!("Your last opponent is still at the table. To go back: /resume {id}");
            self.face.show(&NoticeKind::Info.saying(news));
        }
        Ok(())
    }

    async fn interrupted_result(&self) -> Result<Option<MatchId>, Refusal> {
        let session = self.user.lobby.session;
        self.user.services.lobby.read(move |lobby| lobby.result_awaiting(session)).await
    }

    /// Goes back to the match that the player was cut off from. Says whether it did.
    async fn reopen_match(&mut self) -> Result<bool, Refusal> {
        let me = self.user.id();
        let id = self.user.services.lobby.read(move |lobby| lobby.interrupted_match(me)).await?;
        Ok(self.go_back_to(id, "Welcome back. This is your unfinished match.").await)
    }

    /// Goes back to the end of a match, where a rematch can be agreed. Says whether it did.
    async fn reopen_result(&mut self) -> Result<bool, Refusal> {
        let id = self.interrupted_result().await?;
        Ok(self.go_back_to(id, "Welcome back. Your opponent is still at the table.").await)
    }

    /// If the table cannot be opened, the player stays in the lobby. Says whether they are seated.
    async fn go_back_to(&mut self, id: Option<MatchId>, greeting: &str) -> bool {
        let Some(id) = id else { return false };
        let is_seated = self.attach(id, Seating::Asked).await.is_ok();
        if is_seated {
            self.face.show(&NoticeKind::Info.saying(greeting));
        }
        is_seated
    }

    /// Somebody who reads text goes back only to a match that cannot wait, since a table takes long to hear. A script is
    /// only told of its matches, since its next line expects the lobby. Says whether it went back.
    async fn offer_matches(&mut self) -> Result<bool, Refusal> {
        let me = self.user.id();
        let read = self.user.services.lobby.read(move |lobby| {
            let matches = lobby.matches_of(me);
            let attended = matches.iter().map(|own| own.id).find(|id| lobby.has_opponent_at(me, *id));
            (matches, attended)
        });
        let (matches, attended) = read.await?;
        let timed = matches.iter().find(|own| own.terms.clock.is_some() && !own.solo);
        let pressing = (timed.map(|own| (own.id, "it has a clock")))
            .or(attended.map(|id| (id, "your opponent is at the table")));
        if let Some((id, why)) = pressing.filter(|_| self.face.is_read_live()) {
            self.face
                .show(&NoticeKind::Info.saying(format!("You are going back to your match, because {why}.")));
            if self.attach(id, Seating::Asked).await.is_ok() {
                return Ok(true);
            }
        }
        if !matches.is_empty() {
            let turn = match matches.iter().filter(|own| own.your_move).count() {
                0 => String::new(),
                _ if matches.len() == 1 => ", and it is your move".to_owned(),
                due => format!(", and it is your move in {due} of them"),
            };
            let matches = words::count(matches.len(), "unfinished match");
            let news = format!("You have {matches}{turn}. Type resume, or matches for the list.");
            self.face.show(&NoticeKind::Info.saying(news));
        }
        Ok(false)
    }

    /// A player with a key repeats the tournament's `join` line. A guest was told to come back with their pass instead.
    async fn show_live_tournament(&mut self) -> Result<(), Refusal> {
        let me = self.user.id();
        if !me.is_guest() || self.user.is_unsaved() || !self.face.is_read_live() {
            return Ok(());
        }
        let live = self.user.services.lobby.read(move |lobby| {
            lobby.tournaments_of(me).find(|card| card.plan.is_live()).map(|card| card.code)
        });
        let Some(code) = live.await? else { return Ok(()) };
        // If it cannot be read just now, the lobby still lists it.
        if let Ok(view) = TournamentCommands(&self.user).standings(code, Default::default()).await {
            self.face.show(&Event::Answer(Answer::Standings(view)));
        }
        Ok(())
    }
}
