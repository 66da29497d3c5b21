//! Sample matches for the unit tests of a table's parts. `lobby/tests` has the tests of whole tables.

use std::sync::Arc;

use crate::games::{GameKind, Seat};
use crate::protocol::{Clock, Name, PlayerId, Terms};
use crate::scoresheet::{Draft, LogEntry, Origin, Owner, Scoresheet, SeatSetup, Setup, Uptime};

/// Has seat 0, and starts.
pub(super) const ANN: Owner = Owner::Account(PlayerId(1));
pub(super) const BOB: Owner = Owner::Account(PlayerId(2));

pub(super) fn at(seconds: u64) -> Uptime {
    Uptime(seconds * 1000)
}

/// Tic-tac-toe with five minutes each, begun at uptime 0.
pub(super) fn timed_match() -> Scoresheet {
    new_match(Some(Clock { seconds: 300, increment: 0 }))
}

pub(super) fn untimed_match() -> Scoresheet {
    new_match(None)
}

fn new_match(clock: Option<Clock>) -> Scoresheet {
    let seat = |owner, name: &str| SeatSetup {
        owner,
        local: false,
        name: Name::trusted(name),
        mark: name.to_owned(),
    };
    let terms = Terms { clock, ..Terms::standard(GameKind::TicTacToe) };
    let setup = Setup::new(terms, vec![seat(ANN, "ann"), seat(BOB, "bob")], Origin::Invitation);
    let mut sheet = Scoresheet::new(Arc::new(setup)).unwrap();
    apply(&mut sheet, &[LogEntry::Round], at(0));
    sheet
}

pub(super) fn apply(sheet: &mut Scoresheet, entries: &[LogEntry], now: Uptime) {
    let mut draft = Draft::new(sheet, now);
    for entry in entries {
        draft.add(entry, &mut rand::rng()).unwrap();
    }
    *sheet = draft.sheet;
}

pub(super) fn play(sheet: &mut Scoresheet, seat: usize, text: &str, now: Uptime) {
    let entry = LogEntry::Move(Seat::new(seat), sheet.round.parse_move(text).unwrap());
    apply(sheet, &[entry], now);
}
