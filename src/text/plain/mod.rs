//! Events as sentences that read well aloud: no columns, no pictures, and nothing said twice.

/// Adds one line to a [`Speech`].
macro_rules! say {
    ($speech:expr, $($format:tt)+) => {
        $speech.line(format_args!($($format)+))
    };
}

mod answers;
mod document;
mod help;
mod ladder;
mod records;
pub(super) mod replay;
mod study;
mod table;
mod tournaments;

use std::fmt::{self, Write};

use self::table::Commentary;
use crate::games::GameKind;
use crate::protocol::{
    Address, Answer, Cause, ChatLine, Command, Event, GivenPass, Invitation, MatchSummary, Name, Notice,
    NoticeKind, Pass, PassWanted, Room, Study, TableCommand, TournamentCode, TournamentCommand, Welcome,
    words,
};

const IF_ENTERED_BEFORE: &str = "If you have entered this tournament before, type resume and your pass.\n\
                                 If you have lost your pass, ask the organiser for a code, and type join and that code.";

/// Lines of text, each ending in `\n`.
#[derive(Default)]
pub(super) struct Speech(String);

impl Speech {
    fn line(&mut self, line: impl fmt::Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.0, "{line}");
    }

    fn lines(&mut self, lines: impl IntoIterator<Item: fmt::Display>) {
        lines.into_iter().for_each(|line| self.line(line));
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

/// Remembers what this player has been told.
#[derive(Default)]
pub(super) struct Narrator {
    study: Option<Study>,
    /// Unknown in a session that is a single query.
    you: Option<Name>,
    /// The server's address, from the welcome.
    address: Option<Address>,
    /// A guest's pass.
    pass: Option<Pass>,
    /// The guest has given their pass, or has heard it since they last typed a command.
    knows_pass: bool,
    /// The guest has been told how to come back at the start of a match.
    was_reminded_at_table: bool,
    table: Commentary,
    opening: Opening,
    /// The latest command was `restart`, so a match that ends now is only making way for the next.
    restarting: bool,
}

/// What the SSH command came for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Opening {
    #[default]
    Lobby,
    Match,
    /// To enter a tournament.
    Entry,
    /// Something that is done once it is answered, although the session goes on.
    OneOff,
}

impl Narrator {
    pub(super) fn opens_with(&mut self, command: &Command) {
        self.opening = match command {
            Command::Lobby => Opening::Lobby,
            Command::Join(code) if TournamentCode::parse(code).is_some() => Opening::Entry,
            // Its organiser stays to hear who enters.
            Command::Tournament(TournamentCommand::Create(_)) => Opening::Match,
            Command::Account(_) | Command::Tournament(_) | Command::Say(_) | Command::Feedback(_) => {
                Opening::OneOff
            }
            _ => Opening::Match,
        };
    }

    pub(super) fn hear(&mut self, command: &Command) {
        self.knows_pass = false;
        self.restarting = matches!(command, Command::Table(TableCommand::Restart(_)));
    }

