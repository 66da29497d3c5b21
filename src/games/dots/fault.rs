//! Finds what went wrong in a proven mistake, by comparing best play after it with best play after the better move.

use super::chains::{Chain, Chains};
use super::{Board, Edge};
use crate::games::Seat;
use crate::games::coach::Mistake;

/// The row and the column of each of some boxes.
type Boxes = Vec<(usize, usize)>;

/// What a mistake did. Every field is a fact of the board, or of one of the two lines of best play.
#[derive(Debug)]
pub(super) enum Fault {
    /// Boxes could be taken, and the move took none. The opponent can now take those that are `left`.
    LeftBoxes { could_take: Boxes, left: Boxes },
    /// It took one of the `last` boxes of a chain or a loop, which should have been left to the opponent.
    TookLastBoxes { last: usize, must_open: Chain, opponent_would_open: Chain },
    /// It left boxes, as was right, but so that the opponent may either take them or hand some back.
    LeftTheChoice { last: usize, left: Boxes },
    /// It gave boxes away where a safe line was better.
    ThirdSide { given: Boxes },
    /// It gave more boxes away than the better move does.
    GaveTooMany { given: Chain, enough: usize },
    /// It opened a chain of two at an end, and the opponent hands both boxes back.
    OpenedPairAtItsEnd { pair: Boxes },
    /// It opened a chain, whose last two boxes the opponent hands back, where opening a loop was better.
    ChainBeforeLoop { chain: Chain, ring: Chain },
    /// The mover now opens the first long chain. After the better move, which gives away `gift_needed` boxes, the
    /// opponent does.
    LostControl { must_open: Chain, gift_needed: usize, had_safe_line: bool },
    /// The opponent now draws the last safe line. After the better move, the mover does.
    LostLastSafeLine { must_give: Chain },
    /// The mover opens the first long chain either way, but the long chains now hold more boxes.
    GrewLongChains { boxes: Boxes, instead_of: usize },
}

impl Fault {
    pub(super) fn of(board: &Board, mistake: &Mistake<'_, Edge>) -> Option<Self> {
        let comparison = Comparison {
            board,
            chains: board.chains(),
            mover: board.status().turn()?,
            mistake,
            played: Course::of(board, mistake.played, mistake.line)?,
            better: Course::of(board, mistake.better, mistake.better_line)?,
        };
        if comparison.chains.on_offer.is_empty() {
            comparison.with_nothing_on_offer()
        } else {
            comparison.with_boxes_on_offer()
        }
    }
}

/// A move that takes no box, and so ends a turn.
struct TurnEnd {
    seat: Seat,
    kind: Ending,
}

enum Ending {
    Safe,
    /// It gives a chain or a loop its first third side.
    Opens {
        chain: Chain,
        had_safe_line: bool,
    },
    /// It leaves so many boxes that could have been taken.
    Leaves(usize),
}

/// How a round goes from one move on, turn by turn.
struct Course {
    turns: Vec<TurnEnd>,
}

impl Course {
    fn of(board: &Board, first: Edge, rest: &[Edge]) -> Option<Self> {
        let mut board = board.clone();
        let mut turns = Vec::new();
        for &edge in std::iter::once(&first).chain(rest) {
            let after = board.after(edge)?;
            if board.most_sides(edge) < 3 {
                let chains = board.chains();
                let had_safe_line = chains.safe_edges > 0;
                let kind = match chains.all.into_iter().find(|chain| chain.edges.contains(&edge)) {
                    _ if !chains.on_offer.is_empty() => Ending::Leaves(chains.on_offer.len()),
                    // Where both ends of a chain meet, taking it also opens the boxes beyond.
                    Some(chain) => Ending::Opens {
                        chain: Chain { boxes: after.chains().on_offer, ..chain },
                        had_safe_line,
                    },
                    None => Ending::Safe,
                };
                turns.push(TurnEnd { seat: board.status().turn()?, kind });
            }
            board = after;
        }
        Some(Self { turns })
    }

    fn openings(&self) -> impl Iterator<Item = (Seat, &Chain)> {
        self.turns.iter().filter_map(|turn| match &turn.kind {
            Ending::Opens { chain, .. } => Some((turn.seat, chain)),
            _ => None,
        })
    }

    fn long_openings(&self) -> impl Iterator<Item = (Seat, &Chain)> {
        self.openings().filter(|(_, chain)| chain.boxes.len() > 2)
    }

    /// The first long chain or loop to be opened, if it is `seat` who opens it.
    fn first_long_chain_by(&self, seat: Seat) -> Option<&Chain> {
        self.long_openings().next().filter(|(opener, _)| *opener == seat).map(|(_, chain)| chain)
    }

