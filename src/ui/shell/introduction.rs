//! Asks a guest with no name for one, once. A browser gives no name, so its visitor is asked when they are first about to
//! meet people. Over SSH a guest may have left it out on purpose, and is asked only for a tournament's list of players.

use super::{Request, Shell};
use crate::protocol::{Command, Entrance, SignInNote, StandingsView, TournamentCode, TournamentStatus};
use crate::ui::page::{NameQuestion, Reload};
use crate::ui::prelude::*;

#[derive(Default)]
pub(super) enum Introduction {
    #[default]
    NotAsked,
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
        let mut request = self.outbox.pop_front()?;
        let is_nameless =
            self.world.welcome.entrance == Entrance::Browser && self.world.player.name.is_guest();
        if !(is_nameless
            && matches!(self.introduction, Introduction::NotAsked)
            && request.command.meets_people())
        {
            return Some(request);
        }
        let top = self.top_id();
        self.open(Destination::NamePrompt(NameQuestion::First { occasion: request.occasion.take() }));
        if self.top_id() == top {
            return Some(request);
        }
        self.introduction = Introduction::Asking { dialog: self.top_id(), request: Box::new(request) };
        None
    }

    /// Asks a guest who has just entered a tournament, unless their match may open at once.
    pub(super) fn ask_entrant_for_name(&mut self, view: &StandingsView) {
        let card = &view.standings.card;
        // A pass in place of a name has taken them back in, so a request to enter need not wait any longer.
        if let Introduction::Asking { request, .. } = &self.introduction
            && matches!(&request.command, Command::Join(code) if TournamentCode::parse(code) == Some(card.code))
        {
            self.introduction = Introduction::Done;
        }
        let Some(own) = view.you.map(|row| &view.standings.players[row]) else { return };
        let has_time =
            card.status == TournamentStatus::Open || (card.rounds.is_some() && own.in_match.is_none());
        if own.name.is_guest() && has_time && matches!(self.introduction, Introduction::NotAsked) {
            self.introduction = Introduction::Done;
            let why_numbered = match &self.world.welcome.note {
                Some(SignInNote::OtherName(why)) => why,
                _ => "",
            };
            let occasion = format!("You have entered {}. {why_numbered}", card.plan.title());
            self.open(Destination::NamePrompt(NameQuestion::First { occasion: Some(occasion) }));
        }
    }

    /// Carries out the command of the link that was followed, as if the player had typed it.
    pub(in crate::ui) fn follow_link(&mut self, command: Command, occasion: Option<String>) {
        self.outbox.push_back(Request { sender: None, command, seating: self.acting_for, occasion });
    }

    /// The path of a link that leads back here. `None` while the link that was followed is still needed.
    pub(in crate::ui) fn path(&self) -> Option<String> {
        if matches!(self.introduction, Introduction::Asking { .. }) || !self.outbox.is_empty() {
            return None;
        }
        let mut above_table =
            self.stack.iter().rev().take_while(|layer| !matches!(layer.page.role(), Role::Table(_)));
        match above_table.find_map(|layer| layer.page.on_reload()) {
            Some(Reload::FollowedLink) => None,
            Some(Reload::Path(path)) => Some(path),
            // A player is taken back to their own match or tournament without a link.
            None => Some(self.path_of_watched_match().unwrap_or_else(|| "/".to_owned())),
        }
    }

    /// Where the match's own link would not work, its tournament's stands in.
    fn path_of_watched_match(&self) -> Option<String> {
        let watched = self.watched.filter(|watched| self.table() == Some(watched.id))?;
        match self.world.known_tournament(watched.tournament) {
            Some(code) if watched.is_over || watched.is_unlisted => Some(format!("/standings/{code}")),
            _ => (!watched.is_over).then(|| format!("/watch/{}", watched.id)),
        }
    }
}
