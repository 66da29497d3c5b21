//! A tournament as it is stored. `tournament_rows.rs` has the SQL.

use jiff::Timestamp;

use crate::games::Seat;
use crate::protocol::{
    MatchId, Name, Pairing, PlayerId, Points, Reason, Rounds, TournamentCard, TournamentCode, TournamentPlan,
    TournamentStatus,
};
use crate::scoresheet::{Owner, Uptime};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredTournament {
    pub(crate) code: TournamentCode,
    pub(crate) plan: TournamentPlan,
    /// `None` once their account is deleted.
    pub(crate) organiser: Option<PlayerId>,
    pub(crate) organiser_name: Name,
    /// When it starts by itself or, if it has no start time and nobody has started it, is cancelled.
    pub(crate) open_until: Uptime,
    pub(crate) stage: Stage,
    pub(crate) entrants: Vec<Entrant>,
    /// Oldest first.
    pub(crate) pairings: Vec<Pairing>,
    /// Oldest first.
    pub(crate) byes: Vec<Bye>,
}

/// The entrant who had no opponent in a round of a Swiss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bye {
    pub(crate) round: usize,
    pub(crate) entrant: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stage {
    pub(crate) status: TournamentStatus,
    /// When an arena ends. It is an uptime, so a restart takes no minutes from it.
    pub(crate) ends: Option<Uptime>,
    pub(crate) ended: Option<Timestamp>,
    /// The organiser has closed the entry.
    pub(crate) is_closed: bool,
    /// Of a Swiss that has started.
    pub(crate) rounds: Option<Rounds>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entrant {
    pub(crate) owner: Owner,
    pub(crate) name: Name,
    /// The organiser chose this guest's name, or readmitted them under it, so it does not follow their own.
    pub(crate) is_name_fixed: bool,
    /// The label that their account has.
    pub(crate) is_bot: bool,
    pub(crate) entry: Entry,
    /// Once the tournament has finished.
    pub(crate) result: Option<FinalResult>,
}

impl Entrant {
    pub(crate) fn new(owner: Owner, name: Name) -> Self {
        Self { owner, name, is_name_fixed: false, is_bot: false, entry: Entry::Active, result: None }
    }
}

/// An entrant's row in the final standings. It is stored, so that no later change of the rules can alter it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FinalResult {
    pub(crate) rank: usize,
    pub(crate) points: Points,
    pub(crate) tie_break: Points,
    /// None of their results counted, for them or for their opponents.
    pub(crate) is_annulled: bool,
    /// It goes on their profile.
    pub(crate) is_placing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Active,
    Paused,
    /// They can come back to a Swiss, but not to a round robin.
    Withdrawn,
    /// After the start, by the organiser or by deleting their account. They lose their row.
    Removed,
    /// Before the start, so they were never part of it.
    Left,
    /// By the organiser, before the start. They cannot enter again.
    Barred,
}

impl Entry {
    /// They have a row in the standings.
    pub(crate) fn is_listed(self) -> bool {
        self.is_in_field() && self != Self::Removed
    }

    /// They had not gone before the start, so a round robin has matches for them.
    pub(crate) fn is_in_field(self) -> bool {
        !matches!(self, Self::Left | Self::Barred)
    }

    /// They will be paired no more.
    pub(crate) fn is_out(self) -> bool {
        !matches!(self, Self::Active | Self::Paused)
    }
}

/// One step of a tournament. All of it is stored, or none.
#[derive(Clone, Debug, Default)]
pub(crate) struct TournamentChange {
    pub(crate) stage: Option<Stage>,
    /// By index; the one after the last adds an entrant.
    pub(crate) entrants: Vec<(usize, Entrant)>,
    pub(crate) paired: Vec<Pairing>,
    pub(crate) bye: Option<Bye>,
    /// Pairings that now have their results.
    pub(crate) settled: Vec<Pairing>,
    /// Pairings that do not count, and are deleted.
    pub(crate) forgotten: Vec<MatchId>,
}

impl TournamentChange {
    /// Gives its result to a pairing whose match never began, and so leaves it no match id.
    pub(crate) fn settle_without_match(&mut self, settled: Pairing) {
        self.forgotten.extend(settled.id);
        self.paired.push(Pairing { id: None, ..settled });
    }
}

/// A pairing whose match is no longer in play.
pub(crate) struct EndedPairing {
    pub(crate) id: MatchId,
    /// `None` if the match was never stored.
    pub(crate) reason: Option<Reason>,
    pub(crate) winner: Option<Seat>,
    /// By seat.
    pub(crate) moves: [usize; 2],
}

impl StoredTournament {
    /// Its `due` is the time at which it ended, if it has.
    pub(crate) fn card(&self, entrants: usize) -> TournamentCard {
        TournamentCard {
            code: self.code,
            plan: self.plan.clone(),
            organiser: self.organiser_name.clone(),
            status: self.stage.status,
            entrants,
            is_closed: self.stage.is_closed,
            rounds: self.stage.rounds.or_else(|| self.plan.rounds_for(entrants)),
            due: self.stage.ended,
            next_round: None,
        }
    }

    pub(crate) fn apply(&mut self, change: &TournamentChange) {
        self.stage = change.stage.unwrap_or(self.stage);
        for (index, entrant) in change.entrants.iter().cloned() {
            match self.entrants.get_mut(index) {
                Some(old) => *old = entrant,
                None => self.entrants.push(entrant),
            }
        }
        self.pairings.extend(&change.paired);
        self.byes.extend(change.bye);
        for &settled in &change.settled {
            if let Some(pairing) = self.pairings.iter_mut().rfind(|pairing| pairing.id == settled.id) {
                *pairing = settled;
            }
        }
        // What is in play is near the end.
        for &id in &change.forgotten {
            if let Some(index) = self.pairings.iter().rposition(|pairing| pairing.id == Some(id)) {
                self.pairings.remove(index);
            }
        }
    }
}
