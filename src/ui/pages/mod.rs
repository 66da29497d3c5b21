//! Every page but the lobby, the table and the replay.

mod account;
pub(super) mod answers;
mod confirm;
mod feedback;
mod frame;
pub(super) mod help;
mod history;
mod leaders;
mod new_match;
mod players;
pub(super) mod profile;
mod prompt;
mod settings;
mod sheet;
pub(super) mod summary;
mod waiting;
mod watch;

pub(super) use account::Account;
pub(super) use confirm::Confirm;
pub(super) use feedback::FeedbackForm;
pub(super) use history::History;
pub(super) use leaders::Leaderboard;
pub(super) use new_match::NewMatch;
pub(super) use players::Players;
pub(super) use prompt::Prompt;
pub(super) use settings::SettingsPage;
pub(super) use waiting::Waiting;
pub(super) use watch::Watch;
