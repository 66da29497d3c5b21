//! The parts that every screen is built from.

mod area;
mod canvas;
mod chat;
mod dialog;
mod field;
mod grid;
mod input;
mod keymap;
mod list;
mod page;
mod panel;
mod roster;
mod text;

pub(crate) use area::Area;
pub(crate) use canvas::{Canvas, Marks};
pub(crate) use chat::{ChatLog, ChatPanel, Typed};
pub(crate) use dialog::Dialog;
pub(crate) use field::Field;
pub(crate) use grid::{Cell, Grid, Part, SYMBOL_BITS, Shade};
pub(crate) use input::{Input, Key, Spot, Target};
pub(crate) use keymap::{ARROWS, CHOOSE, Hint, Keymap, Keys, LEFT_RIGHT, UP_DOWN};
pub(crate) use list::{List, Picked};
pub(crate) use page::{Context, Destination, Effect, Page, Question, Reply, World};
pub(crate) use roster::Roster;
pub(crate) use text::{is_simple, width, wrap};
