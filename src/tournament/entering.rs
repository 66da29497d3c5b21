//! Entering a tournament, coming back to it and leaving it.

use super::Entered;
use super::task::{Presence, Task};
use crate::lobby::Availability;
use crate::protocol::{
    ErrorCode, Name, Player, PlayerId, Refusal, SeatCode, TournamentFormat, TournamentStatus,
};
use crate::scoresheet::Owner;
use crate::store::{Entrant, Entry, TournamentChange};

impl Task {
    fn index_of(&self, player: PlayerId) -> Option<usize> {
        let mut entrants = self.presences.iter().zip(&self.stored.entrants);
        entrants
            .position(|(presence, entrant)| presence.player == Some(player) && entrant.entry != Entry::Left)
    }

    fn index_named(&self, name: &Name) -> Option<usize> {
        self.stored.entrants.iter().position(|it| it.entry != Entry::Left && it.name.key() == name.key())
    }

    pub(super) async fn enter(
        &mut self,
        player: Player,
        seat_code: Option<SeatCode>,
    ) -> Result<Entered, Refusal> {
        let has_seat =
            |it: &Entrant| seat_code.map(Owner::Guest) == Some(it.owner) && it.entry != Entry::Left;
        let index = match (self.index_of(player.id), self.stored.entrants.iter().position(has_seat)) {
            (Some(own), Some(other)) if own != other => {
                return Err(ErrorCode::NotAllowed.because("You have entered that tournament already."));
            }
            (own, by_code) => match own.or(by_code) {
                Some(index) => index,
                None => self.add(&player).await?,
            },
        };
        match self.stored.entrants[index].entry {
            Entry::Withdrawn => return Err(ErrorCode::NotAllowed.because("You are out of that tournament.")),
            Entry::Paused => self.set_entries(&[index], Entry::Active).await?,
            Entry::Active | Entry::Left => {}
        }
        let presence = &mut self.presences[index];
        // Whether they are free is seen at the next step.
        (presence.player, presence.availability) = (Some(player.id), Availability::Busy);
        let seat_code =
            if let Owner::Guest(code) = self.stored.entrants[index].owner { Some(code) } else { None };
        Ok(Entered { seat_code, in_match: self.tally.scores[index].in_match })
    }

    async fn add(&mut self, player: &Player) -> Result<usize, Refusal> {
        self.check_may_enter(player.id).await?;
        let entrants = &self.stored.entrants;
        let index = entrants.iter().position(|it| it.entry == Entry::Left).unwrap_or(entrants.len());
        let (owner, name) = match player.id.account() {
            Some(account) => (Owner::Account(account), player.name.clone()),
            None => (Owner::Guest(SeatCode::random()), self.name_for_guest(&player.name)?),
        };
        let entrants = vec![(index, Entrant { owner, name, entry: Entry::Active })];
        self.commit(TournamentChange { entrants, ..TournamentChange::default() }).await?;
        let presence = Presence::new(Some(player.id), Availability::Busy);
        self.presences.resize(self.stored.entrants.len(), presence);
        self.presences[index] = presence;
        Ok(index)
    }

    async fn check_may_enter(&self, player: PlayerId) -> Result<(), Refusal> {
        let (plan, code, limit) =
            (&self.stored.plan, self.stored.code, self.config.get().limits.tournaments_per_player);
        let (_, most) = plan.format.entrants();
        let others =
            self.lobby.read(move |it| it.tournaments_of(player).filter(|it| it.code != code).count());
        Err(if plan.format == TournamentFormat::RoundRobin && self.status() != TournamentStatus::Open {
            ErrorCode::NotAllowed
                .because(format!("That round robin has started. To look on: standings {code}"))
        } else if plan.rated == Some(true) && player.is_guest() {
            ErrorCode::KeyNeeded.because("That tournament is rated, so it needs a key.")
        } else if self.tally.ranking.len() >= most {
            ErrorCode::LimitReached.because(format!("That {} has {most} entrants, the limit.", plan.format))
        } else if others.await? >= limit {
            ErrorCode::LimitReached.because(format!("You are in {limit} tournaments, the limit."))
        } else {
            return Ok(());
        })
    }

    /// Guests' numbers start afresh with the server, so a newcomer can have that of an entrant.
    fn name_for_guest(&self, wanted: &Name) -> Result<Name, Refusal> {
        let others = (1..).map(Name::guest).take_while(|_| wanted.is_guest());
        std::iter::once(wanted.clone())
            .chain(others)
            .find(|name| self.index_named(name).is_none())
            .ok_or_else(|| {
                ErrorCode::NameTaken.because(format!(
                "{wanted} has entered already. If that is you, join with the seat code that you were given; \
                 if not, come under another name."
            ))
            })
    }

    pub(super) async fn leave(&mut self, player: PlayerId) -> Result<&'static str, Refusal> {
        let index =
            self.index_of(player).filter(|index| self.stored.entrants[*index].entry != Entry::Withdrawn);
        let index = index.ok_or_else(|| ErrorCode::NotAllowed.because("You are not in that tournament."))?;
        let (entry, words) = match (self.status(), self.stored.plan.format) {
            (TournamentStatus::Open, _) => (Entry::Left, "You have left the tournament."),
            (_, TournamentFormat::Arena) => {
                (Entry::Paused, "You are paused, and keep your points. Join again to go on.")
            }
            (_, TournamentFormat::RoundRobin) => {
                (Entry::Withdrawn, "You have withdrawn, and lose the matches that you have not begun.")
            }
        };
        self.set_entries(&[index], entry).await.map(|()| words)
    }

    pub(super) async fn remove(&mut self, name: &Name) -> Result<(), Refusal> {
        let unknown = || ErrorCode::NoSuchPlayer.because(format!("{name} is not in that tournament."));
        let index = self.index_named(name).ok_or_else(unknown)?;
        let entry = if self.status() == TournamentStatus::Open { Entry::Left } else { Entry::Withdrawn };
        self.set_entries(&[index], entry).await?;
        self.tell(&[index], format!("You have been removed from {}.", self.stored.plan.title())).await;
        Ok(())
    }

    pub(super) fn with_entry(&self, indices: &[usize], entry: Entry) -> Vec<(usize, Entrant)> {
        indices
            .iter()
            .map(|index| (*index, Entrant { entry, ..self.stored.entrants[*index].clone() }))
            .collect()
    }

    pub(super) async fn set_entries(&mut self, indices: &[usize], entry: Entry) -> Result<(), Refusal> {
        self.commit(TournamentChange {
            entrants: self.with_entry(indices, entry),
            ..TournamentChange::default()
        })
        .await
    }
}
