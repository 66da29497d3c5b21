//! One step of a tournament: start it, take in results, pair those who are free, and end it.

use std::collections::HashMap;

use jiff::Timestamp;
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::pairing::{self, Blocks, Waiting};
use super::results::{self, Verdict};
use super::tally::Tally;
use super::task::{Presence, Task};
use crate::lobby::{Availability, PairedMatch, PairedPlayer};
use crate::mailbox::Batches;
use crate::protocol::{
    EarlyEnd, ErrorCode, Event, MatchId, Pairing, Refusal, Rounds, SecretKind, Terms, TournamentFormat,
    TournamentStatus, words,
};
use crate::scoresheet::Owner;
use crate::store::{Entrant, Entry, Stage, StoreError, TournamentChange};

/// An arena makes no more pairings than this, however fast its bots play.
const MOST_PAIRINGS: usize = 100_000;

impl Task {
    pub(super) async fn step(&mut self) -> Result<(), Refusal> {
        if self.accounts_changed {
            self.follow_accounts().await?;
        }
        self.look_around().await?;
        if self.status() == TournamentStatus::Open {
            self.start_or_cancel_if_due().await?;
        }
        if self.status() != TournamentStatus::Running {
            self.has_news = false;
            return Ok(());
        }
        self.forfeit_for_removed().await?;
        self.take_results().await?;
        if let Some(rounds) = self.stored.stage.rounds {
            return self.step_swiss(rounds).await;
        }
        self.withdraw_absent().await?;
        let is_over = match self.stored.stage.ends {
            Some(ends) => ends <= self.store.now(),
            None => self.tally.to_play.is_empty() && !self.tally.has_match_in_play(),
        };
        if is_over {
            self.end(TournamentStatus::Finished, None).await
        } else if self.is_closing() {
            self.announce_closing().await;
            Ok(())
        } else {
            self.pair().await
        }
    }

    /// This goes by the uptime, because neither a start nor a cancellation can be undone if the date was wrong.
    async fn start_or_cancel_if_due(&mut self) -> Result<(), Refusal> {
        let has_start_time = self.stored.plan.starts_in.is_some();
        let is_due = self.stored.open_until <= self.store.now();
        // An arena can be joined late.
        let can_start = self.check_enough().is_ok() || self.stored.plan.format == TournamentFormat::Arena;
        if self.stored.organiser.is_none() || (is_due && !(has_start_time && can_start)) {
            self.end(TournamentStatus::Cancelled, None).await
        } else if is_due {
            self.begin().await
        } else {
            if has_start_time {
                // So that a crash does not put the start off by more than the server was down.
                self.store.store_uptime();
            }
            Ok(())
        }
    }

    fn is_closing(&self) -> bool {
        self.stored.stage.ends.is_some_and(|ends| ends - self.store.now() <= self.stored.plan.closing_time())
    }

    async fn announce_closing(&mut self) {
        if !std::mem::replace(&mut self.has_announced_closing, true) {
            let entrants: Vec<_> = self.tally.ranking.iter().map(|(_, index)| *index).collect();
            let left = words::duration(self.stored.stage.ends.unwrap_or_default() - self.store.now());
            self.tell(
                &entrants,
                format!("{} ends in {left}, so no new matches start.", self.stored.plan.title()),
            )
            .await;
        }
    }

    /// Takes names from the store afresh, and takes out the entrants whose accounts have been deleted.
    pub(super) async fn follow_accounts(&mut self) -> Result<(), Refusal> {
        let fresh = self.store.tournament_members(self.stored.code).await?.ok_or(StoreError::OutOfStep)?;
        self.stored.organiser = fresh.organiser;
        self.stored.organiser_name = fresh.organiser_name;
        self.stored.entrants = fresh.entrants;
        let entrants = &self.stored.entrants;
        let deleted: Vec<_> = (0..entrants.len())
            .filter(|index| entrants[*index].owner == Owner::Deleted && entrants[*index].entry.is_listed())
            .collect();
        if !deleted.is_empty() {
            let entry = if self.status() == TournamentStatus::Open { Entry::Left } else { Entry::Removed };
            self.set_entries(&deleted, entry).await?;
        }
        self.accounts_changed = false;
        Ok(())
    }

