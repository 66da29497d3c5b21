//! What a tournament's organiser can do to it.

use tokio::time::Instant;

use super::Order;
use super::task::Task;
use crate::games::Level;
use crate::protocol::{
    ErrorCode, MatchId, Name, Pairing, PairingResult, PlayerId, Refusal, Ruling, TournamentStatus, words,
};
use crate::scoresheet::Owner;
use crate::store::{Entrant, Entry, Stage, TournamentChange};

/// A barred entrant keeps a row, so beyond this many, those who are removed are forgotten.
const MOST_ROWS: usize = 2000;

impl Task {
    /// Returns the words of the answer, if it has any.
    pub(super) async fn obey(&mut self, order: Order) -> Result<Option<String>, Refusal> {
        match order {
            Order::Start => self.start().await.map(|()| None),
            Order::Cancel => self.end(TournamentStatus::Cancelled, None).await.map(|()| None),
            Order::Close => self.close().await.map(Some),
            Order::Add(level) => self.add_computer(level).await.map(Some),
            Order::Remove { name, by } => self.remove(&name, by).await.map(Some),
            Order::Rename { name, new_name } => self.rename(&name, new_name).await.map(Some),
            Order::EndMatch { name, ruling, by } => self.end_match(&name, ruling, by).await.map(Some),
            Order::AwaitReturn(name) => {
                let index = self.find(&name)?;
                self.presences[index].readmitted = Some(Instant::now());
                Ok(None)
            }
        }
    }

    fn find(&self, name: &Name) -> Result<usize, Refusal> {
        let unknown = || ErrorCode::NoSuchPlayer.because(format!("{name} is not in that tournament."));
        self.index_named(name).ok_or_else(unknown)
    }

    async fn close(&mut self) -> Result<String, Refusal> {
        let stage = Stage { is_closed: true, ..self.stored.stage };
        self.commit(TournamentChange { stage: Some(stage), ..TournamentChange::default() }).await?;
        Ok("Entry is closed. Those who have entered can still come back.".to_owned())
    }

    async fn add_computer(&mut self, level: Level) -> Result<String, Refusal> {
        let game = self.stored.plan.terms.game;
        let name = Name::computer(Some(game.level_number(level)));
        if self.index_named(&name).is_some() {
            return Err(ErrorCode::NotAllowed.because(format!("{name} is in that tournament already.")));
        }
        if let Some(why) = self.card().why_too_late() {
            return Err(ErrorCode::NotAllowed.because(why));
        }
        if self.stored.entrants.len() >= MOST_ROWS {
            return Err(ErrorCode::LimitReached.because("That tournament has had too many entries."));
        }
        self.add_entrant(Entrant::new(Owner::Computer(level), name.clone())).await?;
        Ok(format!("The computer's {} has entered, as {name}.", words::level(game, level)))
    }

    /// The match that this entrant is in, by the latest results.
    async fn current_match(&mut self, index: usize) -> Result<Option<(MatchId, Pairing)>, Refusal> {
        self.has_news = true;
        self.take_results().await?;
        Ok(self.tally.scores[index].in_match.and_then(|id| Some((id, self.tally.in_play(id)?))))
    }

    /// A match that is ended by an order moves no rating. So nobody may end a rated match of their own, which they
    /// might be losing.
    fn check_may_end(&self, pairing: Pairing, by: PlayerId) -> Result<(), Refusal> {
        let players = pairing.players.map(|index| self.player(index).and_then(PlayerId::with_key));
        let is_rated = self.stored.plan.rated != Some(false) && !players.contains(&None);
        if is_rated && players.contains(&Some(by)) {
            let why = "That would end a rated match of your own. Finish it first, or ask an admin.";
            return Err(ErrorCode::NotAllowed.because(why));
        }
        Ok(())
    }

    async fn remove(&mut self, name: &Name, by: PlayerId) -> Result<String, Refusal> {
        let index = self.find(name)?;
        if let Some((_, pairing)) = self.current_match(index).await? {
            self.check_may_end(pairing, by)?;
        }
        let can_be_barred =
            self.stored.entrants[index].owner.is_person() && self.stored.entrants.len() < MOST_ROWS;
        let entry = match self.status() {
            TournamentStatus::Open if can_be_barred => Entry::Barred,
            TournamentStatus::Open => Entry::Left,
            _ => Entry::Removed,
        };
        self.set_entries(&[index], entry).await?;
        self.tell(&[index], format!("You have been removed from {}.", self.stored.plan.title())).await;
        // If either fails, the next step tries again.
        let _ = self.forfeit_for_removed().await;
        let _ = self.take_results().await;
        Ok(format!("{name} is out."))
    }

    /// It changes the name only in this tournament, where the guest cannot change it back.
    async fn rename(&mut self, name: &Name, new_name: Name) -> Result<String, Refusal> {
        let index = self.find(name)?;
        let entrant = self.stored.entrants[index].clone();
        if !entrant.owner.is_guest() {
            return Err(
                ErrorCode::NotAllowed.because(format!("{name} is not a guest. You can rename only guests."))
            );
        }
        if self.index_named(&new_name).is_some_and(|other| other != index) {
            return Err(ErrorCode::NameTaken.because(format!("{new_name} is in that tournament already.")));
        }
        self.put_entrant(index, Entrant { name: new_name.clone(), is_name_fixed: true, ..entrant }).await?;
        let title = self.stored.plan.title();
        self.tell(&[index], format!("The organiser has changed your name in {title} to {new_name}.")).await;
        Ok(format!("{name} is now called {new_name} in this tournament."))
    }

    /// The result counts in the tournament. The match itself is aborted, so that an organiser cannot move a rating.
    async fn end_match(&mut self, name: &Name, ruling: Ruling, by: PlayerId) -> Result<String, Refusal> {
        let index = self.find(name)?;
        let not_playing = || ErrorCode::NoSuchMatch.because(format!("{name} is not in a match just now."));
        let (id, pairing) = self.current_match(index).await?.ok_or_else(not_playing)?;
        self.check_may_end(pairing, by)?;
        let result = match (ruling, pairing.players[0] == index) {
            (Ruling::Draw, _) => PairingResult::Drawn,
            (Ruling::Win, true) | (Ruling::Loss, false) => PairingResult::FirstWon,
            (Ruling::Win, false) | (Ruling::Loss, true) => PairingResult::SecondWon,
        };
        let settled = Pairing { result: Some(result), is_forfeited: ruling != Ruling::Draw, ..pairing };
        let mut change = TournamentChange::default();
        if self.roll_call.waiting.contains(&id) {
            change.settle_without_match(settled);
        } else {
            change.settled.push(settled);
        }
        self.commit(change).await?;
        // If this fails, the match runs out on its clock, and its result is ignored.
        if let Ok(Some(table)) = self.lobby.wake(id).await {
            let _ = table.abort().await;
        }
        let winner = result.winner().map(|seat| pairing.players[seat]);
        let verdict_for = |reader: Option<usize>| match winner {
            Some(winner) if reader == Some(winner) => "a win for you".to_owned(),
            Some(winner) => format!("a win for {}", self.stored.entrants[winner].name),
            None => "a draw".to_owned(),
        };
        for player in pairing.players {
            let verdict = verdict_for(Some(player));
            self.tell(&[player], format!("The organiser has ended your match. It counts as {verdict}."))
                .await;
        }
        Ok(format!("The match is over, and counts as {}.", verdict_for(None)))
    }
}
