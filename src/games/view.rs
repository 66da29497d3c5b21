//! What can be asked of a view, whatever the game.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::budget::Meter;
use super::game::{Depth, Describe, Engine, Evaluation, GameView};
use super::{Budget, Hint, Level, Move, PlayerNames, Review, Reviewer, Seat, Status, View};

impl View {
    /// Whose turn it is, or how the round ended.
    pub fn status(&self) -> Status {
        typed!(self, view => GameView::status(view))
    }

    /// The seat whose view this is; `None` is a spectator.
    pub fn viewer(&self) -> Option<Seat> {
        typed!(self, view => GameView::viewer(view))
    }

    /// The round's moves, and who made each.
    pub fn history(&self) -> Vec<(Seat, Move)> {
        typed!(self, view => GameView::history(view).map(|(seat, play)| (seat, play.into())).collect())
    }

    /// The round's moves, in notation.
    pub fn moves(&self) -> Vec<String> {
        typed!(self, view => GameView::history(view).map(|(_, play)| play.to_string()).collect())
    }

    /// How many moves the round has had.
    pub fn move_count(&self) -> usize {
        typed!(self, view => GameView::history(view).count())
    }

    /// The viewer's moves; none unless it is the viewer's turn.
    pub fn legal(&self) -> Vec<Move> {
        typed!(self, view => {
            let options = if view.is_to_move() { view.options() } else { Vec::new() };
            options.into_iter().map(Move::from).collect()
        })
    }

    /// The same viewer's view after the first `moves` moves. `None` in a game with secrets.
    pub fn rewind(&self, moves: usize) -> Option<Self> {
        typed!(self, view => view.rewind(moves).map(Self::from))
    }

    /// The same viewer's view once the seat to move has made this move. `None` if it cannot, or in a game with secrets.
    pub(crate) fn after(&self, play: Move) -> Option<Self> {
        typed!(self, view => GameView::after(view, super::coach::typed_move(view, play)?).map(Self::from))
    }

    /// The `view` field of a `state` event.
    pub fn json(&self) -> serde_json::Value {
        typed!(self, view => view.json())
    }

    /// The position, in lines that read well aloud.
    pub fn describe(&self, players: &PlayerNames) -> Vec<String> {
        typed!(self, view => view.describe(players))
    }

    pub(crate) fn before_turn(&self, players: &PlayerNames) -> Vec<String> {
        typed!(self, view => view.before_turn(players))
    }

    /// One of the game's [parts](super::GameKind::parts), as typed, or `score` if a round has one.
    pub(crate) fn tell(&self, part: &str, players: &PlayerNames) -> Option<String> {
        super::typing::with_words(
            part.trim_end_matches('?'),
            |words| typed!(self, view => view.tell(words, players)),
        )
    }

    /// The latest move, as a sentence.
    pub fn last_move(&self, players: &PlayerNames) -> Option<String> {
        typed!(self, view => Describe::last_move(view, players))
    }

    /// What the player to move should type, as a sentence.
    pub fn prompt(&self) -> String {
        typed!(self, view => view.prompt())
    }

    pub(crate) fn goal(&self) -> &'static str {
        typed!(self, view => view.goal())
    }

    pub(crate) fn pose(&self, players: &PlayerNames) -> (Vec<String>, String) {
        typed!(self, view => view.pose(players))
    }

    /// How the round ended, with no full stop.
    pub fn ending(&self, players: &PlayerNames) -> Option<String> {
        typed!(self, view => view.ending(players))
    }

    /// The computer's move for the viewer; `None` unless it is the viewer's turn.
    ///
    /// Only [`Level::Hard`] spends `budget`. The others have fixed budgets, and heed only its stop flag.
    pub fn choose(&self, level: Level, budget: Budget, rng: &mut impl Rng) -> Option<Move> {
        let level = self.game().rung(level).level;
        typed!(self, view => choose(view, level, &mut budget.start(), rng).map(Move::from))
    }

    /// Like [`choose`](Self::choose), but only if the answer takes mere microseconds.
    pub fn sure_move(&self, level: Level, rng: &mut impl Rng) -> Option<Move> {
        let level = self.game().rung(level).level;
        typed!(self, view => view.is_to_move().then(|| view.sure_move(level, rng))?.map(Move::from))
    }

    /// A good move for the viewer, and why; `None` unless it is the viewer's turn.
    pub fn hint(&self, budget: Budget, rng: &mut impl Rng) -> Option<Hint> {
        typed!(self, view => {
            let meter = &mut budget.start();
            let play = choose(view, Level::Hard, meter, rng)?;
            Some(Hint { play: play.into(), why: view.explain(play, meter) })
        })
    }

    /// Judges every move so far, within one budget for them all.
    /// `None` for a game with secrets, or with more than two seats.
    pub fn review(&self, budget: Budget) -> Option<Review> {
        let mut reviewer = Reviewer::new(self.clone(), PlayerNames::default())?;
        reviewer.advance(budget);
        Some(reviewer.finish())
    }

    pub(super) fn evaluate(&self, depth: Depth, meter: &mut Meter) -> Option<Evaluation<Move>> {
        typed!(self, view => {
            let Evaluation { value, certainty, best } = view.evaluate(depth, meter)?;
            Some(Evaluation { value, certainty, best: best.into_iter().map(Move::from).collect() })
        })
    }
}

fn choose<V: Engine>(view: &V, level: Level, meter: &mut Meter, rng: &mut impl Rng) -> Option<V::Move> {
    if !view.is_to_move() {
        return None;
    }
    view.sure_move(level, rng).or_else(|| {
        let seed = meter.seed().unwrap_or_else(|| rng.next_u64());
        view.think(level, meter, &mut Xoshiro256PlusPlus::seed_from_u64(seed))
    })
}
