//! Widgets that several screens share, each made of ratatui's own.

mod block_font;
mod buttons;
mod chat;
mod dialog;
mod field;
mod frames;
mod listing;
mod pips;
mod pixels;
mod qr_code;
mod roster;
mod scrolled;
mod selectors;
pub(super) mod text;
mod tint;

pub(super) use buttons::{Button, Buttons};
pub(super) use chat::{ChatBox, ChatFocus, ChatLog, ChatView};
pub(super) use dialog::Dialog;
pub(super) use field::Field;
pub(super) use frames::{Popup, Surround, panel, panel_rows};
pub(super) use listing::{Footer, Listing, Picked, Selection, scrollbar};
pub(super) use pips::pips;
pub(super) use pixels::{Bitmap, BlockText, Letters, Pixels};
pub(super) use qr_code::QrCode;
pub(super) use roster::{Roster, RosterView, activity_line};
pub(super) use scrolled::Scrolled;
pub(super) use selectors::{Stepper, TabBar, neighbour};
pub(super) use text::Centered;
pub(super) use tint::Tint;
