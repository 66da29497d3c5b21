//! Entering a tournament, coming back to it and leaving it.

use super::Entered;
use super::task::{Presence, Task};
use crate::lobby::Availability;
use crate::mailbox::SessionId;
use crate::protocol::{
    ErrorCode, Name, Player, PlayerId, Refusal, SeatCode, TournamentFormat, TournamentStatus,
};
use crate::scoresheet::Owner;
use crate::store::{Entrant, Entry, TournamentChange};

/// A barred entrant keeps a row, so beyond this many, those who are removed are forgotten.
const MOST_ROWS: usize = 2000;

impl Task {
    fn index_of(&self, player: PlayerId) -> Option<usize> {
        let mut entrants = self.presences.iter().zip(&self.stored.entrants);
        entrants
            .position(|(presence, entrant)| presence.player == Some(player) && entrant.entry != Entry::Left)
    }

    fn index_named(&self, name: &Name) -> Option<usize> {
        self.stored.entrants.iter().position(|it| it.entry.is_listed() && it.name.key() == name.key())
    }

    pub(super) async fn enter(
        &mut self,
        player: Player,
        session: SessionId,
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
            Entry::Active => {}
            Entry::Paused => self.set_entries(&[index], Entry::Active).await?,
            _ => return Err(ErrorCode::NotAllowed.because("You are out of that tournament.")),
        }
        let presence = &mut self.presences[index];
        // Whether they are free is seen at the next step.
        presence.player = Some(player.id);
        presence.session = Some(session);
        presence.availability = Availability::Busy;
        let seat_code = self.stored.entrants[index].owner.seat_code();
        Ok(Entered { seat_code, in_match: self.tally.scores[index].in_match })
    }

    async fn add(&mut self, player: &Player) -> Result<usize, Refusal> {
        self.check_may_enter(player.id).await?;
        let index = self.free_row()?;
        let (owner, name) = match player.id.account() {
            Some(account) => (Owner::Account(account), player.name.clone()),
            None => (Owner::Guest(SeatCode::random()), self.name_for_guest(&player.name)?),
        };
        let mut entrants = Vec::new();
        // The name is the account's, so a guest who entered under it gets a number.
        if let Some(namesake) = self.index_named(&name).filter(|other| self.is_guest(*other)) {
            let name = self.name_for_guest(&Name::guest(1))?;
            entrants.push((namesake, Entrant { name, ..self.stored.entrants[namesake].clone() }));
        }
        entrants.push((index, Entrant { owner, name, entry: Entry::Active, result: None }));
        self.commit(TournamentChange { entrants, ..TournamentChange::default() }).await?;
        let presence = Presence::new(Some(player.id), Availability::Busy);
        self.presences.resize(self.stored.entrants.len(), presence);
        self.presences[index] = presence;
        Ok(index)
    }

    fn is_guest(&self, index: usize) -> bool {
        matches!(self.stored.entrants[index].owner, Owner::Guest(_))
    }

    /// Before a live tournament that is full, a guest who has gone gives way.
    fn free_row(&self) -> Result<usize, Refusal> {
        let entrants = &self.stored.entrants;
        let plan = &self.stored.plan;
        let (_, most) = plan.format.entrants();
        if self.tally.ranking.len() < most {
            return Ok(entrants.iter().position(|it| it.entry == Entry::Left).unwrap_or(entrants.len()));
        }
        let has_gone = |index: &usize| {
            self.is_guest(*index) && self.presences[*index].availability == Availability::Away
        };
        (self.tally.ranking.iter().map(|(_, index)| *index).find(has_gone))
            .filter(|_| plan.is_live() && self.status() == TournamentStatus::Open)
            .ok_or_else(|| {
                ErrorCode::LimitReached
                    .because(format!("That {} has {most} entrants, the limit.", plan.format))
            })
    }

    /// A guest's entry follows their name.
    pub(super) async fn rename_guests(&mut self, names: Vec<(usize, Name)>) -> Result<(), Refusal> {
        let entrants: Vec<_> = (names.into_iter())
            .filter(|(_, name)| self.index_named(name).is_none())
            .filter(|(index, _)| self.stored.entrants[*index].entry.is_listed())
            .map(|(index, name)| (index, Entrant { name, ..self.stored.entrants[index].clone() }))
            .collect();
        if entrants.is_empty() {
            return Ok(());
        }
        self.commit(TournamentChange { entrants, ..TournamentChange::default() }).await
    }

    async fn check_may_enter(&self, player: PlayerId) -> Result<(), Refusal> {
        let plan = &self.stored.plan;
        let code = self.stored.code;
        let limit = self.config.get().limits.tournaments_per_player;
        let others =
            self.lobby.read(move |it| it.tournaments_of(player).filter(|it| it.code != code).count());
        Err(if plan.format == TournamentFormat::RoundRobin && self.status() != TournamentStatus::Open {
            let advice =
                if player.is_guest() { " If you were cut off, join with your seat code." } else { "" };
            ErrorCode::NotAllowed
                .because(format!("That round robin has started.{advice} To look on: standings {code}"))
        } else if plan.rated == Some(true) && player.is_guest() {
            ErrorCode::KeyNeeded.because("That tournament is rated, so it needs a key.")
        } else if others.await? >= limit {
            ErrorCode::LimitReached.because(format!("You are in {limit} tournaments, the limit."))
        } else {
            return Ok(());
        })
    }

    /// Guests' numbers start afresh with the server, so a newcomer can have that of an entrant.
    fn name_for_guest(&self, wanted: &Name) -> Result<Name, Refusal> {
        let others = (1..).map(Name::guest).take_while(|_| wanted.is_guest());
        let free =
            std::iter::once(wanted.clone()).chain(others).find(|name| self.index_named(name).is_none());
        free.ok_or_else(|| {
            let why = format!(
                "{wanted} has entered already. If that is you, join with the seat code that you were given; \
                 if not, come under another name."
            );
            ErrorCode::NameTaken.because(why)
        })
    }

    pub(super) async fn leave(&mut self, player: PlayerId) -> Result<&'static str, Refusal> {
        let index = self.index_of(player).filter(|index| !self.stored.entrants[*index].entry.is_out());
        let index = index.ok_or_else(|| ErrorCode::NotAllowed.because("You are not in that tournament."))?;
        let (entry, words) = match (self.status(), self.stored.plan.format) {
            (TournamentStatus::Open, _) => (Entry::Left, "You have left the tournament."),
            (_, TournamentFormat::Arena) => {
                (Entry::Paused, "You are paused, and keep your points. Join again to go on.")
            }
            (_, TournamentFormat::RoundRobin) if !self.tally.awaits(index) => {
                return Ok("You have no more matches to begin, and your results stand.");
            }
            (_, TournamentFormat::RoundRobin) => (
                Entry::Withdrawn,
                "You have withdrawn. If you played half of your matches, you lose the rest; if not, none of them count.",
            ),
        };
        self.set_entries(&[index], entry).await.map(|()| words)
    }

    pub(super) async fn remove(&mut self, name: &Name) -> Result<(), Refusal> {
        let unknown = || ErrorCode::NoSuchPlayer.because(format!("{name} is not in that tournament."));
        let index = self.index_named(name).ok_or_else(unknown)?;
        let entry = match self.status() {
            TournamentStatus::Open if self.stored.entrants.len() < MOST_ROWS => Entry::Barred,
            TournamentStatus::Open => Entry::Left,
            _ => Entry::Removed,
        };
        self.set_entries(&[index], entry).await?;
        self.tell(&[index], format!("You have been removed from {}.", self.stored.plan.title())).await;
        // If either fails, the next step tries again.
        let _ = self.forfeit_for_removed().await;
        let _ = self.take_results().await;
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
