//! The whole full screen, from bytes in to an emulator's screen.

mod answers;
mod frames;
mod intent;
mod lobby;
mod names;
mod pages;
mod rig;
pub(super) mod samples;
mod study;

/// The keys that lead from the lobby to each page.
const TOUR: &[(&str, &str)] = &[
    ("lobby", ""),
    ("chat", "thello"),
    ("new match", "\x1b[B\r"),
    ("players", "ie"),
    ("join", "j"),
    ("watch", "w"),
    ("leaders", "l"),
    ("leaders against the computer", "l\t"),
    ("levels", "\x1b[Bv"),
    ("tournaments", "u"),
    ("new tournament", "/tournaments\rn"),
    ("round robin", "/standings r2r2r2r\r"),
    ("podium", "/standings arena22\r"),
    ("rules", "r"),
    ("settings", "s"),
    ("profile", "m"),
    ("history", "h"),
    ("account", "a"),
    ("bring a friend", "b"),
    ("feedback", "f\rann\r\r"),
    ("more", "?"),
    ("commands", "/help\r"),
    ("command line", "/re"),
];
