//! All that follows from a tournament's entrants and pairings. Pure.

use super::pairing;
use super::scoring::{self, Score};
use crate::protocol::{
    EntrantActivity, Pairing, PlayerId, Points, Standing, StandingsMatch, TournamentFormat, TournamentStatus,
};
use crate::store::{Entry, FinalResult, StoredTournament};

pub(super) struct Tally {
    /// The matches that count or are in play, and then those that withdrawals have forfeited.
    pub(super) matches: Vec<Pairing>,
    /// What each of those gave to each seat.
    match_points: Vec<[Points; 2]>,
    /// Of a round robin that has started: the pairs that are still to meet.
    pub(super) to_play: Vec<[usize; 2]>,
    /// By entrant.
    pub(super) scores: Vec<Score>,
    /// By entrant: none of their results count.
    annulled: Vec<bool>,
    /// Ranks and entrants, best first.
    pub(super) ranking: Vec<(usize, usize)>,
}

impl Tally {
    pub(super) fn of(tournament: &StoredTournament) -> Self {
        let entries: Vec<_> = tournament.entrants.iter().map(|entrant| entrant.entry).collect();
        let format = tournament.plan.format;
        let status = tournament.stage.status;
        let mut matches = tournament.pairings.clone();
        let mut to_play = Vec::new();
        let mut annulled = vec![false; entries.len()];
        let has_started = matches!(status, TournamentStatus::Running | TournamentStatus::Finished);
        if format == TournamentFormat::RoundRobin && has_started {
            annulled = annulled_entrants(tournament);
            to_play = pairing::unplayed(&entries, &matches);
            matches.extend(pairing::forfeits(&entries, &to_play));
            matches.retain(|pairing| {
                pairing.result.is_none() || pairing.players.iter().all(|player| !annulled[*player])
            });
            to_play.retain(|pair| pair.iter().all(|player| !entries[*player].is_out()));
        }
        let (scores, match_points) = scoring::scores(format, &entries, &matches);
        let ranking = scoring::ranking(&entries, &scores, &matches);
        let mut tally = Self { matches, match_points, to_play, scores, annulled, ranking };
        tally.adopt_final_results(tournament);
        tally
    }

    /// A finished tournament's table is the one that was stored as it ended.
    fn adopt_final_results(&mut self, tournament: &StoredTournament) {
        for (rank, index) in &mut self.ranking {
            if let Some(result) = tournament.entrants[*index].result {
                *rank = result.rank;
                self.scores[*index].points = result.points;
                self.scores[*index].tie_break = result.tie_break;
            }
        }
        self.ranking.sort_unstable();
    }

    /// By entrant: what to store if the tournament ends now. Somebody who has no row has the rank 0.
    pub(super) fn final_results(&self) -> Vec<FinalResult> {
        let mut ranks = vec![0; self.scores.len()];
        for &(rank, index) in &self.ranking {
            ranks[index] = rank;
        }
        let result = |(index, score): (usize, &Score)| FinalResult {
            rank: ranks[index],
            points: score.points,
            tie_break: score.tie_break,
            is_annulled: self.annulled[index],
            is_placing: score.has_played || score.points > Points::default(),
        };
        self.scores.iter().enumerate().map(result).collect()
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
    ) -> (Vec<Standing>, Vec<StandingsMatch>) {
        let mut rows = Vec::new();
        let mut row_of = vec![None; self.scores.len()];
        for &(rank, index) in &self.ranking {
            let entrant = &tournament.entrants[index];
            let score = &self.scores[index];
            let (player, is_away) = seen(index);
            row_of[index] = Some(rows.len());
            rows.push(Standing {
                rank,
                name: entrant.name.clone(),
                player,
                points: score.points,
                record: score.record,
                tie_break: score.tie_break,
                latest: score.latest.clone(),
                on_streak: score.is_on_streak(tournament.plan.format) && !tournament.stage.status.is_over(),
                activity: self.activity(tournament, index, is_away),
                in_match: score.in_match,
            });
        }
        let shown = |(pairing, points): (&Pairing, &[Points; 2])| StandingsMatch {
            id: pairing.id,
            players: pairing.players.map(|player| row_of[player]),
            result: pairing.result,
            is_forfeited: pairing.is_forfeited,
            points: *points,
        };
        (rows, self.matches.iter().zip(&self.match_points).map(shown).collect())
    }

    fn activity(&self, tournament: &StoredTournament, index: usize, is_away: bool) -> EntrantActivity {
        let status = tournament.stage.status;
        let entry = tournament.entrants[index].entry;
        let has_met_everybody = tournament.plan.format == TournamentFormat::RoundRobin
            && status == TournamentStatus::Running
            && !self.awaits(index);
        if self.scores[index].in_match.is_some() {
            EntrantActivity::Playing
        } else if entry.is_out() {
            EntrantActivity::Withdrawn
        } else if status.is_over() || has_met_everybody {
            EntrantActivity::Done
        } else if entry == Entry::Paused {
            EntrantActivity::Paused
        } else if is_away {
            EntrantActivity::Away
        } else {
            EntrantActivity::Ready
        }
    }
}

/// By entrant of a round robin: whether they dropped out before playing half of their matches. Their results then
/// count for nobody, since those who had met them would be at a disadvantage against those who win by forfeit.
fn annulled_entrants(tournament: &StoredTournament) -> Vec<bool> {
    let entrants = &tournament.entrants;
    if tournament.stage.status == TournamentStatus::Finished {
        return entrants
            .iter()
            .map(|entrant| entrant.result.is_some_and(|result| result.is_annulled))
            .collect();
    }
    let opponents = entrants.iter().filter(|entrant| entrant.entry.is_in_field()).count().saturating_sub(1);
    let begun =
        |index: usize| tournament.pairings.iter().filter(|pairing| pairing.players.contains(&index)).count();
    (0..entrants.len()).map(|index| entrants[index].entry.is_out() && 2 * begun(index) < opponents).collect()
}
