//! The exact solver: alpha-beta search with a null window and a transposition table.
//!
//! A position's *score* is for the player to move. A draw is 0. A win is 22 less the number of discs that the
//! winner has played at the end, so a quicker win scores more, and a loss is the negative of the winner's score.
//! Its *value* is only the sign of that: 1, 0 or -1.

use super::follow_up;
use super::grid::{COLUMNS, first};
use super::ordering::{StartedLines, promise};
use super::position::{CELL_COUNT, Position};
use crate::games::budget::{Meter, OutOfBudget};
use crate::games::memo::{Bounds, Memo};

/// No score is this high, or this low.
const BEYOND_SCORES: i32 = 22;
/// Following up seldom proves a higher score than this, so it is not tried for one.
const MOST_BY_FOLLOWING_UP: i32 = 6;

impl Position {
    /// The score for winning with the mover's next disc but so many. It is 0 if the board fills first.
    #[inline(always)]
    const fn win_after(&self, discs: i32) -> i32 {
        let score = ((CELL_COUNT + 1 - self.disc_count) >> 1) - discs;
        if score > 0 { score } else { 0 }
    }

    /// The same for the opponent's win, as a score of the mover's.
    #[inline(always)]
    const fn loss_after(&self, discs: i32) -> i32 {
        let score = ((CELL_COUNT - self.disc_count) >> 1) - discs;
        if score > 0 { -score } else { 0 }
    }

    /// The score, if the round ends within two moves whatever the mover does.
    const fn immediate_score(&self) -> Option<i32> {
        if self.wins() != 0 {
            Some(self.win_after(0))
        } else if self.safe_moves() == 0 {
            Some(self.loss_after(0))
        } else {
            None
        }
    }

    /// The key with its bits spread for the table. No two keys give the same number, so an entry is never taken
    /// for another position's.
    #[inline(always)]
    const fn table_key(&self) -> u64 {
        self.key().wrapping_mul(0x9e37_79b9_7f4a_7c15).swap_bytes()
    }
}

/// What the table says that a move is worth to its maker, if that settles whether it reaches `target`.
#[inline(always)]
fn settled(memo: &Memo, key_after: u64, target: i32) -> Option<i32> {
    let Bounds { low, high } = memo.get(key_after)?;
    if -high >= target {
        Some(-high)
    } else if -low < target {
        Some(-low)
    } else {
        None
    }
}

pub(super) struct Solver<'a> {
    pub(super) memo: &'a mut Memo,
    pub(super) meter: &'a mut Meter,
}

