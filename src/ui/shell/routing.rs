//! What the shell does with each event and each reply.

use std::sync::Arc;
use std::time::Instant;

use super::toasts::Tone;
use super::{Layer, Request, Shell, Watched};
use crate::protocol::{
    Answer, ChatLine, Command, ErrorCode, Event, Notice, NoticeKind, Query, Restart, Room, StudyCause,
    TableCommand, TableState, words,
};
use crate::ui::damage::Damage;
use crate::ui::page::NameQuestion;
use crate::ui::pages;
use crate::ui::prelude::*;
use crate::ui::replay::{ReplayPage, reviewing};
use crate::ui::study::StudyPage;
use crate::ui::table::TablePage;
use crate::ui::widgets::ChatBox;

/// A longer sentence gets a page instead.
const LONGEST_TOAST: usize = 230;
/// So few names are worth keeping at a table, to complete commands with.
const SMALL_LOBBY: usize = 32;

/// What the player was typing when the pages changed.
enum Typing {
    Chat(ChatBox),
    Page(Layer),
}

fn outlasts_tables(layer: &Layer) -> bool {
    matches!(layer.page.role(), Role::Lobby | Role::Draft)
}

impl Shell {
    pub(in crate::ui) fn show(&mut self, event: &Event, now: Instant) {
        self.now = now;
        self.acting_for = self.table_seating;
        self.world_mut().pass = event.pass_after(self.world.pass);
        if let Event::State(state) = event {
            self.watched = state.you.is_none().then_some(Watched {
                id: state.id,
                is_over: state.outcome.is_some(),
                tournament: state.terms.tournament,
                is_unlisted: state.terms.unlisted,
            });
        }
        if let Event::Answer(Answer::Standings(view)) = event {
            self.world_mut().last_standings = Some(view.standings.card.code);
        }
        let is_expected = match event {
            Event::State(state) if self.table() != Some(state.id) => !self.is_input_behind(),
            _ => self.is_expected || event.is_answer() || matches!(event, Event::Chat(_)),
        };
        if is_expected { self.route(event) } else { self.unasked(|shell| shell.route(event)) }
    }

    fn route(&mut self, event: &Event) {
        let now = self.now;
        let asked = self.sent.as_ref().map(|request| &request.command);
        self.stack.retain(|layer| !layer.page.is_ended_by(event, asked));
        match event {
            Event::Answer(answer) => return self.reply(Ok(answer)),
            Event::Refused(refusal) => return self.reply(Err(refusal)),
            Event::State(state) if self.table() != Some(state.id) => return self.sit_down(state),
            Event::Left { .. } => {
                let typing = self.lift_typing(!self.is_expected);
                self.clear_to_lobby();
                self.broadcast(event);
                return self.put_back(typing);
            }
            Event::LeftStudy { .. } => self.close_study(),
            Event::Study(study, StudyCause::Opened) if self.top_role() != Role::Study => {
                self.close_study();
                self.push(|_| Box::new(StudyPage::new(study.clone())));
            }
            Event::You { player, settings } => {
                let look = Look::new(settings, self.abilities);
                let world = self.world_mut();
                world.player = player.clone();
                world.settings = settings.clone();
                world.look = look;
                // After a change of name, the snapshot may have either name.
                world.own_place = world.lobby.place_among_free_first(&player.name).or(world.own_place);
            }
            Event::LobbySnapshot(lobby) => {
                let world = self.world_mut();
                world.lobby = lobby.clone();
                world.own_place = lobby.place_among_free_first(&world.player.name);
            }
            Event::Agenda(agenda) => self.world_mut().agenda = agenda.clone(),
            Event::Results(results) => self.world_mut().results.clone_from(results),
            Event::Invite(_) => self.ring(),
            Event::Withdrawn(withdrawn) => {
                self.toasts.announce(words::withdrawn(withdrawn, &self.world.player.name), Tone::Plain, now);
            }
            Event::Tournament(standings) => self.toasts.announce(standings.news(), Tone::Plain, now),
            Event::Chat(line) => self.hear(line),
            Event::CodeUsed { news, .. } => self.toasts.announce(news.clone(), Tone::Plain, now),
            Event::PassWanted(wanted) => self.open(Destination::Prompt(Question::Pass(wanted.clone()))),
            Event::Review(reviewed) if !self.review_claimed && self.top_role() != Role::Replay => {
                self.toasts.drop_reply(now);
                if self.is_typing() {
                    let mut page = Box::new(ReplayPage::new(reviewed.replay.clone()));
                    page.event(event, &mut Context::new(&self.world, now));
                    self.postponed = Some(page);
                } else {
                    // A menu that was opened during the wait would still be there after the review.
                    self.dismiss_dialog();
                    self.push(|_| Box::new(ReplayPage::new(reviewed.replay.clone())));
                }
            }
            Event::Reviewing { percent, .. } if !self.review_claimed => {
                self.toasts.reply(reviewing(*percent), Tone::Plain, now);
            }
            Event::Offer { from, kind, .. } if self.is_table_covered() => {
                self.ring();
                let news = format!("{}. Go back to the table to answer.", kind.sentence(from));
                self.toasts.call_to_table(news, now);
            }
            // For the pages alone.
            Event::State(_) | Event::Hint { .. } | Event::Suggestion(_) | Event::Notice(_) => {}
            Event::Reviewing { .. } | Event::Review(_) | Event::Pass { .. } => {}
            Event::Study(..) | Event::Advice(_) | Event::LessonOffer { .. } => {}
            // The shell was made from the welcome, and a table's state holds its offer and its outcome.
            Event::Welcome(_) | Event::Offer { .. } | Event::Over { .. } => {}
        }
        let taken_on_top = self.broadcast(event);
        // These two are frequent, so they are rendered only for a page that shows them.
        if !matches!(event, Event::LobbySnapshot(_) | Event::Chat(_)) {
            self.damage = Damage::WHOLE;
        }
        if let Event::Notice(notice) = event {
            self.notice(notice, taken_on_top);
        }
    }

