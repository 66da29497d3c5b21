//! Dots and Boxes in words.

use super::edge::{dot_name, split_dot};
use super::{Board, Edge};
use crate::games::game::{About, Describe, GameView, Sizes};
use crate::games::names::{count, list};
use crate::games::{PlayerNames, Rules, Seat, Size, Status};

pub(super) const ABOUT: About = About {
    id: "dots",
    aliases: &["dots-and-boxes", "dotsandboxes"],
    title: "Dots and Boxes",
    tagline: "close the most boxes",
    sizes: Some(Sizes { default: Size::square(3), sides: 2..=8, square_only: false }),
    seats: 2..=4,
    has_secrets: false,
    has_marks: false,
    tosses_by_default: false,
    standard_clock: (300, 3),
    move_help: "A move is an edge, named by its two dots: a1b1 runs across, a1a2 down.",
    looks_like_move: |text| split_dot(text).is_some(),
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
        let scores = self.scores().into_iter().enumerate().map(|(seat, score)| {
            let out = if self.is_retired(Seat::new(seat)) { " (out)" } else { "" };
            format!("{} {score}{out}", players.object(Seat::new(seat)))
        });
        let mut lines = vec![format!("Boxes: {}; {} left.", list(scores, "and"), self.boxes_left())];
        if self.status().is_over() {
            return lines;
        }

        // Whichever list is shorter tells the whole position.
        let (open, mut drawn) = (self.options(), self.history().map(|(_, edge)| edge).collect::<Vec<Edge>>());
        drawn.sort_unstable();
        lines.push(match drawn.len() {
            0 => format!("No edge is drawn yet. The dots run from a1 to {}.", dot_name(size.rows, size.cols)),
            some if some < open.len() => format!("Drawn: {}.", list(drawn, "and")),
            _ => format!("Still open: {}.", list(&open, "and")),
        });
        let closing: Vec<_> = open.into_iter().filter(|&edge| self.most_sides(edge) == 3).collect();
        if !closing.is_empty() {
            lines.push(format!("A box can be closed with {}.", list(closing, "or")));
        }
        lines
    }

    fn last_move(&self, players: &PlayerNames) -> Option<String> {
        let (seat, edge) = self.history().last()?;
        let drew = format!("{} drew {edge}", players.subject(seat));
        Some(match edge.boxes(self.size()).filter(|&(row, col)| self.sides(row, col) == 4).count() {
            0 => format!("{drew}."),
            1 => format!("{drew} and closed a box."),
            _ => format!("{drew} and closed two boxes."),
        })
    }

    fn prompt(&self) -> String {
        let example = self.options().first().map_or("a1b1".into(), Edge::to_string);
        format!("Type an edge by its two dots, such as {example}.")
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
