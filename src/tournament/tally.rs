//! All that follows from a tournament's entrants and pairings. Pure.

use std::collections::HashMap;

use rpds::VectorSync;

use super::pairing;
use super::scoring::{self, LastPairing, Score, TieBreaks};
use crate::protocol::{
    MatchId, Pairing, PairingResult, Points, StandingsMatch, TournamentFormat, TournamentStatus,
};
use crate::store::{Bye, FinalResult, StoredTournament, TournamentChange};

#[derive(Debug, Default, PartialEq)]
pub(super) struct Tally {
    /// The matches that count or are in play, and then those that a round robin's withdrawals have forfeited. A copy
    /// shares its memory, so publishing them costs nothing.
    pub(super) matches: VectorSync<StandingsMatch>,
    in_play: HashMap<MatchId, InPlay>,
    /// Of a round robin that has started: the matches that are still to begin.
    pub(super) to_play: Vec<[usize; 2]>,
    /// By entrant, as are the tie-breaks.
    pub(super) scores: Vec<Score>,
    pub(super) tie_breaks: Vec<TieBreaks>,
    /// The entrants none of whose results count.
    annulled: Vec<usize>,
    /// Ranks and entrants, best first.
    pub(super) ranking: Vec<(usize, usize)>,
}

#[derive(Debug, PartialEq)]
struct InPlay {
    pairing: Pairing,
    /// Its index in [`Tally::matches`].
    row: usize,
    /// Each player's pairing before it.
    previous: [Option<LastPairing>; 2],
}

impl Tally {
    /// Counts everything from the start.
    pub(super) fn of(tournament: &StoredTournament) -> Self {
        let mut tally = Self { scores: vec![Score::default(); tournament.entrants.len()], ..Self::default() };
        let has_started =
            matches!(tournament.stage.status, TournamentStatus::Running | TournamentStatus::Finished);
        if tournament.plan.format == TournamentFormat::RoundRobin && has_started {
            tally.count_round_robin(tournament);
        } else {
            tally.add(tournament, &tournament.pairings, &tournament.byes);
        }
        tally.rank(tournament);
        tally
    }

    /// Catches up with a change that has just been applied to `tournament`.
    pub(super) fn update(&mut self, tournament: &StoredTournament, change: &TournamentChange) {
        // Any withdrawal from a round robin can annul results. It has at most 32 entrants, so it is counted afresh.
        if tournament.plan.format == TournamentFormat::RoundRobin {
            *self = Self::of(tournament);
            return;
        }
        self.scores.resize(tournament.entrants.len(), Score::default());
        self.forget(&change.forgotten);
        for pairing in &change.settled {
            if let Some(InPlay { row, .. }) = pairing.id.and_then(|id| self.in_play.remove(&id)) {
                let settled = self.score(tournament, pairing);
                self.matches.set_mut(row, settled);
            }
        }
        self.add(tournament, &change.paired, change.bye.as_slice());
        self.rank(tournament);
    }

    /// Drops matches that are in play. Only the rows after the first of them have to move.
    fn forget(&mut self, ids: &[MatchId]) {
        let mut dropped = Vec::new();
        for InPlay { pairing, row, previous } in ids.iter().filter_map(|id| self.in_play.remove(id)) {
            scoring::forget(&mut self.scores, &pairing, previous);
            dropped.push(row);
        }
        dropped.sort_unstable();
        let Some(&first) = dropped.first() else { return };
        let is_kept = |row: &usize| dropped.binary_search(row).is_err();
        let later: Vec<_> =
            (first..self.matches.len()).filter(is_kept).map(|row| self.matches[row]).collect();
        while self.matches.len() > first {
            self.matches.drop_last_mut();
        }
        self.matches.extend(later);
        for in_play in self.in_play.values_mut() {
            in_play.row -= dropped.partition_point(|row| *row < in_play.row);
        }
    }

    fn count_round_robin(&mut self, tournament: &StoredTournament) {
        let entries: Vec<_> = tournament.entrants.iter().map(|entrant| entrant.entry).collect();
        self.annulled = annulled_entrants(tournament);
        self.to_play = pairing::unplayed(&entries, tournament.plan.cycles, &tournament.pairings);
        let mut pairings = [tournament.pairings.clone(), pairing::forfeits(&entries, &self.to_play)].concat();
        pairings.retain(|pairing| {
            pairing.result.is_none() || pairing.players.iter().all(|player| !self.annulled.contains(player))
        });
        self.to_play.retain(|pair| pair.iter().all(|player| !entries[*player].is_out()));
        self.add(tournament, &pairings, &[]);
    }