    /// Resigns the match of each entrant who has been removed, so that their opponent need not wait.
    pub(super) async fn forfeit_for_removed(&mut self) -> Result<(), Refusal> {
        for (entrant, score) in self.stored.entrants.iter().zip(&self.tally.scores) {
            if let (Entry::Removed, Some(id)) = (entrant.entry, score.in_match) {
                if let Some(table) = self.lobby.wake(id).await? {
                    table.forfeit(entrant.owner).await?;
                }
                self.has_news = true;
            }
        }
        Ok(())
    }

    async fn blocks(&self) -> Result<Blocks, Refusal> {
        let is_here = |(_, presence): &(usize, &Presence)| presence.availability == Availability::Free;
        let entrants: HashMap<_, _> = self
            .presences
            .iter()
            .enumerate()
            .filter(is_here)
            .filter_map(|(index, _)| Some((self.player(index)?, index)))
            .collect();
        let read = self.lobby.read(move |lobby| {
            let mut blocks = Blocks::default();
            for (player, &index) in &entrants {
                let blocked = lobby.blocked_by(*player).iter().filter_map(|other| entrants.get(other));
                blocks.0.extend(blocked.map(|other| [index, *other]));
            }
            blocks
        });
        let mut blocks = read.await?;
        let computers = self.computers();
        blocks.0.extend(computers.iter().flat_map(|one| computers.iter().map(|other| [*one, *other])));
        Ok(blocks)
    }

    fn computers(&self) -> Vec<usize> {
        let is_computer = |index: &usize| !self.stored.entrants[*index].owner.is_person();
        self.tally.ranking.iter().map(|(_, index)| *index).filter(is_computer).collect()
    }

    async fn look_around(&mut self) -> Result<(), Refusal> {
        let players: Vec<_> = self.stored.entrants.iter().map(|entrant| entrant.owner.player()).collect();
        let seen = self.lobby.read(move |lobby| {
            let look_for = |id: &Option<_>| {
                let (name, availability) = lobby.availability((*id)?)?;
                let is_bot = lobby.player_named(&name).is_some_and(|player| player.bot);
                Some((name, availability, is_bot))
            };
            Vec::from_iter(players.iter().map(look_for))
        });
        let seen = seen.await?;
        let now = Instant::now();
        let mut renamed = Vec::new();
        let mut returned = Vec::new();
        for (index, seen) in seen.into_iter().enumerate() {
            let presence = &mut self.presences[index];
            let entrant = &mut self.stored.entrants[index];
            presence.availability =
                if entrant.owner.is_person() { Availability::Away } else { Availability::Free };
            if let Some((name, availability, is_bot)) = seen {
                presence.availability = availability;
                presence.last_here = now;
                if presence.readmitted.take().is_some() {
                    returned.push(entrant.name.clone());
                }
                entrant.is_bot = is_bot;
                if !entrant.owner.is_guest() {
                    entrant.name = name;
                } else if name != entrant.name && !name.is_guest() && !entrant.is_name_fixed {
                    renamed.push((index, name));
                }
            }
            let is_ready = presence.availability == Availability::Free && entrant.entry == Entry::Active;
            let is_awaited = self.stored.stage.status == TournamentStatus::Running
                && self.tally.scores[index].in_match.is_none();
            if !is_awaited || is_ready {
                presence.last_ready = now;
            }
            if !is_awaited || !is_ready {
                presence.last_unready = now;
            }
        }
        for name in returned {
            let news = format!("{name} has used their code, and is back.");
            let event = Event::CodeUsed { kind: SecretKind::Readmission(name), news };
            self.lobby.tell_players(Vec::from_iter(self.stored.organiser), event).await;
        }
        self.rename_guests(renamed).await
    }

    fn check_enough(&self) -> Result<(), Refusal> {
        let format = self.stored.plan.format;
        let has = self.tally.ranking.len();
        match format.entrants() {
            (least, _) if has < least => Err(ErrorCode::NotYet
                .because(format!("That {format} needs {least} players to start, but it has {has}."))),
            _ => Ok(()),
        }
    }

    pub(super) async fn start(&mut self) -> Result<(), Refusal> {
        if self.status() != TournamentStatus::Open {
            return Err(ErrorCode::NotAllowed.because("That tournament has started already."));
        }
        self.check_enough()?;
        self.begin().await
    }

