//! Points, tie-breaks and ranks. A result costs work only for its two players and those whom they have met. Pure.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::protocol::{MatchId, Meetings, Pairing, PairingResult, Points, Record, TournamentFormat};
use crate::store::Entrant;

/// After this many wins in a row, an arena's points double.
const STREAK: u32 = 2;
const LATEST_KEPT: usize = 20;
/// A win, in half points.
const WIN: u64 = 2;

/// What one entrant's matches add up to.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Score {
    pub(super) points: Points,
    pub(super) record: Record,
    /// With the points of opponents who were removed still in them. See [`tie_breaks`].
    sums: TieBreaks,
    /// By opponent, of finished matches.
    pub(super) met: BTreeMap<usize, Meetings>,
    /// Oldest first, with `None` for a round in which they were not paired.
    pub(super) latest: Vec<Option<Points>>,
    /// The last round that is in `latest`.
    round: usize,
    /// They have finished a match that was not forfeited.
    pub(super) has_played: bool,
    pub(super) has_had_bye: bool,
    wins_in_a_row: u32,
    pub(super) in_match: Option<MatchId>,
    last: Option<LastPairing>,
    /// Matches started, less those in which the opponent started.
    pub(super) starts: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct TieBreaks {
    /// The points of all their opponents.
    pub(super) buchholz: Points,
    /// The points of those beaten, and half the points of those drawn with.
    pub(super) sonneborn_berger: Points,
}

impl TieBreaks {
    /// The first thing that parts players who are level on points.
    pub(super) fn first(self, format: TournamentFormat) -> Points {
        if format == TournamentFormat::Swiss { self.buchholz } else { self.sonneborn_berger }
    }

    /// What an opponent's points add, for so many matches against them in which one scored so many half points.
    fn of_opponent(points: Points, matches: u64, halves: u64) -> Self {
        Self { buchholz: Points(points.0 * matches), sonneborn_berger: Points(points.0 * halves / WIN) }
    }

    fn add(&mut self, other: Self) {
        self.buchholz.0 += other.buchholz.0;
        self.sonneborn_berger.0 += other.sonneborn_berger.0;
    }

    fn subtract(&mut self, other: Self) {
        self.buchholz.0 -= other.buchholz.0;
        self.sonneborn_berger.0 -= other.sonneborn_berger.0;
    }
}

/// An entrant's latest pairing, which the next one should not repeat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LastPairing {
    opponent: usize,
    started: bool,
}

impl Score {
    pub(super) fn last_opponent(&self) -> Option<usize> {
        self.last.map(|last| last.opponent)
    }

    pub(super) fn started_last(&self) -> bool {
        self.last.is_some_and(|last| last.started)
    }

    pub(super) fn is_on_streak(&self, format: TournamentFormat) -> bool {
        format == TournamentFormat::Arena && self.wins_in_a_row >= STREAK
    }

    /// Adds a result of so many half points, and returns what it is worth in this format.
    fn add(&mut self, format: TournamentFormat, halves: u64) -> Points {
        let half = if format == TournamentFormat::Arena { Points::ONE } else { Points::HALF };
        let points = Points(halves * half.0 * if self.is_on_streak(format) { 2 } else { 1 });
        self.points.0 += points.0;
        *match halves {
            0 => &mut self.record.losses,
            WIN => &mut self.record.wins,
            _ => &mut self.record.draws,
        } += 1;
        self.wins_in_a_row = if halves == WIN { self.wins_in_a_row + 1 } else { 0 };
        self.add_to_latest(Some(points));
        points
    }

    /// Leaves a gap for each round that they have missed before this one.
    fn catch_up_with(&mut self, round: usize) {
        for _ in self.round + 1..round {
            self.add_to_latest(None);
        }
        self.round = round;
    }

    fn add_to_latest(&mut self, points: Option<Points>) {
        self.latest.drain(..self.latest.len().saturating_sub(LATEST_KEPT - 1));
        self.latest.push(points);
    }
}

/// Returns each player's pairing before this one.
pub(super) fn begin(scores: &mut [Score], pairing: &Pairing) -> [Option<LastPairing>; 2] {
    let previous = pairing.players.map(|player| scores[player].last);
    for (seat, &player) in pairing.players.iter().enumerate() {
        let score = &mut scores[player];
        score.last = Some(LastPairing { opponent: pairing.players[1 - seat], started: seat == 0 });
        score.starts += if seat == 0 { 1 } else { -1 };
        if pairing.result.is_none() {
            score.in_match = pairing.id;
        }
    }
    previous
}