    /// The first boxes to be given away, if it is `seat` who gives them, and for lack of a safe line.
    fn first_forced_gift_by(&self, seat: Seat) -> Option<&Chain> {
        match self.turns.iter().find(|turn| !matches!(turn.kind, Ending::Safe))? {
            TurnEnd { seat: giver, kind: Ending::Opens { chain, had_safe_line: false } }
                if *giver == seat =>
            {
                Some(chain)
            }
            _ => None,
        }
    }

    fn boxes_in_long_chains(&self) -> Boxes {
        self.long_openings().flat_map(|(_, chain)| chain.boxes.iter().copied()).collect()
    }

    /// The chain that the first turn opens, if it opens one.
    fn first_gift(&self) -> Option<&Chain> {
        match &self.turns.first()?.kind {
            Ending::Opens { chain, .. } => Some(chain),
            _ => None,
        }
    }

    /// How many boxes the turn at this index leaves untaken, if it leaves any.
    fn left_in_turn(&self, index: usize) -> Option<usize> {
        match self.turns.get(index)?.kind {
            Ending::Leaves(boxes) => Some(boxes),
            _ => None,
        }
    }
}

/// A mistake beside its better move.
struct Comparison<'a> {
    board: &'a Board,
    chains: Chains,
    mover: Seat,
    mistake: &'a Mistake<'a, Edge>,
    played: Course,
    better: Course,
}

impl Comparison<'_> {
    fn with_boxes_on_offer(&self) -> Option<Fault> {
        let takes = |edge| self.board.most_sides(edge) == 3;
        if takes(self.mistake.played) {
            let last = self.better.left_in_turn(0).filter(|_| self.played.left_in_turn(0).is_none())?;
            let must_open = self.played.first_long_chain_by(self.mover)?.clone();
            let opponent_would_open = self.better.first_long_chain_by(self.mover.other())?.clone();
            return Some(Fault::TookLastBoxes { last, must_open, opponent_would_open });
        }
        let after = self.board.after(self.mistake.played)?;
        let left = after.chains().on_offer;
        if takes(self.mistake.better) {
            return Some(Fault::LeftBoxes { could_take: self.chains.on_offer.clone(), left });
        }
        let last = self.better.left_in_turn(0)?;
        after.can_decline().then_some(Fault::LeftTheChoice { last, left })
    }

    fn with_nothing_on_offer(&self) -> Option<Fault> {
        let is_handed_back = self.played.left_in_turn(1) == Some(2);
        match (self.played.first_gift(), self.better.first_gift()) {
            (Some(given), None) => Some(Fault::ThirdSide { given: given.boxes.clone() }),
            (Some(given), Some(_)) if given.boxes.len() == 2 && is_handed_back => {
                Some(Fault::OpenedPairAtItsEnd { pair: given.boxes.clone() })
            }
            (Some(chain), Some(ring)) if ring.is_loop && !chain.is_loop && is_handed_back => {
                Some(Fault::ChainBeforeLoop { chain: chain.clone(), ring: ring.clone() })
            }
            (Some(given), Some(enough)) if given.boxes.len() > enough.boxes.len() => {
                Some(Fault::GaveTooMany { given: given.clone(), enough: enough.boxes.len() })
            }
            (_, Some(_)) => self.lost_control(),
            (None, None) => {
                self.lost_control().or_else(|| self.lost_last_safe_line()).or_else(|| self.grew_long_chains())
            }
        }
    }

    fn lost_control(&self) -> Option<Fault> {
        let must_open = self.played.first_long_chain_by(self.mover)?.clone();
        self.better.first_long_chain_by(self.mover.other())?;
        let gift_needed = self.better.first_gift().map_or(0, |gift| gift.boxes.len());
        Some(Fault::LostControl { must_open, gift_needed, had_safe_line: self.chains.safe_edges > 0 })
    }

    fn lost_last_safe_line(&self) -> Option<Fault> {
        let must_give = self.played.first_forced_gift_by(self.mover)?.clone();
        self.better.first_forced_gift_by(self.mover.other())?;
        Some(Fault::LostLastSafeLine { must_give })
    }

    fn grew_long_chains(&self) -> Option<Fault> {
        self.played.first_long_chain_by(self.mover)?;
        self.better.first_long_chain_by(self.mover)?;
        let boxes = self.played.boxes_in_long_chains();
        let instead_of = self.better.boxes_in_long_chains().len();
        (boxes.len() > instead_of).then_some(Fault::GrewLongChains { boxes, instead_of })
    }
}
