//! Names the idea behind a mistake in Four in a Row, and gives first hints.

use super::course::{
    BLOCK, CENTRE, DEFENCE, DOUBLE_THREAT, FORCING_LINE, LINE, ODD_EVEN, OPENING_DISCS, UNDER_THREAT,
    WAITING, theme_of_trap,
};
use super::grid::{Cells, ODD_ROWS, each, first};
use super::solver::Solver;
use super::tactics::{Finish, Line, Trap, threatened_lines};
use super::words::{columns_of, place};
use super::{Board, Cell, Column, ROWS};
use crate::games::coach::{Clue, Coach, Diagnosis, Mistake, Names, Square};
use crate::games::text::count;
use crate::games::{Budget, Theme};

/// A person can be expected to see a win that takes this many of the winner's discs.
const DISCS_IN_SIGHT: i32 = 4;
/// The nodes for looking that far.
const SIGHT_NODES: u64 = 50_000;
/// With this many discs on the board, a person can count out the rest.
const ENDING_DISCS: i32 = 28;

fn squares(cells: Cells) -> Vec<Square> {
    let square = |cell: Cell| Square { row: ROWS - cell.row(), col: cell.column().index() };
    each(cells).map(Cell::of).map(square).collect()
}

fn diagnosis(theme: &'static Theme, reason: String, cells: Cells) -> Diagnosis {
    Diagnosis { theme, reason, highlights: squares(cells) }
}

impl Finish {
    /// What the winner makes, as the object of a sentence.
    pub(super) fn in_words(&self) -> String {
        let columns = columns_of(self.threats);
        match self.trap {
            Trap::OpenThree => format!("an open three, with both ends free, threatening {columns}"),
            Trap::TwoThreats => format!("two threats at once, in {columns}"),
            Trap::Stacked => format!("two threats in {columns}, one straight above the other"),
            Trap::NoSafeMove => format!("a threat at {}", place(Cell::of(self.threats))),
        }
    }

    fn is_quick(&self) -> bool {
        self.moves == 1 || self.is_forced
    }

    fn is_distant(&self) -> bool {
        !self.is_forced && self.moves > DISCS_IN_SIGHT as usize
    }

    /// The idea that it shows. `of_two_threats` is the one for a win by two threats, which depends on who wins.
    fn theme(&self, of_two_threats: &'static Theme) -> &'static Theme {
        match self.trap {
            trap if self.moves == 1 => theme_of_trap(trap, of_two_threats),
            Trap::NoSafeMove if self.is_on_own_rows && !self.threats_are_old => &ODD_EVEN,
            Trap::NoSafeMove => &WAITING,
            _ => of_two_threats,
        }
    }

    fn diagnosis(&self, theme: &'static Theme, reason: String) -> Diagnosis {
        // The lines of a distant trap are still mostly empty cells, which would only confuse.
        let cells = if self.is_distant() { self.threats } else { threatened_lines(self.threats, self.discs) };
        diagnosis(theme, reason, cells)
    }

    /// For a win by [`Trap::NoSafeMove`]: what the winner does, after "can" or "could".
    fn waiting_plan(&self, theme: &Theme, loser: &str) -> String {
        let threat = self.in_words();
        let verb = if self.threats_are_old { "keep" } else { "make" };
        let plan = format!("{verb} {threat}, and wait until {loser} must play under it.");
        match self.threats & ODD_ROWS {
            _ if *theme != ODD_EVEN => plan,
            0 => plan + " Even rows tend to go to the player who went second.",
            _ => plan + " Odd rows tend to go to the player who started.",
        }
    }
}

impl Board {
    /// A line could be completed in one move, by the mover before the mistake or by the opponent after it.
    fn overlooked_line(&self, mistake: &Mistake<'_, Column>) -> Option<Diagnosis> {
        let Names { subject, opponent, .. } = &mistake.names;
        let position = &self.position;
        if let Some(line) = Line::through(first(position.wins()), position.my_discs) {
            let reason = format!("{subject} could have won at once, with four in {}.", line.name());
            return Some(diagnosis(&LINE, reason, line.cells));
        }
        let after = position.after(position.landing(mistake.played));
        let missed = after.wins() & position.blocks();
        let line = Line::through(first(if missed != 0 { missed } else { after.wins() }), after.my_discs)?;
        let name = line.name();
        Some(if missed != 0 {
            diagnosis(
                &BLOCK,
                format!("{subject} did not block {name}, so {opponent} can make four there."),
                line.cells,
            )
        } else {
            let reason = format!(
                "{subject} played under a threat. Now {opponent} can play on top and make four, in {name}."
            );
            diagnosis(&UNDER_THREAT, reason, line.cells)
        })
    }

    /// The mover played under their own threat, so that the opponent can block it.
    fn spoilt_threat(&self, mistake: &Mistake<'_, Column>) -> Option<Diagnosis> {
        let Names { subject, opponent, .. } = &mistake.names;
        let threat = (self.position.landing(mistake.played) << 1) & self.position.my_threats;
        let line = Line::through(threat, self.position.my_discs)?;
        let place = place(Cell::of(threat));
        let reason =
            format!("{subject} had a threat at {place}, but played under it. Now {opponent} can block it.");
        Some(diagnosis(&UNDER_THREAT, reason, line.cells))
    }