    /// Returns whether the top page changed.
    fn broadcast(&mut self, event: &Event) -> bool {
        let mut damage = None;
        for id in self.stack.iter().map(|layer| layer.id).collect::<Vec<_>>() {
            damage = self.visit(id, |page, cx| page.event(event, cx).then_some(cx.damage)).flatten();
        }
        self.damage |= damage.unwrap_or(Damage::NONE);
        damage.is_some()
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
        if notice.kind == NoticeKind::YourMove {
            self.announced = notice.match_id;
            self.toasts.announce(format!("{} Ctrl-G goes there.", notice.text), tone, self.now);
        } else if let Some(code) = notice.paused {
            // The tournament's page names a key for that, and not the reason.
            let way = if already_shown { String::new() } else { format!(" To go on: /join {code}") };
            self.toasts.announce(format!("{}{way}", notice.text), tone, self.now);
        } else if !already_shown {
            self.toasts.announce(notice.text.clone(), tone, self.now);
        }
    }

    fn hear(&mut self, line: &ChatLine) {
        let mentioned = self.world.is_mentioned_in(line);
        if line.room == Room::Lobby {
            self.world_mut().chat.push(line, mentioned);
        }
        if line.earlier {
            return;
        }
        if mentioned {
            self.ring();
        }
        let is_from_opponent = line.room == Room::Table
            && line.from != self.world.player.name
            && self.watched.is_none_or(|watched| watched.is_over);
        if (mentioned || is_from_opponent) && !matches!(self.top_role(), Role::Lobby | Role::Table(_)) {
            self.damage = Damage::WHOLE;
            self.toasts.announce(format!("{}: {}", line.from, line.text), Tone::Plain, self.now);
        }
    }

    /// Another page, such as the match's review, lies over the table.
    pub(super) fn is_table_covered(&self) -> bool {
        self.table().is_some() && !matches!(self.top_role(), Role::Table(_))
    }

    fn clear_to_lobby(&mut self) {
        self.stack.retain(outlasts_tables);
        self.damage = Damage::WHOLE;
    }

    /// Takes the text field that has the keyboard off the stack, so that the pages can change under it.
    fn lift_typing(&mut self, is_unasked: bool) -> Option<Typing> {
        let top = self.stack.last_mut().filter(|top| is_unasked && top.page.has_text_field())?;
        match top.page.give_up_chat(&self.world) {
            Some(chat) => Some(Typing::Chat(chat)),
            None => self.stack.pop().map(Typing::Page),
        }
    }

    fn put_back(&mut self, typing: Option<Typing>) {
        match typing {
            Some(Typing::Page(layer)) => self.stack.push(layer),
            Some(Typing::Chat(chat)) => {
                if let Some(top) = self.stack.last_mut() {
                    top.page.take_over_chat(chat);
                }
            }
            None => {}
        }
    }

    fn close_study(&mut self) {
        self.stack.retain(|layer| layer.page.role() != Role::Study);
    }

