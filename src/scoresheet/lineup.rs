//! Puts the players of a new match in order, and settles their names and marks.

use rand::{Rng, RngExt};
use unicode_segmentation::UnicodeSegmentation;

use super::{Origin, Owner, SeatSetup, Setup};
use crate::games::Seat;
use crate::protocol::{First, MatchId, Name, Symbol, Terms};

/// In order of play, for those who have not picked their own.
const SIDES: [&str; 4] = ["X", "O", "+", "#"];

/// A seat before the order of play is settled. Its mark is only a wish.
#[derive(Clone, Debug)]
pub(crate) struct NewSeat {
    pub(crate) owner: Owner,
    pub(crate) local: bool,
    pub(crate) name: Name,
    pub(crate) mark: Option<Symbol>,
}

/// Seat 0 of the result starts; the others keep their order round the table. `me` indexes the proposer.
pub(crate) fn line_up(
    terms: Terms,
    mut new_seats: Vec<NewSeat>,
    me: usize,
    first: Option<&First>,
    origin: Origin,
    rng: &mut impl Rng,
) -> Setup {
    number_computers(&mut new_seats);
    let one_keyboard = new_seats.iter().all(|it| !it.owner.is_person() || it.owner == new_seats[me].owner);
    let faces_computer = new_seats.iter().any(|seat| !seat.owner.is_person());
    let usual = if !one_keyboard || terms.game.tosses_by_default() {
        &First::Toss
    } else if faces_computer && terms.better_seat(new_seats.len()) != Seat::FIRST {
        &First::Them
    } else {
        &First::Me
    };
    let first = first.unwrap_or(usual);
    let starter = match first {
        First::Me => me,
        First::Them => usize::from(me == 0),
        First::Toss => rng.random_range(0..new_seats.len()),
        First::Named(name) => {
            let named = new_seats.iter().position(|it| it.name.key() == name.key());
            // Plain `computer` stands for the first of several.
            named.or_else(|| new_seats.iter().position(|it| !it.owner.is_person())).unwrap_or(me)
        }
    };
    new_seats.rotate_left(starter);

    let marks = if terms.game.has_marks() { sides(&new_seats) } else { initials(&new_seats) };
    let seat =
        |(it, mark): (NewSeat, String)| SeatSetup { owner: it.owner, local: it.local, name: it.name, mark };
    let seats = new_seats.into_iter().zip(marks).map(seat).collect();
    Setup { tossed: *first == First::Toss, ..Setup::new(terms, seats, origin) }
}

impl Setup {
    /// The same players again, with `starter` first. Those who did not pick a side take the usual ones.
    pub(crate) fn again(&self, starter: usize, picked_marks: bool) -> Self {
        let mut seats = self.seats.clone();
        seats.rotate_left(starter);
        if self.terms.game.has_marks() && !picked_marks {
            seats.iter_mut().zip(SIDES).for_each(|(seat, side)| seat.mark = side.to_owned());
        }
        Self { id: MatchId::random(), seats, tossed: false, origin: Origin::Rematch, ..self.clone() }
    }

    /// The seat that starts a rematch. The start passes on, except that a person who faces the computer on a board
    /// where the seat decides gets the winning one.
    pub(crate) fn rematch_starter(&self) -> usize {
        if self.terms.keep_start {
            return 0;
        }
        let people: Vec<_> = self.all_seats().filter(|seat| self.is_person(*seat)).collect();
        let has_winning_seat = self.seats.len() == 2
            && people.len() == 1
            && people.first().copied() == self.terms.winning_seat();
        if has_winning_seat { 0 } else { 1 }
    }

    pub(crate) fn has_usual_marks(&self) -> bool {
        self.seats.iter().zip(SIDES).all(|(seat, side)| seat.mark == side)
    }
}

fn number_computers(new_seats: &mut [NewSeat]) {
    let computers: Vec<_> = new_seats.iter_mut().filter(|it| !it.owner.is_person()).collect();
    let several = computers.len() > 1;
    for (index, computer) in computers.into_iter().enumerate() {
        computer.name = Name::computer(several.then_some(index + 1));
    }
}

/// Of two wishes that look alike, the earlier seat's is granted.
fn sides(new_seats: &[NewSeat]) -> Vec<String> {
    let mut granted: Vec<Option<Symbol>> = Vec::new();
    let is_free =
        |granted: &[Option<Symbol>], mark: &str| granted.iter().flatten().all(|it| !it.looks_like(mark));
    for new_seat in new_seats {
        granted.push(new_seat.mark.clone().filter(|wish| is_free(&granted, wish.as_str())));
    }
    for seat in 0..granted.len() {
        if granted[seat].is_none() {
            let own_then_others = SIDES.iter().skip(seat).take(1).chain(&SIDES);
            let side = own_then_others.into_iter().find(|side| is_free(&granted, side));
            granted[seat] = side.and_then(|side| Symbol::parse(side).ok());
        }
    }
    granted.into_iter().map(|mark| mark.map_or("?".to_owned(), |mark| mark.to_string())).collect()
}

/// Each name's first letter that nobody before it has; failing that, any letter.
fn initials(new_seats: &[NewSeat]) -> Vec<String> {
    let mut taken: Vec<String> = Vec::new();
    for new_seat in new_seats {
        let own = new_seat.name.as_str().to_uppercase();
        let letters = own.graphemes(true).chain("ABCD".graphemes(true));
        let mut usable = letters.filter(|letter| letter.starts_with(char::is_alphabetic));
        taken.push(usable.find(|letter| !taken.iter().any(|it| it == letter)).unwrap_or("?").to_owned());
    }
    taken
}
