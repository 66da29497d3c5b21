//! Dots and Boxes in words.

use super::edge::{dot_name, split_dot};
use super::{Board, Edge};
use crate::games::game::{Describe, Game, GameView};
use crate::games::text::{count, list};
use crate::games::typing::number;
use crate::games::{PlayerNames, Seat, Size, Status};

pub(super) fn boxes(amount: usize) -> String {
    count(amount, "box", "boxes")
}

impl Describe for Board {
    fn describe(&self, players: &PlayerNames) -> Vec<String> {
        let size = self.size();
        let mut lines = vec![self.tell_score(players)];
        if self.last().is_none() {
            lines.push(format!(
                "No line is drawn yet. The dots go from a1 to {}.",
                dot_name(size.rows, size.cols)
            ));
        } else if !self.status().is_over() {
            lines.extend((0..size.rows).map(|row| self.tell_row(row, players)).chain(self.tell_prospects()));
        }
        lines
    }

    fn last_move(&self, players: &PlayerNames) -> Option<String> {
        let (seat, edge) = self.history().last()?;
        let drew = format!("{} drew {edge}", players.subject(seat));
        let closed = edge.boxes(self.size()).filter(|&(row, col)| self.sides(row, col) == 4);
        Some(match &closed.map(|(row, col)| dot_name(row, col)).collect::<Vec<_>>()[..] {
            [] => format!("{drew}."),
            [one] => format!("{drew} and closed a box, {one}."),
            both => format!("{drew} and closed two boxes, {}.", list(both, "and")),
        })
    }

    fn tell(&self, part: &[&str], players: &PlayerNames) -> Option<String> {
        let Size { rows, cols } = self.size();
        Some(match part {
            ["score"] => self.tell_score(players),
            ["row", row] => match number(row)?.checked_sub(1).filter(|row| *row < rows) {
                Some(row) => self.tell_row(row, players),
                None => format!("The rows of boxes go from 1 to {rows}."),
            },
            ["box", dot] => {
                let (letter, digits, "") = split_dot(dot)? else { return None };
                match (number(digits)?.wrapping_sub(1), letter as usize - 'a' as usize) {
                    (row, col) if row < rows && col < cols => {
                        format!("Box {}.", self.tell_box(row, col, players))
                    }
                    _ => format!("The boxes go from a1 to {}.", dot_name(rows - 1, cols - 1)),
                }
            }
            ["safe"] | ["safe", "edges" | "moves"] => self.tell_safe(usize::MAX),
            ["safe", edge @ ..] => match self.read_moves(edge) {
                Ok(edges) => edges.into_iter().map(|edge| self.tell_edge(edge)).collect(),
                Err(why) => why.to_string(),
            },
            ["chains", ..] => self.tell_chains(),
            ["edges", ..] if self.boxes_left() == 0 => "Every line is drawn.".into(),
            ["edges", ..] => format!("Not drawn yet: {}.", list(self.options(), "and")),
            _ => return None,
        })
    }

    fn before_turn(&self, players: &PlayerNames) -> Vec<String> {
        self.tell_before_turn(players)
    }

    fn goal(&self) -> &'static str {
        "Close the most boxes to win."
    }

    fn prompt(&self) -> String {
        let example = self.options().first().map_or("a1b1".into(), Edge::to_string);
        format!("Type the two dots of a line, such as {example}.")
    }

    fn pose(&self, players: &PlayerNames) -> (Vec<String>, String) {
        let rows = (0..self.size().rows).map(|row| self.tell_row(row, players));
        let lines = [self.tell_score(players)].into_iter().chain(rows).chain([self.tell_safe(0)]);
        (lines.collect(), "Type the two dots of a line. Each dot is a letter and a number.".into())
    }

    fn ending(&self, players: &PlayerNames) -> Option<String> {
        let scores = self.scores();
        let playing = (0..self.seats()).filter(|&seat| !self.is_retired(Seat::new(seat)));
        let mut ranked: Vec<_> = playing.map(|seat| scores[seat]).collect();
        ranked.sort_unstable_by(|a, b| b.cmp(a));
        match (self.status(), ranked.as_slice()) {
            (Status::Playing(_), _) | (_, []) => None,
            (Status::Won(seat), [_]) => {
                Some(format!("{} as the last player left", players.does(seat, "win")))
            }
            (Status::Won(seat), [most, rest @ ..]) => {
                Some(format!("{} with {} to {}", players.does(seat, "win"), boxes(*most), list(rest, "and")))
            }
            (Status::Drawn, [most, ..]) => Some(format!("Draw: {} each", boxes(*most))),
        }
    }
}
