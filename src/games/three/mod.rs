//! Three of a Kind: discard, draw, and be the first to hold three cards of one rank.

mod about;
mod belief;
mod card;
mod coach;
mod engine;
mod levels;
mod odds;
mod rules;
mod view;
mod words;

#[cfg(test)]
mod tests;

pub use card::{Card, Rank, Suit};
pub(super) use rules::Table;
pub use rules::{Action, Hand, Move, Source};
pub use view::View;
