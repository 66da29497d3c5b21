//! Names the idea behind a mistake in Dots and Boxes, and gives first hints.

use super::chains::Chain;
use super::course::{CAPTURE, CHAIN_COUNT, DOUBLE_CROSS, GIFT, LOOP, SACRIFICE, SAFE_EDGE, TWO_BOX_GIFT};
use super::fault::Fault;
use super::reasons::amount;
use super::{Board, Edge};
use crate::games::coach::{Clue, Coach, Diagnosis, Mistake, Names, Square};

/// With more safe lines than this on the board, no person can tell where the chains will form.
const MOST_SAFE_LINES_TO_COUNT: usize = 10;

impl Coach for Board {
    fn diagnose(&self, mistake: &Mistake<'_, Edge>) -> Option<Diagnosis> {
        Some(Fault::of(self, mistake)?.diagnosis(&mistake.names))
    }

    fn clue(&self, right: Edge) -> Clue {
        let chains = self.chains();
        let region = Region::around(self, right);
        let (text, highlights) = if self.most_sides(right) == 3 {
            ("Look for a box that already has three sides.".to_owned(), Vec::new())
        } else if !chains.on_offer.is_empty() {
            let text = "You do not have to take these boxes. Who must move once they are gone?";
            (text.to_owned(), squares(&chains.on_offer))
        } else if self.most_sides(right) < 2 {
            let text = format!("Look at the {}, for a line that gives no box a third side.", region.name);
            (text, region.squares)
        } else if chains.safe_edges > 0 {
            (format!("Giving boxes away can pay off. Look at the {}.", region.name), region.squares)
        } else {
            (
                format!("You must give boxes away. Count them first, and look at the {}.", region.name),
                region.squares,
            )
        };
        Clue { text, highlights }
    }

    fn is_within_reach(&self, played: Edge) -> bool {
        let chains = self.chains();
        let is_quiet = chains.on_offer.is_empty() && self.most_sides(played) < 2;
        !is_quiet || chains.safe_edges <= MOST_SAFE_LINES_TO_COUNT
    }
}

/// The half of the board in which an edge lies.
struct Region {
    name: &'static str,
    squares: Vec<Square>,
}

impl Region {
    fn around(board: &Board, edge: Edge) -> Self {
        let size = board.size();
        let (row, col) = edge.boxes(size).next().unwrap_or_default();
        // The halves of an odd board share its middle.
        let (name, rows, cols) = match size.cols > size.rows {
            true if 2 * col < size.cols => ("left half", 0..size.rows, 0..size.cols.div_ceil(2)),
            true => ("right half", 0..size.rows, size.cols / 2..size.cols),
            false if 2 * row < size.rows => ("top half", 0..size.rows.div_ceil(2), 0..size.cols),
            false => ("bottom half", size.rows / 2..size.rows, 0..size.cols),
        };
        let all = rows.flat_map(|row| cols.clone().map(move |col| Square { row, col }));
        Self { name, squares: all.filter(|it| board.box_owner(it.row, it.col).is_none()).collect() }
    }
}

fn squares(boxes: &[(usize, usize)]) -> Vec<Square> {
    boxes.iter().map(|&(row, col)| Square { row, col }).collect()
}

/// "chain of 7" or "loop of 4".
fn named(chain: &Chain) -> String {
    format!("{} of {}", if chain.is_loop { "loop" } else { "chain" }, chain.boxes.len())
}

impl Fault {
    /// The fault in words, with its theme and the boxes that the words speak of.
    pub(super) fn diagnosis(&self, names: &Names) -> Diagnosis {
        let Names { subject, mover, opponent } = names;
        let (theme, reason, boxes) = match self {
            Self::LeftBoxes { could_take, left } => {
                let could_take = amount(could_take.len());
                let now = amount(left.len());
                let reason =
                    format!("{subject} could have taken {could_take}. Now {opponent} can take {now}.");
                (&CAPTURE, reason, left)
            }
            Self::TookLastBoxes { last, must_open, opponent_would_open } => {
                let theme = if *last == 2 { &DOUBLE_CROSS } else { &LOOP };
                let instead = if opponent_would_open.boxes == must_open.boxes {
                    "it".to_owned()
                } else {
                    format!("a {}", named(opponent_would_open))
                };
                let reason = format!(
                    "Taking the last {} means that {mover} must open the {}. Leaving them would have made \
                     {opponent} open {instead}.",
                    amount(*last),
                    named(must_open),
                );
                (theme, reason, &must_open.boxes)
            }
            Self::LeftTheChoice { last, left } => {
                let theme = if *last == 2 { &DOUBLE_CROSS } else { &LOOP };
                let reason = format!(
                    "Now {opponent} can choose: take {}, or hand some back. Closing off the last {} would have \
                     left no choice.",
                    amount(left.len()),
                    amount(*last),
                );
                (theme, reason, left)
            }
            Self::ThirdSide { given } => {
                let reason = format!(
                    "{subject} drew the third side of a box, so {opponent} can take {}. There was still a safe \
                     line, which gives nothing away.",
                    amount(given.len()),
                );
                (&SAFE_EDGE, reason, given)
            }
            Self::GaveTooMany { given, enough } => {
                let reason = format!(
                    "{subject} opened the {}, so {opponent} can take all of it. It was enough to give away {}.",
                    named(given),
                    amount(*enough),
                );
                (&GIFT, reason, &given.boxes)
            }
            Self::OpenedPairAtItsEnd { pair } => {
                let reason = format!(
                    "{subject} opened two boxes at their end, so {opponent} can hand them back and make {mover} \
                     move again. A line between the two would have stopped that."
                );
                (&TWO_BOX_GIFT, reason, pair)
            }
            Self::ChainBeforeLoop { chain, ring } => {
                let reason = format!(
                    "{subject} opened the {}, where {opponent} can give back two boxes to make {mover} open the \
                     next. In the {}, that would have cost four.",
                    named(chain),
                    named(ring),
                );
                (&LOOP, reason, &chain.boxes)
            }
            Self::LostControl { must_open, gift_needed, had_safe_line } => {
                let (theme, other_move) = match gift_needed {
                    0 => (&CHAIN_COUNT, "Another safe line".to_owned()),
                    boxes if *had_safe_line => (&SACRIFICE, format!("Giving away {} now", amount(*boxes))),
                    boxes => (&GIFT, format!("Giving away {} in another place", amount(*boxes))),
                };
                let or_loop = if must_open.is_loop { " or a loop" } else { "" };
                let reason = format!(
                    "After this, with best play, {mover} must be the first to open a long chain{or_loop}: a {}. \
                     {other_move} could have made {opponent} open one first.",
                    named(must_open),
                );
                (theme, reason, &must_open.boxes)
            }
            Self::LostLastSafeLine { must_give } => {
                let reason = format!(
                    "After this, with best play, the last safe line goes to {opponent}, so {mover} must give \
                     boxes away first. Another safe line would have turned that around."
                );
                (&CHAIN_COUNT, reason, &must_give.boxes)
            }
            Self::GrewLongChains { boxes, instead_of } => {
                let reason = format!(
                    "With best play, {mover} must open the first long chain. After this line the long chains \
                     hold {} boxes, where another safe line kept them to {instead_of}.",
                    boxes.len(),
                );
                (&CHAIN_COUNT, reason, boxes)
            }
        };
        Diagnosis { theme, reason, highlights: squares(boxes) }
    }
}
