//! A question that is put to a player before a command that cannot be undone.

use super::{AccountCommand, Aim, Command, Help, MatchId, Name, StudyCommand, TableCommand};

#[derive(Clone, Debug)]
pub(crate) struct Confirmation {
    pub(crate) question: String,
    /// What the player must know to answer it.
    pub(crate) detail: String,
    pub(crate) if_yes: Command,
    /// What they are told if they say no.
    pub(crate) if_no: &'static str,
}

impl Confirmation {
    /// Before a person's first help in a match.
    pub(crate) fn of_help(id: MatchId, help: Help) -> Self {
        Self {
            question: help.question(),
            detail: Help::WARNING.to_owned(),
            if_yes: Command::Aimed(Aim { match_id: Some(id), ply: None }, TableCommand::TakeHelp(help)),
            if_no: "You play on without help.",
        }
    }

    /// Before a solution that has this cost.
    pub(crate) fn of_solution(cost: &str) -> Self {
        Self {
            question: "Show the solution?".to_owned(),
            detail: cost.to_owned(),
            if_yes: StudyCommand::SolutionAtAnyCost.into(),
            if_no: "The solution stays hidden.",
        }
    }

    /// Before a browser is linked to an account. On a shared computer, the guest that it holds may be somebody else.
    pub(crate) fn of_link(code: &str, guest: &Name) -> Self {
        Self {
            question: "Link this browser?".to_owned(),
            detail: format!(
                "Somebody has played in this browser as the guest {guest}. Was that you? If so, their matches and \
                 progress move to your account. If not, choose Options and Sign out, and then type the code again."
            ),
            if_yes: AccountCommand::LinkWithGuest(code.to_owned()).into(),
            if_no: "This browser is not linked.",
        }
    }
}
