//! Every page but the lobby, the table and the replay, and which answer or destination opens each.

mod account;
mod confirm;
mod document;
mod feedback;
mod forms;
mod frame;
mod help;
mod history;
mod leaders;
mod lessons;
mod levels;
mod new_match;
mod players;
mod profile;
mod prompt;
mod section;
mod settings;
pub(super) mod summary;
mod terms;
mod text_page;
mod tournament;
mod waiting;
mod watch;

use std::time::Instant;

use self::new_match::NewMatch;
use self::text_page::{Section, TextPage};
use super::prelude::*;
use super::replay::ReplayPage;
use crate::protocol::document as documents;
use crate::protocol::{Aim, Answer, Command, Help, TableCommand};

/// The page that shows an answer which no open page has taken.
pub(super) fn for_answer(answer: &Answer, at_table: bool, cx: &mut Context) -> Box<dyn Page> {
    let read = |it| -> Box<dyn Page> { Box::new(document::page(it)) };
    match answer {
        Answer::Secret { code, text } => {
            let page = document::page(documents::secret(code, text));
            Box::new(page.with_note("On the full screen, press / before a command."))
        }
        Answer::Pass(instructions) => read(documents::pass(instructions)),
        Answer::ExportLine(line) => read(documents::export(line)),
        Answer::Who { players, online } => read(documents::who(players, *online)),
        Answer::WhoAmI { player, key, admin } => read(documents::who_am_i(player, key.as_deref(), *admin)),
        Answer::Matches(matches) => read(documents::own_matches(matches)),
        Answer::Challenges(listed) => read(documents::challenges(listed)),
        Answer::Stats(figures) => read(documents::stats(figures)),
        Answer::Reports(reports) => read(documents::reports(reports)),
        Answer::Whois(whois) => read(documents::whois(whois)),
        Answer::Members(members) => read(documents::members(members)),
        Answer::Sanctions(sanctions) => read(documents::sanctions(sanctions)),
        Answer::Feedback(entries) => read(documents::feedback(entries)),
        Answer::Help { topic, admin } => {
            let page = document::page(documents::help(topic.as_deref(), *admin, at_table));
            Box::new(
                page.with_note("Type / and then a command. Tab completes it, and help COMMAND says more."),
            )
        }

        Answer::Ok(text) => message(text.as_deref().unwrap_or_default()),
        Answer::Opened { .. } => open(Destination::Waiting, at_table, cx),
        Answer::Rules(game) => open(Destination::Rules(*game), at_table, cx),
        Answer::Settings(_) => open(Destination::Settings, at_table, cx),
        Answer::Keys(_) | Answer::Blocked(_) => open(Destination::Account, at_table, cx),
        Answer::Replay(replay) => Box::new(ReplayPage::new(replay.clone())),
        Answer::Top(leaders) => Box::new(leaders::Leaderboard::by_rating(leaders)),
        Answer::TopAgainstComputer(leaders) => Box::new(leaders::Leaderboard::by_level(leaders)),
        Answer::Lessons { game, .. } => Box::new(lessons::Lessons::new(*game, cx.world)),
        Answer::Levels(ladder) => Box::new(levels::Levels::new(ladder)),
        Answer::History { name, matches } => Box::new(history::History::new(name, matches)),
        Answer::Live { matches, .. } => Box::new(watch::Watch::new(matches)),
        Answer::Profile(about) => Box::new(profile::page(about, cx.world)),
        Answer::Tournaments(cards) => Box::new(tournament::TournamentList::new(cards)),
        Answer::Standings(view) => Box::new(tournament::StandingsPage::new(view, cx.now)),
        Answer::Enrolment(enrolment) => Box::new(tournament::StandingsPage::new(&enrolment.view, cx.now)),
        Answer::ConfirmHelp { id, help } => {
            let aim = Aim { match_id: Some(*id), ply: None };
            let command = Command::Aimed(aim, TableCommand::TakeHelp(*help));
            Box::new(confirm::Confirm::new(&help.question(), Help::WARNING.to_owned(), command))
        }
    }
}

pub(super) fn open(destination: Destination, at_table: bool, cx: &mut Context) -> Box<dyn Page> {
    match destination {
        Destination::Rules(game) => Box::new(help::rules(game, !at_table)),
        Destination::Settings => Box::new(settings::SettingsPage::new()),
        Destination::NewMatch(game) => Box::new(NewMatch::new(game, cx.world)),
        Destination::Practice(game) => Box::new(NewMatch::against_computer(game, cx.world)),
        Destination::Level(game, level) => Box::new(NewMatch::at_level(game, level, cx.world)),
        Destination::Invite(game, name) => Box::new(NewMatch::inviting(game, &name, cx.world)),
        Destination::NewTournament => Box::new(tournament::NewTournament::new()),
        Destination::Players(game) => Box::new(players::Players::new(game, cx.world)),
        Destination::Account => Box::new(account::Account::new(cx)),
        Destination::Feedback => Box::new(feedback::FeedbackForm::new()),
        // The command gets a row of its own, so that wrapping does not break it.
        Destination::Share(line) => message(&line.replacen(" ssh ", "\nssh ", 1)),
        Destination::Waiting => Box::new(waiting::Waiting),
        Destination::BringFriend => Box::new(help::bring_friend(cx.world)),
        Destination::Prompt(question) => Box::new(prompt::Prompt::new(question, cx.world)),
        Destination::Confirm { title, text, command } => {
            Box::new(confirm::Confirm::new(title, text, command))
        }
    }
}

/// What `?` opens over a page.
pub(super) fn help_for(page: &dyn Page, world: &World, now: Instant) -> Box<dyn Page> {
    let keys = page.keys(world, now);
    Box::new(if page.role() == Role::Lobby {
        help::lobby(&keys, world)
    } else {
        help::page(&keys, page.game())
    })
}

/// A sentence that is too long for a toast.
pub(super) fn message(text: &str) -> Box<dyn Page> {
    Box::new(TextPage::new("Parlor", vec![Section::Text(text.to_owned())]).for_copying())
}