    /// Adds new pairings and byes. A round's bye comes before its pairings.
    fn add(&mut self, tournament: &StoredTournament, pairings: &[Pairing], byes: &[Bye]) {
        let mut byes = byes.iter().peekable();
        for pairing in pairings {
            while let Some(bye) = byes.next_if(|bye| Some(bye.round) <= pairing.round) {
                self.add_bye(tournament, *bye);
            }
            let previous = scoring::begin(&mut self.scores, pairing);
            if let (Some(id), None) = (pairing.id, pairing.result) {
                self.in_play.insert(id, InPlay { pairing: *pairing, row: self.matches.len(), previous });
            }
            let row = self.score(tournament, pairing);
            self.matches.push_back_mut(row);
        }
        byes.for_each(|bye| self.add_bye(tournament, *bye));
    }

    /// Counts the pairing's result, if it has one, and returns its row.
    fn score(&mut self, tournament: &StoredTournament, pairing: &Pairing) -> StandingsMatch {
        let Pairing { id, round, players: [first, second], result, is_forfeited } = *pairing;
        let points = result.map_or_else(Default::default, |result| {
            scoring::settle(&mut self.scores, tournament.plan.format, pairing, result)
        });
        StandingsMatch { id, round, first, second: Some(second), result, is_forfeited, points }
    }

    fn add_bye(&mut self, tournament: &StoredTournament, Bye { round, entrant }: Bye) {
        let points =
            [scoring::give_bye(&mut self.scores, tournament.plan.format, entrant, round), Points::default()];
        self.matches.push_back_mut(StandingsMatch {
            id: None,
            round: Some(round),
            first: entrant,
            second: None,
            result: Some(PairingResult::FirstWon),
            is_forfeited: false,
            points,
        });
    }

    /// A finished tournament's ranks are the ones that were stored as it ended.
    fn rank(&mut self, tournament: &StoredTournament) {
        let format = tournament.plan.format;
        self.tie_breaks = scoring::tie_breaks(&self.scores, format, &tournament.entrants);
        self.ranking = scoring::ranking(&self.scores, &self.tie_breaks, format, &tournament.entrants);
        for (rank, index) in &mut self.ranking {
            *rank = tournament.entrants[*index].result.map_or(*rank, |result| result.rank);
        }
        self.ranking.sort_unstable();
        if format == TournamentFormat::Swiss && self.has_match_in_play() {
            self.share_places_by_points();
        }
    }

    /// During a round, tie-breaks mislead. A loss adds the winner's points to the loser's, and so would put them ahead
    /// of those who are still playing.
    fn share_places_by_points(&mut self) {
        let scores = &self.scores;
        for level in self.ranking.chunk_by_mut(|one, other| scores[one.1].points == scores[other.1].points) {
            let (best, _) = level[0];
            level.iter_mut().for_each(|(rank, _)| *rank = best);
        }
    }

    /// By entrant: what to store if the tournament ends now. Somebody who has no row has the rank 0.
    pub(super) fn final_results(&self, format: TournamentFormat) -> Vec<FinalResult> {
        let mut ranks = vec![0; self.scores.len()];
        for &(rank, index) in &self.ranking {
            ranks[index] = rank;
        }
        let result = |(index, score): (usize, &Score)| FinalResult {
            rank: ranks[index],
            points: score.points,
            tie_break: self.tie_breaks[index].first(format),
            is_annulled: self.annulled.contains(&index),
            is_placing: ranks[index] > 0 && (score.has_played || score.points > Points::default()),
        };
        self.scores.iter().enumerate().map(result).collect()
    }

    pub(super) fn has_match_in_play(&self) -> bool {
        !self.in_play.is_empty()
    }

    /// The pairing of this match, unless it has a result.
    pub(super) fn in_play(&self, id: MatchId) -> Option<Pairing> {
        self.in_play.get(&id).map(|in_play| in_play.pairing)
    }

    /// Whether a round robin still needs this entrant.
    pub(super) fn awaits(&self, entrant: usize) -> bool {
        self.to_play.as_flattened().contains(&entrant)
    }
}

/// The entrants of a round robin who dropped out before playing half of their matches. Their results then count for
/// nobody, since those who had met them would be at a disadvantage against those who win by forfeit.
fn annulled_entrants(tournament: &StoredTournament) -> Vec<usize> {
    let entrants = &tournament.entrants;
    let opponents = entrants.iter().filter(|entrant| entrant.entry.is_in_field()).count().saturating_sub(1);
    let begun =
        |index: usize| tournament.pairings.iter().filter(|pairing| pairing.players.contains(&index)).count();
    let is_annulled = |index: &usize| match tournament.stage.status {
        TournamentStatus::Finished => entrants[*index].result.is_some_and(|result| result.is_annulled),
        _ => entrants[*index].entry.is_out() && 2 * begun(*index) < opponents * tournament.plan.cycles,
    };
    (0..entrants.len()).filter(is_annulled).collect()
}