    /// In the opening, the better move was in the three middle columns, and the mistake was not.
    fn neglected_centre(&self, mistake: &Mistake<'_, Column>) -> Option<Diagnosis> {
        let Mistake { played, better, .. } = *mistake;
        let is_nearer = better.distance_from_centre() <= 1 && played.distance_from_centre() > 1;
        if self.position.disc_count > OPENING_DISCS || !is_nearer {
            return None;
        }
        let reason = format!(
            "{} played too far from the centre, in column {played}. Early on, the middle cells matter most, \
             because more lines pass through them.",
            mistake.names.subject
        );
        Some(diagnosis(&CENTRE, reason, Column::CENTRE.cells()))
    }
}

/// The mover could have won by `finish`.
fn missed_win(finish: &Finish, names: &Names) -> Diagnosis {
    let Names { subject, opponent, .. } = names;
    let is_forcing_line = finish.is_forced && finish.moves > 1;
    let theme = finish.theme(if is_forcing_line { &FORCING_LINE } else { &DOUBLE_THREAT });
    let made = finish.in_words();
    let moves = count(finish.moves, "move", "moves");
    let reason = match finish.trap {
        Trap::NoSafeMove => {
            format!("{subject} missed a win. The way was to {}", finish.waiting_plan(theme, opponent))
        }
        _ if finish.moves == 1 => {
            format!("{subject} missed a move that leads to {made}. Only one can be blocked.")
        }
        _ if is_forcing_line => {
            format!(
                "{subject} could have won by making one threat after another. In {moves}, that leads to {made}."
            )
        }
        _ => format!("{subject} missed a win. One way leads, in {moves}, to {made}."),
    };
    finish.diagnosis(theme, reason)
}

/// The opponent can now win by `finish`.
fn allowed_win(finish: &Finish, names: &Names) -> Diagnosis {
    let Names { mover, opponent, .. } = names;
    let theme = finish.theme(&DEFENCE);
    let made = finish.in_words();
    let moves = count(finish.moves, "move", "moves");
    let reason = match finish.trap {
        Trap::NoSafeMove => format!("Now {opponent} can {}", finish.waiting_plan(theme, mover)),
        _ if finish.moves == 1 => format!("Now {opponent} can make {made}. Only one can be blocked."),
        _ if finish.is_forced => {
            format!("Now {opponent} can make threat after threat, and in {moves} have {made}.")
        }
        _ => format!("Now {opponent} can win step by step, and in {moves} have {made}."),
    };
    finish.diagnosis(theme, reason)
}

impl Coach for Board {
    fn diagnose(&self, mistake: &Mistake<'_, Column>) -> Option<Diagnosis> {
        let names = &mistake.names;
        let after = self.position.after(self.position.landing(mistake.played));
        let better_line = std::iter::once(mistake.better).chain(mistake.better_line.iter().copied());
        let missed = self.position.finish(better_line).filter(|_| mistake.was > 0);
        let allowed = after.finish(mistake.line.iter().copied()).filter(|_| mistake.is < 0);
        // What is easiest to see comes first.
        self.overlooked_line(mistake)
            .or_else(|| self.spoilt_threat(mistake))
            .or_else(|| Some(missed_win(&missed.filter(|finish| finish.moves == 1)?, names)))
            .or_else(|| Some(allowed_win(&allowed.filter(Finish::is_quick)?, names)))
            .or_else(|| Some(missed_win(&missed.filter(Finish::is_quick)?, names)))
            .or_else(|| self.neglected_centre(mistake))
            .or_else(|| Some(allowed_win(&allowed?, names)))
            .or_else(|| Some(missed_win(&missed?, names)))
    }

    fn clue(&self, right: Column) -> Clue {
        let position = &self.position;
        let cell = position.landing(right);
        let allows_trap = |other| position.trap_allowed_by(other).is_some();
        let closed = position.moves_under_threats() & !cell;
        let mut highlights = 0;
        let text = if cell & position.wins() != 0 {
            "You can make four at once. Look at your own lines."
        } else if cell & position.blocks() != 0 {
            "Your opponent needs just one more disc. Find that line."
        } else if position.trap_set_by(cell).is_some_and(|finish| finish.trap != Trap::NoSafeMove) {
            "Look for one move that makes two threats. They may be in the same column."
        } else if position.after(cell).blocks() != 0 {
            "Make a threat, and think about where your opponent must block."
        } else if each(position.safe_moves()).filter(|&other| allows_trap(other)).count() > 1 {
            "Your opponent is about to make two threats at once. Find out where."
        } else if position.lasting_threats_made_by(cell) & position.my_rows() != 0 {
            if position.is_starters_turn() {
                "You started, so the odd rows suit you. Make a threat on row 3 or 5."
            } else {
                "You went second, so the even rows suit you. Make a threat on row 2, 4 or 6."
            }
        } else if position.lasting_threats_made_by(cell) != 0 {
            "Make a threat in a cell that no disc can reach yet."
        } else if closed != 0 {
            highlights = closed << 1;
            "Do not play under a threat. Count the free cells that are left elsewhere."
        } else if right.distance_from_centre() <= 1 {
            "The move makes no threat yet. Look at the three columns in the middle."
        } else {
            "The move makes no threat yet. This time it is not near the centre."
        };
        Clue { text: text.to_owned(), highlights: squares(highlights) }
    }

    fn is_within_reach(&self, played: Column) -> bool {
        let position = &self.position;
        let cell = position.landing(played);
        if position.disc_count >= ENDING_DISCS || cell & position.moves_under_threats() != 0 {
            return true;
        }
        Solver::with(&mut Budget::nodes(SIGHT_NODES).start(), |solver| {
            [*position, position.after(cell)]
                .iter()
                .any(|it| solver.wins_within(it, DISCS_IN_SIGHT) == Ok(true))
        })
    }
}
