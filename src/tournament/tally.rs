//! All that follows from a tournament's entrants and pairings. Pure.

use super::pairing;
use super::scoring::{self, Score};
use crate::protocol::{EntrantActivity, Pairing, PlayerId, Standing, TournamentFormat, TournamentStatus};

use crate::store::{Entry, StoredTournament};

pub(super) struct Tally {
    /// Those that were played, and then those that were forfeited.
    pub(super) matches: Vec<Pairing>,
    /// Of a round robin that has started: the pairs that are still to meet.
    pub(super) to_play: Vec<[usize; 2]>,
    /// By entrant.
    pub(super) scores: Vec<Score>,
    /// Ranks and entrants, best first.
    pub(super) ranking: Vec<(usize, usize)>,
}

impl Tally {
    pub(super) fn of(tournament: &StoredTournament) -> Self {
        let entries: Vec<_> = tournament.entrants.iter().map(|entrant| entrant.entry).collect();
        let (format, mut matches, mut to_play) =
            (tournament.plan.format, tournament.pairings.clone(), Vec::new());
        let has_started =
            matches!(tournament.stage.status, TournamentStatus::Running | TournamentStatus::Finished);
        if format == TournamentFormat::RoundRobin && has_started {
            to_play = pairing::unplayed(&entries, &matches);
            matches.extend(pairing::forfeits(&entries, &to_play));
            to_play.retain(|pair| pair.iter().all(|player| !entries[*player].is_out()));
        }
        let mut scores = scoring::scores(format, entries.len(), &matches);
        for (score, _) in scores.iter_mut().zip(&entries).filter(|(_, entry)| **entry == Entry::Removed) {
            (score.points, score.tie_break) = Default::default();
        }
        let ranking = scoring::ranking(&entries, &scores, &matches);
        Self { matches, to_play, scores, ranking }
    }

    pub(super) fn has_match_in_play(&self) -> bool {
        self.scores.iter().any(|score| score.in_match.is_some())
    }

    /// Whether a round robin still needs this entrant.
    pub(super) fn awaits(&self, entrant: usize) -> bool {
        self.to_play.as_flattened().contains(&entrant)
    }

    /// The rows, and the matches as they index those. `seen` gives an entrant's player, and whether they are away.
    pub(super) fn rows(
        &self,
        tournament: &StoredTournament,
        seen: impl Fn(usize) -> (Option<PlayerId>, bool),
    ) -> (Vec<Standing>, Vec<Pairing>) {
        let (format, status) = (tournament.plan.format, tournament.stage.status);
        let ends_early = format == TournamentFormat::RoundRobin && status == TournamentStatus::Running;
        let mut row_of = vec![0; self.scores.len()];
        let row = |(row, &(rank, index)): (usize, &(usize, usize))| {
            let (entrant, score, (player, is_away)) =
                (&tournament.entrants[index], &self.scores[index], seen(index));
            row_of[index] = row;
            let activity = match entrant.entry {
                _ if score.in_match.is_some() => EntrantActivity::Playing,
                Entry::Withdrawn | Entry::Left => EntrantActivity::Withdrawn,
                Entry::Removed | Entry::Barred => EntrantActivity::Removed,
                _ if status.is_over() || (ends_early && !self.awaits(index)) => EntrantActivity::Done,
                Entry::Paused => EntrantActivity::Paused,
                Entry::Active if is_away => EntrantActivity::Away,
                Entry::Active => EntrantActivity::Ready,
            };
            Standing {
                rank,
                name: entrant.name.clone(),
                player,
                seat_code: entrant.owner.seat_code(),
                points: score.points,
                record: score.record,
                tie_break: score.tie_break,
                latest: score.latest.clone(),
                on_streak: score.is_on_streak(format) && !status.is_over(),
                activity,
                in_match: score.in_match,
            }
        };
        let rows = self.ranking.iter().enumerate().map(row).collect();
        let by_rows =
            |pairing: &Pairing| Pairing { players: pairing.players.map(|it| row_of[it]), ..*pairing };
        (rows, self.matches.iter().map(by_rows).collect())
    }
}