    /// `cause` stands in for a state's own.
    pub(super) fn tell(&mut self, event: &Event, cause: Cause) -> Speech {
        let mut speech = Speech::default();
        let out = &mut speech;
        match event {
            Event::Welcome(welcome) => self.welcome(out, welcome),
            Event::Answer(Answer::Rules(game)) if self.table.is_seated() => help::rules(out, *game),
            Event::Answer(Answer::Help { topic: None, .. }) if let Some(study) = &self.study => {
                help::in_study(out, study)
            }
            Event::Answer(Answer::Help { topic: None, .. }) if let Some(game) = self.table.game() => {
                help::at_table(out, game)
            }
            Event::Answer(Answer::Help { topic: None, offered }) if self.address.is_some() => {
                help::in_lobby(out, *offered)
            }
            Event::Answer(answer) => {
                answers::answer(out, answer);
                if std::mem::take(&mut self.opening) == Opening::OneOff {
                    out.line("Type another command, or quit.");
                }
            }
            Event::Refused(refusal) => {
                self.restarting = false;
                out.line(refusal);
            }
            Event::You { player, .. } => self.you = Some(player.name.clone()),
            Event::LobbySnapshot(_) | Event::Agenda(_) => {}
            Event::Results(ended) => results(out, ended),
            Event::Invite(invitation) => invited(out, invitation),
            Event::Withdrawn(withdrawn) => {
                out.line(words::withdrawn(withdrawn, self.you.as_ref().unwrap_or(&withdrawn.to)));
            }
            Event::Chat(line) => self.chat(out, line),
            Event::Notice(notice) if notice.kind == NoticeKind::Announcement => {
                say!(out, "Announcement: {}", notice.text);
            }
            Event::Notice(Notice { kind: NoticeKind::YourMove, text, match_id: Some(id), .. }) => {
                say!(out, "{text} To play: resume {id}");
            }
            Event::Notice(Notice { text, paused: Some(code), .. }) => {
                say!(out, "{text} To go on: join {code}")
            }
            Event::Notice(notice) => out.line(&notice.text),
            Event::CodeUsed { news, .. } => out.line(news),
            Event::Tournament(standings) => tournaments::news(out, standings),
            Event::State(state) => {
                self.study.take_if(|_| state.outcome.is_none() || cause == Cause::Arrived);
                self.restarting &= cause == Cause::Update;
                self.table.state(out, state, cause);
            }
            Event::Over { outcome, .. } if self.restarting => {
                if outcome.counted {
                    out.line("The match that you gave up counts as a loss.");
                }
            }
            Event::Offer { from, kind, .. } => {
                say!(out, "{}. Type {} to accept, or decline-offer.", kind.sentence(from), kind.command());
            }
            Event::Over { id, terms, seats, outcome, .. } => self.table.over(out, *id, terms, seats, outcome),
            Event::Suggestion(_) if self.restarting => {}
            Event::Suggestion(suggestion) => ladder::suggestion(out, suggestion),
            Event::LessonOffer { .. } if self.restarting => {}
            Event::LessonOffer { lesson, cause, .. } => study::lesson_offer(out, lesson, cause.as_deref()),
            Event::Study(it, cause) => study::study(out, self.study.insert(it.clone()), *cause),
            Event::Advice(advice) => study::advice(out, advice, self.study.as_ref()),
            Event::LeftStudy { at_table: true } => {
                self.study = None;
                out.line("You are back at the finished match.");
            }
            Event::Left { for_study: true } => self.table.leave(),
            Event::Left { for_study: false } | Event::LeftStudy { .. } => {
                self.study = None;
                self.table.leave();
                out.line("You are in the lobby.");
            }
            Event::PassWanted(PassWanted::Seat { name, .. }) => {
                say!(out, "The seat of {name} is empty. If it is yours, type resume and your pass.");
            }
            Event::PassWanted(PassWanted::Tournament(code)) => {
                out.line(IF_ENTERED_BEFORE);
                say!(out, "If you are new to it, type again: join {code}");
            }
            Event::PassWanted(PassWanted::ClosedTournament(code)) => {
                out.line(IF_ENTERED_BEFORE);
                say!(out, "Nobody new can enter it now. To hear the scores, type: standings {code}");
            }
            Event::Pass { name, .. } => self.you = Some(name.clone()),
            Event::Hint { hint, .. } => say!(out, "Hint: {} {}.", hint.play, hint.why),
            Event::Reviewing { percent, .. } => say!(out, "Reviewing: {percent}% done."),
            Event::Review(reviewed) => replay::review(out, reviewed),
        }
        self.remind_of_pass(out, event);
        speech
    }

    /// Tells a guest how to come back: in the welcome, as their first match with a person starts, and as they enter a
    /// tournament. The line takes long to hear, so it is not repeated for every match.
    fn remind_of_pass(&mut self, out: &mut Speech, event: &Event) {
        self.pass = event.pass_after(self.pass);
        let is_due = match event {
            Event::Welcome(welcome) => {
                self.knows_pass = welcome.given_pass.is_some();
                // Entering will say it. A guest who has entered before must not first hear a new pass.
                self.opening != Opening::Entry
            }
            Event::Answer(Answer::Enrolment(_)) => true,
            // Entering has said it, and a tournament's first move cannot wait while it is read out again.
            Event::State(state) if state.terms.tournament.is_some() => false,
            Event::State(state)
                if state.is_seated()
                    && !state.solo
                    && state.outcome.is_none()
                    && !super::awaits_toss(state) =>
            {
                !std::mem::replace(&mut self.was_reminded_at_table, true)
            }
            _ => false,
        };
        if let Some((pass, address)) =
            self.pass.zip(self.address.as_ref()).filter(|_| is_due && !self.knows_pass)
        {
            self.knows_pass = true;
            say!(out, "If you leave or lose your connection, come back with: {}", pass.way_back(address));
        }
    }