    async fn begin(&mut self) -> Result<(), Refusal> {
        let ends = self.stored.plan.length.map(|length| self.store.now() + length);
        let stage = Stage {
            status: TournamentStatus::Running,
            ends,
            rounds: self.card().rounds,
            ..self.stored.stage
        };
        self.commit(TournamentChange { stage: Some(stage), ..TournamentChange::default() }).await?;
        self.announce().await;
        Ok(())
    }

    /// Matches that are still in play no longer count. Those that have begun can be played out.
    pub(super) async fn end(
        &mut self,
        status: TournamentStatus,
        early_end: Option<EarlyEnd>,
    ) -> Result<(), Refusal> {
        self.has_news = true;
        self.take_results().await?;
        let in_play = self.stored.pairings.iter().filter(|pairing| pairing.result.is_none());
        let unfinished: Vec<_> = in_play.filter_map(|pairing| pairing.id).collect();
        let rounds = self.stored.stage.rounds.map(|rounds| Rounds { early_end, ..rounds });
        let mut change = TournamentChange {
            stage: Some(Stage { status, ended: Some(Timestamp::now()), rounds, ..self.stored.stage }),
            forgotten: unfinished.clone(),
            ..TournamentChange::default()
        };
        if status == TournamentStatus::Finished {
            let results = self.stored.entrants.iter().zip(self.tally.final_results(self.stored.plan.format));
            let with_result =
                |(entrant, result): (&Entrant, _)| Entrant { result: Some(result), ..entrant.clone() };
            change.entrants = results.map(with_result).enumerate().collect();
        }
        self.commit(change).await?;
        self.publish().await;
        // If this fails, they still find the tournament in their list.
        let _ = self.write_to_absent().await;
        self.announce().await;
        for id in unfinished {
            if let Ok(Some(table)) = self.lobby.wake(id).await {
                let _ = table.abort_if_unplayed().await;
            }
        }
        Ok(())
    }

    /// A result and the pause that it brings are one transaction, so a crash neither loses nor repeats either.
    pub(super) async fn take_results(&mut self) -> Result<(), Refusal> {
        if !self.has_news {
            return Ok(());
        }
        let mut change = TournamentChange::default();
        let mut no_shows = Vec::new();
        let mut unscored = Vec::new();
        let mut not_begun = Vec::new();
        for ended in self.store.ended_pairings(self.stored.code).await? {
            let Some(pairing) = self.tally.in_play(ended.id) else { continue };
            no_shows.extend(results::no_show(pairing, &ended));
            match results::judge(&self.stored, pairing, &ended) {
                Verdict::Counts(settled) => change.settled.push(settled),
                Verdict::NotBegun => not_begun.push(ended.id),
                Verdict::Void => change.forgotten.push(ended.id),
                Verdict::RepeatedForfeit => {
                    change.forgotten.push(ended.id);
                    unscored.extend(pairing.players);
                }
            }
        }
        no_shows.retain(|loser| self.stored.entrants[*loser].entry == Entry::Active);
        self.roll_call.waiting = not_begun;
        let title = self.stored.plan.title();
        let is_swiss = self.stored.plan.format == TournamentFormat::Swiss;
        let entry = if self.stored.plan.is_live() && !is_swiss { Entry::Paused } else { Entry::Withdrawn };
        if !change.settled.is_empty() || !change.forgotten.is_empty() {
            change.entrants = self.with_entry(&no_shows, entry);
            self.commit(change).await?;
            if is_swiss {
                self.tell_paused(&no_shows, &format!("You made no move, so you are withdrawn from {title}."))
                    .await;
            } else if entry == Entry::Paused {
                self.tell_paused(&no_shows, &format!("You made no move, so you are paused in {title}."))
                    .await;
            } else {
                self.tell(&no_shows, format!("You made no move in time, so you are out of {title}.")).await;
            }
            let why =
                "That win scores no points. Against each opponent, only one win without playing counts.";
            self.tell(&unscored, why.to_owned()).await;
        }
        self.has_news = false;
        Ok(())
    }

