//! Finds a move that needlessly lets the opponent win within a move or two.
//!
//! A solver cannot blame such a move in a round that was lost already, or in an opening that it cannot prove. To a
//! player it is still what decided the round, since the opponent might well have missed a longer win.

use super::coach::{Coach, Mistake, Names, typed_move};
use super::game::Engine;
use super::{Explanation, Move, PlayerNames, View};

/// How many threats of their own a player may need to make on the way to a defence.
const MOST_DELAYS: usize = 2;

/// How soon a threat wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Threat {
    AtOnce,
    InTwoMoves,
}

impl Threat {
    /// The moves that the winner needs.
    pub(super) fn moves(self) -> usize {
        match self {
            Self::AtOnce => 1,
            Self::InTwoMoves => 2,
        }
    }

    /// It follows the verb "win".
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::AtOnce => "at once",
            Self::InTwoMoves => "in two moves",
        }
    }
}

impl View {
    /// If `played` lets the opponent carry out the threat: a move that would have stopped it, and the explanation. Where
    /// margins count, a loss is judged by its size instead.
    pub(crate) fn explain_oversight(
        &self,
        played: Move,
        threat: Threat,
        players: &PlayerNames,
    ) -> Option<(Move, Explanation)> {
        if self.game().has_margins() {
            return None;
        }
        typed!(self, view => explain(view, played, threat, players))
    }

    /// A move that stops the threat, if there is one.
    pub(crate) fn defence_against(&self, threat: Threat) -> Option<Move> {
        typed!(self, view => defence(view, threat).map(Move::from))
    }

    /// Whether all moves but one let the opponent win at once.
    pub(crate) fn must_block(&self) -> bool {
        typed!(self, view => forced_block(view).is_some())
    }

    /// The block that the seat to move is forced to make, if its own win in two moves is still to be stopped after it.
    pub(crate) fn block_that_keeps_a_trap(&self) -> Option<Move> {
        typed!(self, view => block_that_keeps_a_trap(view).map(Move::from))
    }
}

fn explain<V: Coach>(
    view: &V,
    played: Move,
    threat: Threat,
    players: &PlayerNames,
) -> Option<(Move, Explanation)>
where
    Move: From<V::Move>,
{
    let played = typed_move(view, played)?;
    let line = forced_win(&view.after(played)?, threat.moves())?;
    let better = defence(view, threat)?;
    let names = Names::of(view.status().turn()?, players);
    let mistake = Mistake { played, better, was: -1, is: -1, line: &line, better_line: &[], names };
    Some((better.into(), mistake.explained_by(view)))
}

/// Against a win at once, it prefers a move that does not walk into a trap instead.
fn defence<V: Engine>(view: &V, threat: Threat) -> Option<V::Move> {
    let against_traps = defence_within(view, 2, MOST_DELAYS);
    match threat {
        Threat::AtOnce => against_traps.or_else(|| defence_within(view, 1, 0)),
        Threat::InTwoMoves => against_traps,
    }
}

/// A move after which the opponent cannot force a win with so many `moves`. Moves that the opponent needs come first.
/// A threat of one's own only puts a trap off, so there must still be a defence once it is blocked.
fn defence_within<V: Engine>(view: &V, moves: usize, delays: usize) -> Option<V::Move> {
    let mut safe = Vec::new();
    let mut needed = Vec::new();
    for play in view.options() {
        let next = view.after(play)?;
        match forced_win(&next, moves) {
            Some(line) => needed.extend(line.first().copied()),
            None => safe.push((play, next)),
        }
    }
    safe.sort_by_key(|(play, _)| !needed.contains(play));
    let holds = |next: &V| match forced_block(next).and_then(|block| next.after(block)) {
        Some(blocked) if moves > 1 && !blocked.status().is_over() => {
            delays > 0 && defence_within(&blocked, moves, delays - 1).is_some()
        }
        _ => true,
    };
    safe.into_iter().find(|(_, next)| holds(next)).map(|(play, _)| play)
}

fn block_that_keeps_a_trap<V: Engine>(view: &V) -> Option<V::Move> {
    let block = forced_block(view)?;
    let blocked = view.after(block)?;
    let mut wins = blocked.options().into_iter().filter_map(|play| forced_win(&blocked.after(play)?, 2));
    wins.any(|line| line.len() > 1).then_some(block)
}

/// The only move of the seat to move that does not lose at once.
fn forced_block<V: Engine>(view: &V) -> Option<V::Move> {
    let survives = |&play: &V::Move| view.after(play).is_some_and(|next| forced_win(&next, 1).is_none());
    let mut moves = view.options().into_iter().filter(survives);
    moves.next().filter(|_| moves.next().is_none())
}

/// The moves of both sides, if the seat to move can force a win with at most `moves` of its own. It is the
/// shortest such win.
fn forced_win<V: Engine>(view: &V, moves: usize) -> Option<Vec<V::Move>> {
    let winner = view.status().turn()?;
    let wins = |&play: &V::Move| view.after(play).is_some_and(|end| end.status().winner() == Some(winner));
    if let Some(play) = view.options().into_iter().find(wins) {
        return Some(vec![play]);
    }
    let moves_left = Some(moves - 1).filter(|left| *left > 0)?;
    view.options().into_iter().find_map(|play| {
        let rest = forced_loss(&view.after(play)?, moves_left)?;
        Some([vec![play], rest].concat())
    })
}

/// The moves of both sides, if the opponent can force a win with at most `moves` whatever the seat to move does.
fn forced_loss<V: Engine>(view: &V, moves: usize) -> Option<Vec<V::Move>> {
    view.status().turn()?;
    let line_after = |reply| Some([vec![reply], forced_win(&view.after(reply)?, moves)?].concat());
    let lines: Vec<_> = view.options().into_iter().map(line_after).collect::<Option<_>>()?;
    // A person would at least block one of the threats.
    let threat = *lines.first()?.last()?;
    lines.iter().find(|line| line[0] == threat).or(lines.first()).cloned()
}
