//! A browser's visitor comes with no name. They are asked for one when they are first about to meet people.

use super::{Request, Shell};
use crate::protocol::{Command, Entrance, Invitation, words};
use crate::ui::prelude::*;

#[derive(Default)]
pub(super) enum Introduction {
    #[default]
    NotAsked,
    /// Not asked yet, and the link that was followed leads to this open table.
    Invited(Box<Invitation>),
    /// The request waits until the dialog with this id has closed, with a name or without.
    Asking {
        dialog: u32,
        request: Box<Request>,
    },
    Done,
}

impl Shell {
    /// The next request that may go to the session.
    pub(super) fn next_request(&mut self) -> Option<Request> {
        if let Introduction::Asking { dialog, .. } = self.introduction
            && self.stack.iter().all(|layer| layer.id != dialog)
            && let Introduction::Asking { request, .. } =
                std::mem::replace(&mut self.introduction, Introduction::Done)
        {
            return Some(*request);
        }
        let request = self.outbox.pop_front()?;
        let is_nameless =
            self.world.welcome.entrance == Entrance::Browser && self.world.player.name.is_guest();
        if !(is_nameless
            && matches!(self.introduction, Introduction::NotAsked | Introduction::Invited(_))
            && request.command.meets_people())
        {
            return Some(request);
        }
        let top = self.top_id();
        let occasion = match &self.introduction {
            Introduction::Invited(it) => {
                let mark = words::guest_mark(it.sender, &it.from);
                Some(format!("{}{mark} invites you to {}.", it.from, words::terms_for(&it.terms, it.seats)))
            }
            _ => matches!(request.command, Command::Join(_)).then(|| "You are invited to play.".to_owned()),
        };
        self.open(Destination::Prompt(Question::FirstName { occasion }));
        if self.top_id() == top {
            return Some(request);
        }
        self.introduction = Introduction::Asking { dialog: self.top_id(), request: Box::new(request) };
        None
    }

    /// Carries out the command of the link that was followed, as if the player had typed it.
    pub(in crate::ui) fn follow_link(&mut self, command: Command, invitation: Option<Invitation>) {
        if let Some(invitation) = invitation {
            self.introduction = Introduction::Invited(Box::new(invitation));
        }
        self.send(None, command);
    }

    /// The path of a link that leads back here. `None` while the link that was followed is still needed.
    pub(in crate::ui) fn path(&self) -> Option<String> {
        if !self.outbox.is_empty() || matches!(self.introduction, Introduction::Asking { .. }) {
            return None;
        }
        // A player is taken back to their own match without a link.
        Some(
            self.watched
                .filter(|id| self.table() == Some(*id))
                .map_or("/".to_owned(), |id| format!("/watch/{id}")),
        )
    }
}
