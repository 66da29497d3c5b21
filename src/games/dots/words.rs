//! Dots and Boxes in words.

use super::edge::{dot_name, split_dot};
use super::{Board, Edge};
use crate::games::Level;
use crate::games::game::{About, ContestBoard, Describe, Game, GameView, Sizes};
use crate::games::text::{count, list};
use crate::games::typing::number;
use crate::games::{PlayerNames, Rules, Seat, Size, Status};

pub(super) const ABOUT: About = About {
    id: "dots",
    aliases: &["boxes", "dotsboxes"],
    title: "Dots and Boxes",
    tagline: "close the most boxes",
    sizes: Some(Sizes {
        default: Size::square(3),
        sides: 2..=8,
        square_only: false,
        contest: Some(ContestBoard { size: Size::square(5), from_level: Level::Closer }),
    }),
    seats: 2..=4,
    has_secrets: false,
    has_marks: false,
    has_margins: true,
    tosses_by_default: false,
    standard_clock: (300, 3),
    move_help: "A move is an edge, named by its two dots: a1b1 runs across, a1a2 down.",
    looks_like_move: |word| split_dot(word).is_some() || matches!(word, "draw" | "edge"),
    parts: &[
        ("row NUMBER", "what each box in a row still needs"),
        ("box DOT", "one box, named by its top left dot"),
        ("safe", "the edges that give nothing away, and safe a1b1 what that edge would give"),
        ("chains", "the chains and loops, with an edge that opens each"),
        ("edges", "every edge that is still open"),
    ],
    ladder: super::levels::LADDER,
    solved: &[
        (Size::square(2), 1),
        (Size { rows: 2, cols: 3 }, -1),
        (Size { rows: 2, cols: 4 }, 1),
        (Size { rows: 2, cols: 5 }, -1),
        (Size::square(3), -1),
    ],
    rules: Rules {
        paragraphs: &[
            "Take turns to draw an edge between two neighbouring dots. Whoever draws a box's fourth side \
             owns it, and must move again. One edge can close two boxes.",
            "When every edge is drawn, most boxes wins; a tie for most is a draw. Two to four can play.",
            "Dots are named by column and row, with a1 at the top left: a1b1 runs across, a1a2 down.",
            "You never have to take a box. Leaving the last two of a chain makes your opponent open the next.",
        ],
        picture: &[
            "   a   b   c",
            "1  o---o---o",
            "   | A |    ",
            "2  o---o   o",
            "           |",
            "3  o   o---o",
        ],
        history: "The French mathematician Edouard Lucas published it in the 19th century as la pipopipette. \
                  Elwyn Berlekamp later showed that it is won by counting the long chains.",
    },
};

pub(super) fn boxes(amount: usize) -> String {
    count(amount, "box", "boxes")
}

impl Describe for Board {
    fn describe(&self, players: &PlayerNames) -> Vec<String> {
        let size = self.size();
        let mut lines = vec![self.tell_score(players)];
        if self.last().is_none() {
            lines.push(format!(
                "No edge is drawn yet. The dots run from a1 to {}.",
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
                None => format!("The rows of boxes run from 1 to {rows}."),
            },
            ["box", dot] => {
                let (letter, digits, "") = split_dot(dot)? else { return None };
                match (number(digits)?.wrapping_sub(1), letter as usize - 'a' as usize) {
                    (row, col) if row < rows && col < cols => {
                        format!("Box {}.", self.tell_box(row, col, players))
                    }
                    _ => format!("The boxes run from a1 to {}.", dot_name(rows - 1, cols - 1)),
                }
            }
            ["safe"] | ["safe", "edges" | "moves"] => self.tell_safe(usize::MAX),
            ["safe", edge @ ..] => match self.read_moves(edge) {
                Ok(edges) => edges.into_iter().map(|edge| self.tell_edge(edge)).collect(),
                Err(why) => why.to_string(),
            },
            ["chains", ..] => self.tell_chains(),
            ["edges", ..] if self.boxes_left() == 0 => "Every edge is drawn.".into(),
            ["edges", ..] => format!("Still open: {}.", list(self.options(), "and")),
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
        format!("Type an edge by its two dots, such as {example}.")
    }

    fn pose(&self, players: &PlayerNames) -> (Vec<String>, String) {
        let rows = (0..self.size().rows).map(|row| self.tell_row(row, players));
        let lines = [self.tell_score(players)].into_iter().chain(rows).chain([self.tell_safe(0)]);
        (lines.collect(), "Type an edge by its two dots, each a column's letter and a row's number.".into())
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
            (Status::Drawn, [most, ..]) => Some(format!("Draw: a tie at {} each", boxes(*most))),
        }
    }
}
