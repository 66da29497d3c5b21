//! Puzzles, lessons and the analysis board.

use std::cmp::Reverse;
use std::ops::Range;

use super::Speech;
use crate::games::GameKind;
use crate::learning::{
    Advice, AdviceKind, Attempt, AttemptStatus, Exploration, Learner, Lesson, Opinion, ThemeResult,
    ThemeResults,
};
use crate::protocol::{
    AnalysisBoard, Calendar, LossCause, Problem, Study, StudyCause, command_after, drill_line, level_after,
    time_to_next_puzzle, words,
};

/// A longer line of play is told turn by turn, and not move by move.
const TOLD_SINGLY: usize = 8;
/// How many turns are told of what would follow a wrong move.
const TURNS_OF_PUNISHMENT: usize = 3;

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
        out.lines(attempt.view_after(attempt.moves_played()).unwrap_or(view).describe(&cast));
        return ending(out, problem);
    }
    let (position, prompt) = view.pose(&cast);
    out.lines(position);
    out.lines(problem.text());
    out.lines(problem.standing_in_words());
    out.lines(problem.rule().filter(|_| cause == StudyCause::Opened));
    say!(out, "{} {prompt}", attempt.exercise.goal());
    if cause == StudyCause::Opened
        && problem.source.run().is_none()
        && problem.step().is_none_or(|(number, _)| number == 1)
    {
        say!(out, "You can also type {}hint, solution or leave.", variant.game.overlay_in_list());
    }
}

fn answer(out: &mut Speech, problem: &Problem) {
    let attempt = &problem.attempt;
    let view = problem.attempt.view();
    out.lines(attempt.is_revealed.then_some("The solution is played out for you."));
    moves(out, attempt, attempt.answered_from..attempt.moves_played());
    // What follows a wrong move was not played, so its ending is not told as if it had been.
    if let Some(ending) =
        view.ending(&attempt.exercise.cast()).filter(|_| attempt.moves_played() == view.move_count())
    {
        say!(out, "{ending}.");
    }
    if attempt.status == AttemptStatus::Solving {
        out.line(attempt.progress());
        let (position, prompt) = view.pose(&attempt.exercise.cast());
        out.lines(position);
        out.line(prompt);
    } else {
        ending(out, problem);
    }
}

/// Tells the moves whose indices in the round are in `told`.
fn moves(out: &mut Speech, attempt: &Attempt, told: Range<usize>) {
    let you = attempt.exercise.you();
    let mut history = attempt.view().history();
    history.truncate(told.end);
    let latest = &history[told.start..];
    if latest.len() > TOLD_SINGLY {
        for turn in latest.chunk_by(|one, other| one.0 == other.0) {
            let who = if turn[0].0 == you { "You" } else { "The computer" };
            say!(out, "{who} played {}.", words::list(turn.iter().map(|(_, play)| play), "and"));
        }
        return;
    }
    let mut round = attempt.exercise.start.clone();
    let cast = attempt.exercise.cast();
    for (index, (_, play)) in history.iter().enumerate().skip(round.moves().len()) {
        if round.advance(*play).is_ok() && index >= told.start {
            out.lines(round.view(Some(you)).last_move(&cast));
        }
    }
}

/// What would follow a wrong move. A card move such as "3" does not name its card, so it is told as a sentence.
fn punishment(out: &mut Speech, attempt: &Attempt) {
    let view = attempt.view();
    let history = view.history();
    let line = &history[attempt.moves_played()..];
    if line.is_empty() {
        return;
    }
    if view.game().has_secrets() {
        out.line("This is how it could have gone on.");
        moves(out, attempt, attempt.moves_played()..history.len());
        out.lines(view.ending(&attempt.exercise.cast()).map(|ending| format!("{ending}.")));
    } else {
        let turns: Vec<_> = line.chunk_by(|one, other| one.0 == other.0).take(TURNS_OF_PUNISHMENT).collect();
        let told = turns.iter().map(|turn| {
            let who = if turn[0].0 == attempt.exercise.you() { "you play" } else { "the computer plays" };
            format!("{who} {}", words::list(turn.iter().map(|(_, play)| play), "and"))
        });
        let is_whole = turns.iter().map(|turn| turn.len()).sum::<usize>() == line.len();
        let rest = if is_whole { "" } else { "; and so on" };
        say!(out, "With best play after it, {}{rest}.", told.collect::<Vec<_>>().join("; "));
    }
}

