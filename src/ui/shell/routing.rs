//! Which page each event, answer and destination leads to.

use std::sync::Arc;
use std::time::Instant;

use super::banner::Tone;
use super::{Kind, Layer, Request, Shell};
use crate::protocol::{
    Answer, ChatLine, Command, Event, Notice, NoticeKind, Query, Restart, Room, TableCommand, TableState,
    words,
};
use crate::ui::kit::{Destination, Question, Reply};
use crate::ui::look::Look;
use crate::ui::pages::{
    Account, Confirm, FeedbackForm, History, Leaderboard, NewMatch, Players, Prompt, SettingsPage, Waiting,
    Watch, answers, help, profile,
};
use crate::ui::replay::ReplayPage;
use crate::ui::table::TablePage;

/// A longer answer gets a page instead of the top rows.
const LONGEST_NOTE: usize = 230;
/// So few names are worth keeping at a table, to complete commands with.
const SMALL_CROWD: usize = 32;

impl Shell {
    pub(in crate::ui) fn show(&mut self, event: &Event, now: Instant) {
        self.now = now;
        match event {
            Event::Answer(answer) => return self.reply(Ok(answer)),
            Event::Refused(refusal) => return self.reply(Err(refusal)),
            Event::State(state) if self.table() != Some(state.id) => return self.sit_down(state),
            Event::Left => self.clear_to_lobby(),
            Event::You { player, settings } => {
                (self.world.player, self.world.settings) = (player.clone(), settings.clone());
                self.world.look = Look::new(settings, self.abilities);
            }
            Event::LobbySnapshot(crowd) => self.world.crowd = crowd.clone(),
            Event::Agenda(desk) => self.world.desk = desk.clone(),
            Event::Results(results) => self.world.results.clone_from(results),
            Event::Invite(_) => self.ring(),
            Event::Withdrawn(withdrawn) => {
                self.notes.announce(words::withdrawn(withdrawn, &self.world.player.name), Tone::Plain, now);
            }
            Event::Chat(line) => self.hear(line),
            Event::SeatCodeWanted { name, .. } => {
                self.open(Destination::Prompt(Question::SeatCode(name.clone())))
            }
            Event::Review(reviewed)
                if !self.review_claimed && !self.top_is(|top| top.kind == Kind::Replay) =>
            {
                self.push(Kind::Replay, |cx| ReplayPage::new(reviewed.replay.clone(), cx));
            }
            _ => {}
        }
        let taken_on_top = self.broadcast(event);
        // A crowd's comings and goings redraw only the pages that show them.
        self.changed |= !matches!(event, Event::LobbySnapshot(_) | Event::Chat(_));
        if let Event::Notice(notice) = event {
            self.notice(notice, taken_on_top);
        }
    }

    /// Returns whether the top page changed.
    fn broadcast(&mut self, event: &Event) -> bool {
        let mut changed = false;
        for id in self.stack.iter().map(|layer| layer.id).collect::<Vec<_>>() {
            changed = self.visit(id, |page, cx| page.event(event, cx)).unwrap_or(false);
        }
        self.changed |= changed;
        changed
    }

    fn notice(&mut self, notice: &Notice, already_shown: bool) {
        let tone = match notice.kind {
            NoticeKind::Info | NoticeKind::Presence => Tone::Plain,
            NoticeKind::YourMove | NoticeKind::Announcement => Tone::Loud,
            NoticeKind::Trouble => Tone::Bad,
        };
        if tone == Tone::Loud {
            self.ring();
        }
        if !already_shown {
            self.notes.announce(notice.text.clone(), tone, self.now);
        }
    }

    fn hear(&mut self, line: &ChatLine) {
        let mentioned = self.world.is_mentioned_in(line);
        if line.room == Room::Lobby {
            self.world.chat.push(line, mentioned);
        }
        if mentioned && !line.earlier {
            self.ring();
            if !self.top_is(|top| matches!(top.kind, Kind::Lobby | Kind::Table(_))) {
                self.notes.announce(format!("{}: {}", line.from, line.text), Tone::Plain, self.now);
            }
        }
    }

    fn clear_to_lobby(&mut self) {
        self.stack.retain(|layer| matches!(layer.kind, Kind::Lobby | Kind::Draft));
        self.changed = true;
    }

    fn sit_down(&mut self, state: &Arc<TableState>) {
        let desk = &self.world.desk;
        if !state.solo && state.you.is_some() && (desk.seeking.is_some() || !desk.pending.is_empty()) {
            self.ring();
        }
        // In a rematch the old table takes the new match, and keeps its chat.
        let old = self.stack.iter().find(|layer| matches!(layer.kind, Kind::Table(_))).map(|layer| layer.id);
        let event = Event::State(state.clone());
        let kept = old.filter(|id| self.visit(*id, |page, cx| page.event(&event, cx)) == Some(true));
        let kept = self.stack.extract_if(.., |layer| Some(layer.id) == kept).next();
        self.clear_to_lobby();
        // No news of the crowd comes at a table, and thousands of players must not each keep an old one alive.
        if self.world.crowd.people.len() > SMALL_CROWD {
            self.show(&Event::LobbySnapshot(Arc::default()), self.now);
        }
        self.notes.drop_reply(self.now);
        match kept {
            Some(layer) => self.stack.push(Layer { kind: Kind::Table(state.id), ..layer }),
            None => self.push(Kind::Table(state.id), |cx| TablePage::new(state.clone(), cx)),
        }
    }