    /// A round robin must end, so it does not wait for ever.
    async fn withdraw_absent(&mut self) -> Result<(), Refusal> {
        let patience = self.config.get().play.tournament_absence();
        let is_live = self.stored.plan.is_live();
        let is_absent = |index: &usize| {
            let is_late = is_live && self.presences[*index].last_ready.elapsed() > patience;
            self.tally.awaits(*index) && is_late
        };
        let absent: Vec<_> = (0..self.presences.len()).filter(is_absent).collect();
        if !absent.is_empty() {
            self.set_entries(&absent, Entry::Withdrawn).await?;
            let time = words::duration(patience);
            let title = self.stored.plan.title();
            self.tell(&absent, format!("You were away for {time}, so you are out of {title}.")).await;
        }
        Ok(())
    }

    /// Whether a match of this entrant could start now. One of days starts without its players.
    pub(super) fn can_come(&self, index: usize) -> bool {
        let is_here = self.presences[index].availability == Availability::Free || !self.stored.plan.is_live();
        is_here && self.stored.entrants[index].entry == Entry::Active
    }

    fn next_pairs(&self, blocks: &Blocks) -> Vec<[usize; 2]> {
        let Tally { scores, ranking, to_play, .. } = &self.tally;
        let is_free = |index: usize| self.can_come(index) && scores[index].in_match.is_none();
        match self.stored.plan.format {
            // It pairs a whole round at a time.
            TournamentFormat::Swiss => Vec::new(),
            TournamentFormat::RoundRobin => pairing::round_robin(to_play, is_free),
            TournamentFormat::Arena if self.stored.pairings.len() >= MOST_PAIRINGS => Vec::new(),
            TournamentFormat::Arena => {
                let waiting = |entrant: usize| Waiting {
                    entrant,
                    waited: self.presences[entrant].last_unready.elapsed(),
                };
                let free: Vec<_> =
                    ranking.iter().map(|(_, index)| *index).filter(|it| is_free(*it)).map(waiting).collect();
                let is_busy =
                    self.presences.iter().any(|presence| presence.availability == Availability::Busy);
                let mut pairs =
                    pairing::arena(&free, scores, blocks, is_busy || self.tally.has_match_in_play());
                // Two levels would finish at once, again and again, and collect more points than any person could.
                pairs.retain(|pair| pair.iter().any(|index| self.stored.entrants[*index].owner.is_person()));
                pairs
            }
        }
    }

    async fn pair(&mut self) -> Result<(), Refusal> {
        let blocks = self.blocks().await?;
        let paired: Vec<_> = self
            .next_pairs(&blocks)
            .into_iter()
            .map(|players| Pairing::new(MatchId::random(), players))
            .collect();
        if !paired.is_empty() {
            self.commit(TournamentChange { paired: paired.clone(), ..TournamentChange::default() }).await?;
            self.start_matches(&paired).await;
        }
        Ok(())
    }

    /// Starts the matches of pairings that have been stored.
    pub(super) async fn start_matches(&mut self, pairings: &[Pairing]) {
        if pairings.is_empty() {
            return;
        }
        // Whoever is seated finds the match in the standings.
        self.publish().await;
        let pairs: Vec<_> =
            pairings.iter().filter_map(|pairing| Some((pairing.id?, pairing.players))).collect();
        let mut paced = Batches::of_one(&pairs);
        // No start waits for the one before, so on a slow disk many share a commit.
        let mut starts = JoinSet::new();
        while let Some(batch) = paced.next().await {
            for &(id, players) in batch {
                let lobby = self.lobby.clone();
                let paired = self.paired_match(id, players);
                starts.spawn(async move { lobby.start_paired(paired).await });
            }
        }
        for refusal in starts.join_all().await.into_iter().filter_map(Result::err) {
            // The store will say that there is no such match. A Swiss then tries again, and the others pair anew.
            self.has_news = true;
            self.accounts_changed |= refusal.code == ErrorCode::NoSuchPlayer;
        }
    }

    fn paired_match(&self, id: MatchId, players: [usize; 2]) -> PairedMatch {
        let player = |index: usize| {
            let entrant = &self.stored.entrants[index];
            PairedPlayer {
                owner: entrant.owner,
                name: entrant.name.clone(),
                session: self.presences[index].session,
            }
        };
        let plan = &self.stored.plan;
        let terms = Terms { tournament: Some(self.stored.code), unlisted: !plan.listed, ..plan.terms };
        PairedMatch { id, terms, casual: plan.rated == Some(false), players: players.map(player) }
    }
}
