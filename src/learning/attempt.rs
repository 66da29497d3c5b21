//! A position with a goal, and one try at it. The solver judges each move, so any that keeps the goal is right.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::{Advice, AdviceKind, SavedMoves};
use crate::games::{Clue, Explanation, Move, PlayerNames, Prover, Round, Seat, Threat, View};

/// A puzzle is solved after this many turns, whatever is left to do.
const MOST_TURNS: usize = 4;
/// A puzzle goes on to the end of the player's turn, unless they have made this many moves already.
const MOST_MOVES_TO_END_A_TURN: usize = 4;
/// How many equally good defences are compared for how hard they are to answer.
const DEFENCES_COMPARED: usize = 4;

/// A position, and what the player to move must achieve from it.
#[derive(Clone, Debug)]
pub(crate) struct Exercise {
    pub(crate) start: Round,
    pub(super) goal: Goal,
    /// The turns to play. `None`: until plain play would do the rest.
    pub(super) turns: Option<usize>,
}

/// What makes a move right.
#[derive(Clone, Debug)]
pub(super) enum Goal {
    /// The least value that will do.
    Value(i32),
    /// For each move of the turn, those that are right. No solver knows a game with secrets.
    Moves(Vec<Vec<Move>>),
    /// Any move that stops the threat will do, even if the round stays lost.
    Stop(Threat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AttemptStatus {
    Solving,
    Solved,
    Failed,
}

/// One try at an [`Exercise`], as far as it has come.
#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub(crate) exercise: Exercise,
    pub(crate) round: Round,
    pub(crate) status: AttemptStatus,
    /// How many of the round's moves had been made before the latest answer.
    pub(crate) answered_from: usize,
    /// What the wrong move leads to, or what the solution was.
    pub(crate) remark: Option<String>,
    /// How many of the round's moves there are up to the wrong one, and including it. The rest punish it.
    pub(crate) moves_up_to_mistake: Option<usize>,
    /// Why that move was wrong.
    pub(crate) explanation: Option<Explanation>,
    /// Once the goal is reached, best play from `round` to the end.
    rest: Vec<Move>,
    /// The player gave up, and the moves are the solution.
    pub(crate) is_revealed: bool,
    /// How many turns the player has completed.
    turns: usize,
}

impl Exercise {
    pub(super) fn of_one_turn(start: Round, goal: Goal) -> Self {
        Self { start, goal, turns: Some(1) }
    }

    /// The seat of the player who solves it.
    pub(crate) fn you(&self) -> Seat {
        self.start.status().turn().unwrap_or(Seat::FIRST)
    }

    pub(crate) fn target(&self) -> Option<i32> {
        if let Goal::Value(target) = self.goal { Some(target) } else { None }
    }

    /// The goal, as a sentence.
    pub(crate) fn goal(&self) -> String {
        match self.goal {
            Goal::Moves(_) => "Play the best turn.".to_owned(),
            Goal::Stop(threat) => format!("Do not let the computer win {}.", threat.in_words()),
            Goal::Value(0) => "Get a draw from here.".to_owned(),
            Goal::Value(1) => "Win from here.".to_owned(),
            Goal::Value(margin @ 2..) => format!("Win by {margin} or more."),
            Goal::Value(_) => "You cannot win here. Keep the loss as small as you can.".to_owned(),
        }
    }

    /// The names and marks of the player and the computer.
    pub(crate) fn cast(&self) -> PlayerNames {
        let has_marks = self.start.variant().game.has_marks();
        let side = |seat: usize| match (Seat::new(seat) == self.you(), has_marks.then_some(["X", "O"][seat]))
        {
            (true, mark) => ("you".to_owned(), mark.unwrap_or("Y").to_owned()),
            (false, mark) => ("computer".to_owned(), mark.unwrap_or("C").to_owned()),
        };
        let (names, marks) = (0..2).map(side).unzip();
        PlayerNames { names, marks, you: Some(self.you()) }
    }
}

impl Attempt {
    pub(crate) fn new(exercise: Exercise) -> Self {
        let round = exercise.start.clone();
        let answered_from = round.moves().len();
        let status = AttemptStatus::Solving;
        Self {
            exercise,
            round,
            status,
            answered_from,
            remark: None,
            moves_up_to_mistake: None,
            explanation: None,
            rest: Vec::new(),
            is_revealed: false,
            turns: 0,
        }
    }

