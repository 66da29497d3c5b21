//! Tournaments: the list of them, the dialog that creates one, and its standings.

mod creating;
mod list;
mod podium;
mod rows;
mod standings;
mod view;

pub(super) use self::creating::NewTournament;
pub(super) use self::list::TournamentList;
pub(super) use self::standings::StandingsPage;
