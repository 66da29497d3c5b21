//! One step of a tournament: start it, take in results, pair those who are free, and end it.

use std::time::Duration;

use jiff::Timestamp;
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::pairing::{self, Waiting};
use super::tally::Tally;
use super::task::Task;
use crate::lobby::{Availability, PairedMatch, PairedPlayer};
use crate::protocol::{
    ErrorCode, MatchId, Pairing, Refusal, Terms, TournamentFormat, TournamentStatus, words,
};
use crate::scoresheet::Owner;
use crate::store::{Entry, Stage, TournamentChange};

/// A tournament that nobody has started by then is cancelled.
const OPEN_LIFE: Duration = Duration::from_secs(8 * 24 * 60 * 60);
/// An arena makes no more pairings than this, however fast its bots play.
const MOST_PAIRINGS: usize = 100_000;
/// Matches that are started together. Other players' requests get their turn in between.
const STARTS_AT_ONCE: usize = 16;

impl Task {
    /// When it starts by itself.
    pub(super) fn starts(&self) -> Option<Timestamp> {
        self.stored.created.checked_add(self.stored.plan.starts_in?).ok()
    }

    pub(super) async fn step(&mut self) -> Result<(), Refusal> {
        self.look_around().await?;
        if self.status() == TournamentStatus::Open {
            let now = Timestamp::now();
            let (is_due, has_enough) =
                (self.starts().is_some_and(|at| at <= now), self.check_enough().is_ok());
            // An arena can be joined late.
            if is_due && (has_enough || self.stored.plan.format == TournamentFormat::Arena) {
                self.begin().await?;
            } else if is_due || now.duration_since(self.stored.created).unsigned_abs() >= OPEN_LIFE {
                return self.end(TournamentStatus::Cancelled).await;
            } else {
                self.has_news = false;
                return Ok(());
            }
        }
        self.take_results().await?;
        self.withdraw_absent().await?;
        let is_over = match self.stored.stage.ends {
            Some(ends) => ends <= self.store.now(),
            None => self.tally.to_play.is_empty() && !self.tally.has_match_in_play(),
        };
        if is_over { self.end(TournamentStatus::Finished).await } else { self.pair().await }
    }

