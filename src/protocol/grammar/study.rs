//! The commands of lessons, puzzles and the analysis board.

use super::arguments::Arguments;
use super::queries::LAST_ROUND;
use super::table::LAST_PLY;
use super::{bad, nearest, not_one_of, values};
use crate::games::{GameKind, Round, Seat, Size, Variant, typing};
use crate::learning::{Lesson, Puzzle, PuzzleFilter, SavedPosition};
use crate::protocol::{
    Command, ExploreFrom, MatchId, Query, Refusal, StepTo, StudyCommand, WaitFor, WantedPuzzle, clean,
};

fn board_game(game: GameKind, lacks: &str) -> Result<GameKind, Refusal> {
    if game.has_secrets() {
        Err(bad(format!("{} has hidden cards, so it has no {lacks}.", game.title())))
    } else {
        Ok(game)
    }
}

/// The game may come before or after the kind of puzzle, as in `puzzle dots run`.
pub(super) fn puzzle(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let leading_game = arguments.game();
    let sorted = arguments.sort(if leading_game.is_some() { 1 } else { 2 })?;
    let game =
        leading_game.or(sorted.word(1)).map(|word| board_game(values::game(word)?, "puzzles")).transpose()?;
    let theme = sorted.read("--theme", |typed| theme(game, typed))?;
    let filter = PuzzleFilter { game, theme };
    let Some(word) = sorted.word(0).map(typing::fold) else {
        return Ok(StudyCommand::Puzzle(WantedPuzzle::Next(filter)).into());
    };
    let wanted = match word.as_str() {
        "failed" => WantedPuzzle::Failed(filter),
        "run" if theme.is_some() => return Err(bad("A run mixes the themes, so it takes no --theme.")),
        "run" => WantedPuzzle::Run(game),
        "daily" => WantedPuzzle::Daily,
        _ => WantedPuzzle::Id(numbered_puzzle(&word)?.id),
    };
    if matches!(wanted, WantedPuzzle::Daily | WantedPuzzle::Id(_)) && filter != PuzzleFilter::default() {
        return Err(bad("That is one puzzle, so it takes no game and no --theme."));
    }
    Ok(StudyCommand::Puzzle(wanted).into())
}

fn numbered_puzzle(word: &str) -> Result<&'static Puzzle, Refusal> {
    word.trim_start_matches('#').parse().ok().and_then(Puzzle::find).ok_or_else(|| {
        let word = clean::quote(word);
        let count = Puzzle::count();
        bad(format!(
            "There is no puzzle {word}. Give a game, daily, failed, run, or a number from 1 to {count}."
        ))
    })
}

/// The id of a theme of this game, or of any game. It may be typed as its id or as its title.
fn theme(game: Option<GameKind>, typed: &str) -> Result<&'static str, Refusal> {
    let letters = |name: &str| typing::fold(name).replace([' ', '-', '_'], "");
    let games = GameKind::ALL.iter().filter(|other| game.is_none_or(|game| game == **other));
    let themes = games.flat_map(|game| game.themes());
    let found = themes.clone().find(|theme| [theme.id, theme.title].map(letters).contains(&letters(typed)));
    found.map(|theme| theme.id).ok_or_else(|| {
        let mut ids: Vec<_> = themes.map(|theme| theme.id).collect();
        ids.sort_unstable();
        ids.dedup();
        not_one_of("theme", typed, &ids)
    })
}

pub(super) fn themes(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let named = arguments.game().or_else(|| arguments.word());
    let game = named.map(|word| board_game(values::game(word)?, "puzzles")).transpose()?;
    arguments.end(Query::Themes(game).into())
}

pub(super) fn wait(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let is_new = arguments.sort(0)?.has("--new");
    Ok(Command::Wait(if is_new { WaitFor::SomethingNew } else { WaitFor::Anything }))
}

pub(super) fn step(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let to = match arguments.word().map(typing::fold).as_deref() {
        None | Some("forward") => StepTo::Next,
        Some("back") => StepTo::Previous,
        Some(number) => StepTo::After(values::number("step", number, 0..=LAST_PLY)?),
    };
    arguments.end(StudyCommand::Step(to).into())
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
    let record = arguments.take_last_option("--moves");
    let sorted = arguments.sort(1)?;
    let size = sorted.read("--size", |typed| Size::read(typed).map_err(|fault| bad(clean::line(&fault))))?;
    let ply = sorted.number("--ply", 0..=LAST_PLY)?;
    let round = sorted.number("--round", 1..=LAST_ROUND)?;
    let id = sorted.word(0).filter(|word| word.parse::<GameKind>().is_err()).and_then(MatchId::parse);
    let from = match (id, sorted.word(0), size, ply.or(round)) {
        (Some(id), _, None, _) if record.is_none() => ExploreFrom::Match { id, round, ply },
        (None, None, None, None) if record.is_none() => ExploreFrom::Here,
        (None, Some(word), _, None) => {
            let game = board_game(values::game(word)?, "analysis board")?;
            let empty = Round::new(Variant { game, size, seats: 2 }, Seat::FIRST).map_err(bad)?;
            let round = empty
                .after_record(record.unwrap_or_default())
                .map_err(|why| bad(clean::line(&why.to_string())))?;
            ExploreFrom::Position(SavedPosition::new(round.variant(), &round.moves()))
        }
        _ => return Err(bad("--size and --moves go with a game, and --ply and --round with a match.")),
    };
    Ok(StudyCommand::Explore(from).into())
}

pub(super) fn versus(arguments: &mut Arguments<'_>) -> Result<Command, Refusal> {
    let level = arguments.word().map(clean::line);
    arguments.end(StudyCommand::Versus(level).into())
}
