//! Entering a tournament, coming back to it and leaving it.

use super::task::{Presence, Task};
use crate::lobby::Availability;
use crate::mailbox::SessionId;
use crate::protocol::{
    ErrorCode, MatchId, Name, Player, PlayerId, Refusal, TournamentFormat, TournamentStatus,
};
use crate::scoresheet::Owner;
use crate::store::{Entrant, Entry, TournamentChange};

impl Task {
    fn index_of(&self, player: PlayerId) -> Option<usize> {
        let is_theirs =
            |entrant: &Entrant| entrant.owner == Owner::Account(player) && entrant.entry != Entry::Left;
        self.stored.entrants.iter().position(is_theirs)
    }

    pub(super) fn index_named(&self, name: &Name) -> Option<usize> {
        self.stored.entrants.iter().position(|it| it.entry.is_listed() && it.name.key() == name.key())
    }

    /// Enters the player, or ends their pause. Gives their match that is in play, if there is one.
    pub(super) async fn enter(
        &mut self,
        player: Player,
        session: SessionId,
    ) -> Result<Option<MatchId>, Refusal> {
        let index = match self.index_of(player.id) {
            Some(index) => index,
            None => self.add(&player).await?,
        };
        match self.stored.entrants[index].entry {
            Entry::Active => {}
            Entry::Paused => self.set_entries(&[index], Entry::Active).await?,
            Entry::Withdrawn if self.stored.plan.format == TournamentFormat::Swiss => {
                self.set_entries(&[index], Entry::Active).await?;
            }
            _ => return Err(ErrorCode::NotAllowed.because("You are out of that tournament.")),
        }
        let presence = &mut self.presences[index];
        // Whether they are free is seen at the next step.
        presence.session = Some(session);
        presence.availability = Availability::Busy;
        Ok(self.tally.scores[index].in_match.filter(|id| !self.roll_call.waiting.contains(id)))
    }

    /// Gives a guest's entry to another player. If that is a guest too, the entry keeps its name, unless both have
    /// only a number.
    pub(super) async fn transfer(&mut self, from: PlayerId, to: PlayerId, name: Name) -> Result<(), Refusal> {
        let Some(index) = self.index_of(from) else { return Ok(()) };
        if self.index_of(to).is_some() {
            return Err(ErrorCode::NotAllowed.because("You have entered that tournament already."));
        }
        let entrant = self.stored.entrants[index].clone();
        let owner = Owner::Account(to);
        let are_both_numbered = name.is_guest() && entrant.name.is_guest();
        let entrant = if to.is_guest() && !are_both_numbered {
            // The entry would otherwise follow its new guest's name, which may be only the login of another computer.
            let has_other_name = name != entrant.name && !name.is_guest() && !entrant.name.is_guest();
            Entrant { owner, is_name_fixed: entrant.is_name_fixed || has_other_name, ..entrant }
        } else {
            Entrant { owner, name, ..entrant }
        };
        self.put_entrant(index, entrant).await?;
        self.presences[index].session = None;
        Ok(())
    }

    /// Stores an entrant in this row. If a guest in another row has their name, that guest gets a number instead.
    pub(super) async fn put_entrant(&mut self, index: usize, entrant: Entrant) -> Result<(), Refusal> {
        let mut entrants = Vec::new();
        if let Some(namesake) =
            self.index_named(&entrant.name).filter(|other| *other != index && self.is_guest(*other))
        {
            let name = self.name_for_guest(&Name::guest(1))?;
            entrants.push((namesake, Entrant { name, ..self.stored.entrants[namesake].clone() }));
        }
        entrants.push((index, entrant));
        self.commit(TournamentChange { entrants, ..TournamentChange::default() }).await
    }

    /// The name under which a newcomer would be entered, or why they cannot be.
    pub(super) async fn name_for_newcomer(&self, player: &Player) -> Result<Name, Refusal> {
        self.check_may_enter(player.id).await?;
        if player.id.is_guest() { self.name_for_guest(&player.name) } else { Ok(player.name.clone()) }
    }

    async fn add(&mut self, player: &Player) -> Result<usize, Refusal> {
        let name = self.name_for_newcomer(player).await?;
        self.add_entrant(Entrant { is_bot: player.bot, ..Entrant::new(Owner::Account(player.id), name) })
            .await
    }

    pub(super) async fn add_entrant(&mut self, entrant: Entrant) -> Result<usize, Refusal> {
        let index = self.free_row()?;
        self.put_entrant(index, entrant).await?;
        let presence = Presence::new(Availability::Busy);
        self.presences.resize(self.stored.entrants.len(), presence);
        self.presences[index] = presence;
        Ok(index)
    }

    fn is_guest(&self, index: usize) -> bool {
        self.stored.entrants[index].owner.is_guest()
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
                    .because(format!("That {} is full: it has {most} players.", plan.format))
            })
    }

    /// A guest's entry follows their name.
    pub(super) async fn rename_guests(&mut self, names: Vec<(usize, Name)>) -> Result<(), Refusal> {
        let entrants: Vec<_> = (names.into_iter())
            .filter(|(index, name)| self.index_named(name).is_none_or(|namesake| namesake == *index))
            .filter(|(index, _)| self.stored.entrants[*index].entry.is_listed())
            .map(|(index, name)| (index, Entrant { name, ..self.stored.entrants[index].clone() }))
            .collect();
        if entrants.is_empty() {
            return Ok(());
        }
        self.commit(TournamentChange { entrants, ..TournamentChange::default() }).await
    }

    async fn check_may_enter(&self, player: PlayerId) -> Result<(), Refusal> {
        self.card().check_open_to(player)?;
        let code = self.stored.code;
        let limit = self.config.get().limits.tournaments_per_player;
        let others =
            self.lobby.read(move |it| it.tournaments_of(player).filter(|it| it.code != code).count());
        if others.await? >= limit {
            let why = format!("You are in {limit} tournaments, which is the limit.");
            return Err(ErrorCode::LimitReached.because(why));
        }
        Ok(())
    }

    /// The name for a guest's entry. A numbered name that is taken here gives way to the first free number.
    fn name_for_guest(&self, wanted: &Name) -> Result<Name, Refusal> {
        let others = (1..).map(Name::guest).take_while(|_| wanted.is_guest());
        let free =
            std::iter::once(wanted.clone()).chain(others).find(|name| self.index_named(name).is_none());
        free.ok_or_else(|| {
            let why = format!(
                "{wanted} has entered already. If that is you, type resume and your pass, or ask the organiser to let you back in. If not, type name and a new one, and join again."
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
                (Entry::Paused, "You are taking a break, and you keep your points. Join again to go on.")
            }
            (_, TournamentFormat::Swiss) if self.card().is_in_last_round() => {
                (Entry::Withdrawn, "You have left the tournament, and you keep your points.")
            }
            (_, TournamentFormat::Swiss) => (
                Entry::Withdrawn,
                "You will not be paired in the next rounds. You keep your points, and you can join again.",
            ),
            (_, TournamentFormat::RoundRobin) if !self.tally.awaits(index) => {
                return Ok("You have no more matches to play. Your results still count.");
            }
            (_, TournamentFormat::RoundRobin) => (
                Entry::Withdrawn,
                "You have left the tournament. If you played at least half of your matches, you lose the rest. If you played fewer, none of them count.",
            ),
        };
        self.set_entries(&[index], entry).await.map(|()| words)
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
