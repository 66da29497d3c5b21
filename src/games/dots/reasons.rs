//! Why a move is good, in a player's words.

use std::cmp::Ordering;

use super::coins::{Layout, Run};
use super::nimstring::Nimstring;
use super::ropes::{NARROW, Ropes};
use super::words::boxes;
use super::{Board, Edge};
use crate::games::budget::Meter;
use crate::games::memo::Memo;

/// The most nodes spent on finding whether a move wins control.
const CONTROL_NODES: u64 = 200_000;

pub(super) fn amount(count: usize) -> String {
    match count {
        1 => "one box".into(),
        2 => "two boxes".into(),
        3 => "three boxes".into(),
        4 => "four boxes".into(),
        _ => boxes(count),
    }
}

fn long_chains(layout: &Layout) -> usize {
    layout.runs.iter().filter(|run| run.ends.is_some() && run.is_long()).count()
}

/// Whether `edge`, drawn with no box on offer, is proven to make the only opponent open the first long chain.
fn wins_control(board: &Board, edge: Edge, meter: &mut Meter) -> Option<bool> {
    let after = Layout::of(&board.after(edge).filter(|board| board.players().len() == 2)?);
    let ropes = &mut Ropes::<NARROW>::new(&after.runs)?;
    let mover_wins = Memo::with(meter.generation(), |memo| {
        meter.grant(CONTROL_NODES, |meter| Nimstring::default().mover_wins(ropes, memo, meter))
    });
    Some(!mover_wins.ok()? && after.decline.is_none() && ropes.coins() > 2)
}

/// The reason for an edge that gives nothing away.
fn explain_safe(board: &Board, before: &Layout, edge: Edge, meter: &mut Meter) -> Option<String> {
    let after = Layout::of(&board.after(edge)?);
    let duel = board.players().len() == 2;
    let chains = long_chains(&after);
    match chains.cmp(&long_chains(before)) {
        _ if after.safe_edges().next().is_none() => {
            Some("is the last safe line, so the next player must give boxes away".into())
        }
        Ordering::Greater if duel => Some(format!(
            "gives nothing away, and makes a long chain. Their number, now {chains}, decides who must open one first"
        )),
        Ordering::Less if duel => Some(format!(
            "gives nothing away, and joins two long chains. Their number, now {chains}, decides who must open one first"
        )),
        _ if wins_control(board, edge, meter)? => {
            Some("gives nothing away, and your opponent will have to open the first long chain".into())
        }
        _ => None,
    }
}

/// The reason for `edge`, which the engine has chosen.
pub(super) fn explain(board: &Board, edge: Edge, meter: &mut Meter) -> String {
    let layout = Layout::of(board);
    let duel = board.players().len() == 2;
    let closed = edge.boxes(board.size()).filter(|&(row, col)| board.sides(row, col) == 3).count();
    if closed > 0 {
        return match layout.free_capture() {
            _ if closed == board.boxes_left() => {
                format!("takes the last {}", if closed == 1 { "box" } else { "two boxes" })
            }
            None => "takes a box. Leaving the last ones would cost more than it gains".into(),
            Some(_) if closed == 2 => "closes two boxes at once".into(),
            Some(_) => "takes a box, and you move again".into(),
        };
    }
    if let Some(decline) = layout.decline {
        let aim = if duel {
            "so that your opponent must open the next chain"
        } else {
            "so that the next player must move"
        };
        return format!("gives up {} {aim}", amount(decline.boxes));
    }

    let Some(run) = layout.runs.iter().find(|run| run.edges.contains(&edge)) else {
        return "leaves the boxes that could be taken".into();
    };
    let least = layout.runs.iter().map(Run::coins).min().unwrap_or(0);
    let given = amount(run.coins());
    match run.coins() {
        0 => explain_safe(board, &layout, edge, meter).unwrap_or_else(|| "gives nothing away".into()),
        _ if least == 0 && wins_control(board, edge, meter) == Some(true) => {
            format!("gives away {given} now, so that your opponent must open the first long chain")
        }
        _ if least == 0 => format!("gives away {given} now, to get more back at the end"),
        1 => "gives away only one box".into(),
        2 => "gives away two boxes by the line between them, so that they cannot be handed back".into(),
        _ if run.ends.is_none() => format!(
            "opens a loop of {given}. To make you open the next chain, your opponent must give four back"
        ),
        coins if coins == least => format!("opens the shortest chain, of {given}"),
        _ => format!("opens a chain of {given}, which costs least in the end"),
    }
}
