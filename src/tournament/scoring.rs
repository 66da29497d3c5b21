//! Points, tie-breaks and ranks. Pure.

use std::cmp::Reverse;

use crate::protocol::{MatchId, Pairing, PairingResult, Points, Record, TournamentFormat};
use crate::store::Entry;

/// After this many wins in a row, an arena's points double.
const STREAK: u32 = 2;
const LATEST_KEPT: usize = 20;

/// What one entrant's matches add up to.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Score {
    pub(super) points: Points,
    pub(super) record: Record,
    /// Sonneborn-Berger: the points of those beaten, and half the points of those drawn with.
    pub(super) tie_break: Points,
    /// Oldest first.
    pub(super) latest: Vec<Points>,
    /// They have finished a match that was not forfeited.
    pub(super) has_played: bool,
    wins_in_a_row: u32,
    pub(super) in_match: Option<MatchId>,
    pub(super) last_opponent: Option<usize>,
    /// Matches started, less those in which the opponent started.
    pub(super) starts: i32,
    pub(super) started_last: bool,
}

impl Score {
    pub(super) fn is_on_streak(&self, format: TournamentFormat) -> bool {
        format == TournamentFormat::Arena && self.wins_in_a_row >= STREAK
    }

    /// Gives the points that the result is worth.
    fn add(&mut self, format: TournamentFormat, result: PairingResult, seat: usize) -> Points {
        let halves = result.halves(seat);
        let half = if format == TournamentFormat::Arena { Points::ONE } else { Points::HALF };
        let points = Points(halves * half.0 * if self.is_on_streak(format) { 2 } else { 1 });
        self.points.0 += points.0;
        *match halves {
            0 => &mut self.record.losses,
            1 => &mut self.record.draws,
            _ => &mut self.record.wins,
        } += 1;
        self.wins_in_a_row = if halves == 2 { self.wins_in_a_row + 1 } else { 0 };
        self.latest.drain(..self.latest.len().saturating_sub(LATEST_KEPT - 1));
        self.latest.push(points);
        points
    }
}

/// Each result from either side: the player, the opponent, and the player's halves.
fn results(pairings: &[Pairing]) -> impl Iterator<Item = (usize, usize, u64)> {
    let ended = pairings.iter().filter_map(|pairing| Some((pairing.players, pairing.result?)));
    ended.flat_map(|(players, result)| {
        [0, 1].map(|seat| (players[seat], players[1 - seat], result.halves(seat)))
    })
}

/// Each entrant's score, and what each pairing gave to each of its seats. Somebody who was removed has no points.
pub(super) fn scores(
    format: TournamentFormat,
    entries: &[Entry],
    pairings: &[Pairing],
) -> (Vec<Score>, Vec<[Points; 2]>) {
    let mut scores = vec![Score::default(); entries.len()];
    let mut match_points = vec![[Points::default(); 2]; pairings.len()];
    for (pairing, points) in pairings.iter().zip(&mut match_points) {
        for (seat, &player) in pairing.players.iter().enumerate() {
            let score = &mut scores[player];
            score.last_opponent = Some(pairing.players[1 - seat]);
            score.started_last = seat == 0;
            score.starts += if seat == 0 { 1 } else { -1 };
            match pairing.result {
                None => score.in_match = pairing.id,
                Some(_) if entries[player] == Entry::Removed => {}
                Some(result) => {
                    points[seat] = score.add(format, result, seat);
                    score.has_played |= !pairing.is_forfeited;
                }
            }
        }
    }
    for (player, opponent, halves) in results(pairings) {
        scores[player].tie_break.0 += scores[opponent].points.0 * halves / 2;
    }
    (scores, match_points)
}

/// The rank and index of each entrant who has a row, best first. Of those who are level in all else, whoever has
/// played comes before whoever has not.
pub(super) fn ranking(entries: &[Entry], scores: &[Score], pairings: &[Pairing]) -> Vec<(usize, usize)> {
    let level = |player: usize| (scores[player].points, scores[player].tie_break);
    let mut direct = vec![0; scores.len()];
    for (player, _, halves) in results(pairings).filter(|(player, other, _)| level(*player) == level(*other))
    {
        direct[player] += halves;
    }
    let merit = |player: &usize| Reverse((level(*player), direct[*player], scores[*player].has_played));
    let mut order: Vec<_> = (0..scores.len()).filter(|player| entries[*player].is_listed()).collect();
    order.sort_by_key(merit);
    let mut ranking = Vec::new();
    for equals in order.chunk_by(|one, other| merit(one) == merit(other)) {
        let rank = ranking.len() + 1;
        ranking.extend(equals.iter().map(|player| (rank, *player)));
    }
    ranking
}
