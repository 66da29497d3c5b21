//! The whole full screen, from bytes in to an emulator's screen.

mod answers;
mod frames;
mod intent;
mod lobby;
mod names;
mod pages;
mod palette;
mod projector;
mod rig;
pub(super) mod samples;
mod study;
mod walk;

/// The keys that lead from the lobby to each page.
const TOUR: &[(&str, &str)] = &[
    ("lobby", ""),
    ("learn tab", "\t"),
    ("compete tab", "\t\t"),
    ("people tab", "\t\t\t"),
    ("you tab", "\t\t\t\t"),
    ("chat", "thello"),
    ("new match", "\x1b[Bo"),
    ("send a link", "/send a friend\r"),
    ("players", "ie"),
    ("player", "ie\t"),
    ("rivals", "/rivals\r"),
    ("join", "j"),
    ("watch", "w"),
    ("leaders", "l"),
    ("leaders against the computer", "l\t"),
    ("levels", "/levels dots\r"),
    ("lessons", "/lessons\r"),
    ("tournaments", "/tournaments\r"),
    ("new tournament", "/tournaments\rn"),
    ("round robin", "/standings r2r2r2r\r"),
    ("podium", "/standings arena22\r"),
    ("rules", "r"),
    ("settings", "s"),
    ("profile", "/profile\r"),
    ("history", "h"),
    ("account", "a"),
    ("bring a friend", "/bring\r"),
    ("feedback", "f\rann\r\r"),
    ("keys", "?"),
    ("commands", "/help\r"),
    ("palette", "/re"),
];
