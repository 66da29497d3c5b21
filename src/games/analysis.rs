//! One line of `parlor analyze`.

use rand::Rng;
use serde::Serialize;

use super::game::{Certainty, Depth};
use super::{Budget, GameKind, Level, Round, Seat, Size, Variant};

/// The engine's opinion of a position. It serialises as a line of `parlor analyze`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// `playing`, `won` or `drawn`.
    pub status: &'static str,
    /// The seat to move, 0 being the first mover.
    pub turn: Option<Seat>,
    /// For the seat to move: 1, 0 or -1 for a win, a draw or a loss; in Dots and Boxes, the final margin.
    pub value: Option<i32>,
    /// Whether `value` is proven.
    pub exact: Option<bool>,
    /// The engine's choice first. When `exact`, each of these moves keeps `value`.
    pub best: Vec<String>,
}

/// Evaluates a position written as `GAME SIZE MOVE…`. Moves are read as at a table, and `#` starts a comment.
///
/// ```
/// use parlor::games::{Budget, analyze};
///
/// let analysis = analyze("tictactoe 3x3 1 2", Budget::nodes(1_000_000))?;
/// assert_eq!((analysis.value, analysis.exact), (Some(1), Some(true)));
/// # Ok::<(), String>(())
/// ```
pub fn analyze(line: &str, budget: Budget) -> Result<Analysis, String> {
    Ok(Analysis::of(&read(line)?, budget))
}

/// Like [`analyze`], but `best` holds just the move of `level`: a number or a name on the game's ladder.
pub fn analyze_at_level(
    line: &str,
    level: &str,
    budget: Budget,
    rng: &mut impl Rng,
) -> Result<Analysis, String> {
    let round = read(line)?;
    let level = round.variant().game.parse_level(level)?;
    let analysis = Analysis::of(&round, budget.clone());
    if level == Level::Hard {
        return Ok(Analysis { best: analysis.best.into_iter().take(1).collect(), ..analysis });
    }
    let play = round.view(round.status().turn()).choose(level, budget, rng);
    Ok(Analysis { best: play.iter().map(ToString::to_string).collect(), ..analysis })
}

fn read(line: &str) -> Result<Round, String> {
    const FORM: &str = "Write GAME SIZE MOVE..., such as: tictactoe 3x3 1 2";
    let line = line.trim_start_matches('\u{feff}').split('#').next().unwrap_or_default();
    let words: Vec<_> =
        line.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()).collect();
    let first = words.first().ok_or_else(|| format!("The line is empty. {FORM}"))?;
    let (game, length) =
        GameKind::named_by(&words).map_or_else(|| first.parse().map(|game| (game, 1)), Ok)?;
    let mut words = &words[length..];
    if !game.has_review() {
        return Err(format!("{} has hidden cards, so it cannot be analysed.", game.title()));
    }
    let size = match game.default_size() {
        Some(_) => {
            Some(Size::read(words.split_off_first().ok_or_else(|| format!("The size is missing. {FORM}"))?)?)
        }
        None => None,
    };
    let empty = Round::new(Variant { game, size, seats: 2 }, Seat::FIRST)?;
    empty.after_record(&words.join(" ")).map_err(|why| why.to_string())
}

impl Analysis {
    fn of(round: &Round, budget: Budget) -> Self {
        let status = round.status();
        let found = status
            .turn()
            .and_then(|seat| round.view(Some(seat)).evaluate(Depth::Choice, &mut budget.start()));
        Self {
            status: status.id(),
            turn: status.turn(),
            value: found.as_ref().map(|found| found.value),
            exact: found.as_ref().map(|found| found.certainty == Certainty::Proven),
            best: found.iter().flat_map(|found| &found.best).map(ToString::to_string).collect(),
        }
    }
}
