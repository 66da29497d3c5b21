//! Players as people: their accounts, passes and names, what they say, and how admins deal with them.

mod account;
mod blocking;
pub(super) mod browsers;
pub(crate) mod chat;
mod moderation;
mod names;
pub(crate) mod passes;
mod reporting;
mod sanctioning;
mod sanctions;

pub(crate) use self::account::{Accounts, end_sessions_of};
pub(crate) use self::moderation::{MemberList, Moderation};
pub(crate) use self::reporting::RecentChat;
pub(crate) use self::sanctions::{Visitor, refusal_under};
