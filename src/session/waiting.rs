//! `status` and `wait`: what waits for a player, told at once or as soon as there is something.

use super::User;
use crate::learning::Day;
use crate::protocol::{Answer, PlayerStatus, Refusal, SanctionKind, WaitFor};

pub(super) async fn status(user: &User) -> Result<PlayerStatus, Refusal> {
    let me = user.id();
    let waiting = user.services.lobby.read(move |lobby| lobby.waiting_for(me)).await?;
    Ok(PlayerStatus::new(waiting, &user.identity.player.learner, Day::today()))
}

/// The answer to `wait` inside a session, where waiting would stop everything else.
pub(super) fn shell_line(user: &User, wanted: WaitFor) -> Answer {
    let command = if wanted == WaitFor::SomethingNew { "wait --new" } else { "wait" };
    let line = user.server_address().line_piping(command);
    Answer::saying(format!("Here you are told of each move as it comes. To wait from a shell, run: {line}"))
}

/// A session whose SSH command was `wait`. It is not in the lobby, so its player is not present, and it sleeps
/// until the lobby answers.
pub(super) struct Waiter {
    pub(super) user: User,
    pub(super) wanted: WaitFor,
}

impl Waiter {
    pub(super) async fn wait(self) -> Result<PlayerStatus, Refusal> {
        let Self { mut user, wanted } = self;
        let lobby = user.services.lobby.clone();
        // This lets go of the name that was reserved for the session at its sign-in.
        user.lobby = lobby.membership();
        let waiting = lobby.wait(user.id(), wanted).await?;
        // Hours may have passed, in which the player was banned or solved a puzzle.
        user.check_sanction(SanctionKind::Ban)?;
        let learner = user.services.store.learner(user.id()).await?;
        Ok(PlayerStatus::new(waiting, &learner, Day::today()))
    }
}