impl Solver<'_> {
    /// Runs `work` with a solver that uses this thread's table.
    pub(super) fn with<T>(meter: &mut Meter, work: impl FnOnce(&mut Solver<'_>) -> T) -> T {
        Memo::with(meter.generation(), |memo| work(&mut Solver { memo, meter }))
    }

    /// Runs `work` on so many nodes, whatever is left of the budget.
    pub(super) fn granted<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Solver<'_>) -> T) -> T {
        self.meter.grant(nodes, |meter| work(&mut Solver { memo: self.memo, meter }))
    }

    /// Whether the score is `target` or more.
    pub(super) fn reaches(&mut self, position: &Position, target: i32) -> Result<bool, OutOfBudget> {
        Ok(self.bound(position, target)? >= target)
    }

    /// Whether the mover can force a line with so many discs or fewer.
    pub(super) fn wins_within(&mut self, position: &Position, discs: i32) -> Result<bool, OutOfBudget> {
        self.reaches(position, position.win_after(discs - 1).max(1))
    }

    /// Whether the opponent can force a line with so many discs or fewer.
    pub(super) fn loses_within(&mut self, position: &Position, discs: i32) -> Result<bool, OutOfBudget> {
        Ok(!self.reaches(position, position.loss_after(discs - 1).min(-1) + 1)?)
    }

    /// The exact score.
    pub(super) fn score(&mut self, position: &Position) -> Result<i32, OutOfBudget> {
        let mut low = position.loss_after(0);
        let mut high = position.win_after(0);
        while low < high {
            // A search for a quick win or a quick loss is shallow, and so cheap. The bounds therefore close in
            // on a draw from both ends by turns, two points at a go.
            let target = if high >= -low {
                (high - 1).max(low + 1).max(1)
            } else {
                (low + 2).min(high).min((low + 1).max(0))
            };
            let bound = self.bound(position, target)?;
            if bound >= target { low = bound } else { high = bound }
        }
        Ok(low)
    }

    /// A lower bound on the score that is `target` or more, or else an upper bound that is less.
    fn bound(&mut self, position: &Position, target: i32) -> Result<i32, OutOfBudget> {
        match position.immediate_score() {
            Some(score) => Ok(score),
            None => match self.memo.get::<Bounds>(position.table_key()) {
                Some(known) if known.low >= target => Ok(known.low),
                Some(known) if known.high < target => Ok(known.high),
                _ => self.search(position, StartedLines::of(position), target),
            },
        }
    }

    /// Like [`bound`](Self::bound), for a position in which the mover has no win at once and has a safe move.
    fn search(&mut self, position: &Position, lines: StartedLines, target: i32) -> Result<i32, OutOfBudget> {
        self.meter.spend(1)?;
        let mut moves = position.safe_moves();
        let is_forced = moves == first(moves);

        // First, all that can be told of each move without the table.
        let mut children = [Position::default(); COLUMNS + 1];
        let mut keys = [0; COLUMNS + 1];
        let mut count = 0;
        let mut best = -BEYOND_SCORES;
        while moves != 0 {
            let cell = first(moves);
            moves ^= cell;
            let child = position.after(cell);
            if child.safe_moves() == 0 {
                return Ok(position.win_after(1));
            }
            if position.win_after(2) < target {
                best = position.win_after(2);
                continue;
            }
            let mut floor = position.loss_after(1);
            if target <= MOST_BY_FOLLOWING_UP
                && let Some(ceiling) = follow_up::ceiling(&child)
            {
                floor = -ceiling;
            }
            if floor >= target {
                return Ok(floor);
            }
            children[count % 8] = child;
            keys[count % 8] = child.table_key();
            count += 1;
        }
        if count == 0 {
            return Ok(best);
        }
        let lines_after = |child: &Position| lines.after(child.taken ^ position.taken);
        if is_forced {
            // The child's entry in the table does for this position too.
            return match settled(self.memo, keys[0], target) {
                Some(bound) => Ok(bound),
                None => Ok(-self.search(&children[0], lines_after(&children[0]), 1 - target)?),
            };
        }

        // Then the table, for every move before any is searched. The rest are sorted by promise.
        let started_at = self.meter.used();
        self.memo.prefetch(keys[..count].iter().copied());
        let mut queue = Queue::default();
        for index in 0..count {
            match settled(self.memo, keys[index % 8], target) {
                Some(bound) if bound >= target => return Ok(self.record(position, bound, target, started_at)),
                Some(bound) => best = best.max(bound),
                None => queue.push(index, promise(position, lines, &children[index % 8])),
            }
        }
        while best < target
            && let Some(index) = queue.pop()
        {
            let child = &children[index];
            // The search of another move may have settled this one.
            best = best.max(match settled(self.memo, keys[index], target) {
                Some(bound) => bound,
                None => -self.search(child, lines_after(child), 1 - target)?,
            });
        }
        Ok(self.record(position, best, target, started_at))
    }

    /// Adds a bound to what the table knows of the position, and returns the bound.
    #[inline(always)]
    fn record(&mut self, position: &Position, bound: i32, target: i32, started_at: u64) -> i32 {
        let key = position.table_key();
        let known = self.memo.get(key).unwrap_or(Bounds::within(BEYOND_SCORES));
        let bounds =
            if bound >= target { Bounds { low: bound, ..known } } else { Bounds { high: bound, ..known } };
        self.memo.put(key, bounds, self.meter.used() - started_at);
        bound
    }
}

/// The moves that wait to be searched, each as its promise with its index in the lowest three bits.
struct Queue([i16; COLUMNS + 1]);

impl Default for Queue {
    #[inline(always)]
    fn default() -> Self {
        Self([Self::VACANT; COLUMNS + 1])
    }
}

impl Queue {
    const VACANT: i16 = i16::MIN;

    #[inline(always)]
    fn push(&mut self, index: usize, promise: i32) {
        self.0[index % 8] = (8 * promise) as i16 + index as i16;
    }

    /// Takes out the most promising. The first often settles the matter, so sorting them all would be wasted.
    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        let best = self.0.into_iter().fold(Self::VACANT, i16::max);
        let index = (best & 7) as usize;
        self.0[index] = Self::VACANT;
        (best != Self::VACANT).then_some(index)
    }
}
