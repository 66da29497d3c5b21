//! The browser page's server side, with a plain WebSocket client. tests/browser drives the page itself.

mod downloads;
mod guards;
mod signing_in;
pub(crate) mod tab;
