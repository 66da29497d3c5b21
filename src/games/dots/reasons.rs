//! Why a move is good, in a player's words.

use std::cmp::Ordering;

use super::coins::{Layout, Run};
use super::words::boxes;
use super::{Board, Edge};
use crate::games::game::Game;

fn amount(count: usize) -> String {
    match count {
        1 => "one box".into(),
        2 => "two boxes".into(),
        4 => "four boxes".into(),
        _ => boxes(count),
    }
}

fn long_chains(layout: &Layout) -> usize {
    layout.runs.iter().filter(|run| run.ends.is_some() && run.coins() > 2).count()
}

/// The reason for an edge that gives nothing away.
fn explain_safe(board: &Board, before: &Layout, edge: Edge, duel: bool) -> Option<String> {
    let mut board = board.clone();
    board.play(board.status().turn()?, edge).ok()?;
    let after = Layout::of(&board);
    let chains = long_chains(&after);
    match chains.cmp(&long_chains(before)) {
        _ if after.safe_edges().next().is_none() => {
            Some("leaves no safe edge, so the next player must give boxes away".into())
        }
        Ordering::Greater if duel => Some(format!(
            "safely builds a long chain, making {chains}: their number decides who gets control"
        )),
        Ordering::Less if duel => {
            Some(format!("safely joins long chains, leaving {chains}: their number decides who gets control"))
        }
        _ => None,
    }
}

/// The reason for `edge`, which the engine has chosen. Control matters only in a `duel`.
pub(super) fn explain(board: &Board, edge: Edge, duel: bool) -> String {
    let layout = Layout::of(board);
    let closed = edge.boxes(board.size()).filter(|&(row, col)| board.sides(row, col) == 3).count();
    if closed > 0 {
        return match layout.free_capture() {
            _ if closed == board.boxes_left() => {
                format!("takes the last {}", if closed == 1 { "box" } else { "two boxes" })
            }
            None => {
                "takes a box, as giving up the last ones to keep control would cost more than it gains".into()
            }
            Some(_) if closed == 2 => "closes two boxes at once".into(),
            Some(_) => "takes a box, and you move again".into(),
        };
    }
    if let Some(decline) = layout.decline {
        let aim = if duel {
            "to keep control: your opponent must open the next chain"
        } else {
            "to pass the move on"
        };
        return format!("gives up {} {aim}", amount(decline.boxes));
    }

    let Some(run) = layout.runs.iter().find(|run| run.edges.contains(&edge)) else {
        return "leaves the boxes on offer".into();
    };
    let least = layout.runs.iter().map(Run::coins).min().unwrap_or(0);
    let given = amount(run.coins());
    match run.coins() {
        0 => explain_safe(board, &layout, edge, duel).unwrap_or_else(|| "gives nothing away".into()),
        _ if least == 0 => format!("sacrifices {given} now, to fight for control of the long chains"),
        1 => "gives away only one box".into(),
        2 => "gives away two boxes, split so that they cannot be handed back".into(),
        _ if run.ends.is_none() => format!("opens a loop of {given}, where keeping control costs four"),
        coins if coins == least => format!("opens the shortest chain, of {given}"),
        _ => format!("opens a chain of {given}, which costs least in the end"),
    }
}
