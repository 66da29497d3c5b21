//! The daily puzzle, and the other reasons to come back.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;

use super::{Address, Entrance, OwnMatch, words};
use crate::games::{PlayerNames, View};
use crate::learning::{DailyRecord, Day, Learner, PuzzleId, TryMark};

/// Today's puzzle, as the lobby shows it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DailyPuzzle {
    pub(crate) day: Day,
    pub(crate) view: View,
    pub(crate) cast: PlayerNames,
    pub(crate) goal: String,
    pub(crate) solvers: u32,
}

/// "5 hours": how long the puzzle of this day still lasts.
pub(crate) fn time_to_next_puzzle(day: Day) -> String {
    words::Countdown::new(words::until(day.plus(1).start())).to_string()
}

/// Where a player stands after a try at the daily puzzle.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DailyStanding {
    pub(crate) day: Day,
    pub(crate) streak: u32,
    is_forfeited: bool,
    marks: Vec<TryMark>,
    /// What follows the marks in the line to share.
    caption: String,
}

impl DailyStanding {
    pub(crate) fn new(record: &DailyRecord, day: Day, address: &Address) -> Self {
        let streak = record.streak(day);
        let is_forfeited = record.has_forfeited(day);
        let how = match record.how_solved(day) {
            Some(how) => format!("solved {how}, streak {streak}"),
            None if record.has_solved(day) => format!("solved, streak {streak}"),
            None if is_forfeited => "too hard for me".to_owned(),
            None => "not solved yet".to_owned(),
        };
        let caption = format!("{how}. Try it: {}", address.link_or_line("puzzle", "puzzle daily"));
        Self { day, streak, is_forfeited, marks: record.marks(day), caption }
    }

    /// A line to paste. It shows the tries, and gives nothing of the puzzle away.
    pub(crate) fn share(&self, is_ascii: bool) -> String {
        let mark = |mark: &TryMark| {
            let (square, letter) = match mark {
                TryMark::Failed => ("🟥", "[x]"),
                TryMark::Hinted => ("🟨", "[?]"),
                TryMark::Solved => ("🟩", "[+]"),
                TryMark::GaveUp => ("⬛", "[-]"),
            };
            if is_ascii { letter } else { square }
        };
        let marks: String = self.marks.iter().map(mark).collect();
        format!("Parlor puzzle #{} {marks} {}", self.day.number(), self.caption)
    }

    pub(crate) fn in_words(&self) -> String {
        let why = if self.is_forfeited { "You saw the solution, so today does not count. " } else { "" };
        let next = time_to_next_puzzle(self.day);
        let streak =
            if self.streak > 0 { format!("Your streak is {}. ", self.streak) } else { String::new() };
        format!("{why}{streak}The next puzzle comes in {next}.")
    }
}

/// A player's days at the daily puzzle.
#[derive(Clone, Debug)]
pub(crate) struct Calendar {
    pub(crate) today: Day,
    pub(crate) learner: Arc<Learner>,
    /// The puzzles that this server has served in the past year, oldest first.
    pub(crate) served: Vec<(Day, PuzzleId)>,
}

impl Calendar {
    /// How many days it goes back.
    pub(crate) const DAYS: i32 = 365;
}

/// What waits for a player.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Waiting {
    /// The matches against people in which it is their move.
    pub(crate) matches: Vec<OwnMatch>,
    pub(crate) invitations: usize,
    /// Their other unfinished matches, in which no person waits for them.
    pub(crate) others: Vec<OwnMatch>,
}

/// The answer to `status` and to `wait`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlayerStatus {
    pub(crate) waiting: Waiting,
    pub(crate) today: Day,
    pub(crate) streak: u32,
    pub(crate) is_daily_solved: bool,
    /// It is solved, or its solution was shown.
    is_daily_over: bool,
}

impl PlayerStatus {
    /// How many due moves the goodbye names.
    const MOST_NAMED: usize = 5;

    pub(crate) fn new(waiting: Waiting, learner: &Learner, today: Day) -> Self {
        let is_daily_solved = learner.has_solved(today);
        let is_daily_over = is_daily_solved || learner.has_forfeited(today);
        Self { waiting, today, streak: learner.streak(today), is_daily_solved, is_daily_over }
    }