/// A puzzle can be solved before its round is won. The full screen plays the rest out.
fn rest_of_win(out: &mut Speech, attempt: &Attempt) {
    let end = attempt.played_to_the_end();
    let rest = &end.history()[attempt.round.moves().len()..];
    // In a game with margins, the problem's own text has said how it ends.
    let is_wanted = !rest.is_empty() && !end.game().has_margins() && end.status().winner().is_some();
    if let Some(ending) = end.ending(&attempt.exercise.cast()).filter(|_| is_wanted) {
        let label = end.game().move_label();
        let moves = words::list(rest.iter().map(|(_, play)| play), "and");
        match rest.len() {
            ..=TOLD_SINGLY => {
                say!(out, "From your next move, best play by both sides is {label}{moves}. {ending}.")
            }
            count => say!(out, "Best play by both sides takes {count} more moves. {ending}."),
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
    punishment(out, attempt);
    rest_of_win(out, attempt);
    out.lines(problem.standing_in_words());
    if let Some(daily) = problem.daily() {
        say!(out, "To share:\n{}", daily.share(false));
    }
    if let Some(run) = problem.source.run() {
        return out.line(if run.is_over() {
            "For a new run, type: puzzle run"
        } else {
            "Type next to go on."
        });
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
        _ if problem.is_lesson() && attempt.is_revealed => out.line("Type next to play it yourself."),
        _ if problem.is_lesson() => out.line("Type restart to try again."),
        _ if attempt.is_revealed => out.line("Type next to go on, explore to try other moves, or leave."),
        _ => out.line("Type restart to try again, solution to see it, or next."),
    }
}

fn board(out: &mut Speech, analysis: &AnalysisBoard, cause: StudyCause) {
    let board = &analysis.exploration;
    let view = board.view();
    let cast = board.cast();
    let variant = board.round.variant();
    match cause {
        StudyCause::Opened => {
            let size = variant.size.map(|size| format!(" {size}")).unwrap_or_default();
            let sides = words::list(&cast.names, "and");
            say!(
                out,
                "The analysis board: {}{size}. You move for both sides, {sides}.",
                variant.game.title()
            );
            match analysis.share() {
                Some(line) => {
                    out.line("Type step back or step to go through the moves, hint for what each move is worth, versus to play the computer, or leave.");
                    say!(out, "To show a friend this position:\n{line}");
                }
                None => say!(out, "{} Type step back, step or leave.", AnalysisBoard::ENGINE_OFF),
            }
        }
        StudyCause::Moved => out.lines(view.last_move(&cast)),
        StudyCause::Asked => {
            let Some((seat, level)) = board.opponent else {
                say!(out, "Move {} of {}.", view.move_count(), board.line.len());
                return turn(out, board);
            };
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

pub(super) fn advice(out: &mut Speech, advice: &Advice, study: Option<&Study>) {
    out.line(advice.sentence());
    match (&advice.kind, study) {
        (AdviceKind::Clue(_), _) => out.line("For the move itself, type hint again."),
        (AdviceKind::Opinion(opinion), Some(Study::Board(board))) => values(out, opinion, &board.exploration),
        _ => {}
    }
}

/// The value of each move that has a proven one, best first.
fn values(out: &mut Speech, opinion: &Opinion, board: &Exploration) {
    let Some(seat) = board.round.status().turn() else { return };
    let (game, who) = (board.round.variant().game, &board.cast().names[seat.index()]);
    let mut proven: Vec<_> =
        opinion.values.iter().filter_map(|&(play, value)| Some((value?, play))).collect();
    proven.sort_by_key(|(value, _)| Reverse(*value));
    for alike in proven.chunk_by(|one, other| one.0 == other.0) {
        let moves = words::list(alike.iter().map(|(_, play)| play), "or");
        say!(out, "With {moves}, {who} will {}.", game.result_in_words(alike[0].0));
    }
}

pub(super) fn lesson_offer(out: &mut Speech, lesson: &Lesson, cause: Option<&LossCause>) {
    out.lines(cause.map(LossCause::sentence));
    say!(out, "A lesson may help: {}. Type: lesson {}", lesson.title, lesson.id);
    if let Some(theme) = cause.and_then(LossCause::theme) {
        say!(out, "To practise it, type: {}", drill_line(theme));
    }
}

pub(super) fn themes(out: &mut Speech, results: &ThemeResults) {
    for of_game in results.themes.chunk_by(|one, other| one.theme.game == other.theme.game) {
        say!(out, "{}:", of_game[0].theme.game.title());
        for ThemeResult { theme, tried, solved, mistakes, .. } in of_game {
            let puzzles =
                if *tried > 0 { format!(" You solved {solved} of {tried}.") } else { String::new() };
            let reviews =
                (*mistakes > 0).then(|| format!(" {} in your matches.", words::count(mistakes, "mistake")));
            say!(out, "  {}: {}.{puzzles}{}", theme.id, theme.title, reviews.unwrap_or_default());
        }
    }
    if let Some(theme) = results.strongest() {
        say!(out, "Your best theme is {}.", theme.title);
    }
    match (results.weakest(), results.themes.first()) {
        (Some(theme), _) => {
            say!(out, "Your weakest theme is {}. To practise it, type: {}", theme.title, drill_line(theme));
        }
        (None, Some(first)) => say!(out, "To practise one, type its name as in: {}", drill_line(first.theme)),
        (None, None) => {}
    }
    if results.failed > 0 {
        say!(
            out,
            "You have {} to try again. Type: puzzle failed",
            words::count(results.failed, "failed puzzle")
        );
    }
}

pub(super) fn calendar(out: &mut Speech, Calendar { today, learner, .. }: &Calendar) {
    let month = today.date().strftime("%B");
    let solved: Vec<_> =
        today.month().filter(|day| learner.has_solved(*day)).map(|day| day.date().day()).collect();
    if solved.is_empty() {
        say!(out, "You have not solved a daily puzzle in {month}.");
    } else {
        say!(out, "In {month} you solved the puzzles of these days: {}.", words::list(solved, "and"));
    }
    let best = learner.daily.best_streak;
    say!(
        out,
        "Your streak is {}. Your best is {best}. You can miss one day and keep it.",
        learner.streak(*today)
    );
    if !learner.has_solved(*today) && !learner.has_forfeited(*today) {
        say!(out, "For today's puzzle, number {}, type: puzzle daily", today.number());
    }
    say!(out, "The next puzzle comes in {}.", time_to_next_puzzle(*today));
}
