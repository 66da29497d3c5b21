//! A tally as the rows of the standings. Pure.

use std::time::Duration;

use super::tally::Tally;
use crate::protocol::{EntrantActivity, Rounds, Standing, TournamentFormat, TournamentStatus};
use crate::scoresheet::Owner;
use crate::store::{Entry, StoredTournament};

/// What a running tournament knows of an entrant, beyond what is stored.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    pub(super) is_away: bool,
    /// They are paired, but the match waits until both players are free.
    pub(super) is_waiting: bool,
    /// How much longer it waits for this one.
    pub(super) awaited_for: Option<Duration>,
}

/// The rows, best first, and the row of each entrant who has one.
pub(super) fn of(
    tournament: &StoredTournament,
    tally: &Tally,
    seen: impl Fn(usize) -> Seen,
) -> (Vec<Standing>, Vec<Option<usize>>) {
    let format = tournament.plan.format;
    let mut rows = Vec::new();
    let mut row_of = vec![None; tally.scores.len()];
    for &(rank, index) in &tally.ranking {
        let entrant = &tournament.entrants[index];
        let score = &tally.scores[index];
        let tie_breaks = tally.tie_breaks[index];
        let crosstable = match format {
            TournamentFormat::RoundRobin => {
                tally.ranking.iter().map(|(_, other)| score.met.get(other).copied()).collect()
            }
            _ => Vec::new(),
        };
        let seen = seen(index);
        row_of[index] = Some(rows.len());
        rows.push(Standing {
            rank,
            name: entrant.name.clone(),
            is_name_fixed: entrant.is_name_fixed,
            player: entrant.owner.player(),
            is_bot: entrant.is_bot,
            level: if let Owner::Computer(level) = entrant.owner { Some(level) } else { None },
            points: entrant.result.map_or(score.points, |result| result.points),
            record: score.record,
            tie_break: entrant.result.map_or(tie_breaks.first(format), |result| result.tie_break),
            second_tie_break: (format == TournamentFormat::Swiss).then_some(tie_breaks.sonneborn_berger),
            latest: score.latest.clone(),
            crosstable,
            on_streak: score.is_on_streak(format) && !tournament.stage.status.is_over(),
            activity: activity(tournament, tally, index, seen),
            in_match: score.in_match,
            awaited_for: seen.awaited_for,
        });
    }
    (rows, row_of)
}

fn activity(tournament: &StoredTournament, tally: &Tally, index: usize, seen: Seen) -> EntrantActivity {
    let stage = tournament.stage;
    let entry = tournament.entrants[index].entry;
    let in_match = tally.scores[index].in_match.is_some();
    let has_no_more_matches = match tournament.plan.format {
        TournamentFormat::RoundRobin => stage.status == TournamentStatus::Running && !tally.awaits(index),
        _ => !in_match && stage.rounds.is_some_and(Rounds::is_last),
    };
    if in_match && !seen.is_waiting {
        EntrantActivity::Playing
    } else if entry.is_out() {
        EntrantActivity::Withdrawn
    } else if stage.status.is_over() || has_no_more_matches {
        EntrantActivity::Done
    } else if entry == Entry::Paused {
        EntrantActivity::Paused
    } else if seen.is_away {
        EntrantActivity::Away
    } else {
        EntrantActivity::Ready
    }
}
