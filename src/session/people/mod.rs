//! Players as people: their accounts, what they say, and how admins deal with them.

mod account;
pub(crate) mod chat;
mod moderation;
mod reporting;
mod sanctions;

pub(crate) use self::account::{Accounts, end_sessions_of};
pub(crate) use self::moderation::{MemberList, Moderation};
pub(crate) use self::reporting::RecentChat;
pub(crate) use self::sanctions::refusal_under;
