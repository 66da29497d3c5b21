//! Names the idea behind a mistake in Tic-Tac-Toe, and gives first hints.

use super::course::{BLOCK, DEFENCE, FORCING_LINE, FORK, LINE, QUIET_MOVE};
use super::{Board, Cell};
use crate::games::bits::{bits, several};
use crate::games::coach::{Clue, Coach, Diagnosis, Mistake, Names, Square};
use crate::games::game::GameView;
use crate::games::text::list;
use crate::games::{Seat, Theme};

/// Two threats at once, somewhere in a line of play.
struct Fork {
    /// How many moves its player has made in the line, this one included.
    moves: usize,
    cell: Cell,
    /// The threatened lines, each as a set of cells.
    lines: Vec<u32>,
    /// Each earlier move of its player was a threat too.
    is_forced: bool,
}

impl Board {
    /// The lines that the player to move could complete now.
    fn own_threats(&self) -> Vec<u32> {
        let (mine, theirs) = self.sides();
        self.grid().open_lines(mine, theirs, 1).collect()
    }

    /// The lines that the player who has just moved threatens to complete.
    fn threats_faced(&self) -> Vec<u32> {
        let (mine, theirs) = self.sides();
        self.grid().open_lines(theirs, mine, 1).collect()
    }

    /// Whether those lines need different cells, so that one move cannot block them all.
    fn faces_fork(&self) -> bool {
        several(self.threats_faced().into_iter().fold(0, |cells, line| cells | line) & self.free())
    }

    /// The first fork that `seat` makes, when these moves are played from here.
    fn first_fork(&self, seat: Seat, moves: impl IntoIterator<Item = Cell>) -> Option<Fork> {
        let mut board = self.clone();
        let mut own_moves = 0;
        let mut is_forced = true;
        for cell in moves {
            let is_own = board.status().turn() == Some(seat);
            board = board.after(cell)?;
            if !is_own {
                continue;
            }
            own_moves += 1;
            if board.faces_fork() {
                return Some(Fork { moves: own_moves, cell, lines: board.threats_faced(), is_forced });
            }
            is_forced &= !board.threats_faced().is_empty();
        }
        None
    }

    /// "in the top row and the left column", or "at both ends of the top row" for an open three.
    fn places(&self, lines: &[u32]) -> String {
        let mut names: Vec<_> = lines.iter().map(|&line| self.line_name(line)).collect();
        names.dedup();
        match names.as_slice() {
            [name] if lines.len() > 1 => format!("at both ends of {name}"),
            _ => format!("in {}", list(names, "and")),
        }
    }

    fn squares(&self, lines: &[u32]) -> Vec<Square> {
        let cells = bits(lines.iter().fold(0, |cells, line| cells | line));
        cells.map(|cell| Square { row: cell / self.side(), col: cell % self.side() }).collect()
    }

    fn diagnosis(&self, theme: &'static Theme, reason: String, lines: &[u32]) -> Diagnosis {
        Diagnosis { theme, reason, highlights: self.squares(lines) }
    }

    /// A line could be completed in one move, by the mover before the mistake or by the opponent after it.
    fn overlooked_line(&self, mistake: &Mistake<'_, Cell>) -> Option<Diagnosis> {
        let Names { subject, opponent, .. } = &mistake.names;
        if let Some(&line) = self.own_threats().first() {
            let reason = format!("{subject} could have won at once, by completing {}.", self.line_name(line));
            return Some(self.diagnosis(&LINE, reason, &[line]));
        }
        let &line = self.after(mistake.played)?.own_threats().first()?;
        let reason =
            format!("{subject} did not block {}, so {opponent} can complete it.", self.line_name(line));
        Some(self.diagnosis(&BLOCK, reason, &[line]))
    }

    fn missed_win(&self, mistake: &Mistake<'_, Cell>) -> Option<Diagnosis> {
        let moves = std::iter::once(mistake.better).chain(mistake.better_line.iter().copied());
        let fork = self.first_fork(self.status().turn()?, moves).filter(|_| mistake.was > 0)?;
        let subject = &mistake.names.subject;
        let places = self.places(&fork.lines);
        let (theme, reason) = if fork.moves == 1 {
            let reason = format!("missed a fork: one move made two threats at once, {places}");
            (&FORK, reason + ". Only one can be blocked")
        } else if fork.is_forced {
            let reason = format!(
                "could have won by making one threat after another. That way, it takes {} moves",
                fork.moves
            );
            (&FORCING_LINE, format!("{reason} to make two threats at once, {places}"))
        } else {
            let reason = format!(
                "could have won from here. With best play, it takes {} moves to make two threats",
                fork.moves
            );
            (&QUIET_MOVE, format!("{reason} at once, {places}"))
        };
        Some(self.diagnosis(theme, format!("{subject} {reason}."), &fork.lines))
    }

    fn allowed_fork(&self, mistake: &Mistake<'_, Cell>) -> Option<Diagnosis> {
        let after = self.after(mistake.played)?;
        let fork = after.first_fork(after.status().turn()?, mistake.line.iter().copied());
        let fork = fork.filter(|_| mistake.is < 0)?;
        let opponent = &mistake.names.opponent;
        let how = match fork.moves {
            1 => format!("make a fork with {}", fork.cell),
            moves => format!("make a fork in {moves} moves"),
        };
        let reason = format!(
            "Now {opponent} can {how}: two threats at once, {}. Only one can be blocked.",
            self.places(&fork.lines)
        );
        Some(self.diagnosis(&DEFENCE, reason, &fork.lines))
    }
}

impl Coach for Board {
    fn diagnose(&self, mistake: &Mistake<'_, Cell>) -> Option<Diagnosis> {
        self.overlooked_line(mistake)
            .or_else(|| self.missed_win(mistake))
            .or_else(|| self.allowed_fork(mistake))
    }

    fn clue(&self, right: Cell) -> Clue {
        let is_in = |lines: Vec<u32>| lines.iter().any(|line| line & right.bit() != 0);
        let after = self.after(right);
        let text = if is_in(self.own_threats()) {
            "You can win at once. Look at your own lines."
        } else if is_in(self.threats_faced()) {
            "Your opponent needs just one more mark. Find that line."
        } else if after.as_ref().is_some_and(Self::faces_fork) {
            "Look for a fork: one move that makes two threats at once."
        } else if after.is_some_and(|after| !after.threats_faced().is_empty()) {
            "Make a threat, and think about where your opponent must block."
        } else {
            let row = right.index() / self.side();
            let highlights = (0..self.side()).map(|col| Square { row, col }).collect();
            let text = format!("The move makes no threat yet. Look at row {} from the top.", row + 1);
            return Clue { text, highlights };
        };
        Clue { text: text.to_owned(), highlights: Vec::new() }
    }
}