    fn reply(&mut self, reply: Reply) {
        self.changed = true;
        let request = self.sent.take();
        let claimed = match &request {
            Some(Request { sender: Some(id), command }) => {
                self.visit(*id, |page, cx| page.reply(command, reply, cx))
            }
            _ => None,
        };
        let (claimed, command) = (claimed.unwrap_or(false), request.map(|request| request.command));
        match (command, reply) {
            (Some(Command::Query(Query::Review { .. })), Ok(_)) => {
                self.review_claimed = claimed;
                if !claimed {
                    self.notes.reply("Going through the moves.".to_owned(), Tone::Plain, self.now);
                }
            }
            _ if claimed => {}
            (Some(Command::Lobby), Ok(_)) if self.table().is_none() => self.clear_to_lobby(),
            (_, Ok(answer)) => self.show_answer(answer),
            (_, Err(refusal)) => self.say(&refusal.message, Tone::Bad),
        }
    }

    fn say(&mut self, text: &str, tone: Tone) {
        if text.chars().count() <= LONGEST_NOTE.min(4 * self.world.columns as usize) {
            self.notes.reply(text.to_owned(), tone, self.now);
        } else {
            self.push(Kind::Other, |_| answers::message(text));
        }
    }

    fn show_answer(&mut self, answer: &Answer) {
        let sheet = match answer {
            Answer::Ok(None) => return,
            Answer::Ok(Some(text)) => return self.say(text, Tone::Plain),
            Answer::Opened { .. } => return self.open(Destination::Waiting),
            Answer::Rules(game) => return self.open(Destination::Rules(*game)),
            Answer::Settings(_) => return self.open(Destination::Settings),
            Answer::Keys(_) | Answer::Blocked(_) => return self.open(Destination::Account),
            Answer::Replay(replay) => {
                return self.push(Kind::Replay, |cx| ReplayPage::new(replay.clone(), cx));
            }
            Answer::Top(leaders) => return self.push(Kind::Other, |_| Leaderboard::rated(leaders)),
            Answer::TopAgainstComputer(all) => {
                return self.push(Kind::Other, |_| Leaderboard::against_computer(all));
            }
            Answer::History { name, matches } => {
                return self.push(Kind::Other, |_| History::new(name, matches));
            }
            Answer::Live(matches) => return self.push(Kind::Other, |_| Watch::new(matches)),
            Answer::Profile(about) => profile::sheet(about, &self.world),
            Answer::Help { topic, admin } => help::commands(topic.as_deref(), *admin),
            Answer::Secret { code, text } => answers::secret(code, text),
            Answer::Who { players, online } => answers::who(players, *online),
            Answer::WhoAmI { player, key, admin } => answers::who_am_i(player, key.as_deref(), *admin),
            Answer::Matches(matches) => answers::matches(matches),
            Answer::Stats(figures) => answers::stats(figures),
            Answer::Sanctions(sanctions) => answers::sanctions(sanctions),
            Answer::Feedback(entries) => answers::feedback(entries),
        };
        self.push(Kind::Other, |_| sheet);
    }

    pub(super) fn open(&mut self, destination: Destination) {
        let at_table = self.table().is_some();
        match destination {
            Destination::Help => {
                let Some(top) = self.stack.last() else { return };
                let hints = top.page.hints(&self.world, self.now);
                let sheet = match top.kind {
                    Kind::Lobby => help::lobby(&hints, &self.world),
                    _ => help::page(&hints, top.page.game()),
                };
                self.push(Kind::Help, |_| sheet);
            }
            Destination::Rules(game) => self.push(Kind::Help, |_| help::rules(game, !at_table)),
            Destination::Settings => self.push(Kind::Other, |_| SettingsPage::new()),
            Destination::NewMatch(game) => self.push(Kind::Other, |cx| NewMatch::new(game, cx.world)),
            Destination::Practice(game) => {
                self.push(Kind::Other, |cx| NewMatch::against_computer(game, cx.world))
            }
            Destination::Invite(game, name) => {
                self.push(Kind::Other, |cx| NewMatch::inviting(game, &name, cx.world))
            }
            Destination::Players(game) => self.push(Kind::Other, |cx| Players::new(game, cx.world)),
            Destination::Account => self.push(Kind::Other, Account::new),
            Destination::Feedback => self.push(Kind::Draft, |_| FeedbackForm::new()),
            Destination::Waiting => self.push(Kind::Other, |_| Waiting),
            Destination::BringFriend => self.push(Kind::Other, |cx| help::bring_friend(cx.world)),
            Destination::Prompt(question) => self.push(Kind::Other, |cx| Prompt::new(question, cx.world)),
            Destination::Confirm { title, text, command } => {
                self.push(Kind::Other, |_| Confirm::new(title, text, command));
            }
        }
    }

    /// Whatever throws a game away asks first, even when it was spelled out.
    pub(super) fn run_typed(&mut self, command: Command) {
        let (title, text) = match command {
            _ if self.table().is_none() => return self.send(None, command),
            Command::Table(TableCommand::Resign) => ("Resign", "Give up this match?"),
            Command::Table(TableCommand::Restart(Restart::Round)) => ("Restart", "Throw this round away?"),
            Command::Table(TableCommand::Restart(Restart::Match)) => ("Restart", "Throw this match away?"),
            _ => return self.send(None, command),
        };
        self.open(Destination::Confirm { title, text: text.to_owned(), command });
    }
}
