//! Dialogs that ask for one line, and keep it if it is refused.

mod dialog;
mod name;
mod question;

pub(super) use self::name::NamePrompt;
pub(super) use self::question::Prompt;

const NAME_RULE: &str = "Use 2 to 15 characters, with - in place of a space.";