    /// An attempt that goes on after its [saved moves](Self::saved_moves). It starts afresh if they do not fit.
    pub(crate) fn resumed(exercise: Exercise, moves: &SavedMoves) -> Self {
        let mut attempt = Self::new(exercise);
        let you = attempt.exercise.you();
        if let Some(round) = moves.played_from(&attempt.round).filter(|it| it.status().turn() == Some(you)) {
            let history = round.view(None).history();
            let turns = history[attempt.answered_from..].chunk_by(|one, other| one.0 == other.0);
            attempt.turns = turns.filter(|turn| turn[0].0 != you).count();
            attempt.answered_from = history.len();
            attempt.round = round;
        }
        attempt
    }

    /// The moves of both sides since the exercise began.
    pub(crate) fn saved_moves(&self) -> SavedMoves {
        SavedMoves::new(&self.round.moves()[self.exercise.start.moves().len()..])
    }

    /// How many of the round's moves were really played. Any later ones only show how it could go on.
    pub(crate) fn moves_played(&self) -> usize {
        self.moves_up_to_mistake.unwrap_or(self.round.moves().len())
    }

    /// The view after the first `moves` of the round's moves. Unlike a view, an attempt can rewind a game with secrets.
    pub(crate) fn view_after(&self, moves: usize) -> Option<View> {
        let mut added = self.round.moves().into_iter().take(moves).skip(self.exercise.start.moves().len());
        let round = added.try_fold(self.exercise.start.clone(), |round, play| round.after(play).ok())?;
        Some(round.view(Some(self.exercise.you())))
    }

    /// The verdict on the moves so far, while there are more to make.
    pub(crate) fn progress(&self) -> &'static str {
        match self.exercise.goal {
            Goal::Stop(_) => "The computer has blocked you, and its own threat is still there.",
            Goal::Value(_) | Goal::Moves(_) => "Right so far.",
        }
    }

    pub(crate) fn is_at_first_turn(&self) -> bool {
        self.turns == 0
    }

    /// The view after the rest of the round, where that is known.
    pub(crate) fn played_to_the_end(&self) -> View {
        self.rest.iter().try_fold(self.view(), |view, play| view.after(*play)).unwrap_or_else(|| self.view())
    }

    /// Who gets the rest. The goal can be reached while the player is behind, and that needs explaining.
    pub(crate) fn ending_in_words(&self) -> Option<String> {
        let is_needed = !self.rest.is_empty() && self.round.variant().game.has_margins();
        let ending = self.played_to_the_end().ending(&self.exercise.cast()).filter(|_| is_needed)?;
        Some(format!("{ending}, if both sides play their best."))
    }

    pub(crate) fn view(&self) -> View {
        self.round.view(Some(self.exercise.you()))
    }

    pub(crate) fn legal(&self) -> Vec<Move> {
        if self.status == AttemptStatus::Solving { self.round.legal() } else { Vec::new() }
    }

    /// Judges a legal move, and answers it. `None` if the prover ran out of budget.
    pub(crate) fn answer(&self, play: Move, prover: &mut Prover) -> Option<Self> {
        let round = self.round.after(play).ok()?;
        let next = Self { round, answered_from: self.round.moves().len(), ..self.clone() };
        match self.exercise.goal {
            Goal::Value(target) => {
                let value = prover.value(&next.round, self.exercise.you())?;
                if value < target { next.refuted(&self.round, play, prover) } else { next.continued(prover) }
            }
            Goal::Moves(_) if self.listed_moves().contains(&play) => next.continued(prover),
            Goal::Moves(_) => Some(next.played_on_plainly()),
            Goal::Stop(threat) => match self.view().explain_oversight(play, threat, &self.exercise.cast()) {
                Some((_, explanation)) => {
                    next.punished(explanation, format!("After {play}, the computer wins."))
                }
                None if threat == Threat::AtOnce => next.continued(prover),
                None => next.defended(prover),
            },
        }
    }