    fn sit_down(&mut self, state: &Arc<TableState>) {
        let is_unasked = self.is_input_behind();
        if !is_unasked {
            self.surprise.clear();
        }
        let typing = self.lift_typing(is_unasked);
        self.postponed = None;
        if !state.solo && state.you.is_some() && self.world.agenda.is_waiting() {
            self.ring();
        }
        // In a rematch the old table takes the new match, and keeps its chat.
        let old = self.stack.iter().find(|it| matches!(it.page.role(), Role::Table(_))).map(|layer| layer.id);
        let event = Event::State(state.clone());
        let kept = old.filter(|id| self.visit(*id, |page, cx| page.event(&event, cx)) == Some(true));
        let kept = self.stack.extract_if(.., |layer| Some(layer.id) == kept).next();
        self.clear_to_lobby();
        // No snapshot of the lobby comes at a table, and thousands of players must not each keep an old one alive.
        if self.world.lobby.people.len() > SMALL_LOBBY {
            self.route(&Event::LobbySnapshot(Arc::default()));
        }
        self.toasts.make_way_for_table(self.now);
        match kept {
            Some(layer) => self.stack.push(layer),
            None => self.push(|cx| Box::new(TablePage::new(state.clone(), cx))),
        }
        let is_covered = matches!(typing, Some(Typing::Page(_)));
        if typing.is_some() && state.you.is_some() {
            self.ring();
            let way = if is_covered { self.world.way_to_covered_board() } else { self.world.way_to_board() };
            let news = format!("Your match has started. {way}.");
            self.toasts.reply(news, Tone::Plain, self.now);
        }
        self.put_back(typing);
        if is_covered {
            self.visit(self.top_id(), |page, cx| page.event(&event, cx));
        }
        if state.you.is_some() && !self.world.played.contains(&state.terms.game) {
            self.world_mut().played.push(state.terms.game);
        }
    }

    fn reply(&mut self, reply: Reply) {
        self.damage = Damage::WHOLE;
        self.is_expected = true;
        let request = self.sent.take();
        let claimed = match &request {
            Some(Request { sender: Some(id), command, .. }) => {
                self.visit(*id, |page, cx| page.reply(command, reply, cx))
            }
            _ => None,
        };
        let has_page_closed =
            claimed.is_none() && request.as_ref().is_some_and(|request| request.sender.is_some());
        let claimed = claimed.unwrap_or(false);
        let command = request.map(|request| request.command);
        match (command, reply) {
            (Some(Command::Query(Query::Review { .. })), Ok(_)) => {
                self.review_claimed = claimed;
                if !claimed {
                    self.toasts.reply(reviewing(0), Tone::Plain, self.now);
                }
            }
            _ if claimed => {}
            // A new table has closed the page that asked, so its request no longer means anything to the player.
            (_, Err(refusal)) if refusal.code == ErrorCode::Stale && has_page_closed => {}
            (Some(command), Err(refusal)) if let Some(question) = NameQuestion::after(&command, refusal) => {
                // "You are now ann." must not stand above the news that ann has entered already.
                self.toasts.drop_reply(self.now);
                self.open(Destination::NamePrompt(question));
            }
            (Some(Command::Lobby), Ok(_)) if self.table().is_none() => self.clear_to_lobby(),
            (_, Ok(Answer::Ok(None))) => {}
            (_, Ok(Answer::Ok(Some(text)))) => self.say(text, Tone::Plain),
            (_, Ok(answer)) => {
                let at_table = self.table().is_some();
                self.push(|cx| pages::for_answer(answer, at_table, cx));
            }
            (_, Err(refusal)) => self.say(&refusal.message, Tone::Bad),
        }
        if let Ok(Answer::Enrolment(enrolment)) = reply {
            self.ask_entrant_for_name(&enrolment.view);
        }
    }

    fn say(&mut self, text: &str, tone: Tone) {
        if text.chars().count() <= LONGEST_TOAST.min(4 * usize::from(self.world.window.width)) {
            self.toasts.reply(text.to_owned(), tone, self.now);
        } else {
            self.push(|_| pages::message(text));
        }
    }

    /// Whatever throws a game away asks first, even when it was spelled out.
    pub(super) fn run_typed(&mut self, command: Command) {
        let (act, named) = match &command {
            Command::Table(act) if self.table().is_some() && self.top_role() != Role::Study => (act, None),
            Command::Aimed(aim, act) => (act, aim.match_id),
            Command::Query(Query::Rules(None)) => {
                let shown = self.stack.iter().rev().find_map(|layer| layer.page.game());
                return self.open(Destination::Rules(shown.unwrap_or(self.world.game())));
            }
            _ => return self.send(None, command),
        };
        let which = named.map_or("this match".to_owned(), |id| format!("match {id}"));
        let (title, text) = match act {
            TableCommand::Resign => ("Resign", format!("Give up {which}?")),
            TableCommand::Abort => ("Abort", format!("Cancel {which}? It will not count.")),
            TableCommand::Restart(Restart::Round) => ("Restart", format!("Throw away a round of {which}?")),
            TableCommand::Restart(Restart::Match) => ("Restart", format!("Throw away {which}?")),
            _ => return self.send(None, command),
        };
        self.open(Destination::Confirm { title, text, command });
    }
}
