//! Every page but the lobby, the table and the replay, and which answer or destination opens each.

mod account;
mod calendar;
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
mod player_menu;
mod players;
mod profile;
mod prompt;
mod refreshed;
mod rivals;
mod section;
mod settings;
pub(super) mod summary;
mod terms;
mod text_page;
mod themes;
mod tournament;
mod waiting;
mod watch;

use std::time::Instant;

use self::new_match::NewMatch;
use self::refreshed::Refreshed;
use self::text_page::{Section, TextPage};
use super::prelude::*;
use super::replay::ReplayPage;
use crate::protocol::document as documents;
use crate::protocol::{Answer, Event};

/// The page that shows an answer which no open page has taken.
pub(super) fn for_answer(answer: &Answer, at_table: bool, cx: &mut Context) -> Box<dyn Page> {
    let read = |it| -> Box<dyn Page> { Box::new(document::page(it)) };
    match answer {
        Answer::Secret(secret) => {
            let shown = secret.kind.clone();
            let is_used =
                move |event: &Event| matches!(event, Event::CodeUsed { kind, .. } if *kind == shown);
            Box::new(document::page(documents::secret(secret)).until(is_used))
        }
        Answer::Pass(instructions) => {
            let shown = instructions.pass;
            let is_replaced =
                move |event: &Event| matches!(event, Event::Pass { pass, .. } if *pass != shown);
            Box::new(document::page(documents::pass(instructions)).until(is_replaced))
        }
        Answer::ExportLine(line) => read(documents::export(line)),
        Answer::Who { players, online } => read(documents::who(players, *online)),
        Answer::WhoAmI { player, key, admin } => read(documents::who_am_i(player, key.as_deref(), *admin)),
        Answer::Matches(agenda) => dated(agenda.clone(), |it| documents::own_matches(it), cx),
        Answer::Challenges(listed) => read(documents::challenges(listed)),
        Answer::Stats(figures) => read(documents::stats(figures)),
        Answer::Reports(reports) => dated(reports.clone(), documents::reports, cx),
        Answer::Whois(whois) => read(documents::whois(whois)),
        Answer::Members(members) => read(documents::members(members)),
        Answer::Sanctions(sanctions) => dated(sanctions.clone(), |it| documents::sanctions(it), cx),
        Answer::Feedback(entries) => dated(entries.clone(), documents::feedback, cx),
        Answer::Help { topic, offered } => {
            let page = document::page(documents::help(topic.as_deref(), *offered, at_table));
            Box::new(
                page.with_note("Type / and then a command. Tab completes it, and help COMMAND says more."),
            )
        }

        Answer::Ok(text) => message(text.as_deref().unwrap_or_default()),
        Answer::Opened { .. } => open(Destination::Waiting, at_table, cx),
        Answer::Rules(game) => open(Destination::Rules(*game), at_table, cx),
        Answer::Settings(_) => open(Destination::Settings(0), at_table, cx),
        Answer::Keys(_) | Answer::Blocked(_) => open(Destination::Account, at_table, cx),
        Answer::Replay(replay) => Box::new(ReplayPage::new(replay.clone())),
        Answer::Top(leaders) => Box::new(leaders::Leaderboard::by_rating(leaders)),
        Answer::TopAgainstComputer(leaders) => Box::new(leaders::Leaderboard::by_level(leaders)),
        Answer::Lessons { game, .. } => Box::new(lessons::Lessons::new(*game, cx.world)),
        Answer::Themes(results) => Box::new(themes::Themes::new(results)),
        Answer::Calendar(calendar) => Box::new(calendar::CalendarPage::new(calendar)),
        Answer::Status(status) => {
            Box::new(TextPage::new("Status", vec![Section::Text(status.line())]).for_copying())
        }
        Answer::Levels(ladder) => Box::new(levels::Levels::new(ladder)),
        Answer::History { name, matches } => Box::new(history::History::new(name, matches)),
        Answer::Live { matches, .. } => Box::new(watch::Watch::new(matches)),
        Answer::Profile(about) => {
            let about = about.clone();
            Box::new(Refreshed::new(move |world| profile::page(&about, world), cx))
        }
        Answer::Tournaments(cards) => Box::new(tournament::TournamentList::new(cards)),
        Answer::Standings(view) => Box::new(tournament::StandingsPage::new(view, cx.now)),
        Answer::Enrolment(enrolment) => Box::new(tournament::StandingsPage::new(&enrolment.view, cx.now)),
        Answer::Confirm(it) => {
            Box::new(confirm::Confirm::new(&it.question, it.detail.clone(), it.if_yes.clone()))
        }
    }
}

/// The page of a document that says how long ago something was, or how long it has left.
fn dated<T: Send + Sync + 'static>(
    facts: T,
    write: fn(&T) -> documents::Document,
    cx: &Context,
) -> Box<dyn Page> {
    Box::new(Refreshed::new(move |_| document::page(write(&facts)), cx))
}

pub(super) fn open(destination: Destination, at_table: bool, cx: &mut Context) -> Box<dyn Page> {
    match destination {
        Destination::Rules(game) => Box::new(help::rules(game, !at_table, cx.world)),
        Destination::Settings(row) => Box::new(settings::SettingsPage::new(row)),
        Destination::NewMatch(game, company) => Box::new(NewMatch::short(game, &company, cx.world)),
        Destination::MatchOptions(game, company) => {
            Box::new(NewMatch::with_options(game, &company, cx.world))
        }
        Destination::Player(name) => Box::new(player_menu::PlayerMenu::new(name, cx.world)),
        Destination::Rivals => Box::new(rivals::Rivals::new(cx)),
        Destination::NewTournament => Box::new(tournament::NewTournament::new(cx.world.game())),
        Destination::EndMatch(code, name) => Box::new(tournament::ask_for_ruling(code, &name)),
        Destination::Players(game) => Box::new(players::Players::new(game, cx.world)),
        Destination::Account => Box::new(account::Account::new(cx)),
        Destination::Feedback => Box::new(feedback::FeedbackForm::new()),
        // The command gets a row of its own, so that wrapping does not break it.
        Destination::Share(line) => {
            let text = Section::ToShare(line.replacen(" ssh ", "\nssh ", 1));
            Box::new(TextPage::new("Parlor", vec![text]).for_copying())
        }
        Destination::Waiting => Box::new(waiting::Waiting::new(cx.world)),
        Destination::BringFriend => Box::new(help::bring_friend(cx.world)),
        Destination::Prompt(question) => Box::new(prompt::Prompt::new(question, cx.world)),
        Destination::NamePrompt(question) => Box::new(prompt::NamePrompt::new(question, cx.world)),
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
        help::page(&keys, page.game(), world)
    })
}

/// A sentence that is too long for a toast.
pub(super) fn message(text: &str) -> Box<dyn Page> {
    Box::new(TextPage::new("Parlor", vec![Section::Text(text.to_owned())]).for_copying())
}
