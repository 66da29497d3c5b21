//! Asks the organiser what a stuck match is to count as.

use crate::protocol::{Command, Name, Ruling, TournamentCode, TournamentCommand};
use crate::ui::pages::confirm::Confirm;

pub(in crate::ui::pages) fn ask_for_ruling(code: TournamentCode, name: &Name) -> Confirm {
    let end = |ruling| Command::Tournament(TournamentCommand::EndMatch(code, name.clone(), ruling));
    let choices = [
        ("W", "A win", end(Ruling::Win)),
        ("D", "A draw", end(Ruling::Draw)),
        ("L", "A loss", end(Ruling::Loss)),
    ];
    Confirm::among("End the match", format!("What does it count as for {name}?"), choices, "Do not end it")
}
