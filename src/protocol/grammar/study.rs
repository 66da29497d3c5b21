//! The commands of lessons, puzzles and the analysis board.

use super::arguments::Arguments;
use super::queries::LAST_ROUND;
use super::table::LAST_PLY;
use super::{bad, nearest, values};
use crate::games::{GameKind, Size};
use crate::learning::{Lesson, Puzzle};
use crate::protocol::{Command, ExploreFrom, MatchId, Query, Refusal, StudyCommand, WantedPuzzle, clean};

fn board_game(game: GameKind, lacks: &str) -> Result<GameKind, Refusal> {
    if game.has_secrets() {
        Err(bad(format!("{} has hidden cards, so it has no {lacks}.", game.title())))
    } else {
        Ok(game)
    }
}

pub(super) fn puzzle(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let wanted = match arguments.game().or_else(|| arguments.word()).map(|word| word.trim_start_matches('#'))
    {
        None => WantedPuzzle::Next(None),
        Some(word) if word.eq_ignore_ascii_case("daily") => WantedPuzzle::Daily,
        Some(word) => match (word.parse::<GameKind>(), word.parse().ok().and_then(Puzzle::find)) {
            (Ok(game), _) => WantedPuzzle::Next(Some(board_game(game, "puzzles")?)),
            (_, Some(puzzle)) => WantedPuzzle::Id(puzzle.id),
            _ => {
                let word = clean::quote(word);
                let count = Puzzle::count();
                return Err(bad(format!(
                    "There is no puzzle {word}. Give a game, daily, or a number from 1 to {count}."
                )));
            }
        },
    };
    arguments.end(StudyCommand::Puzzle(wanted).into())
}

pub(super) fn lessons(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let game = arguments.game().or_else(|| arguments.word()).map(values::game).transpose()?;
    arguments.end(Query::Lessons(game).into())
}

pub(super) fn lesson(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let find = |typed| {
        Lesson::find(typed).ok_or_else(|| {
            let guess = match nearest(typed, Lesson::all().iter().map(|lesson| lesson.id.as_str())) {
                Some(id) => format!(" Did you mean {id}?"),
                None => String::new(),
            };
            bad(format!("There is no lesson {}.{guess} Type lessons for the list.", clean::quote(typed)))
        })
    };
    let lesson = arguments.word().map(find).transpose()?;
    arguments.end(StudyCommand::Lesson(lesson).into())
}

pub(super) fn explore(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let sorted = arguments.sort(1)?;
    let size = sorted.read("--size", |typed| Size::read(typed).map_err(|fault| bad(clean::line(&fault))))?;
    let ply = sorted.number("--ply", 0..=LAST_PLY)?;
    let round = sorted.number("--round", 1..=LAST_ROUND)?;
    let id = sorted.word(0).filter(|word| word.parse::<GameKind>().is_err()).and_then(MatchId::parse);
    let from = match (id, sorted.word(0), size, ply.or(round)) {
        (Some(id), _, None, _) => ExploreFrom::Match { id, round, ply },
        (None, None, None, None) => ExploreFrom::Here,
        (None, Some(word), _, None) => {
            let game = board_game(values::game(word)?, "analysis board")?;
            ExploreFrom::Empty(game, game.check_size(size).map_err(bad)?)
        }
        _ => return Err(bad("--size goes with a game, and --ply and --round with a match.")),
    };
    Ok(StudyCommand::Explore(from).into())
}

pub(super) fn versus(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let level = arguments.word().map(clean::line);
    arguments.end(StudyCommand::Versus(level).into())
}
