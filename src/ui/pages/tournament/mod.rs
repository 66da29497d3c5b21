//! Tournaments: the list of them, the dialog that creates one, and its standings.

mod creating;
mod list;
mod podium;
mod rows;
mod ruling;
mod standings;
mod view;
mod wall;

pub(super) use self::creating::NewTournament;
pub(super) use self::list::TournamentList;
pub(super) use self::ruling::ask_for_ruling;
pub(super) use self::standings::StandingsPage;
