//! What players can ask for and what they are told, as plain data.
//!
//! Every face turns input into a [`Command`] and shows [`Event`]s, so no feature is written twice.

mod address;
mod answer;
pub(crate) mod clean;
mod code;
mod command;
mod daily;
pub(crate) mod details;
pub(crate) mod document;
mod event;
mod export;
mod feedback;
pub(crate) mod grammar;
mod ladder;
mod lobby;
mod moderation;
mod name;
mod paging;
mod pass;
mod player;
mod problem;
mod proposal;
mod record;
mod refusal;
mod replay;
mod settings;
mod study;
mod table;
mod tournament;
pub(crate) mod width;
pub(crate) mod words;

pub(crate) use address::*;
pub(crate) use answer::*;
pub(crate) use code::*;
pub(crate) use command::*;
pub(crate) use daily::*;
pub(crate) use event::*;
pub(crate) use export::*;
pub(crate) use feedback::*;
pub(crate) use ladder::*;
pub(crate) use lobby::*;
pub(crate) use moderation::*;
pub(crate) use name::*;
pub(crate) use paging::*;
pub(crate) use pass::*;
pub(crate) use player::*;
pub(crate) use problem::*;
pub(crate) use proposal::*;
pub(crate) use record::*;
pub(crate) use refusal::*;
pub(crate) use replay::*;
pub(crate) use settings::*;
pub(crate) use study::*;
pub(crate) use table::*;
pub(crate) use tournament::*;
