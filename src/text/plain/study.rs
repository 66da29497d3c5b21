//! Puzzles, lessons and the analysis board.

use super::Speech;
use crate::games::GameKind;
use crate::learning::{Attempt, AttemptStatus, Exploration, Learner, Lesson};
use crate::protocol::{Problem, ProblemSource, Study, StudyCause, command_after, level_after, words};

/// A longer line of play is told turn by turn, and not move by move.
const TOLD_SINGLY: usize = 8;

pub(super) fn study(out: &mut Speech, study: &Study, cause: StudyCause) {
    match study {
        Study::Problem(it) if cause == StudyCause::Moved => answer(out, it),
        Study::Problem(it) => problem(out, it, cause),
        Study::Board(it) => board(out, it, cause),
    }
}

fn problem(out: &mut Speech, problem: &Problem, cause: StudyCause) {
    let attempt = &problem.attempt;
    let variant = problem.attempt.round.variant();
    let view = attempt.view();
    let cast = attempt.exercise.cast();
    let step = problem.step().map(|(number, count)| format!(", {number} of {count}")).unwrap_or_default();
    let size = variant.size.map(|size| format!(" {size}")).unwrap_or_default();
    let mark =
        variant.game.has_marks().then(|| format!(" You are {}.", cast.marks[attempt.exercise.you().index()]));
    say!(out, "{}{step}: {}{size}.{}", problem.title(), variant.game.title(), mark.unwrap_or_default());
    if attempt.status != AttemptStatus::Solving {
        out.lines(view.describe(&cast));
        return ending(out, problem);
    }
    let (position, prompt) = view.pose(&cast);
    out.lines(position);
    out.lines(problem.text());
    say!(out, "{} {prompt}", attempt.exercise.goal());
    if cause == StudyCause::Opened && problem.step().is_none_or(|(number, _)| number == 1) {
        say!(out, "You can also type {}hint, solution or leave.", variant.game.overlay_in_list());
    }
}

fn answer(out: &mut Speech, problem: &Problem) {
    let attempt = &problem.attempt;
    let view = problem.attempt.view();
    moves(out, attempt);
    if let Some(ending) = view.ending(&attempt.exercise.cast()) {
        say!(out, "{ending}.");
    }
    if attempt.status == AttemptStatus::Solving {
        out.line("Right so far.");
        let (position, prompt) = view.pose(&attempt.exercise.cast());
        out.lines(position);
        out.line(prompt);
    } else {
        ending(out, problem);
    }
}

/// Those of the latest answer.
fn moves(out: &mut Speech, attempt: &Attempt) {
    let you = attempt.exercise.you();
    let history = attempt.view().history();
    let latest = &history[attempt.answered_from..];
    if latest.len() > TOLD_SINGLY {
        for turn in latest.chunk_by(|one, other| one.0 == other.0) {
            let who = if turn[0].0 == you { "You" } else { "computer" };
            say!(out, "{who} played {}.", words::list(turn.iter().map(|(_, play)| play), "and"));
        }
        return;
    }
    let mut round = attempt.exercise.start.clone();
    let cast = attempt.exercise.cast();
    for (index, (_, play)) in history.iter().enumerate().skip(round.moves().len()) {
        if round.advance(*play).is_ok() && index >= attempt.answered_from {
            out.lines(round.view(Some(you)).last_move(&cast));
        }
    }
}

fn ending(out: &mut Speech, problem: &Problem) {
    let attempt = &problem.attempt;
    let text = problem.text().unwrap_or_default();
    let verdict = match attempt.status {
        AttemptStatus::Solved => "Solved. ",
        _ if attempt.is_revealed => "",
        _ => "Not that. ",
    };
    out.line(format!("{verdict}{text}").trim_end());
    if let (ProblemSource::Puzzle { .. }, Some(standing)) = (&problem.source, &problem.standing) {
        out.line(standing.rating_in_words());
        if let Some((streak, (_, line))) = standing.streak_in_words().zip(standing.daily.as_ref()) {
            say!(out, "{streak} To share:\n{line}");
        }
    }
    match (problem.finished_lesson(), attempt.status) {
        (Some(lesson), _) => {
            say!(
                out,
                "The lesson is done. To try it on {}, type: {}",
                level_after(lesson),
                command_after(lesson)
            );
            if let Some(next) = lesson.following() {
                say!(out, "For the next lesson, type: lesson {}", next.id);
            }
        }
        (_, AttemptStatus::Solved) => out.line("Type next to go on, or leave."),
        _ if problem.is_lesson() => out.line("Type restart to try again."),
        _ if attempt.is_revealed => out.line("Type next to go on, explore to try other moves, or leave."),
        _ => out.line("Type restart to try again, solution to see it, or next."),
    }
}

fn board(out: &mut Speech, board: &Exploration, cause: StudyCause) {
    let view = board.view();
    let cast = board.cast();
    let variant = board.round.variant();
    match cause {
        StudyCause::Opened => {
            let size = variant.size.map(|size| format!(" {size}")).unwrap_or_default();
            say!(out, "The analysis board: {}{size}. You move for both sides.", variant.game.title());
            out.line("Type undo to go back, hint for the moves that keep the result, versus to face a level, or leave.");
        }
        StudyCause::Moved => out.lines(view.last_move(&cast)),
        StudyCause::Asked => {
            let Some((seat, level)) = board.opponent else { return turn(out, board) };
            say!(
                out,
                "The computer plays {}, at {}.",
                cast.names[seat.index()],
                words::level(variant.game, level)
            );
        }
    }
    turn(out, board);
}

fn turn(out: &mut Speech, board: &Exploration) {
    let view = board.view();
    let cast = board.cast();
    if board.awaited_level().is_none() {
        out.lines(view.describe(&cast));
        match view.status().turn() {
            Some(seat) => say!(out, "{} is to move. {}", cast.names[seat.index()], view.prompt()),
            None => say!(out, "{}.", view.ending(&cast).unwrap_or_default()),
        }
    }
}

pub(super) fn lessons(out: &mut Speech, game: Option<GameKind>, learner: &Learner) {
    let mut last = None;
    for lesson in Lesson::of(game) {
        if last.replace(lesson.game) != Some(lesson.game) {
            say!(out, "{}:", lesson.game.title());
        }
        say!(
            out,
            "  {}: {}.{}",
            lesson.id,
            lesson.title,
            if learner.has_done(lesson) { " Done." } else { "" }
        );
    }
    let next = Lesson::of(game).min_by_key(|lesson| learner.has_done(lesson));
    if let Some(next) = next {
        say!(out, "To start one, type lesson and its name, as in: lesson {}", next.id);
    }
}