    /// When the first of the player's moves is due.
    pub(crate) fn next_deadline(&self) -> Option<Timestamp> {
        self.waiting.matches.iter().filter_map(|own| own.deadline).min()
    }

    /// One short line, for a shell prompt or a notification.
    pub(crate) fn line(&self) -> String {
        let Waiting { matches, invitations, .. } = &self.waiting;
        let due = self.next_deadline().map(|at| format!(" ({} left)", words::duration(words::until(at))));
        let parts = [
            (!matches.is_empty()).then(|| {
                format!("your move in {}{}", words::count(matches.len(), "match"), due.unwrap_or_default())
            }),
            (*invitations > 0).then(|| words::count(invitations, "invitation")),
            (self.streak > 0).then(|| format!("streak {}", self.streak)),
            Some(if self.is_daily_over {
                format!("next puzzle in {}", time_to_next_puzzle(self.today))
            } else {
                "new puzzle".to_owned()
            }),
        ];
        format!("Parlor: {}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }

    /// What a player is told as they leave: what becomes of their matches, the streak and the time to the next puzzle.
    pub(crate) fn reminders(&self, entrance: Entrance) -> Vec<String> {
        let Waiting { matches, others, .. } = &self.waiting;
        // In `parlor play`, time stands still until the next start.
        let is_at_rest = |own: &&OwnMatch| {
            own.solo && (entrance == Entrance::Local || (own.terms.clock.is_none() && own.deadline.is_none()))
        };
        let (at_rest, going_on): (Vec<_>, Vec<_>) = matches.iter().chain(others).partition(is_at_rest);
        let mut lines = Self::due_moves(&going_on);
        let timed = games_of(going_on.into_iter().filter(|own| own.terms.clock.is_some()));
        lines.extend(timed.map(|games| format!("Your clock does not stop while you are away from {games}.")));
        if let Some((games, first)) = games_of(at_rest.iter().copied()).zip(at_rest.first()) {
            let is_one_game = at_rest.iter().all(|own| own.terms.game == first.terms.game);
            let game = if is_one_game { first.terms.game.id() } else { "GAME" };
            lines.push(format!("To go on with {games} next time, type: /resume {game}"));
        }
        let streak =
            if self.streak > 0 { format!("Your puzzle streak is {}. ", self.streak) } else { String::new() };
        let next = time_to_next_puzzle(self.today);
        lines.push(if self.is_daily_over {
            format!("{streak}The next puzzle comes in {next}.")
        } else {
            format!("{streak}Today's puzzle is not solved yet. The next one comes in {next}.")
        });
        lines
    }

    /// A line for each of these matches in which the player is to move, the most urgent first.
    fn due_moves(matches: &[&OwnMatch]) -> Vec<String> {
        let mut due: Vec<_> = matches.iter().copied().filter(|own| own.your_move).collect();
        due.sort_by_key(|own| (own.deadline.is_none(), own.deadline));
        let reminder = |own: &&OwnMatch| {
            let left =
                own.deadline.map(|at| format!(" You have {} left.", words::duration(words::until(at))));
            let opponents = words::list(&own.opponents, "and");
            format!(
                "It is your move against {opponents} in {}.{}",
                own.terms.game.title(),
                left.unwrap_or_default()
            )
        };
        let mut lines: Vec<_> = due.iter().take(Self::MOST_NAMED).map(reminder).collect();
        if let more @ 1.. = due.len().saturating_sub(Self::MOST_NAMED) {
            lines.push(format!("It is also your move in {}.", words::count(more, "other match")));
        }
        lines
    }
}

/// The titles of these matches' games, each once. `None` if there are no matches.
fn games_of<'a>(matches: impl Iterator<Item = &'a OwnMatch>) -> Option<String> {
    let titles: BTreeSet<_> = matches.map(|own| own.terms.game.title()).collect();
    (!titles.is_empty()).then(|| words::list(titles, "and"))
}
