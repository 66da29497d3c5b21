//! A player's way up the computer's levels.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::Serialize;

use super::{First, MatchId, Proposal, Record, SeatWish, Terms};
use crate::games::{GameKind, Level, Rung};

/// The levels that a player has beaten without help.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Beaten(pub(crate) Vec<(GameKind, Level)>);

impl Beaten {
    pub(crate) fn contains(&self, game: GameKind, level: Level) -> bool {
        self.0.contains(&(game, level))
    }

    pub(crate) fn add(&mut self, game: GameKind, level: Level) {
        if !self.contains(game, level) {
            self.0.push((game, level));
        }
    }

    /// The strongest of them in this game.
    pub(crate) fn highest(&self, game: GameKind) -> Option<Level> {
        let levels = self.0.iter().filter(|(beaten, _)| *beaten == game).map(|(_, level)| *level);
        levels.max_by_key(|level| game.level_number(*level))
    }

    /// The level to try now: the one above the highest beaten, or the first.
    pub(crate) fn next(&self, game: GameKind) -> Level {
        let highest = self.highest(game);
        let above = game.level(highest.map_or(0, |level| game.level_number(level)) + 1);
        above.or(highest).unwrap_or_default()
    }

    /// For each of the game's levels, whether the player has come that far.
    pub(crate) fn climbed(&self, game: GameKind) -> Vec<bool> {
        let highest = self.highest(game).map_or(0, |level| game.level_number(level));
        (1..=game.ladder().len()).map(|number| number <= highest).collect()
    }
}

/// A match against this level, on the board that suits it.
pub(crate) fn match_against(game: GameKind, level: Level) -> Proposal {
    let terms = Terms { size: game.size_against(level, game.default_size()), ..Terms::standard(game) };
    Proposal::new(terms, vec![SeatWish::Me { mark: None }, SeatWish::Computer(level)])
}

/// How an account has done against one level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct LevelRecord {
    #[serde(flatten)]
    pub(crate) record: Record,
    /// Wins with help, which are not among `wins`.
    pub(crate) helped: u32,
}

/// One game's levels, and how the asker has done against them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ladder {
    pub(crate) game: GameKind,
    pub(crate) beaten: Beaten,
    /// Only the levels played.
    pub(crate) records: Vec<(Level, LevelRecord)>,
}

/// A row of a [`Ladder`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct LadderRow {
    pub(crate) number: usize,
    pub(crate) rung: Rung,
    pub(crate) beaten: bool,
    pub(crate) record: LevelRecord,
}

impl Ladder {
    /// Weakest first.
    pub(crate) fn rows(&self) -> impl Iterator<Item = LadderRow> {
        (1..).zip(self.game.ladder()).map(|(number, &rung)| {
            let record =
                self.records.iter().find(|(level, _)| *level == rung.level).map(|(_, record)| *record);
            LadderRow {
                number,
                rung,
                beaten: self.beaten.contains(self.game, rung.level),
                record: record.unwrap_or_default(),
            }
        })
    }
}

/// The match to try after one against the computer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Suggestion {
    /// The match that has ended.
    pub(crate) after: MatchId,
    pub(crate) kind: SuggestionKind,
    /// Why, in a sentence or two.
    pub(crate) reason: String,
    pub(crate) terms: Terms,
    pub(crate) level: Level,
    pub(crate) first: Option<First>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SuggestionKind {
    NextLevel,
    LevelBelow,
    /// The player's seat loses against perfect play.
    OtherSeat,
    /// The win was on a board that is only practice.
    UsualBoard,
}

impl Suggestion {
    pub(crate) fn proposal(&self) -> Proposal {
        let seats = vec![SeatWish::Me { mark: None }, SeatWish::Computer(self.level)];
        Proposal { first: self.first.clone(), ..Proposal::new(self.terms, seats) }
    }

    /// The line that starts it.
    pub(crate) fn command(&self) -> String {
        let Terms { game, size, to, clock, keep_start, private, .. } = self.terms;
        let mut parts = vec![format!("play {game} --level {}", game.level_number(self.level))];
        if let Some(size) = size.filter(|_| size != game.default_size()) {
            parts.push(format!("--size {size}"));
        }
        if let Some(first) = &self.first {
            let who = if *first == First::Them { "them" } else { "me" };
            parts.push(format!("--first {who}"));
        }
        if to > 1 {
            parts.push(format!("--to {to}"));
        }
        if let Some(clock) = clock {
            // Three decimal places are enough to give the same number of seconds back.
            let minutes = (f64::from(clock.seconds) * 1000.0 / 60.0).round() / 1000.0;
            parts.push(format!("--clock {minutes}+{}", clock.increment));
        }
        if keep_start {
            parts.push("--keep-start".to_owned());
        }
        if private {
            parts.push("--private".to_owned());
        }
        parts.join(" ")
    }
}

/// A warning for a player who is about to play `level` on these terms, if they cannot win or a win would not
/// count. `starts` says whether they move first. The flag in the result says whether the other seat could win.
pub(crate) fn caveat(terms: &Terms, level: Level, starts: bool) -> Option<(String, bool)> {
    unwinnable(terms, level, starts).or_else(|| Some((only_practice(terms)?, false)))
}

/// A warning, if the board is so small that a win on it beats no level.
pub(crate) fn only_practice(terms: &Terms) -> Option<String> {
    let size = terms.size?;
    let usual = terms.game.default_size()?;
    terms
        .game
        .is_practice(terms.size)
        .then(|| format!("{size} is only for practice. To beat a level, win on {usual} or bigger."))
}

/// A warning, if `level` has mastered this board and the player's seat cannot win against perfect play. The
/// flag in the result says whether the other seat could win.
pub(crate) fn unwinnable(terms: &Terms, level: Level, starts: bool) -> Option<(String, bool)> {
    let size = terms.size.filter(|size| terms.game.is_mastered_by(level, *size))?;
    let keeps_seat = terms.to == 1 || terms.keep_start;
    match (terms.game.perfect_result(size)?, starts) {
        (Ordering::Equal, _) => Some((format!("On {size}, this level never loses. Try for a draw."), false)),
        (Ordering::Less, true) if keeps_seat => {
            Some((format!("On {size}, the second player can always win."), true))
        }
        (Ordering::Greater, false) if keeps_seat => {
            Some((format!("On {size}, the first player can always win."), true))
        }
        _ => None,
    }
}