    /// Like [`tell`](Self::tell), for a match at whose table the player does not sit.
    pub(super) fn tell_elsewhere(&mut self, event: &Event, cause: Cause) -> Speech {
        let mut speech = Speech::default();
        match event {
            Event::State(state) => table::elsewhere(&mut speech, state, cause),
            _ => speech = words::elsewhere(event).map(|notice| self.tell(&notice, cause)).unwrap_or_default(),
        }
        speech
    }

    fn welcome(&mut self, out: &mut Speech, welcome: &Welcome) {
        let Welcome { player, address, .. } = welcome;
        self.you = Some(player.name.clone());
        self.address = Some(address.clone());
        if welcome.given_pass == Some(GivenPass::InCommand) {
            return out.lines(&welcome.message);
        }
        let is_new_guest = player.id.is_guest() && welcome.given_pass.is_none();
        let back = if welcome.first_visit || is_new_guest { "" } else { " back" };
        say!(out, "Welcome{back} to Parlor, {}.", player.name);
        match &welcome.note {
            Some(note) => out.line(note.to_string()),
            None if welcome.first_visit && !player.id.is_guest() => {
                out.line("That name is now yours. To change it, type name and a new one.");
            }
            None => {}
        }
        if let Some(message) = &welcome.message {
            out.line(message);
        }
        if player.name.is_guest() && welcome.note.is_none() {
            out.line("To choose the name that others see, type name and a new one.");
        }
        if self.opening != Opening::Lobby {
            return;
        }
        if is_new_guest {
            out.line("You are a guest. Type pass to learn how to come back, or how to get a rating with ssh-keygen -t ed25519.");
        }
        match welcome.online.saturating_sub(1) {
            _ if address.is_local => {}
            0 if welcome.guests_allowed => {
                let place = if address.loopback { " on this machine" } else { "" };
                say!(
                    out,
                    "Nobody else is here. A second player{place} can join with: {}",
                    address.url("").map_or(address.line_as("guest"), |url| format!(
                        "{url} or {}",
                        address.line_as("guest")
                    ))
                );
            }
            0 => out.line("Nobody else is here."),
            1 => out.line("1 other player is here. Type who for their name."),
            others => say!(out, "{others} other players are here. Type who to list them."),
        }
        let games = words::list(GameKind::ALL.iter().copied().map(|game| format!("play {game}")), "or");
        say!(
            out,
            "To play the computer, type {games}. Add easy to start at level 1. For everything else, type help."
        );
        out.line("To learn, type lessons, or puzzle daily.");
    }

    fn chat(&self, out: &mut Speech, line: &ChatLine) {
        if line.earlier || (line.room == Room::Lobby && self.table.is_seated()) {
            return;
        }
        let watching = if line.room == Room::Spectators { ", watching," } else { "" };
        let aside = format!("{}{watching}", words::guest_mark(line.sender, &line.from));
        let is_own = self.you.as_ref() == Some(&line.from);
        if line.is_achievement {
            if !is_own {
                say!(out, "{} {}.", line.from, line.text);
            }
        } else if is_own {
            say!(out, "You say: {}", line.text);
        } else {
            say!(out, "{}{aside} says: {}", line.from, line.text);
        }
    }
}

fn invited(out: &mut Speech, invitation: &Invitation) {
    let Invitation { sender, from, .. } = invitation;
    say!(
        out,
        "{from}{} invites you to {}. Type accept {from}, or decline {from}.",
        words::guest_mark(*sender, from),
        words::invitation_terms(invitation)
    );
}

fn results(out: &mut Speech, results: &[MatchSummary]) {
    if !results.is_empty() {
        say!(out, "You may have missed {}:", words::count(results.len(), "result"));
        out.lines(results.iter().map(records::summary));
    }
}