    /// Fails after `play`, which was made in `before`, and plays the round out with best play on both sides.
    fn refuted(self, before: &Round, play: Move, prover: &mut Prover) -> Option<Self> {
        let result = before.variant().game.result_in_words(prover.value_of(before, play)?);
        let explanation = prover.explain_mistake(before, play, &self.exercise.cast())?;
        self.punished(explanation, format!("After {play}, with best play, you {result}."))
    }

    /// Fails after the latest move, and plays the moves that punish it.
    fn punished(mut self, explanation: Explanation, remark: String) -> Option<Self> {
        self.moves_up_to_mistake = Some(self.round.moves().len());
        explanation.line.iter().try_for_each(|reply| self.round.advance(*reply)).ok()?;
        self.remark = Some(remark);
        self.explanation = Some(explanation);
        self.status = AttemptStatus::Failed;
        Some(self)
    }

    /// Goes on after a move that does not allow a win in two moves. If it only puts that off, the player must move again.
    fn defended(mut self, prover: &mut Prover) -> Option<Self> {
        let Some(block) = self.view().block_that_keeps_a_trap() else {
            return self.continued(prover);
        };
        self.round.advance(block).ok()?;
        self.turns += 1;
        if self.view().defence_against(Threat::InTwoMoves).is_none() {
            self.status = AttemptStatus::Failed;
            self.remark = Some(format!(
                "That only put the threat off, and the computer blocks with {block}. Stop the threat first."
            ));
        }
        Some(self)
    }

    /// Fails in a game with secrets. If the opponent then wins on their next turn, that is played out. Anything later
    /// would depend on luck and on other choices.
    fn played_on_plainly(mut self) -> Self {
        self.status = AttemptStatus::Failed;
        self.moves_up_to_mistake = Some(self.round.moves().len());
        let you = self.exercise.you();
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
        let mut round = self.round.clone();
        for seat in [you, you.other()] {
            while round.status().turn() == Some(seat)
                && let Some(next) = plain_move(&round, rng).and_then(|play| round.after(play).ok())
            {
                round = next;
            }
        }
        if round.status().winner() == Some(you.other()) {
            self.round = round;
        }
        self
    }

    /// Goes on after a right move: plays the opponent's reply, and decides whether the exercise is solved.
    fn continued(mut self, prover: &mut Prover) -> Option<Self> {
        let you = self.exercise.you();
        let has_ended_turn = self.round.status().turn() != Some(you);
        if has_ended_turn {
            self.turns += 1;
        }
        if let Some(target) = self.exercise.target() {
            while self.round.status().turn() == Some(you.other()) {
                let reply = defence(&self.round, target, prover)?;
                self.round.advance(reply).ok()?;
            }
        }
        let is_solved = match (self.exercise.turns, self.exercise.target()) {
            _ if self.round.status().is_over() => true,
            (None, _) if !has_ended_turn && self.own_move_count() < MOST_MOVES_TO_END_A_TURN => false,
            (None, _) if can_win_at_once(&self.round) => false,
            (None, Some(target)) => self.turns >= MOST_TURNS || is_plain(&self.round, target, prover)?,
            (turns, _) => self.turns >= turns.unwrap_or(1),
        };
        if is_solved && self.exercise.target().is_some() {
            self.rest = prover.best_line(&self.round)?;
        }
        self.status = if is_solved { AttemptStatus::Solved } else { AttemptStatus::Solving };
        Some(self)
    }

    /// How many moves the player has made.
    fn own_move_count(&self) -> usize {
        let added = self.view().history().into_iter().skip(self.exercise.start.moves().len());
        added.filter(|(seat, _)| *seat == self.exercise.you()).count()
    }

    /// The right choices for the next move, where the goal lists them.
    fn listed_moves(&self) -> &[Move] {
        let made = self.round.moves().len() - self.exercise.start.moves().len();
        match &self.exercise.goal {
            Goal::Moves(moves) => moves.get(made).map_or(&[], Vec::as_slice),
            Goal::Value(_) | Goal::Stop(_) => &[],
        }
    }

    fn right_move(&self, prover: &mut Prover) -> Option<Move> {
        match self.exercise.goal {
            Goal::Stop(threat) => self.view().defence_against(threat),
            _ => self.listed_moves().first().copied().or_else(|| prover.best(&self.round)),
        }
    }