    async fn look_around(&mut self) -> Result<(), Refusal> {
        let players: Vec<_> = self.presences.iter().map(|presence| presence.player).collect();
        let seen =
            self.lobby.read(move |it| Vec::from_iter(players.iter().map(|id| it.availability((*id)?))));
        let (seen, now, mut renamed) = (seen.await?, Instant::now(), Vec::new());
        for (index, seen) in seen.into_iter().enumerate() {
            let (presence, entrant) = (&mut self.presences[index], &mut self.stored.entrants[index]);
            presence.availability =
                seen.as_ref().map_or(Availability::Away, |(_, availability)| *availability);
            match (seen.map(|(name, _)| name).filter(|name| *name != entrant.name), entrant.owner) {
                (Some(name), Owner::Account(_)) => entrant.name = name,
                (Some(name), _) if !name.is_guest() => renamed.push((index, name)),
                _ => {}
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
        self.rename_guests(renamed).await
    }

    fn check_enough(&self) -> Result<(), Refusal> {
        let (format, has) = (self.stored.plan.format, self.tally.ranking.len());
        match format.entrants() {
            (least, _) if has < least => Err(ErrorCode::NotYet
                .because(format!("That {format} needs {least} entrants to start, and has {has}."))),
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
        let stage = Stage { status: TournamentStatus::Running, ends, ended: None };
        self.commit(TournamentChange { stage: Some(stage), ..TournamentChange::default() }).await?;
        self.announce().await;
        Ok(())
    }

    /// Matches that are still in play go on, but no longer count.
    pub(super) async fn end(&mut self, status: TournamentStatus) -> Result<(), Refusal> {
        self.has_news = true;
        self.take_results().await?;
        let unfinished = self.stored.pairings.iter().filter(|pairing| pairing.result.is_none());
        let placing = |&(rank, index): &(usize, usize)| (index, rank, self.tally.scores[index].points);
        let is_placed = |(_, index): &&(usize, usize)| {
            status == TournamentStatus::Finished && self.stored.entrants[*index].entry != Entry::Removed
        };

        let change = TournamentChange {
            stage: Some(Stage { status, ended: Some(Timestamp::now()), ..self.stored.stage }),
            settled: unfinished.filter_map(|pairing| Some((pairing.id?, None))).collect(),
            placings: self.tally.ranking.iter().filter(is_placed).map(placing).collect(),
            ..TournamentChange::default()
        };
        self.commit(change).await?;
        self.announce().await;
        Ok(())
    }

    /// A result and the pause that it brings are one transaction, so a crash neither loses nor repeats either.
    async fn take_results(&mut self) -> Result<(), Refusal> {
        if !self.has_news {
            return Ok(());
        }
        let ended = self.store.ended_pairings(self.stored.code).await?;
        let no_shows: Vec<_> = (ended.iter().filter(|it| it.no_show))
            .filter_map(|it| {
                let pairing = self.stored.pairings.iter().rfind(|pairing| pairing.id == Some(it.id))?;
                Some(pairing.players[1 - it.result?.winner()?])
            })
            .filter(|loser| self.stored.entrants[*loser].entry == Entry::Active)
            .collect();
        let (title, code) = (self.stored.plan.title(), self.stored.code);
        let (entry, news) = match self.stored.plan.is_live() {
            true => (
                Entry::Paused,
                format!("You made no move, so you are paused in {title}. To go on: join {code}"),
            ),
            false => (Entry::Withdrawn, format!("You made no move in time, so you are out of {title}.")),
        };
        if !ended.is_empty() {
            let settled = ended.iter().map(|it| (it.id, it.result)).collect();
            let entrants = self.with_entry(&no_shows, entry);
            self.commit(TournamentChange { settled, entrants, ..TournamentChange::default() }).await?;
            self.tell(&no_shows, news).await;
        }
        self.has_news = false;
        Ok(())
    }

    /// A round robin must end, so it does not wait for ever.
    async fn withdraw_absent(&mut self) -> Result<(), Refusal> {
        let (patience, is_live) = (self.config.get().play.tournament_absence(), self.stored.plan.is_live());
        let is_absent = |index: &usize| {
            let is_late = is_live && self.presences[*index].last_ready.elapsed() > patience;
            self.tally.awaits(*index) && (is_late || self.stored.entrants[*index].owner == Owner::Deleted)
        };
        let absent: Vec<_> = (0..self.presences.len()).filter(is_absent).collect();
        if !absent.is_empty() {
            self.set_entries(&absent, Entry::Withdrawn).await?;
            let (time, title) = (words::duration(patience), self.stored.plan.title());
            self.tell(&absent, format!("You were away for {time}, so you are out of {title}.")).await;
        }
        Ok(())
    }

    fn next_pairs(&self) -> Vec<[usize; 2]> {
        let Tally { scores, ranking, to_play, .. } = &self.tally;
        let is_free = |index: usize| {
            let can_come =
                self.presences[index].availability == Availability::Free || !self.stored.plan.is_live();
            can_come && scores[index].in_match.is_none() && self.stored.entrants[index].entry == Entry::Active
        };
        match self.stored.plan.format {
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
                pairing::arena(&free, scores, is_busy || self.tally.has_match_in_play())
            }
        }
    }

    async fn pair(&mut self) -> Result<(), Refusal> {
        let pairs: Vec<_> =
            self.next_pairs().into_iter().map(|players| (MatchId::random(), players)).collect();
        if pairs.is_empty() {
            return Ok(());
        }
        let paired =
            pairs.iter().map(|&(id, players)| Pairing { id: Some(id), players, result: None }).collect();
        self.commit(TournamentChange { paired, ..TournamentChange::default() }).await?;
        // Whoever is seated finds the match in the standings.
        self.publish().await;
        for some in pairs.chunks(STARTS_AT_ONCE) {
            let start = |&(id, players): &_| {
                let (lobby, paired) = (self.lobby.clone(), self.paired_match(id, players));
                async move { lobby.start_paired(paired).await }
            };
            let started = JoinSet::from_iter(some.iter().map(start)).join_all().await;
            for refusal in started.into_iter().filter_map(Result::err) {
                // The store will say that there is no such match, and the pairing is then forgotten.
                self.has_news = true;
                if refusal.code == ErrorCode::NoSuchPlayer {
                    self.stored.entrants =
                        self.store.tournament(self.stored.code, |it| it.entrants).await?.ok_or(refusal)?;
                }
            }
        }
        Ok(())
    }

    fn paired_match(&self, id: MatchId, players: [usize; 2]) -> PairedMatch {
        let player = |index: usize| {
            let entrant = &self.stored.entrants[index];
            PairedPlayer {
                owner: entrant.owner,
                name: entrant.name.clone(),
                player: self.presences[index].player,
                session: self.presences[index].session,
            }
        };
        let plan = &self.stored.plan;
        let terms = Terms { tournament: Some(self.stored.code), ..plan.terms };
        PairedMatch { id, terms, casual: plan.rated == Some(false), players: players.map(player) }
    }
}