/// Takes back [`begin`], for a pairing that will have no result. `previous` is each player's pairing before it.
pub(super) fn forget(scores: &mut [Score], pairing: &Pairing, previous: [Option<LastPairing>; 2]) {
    for (seat, &player) in pairing.players.iter().enumerate() {
        let score = &mut scores[player];
        score.last = previous[seat];
        score.starts -= if seat == 0 { 1 } else { -1 };
        score.in_match = None;
    }
}

/// Adds the result of a pairing that has begun, and returns what it gave to each seat.
pub(super) fn settle(
    scores: &mut [Score],
    format: TournamentFormat,
    pairing: &Pairing,
    result: PairingResult,
) -> [Points; 2] {
    for (seat, &player) in pairing.players.iter().enumerate() {
        let opponent = pairing.players[1 - seat];
        let opponents_points = scores[opponent].points;
        let score = &mut scores[player];
        score.in_match.take_if(|id| Some(*id) == pairing.id);
        if let Some(round) = pairing.round {
            score.catch_up_with(round);
        }
        score.sums.add(TieBreaks::of_opponent(opponents_points, 1, result.halves(seat)));
        let meetings = score.met.entry(opponent).or_default();
        meetings.matches += 1;
        meetings.own_halves += result.halves(seat);
        meetings.their_halves += result.halves(1 - seat);
    }
    [0, 1].map(|seat| {
        let player = pairing.players[seat];
        scores[player].has_played |= !pairing.is_forfeited;
        award(scores, format, player, result.halves(seat))
    })
}

/// A bye counts as a win against nobody, so it adds nothing to the player's own tie-breaks.
pub(super) fn give_bye(
    scores: &mut [Score],
    format: TournamentFormat,
    player: usize,
    round: usize,
) -> Points {
    scores[player].catch_up_with(round);
    scores[player].has_had_bye = true;
    award(scores, format, player, WIN)
}

/// Adds a result to the player's points, and those points to the tie-breaks of everybody whom they have met.
fn award(scores: &mut [Score], format: TournamentFormat, player: usize, halves: u64) -> Points {
    let points = scores[player].add(format, halves);
    let met = std::mem::take(&mut scores[player].met);
    for (&opponent, meetings) in &met {
        scores[opponent].sums.add(TieBreaks::of_opponent(points, meetings.matches, meetings.their_halves));
    }
    scores[player].met = met;
    points
}

/// By entrant. Tie-breaks use only points that the standings show, so those of somebody who was removed leave them.
/// In a Swiss that would punish whoever happened to meet them, so there they count as having that player's own points.
pub(super) fn tie_breaks(scores: &[Score], format: TournamentFormat, entrants: &[Entrant]) -> Vec<TieBreaks> {
    let mut all: Vec<_> = scores.iter().map(|score| score.sums).collect();
    for (removed, _) in scores.iter().zip(entrants).filter(|(_, entrant)| !entrant.entry.is_listed()) {
        for (&player, meetings) in &removed.met {
            let share = |points| TieBreaks::of_opponent(points, meetings.matches, meetings.their_halves);
            all[player].subtract(share(removed.points));
            if format == TournamentFormat::Swiss {
                all[player].add(share(scores[player].points));
            }
        }
    }
    all
}

/// The rank and index of each entrant who has a row, best first. Those who are level on points and tie-breaks are
/// parted by their matches among themselves, and then whoever has played comes before whoever has not.
pub(super) fn ranking(
    scores: &[Score],
    tie_breaks: &[TieBreaks],
    format: TournamentFormat,
    entrants: &[Entrant],
) -> Vec<(usize, usize)> {
    let level = |player: usize| {
        (scores[player].points, tie_breaks[player].first(format), tie_breaks[player].sonneborn_berger)
    };
    let mut order: Vec<_> = (0..scores.len()).filter(|player| entrants[*player].entry.is_listed()).collect();
    order.sort_by_key(|player| Reverse(level(*player)));
    let mut ranking = Vec::new();
    for tied in order.chunk_by(|one, other| level(*one) == level(*other)) {
        if let [alone] = tied {
            ranking.push((ranking.len() + 1, *alone));
            continue;
        }
        let merit = |&player: &usize| {
            let among_tied = scores[player].met.iter().filter(|(other, _)| level(**other) == level(player));
            let halves: u64 = among_tied.map(|(_, meetings)| meetings.own_halves).sum();
            (Reverse((halves, scores[player].has_played)), player)
        };
        let mut merits: Vec<_> = tied.iter().map(merit).collect();
        merits.sort_unstable();
        for equals in merits.chunk_by(|one, other| one.0 == other.0) {
            let rank = ranking.len() + 1;
            ranking.extend(equals.iter().map(|(_, player)| (rank, *player)));
        }
    }
    ranking
}