    /// A first hint names only the idea or the region. Once the player has had that, a hint names the move.
    pub(crate) fn hint(&self, has_had_clue: bool, prover: &mut Prover) -> Option<Advice> {
        let play = self.right_move(prover)?;
        let kind = if has_had_clue { AdviceKind::Move } else { AdviceKind::Clue(self.clue(play)?) };
        Some(Advice::new(&self.round, play, prover.explain(&self.round, play), kind))
    }

    fn clue(&self, right: Move) -> Option<Clue> {
        let view = self.view();
        // Many moves are right here, and the game's own clue would be about the best of them.
        if matches!(self.exercise.goal, Goal::Stop(Threat::AtOnce)) && !view.must_block() {
            let text = "Some moves give the computer a winning move. Look at what it could play after yours.";
            return Some(Clue { text: text.to_owned(), highlights: Vec::new() });
        }
        view.clue(right)
    }

    /// The exercise, played rightly from its start.
    pub(crate) fn solved(&self, prover: &mut Prover) -> Option<Self> {
        let mut line = Self::new(self.exercise.clone());
        let answered_from = line.answered_from;
        while line.status == AttemptStatus::Solving {
            line = line.answer(line.right_move(prover)?, prover)?;
        }
        Some(Self { answered_from, ..line })
    }

    /// The same for a player who has given up.
    pub(crate) fn solution(&self, prover: &mut Prover) -> Option<Self> {
        let line = self.solved(prover)?;
        let you = self.exercise.you();
        let mut round = self.exercise.start.clone();
        let mut own = Vec::new();
        for play in line.round.moves().iter().skip(round.moves().len()) {
            if round.status().turn() == Some(you) {
                own.push(round.view(Some(you)).name_move(*play));
            }
            round.advance(*play).ok()?;
        }
        let remark = Some(format!("The solution: {}.", own.join(", then ")));
        Some(Self { status: AttemptStatus::Failed, is_revealed: true, remark, ..line })
    }
}

fn can_win_at_once(round: &Round) -> bool {
    let wins = |play| round.after(play).is_ok_and(|after| after.status().winner() == round.status().turn());
    round.legal().into_iter().any(wins)
}

/// The obvious move, as the game's plain level makes it.
fn plain_move(round: &Round, rng: &mut Xoshiro256PlusPlus) -> Option<Move> {
    let level = round.variant().game.course().plain_level;
    round.view(round.status().turn()).sure_move(level, rng)
}

/// Whether plain moves reach `target` for the seat to move, against the best defence. They involve some
/// chance, so they must succeed more than once.
fn is_plain(start: &Round, target: i32, prover: &mut Prover) -> Option<bool> {
    let you = start.status().turn()?;
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    for _ in 0..3 {
        let mut round = start.clone();
        while let Some(seat) = round.status().turn() {
            round.advance(if seat == you { plain_move(&round, rng)? } else { prover.best(&round)? }).ok()?;
            if seat == you && prover.value(&round, you)? < target {
                return Some(false);
            }
        }
    }
    Some(true)
}

/// The opponent's reply. Of its best moves, it is the one after which the fewest answers reach `target`.
fn defence(round: &Round, target: i32, prover: &mut Prover) -> Option<Move> {
    let defender = round.status().turn()?;
    let best = prover.best(round)?;
    // The position after a move, if that move ends the defender's turn.
    let handed_over =
        |play: Move| round.after(play).ok().filter(|after| after.status().turn() == Some(defender.other()));
    // Without margins, the best defence of a lost game is the slowest loss, and `best` is that already.
    let is_slowest_loss = target > 0 && !round.variant().game.has_margins();
    if is_slowest_loss || handed_over(best).is_none() {
        return Some(best);
    }

    let best_value = prover.value(round, defender)?;
    let others = round.legal().into_iter().filter(|play| *play != best);
    let mut compared = Vec::new();
    for play in std::iter::once(best).chain(others) {
        if compared.len() == DEFENCES_COMPARED {
            break;
        }
        let Some(after) = handed_over(play) else { continue };
        if prover.value(&after, defender)? == best_value {
            let right_answers = prover.values(&after)?.iter().filter(|(_, value)| *value >= target).count();
            compared.push((right_answers, play));
        }
    }
    compared.into_iter().min_by_key(|(right_answers, _)| *right_answers).map(|(_, play)| play)
}
